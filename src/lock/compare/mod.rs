//! Compares a model with the locked one: lists the changes, and derives the state upgrades.

mod attributes;
mod calls;
mod conversion;
mod further;
mod keys;
mod limits;
mod notes;
mod provider;
mod renames;
mod roles;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use tfgen_runtime::rest::model::{Model, Upgrade};

use super::changes::Impact::{Added, Breaking};
use super::changes::{Change, Diff};
use super::file::Lock;
use super::pairing::pair;
use crate::catalog::{Entry, TypeKind, entries, outline_of};
use crate::config::{Config, Origins};
use notes::Notes;

/// Gives each resource of `model` its history, with a further upgrade where its stored state
/// needs one, and returns what its users would notice.
pub fn evolve(
    lock: &Lock,
    model: &mut Model,
    address: &str,
    config: &Config,
    origins: &Origins,
) -> Diff {
    let mut comparer = Comparer {
        lock,
        model: &roles::comparable(model, &lock.model, config),
        origins,
        changes: provider::compare(lock, &model.provider, address),
        histories: BTreeMap::new(),
    };
    for kind in TypeKind::ALL {
        comparer.types(kind);
    }
    let (changes, mut histories) = (comparer.changes, comparer.histories);
    for (name, resource) in &mut model.resources {
        if let Some(history) = histories.remove(name) {
            (resource.upgrades, resource.former_names) = history;
        }
    }
    Diff { changes }
}

struct Comparer<'a> {
    lock: &'a Lock,
    model: &'a Model,
    origins: &'a Origins,
    changes: Vec<Change>,
    /// The upgrades and the former names of each resource that the lock has, by its name now.
    histories: BTreeMap<String, (Vec<Upgrade>, Vec<String>)>,
}

impl Comparer<'_> {
    /// Pairs the old and new types of one kind, and compares each pair.
    fn types(&mut self, kind: TypeKind) {
        let of_kind = |model| entries(model).into_iter().filter(|it| it.kind() == kind);
        let types = pair(
            of_kind(&self.lock.model),
            of_kind(self.model),
            &[
                &|old, new| old.name == new.name,
                &|old, new| self.origins.was_called(&new.pointer(), old.name),
                &|old, new| main_operation(old) == main_operation(new),
            ],
        );
        self.removed_types(&types.removed, types.added.clone());
        for new in &types.added {
            let mut notes = Notes::new(kind.noun(), new.full_name(self.model));
            notes.note(Added, "", "is new");
            self.changes.extend(notes.changes);
        }
        for (old, new) in types.kept {
            let changes = self.kept_type(old, new);
            self.changes.extend(changes);
        }
        let retired = of_kind(&self.lock.retired);
        for (old, new) in pair(retired, types.added, &[&|old, new| old.name == new.name]).kept {
            // It has returned. To the last version's users it is simply new.
            let since_retired = self.kept_type(old, new).into_iter();
            self.changes
                .extend(since_retired.filter(|it| it.needs_hook));
        }
    }

    fn removed_types(&mut self, removed: &[Entry], mut added: Vec<Entry>) {
        for old in removed {
            let mut notes = Notes::new(old.kind().noun(), old.full_name(&self.lock.model));
            let change = notes.note(Breaking, "", "is removed");
            if let Some(at) = renames::likely_successor(*old, &added) {
                change.suggest_rename(old.name, &added.remove(at).pointer());
            }
            self.changes.extend(notes.changes);
        }
    }

    fn kept_type(&mut self, old: Entry, new: Entry) -> Vec<Change> {
        let mut notes = Notes::new(new.kind().noun(), new.full_name(self.model));
        if old.name != new.name {
            let old_name = old.full_name(&self.lock.model);
            let advice = new
                .resource()
                .map_or("", |_| "; a `moved` block keeps the object");
            notes.note(Breaking, "", format!("was called `{old_name}`{advice}"));
        }
        let upgrade = types::compare(old, new, self.origins, &mut notes);
        if let Some((before, after)) = old.resource().zip(new.resource()) {
            let upgrades = before.upgrades.iter().cloned().chain(upgrade).collect();
            let mut names = BTreeSet::from([old.name.to_owned()]);
            names.extend([&before.former_names[..], &after.former_names].concat());
            names.remove(new.name);
            self.histories
                .insert(new.name.into(), (upgrades, Vec::from_iter(names)));
        }
        notes.changes
    }
}

/// The operation that says what a type is, whatever it is called.
fn main_operation(entry: Entry<'_>) -> Option<String> {
    match entry.resource() {
        Some(resource) => Some(outline_of(&resource.read)),
        None => entry.calls().first().map(|(_, call)| outline_of(call)),
    }
}
