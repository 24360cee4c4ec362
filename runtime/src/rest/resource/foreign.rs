//! The first meeting with an object that another provider stored. Until this one has found it,
//! nothing says that the two look in the same place.

use super::answer::Read;
use super::known::Known;
use super::presence::{self, Presence};
use super::remote::Remote;
use super::{fingerprint, identity::Identity};
use crate::rest::Client;
use crate::rest::codec::{Payload, text};
use crate::rest::reconcile::{self, Stored, import};
use crate::rest::resolved::{Node, Resource};
use crate::rest::upgrade::foreign::{parts_of_id, words_of_id};
use crate::{Diagnostic, Result, Value};

/// Works out where such an object is. Any other is returned as it is.
pub(super) async fn locate(remote: &Remote<'_>, mut stored: Stored) -> Result<Stored> {
    if !stored.private.is_foreign {
        return Ok(stored);
    }
    let (resource, Stored { state, private }) = (remote.resource, &mut stored);
    require_here(remote.session.client, resource, state)?;
    // Every provider has an `id`, whether or not that is the API's.
    let mut told = state.clone();
    if private.is_taken_over || is_composite(state) {
        told.set("id", Value::Null);
        private.fingerprint = fingerprint::in_state(&resource.root, &told);
        private.fingerprint.endpoint = Some(remote.endpoint());
    }
    let id = state.get("id").as_str().unwrap_or_default();
    let parts = parts_of_id(resource, id, |name| text(state.get(name))).unwrap_or_default();
    if let Some((name, key)) = parts.into_iter().find(|it| it.0 == "id") {
        let mut address = state.clone();
        address.set(&name, &*key);
        let found = remote.read(&address).await;
        if let Some(by_part) = found.map_err(|it| remote.session.diagnose(it))? {
            // The API's own id may have a separator in it. If it is none, any refusal may come.
            if let Ok(Some(whole)) = remote.read(state).await
                && whole.object != by_part.object
            {
                return Err(ambiguous(resource, id, &key));
            }
            private.address.insert(name, key.into());
            private.is_taken_over = true;
        }
    }
    Ok(stored)
}

fn ambiguous(Resource { name, read, .. }: &Resource, id: &str, part: &str) -> Diagnostic {
    Diagnostic::error(format!("The id `{id}` may mean either of two objects")).detail(format!(
        "Another provider stored this {name}, and {read} finds one object at the whole id and \
         another at its part `{part}`. Run `terraform state rm` on it, and import the right one."
    ))
}

/// Refuses `values` in which an ignored argument says that the object is somewhere else: by its
/// nature, or as a part of the stored id that our address lacks.
pub(super) fn require_here(client: &Client, resource: &Resource, values: &Value) -> Result<()> {
    let path = &resource.read.model.path;
    let mut unexplained =
        Vec::from_iter(words_of_id(values.get("id").as_str().unwrap_or_default()));
    let keys = resource
        .model
        .identity
        .iter()
        .filter_map(|it| text(values.get(it)));
    let keys = Vec::from_iter(keys);
    for word in keys.iter().chain([path]).flat_map(|it| words_of_id(it)) {
        if let Some(at) = unexplained.iter().position(|it| *it == word) {
            unexplained.remove(at);
        }
    }
    for node in resource
        .root
        .children_where(|it| it.model.ignored && !it.is_secret())
    {
        let place = text(values.get(node.name())).unwrap_or_default();
        let place = place.trim_matches('/');
        let is_in_path = format!("{path}/").contains(&format!("/{place}/"));
        // An SDK stores 0 for a number that is not set.
        let is_elsewhere = !["", "0"].contains(&place)
            && ((node.model.locates && !is_in_path)
                || words_of_id(place).any(|it| unexplained.contains(&it)));
        if is_elsewhere && !client.settings.mention(place) && client.is_ready() {
            let summary = format!("This provider cannot follow `{}`", node.name());
            return Err(Diagnostic::error(summary).at(node.name()).detail(format!(
                "It says that the {} is in `{place}`, but {} does not go there, and could find \
                 another object of the same name. The provider's author must make it a parameter of \
                 the calls. Until then, manage this object with the earlier provider.",
                resource.name, resource.read
            )));
        }
    }
    Ok(())
}

/// Refuses to delete an object that an ignored argument kept the earlier provider from deleting.
pub(super) fn require_unprotected(resource: &Resource, state: &Value) -> Result<()> {
    let is_on = |it: &Node| it.model.protects && *state.get(it.name()) == Value::Bool(true);
    let Some(node) = resource.root.children_where(is_on).next() else {
        return Ok(());
    };
    let summary = format!("`{}` protects this {}", node.name(), resource.name);
    Err(Diagnostic::error(summary).detail(
        "Nothing was deleted. To delete it, set that argument to `false` and apply first. To keep it, \
         forget it with a `removed` block or `terraform state rm`.",
    ))
}

fn is_composite(state: &Value) -> bool {
    (state.get("id").as_str()).is_some_and(|id| id.contains(['/', ':', ',', '|', ';']))
}

/// Whether an absence may only mean that its address was misread.
pub(super) fn may_be_elsewhere(resource: &Resource, Stored { state, private }: &Stored) -> bool {
    let is_made_of_parts = is_composite(state) && resource.own_key().is_some_and(Node::is_output);
    private.is_foreign && (private.is_taken_over || is_made_of_parts)
}

/// For a delete, which would take an absence for its work done.
pub(super) async fn require_found(remote: &Remote<'_>, stored: &Stored) -> Result<()> {
    if may_be_elsewhere(remote.resource, stored)
        && let Ok(Presence::Gone) =
            presence::find(remote, &Known::of(remote.resource, stored)).await
    {
        return Err(not_found(remote.resource, stored));
    }
    Ok(())
}

pub(super) fn not_found(resource: &Resource, stored: &Stored) -> Diagnostic {
    let summary = format!("The {} that was taken over was not found", resource.name);
    Diagnostic::error(summary).detail(format!(
        "{} does not show it at `{}`. Another provider stored it, and may have meant another \
         place, so it stays in state. Check `endpoint`. If it is really gone, `terraform state rm` \
         forgets it; if it is at another address, an import then adopts it.",
        resource.read,
        Identity(resource).import_id(&stored.address()),
    ))
}

/// Takes `read` for the object's first.
pub(super) fn accept(resource: &Resource, stored: &mut Stored, read: &Read) {
    let root = &resource.root;
    stored.private.is_foreign = false;
    if read.object.is_null() {
        return;
    }
    let payload = Payload::find(root, &read.json, &resource.read.unwrap);
    // A server that shows blanks has not left a field out for being blank.
    let shows_blanks = payload.json().is_some_and(import::writes_blanks);
    let is_unshown = |node: &Node| {
        shows_blanks && read.object.get(node.name()).is_null() && payload.get(&node.read).is_none()
    };
    let configured = resource
        .model
        .takeover
        .as_ref()
        .map_or(&[][..], |it| &it.configured);
    reconcile::foreign::accept(root, stored, &read.object, configured, is_unshown);
}
