//! Makes the calls whose arguments change, one at a time: the update, and then each of `changes`.

use super::addresses;
use super::turn::Turn;
use super::updated::Updated;
use super::writer::Writer;
use crate::rest::http::{Cause, Failure};
use crate::rest::model::Method;
use crate::rest::reconcile::request::{Course, Step};
use crate::rest::reconcile::verdict::not_applied;
use crate::rest::reconcile::{
    AfterWrite, BeforeWrite, Change, Origin, Private, Unwritten, is_blank, same,
};
use crate::rest::resolved::{self, Node, Way, Write};
use crate::rest::resource::known::Known;
use crate::rest::resource::precondition::Precondition;
use crate::rest::resource::remote::Remote;
use crate::rest::resource::{presence, warnings};

pub(crate) struct Sequence<'a> {
    pub remote: &'a Remote<'a>,
    pub change: Change<'a>,
    pub private: &'a Private,
    pub known: &'a Known,
    /// The update is made even if none of its arguments changes, as a new singleton's is.
    pub forces_update: bool,
}

impl<'a> Sequence<'a> {
    /// Stops at the first call that does not go through. What one that did go through has not
    /// achieved is warned about later.
    pub async fn run(&self, updated: &mut Updated) -> Result<(), Failure> {
        let resource = self.remote.resource;
        updated.unwritten = Unwritten::new(&resource.root, self.change);
        if let Some(write) = &resource.update
            && let Err(refusal) = self.update(write, updated).await
        {
            // It may be one of these that the update refuses to change.
            let mut own_calls = Vec::from_iter(resource.changes.iter().filter(|it| it.is_fallback));
            own_calls.retain(|change| !self.due(|it| change.sets(it), updated).is_empty());
            if own_calls.is_empty() || !refusal.is_about_body() {
                return Err(refusal);
            }
            for change in own_calls {
                self.change_by(change, updated).await?;
            }
            self.update(write, updated).await?;
        }
        for change in &resource.changes {
            self.change_by(change, updated).await?;
        }
        Ok(())
    }

