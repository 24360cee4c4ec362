//! OpenAPI Overlay 1.0: edits to a description, kept in a file of their own.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;
use serde_json_path::JsonPath;

use super::node::is_true;
use crate::document::unescape_key;
use crate::fail;
use crate::report::{Place, Report};
use crate::source::Source;

pub(super) fn apply(source: &Arc<Source>, tree: &mut Value, report: &mut Report) -> Result<()> {
    let overlay = source.parse()?.tree;
    let (Some(_), Some(actions)) = (overlay.get("overlay"), overlay["actions"].as_array()) else {
        let name = &source.name;
        fail!(
            "wrong-file",
            "{name}: this is not an OpenAPI Overlay: it needs `overlay: 1.0.0` and a list of \
             `actions`"
        );
    };
    for (index, action) in actions.iter().enumerate() {
        let place = Place::new(source, format!("/actions/{index}/target"));
        let pointers = targets(action, &place, tree, report)?;
        if is_true(&action["remove"]) {
            remove(tree, &pointers);
        } else if let Some(change) = action.get("update") {
            update(tree, &pointers, change);
        } else {
            fail!(
                at & place,
                "overlay",
                "the action has neither `update` nor `remove: true`"
            );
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
    let path = match JsonPath::parse(target) {
        Ok(path) => path,
        Err(error) => fail!(
            at place,
            "overlay",
            "the target is not a JSONPath ({error}); write unusual keys as `$.paths['/pets']`"
        ),
    };
    let found = path.query_located(tree).dedup();
    if found.is_empty() {
        let message = format!("`{target}` matches nothing in the description");
        let hint = "correct the target, or remove the action";
        report.warn("overlay-unmatched", place, message, hint);
    }
    Ok(found.locations().map(|it| it.to_json_pointer()).collect())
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
