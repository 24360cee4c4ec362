//! What a resource carries over from the last version: its upgrades and its earlier names.

use std::collections::BTreeSet;

use tfgen_runtime::rest::model::{Model, Resource, Upgrade};

pub(super) struct History {
    /// The resource's name now.
    name: String,
    upgrades: Vec<Upgrade>,
    names: BTreeSet<String>,
}

impl History {
    pub fn new(name: &str, old_name: &str, old: &Resource, upgrade: Option<Upgrade>) -> Self {
        Self {
            name: name.into(),
            upgrades: old.upgrades.iter().cloned().chain(upgrade).collect(),
            names: old
                .former_names
                .iter()
                .cloned()
                .chain([old_name.into()])
                .collect(),
        }
    }

    pub fn give_to(mut self, model: &mut Model) {
        if let Some(resource) = model.resources.get_mut(&self.name) {
            self.names.extend(resource.former_names.drain(..));
            self.names.remove(&self.name);
            resource.former_names.extend(self.names);
            resource.upgrades = self.upgrades;
        }
    }
}
