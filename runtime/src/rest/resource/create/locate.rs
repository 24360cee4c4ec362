//! Learns where a new object is: from the create's answer, from its operation, or by a search.

use std::time::{Duration, SystemTime};

use serde_json::Value as Json;

use super::age;
use super::rivals::Ticket;
use super::search::{Certainty, Found, Search};
use crate::Value;
use crate::rest::code;
use crate::rest::codec::text;
use crate::rest::http::{Failure, Response};
use crate::rest::reconcile::Fingerprint;
use crate::rest::resolved::{Call, Phase, Resource};
use crate::rest::resource::answer::Read;
use crate::rest::resource::identity::Identity;
use crate::rest::resource::known::Known;
use crate::rest::resource::remote::{Remote, Sent};
use crate::rest::resource::vacancy::already_exists;
use crate::rest::resource::wait::Wait;
use crate::rest::resource::{census, witness};
use crate::rest::session::Operation;

const UNLOCATED: &str = "The object may exist without being in state, or the request may have \
    changed an older one. Check before you apply again, and import it if it is there.";

const BY_AGE: &str = "Its creation time is from before the request. If that field dates something \
    else, then this create has made it: import it, and give the field `role: none` in the \
    provider's tfgen.yaml.";

/// What a create has told of its object so far.
#[derive(Default)]
pub(super) struct Created {
    /// Where it may be, best guess first. Empty until it is known to exist somewhere.
    pub addresses: Vec<Value>,
    /// The object in the answer.
    pub answer: Value,
    fingerprint: Fingerprint,
    /// The latest read of it.
    pub last: Option<Read>,
    /// The address that a look before the create found free.
    pub free: Option<Value>,
    /// The address of an object whose name differs only in case, and that was there before.
    pub near: Option<Value>,
    /// Something has shown that it was not there before.
    pub is_new: bool,
    /// The API has said that it made it, or a search has found it whole.
    pub is_confirmed: bool,
    /// The calls of `after_create` have all been made.
    pub is_followed_up: bool,
    /// When the create was sent, by the server's clock.
    pub sent_at: Option<SystemTime>,
    /// The whole list lacked it before.
    was_unlisted: bool,
    /// Nothing better than its creation time says whether it is new.
    is_judged_by_age: bool,
}

impl Created {
    /// Takes in a create that succeeded, and follows any operation. Returns how to wait for the
    /// object.
    pub async fn locate(
        &mut self,
        remote: &Remote<'_>,
        mut sent: Sent<'_>,
        mut ticket: Option<Ticket<'_>>,
    ) -> Result<Wait, Failure> {
        let (identity, configured) = (remote.identity(), &sent.values.clone());
        let mut answer = remote.answer_to(&sent);
        sent.values = identity.fill(configured, &answer.object);
        let (operation, response) = (remote.operation_after(&sent), &sent.response);
        let has_operation = matches!(operation, Ok(Some(_)));
        if let Ok(Some(operation)) = &operation
            && is_about(remote.resource, operation, sent.call, &answer.object)
        {
            answer = Read::default();
        }
        let was_pending = (answer.status.as_deref())
            .is_some_and(|it| matches!(Phase::guess(it), None | Some(Phase::Pending)));
        (self.answer, self.fingerprint) = (answer.object, answer.fingerprint);
        self.is_confirmed = true;
        let is_deferred = has_operation || (response.status == 202 && self.answer.is_null());
        let mut hints = hints_in(identity, response, is_deferred);
        // Before any failure is passed on, so that the id reaches state all the same.
        self.note_addresses(remote, configured, &hints, &sent)
            .await?;
        self.refuse_if_older(remote, &self.fingerprint.clone())
            .await?;
        ticket.take_if(|_| !self.addresses.is_empty());

        let finished = match operation {
            Ok(Some(operation)) => {
                let watch = |answer: &Response, _: Option<&str>| {
                    hints.insert(0, identity.in_operation(answer))
                };
                operation.finish(&remote.session, watch).await
            }
            other => other.map(drop),
        };
        self.note_addresses(remote, configured, &hints, &sent)
            .await?;
        if self.addresses.is_empty() {
            let unlocated = finished.clone().err();
            self.search(remote, configured, ticket.as_ref(), unlocated, response)
                .await?;
        }
        finished?;
        let mut wait = Wait::for_new_object();
        wait.was_pending = was_pending;
        if response.status == 202 {
            (wait.absent, wait.is_accepted) = (Duration::MAX, !has_operation);
        }
        Ok(wait)
    }

