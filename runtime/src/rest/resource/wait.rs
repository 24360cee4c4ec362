//! Waits for an object to be there and ready after a write.

use std::time::Duration;

use tokio::time::Instant;

use super::answer::Read;
use super::fingerprint::Comparison;
use super::known::Known;
use super::presence::{self, Presence};
use super::remote::{Case, Remote};
use super::warnings;
use crate::Value;
use crate::rest::http::{Cause, Failure};
use crate::rest::reconcile::Fingerprint;
use crate::rest::resolved::{Phase, Resource};
use crate::rest::time::Backoff;

/// How long a status is watched that may be waiting for a person.
const AWAITING: Duration = Duration::from_secs(10);
/// The same where the model knows that it can end in failure.
const AWAITING_OUTCOME: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, Default)]
pub(super) struct Wait {
    /// How long the object may be missing.
    pub absent: Duration,
    /// The write answered 202, and only the object can show when the work is done.
    pub is_accepted: bool,
    /// The write made it, so its status is that write's doing, and permissions may have yet to
    /// spread.
    pub is_new: bool,
    /// The write's answer showed it at work.
    pub was_pending: bool,
    pub case: Case,
    /// Tells it from another object at one of the addresses.
    pub fingerprint: Fingerprint,
}

impl Wait {
    /// How long a new object may be missing or unreadable, unless the server said that it would
    /// take time.
    pub const VISIBLE_SOON: Duration = Duration::from_secs(30);

    pub fn for_new_object() -> Self {
        Self {
            absent: Self::VISIBLE_SOON,
            is_new: true,
            ..Self::default()
        }
    }

    /// Reads until the object is at one of `addresses`, and its status is not pending. `last` is
    /// the latest read, whatever comes of the wait.
    pub async fn until_ready(
        &self,
        remote: &Remote<'_>,
        addresses: &[Value],
        last: &mut Option<Read>,
    ) -> Result<(), Failure> {
        let (started, session) = (Instant::now(), &remote.session);
        let (mut answered, mut backoff) = (started, Backoff::for_polling());
        let mut was_pending = self.was_pending || self.is_accepted;
        loop {
            let pause = backoff.pause();
            let has_time = pause * 2 < session.time_left();
            match self.read_any(remote, addresses).await {
                Ok(Some(read)) => {
                    let status = last.insert(read).status.as_deref();
                    let progress = self.progress(remote.resource, status, was_pending)?;
                    if is_over(remote, progress, status, started.elapsed(), has_time) {
                        return Ok(());
                    }
                    was_pending = true;
                    answered = Instant::now();
                }
                Ok(None) if answered.elapsed() > self.absent => {
                    // A gateway's 404 says nothing against the object.
                    let known = Known::only_at(&addresses[0]);
                    if !matches!(presence::find(remote, &known).await?, Presence::Here(_)) {
                        return Err(self.unreadable(remote.resource));
                    }
                }
                Ok(None) => {}
                Err(failure) => {
                    let may_pass = self.is_new
                        && matches!(failure.cause, Cause::Call | Cause::ShortList)
                        && has_time;
                    if !may_pass || answered.elapsed() > Self::VISIBLE_SOON {
                        return Err(failure);
                    }
                }
            }
            if let Err(failure) = session.wait_for_object(pause).await {
                return Err(match last.as_ref().and_then(|it| it.status.as_deref()) {
                    None | Some("") => failure,
                    Some(status) => {
                        failure.note(&format!("The object's status was still `{status}`."))
                    }
                });
            }
        }
    }

    /// How far `status` says that the object has come; nothing, if it may be waiting for a person.
    /// One that says that it has failed is an error.
    fn progress(
        &self,
        resource: &Resource,
        status: Option<&str>,
        was_pending: bool,
    ) -> Result<Option<Phase>, Failure> {
        let stated = resource.wait.as_ref();
        let is_listed =
            stated.is_some_and(|it| !it.model.pending.is_empty() || !it.model.ready.is_empty());
        let guess = status.map_or(Some(Phase::Ready), Phase::guess);
        // An `error` that no work has led to may be about something that the object watches.
        let blames_the_write =
            was_pending || status.is_some_and(|it| it.to_lowercase().contains("fail"));
        let has_failed = guess == Some(Phase::Failed) && self.is_new && blames_the_write;
        let knows_only_pending =
            stated.is_some_and(|it| it.model.ready.is_empty() && it.model.failed.is_empty());
        let phase = match stated.map(|it| it.phase(status)) {
            Some(Phase::Ready) if knows_only_pending && has_failed => guess,
            Some(phase) if is_listed || phase == Phase::Failed => Some(phase),
            _ if self.is_accepted => guess.or(Some(Phase::Pending)),
            _ if !self.is_new || (guess == Some(Phase::Failed) && !blames_the_write) => {
                Some(Phase::Ready)
            }
            _ => guess,
        };
        if phase == Some(Phase::Failed) {
            let summary = format!("The {} is in a failed state", resource.name);
            let detail = format!("Its status is `{}`.", status.unwrap_or_default());
            return Err(Failure::new(summary, detail).caused(Cause::Object));
        }
        Ok(phase)
    }

    fn unreadable(&self, Resource { name, read, .. }: &Resource) -> Failure {
        let waited = self.absent;
        let detail =
            format!("The write succeeded, but {read} did not find the object within {waited:?}.");
        Failure::new(format!("The {name} cannot be read back"), detail).caused(Cause::Object)
    }

    /// Reads each address in turn, until one has the object. One with another fingerprint will do
    /// only if no other does, since a write may give an object a new one.
    async fn read_any(
        &self,
        remote: &Remote<'_>,
        addresses: &[Value],
    ) -> Result<Option<Read>, Failure> {
        let (mut first_refusal, mut changed) = (None, None);
        for address in addresses {
            match remote.look(address, self.case).await.map(|it| it.object()) {
                Ok(Some(read)) if Comparison::of(&self.fingerprint, &read.fingerprint).allows() => {
                    return Ok(Some(read));
                }
                Ok(read) => changed = changed.or(read),
                // One of several guesses may be refused outright.
                Err(failure) if failure.status.is_some_and(|status| status < 500) => {
                    first_refusal.get_or_insert(failure);
                }
                Err(failure) => return Err(failure),
            }
        }
        first_refusal.map_or(Ok(changed), Err)
    }
}

/// Whether to stop waiting. A status that may be a wait for a person is given only so long.
fn is_over(
    remote: &Remote<'_>,
    progress: Option<Phase>,
    status: Option<&str>,
    waited: Duration,
    has_time: bool,
) -> bool {
    match (progress, &remote.resource.wait) {
        (Some(phase), _) => phase == Phase::Ready,
        (None, None) => waited > AWAITING || !has_time,
        (None, Some(_)) if waited > AWAITING_OUTCOME => {
            let warning = warnings::still_pending(remote.resource, status.unwrap_or_default());
            remote.session.context.report(warning);
            true
        }
        (None, Some(_)) => false,
    }
}
