//! The schemas that `tfgen.yaml` corrects, and those that hold them.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::spec::{Additional, Schema, SchemaId, Schemas};

/// The schemas of interest.
#[derive(Default)]
pub struct Traced<'a> {
    /// By their ids and those of their nameless `allOf` parts.
    pub names: HashMap<SchemaId, &'a String>,
    /// For each, the schemas that hold it: as a variant or an element, and also in a property.
    pub holders: Vec<(&'a String, [HashSet<SchemaId>; 2])>,
}

impl<'a> Traced<'a> {
    pub fn new(schemas: &'a Schemas, names: &BTreeSet<String>) -> Self {
        let mut traced = Self::default();
        if names.is_empty() {
            return traced;
        }
        let users = [false, true].map(|in_properties| users(schemas, in_properties));
        for (id, schema) in schemas.with_ids() {
            if let Some(name) = schema.name.as_ref().filter(|it| names.contains(*it)) {
                let parts = schema
                    .all_of
                    .iter()
                    .filter(|&&it| schemas[it].name.is_none());
                (traced.names).extend(parts.chain([&id]).map(|it| (*it, name)));
                (traced.holders).push((name, users.each_ref().map(|it| holders(it, id))));
            }
        }
        traced
    }
}

/// For each schema, those that refer to it.
fn users(schemas: &Schemas, in_properties: bool) -> HashMap<SchemaId, Vec<SchemaId>> {
    let mut users: HashMap<_, Vec<_>> = HashMap::new();
    for (id, schema) in schemas.with_ids() {
        let properties = schema
            .properties
            .values()
            .copied()
            .filter(|_| in_properties);
        for part in parts(schema).chain(properties) {
            users.entry(part).or_default().push(id);
        }
    }
    users
}

fn parts(schema: &Schema) -> impl Iterator<Item = SchemaId> {
    let values = match schema.additional {
        Additional::Schema(id) => Some(id),
        _ => None,
    };
    let lists = [
        &schema.all_of,
        &schema.one_of,
        &schema.any_of,
        &schema.conditional,
    ];
    (lists.into_iter().flatten().copied())
        .chain(schema.items)
        .chain(values)
}

fn holders(users: &HashMap<SchemaId, Vec<SchemaId>>, held: SchemaId) -> HashSet<SchemaId> {
    let (mut all, mut pending) = (HashSet::from([held]), vec![held]);
    while let Some(id) = pending.pop() {
        pending.extend(
            users
                .get(&id)
                .into_iter()
                .flatten()
                .filter(|it| all.insert(**it)),
        );
    }
    all
}
