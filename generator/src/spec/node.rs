//! A value of the description that knows where it is, and can follow a `$ref`.

use std::rc::Rc;

use serde_json::Value;

use super::files::{Failure, Files, percent_decode};
use crate::report::Place;
use crate::source::shown;
use crate::text::text_of;

/// The longest chain of references that is not taken for a loop.
pub(super) const MAX_HOPS: usize = 64;

#[derive(Clone)]
pub(super) struct Node<'a> {
    pub value: &'a Value,
    pub place: Place,
    files: &'a Files,
    file: usize,
    /// What it refers to, where the keys beside its `$ref` add to that.
    beneath: Option<Rc<Self>>,
}

/// What is wrong at a place.
pub(super) struct Flaw {
    pub place: Place,
    pub message: String,
    /// It is a reference that a flag would allow, which stops the run.
    pub needs_flag: bool,
}

impl<'a> Node<'a> {
    pub fn root(files: &'a Files) -> Self {
        Self::top_of(files, 0)
    }

    fn top_of(files: &'a Files, file: usize) -> Self {
        let parsed = &files.0[file];
        Self {
            value: &parsed.tree,
            place: Place::new(&parsed.source, ""),
            files,
            file,
            beneath: None,
        }
    }

    fn child(&self, key: &str, value: &'a Value) -> Self {
        Self {
            value,
            place: self.place.child(key),
            files: self.files,
            file: self.file,
            beneath: None,
        }
    }

    /// A key with nothing after it counts as absent.
    pub fn get(&self, key: &str) -> Option<Self> {
        match self.value.get(key).filter(|value| !value.is_null()) {
            Some(value) => Some(self.child(key, value)),
            None => self.beneath.as_ref()?.get(key),
        }
    }

    /// This node if it has `key`, or else the `parent` that it inherits the key from.
    pub fn or<'n>(&'n self, parent: &'n Self, key: &str) -> &'n Self {
        self.get(key).map_or(parent, |_| self)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.layers().find_map(|it| text(it.value.get(key)?))
    }

    /// Its `x-` keys, but for samples of code and of values, which are large.
    pub fn extensions(&self) -> serde_json::Map<String, Value> {
        let is_wanted = |key: &str| key.starts_with("x-") && !key.contains("ample");
        let entries = self
            .value
            .as_object()
            .into_iter()
            .flatten()
            .filter(|it| is_wanted(it.0));
        entries.map(|(key, it)| (key.clone(), it.clone())).collect()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.value.get(key).is_some_and(is_true)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = self.value.as_object().into_iter().flatten();
        entries.map(|(key, value)| (key.as_str(), self.child(key, value)))
    }

    /// The entries of the object under a key.
    pub fn entries_of(&self, key: &str) -> Vec<(&'a str, Self)> {
        self.get(key).iter().flat_map(Self::entries).collect()
    }

    /// The keys of the object under a key.
    pub fn keys_of(&self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let entries = self.value[key].as_object().into_iter().flatten();
        entries.map(|(key, _)| key.as_str())
    }

    /// The elements of the array under a key.
    pub fn elements_of(&self, key: &str) -> Vec<Self> {
        let mut elements = Vec::new();
        for layer in self.layers() {
            if let Some(list @ Value::Array(items)) = layer.value.get(key) {
                let list = layer.child(key, list);
                let element = |(at, it): (usize, _)| list.child(&at.to_string(), it);
                elements.extend(items.iter().enumerate().map(element));
            }
        }
        elements
    }

