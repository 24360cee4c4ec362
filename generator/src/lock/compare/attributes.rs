//! Compares attributes, and decides what each change does to configurations and stored state.

use tfgen_runtime::rest::model::{Presence, Upgrade};
use tfgen_runtime::rest::resolved::{Form, Node};

use super::conversion::{converts, is_free, widens};
use super::notes::{DEPRECATED, Notes, Toggle};
use super::{keys, limits, renames};
use crate::catalog::{is_same_field, name_suffixes};
use crate::config::Origins;
use crate::document::child;
use crate::lock::changes::Impact::{Added, Breaking, Compatible};
use crate::lock::history::{self, Heir};
use crate::lock::keep::DEPARTED;
use crate::lock::pairing::pair;
use crate::text::dotted;

const OUTPUT: Toggle = Toggle {
    on: (Breaking, "can no longer be set"),
    off: (Added, "can now be set"),
};
const REQUIRED: Toggle = Toggle {
    on: (Breaking, "is now required"),
    off: (Compatible, "is no longer required"),
};
const REPLACE: Toggle = Toggle {
    on: (Breaking, "now forces replacement"),
    off: (Compatible, "no longer forces replacement"),
};
const WRITE_ONLY: Toggle = Toggle {
    on: (Added, "now has a write-only form"),
    off: (Breaking, "no longer has a write-only form"),
};
const IGNORED: Toggle = Toggle {
    on: (Compatible, "is now accepted and ignored"),
    off: (Breaking, "is no longer ignored"),
};
const SENSITIVE: Toggle = Toggle {
    on: (
        Breaking,
        "is now sensitive, so an output that holds it must be too",
    ),
    off: (Compatible, "is no longer sensitive"),
};

/// What stored state needs, to go from one version to the next.
#[derive(Default)]
pub(super) struct Step {
    pub upgrade: Upgrade,
    /// The attributes that are new, or newly said to have had another name.
    pub heirs: Vec<Heir>,
}

/// What is known of renames.
#[derive(Clone, Copy)]
pub(super) struct Renamed<'a> {
    pub origins: &'a Origins,
    /// The upgrades that the new version has beyond the old one's.
    pub upgrades: &'a [Upgrade],
}

/// Compares the attributes of an old and a new root, of which the new lie at `pointer` in
/// `tfgen.yaml`.
pub(super) fn compare(
    [old, new]: &[Node; 2],
    pointer: String,
    is_stored: bool,
    renamed: Renamed,
    notes: &mut Notes,
) -> Step {
    let mut comparer = Comparer {
        is_stored,
        renamed,
        notes,
        upgrade: Upgrade::new(),
        heirs: Vec::new(),
    };
    comparer.children(&Level {
        old,
        new,
        pointer,
        stored: String::new(),
        unreturned: false,
        is_fixed: false,
    });
    Step {
        upgrade: comparer.upgrade,
        heirs: comparer.heirs,
    }
}

/// Two versions of an object, whose attributes are being compared.
struct Level<'a> {
    old: &'a Node,
    new: &'a Node,
    /// Of the attributes, in the new model's YAML form.
    pointer: String,
    /// What stands before each name in an upgrade.
    stored: String,
    /// Whether reads leave it out.
    unreturned: bool,
    /// Whether only create takes it.
    is_fixed: bool,
}

impl<'a> Level<'a> {
    /// The path of an attribute here, as upgrades write it.
    fn stored(&self, old: &Node) -> String {
        format!("{}{}", self.stored, old.name())
    }

    /// The level inside an attribute here.
    fn inside(&self, old: &'a Node, new: &'a Node) -> Self {
        let elements = old.model.kind.element().map_or("", |_| ".*");
        Self {
            old,
            new,
            pointer: child(&child(&self.pointer, new.name()), "attributes"),
            stored: self.stored(old) + elements + ".",
            unreturned: self.unreturned || new.model.unreturned,
            is_fixed: self.is_fixed || new.model.replace,
        }
    }
}

