//! An entry of `schemas` corrects the attributes that come from one of the description's schemas.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::spread::{Known, Spread};
use crate::catalog::{SchemaRole, TypeKind};
use crate::config::stated::overrides;
use crate::document::child;

/// An attribute that comes from a schema.
#[derive(Clone, Debug)]
pub struct SchemaUse {
    pub kind: TypeKind,
    /// The type's name and the attribute's path, as inference has them.
    pub name: String,
    pub path: String,
    pub schema: String,
    pub role: SchemaRole,
}

pub(super) fn expand(spread: &mut Spread, uses: &[SchemaUse]) {
    let schemas = spread.config.tree["schemas"].as_object().cloned();
    for (schema, keys) in schemas.iter().flatten().rev() {
        let (pointer, mut used) = (child("/schemas", schema), BTreeSet::new());
        let own = Vec::from_iter(uses.iter().filter(|it| it.schema == *schema));
        for it in &own {
            apply(spread, it, keys, &pointer, &mut used);
        }
        if own.is_empty() {
            let message = format!("no attribute comes from a schema `{schema}`");
            let hint = "give its name among the description's components";
            spread.complain(&pointer, message, hint);
        } else {
            spread.require_used(&pointer, keys, &used, "no use of this schema");
        }
    }
}

fn apply(
    spread: &mut Spread,
    at: &SchemaUse,
    keys: &Json,
    pointer: &str,
    used: &mut BTreeSet<String>,
) {
    let mut all = spread.inferred.iter().copied();
    let Some(entry) = all.find(|it| it.kind() == at.kind && it.name == at.name) else {
        return;
    };
    let mut path = vec![at.kind.section().to_owned(), spread.name_of(entry)];
    let mut known = Known {
        inferred: entry.attributes(),
        locked: &[],
        stated: &spread.config.tree[&path[0]][&path[1]]["attributes"],
    };
    let mut names = Vec::from_iter(at.path.split('.'));
    let own = names.pop_if(|_| at.role == SchemaRole::Owner);
    for name in names {
        let name = overrides(known.stated, name).0.to_owned();
        known = known.inside(&name);
        path.extend(["attributes".to_owned(), name]);
    }
    let (mut fitted, mut entries) = (keys.clone(), keys["attributes"].clone());
    if let (Some(own), Json::Object(entries)) = (own, &mut entries) {
        entries.retain(|name, it| it["from"].as_str().unwrap_or(name) == own);
    }
    if own.is_some() {
        fitted = json!({});
    }
    if at.role == SchemaRole::Part {
        // Only the whole can be hidden, and no other key is true of the whole.
        if !hides_anything(keys) {
            return;
        }
        fitted = json!({"sensitive": true});
    } else if entries.is_object() {
        fitted["attributes"] = known.fit(&entries, &child(pointer, "attributes"), used);
    }
    if fitted != json!({}) && fitted != json!({"attributes": {}}) {
        spread.add(
            &Vec::from_iter(path.iter().map(|it| &**it)),
            &fitted,
            pointer,
        );
    }
}

fn hides_anything(keys: &Json) -> bool {
    let mut inside = keys["attributes"].as_object().into_iter().flatten();
    keys["sensitive"] == true || inside.any(|(_, it)| hides_anything(it))
}
