//! Compares a model with the locked one: lists the changes, and derives the state upgrades.

mod attributes;

use std::collections::BTreeSet;

use tfgen_runtime::rest::model::{Attribute, Model, Provider, Resource, Upgrade};

use super::Impact::{self, Added, Breaking, Compatible};
use super::pairing::pair;
use super::{Change, Diff, Lock};
use crate::catalog::{Entry, TypeKind, child, entries, shape};
use crate::config::Origins;
use attributes::Level;

/// Gives each resource of `model` its history, with a further upgrade where its stored state
/// needs one, and returns what its users would notice.
pub fn evolve(lock: &Lock, model: &mut Model, address: &str, origins: &Origins) -> Diff {
    let mut comparer = Comparer {
        origins,
        changes: Vec::new(),
        kind: "provider",
        name: model.provider.name.clone(),
        upgrade: Upgrade::new(),
    };
    comparer.provider(lock, &model.provider, address);
    let mut histories = Vec::new();
    for kind in TypeKind::ALL {
        let is_of_kind = |entry: &Entry<'_>| entry.kind() == kind;
        let types = pair(
            entries(&lock.model).into_iter().filter(is_of_kind),
            entries(model).into_iter().filter(is_of_kind),
            &[
                &|old, new| old.name == new.name,
                &|old, new| comparer.was_called(&new.pointer(), old.name),
                &|old, new| main_operation(old) == main_operation(new),
            ],
        );
        comparer.kind = kind.noun();
        let mut unclaimed = types.added.clone();
        for old in &types.removed {
            comparer.name = old.full_name(&lock.model);
            let change = comparer.note(Breaking, "", "is removed");
            if let Some(at) = likely_successor(*old, &unclaimed) {
                change.suggest_rename(old.name, &unclaimed.remove(at).pointer());
            }
        }
        for new in &types.added {
            comparer.name = new.full_name(model);
            comparer.note(Added, "", "is new");
        }
        let retired = entries(&lock.retired).into_iter().filter(is_of_kind);
        let returned = pair(retired, types.added, &[&|old, new| old.name == new.name]);
        let kept = types.kept.into_iter().map(|pair| (pair, false));
        for ((old, new), has_returned) in
            kept.chain(returned.kept.into_iter().map(|pair| (pair, true)))
        {
            comparer.name = new.full_name(model);
            let earlier = comparer.changes.len();
            let upgrade = comparer.entry(old, new, &old.full_name(&lock.model));
            if has_returned {
                // To the last version's users it is simply new.
                let hooks = comparer
                    .changes
                    .split_off(earlier)
                    .into_iter()
                    .filter(|it| it.needs_hook);
                comparer.changes.extend(hooks);
            }
            if let Some(resource) = old.resource() {
                let upgrades = resource.upgrades.iter().cloned().chain(upgrade);
                let names = resource
                    .former_names
                    .iter()
                    .cloned()
                    .chain([old.name.to_owned()]);
                histories.push((
                    new.name.to_owned(),
                    upgrades.collect::<Vec<_>>(),
                    names.collect::<BTreeSet<_>>(),
                ));
            }
        }
    }
    for (name, upgrades, mut names) in histories {
        if let Some(resource) = model.resources.get_mut(&name) {
            names.extend(resource.former_names.drain(..));
            names.remove(&name);
            (resource.upgrades, resource.former_names) = (upgrades, names.into_iter().collect());
        }
    }
    Diff {
        changes: comparer.changes,
    }
}

/// The added resource that has most of a removed one's attributes, and few others.
fn likely_successor(old: Entry<'_>, added: &[Entry<'_>]) -> Option<usize> {
    const SIMILAR: f64 = 0.7;
    old.resource()?;
    let names = |entry: &Entry<'_>| -> BTreeSet<_> {
        entry
            .attributes()
            .iter()
            .map(|it| it.name.clone())
            .collect()
    };
    let before = names(&old);
    let scores = added.iter().map(names).map(|after| {
        before.intersection(&after).count() as f64 / before.len().max(after.len()) as f64
    });
    let similar = scores.enumerate().filter(|(_, score)| *score >= SIMILAR);
    similar.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}

fn main_operation(entry: Entry<'_>) -> Option<String> {
    let call = entry
        .resource()
        .map(|it| &it.read)
        .or(entry.calls().first().map(|it| it.1));
    call.map(|call| shape(&call.to_string()))
}

struct Comparer<'a> {
    origins: &'a Origins,
    changes: Vec<Change>,
    /// The type that is being compared, and the upgrade that it needs so far.
    kind: &'static str,
    name: String,
    upgrade: Upgrade,
}

