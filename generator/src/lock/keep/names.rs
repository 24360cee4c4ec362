//! Gives each attribute the name that it had, whatever inference would now call it.

use std::collections::BTreeMap;
use std::ptr;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Model};
use tfgen_runtime::rest::resolved::{Call, Node};

use super::{by_name, field, variants};
use crate::catalog::{
    Entry, Renames, TypeKind, entries, outline_of, parts_mut, rename_attributes, rename_siblings,
    sources_by_place, with_room,
};
use crate::config::{Config, overrides};
use crate::document::child;
use crate::lock::file::Lock;
use crate::lock::pairing::pair;
use crate::words::fold;

/// The new name of each attribute that got another, by its path as it was inferred.
pub type Moves = BTreeMap<String, String>;

/// The name of a variant's schema, by a type's kind and name and the variant's path.
type SchemaNames<'a> = dyn Fn(TypeKind, &str, &str) -> Option<String> + 'a;

/// Returns the moves of each type that has any.
pub fn keep_attribute_names(
    inferred: &mut Model,
    lock: &Lock,
    config: &Config,
    schema_names: &SchemaNames,
) -> BTreeMap<(TypeKind, String), Moves> {
    let locked = by_name(&lock.model);
    let counterpart = |kind: TypeKind, name: &str| {
        let (own, stated) = overrides(&config.tree[kind.section()], name);
        let was = stated["was"].as_str().into_iter();
        let mut names = [own, name].into_iter().chain(was);
        let old = names.find_map(|it| locked.get(&(kind, it)))?;
        Some((*old, stated.clone()))
    };
    let parameters = Vec::from_iter(entries(inferred).into_iter().map(|new| {
        let old = counterpart(new.kind(), new.name);
        old.map_or_else(Vec::new, |(old, _)| same_parameters(old, new))
    }));
    let mut all = BTreeMap::new();
    for ((kind, name, mut parts), parameters) in parts_mut(inferred).into_iter().zip(parameters) {
        let Some((old, stated)) = counterpart(kind, name) else {
            continue;
        };
        let mut keeper = Keeper {
            lock,
            schema_name: &|path| schema_names(kind, name, path),
            parameters,
            moves: Moves::new(),
        };
        let level = Level {
            locked: old.attributes(),
            stated: &stated["attributes"],
            pointer: child(&old.pointer(), "attributes"),
            prefix: String::new(),
        };
        let renames = keeper.siblings(parts.attributes, &level);
        let in_bodies = parts.always_sent();
        rename_attributes(&mut parts, &renames);
        // A parameter that no body has lies in no field, whatever it was called.
        for (old, new) in keeper
            .parameters
            .iter()
            .filter(|it| !in_bodies.contains(&it.1))
        {
            let had = level.locked.iter().find(|it| it.name == *old);
            let mut all = parts.attributes.iter_mut();
            if let Some(it) = all.find(|it| it.name == *old && it.field.as_ref() == Some(new)) {
                it.field = had.and_then(|it| it.field.clone());
            }
        }
        if !keeper.moves.is_empty() {
            all.insert((kind, name.to_owned()), keeper.moves);
        }
    }
    all
}

/// The old and the new name of each attribute that fills the same place in the same request.
fn same_parameters(old: Entry, new: Entry) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for ((_, old), (_, new)) in old.call_keys().into_iter().zip(new.call_keys()) {
        let both = old.zip(new).filter(|(a, b)| outline_of(a) == outline_of(b));
        let Some([old, new]) = both.map(|(a, b)| [a, b].map(Call::new)) else {
            continue;
        };
        let [before, after] = [&old, &new].map(sources_by_place);
        for (place, name) in before {
            pairs.extend(after.get(&place).map(|it| (name, it.clone())));
        }
    }
    pairs.retain(|(old, new)| old != new);
    if !pairs.is_empty() {
        // One that a body has is that body's field, whatever else it fills.
        let is_parameter =
            |root: &Node, name: &str| root.child(name).is_some_and(|it| it.model.parameter);
        let [before, after] = [old, new].map(|it| it.root());
        pairs.retain(|(old, new)| is_parameter(&before, old) && is_parameter(&after, new));
    }
    pairs
}

/// The attributes of one object, as the lock and `tfgen.yaml` have them.
struct Level<'a> {
    locked: &'a [Attribute],
    stated: &'a Json,
    /// Of the attributes, in the lock.
    pointer: String,
    /// What stands before their names in a path.
    prefix: String,
}

struct Keeper<'a> {
    lock: &'a Lock,
    schema_name: &'a dyn Fn(&str) -> Option<String>,
    parameters: Vec<(String, String)>,
    moves: Moves,
}

