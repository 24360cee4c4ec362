//! Creates an object. Once it exists, its id reaches state whatever fails next.

mod age;
mod locate;
mod prepare;
mod rivals;
mod search;
mod send;

use locate::Created;

use super::answer::Read;
use super::known::Known;
use super::remote::Remote;
use super::update::{Sequence, Updated};
use super::wait::Wait;
use super::{census, warnings};
use crate::framework::catch_panic_in;
use crate::rest::code;
use crate::rest::http::{Cause, Failure};
use crate::rest::model::Method;
use crate::rest::reconcile::observe::{latest, observe};
use crate::rest::reconcile::verdict::overruled;
use crate::rest::reconcile::{self, AfterWrite, Change, Private, Stored, Unwritten, other_than};
use crate::rest::resolved::{Node, Resource, WRITE_ONLY};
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
    let prior = &without(change, &Vec::from_iter(beyond_create(remote.resource)));
    updated.unwritten = Unwritten::new(root, Change { prior, ..change });
    let outcome = catch_panic_in(write(remote, change, &mut created, &mut updated)).await;
    let last = updated.last.as_ref().or(created.last.as_ref());
    let read = last.map(|read| &read.address);
    let found = updated.address.as_ref().or(read);
    let Some(address) = found.or(created.addresses.first()) else {
        let failure = outcome.err().unwrap_or_else(Failure::cancelled);
        return Err(session.diagnose(failure).into());
    };

    let mut stored = Stored {
        state: change.planned.clone(),
        ..Stored::default()
    };
    updated.unwritten.note(root, &mut stored.private);
    remote.identity().record(&mut stored, address);
    stored.private.fingerprint = last.map_or_else(
        || created.answered_fingerprint(),
        |it| it.fingerprint.clone(),
    );
    stored.private.may_be_older = remote.resource.create.is_some() && !created.is_new;
    stored.private.list_refusal = census::refusal(remote, address).await;
    // Should anything below panic, this much is stored.
    session.context.set_created(Some(save(stored.clone())));
    let unsent = updated.unwritten.nodes(root);
    let as_planned = |shown: &Value| with_unsent(&unsent, change.configured, shown);
    let first_read = created.last.as_ref().map_or(&Value::Null, |it| &it.object);
    let after = updated.last.as_ref().map(|it| &it.object);
    let write = AfterWrite {
        planned: &stored.state,
        before: &before_updates(remote.resource, &updated.before),
        answer: &as_planned(&latest(root, &created.answer, &updated.answer, first_read)),
        after: &as_planned(after.or(updated.reached.as_ref()).unwrap_or(first_read)),
        ..updated.versions(change)
    };
    stored.private.knows_defaults = remote.resource.create.is_some() && last.is_some();
    stored.private.omissions.clone_from(&updated.omissions);
    let mut observed = observe(root, write, stored.private);
    let instance = save(observed.stored.clone());
    session.context.set_created(Some(instance.clone()));

    match outcome {
        Err(failure) if is_sound(remote.resource, &created, &updated, &failure) => {
            let warning = warnings::unfinished(remote.resource, &unsent, session.diagnose(failure));
            session.context.report(warning);
        }
        Err(failure) => {
            let error = session.diagnose(failure.coded(code::TAINTED, TAINTED));
            observed.stored.show_unsent(root);
            return Err(ApplyError::partial(error, save(observed.stored)));
        }
        Ok(()) => {}
    }
    warnings::after_write(session, &observed);
    Ok(instance)
}

/// `shown`, as if the `unsent` arguments had been written. Otherwise the server would seem to have
/// overruled or respelled them.
fn with_unsent(unsent: &[&Node], configured: &Value, shown: &Value) -> Value {
    let mut shown = shown.clone();
    if !shown.is_null() {
        for node in unsent.iter().filter(|it| !it.is_secret()) {
            shown.set(node.name(), configured.get(node.name()));
        }
    }
    shown
}

/// The planned object, before the `unwritten` arguments have been written.
fn without(change: Change<'_>, unwritten: &[&Node]) -> Value {
    let mut prior = change.planned.clone();
    for node in unwritten {
        let is_write_only = !change
            .configured
            .get(&format!("{}{WRITE_ONLY}", node.stem()))
            .is_null();
        let value = Some(other_than(node, change.planned)).filter(|_| is_write_only);
        prior.set(node.name(), value.unwrap_or_default());
    }
    prior
}

/// What the object had before the updates, for the arguments that the create did not set.
fn before_updates(resource: &Resource, before: &Value) -> Value {
    Value::object(beyond_create(resource).map(|it| (it.name(), before.get(it.name()))))
}

fn beyond_create(resource: &Resource) -> impl Iterator<Item = &Node> {
    let has_create = resource.create.is_some();
    let is_left = move |node: &Node| {
        if has_create {
            node.model.update_only
        } else {
            !node.identity
        }
    };
    resource.root.children_where(is_left)
}

