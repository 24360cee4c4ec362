//! Compares the `changes` and `reads` of two versions of one resource.

use tfgen_runtime::rest::model::{Call, Change, Presence, Resource};

use super::calls::without_params;
use super::keys;
use super::notes::Notes;
use crate::catalog::{operations_of, outline_of};
use crate::lock::changes::Impact::{Breaking, Compatible};

/// An argument that loses its entry is reported with the attribute, since it then forces replacement.
pub(super) fn compare(old: &Resource, new: &Resource, notes: &mut Notes) {
    for argument in new.attributes.iter().filter(|it| !it.modifier) {
        let name = &argument.name;
        let [before, after] =
            [old, new].map(|it| it.changes.iter().find(|it| it.attributes.contains(name)));
        let is_new = old.attributes.iter().all(|it| it.name != *name);
        match (before, after) {
            (Some(before), Some(after)) => change(name, before, after, notes),
            (None, Some(after)) if !is_new => _ = notes.note(Compatible, name, changed_by(after)),
            (Some(_), None) if !argument.replace && argument.presence != Presence::Computed => {
                notes.note(Compatible, name, "no longer has a call of its own");
            }
            _ => {}
        }
    }
    let [before, after] = [old, new].map(|resource| {
        let reads = resource.reads.iter();
        Vec::from_iter(reads.map(|it| (without_params(it.call.clone()), &it.attributes)))
    });
    if before != after {
        notes.note(Compatible, "", "changes `reads`");
    }
}

fn change(name: &str, old: &Change, new: &Change, notes: &mut Notes) {
    let [before, after] = [old, new].map(|change| {
        let calls = change.calls();
        Vec::from_iter(calls.map(|(key, it)| (key, without_params(it.clone()))))
    });
    let outlines =
        |all: &[(_, Call)]| Vec::from_iter(all.iter().map(|it| (it.0, outline_of(&it.1))));
    if outlines(&before) != outlines(&after) {
        let is_one_way = |it: &Change| it.call.is_none() && it.calls().count() == 1;
        match is_one_way(new) && !is_one_way(old) {
            true => notes.note(
                Breaking,
                name,
                changed_by(new) + ", and replaces where that cannot serve",
            ),
            false => notes.note(Compatible, name, changed_by(new)),
        };
        return;
    }
    notes.note_all(name, keys::changes("", old, new));
    for ((key, mut before), (_, after)) in before.into_iter().zip(after) {
        before.path.clone_from(&after.path);
        notes.note_all(name, keys::changes(key, &before, &after));
    }
}

fn changed_by(change: &Change) -> String {
    format!(
        "is now changed by `{}`",
        operations_of(change).join("` and `")
    )
}
