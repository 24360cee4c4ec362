//! Which of the description's named schemas an attribute comes from.

use std::collections::{BTreeSet, HashMap};

use super::kind::Sides;
use super::slot::Slot;
use crate::spec::{SchemaId, Schemas};

/// The schemas of interest, by their ids and those of their nameless `allOf` parts.
pub(super) struct Traced<'a>(HashMap<SchemaId, &'a String>);

impl<'a> Traced<'a> {
    pub fn new(schemas: &'a Schemas, names: &BTreeSet<String>) -> Self {
        let mut all = HashMap::new();
        for (id, schema) in schemas.with_ids().filter(|_| !names.is_empty()) {
            if let Some(name) = schema.name.as_ref().filter(|it| names.contains(*it)) {
                let parts = schema
                    .all_of
                    .iter()
                    .filter(|&&it| schemas[it].name.is_none());
                all.extend(parts.chain([&id]).map(|it| (*it, name)));
            }
        }
        Self(all)
    }

    /// In the form of [`crate::infer::Explanation::schemas`].
    pub fn of(&self, slot: &Slot, sides: &Sides) -> BTreeSet<(String, bool)> {
        let fields = [&slot.create, &slot.update, &slot.change, &slot.read];
        let owners = fields
            .into_iter()
            .filter_map(|it| self.0.get(&it.as_ref()?.declared_in?));
        let values = sides
            .iter()
            .filter_map(|it| self.0.values().find(|name| **name == it.name));
        let owners = owners.map(|it| ((*it).clone(), false));
        owners
            .chain(values.map(|it| ((*it).clone(), true)))
            .collect()
    }
}
