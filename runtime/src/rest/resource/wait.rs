//! Waits for an object to be there and ready after a write.

use std::time::Duration;

use tokio::time::Instant;

use super::answer::Read;
use super::remote::Remote;
use crate::Value;
use crate::rest::http::Failure;
use crate::rest::resolved::{Phase, Resource};
use crate::rest::session::guess_phase;
use crate::rest::time::Backoff;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wait {
    /// How long the object may be missing.
    pub absent: Duration,
    /// The write answered 202, and only the object can show when the work is done.
    pub is_accepted: bool,
}

/// The latest read of a wait. The default stands for none yet, at the likeliest address.
#[derive(Default)]
pub(super) struct LastRead {
    /// Which of the addresses answered.
    pub index: usize,
    pub read: Read,
}

impl Wait {
    /// For a new object, when the server did not say that it would take time.
    pub const VISIBLE_SOON: Self = Self {
        absent: Duration::from_secs(30),
        is_accepted: false,
    };

    /// Reads until the object is at one of `addresses`, and its status is not pending. `last` is
    /// kept up, whatever comes of the wait.
    pub async fn until_ready(
        self,
        remote: &Remote<'_>,
        addresses: &[Value],
        last: &mut LastRead,
    ) -> Result<(), Failure> {
        let started = Instant::now();
        let mut backoff = Backoff::for_polling();
        loop {
            if let Some(found) = read_any(remote, addresses).await? {
                *last = found;
                if self.is_ready(remote.resource, last.read.status.as_deref())? {
                    return Ok(());
                }
            } else if started.elapsed() > self.absent {
                return Err(self.unreadable(remote.resource));
            }
            if let Err(failure) = remote.session.pause(backoff.pause()).await {
                return Err(match last.read.status.as_deref() {
                    None | Some("") => failure,
                    Some(status) => {
                        failure.note(&format!("The object's status was still `{status}`."))
                    }
                });
            }
        }
    }

    /// Whether `status` is past pending. One that says that the object has failed is an error.
    fn is_ready(self, resource: &Resource, status: Option<&str>) -> Result<bool, Failure> {
        let phase = match &resource.wait {
            Some(wait) => wait.phase(status),
            None if self.is_accepted => guess_phase(status),
            None => Phase::Ready,
        };
        if phase == Phase::Failed {
            return Err(Failure::new(
                format!("The {} is in a failed state", resource.name),
                format!("Its status is `{}`.", status.unwrap_or_default()),
            ));
        }
        Ok(phase == Phase::Ready)
    }

    fn unreadable(self, Resource { name, read, .. }: &Resource) -> Failure {
        let waited = self.absent;
        let detail =
            format!("The write succeeded, but {read} did not find the object within {waited:?}.");
        Failure::new(format!("The {name} cannot be read back"), detail).absence()
    }
}

/// Reads each address in turn, until one has the object.
async fn read_any(remote: &Remote<'_>, addresses: &[Value]) -> Result<Option<LastRead>, Failure> {
    let mut first_refusal = None;
    for (index, address) in addresses.iter().enumerate() {
        match remote.read(address).await {
            Ok(Some(read)) => return Ok(Some(LastRead { index, read })),
            Ok(None) => {}
            // One of several guesses may be refused outright.
            Err(failure) if failure.status.is_some_and(|status| status < 500) => {
                first_refusal.get_or_insert(failure);
            }
            Err(failure) => return Err(failure),
        }
    }
    first_refusal.map_or(Ok(None), Err)
}
