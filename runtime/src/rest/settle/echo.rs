//! Works out the echo of a write: what later reads must show if nothing has drifted.

use std::collections::BTreeMap;

use super::compare::{is_blank, is_reordering, same};
use super::conceal::{comparable, is_comparable};
use super::{elements, object, paired, pairing};
use crate::rest::model::Kind;
use crate::rest::resolved::Shape;
use crate::value::Value;

/// One attribute, as the user set it and as state has and had it.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub intent: &'a Value,
    pub state: &'a Value,
    pub prior: &'a Value,
    pub prior_echo: &'a Value,
}

impl Sides<'_> {
    fn get(self, name: &str) -> Self {
        let [intent, state, prior, prior_echo] =
            [self.intent, self.state, self.prior, self.prior_echo].map(|value| value.get(name));
        Self {
            intent,
            state,
            prior,
            prior_echo,
        }
    }

    /// Takes the echo from `read` only for what the write set or changed, so that a value which
    /// the server blanked, or which someone edited meanwhile, still shows as drift.
    pub fn echo(self, shape: Shape<'_>, read: &Value) -> Value {
        match (shape.kind, self.state, read) {
            _ if !self.prior.is_null() && same(shape, self.state, self.prior) => {
                // The write repeated it, so a new order is the server's own doing.
                let read = comparable(shape, read);
                if !self.intent.is_null() && is_reordering(shape, self.prior_echo, &read) {
                    read
                } else {
                    self.prior_echo.clone()
                }
            }
            // What only the write's answer showed must outlive reads that leave it out.
            _ if self.intent.is_null() && is_blank(read) => read.clone(),
            (Kind::Object, Value::Map(_), Value::Map(_)) => object(shape, |child| {
                let (sides, read) = (self.get(child.name()), read.get(child.name()));
                match sides.state {
                    _ if !is_comparable(child) => Value::Null,
                    Value::Null if child.model.variant => comparable(child.shape(), read),
                    _ => sides.echo(child.shape(), read),
                }
            }),
            _ if self.intent.is_null() => self.state.clone(),
            (Kind::Map(_), Value::Map(state), Value::Map(read)) => {
                Value::Map(self.echo_entries(shape.element(), state, read))
            }
            (_, Value::List(state), Value::List(read)) if shape.is_nested() => {
                Value::List(self.echo_elements(shape.element(), state, read))
            }
            _ => read.clone(),
        }
    }

    /// A key that the user removed is not the server's own if it stays, so it is left out.
    fn echo_entries(
        self,
        element: Shape<'_>,
        state: &BTreeMap<String, Value>,
        read: &BTreeMap<String, Value>,
    ) -> BTreeMap<String, Value> {
        let mut echoes = BTreeMap::new();
        for (key, read) in read {
            let sides = self.get(key);
            if state.contains_key(key) {
                echoes.insert(key.clone(), sides.echo(element, read));
            } else if sides.prior.is_null() {
                echoes.insert(key.clone(), read.clone());
            }
        }
        echoes
    }

    /// In the read's order. A list is written whole, so each element counts as new.
    fn echo_elements(self, element: Shape<'_>, state: &[Value], read: &[Value]) -> Vec<Value> {
        let intent = elements(self.intent);
        let set_by = pairing::inverse(&pairing::by_any_means(element, intent, state), state.len());
        let kept_as = pairing::inverse(&pairing::by_any_means(element, state, read), read.len());
        let echoes = read.iter().zip(kept_as).map(|(read, index)| {
            let Some(index) = index else {
                return read.clone();
            };
            let sides = Sides {
                intent: paired(intent, set_by[index]),
                state: &state[index],
                prior: &Value::Null,
                prior_echo: &Value::Null,
            };
            sides.echo(element, read)
        });
        echoes.collect()
    }
}
