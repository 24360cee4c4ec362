//! Finds an object again after an update, and says how the update fell short.

use std::time::{Duration, Instant};

use super::plan::ignored;
use super::read::Seen;
use super::update::{Change, Updated};
use super::wait::{Patience, Sighting};
use super::{Managed, locate};
use crate::rest::Client;
use crate::rest::http::{Failure, Session};
use crate::rest::model::Role;
use crate::rest::resolved::Node;
use crate::rest::settle::observe::Write;
use crate::rest::settle::verdict::{blanked, untaken};
use crate::rest::settle::{self, is_blank};
use crate::rest::time::Backoff;
use crate::{Context, Diagnostic, Value};

/// How long reads may lag behind a write that the server has confirmed.
const CONFIRMED_LAG: Duration = Duration::from_secs(15);
/// The same for any other write.
const LAG: Duration = Duration::from_millis(400);

/// How the server took a write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Taken {
    AtOnce,
    /// It answered 202, and only the object can show when the work is done.
    Accepted,
    /// It started an operation, which has ended well.
    Finished,
}

impl Managed {
    /// Where the object may be after a write that could have renamed it, best guess first.
    pub(super) fn addresses_after(
        &self,
        change: Change<'_>,
        address: &Value,
        answer: &Value,
    ) -> Vec<Value> {
        let Change { planned, prior, .. } = change;
        let mut as_planned = address.clone();
        let mut respelled = address.clone();
        for node in self
            .identity_nodes()
            .filter(|node| planned.get(node.name()) != prior.get(node.name()))
        {
            let name = node.name();
            if locate::is_set(planned.get(name)) {
                as_planned.set(name, planned.get(name));
                respelled.set(name, planned.get(name));
            } else if let Some(id) = prior.get(name).as_str() {
                let names = self
                    .root
                    .with_role(Role::Name)
                    .into_iter()
                    .map(Node::name)
                    .filter_map(|name| prior.get(name).as_str().zip(planned.get(name).as_str()));
                respelled.set(
                    name,
                    names.fold(id.to_owned(), |id, (old, new)| id.replacen(old, new, 1)),
                );
            }
        }
        let answered = self.with_identity(&as_planned, answer);
        let renames = self
            .identity_nodes()
            .any(|node| !node.model.replace && planned.get(node.name()) != prior.get(node.name()));
        let mut addresses = Vec::new();
        // Unless a rename was planned, an id in the answer may well be an operation's.
        let guesses = if renames {
            [answered, as_planned, respelled]
        } else {
            [as_planned, answered, respelled]
        };
        for guess in guesses.into_iter().chain([address.clone()]) {
            if !addresses.contains(&guess) {
                addresses.push(guess);
            }
        }
        addresses
    }

    /// Reads until the object is ready and shows the write, or it is clear that it will not.
    pub(super) async fn read_after(
        &self,
        session: &Session<'_>,
        change: Change<'_>,
        addresses: &[Value],
        taken: Taken,
        updated: &mut Updated,
    ) -> Result<Seen, Failure> {
        let by_answer = Write {
            after: &updated.answer,
            ..updated.write(change)
        };
        let is_in_answer = !updated.answer.is_null() && untaken(&self.root, by_answer).is_empty();
        let patience = Patience {
            absent: CONFIRMED_LAG,
            is_accepted: taken == Taken::Accepted,
        };
        let started = Instant::now();
        let mut backoff = Backoff::for_polling();
        loop {
            let mut last = Sighting::default();
            let outcome = self
                .await_ready(session, addresses, patience, &mut last)
                .await;
            let Sighting { index, seen } = last;
            updated.address = addresses.get(index).cloned();
            updated.after = seen.value.clone();
            outcome?;
            let untaken = untaken(&self.root, updated.write(change));
            let is_confirmed = match taken {
                Taken::AtOnce => is_in_answer,
                Taken::Accepted => true,
                // An operation also succeeds when it ignores one way to clear an argument.
                Taken::Finished => untaken
                    .iter()
                    .any(|node| !change.planned.get(node.name()).is_null()),
            };
            let lag = if is_confirmed { CONFIRMED_LAG } else { LAG };
            if untaken.is_empty() || started.elapsed() > lag {
                return Ok(seen);
            }
            session.pause(backoff.pause()).await?;
        }
    }

    /// Says what the update did not do, and what it did unasked.
    pub(super) fn warn_about(&self, context: &Context<Client>, write: Write<'_>, state: &Value) {
        for node in untaken(&self.root, write) {
            let name = node.name();
            context.report(if state.get(name).is_null() {
                not_cleared(name)
            } else {
                ignored(name)
            });
        }
        for node in blanked(&self.root, write) {
            context.report(was_blanked(node.name()));
        }
        if write.after.is_null() {
            return;
        }
        let issued = settle::without_masks(self.root.shape(), write.answer);
        let is_secret = |node: &&Node| node.is_secret() && node.is_output();
        for name in self.root.children.iter().filter(is_secret).map(Node::name) {
            let is_new = [state, write.after, write.before]
                .iter()
                .all(|other| other.get(name) != write.answer.get(name));
            if is_new && !is_blank(issued.get(name)) {
                context.report(rotated(name));
            }
        }
    }
}

fn not_cleared(name: &str) -> Diagnostic {
    let detail = format!(
        "`{name}` was removed from the configuration, but the API still has its value. That may \
         simply be the server's default. If it is not, set the value that you want."
    );
    Diagnostic::warning(format!("`{name}` may not have been cleared"))
        .detail(detail)
        .at(name)
}

fn was_blanked(name: &str) -> Diagnostic {
    Diagnostic::warning(format!("The API blanked `{name}`"))
        .detail("The update was not meant to change it, but a read right after it showed no value.")
        .at(name)
}

fn rotated(name: &str) -> Diagnostic {
    let detail = format!(
        "The update's answer held a new `{name}`, which the plan had promised would not change, so \
         state still has the old one. The provider must mark it `volatile`."
    );
    Diagnostic::warning(format!("`{name}` was replaced by the server"))
        .detail(detail)
        .at(name)
}
