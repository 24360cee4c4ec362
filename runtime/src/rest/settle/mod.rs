//! What makes plans settle. Everything here is pure: values in, values out.
//!
//! State keeps the user's spelling. [`Memory`], the private state, keeps what the server said
//! right after each write (its *echo*) and what the user had set. [`plan`] and [`request`] work
//! from the configuration, [`observe`] records a write, and [`refresh`] tells drift from echo.

pub(crate) mod adopt;
mod compare;
mod conceal;
mod echo;
mod exposure;
mod memory;
pub(crate) mod observe;
mod pairing;
pub(crate) mod plan;
pub(crate) mod refresh;
pub(crate) mod request;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;

pub(crate) use compare::{is_blank, loosely_same, same, satisfied};
pub(crate) use conceal::{secrets, without_masks};
pub(crate) use memory::{Memory, Origin};

use std::collections::HashMap;

use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::value::Value;

/// An object with a value for each of `shape`'s attributes.
pub(crate) fn object<'a>(shape: Shape<'a>, mut value: impl FnMut(&'a Node) -> Value) -> Value {
    let attributes = shape
        .children()
        .iter()
        .map(|child| (child.name().to_owned(), value(child)));
    Value::Map(attributes.collect())
}

/// A list's elements; none for anything else.
pub(crate) fn elements(value: &Value) -> &[Value] {
    match value {
        Value::List(elements) => elements,
        _ => &[],
    }
}

/// The element that a pairing chose, or null.
fn paired(elements: &[Value], index: Option<usize>) -> &Value {
    index
        .and_then(|index| elements.get(index))
        .unwrap_or(&Value::Null)
}

/// Two elements of a set that were configured differently must stay different, or the client
/// would count one. Those that have come out equal are made again, from their indexes.
fn redo_repeats(
    shape: Shape<'_>,
    elements: Vec<Value>,
    redo: impl Fn(usize) -> Value,
) -> Vec<Value> {
    if !matches!(shape.kind, Kind::Set(_)) {
        return elements;
    }
    let keys: Vec<_> = elements
        .iter()
        .map(|element| compare::exact_key(shape.element(), element))
        .collect();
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

/// `value`, with null for each unknown attribute.
fn known_part(shape: Shape<'_>, value: &Value) -> Value {
    rewrite(shape, value, &mut |_, value| {
        value.is_unknown().then_some(Value::Null)
    })
}

/// Rebuilds `value`, putting what `replace` returns in the place of an attribute at any depth.
pub(crate) fn rewrite(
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
        (_, Value::List(values)) => Value::List(
            values
                .iter()
                .map(|v| rewrite(shape.element(), v, replace))
                .collect(),
        ),
        (_, Value::Map(values)) => {
            let entry =
                |(key, v): (&String, _)| (key.clone(), rewrite(shape.element(), v, replace));
            Value::Map(values.iter().map(entry).collect())
        }
        _ => value.clone(),
    }
}

/// Calls `visit` on each attribute at any depth, and enters those for which it returns true.
pub(crate) fn walk<'a>(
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
