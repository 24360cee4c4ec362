//! The ways to clear an argument that the user has removed. None makes up a number, a flag, a
//! choice or a secret.

use serde_json::{Value as Json, json};

use crate::rest::codec::{Writing, decode, encode, encode_object};
use crate::rest::model::{Encoding, Kind};
use crate::rest::reconcile::compare::equivalent;
use crate::rest::resolved::{Effect, Node, Write};
use crate::rest::validate;
use crate::rest::vocabulary::PROSE_FIELDS;
use crate::value::Value;

/// What `write` can send for an argument that was `prior`, the likeliest first; `None` leaves it
/// out. Descriptions seldom say which is right, so the next is tried while the server refuses or
/// ignores one.
pub(super) fn ways_to_clear(
    write: &Write,
    node: &Node,
    prior: &Value,
    is_shown: bool,
) -> Vec<Option<Json>> {
    let (model, encoding) = (&node.model, write.call.model.encoding);
    if model.variant {
        let set = node.children_where(|it| it.is_sent() && !prior.get(it.name()).is_null());
        let nulls = encode_object(&Node::default(), set.map(|it| (&it.update, Json::Null)));
        return match model.kind {
            Kind::Object => ways_to_drop(write, nulls),
            _ => vec![None],
        };
    }
    if model.clear.is_some() {
        return vec![model.clear.clone()];
    }
    if write.is_setter && node.top() == node.name() {
        return ways_for_setter(node, prior);
    }
    if model.null_if_unset && model.nullable {
        return vec![Some(Json::Null), None];
    }
    let mut ways = Vec::new();
    if write.effect == Effect::Whole || encoding == Encoding::JsonPatch {
        ways.push(None);
    }
    let default = default_of(node);
    if encoding == Encoding::MergePatch || (model.nullable && default.is_none()) {
        ways.push(Some(Json::Null));
    }
    // After a proper request to reset, a flag or number that stays is probably at its default, and
    // a server that expects no null may take one for `false` or `0`.
    let is_countable = matches!(model.kind, Kind::Bool | Kind::Integer | Kind::Number);
    if is_countable && default.is_none() && ways == [None] && !model.nullable {
        return ways;
    }
    // A form writes null as empty text. What that, or a null that the API does not expect, makes
    // of a secret can be seen only if reads show it.
    let has_null = !matches!(
        encoding,
        Encoding::Form | Encoding::DeepForm | Encoding::Multipart
    );
    let is_safe = match node.is_unprinted() {
        true => has_null && is_shown,
        false => has_null || emptied(node, prior).is_some(),
    };
    let null = is_safe.then_some(Json::Null);
    let further = default
        .or_else(|| emptied(node, prior))
        .into_iter()
        .chain(null);
    // Leaving it out comes last, so that the update's other changes still arrive.
    for way in further.map(Some).chain([None]) {
        if !ways.contains(&way) {
            ways.push(way);
        }
    }
    ways
}

/// A call of its own does something drastic with a value, so nothing is sent on the off chance. Text
/// is emptied only where it is a description, and not a size or a version.
fn ways_for_setter(node: &Node, prior: &Value) -> Vec<Option<Json>> {
    let is_name = node.model.kind == Kind::String && !node.api_name().is_some_and(is_prose_field);
    let way = (default_of(node))
        .or(node.model.nullable.then_some(Json::Null))
        .or_else(|| emptied(node, prior).filter(|_| !is_name));
    way.map(Some).into_iter().chain([None]).collect()
}

fn is_prose_field(name: &str) -> bool {
    PROSE_FIELDS.occur_in(name)
}

/// The same for what belongs to a variant or mode that the object is leaving, and which `nulls`
/// would remove.
pub(super) fn ways_to_drop(write: &Write, nulls: Json) -> Vec<Option<Json>> {
    match (write.effect, write.call.model.encoding) {
        (_, Encoding::MergePatch) => vec![Some(nulls)],
        (Effect::Partial, Encoding::Json) => vec![None, Some(nulls)],
        _ => vec![None],
    }
}

/// A secret's default is known to everybody.
fn default_of(node: &Node) -> Option<Json> {
    node.model.default.clone().filter(|_| !node.is_unprinted())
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

/// `prior` with its collections and its prose emptied, for a server that ignores null.
fn emptied(node: &Node, prior: &Value) -> Option<Json> {
    let is_prose = |text: &str| {
        let is_literal = text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
        !node.is_unprinted() && !is_literal && node.model.values.is_empty()
    };
    match node.model.kind {
        Kind::Object => {
            let set = node.children_where(|child| {
                child.is_sent() && !equivalent(child.shape(), prior.get(child.name()), &Value::Null)
            });
            let emptied = set.filter_map(|child| {
                let value = default_of(child).or_else(|| emptied(child, prior.get(child.name())));
                Some((&child.update, value?))
            });
            Some(encode_object(node, emptied))
        }
        Kind::Any | Kind::Json => match encode(node.shape(), prior, Writing::Update) {
            Json::Object(_) => Some(json!({})),
            Json::Array(_) => Some(json!([])),
            Json::String(text) if is_prose(&text) => Some(json!("")),
            _ => None,
        },
        Kind::String if prior.as_str().is_some_and(is_prose) => empty(node),
        Kind::List(_) | Kind::Set(_) | Kind::Map(_) => empty(node),
        _ => None,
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
