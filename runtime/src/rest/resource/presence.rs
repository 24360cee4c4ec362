//! Finds an object that is in state, or proves that it is gone. Every step that could drop, change
//! or delete an object asks here first.
//!
//! A healthy object costs one read. Anything else is read twice, and put to a
//! [witness](super::witness).

use std::time::Duration;

use tokio::time::Instant;

use super::answer::Read;
use super::elsewhere::{self, Elsewhere};
use super::fingerprint;
use super::known::Known;
use super::remote::{Remote, Sight};
use super::witness::{self, Testimony};
use crate::Value;
use crate::rest::http::Failure;
use crate::rest::time::Backoff;

/// How long a read and a list may contradict each other.
const REPLICA_LAG: Duration = Duration::from_secs(10);
/// A time that is only the server's clock has moved on after this.
const CLOCK_TICK: Duration = Duration::from_millis(1100);
pub(super) const HOW_TO_FORGET: &str =
    "It stays in state. If it is really gone, `terraform state rm` forgets it.";

pub(super) enum Presence {
    /// The read has the address, which may be a new one, and the fingerprint to keep.
    Here(Box<Read>),
    /// Nothing is at its address.
    Gone,
    /// What is at its address says that it is deleted.
    Deleted,
    /// It is gone, and another object has its address.
    Succeeded,
}

/// One look, held against what is known.
enum Finding {
    Ours(Box<Read>),
    /// It has another id or creation time.
    Other(Box<Read>),
    Deleted,
    Absent(Testimony, Option<Failure>),
}

/// An error means that nothing is proved, and says how to forget the object by hand.
pub(super) async fn find(remote: &Remote<'_>, known: &Known) -> Result<Presence, Failure> {
    let (started, mut backoff) = (Instant::now(), Backoff::for_retries());
    let mut earlier = None;
    loop {
        let finding = look(remote, known, earlier.as_ref()).await?;
        let pause = match (&finding, earlier) {
            (Finding::Ours(read), _) => {
                return match elsewhere::likelier(remote, known, read).await? {
                    Some(address) => Err(perhaps(remote, &address)),
                    None => Ok(here(known, read)),
                };
            }
            (Finding::Deleted, _) => return Ok(Presence::Deleted),
            (Finding::Other(read), Some(Finding::Other(before))) => {
                return match judge_other(remote, known, read, &before) {
                    Ok(Presence::Here(read)) => Ok(Presence::Here(read)),
                    verdict => unless_moved(remote, known, true, verdict).await,
                };
            }
            (Finding::Other(_), _) => CLOCK_TICK,
            (
                Finding::Absent(Testimony::Absent { parent_stands }, _),
                Some(Finding::Absent(..)),
            ) => {
                return unless_moved(remote, known, *parent_stands, Ok(Presence::Gone)).await;
            }
            (Finding::Absent(Testimony::Doubtful(why), failure), Some(Finding::Absent(..))) => {
                return Err(unproved(remote, failure.as_ref(), why));
            }
            (Finding::Absent(Testimony::Listed(element), failure), _) => {
                if let Some(read) =
                    elsewhere::at_listed_address(remote, known, &element.address).await?
                {
                    return Ok(here(known, &read));
                }
                if started.elapsed() > REPLICA_LAG {
                    return Err(unproved(remote, failure.as_ref(), "But its list shows it."));
                }
                backoff.pause()
            }
            (Finding::Absent(..), _) => backoff.pause(),
        };
        remote.session.pause(pause).await?;
        earlier = Some(finding);
    }
}

/// The object, for a step that cannot do without it.
pub(super) async fn require(remote: &Remote<'_>, known: &Known) -> Result<Read, Failure> {
    match find(remote, known).await? {
        Presence::Here(read) => Ok(*read),
        // A setting that was never made may have nothing to read.
        Presence::Gone if remote.resource.create.is_none() => Ok(Read {
            address: known.address.clone(),
            ..Read::default()
        }),
        Presence::Gone | Presence::Deleted | Presence::Succeeded => {
            let summary = format!("The {} no longer exists", remote.resource.name);
            let detail = "It was deleted after the plan was made. Plan again to create it anew.";
            Err(Failure::new(summary, detail))
        }
    }
}

fn here(known: &Known, read: &Read) -> Presence {
    let fingerprint = fingerprint::updated(&known.fingerprint, &read.fingerprint);
    Presence::Here(Box::new(Read {
        fingerprint,
        ..read.clone()
    }))
}

async fn look(
    remote: &Remote<'_>,
    known: &Known,
    earlier: Option<&Finding>,
) -> Result<Finding, Failure> {
    let absent = |parent_stands| Finding::Absent(Testimony::Absent { parent_stands }, None);
    let failure = match remote.look(&known.address, known.case).await {
        Ok(Sight::Object(read)) => match not_the_object(remote, known, &read) {
            Some(failure) => failure,
            None if known.compare(&read).allows() => return Ok(Finding::Ours(read)),
            None => return Ok(Finding::Other(read)),
        },
        Ok(Sight::Deleted) => return Ok(Finding::Deleted),
        Ok(Sight::Unlisted) => return Ok(absent(true)),
        Ok(Sight::Missing(answer)) => {
            let testimony = match earlier {
                Some(&Finding::Absent(Testimony::Absent { parent_stands }, _)) => {
                    Testimony::Absent { parent_stands }
                }
                _ => witness::ask(remote, known, &answer).await,
            };
            return Ok(Finding::Absent(
                testimony,
                Some(remote.session.refusal(&answer)),
            ));
        }
        Err(failure) => failure,
    };
    // Some APIs say with a 200 that an object is missing. Only its list can confirm that.
    let is_direct = remote.resource.read.items.is_none();
    let may_be_missing = is_direct && failure.status.is_some_and(|status| status < 300);
    if may_be_missing && witness::is_listed(remote, known).await == Some(false) {
        return Ok(absent(true));
    }
    Err(with_remedy(failure))
}

