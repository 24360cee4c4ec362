//! The senses in which two values can be equal, from strict to lenient.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::tree::{map_elements, object};
use crate::rest::codec::{Writing, canonical, encode, is_blank_json, text};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::rest::vocabulary::folded;
use crate::value::Value;

/// Whether a value says nothing. Servers leave such values out, or put one for another.
pub(crate) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Unknown => false,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_i64() == Some(0),
        Value::String(text) => text.is_empty(),
        Value::List(elements) => elements.is_empty(),
        Value::Map(entries) => entries.values().all(is_blank),
        Value::Dynamic(_, inner) => is_blank(inner),
    }
}

/// Equal, but for the order of sets and the spelling of JSON. Nothing is the same as an unknown.
pub(crate) fn same(shape: Shape<'_>, a: &Value, b: &Value) -> bool {
    if shape.kind.is_scalar() {
        return a == b && *a != Value::Unknown;
    }
    a.is_known() && b.is_known() && (a == b || exact_key(shape, a) == exact_key(shape, b))
}

/// The same, but for blank attributes.
pub(super) fn equivalent(shape: Shape<'_>, a: &Value, b: &Value) -> bool {
    if shape.kind.is_scalar() {
        return a == b || (is_blank(a) && is_blank(b));
    }
    a == b || lenient_key(shape, a) == lenient_key(shape, b)
}

/// Equivalent, but for the order of those lists that are not declared to be ordered.
pub(super) fn is_reordering(shape: Shape<'_>, a: &Value, b: &Value) -> bool {
    fn sorted(shape: Shape<'_>, value: &Value) -> Value {
        let element = shape.element();
        match (shape.kind, value) {
            (Kind::Object, Value::Map(_)) => object(shape, |child| {
                sorted(child.shape(), value.get(child.name()))
            }),
            (Kind::Map(_), _) => map_elements(value, |it| sorted(element, it)),
            (Kind::List(_) | Kind::Set(_), Value::List(values)) => {
                let mut values: Vec<_> = values.iter().map(|v| sorted(element, v)).collect();
                if !shape.node.model.ordered {
                    values.sort_by_cached_key(|value| lenient_key(element, value));
                }
                Value::List(values)
            }
            _ => value.clone(),
        }
    }
    equivalent(shape, &sorted(shape, a), &sorted(shape, b))
}

/// Two scalars that differ at most in case and punctuation.
pub(crate) fn loosely_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => folded(a).eq(folded(b)),
        _ => a == b,
    }
}

/// Text that two values share exactly when they are the [`same`].
pub(super) fn exact_key(shape: Shape<'_>, value: &Value) -> String {
    key(shape, value, Blanks::Count)
}

/// Text that two values share exactly when they are [`equivalent`].
pub(super) fn lenient_key(shape: Shape<'_>, value: &Value) -> String {
    key(shape, value, Blanks::Ignore)
}

#[derive(Clone, Copy, PartialEq)]
enum Blanks {
    Count,
    Ignore,
}

fn key(shape: Shape<'_>, value: &Value, blanks: Blanks) -> String {
    let lenient = blanks == Blanks::Ignore;
    let element = |value| format!("{},", key(shape.element(), value, blanks));
    match (shape.kind, value) {
        (_, Value::Null) => String::new(),
        (_, Value::Unknown) => "?".to_owned(),
        (Kind::Object, _) => {
            let attributes = shape.children().iter().filter_map(|child| {
                let value = value.get(child.name());
                let key = key(child.shape(), value, blanks);
                let says_nothing = key.is_empty() && (value.is_null() || !child.model.variant);
                (!says_nothing).then(|| format!("{}={key};", child.name()))
            });
            match attributes.collect::<String>() {
                attributes if lenient && attributes.is_empty() => attributes,
                attributes => format!("({attributes})"),
            }
        }
        (Kind::Map(_), Value::Map(entries)) if !entries.is_empty() => {
            let entry = |(name, value)| format!("{name:?}={}", element(value));
            format!("{{{}}}", String::from_iter(entries.iter().map(entry)))
        }
        (Kind::List(_) | Kind::Set(_), Value::List(elements)) if !elements.is_empty() => {
            let mut keys: Vec<_> = elements.iter().map(element).collect();
            if matches!(shape.kind, Kind::Set(_)) {
                keys.sort_unstable();
            }
            format!("[{}]", keys.concat())
        }
        _ if lenient && is_blank(value) && !matches!(shape.kind, Kind::Any) => String::new(),
        (Kind::Json | Kind::Any, _) => match free_form(shape, value) {
            json if lenient && is_blank_json(&json) => String::new(),
            json => canonical(&json),
        },
        _ => format!("{:?}", text(value).unwrap_or_default()),
    }
}

/// Whether an attribute differs between the planned object and the prior one.
pub(super) fn changes(node: &Node, planned: &Value, prior: &Value) -> bool {
    let name = node.name();
    !same(node.shape(), planned.get(name), prior.get(name))
}

pub(super) fn is_free_form(shape: Shape<'_>) -> bool {
    matches!(shape.kind, Kind::Any | Kind::Json)
}

/// A free-form value as plain maps, lists and scalars.
pub(super) fn taken_apart(shape: Shape<'_>, value: &Value) -> Value {
    Value::from_json(&free_form(shape, value)).unwrap_or_default()
}

/// What a free-form value means.
pub(super) fn free_form(shape: Shape<'_>, value: &Value) -> Json {
    encode(shape, value, Writing::Create)
}

/// Two elements of a set that were configured differently must stay different, or the client
/// would count one. Those that have come out equal are made again, from their indexes.
pub(super) fn redo_repeats(
    shape: Shape<'_>,
    elements: Vec<Value>,
    redo: impl Fn(usize) -> Value,
) -> Vec<Value> {
    if !matches!(shape.kind, Kind::Set(_)) {
        return elements;
    }
    let keys = Vec::from_iter(elements.iter().map(|it| exact_key(shape.element(), it)));
    let mut counts = HashMap::<_, usize>::new();
    for key in &keys {
        *counts.entry(key).or_default() += 1;
    }
    let distinct = |(index, element): (usize, Value)| {
        let is_repeat = counts[&keys[index]] > 1 && element.is_known();
        if is_repeat { redo(index) } else { element }
    };
    elements.into_iter().enumerate().map(distinct).collect()
}
