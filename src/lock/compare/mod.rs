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

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Model, Resource, Upgrade};

use super::changes::Impact::{Added, Breaking};
use super::changes::{Change, Diff};
use super::file::Lock;
use super::history;
use super::pairing::pair;
use crate::catalog::{Entry, TypeKind, entries, outline_of, retired};
use crate::config::{Config, Origins};
use crate::report::Diagnostic;
use notes::Notes;

/// Gives each resource of `model` its history, with a further upgrade where its stored state
/// needs one, retires those that it lacks, and returns what its users would notice.
pub fn evolve(
    lock: &Lock,
    model: &mut Model,
    address: &str,
    config: &Config,
    origins: &Origins,
) -> Result<Diff, Diagnostic> {
    let (changes, histories) = compare(lock, model, address, &config.tree, origins);
    for (name, history) in histories {
        let Some(upgrades) = history.upgrades else {
            let place = config.place(&format!("/resources/{name}/upgrades"));
            let message = "`upgrades` must start with those in tfgen.lock, since users have state \
                of each version";
            let hint = format!("`tfgen inspect . {name} --yaml` prints those, without this key");
            return Err(Diagnostic::new("upgrades", message).at(&place).hint(hint));
        };
        if let Some(resource) = model.resources.get_mut(&name) {
            (resource.upgrades, resource.former_names) = (upgrades, history.former_names);
        }
    }
    retire(&lock.model, model);
    Ok(Diff { changes })
}

/// What has changed between an earlier lock and a model that already has its history.
pub fn since(lock: &Lock, model: &Model, address: &str) -> Diff {
    let (changes, _) = compare(lock, model, address, &Json::Null, &Origins::default());
    Diff { changes }
}

fn compare(
    lock: &Lock,
    model: &Model,
    address: &str,
    stated: &Json,
    origins: &Origins,
) -> (Vec<Change>, BTreeMap<String, History>) {
    let mut comparer = Comparer {
        locked: &lock.model,
        model: &roles::comparable(model, &lock.model, stated),
        origins,
        changes: provider::compare(lock, &model.provider, address),
        histories: BTreeMap::new(),
    };
    for kind in TypeKind::ALL {
        comparer.types(kind);
    }
    (comparer.changes, comparer.histories)
}

/// Users may still have a removed resource in state, and if it returns its version must go on.
fn retire(locked: &Model, model: &mut Model) {
    let has_had = |it: &Resource, name| it.former_names.contains(name) || it.aliases.contains(name);
    for (name, resource) in locked.retired.iter().chain(&locked.resources) {
        let mut resources = model.resources.values();
        if !model.resources.contains_key(name) && !resources.any(|it| has_had(it, name)) {
            let mut resource = resource.clone();
            for alias in std::mem::take(&mut resource.aliases) {
                model.retired.insert(alias, resource.clone());
            }
            model.retired.entry(name.clone()).or_insert(resource);
        }
    }
    let resources = &model.resources;
    let is_served = |name: &String| {
        resources.contains_key(name) || resources.values().any(|it| it.aliases.contains(name))
    };
    model.retired.retain(|name, _| !is_served(name));
}

/// What a resource takes over from the lock.
struct History {
    /// `None` if `tfgen.yaml` contradicts the lock's.
    upgrades: Option<Vec<Upgrade>>,
    former_names: Vec<String>,
}

struct Comparer<'a> {
    locked: &'a Model,
    model: &'a Model,
    origins: &'a Origins,
    changes: Vec<Change>,
    /// By each resource's name now.
    histories: BTreeMap<String, History>,
}

impl Comparer<'_> {
    /// Pairs the old and new types of one kind, and compares each pair.
    fn types(&mut self, kind: TypeKind) {
        let of_kind = |model| entries(model).into_iter().filter(|it| it.kind() == kind);
        let is_called = |old: Entry, new: Entry| {
            let former = new.resource().into_iter().flat_map(|it| &it.former_names);
            self.origins.was_called(&new.pointer(), old.name)
                || new.aliases().iter().chain(former).any(|it| it == old.name)
        };
        let types = pair(
            of_kind(self.locked),
            of_kind(self.model),
            &[&|old, new| old.name == new.name, &is_called, &|old, new| {
                main_operation(old) == main_operation(new)
            }],
        );
        let returned = pair(
            retired(self.locked).filter(|it| it.kind() == kind),
            types.added.iter().copied(),
            &[&|old, new| old.name == new.name, &is_called],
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
        for (old, new) in returned.kept {
            // To the last version's users it is simply new.
            let since_retired = self.kept_type(old, new).into_iter();
            self.changes
                .extend(since_retired.filter(|it| it.needs_hook));
        }
    }

    fn removed_types(&mut self, removed: &[Entry], mut added: Vec<Entry>) {
        for old in removed {
            let mut notes = Notes::new(old.kind().noun(), old.full_name(self.locked));
            let change = notes.note(Breaking, "", "is removed");
            if let Some(at) = renames::likely_successor(*old, &added) {
                change.suggest_rename(old.name, &added.remove(at).pointer());
            }
            self.changes.extend(notes.changes);
        }
    }

    fn kept_type(&mut self, old: Entry, new: Entry) -> Vec<Change> {
        let mut notes = Notes::new(new.kind().noun(), new.full_name(self.model));
        let prefix = format!("{}_", self.locked.provider.name);
        notes.names(
            "",
            &prefix,
            (old.name, old.aliases()),
            (new.name, new.aliases()),
        );
        if old.name != new.name
            && new.resource().is_some()
            && let Some(change) = notes.changes.first_mut()
        {
            change.message += match change.impact {
                Added => "; a `moved` block takes an object to the new name",
                _ => "; a `moved` block keeps the object",
            };
        }
        let step = types::compare(old, new, self.origins, &mut notes);
        if let Some((before, after)) = old.resource().zip(new.resource()) {
            let mut names = BTreeSet::from([old.name.to_owned()]);
            names.extend(
                [
                    &before.former_names[..],
                    &before.aliases,
                    &after.former_names,
                ]
                .concat(),
            );
            names.retain(|it| it != new.name && !after.aliases.contains(it));
            let mut upgrades = history::with_stated(&before.upgrades, &after.upgrades);
            if let Some(all) = &mut upgrades {
                for (path, node) in &step.arrivals {
                    history::restore(&mut all[..before.upgrades.len()], path, node);
                }
                // `tfgen.yaml` may have just stated the same.
                let stated = &all[before.upgrades.len()..];
                let derived = step.upgrade.filter(|it| !stated.contains(it));
                all.extend(derived);
            }
            let history = History {
                upgrades,
                former_names: Vec::from_iter(names),
            };
            self.histories.insert(new.name.into(), history);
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
