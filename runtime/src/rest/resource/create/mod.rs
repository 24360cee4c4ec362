//! Creates an object. Once it exists, its id reaches state whatever fails next.

mod discover;
mod send;

use super::Managed;
use super::plan::ignored;
use super::update::{Change, Updated};
use super::wait::{Patience, Sighting};
use crate::framework::catch_panic_in;
use crate::rest::Client;
use crate::rest::http::{Failure, Session};
use crate::rest::resolved::Node;
use crate::rest::settle::observe::{Write, latest, observe};
use crate::rest::settle::{Memory, request};
use crate::{ApplyError, Context, Instance, Value};

const TAINTED: &str = "The object exists, and is kept in state as tainted. `terraform untaint` \
    keeps it from being replaced.";

/// What is known so far about the object being made.
#[derive(Default)]
struct Progress {
    /// Where it may be, best guess first. Empty until it is known to exist somewhere.
    addresses: Vec<Value>,
    /// The object in the create's answer.
    answer: Value,
    last: Sighting,
    /// The update that follows the create, or stands for it.
    updated: Updated,
}

impl Progress {
    fn address(&self) -> Option<&Value> {
        let read_at = self.addresses.get(self.last.index);
        self.updated.address.as_ref().or(read_at)
    }

    /// The read after the last write.
    fn after(&self) -> &Value {
        match self.updated.address {
            Some(_) => &self.updated.after,
            None => &self.last.seen.value,
        }
    }
}

impl Managed {
    pub(super) async fn create_object(
        &self,
        context: &Context<Client>,
        config: &Value,
        planned: &Value,
    ) -> Result<Instance, ApplyError> {
        let session = self.session(context, "create", &[planned, config])?;
        let config = session.client.with_defaults(&self.root, config)?;
        let intent = request::intent(self.root.shape(), &config, planned);
        let mut progress = Progress::default();
        let outcome = catch_panic_in(self.make(&session, &intent, planned, &mut progress)).await;
        let Some(address) = progress.address() else {
            let failure = outcome.err().unwrap_or_else(Failure::cancelled);
            return Err(session.diagnose(failure).into());
        };

        let mut memory = Memory::default();
        let planned = self.settle_identity(planned, address, &mut memory);
        // Should anything below panic, this much is stored.
        context.set_created(Some(self.instance(planned.clone(), &memory)));
        let write = Write {
            intent: &intent,
            planned: &planned,
            prior: &Value::Null,
            before: &progress.updated.before,
            answer: &latest(&self.root, &progress.answer, &progress.updated.answer),
            after: progress.after(),
        };
        let (state, memory) = observe(&self.root, write, &memory);
        let instance = self.instance(state, &memory);
        context.set_created(Some(instance.clone()));

        if let Err(failure) = outcome {
            let error = session.diagnose(failure.coded(crate::rest::code::TAINTED, TAINTED));
            return Err(ApplyError::partial(error, instance));
        }
        for name in &memory.ignored {
            context.report(ignored(name));
        }
        Ok(instance)
    }

    /// Sends the create if there is one, and then an update for what only that can set.
    async fn make(
        &self,
        session: &Session<'_>,
        intent: &Value,
        planned: &Value,
        progress: &mut Progress,
    ) -> Result<(), Failure> {
        let _turn = self.take_turn(session, intent).await?;
        let address = if let Some(call) = &self.model.create {
            let patience = self.send_create(session, call, intent, progress).await?;
            self.await_ready(session, &progress.addresses, patience, &mut progress.last)
                .await?;
            if self
                .left_to_update()
                .all(|node| intent.get(node.name()).is_null())
            {
                return Ok(());
            }
            progress.addresses[progress.last.index].clone()
        } else if self.model.update.is_some() {
            intent.clone()
        } else {
            progress.addresses.push(intent.clone());
            let patience = Patience::default();
            return self
                .await_ready(session, &progress.addresses, patience, &mut progress.last)
                .await;
        };

        let mut created = planned.clone();
        for node in self.left_to_update() {
            created.set(node.name(), Value::Null);
        }
        let change = Change {
            intent,
            planned: &self.fill_identity(planned, &address),
            prior: &self.fill_identity(&created, &address),
            memory: &Memory::default(),
        };
        self.write_update(session, change, address, &mut progress.updated)
            .await
    }

    /// The attributes that a create does not set. For a singleton, that is all but its address.
    fn left_to_update(&self) -> impl Iterator<Item = &Node> {
        self.root
            .children
            .iter()
            .filter(|node| match self.model.create {
                Some(_) => node.model.update_only,
                None => !node.identity,
            })
    }
}
