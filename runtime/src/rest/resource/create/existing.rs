//! Keeps a create from taking over an object that was there before, since a destroy would then
//! delete it.

use std::time::{Duration, SystemTime};

use serde_json::Value as Json;
use tokio::time::Instant;

use crate::Value;
use crate::rest::codec::{Payload, scalar_text, text};
use crate::rest::http::Failure;
use crate::rest::model::{Kind, Role};
use crate::rest::resolved::{Call, Field, Node, Resource};
use crate::rest::resource::census;
use crate::rest::resource::remote::{Remote, Sent};
use crate::rest::time;

/// How far the clock that stamps an object may be behind the one that dates an answer.
const SKEW: Duration = Duration::from_secs(10);
/// The same where the object was in no list before, so that only a great age can say otherwise.
const SKEW_IF_UNLISTED: Duration = Duration::from_secs(600);

/// Refuses to create at an address that is taken.
pub(super) async fn require_vacant(
    remote: &Remote<'_>,
    create: &Call,
    address: &Value,
) -> Result<(), Failure> {
    let resource = remote.resource;
    // Servers refuse to read what is missing in many ways. Only a write to the object's own
    // address could overwrite it, so only that needs a clear answer.
    let overwrites = resource.identity().all(|node| create.uses(node.name()));
    let is_unclear = |status| status == 429 || (status >= 500 && overwrites);
    let read = match remote.read(address).await {
        Ok(Some(read)) => read,
        Err(failure) if failure.status.is_none_or(is_unclear) => {
            return Err(failure.in_doubt(false));
        }
        Ok(None) | Err(_) => return Ok(()),
    };
    // Some servers answer for any name with an empty object, so read a random name too. If that
    // also seems to exist, the first answer proves nothing.
    if let Some(own) = resource.own_key()
        && own.model.kind == Kind::String
        && read.is_empty(&resource.root)
    {
        let mut probe = address.clone();
        probe.set(own.name(), format!("tfgen-probe-{:08x}", fastrand::u32(..)));
        if !remote.is_gone(&probe).await {
            return Ok(());
        }
    }
    Err(already_exists(remote, address))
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

/// Claims the object that a create has answered with, and returns whether it was there before the
/// request `started`. The census comes first, since it depends on no clock.
pub(super) async fn is_old(
    remote: &Remote<'_>,
    address: &Value,
    answer: &Value,
    sent: &Sent<'_>,
    started: Instant,
) -> bool {
    let response = &sent.response;
    let skew = match census::claim(remote, address).await {
        // The id in a 202 may be an operation's.
        Some(false) => return response.status != 202,
        Some(true) => SKEW_IF_UNLISTED,
        None => SKEW,
    };
    let age = age(remote.resource, address, answer, sent);
    response.status == 200 && age.is_some_and(|age| age > started.elapsed() + skew)
}

/// How long ago the object in an answer was made, by the server's clock.
fn age(resource: &Resource, address: &Value, answer: &Value, sent: &Sent<'_>) -> Option<Duration> {
    let (root, response) = (&resource.root, &sent.response);
    let payload = Payload::find(root, &response.json, &sent.call.unwrap);
    let own_id = resource
        .own_key()
        .and_then(|it| text(address.get(it.name())));
    // A time that lies beside another id, as in `owner`, is that object's.
    let is_anothers = |node: &Node| {
        let beside = payload.get(&Field::parse("../id").under(&node.read));
        let is_guessed_inside = node.model.role.is_none() && node.read.keys().len() > 1;
        is_guessed_inside && beside.is_some_and(|id| scalar_text(id) != own_id)
    };
    let mut stamps = root.with_role(Role::CreatedAt);
    stamps.retain(|node| node.is_output() && !is_anothers(node));
    let time = |node: &Node| time::timestamp(answer.get(node.name()).as_str()?);
    let created = stamps.into_iter().find_map(time)?;
    // A constant such as the year 1 or the epoch is no real time.
    let is_real = created > SystemTime::UNIX_EPOCH + Duration::from_secs(86_400);
    let age = response.date()?.duration_since(created).ok()?;
    is_real.then_some(age)
}
