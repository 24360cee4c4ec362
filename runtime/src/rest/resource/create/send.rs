//! Sends a create, and sends it again only where that should not make a second object.

use std::time::Instant;

use serde_json::Value as Json;

use super::Progress;
use super::discover::Confirmation;
use crate::Value;
use crate::rest::http::{Failure, Request, Session, placeholders};
use crate::rest::model::{Call, Method};
use crate::rest::resource::Managed;
use crate::rest::resource::existing::{Made, Search};
use crate::rest::resource::tactics::demanded;
use crate::rest::resource::wait::Patience;
use crate::rest::settle::request::{self, Entry};
use crate::rest::time::Backoff;

const IN_DOUBT: &str = "The server may have made the object all the same, so the request was not \
    repeated. Check before you apply again, and import the object if it is there.";

impl Managed {
    /// Sends the create, and learns where the object is and how to wait for it.
    pub(super) async fn send_create(
        &self,
        session: &Session<'_>,
        call: &Call,
        intent: &Value,
        progress: &mut Progress,
    ) -> Result<Patience, Failure> {
        let mut entries = request::for_create(&self.root, intent);
        let mut request = self.create_request(session, call, intent, &entries)?;
        if !self.is_addressed(intent) {
            self.take_census(session, intent).await;
        } else if !self.model.adopt {
            self.require_vacant(session, call, intent).await?;
        }

        let started = Instant::now();
        let mut backoff = Backoff::for_retries();
        let mut tries = 0;
        let response = loop {
            let (failure, asked) = match session.send(request.clone()).await {
                Ok(response) if response.is_success() => break response,
                Ok(response) => (session.refusal(&response), response.retry_after()),
                Err(failure) => (failure, None),
            };
            if self.add_demanded_nulls(&mut entries, &failure, intent) {
                request = self.create_request(session, call, intent, &entries)?;
                continue;
            }
            // After a resend, a refusal may be the work of an earlier try.
            if !failure.in_doubt && tries == 0 {
                return Err(failure);
            }
            let made = if tries > 0 {
                Made::Contested
            } else {
                self.made_despite(&failure)
            };
            let mut search = self.look_for_new(session, intent, made).await;
            if matches!(search, Search::Absent) && self.may_be_respelled(call, intent) {
                search = Search::Blind;
            }
            // A 503 says that the server did not act, but a gateway may say so wrongly.
            let may_resend =
                failure.status == Some(503) && !request.repeatable && tries < session.max_retries();
            if matches!(search, Search::Absent) && may_resend {
                let pause = asked.unwrap_or_default() + backoff.pause();
                search = self.look_after(session, intent, pause).await;
            }
            match search {
                Search::Found(object) => return self.recover(intent, &object, failure, progress),
                Search::Absent if may_resend => tries += 1,
                Search::Absent if failure.status.is_some() => return Err(failure),
                Search::Absent | Search::Blind => {
                    return Err(failure.coded(crate::rest::code::MAY_EXIST, IN_DOUBT));
                }
            }
        };
        let confirmation = Confirmation {
            call,
            request,
            response,
            started,
        };
        self.learn_address(session, intent, &confirmation, progress)
            .await
    }

    fn create_request(
        &self,
        session: &Session<'_>,
        call: &Call,
        intent: &Value,
        entries: &[Entry],
    ) -> Result<Request, Failure> {
        let is_put_in_place = call.method == Method::Put && self.is_addressed(intent);
        Ok(Request {
            creates: true,
            repeatable: call.idempotency_header.is_some() || is_put_in_place,
            ..session.request(call, intent, entries.to_vec())?
        })
    }

    /// A retry that was refused may have met somebody else's object, and with `adopt` nothing has
    /// shown that the address was free.
    fn made_despite(&self, failure: &Failure) -> Made {
        let is_refusal = failure
            .status
            .is_some_and(|status| status < 500 && status != 408);
        if is_refusal || self.model.adopt {
            Made::Contested
        } else {
            Made::Perhaps
        }
    }

    /// Whether the object could be under a slug of the name in the create's body, so that finding
    /// nothing under the name itself proves nothing.
    fn may_be_respelled(&self, call: &Call, intent: &Value) -> bool {
        let in_url = placeholders(call);
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let mut in_body = self
            .model
            .identity
            .iter()
            .filter(|it| !in_url.contains(&it.as_str()));
        self.is_addressed(intent)
            && in_body.any(|it| {
                intent
                    .get(it)
                    .as_str()
                    .is_some_and(|name| !name.chars().all(is_plain))
            })
    }

    /// Takes on the `object` that a create made in spite of its `failure`.
    fn recover(
        &self,
        intent: &Value,
        object: &Value,
        failure: Failure,
        progress: &mut Progress,
    ) -> Result<Patience, Failure> {
        progress.addresses.push(self.fill_identity(intent, object));
        // Whatever only the lost answer held is gone, so the user has to decide.
        if self.issues_secrets() || failure.status == Some(500) {
            return Err(failure);
        }
        Ok(Patience::VISIBLE_SOON)
    }

    /// Some servers demand a field that may be null, though their descriptions do not. A
    /// configuration has no way to send that null. Returns whether there was such a field.
    fn add_demanded_nulls(
        &self,
        entries: &mut Vec<Entry>,
        refusal: &Failure,
        intent: &Value,
    ) -> bool {
        let count = entries.len();
        for node in demanded(&self.root, refusal, intent) {
            let is_sent = entries.iter().any(|entry| entry.field == node.create);
            if node.model.nullable && !node.model.update_only && !is_sent {
                entries.push(Entry {
                    field: node.create.clone(),
                    value: Some(Json::Null),
                    changed: true,
                    exists: false,
                });
            }
        }
        entries.len() > count
    }

    fn issues_secrets(&self) -> bool {
        let nodes = self.root.descendants();
        nodes
            .iter()
            .any(|node| node.is_output() && node.is_secret())
    }
}
