//! Makes sure that a name is free before a create or a rename takes it. A look that failed has
//! proved nothing.

use serde_json::Value as Json;

use super::answer::Read;
use super::census::{self, Collection};
use super::known::Known;
use super::presence::{self, Presence};
use super::remote::{Case, Remote, Sight};
use super::witness;
use crate::Value;
use crate::rest::codec::text;
use crate::rest::http::Failure;
use crate::rest::model::Kind;
use crate::rest::reconcile::is_blank;
use crate::rest::resolved::{Call, Node};
use crate::rest::time::Backoff;

/// What is at an address.
pub(super) enum Vacancy {
    Free,
    Taken(Box<Read>),
    /// Its list has the name in another case, which is the same name only if the server folds it.
    NearlyTaken(Box<Read>),
    /// The server will not say.
    Unknown(Failure),
}

/// `thorough` is for a write that could overwrite what one look has missed.
pub(super) async fn at(
    remote: &Remote<'_>,
    address: &Value,
    thorough: bool,
) -> Result<Vacancy, Failure> {
    if remote.resource.model.unreadable {
        return Ok(Vacancy::Free);
    }
    let known = Known::only_at(address);
    let mut sight = remote.look(address, Case::Any).await;
    let is_unclear = match &sight {
        Ok(Sight::Object(_) | Sight::Deleted) => false,
        Ok(Sight::Missing(_) | Sight::Unlisted) => thorough,
        Err(failure) => failure.is_refusal(),
    };
    if is_unclear {
        if sight.is_err() {
            remote.session.pause(Backoff::for_retries().pause()).await?;
        }
        sight = remote.look(address, Case::Any).await;
    }
    Ok(match sight {
        Ok(Sight::Object(read)) if is_any_names_answer(remote, &read).await => Vacancy::Free,
        Ok(Sight::Object(read)) if read.address != *address => Vacancy::NearlyTaken(read),
        Ok(Sight::Object(read)) => Vacancy::Taken(read),
        Ok(Sight::Missing(_)) if thorough && census::has(remote, address).await => {
            match presence::find(remote, &known).await {
                Ok(Presence::Here(read)) => Vacancy::Taken(read),
                Ok(_) => {
                    census::release(remote, address).await;
                    Vacancy::Free
                }
                Err(_) => return Err(already_exists(remote, address)),
            }
        }
        Ok(_) => Vacancy::Free,
        Err(failure) if failure.status.is_none() => return Err(failure.in_doubt(false)),
        Err(failure) => match witness::is_listed(remote, &known).await {
            Some(true) => return Err(already_exists(remote, address)),
            Some(false) => Vacancy::Free,
            None => Vacancy::Unknown(failure.in_doubt(false)),
        },
    })
}

/// Some servers answer for any name with an empty object. If a random name seems to exist too,
/// `read` proves nothing.
pub(super) async fn is_any_names_answer(remote: &Remote<'_>, read: &Read) -> bool {
    let resource = remote.resource;
    let own = resource
        .own_key()
        .filter(|it| it.model.kind == Kind::String && !it.is_output());
    let Some(own) = own.filter(|_| read.is_empty(resource)) else {
        return false;
    };
    let mut probe = read.address.clone();
    probe.set(own.name(), format!("tfgen-probe-{:08x}", fastrand::u32(..)));
    matches!(remote.read(&probe).await, Ok(Some(_)))
}

/// The arguments by which the create picks an object that is there, if any of them is set.
pub(super) fn unique_keys<'a>(remote: &Remote<'a>, configured: &Value) -> Vec<&'a Node> {
    let names = remote.resource.model.unique.iter();
    let keys = names.filter_map(|name| remote.resource.root.child(name));
    keys.filter(|it| !is_blank(configured.get(it.name())))
        .collect()
}

