//! The schema of a resource's identity: the values that address one remote object.

use crate::value::Type;

/// The attributes of a resource's identity.
///
/// ```
/// use tfgen_runtime::{IdentityAttribute, IdentitySchema, Type};
///
/// let identity = IdentitySchema::derived([
///     IdentityAttribute::new("project", Type::String),
///     IdentityAttribute::new("id", Type::Number),
/// ]);
/// assert_eq!(identity.ty(), Type::object([("project", Type::String), ("id", Type::Number)]));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IdentitySchema {
    /// The attributes, in the order in which an import id gives them.
    pub attributes: Vec<IdentityAttribute>,
    /// The version of stored identities.
    pub version: u32,
    /// See [`IdentitySchema::mutable`].
    pub mutable: bool,
    /// See [`IdentitySchema::derived`].
    pub derived: bool,
}

/// One attribute of an identity.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IdentityAttribute {
    /// The name in an `import` block's `identity`.
    pub name: String,
    /// A string, a number, a bool, or a list of one of them.
    pub ty: Type,
    /// Whether an import may leave it out.
    pub optional: bool,
    /// Text for the provider's users.
    pub description: String,
}

impl IdentitySchema {
    /// An identity that handlers set in [`Instance::identity`](crate::Instance::identity).
    pub fn new(attributes: impl IntoIterator<Item = IdentityAttribute>) -> Self {
        Self {
            attributes: attributes.into_iter().collect(),
            version: 0,
            mutable: false,
            derived: false,
        }
    }

    /// An identity that the framework copies from the top-level state attributes of the same names.
    pub fn derived(attributes: impl IntoIterator<Item = IdentityAttribute>) -> Self {
        Self {
            derived: true,
            ..Self::new(attributes)
        }
    }

    /// Sets the version. Older identities go through
    /// [`Resource::upgrade_identity`](crate::Resource::upgrade_identity).
    pub fn version(mut self, version: u32) -> Self {
        self.version = version;
        self
    }

    /// Lets a read or an update change the identity, as a rename does. Otherwise that is an error.
    pub fn mutable(mut self) -> Self {
        self.mutable = true;
        self
    }

    /// The object type of an identity.
    pub fn ty(&self) -> Type {
        Type::object(self.attributes.iter().map(|a| (&a.name, a.ty.clone())))
    }
}

impl IdentityAttribute {
    /// An attribute that an import must give.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self {
            name: name.into(),
            ty,
            optional: false,
            description: String::new(),
        }
    }

    /// Lets an import leave it out.
    pub fn optional(mut self) -> Self {
        self.optional = true;
        self
    }

    /// Describes the attribute.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.description = text.into();
        self
    }
}
