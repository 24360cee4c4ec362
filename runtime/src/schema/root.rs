//! The schema of a whole block.

use super::attribute::{self, Attribute};
use crate::value::Type;

/// The attributes and blocks of a provider or of one of its types.
///
/// ```
/// use tfgen_runtime::{Attribute, Schema, SchemaKind, Type};
///
/// let schema = Schema::new([
///     Attribute::new("id", Type::String).computed().stable(),
///     Attribute::new("region", Type::String).required().requires_replace(),
///     Attribute::new("size", Type::Number).default(1),
/// ])
/// .description("A disk.");
/// assert!(schema.check(SchemaKind::Resource).is_empty());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Schema {
    /// The attributes and blocks.
    pub attributes: Vec<Attribute>,
    /// The version of a resource's stored state.
    pub version: u32,
    /// Markdown for the provider's users.
    pub description: String,
    /// What to use instead, if the whole type is deprecated.
    pub deprecation: Option<String>,
}

impl Schema {
    /// A schema at version 0.
    pub fn new(attributes: impl IntoIterator<Item = Attribute>) -> Self {
        Self {
            attributes: attributes.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Sets the version. Older state goes through
    /// [`Resource::upgrade_state`](crate::Resource::upgrade_state).
    pub fn version(mut self, version: u32) -> Self {
        self.version = version;
        self
    }

    /// Describes the type, in Markdown.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.description = text.into();
        self
    }

    /// Warns everyone who uses the type, with this advice.
    pub fn deprecated(mut self, advice: impl Into<String>) -> Self {
        self.deprecation = Some(advice.into());
        self
    }

    /// The object type of a configuration or state under this schema.
    pub fn ty(&self) -> Type {
        attribute::object_type(&self.attributes)
    }
}
