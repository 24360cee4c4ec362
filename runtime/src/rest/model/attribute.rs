//! Attributes: what users write and read, and where each lies in the API's bodies.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::kind::Kind;

records! {
    macro attribute_records;

    /// An argument or output. See the [module](super) for fields.
    ///
    /// An argument that the URL or headers of the create call use (of `update`, for a singleton) is
    /// a *parameter*, as is one marked so. A parameter is left out of bodies unless a call lists it
    /// in `always`, is not read from answers unless it has a `read_field`, and, as part of the
    /// identity, forces replacement unless it has an `update_field`.
    pub struct Attribute {
        /// Its name in Terraform.
        name: String => new, Custom;
        /// `string`, `integer`, `number`, `bool`, `object`, `any` (native HCL) or `json` (a JSON
        /// string), or `list(…)`, `set(…)` or `map(…)` of one.
        kind: Kind => new, Custom;
        /// Inside a collection, an `any` takes plain text, and sends one that spells a value of these
        /// types (`integer`, `number`, `bool`) as that. A `json` takes plain text where that is not
        /// JSON.
        text_or: Vec<String> => texts, BreakingToRemove;
        /// Who gives it a value.
        presence: Presence => own, Custom;

        /// Where it lies in bodies, if not under its name: a key, a JSON pointer, or `../key`
        /// beside the payload.
        field: Option<String> => text, Custom;
        /// Its field in answers, where that differs. The engine is lenient without it: it ignores
        /// case and punctuation in keys, converts between scalars, and where it expects a scalar
        /// and finds an object, takes that object's `id`, `value` or `name`.
        read_field: Option<String> => text, Compatible;
        /// Its field in the update's body, where that differs. With `replace`, an update that writes
        /// the whole object repeats the value there.
        update_field: Option<String> => text, Compatible;
        /// It goes into URLs or headers and not into bodies, though the create call does not use it.
        parameter: bool => flag, Compatible;
        /// The provider setting that supplies it when it is not set.
        setting: Option<String> => text, BreakingToRemove;
        /// The provider's own default, in the API's form: it is sent when the argument is not set. An
        /// object that exists keeps what it has for a create-only argument.
        fallback: Option<Json> => value(Json), BreakingToRemove;
        /// What it tells the engine about the object: `id`, `name`, `created_at`, `status`,
        /// `revision` or `none`. Unset, the engine guesses from its field.
        role: Option<Role> => value(Role), Compatible;

        /// Its objects are written as blocks, `name { … }`. Whatever it lies in must be a block too.
        block: bool => flag, Breaking;
        /// Its one object is shown as a list of one, and so referred to as `name[0]`.
        as_list: bool => flag, Breaking;
        /// The top-level object inside which users write it, as `name` may be inside `metadata`. Top
        /// level only.
        within: Option<String> => text, Breaking;
        /// It is an output that the provider makes from other attributes, such as
        /// `{namespace}/{name}`. A stored value of another form is kept. Top level only.
        template: Option<String> => text, Compatible;

        /// Only create takes it, so changing it replaces the object.
        replace: bool => flag, Custom;
        /// What a plan that replaces the object for it tells the user, such as why a call that takes
        /// it is not used.
        replace_note: Option<String> => text, Ignored;
        /// An update can give it its first value, and changing that replaces the object. Top level only.
        set_once: bool => flag, BreakingToAdd;
        /// Create does not take it, so it is applied right after create. Top level only.
        update_only: bool => flag, Compatible;
        /// It only says how a call of `changes` is to work. It goes with that call, and changing it
        /// alone sends nothing. Top level only.
        modifier: bool => flag, Compatible;
        /// It is uploaded as a file. A resource's argument `x` is the content, and also comes as
        /// `x_path`; `x_sha256` shows a change in either. Top level only.
        file: bool => flag, Breaking;
        /// Reads do not return it. An argument keeps its configured value, and an output the value
        /// that a write returned.
        unreturned: bool => flag, Compatible;
        /// An output that any update may change, such as `updated_at` or a secret that updates
        /// rotate. Other outputs stay known, unless they contain an argument that is changing.
        volatile: bool => flag, Compatible;
        /// The arguments with which this output changes, where nothing else shows that. Top level only.
        follows: Vec<String> => texts, Compatible;
        /// Hides it in plans and logs.
        sensitive: bool => flag, Custom;
        /// A resource's argument `x` also comes as `x_wo` and `x_wo_version`, except inside a set.
        /// In `tfgen.yaml` it is then sensitive too, unless `sensitive` is `false`.
        write_only: bool => flag, Custom;
        /// With `write_only`, `x` itself is the write-only form, and there is none that is stored.
        never_stored: bool => flag, Breaking;
        /// The order of its elements means something, even if the server was seen to change it.
        ordered: bool => flag, Compatible;
        /// The API takes each element of this list once, so a repeat is not sent.
        distinct: bool => flag, Compatible;
        /// What reads show for a value that was written, where the server has another word for it:
        /// `{write: edit}`. It holds for elements too.
        synonyms: BTreeMap<String, String> => entry, Compatible;
        /// The keys that the server adds to this map. Unless one is configured, it is never drift.
        server_keys: Vec<String> => texts, Compatible;
        /// The server keeps its own records in it, so an import leaves it out of state, and thereby
        /// out of generated configuration.
        bookkeeping: bool => flag, Compatible;

        /// One of several alternatives among its siblings, of which exactly one is set. It has no
        /// field: an object's fields lie in the parent's object, and anything else is the parent's
        /// whole value.
        variant: bool => flag, Breaking;
        /// A variant that may be set together with the others that say so, as under `anyOf`.
        combines: bool => flag, BreakingToRemove;
        /// Fields that are sent with this object; for a variant, those that identify it.
        constants: BTreeMap<String, Json> => entry(Json), Compatible;
        /// Its value is the name of the mode that its object is in. Without such an attribute, the
        /// object is in the modes that have every configured argument.
        selects_mode: bool => flag, Compatible;
        /// The only modes of its object in which it exists. In any other, it is sent only if it is
        /// configured.
        modes: Vec<String> => texts, Compatible;
        /// The modes of its object in which it must be set.
        required_in: Vec<String> => texts, Compatible;

        /// The API accepts null for it.
        nullable: bool => flag, Compatible;
        /// The API needs its field all the same, so it is sent as null while it is not set.
        null_if_unset: bool => flag, Compatible;
        /// The server's documented default. It is sent only to clear the argument.
        default: Option<Json> => value(Json) as server_default, Compatible;
        /// The value that clears it, where neither its default, null nor an empty value does.
        clear: Option<Json> => value(Json), Compatible;

        /// The values that it, or each of its elements, may be configured with.
        values: Vec<String> => texts, Custom;
        /// The least number allowed.
        minimum: Option<f64> => value(f64), Custom;
        /// The greatest number allowed.
        maximum: Option<f64> => value(f64), Custom;
        /// The fewest characters allowed.
        min_length: Option<u64> => value(u64), Custom;
        /// The most characters allowed.
        max_length: Option<u64> => value(u64), Custom;
        /// The fewest elements allowed.
        min_items: Option<u64> => value(u64), Custom;
        /// The most elements allowed.
        max_items: Option<u64> => value(u64), Custom;
        /// An ECMAScript regular expression to find in the text. One with a lookaround, a backreference,
        /// a Unicode property or another dialect's syntax is not checked.
        pattern: Option<String> => text, Custom;
        /// The arguments beside it that may not be set together with it.
        conflicts_with: Vec<String> => texts, BreakingToAdd;

        /// A sample value, in the API's form, for documentation and tests. The engine ignores it.
        example: Option<Json> => none, Ignored;
        /// The format of its text, such as `uuid` or `date`, for the samples in documentation.
        format: Option<String> => none, Ignored;
        /// The resource and attribute whose value it takes, as in `network.id`, for documentation and
        /// tests. Unset, it is inferred, and `none` says that there is none.
        references: Option<String> => none, Ignored;
        /// Earlier names, under which it can still be set and read, with a warning.
        aliases: Vec<String> => texts, Custom;
        /// It is accepted with a warning, and is neither sent nor read.
        ignored: bool => flag, Custom;
        /// With `ignored`: it told an earlier provider where the object is. So a value is refused
        /// unless the read's path or the provider's settings have it too.
        locates: bool => flag, BreakingToAdd;
        /// With `ignored`: it kept an earlier provider from deleting the object. So a delete is refused
        /// while it is `true`.
        protects: bool => flag, Compatible;
        /// Warns users against it: `true`, or what to tell them.
        deprecated: bool => flag, Custom;
        /// What its users are told, if it is deprecated.
        deprecation: Option<String> => text, Ignored;
        /// What it means, in Markdown.
        description: String => text, Ignored;
        /// The attributes of the object that it is, or is a collection of.
        attributes: Vec<Attribute> => attributes, Custom;
    }
    /// An optional attribute whose field is its name.
    pub fn new(name: &str, kind: Kind);
}

impl Attribute {
    /// The user must set it.
    pub fn required(&mut self) -> &mut Self {
        self.presence = Presence::Required;
        self
    }

    /// Only the server sets it.
    pub fn computed(&mut self) -> &mut Self {
        self.presence = Presence::Computed;
        self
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
}

/// Who gives an attribute its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "source"), non_exhaustive)]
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
#[cfg_attr(not(feature = "source"), non_exhaustive)]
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

/// Declares attributes one after another.
#[derive(Debug, Default)]
pub struct Attributes(pub(crate) Vec<Attribute>);

macro_rules! constructors {
    ($($name:ident $kind:ident),*) => {$(
        #[doc = concat!("Adds an optional attribute of [`Kind::", stringify!($kind), "`].")]
        pub fn $name(&mut self, name: &str) -> &mut Attribute {
            self.add(name, Kind::$kind)
        }
    )*};
}

impl Attributes {
    pub(crate) fn collect(declare: fn(&mut Self)) -> Vec<Attribute> {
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
