//! Changes an object in place, and decides what state holds afterwards, however that went.

mod addresses;
mod attempts;
mod writer;

use std::slice;

pub(super) use attempts::demanded;
pub(super) use writer::{Updated, write_each};

use super::identity::is_set;
use super::remote::Remote;
use super::wait::{LastRead, Wait};
use super::{renames, warnings};
use crate::rest::http::Failure;
use crate::rest::reconcile::observe::observe;
use crate::rest::reconcile::{Change, Private, Stored, is_blank, plan, without_masks};
use crate::rest::resolved::{Resource, Write};
use crate::{ApplyError, Instance, Value};

pub(super) async fn update(
    remote: &Remote<'_>,
    change: Change<'_>,
    mut stored: Stored,
    save: impl Fn(Stored) -> Instance,
) -> Result<Instance, ApplyError> {
    let (session, root) = (&remote.session, &remote.resource.root);
    let address = addresses::under_renamed_parents(remote.resource, stored.address(), change);
    let mut updated = Updated::default();
    let outcome = write_or_read(remote, change, &stored.private, &address, &mut updated).await;

    // Though no write was taken, it has moved with its parent, unless the server says not.
    let is_absent = outcome.as_ref().is_err_and(|failure| failure.is_absence);
    let has_moved = address != stored.address() && !is_absent;
    let Some(found) = updated.address.as_ref().or(has_moved.then_some(&address)) else {
        let failure = outcome.err().unwrap_or_else(Failure::cancelled);
        return Err(session.diagnose(failure).into());
    };
    if let Err(failure) = outcome {
        // The rest of the prior state stays, so that the next plan tries again.
        keep_issued_secrets(remote.resource, &mut stored, &updated.answer);
        follow_move(remote.resource, &mut stored, found);
        return Err(ApplyError::partial(session.diagnose(failure), save(stored)));
    }
    stored.state = change.planned.clone();
    remote.identity().record(&mut stored, found);
    let write = updated.versions(change.planning(&stored.state));
    let stored = observe(root, write, stored.private);
    warnings::after_update(session.context, root, write, &stored);
    renames::record(&session.client.run, root, change.planning(&stored.state));
    Ok(save(stored))
}

/// Makes the writes whose arguments change or, if there is nothing to send, only reads the object.
async fn write_or_read(
    remote: &Remote<'_>,
    change: Change<'_>,
    private: &Private,
    address: &Value,
    updated: &mut Updated,
) -> Result<(), Failure> {
    let Resource { root, update, .. } = remote.resource;
    let _turn = remote.lock(address).await?;
    let is_needed = |write: &&Write| plan::to_write(root, change).any(|node| write.sets(node));
    let writes = Vec::from_iter(update.iter().filter(is_needed));
    if !writes.is_empty() {
        return write_each(remote, &writes, change, private, address, updated).await;
    }
    let mut last = LastRead::default();
    Wait::default()
        .until_ready(remote, slice::from_ref(address), &mut last)
        .await?;
    updated.after = last.read.object;
    updated.address = Some(address.clone());
    Ok(())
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

fn keep_issued_secrets(Resource { root, .. }: &Resource, stored: &mut Stored, answer: &Value) {
    let issued = without_masks(root.shape(), answer);
    for node in &root.children {
        let value = issued.get(node.name());
        if node.is_output() && node.is_secret() && !is_blank(value) {
            stored.state.set(node.name(), value);
        }
    }
}
