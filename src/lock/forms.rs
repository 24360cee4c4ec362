//! Keeps the forms of an attribute that configurations and state already depend on.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Kind, Model, Presence};

use super::names::overrides;
use crate::catalog::{TypeKind, entries, name_suffixes, parts_mut};
use crate::config::Config;

/// Gives an attribute's object form, by its type's kind and inferred name and its own path.
pub type ObjectForms<'a> = dyn Fn(TypeKind, &str, &str) -> Option<Attribute> + 'a;

/// Where inference has made a map or any value of an object, puts the object back if `locked` or
/// `tfgen.yaml` has one. An argument also keeps the write-only form that it has in `locked`, and
/// stays a set.
pub fn keep_attribute_forms(
    inferred: &mut Model,
    locked: Option<&Model>,
    config: &Config,
    objects: &ObjectForms,
) {
    let locked = locked.map(entries).unwrap_or_default();
    for (kind, inferred_name, parts) in parts_mut(inferred) {
        let (name, config) = overrides(&config.tree[kind.section()], inferred_name);
        let old = locked
            .iter()
            .find(|it| it.kind() == kind && it.name == name);
        let object = |path: &str| objects(kind, inferred_name, path);
        let old = old.map_or(&[][..], |it| it.attributes());
        keep(parts.attributes, old, config, "", &object);
    }
}

fn keep(
    siblings: &mut [Attribute],
    locked: &[Attribute],
    config: &Json,
    prefix: &str,
    object: &dyn Fn(&str) -> Option<Attribute>,
) {
    let names = Vec::from_iter(siblings.iter().map(|it| it.name.clone()));
    for (attribute, inferred_name) in siblings.iter_mut().zip(&names) {
        let (name, config) = overrides(&config["attributes"], inferred_name);
        let old = locked.iter().find(|it| it.name == name);
        let path = format!("{prefix}{inferred_name}");
        if is_object(old, config)
            && let Some(object) = object(&path)
        {
            *attribute = object;
        }
        // `for_each` takes only a set, so it stays one unless its order is said to matter.
        if let Some(set @ Kind::Set(element)) = old.map(|it| &it.kind)
            && attribute.kind == Kind::List(element.clone())
            && attribute.distinct
            && !attribute.ordered
            && config.get("type").is_none()
            && !config.is_string()
        {
            (attribute.kind, attribute.distinct) = (set.clone(), false);
        }
        let is_taken = |suffix: &&str| names.contains(&format!("{name}{suffix}"));
        let can_have_form = attribute.presence != Presence::Computed
            && !attribute.variant
            && !name_suffixes(true)[1..].iter().any(is_taken);
        if can_have_form && config.get("write_only").is_none() {
            attribute.write_only |= old.is_some_and(|it| it.write_only);
        }
        if !attribute.attributes.is_empty() {
            let old = old.map_or(&[][..], |it| &it.attributes);
            keep(
                &mut attribute.attributes,
                old,
                config,
                &(path + "."),
                object,
            );
        }
    }
}

fn is_object(locked: Option<&Attribute>, config: &Json) -> bool {
    let holds_objects = |kind: &Kind| *kind.innermost() == Kind::Object;
    let stated = config.get("type").unwrap_or(config).as_str();
    match stated.and_then(|it| it.parse().ok()) {
        Some(kind) => holds_objects(&kind),
        None => {
            config.get("attributes").is_some() || locked.is_some_and(|it| holds_objects(&it.kind))
        }
    }
}
