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
use crate::rest::reconcile::{self, AfterWrite, Change, Private, Stored};
use crate::rest::resolved::{Node, Resource};
use crate::{ApplyError, Diagnostic, Instance, Value};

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
    let last = updated.last.as_ref().or(created.last.as_ref());
    let read = last.map(|read| &read.address);
    let Some(address) = updated
        .address
        .as_ref()
        .or(read)
        .or(created.addresses.first())
    else {
        let failure = outcome.err().unwrap_or_else(Failure::cancelled);
        return Err(session.diagnose(failure).into());
    };

    let mut stored = Stored {
        state: change.planned.clone(),
        ..Stored::default()
    };
    // No refresh could show that these are still to be written.
    for node in updated.unwritten.nodes(root) {
        if !node.is_readable() || node.is_secret() {
            stored.state.set(node.name(), Value::Null);
        }
    }
    remote.identity().record(&mut stored, address);
    stored.private.fingerprint = last.map_or_else(
        || created.answered_fingerprint(),
        |it| it.fingerprint.clone(),
    );
    stored.private.may_be_older = remote.resource.create.is_some() && !created.is_new;
    stored.private.list_refusal = census::refusal(remote, address).await;
    // Should anything below panic, this much is stored.
    session.context.set_created(Some(save(stored.clone())));
    let as_planned = |shown: &Value| match outcome {
        Ok(()) => shown.clone(),
        Err(_) => with_unsent(remote.resource, change.configured, shown),
    };
    let first_read = created.last.as_ref().map_or(&Value::Null, |it| &it.object);
    let write = AfterWrite {
        planned: &stored.state,
        before: &before_updates(remote.resource, &updated.before),
        answer: &as_planned(&latest(root, &created.answer, &updated.answer, first_read)),
        after: &as_planned(last.map_or(&Value::Null, |it| &it.object)),
        ..updated.versions(change)
    };
    stored.private.knows_defaults = remote.resource.create.is_some() && last.is_some();
    stored.private.omissions.clone_from(&updated.omissions);
    let observed = observe(root, write, stored.private);
    let instance = save(observed.stored.clone());
    session.context.set_created(Some(instance.clone()));

    match outcome {
        Err(failure) if is_sound(remote.resource, change.configured, &created, &failure) => {
            session.context.report(unchecked(remote, failure));
        }
        Err(failure) => {
            let error = session.diagnose(failure.coded(code::TAINTED, TAINTED));
            return Err(ApplyError::partial(error, instance));
        }
        Ok(()) => {}
    }
    warnings::after_write(session, &observed);
    Ok(instance)
}

/// The configured arguments that the create does not set. For a singleton, that is all but its
/// address.
fn left_to_update<'a>(
    resource: &'a Resource,
    configured: &'a Value,
) -> impl Iterator<Item = &'a Node> {
    let is_set = |node: &&Node| !configured.get(node.name()).is_null() && !node.model.modifier;
    beyond_create(resource).filter(is_set)
}

/// `shown`, as if the updates had been made. Otherwise what they did not send would pass for the
/// server's spelling of it, and no refresh would show the difference.
fn with_unsent(resource: &Resource, configured: &Value, shown: &Value) -> Value {
    let mut shown = shown.clone();
    if !shown.is_null() {
        for node in left_to_update(resource, configured) {
            shown.set(node.name(), configured.get(node.name()));
        }
    }
    shown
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
/// by the next apply, which a failure to look at it is no reason for.
fn is_sound(resource: &Resource, configured: &Value, created: &Created, failure: &Failure) -> bool {
    let mut left = left_to_update(resource, configured);
    created.is_confirmed
        && (created.is_followed_up || resource.after_create.is_empty())
        && match failure.cause {
            // The run fails in any case, and the next refresh shows what is still to be written.
            Cause::Cancelled => left.all(|it| it.is_readable() && !it.is_secret()),
            Cause::Call | Cause::ShortList => left.next().is_none(),
            Cause::Object | Cause::Provider => false,
        }
}

fn unchecked(remote: &Remote<'_>, failure: Failure) -> Diagnostic {
    let Diagnostic {
        summary, detail, ..
    } = remote.session.diagnose(failure);
    let summary_of_all = format!(
        "The {} was made, but could not be checked",
        remote.resource.name
    );
    let detail = format!("{summary}. {detail}");
    Diagnostic::warning(summary_of_all).detail(format!(
        "{}\n\nIt is in state, and the next refresh fills in the rest.",
        detail.trim()
    ))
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
    let mut prior = change.planned.clone();
    for node in unwritten {
        prior.set(node.name(), Value::Null);
    }
    let prior = &remote.identity().fill(&prior, &known.address);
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
