//! Infers a model as the lock and `tfgen.yaml` would have it, ready for that file's corrections.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Map, Value as Json};
use tfgen_runtime::rest::model::Model;

use super::operations::OperationIndex;
use super::placeholders;
use crate::catalog::{TypeKind, entries, outline_of, retired};
use crate::config::{self, Annotation, Config, SchemaUse, Subject};
use crate::infer::{self, Explanation, Inferred, Precedent, Skipped};
use crate::lock::{self, Lock};
use crate::report::{Place, Report};
use crate::spec::Description;

/// [`infer::Options`] says what `seeks_spare_calls` does.
pub fn infer(
    config: &mut Config,
    descriptions: &mut [Description],
    lock: Option<&Lock>,
    seeks_spare_calls: bool,
    report: &mut Report,
) -> Result<Inferred> {
    let mut inferred = match descriptions.is_empty() {
        true => Inferred::default(),
        false => from_descriptions(config, descriptions, lock, seeks_spare_calls, report)?,
    };
    let Inferred {
        model,
        explanations,
        ..
    } = &mut inferred;
    if let Some(lock) = lock {
        let schema_name = |kind, name: &str, path: &str| {
            let explanation = explanations.get(&(kind, name.to_owned()))?;
            explanation.variant_names.get(path).cloned()
        };
        for (key, moves) in lock::keep_attribute_names(model, lock, config, &schema_name) {
            explanations.entry(key).and_modify(|it| it.follow(&moves));
        }
    }
    let locked = lock.map(|it| &it.model);
    let annotated = annotations(model, explanations, descriptions);
    let used = Vec::from_iter(annotated.iter().map(|it| &it.place));
    descriptions
        .iter()
        .for_each(|it| crate::annotations::warn_of_idle(&it.api, &used, report));
    config::expand(
        config,
        model,
        locked,
        &schema_uses(explanations),
        &annotated,
        report,
    )?;
    let narrow = |kind, name: &str, path: &str| {
        let explanation = explanations.get(&(kind, name.to_owned()))?;
        explanation.forms.get(path).cloned()
    };
    lock::keep_attribute_forms(model, locked, config, &narrow);
    if let Some(locked) = locked {
        lock::keep_constants(model, locked, config);
        lock::keep_departed_attributes(model, locked, config);
        lock::keep_secrets(model, locked, config);
        lock::keep_settings(model, locked, config);
    }
    Ok(inferred)
}

fn from_descriptions(
    config: &Config,
    descriptions: &mut [Description],
    lock: Option<&Lock>,
    seeks_spare_calls: bool,
    report: &mut Report,
) -> Result<Inferred> {
    // Inference never sees what is internal. `tfgen.yaml` may still call it, and the mock serve it.
    let mut internal = Vec::new();
    for api in descriptions.iter_mut().map(|it| &mut it.api) {
        if let Some(lock) = lock {
            placeholders::restore(api, &lock.model, config);
        }
        internal.push(Vec::from_iter(
            api.operations.extract_if(.., |it| it.is_internal),
        ));
    }
    let keys = |key: &str| config.tree[key].as_object().into_iter().flat_map(Map::keys);
    let locked_name = lock.map(|it| &it.model.provider.name);
    let options = infer::Options {
        name: config.name.as_ref().or(locked_name).cloned(),
        include: config.include.clone(),
        exclude: config.exclude.clone(),
        admitted: named_types(config),
        is_closed: config.is_closed && lock.is_some(),
        predates_entities: lock.is_some_and(|it| {
            let all = &it.model.resources;
            !all.is_empty() && all.values().all(|it| it.takeover.is_none())
        }),
        pinned: lock.map(|it| it.names.clone()).unwrap_or_default(),
        precedents: lock.map(|it| precedents(it, config)).unwrap_or_default(),
        traced_schemas: keys("schemas").cloned().collect(),
        seeks_spare_calls,
    };
    let apis: Vec<_> = descriptions.iter().map(|it| &it.api).collect();
    let mut inferred = infer::provider(&apis, &options, report)?;
    for (description, operations) in descriptions.iter_mut().zip(internal) {
        inferred.skipped.extend(operations.iter().map(|it| Skipped {
            operation: it.to_string(),
            reason: "it is marked `x-internal`".into(),
        }));
        description.api.operations.extend(operations);
    }
    Ok(inferred)
}

