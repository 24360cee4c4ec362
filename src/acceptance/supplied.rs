//! The values that `tests` in `tfgen.yaml` supplies.

use anyhow::Result;
use serde_json::{Value as Json, json};
use tfgen_generator::catalog::Resources;
use tfgen_generator::config::{Test, suggest};
use tfgen_generator::pipeline::Resolved;
use tfgen_generator::report::Diagnostic;
use tfgen_runtime::rest::model::Model;
use tfgen_runtime::rest::resolved::{Node, Resource};

/// The entry whose values go to every resource that has such an argument.
const EVERY: &str = "*";
const UNIQUE: &str = "${unique}";
/// The key of an object that stands for an attribute of a parent: `[type, attribute]`.
const REFERENCE: &str = "\0reference";

/// A resource's own entry, over that for every resource.
pub fn test_of(resolved: &Resolved, resource: &Resource) -> Test {
    let name = resource.name.as_str();
    let tests = &resolved.config.tests;
    let mut test = tests.get(name).cloned().unwrap_or_default();
    let Some(every) = tests.get(EVERY) else {
        return test;
    };
    let has = |argument: &str| resource.root.arguments().any(|it| it.name() == argument);
    for (own, shared) in [
        (&mut test.create, &every.create),
        (&mut test.update, &every.update),
    ] {
        for (argument, json) in shared {
            let needs_itself = references(&expand(json, "")).iter().any(|it| it.0 == name);
            if has(argument) && !needs_itself {
                own.entry(argument.clone()).or_insert(json.clone());
            }
        }
    }
    test.unset
        .extend(every.unset.iter().filter(|it| has(it)).cloned());
    if !tests.contains_key(name) {
        test.skip.clone_from(&every.skip);
    }
    test
}

/// A value that stands for an attribute of the parent `name`.
pub(super) fn reference(name: &str, attribute: &str) -> Json {
    json!({REFERENCE: [name, attribute]})
}

pub fn as_reference(json: &Json) -> Option<(&str, &str)> {
    let pair = json.get(REFERENCE)?;
    pair[0].as_str().zip(pair[1].as_str())
}

/// Each reference in a value, as a type and an attribute.
pub fn references(json: &Json) -> Vec<(&str, &str)> {
    match (as_reference(json), json) {
        (Some(reference), _) => vec![reference],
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
        Json::Object(entries) => entries
            .iter()
            .map(|(key, it)| (key, expand(it, unique)))
            .collect(),
        _ => json.clone(),
    }
}

/// Fails on a name that the provider does not have.
pub(super) fn check(
    resolved: &Resolved,
    resources: &Resources,
    ephemeral: &[Resource],
) -> Result<()> {
    let mut problems = Vec::new();
    for (name, test) in &resolved.config.tests {
        let place = resolved.config.place("/tests").child(name);
        let all = resources.by_name.values().map(|it| &**it).chain(ephemeral);
        let meant: Vec<_> = all.filter(|it| name == EVERY || it.name == *name).collect();
        if meant.is_empty() {
            // What `include` leaves out may well be a resource.
            if resolved.config.include.is_empty() {
                problems.push(no_resource(resources, name).at(&place));
            }
            continue;
        }
        let check_argument = |argument: &str| {
            let known = meant.iter().flat_map(|it| it.root.arguments());
            unless_among(
                known,
                argument,
                format!("there is no argument `{argument}`"),
            )
        };
        for (key, values) in [("create", &test.create), ("update", &test.update)] {
            for (argument, json) in values {
                let place = place.child(key).child(argument);
                problems.extend(check_argument(argument).map(|it| it.at(&place)));
                for (name, attribute) in references(&expand(json, "")) {
                    let problem = check_reference(resources, name, attribute);
                    problems.extend(problem.map(|it| it.at(&place)));
                }
            }
        }
        let unknown = test.unset.iter().filter_map(|it| check_argument(it));
        problems.extend(unknown.map(|it| it.at(&place.child("unset"))));
    }
    Ok(Diagnostic::refuse(problems)?)
}

fn check_reference(resources: &Resources, name: &str, attribute: &str) -> Option<Diagnostic> {
    let Some(resource) = resources.by_name.get(name) else {
        return Some(no_resource(resources, name));
    };
    let message = format!("`{name}` has no attribute `{attribute}`");
    unless_among(resource.root.declared(), attribute, message)
}

fn unless_among<'a>(
    known: impl Iterator<Item = &'a Node>,
    name: &str,
    message: String,
) -> Option<Diagnostic> {
    let names: Vec<_> = known.map(Node::name).collect();
    let error = Diagnostic::new("unknown-attribute", message);
    (!names.contains(&name)).then(|| error.hint(suggest(name, names)))
}

fn no_resource(resources: &Resources, name: &str) -> Diagnostic {
    let hint = suggest(name, resources.by_name.keys().map(String::as_str));
    Diagnostic::new("unknown-type", format!("there is no resource `{name}`")).hint(hint)
}

/// Whether the user has set a variable for one of the provider's settings.
pub(super) fn is_in_environment(model: &Model, setting: &str) -> bool {
    let variables = model.provider.variables(setting);
    variables.iter().any(|it| std::env::var_os(it).is_some())
}
