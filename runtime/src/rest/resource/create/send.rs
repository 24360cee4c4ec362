//! Sends a create, and sends it again only where that should not make a second object.

use std::time::Duration;

use serde_json::Value as Json;
use tokio::time::Instant;

use super::existing::require_vacant;
use super::locate::Created;
use super::search::{Certainty, Found, Search};
use crate::Value;
use crate::rest::code;
use crate::rest::http::{Failure, Request};
use crate::rest::model::Method;
use crate::rest::reconcile::request::{self, Entry};
use crate::rest::resolved::{Call, Node};
use crate::rest::resource::census::Collection;
use crate::rest::resource::remote::Remote;
use crate::rest::resource::update::demanded;
use crate::rest::resource::wait::Wait;
use crate::rest::time::Backoff;

const IN_DOUBT: &str = "The server may have made the object all the same, so the request was not \
    repeated. Check before you apply again, and import the object if it is there.";

/// Sends the create, and learns where the object is and how to wait for it.
pub(super) async fn send(
    remote: &Remote<'_>,
    call: &Call,
    configured: &Value,
    created: &mut Created,
) -> Result<Wait, Failure> {
    let (session, resource) = (&remote.session, remote.resource);
    let mut entries = request::for_create(&resource.root, configured);
    // Before the server is asked anything, so that a value which cannot be sent costs no request.
    let mut request = build(remote, call, configured, &entries)?;
    if remote.identity().is_address(configured) {
        if !resource.model.adopt {
            require_vacant(remote, call, configured).await?;
        }
    } else if let Some(collection) = Collection::of(remote, configured) {
        collection.take_census().await;
    }

    let started = Instant::now();
    let mut backoff = Backoff::for_retries();
    let mut resends = 0;
    loop {
        let (failure, asked) = match remote.write(call, configured, request.clone()).await {
            Ok(sent) if sent.response.is_success() => {
                return created.locate(remote, sent, started).await;
            }
            Ok(sent) => (session.refusal(&sent.response), sent.response.retry_after()),
            Err(failure) => (failure, None),
        };
        if add_demanded_nulls(&resource.root, &mut entries, &failure, configured) {
            request = build(remote, call, configured, &entries)?;
            continue;
        }
        // After a resend, a refusal may be the work of an earlier try.
        if !failure.in_doubt && resends == 0 {
            return Err(failure);
        }
        // A retry that was refused may have met somebody else's object, and with `adopt` nothing
        // has shown that the address was free.
        let is_refusal = failure.status.is_some_and(|it| it < 500 && it != 408);
        let is_contested = resends > 0 || is_refusal || resource.model.adopt;
        let certainty = if is_contested {
            Certainty::Contested
        } else {
            Certainty::Possible
        };
        // A 503 says that the server did not act, but a gateway may say so wrongly.
        let may_resend = failure.status == Some(503)
            && !request.repeatable
            && resends < session.connection.max_retries;
        let pause = may_resend.then(|| asked.unwrap_or_default() + backoff.pause());
        let search = Search {
            remote,
            configured,
            certainty,
        };
        match look_for_object(search, call, pause).await {
            Found::Object(object) => {
                let address = remote.identity().fill(configured, &object);
                created.addresses.push(address);
                return recover(&resource.root, failure);
            }
            Found::Nothing if may_resend => resends += 1,
            Found::Nothing if failure.status.is_some() => return Err(failure),
            Found::Nothing | Found::Unknown => return Err(failure.coded(code::MAY_EXIST, IN_DOUBT)),
        }
    }
}

/// Looks for what a create in doubt may have made. Before a resend it looks again after the `pause`,
/// in which a list can catch up, or somebody else take the name.
async fn look_for_object(mut search: Search<'_>, call: &Call, pause: Option<Duration>) -> Found {
    let remote = search.remote;
    match (search.repeatedly().await, pause) {
        (Found::Nothing, _) if may_be_respelled(remote, call, search.configured) => Found::Unknown,
        (Found::Nothing, Some(pause)) => {
            search.certainty = Certainty::Contested;
            match remote.session.pause(pause).await {
                Ok(()) => search.once().await,
                Err(_) => Found::Unknown,
            }
        }
        (found, _) => found,
    }
}

fn build(
    remote: &Remote<'_>,
    call: &Call,
    configured: &Value,
    entries: &[Entry],
) -> Result<Request, Failure> {
    let is_put_in_place =
        call.model.method == Method::Put && remote.identity().is_address(configured);
    Ok(Request {
        creates: true,
        repeatable: call.model.idempotency_header.is_some() || is_put_in_place,
        ..remote.session.request(call, configured, entries.to_vec())?
    })
}

/// Whether the object could be under a slug of the name in the create's body, so that finding
/// nothing under the name itself proves nothing.
fn may_be_respelled(remote: &Remote<'_>, call: &Call, configured: &Value) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let keys = remote.resource.identity();
    let in_body = keys.filter(|it| !call.uses(it.name()));
    let mut names = in_body.filter_map(|it| configured.get(it.name()).as_str());
    remote.identity().is_address(configured) && names.any(|name| !name.chars().all(is_plain))
}

/// Goes on with an object that a create made in spite of its `failure`, unless the user has to
/// decide: whatever only the lost answer held is gone, and after a 500 it may be half made.
fn recover(root: &Node, failure: Failure) -> Result<Wait, Failure> {
    let is_issued = |node: &Node| node.is_output() && node.is_secret();
    if root.descendants().into_iter().any(is_issued) || failure.status == Some(500) {
        return Err(failure);
    }
    Ok(Wait::VISIBLE_SOON)
}

/// Some servers demand a field that may be null, though their descriptions do not. A configuration
/// has no way to send that null. Returns whether there was such a field.
fn add_demanded_nulls(
    root: &Node,
    entries: &mut Vec<Entry>,
    refusal: &Failure,
    configured: &Value,
) -> bool {
    let count = entries.len();
    for node in demanded(root, refusal, configured) {
        let is_sent = entries.iter().any(|entry| entry.field == node.create);
        if node.model.nullable && !node.model.update_only && !is_sent {
            entries.push(Entry::new(&node.create, Json::Null));
        }
    }
    entries.len() > count
}
