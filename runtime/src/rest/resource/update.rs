//! Changes an object in place, and decides what state holds afterwards, however that went.

use std::slice;

use super::wait::{Patience, Sighting};
use super::{Managed, locate};
use crate::rest::Client;
use crate::rest::http::{Failure, Session};
use crate::rest::settle::observe::{Write, observe};
use crate::rest::settle::{self, Memory, is_blank, plan, request};
use crate::{ApplyError, Context, Instance, UpdateRequest, Value};

/// What an update is to do.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub intent: &'a Value,
    pub planned: &'a Value,
    pub prior: &'a Value,
    pub memory: &'a Memory,
}

/// What an update has come to so far.
#[derive(Default)]
pub(super) struct Updated {
    /// Where the object is, once the server has accepted a write.
    pub address: Option<Value>,
    pub before: Value,
    pub answer: Value,
    pub after: Value,
}

impl Updated {
    pub fn write<'a>(&'a self, change: Change<'a>) -> Write<'a> {
        let Change {
            intent,
            planned,
            prior,
            ..
        } = change;
        Write {
            intent,
            planned,
            prior,
            before: &self.before,
            answer: &self.answer,
            after: &self.after,
        }
    }
}

impl Managed {
    pub(super) async fn update_object(
        &self,
        context: &Context<Client>,
        request: &UpdateRequest,
    ) -> Result<Instance, ApplyError> {
        let (root, prior, planned) = (&self.root, &request.prior.state, &request.planned.state);
        let session = self.session(context, "update", &[planned, prior, &request.config])?;
        let config = session.client.with_defaults(root, &request.config)?;
        let intent = request::intent(root.shape(), &config, planned);
        let mut memory = self.memory(&request.planned.private)?;
        let stored_address = locate::address(prior, &memory);
        let address = self.under_renamed_parents(&stored_address, prior, planned);
        let change = Change {
            intent: &intent,
            planned,
            prior,
            memory: &memory.clone(),
        };
        let mut updated = Updated::default();
        let outcome = self
            .carry_out(&session, change, &address, &mut updated)
            .await;

        // Though no write was taken, it has moved with its parent, unless the server says not.
        let is_absent = outcome.as_ref().is_err_and(|failure| failure.is_absence);
        let has_moved = address != stored_address && !is_absent;
        let Some(found) = updated.address.as_ref().or(has_moved.then_some(&address)) else {
            let failure = outcome.err().unwrap_or_else(Failure::cancelled);
            return Err(session.diagnose(failure).into());
        };
        if let Err(failure) = outcome {
            // The rest of the prior state stays, so that the next plan tries again.
            let mut state = self.with_issued_secrets(prior, &updated.answer);
            self.follow_move(found, &mut state, &mut memory);
            let instance = self.instance(state, &memory);
            return Err(ApplyError::partial(session.diagnose(failure), instance));
        }
        let planned = &self.settle_identity(planned, found, &mut memory);
        let write = updated.write(Change { planned, ..change });
        let (state, memory) = observe(root, write, &memory);
        self.warn_about(context, write, &state);
        session.client.renames.record(root, prior, &state);
        Ok(self.instance(state, &memory))
    }

    /// A parent that was planned to be renamed has been so by the time its child is updated.
    fn under_renamed_parents(&self, address: &Value, prior: &Value, planned: &Value) -> Value {
        let mut address = address.clone();
        for node in self.identity_nodes() {
            let name = node.name();
            let is_parent = node.model.replace && node.model.parameter;
            if is_parent && planned.get(name) != prior.get(name) {
                address.set(name, planned.get(name));
            }
        }
        address
    }

    /// Writes the change or, if it has nothing to send, only reads the object.
    async fn carry_out(
        &self,
        session: &Session<'_>,
        change: Change<'_>,
        address: &Value,
        updated: &mut Updated,
    ) -> Result<(), Failure> {
        let _turn = self.take_turn(session, address).await?;
        if plan::needs_write(&self.root, change.planned, change.prior) {
            return self
                .write_update(session, change, address.clone(), updated)
                .await;
        }
        let mut last = Sighting::default();
        let addresses = slice::from_ref(address);
        self.await_ready(session, addresses, Patience::default(), &mut last)
            .await?;
        updated.after = last.seen.value;
        updated.address = Some(address.clone());
        Ok(())
    }

    /// Puts into `state` the parts of the address that have changed. The others keep the user's
    /// spelling, or the next plan would replace the object.
    fn follow_move(&self, found: &Value, state: &mut Value, memory: &mut Memory) {
        let stored = locate::address(state, memory);
        for name in &self.model.identity {
            if locate::is_set(found.get(name)) && found.get(name) != stored.get(name) {
                state.set(name, found.get(name));
                memory.address.remove(name);
            }
        }
    }

    /// `prior`, with any secret that the `answer` has issued.
    fn with_issued_secrets(&self, prior: &Value, answer: &Value) -> Value {
        let mut state = prior.clone();
        let issued = settle::without_masks(self.root.shape(), answer);
        for node in &self.root.children {
            let value = issued.get(node.name());
            if node.is_output() && node.is_secret() && !is_blank(value) {
                state.set(node.name(), value);
            }
        }
        state
    }
}
