//! Creates an object. Once it exists, its id reaches state whatever fails next.

mod existing;
mod locate;
mod search;
mod send;

use locate::Created;

use super::remote::Remote;
use super::update::{Updated, write_each};
use super::wait::Wait;
use super::warnings;
use crate::framework::catch_panic_in;
use crate::rest::code;
use crate::rest::http::Failure;
use crate::rest::reconcile::observe::{latest, observe};
use crate::rest::reconcile::{AfterWrite, Change, Private, Stored};
use crate::rest::resolved::{Effect, Node, Write};
use crate::{ApplyError, Instance, Value};

const TAINTED: &str = "The object exists, and is kept in state as tainted. `terraform untaint` \
    keeps it from being replaced.";

pub(super) async fn create(
    remote: &Remote<'_>,
    change: Change<'_>,
    save: impl Fn(Stored) -> Instance,
) -> Result<Instance, ApplyError> {
    let (session, root) = (&remote.session, &remote.resource.root);
    // These outlive a failure or a panic, so that state can hold whatever was made.
    let (mut created, mut updated) = (Created::default(), Updated::default());
    let outcome = catch_panic_in(write(remote, change, &mut created, &mut updated)).await;
    let last = &created.last;
    let (address, after) = match (&updated.address, created.addresses.get(last.index)) {
        (Some(address), _) => (address, &updated.after),
        (None, Some(address)) => (address, &last.read.object),
        (None, None) => {
            let failure = outcome.err().unwrap_or_else(Failure::cancelled);
            return Err(session.diagnose(failure).into());
        }
    };

    let mut stored = Stored {
        state: change.planned.clone(),
        ..Stored::default()
    };
    remote.identity().record(&mut stored, address);
    // Should anything below panic, this much is stored.
    session.context.set_created(Some(save(stored.clone())));
    let write = AfterWrite {
        planned: &stored.state,
        answer: &latest(root, &created.answer, &updated.answer),
        after,
        ..updated.versions(change)
    };
    let stored = observe(root, write, stored.private);
    let instance = save(stored.clone());
    session.context.set_created(Some(instance.clone()));

    if let Err(failure) = outcome {
        let error = session.diagnose(failure.coded(code::TAINTED, TAINTED));
        return Err(ApplyError::partial(error, instance));
    }
    for name in &stored.private.ignored {
        session.context.report(warnings::ignored(name));
    }
    Ok(instance)
}

/// Sends the create if there is one, and then the updates for what only they can set.
async fn write(
    remote: &Remote<'_>,
    change: Change<'_>,
    created: &mut Created,
    updated: &mut Updated,
) -> Result<(), Failure> {
    let (resource, configured) = (remote.resource, change.configured);
    let _turn = remote.lock(configured).await?;
    let create = resource.create_call();
    // What a create does not set. For a singleton, that is all but its address.
    let is_left = |node: &&Node| create.map_or(!node.identity, |_| node.model.update_only);
    let left = resource.root.children.iter().filter(is_left);
    let is_needed = |write: &&Write| {
        let is_wanted = |node: &Node| write.sets(node) && !configured.get(node.name()).is_null();
        write.effect != Effect::Create && (create.is_none() || left.clone().any(is_wanted))
    };
    let updates = Vec::from_iter(resource.create.iter().filter(is_needed));

    let wait = match create {
        Some(call) => Some(send::send(remote, call, configured, created).await?),
        None if updates.is_empty() => {
            created.addresses.push(configured.clone());
            Some(Wait::default())
        }
        None => None,
    };
    let (addresses, last) = (&created.addresses, &mut created.last);
    if let Some(wait) = wait {
        wait.until_ready(remote, addresses, last).await?;
    }
    let address = addresses.get(last.index).unwrap_or(configured);
    let planned = &remote.identity().fill(change.planned, address);
    let mut prior = planned.clone();
    for node in left {
        prior.set(node.name(), Value::Null);
    }
    let change = Change {
        configured,
        planned,
        prior: &remote.identity().fill(&prior, address),
    };
    let private = Private::default();
    write_each(remote, &updates, change, &private, address, updated).await
}
