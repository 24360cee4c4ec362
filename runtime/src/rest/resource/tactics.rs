//! Learns, from the attempts at one update, what the next attempt should send.

use std::collections::BTreeMap;

use super::update::Change;
use crate::Value;
use crate::rest::http::Failure;
use crate::rest::model::{Call, Method};
use crate::rest::resolved::{Form, Node};
use crate::rest::settle::observe::Write;
use crate::rest::settle::request::{Body, Carry, Sides, Update};
use crate::rest::settle::verdict::{blanked, untaken};
use crate::rest::vocabulary::folded;

pub(super) struct Tactics<'a> {
    root: &'a Node,
    call: &'a Call,
    change: Change<'a>,
    /// The server resets what the body leaves out.
    whole: bool,
    carry: Carry,
    failed_clears: BTreeMap<String, usize>,
    /// The values from before the update, of what an attempt has blanked.
    to_restore: BTreeMap<String, Value>,
}

impl<'a> Tactics<'a> {
    pub fn new(root: &'a Node, create: Option<&Call>, call: &'a Call, change: Change<'a>) -> Self {
        // An update that is also the create has to be taken for a whole write.
        let is_upsert = create.is_some_and(|it| (it.method, &it.path) == (call.method, &call.path));
        let is_partial = call
            .partial
            .unwrap_or(call.method != Method::Put && !is_upsert);
        let whole = !is_partial && call.mask.is_none();
        Self {
            root,
            call,
            change,
            whole,
            carry: if whole {
                Carry::Everything
            } else {
                Carry::Safe
            },
            failed_clears: BTreeMap::new(),
            to_restore: BTreeMap::new(),
        }
    }

    /// The next attempt, given the latest read.
    pub fn body(&self, current: &Value) -> Body {
        let Change {
            intent,
            planned,
            prior,
            memory,
        } = self.change;
        let update = Update {
            memory,
            whole: self.whole,
            encoding: self.call.encoding,
            carry: self.carry,
            failed_clears: &self.failed_clears,
        };
        // If the read showed nothing, state is the best account of what there is to keep.
        let mut current = if current.is_null() { prior } else { current }.clone();
        for (name, value) in &self.to_restore {
            current.set(name, value);
        }
        update.body(
            self.root,
            Sides {
                intent,
                planned,
                prior,
                current: &current,
            },
        )
    }

    /// Whether there is another way to try after a refusal. There is none if it is the user's own
    /// value that was refused.
    pub fn after_refusal(&mut self, current: &Value, body: &Body, refusal: &Failure) -> bool {
        let named = named_in(self.root, refusal, |node| node.update.keys().last());
        let is_cleared = |node: &&&Node| body.clearing.iter().any(|name| name == node.name());
        let mut blamed: Vec<_> = named
            .iter()
            .filter(is_cleared)
            .map(|node| node.name().to_owned())
            .collect();
        if blamed.is_empty() {
            let is_users = |node: &&Node| !self.change.intent.get(node.name()).is_null();
            if !named.is_empty() && named.iter().all(is_users) {
                return false;
            } else if named.is_empty() || self.whole {
                blamed.clone_from(&body.clearing);
            }
        }
        if self.clear_otherwise(blamed) {
            return true;
        }
        // A null that only the database objects to comes back as 409 or 500. Nothing else that
        // tactics decide does.
        if !matches!(refusal.status, Some(400 | 422)) {
            return false;
        }
        self.failed_clears.clear();
        [Carry::Safe, Carry::Simple, Carry::Nothing]
            .into_iter()
            .any(|carry| self.carry_less(current, carry))
    }

    /// Whether there is another way to try after a write that went through but fell short.
    pub fn after_write(&mut self, current: &Value, body: &Body, write: Write<'_>) -> bool {
        let untaken = untaken(self.root, write);
        let mut uncleared = body.clearing.clone();
        uncleared.retain(|name| untaken.iter().any(|node| node.name() == name));
        let is_set = |node: &&Node| !write.planned.get(node.name()).is_null();
        let restores = self.restore(body, write);
        self.clear_otherwise(uncleared)
            || restores
            || (untaken.iter().any(is_set) && self.carry_less(current, Carry::Simple))
    }

    fn clear_otherwise(&mut self, mut names: Vec<String>) -> bool {
        names.dedup();
        let any = !names.is_empty();
        for name in names {
            *self.failed_clears.entry(name).or_default() += 1;
        }
        any
    }

    /// Puts back what the server blanked because the body left it out.
    fn restore(&mut self, body: &Body, write: Write<'_>) -> bool {
        if self.whole || self.carry != Carry::Safe || !self.to_restore.is_empty() {
            return false;
        }
        let is_sent = |node: &Node| body.entries.iter().any(|entry| entry.field == node.update);
        self.to_restore = blanked(self.root, write)
            .filter(|node| !is_sent(node) && !node.model.replace)
            .map(|node| {
                (
                    node.name().to_owned(),
                    write.before.get(node.name()).clone(),
                )
            })
            .collect();
        if !self.to_restore.is_empty() {
            self.carry = Carry::Everything;
        }
        !self.to_restore.is_empty()
    }

    /// Repeats less of what the user left alone, if that changes the body. A whole write can give
    /// up only what the description forbids.
    fn carry_less(&mut self, current: &Value, carry: Carry) -> bool {
        if carry >= self.carry || (self.whole && carry < Carry::Safe) {
            return false;
        }
        let before = self.body(current).entries;
        self.carry = carry;
        self.body(current).entries != before
    }
}

fn words(refusal: &Failure) -> Vec<String> {
    let words = refusal
        .detail
        .split(|c: char| !c.is_alphanumeric() && c != '_');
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
pub(super) fn demanded<'a>(root: &'a Node, refusal: &Failure, intent: &Value) -> Vec<&'a Node> {
    let is_demand = |word: &String| matches!(&**word, "missing" | "required");
    if !matches!(refusal.status, Some(400 | 422)) || !words(refusal).iter().any(is_demand) {
        return Vec::new();
    }
    let mut named = named_in(root, refusal, |node| node.create.keys().last());
    named.retain(|node| {
        let is_argument =
            node.form == Form::Plain && !node.is_output() && !node.has_write_only_form;
        is_argument && intent.get(node.name()).is_null()
    });
    named
}
