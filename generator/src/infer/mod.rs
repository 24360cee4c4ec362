//! Inference: from API descriptions to the provider model, by general rules with stated reasons.
//!
//! Resources have the first claim to an operation, then ephemeral resources, data sources and
//! actions. Types are named last, all together. `docs/inference.md` lists the rules.
//!
//! | Layer | Modules |
//! |---|---|
//! | The words that rules look for | `vocabulary` |
//! | What a description says | `operation`, `route`, `shape`, `payload`, with the lock's `precedent`, all in a `context` |
//! | The parts of any type | `attribute`, `secrets`, `key`, `call`, `paging`, `search`, `waiting`, `side_effect` |
//! | The provider's parts | `resource`, `ephemeral`, `data_source`, `action`, `settings` |
//! | The result | `findings`, `naming`, `prose`, `selection`, `explanation` |

mod action;
mod attribute;
mod call;
mod context;
mod data_source;
mod ephemeral;
mod explanation;
mod findings;
mod key;
mod naming;
mod operation;
mod paging;
mod payload;
mod precedent;
mod prose;
mod resource;
mod route;
mod search;
mod secrets;
mod selection;
mod settings;
mod shape;
mod side_effect;
#[cfg(test)]
pub(crate) mod tests;
pub mod vocabulary;
mod waiting;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use anyhow::Result;
use tfgen_runtime::rest::model::{Model, Setting};

pub use call::always;
pub use explanation::Explanation;
pub use precedent::Precedent;

use crate::annotations::{self, Fact, OWN_KEY};
use crate::catalog::TypeKind;
use crate::report::{Diagnostic, Report};
use crate::spec::{Api, Operation};
use context::{Context, Guidance};
use findings::{Definition, Draft, Findings};
use operation::OperationSet;
use prose::Headings;
use selection::{Candidate, Selection};
use shape::Traced;

#[derive(Clone, Debug, Default)]
pub struct Options<'a> {
    /// The provider's name. By default it is made from the first description's title.
    pub name: Option<String>,
    /// Globs. If there are any, only types that match one by name, path or tag are kept.
    pub include: Vec<String>,
    /// Globs for the types to leave out.
    pub exclude: Vec<String>,
    /// The types that are asked for by name.
    pub admitted: BTreeSet<(TypeKind, String)>,
    /// No others may join those in `pinned`.
    pub is_closed: bool,
    /// The provider was first made without other tools' entities, whose types differ from its own.
    pub predates_entities: bool,
    /// Names to keep from an earlier run, by [`Explanation::key`]. No other type takes one of them.
    pub pinned: BTreeMap<String, String>,
    /// What those types were, by the same keys.
    pub precedents: BTreeMap<String, Precedent<'a>>,
    /// The schemas whose uses [`Explanation::schemas`] is to list.
    pub traced_schemas: BTreeSet<String>,
    /// Ties calls to arguments as if no update took them, for `tfgen learn` to try.
    pub seeks_spare_calls: bool,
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

#[derive(Clone, Debug)]
pub struct Skipped {
    /// `METHOD /path`, as the description spells it.
    pub operation: String,
    pub reason: String,
}

/// Infers one provider from one or more descriptions. It fails only on an invalid glob, or a
/// resource that `x-tfgen` states and that cannot be made.
pub fn provider(apis: &[&Api], options: &Options, report: &mut Report) -> Result<Inferred> {
    let published = options.pinned.values().map(String::as_str).collect();
    let globs = [&*options.include, &options.exclude];
    let mut selection = Selection::new(globs, (&options.admitted, options.is_closed), published)?;
    let title = apis.first().map_or("", |api| &api.title);
    let provider = options
        .name
        .clone()
        .unwrap_or_else(|| settings::name_from(title));
    let mut inferred = Inferred::default();
    let block = settings::block(&provider, apis, &mut inferred.provider_reasons);
    inferred.model.provider = block.provider.clone();

    let (mut findings, tenants) = find_types(apis, &block, options, report)?;
    let names = naming::assign(
        &provider,
        &findings.drafts,
        &options.pinned,
        &options.precedents,
    );
    let kept = inferred.add_chosen(apis, &mut findings, names, &mut selection, &tenants);
    block.servers.drop_unused(&mut inferred.model);
    for api in apis {
        let unused = api.operations.iter().filter(|it| !kept.contains(it));
        let unused = unused.map(|operation| (operation.to_string(), findings.reason(operation)));
        for (operation, reason) in unused.chain(api.unreadable.iter().cloned()) {
            inferred.skipped.push(Skipped { operation, reason });
        }
    }
    if let Some(api) = apis.first() {
        selection.warn_of_unmatched(api, report);
    }
    Ok(inferred)
}

/// The keys at the top of an operation's body, each with whether it is required.
pub fn body_keys(api: &Api, operation: &Operation) -> Vec<(String, bool)> {
    let request = payload::request(&shape::shapes_of(&api.schemas), operation).unwrap_or_default();
    let fields = request.payload.fields.iter();
    fields
        .map(|it| (it.field.to_string(), it.required))
        .collect()
}

