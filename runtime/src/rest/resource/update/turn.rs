//! One call's turn in an update: what it is to do, and what follows each of its requests.

use std::time::Duration;

use tokio::time::Instant;

use super::addresses;
use super::updated::Updated;
use crate::Value;
use crate::rest::http::{Cause, Failure};
use crate::rest::reconcile::observe::latest;
use crate::rest::reconcile::verdict::not_applied;
use crate::rest::reconcile::{self, AfterWrite, Change, has_mask};
use crate::rest::resolved::Node;
use crate::rest::resource::answer::Read;
use crate::rest::resource::fingerprint;
use crate::rest::resource::known::Known;
use crate::rest::resource::remote::{Case, Remote, Sent};
use crate::rest::resource::wait::Wait;
use crate::rest::time::Backoff;

/// How long reads may lag behind a write that the server has confirmed.
const CONFIRMED_LAG: Duration = Duration::from_secs(15);
/// The same for any other write.
const LAG: Duration = Duration::from_millis(400);

pub(super) struct Turn<'a> {
    pub remote: &'a Remote<'a>,
    /// Its own part of the change.
    pub change: Change<'a>,
    /// The read before its first request.
    pub before: Value,
    pub known: Known,
    /// How a list may spell the name after it.
    pub case: Case,
    /// The latest read.
    pub current: Read,
    /// It is the update itself. Any other call may answer with a job, or with another object.
    pub answers_with_object: bool,
}

impl Turn<'_> {
    /// The values for a call's templates and `always`: the object's present address, what the
    /// user set, and for the rest, such as a revision, what the server has now.
    pub fn template_values(&self) -> Value {
        let (shape, change) = (self.remote.resource.root.shape(), self.change);
        let shown = reconcile::without_masks(shape, &self.current.object);
        let is_shortened = |it: &Node| !it.shape().is_nested() && has_mask(shown.get(it.name()));
        reconcile::object(shape, |node| {
            // What a read shows of a secret may be a hash of it.
            let is_users = node.model.modifier || node.is_secret() || is_shortened(node);
            let sources: &[&Value] = if node.identity {
                &[&self.current.address]
            } else if !node.is_output() && is_users {
                &[change.configured]
            } else {
                &[change.configured, &shown, change.prior]
            };
            let mut values = sources.iter().map(|source| source.get(node.name()));
            let value = values.find(|value| !value.is_null() && value.is_known());
            value.cloned().unwrap_or_default()
        })
    }

    /// Follows a request that went through, until the object is ready. After the turn's last, it
    /// goes on until a read shows the change, or it is clear that none will.
    pub async fn follow(
        &mut self,
        sent: &Sent<'_>,
        is_last: bool,
        updated: &mut Updated,
    ) -> Result<(), Failure> {
        let (remote, change, root) = (self.remote, self.change, &self.remote.resource.root);
        let answer = match self.answers_with_object {
            true => remote.answer_to(sent).object,
            false => Value::Null,
        };
        let addresses =
            addresses::after_write(remote.resource, &self.current.address, change, &answer);
        (updated.address, updated.last) = (addresses.first().cloned(), None);
        updated.other_address = addresses.get(1).and(Some(self.current.address.clone()));
        let operation = remote.operation_after(sent)?;
        match &operation {
            Some(operation) => {
                let outcome = operation.finish(&remote.session, |_, _| {}).await;
                outcome.map_err(|failure| self.of_job(failure))?;
            }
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
        updated.is_confirmed = !wait.is_accepted;
        let is_in_answer = !answer.is_null() && self.missing_from(&updated.answer).is_empty();
        let started = Instant::now();
        let mut backoff = Backoff::for_polling();
        loop {
            self.read_when_ready(&wait, &addresses, updated).await?;
            let missing = self.missing_from(&self.current.object);
            let is_set = |node: &&Node| !change.planned.get(node.name()).is_null();
            let is_confirmed = match operation {
                // An operation also succeeds when it ignores one way to clear an argument.
                Some(_) => missing.iter().any(is_set),
                None => wait.is_accepted || is_in_answer,
            };
            let lag = if is_confirmed { CONFIRMED_LAG } else { LAG };
            if !is_last || missing.is_empty() || started.elapsed() > lag {
                return Ok(());
            }
            remote.session.pause(backoff.pause()).await?;
        }
    }

    /// A job of `changes` that fails says nothing against the object itself.
    fn of_job(&self, failure: Failure) -> Failure {
        match failure.cause {
            Cause::Object if !self.answers_with_object => failure.caused(Cause::Call),
            _ => failure,
        }
    }

    async fn read_when_ready(
        &mut self,
        wait: &Wait,
        addresses: &[Value],
        updated: &mut Updated,
    ) -> Result<(), Failure> {
        let mut last = None;
        let outcome = wait.until_ready(self.remote, addresses, &mut last).await;
        if let Some(mut read) = last {
            // What this read does not show, the write may have changed.
            let mut known = wait.fingerprint.clone();
            (known.fields)
                .retain(|field, it| it.is_empty() || read.fingerprint.fields.contains_key(field));
            read.fingerprint = fingerprint::updated(&known, &read.fingerprint);
            self.current = read.clone();
            updated.note(read);
        }
        outcome
    }

    /// The arguments that were to change, and that `after` does not show so.
    fn missing_from(&self, after: &Value) -> Vec<&Node> {
        let unseen = Updated::default();
        let write = AfterWrite {
            before: &self.before,
            after,
            ..unseen.versions(self.change)
        };
        not_applied(&self.remote.resource.root, write)
    }
}
