//! Learns where a new object is: from the create's answer, from its operation, or by looking.

use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::Progress;
use crate::Value;
use crate::rest::codec::text;
use crate::rest::http::{Failure, Request, Response, Session};
use crate::rest::model::Call;
use crate::rest::operation::Operation;
use crate::rest::resource::Managed;
use crate::rest::resource::existing::{Made, Search};
use crate::rest::resource::read::Found;
use crate::rest::resource::wait::Patience;
use crate::rest::time::Backoff;

const UNLOCATED: &str = "The object may exist without being in state, or the request may have \
    changed an older one. Check before you apply again, and import it if it is there.";

/// A create that the server has answered with success.
pub(super) struct Confirmation<'a> {
    pub call: &'a Call,
    pub request: Request,
    pub response: Response,
    /// When it was first sent.
    pub started: Instant,
}

impl Managed {
    /// Notes the object's addresses and follows any operation. Returns how to wait for the object.
    pub(super) async fn learn_address(
        &self,
        session: &Session<'_>,
        intent: &Value,
        confirmation: &Confirmation<'_>,
        progress: &mut Progress,
    ) -> Result<Patience, Failure> {
        let Confirmation {
            call,
            request,
            response,
            ..
        } = confirmation;
        progress.answer = self.answer_of(session, call, response);
        let so_far = self.fill_identity(intent, &progress.answer);
        let operation = self.operation_after(session, call, &so_far, request, response);
        let has_operation = matches!(operation, Ok(Some(_)));
        if let Ok(Some(operation)) = &operation
            && self.is_about(operation, call, &progress.answer)
        {
            progress.answer = Value::Null;
        }
        let is_deferred = has_operation || (response.status == 202 && progress.answer.is_null());
        let mut hints = self.hints_in(response, is_deferred);
        self.note_addresses(intent, &hints, progress);
        self.refuse_old(session, intent, confirmation, progress)
            .await?;

        let finished = match operation {
            Ok(Some(operation)) => {
                let watch = |answer: &Response, _: Option<&str>| {
                    hints.insert(0, self.identity_in_operation(answer));
                };
                operation.finish(session, watch).await
            }
            Ok(None) => Ok(()),
            Err(failure) => Err(failure),
        };
        self.note_addresses(intent, &hints, progress);
        if progress.addresses.is_empty() {
            let made = if finished.is_ok() {
                Made::Surely
            } else {
                Made::Perhaps
            };
            let Search::Found(object) = self.look_for_new(session, intent, made).await else {
                let failure = finished.err().unwrap_or_else(|| self.no_id(response));
                return Err(failure.coded(crate::rest::code::MAY_EXIST, UNLOCATED));
            };
            progress.addresses.push(self.fill_identity(intent, &object));
        }
        finished?;
        Ok(match response.status {
            202 => Patience {
                absent: Duration::MAX,
                is_accepted: !has_operation,
            },
            _ => Patience::VISIBLE_SOON,
        })
    }

    /// Whether the id in a create's `answer` is that of its operation, and not the object's.
    fn is_about(&self, operation: &Operation<'_>, call: &Call, answer: &Value) -> bool {
        let id = self
            .model
            .identity
            .last()
            .and_then(|name| text(answer.get(name)));
        let polls_the_object = call
            .poll
            .as_ref()
            .is_some_and(|poll| poll.id.is_none() && poll.from.is_empty());
        id.is_some_and(|id| operation.is_named(&id)) && !polls_the_object
    }

    /// What an answer tells of the identity other than in the object's own fields, best first.
    fn hints_in(&self, response: &Response, is_deferred: bool) -> Vec<Value> {
        let mut hints = Vec::new();
        hints.extend(
            response
                .link("location")
                .and_then(|url| self.identity_in_url(&url)),
        );
        if is_deferred {
            hints.push(self.identity_in_operation(response));
        }
        hints.extend(bare_id(response).map(|id| self.identity_from_id(&id)));
        hints
    }

    /// The server's spelling of the identity is tried first, and the user's after it.
    fn note_addresses(&self, intent: &Value, hints: &[Value], progress: &mut Progress) {
        let hinted = hints.iter().fold(intent.clone(), |values, hint| {
            self.fill_identity(&values, hint)
        });
        let answered = self.with_identity(&hinted, &progress.answer);
        let as_written = self.fill_identity(&hinted, &progress.answer);
        let mut addresses = vec![answered, as_written];
        addresses.dedup();
        addresses.retain(|address| self.is_addressed(address));
        progress.addresses = addresses;
    }

    /// Fails, and lets go of the object, if the answer is about one that was there before.
    async fn refuse_old(
        &self,
        session: &Session<'_>,
        intent: &Value,
        confirmation: &Confirmation<'_>,
        progress: &mut Progress,
    ) -> Result<(), Failure> {
        let Confirmation {
            call,
            response,
            started,
            ..
        } = confirmation;
        let Some(address) = progress.addresses.first() else {
            return Ok(());
        };
        let mut existed = call.existed.contains(&response.status);
        if !existed && !self.is_addressed(intent) {
            existed = self
                .is_old(session, address, &progress.answer, response, *started)
                .await;
        }
        if !existed || self.model.adopt {
            return Ok(());
        }
        let failure = self.already_exists(address);
        progress.addresses.clear();
        Err(failure)
    }

    /// Looks for the object a few times, since a list can lag behind a write.
    pub(super) async fn look_for_new(
        &self,
        session: &Session<'_>,
        intent: &Value,
        made: Made,
    ) -> Search {
        let looks = match made {
            Made::Surely => 8,
            Made::Perhaps | Made::Contested => 3,
        };
        let mut backoff = Backoff::for_polling();
        for look in 1..=looks {
            let search = self.look_once(session, intent, made).await;
            if !matches!(search, Search::Absent) || look == looks {
                return search;
            }
            if session.pause(backoff.pause()).await.is_err() {
                break;
            }
        }
        Search::Blind
    }

    /// Looks again after a pause, in which a list can catch up, or somebody else take the name.
    pub(super) async fn look_after(
        &self,
        session: &Session<'_>,
        intent: &Value,
        pause: Duration,
    ) -> Search {
        match session.pause(pause).await {
            Ok(()) => self.look_once(session, intent, Made::Contested).await,
            Err(_) => Search::Blind,
        }
    }

    /// Reads the address that the user chose, or else searches the list.
    async fn look_once(&self, session: &Session<'_>, intent: &Value, made: Made) -> Search {
        if !self.is_addressed(intent) {
            return self.search(session, intent, made).await;
        }
        match self.fetch(session, intent).await {
            Ok(Found::Present(seen))
                if !self.is_empty(&seen.value)
                    && (made != Made::Contested || self.is_as_intended(intent, &seen.value)) =>
            {
                Search::Found(intent.clone())
            }
            Ok(Found::Gone) => Search::Absent,
            _ => Search::Blind,
        }
    }

    fn no_id(&self, response: &Response) -> Failure {
        let detail = format!(
            "{} succeeded, but its answer gave no id, and no list showed a new object.",
            response.label
        );
        Failure::new(
            format!("The id of the new {} is not known", self.name),
            detail,
        )
    }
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