/// Refuses a create that would overwrite or return another object that has its `unique`
/// arguments. Returns whether there was a way to look.
pub(super) async fn require_unique(
    remote: &Remote<'_>,
    configured: &Value,
) -> Result<bool, Failure> {
    let keys = unique_keys(remote, configured);
    if keys.is_empty() {
        return Ok(false);
    }
    let found = if let Some(lookup) = &remote.resource.lookup {
        let found = look_up(remote, lookup, configured).await;
        found.map_err(|failure| could_not_look(remote, failure))?
    } else if let Some(collection) = Collection::of(remote, configured) {
        let found = look_in(remote, &collection, &keys, configured).await;
        found.map_err(|failure| {
            could_not_look(
                remote,
                Failure {
                    status: None,
                    ..failure
                },
            )
        })?
    } else {
        return Ok(false);
    };
    let Some(found) = found else {
        return Ok(true);
    };
    let names = Vec::from_iter(keys.iter().map(|it| format!("`{}`", it.name())));
    Err(already_exists(remote, &remote.identity().fill(&found, configured)).note(&format!(
        "It has the same {}, by which the create may overwrite it. If it does not, the provider's \
         tfgen.yaml can say so with `unique: []`.",
        names.join(" and ")
    )))
}

async fn look_in(
    remote: &Remote<'_>,
    collection: &Collection<'_>,
    keys: &[&Node],
    configured: &Value,
) -> Result<Option<Value>, Failure> {
    let (listing, whole) = collection.list_before_create(usize::MAX).await;
    let (objects, is_direct) = (listing.objects, remote.resource.read.items.is_none());
    // Some lists give little but ids.
    let is_shown = |key: &&Node| {
        objects
            .iter()
            .any(|it| !it.object.get(key.name()).is_null())
    };
    let needs_reads = is_direct && !keys.iter().all(is_shown);
    for element in &objects {
        let read = match needs_reads {
            true => remote.read(&element.address).await?,
            false => None,
        };
        let object = read.as_ref().map_or(&element.address, |it| &it.object);
        // The server may fold case, and by the time that shows it has overwritten the object.
        let has = |key: &&Node| {
            let [wanted, found] =
                [configured, object].map(|it| text(it.get(key.name())).map(|it| it.to_lowercase()));
            wanted == found
        };
        if !keys.iter().all(has) {
            continue;
        }
        // The list may still show what has just been deleted.
        let presence = presence::find(remote, &Known::only_at(&element.address)).await;
        if !matches!(
            presence,
            Ok(Presence::Gone | Presence::Deleted | Presence::Succeeded)
        ) {
            return Ok(Some(element.address.clone()));
        }
    }
    whole.map(|()| None)
}

async fn look_up(
    remote: &Remote<'_>,
    call: &Call,
    configured: &Value,
) -> Result<Option<Value>, Failure> {
    let request = remote.session.request(call, configured, Vec::new())?;
    let mut found = remote.look_directly(call, request.clone()).await?.object();
    if found.is_none() {
        found = remote.look_directly(call, request).await?.object();
    }
    Ok(found.filter(|it| !it.shows_nothing).map(|it| it.object))
}

pub(super) fn could_not_look(remote: &Remote<'_>, failure: Failure) -> Failure {
    let remedy = match failure.status {
        Some(status @ (400 | 403)) => format!(
            " If {status} is how this API says that an object is missing, the provider's \
             tfgen.yaml can say so with `gone: [{status}]`."
        ),
        _ => String::new(),
    };
    failure.in_doubt(false).note(&format!(
        "That does not show that the name is free, so nothing was written: it could overwrite \
         another {}.{remedy}",
        remote.resource.name
    ))
}

pub(super) fn already_exists(remote: &Remote<'_>, address: &Value) -> Failure {
    let name = &remote.resource.name;
    let id = Json::from(remote.identity().import_id(address)).to_string();
    let id = id.replace("${", "$${").replace("%{", "%%{");
    let detail = format!(
        "It is not in state, and taking it over would let a destroy delete it. To manage it, \
         import it:\n\n  import {{\n    to = {name}.NAME\n    id = {id}\n  }}"
    );
    Failure::new(format!("This {name} already exists"), detail)
}
