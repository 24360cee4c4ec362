//! Gives the description's placeholders the names that they have in the lock.
//!
//! A placeholder's name is never sent, but inference reads much into it: an argument's name, a
//! setting, which field is the key. With the old name, all of that comes out as it did.

use std::collections::{HashMap, HashSet};

use tfgen_runtime::rest::model::{Attribute, Model};

use crate::catalog::{Entry, entries, outline_of};
use crate::config::Config;
use crate::spec::{Api, Location, Operation, Server};
use crate::text::template_names;
use crate::words::snake;

/// A placeholder: the outline of its path up to it, and its name.
type Slot = (String, String);

pub fn restore(api: &mut Api, locked: &Model, config: &Config) {
    let by_path = former_names(api, locked, config);
    // A path that the lock lacks follows the others that start as it does.
    let mut by_slot = HashMap::new();
    for (path, names) in &by_path {
        for (slot, old) in slots(path).zip(names) {
            let known = by_slot.entry(slot).or_insert(Some(old));
            known.take_if(|it| *it != old);
        }
    }
    let mut by_target = HashMap::new();
    for operation in &mut api.operations {
        let own = by_path.get(&operation.path);
        let renames = slots(&operation.path).enumerate().filter_map(|(at, slot)| {
            let old = own.map_or_else(|| *by_slot.get(&slot)?, |it| it.get(at))?;
            (*old != slot.1).then(|| (slot.1, old.clone()))
        });
        let renames = HashMap::from_iter(renames);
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

/// The names that the placeholders of each path had, if the lock has that path.
fn former_names(api: &Api, locked: &Model, config: &Config) -> HashMap<String, Vec<String>> {
    let mut uses: HashMap<_, Vec<_>> = HashMap::new();
    for entry in entries(locked) {
        for (inside, call) in entry.all_calls() {
            // The user's own spelling says nothing of the description's.
            let stated = config.tree.pointer(&(entry.pointer() + &inside));
            if !stated.is_some_and(|it| it.is_string() || it.get("call").is_some()) {
                uses.entry(outline_of(call))
                    .or_default()
                    .push((entry, &call.path));
            }
        }
    }
    let mut alike: HashMap<_, HashSet<_>> = HashMap::new();
    for it in &api.operations {
        alike
            .entry(outline_of(&format!("{} {}", it.method.as_str(), it.path)))
            .or_default()
            .insert(&it.path);
    }
    let mut former = HashMap::new();
    for (outline, paths) in alike {
        let uses = uses.get(&outline).map_or(&[][..], |it| it);
        // Where only their placeholders' names tell paths apart, those names are all there is to go by.
        let is_clear = paths.len() == 1 && uses.iter().all(|it| it.1 == uses[0].1);
        for path in paths.into_iter().filter(|_| !uses.is_empty()) {
            let [new, mut old] =
                [path, uses[0].1].map(|it| Vec::from_iter(template_names(it).map(str::to_owned)));
            let is_item = path.trim_end_matches('/').ends_with('}');
            if !is_clear {
                old.clone_from(&new);
            } else if let Some(key) = new
                .last()
                .filter(|key| is_item && uses.iter().any(|it| names_other_field(it.0, key)))
            {
                old.splice(old.len() - 1.., [key.clone()]);
            }
            // Of several methods, one that keeps the new name has the last word.
            let known: &mut Vec<_> = former.entry(path.clone()).or_insert_with(|| old.clone());
            if old.last() == new.last() {
                *known = old;
            }
        }
    }
    former
}

/// `{id}` that has become `{slug}` may be the description's way to say that another value goes there.
fn names_other_field(entry: Entry, placeholder: &str) -> bool {
    let Some(resource) = entry.resource() else {
        return false;
    };
    let name = snake(placeholder);
    let has_word = |key: &String| format!("_{name}_").contains(&format!("_{key}_"));
    let is_named = |it: &&Attribute| name == it.name || name.ends_with(&format!("_{}", it.name));
    let mut named = resource.attributes.iter().filter(is_named);
    !resource.identity.last().is_some_and(has_word)
        && named.any(|it| it.kind.is_scalar() && !resource.identity.contains(&it.name))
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
