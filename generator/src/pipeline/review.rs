//! Decides what each flaw in a finished model costs: an error, a part of the model, or a warning.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use tfgen_runtime::rest::model::{Attribute, Model, Presence, Provider};
use tfgen_runtime::rest::resolved::Pattern;

use super::OperationIndex;
use crate::catalog::{self, Entry, entries, outline_of};
use crate::config::{self, Config};
use crate::document::child;
use crate::fail;
use crate::report::{Diagnostic, Place, Report};
use crate::spec::Description;
use crate::words::{among, last_word};

/// A mistake in what the user wrote is an error. One that inference made alone costs only its
/// type, whose operations are returned with the reason.
pub fn check(
    model: &mut Model,
    config: &Config,
    descriptions: &[Description],
    index: &OperationIndex,
    report: &mut Report,
) -> Result<BTreeMap<String, String>> {
    check_name(&model.provider.name, config)?;
    let Some(place) = descriptions.first().map(|it| &it.api.place) else {
        config.refuse(config::check(model, config))?;
        return Ok(BTreeMap::new());
    };
    drop_unusable_settings(&mut model.provider, config, place, report);
    let (mut errors, mut broken, mut reasons) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
    let entries = entries(model);
    for problem in config::check(model, config) {
        let owner = entries.iter().find(|it| owns(it, &problem));
        let is_stated = config.tree.pointer(pointer(&problem)).is_some();
        let Some(entry) = owner.filter(|it| !is_stated && !config.has_written(&it.pointer()))
        else {
            errors.push(problem);
            continue;
        };
        let (noun, name) = (entry.kind().noun(), entry.name);
        let reason = format!("the {noun} `{name}` cannot work: {}", problem.message);
        report.warn("unusable-type", place, &reason, "describe it in tfgen.yaml");
        for (_, call) in entry.calls() {
            reasons.insert(index.of(call), reason.clone());
        }
        broken.insert((entry.kind(), name.to_owned()));
    }
    config.refuse(errors)?;
    catalog::retain(model, |kind, name| {
        !broken.contains(&(kind, name.to_owned()))
    });
    Ok(reasons)
}

/// A bad name that `tfgen.yaml` gives is left to the check, which can say where it is.
fn check_name(name: &str, config: &Config) -> Result<()> {
    if name.is_empty() {
        let file = &config.source.name;
        fail!(
            "provider-name",
            "{file}: the provider has no name",
            "set `provider.name`, or pass `--name`"
        );
    }
    if config.tree["provider"]["name"] == name {
        return Ok(());
    }
    Ok(config::check_provider_name(name).map_err(|it| it.hint("choose one with `--name`"))?)
}

fn pointer(problem: &Diagnostic) -> &str {
    problem.place.as_ref().map_or("", |it| &it.pointer)
}

