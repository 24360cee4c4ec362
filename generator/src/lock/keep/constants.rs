//! Keeps sending a constant that has become a choice, as a tag does when a second variant comes.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Model, Presence};
use tfgen_runtime::rest::resolved::Field;

use super::{by_name, field};
use crate::catalog::{accepts, parts_mut};
use crate::config::{Config, overrides};

/// Gives such an argument the former constant as its `fallback`.
pub fn keep_constants(inferred: &mut Model, locked: &Model, config: &Config) {
    let locked = by_name(locked);
    for (kind, name, parts) in parts_mut(inferred) {
        let (name, stated) = overrides(&config.tree[kind.section()], name);
        let Some(old) = locked.get(&(kind, name)) else {
            continue;
        };
        if let Some(call) = old.main_call() {
            let level = Level {
                locked: old.attributes(),
                constants: &call.constants,
                stated: &stated["attributes"],
                is_fixed: false,
                is_in_collection: false,
            };
            level.keep(parts.attributes);
        }
    }
}

/// An object, as the lock and `tfgen.yaml` have it.
struct Level<'a> {
    locked: &'a [Attribute],
    constants: &'a BTreeMap<String, Json>,
    stated: &'a Json,
    is_fixed: bool,
    is_in_collection: bool,
}

impl Level<'_> {
    fn keep(&self, siblings: &mut [Attribute]) {
        for new in siblings {
            let (name, stated) = overrides(self.stated, &new.name);
            let old = self.locked.iter().find(|it| it.name == name);
            let is_fixed = self.is_fixed || new.replace;
            let is_choice = new.presence == Presence::Required && !new.values.is_empty();
            // There, a value that no stored element has would replace the object.
            if is_choice && !(is_fixed && self.is_in_collection) {
                let former = old.map_or_else(|| self.constant(new), |it| it.fallback.as_ref());
                new.fallback = former.filter(|it| accepts(new, it)).cloned();
            }
            if let Some(old) = old {
                let inside = Level {
                    locked: &old.attributes,
                    constants: &old.constants,
                    stated: &stated["attributes"],
                    is_fixed,
                    is_in_collection: self.is_in_collection || new.kind.element().is_some(),
                };
                inside.keep(&mut new.attributes);
            }
        }
    }

    fn constant(&self, new: &Attribute) -> Option<&Json> {
        let field = field(new);
        let mut all = self.constants.iter();
        all.find(|it| Field::parse(it.0) == field).map(|it| it.1)
    }
}
