//! Keeps the creates of one collection apart, so that a search finds no other's object.

use crate::Value;
use crate::rest::http::Failure;
use crate::rest::reconcile::{Leniency, shows};
use crate::rest::resolved::Node;
use crate::rest::resource::census::Collection;
use crate::rest::resource::remote::Remote;
use crate::rest::run::{PendingCreate, Run};

/// A create's place among those whose objects are not known yet, until it is dropped.
pub(super) struct Ticket<'a> {
    run: &'a Run,
    number: u64,
    collection: String,
}

impl<'a> Ticket<'a> {
    /// Waits until no pending create could make an object that a read would not tell from ours.
    /// One that is configured just the same is no hindrance, since either object will do for both.
    pub async fn take(
        remote: &Remote<'a>,
        collection: &Collection<'_>,
        configured: &Value,
    ) -> Result<Self, Failure> {
        let ticket = Self {
            run: &remote.session.client.run,
            number: fastrand::u64(..),
            collection: collection.key(),
        };
        let is_in_the_way = |other: &PendingCreate| {
            ticket.is_rival(other)
                && other.configured != *configured
                && !can_be_told_apart(&remote.resource.root, configured, &other.configured)
        };
        let enter = |pending: &mut Vec<PendingCreate>| {
            let is_clear = !pending.iter().any(is_in_the_way);
            pending.extend(is_clear.then(|| PendingCreate {
                ticket: ticket.number,
                collection: ticket.collection.clone(),
                configured: configured.clone(),
                is_searching: false,
            }));
            is_clear
        };
        let mut changes = ticket.run.creates.subscribe();
        while !ticket.run.creates.send_if_modified(enter) {
            let changed = remote.session.context.unless_cancelled(changes.changed());
            _ = changed.await.map_err(|_| Failure::cancelled())?;
        }
        Ok(ticket)
    }

    fn is_rival(&self, other: &PendingCreate) -> bool {
        other.collection == self.collection && other.ticket != self.number
    }

    /// Waits for the answers to the creates that are just like this one, which claim their objects.
    pub async fn begin_search(&self, configured: &Value) {
        self.run.creates.send_modify(|pending| {
            let own = pending.iter_mut().filter(|it| it.ticket == self.number);
            own.for_each(|it| it.is_searching = true);
        });
        let is_awaited = |it: &PendingCreate| {
            self.is_rival(it) && it.configured == *configured && !it.is_searching
        };
        let mut changes = self.run.creates.subscribe();
        _ = changes
            .wait_for(|pending| !pending.iter().any(is_awaited))
            .await;
    }

    /// What the other pending creates are configured with.
    pub fn rivals(&self) -> Vec<Value> {
        let pending = self.run.creates.borrow();
        let rivals = pending.iter().filter(|it| self.is_rival(it));
        rivals.map(|it| it.configured.clone()).collect()
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let leave =
            |pending: &mut Vec<PendingCreate>| pending.retain(|it| it.ticket != self.number);
        self.run.creates.send_modify(leave);
    }
}

/// The arguments that a read right after a create shows.
pub(super) fn evidence(root: &Node) -> impl Iterator<Item = &Node> {
    let arguments = root.arguments();
    arguments.filter(|it| it.is_readable() && !it.is_secret() && !it.model.update_only)
}

fn can_be_told_apart(root: &Node, a: &Value, b: &Value) -> bool {
    evidence(root).any(|node| {
        let (a, b) = (a.get(node.name()), b.get(node.name()));
        let covers = |wanted, found| shows(node.shape(), wanted, found, Leniency::Spelling);
        !covers(a, b) && !covers(b, a)
    })
}
