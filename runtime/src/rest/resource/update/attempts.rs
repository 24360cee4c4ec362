//! Learns, from the attempts at one write, what the next attempt should send.

use std::collections::{BTreeMap, BTreeSet};

use super::losses::Losses;
use super::recovery::{Recovery, Shown, Step};
use super::refusal::Complaint;
use crate::Value;
use crate::rest::http::Failure;
use crate::rest::model::Encoding;
use crate::rest::reconcile::request::{Body, Entry, Level, Repeat, Update};
use crate::rest::reconcile::verdict::not_applied;
use crate::rest::reconcile::{AfterWrite, BeforeWrite, Change, Omissions, Private, is_blank};
use crate::rest::resolved::{Effect, Field, Node, Write};

pub(super) struct Attempts<'a> {
    root: &'a Node,
    change: Change<'a>,
    next: Update<'a>,
    recovery: Option<Recovery>,
    /// The arguments whose way to be cleared was given up for a refusal that may have been another's.
    suspects: BTreeSet<String>,
    has_acquitted: bool,
}

impl<'a> Attempts<'a> {
    pub fn new(root: &'a Node, write: &'a Write, change: Change<'a>, private: &'a Private) -> Self {
        let Omissions {
            is_reset,
            lost,
            kept,
            ..
        } = match write.is_setter {
            true => &Omissions::default(),
            false => &private.omissions,
        };
        let level = match write.effect {
            Effect::Whole => Level::Whole,
            _ if *is_reset => Level::Valid,
            _ => Level::Nothing,
        };
        let repeat = Repeat {
            level,
            also: lost.clone(),
            except: if write.effect == Effect::Whole {
                BTreeSet::new()
            } else {
                kept.clone()
            },
            ..Repeat::default()
        };
        let next = Update {
            private,
            write,
            repeat,
            failed_clears: BTreeMap::new(),
            dropped: BTreeSet::new(),
        };
        Self {
            root,
            change,
            next,
            recovery: None,
            suspects: BTreeSet::new(),
            has_acquitted: false,
        }
    }