    fn due(&self, is_its: impl Fn(&Node) -> bool, updated: &Updated) -> Vec<&'a Node> {
        let mut nodes = updated.unwritten.nodes(&self.remote.resource.root);
        nodes.retain(|it| is_its(it));
        nodes
    }

    async fn update(&self, write: &Write, updated: &mut Updated) -> Result<(), Failure> {
        let resource = self.remote.resource;
        let has_own_call = |node: &Node| resource.change_of(node).is_some();
        // No read could tell whether the update has taken it, so that is left to its own call.
        let is_left = |node: &Node| has_own_call(node) && is_unseen(node);
        let mut due = self.due(|it| write.sets(it), updated);
        due.retain(|it| !is_left(it));
        if due.is_empty() && !self.forces_update {
            return Ok(());
        }
        // Its own call may need the former value to be in force. A file's former content is gone.
        let is_its = |node: &Node| {
            write.sets(node) && (!is_left(node) || node.model.file || self.forces_update)
        };
        let part = (updated.unwritten).part_for(&resource.root, self.change, is_its, self.private);
        let mut turn = self.turn(part.of(self.change), updated).await?;
        turn.answers_with_object = true;
        let before = turn.before.clone();
        let writer = Writer::new(turn, write, &resource.root, self.private);
        writer.run(updated).await?;
        let outcome = AfterWrite {
            before: &before,
            ..updated.versions(part.of(self.change))
        };
        let (ignored, after) = (not_applied(&resource.root, outcome), outcome.after.clone());
        // A read that had nothing there, and still has nothing, shows no change either.
        let is_undone = |node: &Node| {
            let [wanted, then, now] =
                [self.change.configured, &before, &after].map(|it| it.get(node.name()));
            ignored.iter().any(|it| it.path == node.path)
                || (then == now && !same(node.shape(), wanted, now) && !is_blank(wanted))
        };
        due.retain(|node| !(has_own_call(node) && is_undone(node)));
        updated.unwritten.finish(&due);
        updated.reached = Some(after);
        Ok(())
    }

    async fn change_by(
        &self,
        change: &resolved::Change,
        updated: &mut Updated,
    ) -> Result<(), Failure> {
        let (root, is_its) = (&self.remote.resource.root, |node: &Node| change.sets(node));
        let due = self.due(is_its, updated);
        if due.is_empty() {
            return Ok(());
        }
        let part = (updated.unwritten).part_for(root, self.change, is_its, self.private);
        let turn = self.turn(part.of(self.change), updated).await?;
        updated.note(turn.current.clone());
        let versions = BeforeWrite {
            configured: turn.change.configured,
            planned: turn.change.planned,
            prior: turn.change.prior,
            before: &turn.before,
        };
        // Servers refuse to resize to the size that a thing has, or restart it for nothing.
        let is_shown = |node: &&Node| {
            let own = versions.get(node.name());
            !is_unseen(node) && !own.before.is_null() && same(node.shape(), own.planned, own.before)
        };
        match (Course::of(change, versions), &change.way) {
            _ if due.iter().all(is_shown) => {}
            (Some(course), _) => self.take(course, due[0], turn, updated).await?,
            (None, Way::Setter { write, .. }) => {
                let before = turn.before.clone();
                let writer = Writer::new(turn, write, &change.root, self.private);
                let outcome = writer.run(updated).await;
                if only_read_failed(&outcome, updated) {
                    let unseen = due.iter().copied().filter(|it| is_unseen(it));
                    updated.unwritten.finish(&Vec::from_iter(unseen));
                    updated.reached = Some(before);
                }
                outcome?;
            }
            (None, _) => {}
        }
        updated.unwritten.finish(&due);
        updated.reached = updated.last.as_ref().map(|it| it.object.clone());
        Ok(())
    }

    /// Reads the object, and makes sure that it is ours and that any new name is free.
    async fn turn<'t>(
        &'t self,
        change: Change<'t>,
        updated: &mut Updated,
    ) -> Result<Turn<'t>, Failure> {
        let remote = self.remote;
        updated.is_confirmed = false;
        let known = match &updated.last {
            Some(last) => self.known.as_found(last),
            None => self.known.clone(),
        };
        let current = presence::require(remote, &known).await?;
        if updated.before.is_null() {
            updated.before = current.object.clone();
        }
        let case = addresses::require_new_name_free(remote, &current, change).await?;
        Ok(Turn {
            remote,
            change,
            before: current.object.clone(),
            known,
            case,
            current,
            answers_with_object: false,
        })
    }

    async fn take(
        &self,
        course: Course<'_>,
        node: &Node,
        mut turn: Turn<'_>,
        updated: &mut Updated,
    ) -> Result<(), Failure> {
        let (remote, count) = (self.remote, course.steps.len());
        for (index, step) in course.steps.into_iter().enumerate() {
            let (call, mut values) = (step.call, turn.template_values());
            for (source, value) in &step.sources {
                values.set(source, value);
            }
            let mut request = remote
                .session
                .request(call, &values, step.entries.clone())?;
            // An element that is added twice may be there twice.
            request.repeatable = matches!(call.model.method, Method::Put | Method::Delete)
                || call.model.idempotency_header.is_some();
            updated.is_confirmed = false;
            let mut precondition = Precondition::of(call, false);
            let sent = (precondition.write(remote, call, &values, request, &turn.current)).await?;
            let outcome = match sent.response.is_success() {
                true => turn.follow(&sent, index + 1 == count, updated).await,
                false => self.excuse(&step, node, remote.session.refusal(&sent.response)),
            };
            if outcome.is_ok() || (is_unseen(node) && only_read_failed(&outcome, updated)) {
                updated.unwritten.advance(node, step.leaves);
                updated.reached = Some(turn.current.object.clone());
            }
            outcome?;
        }
        if let Some(lacking) = course.lacking.filter(|_| !node.is_readable()) {
            remote
                .session
                .context
                .report(warnings::no_call(node, lacking));
        }
        Ok(())
    }

    /// A step may be refused for having been taken already.
    fn excuse(&self, step: &Step<'_>, node: &Node, refusal: Failure) -> Result<(), Failure> {
        let is_missing = matches!(refusal.status, Some(404 | 410));
        let is_unread = !node.is_readable();
        if (step.seems_done && refusal.is_about_body())
            || (step.removes && is_missing && (step.seems_done || is_unread))
        {
            return Ok(());
        }
        // An import could not read it, so the object may well have what is configured.
        let is_imported = self.private.origin != Origin::Written;
        if is_imported && is_unread && refusal.is_about_body() {
            let refusal = self.remote.session.diagnose(refusal);
            (self.remote.session.context).report(warnings::taken_on_trust(node, &refusal));
            return Ok(());
        }
        Err(refusal)
    }
}

/// No read says what its value is.
fn is_unseen(node: &Node) -> bool {
    !node.is_readable() || node.is_secret()
}

/// Whether a request did its work before the failure. For what is unseen, no refresh could tell.
fn only_read_failed(outcome: &Result<(), Failure>, updated: &Updated) -> bool {
    updated.is_confirmed && outcome.as_ref().is_err_and(|it| it.cause != Cause::Object)
}