struct Comparer<'a> {
    is_stored: bool,
    renamed: Renamed<'a>,
    notes: &'a mut Notes,
    upgrade: Upgrade,
    heirs: Vec<Heir>,
}

impl Comparer<'_> {
    fn children(&mut self, level: &Level) {
        let pointer = |new: &Node| child(&level.pointer, new.name());
        let was_called = |old: &Node, new: &Node| {
            let Renamed { origins, upgrades } = self.renamed;
            origins.was_called(&pointer(new), old.name())
                || new.model.aliases.iter().any(|it| it == old.name())
                || history::renamed(upgrades, &level.stored(old)).is_some_and(|it| it == new.name())
        };
        // The user's word outranks a shared field, and that outranks a shared name.
        let attributes = pair(
            level.old.children_where(is_declared),
            level.new.children_where(is_declared),
            &[
                &|old, new| old.name() == new.name() && is_same_field(old, new),
                &was_called,
                &|old, new| is_same_field(old, new),
                &|old, new| old.name() == new.name(),
            ],
        );
        self.removed(&attributes.removed, &attributes.added, level);
        for new in attributes.added {
            if level.old.child(new.name()).is_none() {
                self.inherit(None, new, level);
            }
            if is_demanded(new) {
                self.notes.note(Breaking, &new.path, "is new and required");
            } else {
                self.notes.note(Added, &new.path, "is new");
            }
        }
        for (old, new) in attributes.kept {
            self.names(old, new, level);
            self.inherit(Some(old), new, level);
            // A value that was stored meanwhile never reached the server, so it must show as a change.
            let can_be_sent = !level.is_fixed && !new.model.replace && !new.is_output();
            if old.model.ignored && !new.model.ignored && can_be_sent {
                self.upgrade.remove.push(level.stored(old));
            }
            self.notes
                .toggle(&new.path, [old, new].map(|it| it.model.ignored), IGNORED);
            let has_departed = |it: &Node| it.model.deprecation.as_deref() == Some(DEPARTED);
            if has_departed(new) && !has_departed(old) {
                let message = "is no longer in the API, and stays only for the values in state";
                self.notes.note(Breaking, &new.path, message).hint = format!(
                    "`{0}: false` in tfgen.yaml drops those, and `was: {0}` moves them",
                    new.name()
                );
            } else if !new.model.ignored || old.model.ignored {
                self.keys(old, new, level);
            }
            if old.model.kind == new.model.kind || self.retype(old, new, level) {
                self.children(&level.inside(old, new));
            }
        }
    }

    /// Notes each name under which an earlier version may have stored the attribute's value.
    fn inherit(&mut self, old: Option<&Node>, new: &Node, level: &Level) {
        let was = (self.renamed.origins).previous_name(&child(&level.pointer, new.name()));
        let aliases = new.model.aliases.iter().map(String::as_str);
        let names = [new.name()].into_iter().chain(was).chain(aliases);
        let is_known = |name: &str| {
            level.old.child(name).is_some()
                || old.is_some_and(|it| it.name() != new.name() && name == new.name())
                || old.is_some_and(|it| it.model.aliases.iter().any(|alias| alias == name))
        };
        for name in names.filter(|it| self.is_stored && !is_known(it)) {
            self.heirs.push(Heir {
                path: level.stored(old.unwrap_or(new)),
                name: name.to_owned(),
                node: new.clone(),
            });
        }
    }

    fn removed(&mut self, removed: &[&Node], added: &[&Node], level: &Level) {
        // Only stored state has anything to gain from following a rename.
        let renames = renames::of_attributes(removed, if self.is_stored { added } else { &[] });
        for old in removed {
            self.upgrade.remove.push(level.stored(old));
            let path = dotted(&level.new.path, old.name());
            let change = self.notes.note(Breaking, &path, "is removed");
            if let Some((_, new)) = renames.iter().find(|(from, _)| *from == old.name()) {
                change.suggest_rename(old.name(), &child(&level.pointer, new));
            }
        }
    }

    fn keys(&mut self, old: &Node, new: &Node, level: &Level) {
        let (at, notes) = (&new.path, &mut *self.notes);
        let both = |property: fn(&Node) -> bool| [old, new].map(property);
        // Where the object around it became settable or ceased to be, that has said it all.
        if level.old.is_output() == level.new.is_output() {
            notes.toggle(at, both(Node::is_output), OUTPUT);
            if !new.is_output() {
                notes.toggle(at, both(is_demanded), REQUIRED);
            }
        }
        let is_argument = both(Node::is_output) == [false, false];
        if is_argument {
            if self.is_stored {
                notes.toggle(at, both(|it| it.model.replace), REPLACE);
            }
            notes.toggle(at, both(|it| it.model.write_only), WRITE_ONLY);
            if converts(&old.model.kind, &new.model.kind) {
                notes.note_all(at, limits::changes(old.limits(), new.limits()));
            }
        }
        notes.toggle(at, both(|it| it.model.sensitive), SENSITIVE);
        notes.toggle(at, both(|it| it.model.deprecated), DEPRECATED);
        if old.create != new.create && old.model.variant == new.model.variant {
            notes.note(Compatible, at, "changes `field`");
        }
        for (impact, message) in keys::changes("", &old.model, &new.model) {
            // No configuration sets an output, so none has to be edited.
            notes.note(if is_argument { impact } else { Compatible }, at, message);
        }
    }

    fn names(&mut self, old: &Node, new: &Node, level: &Level) {
        let [before, after] = [old, new].map(|it| (it.name(), &*it.model.aliases));
        self.notes.names(&new.path, "", before, after);
        if old.name() == new.name() {
            return;
        }
        for suffix in name_suffixes(old.has_write_only_form && new.has_write_only_form) {
            let name = format!("{}{suffix}", new.name());
            self.upgrade.rename.insert(level.stored(old) + suffix, name);
        }
    }

    /// Notes a change of type, and returns whether the attributes inside still correspond.
    fn retype(&mut self, old: &Node, new: &Node, level: &Level) -> bool {
        let (at, stored) = (&new.path, level.stored(old));
        let (from, to) = (&old.model.kind, &new.model.kind);
        let message = format!("changes from `{from}` to `{to}`");
        if widens(from, to) {
            self.notes.note(Compatible, at, message);
            return true;
        }
        let change = self.notes.note(Breaking, at, message);
        if converts(from, to) {
            self.upgrade
                .convert
                .insert(stored, (from.clone(), to.clone()));
            return true;
        }
        // Inference moves big outputs between these forms as a type grows, and a read refills them.
        if (is_free(from) || is_free(to)) && is_read_back(old, new, level) {
            self.upgrade.remove.push(stored);
            return false;
        }
        if self.is_stored {
            change.needs_hook = true;
            change.hint = format!(
                "no conversion is safe: write an `upgrade` hook in src/custom/ that rewrites \
                 `{stored}`"
            );
        }
        self.upgrade.custom.push(stored);
        false
    }
}

/// Whether a configuration must set it, since the provider has no default for it.
fn is_demanded(node: &Node) -> bool {
    node.model.presence == Presence::Required && !node.has_default()
}

fn is_declared(node: &Node) -> bool {
    node.form == Form::Plain || (node.form == Form::Local && node.model.ignored)
}

/// Whether it is an output that the next read gives again in full.
fn is_read_back(old: &Node, new: &Node, level: &Level) -> bool {
    !level.unreturned
        && [old, new]
            .iter()
            .all(|it| it.is_output() && is_returned(it))
}

/// Whether a read gives all of its value. A secret may be shown only once, whatever the API says.
fn is_returned(node: &Node) -> bool {
    !node.model.unreturned && !node.model.sensitive && node.children.iter().all(is_returned)
}
