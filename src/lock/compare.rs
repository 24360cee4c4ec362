//! Compares a model with the locked one: lists the changes, and derives the state upgrades.

use std::collections::BTreeSet;

use serde_json::json;
use tfgen_runtime::rest::model::{Attribute, Kind, Model, Presence, Provider, Resource, Upgrade};

use super::Impact::{self, Added, Breaking, Compatible};
use super::pairing::pair;
use super::{Change, Diff, Lock};
use crate::catalog::{Entry, TypeKind, child, entries, field, shape};
use crate::config::{Origins, yaml};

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
        for (list, impact, message) in [
            (&types.removed, Breaking, "is removed"),
            (&types.added, Added, "is new"),
        ] {
            for entry in list {
                comparer.name = entry.full_name(model);
                comparer.note(impact, "", message);
            }
        }
        for (old, new) in types.kept {
            comparer.name = new.full_name(model);
            let upgrade = comparer.entry(old, new, &old.full_name(&lock.model));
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

/// Where a list of attributes lies.
#[derive(Default)]
struct Level {
    /// In the new model's YAML form.
    pointer: String,
    /// What stands before each name in messages.
    shown: String,
    /// What stands before each name in an upgrade.
    stored: String,
    /// Whether everything here is an output, in the old version and the new.
    computed: (bool, bool),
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
            self.note(
                Breaking,
                "",
                format!("moves from `{}` to `{address}`", lock.address),
            );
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
        let level = |key| Level {
            pointer: child(&new.pointer(), key),
            ..Level::default()
        };
        self.attributes(old.attributes(), new.attributes(), &level("attributes"));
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

    fn attributes(&mut self, old: &[Attribute], new: &[Attribute], level: &Level) {
        let attributes = pair(
            old,
            new,
            &[
                &|old, new| old.name == new.name && field(old) == field(new),
                &|old, new| self.was_called(&child(&level.pointer, &new.name), &old.name),
                &|old, new| field(old) == field(new),
                &|old, new| old.name == new.name,
            ],
        );
        for old in &attributes.removed {
            self.upgrade
                .remove
                .push(format!("{}{}", level.stored, old.name));
            let hint = likely_rename(old, &attributes.removed, &attributes.added)
                .map(|new| rename_hint(old, new, level));
            self.note(
                Breaking,
                &format!("{}{}", level.shown, old.name),
                "is removed",
            )
            .hint = hint.unwrap_or_default();
        }
        for new in attributes.added {
            let at = format!("{}{}", level.shown, new.name);
            match new.presence == Presence::Required && !level.computed.1 && new.setting.is_none() {
                true => self.note(Breaking, &at, "is new and required"),
                false => self.note(Added, &at, "is new"),
            };
        }
        for (old, new) in attributes.kept {
            self.attribute(old, new, level);
        }
    }

    fn attribute(&mut self, old: &Attribute, new: &Attribute, level: &Level) {
        let at = &format!("{}{}", level.shown, new.name);
        let stored = format!("{}{}", level.stored, old.name);
        let both = |property: fn(&Attribute) -> bool| (property(old), property(new));
        if old.name != new.name {
            self.note(Breaking, at, format!("was called `{}`", old.name));
            self.upgrade.rename.insert(stored.clone(), new.name.clone());
            for suffix in ["_wo", "_wo_version"]
                .iter()
                .filter(|_| old.write_only && new.write_only)
            {
                (self.upgrade.rename)
                    .insert(format!("{stored}{suffix}"), format!("{}{suffix}", new.name));
            }
        }
        let own = both(|it| it.presence == Presence::Computed);
        let computed = (level.computed.0 || own.0, level.computed.1 || own.1);
        if level.computed.0 == level.computed.1 {
            self.toggle(
                at,
                computed,
                (Breaking, "can no longer be set"),
                (Added, "can now be set"),
            );
        }
        if !computed.1 {
            let required = both(|it| it.presence == Presence::Required && it.setting.is_none());
            self.toggle(
                at,
                required,
                (Breaking, "is now required"),
                (Compatible, "is no longer required"),
            );
        }
        if computed == (false, false) {
            self.toggle(
                at,
                both(|it| it.replace),
                (Breaking, "now forces replacement"),
                (Compatible, "no longer forces replacement"),
            );
            self.toggle(
                at,
                both(|it| it.write_only),
                (Added, "now has a write-only form"),
                (Breaking, "no longer has a write-only form"),
            );
            self.limits(at, old, new);
        }
        self.toggle(
            at,
            both(|it| it.sensitive),
            (
                Breaking,
                "is now sensitive, so an output that holds it must be too",
            ),
            (Compatible, "is no longer sensitive"),
        );
        self.deprecation(at, both(|it| it.deprecated));
        if self.retype(at, &stored, old, new) {
            self.attributes(
                &old.attributes,
                &new.attributes,
                &Level {
                    pointer: child(&child(&level.pointer, &new.name), "attributes"),
                    shown: format!("{at}."),
                    stored: stored
                        + if old.kind.element().is_some() {
                            ".*."
                        } else {
                            "."
                        },
                    computed,
                },
            );
        }
    }

    /// Returns whether the attributes nested in the two still correspond.
    fn retype(&mut self, at: &str, stored: &str, old: &Attribute, new: &Attribute) -> bool {
        let message = format!("changes from `{}` to `{}`", old.kind, new.kind);
        if old.kind == new.kind {
            return true;
        }
        if widens(&old.kind, &new.kind) {
            self.note(Compatible, at, message);
            return true;
        }
        let is_stored = self.kind == TypeKind::Resource.noun();
        let change = self.note(Breaking, at, message);
        if converts(&old.kind, &new.kind) {
            (self.upgrade.convert).insert(stored.to_owned(), (old.kind.clone(), new.kind.clone()));
            return true;
        }
        if is_stored {
            change.needs_hook = true;
            change.hint = format!(
                "no conversion is safe: write an `upgrade` hook in src/custom/ that rewrites `{stored}`"
            );
        }
        self.upgrade.custom.push(stored.to_owned());
        false
    }

    fn limits(&mut self, at: &str, old: &Attribute, new: &Attribute) {
        let only_in = |a: &Attribute, b: &Attribute| {
            let values = a.values.iter().filter(|it| !b.values.contains(it));
            values
                .map(|it| format!("`{}`", it.replace('`', "'")))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let (lost, gained) = (only_in(old, new), only_in(new, old));
        match (old.values.is_empty(), new.values.is_empty()) {
            (true, true) => {}
            (true, false) => drop(self.note(Breaking, at, format!("now accepts only {gained}"))),
            (false, true) => drop(self.note(Compatible, at, "now accepts any value")),
            (false, false) => {
                if !lost.is_empty() {
                    self.note(Breaking, at, format!("no longer accepts {lost}"));
                }
                if !gained.is_empty() {
                    self.note(Added, at, format!("now accepts {gained}"));
                }
            }
        }
        // Upper bounds are negated, so that greater always means tighter.
        let bounds = |it: &Attribute| {
            let least = |bound: Option<u64>| bound.unwrap_or(0) as f64;
            let most = |bound: Option<u64>| bound.map_or(f64::MIN, |it| -(it as f64));
            let numbers = [it.minimum, it.maximum.map(|it| -it)].map(|it| it.unwrap_or(f64::MIN));
            let sizes = [
                least(it.min_length),
                least(it.min_items),
                most(it.max_length),
                most(it.max_items),
            ];
            numbers.into_iter().chain(sizes)
        };
        let new_pattern = new.pattern.is_some() && new.pattern != old.pattern;
        if new_pattern || bounds(old).zip(bounds(new)).any(|(old, new)| new > old) {
            self.note(Breaking, at, "has tighter limits, or another pattern");
        } else if new.pattern != old.pattern || !bounds(old).eq(bounds(new)) {
            self.note(Compatible, at, "has looser limits");
        }
    }
}

/// Whether Terraform sees the same type, and every old value is still allowed.
fn widens(old: &Kind, new: &Kind) -> bool {
    match (old, new) {
        (Kind::List(old), Kind::List(new))
        | (Kind::Set(old), Kind::Set(new))
        | (Kind::Map(old), Kind::Map(new)) => widens(old, new),
        _ => (old, new) == (&Kind::Integer, &Kind::Number),
    }
}

/// Whether the runtime can convert stored values, or refuse those that do not fit.
fn converts(old: &Kind, new: &Kind) -> bool {
    let is_free = |kind: &Kind| matches!(kind, Kind::Any | Kind::Json);
    match (old, new) {
        _ if old == new => true,
        // An object's attributes are not named as its fields are.
        _ if is_free(old) || is_free(new) => {
            ![old, new].iter().any(|it| *it.innermost() == Kind::Object)
        }
        (Kind::List(old) | Kind::Set(old), Kind::List(new) | Kind::Set(new))
        | (Kind::Map(old), Kind::Map(new)) => converts(old, new),
        (Kind::List(element) | Kind::Set(element), _) => converts(element, new),
        (_, Kind::List(element) | Kind::Set(element)) => converts(old, element),
        _ => old.is_scalar() && new.is_scalar(),
    }
}

/// The added attribute that `old` most likely became: the only one of its type, or one with a similar name.
fn likely_rename<'a>(
    old: &Attribute,
    removed: &[&Attribute],
    added: &[&'a Attribute],
) -> Option<&'a Attribute> {
    const SIMILAR: f64 = 0.5;
    let is_output = |it: &Attribute| it.presence == Presence::Computed;
    let alike = |it: &&&Attribute| it.kind == old.kind && is_output(it) == is_output(old);
    let is_only =
        removed.iter().filter(alike).count() == 1 && added.iter().filter(alike).count() == 1;
    let scored = added
        .iter()
        .filter(alike)
        .map(|it| (strsim::sorensen_dice(&old.name, &it.name), *it));
    let (score, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (is_only || score >= SIMILAR).then_some(best)
}

fn rename_hint(old: &Attribute, new: &Attribute, level: &Level) -> String {
    let keys = level.pointer.rsplit('/').filter(|key| !key.is_empty());
    let lines = keys.fold(
        json!({&new.name: {"was": old.name}}),
        |inner, key| json!({key: inner}),
    );
    format!(
        "if it became `{}`, say so in tfgen.yaml, and stored values follow:\n{}",
        new.name,
        yaml::print(&lines)
    )
}
