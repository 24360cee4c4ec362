//! The ways to clear an argument that the user has removed.

use serde_json::{Value as Json, json};

use crate::rest::codec::{Writing, decode, encode, encode_object};
use crate::rest::model::{Encoding, Kind};
use crate::rest::reconcile::compare::equivalent;
use crate::rest::resolved::{Effect, Node, Write};
use crate::rest::validate;
use crate::value::Value;

/// What `write` can send for an argument that was `prior`, the likeliest first; `None` leaves it
/// out. Descriptions seldom say which is right, so the next is tried while the server refuses or
/// ignores one.
pub(super) fn ways_to_clear(write: &Write, node: &Node, prior: &Value) -> Vec<Option<Json>> {
    let (model, encoding) = (&node.model, write.call.model.encoding);
    let is_merge_patch = encoding == Encoding::MergePatch;
    if model.variant {
        let set = node.children_where(|it| it.is_sent() && !prior.get(it.name()).is_null());
        let nulls = encode_object(&Node::default(), set.map(|it| (&it.update, Json::Null)));
        return vec![(is_merge_patch && model.kind == Kind::Object).then_some(nulls)];
    }
    if model.clear.is_some() {
        return vec![model.clear.clone()];
    }
    let mut ways = Vec::new();
    if write.effect == Effect::Whole || encoding == Encoding::JsonPatch {
        ways.push(None);
    }
    if is_merge_patch || (model.nullable && model.default.is_none()) {
        ways.push(Some(Json::Null));
    }
    // After a proper request to reset, a flag or number that stays is probably at its default,
    // and `false` or `0` would turn it off.
    let is_countable = matches!(model.kind, Kind::Bool | Kind::Integer | Kind::Number);
    let further = match model.default.clone() {
        None if is_countable && !ways.is_empty() => Vec::new(),
        default => (default.or_else(|| emptied(node, prior)).into_iter())
            .chain([Json::Null])
            .collect(),
    };
    // Leaving it out comes last, so that the update's other changes still arrive.
    for way in further.into_iter().map(Some).chain([None]) {
        if !ways.contains(&way) {
            ways.push(way);
        }
    }
    ways
}

/// The empty value of `node`'s type, if its constraints allow that.
pub(crate) fn empty(node: &Node) -> Option<Json> {
    let empty = match node.model.kind {
        Kind::String => json!(""),
        Kind::Integer | Kind::Number => json!(0),
        Kind::Bool => json!(false),
        Kind::List(_) | Kind::Set(_) => json!([]),
        Kind::Map(_) | Kind::Object => json!({}),
        Kind::Any | Kind::Json => return None,
    };
    validate::accepts(node, &decode(node.shape(), &empty)).then_some(empty)
}

/// `prior` with everything in it emptied, for a server that merges objects.
fn emptied(node: &Node, prior: &Value) -> Option<Json> {
    match node.model.kind {
        Kind::Object => {
            let set = node.children_where(|child| {
                child.is_sent() && !equivalent(child.shape(), prior.get(child.name()), &Value::Null)
            });
            let emptied = set.filter_map(|child| {
                let default = child.model.default.clone();
                let value = default.or_else(|| emptied(child, prior.get(child.name())));
                Some((&child.update, value?))
            });
            Some(encode_object(node, emptied))
        }
        Kind::Any | Kind::Json => match encode(node.shape(), prior, Writing::Update) {
            Json::Object(_) => Some(json!({})),
            Json::Array(_) => Some(json!([])),
            Json::String(_) => Some(json!("")),
            _ => None,
        },
        _ => empty(node),
    }
}

/// Adds a null for each key that `prior` has and `json` lacks.
pub(super) fn mark_removed_keys(json: &mut Json, prior: &Json) {
    if let (Json::Object(entries), Json::Object(prior)) = (json, prior) {
        for (key, prior) in prior {
            mark_removed_keys(entries.entry(key).or_insert(Json::Null), prior);
        }
    }
}
