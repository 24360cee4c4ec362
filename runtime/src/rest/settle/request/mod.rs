//! Decides what a create or an update sends.

mod clear;
mod update;

use serde_json::Value as Json;

pub(super) use clear::empty;
pub(crate) use update::{Body, Carry, Sides, Update};

use super::compare::satisfied;
use super::{known_part, object};
use crate::rest::codec::{Writing, encode};
use crate::rest::model::Kind;
use crate::rest::resolved::Field;
use crate::rest::resolved::{Form, Node, Shape};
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

/// What the user set, as planned. The configuration alone will not do, since at apply it no
/// longer reflects `ignore_changes`; nor the plan, which has no write-only values.
pub(crate) fn intent(shape: Shape<'_>, config: &Value, planned: &Value) -> Value {
    match (shape.kind, config, planned) {
        (_, Value::Null, _) | (_, _, Value::Null) => Value::Null,
        (Kind::Object, ..) => object(shape, |child| match child.form {
            Form::WriteOnly => config.get(child.name()).clone(),
            _ => intent(
                child.shape(),
                config.get(child.name()),
                planned.get(child.name()),
            ),
        }),
        _ if shape.is_nested() && satisfied(shape, config, planned) => config.clone(),
        _ => known_part(shape, planned),
    }
}

/// The entries of a create, or of any call that has no prior state.
pub(crate) fn for_create(root: &Node, intent: &Value) -> Vec<Entry> {
    let sent = root.children.iter().filter(|node| {
        let is_set = !matches!(intent.get(node.name()), Value::Null | Value::Unknown);
        is_set && is_sent(node) && !node.model.parameter && !node.model.update_only
    });
    let entry = |node: &Node| Entry {
        field: node.create.clone(),
        value: Some(encode(
            node.shape(),
            intent.get(node.name()),
            Writing::Create,
        )),
        changed: true,
        exists: false,
    };
    sent.map(entry).collect()
}

fn is_sent(node: &Node) -> bool {
    !node.is_output() && matches!(node.form, Form::Plain | Form::WriteOnly)
}
