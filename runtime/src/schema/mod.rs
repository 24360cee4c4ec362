//! Schemas: what a provider, each of its types and each function accepts and returns.

mod attribute;
mod check;
mod identity;
mod root;
mod signature;
#[cfg(test)]
mod tests;

pub(crate) use attribute::Layout;
pub use attribute::{Attribute, Nesting, Shape};
pub(crate) use check::is_valid_name;
pub use check::{SchemaError, SchemaKind};
pub use identity::{IdentityAttribute, IdentitySchema};
pub use root::Schema;
pub use signature::{Parameter, Signature};
