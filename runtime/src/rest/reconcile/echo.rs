//! Works out the echo of a write: what later reads must show if nothing has drifted.

use std::collections::BTreeMap;

use super::compare::{is_blank, is_reordering, same};
use super::pairing;
use super::secrets::{comparable, is_comparable};
use super::tree::{elements, object, paired};
use super::versions::Echo;
use crate::rest::model::Kind;
use crate::rest::resolved::Shape;
use crate::value::Value;

/// Takes the echo from the read only for what the write set or changed, so that a value which the
/// server blanked, or which someone edited meanwhile, still shows as drift.
pub(super) fn echo(shape: Shape<'_>, of: Echo<'_>) -> Value {
    match (shape.kind, of.state, of.read) {
        _ if !of.prior.is_null() && same(shape, of.state, of.prior) => {
            // The write repeated it, so a new order is the server's own doing.
            let read = comparable(shape, of.read);
            if !of.configured.is_null() && is_reordering(shape, of.prior_echo, &read) {
                read
            } else {
                of.prior_echo.clone()
            }
        }
        // What only the write's answer showed must outlive reads that leave it out.
        _ if of.configured.is_null() && is_blank(of.read) => of.read.clone(),
        (Kind::Object, Value::Map(_), Value::Map(_)) => object(shape, |child| {
            let of = of.get(child.name());
            match of.state {
                _ if !is_comparable(child) => Value::Null,
                Value::Null if child.model.variant => comparable(child.shape(), of.read),
                _ => echo(child.shape(), of),
            }
        }),
        _ if of.configured.is_null() => of.state.clone(),
        (Kind::Map(_), Value::Map(state), Value::Map(read)) => {
            let mut echoes = BTreeMap::new();
            for (key, read) in read {
                if state.contains_key(key) {
                    echoes.insert(key.clone(), echo(shape.element(), of.get(key)));
                // A key that the user removed is not the server's own if it stays.
                } else if of.prior.get(key).is_null() {
                    echoes.insert(key.clone(), read.clone());
                }
            }
            Value::Map(echoes)
        }
        (_, Value::List(_), Value::List(_)) if shape.is_nested() => {
            Value::List(echo_elements(shape.element(), of))
        }
        _ => of.read.clone(),
    }
}

/// In the read's order. A list is written whole, so each element counts as new.
fn echo_elements(element: Shape<'_>, of: Echo<'_>) -> Vec<Value> {
    let [configured, state, read] = [of.configured, of.state, of.read].map(elements);
    let sets = pairing::by_any_means(element, configured, state);
    let set_by = pairing::inverse(&sets, state.len());
    let kept_as = pairing::inverse(&pairing::by_any_means(element, state, read), read.len());
    let echoes = read.iter().zip(kept_as).map(|(read, index)| {
        let Some(index) = index else {
            return read.clone();
        };
        let of = Echo {
            configured: paired(configured, set_by[index]),
            state: &state[index],
            read,
            ..Echo::default()
        };
        echo(element, of)
    });
    echoes.collect()
}
