//! The writes of one update. Each reads the object, sends its part of the change, tries other ways
//! while the server refuses or ignores some of that, and reads until it shows.

use std::time::Duration;

use tokio::time::Instant;

use super::addresses;
use super::attempts::Attempts;
use super::demanded;
use super::recovery::Shown;
use crate::Value;
use crate::rest::codec::Payload;
use crate::rest::http::{Failure, Response};
use crate::rest::model::Encoding;
use crate::rest::reconcile::observe::latest;
use crate::rest::reconcile::request::Body;
use crate::rest::reconcile::verdict::not_applied;
use crate::rest::reconcile::{self, AfterWrite, Change, Omissions, Private, has_mask, plan};
use crate::rest::resolved::{Call, Effect, Node, Write};
use crate::rest::resource::answer::Read;
use crate::rest::resource::known::Known;
use crate::rest::resource::remote::{Case, Remote, Sent};
use crate::rest::resource::wait::Wait;
use crate::rest::resource::{fingerprint, presence, warnings};
use crate::rest::time::Backoff;

/// The most attempts at one write, as it finds out what the server takes.
const MAX_ATTEMPTS: usize = 12;
/// How often a write starts over because someone else wrote first.
const MAX_CONFLICTS: usize = 2;
/// How long reads may lag behind a write that the server has confirmed.
const CONFIRMED_LAG: Duration = Duration::from_secs(15);
/// The same for any other write.
const LAG: Duration = Duration::from_millis(400);

/// What an update has come to so far.
#[derive(Default)]
pub(crate) struct Updated {
    /// Where the object is, once the server has accepted a write.
    pub address: Option<Value>,
    /// Where it may be instead, while no read has shown what came of a rename.
    pub other_address: Option<Value>,
    /// The read before the first write.
    pub before: Value,
    pub answer: Value,
    /// The read after the last.
    pub last: Option<Read>,
    pub omissions: Omissions,
}

impl Updated {
    pub fn note(&mut self, read: Read) {
        (self.address, self.other_address) = (Some(read.address.clone()), None);
        self.last = Some(read);
    }

    pub fn versions<'a>(&'a self, change: Change<'a>) -> AfterWrite<'a> {
        AfterWrite {
            configured: change.configured,
            planned: change.planned,
            prior: change.prior,
            before: &self.before,
            answer: &self.answer,
            after: self.last.as_ref().map_or(&Value::Null, |it| &it.object),
        }
    }
}

/// Makes `writes` in order, up to the first that does not go through. What one that did go through
/// has not achieved is warned about later.
pub(crate) async fn write_each(
    remote: &Remote<'_>,
    writes: &[&Write],
    change: Change<'_>,
    private: &Private,
    known: &Known,
    updated: &mut Updated,
) -> Result<(), Failure> {
    let (root, mut known) = (&remote.resource.root, known.clone());
    for (index, write) in writes.iter().enumerate() {
        // A write is not judged by what the others are to do.
        let mut planned = change.planned.clone();
        for node in plan::to_write(root, change).filter(|node| !write.sets(node)) {
            planned.set(node.name(), change.prior.get(node.name()));
        }
        let change = change.planning(&planned);
        if let Some(last) = &updated.last {
            known = known.as_found(last);
        }
        let current = presence::require(remote, &known).await?;
        if index == 0 {
            updated.before = current.object.clone();
        }
        let case = addresses::require_new_name_free(remote, &current, change).await?;
        let writer = Writer {
            remote,
            call: &write.call,
            change,
            attempts: Attempts::new(root, write, change, private),
            before: current.object.clone(),
            known: known.clone(),
            case,
            current,
            if_match: write.call.model.if_match || write.effect == Effect::Whole,
            conflicts: 0,
            uncleared: Vec::new(),
            went_through: false,
            refusal: None,
        };
        writer.run(updated).await?;
    }
    Ok(())
}

/// One write, and what each attempt at it hands to the next.
struct Writer<'a> {
    remote: &'a Remote<'a>,
    call: &'a Call,
    change: Change<'a>,
    attempts: Attempts<'a>,
    /// The read before the first attempt.
    before: Value,
    known: Known,
    /// How a list may spell the name after the write.
    case: Case,
    /// The latest read.
    current: Read,
    if_match: bool,
    conflicts: usize,
    /// What the last attempt that went through had no way to clear.
    uncleared: Vec<String>,
    went_through: bool,
    /// The one to report: the first, unless a later one has nothing to do with the body.
    refusal: Option<Failure>,
}

