//! Whether a command's words, or one of its fields, mean an attribute.

use crate::infer::shape::{Field, Form, Shape, Shapes};
use crate::infer::vocabulary::{FLAG_WORDS, IDS};
use crate::words::{among, fold, singular};

/// A name in the singular, without what only marks it as an id or a flag.
pub fn core(name: &str) -> String {
    let words = name.split('_').map(singular);
    let telling = Vec::from_iter(words.filter(|it| !among(it, IDS) && !among(it, FLAG_WORDS)));
    telling.join("_")
}

/// Whether `subject` is all of the name, as `network` is of `network_ids`.
pub fn is_named(subject: &str, name: &str) -> bool {
    !subject.is_empty() && fold(&core(subject)) == fold(&core(name)) && !core(name).is_empty()
}

/// Whether it is that, or its start or end, as `type` is of `server_type`.
pub fn is_about(subject: &str, name: &str) -> bool {
    let (part, whole) = (core(subject), core(name));
    is_named(subject, name)
        || (!part.is_empty()
            && (whole.starts_with(&format!("{part}_")) || whole.ends_with(&format!("_{part}"))))
}

/// Whether a field has the attribute's name, or that of its new value.
pub fn has_name_of(field: &Field, name: &str) -> bool {
    let own = &*field.name;
    let bare = [own.strip_prefix("new_"), own.strip_prefix("target_")];
    [Some(own)]
        .into_iter()
        .chain(bare)
        .flatten()
        .any(|it| fold(it) == fold(name))
}

/// Whether a value of one shape can be sent where the other is expected.
pub fn fits(shapes: &Shapes, value: &Shape, expected: &Shape) -> bool {
    let is_loose = |it: &Shape| matches!(it.form, Form::Any | Form::Mixed);
    match (value.form, expected.form) {
        (Form::Array, Form::Array) => {
            let [value, expected] = [value, expected].map(|it| shapes.element(it));
            value.form == Form::Array || fits(shapes, &value, &expected)
        }
        (own, other) if own == other || (own.is_numeric() && other.is_numeric()) => true,
        _ => is_loose(value) || is_loose(expected),
    }
}