    /// This node, and each that lies beneath it.
    pub fn layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| it.beneath.as_deref())
    }

    /// This node over the chain of references that starts here, so that a key which it lacks is
    /// looked for along that, and lists are joined. With it comes any flaw that ended the chain.
    pub fn layered(&self) -> (Self, Option<Flaw>) {
        let mut chain = vec![self.clone()];
        let flaw = loop {
            let last = &chain[chain.len() - 1];
            match last.reference().map(|it| last.follow(it)) {
                None => break None,
                Some(Err(flaw)) => break Some(flaw),
                Some(Ok(next)) => {
                    let is_met = chain.iter().any(|it| std::ptr::eq(it.value, next.value));
                    if is_met || chain.len() >= MAX_HOPS {
                        break Some(self.flaw("`$ref` leads round in a loop"));
                    }
                    chain.push(next);
                }
            }
        };
        let stacked = chain.into_iter().rev().reduce(|beneath, node| Self {
            beneath: Some(Rc::new(beneath)),
            ..node
        });
        (stacked.unwrap_or_else(|| self.clone()), flaw)
    }

    pub fn reference(&self) -> Option<&'a str> {
        self.value.get("$ref")?.as_str()
    }

    pub fn flaw(&self, message: impl Into<String>) -> Flaw {
        Flaw {
            place: self.place.clone(),
            message: message.into(),
            needs_flag: false,
        }
    }

    /// The end of the chain of references that starts here.
    pub fn resolve(&self) -> Result<Self, Flaw> {
        let mut node = self.clone();
        for _ in 0..MAX_HOPS {
            match node.reference() {
                Some(reference) => node = node.follow(reference)?,
                None => return Ok(node),
            }
        }
        Err(self.flaw("`$ref` leads round in a loop"))
    }

    /// The target of a reference that is written in this node's file.
    pub fn follow(&self, reference: &str) -> Result<Self, Flaw> {
        let trimmed = reference.trim();
        let (path, fragment) = trimmed.split_once('#').unwrap_or((trimmed, ""));
        let flaw = |message, needs_flag| Flaw {
            place: self.place.child("$ref"),
            message,
            needs_flag,
        };
        let found = match self.files.0[self.file].targets.get(path) {
            _ if path.is_empty() => self.find_local(fragment),
            Some(Ok(file)) => self.find(*file, fragment),
            Some(Err(Failure::Refused(why))) => {
                return Err(flaw(format!("`{}` {why}", shown(path)), true));
            }
            Some(Err(Failure::Broken(why))) => {
                return Err(flaw(format!("`{}` is unusable: {why}", shown(path)), false));
            }
            None => None,
        };
        found.ok_or_else(|| flaw(format!("`{reference}` does not exist"), false))
    }

    /// Parts that were cut out of the entry file often still point into it.
    fn find_local(&self, fragment: &str) -> Option<Self> {
        self.find(self.file, fragment)
            .or_else(|| self.at(0, percent_decode(fragment)))
    }

    /// What a fragment names: a pointer, perhaps escaped or without its first slash, or an anchor.
    fn find(&self, file: usize, fragment: &str) -> Option<Self> {
        self.at(file, fragment.to_owned())
            .or_else(|| self.at(file, percent_decode(fragment)))
            .or_else(|| self.at(file, format!("/{fragment}")))
            .or_else(|| self.anchored(file, fragment))
    }

    fn at(&self, file: usize, pointer: String) -> Option<Self> {
        let mut node = Self::top_of(self.files, file);
        node.value = node.value.pointer(&pointer)?;
        node.place.pointer = pointer;
        Some(node)
    }

    /// The component that declares this `$anchor`.
    fn anchored(&self, file: usize, anchor: &str) -> Option<Self> {
        if anchor.starts_with('/') {
            return None;
        }
        let top = Self::top_of(self.files, file);
        let schemas = match top.get("components") {
            Some(components) => components.entries_of("schemas"),
            None => top.entries_of("$defs"),
        };
        let mut schemas = schemas.into_iter().map(|(_, schema)| schema);
        schemas.find(|schema| schema.value["$anchor"] == anchor)
    }
}

/// Any scalar as text, since YAML makes `version: 1.0` a number.
pub(super) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if text.contains('\r') => Some(text.replace("\r\n", "\n")),
        _ => text_of(value),
    }
}

/// Also as YAML 1.1 spells it, and in quotes.
pub(super) fn is_true(value: &Value) -> bool {
    match value {
        Value::Bool(flag) => *flag,
        Value::String(text) => ["true", "yes", "on"]
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word)),
        _ => false,
    }
}

/// A list of scalars as text. A lone scalar is a list of one.
pub(super) fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().filter_map(text).collect(),
        Value::String(one) => vec![one.clone()],
        _ => Vec::new(),
    }
}

pub(super) fn has_one_key(value: &Value) -> bool {
    value.as_object().is_some_and(|entries| entries.len() == 1)
}
