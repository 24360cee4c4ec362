//! Deletes an object. It begins with a read, to see whose object that is, and ends with one.

mod aftermath;

use std::mem;
use std::time::Duration;

use tokio::time::Instant;

use super::answer::Read;
use super::known::Known;
use super::presence::{self, Presence};
use super::remote::{Remote, Sight};
use super::{census, vacancy, warnings, witness};
use crate::Value;
use crate::rest::http::{Cause, Failure, Request};
use crate::rest::resolved::{Call, Node};
use crate::rest::time::Backoff;
use aftermath::Aftermath;

/// How long an object may read just as before, after a delete that did not say it would take time.
const LAG: Duration = Duration::from_secs(30);

/// `is_tainted` says that the client has withheld private state.
pub(super) async fn delete(
    remote: &Remote<'_>,
    known: &Known,
    is_tainted: bool,
) -> Result<(), Failure> {
    let resource = remote.resource;
    if resource.delete.is_empty() {
        warnings::if_left_in_force(remote.session.context, resource, &known.address);
        return Ok(());
    }
    let _turn = remote.lock(&known.address).await?;
    // A singleton is only reset, and never goes.
    if resource.create_call().is_none() {
        return send_each(remote, known, None).await.map(drop);
    }
    match presence::find(remote, known).await {
        Ok(Presence::Here(read)) => {
            let mut known = known.at(&read.address);
            known.fingerprint = read.fingerprint.clone();
            census::expect_to_leave(remote, &known.address).await;
            let outcome = send_each(remote, &known, Some(&read)).await?;
            confirm(remote, &known, &read, outcome).await?;
        }
        Ok(Presence::Deleted | Presence::Succeeded) => {}
        Ok(Presence::Gone) if is_tainted && is_named(remote) => {
            return Err(not_at_own_name(remote, known));
        }
        // It may be the read that is wrong, and deleting nothing does no harm.
        Ok(Presence::Gone) if resource.read.items.is_none() => {
            for call in &resource.delete {
                _ = send(remote, call, &known.address, None).await;
            }
        }
        Ok(Presence::Gone) => {}
        // With nothing to tell objects apart by, that read would have decided nothing.
        Err(failure) if failure.is_refusal() && known.fingerprint.fields.is_empty() => {
            let outcome = send_each(remote, known, None).await?;
            confirm(remote, known, &Read::default(), outcome).await?;
        }
        Err(failure) => return Err(failure),
    }
    census::release(remote, &known.address).await;
    Ok(())
}

/// What one call of a delete came to.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Done,
    /// It answered 202, and only the object can show when the work is done.
    Accepted,
    AlreadyGone,
}

/// `read` is a fresh one, which serves the first call.
async fn send_each(
    remote: &Remote<'_>,
    known: &Known,
    mut read: Option<&Read>,
) -> Result<Outcome, Failure> {
    let calls = &remote.resource.delete;
    let mut outcome = Outcome::Done;
    for (index, call) in calls.iter().enumerate() {
        let failure = match send(remote, call, &known.address, read.take()).await {
            Ok(done) => {
                outcome = done;
                continue;
            }
            Err(failure) => failure,
        };
        let is_missing = |status| matches!(status, 404 | 410) || call.model.gone.contains(&status);
        let is_missing = failure.status.is_some_and(is_missing);
        // What an earlier call undoes may never have been done, and a singleton never set.
        if is_missing && (index + 1 < calls.len() || remote.resource.create_call().is_none()) {
            continue;
        }
        return match presence::find(remote, known).await {
            Ok(Presence::Gone | Presence::Deleted | Presence::Succeeded) => {
                Ok(Outcome::AlreadyGone)
            }
            Err(unproved) if is_missing => Err(unproved),
            Ok(Presence::Here(_)) | Err(_) => Err(failure),
        };
    }
    Ok(outcome)
}

/// Sends one call, and follows any operation that it starts.
async fn send(
    remote: &Remote<'_>,
    call: &Call,
    address: &Value,
    read: Option<&Read>,
) -> Result<Outcome, Failure> {
    let mut if_match = call.model.if_match;
    let sent = loop {
        let request = request(remote, call, address, read, if_match).await?;
        let sent = remote.write(call, address, request).await?;
        if sent.response.status != 428 || if_match {
            break sent;
        }
        if_match = true;
    };
    if !sent.response.is_success() {
        return Err(remote.session.refusal(&sent.response));
    }
    match remote.operation_after(&sent)? {
        Some(operation) => operation.finish(&remote.session, |_, _| {}).await?,
        None if sent.response.status == 202 => return Ok(Outcome::Accepted),
        None => {}
    }
    Ok(Outcome::Done)
}

