//! Judges a write by the read after it: what it failed to do, and what it did unasked.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::compare::{equivalent, free_form, is_blank, lenient_key, loosely_same, same};
use super::secrets::{comparable, has_mask, is_comparable, is_mask, is_masked};
use super::tree::{elements, rewrite};
use super::{AfterWrite, pairing};
use crate::rest::codec::{canonical, decode, is_blank_json};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::value::Value;

/// The top-level arguments that the write was to leave alone, and that have lost their values.
pub(crate) fn blanked<'a>(root: &'a Node, write: AfterWrite<'a>) -> impl Iterator<Item = &'a Node> {
    root.children_where(move |node| {
        let own = write.get(node.name());
        let is_shown = is_comparable(node) && !node.is_output() && !write.after.is_null();
        is_shown && own.planned == own.prior && !is_blank(own.before) && is_blank(own.after)
    })
}

/// The top-level arguments in which the write seems to have had no effect.
pub(crate) fn not_applied<'a>(root: &'a Node, write: AfterWrite<'_>) -> Vec<&'a Node> {
    if write.after.is_null() {
        return Vec::new();
    }
    let creating = write.prior.is_null();
    let arguments = root.children_where(|node| creating || !node.model.replace);
    Vec::from_iter(arguments.filter(|node| attribute_not_applied(node, write)))
}

/// Those of them that every later plan warns of. A key that stays in a free-form value is not
/// among them, since after an import it may be the server's own.
pub(super) fn ignored<'a>(root: &'a Node, write: AfterWrite<'_>) -> Vec<&'a Node> {
    let mut nodes = not_applied(root, write);
    let without_prior = AfterWrite {
        prior: &Value::Null,
        ..write
    };
    nodes.retain(|node| {
        !matches!(node.model.kind, Kind::Any | Kind::Json)
            || attribute_not_applied(node, without_prior)
    });
    nodes
}

fn attribute_not_applied(node: &Node, objects: AfterWrite<'_>) -> bool {
    is_comparable(node)
        && !node.is_output()
        && is_not_applied(node.shape(), objects.get(node.name()))
}

fn is_not_applied(shape: Shape<'_>, write: AfterWrite<'_>) -> bool {
    let (planned, prior, before, after) = (write.planned, write.prior, write.before, write.after);
    match (shape.kind, planned) {
        // A value that reads leave out, or hide, shows nothing either way.
        _ if after.is_null() && before.is_null() => false,
        _ if *planned == Value::Unknown || is_masked(after) || same(shape, planned, prior) => false,
        (_, Value::Null) => !is_cleared(shape, after) && equivalent(shape, before, after),
        (Kind::Any | Kind::Json, _) => is_not_applied_json(AfterWrite {
            planned: &free_form(shape, planned),
            prior: &free_form(shape, prior),
            before: &free_form(shape, before),
            after: &free_form(shape, after),
            ..AfterWrite::default()
        }),
        (Kind::Object, _) => shape
            .children()
            .iter()
            .any(|child| attribute_not_applied(child, write)),
        (Kind::Map(_), _) => {
            let maps = [planned, prior].into_iter().filter_map(Value::as_map);
            (maps.flatten()).any(|(key, _)| is_not_applied(shape.element(), write.get(key)))
        }
        (_, Value::List(_)) => {
            let public = |value| comparable(shape, value);
            let is_as_before = || equivalent(shape, &public(before), &public(after));
            keeps_removed(shape.element(), write) || (!holds_all(shape, write) && is_as_before())
        }
        _ => {
            let taken = equivalent(shape, planned, after) || loosely_same(planned, after);
            let is_hidden = has_mask(after) && !has_mask(prior);
            !taken && !is_hidden && equivalent(shape, before, after)
        }
    }
}

/// [`is_not_applied`] for a free-form value, key by key, since a server may merge or mask parts of it.
fn is_not_applied_json(write: AfterWrite<'_, Json>) -> bool {
    let (planned, prior, before, after) = (write.planned, write.prior, write.before, write.after);
    let is_same = |a, b| canonical(a) == canonical(b) || (is_blank_json(a) && is_blank_json(b));
    match (planned, after) {
        (Json::Object(wanted), Json::Object(_)) => {
            let former = prior.as_object().into_iter().flat_map(|prior| prior.keys());
            let mut keys = wanted.keys().chain(former);
            keys.any(|key| is_not_applied_json(write.get(key)))
        }
        (_, Json::Null) => false,
        (_, Json::String(shown)) if is_mask(shown) => false,
        _ => !is_same(planned, prior) && !is_same(planned, after) && is_same(before, after),
    }
}

/// Whether a read shows an argument as blank, or at its default.
fn is_cleared(shape: Shape<'_>, after: &Value) -> bool {
    let default = shape.node.model.default.as_ref();
    match default.map(|json| decode(shape, json)) {
        // `false` and `0` are values like any other, where the default is something else.
        Some(default) if matches!(after, Value::Bool(_) | Value::Number(_)) => default == *after,
        Some(default) => is_blank(after) || equivalent(shape, &default, after),
        None => is_blank(after),
    }
}

/// Whether a read has every planned element, and in order if that is declared to matter.
fn holds_all(shape: Shape<'_>, write: AfterWrite<'_>) -> bool {
    let (element, planned) = (shape.element(), elements(write.planned));
    let wanted = Vec::from_iter(planned.iter().map(|it| set_part(element, it)));
    let found = pairing::by_subset(element, &wanted, elements(write.after));
    let in_order = !shape.node.model.ordered || pairing::in_order(&found);
    in_order && found.iter().all(Option::is_some)
}

/// Whether a read is longer than the plan, and has an element that the plan removed.
fn keeps_removed(element: Shape<'_>, write: AfterWrite<'_>) -> bool {
    let (planned, after) = (elements(write.planned), elements(write.after));
    if after.len() <= planned.len() {
        return false;
    }
    let key = |value| lenient_key(element, &comparable(element, value));
    let staying: HashSet<_> = planned.iter().map(key).collect();
    let former: HashSet<_> = elements(write.prior).iter().map(key).collect();
    let mut shown = after.iter().map(key);
    shown.any(|key| former.contains(&key) && !staying.contains(&key))
}

/// The known arguments of a planned element, as far as a read can show them.
fn set_part(element: Shape<'_>, planned: &Value) -> Value {
    rewrite(element, planned, &mut |node, value| {
        (!is_comparable(node) || node.is_output() || *value == Value::Unknown)
            .then_some(Value::Null)
    })
}
