//! What several stages ask of resolved attributes.

use tfgen_runtime::rest::resolved::{Node, VERSION, WRITE_ONLY};

/// An argument stands for an attribute with each of these endings.
pub fn name_suffixes(has_write_only_form: bool) -> &'static [&'static str] {
    match has_write_only_form {
        true => &["", WRITE_ONLY, VERSION],
        false => &[""],
    }
}

/// Whether two attributes stand for the same thing in the API, whatever they are called.
pub fn is_same_field(one: &Node, other: &Node) -> bool {
    // A variant has no field, so only its name tells it from its siblings.
    one.create == other.create && (!one.model.variant || one.name() == other.name())
}
