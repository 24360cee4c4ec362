//! OpenAPI Overlay 1.0 and 1.1: edits to a description, kept in a file of their own.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;
use serde_json_path::JsonPath;

use super::node::is_true;
use super::slips;
use crate::document::{MAX_DEPTH, depth, unescape_key};
use crate::fail;
use crate::report::{Place, Report};
use crate::source::Source;

/// How much one overlay may copy in all, as compact JSON.
const MAX_COPIED: usize = 16 << 20;

pub(super) fn apply(source: &Arc<Source>, tree: &mut Value, report: &mut Report) -> Result<()> {
    let overlay = slips::mended(source, source.parse()?, report);
    let (Some(_), Some(actions)) = (overlay.get("overlay"), overlay["actions"].as_array()) else {
        let name = &source.name;
        fail!(
            "wrong-file",
            "{name}: this is not an OpenAPI Overlay: it needs `overlay: 1.0.0` and a list of \
             `actions`"
        );
    };
    let mut copied = 0;
    for (index, action) in actions.iter().enumerate() {
        let place = Place::new(source, format!("/actions/{index}"));
        let pointers = targets(action, &place.child("target"), tree, report)?;
        let copy = action.get("copy").filter(|it| !it.is_null());
        match (action.get("update"), copy) {
            _ if is_true(&action["remove"]) => remove(tree, &pointers),
            (Some(change), None) => update(tree, &pointers, change),
            (None | Some(Value::Null), Some(_)) if pointers.is_empty() => {}
            (None | Some(Value::Null), Some(from)) => {
                let place = place.child("copy");
                let original = original(from, &place, tree)?;
                copied += cost(&original, &pointers, &place)?;
                if copied > MAX_COPIED {
                    let limit = MAX_COPIED >> 20;
                    fail!(
                        at & place,
                        "limit",
                        "the copies pass the limit of {limit} MiB"
                    );
                }
                update(tree, &pointers, &original);
            }
            (Some(_), Some(_)) => fail!(
                at & place.child("copy"),
                "overlay",
                "`update` and `copy` cancel each other; give each an action of its own"
            ),
            (None, None) => {
                let hint = "give it `update`, `copy` or `remove: true`";
                report.warn("overlay-idle", &place, "the action changes nothing", hint);
            }
        }
    }
    Ok(())
}

/// The pointers to what an action's `target` matches.
fn targets(
    action: &Value,
    place: &Place,
    tree: &Value,
    report: &mut Report,
) -> Result<Vec<String>> {
    let Some(target) = action["target"].as_str() else {
        fail!(at place, "overlay", "the action has no `target`");
    };
    let found = path(target, place)?.query_located(tree).dedup();
    if found.is_empty() {
        let message = format!("`{target}` matches nothing in the description");
        let hint = "correct the target, or remove the action";
        report.warn("overlay-unmatched", place, message, hint);
    }
    Ok(found.locations().map(|it| it.to_json_pointer()).collect())
}

fn path(text: &str, place: &Place) -> Result<JsonPath> {
    match JsonPath::parse(text) {
        Ok(path) => Ok(path),
        Err(error) => fail!(
            at place,
            "overlay",
            "this is not a JSONPath ({error}); write unusual keys as `$.paths['/pets']`"
        ),
    }
}

/// The one value that an action's `copy` selects.
fn original(copy: &Value, place: &Place, tree: &Value) -> Result<Value> {
    let path = path(copy.as_str().unwrap_or_default(), place)?;
    let found = path.query_located(tree).dedup();
    match Vec::from_iter(found.nodes())[..] {
        [only] => Ok(only.clone()),
        ref all => {
            let count = all.len();
            fail!(at place, "overlay", "`copy` must match one value, and matches {count}")
        }
    }
}

/// The bytes that copies of `original` add. Each action could double the description.
fn cost(original: &Value, pointers: &[String], place: &Place) -> Result<usize> {
    let deepest = pointers.iter().map(|it| it.matches('/').count()).max();
    if deepest.unwrap_or(0) + depth(original) >= MAX_DEPTH {
        fail!(at place, "limit", "the copy nests deeper than the limit of {MAX_DEPTH} levels");
    }
    Ok(original.to_string().len().saturating_mul(pointers.len()))
}

fn remove(tree: &mut Value, pointers: &[String]) {
    // Deepest first, and an array from its end, so that no removal moves a later target.
    let mut targets: Vec<_> = pointers
        .iter()
        .filter_map(|it| it.rsplit_once('/'))
        .collect();
    targets.sort_by_key(|(parent, key)| {
        Reverse((parent.matches('/').count(), key.parse::<usize>().ok()))
    });
    for (parent, key) in targets {
        match (tree.pointer_mut(parent), key.parse::<usize>()) {
            (Some(Value::Object(entries)), _) => {
                entries.shift_remove(&unescape_key(key));
            }
            (Some(Value::Array(items)), Ok(index)) if index < items.len() => {
                items.remove(index);
            }
            _ => {}
        }
    }
}

fn update(tree: &mut Value, pointers: &[String], change: &Value) {
    for pointer in pointers {
        match tree.pointer_mut(pointer) {
            Some(Value::Array(items)) if !change.is_array() => items.push(change.clone()),
            Some(value) => merge(value, change),
            None => {}
        }
    }
}

fn merge(target: &mut Value, update: &Value) {
    match (target, update) {
        (Value::Object(target), Value::Object(update)) => {
            for (key, value) in update {
                merge(target.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(target), Value::Array(update)) => target.extend(update.iter().cloned()),
        (target, update) => *target = update.clone(),
    }
}