impl Keeper<'_> {
    /// Restores the names inside `inferred`, and returns the renames that they need themselves.
    fn siblings(&mut self, inferred: &mut [Attribute], level: &Level) -> Renames {
        let pairs = self.pairs(inferred, level);
        let mut wanted = Renames::new();
        for &(old, at) in &pairs {
            let name = self.former_name(old, &inferred[at], inferred, level);
            if !wanted.values().any(|it| *it == name) {
                wanted.insert(inferred[at].name.clone(), name);
            }
        }
        respell_as_stated(inferred, level.stated, &mut wanted);
        let renames = with_room(inferred.iter().map(|it| &*it.name), wanted);
        for (old, at) in pairs.into_iter().filter(|it| !it.0.attributes.is_empty()) {
            let new = &mut inferred[at];
            let name = renames.get(&new.name).unwrap_or(&new.name);
            let inside = Level {
                locked: &old.attributes,
                stated: &overrides(level.stated, name).1["attributes"],
                pointer: child(&child(&level.pointer, &old.name), "attributes"),
                prefix: format!("{}{}.", level.prefix, new.name),
            };
            let renames = self.siblings(&mut new.attributes, &inside);
            rename_siblings(&mut new.attributes, &renames);
        }
        for (from, to) in &renames {
            self.moves.insert(level.prefix.clone() + from, to.clone());
        }
        renames
    }

    /// Each locked attribute that is still there, with its place among the inferred ones.
    fn pairs<'l>(&self, inferred: &[Attribute], level: &Level<'l>) -> Vec<(&'l Attribute, usize)> {
        let is_moved_by_user = |old: &Attribute, new: &Attribute| {
            let stated = &level.stated[&old.name];
            stated.get("field").is_some()
                && stated["from"].as_str().unwrap_or(&old.name) == new.name
        };
        let is_same_parameter = |old: &Attribute, new: &Attribute| {
            let mut known = self.parameters.iter().filter(|_| level.prefix.is_empty());
            known.any(|(a, b)| (a, b) == (&old.name, &new.name))
        };
        let plain = |it: &&Attribute| !it.variant;
        let mut pairs = pair(
            level.locked.iter().filter(plain),
            inferred.iter().filter(plain),
            &[
                &is_moved_by_user,
                &|old, new| old.name == new.name && old.field == new.field,
                &|old, new| field(old) == field(new),
                &is_same_parameter,
                &|old, new| old.name == new.name,
                &|old, new| fold(&old.name) == fold(&new.name),
            ],
        )
        .kept;
        let schema_name = |it: &Attribute| (self.schema_name)(&(level.prefix.clone() + &it.name));
        pairs.extend(variants::pairs(level.locked, inferred, &schema_name));
        let locate = |(old, new): (&Attribute, &Attribute)| {
            let old = level.locked.iter().find(|it| ptr::eq(*it, old))?;
            Some((old, inferred.iter().position(|it| ptr::eq(it, new))?))
        };
        pairs.into_iter().filter_map(locate).collect()
    }

    /// What `tfgen.yaml` knew an attribute as, before any rename of its own.
    fn former_name(
        &self,
        old: &Attribute,
        new: &Attribute,
        siblings: &[Attribute],
        level: &Level,
    ) -> String {
        let stated = level.stated[&old.name]["from"].as_str();
        let recorded = match &self.lock.renamed {
            Some(renamed) => renamed
                .get(&child(&level.pointer, &old.name))
                .map(|it| &**it),
            // The file's word is all there is, unless it now means another attribute.
            None => stated.filter(|it| *it == new.name || siblings.iter().all(|s| s.name != *it)),
        };
        // Inference has come round to the user's name, and they have dropped their rename.
        let is_settled = stated.is_none() && new.name == old.name;
        recorded.filter(|_| !is_settled).unwrap_or(&old.name).into()
    }
}

/// What `tfgen.yaml` removes is not in the lock, and may since have been divided into other words.
fn respell_as_stated(inferred: &[Attribute], stated: &Json, wanted: &mut Renames) {
    let removed = stated.as_object().into_iter().flatten();
    for (name, _) in removed.filter(|(_, entry)| **entry == false) {
        let is_there = inferred.iter().any(|it| it.name == *name);
        let mut alike = inferred.iter().filter(|it| fold(&it.name) == fold(name));
        if let Some(it) = alike.find(|it| !is_there && !wanted.contains_key(&it.name)) {
            wanted.insert(it.name.clone(), name.clone());
        }
    }
}
