//! Merges a read into state, value by value. What matches the echo keeps the user's spelling; the
//! rest is drift.

use std::collections::BTreeSet;
use std::iter;

use serde_json::Value as Json;

use super::compare::{equivalent, free_form, is_blank, redo_repeats};
use super::masks::{abbreviates, has_mask, is_concealed, is_mask, is_masked};
use super::pairing::{self, Pairs};
use super::secrets::{as_imported, comparable, is_shown, without_masks};
use super::tree::{elements, object};
use super::versions::Refresh;
use super::{Origin, Private};
use crate::rest::codec::{canonical, decode, is_blank_json};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::value::Value;

/// The new state, and the lists that came in a new order. That of the `shuffled` ones is ignored.
pub(super) fn merge(
    root: &Node,
    objects: Refresh<'_>,
    private: &Private,
    shuffled: &BTreeSet<String>,
) -> (Value, BTreeSet<String>) {
    let mut merger = Merger {
        private,
        shuffled,
        reordered: BTreeSet::new(),
    };
    let merged = merger.merge(root.shape(), objects);
    (merged, merger.reordered)
}

struct Merger<'a> {
    private: &'a Private,
    shuffled: &'a BTreeSet<String>,
    reordered: BTreeSet<String>,
}

impl Merger<'_> {
    fn attribute(&mut self, node: &Node, own: Refresh<'_>) -> Value {
        if !node.is_readable() {
            own.state.clone()
        } else if node.is_secret() {
            self.secret(node, own).clone()
        } else {
            self.merge(node.shape(), own)
        }
    }

    /// A read counts for a secret only if the server was seen to return it as written.
    fn secret<'v>(&self, node: &Node, Refresh { state, read, .. }: Refresh<'v>) -> &'v Value {
        let believed = match state {
            Value::Null if self.private.origin == Origin::Importing => is_shown(node, read),
            _ if read.is_null() || is_concealed(read) => false,
            _ if node.is_output() && is_blank(read) => false,
            Value::Null => node.is_output(),
            _ => self.private.returns_as_written(node) && !equivalent(node.shape(), state, read),
        };
        if believed { read } else { state }
    }

    fn merge(&mut self, shape: Shape<'_>, own: Refresh<'_>) -> Value {
        let Refresh { state, echo, read } = own;
        let unchanged = || equivalent(shape, echo, &comparable(shape, read));
        match (shape.kind, state, read) {
            _ if is_masked(read) || abbreviates(read, state) => state.clone(),
            (_, Value::Null, _) if self.private.origin == Origin::Importing => {
                as_imported(shape, read)
            }
            (_, Value::Null, _) if echo.is_null() || !unchanged() => without_masks(shape, read),
            (_, Value::Null, _) => Value::Null,
            (_, _, Value::Null) if unchanged() && !self.was_nulled(shape, echo) => state.clone(),
            (_, _, Value::Null) => Value::Null,
            (Kind::Object, ..) => object(shape, |it| match is_unasked(shape.node, it, own) {
                true => Value::Null,
                false => self.attribute(it, own.get(it.name())),
            }),
            (Kind::List(_) | Kind::Set(_), Value::List(_), Value::List(_)) => {
                Value::List(self.list(shape, own))
            }
            (Kind::Map(_), ..) => self.map(shape.element(), own),
            (Kind::Any | Kind::Json, ..) => {
                let json = Refresh {
                    state: &free_form(shape, state),
                    echo: &free_form(shape, echo),
                    read: &free_form(shape, read),
                };
                if drifted(json) {
                    decode(shape, &users_part(json))
                } else {
                    state.clone()
                }
            }
            _ if unchanged() || (has_mask(read) && is_masked(echo)) => state.clone(),
            _ => read.clone(),
        }
    }

    /// Where the API allows null, it means something else than `[]`, `0` or `false` does.
    fn was_nulled(&self, shape: Shape<'_>, echo: &Value) -> bool {
        let can_tell = shape.node.model.nullable && self.private.has_exact_blanks;
        can_tell && !echo.is_null() && !matches!(shape.kind, Kind::String | Kind::Object)
    }

    fn map(&mut self, element: Shape<'_>, own: Refresh<'_>) -> Value {
        let Refresh { state, echo, read } = own;
        let (Value::Map(state), Value::Map(now)) = (state, read) else {
            return read.clone();
        };
        let kept = state.iter().filter_map(|(key, state)| match now.get(key) {
            Some(_) => Some((key.clone(), self.merge(element, own.get(key)))),
            None => is_blank(echo.get(key)).then(|| (key.clone(), state.clone())),
        });
        // A key that came with the echo is the server's own, whatever it holds now.
        let added = now.iter().filter(|(key, value)| {
            !state.contains_key(*key) && echo.get(key).is_null() && **value != Value::Null
        });
        let added = added.map(|(key, value)| (key.clone(), without_masks(element, value)));
        Value::object(kept.chain(added))
    }

    fn list(&mut self, shape: Shape<'_>, own: Refresh<'_>) -> Vec<Value> {
        let (state, echo, read) = (elements(own.state), elements(own.echo), elements(own.read));
        let element = shape.element();
        let public = |list: &[Value]| Vec::from_iter(list.iter().map(|v| comparable(element, v)));
        let echoed = pairing::by_any_means(element, &public(state), echo);
        let found = pairing::for_refresh(element, echo, &public(read));
        let is_ours = pairing::inverse(&echoed, echo.len());
        let lost_addition = iter::zip(&is_ours, &found).any(|pair| pair == (&None, &None));
        if lost_addition && !element.is_nested() {
            return read.to_vec();
        }

        let mut merged = Vec::with_capacity(state.len());
        for (state, at) in state.iter().zip(&echoed) {
            let (place, value) = match at.map(|at| (at, found[at])) {
                None => (None, state.clone()),
                Some((at, Some(now))) => {
                    let (echo, read) = (&echo[at], &read[now]);
                    let own = Refresh { state, echo, read };
                    (Some(now), self.merge(element, own))
                }
                Some((_, None)) => continue,
            };
            merged.push(Merged {
                value,
                former: Some(state),
                echoed: *at,
                place,
            });
        }
        let known = pairing::inverse(&found, read.len());
        let added = (0..read.len()).filter(|&now| known[now].is_none());
        merged.extend(added.map(|now| Merged {
            value: without_masks(element, &read[now]),
            former: None,
            echoed: None,
            place: Some(now),
        }));

        if self.order_matters(shape, &echoed) && !pairing::in_order(&found) {
            merged.sort_by_key(|merged| merged.place);
            let node = shape.node;
            if !node.is_output() && !node.model.ordered {
                self.reordered.insert(node.path.clone());
            }
        }
        let values = merged.iter().map(|merged| merged.value.clone()).collect();
        redo_repeats(shape, values, |index| {
            merged[index].as_it_was(element, own).clone()
        })
    }

    /// A list's order counts if it is declared to, or if the server has kept it so far.
    fn order_matters(&self, shape: Shape<'_>, echoed: &Pairs) -> bool {
        let node = shape.node;
        let keeps_order = pairing::in_order(echoed) && !self.shuffled.contains(&node.path);
        matches!(shape.kind, Kind::List(_)) && (node.model.ordered || keeps_order)
    }
}