impl Comparer<'_> {
    fn note(&mut self, impact: Impact, attribute: &str, message: impl Into<String>) -> &mut Change {
        let index = self.changes.len();
        self.changes.push(Change {
            impact,
            kind: self.kind,
            name: self.name.clone(),
            attribute: attribute.to_owned(),
            message: message.into(),
            hint: String::new(),
            paste: serde_json::Value::Null,
            needs_hook: false,
        });
        &mut self.changes[index]
    }

    /// Notes a property that has appeared or gone.
    fn toggle(&mut self, at: &str, states: (bool, bool), on: (Impact, &str), off: (Impact, &str)) {
        match states {
            (false, true) => drop(self.note(on.0, at, on.1)),
            (true, false) => drop(self.note(off.0, at, off.1)),
            _ => {}
        }
    }

    fn deprecation(&mut self, at: &str, states: (bool, bool)) {
        self.toggle(
            at,
            states,
            (Compatible, "is deprecated"),
            (Compatible, "is no longer deprecated"),
        );
    }

    fn was_called(&self, pointer: &str, name: &str) -> bool {
        let origin = self.origins.get(pointer);
        origin.is_some_and(|it| it.was.iter().chain(&it.from).any(|other| other == name))
    }

    fn provider(&mut self, lock: &Lock, new: &Provider, address: &str) {
        let old = &lock.model.provider;
        if lock.address != address {
            let change = self.note(
                Breaking,
                "",
                format!("moves from `{}` to `{address}`", lock.address),
            );
            if old.name != new.name {
                change.hint = "rename the package in Cargo.toml too".into();
            }
        }
        let settings = |it: &Provider| -> BTreeSet<String> {
            let schema = tfgen_runtime::rest::schema::provider(it);
            schema.attributes.into_iter().map(|it| it.name).collect()
        };
        let (before, after) = (settings(old), settings(new));
        for name in before.union(&after) {
            let states = (before.contains(name), after.contains(name));
            self.toggle(name, states, (Added, "is new"), (Breaking, "is removed"));
        }
        match (&old.endpoint, &new.endpoint) {
            (old, new) if old == new => {}
            (Some(old), new) if old.contains("://") && !new.iter().any(|it| it.contains("://")) => {
                self.note(Breaking, "endpoint", "no longer has a default");
            }
            _ => drop(self.note(Compatible, "endpoint", "has another default")),
        }
        if (&old.api_keys, &old.oauth2, &old.headers) != (&new.api_keys, &new.oauth2, &new.headers)
        {
            self.note(
                Compatible,
                "",
                "sends its credentials or headers differently",
            );
        }
    }

    /// Returns the upgrade that stored state needs, if it needs one.
    fn entry(&mut self, old: Entry<'_>, new: Entry<'_>, old_name: &str) -> Option<Upgrade> {
        if old.name != new.name {
            let advice = if new.resource().is_some() {
                "; a `moved` block keeps the object"
            } else {
                ""
            };
            self.note(Breaking, "", format!("was called `{old_name}`{advice}"));
        }
        self.deprecation("", (old.deprecated(), new.deprecated()));
        let old_calls = old.calls();
        for (role, call) in new.calls() {
            let before = old_calls.iter().find(|it| it.0 == role).map(|it| it.1);
            if before.is_some_and(|it| shape(&it.to_string()) != shape(&call.to_string())) {
                self.note(Compatible, "", format!("now calls `{call}` to {role}"));
            }
        }
        let level = |key| Level::top(child(&new.pointer(), key));
        let mut sides = [old, new].map(|it| it.effective_attributes());
        // Gaining or losing the update is said once, not for each argument.
        let updates = [old, new].map(|it| it.resource().map(|it| it.update.is_some()));
        if updates[0] != updates[1] {
            sides.iter_mut().flatten().for_each(|it| it.replace = false);
        }
        self.attributes(&sides[0], &sides[1], &level("attributes"));
        let upgrade = std::mem::take(&mut self.upgrade);
        let (old, new) = old.resource().zip(new.resource())?;
        let identity_changed = self.resource(old, new, &upgrade);
        if old.list.is_some() && new.list.is_some() {
            let kind = std::mem::replace(&mut self.kind, "list resource");
            self.attributes(&old.filters, &new.filters, &level("filters"));
            (self.kind, self.upgrade) = (kind, Upgrade::new());
        }
        (identity_changed || upgrade != Upgrade::new()).then_some(upgrade)
    }

    /// Returns whether the identity changed.
    fn resource(&mut self, old: &Resource, new: &Resource, upgrade: &Upgrade) -> bool {
        self.toggle(
            "",
            (old.update.is_some(), new.update.is_some()),
            (Compatible, "can now be updated in place"),
            (
                Breaking,
                "can no longer be updated, so every change replaces it",
            ),
        );
        self.toggle(
            "",
            (old.delete.is_some(), new.delete.is_some()),
            (
                Breaking,
                "is now deleted on destroy, where it was only forgotten",
            ),
            (
                Breaking,
                "is now only forgotten on destroy, where it was deleted",
            ),
        );
        self.toggle(
            "",
            (old.list.is_some(), new.list.is_some()),
            (Added, "can now be listed with `terraform query`"),
            (Breaking, "can no longer be listed with `terraform query`"),
        );
        let carried = old
            .identity
            .iter()
            .map(|name| upgrade.rename.get(name).unwrap_or(name));
        let lacking = new.identity.iter().find(|&name| {
            let is_stored = |it: &Attribute| {
                upgrade.rename.get(&it.name).unwrap_or(&it.name) == name
                    && !upgrade.remove.contains(&it.name)
            };
            !old.attributes.iter().any(is_stored)
        });
        if !carried.eq(&new.identity) || lacking.is_some() {
            let (before, after) = (old.identity.join("/"), new.identity.join("/"));
            let change = self.note(
                Breaking,
                "",
                format!("has the identity `{after}`, where it had `{before}`"),
            );
            if let Some(name) = lacking {
                change.needs_hook = true;
                change.hint = format!(
                    "stored state has no `{name}`: give that attribute `was`, or write an `upgrade` hook that fills it in"
                );
            }
        }
        old.identity != new.identity
    }
}