fn owns(entry: &Entry, problem: &Diagnostic) -> bool {
    let rest = pointer(problem).strip_prefix(&entry.pointer());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// An API may have operations that its description lacks, so naming one is no error.
pub fn warn_of_unknown_operations(
    model: &Model,
    config: &Config,
    descriptions: &[Description],
    report: &mut Report,
) {
    if descriptions.is_empty() {
        return;
    }
    let operations = descriptions.iter().flat_map(|it| &it.api.operations);
    let known: Vec<_> = operations
        .map(|it| format!("{} {}", it.method.as_str(), it.path))
        .collect();
    let outlines: BTreeSet<_> = known.iter().map(outline_of).collect();
    for entry in entries(model) {
        for (inside, call) in entry.all_calls() {
            let pointer = entry.pointer() + &inside;
            let operation = call.to_string();
            let operation = operation.split('#').next().unwrap_or_default();
            if config.tree.pointer(&pointer).is_none() || outlines.contains(&outline_of(&operation))
            {
                continue;
            }
            let hint = config::did_you_mean(operation, known.iter().map(String::as_str));
            report.warn(
                "unknown-operation",
                &config.origin(&pointer),
                format!("the description has no operation `{call}`"),
                hint.unwrap_or_else(|| "check that the API still has it".into()),
            );
        }
    }
}

/// A resource none of whose arguments is read back shows no drift. Most often the object lies
/// elsewhere in the answer than inference took it to.
pub fn warn_of_unread_resources(
    model: &Model,
    config: &Config,
    descriptions: &[Description],
    report: &mut Report,
) {
    for (name, resource) in &model.resources {
        // Reads are not expected to show a key or a secret.
        let is_content = |it: &&Attribute| {
            let is_address = it.parameter
                || resource.identity.contains(&it.name)
                || among(last_word(&it.name), "id uuid sid");
            let mut writes = resource.create.iter().chain(&resource.update);
            let is_in_url = writes.any(|call| call.path.contains(&format!("{{{}}}", it.name)));
            it.presence != Presence::Computed && !it.sensitive && !is_address && !is_in_url
        };
        let arguments = Vec::from_iter(resource.attributes.iter().filter(is_content));
        let stated = &config.tree["resources"][name]["attributes"];
        let is_unread = |it: &&Attribute| it.unreturned && stated[&it.name]["unreturned"] != true;
        if arguments.is_empty() || resource.unreadable || !arguments.iter().all(is_unread) {
            continue;
        }
        let read = outline_of(&resource.read.to_string());
        let mut operations = descriptions.iter().flat_map(|it| &it.api.operations);
        let operation = operations.find(|it| outline_of(&it.to_string()) == read);
        let first = descriptions.first().map(|it| &it.api.place);
        let Some(place) = operation.map(|it| &it.place).or(first) else {
            continue;
        };
        report.warn(
            "never-read-back",
            place,
            format!("no argument of the resource `{name}` is read back, so it shows no drift"),
            "correct `read.unwrap` or `read_field` and set `unreturned: false` in tfgen.yaml, or \
             confirm one argument with `unreturned: true`",
        );
    }
}

/// Whoever states a pattern expects it to be checked.
pub fn warn_of_unchecked_patterns(model: &Model, config: &Config, report: &mut Report) {
    let entries = entries(model);
    let mut waiting = Vec::from_iter(entries.iter().map(|it| (it.pointer(), it.attributes())));
    while let Some((owner, attributes)) = waiting.pop() {
        for attribute in attributes {
            let pointer = child(&child(&owner, "attributes"), &attribute.name);
            let Some(stated) = config.tree.pointer(&pointer) else {
                continue;
            };
            let pattern = stated["pattern"].as_str();
            if let Some(why) = pattern.and_then(|it| Pattern(it).why_unchecked()) {
                let place = config.place(&child(&pointer, "pattern"));
                let message = format!("the pattern is not checked: {why}");
                let hint = "write it without that, or leave the check to the server";
                report.warn("unchecked-pattern", &place, message, hint);
            }
            waiting.push((pointer, &attribute.attributes));
        }
    }
}

/// Removes the parts of the provider block that inference made alone, and that cannot work.
fn drop_unusable_settings(
    provider: &mut Provider,
    config: &Config,
    place: &Place,
    report: &mut Report,
) {
    let mut alone = Model::default();
    alone.provider = provider.clone();
    for problem in config::check(&alone, config) {
        let keys: Vec<_> = pointer(&problem).split('/').skip(2).collect();
        match keys[..] {
            [key, ..] if config.tree["provider"].get(key).is_some() => continue,
            ["settings", name] => _ = provider.settings.remove(name),
            ["api_keys", name] => _ = provider.api_keys.remove(name),
            ["servers", name] => _ = provider.servers.remove(name),
            ["oauth2", "token_url"] => provider.oauth2 = None,
            ["endpoint"] => provider.endpoint = None,
            ["headers"] => provider.headers.clear(),
            _ => continue,
        }
        let message = format!(
            "`provider.{}` is left out: {}",
            keys.join("."),
            problem.message
        );
        report.warn("unusable-setting", place, message, "state it in tfgen.yaml");
    }
}
