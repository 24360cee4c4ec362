//! One write. It sends its part of the change, and tries other ways while the server refuses or
//! ignores some of that.

use serde_json::Value as Json;

use super::addresses;
use super::attempts::Attempts;
use super::recovery::Shown;
use super::refusal::demanded;
use super::turn::Turn;
use super::updated::Updated;
use crate::Value;
use crate::rest::codec::{Payload, Writing, encode};
use crate::rest::http::{Failure, Request, Response};
use crate::rest::model::{Encoding, Method};
use crate::rest::reconcile::request::{Body, Entry};
use crate::rest::reconcile::{AfterWrite, Private};
use crate::rest::resolved::{Call, Effect, Node, Write};
use crate::rest::resource::precondition::Precondition;
use crate::rest::resource::{presence, warnings};
use crate::rest::session::Retries;

/// The most attempts at one write, as it finds out what the server takes.
const MAX_ATTEMPTS: usize = 12;
/// How often a write starts over because someone else wrote first.
const MAX_CONFLICTS: usize = 2;

/// One write, and what each attempt at it hands to the next.
pub(super) struct Writer<'a> {
    turn: Turn<'a>,
    call: &'a Call,
    is_setter: bool,
    /// The attributes, with the fields that this call has for them.
    root: &'a Node,
    attempts: Attempts<'a>,
    precondition: Precondition,
    retries: Retries<'a>,
    /// How often the object was busy, which says nothing of what the server takes.
    waits: usize,
    conflicts: usize,
    /// What the last attempt that went through had no way to clear.
    uncleared: Vec<String>,
    went_through: bool,
    /// The one to report: the first, unless a later one has nothing to do with the body.
    refusal: Option<Failure>,
}

impl<'a> Writer<'a> {
    pub fn new(turn: Turn<'a>, write: &'a Write, root: &'a Node, private: &'a Private) -> Self {
        Self {
            call: &write.call,
            is_setter: write.is_setter,
            root,
            attempts: Attempts::new(root, write, turn.change, private),
            // The read's ETag is that of the object, and a setter has an address of its own.
            precondition: Precondition::of(
                &write.call,
                write.effect == Effect::Whole && !write.is_setter,
            ),
            retries: Retries::new(turn.remote.session.connection),
            waits: 0,
            conflicts: 0,
            uncleared: Vec::new(),
            went_through: false,
            refusal: None,
            turn,
        }
    }

    pub async fn run(mut self, updated: &mut Updated) -> Result<(), Failure> {
        let mut attempts = 0;
        while attempts < MAX_ATTEMPTS + self.waits {
            attempts += 1;
            let is_worth_another = self.attempt(updated).await?;
            if !is_worth_another {
                break;
            }
        }
        if self.went_through {
            let mut omissions = updated.omissions.clone();
            let write = AfterWrite {
                before: &self.turn.before,
                ..updated.versions(self.turn.change)
            };
            let overwritten = self.attempts.finish(&self.shown(), write, &mut omissions);
            updated.omissions = omissions;
            let overwritten = overwritten.iter().map(|it| warnings::overwritten(it));
            let uncleared = self.uncleared.iter().map(|it| warnings::not_cleared(it));
            for warning in overwritten.chain(uncleared) {
                self.turn.remote.session.context.report(warning);
            }
            return Ok(());
        }
        let kept_failing = || Failure::new(format!("{} kept failing", self.call), "");
        let refusal = self.refusal.unwrap_or_else(kept_failing);
        let unset = demanded(self.root, &refusal, self.turn.change.configured);
        Err(unset.iter().fold(refusal, |refusal, node| {
            let name = node.name();
            refusal.note(&format!(
                "`{name}` is not set. The API may demand it of every update."
            ))
        }))
    }

