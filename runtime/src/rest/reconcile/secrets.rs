//! Secrets, and what servers show in their place.

use super::tree::{rewrite, walk};
use crate::rest::resolved::{Node, Shape};
use crate::rest::vocabulary::{HASH_PREFIXES, MASKS};
use crate::value::Value;

/// Whether `text` is nothing but a mask: `****`, or `[REDACTED]`.
pub(super) fn is_mask(text: &str) -> bool {
    let word = text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_placeholder = MASKS.iter().any(|known| word.eq_ignore_ascii_case(known));
    let stars = text.chars().count() >= 3 && text.chars().all(|c| matches!(c, '*' | '•' | '●'));
    stars || text == "REDACTED" || (is_placeholder && word.len() + 2 <= text.len())
}

/// Whether a value is a mask, or has one in it.
pub(super) fn has_mask(value: &Value) -> bool {
    any_text(value, &|text| {
        is_mask(text) || text.contains("***") || text.contains("•••")
    })
}

/// Whether a map, a list or some JSON text holds a mask in the place of one of its values.
pub(super) fn holds_mask(value: &Value) -> bool {
    any_text(value, &|text| is_mask(text) || text.contains("\"***"))
}

/// Whether a value is wholly a mask. Where no secret is expected, `***` within text is text.
pub(super) fn is_masked(value: &Value) -> bool {
    matches!(value, Value::String(text) if is_mask(text))
}

/// Whether what stands in a secret's place is plainly not the secret.
pub(super) fn is_concealed(value: &Value) -> bool {
    has_mask(value)
        || any_text(value, &|text| {
            let text = text.to_lowercase();
            let is_hash = HASH_PREFIXES.iter().any(|prefix| text.starts_with(prefix));
            is_hash || text.contains("...") || text.contains('…') || text.contains("xxxxx")
        })
}

pub(super) fn any_text(value: &Value, test: &impl Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => test(text),
        Value::List(elements) => elements.iter().any(|element| any_text(element, test)),
        Value::Map(entries) => entries.values().any(|entry| any_text(entry, test)),
        Value::Dynamic(_, inner) => any_text(inner, test),
        _ => false,
    }
}

/// `value` without its secrets, and without what reads say nothing about: what may be compared
/// with a read, and kept in private state.
pub(super) fn comparable(shape: Shape<'_>, value: &Value) -> Value {
    rewrite(shape, value, &mut |node, _| {
        (!is_comparable(node)).then_some(Value::Null)
    })
}

pub(super) fn is_comparable(node: &Node) -> bool {
    node.is_readable() && !node.is_secret()
}

/// A read as it may enter state for the first time: with no secret argument, and no mask.
pub(crate) fn without_masks(shape: Shape<'_>, value: &Value) -> Value {
    rewrite(shape, value, &mut |node, value| {
        let secret = node.is_secret() && (!node.is_output() || is_concealed(value));
        ((secret && !node.identity) || is_masked(value)).then_some(Value::Null)
    })
}

/// Every piece of text in the attributes of `value` that `wanted` picks.
pub(super) fn texts(shape: Shape<'_>, value: &Value, wanted: fn(&Node) -> bool) -> Vec<String> {
    fn collect(value: &Value, texts: &mut Vec<String>) {
        match value {
            Value::String(text) => texts.push(text.clone()),
            Value::Number(number) => texts.push(number.to_string()),
            Value::List(elements) => elements.iter().for_each(|element| collect(element, texts)),
            Value::Map(entries) => entries.values().for_each(|entry| collect(entry, texts)),
            Value::Dynamic(_, inner) => collect(inner, texts),
            _ => {}
        }
    }
    let mut texts = Vec::new();
    walk(shape, value, &mut |node, value| {
        if wanted(node) {
            collect(value, &mut texts);
            // A server may quote the inside of a secret that is JSON.
            if let Some(Ok(json)) = value.as_str().map(serde_json::from_str) {
                collect(&Value::from_json(&json).unwrap_or_default(), &mut texts);
            }
        }
        !wanted(node)
    });
    texts
}

/// Every secret in `value`, for keeping out of messages.
pub(crate) fn secrets(shape: Shape<'_>, value: &Value) -> Vec<String> {
    texts(shape, value, Node::is_secret)
}
