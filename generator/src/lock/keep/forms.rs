//! Keeps the forms of an attribute that configurations and state already depend on.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Kind, Model, Presence};

use super::by_name;
use crate::catalog::{TypeKind, name_suffixes, parts_mut};
use crate::config::{Config, overrides};

/// An attribute with a type that takes fewer keys or values, which inference could have given it. It
/// goes by a type's kind and inferred name, and the attribute's path.
type Narrow<'a> = dyn Fn(TypeKind, &str, &str) -> Option<Attribute> + 'a;

/// Where inference has widened an attribute's type, puts the narrower one back if `locked` or
/// `tfgen.yaml` has that. An argument also keeps the write-only form that it has in `locked`, stays
/// a set, and goes on being read as JSON.
pub fn keep_attribute_forms(
    inferred: &mut Model,
    locked: Option<&Model>,
    config: &Config,
    narrow: &Narrow,
) {
    let locked = locked.map(by_name).unwrap_or_default();
    for (kind, inferred_name, parts) in parts_mut(inferred) {
        let (name, config) = overrides(&config.tree[kind.section()], inferred_name);
        let narrow = |path: &str| narrow(kind, inferred_name, path);
        let old = locked
            .get(&(kind, name))
            .map_or(&[][..], |it| it.attributes());
        keep(parts.attributes, old, config, "", &narrow);
    }
}

fn keep(
    siblings: &mut [Attribute],
    locked: &[Attribute],
    config: &Json,
    prefix: &str,
    narrow: &dyn Fn(&str) -> Option<Attribute>,
) {
    let names = Vec::from_iter(siblings.iter().map(|it| it.name.clone()));
    for (attribute, inferred_name) in siblings.iter_mut().zip(&names) {
        let path = format!("{prefix}{inferred_name}");
        let (name, config) = overrides(&config["attributes"], inferred_name);
        let old = locked.iter().find(|it| it.name == name);
        if let Some(mut narrow) = narrow(&path).filter(|it| is_wanted(it, old, config)) {
            // It may have been given its former name since.
            (narrow.name, narrow.field) = (attribute.name.clone(), attribute.field.clone());
            *attribute = narrow;
        }
        if old.is_some_and(is_json) {
            keep_json(attribute, config);
        }
        if let Some(old) = old.filter(|_| config.get("type").is_none() && !config.is_string()) {
            keep_collection(attribute, &old.kind);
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
                narrow,
            );
        }
    }
}

fn is_wanted(narrow: &Attribute, locked: Option<&Attribute>, config: &Json) -> bool {
    let holds_objects = |kind: &Kind| *kind.innermost() == Kind::Object;
    let is_like = |kind: &Kind| match holds_objects(&narrow.kind) {
        true => holds_objects(kind),
        false => *kind == narrow.kind,
    };
    let stated = config.get("type").unwrap_or(config).as_str();
    match stated.and_then(|it| it.parse().ok()) {
        Some(kind) => is_like(&kind) || kind == Kind::Json && narrow.kind == Kind::Any,
        None => config.get("attributes").is_some() || locked.is_some_and(|it| is_like(&it.kind)),
    }
}

/// Whether an attribute inside a collection is read as JSON text.
fn is_json(attribute: &Attribute) -> bool {
    attribute.kind == Kind::Json || (attribute.kind == Kind::Any && attribute.text_or.is_empty())
}

/// What refers to the attribute may pass it to `jsondecode`. As `json`, it takes plain text too.
fn keep_json(attribute: &mut Attribute, config: &Json) {
    if attribute.kind != Kind::Any || attribute.text_or.is_empty() {
        return;
    }
    match config.get("type").unwrap_or(config).as_str() {
        Some("any") => attribute.text_or.clear(),
        _ => attribute.kind = Kind::Json,
    }
}

/// Only a list can be indexed. `for_each` takes only a set, so that stays one unless its order is said
/// to matter.
fn keep_collection(attribute: &mut Attribute, old: &Kind) {
    let is_kept = match (old, &attribute.kind) {
        (Kind::Set(old), Kind::List(new)) => old == new && attribute.distinct && !attribute.ordered,
        (Kind::List(old), Kind::Set(new)) => old == new,
        _ => false,
    };
    if is_kept {
        attribute.distinct =
            matches!(old, Kind::List(_)) && attribute.presence != Presence::Computed;
        attribute.kind = old.clone();
    }
}
