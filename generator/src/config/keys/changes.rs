//! How a resource's stated `changes` meet the inferred ones, and what that makes of its attributes.

use std::mem;

use serde_json::{Map, Value as Json};
use tfgen_runtime::rest::model::{Attribute, Change, Presence, Resource};
use tfgen_runtime::rest::resolved::Call;

use crate::config::format::{Format, read_new};
use crate::config::reader::Reader;

/// Stated entries come first, so that a mistake in one has the index that the file gives it.
pub(super) fn read(resource: &mut Resource, json: &Json, reader: &mut Reader) {
    let mut inferred = mem::take(&mut resource.changes);
    let mut entry = |json: &Json, reader: &mut Reader| {
        let alone: Change = read_new(json, &mut Reader::new(reader.place.clone()));
        let same = inferred.iter().find(|it| is_restated(it, &alone));
        let mut change = same.cloned().unwrap_or_default();
        change.read(json, reader);
        resource.changes.push(change);
    };
    match json {
        Json::Null => {}
        Json::Array(all) => {
            for (index, json) in all.iter().enumerate() {
                reader.at(&index.to_string(), |reader| entry(json, reader));
            }
        }
        one => entry(one, reader),
    }
    let taken = Vec::from_iter(resource.changes.iter().flat_map(|it| it.attributes.clone()));
    for it in (resource.attributes.iter_mut()).filter(|it| taken.contains(&it.name)) {
        it.update_only |= it.presence == Presence::Computed;
        if it.presence == Presence::Computed {
            it.presence = Presence::Optional;
        }
        (it.replace, it.replace_note) = (false, None);
    }
    for change in &mut inferred {
        change.attributes.retain(|it| !taken.contains(it));
    }
    if resource.changes.is_empty() {
        inferred.iter().for_each(|it| release(resource, it));
    } else {
        resource.changes.extend(inferred);
    }
}

/// It has the same operations, and is about one of the same attributes.
fn is_restated(inferred: &Change, stated: &Change) -> bool {
    let operations =
        |it: &Change| Vec::from_iter(it.calls().map(|(key, it)| (key, it.to_string())));
    let mut constants = stated.constants.iter();
    operations(inferred) == operations(stated)
        && (stated.attributes.iter()).any(|it| inferred.attributes.contains(it))
        && constants.all(|(field, value)| {
            (inferred.calls())
                .all(|(_, call)| call.constants.get(field).is_none_or(|it| it == value))
        })
}

/// Takes out of the inferred entries whatever the rest of `stated` has made pointless or impossible.
pub(super) fn prune(resource: &mut Resource, stated: &Map<String, Json>) {
    let attributes = stated.get("attributes").and_then(Json::as_object);
    let removed = attributes.into_iter().flatten().filter(|it| *it.1 == false);
    let removed = Vec::from_iter(removed.map(|it| it.0.as_str()));
    let is_removed = |name: &str| removed.contains(&name);
    let count = match stated.get("changes") {
        None | Some(Json::Null) => 0,
        Some(Json::Array(all)) => all.len(),
        Some(_) => 1,
    };
    for mut change in resource
        .changes
        .split_off(count.min(resource.changes.len()))
    {
        let attribute = |name: &str| resource.attributes.iter().find(|it| it.name == name);
        let is_open =
            |it: &Attribute| it.presence != Presence::Computed && !it.replace && !it.ignored;
        change
            .attributes
            .retain(|it| attribute(it).is_some_and(is_open));
        let mut lacks_source = false;
        for call in change.parts_mut().1 {
            call.fields.retain(|name, _| !is_removed(name));
            let parsed = Call::new(call);
            // A constant stands in for a modifier that is not there.
            let mut entries = parsed.always.iter();
            call.always.retain(|_| {
                entries.next().is_none_or(|it| {
                    let field = it
                        .field
                        .as_ref()
                        .and_then(|it| it.keys().first())
                        .unwrap_or(&it.source);
                    !(is_removed(&it.source) && parsed.model.constants.contains_key(field))
                })
            });
            lacks_source |= removed.iter().any(|it| Call::new(call).sends(it));
        }
        let is_argument = |name: &String| attribute(name).is_some_and(|it| !it.modifier);
        if lacks_source || !change.attributes.iter().any(is_argument) {
            release(resource, &change);
        } else {
            resource.changes.push(change);
        }
    }
}

/// Removes the modifiers that no entry sends, unless `stated` has keys for them.
pub(super) fn drop_idle_modifiers(resource: &mut Resource, stated: &Map<String, Json>) {
    let changes = &resource.changes;
    let sends = |change: &Change, name: &String| {
        change.attributes.contains(name) || change.calls().any(|(_, it)| Call::new(it).sends(name))
    };
    resource.attributes.retain(|it| {
        !it.modifier
            || changes.iter().any(|change| sends(change, &it.name))
            || stated
                .get("attributes")
                .is_some_and(|all| all.get(&it.name).is_some())
    });
}

/// Makes an entry's arguments what they would be without it.
fn release(resource: &mut Resource, change: &Change) {
    let is_its = |it: &&mut Attribute| change.attributes.contains(&it.name) && !it.modifier;
    for it in resource.attributes.iter_mut().filter(is_its) {
        if change.fallback {
            continue;
        }
        if mem::take(&mut it.update_only) {
            it.presence = Presence::Computed;
        } else {
            it.replace = true;
        }
    }
}
