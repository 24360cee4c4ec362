//! Decides what each flaw in a finished model costs: an error, a part of the model, or a warning.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow, bail};
use tfgen_runtime::rest::model::{Model, Provider};

use crate::catalog::{self, child, entries};
use crate::config::{self, Config};
use crate::report::{Place, Report};
use crate::spec::Description;

/// A mistake in what the user wrote is an error. One that inference made alone costs only its
/// type, whose operations are returned with the reason.
pub fn check(
    model: &mut Model,
    config: &Config,
    descriptions: &[Description],
    report: &mut Report,
) -> Result<BTreeMap<String, String>> {
    if model.provider.name.is_empty() {
        bail!(
            "{}: the provider has no name\n  hint: set `provider.name`, or pass `--name`",
            config.source.name
        );
    }
    if config.tree["provider"]["name"] != *model.provider.name {
        config::check_provider_name(&model.provider.name)
            .map_err(|why| anyhow!("{why}\n  hint: choose one with `--name`"))?;
    }
    if let Some(description) = descriptions.first() {
        drop_unusable_settings(&mut model.provider, config, &description.api.place, report);
    }
    let (mut errors, mut broken, mut reasons) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
    let entries = entries(model);
    for problem in config::check(model) {
        let owner = entries
            .iter()
            .find(|it| format!("{}/", problem.pointer).starts_with(&(it.pointer() + "/")));
        match (
            owner.filter(|it| config.tree.pointer(&it.pointer()).is_none()),
            descriptions.first(),
        ) {
            (Some(entry), Some(description)) => {
                let reason = format!(
                    "the {} `{}` cannot work: {}",
                    entry.kind().noun(),
                    entry.name,
                    problem.message
                );
                let hint = "describe it in tfgen.yaml";
                report.warn("unusable-type", &description.api.place, &reason, hint);
                reasons.extend(
                    entry
                        .calls()
                        .iter()
                        .map(|(_, call)| (call.to_string(), reason.clone())),
                );
                broken.insert((entry.kind(), entry.name.to_owned()));
            }
            _ => errors.push(problem),
        }
    }
    config.refuse(&errors)?;
    catalog::retain(model, |kind, name| {
        !broken.contains(&(kind, name.to_owned()))
    });
    Ok(reasons)
}

/// An API may have operations that its description lacks, so naming one is no error.
pub fn warn_of_unknown_operations(
    model: &Model,
    config: &Config,
    descriptions: &[Description],
    report: &mut Report,
) {
    let operations = descriptions.iter().flat_map(|it| &it.api.operations);
    let known: Vec<_> = operations.map(ToString::to_string).collect();
    let shapes: BTreeSet<_> = known.iter().map(|it| catalog::shape(it)).collect();
    for entry in entries(model)
        .into_iter()
        .filter(|_| !descriptions.is_empty())
    {
        for (role, call) in entry.calls() {
            let (pointer, operation) = (child(&entry.pointer(), role), call.to_string());
            if config.tree.pointer(&pointer).is_some()
                && !shapes.contains(&catalog::shape(&operation))
            {
                let hint = match config::suggest(&operation, known.iter().map(String::as_str)) {
                    near if near.ends_with('?') => near,
                    _ => "check that the API still has it".to_owned(),
                };
                let message = format!("the description has no operation `{operation}`");
                report.warn(
                    "unknown-operation",
                    &Place::new(&config.source, pointer),
                    message,
                    hint,
                );
            }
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
    for problem in config::check(&alone) {
        let keys: Vec<_> = problem.pointer.split('/').skip(2).collect();
        match keys[..] {
            [key, ..] if config.tree["provider"].get(key).is_some() => continue,
            ["settings", name] => drop(provider.settings.remove(name)),
            ["api_keys", name] => drop(provider.api_keys.remove(name)),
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