fn schema_uses(explanations: &BTreeMap<(TypeKind, String), Explanation>) -> Vec<SchemaUse> {
    let uses = explanations.iter().flat_map(|((kind, name), explanation)| {
        let each = explanation.schemas.iter();
        each.flat_map(|(path, all)| {
            all.iter().map(|(schema, role)| SchemaUse {
                kind: *kind,
                name: name.clone(),
                path: path.clone(),
                schema: schema.clone(),
                role: *role,
            })
        })
    });
    uses.collect()
}

/// Each `x-tfgen`, once for everything in the model that comes from where it stands.
fn annotations(
    model: &Model,
    explanations: &BTreeMap<(TypeKind, String), Explanation>,
    descriptions: &[Description],
) -> Vec<Annotation> {
    // Most descriptions have none on an operation.
    let index = LazyCell::new(|| OperationIndex::new(descriptions));
    let mut all = Vec::new();
    for entry in entries(model) {
        let Some(explanation) = explanations.get(&(entry.kind(), entry.name.to_owned())) else {
            continue;
        };
        let mut add = |subject, keys: &Json, place: &Place| {
            let (kind, name, keys, place) = (
                entry.kind(),
                entry.name.to_owned(),
                keys.clone(),
                place.clone(),
            );
            all.push(Annotation {
                kind,
                name,
                subject,
                keys,
                place,
            });
        };
        for (operation, keys, place) in &explanation.keys_of_calls {
            for (step, _) in entry
                .calls()
                .into_iter()
                .filter(|it| index.of(it.1) == *operation)
            {
                add(Subject::Call(step), keys, place);
            }
        }
        for (path, marks) in &explanation.keys {
            let subject = if path.is_empty() {
                Subject::Object
            } else {
                Subject::Attribute(path.clone())
            };
            marks
                .iter()
                .for_each(|(keys, place)| add(subject.clone(), keys, place));
        }
    }
    all
}

/// The types that `tfgen.yaml` has an entry for, as inference calls them.
fn named_types(config: &Config) -> BTreeSet<(TypeKind, String)> {
    let of_kind = |kind: TypeKind| {
        let all = config.tree[kind.section()]
            .as_object()
            .into_iter()
            .flatten();
        all.map(move |(name, it)| (kind, it["from"].as_str().unwrap_or(name).to_owned()))
    };
    TypeKind::ALL.into_iter().flat_map(of_kind).collect()
}

/// What the lock has of each type, by the key under which it has the type's name.
fn precedents<'a>(lock: &'a Lock, config: &Config) -> BTreeMap<String, Precedent<'a>> {
    let all = entries(&lock.model).into_iter().chain(retired(&lock.model));
    let by_name = BTreeMap::from_iter(all.map(|it| ((it.kind(), it.name), it)));
    let precedent = |key: &str, name: &str| {
        let kind = TypeKind::of_key(key)?;
        let (own, stated) = config::overrides(&config.tree[kind.section()], name);
        let entry = [own, name].iter().find_map(|it| by_name.get(&(kind, it)))?;
        let calls = entry.calls();
        let (step, main) = calls
            .iter()
            .find(|it| entry.resource().is_none() || it.0 != "read")?;
        Some(Precedent {
            attributes: entry.attributes(),
            path: if stated[step].is_null() {
                main.path.clone()
            } else {
                String::new()
            },
            read: entry.resource().map(|it| outline_of(&it.read)),
        })
    };
    let names = lock.names.iter();
    names
        .map(|(key, name)| (key.clone(), precedent(key, name).unwrap_or_default()))
        .collect()
}