    /// The next attempt, given the latest read.
    pub fn body(&self, current: &Shown) -> Body {
        let of = |update: &Update<'_>, shown: &Shown| {
            update.body(self.root, self.versions(shown), &shown.raw)
        };
        let Some((recovery, [restored, conceded])) =
            (self.recovery.as_ref()).and_then(|it| Some((it, it.repeats()?)))
        else {
            return of(&self.next, current);
        };
        let mut update = self.next.clone();
        update.repeat.also.extend(&restored | &conceded);
        let mut body = of(&update, &recovery.before);
        let since = of(&update, &recovery.after).entries;
        for field in conceded.iter().map(|it| Field::parse(it)) {
            body.entries.retain(|it| it.field != field);
            let entry = since.iter().find(|it| it.field == field).cloned();
            let shown = recovery.after.raw.pointer(&field.pointer());
            let blank = || Entry::unchanged(&field, shown.cloned().unwrap_or_default());
            body.entries.push(entry.unwrap_or_else(blank));
        }
        body
    }

    fn versions<'s>(&'s self, Shown { object, .. }: &'s Shown) -> BeforeWrite<'s> {
        let Change {
            configured,
            planned,
            prior,
        } = self.change;
        // If the read showed nothing, state is the best account of what there is to keep.
        let before = if object.is_null() { prior } else { object };
        BeforeWrite {
            configured,
            planned,
            prior,
            before,
        }
    }

    /// Whether there is another way to try after a refusal. There is none if it is the user's own
    /// value that was refused.
    pub fn after_refusal(&mut self, current: &Shown, body: &Body, refusal: &Failure) -> bool {
        let is_probe = (self.recovery.as_ref()).is_some_and(|it| it.step == Step::Probe);
        (!is_probe && self.mend(current, body, refusal))
            || self.recovery.as_mut().is_some_and(Recovery::after_setback)
    }

    /// Changes the next body in a way that the refusal suggests, if there is one.
    fn mend(&mut self, current: &Shown, body: &Body, refusal: &Failure) -> bool {
        let complaint = Complaint::of(refusal);
        let named = Vec::from_iter(
            self.root
                .declared()
                .filter(|it| complaint.names(&it.update)),
        );
        let mut blamed = body.clearing.clone();
        blamed.retain(|path| lies_in(path, &named));
        // A null that only the database objects to comes back as 409 or 500. Nothing else that
        // is decided here does.
        let is_about_body = matches!(refusal.status, Some(400 | 422));
        if self.clear_otherwise(blamed) || (is_about_body && self.heed(current, body, &complaint)) {
            return true;
        }
        let is_users = |node: &&Node| !self.change.configured.get(node.name()).is_null();
        let has_parts = |node: &&Node| node.shape().is_nested();
        if !named.is_empty() && named.iter().all(is_users) && !named.iter().any(has_parts) {
            return false;
        }
        if (named.is_empty() || self.next.is_whole()) && self.clear_otherwise(body.clearing.clone())
        {
            if body.clearing.iter().any(|it| *it != body.clearing[0]) {
                self.suspects.extend(body.clearing.iter().cloned());
            }
            return true;
        }
        is_about_body && self.repeat_otherwise(current, &complaint)
    }

    /// Acts on the fields that a refusal names, other than the user's own.
    fn heed(&mut self, current: &Shown, body: &Body, complaint: &Complaint) -> bool {
        let root = self.root;
        let leftovers = complaint.leftovers(root, self.versions(current), self.next.private);
        let is_described = |it: &&Entry| root.declared().any(|node| node.update == it.field);
        let undescribed = body
            .entries
            .iter()
            .filter(|it| !is_described(it))
            .map(|it| &it.field);
        let refused = Vec::from_iter(
            undescribed
                .filter(|it| complaint.names(it))
                .map(|it| it.pointer()),
        );
        let is_sent = |node: &Node| body.entries.iter().any(|it| it.field == node.update);
        let wanted = root.arguments().filter(|node| {
            let is_configured = !self.change.configured.get(node.name()).is_null();
            let is_demanded = complaint.is_demand() || is_configured || self.next.is_whole();
            is_demanded && !is_sent(node) && complaint.names(&node.update) && !node.model.parameter
        });
        let wanted = Vec::from_iter(wanted.map(|node| node.update.pointer()));
        (complaint.is_demand()
            && self.change_body(current, |it| it.repeat.also.extend(wanted.clone())))
            || self.change_body(current, |it| it.dropped.extend(leftovers))
            || self.change_body(current, |it| it.repeat.refused.extend(refused))
            || self.change_body(current, |it| it.repeat.also.extend(wanted))
    }

    /// Tries the next change that makes a difference: first more for a partial update, and then less.
    /// A whole write can give up only what the description lacks or forbids.
    fn repeat_otherwise(&mut self, current: &Shown, complaint: &Complaint) -> bool {
        let (level, is_whole) = (self.next.repeat.level, self.next.is_whole());
        let more = if complaint.is_demand() {
            Level::Valid
        } else {
            Level::Configured
        };
        let is_first = !self.next.repeat.only_described && self.recovery.is_none();
        let is_merged =
            !is_whole && !self.next.private.omissions.is_reset && self.recovery.is_none();
        self.next.failed_clears.clear();
        (is_first && level < more && self.change_body(current, |it| it.repeat.level = more))
            || self.change_body(current, |it| it.repeat.only_described = true)
            || (is_whole && self.change_body(current, |it| it.repeat.level = Level::Valid))
            || (is_merged && self.change_body(current, |it| it.repeat.level = Level::Nothing))
    }

    /// Makes a change to the next attempt, and returns whether that changes its body.
    fn change_body(&mut self, current: &Shown, change: impl FnOnce(&mut Update<'a>)) -> bool {
        let before = self.body(current).entries;
        change(&mut self.next);
        self.body(current).entries != before
    }

    /// Whether there is another way to try after a write that went through but fell short.
    pub fn after_write(
        &mut self,
        [before, after]: [&Shown; 2],
        body: &Body,
        write: AfterWrite<'_>,
    ) -> bool {
        let not_applied = not_applied(self.root, write);
        let is_left =
            |path: &str| lies_in(path, &not_applied) && !has_left_its_object(path, write.after);
        let mut uncleared = body.clearing.clone();
        uncleared.retain(|path| is_left(path));
        let restores = self.recover([before, after], body, write);
        self.clear_otherwise(uncleared) || restores || self.acquit(is_left)
    }

    /// Has the suspects that are still there start over, once, now that the others are cleared.
    fn acquit(&mut self, is_left: impl Fn(&str) -> bool) -> bool {
        let left = Vec::from_iter(self.suspects.iter().filter(|it| is_left(it)));
        if left.is_empty() || std::mem::replace(&mut self.has_acquitted, true) {
            return false;
        }
        (self.next.failed_clears).retain(|name, _| !left.contains(&name));
        true
    }

    fn clear_otherwise(&mut self, mut names: Vec<String>) -> bool {
        names.dedup();
        let any = !names.is_empty();
        for name in names {
            *self.next.failed_clears.entry(name).or_default() += 1;
        }
        any
    }

    /// Starts to put back what the server reset, or goes on with that.
    fn recover(
        &mut self,
        [before, after]: [&Shown; 2],
        body: &Body,
        write: AfterWrite<'_>,
    ) -> bool {
        if let Some(mut recovery) = self.recovery.take() {
            let is_undone = is_undone(self.root, &recovery.after.object, write);
            let goes_on = recovery.advance(&self.still_lost(&recovery, after, write), is_undone);
            self.recovery = Some(recovery);
            return goes_on;
        }
        let says_what_it_keeps = self.next.write.call.model.encoding == Encoding::MergePatch
            || self.next.replaces_objects();
        // Whatever else changes with a setter's call is that call's work.
        let is_setter = self.next.write.is_setter;
        if says_what_it_keeps || is_setter || before.object.is_null() || after.object.is_null() {
            return false;
        }
        let losses = self.losses([before, after], &body.entries, write);
        if losses.lost.is_empty() {
            return false;
        }
        self.recovery = Some(Recovery::new(losses, before, after));
        self.body(after).entries != body.entries
    }

    fn still_lost(
        &self,
        recovery: &Recovery,
        now: &Shown,
        write: AfterWrite<'_>,
    ) -> BTreeSet<String> {
        let Losses {
            mut lost, changed, ..
        } = self.losses([&recovery.before, now], &[], write);
        lost.extend(changed);
        lost
    }

    fn losses(&self, shown: [&Shown; 2], sent: &[Entry], write: AfterWrite<'_>) -> Losses {
        let mut keeping_all = self.next.clone();
        keeping_all.repeat = Repeat {
            level: Level::Everything,
            ..Repeat::default()
        };
        let [before, after] = shown.map(|it| {
            keeping_all
                .body(self.root, self.versions(it), &it.raw)
                .entries
        });
        Losses::of(self.root, write, &self.next, [sent, &before, &after])
    }

    /// Adds to `known` what the server has shown that it does with fields that are left out.
    /// Returns those that finding out has left at an older value.
    pub fn finish(
        &self,
        current: &Shown,
        write: AfterWrite<'_>,
        known: &mut Omissions,
    ) -> BTreeSet<String> {
        let Some(recovery) = &self.recovery else {
            return BTreeSet::new();
        };
        let lost = self.still_lost(recovery, current, write);
        recovery.teach(&lost, known);
        recovery.overwritten(&lost)
    }
}

fn lies_in(path: &str, arguments: &[&Node]) -> bool {
    let top = path.split('.').next();
    arguments.iter().any(|it| Some(it.name()) == top)
}

/// Whether a read shows the object around a nested argument, and nothing for that argument.
fn has_left_its_object(path: &str, read: &Value) -> bool {
    path.rsplit_once('.').is_some_and(|(holder, name)| {
        let holder = holder.split('.').fold(read, Value::get);
        holder.as_map().is_some() && is_blank(holder.get(name))
    })
}

/// Whether a change that the `first` read after it showed is there no longer.
fn is_undone(root: &Node, first: &Value, write: AfterWrite<'_>) -> bool {
    let missing = |after| not_applied(root, AfterWrite { after, ..write }).len();
    let has_vanished = |node: &Node| {
        let own = write.get(node.name());
        let was_shown = !is_blank(first.get(node.name())) && !is_blank(own.configured);
        was_shown && own.planned != own.prior && is_blank(own.after)
    };
    missing(write.after) > missing(first) || root.arguments().any(has_vanished)
}
