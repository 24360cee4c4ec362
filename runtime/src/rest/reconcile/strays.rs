//! Map keys that nobody configured. Each is drift, until the server has put it back twice: from
//! then on it is the server's own, like a key that came with the echo or is among `server_keys`.

use std::collections::BTreeMap;

use super::compare::{is_free_form, taken_apart};
use super::secrets::is_comparable;
use super::tree::object;
use super::versions::Refresh;
use crate::rest::codec::decode;
use crate::rest::model::Kind;
use crate::rest::resolved::Node;
use crate::value::Value;

/// A colleague may well add a key again after the first apply has removed it.
const SIGHTINGS: u64 = 3;

/// How often each key has appeared, by its attribute's path and then by the keys that lead to it.
pub(super) type Sightings = BTreeMap<String, BTreeMap<String, u64>>;

/// Counts the keys that `read` brings, and returns the echo with those that are the server's.
pub(super) fn adopt(parent: &Node, of: Refresh<'_>, sightings: &mut Sightings) -> Value {
    object(parent.shape(), |node| {
        let (shape, own) = (node.shape(), of.get(node.name()));
        if !is_comparable(node) || node.is_output() || own.state.is_null() || own.echo.is_null() {
            return own.echo.clone();
        }
        let mut former = sightings.remove(&node.path).unwrap_or_default();
        let stated = node.model.server_keys.iter();
        former.extend(stated.map(|key| (format!("/{key}"), SIGHTINGS)));
        let mut counter = Counter {
            // A key that has stayed away starts afresh, unless it is known to be the server's.
            counts: former
                .clone()
                .into_iter()
                .filter(|(_, it)| *it >= SIGHTINGS)
                .collect(),
            former,
        };
        let echo = match shape.kind {
            Kind::Object => adopt(node, own, sightings),
            Kind::Map(_) if !shape.is_nested() => counter.count("", own),
            _ if is_free_form(shape) => {
                let plain = |it| taken_apart(shape, it);
                let [state, echo, read] = &[own.state, own.echo, own.read].map(plain);
                match counter.count("", Refresh { state, echo, read }) {
                    more if more == *echo => own.echo.clone(),
                    more => decode(shape, &more.to_json()),
                }
            }
            _ => own.echo.clone(),
        };
        let is_stated = |place: &str| node.model.server_keys.iter().any(|it| *it == place[1..]);
        counter.counts.retain(|place, _| !is_stated(place));
        if !counter.counts.is_empty() {
            sightings.insert(node.path.clone(), counter.counts);
        }
        echo
    })
}

struct Counter {
    former: BTreeMap<String, u64>,
    counts: BTreeMap<String, u64>,
}

impl Counter {
    fn count(&mut self, place: &str, of: Refresh<'_>) -> Value {
        let (Value::Map(_), Value::Map(echo), Value::Map(read)) = (of.state, of.echo, of.read)
        else {
            return of.echo.clone();
        };
        let mut echo = echo.clone();
        for (key, value) in read.iter().filter(|(_, it)| !it.is_null()) {
            let (own, place) = (of.get(key), format!("{place}/{key}"));
            let is_new = own.state.is_null() && own.echo.is_null();
            let count = self.former.get(&place).unwrap_or(&0) + u64::from(is_new);
            if is_new && count >= SIGHTINGS {
                echo.insert(key.clone(), value.clone());
            } else if !own.echo.is_null() {
                echo.insert(key.clone(), self.count(&place, own));
            }
            if count > 0 {
                self.counts.insert(place, count.min(SIGHTINGS));
            }
        }
        Value::Map(echo)
    }
}