/// Whether `node` is a variant that the server has beside one of the user's. Like any value that is
/// not configured it is left alone, which a plan could not do if state had it.
fn is_unasked(parent: &Node, node: &Node, objects: Refresh<'_>) -> bool {
    let stays = |it: &Node| {
        let own = objects.get(it.name());
        it.model.combines && !own.state.is_null() && !own.read.is_null()
    };
    node.model.combines
        && objects.state.get(node.name()).is_null()
        && parent.children.iter().any(stays)
}

/// An element of a list or set after a refresh, and where it came from.
struct Merged<'a> {
    value: Value,
    /// What state had for it.
    former: Option<&'a Value>,
    /// Its index in the echo.
    echoed: Option<usize>,
    /// Its index in the read.
    place: Option<usize>,
}

impl Merged<'_> {
    /// What state had for it, unless it is new or has drifted.
    fn as_it_was(&self, element: Shape<'_>, lists: Refresh<'_>) -> &Value {
        let (echo, read) = (elements(lists.echo), elements(lists.read));
        let has_drifted = self.echoed.zip(self.place).is_some_and(|(at, now)| {
            !equivalent(element, &echo[at], &comparable(element, &read[now]))
        });
        match self.former {
            Some(former) if !has_drifted => former,
            _ => &self.value,
        }
    }
}

/// Whether a free-form value changed since its echo, other than in keys that the server added.
fn drifted(json: Refresh<'_, Json>) -> bool {
    let Refresh { state, echo, read } = json;
    match (state, echo, read) {
        (Json::Object(ours), Json::Object(before), Json::Object(now)) => {
            let is_servers = |key: &&String| before.contains_key(*key) && !ours.contains_key(*key);
            let mut keys = before.keys().chain(now.keys());
            keys.any(|key| !is_servers(&key) && drifted(json.get(key)))
        }
        _ if is_blank_json(echo) && is_blank_json(read) => false,
        _ => canonical(echo) != canonical(read),
    }
}

/// A free-form value that has drifted, without the server's own keys and without its masks.
fn users_part(json: Refresh<'_, Json>) -> Json {
    let Refresh { state, echo, read } = json;
    match (state, read) {
        (Json::Object(ours), Json::Object(now)) => now
            .iter()
            .filter(|(key, _)| ours.contains_key(*key) || echo.get(key).is_none())
            .map(|(key, _)| (key, users_part(json.get(key))))
            .collect(),
        (Json::String(_), Json::String(shown)) if is_mask(shown) => state.clone(),
        _ => read.clone(),
    }
}
