//! One attribute or block of a schema.

use std::fmt;
use std::sync::Arc;

use crate::value::{Type, Value};

/// An attribute or a nested block.
///
/// An attribute must be made required, optional, computed, or both of the last two. A block is
/// none of these: [`Attribute::items`] says how often it may appear.
///
/// ```
/// use tfgen_runtime::{Attribute, Nesting, Type};
///
/// let port = Attribute::new("port", Type::Number).required().validator(|port| {
///     match port.as_i64() {
///         Some(1..=65535) => Ok(()),
///         _ => Err("A port is a whole number from 1 to 65535.".into()),
///     }
/// });
/// let rules = Attribute::nested("rules", Nesting::List, [port]).optional();
/// assert_eq!(rules.ty(), Type::list(Type::object([("port", Type::Number)])));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attribute {
    /// The name in configuration.
    pub name: String,
    /// The type, or what is nested inside.
    pub shape: Shape,
    /// Markdown for the provider's users.
    pub description: String,
    /// See [`Attribute::required`].
    pub required: bool,
    /// See [`Attribute::optional`].
    pub optional: bool,
    /// See [`Attribute::computed`].
    pub computed: bool,
    /// See [`Attribute::sensitive`].
    pub sensitive: bool,
    /// See [`Attribute::write_only`].
    pub write_only: bool,
    /// See [`Attribute::deprecated`].
    pub deprecation: Option<String>,
    /// See [`Attribute::default`].
    pub default: Option<Value>,
    /// See [`Attribute::requires_replace`].
    pub requires_replace: bool,
    /// See [`Attribute::stable`].
    pub stable: bool,
    /// The fewest times that a block may appear.
    pub min_items: u32,
    /// The most times that a block may appear; 0 sets no limit.
    pub max_items: u32,
    pub(crate) validators: Vec<Validator>,
    /// Earlier names, under which the client has it too.
    pub(crate) aliases: Vec<String>,
    pub(crate) layout: Option<Box<Layout>>,
}

/// How the client shows an attribute, where that is not how handlers have it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    /// Its objects are blocks.
    pub block: bool,
    /// Its one object is a list of one.
    pub as_list: bool,
    /// It is inside this single object, and not beside it.
    pub within: Option<String>,
    /// It has the name of this other attribute, which the client does not see.
    pub displaces: Option<String>,
}

/// What an [`Attribute`] holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// A value of one type.
    Plain(Type),
    /// Objects with attributes of their own, written `name = { … }`.
    Nested(Nesting, Vec<Attribute>),
    /// Blocks with attributes and blocks of their own, written `name { … }`.
    Block(Nesting, Vec<Attribute>),
}

/// How many objects a nested attribute or block holds, and how they are addressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Nesting {
    /// One object, or null.
    Single,
    /// A list of objects.
    List,
    /// A set of objects.
    Set,
    /// A map of objects. A block's key is its label.
    Map,
    /// For blocks only: one object, whose attributes are null when the block is absent.
    Group,
}

type Check = dyn Fn(&Value) -> Result<(), String> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Validator(pub(crate) Arc<Check>);

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Validator")
    }
}

impl Attribute {
    /// An attribute of type `ty`.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self::with_shape(name.into(), Shape::Plain(ty))
    }

    /// An attribute that holds objects whose own attributes have flags and descriptions.
    pub fn nested(
        name: impl Into<String>,
        nesting: Nesting,
        attributes: impl IntoIterator<Item = Attribute>,
    ) -> Self {
        let attributes = attributes.into_iter().collect();
        Self::with_shape(name.into(), Shape::Nested(nesting, attributes))
    }

    /// A nested block. Absent list, set and map blocks are empty, not null.
    pub fn block(
        name: impl Into<String>,
        nesting: Nesting,
        attributes: impl IntoIterator<Item = Attribute>,
    ) -> Self {
        let attributes = attributes.into_iter().collect();
        Self::with_shape(name.into(), Shape::Block(nesting, attributes))
    }

    fn with_shape(name: String, shape: Shape) -> Self {
        Self {
            name,
            shape,
            description: String::new(),
            required: false,
            optional: false,
            computed: false,
            sensitive: false,
            write_only: false,
            deprecation: None,
            default: None,
            requires_replace: false,
            stable: false,
            min_items: 0,
            max_items: 0,
            validators: Vec::new(),
            aliases: Vec::new(),
            layout: None,
        }
    }

    /// Describes the attribute, in Markdown.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.description = text.into();
        self
    }

    /// The user must set it.
    pub fn required(mut self) -> Self {
        self.required = true;
        self
    }

    /// The user may set it.
    pub fn optional(mut self) -> Self {
        self.optional = true;
        self
    }

    /// The provider sets it, unless it is also optional and the user has.
    pub fn computed(mut self) -> Self {
        self.computed = true;
        self
    }

    /// The client hides it in its output. It is still stored in state.
    pub fn sensitive(mut self) -> Self {
        self.sensitive = true;
        self
    }

    /// It reaches handlers in the configuration, and is null in every plan and state.
    ///
    /// Everything nested inside becomes write-only too.
    pub fn write_only(mut self) -> Self {
        self.write_only = true;
        if let Shape::Nested(_, children) = &mut self.shape {
            *children = children.drain(..).map(Self::write_only).collect();
        }
        self
    }

    /// Warns everyone who sets it, with this advice.
    pub fn deprecated(mut self, advice: impl Into<String>) -> Self {
        self.deprecation = Some(advice.into());
        self
    }

    /// A resource plans this value when the user sets none. Implies optional and computed.
    pub fn default(mut self, value: impl Into<Value>) -> Self {
        self.default = Some(value.into());
        self.optional().computed()
    }

    /// A change to it replaces the resource.
    pub fn requires_replace(mut self) -> Self {
        self.requires_replace = true;
        self
    }

    /// Once computed it stays the same, so an update plans its stored value instead of unknown.
    pub fn stable(mut self) -> Self {
        self.stable = true;
        self
    }

    /// Bounds how often a block appears. A `max` of 0 sets no limit.
    pub fn items(mut self, min: u32, max: u32) -> Self {
        (self.min_items, self.max_items) = (min, max);
        self
    }

    /// Checks the configured value, once it is wholly known and if it is not null.
    pub fn validator(
        mut self,
        check: impl Fn(&Value) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        self.validators.push(Validator(Arc::new(check)));
        self
    }

    /// The type of its value.
    pub fn ty(&self) -> Type {
        match &self.shape {
            Shape::Plain(ty) => ty.clone(),
            Shape::Nested(nesting, children) | Shape::Block(nesting, children) => {
                let object = object_type(children);
                match nesting {
                    Nesting::Single | Nesting::Group => object,
                    Nesting::List => Type::list(object),
                    Nesting::Set => Type::set(object),
                    Nesting::Map => Type::map(object),
                }
            }
        }
    }

    /// What is nested inside, for a nested attribute or a block.
    pub fn children(&self) -> Option<(Nesting, &[Attribute])> {
        match &self.shape {
            Shape::Plain(_) => None,
            Shape::Nested(nesting, children) | Shape::Block(nesting, children) => {
                Some((*nesting, children))
            }
        }
    }

    pub(crate) fn is_block(&self) -> bool {
        matches!(self.shape, Shape::Block(..))
    }
}

pub(super) fn object_type(attributes: &[Attribute]) -> Type {
    Type::object(attributes.iter().map(|a| (&a.name, a.ty())))
}
