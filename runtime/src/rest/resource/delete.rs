//! Deletes an object, and waits until it is gone.

use super::remote::Remote;
use super::{census, warnings};
use crate::Value;
use crate::rest::http::{Failure, Request};
use crate::rest::model::Role;
use crate::rest::resolved::{Call, Node, Phase};
use crate::rest::time::Backoff;
use crate::rest::vocabulary::DELETION_STEMS;

pub(super) async fn delete(remote: &Remote<'_>, address: &Value) -> Result<(), Failure> {
    let resource = remote.resource;
    if resource.delete.is_empty() {
        warnings::if_left_in_force(remote.session.context, resource, address);
        return Ok(());
    }
    let _turn = remote.lock(address).await?;
    let mut outcome = Outcome::Done;
    for call in &resource.delete {
        outcome = send(remote, call, address).await?;
    }
    let is_watched =
        outcome == Outcome::Accepted || (outcome == Outcome::Done && resource.wait.is_some());
    // A singleton is only reset, and never goes.
    if is_watched && resource.create_call().is_some() {
        await_gone(remote, address, outcome == Outcome::Accepted).await?;
    }
    census::release(remote, address).await;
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

/// Sends one call, and follows any operation that it starts.
async fn send(remote: &Remote<'_>, call: &Call, address: &Value) -> Result<Outcome, Failure> {
    let mut if_match = call.model.if_match;
    let sent = loop {
        let Some(request) = request(remote, call, address, if_match).await? else {
            return Ok(Outcome::AlreadyGone);
        };
        let sent = remote.write(call, address, request).await?;
        if sent.response.status != 428 || if_match {
            break sent;
        }
        if_match = true;
    };
    let response = &sent.response;
    if !response.is_success() {
        if response.is_gone(&call.model.gone) || remote.is_gone(address).await {
            return Ok(Outcome::AlreadyGone);
        }
        return Err(remote.session.refusal(response));
    }
    match remote.operation_after(&sent)? {
        Some(operation) => operation.finish(&remote.session, |_, _| {}).await?,
        None if response.status == 202 => return Ok(Outcome::Accepted),
        None => {}
    }
    Ok(Outcome::Done)
}

/// The request, with a fresh `ETag` and fresh revisions where it takes them, since those in state
/// may be older than the server's. There is none if that read finds the object gone.
async fn request(
    remote: &Remote<'_>,
    call: &Call,
    address: &Value,
    if_match: bool,
) -> Result<Option<Request>, Failure> {
    let outputs = remote
        .resource
        .root
        .children_where(|it| it.is_output() && !it.identity);
    let revisions = Vec::from_iter(outputs.map(Node::name).filter(|name| call.sends(name)));
    let (mut values, mut etag) = (address.clone(), None);
    if if_match || !revisions.is_empty() {
        let Some(read) = remote.read(address).await? else {
            return Ok(None);
        };
        for name in revisions {
            if !read.object.get(name).is_null() {
                values.set(name, read.object.get(name));
            }
        }
        etag = read.etag.filter(|_| if_match);
    }
    let mut request = remote.session.request(call, &values, Vec::new())?;
    if let Some(etag) = etag {
        request.set_header("if-match", &etag)?;
    }
    Ok(Some(request))
}

/// Unless it `must_vanish`, an object that stays readable is done once its status is at rest.
async fn await_gone(
    remote: &Remote<'_>,
    address: &Value,
    must_vanish: bool,
) -> Result<(), Failure> {
    let resource = remote.resource;
    let mut backoff = Backoff::for_polling();
    let mut was_leaving = false;
    while let Some(read) = remote.read(address).await? {
        let mut statuses = resource.root.with_role(Role::Status).into_iter();
        let shown = statuses.find_map(|node| read.object.get(node.name()).as_str());
        let status = read.status.as_deref().or(shown);
        let word = status.unwrap_or_default().to_lowercase();
        let is_leaving = DELETION_STEMS.iter().any(|stem| word.contains(stem));
        // `delete_failed` and `deleted` have the same stem as `deleting`, so they come first.
        match resource.wait.as_ref().map(|wait| wait.phase(status)) {
            Some(Phase::Failed) if was_leaving || is_leaving => {
                let summary = format!("Deleting the {} failed", resource.name);
                return Err(Failure::new(summary, format!("Its status is `{word}`.")));
            }
            _ if is_leaving && word.ends_with("ed") => break,
            Some(Phase::Pending) => was_leaving = true,
            _ if is_leaving => was_leaving = true,
            _ if !must_vanish => break,
            _ => {}
        }
        let paused = remote.session.pause(backoff.pause()).await;
        paused.map_err(|failure| failure.note("The object was still there."))?;
    }
    Ok(())
}

/// Only private state knows how the server spells a name that the user chose, and the client
/// withholds that from a tainted object's delete. Going on could forget a live object.
pub(super) async fn require_at_own_name(remote: &Remote<'_>, state: &Value) -> Result<(), Failure> {
    let resource = remote.resource;
    let is_named = resource.own_key().is_some_and(|it| !it.is_output());
    let is_at_risk = is_named && resource.create_call().is_some() && !resource.delete.is_empty();
    if !is_at_risk || !remote.is_gone(state).await {
        return Ok(());
    }
    let detail = format!(
        "There is no `{}` to delete, and the server may keep it under another spelling of that \
         name. Run `terraform untaint`, and then apply with `-replace`. If it is really gone, the \
         next refresh drops it from state.",
        remote.identity().import_id(state)
    );
    let summary = format!("The tainted {} was not found", resource.name);
    Err(Failure::new(summary, detail))
}
