//! The ways to clear an argument that the user has removed.

use serde_json::{Value as Json, json};

use super::{Body, Sides, Update, is_sent};
use crate::rest::codec::{Writing, decode, encode, encode_object};
use crate::rest::model::{Encoding, Kind};
use crate::rest::resolved::Node;
use crate::rest::settle::compare::equivalent;
use crate::rest::validate;
use crate::value::Value;

impl Update<'_> {
    /// What to send for an argument that the user removed. Descriptions seldom say how to clear
    /// one, so there is a ladder of ways, climbed while the server refuses or ignores them.
    pub(super) fn clear(&self, node: &Node, sides: Sides<'_>, body: &mut Body) -> Option<Json> {
        let model = &node.model;
        if model.variant {
            let set = node
                .children
                .iter()
                .filter(|child| !sides.prior.get(child.name()).is_null());
            let nulls = set
                .filter(|child| is_sent(child))
                .map(|child| (&child.update, Json::Null));
            return (self.is_merge_patch() && model.kind == Kind::Object)
                .then(|| encode_object(&Node::default(), nulls));
        }
        if let Some(stated) = &model.clear {
            return Some(stated.clone());
        }
        let mut ways = Vec::new();
        if self.whole || self.encoding == Encoding::JsonPatch {
            ways.push(None);
        }
        if self.is_merge_patch() || (model.nullable && model.default.is_none()) {
            ways.push(Some(Json::Null));
        }
        // After a proper request to reset, a flag or number that stays is probably at its default,
        // and `false` or `0` would turn it off.
        let is_countable = matches!(model.kind, Kind::Bool | Kind::Integer | Kind::Number);
        let further = match model.default.clone() {
            None if is_countable && !ways.is_empty() => Vec::new(),
            default => default
                .or_else(|| emptied(node, sides.prior))
                .into_iter()
                .chain([Json::Null])
                .collect(),
        };
        // Leaving it out comes last, so that the update's other changes still arrive.
        for way in further.into_iter().map(Some).chain([None]) {
            if !ways.contains(&way) {
                ways.push(way);
            }
        }
        self.choose(node, ways, body)
    }

    /// The first of `ways` that has not failed yet, or else the last.
    pub(super) fn choose<T>(&self, node: &Node, mut ways: Vec<T>, body: &mut Body) -> T {
        let top = node.path.split('.').next().unwrap_or_default();
        let rung = self
            .failed_clears
            .get(top)
            .copied()
            .unwrap_or(0)
            .min(ways.len() - 1);
        if rung + 1 < ways.len() {
            body.clearing.push(top.to_owned());
        }
        ways.swap_remove(rung)
    }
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
            let set = node.children.iter().filter(|child| {
                is_sent(child) && !equivalent(child.shape(), prior.get(child.name()), &Value::Null)
            });
            let emptied = set.filter_map(|child| {
                let value = child
                    .model
                    .default
                    .clone()
                    .or_else(|| emptied(child, prior.get(child.name())));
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
