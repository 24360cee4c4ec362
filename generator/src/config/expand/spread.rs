//! Copies keys from one place of the file to the entries that they are meant for.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};
use tfgen_runtime::rest::model::{Attribute, Model};

use crate::catalog::{Entry, TypeKind, entries};
use crate::config::file::Config;
use crate::config::stated::overrides;
use crate::document::child;
use crate::report::{Diagnostic, Place};

/// Keys whose values are the API's own JSON, and so are never merged.
const VALUES: [&str; 4] = ["default", "clear", "example", "fallback"];

pub(super) struct Spread<'a> {
    pub config: &'a mut Config,
    pub inferred: Vec<Entry<'a>>,
    locked: Vec<Entry<'a>>,
    pub errors: Vec<Diagnostic>,
}

/// An object's attributes, wherever they are known from.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub inferred: &'a [Attribute],
    pub locked: &'a [Attribute],
    /// Its `attributes` in the file.
    pub stated: &'a Json,
}

impl<'a> Spread<'a> {
    pub fn new(config: &'a mut Config, inferred: &'a Model, locked: Option<&'a Model>) -> Self {
        Self {
            config,
            inferred: entries(inferred),
            locked: locked.map(entries).unwrap_or_default(),
            errors: Vec::new(),
        }
    }

    /// What the file calls an inferred type.
    pub fn name_of(&self, entry: Entry) -> String {
        let (name, _) = overrides(&self.config.tree[entry.kind().section()], entry.name);
        name.to_owned()
    }

    pub fn locked(&self, kind: TypeKind, name: &str) -> Option<Entry<'a>> {
        let mut all = self.locked.iter().copied();
        all.find(|it| it.kind() == kind && it.name == name)
    }

    /// Lays `keys`, which the user wrote at `source`, under the entry at the end of `path`.
    pub fn add(&mut self, path: &[&str], keys: &Json, source: &str) {
        let nested = (path.iter().rev()).fold(keys.clone(), |inner, key| json!({*key: inner}));
        underlay(&mut self.config.tree, &nested);
        let target = path.iter().fold(String::new(), |at, key| child(&at, key));
        self.config.copied.push((target, source.to_owned()));
    }

    /// The same for `keys` that a description has at `place`.
    pub fn annotate(&mut self, path: &[String], keys: Map<String, Json>, place: &Place) {
        let target = path.iter().fold(String::new(), |at, key| child(&at, key));
        for (key, value) in keys {
            let nested =
                (path.iter().rev()).fold(json!({&key: value}), |inner, key| json!({key: inner}));
            underlay(&mut self.config.tree, &nested);
            self.config
                .annotated
                .push((child(&target, &key), place.child(&key)));
        }
    }

    /// Complains of each attribute under `pointer` that was not `used` anywhere.
    pub fn require_used(&mut self, pointer: &str, keys: &Json, used: &BTreeSet<String>, of: &str) {
        for (name, inner) in keys["attributes"].as_object().into_iter().flatten() {
            let pointer = child(&child(pointer, "attributes"), name);
            if used.contains(&pointer) {
                self.require_used(&pointer, inner, used, of);
            } else {
                let name = inner["from"].as_str().unwrap_or(name);
                self.complain(&pointer, format!("{of} has an attribute `{name}`"), "");
            }
        }
    }

    pub fn complain(&mut self, pointer: &str, message: String, hint: &str) {
        let error = Diagnostic::new("not-inferred", message).hint(hint);
        self.errors.push(error.at(&self.config.place(pointer)));
    }
}

impl<'a> Known<'a> {
    /// Those of the entries at `pointer` that are about attributes which it has, under its own names
    /// for them. Their pointers join `used`.
    pub fn fit(self, entries: &Json, pointer: &str, used: &mut BTreeSet<String>) -> Json {
        let mut fitted = Map::new();
        for (name, entry) in entries.as_object().into_iter().flatten() {
            let sought = entry["from"].as_str().unwrap_or(name);
            let (own, _) = overrides(self.stated, sought);
            let is_kept = entry["ignored"] == true && find(self.locked, name).is_some();
            if find(self.inferred, sought).is_none() && self.stated[sought].is_null() && !is_kept {
                continue;
            }
            let pointer = child(pointer, name);
            used.insert(pointer.clone());
            let mut entry = entry.clone();
            if let Some(inner) = entry.get_mut("attributes") {
                let pointer = child(&pointer, "attributes");
                *inner = self.inside(own).fit(inner, &pointer, used);
            }
            fitted.insert(if own == sought { name } else { own }.to_owned(), entry);
        }
        fitted.into()
    }

    /// The attributes inside the one that the file calls `name`.
    pub fn inside(self, name: &str) -> Self {
        let stated = &self.stated[name];
        let inner = |all, name| find(all, name).map_or(&[][..], |it| &it.attributes);
        Self {
            inferred: inner(self.inferred, stated["from"].as_str().unwrap_or(name)),
            locked: inner(self.locked, name),
            stated: &stated["attributes"],
        }
    }
}

pub(super) fn find<'a>(all: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    all.iter().find(|it| it.name == name)
}

/// Gives `own` the keys of `general` that it lacks, at any depth.
pub fn underlay(own: &mut Json, general: &Json) {
    let Json::Object(general) = general else {
        return;
    };
    if own.as_str().is_some_and(|it| it.contains(" /")) {
        *own = json!({"call": own.take()});
    }
    let Json::Object(own) = own else { return };
    for (key, value) in general {
        match own.get_mut(key) {
            None => _ = own.insert(key.clone(), value.clone()),
            // An empty section says nothing.
            Some(empty @ Json::Null) if is_section(key) => empty.clone_from(value),
            Some(inner) if !VALUES.contains(&&**key) => underlay(inner, value),
            Some(_) => {}
        }
    }
}

fn is_section(key: &str) -> bool {
    key == "attributes" || TypeKind::ALL.iter().any(|it| it.section() == key)
}
