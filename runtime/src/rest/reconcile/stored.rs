//! An object's state and private state together, and what follows from both.

use super::compare::{equivalent, same};
use super::private::{Attributes, Origin, Private};
use super::secrets::comparable;
use crate::Value;
use crate::rest::resolved::{FILE_DIGEST, Form, Node};
use crate::value::normalize;

/// All that is stored about one object.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stored {
    pub state: Value,
    pub private: Private,
}

impl Stored {
    /// An object whose import has begun, and that has not been read yet.
    pub fn importing(state: Value) -> Self {
        let private = Private {
            origin: Origin::Importing,
            ..Private::default()
        };
        Self { state, private }
    }

    /// State, with the values that really address the object.
    pub fn address(&self) -> Value {
        overlay(self.state.clone(), &self.private.address)
    }

    /// Where else the object may be.
    pub fn other_address(&self) -> Option<Value> {
        let other = &self.private.other_address;
        (!other.is_empty()).then(|| overlay(self.address(), other))
    }

    /// The client composes the accents in state, so an address that has them apart is kept here.
    pub fn keep_exact_address(&mut self, root: &Node) {
        for name in root.children_where(|it| it.identity).map(Node::name) {
            let value = self.state.get(name);
            if value.as_str().is_some_and(|text| normalize(text) != text) {
                let exact = self.private.address.entry(name.to_owned());
                exact.or_insert_with(|| value.clone());
            }
        }
    }

    /// Takes out of state what a create did not get to write, so that a plan shows it.
    pub fn show_unsent(&mut self, root: &Node) {
        let Self { state, private } = self;
        let mut partly_sent = std::mem::take(&mut private.partly_sent);
        for node in std::mem::take(&mut private.unsent)
            .iter()
            .filter_map(|it| root.child(it))
        {
            let name = node.name();
            let value = (partly_sent.remove(name)).unwrap_or_else(|| other_than(node, state));
            if value.is_null() {
                private.marks.remove(name);
            }
            if node.model.file {
                state.set(format!("{name}{FILE_DIGEST}"), Value::Null);
            }
            private.echoes.remove(name);
            state.set(name, value);
        }
    }

    /// What the server last said.
    pub fn echo(&self, root: &Node) -> Value {
        overlay(comparable(root.shape(), &self.state), &self.private.echoes)
    }

    /// Keeps of `echo` what state does not imply.
    pub(super) fn keep_echo(&mut self, root: &Node, echo: &Value) {
        let state = comparable(root.shape(), &self.state);
        let echo = comparable(root.shape(), echo);
        let differing = root.children_where(|child| {
            let name = child.name();
            let is_equal = if has_nullable(child) {
                same
            } else {
                equivalent
            };
            !is_equal(child.shape(), state.get(name), echo.get(name))
        });
        let entry = |child: &Node| (child.name().to_owned(), echo.get(child.name()).clone());
        self.private.echoes = differing.map(entry).collect();
        self.private.has_exact_blanks = root.children.iter().any(has_nullable);
    }
}

/// What an argument has before it is first written as `planned`. Only another version sends a
/// write-only value, even where the user gives none.
pub(crate) fn other_than(node: &Node, planned: &Value) -> Value {
    match node.form == Form::Version && planned.get(node.name()).is_null() {
        true => 0.into(),
        false => Value::Null,
    }
}

fn has_nullable(node: &Node) -> bool {
    node.model.nullable || node.children.iter().any(has_nullable)
}

fn overlay(mut object: Value, attributes: &Attributes) -> Value {
    for (name, value) in attributes {
        object.set(name, value);
    }
    object
}