impl Writer<'_> {
    async fn run(mut self, updated: &mut Updated) -> Result<(), Failure> {
        for _ in 0..MAX_ATTEMPTS {
            let is_worth_another = self.attempt(updated).await?;
            if !is_worth_another {
                break;
            }
        }
        if self.went_through {
            let mut omissions = updated.omissions.clone();
            let write = AfterWrite {
                before: &self.before,
                ..updated.versions(self.change)
            };
            let overwritten = self.attempts.finish(&self.shown(), write, &mut omissions);
            updated.omissions = omissions;
            let overwritten = overwritten.iter().map(|it| warnings::overwritten(it));
            let uncleared = self.uncleared.iter().map(|it| warnings::not_cleared(it));
            for warning in overwritten.chain(uncleared) {
                self.remote.session.context.report(warning);
            }
            return Ok(());
        }
        let kept_failing = || Failure::new(format!("{} kept failing", self.call), "");
        let refusal = self.refusal.unwrap_or_else(kept_failing);
        let unset = demanded(&self.remote.resource.root, &refusal, self.change.configured);
        Err(unset.iter().fold(refusal, |refusal, node| {
            let name = node.name();
            refusal.note(&format!(
                "`{name}` is not set. The API may demand it of every update."
            ))
        }))
    }

    /// Sends one request. Returns whether another could do better.
    async fn attempt(&mut self, updated: &mut Updated) -> Result<bool, Failure> {
        let (session, call) = (&self.remote.session, self.call);
        let before = self.shown();
        let body = self.attempts.body(&before);
        let values = self.template_values();
        let mut request = session.request(call, &values, body.entries.clone())?;
        if let Some(etag) = self.current.etag.as_ref().filter(|_| self.if_match) {
            request.set_header("if-match", etag)?;
        }
        let (resource, address) = (self.remote.resource, &self.current.address);
        let mut targets = addresses::after_write(resource, address, self.change, &Value::Null);
        targets.retain(|it| it != address);
        updated.other_address = targets.into_iter().next();
        let sent = self.remote.write(call, &values, request).await?;
        if !sent.response.is_success() {
            updated
                .other_address
                .take_if(|_| !sent.response.leaves_doubt() && !sent.response.has_failed);
            return self.after_refusal(&body, &sent.response).await;
        }
        for path in body.left_out.iter().filter(|_| !self.went_through) {
            session.context.report(warnings::left_out(path, call));
        }
        self.went_through = true;
        self.uncleared.clone_from(&body.uncleared);
        self.follow(&sent, updated).await?;
        let mut write = updated.versions(self.change);
        write.before = &self.before;
        Ok(self
            .attempts
            .after_write([&before, &self.shown()], &body, write))
    }

    /// The latest read.
    fn shown(&self) -> Shown {
        let (resource, read) = (self.remote.resource, &self.current);
        let payload = Payload::find(&resource.root, &read.json, &resource.read.unwrap);
        let is_object = !read.shows_nothing && resource.read.model.encoding != Encoding::Bare;
        Shown {
            object: read.object.clone(),
            raw: payload
                .json()
                .filter(|_| is_object)
                .cloned()
                .unwrap_or_default(),
        }
    }

    /// The values for the call's templates and `always`: the object's present address, what the
    /// user set, and for the rest, such as a revision, what the server has now.
    fn template_values(&self) -> Value {
        let (shape, change) = (self.remote.resource.root.shape(), self.change);
        let shown = reconcile::without_masks(shape, &self.current.object);
        let is_shortened = |it: &Node| !it.shape().is_nested() && has_mask(shown.get(it.name()));
        reconcile::object(shape, |node| {
            let sources: &[&Value] = if node.identity {
                &[&self.current.address]
            } else if !node.is_output() && (node.is_secret() || is_shortened(node)) {
                // What a read shows of a secret may be a hash of it.
                &[change.configured]
            } else {
                &[change.configured, &shown, change.prior]
            };
            let mut values = sources.iter().map(|source| source.get(node.name()));
            let value = values.find(|value| !value.is_null() && value.is_known());
            value.cloned().unwrap_or_default()
        })
    }

    /// Returns whether the refusal leaves another way to try. A missing or stale precondition is
    /// ruled out first, since it says nothing about the body.
    async fn after_refusal(&mut self, body: &Body, response: &Response) -> Result<bool, Failure> {
        let refusal = self.remote.session.refusal(response);
        if response.status == 428 && !self.if_match {
            self.if_match = true;
            return Ok(true);
        }
        if matches!(response.status, 409 | 412) && self.conflicts < MAX_CONFLICTS {
            // If someone wrote in between, the body is made anew from what they left.
            let known = self.known.as_found(&self.current);
            let fresh = presence::require(self.remote, &known).await?;
            let was_stale = fresh.object != self.current.object || fresh.etag != self.current.etag;
            self.current = fresh;
            if was_stale {
                self.conflicts += 1;
                return Ok(true);
            }
        }
        // Some servers give an ETag only for caches, and can match none.
        let is_unasked = self.if_match && !self.call.model.if_match && self.current.etag.is_some();
        if matches!(response.status, 412 | 501) && is_unasked && self.conflicts == 0 {
            self.if_match = false;
            return Ok(true);
        }
        if !matches!(response.status, 400 | 409 | 422 | 500) {
            self.refusal = Some(refusal);
            return Ok(false);
        }
        let has_another_way = self.attempts.after_refusal(&self.shown(), body, &refusal);
        self.refusal.get_or_insert(refusal);
        Ok(has_another_way)
    }

    /// Follows a request that went through, until the object is ready and a read shows the change,
    /// or it is clear that none will.
    async fn follow(&mut self, sent: &Sent<'_>, updated: &mut Updated) -> Result<(), Failure> {
        let (remote, change, root) = (self.remote, self.change, &self.remote.resource.root);
        let answer = remote.answer_to(sent).object;
        let addresses =
            addresses::after_write(remote.resource, &self.current.address, change, &answer);
        (updated.address, updated.last) = (addresses.first().cloned(), None);
        updated.other_address = addresses.get(1).and(Some(self.current.address.clone()));
        let operation = remote.operation_after(sent)?;
        match &operation {
            Some(operation) => operation.finish(&remote.session, |_, _| {}).await?,
            None => updated.answer = latest(root, &updated.answer, &answer, &self.current.object),
        }
        let wait = Wait {
            absent: CONFIRMED_LAG,
            is_accepted: operation.is_none() && sent.response.status == 202,
            is_new: false,
            was_pending: false,
            case: self.case,
            fingerprint: self.current.fingerprint.clone(),
        };
        let missing_from = |after: &Value| {
            let unseen = Updated::default();
            let write = AfterWrite {
                before: &self.before,
                after,
                ..unseen.versions(change)
            };
            not_applied(root, write)
        };
        let is_in_answer = !updated.answer.is_null() && missing_from(&updated.answer).is_empty();
        let started = Instant::now();
        let mut backoff = Backoff::for_polling();
        loop {
            let mut last = None;
            let outcome = wait.until_ready(remote, &addresses, &mut last).await;
            if let Some(mut read) = last {
                // What this read does not show, the write may have changed.
                let mut known = wait.fingerprint.clone();
                (known.fields).retain(|field, it| {
                    it.is_empty() || read.fingerprint.fields.contains_key(field)
                });
                read.fingerprint = fingerprint::updated(&known, &read.fingerprint);
                self.current = read.clone();
                updated.note(read);
            }
            outcome?;
            let missing = missing_from(&self.current.object);
            let is_set = |node: &&Node| !change.planned.get(node.name()).is_null();
            let is_confirmed = match operation {
                // An operation also succeeds when it ignores one way to clear an argument.
                Some(_) => missing.iter().any(is_set),
                None => wait.is_accepted || is_in_answer,
            };
            let lag = if is_confirmed { CONFIRMED_LAG } else { LAG };
            if missing.is_empty() || started.elapsed() > lag {
                return Ok(());
            }
            remote.session.pause(backoff.pause()).await?;
        }
    }
}