    /// Sends one request. Returns whether another could do better.
    async fn attempt(&mut self, updated: &mut Updated) -> Result<bool, Failure> {
        let (session, call) = (&self.turn.remote.session, self.call);
        let before = self.shown();
        let body = self.attempts.body(&before);
        if self.is_idle(&body) {
            (self.went_through, self.uncleared) = (true, body.uncleared);
            return Ok(false);
        }
        let values = self.turn.template_values();
        let request = self.request(&body, &values)?;
        let (resource, address) = (self.turn.remote.resource, &self.turn.current.address);
        let mut targets = addresses::after_write(resource, address, self.turn.change, &Value::Null);
        targets.retain(|it| it != address);
        updated.other_address = targets.into_iter().next();
        let (remote, read) = (self.turn.remote, &self.turn.current);
        let sent = (self
            .precondition
            .write(remote, call, &values, request, read))
        .await?;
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
        self.turn.follow(&sent, true, updated).await?;
        let mut write = updated.versions(self.turn.change);
        write.before = &self.turn.before;
        Ok(self
            .attempts
            .after_write([&before, &self.shown()], &body, write))
    }

    /// The latest read.
    fn shown(&self) -> Shown {
        let (resource, read) = (self.turn.remote.resource, &self.turn.current);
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

    fn request(&self, body: &Body, values: &Value) -> Result<Request, Failure> {
        let (call, turn) = (self.call, &self.turn);
        let former = call.former_fields.iter().filter_map(|(name, field)| {
            let (shape, prior) = (self.root.child(name)?.shape(), turn.change.prior.get(name));
            (!prior.is_null())
                .then(|| Entry::unchanged(field, encode(shape, prior, Writing::Update)))
        });
        let entries = body.entries.iter().cloned().chain(former).collect();
        let mut request = turn.remote.session.request(call, values, entries)?;
        request.rests_on_read = true;
        // Such a verb starts its work anew each time.
        let is_verb = self.is_setter && call.model.method == Method::Post;
        request.repeatable = !is_verb || call.model.idempotency_header.is_some();
        Ok(request)
    }

    /// Whether a setter has nothing to say, as when there is no way to clear its argument.
    fn is_idle(&self, body: &Body) -> bool {
        let says_something = |entry: &Entry| {
            let is_empty = |json: &Json| json.as_object().is_some_and(|it| it.is_empty());
            let is_spread = entry.field.keys().is_empty();
            entry.changed && (entry.value.as_ref()).is_some_and(|it| !(is_spread && is_empty(it)))
        };
        let is_in_url = |it: &Node| {
            let own = self.turn.change.get(it.name());
            it.model.parameter && !it.identity && !own.planned.is_null() && own.planned != own.prior
        };
        self.is_setter
            && !body.entries.iter().any(says_something)
            && !self.root.declared().any(is_in_url)
    }

    /// Returns whether the refusal leaves another way to try. A busy or changed object is ruled out
    /// first, since that says nothing about the body.
    async fn after_refusal(&mut self, body: &Body, response: &Response) -> Result<bool, Failure> {
        let session = &self.turn.remote.session;
        let refusal = session.refusal(response);
        if session.outwait(&refusal, &mut self.retries).await? {
            self.waits += 1;
            self.read_again().await?;
            return Ok(true);
        }
        let may_be_stale = matches!(response.status, 409 | 412) && self.conflicts < MAX_CONFLICTS;
        if may_be_stale && self.read_again().await? {
            self.conflicts += 1;
            return Ok(true);
        }
        if !matches!(response.status, 400 | 409 | 422 | 500) || refusal.busy.is_some() {
            self.refusal = Some(refusal);
            return Ok(false);
        }
        let has_another_way = self.attempts.after_refusal(&self.shown(), body, &refusal);
        self.refusal.get_or_insert(refusal);
        Ok(has_another_way)
    }

    /// Returns whether someone wrote in between. The next body is made from what they left.
    async fn read_again(&mut self) -> Result<bool, Failure> {
        let known = self.turn.known.as_found(&self.turn.current);
        let fresh = presence::require(self.turn.remote, &known).await?;
        let before = std::mem::replace(&mut self.turn.current, fresh);
        Ok(!before.is_same_as(&self.turn.current))
    }
}
