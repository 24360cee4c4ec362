//! Which attributes a configuration sets, in a form that private state may keep.

use super::tree::{map_elements, object};
use crate::rest::model::Kind;
use crate::rest::resolved::{Form, Shape};
use crate::value::Value;

/// `true` stands for each attribute that `config` sets. Only in lists does a plain
/// scalar or an empty collection keep its value, by which its element is recognised later.
pub(super) fn marks(shape: Shape<'_>, config: &Value, in_list: bool) -> Value {
    let in_list = in_list && !shape.node.in_secret;
    match (shape.kind, config) {
        (_, Value::Null) => Value::Null,
        _ if shape.node.is_secret() && !shape.is_nested() => Value::Bool(true),
        (Kind::Object, _) => object(shape, |child| match child.form {
            Form::Plain => {
                let in_list = in_list && child.is_readable();
                marks(child.shape(), config.get(child.name()), in_list)
            }
            _ => Value::Null,
        }),
        (kind, _) if kind.is_scalar() && in_list => config.clone(),
        (_, Value::List(values)) if in_list && values.is_empty() => config.clone(),
        (_, Value::Map(values)) if in_list && values.is_empty() => config.clone(),
        _ if !shape.is_nested() => Value::Bool(true),
        (_, Value::List(_)) => map_elements(config, |it| marks(shape.element(), it, true)),
        (_, Value::Map(_)) => map_elements(config, |it| marks(shape.element(), it, false)),
        _ => Value::Bool(true),
    }
}
