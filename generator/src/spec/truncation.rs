//! Notices a YAML file that was cut off. Unlike JSON it often still parses, and only its
//! references show the loss.

use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexSet;
use serde_json::Value;

use super::files::percent_decode;
use crate::document::{decode, push_key};
use crate::fail;
use crate::report::Place;
use crate::source::Source;

/// Fewer missing components than this may be slips, which cost only the parts that use them.
const MANY: usize = 3;

pub(super) fn refuse(source: &Arc<Source>, tree: &Value) -> Result<()> {
    let has_components = tree.get("components").or(tree.get("definitions")).is_some();
    let (text, _) = decode(&source.bytes);
    let ends_mid_line = !text.ends_with('\n');
    if text.trim_end().ends_with('}') || has_components && !ends_mid_line {
        return Ok(());
    }
    let mut targets = IndexSet::new();
    component_references(tree, &mut targets);
    let is_missing = |target: &&&str| tree.pointer(&percent_decode(&target[1..])).is_none();
    let missing: Vec<_> = targets.iter().filter(is_missing).collect();
    let is_cut = if has_components {
        missing.len() >= MANY && missing.len() * 10 > targets.len()
    } else {
        missing.len() >= if ends_mid_line { 1 } else { MANY }
    };
    if is_cut {
        let (lacked, all, example) = (missing.len(), targets.len(), missing[0]);
        fail!(
            at & Place::new(source, last_pointer(tree)),
            "cut-off",
            "the file seems to be cut off here: it lacks {lacked} of the {all} components that it \
             refers to, such as `{example}`",
            "fetch or save it again"
        );
    }
    Ok(())
}

fn component_references<'a>(tree: &'a Value, found: &mut IndexSet<&'a str>) {
    let is_component =
        |it: &&str| it.starts_with("#/components/") || it.starts_with("#/definitions/");
    match tree {
        Value::Array(items) => items.iter().for_each(|it| component_references(it, found)),
        Value::Object(entries) => {
            found.extend(tree["$ref"].as_str().filter(is_component));
            entries
                .values()
                .for_each(|it| component_references(it, found));
        }
        _ => {}
    }
}

/// The pointer to the value that the file ends in.
fn last_pointer(mut tree: &Value) -> String {
    let mut pointer = String::new();
    while let Some((key, value)) = tree.as_object().and_then(|it| it.iter().next_back()) {
        push_key(&mut pointer, key);
        tree = value;
    }
    pointer
}
