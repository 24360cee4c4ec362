//! Compares two versions of one type.

use tfgen_runtime::rest::model::{Resource, Upgrade};
use tfgen_runtime::rest::resolved::Node;

use super::attributes::{Renamed, Step};
use super::notes::{DEPRECATED, Notes};
use super::{attributes, calls, further, keys};
use crate::catalog::{Definition, Entry, TypeKind, entries, parts_mut, rename_attributes};
use crate::config::Origins;
use crate::document::child;
use crate::lock::changes::Impact::{Added, Breaking, Compatible};
use crate::lock::history::{self, Heir};

/// What stored state needs.
#[derive(Default)]
pub(super) struct Consequences {
    pub upgrade: Option<Upgrade>,
    /// As [`Step::heirs`].
    pub heirs: Vec<Heir>,
}

pub(super) fn compare(
    old: Entry,
    new: Entry,
    origins: &Origins,
    notes: &mut Notes,
) -> Consequences {
    notes.toggle("", [old.deprecated(), new.deprecated()], DEPRECATED);
    let pointer = |key| child(&new.pointer(), key);
    let (roots, is_stored) = (comparable_roots(old, new), new.kind() == TypeKind::Resource);
    let resources = old.resource().zip(new.resource());
    let later = resources.and_then(|(old, new)| new.upgrades.get(old.upgrades.len()..));
    let known = Renamed {
        origins,
        upgrades: later.unwrap_or_default(),
    };
    let Step { upgrade, heirs } =
        attributes::compare(&roots, pointer("attributes"), is_stored, known, notes);

    let (mut renames, former_name) = (upgrade.rename.clone(), old.name);
    if let Some((old, new)) = resources {
        identity(old, new, &upgrade, notes);
        unexplained_upgrades(&roots[0], known.upgrades, &upgrade, notes);
        for name in &new.former_names {
            if !old.former_names.contains(name)
                && !old.aliases.contains(name)
                && name != former_name
            {
                notes.note(Added, "", format!("can now be moved from `{name}`"));
            }
        }
        if old.list.is_some() && new.list.is_some() {
            let kind = std::mem::replace(&mut notes.kind, "list resource");
            let roots = [old, new].map(|it| Node::root(it.filters.clone()));
            renames.extend(
                attributes::compare(&roots, pointer("filters"), false, known, notes)
                    .upgrade
                    .rename,
            );
            notes.kind = kind;
        }
    }

    // A key that only follows an attribute's new name has not changed.
    let mut renamed = old.to_model();
    for (_, _, mut parts) in parts_mut(&mut renamed) {
        rename_attributes(&mut parts, &renames);
    }
    other_keys(entries(&renamed)[0], new, notes);

    let is_needed = resources
        .is_some_and(|(old, new)| old.identity != new.identity || upgrade != Upgrade::new());
    Consequences {
        upgrade: is_needed.then_some(upgrade),
        heirs,
    }
}

/// Notes what the new version's `later` upgrades do beyond the `derived` one.
fn unexplained_upgrades(old: &Node, later: &[Upgrade], derived: &Upgrade, notes: &mut Notes) {
    let removed = later.iter().flat_map(|it| &it.remove);
    let unexplained = removed.filter(|it| !derived.remove.contains(it));
    for node in unexplained.filter_map(|it| history::stored_at(old, it)) {
        notes.note(Breaking, &node.path, "loses its stored value in an upgrade");
    }
    if !later.is_empty() && notes.changes.is_empty() {
        notes.note(Compatible, "", "has a new version of its stored state");
    }
}

fn other_keys(old: Entry, new: Entry, notes: &mut Notes) {
    use Definition::{Action, DataSource, EphemeralResource, Resource};
    calls::compare(old, new, notes);
    let changes = match (old.definition, new.definition) {
        (Resource(old), Resource(new)) => {
            further::compare(old, new, notes);
            keys::changes("", old, new)
        }
        (DataSource(old), DataSource(new)) => keys::changes("", old, new),
        (EphemeralResource(old), EphemeralResource(new)) => keys::changes("", old, new),
        (Action(old), Action(new)) => keys::changes("", old, new),
        // Only types of one kind are paired.
        _ => Vec::new(),
    };
    notes.note_all("", changes);
}

/// A part that was only renamed leaves the identity as it was.
fn identity(old: &Resource, new: &Resource, upgrade: &Upgrade, notes: &mut Notes) {
    let renamed = |name| upgrade.rename.get(name).unwrap_or(name);
    let is_stored = |name: &String| {
        let mut kept = old
            .attributes
            .iter()
            .filter(|it| !upgrade.remove.contains(&it.name));
        kept.any(|it| renamed(&it.name) == name)
    };
    let lacking = new.identity.iter().find(|name| !is_stored(name));
    if lacking.is_none() && old.identity.iter().map(renamed).eq(&new.identity) {
        return;
    }
    let (before, after) = (old.identity.join("/"), new.identity.join("/"));
    let message = format!("has the identity `{after}`, where it had `{before}`");
    let change = notes.note(Breaking, "", message);
    if let Some(name) = lacking {
        change.needs_hook = true;
        change.hint = format!(
            "stored state has no `{name}`: give that attribute `was`, or write an `upgrade` \
             hook that fills it in"
        );
    }
}

/// Gaining or losing the update is said once, not again for each argument.
fn comparable_roots(old: Entry, new: Entry) -> [Node; 2] {
    let mut roots = [old, new].map(|it| it.root());
    let has_update = |entry: Entry| entry.resource().map(|it| it.update.is_some());
    if has_update(old) != has_update(new) {
        for node in roots.iter_mut().flat_map(|root| &mut root.children) {
            (node.model.replace, node.model.update_only) = (false, false);
        }
    }
    roots
}
