//! The writes of one update: reads the object, sends the change, and tries other ways while the
//! server refuses or ignores a part of it.

use super::Managed;
use super::confirm::Taken;
use super::read::{Found, Seen};
use super::tactics::{Tactics, demanded};
use super::update::{Change, Updated};
use crate::rest::http::{Failure, Request, Response, Session};
use crate::rest::model::Call;
use crate::rest::settle;
use crate::rest::settle::observe::latest;
use crate::rest::settle::request::Body;
use crate::{Diagnostic, Value};

/// The most writes that one update makes, as it finds out how to clear an argument.
const MAX_WRITES: usize = 8;
/// How often an update starts over because someone else wrote first.
const MAX_CONFLICTS: usize = 2;

impl Managed {
    /// Succeeds if any write went through. What that did not achieve is warned about later.
    pub(super) async fn write_update(
        &self,
        session: &Session<'_>,
        change: Change<'_>,
        address: Value,
        updated: &mut Updated,
    ) -> Result<(), Failure> {
        let Some(call) = &self.model.update else {
            return Ok(());
        };
        let current = self.read_before(session, &address).await?;
        updated.before = current.value.clone();
        let mut writer = Writer {
            resource: self,
            session,
            call,
            change,
            tactics: Tactics::new(&self.root, self.model.create.as_ref(), call, change),
            address,
            current,
            if_match: call.if_match,
            conflicts: 0,
            refusal: None,
        };
        for _ in 0..MAX_WRITES {
            let is_worth_another = writer.attempt(updated).await?;
            if !is_worth_another {
                break;
            }
        }
        if updated.address.is_some() {
            return Ok(());
        }
        Err(match writer.refusal {
            Some(refusal) => self.with_remedy(refusal, change.intent),
            None => Failure::new(format!("{call} kept failing"), ""),
        })
    }

    fn with_remedy(&self, refusal: Failure, intent: &Value) -> Failure {
        let unset = demanded(&self.root, &refusal, intent);
        unset.iter().fold(refusal, |refusal, node| {
            refusal.note(&format!(
                "`{}` is not set. The API may demand it of every update.",
                node.name()
            ))
        })
    }

    async fn read_before(&self, session: &Session<'_>, address: &Value) -> Result<Seen, Failure> {
        match self.fetch(session, address).await? {
            Found::Present(seen) => Ok(seen),
            // A setting that was never made may have nothing to read.
            Found::Gone if self.model.create.is_none() => Ok(Seen::default()),
            Found::Gone => Err(Failure::new(
                format!("The {} no longer exists", self.name),
                "It was deleted after the plan was made. Plan again to create it anew.",
            )
            .absence()),
        }
    }

    /// The values for the call's templates and [`Call::always`]: the object's present address,
    /// what the user set, and for the rest, such as a revision, what the server has now.
    fn template_values(&self, change: Change<'_>, address: &Value, current: &Value) -> Value {
        let shown = settle::without_masks(self.root.shape(), current);
        settle::object(self.root.shape(), |node| {
            let sources = if node.identity {
                [address; 3]
            } else if node.is_secret() && !node.is_output() {
                // What a read shows of a secret may be a hash of it.
                [change.intent; 3]
            } else {
                [change.intent, &shown, change.prior]
            };
            let mut values = sources.into_iter().map(|source| source.get(node.name()));
            values
                .find(|value| !value.is_null() && value.is_known())
                .cloned()
                .unwrap_or_default()
        })
    }
}

/// What one attempt hands to the next.
struct Writer<'a> {
    resource: &'a Managed,
    session: &'a Session<'a>,
    call: &'a Call,
    change: Change<'a>,
    tactics: Tactics<'a>,
    address: Value,
    /// The latest read.
    current: Seen,
    if_match: bool,
    conflicts: usize,
    /// The one to report: the first, unless a later one has nothing to do with the body.
    refusal: Option<Failure>,
}

impl Writer<'_> {
    /// Sends one write. Returns whether another could do better.
    async fn attempt(&mut self, updated: &mut Updated) -> Result<bool, Failure> {
        let Self {
            resource,
            session,
            call,
            change,
            ..
        } = *self;
        let body = self.tactics.body(&self.current.value);
        let values = resource.template_values(change, &self.address, &self.current.value);
        let mut request = session.request(call, &values, body.entries.clone())?;
        if self.if_match
            && let Some(etag) = &self.current.etag
        {
            request.set_header("if-match", etag)?;
        }
        let response = session.send(request.clone()).await?;
        if !response.is_success() {
            return self.after_refusal(&body, &response).await;
        }
        if updated.address.is_none() {
            for path in &body.uncarried {
                session.context.report(uncarried(path, call));
            }
        }
        self.follow(&values, &request, &response, updated).await?;
        Ok(self
            .tactics
            .after_write(&self.current.value, &body, updated.write(change)))
    }

    /// Returns whether the refusal leaves another way to try.
    async fn after_refusal(&mut self, body: &Body, response: &Response) -> Result<bool, Failure> {
        let refusal = self.session.refusal(response);
        if response.status == 428 && !self.if_match {
            self.if_match = true;
            return Ok(true);
        }
        if matches!(response.status, 409 | 412) && self.conflicts < MAX_CONFLICTS {
            // If someone wrote in between, the body is made anew from what they left.
            let fresh = self
                .resource
                .read_before(self.session, &self.address)
                .await?;
            let was_stale = fresh.value != self.current.value || fresh.etag != self.current.etag;
            self.current = fresh;
            if was_stale {
                self.conflicts += 1;
                return Ok(true);
            }
        }
        if !matches!(response.status, 400 | 409 | 422 | 500) {
            self.refusal = Some(refusal);
            return Ok(false);
        }
        let has_another_way = self
            .tactics
            .after_refusal(&self.current.value, body, &refusal);
        self.refusal.get_or_insert(refusal);
        Ok(has_another_way)
    }

    /// Follows a write that went through until a read shows what came of it.
    async fn follow(
        &mut self,
        values: &Value,
        request: &Request,
        response: &Response,
        updated: &mut Updated,
    ) -> Result<(), Failure> {
        let Self {
            resource,
            session,
            call,
            change,
            ..
        } = *self;
        let answer = resource.answer_of(session, call, response);
        let addresses = resource.addresses_after(change, &self.address, &answer);
        updated.address = addresses.first().cloned();
        let operation = resource.operation_after(session, call, values, request, response)?;
        let taken = if let Some(operation) = operation {
            operation.finish(session, |_, _| {}).await?;
            Taken::Finished
        } else {
            updated.answer = latest(&resource.root, &updated.answer, &answer);
            match response.status {
                202 => Taken::Accepted,
                _ => Taken::AtOnce,
            }
        };
        self.current = resource
            .read_after(session, change, &addresses, taken, updated)
            .await?;
        if let Some(address) = &updated.address {
            self.address = address.clone();
        }
        Ok(())
    }
}

fn uncarried(path: &str, call: &Call) -> Diagnostic {
    let detail = format!(
        "{call} replaces the whole object, and the API does not show `{path}`, so there was no \
         value to send back. If it had one, the server may have cleared it. Set it in the \
         configuration to keep it."
    );
    Diagnostic::warning(format!("The update was sent without `{path}`")).detail(detail)
}
