//! Merges a read into state. What matches the echo keeps the user's spelling; the rest is drift.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::compare::{equivalent, free_form, is_blank};
use super::conceal::{comparable, has_mask, is_concealed, is_mask, is_masked, without_masks};
use super::pairing::Pairs;
use super::{Memory, Origin, adopt, elements, object, pairing, redo_repeats, walk};
use crate::rest::codec::{canonical, decode, is_blank_json};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::value::Value;

/// The outcome of a refresh.
#[derive(Debug)]
pub(crate) struct Refreshed {
    pub state: Value,
    pub memory: Memory,
    /// Arguments, by path, whose elements came in a new order. That is drift unless the server
    /// shuffles them, which another read can show.
    pub reordered: BTreeSet<String>,
}

/// Merges `read` into `state`, ignoring the order of the `shuffled` attributes.
pub(crate) fn refresh(
    root: &Node,
    state: &Value,
    memory: &Memory,
    read: &Value,
    shuffled: &BTreeSet<String>,
) -> Refreshed {
    let is_import = memory.origin == Origin::Importing;
    let mut read = memory.screen(root, read.clone());
    if is_import {
        read = adopt::with_required_blanks(root, &read);
    }
    let echo = memory.echo(root, state);
    let mut merger = Merger {
        memory,
        shuffled,
        reordered: BTreeSet::new(),
    };
    let mut merged = merger.merge(root.shape(), state, &echo, &read);
    let mut memory = memory.clone();

    for node in &root.children {
        let name = node.name();
        if node.identity && (node.is_output() || is_blank(merged.get(name))) {
            // Whatever a read says, the value that led to the object is the one to keep.
            let moved = if node.is_output() {
                memory.address.remove(name)
            } else {
                None
            };
            merged.set(name, moved.unwrap_or_else(|| state.get(name).clone()));
        } else if !equivalent(node.shape(), echo.get(name), read.get(name)) && node.is_readable() {
            memory.ignored.remove(name);
            memory.address.remove(name);
            let spelling = recall_spelling(node, &mut memory, state.get(name), read.get(name));
            if let Some(spelling) = spelling {
                merged.set(name, spelling);
            }
        }
    }
    walk(root.shape(), &merged, &mut |node, value| {
        if node.is_secret() && node.is_output() && !value.is_null() {
            memory.secrets.entry(node.path.clone()).or_insert(true);
        }
        true
    });
    if is_import {
        merged = adopt::configurable(root.shape(), &merged);
        memory.origin = Origin::Imported;
    }
    memory.keep_echo(root, &merged, &read);
    Refreshed {
        state: merged,
        memory,
        reordered: merger.reordered,
    }
}

/// The lists, by path, that come in different orders in two reads made one after the other.
pub(crate) fn reordered_between(root: &Node, first: &Value, second: &Value) -> BTreeSet<String> {
    let first = comparable(root.shape(), first);
    refresh(root, &first, &Memory::default(), second, &BTreeSet::new()).reordered
}

/// On drift, sets the user's spelling aside; when the server is back at its echo, returns it.
fn recall_spelling(node: &Node, memory: &mut Memory, state: &Value, read: &Value) -> Option<Value> {
    let name = node.name();
    if let Some(echo) = memory.spelling_echoes.get(name) {
        if !equivalent(node.shape(), echo, read) {
            return None;
        }
        memory.spelling_echoes.remove(name);
        return memory.spellings.remove(name);
    }
    // A value that the server hides, wholly or in part, may be a secret that nothing marks as one.
    let plain = node.model.kind.innermost().is_scalar() && !matches!(state, Value::Map(_));
    let echo = memory
        .echoes
        .get(name)
        .filter(|echo| plain && !is_blank(echo) && !is_concealed(echo));
    if let Some(echo) = echo.cloned() {
        memory.spelling_echoes.insert(name.to_owned(), echo);
        memory.spellings.insert(name.to_owned(), state.clone());
    }
    None
}

struct Merger<'a> {
    memory: &'a Memory,
    shuffled: &'a BTreeSet<String>,
    reordered: BTreeSet<String>,
}

