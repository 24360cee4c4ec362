//! The values that `tests` in `tfgen.yaml` supplies.

use anyhow::Result;
use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{Model, Presence, Resource};

use crate::catalog::child;
use crate::config::{Problem, suggest};
use crate::pipeline::Resolved;

/// The entry whose values go to every resource that has such an argument.
pub(super) const EVERY: &str = "*";
const UNIQUE: &str = "${unique}";
/// The key of an object that stands for an attribute of a parent: `[type, attribute]`.
const REFERENCE: &str = "\0reference";

pub(super) fn reference(name: &str, attribute: &str) -> Json {
    json!({REFERENCE: [name, attribute]})
}

pub(super) fn as_reference(json: &Json) -> Option<(&str, &str)> {
    let pair = json.get(REFERENCE)?;
    pair[0].as_str().zip(pair[1].as_str())
}

/// The types that a value refers to.
pub(super) fn references(json: &Json) -> Vec<&str> {
    match (as_reference(json), json) {
        (Some((name, _)), _) => vec![name],
        (_, Json::Array(elements)) => elements.iter().flat_map(references).collect(),
        (_, Json::Object(entries)) => entries.values().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

fn written_reference(text: &str) -> Option<(&str, &str)> {
    let (name, attribute) = text
        .strip_prefix("${")?
        .strip_suffix('}')?
        .split_once('.')?;
    let is_name = |it: &str| it.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_name(name) && is_name(attribute)).then_some((name, attribute))
}

/// A supplied value, with `${unique}` and `${TYPE.ATTRIBUTE}` understood.
pub(super) fn expand(json: &Json, unique: &str) -> Json {
    match json {
        Json::String(text) => match written_reference(text) {
            Some((name, attribute)) => reference(name, attribute),
            None => text.replace(UNIQUE, unique).into(),
        },
        Json::Array(elements) => elements.iter().map(|it| expand(it, unique)).collect(),
        Json::Object(entries) => (entries.iter())
            .map(|(key, it)| (key, expand(it, unique)))
            .collect(),
        _ => json.clone(),
    }
}

/// Fails on a name that the provider does not have.
pub(super) fn check(resolved: &Resolved) -> Result<()> {
    let model = &resolved.model;
    let mut problems = Vec::new();
    for (name, test) in &resolved.config.tests {
        let pointer = child("/tests", name);
        let all = model.resources.iter();
        let meant: Vec<_> = all
            .filter(|it| name == EVERY || it.0 == name)
            .map(|it| it.1)
            .collect();
        // What `include` leaves out may well be a resource.
        if meant.is_empty() {
            let is_narrowed = !resolved.config.include.is_empty();
            problems.extend((!is_narrowed).then(|| no_resource(model, &pointer, name)));
            continue;
        }
        let unset = test
            .unset
            .iter()
            .map(|it| (child(&pointer, "unset"), it, &Json::Null));
        let valued = [("create", &test.create), ("update", &test.update)]
            .into_iter()
            .flat_map(|(key, values)| {
                let pointer = child(&pointer, key);
                values
                    .iter()
                    .map(move |(name, json)| (child(&pointer, name), name, json))
            });
        for (pointer, argument, json) in valued.chain(unset) {
            let known = || meant.iter().flat_map(|it| arguments(it));
            if !known().any(|it| it == argument) {
                let message = format!("there is no argument `{argument}`");
                problems.push(Problem::new(&pointer, message, suggest(argument, known())));
            }
            check_references(model, &expand(json, ""), &pointer, &mut problems);
        }
    }
    resolved.config.refuse(&problems)
}

fn check_references(model: &Model, json: &Json, pointer: &str, problems: &mut Vec<Problem>) {
    let inside: Vec<_> = match (as_reference(json), json) {
        (Some((name, attribute)), _) => {
            let Some(resource) = model.resources.get(name) else {
                return problems.push(no_resource(model, pointer, name));
            };
            let known = || resource.attributes.iter().map(|it| it.name.as_str());
            if !known().any(|it| it == attribute) {
                let message = format!("`{name}` has no attribute `{attribute}`");
                problems.push(Problem::new(pointer, message, suggest(attribute, known())));
            }
            return;
        }
        (_, Json::Array(elements)) => elements.iter().collect(),
        (_, Json::Object(entries)) => entries.values().collect(),
        _ => return,
    };
    (inside.into_iter()).for_each(|it| check_references(model, it, pointer, problems));
}

fn no_resource(model: &Model, pointer: &str, name: &str) -> Problem {
    let hint = suggest(name, model.resources.keys().map(String::as_str));
    Problem::new(pointer, format!("there is no resource `{name}`"), hint)
}

pub(super) fn arguments(resource: &Resource) -> impl Iterator<Item = &str> {
    let all = resource.attributes.iter();
    all.filter(|it| it.presence != Presence::Computed)
        .map(|it| it.name.as_str())
}
