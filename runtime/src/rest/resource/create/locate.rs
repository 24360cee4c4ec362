//! Learns where a new object is: from the create's answer, from its operation, or by a search.

use std::time::Duration;

use serde_json::Value as Json;
use tokio::time::Instant;

use super::existing::{already_exists, is_old};
use super::search::{Certainty, Found, Search};
use crate::Value;
use crate::rest::code;
use crate::rest::codec::text;
use crate::rest::http::{Failure, Response};
use crate::rest::resolved::{Call, Resource};
use crate::rest::resource::identity::Identity;
use crate::rest::resource::remote::{Remote, Sent};
use crate::rest::resource::wait::{LastRead, Wait};
use crate::rest::session::Operation;

const UNLOCATED: &str = "The object may exist without being in state, or the request may have \
    changed an older one. Check before you apply again, and import it if it is there.";

/// What a create has told of its object so far.
#[derive(Default)]
pub(super) struct Created {
    /// Where it may be, best guess first. Empty until it is known to exist somewhere.
    pub addresses: Vec<Value>,
    /// The object in the answer.
    pub answer: Value,
    /// The latest read of it.
    pub last: LastRead,
}

impl Created {
    /// Takes in a create that succeeded, and follows any operation. `started` is when it was first
    /// sent. Returns how to wait for the object.
    pub async fn locate(
        &mut self,
        remote: &Remote<'_>,
        mut sent: Sent<'_>,
        started: Instant,
    ) -> Result<Wait, Failure> {
        let (identity, configured) = (remote.identity(), &sent.values.clone());
        self.answer = remote.answer_to(&sent);
        sent.values = identity.fill(configured, &self.answer);
        let (operation, response) = (remote.operation_after(&sent), &sent.response);
        let has_operation = matches!(operation, Ok(Some(_)));
        if let Ok(Some(operation)) = &operation
            && is_about(remote.resource, operation, sent.call, &self.answer)
        {
            self.answer = Value::Null;
        }
        let is_deferred = has_operation || (response.status == 202 && self.answer.is_null());
        let mut hints = hints_in(identity, response, is_deferred);
        // Before any failure is passed on, so that the id reaches state all the same.
        self.note_addresses(identity, configured, &hints);
        self.refuse_old(remote, configured, &sent, started).await?;

        let finished = match operation {
            Ok(Some(operation)) => {
                let watch = |answer: &Response, _: Option<&str>| {
                    hints.insert(0, identity.in_operation(answer))
                };
                operation.finish(&remote.session, watch).await
            }
            other => other.map(drop),
        };
        self.note_addresses(identity, configured, &hints);
        if self.addresses.is_empty() {
            let certainty = match finished {
                Ok(()) => Certainty::Certain,
                Err(_) => Certainty::Possible,
            };
            let search = Search {
                remote,
                configured,
                certainty,
            };
            let Found::Object(object) = search.repeatedly().await else {
                let failure = finished.err();
                let failure = failure.unwrap_or_else(|| no_id(remote.resource, response));
                return Err(failure.coded(code::MAY_EXIST, UNLOCATED));
            };
            self.addresses.push(identity.fill(configured, &object));
        }
        finished?;
        Ok(match response.status {
            202 => Wait {
                absent: Duration::MAX,
                is_accepted: !has_operation,
            },
            _ => Wait::VISIBLE_SOON,
        })
    }

    /// The server's spelling of the identity is tried first, and the user's after it.
    fn note_addresses(&mut self, identity: Identity<'_>, configured: &Value, hints: &[Value]) {
        let hinted = hints.iter().fold(configured.clone(), |values, hint| {
            identity.fill(&values, hint)
        });
        self.addresses = vec![
            identity.overwrite(&hinted, &self.answer),
            identity.fill(&hinted, &self.answer),
        ];
        self.addresses.dedup();
        self.addresses.retain(|it| identity.is_address(it));
    }

    /// Fails, and lets go of the object, if the answer is about one that was there before.
    async fn refuse_old(
        &mut self,
        remote: &Remote<'_>,
        configured: &Value,
        sent: &Sent<'_>,
        started: Instant,
    ) -> Result<(), Failure> {
        let Some(address) = self.addresses.first() else {
            return Ok(());
        };
        // An address that the user chose was read before the create.
        let existed = sent.call.model.existed.contains(&sent.response.status)
            || (!remote.identity().is_address(configured)
                && is_old(remote, address, &self.answer, sent, started).await);
        if !existed || remote.resource.model.adopt {
            return Ok(());
        }
        let failure = already_exists(remote, address);
        self.addresses.clear();
        Err(failure)
    }
}

/// Whether the id in a create's `answer` is that of its operation, and not the object's.
fn is_about(resource: &Resource, operation: &Operation<'_>, call: &Call, answer: &Value) -> bool {
    let id = resource
        .own_key()
        .and_then(|it| text(answer.get(it.name())));
    let polls_the_object =
        (call.poll.as_ref()).is_some_and(|it| it.id.is_none() && it.from.is_empty());
    id.is_some_and(|id| operation.is_named(&id)) && !polls_the_object
}

/// What an answer tells of the identity other than in the object's own fields, best first.
fn hints_in(identity: Identity<'_>, response: &Response, is_deferred: bool) -> Vec<Value> {
    let location = response.link("location");
    let hints = [
        location.and_then(|url| identity.in_url(&url)),
        is_deferred.then(|| identity.in_operation(response)),
        bare_id(response).map(|id| identity.of_id(&id)),
    ];
    hints.into_iter().flatten().collect()
}

fn no_id(Resource { name, .. }: &Resource, Response { label, .. }: &Response) -> Failure {
    let detail =
        format!("{label} succeeded, but its answer gave no id, and no list showed a new object.");
    Failure::new(format!("The id of the new {name} is not known"), detail)
}

/// Some servers answer with nothing but the id, as JSON or as text.
fn bare_id(response: &Response) -> Option<Json> {
    if let Some(text) = response.text.as_deref().map(str::trim) {
        let is_id = text.len() <= 128
            && text.contains(|c: char| c.is_ascii_digit())
            && !text.contains([' ', '\n', '{', '<']);
        return is_id.then(|| text.into());
    }
    let json = &response.json;
    (json.is_string() || json.is_number()).then(|| json.clone())
}