impl Merger<'_> {
    fn attribute(&mut self, node: &Node, state: &Value, echo: &Value, read: &Value) -> Value {
        if !node.is_readable() {
            state.clone()
        } else if node.is_secret() {
            self.secret(node, state, read).clone()
        } else {
            self.merge(node.shape(), state, echo, read)
        }
    }

    /// A read counts for a secret only if the server was seen to return it as written.
    fn secret<'v>(&self, node: &Node, state: &'v Value, read: &'v Value) -> &'v Value {
        let believed = match state {
            _ if read.is_null() || is_concealed(read) => false,
            _ if node.is_output() && is_blank(read) => false,
            Value::Null => node.is_output(),
            _ => self.memory.is_faithful(node) && !equivalent(node.shape(), state, read),
        };
        if believed { read } else { state }
    }

    fn merge(&mut self, shape: Shape<'_>, state: &Value, echo: &Value, read: &Value) -> Value {
        let unchanged = || equivalent(shape, echo, &comparable(shape, read));
        match (shape.kind, state, read) {
            _ if is_masked(read) => state.clone(),
            (_, Value::Null, _) if echo.is_null() || !unchanged() => without_masks(shape, read),
            (_, Value::Null, _) => Value::Null,
            (_, _, Value::Null) if unchanged() => state.clone(),
            (_, _, Value::Null) => Value::Null,
            (Kind::Object, ..) => object(shape, |child| {
                let name = child.name();
                self.attribute(child, state.get(name), echo.get(name), read.get(name))
            }),
            (Kind::List(_) | Kind::Set(_), Value::List(state), Value::List(read)) => {
                Value::List(self.list(shape, state, elements(echo), read))
            }
            (Kind::Map(_), ..) => self.map(shape.element(), state, echo, read),
            (Kind::Any | Kind::Json, ..) => {
                let [ours, before, now] = [state, echo, read].map(|value| free_form(shape, value));
                if drifted(&ours, &before, &now) {
                    decode(shape, &users_part(&ours, &before, &now))
                } else {
                    state.clone()
                }
            }
            _ if unchanged() || (has_mask(read) && is_masked(echo)) => state.clone(),
            _ => read.clone(),
        }
    }

    fn map(&mut self, element: Shape<'_>, state: &Value, echo: &Value, read: &Value) -> Value {
        let (Value::Map(state), Value::Map(now)) = (state, read) else {
            return read.clone();
        };
        let kept = state.iter().filter_map(|(key, state)| match now.get(key) {
            Some(read) => Some((key.clone(), self.merge(element, state, echo.get(key), read))),
            None => is_blank(echo.get(key)).then(|| (key.clone(), state.clone())),
        });
        // A key that came with the echo is the server's own, whatever it holds now.
        let added = now.iter().filter(|(key, value)| {
            !state.contains_key(*key) && echo.get(key).is_null() && **value != Value::Null
        });
        let added = added.map(|(key, value)| (key.clone(), without_masks(element, value)));
        Value::Map(kept.chain(added).collect())
    }

    fn list(
        &mut self,
        shape: Shape<'_>,
        state: &[Value],
        echo: &[Value],
        read: &[Value],
    ) -> Vec<Value> {
        let element = shape.element();
        let public = |list: &[Value]| Vec::from_iter(list.iter().map(|v| comparable(element, v)));
        let echoed = pairing::by_any_means(element, &public(state), echo);
        let found = pairing::by_likeness(element, echo, &public(read));
        let is_ours = pairing::inverse(&echoed, echo.len());
        let lost_addition = is_ours
            .iter()
            .zip(&found)
            .any(|pair| pair == (&None, &None));
        if lost_addition && !element.is_nested() {
            return read.to_vec();
        }

        let mut merged = Vec::with_capacity(state.len());
        for (state, at) in state.iter().zip(&echoed) {
            let (place, value) = match at.map(|at| (at, found[at])) {
                None => (None, state.clone()),
                Some((at, Some(now))) => {
                    (Some(now), self.merge(element, state, &echo[at], &read[now]))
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
            merged[index].as_it_was(element, echo, read).clone()
        })
    }

    /// A list's order counts if it is declared to, or if the server has kept it so far.
    fn order_matters(&self, shape: Shape<'_>, echoed: &Pairs) -> bool {
        let node = shape.node;
        let keeps_order = pairing::in_order(echoed) && !self.shuffled.contains(&node.path);
        matches!(shape.kind, Kind::List(_)) && (node.model.ordered || keeps_order)
    }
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
    fn as_it_was(&self, element: Shape<'_>, echo: &[Value], read: &[Value]) -> &Value {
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
fn drifted(state: &Json, echo: &Json, read: &Json) -> bool {
    match (state, echo, read) {
        (Json::Object(ours), Json::Object(before), Json::Object(now)) => {
            let is_servers = |key: &&String| before.contains_key(*key) && !ours.contains_key(*key);
            let mut keys = before
                .keys()
                .chain(now.keys())
                .filter(|key| !is_servers(key));
            keys.any(|key| drifted(&state[key], &echo[key], &read[key]))
        }
        _ if is_blank_json(echo) && is_blank_json(read) => false,
        _ => canonical(echo) != canonical(read),
    }
}

/// A free-form value that has drifted, without the server's own keys and without its masks.
fn users_part(state: &Json, echo: &Json, read: &Json) -> Json {
    match (state, read) {
        (Json::Object(ours), Json::Object(now)) => now
            .iter()
            .filter(|(key, _)| ours.contains_key(*key) || echo.get(key).is_none())
            .map(|(key, read)| (key, users_part(&state[key], &echo[key], read)))
            .collect(),
        (Json::String(_), Json::String(shown)) if is_mask(shown) => state.clone(),
        _ => read.clone(),
    }
}
