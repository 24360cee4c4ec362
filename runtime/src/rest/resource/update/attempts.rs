//! Learns, from the attempts at one write, what the next attempt should send.

use std::collections::BTreeMap;

use crate::Value;
use crate::rest::http::Failure;
use crate::rest::reconcile::request::{Body, Repeat, Update};
use crate::rest::reconcile::verdict::{blanked, not_applied};
use crate::rest::reconcile::{AfterWrite, BeforeWrite, Change, Private};
use crate::rest::resolved::{Effect, Form, Node, Write};
use crate::rest::vocabulary::folded;

pub(super) struct Attempts<'a> {
    root: &'a Node,
    change: Change<'a>,
    next: Update<'a>,
    /// The values from before the update, of what an attempt has blanked.
    to_restore: BTreeMap<String, Value>,
}

impl<'a> Attempts<'a> {
    pub fn new(root: &'a Node, write: &'a Write, change: Change<'a>, private: &'a Private) -> Self {
        let repeat = match write.effect {
            Effect::Whole => Repeat::Everything,
            Effect::Partial | Effect::Create => Repeat::Safe,
        };
        let next = Update {
            private,
            write,
            repeat,
            failed_clears: BTreeMap::new(),
        };
        Self {
            root,
            change,
            next,
            to_restore: BTreeMap::new(),
        }
    }

    /// The next attempt, given the latest read.
    pub fn body(&self, current: &Value) -> Body {
        let change = self.change;
        // If the read showed nothing, state is the best account of what there is to keep.
        let mut before = if current.is_null() {
            change.prior
        } else {
            current
        }
        .clone();
        for (name, value) in &self.to_restore {
            before.set(name, value);
        }
        let versions = BeforeWrite {
            configured: change.configured,
            planned: change.planned,
            prior: change.prior,
            before: &before,
        };
        self.next.body(self.root, versions)
    }

    /// Whether there is another way to try after a refusal. There is none if it is the user's own
    /// value that was refused.
    pub fn after_refusal(&mut self, current: &Value, body: &Body, refusal: &Failure) -> bool {
        let named = named_in(self.root, refusal, |node| node.update.keys().last());
        let mut blamed = Vec::from_iter(named.iter().map(|node| node.name().to_owned()));
        blamed.retain(|name| body.clearing.contains(name));
        if blamed.is_empty() {
            let is_users = |node: &&Node| !self.change.configured.get(node.name()).is_null();
            if !named.is_empty() && named.iter().all(is_users) {
                return false;
            } else if named.is_empty() || self.next.is_whole() {
                blamed.clone_from(&body.clearing);
            }
        }
        if self.clear_otherwise(blamed) {
            return true;
        }
        // A null that only the database objects to comes back as 409 or 500. Nothing else that
        // is decided here does.
        if !matches!(refusal.status, Some(400 | 422)) {
            return false;
        }
        self.next.failed_clears.clear();
        [Repeat::Safe, Repeat::Simple, Repeat::Nothing]
            .into_iter()
            .any(|repeat| self.repeat_less(current, repeat))
    }

    /// Whether there is another way to try after a write that went through but fell short.
    pub fn after_write(&mut self, current: &Value, body: &Body, write: AfterWrite<'_>) -> bool {
        let not_applied = not_applied(self.root, write);
        let mut uncleared = body.clearing.clone();
        uncleared.retain(|name| not_applied.iter().any(|node| node.name() == name));
        let is_set = |node: &&Node| !write.planned.get(node.name()).is_null();
        let restores = self.restore(body, write);
        // A value that was set is blamed on what the body repeats only when nothing else is left.
        self.clear_otherwise(uncleared)
            || restores
            || (not_applied.iter().any(is_set) && self.repeat_less(current, Repeat::Simple))
    }

    fn clear_otherwise(&mut self, mut names: Vec<String>) -> bool {
        names.dedup();
        let any = !names.is_empty();
        for name in names {
            *self.next.failed_clears.entry(name).or_default() += 1;
        }
        any
    }

    /// Puts back what the server blanked because the body left it out.
    fn restore(&mut self, body: &Body, write: AfterWrite<'_>) -> bool {
        if self.next.is_whole() || self.next.repeat != Repeat::Safe || !self.to_restore.is_empty() {
            return false;
        }
        let is_sent = |node: &Node| body.entries.iter().any(|entry| entry.field == node.update);
        for node in blanked(self.root, write).filter(|it| !is_sent(it) && !it.model.replace) {
            let former = write.before.get(node.name()).clone();
            self.to_restore.insert(node.name().to_owned(), former);
        }
        if !self.to_restore.is_empty() {
            self.next.repeat = Repeat::Everything;
        }
        !self.to_restore.is_empty()
    }

    /// Repeats less of what the user left alone, if that changes the body. A whole write can give
    /// up only what the description forbids.
    fn repeat_less(&mut self, current: &Value, repeat: Repeat) -> bool {
        if repeat >= self.next.repeat || (self.next.is_whole() && repeat < Repeat::Safe) {
            return false;
        }
        let before = self.body(current).entries;
        self.next.repeat = repeat;
        self.body(current).entries != before
    }
}

fn words(refusal: &Failure) -> Vec<String> {
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    let words = refusal.detail.split(is_separator);
    words.map(|word| folded(word).collect()).collect()
}

/// The top-level attributes whose `key` a refusal mentions.
fn named_in<'a>(
    root: &'a Node,
    refusal: &Failure,
    key: fn(&Node) -> Option<&String>,
) -> Vec<&'a Node> {
    let words = words(refusal);
    let is_named =
        |node: &&Node| key(node).is_some_and(|key| words.contains(&folded(key).collect()));
    root.children.iter().filter(is_named).collect()
}

/// The arguments that the user left unset, and that a refusal says are missing.
pub(crate) fn demanded<'a>(root: &'a Node, refusal: &Failure, configured: &Value) -> Vec<&'a Node> {
    let is_demand = |word: &String| matches!(&**word, "missing" | "required");
    if !matches!(refusal.status, Some(400 | 422)) || !words(refusal).iter().any(is_demand) {
        return Vec::new();
    }
    let mut named = named_in(root, refusal, |node| node.create.keys().last());
    named.retain(|node| {
        let is_argument =
            node.form == Form::Plain && !node.is_output() && !node.has_write_only_form;
        is_argument && configured.get(node.name()).is_null()
    });
    named
}
