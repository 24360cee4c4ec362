//! Changes an object in place, and decides what state holds afterwards, however that went.

mod addresses;
mod attempts;
mod losses;
mod recovery;
mod refusal;
mod sequence;
mod turn;
mod updated;
mod writer;

pub(super) use refusal::demanded;
pub(super) use sequence::Sequence;
pub(super) use updated::Updated;

use super::identity::is_set;
use super::known::Known;
use super::remote::Remote;
use super::{presence, renames, warnings};
use crate::rest::http::Failure;
use crate::rest::reconcile::observe::observe;
use crate::rest::reconcile::{AfterWrite, Change, Private, Stored, issued};
use crate::rest::resolved::Resource;
use crate::{ApplyError, Instance, Value};

pub(super) async fn update(
    remote: &Remote<'_>,
    change: Change<'_>,
    mut stored: Stored,
    save: impl Fn(Stored) -> Instance,
) -> Result<Instance, ApplyError> {
    let (session, resource) = (&remote.session, remote.resource);
    let (root, known) = (&resource.root, Known::of(resource, &stored));
    let mut updated = Updated {
        omissions: stored.private.omissions.clone(),
        ..Updated::default()
    };
    let outcome = write_or_read(remote, change, &stored.private, &known, &mut updated).await;
    let is_in_doubt = updated.other_address.is_some();
    let Some(found) = updated
        .address
        .as_ref()
        .or(is_in_doubt.then_some(&known.address))
    else {
        let failure = outcome.err().unwrap_or_else(Failure::cancelled);
        return Err(session.diagnose(failure).into());
    };
    let elsewhere = updated.other_address.as_ref();
    let other = |name: &String| Some((name.clone(), elsewhere?.get(name).clone()));
    stored.private.other_address = resource.model.identity.iter().filter_map(other).collect();
    stored.private.omissions.clone_from(&updated.omissions);
    let before = stored.address();
    if let Some(last) = &updated.last {
        stored.private.fingerprint = last.fingerprint.clone();
    } else if *found != known.address {
        stored.private.fingerprint.key = None;
    }
    if let Err(failure) = outcome {
        // The rest of the prior state stays, so that the next plan tries again.
        keep_progress(remote, &mut stored, change, &updated);
        issued::keep(root, &mut stored, updated.versions(change));
        follow_move(resource, &mut stored, found);
        renames::remember(&session.client.run, resource, &before, &mut stored);
        return Err(ApplyError::partial(session.diagnose(failure), save(stored)));
    }
    stored.state = change.planned.clone();
    remote.identity().record(&mut stored, found);
    let write = updated.versions(change.planning(&stored.state));
    let observed = observe(root, write, stored.private);
    warnings::after_update(session, write, &observed);
    let (mut stored, report) = (observed.stored, |it| session.context.report(it));
    let unforeseen = issued::keep_unforeseen(root, &mut stored, write);
    unforeseen.into_iter().for_each(report);
    renames::record(
        &session.client.run,
        resource,
        change.planning(&stored.state),
    );
    renames::remember(&session.client.run, resource, &before, &mut stored);
    Ok(save(stored))
}

/// Makes the writes whose arguments change or, if there is nothing to send, only reads the object.
async fn write_or_read(
    remote: &Remote<'_>,
    change: Change<'_>,
    private: &Private,
    known: &Known,
    updated: &mut Updated,
) -> Result<(), Failure> {
    let moved = addresses::under_renamed_parents(remote.resource, known.address.clone(), change);
    let _turn = remote.lock(&moved).await?;
    let mut known = known.clone();
    if moved != known.address {
        addresses::require_moved(remote, &known, &moved).await?;
        known = known.at(&moved);
    }
    let sequence = Sequence {
        remote,
        change,
        private,
        known: &known,
        forces_update: false,
    };
    sequence.run(updated).await?;
    if updated.last.is_none() {
        updated.note(presence::require(remote, &known).await?);
    }
    Ok(())
}

/// Puts into state what the calls before a failure have done.
fn keep_progress(remote: &Remote<'_>, stored: &mut Stored, change: Change<'_>, updated: &Updated) {
    let Some(after) = &updated.reached else {
        return;
    };
    let root = &remote.resource.root;
    let done = updated.unwritten.done(root, change, &stored.private);
    let write = AfterWrite {
        after,
        ..updated.versions(done.of(change))
    };
    // Until the rest is written, an import has still not said what the object was made with.
    let origin = stored.private.origin;
    let observed = observe(root, write, stored.private.clone());
    warnings::after_write(&remote.session, &observed);
    let mut edited = std::mem::replace(stored, observed.stored).private.edited;
    // What has drifted in an argument that is half written is still there.
    edited.retain(|name| (updated.unwritten.nodes(root).iter()).any(|it| it.name() == name));
    stored.private.edited.extend(edited);
    stored.private.origin = origin;
    for name in &remote.resource.model.identity {
        stored.state.set(name, change.prior.get(name));
    }
}

/// Puts into state the parts of the address that have changed. The others keep the user's
/// spelling, or the next plan would replace the object.
fn follow_move(resource: &Resource, stored: &mut Stored, found: &Value) {
    let former = stored.address();
    for name in &resource.model.identity {
        if is_set(found.get(name)) && found.get(name) != former.get(name) {
            stored.state.set(name, found.get(name));
            stored.private.address.remove(name);
        }
    }
}
