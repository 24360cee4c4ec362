//! Writes a value as the API's JSON.

use std::collections::HashSet;

use serde_json::{Map, Value as Json};

use super::mixed;
use crate::rest::model::Kind;
use crate::rest::resolved::{Field, Node, Shape};
use crate::value::Value;

/// Which of an attribute's fields a body uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Writing {
    Create,
    Update,
}

impl Writing {
    pub fn field(self, node: &Node) -> &Field {
        match self {
            Self::Create => &node.create,
            Self::Update => &node.update,
        }
    }

    /// Whether having no value for `node` is said with null. In an update, that could clear a value
    /// which reads do not show.
    pub fn sends_null(self, node: &Node) -> bool {
        let model = &node.model;
        let is_seen = node.is_readable() && !node.is_secret();
        model.null_if_unset
            && (self == Self::Create || (model.nullable && is_seen && !model.replace))
    }
}

/// Writes `value`. Objects leave out their outputs, and what is null or unknown unless the API
/// needs its field.
pub(crate) fn encode(shape: Shape<'_>, value: &Value, writing: Writing) -> Json {
    let element = |value| encode(shape.element(), value, writing);
    match (shape.kind, value) {
        (Kind::Json, Value::String(text)) => mixed::meaning(shape.node, text),
        (Kind::Object, Value::Map(_)) => {
            let sent = shape.children().iter().filter(|child| {
                let is_set = !matches!(value.get(child.name()), Value::Null | Value::Unknown);
                (is_set || writing.sends_null(child)) && child.is_sent()
            });
            let json = |child: &Node| encode(child.shape(), value.get(child.name()), writing);
            let entries = sent.map(|child| (writing.field(child), json(child)));
            encode_object(shape.node, entries)
        }
        (Kind::List(_), Value::List(values)) if shape.node.model.distinct => {
            let mut seen = HashSet::new();
            values
                .iter()
                .map(element)
                .filter(|it| seen.insert(it.to_string()))
                .collect()
        }
        (Kind::List(_) | Kind::Set(_), Value::List(values)) => values.iter().map(element).collect(),
        (Kind::Map(_), Value::Map(values)) => {
            values.iter().map(|(key, it)| (key, element(it))).collect()
        }
        _ => value.to_json(),
    }
}

/// An object of `node`'s constants and these entries.
pub(crate) fn encode_object<'a>(
    node: &Node,
    entries: impl IntoIterator<Item = (&'a Field, Json)>,
) -> Json {
    let mut object = Json::Object(Map::new());
    for (field, constant) in &node.constants {
        field.set(&mut object, constant.clone());
    }
    for (field, json) in entries {
        field.set(&mut object, json);
    }
    object
}
