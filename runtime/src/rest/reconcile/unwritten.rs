//! How far a change that takes several calls has come.

use std::collections::BTreeMap;

use super::plan::{as_configured, to_write};
use super::tree::rewrite;
use super::{Change, Private, same, without_secrets};
use crate::rest::resolved::Node;
use crate::value::Value;

/// The top-level arguments that are not as planned yet, each with the value that it has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unwritten(BTreeMap<String, Value>);

/// A part of a [`Change`].
pub(crate) struct Part {
    configured: Value,
    planned: Value,
}

impl Part {
    pub fn of<'a>(&'a self, whole: Change<'a>) -> Change<'a> {
        Change {
            configured: &self.configured,
            planned: &self.planned,
            prior: whole.prior,
        }
    }
}

impl Unwritten {
    /// All that `change` has to write. What the server is to decide is no part of that, at any depth.
    pub fn new(root: &Node, change: Change<'_>) -> Self {
        let [planned, prior] = [change.planned, change.prior].map(|object| {
            rewrite(root.shape(), object, &mut |node, _| {
                node.is_output().then_some(Value::Null)
            })
        });
        let differs = |node: &&Node| {
            let [planned, prior] = [&planned, &prior].map(|it| it.get(node.name()));
            !planned.is_unknown() && planned != prior && !same(node.shape(), planned, prior)
        };
        let names = to_write(root, change).filter(differs).map(Node::name);
        Self(
            names
                .map(|it| (it.into(), change.prior.get(it).clone()))
                .collect(),
        )
    }

    pub fn nodes<'a>(&self, root: &'a Node) -> Vec<&'a Node> {
        self.0.keys().filter_map(|name| root.child(name)).collect()
    }

    /// Notes a value on the way to the planned one.
    pub fn advance(&mut self, node: &Node, value: Value) {
        self.0.insert(node.name().to_owned(), value);
    }

    pub fn finish(&mut self, nodes: &[&Node]) {
        for node in nodes {
            self.0.remove(node.name());
        }
    }

    /// Notes what is left, for a state that has to show it as written.
    pub fn note(&self, root: &Node, private: &mut Private) {
        for node in self.nodes(root) {
            let mut value = without_secrets(node.shape(), &self.0[node.name()]);
            value.null_unknowns();
            private.unsent.insert(node.name().to_owned());
            if value.as_list().is_some() && !node.is_secret() {
                private.partly_sent.insert(node.name().to_owned(), value);
            }
        }
    }

    /// What one call is to do. It is not judged by what the others do, and sends none of that early.
    pub fn part_for(
        &self,
        root: &Node,
        change: Change<'_>,
        is_its: impl Fn(&Node) -> bool,
        private: &Private,
    ) -> Part {
        let mut others = self.clone();
        others
            .0
            .retain(|name, _| !root.child(name).is_some_and(&is_its));
        let mut part = others.done(root, change, private);
        for node in to_write(root, change).filter(|it| !is_its(it)) {
            part.planned.set(node.name(), change.prior.get(node.name()));
        }
        part
    }

    /// What has been done so far, as if no more had been asked for.
    pub fn done(&self, root: &Node, change: Change<'_>, private: &Private) -> Part {
        let (mut configured, mut planned) = (change.configured.clone(), change.planned.clone());
        for node in self.nodes(root) {
            let (name, value) = (node.name(), &self.0[node.name()]);
            let marks = private.marks.get(name).unwrap_or(&Value::Null);
            let mut set = match value == change.prior.get(name) {
                true => as_configured(node.shape(), value, marks),
                false => value.clone(),
            };
            set.null_unknowns();
            configured.set(name, set);
            planned.set(name, value);
        }
        Part {
            configured,
            planned,
        }
    }
}
