//! Inference: from API descriptions to the provider model, by general rules with stated reasons.
//!
//! Resources have the first claim to an operation, then ephemeral resources, data sources and actions. Types are named
//! last, all together. `docs/inference.md` lists the rules.

mod action;
mod attribute;
mod call;
mod context;
mod data_source;
mod ephemeral;
mod naming;
mod paging;
mod payload;
mod resource;
mod route;
mod secrets;
mod settings;
mod shape;
#[cfg(test)]
pub(crate) mod tests;
mod waiting;

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context as _, Result};
use globset::{Glob, GlobSet};
use tfgen_runtime::rest::model::Model;

use crate::catalog::TypeKind;
use crate::report::Report;
use crate::spec::{Api, Method, Operation};
use context::{Context, Definition, Draft};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The provider's name. By default it is made from the first description's title.
    pub name: Option<String>,
    /// Globs. If there are any, only types that match one by name, path or tag are kept.
    pub include: Vec<String>,
    /// Names to keep from an earlier run, by [`Explanation::key`]. No other type takes one of them.
    pub pinned: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default)]
pub struct Inferred {
    pub model: Model,
    /// By kind and name, as the model keys its types.
    pub explanations: BTreeMap<(TypeKind, String), Explanation>,
    /// Why the provider block is as it is.
    pub provider_reasons: Vec<String>,
    /// Every operation that no type uses, in the description's order.
    pub skipped: Vec<Skipped>,
}

/// Why a type is as it is.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// What the type is, whatever it is called: its kind and main operation, without the names of parameters.
    pub key: String,
    pub reasons: Vec<String>,
    /// By attribute path, with `.` between names. An attribute that follows plainly from its schema has no entry.
    pub attributes: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Skipped {
    /// `METHOD /path`, as the description spells it.
    pub operation: String,
    pub reason: String,
}

/// Infers one provider from one or more descriptions. It fails only on an invalid glob.
pub fn provider(apis: &[&Api], options: &Options, report: &mut Report) -> Result<Inferred> {
    let globs = options
        .include
        .iter()
        .map(|glob| Glob::new(glob).with_context(|| format!("`{glob}` is not a valid glob")));
    let include = GlobSet::new(globs.collect::<Result<Vec<_>>>()?)?;
    let name = options
        .name
        .clone()
        .unwrap_or_else(|| settings::name_from(apis.first().map_or("", |api| &api.title)));
    let mut inferred = Inferred::default();
    inferred.model.provider = settings::provider(&name, apis, &mut inferred.provider_reasons);
    let endpoint = apis
        .first()
        .and_then(|api| settings::main_server(api))
        .map_or("", |server| &server.url);
    let mut findings = Findings::default();
    let mut tenants = BTreeMap::new();
    for api in apis {
        let context = Context::new(api, endpoint);
        let managed = resource::find(&context, &mut findings);
        ephemeral::find(&context, &mut findings);
        data_source::find(&context, &managed, &mut findings);
        action::find(&context, &managed, &mut findings);
        tenants.extend(context.tenants);
    }

    let names = naming::assign(&findings.drafts, &options.pinned);
    let (mut kept, mut matched) = (HashSet::new(), HashSet::new());
    for (draft, own) in std::mem::take(&mut findings.drafts).into_iter().zip(names) {
        let labels = draft
            .operations
            .iter()
            .flat_map(|operation| operation.tags.iter().chain([&operation.key]))
            .cloned();
        let matches: Vec<_> = labels
            .chain([own.clone(), format!("{name}_{own}")])
            .flat_map(|label| include.matches(label))
            .collect();
        if include.is_empty() || !matches.is_empty() {
            matched.extend(matches);
            kept.extend(draft.operations.iter().copied().map(std::ptr::from_ref));
            inferred.add(own, draft, &tenants);
        }
    }
    for api in apis {
        let unused = api
            .operations
            .iter()
            .filter(|operation| !kept.contains(&std::ptr::from_ref(*operation)));
        let unused = unused.map(|operation| (operation.to_string(), findings.reason(operation)));
        let all = unused.chain(api.unreadable.iter().cloned());
        inferred
            .skipped
            .extend(all.map(|(operation, reason)| Skipped { operation, reason }));
    }
    for (_, glob) in options
        .include
        .iter()
        .enumerate()
        .filter(|(at, _)| !matched.contains(at))
    {
        let hint = "a glob matches a type's name, one of its paths or one of its tags";
        apis.iter().take(1).for_each(|api| {
            report.warn(
                "include",
                &api.place,
                format!("`{glob}` matches no type"),
                hint,
            )
        });
    }
    Ok(inferred)
}

impl Inferred {
    fn add(
        &mut self,
        name: String,
        draft: Draft,
        tenants: &BTreeMap<String, tfgen_runtime::rest::model::Setting>,
    ) {
        let (kind, model) = (draft.kind(), &mut self.model);
        self.explanations
            .insert((kind, name.clone()), draft.explanation);
        let attributes = match draft.definition {
            Definition::Resource(resource) => {
                &model.resources.entry(name).or_insert(*resource).attributes
            }
            Definition::DataSource(source) => {
                &model.data_sources.entry(name).or_insert(*source).attributes
            }
            Definition::Ephemeral(ephemeral) => {
                &model
                    .ephemeral_resources
                    .entry(name)
                    .or_insert(*ephemeral)
                    .attributes
            }
            Definition::Action(action) => &model.actions.entry(name).or_insert(*action).attributes,
        };
        for (name, setting) in attributes
            .iter()
            .filter_map(|attribute| tenants.get_key_value(attribute.setting.as_ref()?))
        {
            model
                .provider
                .settings
                .entry(name.clone())
                .or_insert_with(|| setting.clone());
        }
    }
}

/// The types found so far, and what became of each operation.
#[derive(Default)]
struct Findings<'a> {
    drafts: Vec<Draft<'a>>,
    keys: HashSet<String>,
    used: HashSet<*const Operation>,
    refusals: HashMap<*const Operation, String>,
}

impl<'a> Findings<'a> {
    fn add(&mut self, mut draft: Draft<'a>) {
        // Paths that differ only in their parameters' names need those names to be told apart.
        while !self.keys.insert(draft.explanation.key.clone()) {
            draft.explanation.key += &format!(
                " {}",
                draft
                    .operations
                    .first()
                    .map_or("", |operation| &operation.key)
            );
        }
        self.used
            .extend(draft.operations.iter().copied().map(std::ptr::from_ref));
        self.drafts.push(draft);
    }

    fn is_used(&self, operation: &Operation) -> bool {
        self.used.contains(&std::ptr::from_ref(operation))
    }

    /// Says why a rule did not take an operation. The first reason stands, and counts only if no other rule takes it.
    fn refuse(&mut self, operation: &Operation, reason: String) {
        self.refusals.entry(operation).or_insert(reason);
    }

    fn reason(&self, operation: &Operation) -> String {
        if self.is_used(operation) {
            return "its type is not among those included".into();
        }
        let general = match operation.method {
            Method::Post => {
                "what it makes or does has no path at which to read and then change or delete it"
            }
            Method::Put | Method::Patch => "no GET on its path reads back what it writes",
            Method::Delete => "it deletes something that no resource creates",
            _ => "no kind of type uses this method",
        };
        self.refusals
            .get(&std::ptr::from_ref(operation))
            .map_or(general, String::as_str)
            .into()
    }
}