/// Why an answer that is a success is not about the object that was asked for.
fn not_the_object(remote: &Remote<'_>, known: &Known, read: &Read) -> Option<Failure> {
    let (resource, before) = (remote.resource, &known.fingerprint);
    let was_shown = before.key.is_some() || !before.fields.is_empty();
    let has_arguments = resource.root.arguments().any(|it| it.is_readable());
    let is_redirected = || {
        remote
            .read_request(&read.address)
            .is_ok_and(|it| it.url.path() != read.path)
    };
    let detail = match (&before.key, &read.fingerprint.key) {
        // An element of a list was picked by its key, and may be nothing else.
        _ if resource.read.items.is_some() => return None,
        _ if read.shows_nothing && (was_shown || (read.message().is_some() && has_arguments)) => {
            "It has none of the object's fields.".to_owned()
        }
        (Some(_), None)
            if has_arguments && read.fingerprint.fields.is_empty() && read.is_empty(resource) =>
        {
            "It has neither the object's key nor any of its arguments.".to_owned()
        }
        (Some(asked), Some(shown))
            if !asked.eq_ignore_ascii_case(shown)
                && resource.own_key().is_some_and(|it| it.is_output())
                && !known.compare(read).proves()
                && !is_redirected() =>
        {
            format!("It is about `{shown}`, and not about `{asked}`.")
        }
        _ => return None,
    };
    let summary = format!(
        "The answer to {} is not the {}",
        resource.read, resource.name
    );
    Some(Failure {
        status: Some(200),
        ..Failure::new(summary, detail).note(read.message().unwrap_or_default())
    })
}

/// Decides about what two reads have shown at the address, with another id or creation time.
fn judge_other(
    remote: &Remote<'_>,
    known: &Known,
    read: &Read,
    before: &Read,
) -> Result<Presence, Failure> {
    let (resource, comparison) = (remote.resource, known.compare(read));
    let [now, then] = [read, before].map(|it| &it.fingerprint.fields);
    let is_unsteady = |field: &String| now.get(field) != then.get(field);
    if comparison.differing.iter().all(is_unsteady) {
        return Ok(here(known, read));
    }
    let signs = comparison.differing.len() + usize::from(known.has_other_name(resource, read));
    // One that has all its values may have been restored from a backup.
    if signs > 1 && !comparison.is_older && !known.has_same_arguments(resource, read) {
        return Ok(Presence::Succeeded);
    }
    let detail = format!(
        "What is at `{}` has another `{}` than the object in state had, so it was left alone. If \
         ours was deleted, `terraform state rm` forgets it, and an import adopts the new one. If \
         that field changes by itself, the provider's tfgen.yaml can give it `role: none`.",
        remote.identity().import_id(&known.address),
        comparison.first_difference(),
    );
    Err(Failure::new(
        format!("This may be another {}", resource.name),
        detail,
    ))
}

/// What becomes of an object that is not at its address: `otherwise`, unless it has moved.
async fn unless_moved(
    remote: &Remote<'_>,
    known: &Known,
    parent_stands: bool,
    otherwise: Result<Presence, Failure>,
) -> Result<Presence, Failure> {
    let was_asked = remote.resource.read.items.is_none() && matches!(otherwise, Ok(Presence::Gone));
    match elsewhere::search(remote, known, parent_stands, !was_asked).await? {
        Elsewhere::Found(read) => Ok(here(known, &read)),
        Elsewhere::Nowhere => otherwise,
        Elsewhere::Perhaps(address) => Err(perhaps(remote, &address)),
    }
}

fn perhaps(remote: &Remote<'_>, address: &Value) -> Failure {
    let id = remote.identity().import_id(address);
    unproved(
        remote,
        None,
        &format!("It may be the one at `{id}`, which an import would adopt."),
    )
}

fn unproved(remote: &Remote<'_>, failure: Option<&Failure>, why: &str) -> Failure {
    let answer = failure.map_or("It does not seem to be at its address", |it| &it.summary);
    let summary = format!(
        "The {} was not found, but may still exist",
        remote.resource.name
    );
    Failure::new(summary, format!("{answer}. {why}"))
        .note("Check `endpoint` and the credentials, and try again.")
        .note(HOW_TO_FORGET)
}

/// Some APIs refuse to read what is missing, and no description says so.
fn with_remedy(failure: Failure) -> Failure {
    let key = match failure.status {
        Some(status @ (400 | 403)) => format!("gone: [{status}]"),
        Some(200) => "gone_when`; or, if it is no failure at all, with `failed_when".to_owned(),
        _ => return failure,
    };
    failure.note(&format!(
        "{HOW_TO_FORGET} If that is what this answer always means, the provider's tfgen.yaml can \
         say so with `{key}`."
    ))
}
