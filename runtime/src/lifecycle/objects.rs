//! Reaches the objects inside nested attributes and blocks.

use crate::schema::{Attribute, Nesting};
use crate::value::{Step, Value};

/// Nulls write-only attributes, and gives absent blocks the empty value that the client expects.
pub(super) fn blank(attributes: &[Attribute], object: &mut Value) {
    let Value::Map(map) = object else { return };
    for attribute in attributes {
        let Some(value) = map.get_mut(&attribute.name) else {
            continue;
        };
        if attribute.write_only {
            *value = Value::Null;
        } else if let Some((nesting, children)) = attribute.children() {
            if attribute.is_block() && value.is_null() {
                *value = absent_block(nesting, children);
            }
            for object in objects_mut(nesting, value) {
                blank(children, object);
            }
        }
    }
}

fn absent_block(nesting: Nesting, children: &[Attribute]) -> Value {
    match nesting {
        Nesting::Single => Value::Null,
        Nesting::List | Nesting::Set => Value::List(Vec::new()),
        Nesting::Map => Value::Map([].into()),
        Nesting::Group => Value::object(children.iter().map(|child| (&child.name, Value::Null))),
    }
}

/// The objects in the value of a nested attribute or block.
pub(super) fn objects_mut(nesting: Nesting, value: &mut Value) -> Vec<&mut Value> {
    match (nesting, value) {
        (Nesting::Single | Nesting::Group, object @ Value::Map(_)) => vec![object],
        (_, Value::List(items)) => items.iter_mut().collect(),
        (_, Value::Map(map)) => map.values_mut().collect(),
        _ => Vec::new(),
    }
}

/// As [`objects_mut`], each with the step that leads to it. Single objects and sets have none.
pub(super) fn objects(nesting: Nesting, value: &Value) -> Vec<(Option<Step>, &Value)> {
    match (nesting, value) {
        (Nesting::Single | Nesting::Group, Value::Map(_)) => vec![(None, value)],
        (Nesting::Set, Value::List(items)) => items.iter().map(|item| (None, item)).collect(),
        (_, Value::List(items)) => (0..)
            .map(|index| Some(Step::Index(index)))
            .zip(items)
            .collect(),
        (_, Value::Map(map)) => map
            .iter()
            .map(|(key, v)| (Some(Step::Key(key.clone())), v))
            .collect(),
        _ => Vec::new(),
    }
}
