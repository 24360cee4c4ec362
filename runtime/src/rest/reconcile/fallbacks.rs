//! The provider's own values for the arguments that a configuration leaves unset.

use super::tree::{map_elements, object};
use crate::rest::codec::decode;
use crate::rest::model::Kind;
use crate::rest::modes::{Modes, is_set};
use crate::rest::resolved::Shape;
use crate::value::Value;

/// `config` with its fallbacks. `held` is the object as it is, or null for a new one. It keeps what
/// only a create takes, since a provider's upgrade never replaces it.
pub(crate) fn with_fallbacks(shape: Shape<'_>, config: &Value, held: &Value) -> Value {
    fill(shape, config, held, false)
}

fn fill(shape: Shape<'_>, config: &Value, held: &Value, is_fixed: bool) -> Value {
    match (shape.kind, config) {
        _ if !shape.is_nested() => config.clone(),
        (Kind::Object, Value::Map(_)) => {
            let modes = Modes::of(shape.node, config, held);
            object(shape, |node| {
                let (name, is_fixed) = (node.name(), is_fixed || node.model.replace);
                match &node.model.fallback {
                    Some(json) if !is_set(node, config) && !modes.exclude(node) => {
                        match is_fixed && !held.is_null() {
                            true => held.get(name).clone(),
                            false => decode(node.shape(), json),
                        }
                    }
                    _ => fill(node.shape(), config.get(name), held.get(name), is_fixed),
                }
            })
        }
        _ => map_elements(config, |it| fill(shape.element(), it, &Value::Null, false)),
    }
}