/// The request, with a fresh `ETag` and fresh revisions where it takes them, since those in state
/// may be older than the server's.
async fn request(
    remote: &Remote<'_>,
    call: &Call,
    address: &Value,
    read: Option<&Read>,
    if_match: bool,
) -> Result<Request, Failure> {
    let outputs = remote
        .resource
        .root
        .children_where(|it| it.is_output() && !it.identity);
    let revisions = Vec::from_iter(outputs.map(Node::name).filter(|name| call.sends(name)));
    let read = match read {
        Some(read) => read.clone(),
        None if if_match || !revisions.is_empty() => {
            remote.read(address).await?.unwrap_or_default()
        }
        None => Read::default(),
    };
    let mut values = address.clone();
    for name in revisions {
        if !read.object.get(name).is_null() {
            values.set(name, read.object.get(name));
        }
    }
    let mut request = remote.session.request(call, &values, Vec::new())?;
    if let Some(etag) = read.etag.filter(|_| if_match) {
        request.set_header("if-match", &etag)?;
    }
    Ok(request)
}

/// Reads until the object is gone, or says that it is. One that reads as `before` stays in state.
async fn confirm(
    remote: &Remote<'_>,
    known: &Known,
    before: &Read,
    outcome: Outcome,
) -> Result<(), Failure> {
    let (resource, session) = (remote.resource, &remote.session);
    let (mut since, mut backoff) = (Instant::now(), Backoff::for_polling());
    let (mut was_leaving, mut has_probed) = (false, false);
    while outcome != Outcome::AlreadyGone
        && let Some(read) = remains(remote, known, before, was_leaving).await?
    {
        match aftermath::of(resource, before, &read, session.connection.now()) {
            Aftermath::Deleted => break,
            Aftermath::Retired if !before.json.is_null() => break,
            Aftermath::Failed => {
                let summary = format!("Deleting the {} failed", resource.name);
                let status = read.status.unwrap_or_default();
                return Err(Failure::new(summary, format!("Its status is `{status}`.")));
            }
            Aftermath::Leaving => (since, was_leaving) = (Instant::now(), true),
            _ if !mem::replace(&mut has_probed, true)
                && vacancy::is_any_names_answer(remote, &read).await =>
            {
                break;
            }
            _ if outcome == Outcome::Done && since.elapsed() > LAG => {
                // An API may keep what it has deleted for whoever has the id, and list it no more.
                let is_kept = read.object != before.object
                    && witness::is_listed(remote, known).await == Some(false);
                return if is_kept {
                    Ok(())
                } else {
                    Err(still_there(remote))
                };
            }
            _ => {}
        }
        let paused = session.pause(backoff.pause()).await;
        paused
            .map_err(|failure| failure.note("The object was still there, and stays in state."))?;
    }
    Ok(())
}

/// The object, unless a read agrees with the delete that it is gone.
async fn remains(
    remote: &Remote<'_>,
    known: &Known,
    before: &Read,
    was_leaving: bool,
) -> Result<Option<Read>, Failure> {
    match remote.look(&known.address, known.case).await {
        Ok(Sight::Object(read)) => {
            let has_emptied = read.shows_nothing && !before.shows_nothing;
            let is_succeeded = known.compare(&read).differing.len() > 1;
            Ok((!has_emptied && !is_succeeded).then_some(*read))
        }
        // After a long wait, the delete's own answer no longer vouches for the way to the API.
        Ok(Sight::Missing(answer)) if was_leaving || !answer.is_in_apis_voice() => {
            Ok(match presence::find(remote, known).await {
                Ok(Presence::Here(read)) => Some(*read),
                Err(failure) if was_leaving => return Err(failure),
                _ => None,
            })
        }
        Ok(_) => Ok(None),
        // The part of the list that had it before has it no more.
        Err(failure) if failure.cause == Cause::ShortList => Ok(None),
        // Some APIs refuse to read what is deleted.
        Err(failure) => match witness::is_listed(remote, known).await {
            Some(true) => Ok(Some(before.clone())),
            None if !failure.is_refusal() => {
                Err(failure.note("The delete is not confirmed, so the object stays in state."))
            }
            Some(false) | None => Ok(None),
        },
    }
}

fn still_there(remote: &Remote<'_>) -> Failure {
    let resource = remote.resource;
    let detail = format!(
        "The delete succeeded, but {LAG:?} later {} shows the object with no sign of that, so it stays \
         in state. Destroy it again, or forget it with `terraform state rm`.",
        resource.read
    );
    Failure::new(format!("The {} was not deleted", resource.name), detail)
}

fn is_named(remote: &Remote<'_>) -> bool {
    remote.resource.own_key().is_some_and(|it| !it.is_output())
}

/// Only private state knows how the server spells a name that the user chose. Going on without it
/// could forget a live object.
fn not_at_own_name(remote: &Remote<'_>, known: &Known) -> Failure {
    let detail = format!(
        "There is no `{}` to delete, and the server may keep it under another spelling of that \
         name. Run `terraform untaint`, and then apply with `-replace`. If it is really gone, the \
         next refresh drops it from state.",
        remote.identity().import_id(&known.address)
    );
    let summary = format!("The tainted {} was not found", remote.resource.name);
    Failure::new(summary, detail)
}
