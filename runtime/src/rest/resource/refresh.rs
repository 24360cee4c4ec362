//! Brings an object's state up to date.

use std::collections::BTreeSet;

use super::known::Known;
use super::presence::{self, Presence};
use super::remote::Remote;
use super::{foreign, renames, warnings};
use crate::Result;
use crate::rest::reconcile::{Origin, Stored, import, refresh};
use crate::rest::resolved::{Node, Resource};
use crate::rest::stateless;

/// How many more reads may show that a new order is only the server's shuffling.
const SHUFFLE_READS: usize = 5;

/// `None` if the object is gone.
pub(super) async fn refresh(remote: &Remote<'_>, mut stored: Stored) -> Result<Option<Stored>> {
    let (resource, before) = (remote.resource, stored.address());
    let (root, diagnose) = (&resource.root, |failure| remote.session.diagnose(failure));
    stored.show_unsent(root);
    let found = presence::find(remote, &Known::of(resource, &stored)).await;
    let read = match found.map_err(diagnose)? {
        Presence::Here(read) => read,
        Presence::Gone | Presence::Succeeded if foreign::may_be_elsewhere(resource, &stored) => {
            return Err(foreign::not_found(resource, &stored));
        }
        Presence::Gone | Presence::Deleted => return Ok(None),
        Presence::Succeeded => {
            let id = remote.identity().import_id(&before);
            remote
                .session
                .context
                .report(warnings::succeeded(resource, &id));
            return Ok(None);
        }
    };
    if stored.private.is_foreign {
        foreign::accept(resource, &mut stored, &read);
    }
    let address = read.address;
    stored.private.fingerprint = read.fingerprint;
    stored.private.other_address.clear();
    let keys = resource.model.identity.iter();
    let moved = keys.filter(|it| address.get(it) != before.get(it));
    let moved = moved.map(|it| (it.clone(), address.get(it).clone()));
    stored.private.address.extend(moved);
    let object = match stored.private.origin {
        _ if read.object.is_null() => return Ok(Some(stored)),
        Origin::Importing => import::with_omitted_blanks(root, &read.object, &read.json),
        _ => read.object,
    };
    let mut shuffled = BTreeSet::new();
    let mut outcome = refresh::refresh(root, &stored, &object, &shuffled);
    for _ in 0..SHUFFLE_READS {
        if outcome.reordered.is_empty() {
            break;
        }
        let Some(again) = remote.read(&address).await.map_err(diagnose)? else {
            break;
        };
        shuffled.extend(refresh::reordered_between(root, &object, &again.object));
        outcome = refresh::refresh(root, &stored, &object, &shuffled);
    }
    note_edits(resource, &stored, &mut outcome.stored);
    for path in &outcome.screened {
        remote.session.context.report(stateless::screened(path));
    }
    renames::remember(
        &remote.session.client.run,
        resource,
        &before,
        &mut outcome.stored,
    );
    Ok(Some(outcome.stored))
}

/// Notes drift that no call may be able to undo, so that a plan does not replace the object for it.
fn note_edits(resource: &Resource, before: &Stored, after: &mut Stored) {
    let is_written = before.private.origin == Origin::Written;
    let one_way = resource.changes.iter().filter(|it| it.is_one_way());
    let set_once = resource.root.declared().filter(|it| it.model.set_once);
    let at_risk = one_way.flat_map(|it| it.root.declared()).chain(set_once);
    for name in at_risk.map(Node::name) {
        if is_written && after.state.get(name) != before.state.get(name) {
            after.private.edited.insert(name.to_owned());
        }
    }
}
