//! Compares attributes, and decides what each change does to configurations and stored state.

use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::Comparer;
use crate::catalog::{TypeKind, child, field};
use crate::lock::Impact::{Added, Breaking, Compatible};
use crate::lock::pairing::pair;

/// Where a list of attributes lies.
#[derive(Default)]
pub(super) struct Level {
    /// In the new model's YAML form.
    pointer: String,
    /// What stands before each name in messages.
    shown: String,
    /// What stands before each name in an upgrade.
    stored: String,
    /// Whether everything here is an output, in the old version and the new.
    computed: (bool, bool),
    /// Whether reads leave it out.
    unreturned: bool,
}

impl Level {
    /// The top level of the attributes at `pointer`.
    pub fn top(pointer: String) -> Self {
        Self {
            pointer,
            ..Self::default()
        }
    }
}

impl Comparer<'_> {
    pub(super) fn attributes(&mut self, old: &[Attribute], new: &[Attribute], level: &Level) {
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
        let renames = match self.is_stored() {
            true => likely_renames(&attributes.removed, &attributes.added),
            false => Vec::new(),
        };
        for old in &attributes.removed {
            self.upgrade
                .remove
                .push(format!("{}{}", level.stored, old.name));
            let change = self.note(
                Breaking,
                &format!("{}{}", level.shown, old.name),
                "is removed",
            );
            if let Some((_, new)) = renames.iter().find(|(from, _)| *from == old.name) {
                change.suggest_rename(&old.name, &child(&level.pointer, new));
            }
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

    fn is_stored(&self) -> bool {
        self.kind == TypeKind::Resource.noun()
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
            if converts(&old.kind, &new.kind) {
                self.limits(at, old, new);
            }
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
        let unreturned = level.unreturned || new.unreturned;
        let is_read_back =
            computed == (true, true) && !unreturned && is_returned(old) && is_returned(new);
        if self.retype(at, &stored, old, new, is_read_back) {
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
                    unreturned,
                },
            );
        }
    }

    /// Returns whether the attributes nested in the two still correspond.
    fn retype(
        &mut self,
        at: &str,
        stored: &str,
        old: &Attribute,
        new: &Attribute,
        is_read_back: bool,
    ) -> bool {
        let message = format!("changes from `{}` to `{}`", old.kind, new.kind);
        if old.kind == new.kind {
            return true;
        }
        if widens(&old.kind, &new.kind) {
            self.note(Compatible, at, message);
            return true;
        }
        let is_stored = self.is_stored();
        let change = self.note(Breaking, at, message);
        if converts(&old.kind, &new.kind) {
            (self.upgrade.convert).insert(stored.to_owned(), (old.kind.clone(), new.kind.clone()));
            return true;
        }
        // Inference moves big outputs between these forms as a type grows, and a read refills them.
        if is_read_back && (is_free(&old.kind) || is_free(&new.kind)) {
            self.upgrade.remove.push(stored.to_owned());
            return false;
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

fn is_free(kind: &Kind) -> bool {
    matches!(kind, Kind::Any | Kind::Json)
}

/// Whether a read gives all of its value. A secret may be shown only once, whatever the API says.
fn is_returned(attribute: &Attribute) -> bool {
    !attribute.unreturned && !attribute.sensitive && attribute.attributes.iter().all(is_returned)
}

/// Whether the runtime can convert stored values, or refuse those that do not fit.
fn converts(old: &Kind, new: &Kind) -> bool {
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

/// Old and new names, each at most once: the only pair of its type, or a pair with similar names.
fn likely_renames<'a>(
    removed: &[&'a Attribute],
    added: &[&'a Attribute],
) -> Vec<(&'a str, &'a str)> {
    const SIMILAR: f64 = 0.5;
    let is_output = |it: &Attribute| it.presence == Presence::Computed;
    let mut candidates = Vec::new();
    for old in removed {
        let alike = |it: &&&Attribute| {
            (it.kind == old.kind
                || it.kind.is_scalar()
                    && old.kind.is_scalar()
                    && (removed.len(), added.len()) == (1, 1))
                && is_output(it) == is_output(old)
        };
        let is_only = [removed, added]
            .iter()
            .all(|side| side.iter().filter(alike).count() == 1);
        let scored = added.iter().filter(alike).map(|new| {
            (
                strsim::sorensen_dice(&old.name, &new.name),
                (&*old.name, &*new.name),
            )
        });
        candidates.extend(scored.filter(|(score, _)| is_only || *score >= SIMILAR));
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut renames: Vec<(&str, &str)> = Vec::new();
    for (_, (old, new)) in candidates {
        if !renames.iter().any(|it| it.0 == old || it.1 == new) {
            renames.push((old, new));
        }
    }
    renames
}
