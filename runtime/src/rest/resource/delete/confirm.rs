//! The reads that end a delete.

use std::mem;
use std::time::Duration;

use tokio::time::Instant;

use super::aftermath::{self, Aftermath};
use crate::rest::http::{Cause, Failure};
use crate::rest::resource::answer::Read;
use crate::rest::resource::known::Known;
use crate::rest::resource::presence::{self, Presence};
use crate::rest::resource::remote::{Remote, Sight};
use crate::rest::resource::{vacancy, witness};
use crate::rest::time::Backoff;

/// How long an object may read just as before, after a delete that did not say it would take time.
const LAG: Duration = Duration::from_secs(30);

/// What one call of a delete came to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Done,
    /// It answered 202, and only the object can show when the work is done.
    Accepted,
    AlreadyGone,
}

/// Reads until the object is gone, or says that it is. One that reads as `before` stays in state.
pub(super) async fn confirm(
    remote: &Remote<'_>,
    known: &Known,
    before: &Read,
    outcome: Outcome,
) -> Result<(), Failure> {
    let (resource, session) = (remote.resource, &remote.session);
    let (mut since, mut backoff) = (Instant::now(), Backoff::for_polling());
    let (mut was_leaving, mut has_probed) = (false, false);
    while outcome != Outcome::AlreadyGone
        && let Some(read) = remains(remote, known, before, was_leaving).await?
    {
        match aftermath::of(resource, before, &read, session.connection.now()) {
            Aftermath::Deleted => break,
            Aftermath::Retired if !before.json.is_null() => break,
            Aftermath::Failed => {
                let summary = format!("Deleting the {} failed", resource.name);
                let status = read.status.unwrap_or_default();
                return Err(Failure::new(summary, format!("Its status is `{status}`.")));
            }
            Aftermath::Leaving => (since, was_leaving) = (Instant::now(), true),
            _ if !mem::replace(&mut has_probed, true)
                && vacancy::is_any_names_answer(remote, &read).await =>
            {
                break;
            }
            _ if outcome == Outcome::Done && since.elapsed() > LAG => {
                // An API may keep what it has deleted for whoever has the id, and list it no more.
                let is_kept = read.object != before.object
                    && witness::is_listed(remote, known).await == Some(false);
                return if is_kept {
                    Ok(())
                } else {
                    Err(still_there(remote))
                };
            }
            _ => {}
        }
        let paused = session.pause(backoff.pause()).await;
        paused
            .map_err(|failure| failure.note("The object was still there, and stays in state."))?;
    }
    Ok(())
}

/// The object, unless a read agrees with the delete that it is gone.
async fn remains(
    remote: &Remote<'_>,
    known: &Known,
    before: &Read,
    was_leaving: bool,
) -> Result<Option<Read>, Failure> {
    match remote.look(&known.address, known.case).await {
        Ok(Sight::Object(read)) => {
            let has_emptied = read.shows_nothing && !before.shows_nothing;
            let is_succeeded = known.compare(&read).differing.len() > 1;
            Ok((!has_emptied && !is_succeeded).then_some(*read))
        }
        // After a long wait, the delete's own answer no longer vouches for the way to the API.
        Ok(Sight::Missing(answer)) if was_leaving || !answer.is_in_apis_voice() => {
            Ok(match presence::find(remote, known).await {
                Ok(Presence::Here(read)) => Some(*read),
                Err(failure) if was_leaving => return Err(failure),
                _ => None,
            })
        }
        Ok(_) => Ok(None),
        // The part of the list that had it before has it no more.
        Err(failure) if failure.cause == Cause::ShortList => Ok(None),
        // Some APIs refuse to read what is deleted.
        Err(failure) => match witness::is_listed(remote, known).await {
            Some(true) => Ok(Some(before.clone())),
            None if !failure.is_refusal() => {
                Err(failure.note("The delete is not confirmed, so the object stays in state."))
            }
            Some(false) | None => Ok(None),
        },
    }
}

fn still_there(remote: &Remote<'_>) -> Failure {
    let resource = remote.resource;
    let detail = format!(
        "The delete succeeded, but {LAG:?} later {} shows the object with no sign of that, so \
         it stays in state. Destroy it again, or forget it with `terraform state rm`.",
        resource.read
    );
    Failure::new(format!("The {} was not deleted", resource.name), detail)
}