/// Whether the object is what was asked for, as far as the API has said. A tainted one is destroyed
/// by the next apply, which neither a failure to look at it nor a call of `changes` is a reason for.
fn is_sound(resource: &Resource, created: &Created, updated: &Updated, failure: &Failure) -> bool {
    let unsent = updated.unwritten.nodes(&resource.root);
    let mut left = unsent
        .into_iter()
        .filter(|it| resource.change_of(it).is_none());
    let was_seen = created.last.is_some() || updated.reached.is_some();
    (created.is_confirmed || (resource.create.is_none() && was_seen))
        && (created.is_followed_up || resource.after_create.is_empty())
        && match failure.cause {
            // The run fails in any case, and the next refresh shows what is still to be written.
            Cause::Cancelled => true,
            Cause::Call | Cause::ShortList => left.next().is_none(),
            Cause::Object | Cause::Provider => false,
        }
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
    let create = resource.create.as_ref();
    let wait = match create {
        Some(call) => Some(send::send(remote, call, configured, created).await?),
        None if resource.update.is_none() => {
            created.addresses.push(configured.clone());
            Some(Wait::default())
        }
        None => None,
    };
    if let Some(wait) = wait {
        let waited = wait
            .until_ready(remote, &created.addresses, &mut created.last)
            .await;
        if let Some(fingerprint) = created.last.as_ref().map(|it| it.fingerprint.clone()) {
            created.refuse_if_older(remote, &fingerprint).await?;
        }
        waited?;
    }
    let address = created.last.as_ref().map_or(configured, |it| &it.address);
    let planned = &remote.identity().fill(change.planned, address);
    let change = Change {
        configured,
        planned,
        ..Change::default()
    };
    let known = Known::only_at(address);
    let unwritten = Vec::from_iter(beyond_create(resource));
    write_anew(remote, change, &unwritten, &known, updated).await?;
    let Some(last) = updated.last.clone().or_else(|| created.last.clone()) else {
        return Ok(());
    };
    if create.is_some() {
        let unwritten = std::mem::take(&mut updated.unwritten);
        let outcome = insist(
            remote,
            change,
            &known.as_found(&last),
            &last.object,
            updated,
        )
        .await;
        updated.unwritten = unwritten;
        outcome?;
    }
    follow_up(remote, change, &last, updated).await?;
    created.is_followed_up = true;
    Ok(())
}

/// Makes the calls of `after_create`, each to its end.
async fn follow_up(
    remote: &Remote<'_>,
    change: Change<'_>,
    last: &Read,
    updated: &mut Updated,
) -> Result<(), Failure> {
    let shape = remote.resource.root.shape();
    let values = reconcile::object(shape, |node| {
        let all = [change.configured, &last.object].map(|it| it.get(node.name()));
        let given = all.into_iter().find(|it| !it.is_null());
        given.cloned().unwrap_or_default()
    });
    let values = remote.identity().overwrite(&values, &last.address);
    for call in &remote.resource.after_create {
        let mut request = remote.session.request(call, &values, Vec::new())?;
        request.repeatable =
            call.model.method != Method::Post || call.model.idempotency_header.is_some();
        let sent = remote.write(call, &values, request).await?;
        if !sent.response.is_success() {
            return Err(remote.session.refusal(&sent.response));
        }
        if let Some(operation) = remote.operation_after(&sent)? {
            operation.finish(&remote.session, |_, _| {}).await?;
        }
        let (wait, mut read) = (Wait::for_new_object(), None);
        let addresses = std::slice::from_ref(&last.address);
        let waited = wait.until_ready(remote, addresses, &mut read).await;
        read.into_iter().for_each(|read| updated.note(read));
        waited?;
    }
    Ok(())
}

/// Many servers take a value in an update that they overrule in a create. The object is sound
/// whatever comes of that, and a warning says what it kept.
async fn insist(
    remote: &Remote<'_>,
    change: Change<'_>,
    known: &Known,
    shown: &Value,
    updated: &mut Updated,
) -> Result<(), Failure> {
    let root = &remote.resource.root;
    let write = AfterWrite {
        configured: change.configured,
        after: shown,
        ..AfterWrite::default()
    };
    let overruled = overruled(root, write, &Value::Null)
        .into_iter()
        .filter(|it| !it.node.model.replace);
    let mut nodes = Vec::from_iter(overruled.filter_map(|it| root.child(it.node.top())));
    nodes.retain(|it| !it.model.replace && !it.model.update_only && !it.identity);
    let before = std::mem::take(&mut updated.before);
    let outcome = write_anew(remote, change, &nodes, known, updated).await;
    updated.before = before;
    outcome.or_else(|failure| {
        if failure.cause == Cause::Call {
            Ok(())
        } else {
            Err(failure)
        }
    })
}

/// Makes the calls for a change, as if the object had everything that was planned, but for `unwritten`.
async fn write_anew(
    remote: &Remote<'_>,
    change: Change<'_>,
    unwritten: &[&Node],
    known: &Known,
    updated: &mut Updated,
) -> Result<(), Failure> {
    let prior = &remote
        .identity()
        .fill(&without(change, unwritten), &known.address);
    let change = Change { prior, ..change };
    // What a new object has is the server's default, so no change of it is a reset.
    let private = Private {
        knows_defaults: remote.resource.create.is_some(),
        ..Private::default()
    };
    let sequence = Sequence {
        remote,
        change,
        private: &private,
        known,
        forces_update: remote.resource.create.is_none(),
    };
    sequence.run(updated).await
}
