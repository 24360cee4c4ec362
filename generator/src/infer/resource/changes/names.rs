//! Whether a command's words, or one of its fields, mean an attribute.

use crate::infer::shape::{Field, Form, Shape, Shapes};
use crate::infer::vocabulary::{FLAG_WORDS, IDS, PLAIN_VALUES};
use crate::words::{among, fold, last_word, singular};

/// A name in the singular, without what only marks it as an id or a flag.
pub fn core(name: &str) -> String {
    let words = name.split('_').map(|it| match it {
        "pass" | "passwd" => "password".into(),
        word => singular(word),
    });
    let telling = Vec::from_iter(words.filter(|it| !among(it, IDS) && !among(it, FLAG_WORDS)));
    telling.join("_")
}

/// Whether `subject` is all of the name, as `network` is of `network_ids`.
pub fn is_named(subject: &str, name: &str) -> bool {
    !subject.is_empty() && are_alike(&core(subject), &core(name))
}

/// Whether it is that, or its start or end, as `type` is of `server_type`.
pub fn is_about(subject: &str, name: &str) -> bool {
    let (part, whole) = (core(subject), core(name));
    let starts = whole
        .strip_prefix(&part)
        .is_some_and(|it| it.starts_with('_'));
    is_end(&part, &whole) || (starts && !part.is_empty())
}

/// Whether it is the thing that the name is about, as `rule` is of `inbound_rules`.
pub fn is_head(subject: &str, name: &str) -> bool {
    is_end(&core(subject), &core(name))
}

/// Whether one [`core`] is another, or its last words.
fn is_end(part: &str, whole: &str) -> bool {
    let ends = whole.strip_suffix(part).is_some_and(|it| it.ends_with('_'));
    !part.is_empty() && (ends || are_alike(part, whole))
}

fn are_alike(core: &str, other: &str) -> bool {
    let [letters, others] = [core, other].map(|it| it.bytes().filter(|it| *it != b'_'));
    !other.is_empty() && letters.eq(others)
}

/// Whether a field may hold the attribute: it has a word of that name, or says nothing at all.
pub fn may_hold(field: &Field, name: &str) -> bool {
    let (own, name) = (core(&field.name), core(name));
    if last_word(&own) == "file" {
        return last_word(&name) == "file";
    }
    own.is_empty()
        || among(&own, PLAIN_VALUES)
        || own
            .split('_')
            .any(|word| name.split('_').any(|it| it == word))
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
    let are_apart = !value.values.is_empty()
        && !expected.values.is_empty()
        && !value.shares_a_value_with(expected);
    match (value.form, expected.form) {
        _ if are_apart || value.is_file() != expected.is_file() => false,
        (Form::Array, Form::Array) => {
            let [value, expected] = [value, expected].map(|it| shapes.element(it));
            value.form == Form::Array || fits(shapes, &value, &expected)
        }
        (own, other) if own == other || (own.is_numeric() && other.is_numeric()) => true,
        _ => is_loose(value) || is_loose(expected),
    }
}

/// The same, where only the names are alike. A choice of its own then means something else.
pub fn surely_fits(shapes: &Shapes, value: &Shape, expected: &Shape) -> bool {
    fits(shapes, value, expected) && (expected.values.is_empty() || !value.values.is_empty())
}
