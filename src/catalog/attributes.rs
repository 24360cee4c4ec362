//! What several stages ask of resolved attributes.

use tfgen_runtime::rest::resolved::{Node, VERSION, WRITE_ONLY};

/// A write-only argument of a resource stands for an attribute with each of these endings.
pub const WRITE_ONLY_SUFFIXES: [&str; 3] = ["", WRITE_ONLY, VERSION];

/// Whether two attributes stand for the same thing in the API, whatever they are called.
pub fn is_same_field(one: &Node, other: &Node) -> bool {
    // A variant has no field, so only its name tells it from its siblings.
    one.create == other.create && (!one.model.variant || one.name() == other.name())
}
