//! Attributes: what users write and read, and where each lies in the API's bodies.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::Json;

/// An argument or output. See the [module](super) for fields.
///
/// An argument that the URL or headers of the create call use (of `update`, for a singleton) is
/// a *parameter*, as is one marked so. A parameter is left out of bodies unless a call lists it
/// in `always`, is not read from answers unless it has a `read_field`, and, as part of the
/// identity, forces replacement unless it has an `update_field`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Attribute {
    /// Its name in Terraform.
    pub name: String,
    /// Its type.
    pub kind: Kind,
    /// The attributes of the object that `kind` is, or is a collection of.
    pub attributes: Vec<Attribute>,
    /// Who gives it a value.
    pub presence: Presence,
    /// What it means, in Markdown.
    pub description: String,
    /// Users are warned against it.
    pub deprecated: bool,

    /// Its field, where that is not its name.
    pub field: Option<String>,
    /// Its field in answers, where that differs. The engine is lenient without it: it ignores
    /// case and punctuation in keys, converts between scalars, and where it expects a scalar
    /// and finds an object, takes that object's `id`, `value` or `name`.
    pub read_field: Option<String>,
    /// Its field in the update's body, where that differs.
    pub update_field: Option<String>,
    /// It is a parameter, though the create call does not use it.
    pub parameter: bool,
    /// The provider setting that supplies it when it is not set.
    pub setting: Option<String>,
    /// What it tells the engine about the object. Unset, the engine guesses from its field.
    pub role: Option<Role>,

    /// Only create takes it, so changing it replaces the object.
    pub replace: bool,
    /// Only update takes it, so it is applied right after create. Top level only.
    pub update_only: bool,
    /// Reads do not return it. An argument keeps its configured value, and an output the value
    /// that a write returned.
    pub unreturned: bool,
    /// An output that any update may change, such as `updated_at` or a secret that updates
    /// rotate. Other outputs stay known, unless they contain an argument that is changing.
    pub volatile: bool,
    /// Hidden in plans and logs.
    pub sensitive: bool,
    /// A resource's argument `x` also comes as `x_wo` and `x_wo_version`, except inside a set.
    /// A secret input is both this and `sensitive`.
    pub write_only: bool,
    /// The order of its elements means something, even if the server was seen to change it.
    pub ordered: bool,

    /// One of several alternatives, of which exactly one among its siblings is set. It has no
    /// field: an object's fields lie in the parent's object, and anything else is the parent's
    /// whole value.
    pub variant: bool,
    /// Fields that are sent with this object; for a variant, those that identify it.
    pub constants: BTreeMap<String, Json>,

    /// The API accepts null for it.
    pub nullable: bool,
    /// The server's documented default. It is sent only to clear the argument.
    pub default: Option<Json>,
    /// The value that clears it, where neither its default, null nor an empty value does.
    pub clear: Option<Json>,
    /// A sample value, in the API's form, for documentation and tests. The engine ignores it.
    pub example: Option<Json>,

    /// The values it, or each of its elements, may be configured with, as text.
    pub values: Vec<String>,
    /// The least number allowed.
    pub minimum: Option<f64>,
    /// The greatest number allowed.
    pub maximum: Option<f64>,
    /// The fewest characters allowed.
    pub min_length: Option<u64>,
    /// The most characters allowed.
    pub max_length: Option<u64>,
    /// The fewest elements allowed.
    pub min_items: Option<u64>,
    /// The most elements allowed.
    pub max_items: Option<u64>,
    /// A regular expression to find in the text. One that `regex-lite` refuses is not checked.
    pub pattern: Option<String>,
}

/// Who gives an attribute its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// The user may. If they do not, it shows the server's value.
    #[default]
    Optional,
    /// The user must.
    Required,
    /// Only the server does. Everything nested in it is computed too.
    Computed,
}

/// What an attribute tells the engine about its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// The id that the server gives the object.
    Id,
    /// What people call it.
    Name,
    /// When it was made.
    CreatedAt,
    /// How far it has come.
    Status,
    /// A value that changes with each write, and that updates send back.
    Revision,
    /// Nothing, whatever its field is called.
    #[default]
    None,
}

/// An attribute's type, written `string`, `list(object)`, `map(set(integer))` and so on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Text.
    #[default]
    String,
    /// A whole number of any size.
    Integer,
    /// Any number.
    Number,
    /// True or false.
    Bool,
    /// Any JSON value, as native HCL. Inside a collection, where the protocol forbids that, it
    /// acts as `Json`.
    Any,
    /// Any JSON value, as a string of JSON that is compared by meaning.
    Json,
    /// An object with the attribute's `attributes`. At most one collection may lie around it.
    Object,
    /// A sequence.
    List(Box<Kind>),
    /// Distinct values in no order.
    Set(Box<Kind>),
    /// Values under keys of the user's choice.
    Map(Box<Kind>),
}

impl Kind {
    const SIMPLE: [(&str, Self); 7] = [
        ("string", Self::String),
        ("integer", Self::Integer),
        ("number", Self::Number),
        ("bool", Self::Bool),
        ("any", Self::Any),
        ("json", Self::Json),
        ("object", Self::Object),
    ];
    const MAX_DEPTH: usize = 16;

    /// A list of this.
    #[must_use]
    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// A set of this.
    #[must_use]
    pub fn set(self) -> Self {
        Self::Set(Box::new(self))
    }

    /// A map of this.
    #[must_use]
    pub fn map(self) -> Self {
        Self::Map(Box::new(self))
    }

