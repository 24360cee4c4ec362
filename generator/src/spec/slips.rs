//! What a file says that its author cannot have meant, because of how JSON and YAML are read.

use std::sync::Arc;

use serde_json::Value;

use super::node::{is_true, texts};
use crate::document::{Document, push_key};
use crate::report::{Place, Report};
use crate::source::Source;

/// The file's tree, with the values of text schemas as they are spelled. Warns of what it cannot
/// put right.
pub(super) fn mended(source: &Arc<Source>, document: Document, report: &mut Report) -> Value {
    for pointer in document.duplicates {
        let message = "this key is given twice; the later value is used";
        let place = Place::new(source, pointer);
        report.warn("duplicate-key", &place, message, "remove one");
    }
    let mut tree = document.tree;
    for keys in empty_references(&tree) {
        let mut pointer = String::new();
        keys.iter().rev().for_each(|it| push_key(&mut pointer, it));
        let message = "this `$ref` has no value, so it refers to nothing";
        let hint = "put the reference in quotes: in YAML, a bare `#` starts a comment";
        report.warn("broken-ref", &Place::new(source, pointer), message, hint);
    }
    respell(&mut tree, &document.spellings);
    tree
}

/// The keys that lead to each `$ref` that is null, innermost first.
fn empty_references(tree: &Value) -> Vec<Vec<String>> {
    let mut found = Vec::new();
    let mut enter = |key: &dyn ToString, value| {
        for mut keys in empty_references(value) {
            keys.push(key.to_string());
            found.push(keys);
        }
    };
    match tree {
        Value::Array(items) => items.iter().zip(0..).for_each(|(it, at)| enter(&at, it)),
        Value::Object(entries) => entries.iter().for_each(|(key, it)| enter(key, it)),
        _ => {}
    }
    let mut entries = tree.as_object().into_iter().flatten();
    if entries.any(|(key, it)| it.is_null() && key == "$ref") {
        found.push(vec!["$ref".into()]);
    }
    found
}

/// A bare `True` or `0x10` is a flag or a number to YAML, and text to a schema that takes only text.
fn respell(tree: &mut Value, spellings: &Value) {
    let types = texts(&tree["type"]);
    let is_text = types.iter().filter(|it| *it != "null").eq(["string"]);
    let is_nullable = types.len() > 1 || is_true(&tree["nullable"]) || is_true(&tree["x-nullable"]);
    let spell = |value: &mut Value, spelling: &Value| {
        if spelling.is_string() && !(value.is_null() && is_nullable) {
            value.clone_from(spelling);
        }
    };
    for (key, spellings) in spellings.as_object().into_iter().flatten() {
        let inner = match &mut *tree {
            Value::Array(items) => key.parse().ok().and_then(|at: usize| items.get_mut(at)),
            other => other.get_mut(key),
        };
        match (key.as_str(), inner) {
            ("enum" | "examples", Some(Value::Array(members))) if is_text => {
                for (at, member) in members.iter_mut().enumerate() {
                    spell(member, &spellings[at.to_string()]);
                }
            }
            ("const" | "default" | "example", Some(value)) if is_text && !value.is_null() => {
                spell(value, spellings);
            }
            (_, Some(inner)) => respell(inner, spellings),
            _ => {}
        }
    }
}
