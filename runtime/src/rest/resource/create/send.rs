//! Sends a create, and sends it again only where that cannot make a second object.

use std::time::Duration;

use serde_json::Value as Json;
use tokio::time::Instant;

use super::locate::Created;
use super::prepare::{hold_name, may_be_respelled, prepare};
use super::rivals::Ticket;
use super::search::{Certainty, Found, Search};
use crate::Value;
use crate::rest::code;
use crate::rest::http::{Failure, Request};
use crate::rest::model::Method;
use crate::rest::reconcile::request::{self, Entry};
use crate::rest::resolved::{Call, Node};
use crate::rest::resource::remote::{Case, Remote};
use crate::rest::resource::update::demanded;
use crate::rest::resource::wait::Wait;
use crate::rest::session::Retries;
use crate::rest::time::Backoff;

const IN_DOUBT: &str = "The server may have made the object all the same, so the request was not \
    repeated. Check before you apply again, and import the object if it is there.";

/// How long the object is looked for when the answer was lost on its way, and when the server
/// itself has said that it failed.
const LIST_LAG: Duration = Duration::from_secs(15);
const BRIEF_LOOK: Duration = Duration::from_secs(1);

/// Sends the create, and learns where the object is and how to wait for it.
pub(super) async fn send(
    remote: &Remote<'_>,
    call: &Call,
    configured: &Value,
    created: &mut Created,
) -> Result<Wait, Failure> {
    let entries = request::for_create(&remote.resource.root, configured);
    // Before the server is asked anything, so that a value which cannot be sent costs no request.
    let request = build(remote, call, configured, &entries)?;
    let _name = hold_name(remote, configured).await?;
    let mut retries = Retries::new(remote.session.connection);
    let wait = loop {
        // Whoever keeps the server busy may be taking the name.
        let ticket = prepare(remote, call, configured, created).await?;
        let sending = Sending {
            remote,
            call,
            configured,
            entries: entries.clone(),
            request: request.clone(),
            resends: 0,
            backoff: Backoff::for_retries(),
        };
        match sending.run(created, ticket).await? {
            Ending::Made(wait) => break wait,
            Ending::Refused(failure) if remote.session.outwait(&failure, &mut retries).await? => {}
            Ending::Refused(failure) => return Err(failure),
        }
    };
    let case = if created.near.is_none() {
        Case::Any
    } else {
        Case::Exact
    };
    Ok(Wait { case, ..wait })
}

enum Ending {
    Made(Wait),
    /// The server has certainly made nothing.
    Refused(Failure),
}

/// One create, and what each try hands to the next.
struct Sending<'a> {
    remote: &'a Remote<'a>,
    call: &'a Call,
    configured: &'a Value,
    entries: Vec<Entry>,
    request: Request,
    resends: u32,
    backoff: Backoff,
}

impl Sending<'_> {
    async fn run(
        mut self,
        created: &mut Created,
        ticket: Option<Ticket<'_>>,
    ) -> Result<Ending, Failure> {
        let (remote, call, configured) = (self.remote, self.call, self.configured);
        let (root, started) = (&remote.resource.root, Instant::now());
        loop {
            let (failure, asked) = match remote.write(call, configured, self.request.clone()).await
            {
                Ok(sent) => {
                    created.sent_at = sent
                        .response
                        .date()
                        .and_then(|it| it.checked_sub(started.elapsed()));
                    if sent.response.is_success() {
                        return created.locate(remote, sent, ticket).await.map(Ending::Made);
                    }
                    let failure = remote.session.refusal(&sent.response);
                    // A failure that shows the object may have made it.
                    let has_id = || remote.answer_to(&sent).fingerprint.key.is_some();
                    let in_doubt = failure.in_doubt || (sent.response.has_failed && has_id());
                    (failure.in_doubt(in_doubt), sent.response.retry_after())
                }
                Err(failure) => (failure, None),
            };
            if add_demanded_nulls(root, &mut self.entries, &failure, configured) {
                self.request = build(remote, call, configured, &self.entries)?;
                continue;
            }
            // After a resend, a refusal may be the work of an earlier try.
            if !failure.in_doubt && self.resends == 0 {
                return Ok(Ending::Refused(failure));
            }
            let search = Search {
                remote,
                configured,
                certainty: self.certainty(&failure, created),
                ticket: ticket.as_ref(),
                sent_at: created.sent_at,
            };
            let pause = (self.may_resend(&failure))
                .then(|| asked.unwrap_or_default() + self.backoff.pause());
            match look_for_object(search, &failure, pause).await {
                Found::Object(read) => {
                    created.note_found(remote, configured, *read);
                    let wait = recover(root, failure);
                    created.is_confirmed = wait.is_ok();
                    return wait.map(Ending::Made);
                }
                Found::Nothing if pause.is_some() => self.resends += 1,
                Found::Nothing if failure.status.is_some() && self.has_one_place() => {
                    return Err(failure);
                }
                Found::Nothing | Found::Unknown => {
                    return Err(failure.coded(code::MAY_EXIST, IN_DOUBT));
                }
            }
        }
    }

    /// A retry that was refused may have met somebody else's object, and so may a create whose
    /// address was never seen to be free.
    fn certainty(&self, failure: &Failure, created: &Created) -> Certainty {
        match self.resends > 0 || failure.is_refusal() || created.free.is_none() {
            true => Certainty::Contested,
            false => Certainty::Possible,
        }
    }

    /// A 503 says that the server did not act, but a gateway may say so wrongly.
    fn may_resend(&self, failure: &Failure) -> bool {
        failure.status == Some(503)
            && !self.request.repeatable
            && self.has_one_place()
            && self.resends < self.remote.session.connection.max_retries
    }

    /// Whether the object can only be at the address that the user chose, so that there cannot be
    /// two, and a read of that is no mere list's word.
    fn has_one_place(&self) -> bool {
        let (remote, configured) = (self.remote, self.configured);
        remote.identity().is_address(configured)
            && remote.resource.read.items.is_none()
            && !may_be_respelled(remote, self.call, configured)
    }
}

/// Looks for what a create in doubt may have made. Before a resend it looks again after the `pause`,
/// in which a read can catch up, or somebody else take the name.
async fn look_for_object(
    mut search: Search<'_>,
    failure: &Failure,
    pause: Option<Duration>,
) -> Found {
    let was_lost = failure.status.is_none_or(|it| it > 500 || it == 408);
    let lag = if was_lost && pause.is_none() {
        LIST_LAG
    } else {
        BRIEF_LOOK
    };
    match (search.for_up_to(lag).await, pause) {
        (Found::Nothing, Some(pause)) => {
            search.certainty = Certainty::Contested;
            match search.remote.session.pause(pause).await {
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
        rests_on_read: true,
        repeatable: call.model.idempotency_header.is_some() || is_put_in_place,
        ..remote.session.request(call, configured, entries.to_vec())?
    })
}

/// Goes on with an object that a create made in spite of its `failure`, unless the user has to
/// decide: whatever only the lost answer held is gone, and after a 500 it may be half made.
fn recover(root: &Node, failure: Failure) -> Result<Wait, Failure> {
    let is_issued = |node: &Node| node.is_output() && node.is_secret();
    if root.descendants().into_iter().any(is_issued) || failure.status == Some(500) {
        return Err(failure);
    }
    Ok(Wait::for_new_object())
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
