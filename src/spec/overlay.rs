//! OpenAPI Overlay 1.0: edits to a description, kept in a file of their own.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use serde_json::Value;
use serde_json_path::JsonPath;

use super::node::is_true;
use crate::report::{Place, Report, Source};

pub(super) fn apply(source: &Arc<Source>, tree: &mut Value, report: &mut Report) -> Result<()> {
    let overlay = super::parse(source)?.tree;
    let (Some(_), Some(actions)) = (overlay.get("overlay"), overlay["actions"].as_array()) else {
        bail!(
            "{}: this is not an OpenAPI Overlay: it needs `overlay: 1.0.0` and a list of `actions`",
            source.name
        );
    };
    for (index, action) in actions.iter().enumerate() {
        let place = Place::new(source, format!("/actions/{index}/target"));
        let target = action["target"]
            .as_str()
            .ok_or_else(|| anyhow!("{place}: the action has no `target`"))?;
        let path = JsonPath::parse(target).map_err(|error| {
            anyhow!("{place}: the target is not a JSONPath ({error}); write unusual keys as `$.paths['/pets']`")
        })?;
        let pointers: Vec<_> = path
            .query_located(tree)
            .dedup()
            .locations()
            .map(|path| path.to_json_pointer())
            .collect();
        if pointers.is_empty() {
            let hint = "correct the target, or remove the action";
            report.warn(
                "overlay-unmatched",
                &place,
                format!("`{target}` matches nothing in the description"),
                hint,
            );
        }
        if is_true(&action["remove"]) {
            remove(tree, pointers);
        } else if let Some(update) = action.get("update") {
            for pointer in pointers {
                match tree.pointer_mut(&pointer) {
                    Some(Value::Array(items)) if !update.is_array() => items.push(update.clone()),
                    Some(value) => merge(value, update),
                    None => {}
                }
            }
        } else {
            bail!("{place}: the action has neither `update` nor `remove: true`");
        }
    }
    Ok(())
}

fn remove(tree: &mut Value, pointers: Vec<String>) {
    // Deepest first, and an array from its end, so that no removal moves a later target.
    let mut targets: Vec<_> = pointers
        .iter()
        .filter_map(|pointer| pointer.rsplit_once('/'))
        .collect();
    targets.sort_by_key(|(parent, key)| {
        std::cmp::Reverse((parent.matches('/').count(), key.parse::<usize>().ok()))
    });
    for (parent, key) in targets {
        match (tree.pointer_mut(parent), key.parse::<usize>()) {
            (Some(Value::Object(entries)), _) => {
                drop(entries.shift_remove(&key.replace("~1", "/").replace("~0", "~")))
            }
            (Some(Value::Array(items)), Ok(index)) if index < items.len() => {
                drop(items.remove(index))
            }
            _ => {}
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
