//! Shapes the state of an import. Clients generate configuration from it, which has to validate
//! and plan no change.

use serde_json::Value as Json;

use super::compare::is_blank;
use super::masks::holds_mask;
use super::request::empty;
use super::secrets::is_comparable;
use super::tree::{rewrite, walk};
use crate::rest::codec::{decode, is_blank_json};
use crate::rest::model::{Kind, Presence, Role};
use crate::rest::resolved::{Node, Shape};
use crate::rest::validate;
use crate::rest::vocabulary::names_an_id;
use crate::value::Value;

/// A server that never writes a blank leaves out `false`, `0` and `[]`. Putting them into an
/// import's state lets a configuration that spells them out plan no change.
pub(crate) fn with_omitted_blanks(root: &Node, read: &Value, body: &Json) -> Value {
    if writes_blanks(body) {
        return read.clone();
    }
    rewrite(root.shape(), read, &mut |node, value| {
        let model = &node.model;
        let is_argument = node.is_readable() && !node.is_output() && !node.is_secret();
        let could_be_more = model.replace || model.variant || model.nullable;
        if !value.is_null() || !is_argument || could_be_more {
            return None;
        }
        let is_reference = node.has_role(Role::Id) || node.api_name().is_some_and(names_an_id);
        if is_reference || matches!(model.kind, Kind::String | Kind::Object) {
            return None;
        }
        Some(decode(node.shape(), &empty(node)?))
    })
}

/// Whether an answer shows that its server does not leave out what is blank.
pub(crate) fn writes_blanks(json: &Json) -> bool {
    match json {
        Json::Object(entries) => entries.values().any(writes_blanks),
        Json::Array(elements) => elements.is_empty() || elements.iter().any(writes_blanks),
        scalar => is_blank_json(scalar),
    }
}

/// `read`, with an empty value for each required argument that it should have held and did not.
pub(super) fn with_required_blanks(root: &Node, read: &Value) -> Value {
    rewrite(root.shape(), read, &mut |node, value| {
        let is_fillable = is_comparable(node) && !node.identity && node.model.kind != Kind::Object;
        let is_missing = value.is_null() && node.is_required();
        // In a create-only argument, only empty text can later be told from a real value.
        let is_tellable = !node.model.replace || node.model.kind == Kind::String;
        if !(is_missing && is_fillable && is_tellable) {
            return None;
        }
        Some(decode(node.shape(), &empty(node)?))
    })
}

/// `state` without the optional arguments that no configuration could hold as they are: those
/// that break the description, those with a mask inside, and the server's bookkeeping and keys. Left
/// unset, they are left alone.
pub(super) fn configurable(shape: Shape<'_>, state: &Value) -> Value {
    rewrite(shape, state, &mut |node, value| {
        if node.is_output() || node.identity || is_blank(value) {
            return Some(value.clone());
        }
        let mut value = configurable(node.shape(), value);
        if let Value::Map(entries) = &mut value {
            entries.retain(|key, _| !node.model.server_keys.contains(key));
        }
        let is_optional = node.model.presence == Presence::Optional && node.is_filled();
        Some(
            if is_optional && (node.is_bookkeeping() || !fits(node, &value)) {
                Value::Null
            } else {
                value
            },
        )
    })
}

fn fits(node: &Node, value: &Value) -> bool {
    let is_sound = |node: &Node, value: &Value| match value {
        Value::Null => !node.is_required(),
        _ => node.shape().is_nested() || !holds_mask(value),
    };
    let mut fits = is_sound(node, value) && validate::accepts(node, value);
    walk(node.shape(), value, &mut |node, value| {
        fits &= node.is_output() || is_sound(node, value);
        !node.is_output()
    });
    fits
}
