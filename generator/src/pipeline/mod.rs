//! Joins the stages: load, infer, apply `learned.yaml` and `tfgen.yaml`, check, and compare with `tfgen.lock`.

mod address;
mod bodies;
mod home;
mod inference;
mod load;
mod operations;
mod placeholders;
mod review;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use tfgen_runtime::rest::model::Model;

pub use address::address;
pub use load::{Loaded, Options, folder_of_config, load, load_crate, not_a_crate, replaced_input};
pub use operations::OperationIndex;

use crate::catalog::{TypeKind, add_references, entries};
use crate::config::{Config, Origins};
use crate::fail;
use crate::infer::{Explanation, Skipped};
use crate::lock::{self, Diff, Lock};
use crate::report::Report;
use crate::spec::Description;

/// By the kind and name of a type.
type Explanations = BTreeMap<(TypeKind, String), Explanation>;

/// A provider that is ready to emit or to serve.
pub struct Resolved {
    pub model: Model,
    pub address: String,
    pub config: Config,
    pub descriptions: Vec<Description>,
    /// What inference gave as its reasons, by the types' final names.
    pub explanations: Explanations,
    pub provider_reasons: Vec<String>,
    pub skipped: Vec<Skipped>,
    /// The name that inference gave each type, by the key that says what the type is.
    pub names: BTreeMap<String, String>,
    /// The name that inference gave to what `tfgen.yaml` renames, by JSON pointer.
    pub renamed: BTreeMap<String, String>,
    /// The lock that it was compared with, and what has changed since.
    pub lock: Option<Lock>,
    pub diff: Diff,
}

/// Loads and resolves a description, a `tfgen.yaml` or a generated crate.
pub fn run(target: &str, options: &Options, report: &mut Report) -> Result<Resolved> {
    resolve(load_any(target, options, report)?, report)
}

/// The first half of [`run`].
pub fn load_any(target: &str, options: &Options, report: &mut Report) -> Result<Loaded> {
    match Path::new(target) {
        folder if folder.is_dir() => load_crate(folder, None, options, report),
        _ => load(target, options, report),
    }
}

pub fn resolve(loaded: Loaded, report: &mut Report) -> Result<Resolved> {
    let Loaded {
        mut config,
        mut descriptions,
        lock,
    } = loaded;
    let inferred = inference::infer(&mut config, &mut descriptions, lock.as_ref(), false, report)?;
    let mut model = inferred.model;
    let index = OperationIndex::new(&descriptions);
    let inferred_operations = operations(&model, &index);

    let origins = config.apply(&mut model)?;
    if let Some(name) = &config.name {
        model.provider.name.clone_from(name);
    }
    config.name = Some(model.provider.name.clone());
    let mut unusable = review::check(&mut model, &config, &descriptions, &index, report)?;
    bodies::fit(&mut model, &config, &index, report);
    add_references(&mut model);
    let address = address::of(&model.provider.name, &config)?;
    review::warn_of_unknown_operations(&model, &config, &descriptions, report);
    review::warn_of_unread_resources(&model, &config, &descriptions, report);
    review::warn_of_unchecked_patterns(&model, &config, report);

    let mut skipped = inferred.skipped;
    for operation in inferred_operations {
        let reason = unusable.remove(&operation);
        let reason = reason.unwrap_or_else(|| "tfgen.yaml leaves it out".into());
        skipped.push(Skipped { operation, reason });
    }
    // An operation counts as skipped only if the final model does not use it.
    let used = operations(&model, &index);
    skipped.retain(|it| !used.contains(&it.operation));

    let diff = match &lock {
        Some(lock) => lock::evolve(lock, &mut model, &address, &config, &origins)?,
        None => Diff::default(),
    };
    Ok(Resolved {
        names: names_by_key(&inferred.explanations),
        renamed: origins.inferred_names().clone(),
        explanations: by_final_name(&model, inferred.explanations, &origins),
        provider_reasons: inferred.provider_reasons,
        skipped,
        model,
        address,
        config,
        descriptions,
        lock,
        diff,
    })
}

/// The model as it would be if no update took any argument. Its `changes` are what `tfgen learn` tries next.
pub fn with_spare_calls(loaded: &mut Loaded) -> Result<Model> {
    let (mut config, lock) = (loaded.config.clone(), loaded.lock.as_ref());
    let report = &mut Report::default();
    let inferred = inference::infer(&mut config, &mut loaded.descriptions, lock, true, report)?;
    let mut model = inferred.model;
    config.apply(&mut model).map(|_| model)
}

/// Every operation that the model calls, as `METHOD /path`.
fn operations(model: &Model, index: &OperationIndex) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for entry in entries(model) {
        all.extend(index.of_type(entry).into_iter().map(|it| it.1));
        all.extend(entry.further_calls().iter().map(|it| index.of(it.1)));
    }
    all
}

fn names_by_key(explanations: &Explanations) -> BTreeMap<String, String> {
    let named = explanations.iter();
    named
        .map(|((_, name), it)| (it.key.clone(), name.clone()))
        .collect()
}

fn by_final_name(model: &Model, mut explanations: Explanations, origins: &Origins) -> Explanations {
    let explained = entries(model).into_iter().filter_map(|entry| {
        let from = origins.inferred_name(&entry.pointer());
        let explanation =
            explanations.remove(&(entry.kind(), from.unwrap_or(entry.name).into()))?;
        Some(((entry.kind(), entry.name.to_owned()), explanation))
    });
    explained.collect()
}

impl Resolved {
    /// The lock, without which a crate's history would silently start again.
    pub fn require_lock(&self) -> Result<&Lock> {
        match &self.lock {
            Some(lock) => Ok(lock),
            None => fail!(
                "no-lock",
                "the crate has no tfgen.lock, so its users' state could not be upgraded",
                "restore it from version control"
            ),
        }
    }

    /// The names that the next lock is to have. A retired resource keeps its own, since another that
    /// took it would be handed its objects.
    pub fn names_to_lock(&self) -> BTreeMap<String, String> {
        let is_resource = |key: &str| TypeKind::of_key(key) == Some(TypeKind::Resource);
        let is_taken = |name| {
            self.names
                .iter()
                .any(|(key, it)| it == name && is_resource(key))
        };
        let former = self.lock.iter().flat_map(|it| &it.names);
        let retired = former.filter(|(key, name)| {
            is_resource(key) && self.model.retired.contains_key(*name) && !is_taken(*name)
        });
        retired
            .chain(&self.names)
            .map(|(key, name)| (key.clone(), name.clone()))
            .collect()
    }

    /// Fails if there is no type to generate or serve.
    pub fn require_types(&self) -> Result<()> {
        if !entries(&self.model).is_empty() {
            return Ok(());
        }
        let is_unfiltered = self.config.include.is_empty() && self.config.exclude.is_empty();
        let hint = match (self.descriptions.is_empty(), is_unfiltered) {
            (true, _) => "add a type under `resources` or `data_sources`",
            (_, true) => "`tfgen inspect` gives the reason for each operation",
            (_, false) => "the globs leave no type; `tfgen inspect` lists them all",
        };
        fail!(
            "no-types",
            "the description holds nothing to generate",
            "{hint}"
        )
    }
}
