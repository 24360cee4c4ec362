//! Gives the description's placeholders the names that they have in the lock.
//!
//! A placeholder's name is never sent, but inference reads much into it: an argument's name, a
//! setting, which field is the key. With the old name, all of that comes out as it did.

use std::collections::{HashMap, HashSet};

use tfgen_runtime::rest::model::Model;

use crate::catalog::{Entry, entries, outline_of};
use crate::config::Config;
use crate::document::child;
use crate::spec::{Api, Location, Operation, Server};
use crate::text::template_names;
use crate::words::snake;

/// A placeholder: the outline of its path up to it, and its name.
type Slot = (String, String);

pub fn restore(api: &mut Api, locked: &Model, config: &Config) {
    let former = former_names(api, locked, config);
    let mut by_target = HashMap::new();
    for operation in api.operations.iter_mut().filter(|_| !former.is_empty()) {
        let renames =
            slots(&operation.path).filter_map(|it| Some((former.get(&it)?.clone(), it.1)));
        let renames = HashMap::from_iter(renames.map(|(old, new)| (new, old)));
        if !renames.is_empty() && rename(operation, &renames) {
            by_target.insert(operation.key.clone(), renames.clone());
            by_target.insert(operation.id.clone(), renames);
        }
    }
    for link in api.operations.iter_mut().flat_map(|it| &mut it.links) {
        if let Some(old) = by_target
            .get(&link.target)
            .and_then(|it| it.get(&link.parameter))
        {
            link.parameter.clone_from(old);
        }
    }
    if config.tree["provider"].get("endpoint").is_none() {
        restore_variables(api, locked.provider.endpoint.as_deref().unwrap_or_default());
    }
}

fn former_names(api: &Api, locked: &Model, config: &Config) -> HashMap<Slot, String> {
    let mut paths: HashMap<_, Vec<_>> = HashMap::new();
    for entry in entries(locked) {
        let own = entry
            .calls()
            .into_iter()
            .map(|(key, it)| (child("", key), it));
        for (inside, call) in own.chain(entry.further_calls()) {
            // The user's own spelling says nothing of the description's.
            let stated = config.tree.pointer(&(entry.pointer() + &inside));
            if !stated.is_some_and(|it| it.is_string() || it.get("call").is_some()) {
                paths
                    .entry(outline_of(call))
                    .or_default()
                    .push((entry, &call.path));
            }
        }
    }
    let (mut former, mut meant) = (HashMap::new(), HashSet::new());
    for operation in &api.operations {
        let key = outline_of(&format!("{} {}", operation.method.as_str(), operation.path));
        let uses = paths.get(&key).map_or(&[][..], |it| it);
        let Some((_, path)) = uses
            .first()
            .filter(|first| uses.iter().all(|it| it.1 == first.1))
        else {
            continue;
        };
        for (slot, old) in slots(&operation.path).zip(template_names(path)) {
            let is_own = operation
                .path
                .trim_end_matches('/')
                .ends_with(&format!("{{{}}}", slot.1));
            if slot.1 == old || (is_own && uses.iter().any(|it| names_other_field(it.0, &slot.1))) {
                meant.insert(slot);
            } else {
                former.insert(slot, old.to_owned());
            }
        }
    }
    former.retain(|slot, _| !meant.contains(slot));
    former
}

/// `{id}` that has become `{slug}` may be the description's way to say that another value goes there.
fn names_other_field(entry: Entry, placeholder: &str) -> bool {
    let Some(resource) = entry.resource() else {
        return false;
    };
    let name = snake(placeholder);
    let others = resource.attributes.iter();
    let mut others =
        others.filter(|it| it.kind.is_scalar() && !resource.identity.contains(&it.name));
    others.any(|it| name == it.name || name.ends_with(&format!("_{}", it.name)))
}

fn slots(path: &str) -> impl Iterator<Item = Slot> {
    let starts = path
        .match_indices('{')
        .map(|(at, _)| outline_of(&&path[..at]));
    starts.zip(template_names(path).map(str::to_owned))
}

/// Does nothing if two placeholders would come to share a name.
fn rename(operation: &mut Operation, renames: &HashMap<String, String>) -> bool {
    let path = renamed(&operation.path, renames);
    let [before, after] =
        [&operation.path, &path].map(|it| HashSet::<_>::from_iter(template_names(it)));
    if before.len() != after.len() {
        return false;
    }
    operation.path = path;
    // Elsewhere the key stays as the description spells it, for `inspect`.
    if operation.fragment().is_some() {
        operation.key = renamed(&operation.key, renames);
    }
    for it in (operation.parameters.iter_mut()).filter(|it| it.location == Location::Path) {
        it.name = renames.get(&it.name).unwrap_or(&it.name).clone();
    }
    true
}

fn renamed(template: &str, renames: &HashMap<String, String>) -> String {
    let piece = |piece: &str| match piece.split_once('}') {
        Some((name, rest)) if renames.contains_key(name) => format!("{}}}{rest}", renames[name]),
        _ => piece.to_owned(),
    };
    Vec::from_iter(template.split('{').map(piece)).join("{")
}

/// The endpoint's placeholders are settings.
fn restore_variables(api: &mut Api, endpoint: &str) {
    let is_endpoint = |it: &&Server| outline_of(&it.url) == outline_of(&endpoint);
    let Some(main) = api.servers.iter().find(is_endpoint) else {
        return;
    };
    let pairs = template_names(&main.url).zip(template_names(endpoint));
    let pairs = pairs.filter(|(new, old)| snake(new) != *old);
    let renames = HashMap::from_iter(pairs.map(|(new, old)| (new.to_owned(), old.to_owned())));
    let others = api.operations.iter_mut().flat_map(|it| &mut it.servers);
    for server in api.servers.iter_mut().chain(others) {
        server.url = renamed(&server.url, &renames);
        for it in &mut server.variables {
            it.name = renames.get(&it.name).unwrap_or(&it.name).clone();
        }
    }
}
