//! Waits for an object to be there and ready after a write.

use std::time::{Duration, Instant};

use super::Managed;
use super::read::{Found, Seen};
use crate::Value;
use crate::rest::http::{Failure, Session};
use crate::rest::resolved::{Phase, Status};
use crate::rest::time::Backoff;

/// How to wait for an object after a write.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patience {
    /// How long it may be missing.
    pub absent: Duration,
    /// The write answered 202, and only the object can show when the work is done.
    pub is_accepted: bool,
}

impl Patience {
    /// For a new object, when the server did not say that it would take time.
    pub const VISIBLE_SOON: Self = Self {
        absent: Duration::from_secs(30),
        is_accepted: false,
    };
}

/// A read that found the object. The default stands for none yet, at the best guess.
#[derive(Default)]
pub(super) struct Sighting {
    /// Which of the addresses answered.
    pub index: usize,
    pub seen: Seen,
}

impl Managed {
    /// Reads until the object is there and its status is not pending. `last` keeps the latest
    /// read, whatever comes of the wait.
    pub(super) async fn await_ready(
        &self,
        session: &Session<'_>,
        addresses: &[Value],
        patience: Patience,
        last: &mut Sighting,
    ) -> Result<(), Failure> {
        let started = Instant::now();
        let mut backoff = Backoff::for_polling();
        loop {
            if let Some(sighting) = self.sight(session, addresses).await? {
                *last = sighting;
                if self.is_ready(&last.seen, patience)? {
                    return Ok(());
                }
            } else if started.elapsed() > patience.absent {
                return Err(self.unreadable(patience.absent));
            }
            if let Err(failure) = session.pause(backoff.pause()).await {
                return Err(match last.seen.status.as_deref() {
                    None | Some("") => failure,
                    Some(status) => {
                        failure.note(&format!("The object's status was still `{status}`."))
                    }
                });
            }
        }
    }

    /// Reads each address in turn, until one has the object.
    async fn sight(
        &self,
        session: &Session<'_>,
        addresses: &[Value],
    ) -> Result<Option<Sighting>, Failure> {
        let mut first_refusal = None;
        for (index, address) in addresses.iter().enumerate() {
            match self.fetch(session, address).await {
                Ok(Found::Present(seen)) => return Ok(Some(Sighting { index, seen })),
                Ok(Found::Gone) => {}
                // One of several guesses may be refused outright.
                Err(failure) if failure.status.is_some_and(|status| status < 500) => {
                    first_refusal.get_or_insert(failure);
                }
                Err(failure) => return Err(failure),
            }
        }
        first_refusal.map_or(Ok(None), Err)
    }

    /// Whether the object's status is past pending. One that says it has failed is an error.
    fn is_ready(&self, seen: &Seen, patience: Patience) -> Result<bool, Failure> {
        let status = seen.status.as_deref();
        let phase = match &self.model.wait {
            Some(wait) => Status::new(wait).phase(status),
            None if patience.is_accepted => crate::rest::operation::guess_phase(status),
            None => Phase::Ready,
        };
        if phase == Phase::Failed {
            return Err(Failure::new(
                format!("The {} is in a failed state", self.name),
                format!("Its status is `{}`.", status.unwrap_or_default()),
            ));
        }
        Ok(phase == Phase::Ready)
    }

    fn unreadable(&self, waited: Duration) -> Failure {
        let detail = format!(
            "The write succeeded, but {} did not find the object within {waited:?}.",
            self.model.read
        );
        Failure::new(format!("The {} cannot be read back", self.name), detail).absence()
    }
}
