//! Deletes an object. It begins with a read, to see whose object that is, and ends with one.

mod aftermath;
mod confirm;

use super::answer::Read;
use super::known::Known;
use super::presence::{self, Presence};
use super::remote::Remote;
use super::{census, warnings};
use crate::Value;
use crate::rest::http::{Failure, Request};
use crate::rest::resolved::{Call, Node};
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
        return send_each(remote, known, None).await.map(drop);
    }
    match presence::find(remote, known).await {
        Ok(Presence::Here(read)) => {
            let known = known.as_found(&read);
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
            let outcome = send_each(remote, known, None).await?;
            confirm(remote, known, &Read::default(), outcome).await?;
        }
        Err(failure) => return Err(failure),
    }
    census::release(remote, &known.address).await;
    Ok(())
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
        if is_missing && (index + 1 < calls.len() || remote.resource.create.is_none()) {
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
