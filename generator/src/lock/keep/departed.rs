//! Keeps attributes that the description no longer has: those that `tfgen.yaml` wants ignored, and
//! outputs that no read could give again, such as a key that was shown once.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Model, Presence, Upgrade};

use super::by_name;
use crate::catalog::{TypeKind, parts_mut};
use crate::config::{Config, overrides, was_called};

/// What such an output's users are told.
pub const DEPARTED: &str = "The API no longer gives it. An object keeps the value that it has.";

pub fn keep_departed_attributes(inferred: &mut Model, locked: &Model, config: &Config) {
    let locked = by_name(locked);
    for (kind, name, parts) in parts_mut(inferred) {
        let (name, stated) = overrides(&config.tree[kind.section()], name);
        if let Some(old) = locked.get(&(kind, name)) {
            let keeper = Keeper {
                is_stored: kind == TypeKind::Resource,
                history: old.resource().map_or(&[], |it| &it.upgrades),
            };
            keeper.keep(parts.attributes, old.attributes(), &stated["attributes"]);
        }
    }
}

struct Keeper<'a> {
    is_stored: bool,
    history: &'a [Upgrade],
}

impl Keeper<'_> {
    fn keep(&self, siblings: &mut Vec<Attribute>, locked: &[Attribute], stated: &Json) {
        for new in siblings.iter_mut().filter(|it| !it.attributes.is_empty()) {
            let (name, stated) = overrides(stated, &new.name);
            if let Some(old) = locked.iter().find(|it| it.name == name) {
                self.keep(&mut new.attributes, &old.attributes, &stated["attributes"]);
            }
        }
        let entries = || stated.as_object().into_iter().flatten();
        for old in locked {
            let has_heir = |(name, entry): (&String, &Json)| {
                let is_declared = ["from", "type"].iter().any(|it| entry.get(it).is_some());
                (*name == old.name && is_declared) || was_called(entry, &old.name)
            };
            if siblings.iter().any(|it| it.name == old.name) || entries().any(has_heir) {
                continue;
            }
            let mut kept = old.clone();
            (kept.aliases, kept.fallback, kept.deprecation) = (Vec::new(), None, None);
            if stated[&old.name]["ignored"] == true {
                siblings.push(kept);
            } else if self.is_stored && cannot_be_read_again(old) {
                kept.unreturned().deprecated().deprecation(DEPARTED);
                siblings.push(kept);
            }
        }
        // The line that let one go stays valid once it has gone.
        for (name, _) in entries().filter(|(_, entry)| **entry == false) {
            let mut removed = self.history.iter().flat_map(|it| &it.remove);
            let has_gone = removed.any(|path| path.rsplit('.').next() == Some(name));
            if has_gone && siblings.iter().all(|it| it.name != *name) {
                siblings.push(Attribute::new(name, Default::default()));
            }
        }
    }
}

/// A secret may be shown only once, whatever the description says.
fn cannot_be_read_again(it: &Attribute) -> bool {
    it.presence == Presence::Computed && !it.ignored && (it.unreturned || it.sensitive)
}
