//! Deletes an object. It begins with a read, to see whose object that is, and ends with one.

mod aftermath;
mod confirm;

use super::answer::Read;
use super::known::Known;
use super::precondition::Precondition;
use super::presence::{self, Presence};
use super::remote::Remote;
use super::wait::Wait;
use super::{census, warnings};
use crate::Value;
use crate::rest::http::{Cause, Failure, Request};
use crate::rest::resolved::{Call, Node};
use crate::rest::session::Retries;
use confirm::{Outcome, confirm};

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
    if resource.create.is_none() {
        return send_each(remote, known, &mut None).await.map(drop);
    }
    if resource.model.unreadable {
        return send_unseen(remote, known).await;
    }
    match presence::find(remote, known).await {
        Ok(Presence::Here(read)) => {
            let known = known.as_found(&read);
            census::expect_to_leave(remote, &known.address).await;
            remove(remote, &known, Some(*read)).await?;
        }
        Ok(Presence::Deleted | Presence::Succeeded) => {}
        Ok(Presence::Gone) if is_tainted && is_named(remote) => {
            return Err(not_at_own_name(remote, known));
        }
        // It may be the read that is wrong, and deleting nothing does no harm.
        Ok(Presence::Gone) if resource.read.items.is_none() => {
            for call in &resource.delete {
                match send(remote, call, &known.address, None).await {
                    // Only what exists can be in use.
                    Err(failure) if matches!(failure.status, Some(409 | 423)) => {
                        return Err(failure);
                    }
                    _ => {}
                }
            }
        }
        Ok(Presence::Gone) => {}
        // With nothing to tell objects apart by, that read would have decided nothing.
        Err(failure) if failure.is_refusal() && known.fingerprint.fields.is_empty() => {
            remove(remote, known, None).await?;
        }
        Err(failure) => return Err(failure),
    }
    census::release(remote, &known.address).await;
    Ok(())
}

/// With no read to ask, the delete's own answer is all that there is.
async fn send_unseen(remote: &Remote<'_>, known: &Known) -> Result<(), Failure> {
    for call in &remote.resource.delete {
        match send_when_idle(remote, call, known, &mut None).await {
            Err(failure)
                if failure
                    .status
                    .is_some_and(|it| call.model.gone.contains(&it) || it == 410) => {}
            Err(failure) if failure.status == Some(404) => {
                return Err(failure.note(presence::HOW_TO_FORGET));
            }
            outcome => drop(outcome?),
        }
    }
    Ok(())
}

/// Sends the calls, and sees the object go if one of them is a delete.
async fn remove(remote: &Remote<'_>, known: &Known, mut read: Option<Read>) -> Result<(), Failure> {
    let outcome = send_each(remote, known, &mut read).await?;
    match remote.resource.model.delete {
        Some(_) => confirm(remote, known, &read.unwrap_or_default(), outcome).await,
        None => Ok(()),
    }
}

/// `read` is a fresh one. It is kept so, or what one call did would pass for the next one's work.
async fn send_each(
    remote: &Remote<'_>,
    known: &Known,
    read: &mut Option<Read>,
) -> Result<Outcome, Failure> {
    let (resource, calls) = (remote.resource, &remote.resource.delete);
    for (index, call) in calls.iter().enumerate() {
        let is_last = index + 1 == calls.len();
        let failure = match send_when_idle(remote, call, known, read).await {
            Ok(outcome) if is_last => return Ok(outcome),
            Ok(outcome) => {
                settle(remote, known, outcome, read).await?;
                continue;
            }
            Err(failure) => failure,
        };
        let is_missing = |status| matches!(status, 404 | 410) || call.model.gone.contains(&status);
        let is_missing = failure.status.is_some_and(is_missing);
        // What an earlier call undoes may never have been done, and a singleton never set.
        if is_missing && (!is_last || resource.create.is_none() || resource.model.delete.is_none())
        {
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
    Ok(Outcome::Done)
}

/// Reads until the object is at rest. One that has failed or gone is for the delete to deal with.
async fn settle(
    remote: &Remote<'_>,
    known: &Known,
    outcome: Outcome,
    read: &mut Option<Read>,
) -> Result<(), Failure> {
    let wait = Wait {
        is_accepted: outcome == Outcome::Accepted,
        case: known.case,
        fingerprint: known.fingerprint.clone(),
        ..Wait::default()
    };
    let addresses = std::slice::from_ref(&known.address);
    match wait.until_ready(remote, addresses, read).await {
        Err(failure) if failure.cause != Cause::Object && !failure.is_refusal() => Err(failure),
        _ => Ok(()),
    }
}

/// Waits while the object is busy, and sees that it is still the same before each further try.
async fn send_when_idle(
    remote: &Remote<'_>,
    call: &Call,
    known: &Known,
    read: &mut Option<Read>,
) -> Result<Outcome, Failure> {
    let mut retries = Retries::new(remote.session.connection);
    loop {
        let failure = match send(remote, call, &known.address, read.as_ref()).await {
            Err(failure) if remote.session.outwait(&failure, &mut retries).await? => failure,
            outcome => return outcome,
        };
        if read.is_some() {
            match presence::find(remote, known).await? {
                Presence::Here(fresh) => *read = Some(*fresh),
                _ => return Err(failure),
            }
        }
    }
}

/// Sends one call, and follows any operation that it starts.
async fn send(
    remote: &Remote<'_>,
    call: &Call,
    address: &Value,
    read: Option<&Read>,
) -> Result<Outcome, Failure> {
    let mut precondition = Precondition::of(call, false);
    let sent = loop {
        let was_demanded = precondition.is_demanded();
        let (request, shown) = request(remote, call, address, read, was_demanded).await?;
        let sent = (precondition.write(remote, call, address, request, &shown)).await?;
        // Only now is it worth a read.
        if sent.response.status != 428 || was_demanded || read.is_some() {
            break sent;
        }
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

/// The request, and the read that it rests on. It has fresh revisions where it takes any, since those
/// in state may be older than the server's.
async fn request(
    remote: &Remote<'_>,
    call: &Call,
    address: &Value,
    read: Option<&Read>,
    if_match: bool,
) -> Result<(Request, Read), Failure> {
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
    request.rests_on_read = true;
    Ok((request, read))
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
