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
use tfgen_runtime::rest::model::{Model, Upgrade};

use super::changes::Impact::{Added, Breaking, Compatible};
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
        let upgrades = (history.upgrades).map_err(|it| it.explain(&name, config))?;
        if let Some(resource) = model.resources.get_mut(&name) {
            let is_stated = !config.tree["resources"][&name]["takeover"].is_null();
            if !history.locked.continue_in(resource, is_stated) {
                return Err(Conflict::OtherTakeover.explain(&name, config));
            }
            (resource.upgrades, resource.former_names) = (upgrades, history.former_names);
        }
    }
    retire(&lock.model, model);
    Ok(Diff { changes })
}

/// What has changed between an earlier lock and a model that already has its history.
pub fn since(lock: &Lock, model: &Model, address: &str) -> Diff {
    let (mut changes, _) = compare(lock, model, address, &Json::Null, &Origins::default());
    for gone in retired(&lock.model) {
        if !model.retired.contains_key(gone.name) && !is_served(model, gone.name) {
            let mut notes = Notes::new(gone.kind().noun(), gone.full_name(model));
            let message = "was retired, and now only `terraform state rm` can forget its objects";
            notes.note(Compatible, "", message);
            changes.extend(notes.changes);
        }
    }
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

/// Users may still have objects under any name that has gone, and if it returns its version must go on.
fn retire(locked: &Model, model: &mut Model) {
    for (name, resource) in locked.retired.iter().chain(&locked.resources) {
        for name in [name].into_iter().chain(&resource.aliases) {
            if !is_served(model, name) {
                let mut resource = resource.clone();
                resource.aliases.clear();
                model.retired.insert(name.clone(), resource);
            }
        }
    }
    let mut retired = std::mem::take(&mut model.retired);
    retired.retain(|name, _| !is_served(model, name));
    model.retired = retired;
}

fn is_served(model: &Model, name: &str) -> bool {
    let mut aliases = model.resources.values().flat_map(|it| &it.aliases);
    model.resources.contains_key(name) || aliases.any(|it| it == name)
}

/// What a resource takes over from the lock.
struct History {
    upgrades: Result<Vec<Upgrade>, Conflict>,
    former_names: Vec<String>,
    locked: history::Versions,
}

/// What `tfgen.yaml` asks that users' state does not allow.
enum Conflict {
    OtherUpgrades,
    OtherTakeover,
    /// The retired resource that it is to take over.
    SecondHistory(String),
}

impl Conflict {
    fn explain(self, name: &str, config: &Config) -> Diagnostic {
        let (key, message, hint) = match self {
            Self::OtherUpgrades => (
                "/upgrades",
                "`upgrades` must start with those in tfgen.lock, since users have state of each \
                 version"
                    .into(),
                format!("`tfgen inspect . {name} --yaml` prints those, without this key"),
            ),
            Self::OtherTakeover => (
                "/takeover",
                "`takeover` would change the versions of which users have state".into(),
                "give it the `version` that tfgen.lock has".into(),
            ),
            Self::SecondHistory(retired) => (
                "",
                format!(
                    "`{name}` cannot read the state of the retired `{retired}` as well as its own"
                ),
                format!(
                    "if no release has `{name}` yet, undo the `generate` that retired \
                     `{retired}` and repeat it with this entry"
                ),
            ),
        };
        let place = config.place(&format!("/resources/{name}{key}"));
        Diagnostic::new("upgrades", message).at(&place).hint(hint)
    }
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
            let knows = |name: &str| {
                let former = old.resource().into_iter().flat_map(|it| &it.former_names);
                old.aliases().iter().chain(former).any(|it| it == name)
            };
            for gone in retired(self.locked).filter(|it| it.kind() == kind) {
                if is_called(gone, new) && !knows(gone.name) {
                    self.take_over(gone, old, new);
                }
            }
        }
        for (old, new) in returned.kept {
            // To the last version's users it is simply new.
            let since_retired = self.kept_type(old, new).into_iter();
            self.changes
                .extend(since_retired.filter(|it| it.needs_hook));
        }
    }

    /// Joins the history of a retired resource to that of one which is only now said to be the same.
    fn take_over(&mut self, gone: Entry, old: Entry, new: Entry) {
        let own = self.histories.remove(new.name);
        let changes = self.kept_type(gone, new).into_iter();
        self.changes.extend(changes.filter(|it| it.needs_hook));
        let Some((own, both)) = own.zip(self.histories.get_mut(new.name)) else {
            return;
        };
        both.former_names = Vec::from_iter(BTreeSet::from_iter(
            both.former_names.drain(..).chain(own.former_names),
        ));
        both.upgrades = own.upgrades.and_then(|own| {
            let retired = both.upgrades.as_ref().ok();
            let shared = retired.and_then(|it| history::shared(&own, it, &old.root()));
            shared.ok_or_else(|| Conflict::SecondHistory(gone.name.to_owned()))
        });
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
                for heir in &step.heirs {
                    let is_restored = history::restore(&mut all[..before.upgrades.len()], heir);
                    if is_restored && heir.name != heir.node.name() {
                        let message =
                            format!("now keeps a value that was stored as `{}`", heir.name);
                        notes.note(Compatible, &heir.node.path, message);
                    }
                }
                // `tfgen.yaml` may have just stated the same.
                let stated = &all[before.upgrades.len()..];
                let derived = step.upgrade.filter(|it| !stated.contains(it));
                all.extend(derived);
            }
            let history = History {
                upgrades: upgrades.ok_or(Conflict::OtherUpgrades),
                former_names: Vec::from_iter(names),
                locked: history::Versions::of(before),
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