    /// The type of its elements, if it is a collection.
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// What lies inside all of its collections.
    pub fn innermost(&self) -> &Self {
        self.element().map_or(self, Self::innermost)
    }

    /// Whether it is a string, a number or a bool.
    pub fn is_scalar(&self) -> bool {
        matches!(
            self,
            Self::String | Self::Integer | Self::Number | Self::Bool
        )
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(element) => write!(f, "list({element})"),
            Self::Set(element) => write!(f, "set({element})"),
            Self::Map(element) => write!(f, "map({element})"),
            simple => {
                let entry = Self::SIMPLE.into_iter().find(|(_, kind)| kind == simple);
                f.write_str(entry.map_or("", |(name, _)| name))
            }
        }
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.matches('(').count() > Self::MAX_DEPTH {
            return Err(format!(
                "a type may nest {} collections at most",
                Self::MAX_DEPTH
            ));
        }
        let collection = text.strip_suffix(')').and_then(|rest| rest.split_once('('));
        match collection.map(|(name, element)| (name.trim(), element)) {
            Some(("list", element)) => element.parse().map(Self::list),
            Some(("set", element)) => element.parse().map(Self::set),
            Some(("map", element)) => element.parse().map(Self::map),
            _ => {
                let entry = Self::SIMPLE.into_iter().find(|(name, _)| *name == text);
                entry.map(|(_, kind)| kind).ok_or_else(|| {
                    format!(
                        "`{text}` is not a type: use string, integer, number, bool, any, json or \
                         object, or list(…), set(…) or map(…) of one"
                    )
                })
            }
        }
    }
}

/// Declares attributes one after another.
///
/// These builders work through references, not by value: a large provider makes a hundred
/// thousand such calls, and this form compiles to the least code and stack.
#[derive(Debug, Default)]
pub struct Attributes(Vec<Attribute>);

macro_rules! constructors {
    ($($name:ident $kind:ident),*) => {$(
        #[doc = concat!("Adds an optional attribute of [`Kind::", stringify!($kind), "`].")]
        pub fn $name(&mut self, name: &str) -> &mut Attribute {
            self.add(name, Kind::$kind)
        }
    )*};
}

impl Attributes {
    pub(super) fn collect(declare: fn(&mut Self)) -> Vec<Attribute> {
        let mut attributes = Self::default();
        declare(&mut attributes);
        attributes.0
    }

    constructors! {
        string String, integer Integer, number Number, bool Bool, any Any, json Json, object Object
    }

    fn add(&mut self, name: &str, kind: Kind) -> &mut Attribute {
        let index = self.0.len();
        self.0.push(Attribute::new(name, kind));
        &mut self.0[index]
    }
}

macro_rules! modifiers {
    ($($field:ident: $name:ident($($argument:ident: $type:ty)?) = $value:expr;)*) => {$(
        #[doc = concat!("Sets `", stringify!($field), "`.")]
        pub fn $name(&mut self $(, $argument: $type)?) -> &mut Self {
            self.$field = $value;
            self
        }
    )*};
}

impl Attribute {
    /// An optional attribute whose field is its name.
    pub fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            ..Default::default()
        }
    }

    /// Makes it a list of what it was: `a.string("tags").list()`.
    pub fn list(&mut self) -> &mut Self {
        self.wrap(Kind::list)
    }

    /// Makes it a set of what it was.
    pub fn set(&mut self) -> &mut Self {
        self.wrap(Kind::set)
    }

    /// Makes it a map of what it was.
    pub fn map(&mut self) -> &mut Self {
        self.wrap(Kind::map)
    }

    fn wrap(&mut self, collection: fn(Kind) -> Kind) -> &mut Self {
        self.kind = collection(std::mem::take(&mut self.kind));
        self
    }

    /// Adds an entry to `constants`.
    pub fn constants(&mut self, field: &str, value: Json) -> &mut Self {
        self.constants.insert(field.to_owned(), value);
        self
    }

    modifiers! {
        attributes: attributes(declare: fn(&mut Attributes)) = Attributes::collect(declare);
        presence: required() = Presence::Required;
        presence: computed() = Presence::Computed;
        description: description(text: &str) = text.to_owned();
        deprecated: deprecated() = true;
        field: field(field: &str) = Some(field.to_owned());
        read_field: read_field(field: &str) = Some(field.to_owned());
        update_field: update_field(field: &str) = Some(field.to_owned());
        parameter: parameter() = true;
        setting: setting(name: &str) = Some(name.to_owned());
        role: role(role: Role) = Some(role);
        replace: replace() = true;
        update_only: update_only() = true;
        unreturned: unreturned() = true;
        volatile: volatile() = true;
        sensitive: sensitive() = true;
        write_only: write_only() = true;
        ordered: ordered() = true;
        variant: variant() = true;
        nullable: nullable() = true;
        default: server_default(value: Json) = Some(value);
        clear: clear(value: Json) = Some(value);
        values: values(values: &[&str]) = values.iter().map(|&value| value.to_owned()).collect();
        minimum: minimum(bound: f64) = Some(bound);
        maximum: maximum(bound: f64) = Some(bound);
        min_length: min_length(bound: u64) = Some(bound);
        max_length: max_length(bound: u64) = Some(bound);
        min_items: min_items(bound: u64) = Some(bound);
        max_items: max_items(bound: u64) = Some(bound);
        pattern: pattern(pattern: &str) = Some(pattern.to_owned());
    }
}
