//! What comes before a create is sent: its name is held and seen to be free, and its collection
//! counted.

use serde_json::Value as Json;

use super::locate::Created;
use super::rivals::Ticket;
use crate::Value;
use crate::rest::http::Failure;
use crate::rest::model::Method;
use crate::rest::resolved::Call;
use crate::rest::resource::census::Collection;
use crate::rest::resource::remote::Remote;
use crate::rest::resource::vacancy::{self, Vacancy};

/// Keeps another resource of this run from taking the same name between the look and the create.
pub(super) async fn hold_name(
    remote: &Remote<'_>,
    configured: &Value,
) -> Result<Option<impl Sized + use<>>, Failure> {
    let (resource, session) = (remote.resource, &remote.session);
    let keys = vacancy::unique_keys(remote, configured);
    if keys.is_empty() && !remote.identity().is_address(configured) {
        return Ok(None);
    }
    let values = resource
        .identity()
        .chain(keys)
        .map(|it| configured.get(it.name()).to_json());
    let name = format!("{} {}", resource.name, Json::from_iter(values));
    let held = session
        .context
        .unless_cancelled(session.client.run.locks.lock(&name));
    Ok(Some(held.await?))
}

/// Refuses to take a name that is not free, and learns what is there already.
pub(super) async fn prepare<'a>(
    remote: &'a Remote<'a>,
    call: &Call,
    configured: &Value,
    created: &mut Created,
) -> Result<Option<Ticket<'a>>, Failure> {
    let resource = remote.resource;
    let is_address = remote.identity().is_address(configured);
    if !resource.model.adopt {
        if is_address {
            require_free(remote, call, configured, created).await?;
        }
        let keys = vacancy::unique_keys(remote, configured);
        if !is_address || keys.iter().any(|it| !it.identity) {
            created.is_new = vacancy::require_unique(remote, configured).await?;
        }
    }
    let is_at_hand = is_address && !may_be_respelled(remote, call, configured);
    let Some(collection) = Collection::of(remote, configured).filter(|_| !is_at_hand) else {
        return Ok(None);
    };
    collection.take_census().await;
    match is_address {
        true => Ok(None),
        false => Ticket::take(remote, &collection, configured)
            .await
            .map(Some),
    }
}

async fn require_free(
    remote: &Remote<'_>,
    call: &Call,
    address: &Value,
    created: &mut Created,
) -> Result<(), Failure> {
    let resource = remote.resource;
    // Any other create is refused by the server, if the name is taken.
    let overwrites = resource.identity().all(|node| call.uses(node.name()))
        || call.model.method == Method::Put
        || !resource.model.unique.is_empty()
        || !call.model.existed.is_empty();
    match vacancy::at(remote, address, overwrites).await? {
        Vacancy::Free => created.free = Some(address.clone()),
        Vacancy::NearlyTaken(read) if !overwrites => {
            (created.free, created.near) = (Some(address.clone()), Some(read.address));
        }
        Vacancy::Taken(read) | Vacancy::NearlyTaken(read) => {
            return Err(vacancy::already_exists(remote, &read.address));
        }
        Vacancy::Unknown(failure) if overwrites || matches!(failure.status, Some(401 | 429)) => {
            return Err(vacancy::could_not_look(remote, failure));
        }
        Vacancy::Unknown(_) => {}
    }
    Ok(())
}

/// Whether the object could be under a slug of the name in the create's body, so that finding
/// nothing under the name itself proves nothing.
pub(super) fn may_be_respelled(remote: &Remote<'_>, call: &Call, configured: &Value) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let keys = remote.resource.identity();
    let in_body = keys.filter(|it| !call.uses(it.name()));
    let mut names = in_body.filter_map(|it| configured.get(it.name()).as_str());
    remote.identity().is_address(configured) && names.any(|name| !name.chars().all(is_plain))
}
