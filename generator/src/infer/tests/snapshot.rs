//! All that inference gives, as text: the model, the reasons for it, skipped operations and warnings.
//!
//! The model is the tree of its `tfgen.yaml`, with a line for each call and attribute. No key is
//! named here but those that decide the layout, so a new key shows by itself.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::catalog::TypeKind;
use crate::config;
use crate::infer::{Explanation, Inferred};
use crate::report::Report;

/// The keys that hold attributes, whose order counts.
const NESTED: [&str; 2] = ["attributes", "filters"];

pub fn of(inferred: &Inferred, report: &Report) -> String {
    // Every resource and provider has an introduction, which `prose` tests.
    let mut model = inferred.model.clone();
    model.provider.description.clear();
    model
        .resources
        .values_mut()
        .for_each(|it| it.description.clear());
    let tree = config::to_tree(&model);
    let mut lines = vec![format!("provider: {}", inline(&tree["provider"]))];
    lines.extend(comments("  ", &inferred.provider_reasons));
    for kind in TypeKind::ALL {
        for (name, record) in tree[kind.section()].as_object().into_iter().flatten() {
            let why = &inferred.explanations[&(kind, name.clone())];
            lines.push(format!("\n{} {name}  # {}", kind.noun(), why.key));
            lines.extend(comments("  ", &why.reasons));
            let keys = plain_keys(record);
            lines.extend(keys.map(|(key, value)| format!("  {key}: {}", inline(value))));
            for key in NESTED.iter().filter(|key| record.get(key).is_some()) {
                lines.push(format!("  {key}:"));
                add_attributes(&mut lines, "", &record[key], why);
            }
        }
    }
    lines.push(String::new());
    for it in &inferred.skipped {
        lines.push(format!("skipped {}: {}", it.operation, it.reason));
    }
    for it in report.warnings() {
        let place = it.place.as_ref().unwrap();
        lines.push(format!("warning {place}: {}", it.message));
    }
    lines.join("\n")
}

fn add_attributes(lines: &mut Vec<String>, prefix: &str, attributes: &Json, why: &Explanation) {
    for (name, record) in attributes.as_object().into_iter().flatten() {
        let path = format!("{prefix}{name}");
        // An attribute that has only a type may be written as that.
        let mut line = format!(
            "    {path}: {}",
            inline(record.get("type").unwrap_or(record))
        );
        for (key, value) in plain_keys(record).filter(|(key, _)| *key != "type") {
            line += &match value {
                Json::Bool(true) => format!(" {key}"),
                _ => format!(" {key}={}", inline(value)),
            };
        }
        lines.push(line);
        lines.extend(
            why.attributes
                .get(&path)
                .into_iter()
                .flat_map(|it| comments("      ", it)),
        );
        add_attributes(lines, &format!("{path}."), &record["attributes"], why);
    }
}

fn comments(indent: &str, reasons: &[String]) -> impl Iterator<Item = String> {
    reasons.iter().map(move |it| format!("{indent}# {it}"))
}

fn plain_keys(record: &Json) -> impl Iterator<Item = (&String, &Json)> {
    sorted(record).filter(|(key, _)| !NESTED.contains(&key.as_str()))
}

fn sorted(map: &Json) -> impl Iterator<Item = (&String, &Json)> {
    BTreeMap::from_iter(map.as_object().into_iter().flatten()).into_iter()
}

/// A value on one line. Text has quotes only where it could be taken for something else.
fn inline(value: &Json) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match value {
        Json::Array(elements) => format!("[{}]", join(elements.iter().map(inline).collect())),
        Json::Object(_) => {
            let entries = sorted(value).map(|(key, it)| format!("{key}: {}", inline(it)));
            format!("{{{}}}", join(entries.collect()))
        }
        Json::String(text) if is_plain(text) => text.clone(),
        other => other.to_string(),
    }
}

fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '/' || first == '.')
        && !text.ends_with(' ')
        && !text.contains([',', '\n'])
        && text.parse::<Json>().is_err()
}
