//! Keeps an attribute's name from shifting when a new field of the API competes for it.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Model};

use crate::catalog::{Renames, entries, field, parts_mut, rename_attributes, rename_siblings};
use crate::config::Config;

/// Gives each field of an inferred model the name that it has in `locked`, wherever inference has
/// now given that name to another field.
pub fn keep_attribute_names(inferred: &mut Model, locked: &Model, config: &Config) {
    let locked = entries(locked);
    for (kind, name, parts) in parts_mut(inferred) {
        let (name, overrides) = overrides(&config.tree[kind.section()], name);
        if let Some(old) = locked
            .iter()
            .find(|it| it.kind() == kind && it.name == name)
        {
            let renames = restore(parts.attributes, old.attributes(), &overrides["attributes"]);
            rename_attributes(parts, &renames);
        }
    }
}

/// The final name of an inferred type or attribute, and what `tfgen.yaml` says of it.
fn overrides<'a>(entries: &'a Json, inferred: &'a str) -> (&'a str, &'a Json) {
    let renamed = entries
        .as_object()
        .into_iter()
        .flatten()
        .find(|(_, it)| it["from"] == inferred);
    renamed.map_or((inferred, &entries[inferred]), |(name, it)| (name, it))
}

/// Restores the names inside `attributes`, and returns the renames that they need themselves.
fn restore(attributes: &mut [Attribute], locked: &[Attribute], config: &Json) -> Renames {
    let mut names: Vec<_> = attributes.iter().map(|it| it.name.clone()).collect();
    for old in locked {
        let is_users = ["from", "field"]
            .iter()
            .any(|key| config[&old.name].get(key).is_some());
        let holder = names.iter().position(|name| *name == old.name);
        let rightful = attributes.iter().position(|it| field(it) == field(old));
        if let (Some(holder), Some(rightful), false) = (holder, rightful, is_users)
            && field(&attributes[holder]) != field(old)
        {
            names.swap(holder, rightful);
        }
    }
    for (attribute, name) in attributes.iter_mut().zip(&names) {
        let (name, overrides) = overrides(config, name);
        if let Some(old) = locked.iter().find(|it| it.name == name) {
            let renames = restore(
                &mut attribute.attributes,
                &old.attributes,
                &overrides["attributes"],
            );
            rename_siblings(&mut attribute.attributes, &renames);
        }
    }
    let pairs = attributes.iter().map(|it| it.name.clone()).zip(names);
    pairs.filter(|(old, new)| old != new).collect()
}