/// The types of all the descriptions, and the provider settings that their arguments may use.
fn find_types<'a>(
    apis: &[&'a Api],
    block: &'a settings::Block,
    options: &'a Options,
    report: &mut Report,
) -> Result<(Findings<'a>, BTreeMap<String, Setting>), Diagnostic> {
    let mut findings = Findings::default();
    let mut tenants = BTreeMap::new();
    for api in apis {
        let guidance = Guidance {
            precedents: &options.precedents,
            traced: Traced::new(&api.schemas, &options.traced_schemas),
            seeks_spare_calls: options.seeks_spare_calls,
        };
        let mut entities = annotations::entities(api, report)?;
        entities.retain(|it| it.is_own || !options.predates_entities);
        let context = Context::new(api, block, guidance, entities);
        let first = findings.drafts.len();
        let resources = resource::find(&context, &mut findings, report)?;
        ephemeral::find(&context, &mut findings);
        data_source::find(&context, &resources, &mut findings);
        action::find(&context, &resources, &mut findings);
        let is_listed = context
            .entities
            .iter()
            .any(|it| !it.is_own && it.is_resource());
        for draft in &mut findings.drafts[first..] {
            naming::name_as_stated(draft, &context.entities);
            take_annotations(draft, is_listed);
        }
        tenants.extend(context.tenants);
    }
    Ok((findings, tenants))
}

/// Notes what the marks on a draft's operations say. `is_listed` says that the description names its
/// resources.
fn take_annotations(draft: &mut Draft, is_listed: bool) {
    let stated =
        |operation: &'_ Operation, fact| annotations::stated(&operation.extensions, fact).cloned();
    for operation in &draft.operations {
        let note = |keys| (operation.to_string(), keys, operation.place.child(OWN_KEY));
        draft
            .explanation
            .keys_of_calls
            .extend(stated(operation, Fact::Keys).map(note));
    }
    let is_ignored = draft
        .operations
        .first()
        .is_some_and(|it| stated(it, Fact::Ignored).is_some());
    draft.proposal.on_request = match () {
        () if draft.proposal.is_entity => None,
        () if is_ignored => Some("an annotation leaves it out"),
        () => (is_listed && draft.proposal.stated.is_none())
            .then_some("the description names other entities"),
    };
}

impl Inferred {
    /// Adds the types that are to be published, and returns their operations.
    fn add_chosen(
        &mut self,
        apis: &[&Api],
        findings: &mut Findings,
        names: Vec<(String, bool)>,
        selection: &mut Selection,
        tenants: &BTreeMap<String, Setting>,
    ) -> OperationSet {
        let (mut kept, headings) = (OperationSet::default(), Headings::new(apis));
        let drafts = mem::take(&mut findings.drafts);
        // An object's data sources and actions are listed with it, whatever their own tags.
        let heading =
            |it: &Draft| headings.of(&it.proposal.follows.map_or(it, |at| &drafts[at]).operations);
        let listed = Vec::from_iter(drafts.iter().map(heading));
        let has_several = listed.iter().any(|it| *it != listed[0]);
        for ((mut draft, (name, is_new)), heading) in drafts.into_iter().zip(names).zip(listed) {
            let candidate = Candidate {
                kind: draft.kind(),
                name: &name,
                full_name: format!("{}_{name}", self.model.provider.name),
                operations: &draft.operations,
                is_new,
                on_request: draft.proposal.on_request,
            };
            if let Some(reason) = selection.refusal(&candidate) {
                findings.leave_out(&draft, &reason);
                continue;
            }
            kept.extend(&draft.operations);
            headings.introduce(&name, &mut draft);
            if has_several {
                *draft.definition.parts().subcategory = heading;
            }
            self.add(name, draft, tenants);
        }
        kept
    }

    /// Adds a type, and the provider settings that it falls back on.
    fn add(&mut self, name: String, draft: Draft, tenants: &BTreeMap<String, Setting>) {
        let model = &mut self.model;
        for attribute in draft.definition.attributes() {
            if let Some(name) = &attribute.setting
                && let Some(setting) = tenants.get(name)
            {
                let entry = model.provider.settings.entry(name.clone());
                entry.or_insert_with(|| setting.clone());
            }
        }
        self.explanations
            .insert((draft.kind(), name.clone()), draft.explanation);
        match draft.definition {
            Definition::Resource(resource) => {
                model.resources.entry(name).or_insert(*resource);
            }
            Definition::DataSource(source) => {
                model.data_sources.entry(name).or_insert(*source);
            }
            Definition::Ephemeral(ephemeral) => {
                model.ephemeral_resources.entry(name).or_insert(*ephemeral);
            }
            Definition::Action(action) => {
                model.actions.entry(name).or_insert(*action);
            }
        }
    }
}
