//! Walks and rebuilds a value by its attributes.

use crate::rest::codec::text;
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::rest::scanner::key_for;
use crate::value::Value;

/// An object with a value for each of `shape`'s attributes.
pub(crate) fn object<'a>(shape: Shape<'a>, mut value: impl FnMut(&'a Node) -> Value) -> Value {
    Value::object(shape.children().iter().map(|it| (it.name(), value(it))))
}

/// A list or a map, with what `change` makes of each element. Anything else stays as it is.
pub(super) fn map_elements(value: &Value, mut change: impl FnMut(&Value) -> Value) -> Value {
    match value {
        Value::List(values) => Value::list(values.iter().map(change)),
        Value::Map(values) => Value::object(values.iter().map(|(key, it)| (key, change(it)))),
        _ => value.clone(),
    }
}

/// A list's elements; none for anything else.
pub(super) fn elements(value: &Value) -> &[Value] {
    match value {
        Value::List(elements) => elements,
        _ => &[],
    }
}

/// The element that a pairing chose, or null.
pub(super) fn paired(elements: &[Value], index: Option<usize>) -> &Value {
    let element = index.and_then(|index| elements.get(index));
    element.unwrap_or(&Value::Null)
}

/// `value`, with null for each unknown attribute.
pub(super) fn known_part(shape: Shape<'_>, value: &Value) -> Value {
    rewrite(shape, value, &mut |_, value| {
        value.is_unknown().then_some(Value::Null)
    })
}

/// Rebuilds `value`, putting what `replace` returns in the place of an attribute at any depth.
pub(super) fn rewrite(
    shape: Shape<'_>,
    value: &Value,
    replace: &mut impl FnMut(&Node, &Value) -> Option<Value>,
) -> Value {
    match (shape.kind, value) {
        _ if !shape.is_nested() => value.clone(),
        (Kind::Object, Value::Map(_)) => object(shape, |child| {
            let value = value.get(child.name());
            replace(child, value).unwrap_or_else(|| rewrite(child.shape(), value, replace))
        }),
        _ => map_elements(value, |it| rewrite(shape.element(), it, replace)),
    }
}

/// Calls `visit` on each attribute at any depth, and enters those for which it returns true.
pub(super) fn walk<'a>(
    shape: Shape<'a>,
    value: &'a Value,
    visit: &mut impl FnMut(&'a Node, &'a Value) -> bool,
) {
    match (shape.kind, value) {
        _ if !shape.is_nested() => {}
        (Kind::Object, Value::Map(_)) => {
            for child in shape.children() {
                if visit(child, value.get(child.name())) {
                    walk(child.shape(), value.get(child.name()), visit);
                }
            }
        }
        (_, Value::List(values)) => {
            for value in values {
                walk(shape.element(), value, visit);
            }
        }
        (_, Value::Map(values)) => {
            for value in values.values() {
                walk(shape.element(), value, visit);
            }
        }
        _ => {}
    }
}

/// A text or a number somewhere inside a value.
pub(super) struct Leaf {
    /// The key that it stands under; empty for the value itself.
    pub key: String,
    pub text: String,
}

pub(super) fn leaves(value: &Value) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    let mut pending = vec![("", value)];
    while let Some((key, value)) = pending.pop() {
        match value.concrete() {
            Value::List(elements) => pending.extend(elements.iter().map(|it| (key, it))),
            Value::Map(entries) => pending.extend(
                entries
                    .iter()
                    .map(|(own, it)| (key_for(key, own, |it| value.get(it).as_str()), it)),
            ),
            Value::Bool(_) => {}
            scalar => leaves.extend(text(scalar).map(|text| Leaf {
                key: key.to_owned(),
                text,
            })),
        }
    }
    leaves
}

pub(super) fn any_text(value: &Value, test: &impl Fn(&str) -> bool) -> bool {
    match value.concrete() {
        Value::String(text) => test(text),
        Value::List(elements) => elements.iter().any(|element| any_text(element, test)),
        Value::Map(entries) => entries.values().any(|entry| any_text(entry, test)),
        _ => false,
    }
}
