//! The fields of a body, from what the user set.

use serde_json::Value as Json;

use crate::rest::codec::{Writing, encode};
use crate::rest::model::Kind;
use crate::rest::reconcile::tree::{known_part, object};
use crate::rest::reconcile::{Change, satisfied};
use crate::rest::resolved::{Field, Form, Node, Shape};
use crate::value::Value;

/// One top-level field of a body.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub field: Field,
    /// Nothing, for an argument that is cleared by leaving it out.
    pub value: Option<Json>,
    /// It differs from prior state.
    pub changed: bool,
    /// The server has a value there now.
    pub exists: bool,
}

impl Entry {
    /// A value that the server does not have yet.
    pub fn new(field: &Field, value: Json) -> Self {
        Self {
            field: field.clone(),
            value: Some(value),
            changed: true,
            exists: false,
        }
    }

    /// A value that the server has, and is to keep.
    pub fn unchanged(field: &Field, value: Json) -> Self {
        Self {
            changed: false,
            exists: true,
            ..Self::new(field, value)
        }
    }
}

/// What the user set, as planned. The configuration alone will not do, since at apply it no
/// longer reflects `ignore_changes`; nor the plan, which has no write-only values.
pub(crate) fn configured(shape: Shape<'_>, change: Change<'_>) -> Value {
    let (config, planned) = (change.configured, change.planned);
    match (shape.kind, config, planned) {
        (_, Value::Null, _) | (_, _, Value::Null) => Value::Null,
        (Kind::Object, ..) => object(shape, |child| match child.form {
            Form::WriteOnly => config.get(child.name()).clone(),
            _ => configured(child.shape(), change.get(child.name())),
        }),
        _ if shape.is_nested() && satisfied(shape, config, planned) => config.clone(),
        _ => known_part(shape, planned),
    }
}

/// The entries of a create, or of any call that has no prior state.
pub(crate) fn for_create(root: &Node, configured: &Value) -> Vec<Entry> {
    let sent = root.children_where(|node| {
        let is_set = !matches!(configured.get(node.name()), Value::Null | Value::Unknown);
        let is_due = is_set || Writing::Create.sends_null(node);
        is_due && node.is_sent() && !node.model.parameter && !node.model.update_only
    });
    let entry = |node: &Node| {
        let value = encode(node.shape(), configured.get(node.name()), Writing::Create);
        Entry::new(&node.create, value)
    };
    sent.map(entry).collect()
}
