//! Keeps an attribute's name from shifting when a new field of the API competes for it.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Model};
use tfgen_runtime::rest::resolved::Node;

use crate::catalog::{
    Renames, entries, is_same_field, parts_mut, rename_attributes, rename_siblings,
};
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
            let [new, old] = [parts.attributes, old.attributes()].map(|it| Node::root(it.to_vec()));
            let renames = restore(parts.attributes, &new, &old, overrides);
            rename_attributes(parts, &renames);
        }
    }
}

/// The final name of an inferred type or attribute, and what `tfgen.yaml` says of it.
pub(super) fn overrides<'a>(entries: &'a Json, inferred: &'a str) -> (&'a str, &'a Json) {
    let renamed = entries
        .as_object()
        .into_iter()
        .flatten()
        .find(|(_, it)| it["from"] == inferred);
    renamed.map_or((inferred, &entries[inferred]), |(name, it)| (name, it))
}

/// Restores the names inside `attributes`, and returns the renames that they need themselves.
/// `inferred` is their object resolved, and `config` what `tfgen.yaml` says of that.
fn restore(attributes: &mut [Attribute], inferred: &Node, locked: &Node, config: &Json) -> Renames {
    let (nodes, config) = (&inferred.children, &config["attributes"]);
    let mut names: Vec<_> = attributes.iter().map(|it| it.name.clone()).collect();
    for old in &locked.children {
        let is_users = ["from", "field"]
            .iter()
            .any(|key| config[old.name()].get(key).is_some());
        let holder = names.iter().position(|name| name == old.name());
        let rightful = nodes.iter().position(|it| is_same_field(it, old));
        if let (Some(holder), Some(rightful), false) = (holder, rightful, is_users)
            && !is_same_field(&nodes[holder], old)
        {
            names.swap(holder, rightful);
        }
    }
    for ((attribute, node), name) in attributes.iter_mut().zip(nodes).zip(&names) {
        let (name, overrides) = overrides(config, name);
        if let Some(old) = locked.child(name) {
            let renames = restore(&mut attribute.attributes, node, old, overrides);
            rename_siblings(&mut attribute.attributes, &renames);
        }
    }
    let pairs = attributes.iter().map(|it| it.name.clone()).zip(names);
    pairs.filter(|(old, new)| old != new).collect()
}