    /// Looks for an object whose id no answer has given. `failure` is that of its operation.
    async fn search(
        &mut self,
        remote: &Remote<'_>,
        configured: &Value,
        ticket: Option<&Ticket<'_>>,
        failure: Option<Failure>,
        response: &Response,
    ) -> Result<(), Failure> {
        let (certainty, lag) = match failure {
            None => (Certainty::Certain, Wait::VISIBLE_SOON),
            Some(_) => (Certainty::Possible, Duration::from_secs(1)),
        };
        let search = Search {
            remote,
            configured,
            certainty,
            ticket,
            sent_at: self.sent_at,
        };
        let Found::Object(read) = search.for_up_to(lag).await else {
            let failure = failure.unwrap_or_else(|| no_id(remote.resource, response));
            return Err(failure.coded(code::MAY_EXIST, UNLOCATED));
        };
        self.note_found(remote, configured, *read);
        Ok(())
    }

    /// Takes in the object that a search has found.
    pub fn note_found(&mut self, remote: &Remote<'_>, configured: &Value, read: Read) {
        self.addresses = vec![remote.identity().fill(configured, &read.address)];
        (self.last, self.is_new) = (Some(read), true);
    }

    /// The fingerprint in the answer. Only a read says how the object shows its key.
    pub fn answered_fingerprint(&self) -> Fingerprint {
        Fingerprint {
            key: None,
            ..self.fingerprint.clone()
        }
    }

    /// The server's spelling of the identity is tried first, and the user's after it.
    async fn note_addresses(
        &mut self,
        remote: &Remote<'_>,
        configured: &Value,
        hints: &[Value],
        sent: &Sent<'_>,
    ) -> Result<(), Failure> {
        let (identity, before) = (remote.identity(), self.addresses.first().cloned());
        let hinted = hints.iter().fold(configured.clone(), |values, hint| {
            identity.fill(&values, hint)
        });
        self.addresses = vec![
            identity.overwrite(&hinted, &self.answer),
            identity.fill(&hinted, &self.answer),
        ];
        self.addresses.dedup();
        self.addresses.retain(|it| identity.is_address(it));
        match self.addresses.first().cloned() {
            Some(address) if before.as_ref() != Some(&address) => {
                self.claim(remote, &address, sent).await
            }
            _ => Ok(()),
        }
    }

    /// Claims the object that a create has answered with, unless it was there before. The evidence
    /// counts in this order: a look at its address, the census, the status, and last its age.
    async fn claim(
        &mut self,
        remote: &Remote<'_>,
        address: &Value,
        sent: &Sent<'_>,
    ) -> Result<(), Failure> {
        let (status, identity) = (sent.response.status, remote.identity());
        let is_at = |other: &Option<Value>| {
            other
                .as_ref()
                .is_some_and(|it| identity.import_id(it) == identity.import_id(address))
        };
        let was_free = is_at(&self.free);
        let is_news = census::claim(remote, address, &self.fingerprint, status == 201).await;
        // The id in a 202 may be an operation's.
        let was_listed = is_news == Some(false) && !was_free && status != 202;
        if sent.call.model.existed.contains(&status) || was_listed || is_at(&self.near) {
            return self.let_go(remote, None);
        }
        self.was_unlisted = is_news == Some(true);
        self.is_judged_by_age = !was_free && status != 201;
        self.is_new |= self.was_unlisted || !self.is_judged_by_age;
        Ok(())
    }

    /// Fails, and lets go of the object, if it was made before the create was sent.
    pub async fn refuse_if_older(
        &mut self,
        remote: &Remote<'_>,
        object: &Fingerprint,
    ) -> Result<(), Failure> {
        let skew = if self.is_new {
            age::SKEW_IF_UNLISTED
        } else {
            age::SKEW
        };
        let is_older = age::is_older(object, self.sent_at, skew).filter(|_| self.is_judged_by_age);
        self.is_new |= is_older == Some(false);
        if is_older != Some(true) {
            return Ok(());
        }
        // A list may hide some objects. But one that it shows only now is new, whatever its time says.
        let known = Known::only_at(&self.addresses[0]);
        if self.was_unlisted && witness::is_listed(remote, &known).await == Some(true) {
            self.is_judged_by_age = false;
            return Ok(());
        }
        self.let_go(remote, Some(BY_AGE))
    }

    fn let_go(&mut self, remote: &Remote<'_>, note: Option<&str>) -> Result<(), Failure> {
        if remote.resource.model.adopt {
            return Ok(());
        }
        let failure = already_exists(remote, &self.addresses[0]);
        (self.addresses, self.last) = (Vec::new(), None);
        let failure = failure.coded(code::WAS_THERE, "The request may have changed it.");
        Err(failure.note(note.unwrap_or_default()))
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
