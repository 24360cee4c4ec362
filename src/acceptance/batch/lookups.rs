//! Looks for each of a batch's objects with the data sources and the list that should show it.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;
use tfgen_generator::catalog::{is_same_field, outline_of, sources_by_place};
use tfgen_generator::emit::{hcl, layout};
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::code::KNOWN_BY_SECRET;
use tfgen_runtime::rest::model::{DataSource, Model};
use tfgen_runtime::rest::resolved::{Call, Node, Resource};

use super::blocks::body;
use super::member::{Member, TESTED};
use crate::acceptance::arguments::{Arguments, is_hidden};
use crate::acceptance::client::{Run, Workspace};
use crate::acceptance::compare::{arrived, is_blank};
use crate::acceptance::outcome::{Kind, Outcome, Step, Verdict};
use crate::acceptance::shared::Shared;

/// A query shows only a hundred objects, unless it is told otherwise.
const MAX_LISTED: usize = 100_000;

/// One block that looks for one object.
struct Lookup<'a> {
    kind: Kind,
    /// The type's full name.
    name: String,
    member: &'a Member<'a>,
    /// The object's attributes.
    state: &'a Json,
    /// The data source's attributes, and the one that takes a list's elements.
    root: Node,
    results: Option<String>,
    /// It reads the object as the resource does.
    is_of_one: bool,
    block: Result<String, Verdict>,
}

/// `objects` are the members that are still there, each with its attributes.
pub(super) fn test(
    shared: &Shared<'_>,
    objects: &[(&Member<'_>, Json)],
    label: &str,
) -> Result<Vec<Outcome>> {
    let (whole, mut model) = (&shared.resolved.model, Model::default());
    model.provider = whole.provider.clone();
    let (mut sources, mut lists) = (Vec::new(), Vec::new());
    for (member, state) in objects {
        let resource = member.case.resource;
        for (name, source) in whole.data_sources.iter().filter(|it| shows(it.1, resource)) {
            if model
                .data_sources
                .insert(name.clone(), source.clone())
                .is_none()
            {
                sources.push(Lookup::of_source(shared, name, source, member, state));
            }
        }
        if let Some(call) = resource
            .list
            .as_ref()
            .filter(|_| shared.abilities.has_query())
        {
            model.resources.insert(
                resource.name.clone(),
                whole.resources[&resource.name].clone(),
            );
            lists.push(Lookup::of_list(shared, call, member, state));
        }
    }
    let (workspace, mut outcomes) = (Workspace::new(shared, &model)?, Vec::new());
    for (all, step) in [(sources, Step::Read), (lists, Step::List)] {
        if !all.is_empty() {
            (shared.progress)(&format!("Resources {label}: {step}"));
            outcomes.extend(run(shared, &workspace, &all, step)?);
        }
    }
    Ok(outcomes)
}

fn shows(source: &DataSource, resource: &Resource) -> bool {
    let mut calls = resource.model.list.iter().chain([&resource.model.read]);
    calls.any(|it| outline_of(it) == outline_of(&source.read))
}

/// Runs them together, and again without those that fail.
fn run(
    shared: &Shared<'_>,
    workspace: &Workspace<'_>,
    all: &[Lookup<'_>],
    step: Step,
) -> Result<Vec<Outcome>> {
    let failed = |reason: String| Verdict::Failed {
        step,
        reason,
        fix: Json::Null,
    };
    let mut verdicts = BTreeMap::from_iter(
        all.iter()
            .filter_map(|it| Some((&it.name, it.block.clone().err()?))),
    );
    while verdicts.len() < all.len() && shared.interrupts.count() == 0 {
        let waiting = Vec::from_iter(all.iter().filter(|it| !verdicts.contains_key(&it.name)));
        let file = |it: &&Lookup<'_>| Some((it.name.clone(), it.block.clone().ok()?));
        let blocks = Vec::from_iter(waiting.iter().filter_map(file));
        let run = match step {
            Step::List => workspace.query(&blocks)?,
            _ => workspace
                .configure(&blocks)
                .and_then(|()| workspace.run(&["apply", "-auto-approve"], 0))?,
        };
        let (state, before) = (workspace.state()?, verdicts.len());
        for it in waiting.iter().filter(|_| shared.interrupts.count() == 0) {
            let mut errors = run.errors.iter();
            let own = errors.find(|error| error.address.as_ref() == Some(&it.name));
            let is_missing = it.is_missing(&run, &state);
            let is_listed = || shared.reader.is_listed(it.member.case.resource, it.state);
            let verdict = match own {
                Some(error) if error.text.contains(KNOWN_BY_SECRET) => skipped(&format!(
                    "its objects are known by a value {KNOWN_BY_SECRET}"
                )),
                Some(error) => failed(error.text.clone()),
                None if !run.errors.is_empty() => continue,
                // It may lag, or have a filter that is on by default.
                None if is_missing && is_listed() == Some(false) => {
                    skipped("the API's own list does not show the object that the test made")
                }
                None if is_missing => {
                    failed("it does not show the object that the test made".into())
                }
                None => it.lacking(shared, &state).map_or(Verdict::Passed, failed),
            };
            verdicts.insert(&it.name, verdict);
        }
        if let Some(error) = run.errors.first().filter(|_| verdicts.len() == before) {
            let fail = failed(error.text.clone());
            verdicts.extend(waiting.iter().map(|it| (&it.name, fail.clone())));
        }
    }
    let outcome = |it: &Lookup<'_>| {
        let verdict = verdicts.remove(&it.name)?;
        Some(Outcome {
            kind: it.kind,
            name: it.name.clone(),
            steps: Vec::from_iter(matches!(verdict, Verdict::Passed).then_some(step)),
            configuration: it.block.clone().unwrap_or_default(),
            verdict,
        })
    };
    Ok(all.iter().filter_map(outcome).collect())
}

impl<'a> Lookup<'a> {
    fn of_source(
        shared: &Shared<'_>,
        name: &str,
        source: &DataSource,
        member: &'a Member<'a>,
        state: &'a Json,
    ) -> Self {
        let (call, resource) = (Call::new(&source.read), member.case.resource);
        let root = Node::of_call(source.attributes.clone(), &call);
        let is_by_list = resource
            .model
            .list
            .as_ref()
            .is_some_and(|it| outline_of(it) == outline_of(&call));
        let own_call = resource
            .list
            .as_ref()
            .filter(|_| is_by_list)
            .unwrap_or(&resource.read);
        let mut arguments = at_same_places(&call, own_call, resource, state);
        if call.items.is_some() && source.results.is_none() {
            let key = |it: &Node| {
                Some((
                    counterpart(it, root.arguments())?.name().to_owned(),
                    state[it.name()].clone(),
                ))
            };
            arguments.extend(
                resource
                    .identity()
                    .filter(|it| !own_call.uses(it.name()))
                    .filter_map(key),
            );
        }
        let name = shared.full_name(name);
        let header = format!("data \"{name}\" \"{TESTED}\"");
        Self {
            kind: Kind::DataSource,
            block: written(shared, &root, arguments).map(|it| hcl::block(&header, &it, &[])),
            is_of_one: !is_by_list && source.results.is_none(),
            results: source.results.clone().filter(|_| call.items.is_some()),
            name,
            member,
            state,
            root,
        }
    }

    fn of_list(shared: &Shared<'_>, call: &Call, member: &'a Member<'a>, state: &'a Json) -> Self {
        let (resource, provider) = (member.case.resource, &shared.resolved.model.provider.name);
        let name = shared.full_name(&resource.name);
        let arguments = written(
            shared,
            &resource.list_arguments,
            at_same_places(call, call, resource, state),
        );
        let outer = [
            ("provider".into(), provider.clone()),
            ("limit".into(), MAX_LISTED.to_string()),
        ];
        let header = format!("list \"{name}\" \"{TESTED}\"");
        Self {
            kind: Kind::List,
            block: arguments
                .map(|it| hcl::block(&header, &outer, &[hcl::block("config", &it, &[])])),
            root: Node::default(),
            results: None,
            is_of_one: false,
            name,
            member,
            state,
        }
    }

    /// The data source's attributes.
    fn found<'s>(&self, state: &'s BTreeMap<String, Json>) -> &'s Json {
        let entry = state.get(&format!("{}.{TESTED}", self.name));
        entry.map_or(&Json::Null, |it| &it["instances"][0]["attributes"])
    }

    /// Whether it gives a list that lacks the object.
    fn is_missing(&self, run: &Run, state: &BTreeMap<String, Json>) -> bool {
        let resource = self.member.case.resource;
        // A singleton's key is its parent's, and what is listed is its content.
        let Some(key) = resource.own_key().filter(|_| resource.create.is_some()) else {
            return false;
        };
        let folded = |json: &Json| text_of(json).map(|it| it.to_lowercase());
        let is_it =
            |found: &Json, name: &str| folded(&found[name]) == folded(&self.state[key.name()]);
        if self.kind == Kind::List {
            return !(run.listed.iter()).any(|it| it.0 == self.name && is_it(&it.1, key.name()));
        }
        let Some(results) = self.results.as_ref().and_then(|it| self.root.child(it)) else {
            return false;
        };
        let own = counterpart(key, results.declared());
        let elements = self.found(state)[results.name()].as_array();
        elements.is_some_and(|all| {
            !all.iter()
                .any(|it| own.is_none_or(|own| is_it(it, own.name())))
        })
    }

    /// The first configured value that the server has, and a data source of the one object does not.
    fn lacking(&self, shared: &Shared<'_>, state: &BTreeMap<String, Json>) -> Option<String> {
        let found = Some(self.found(state)).filter(|_| self.is_of_one)?;
        let Member {
            case,
            arguments,
            answer,
            ..
        } = self.member;
        let is_plain =
            |it: &&Node| it.model.kind.is_scalar() && !is_hidden(it) && !it.model.parameter;
        let configured = case
            .resource
            .root
            .arguments()
            .filter(|it| arguments.contains_key(it.name()));
        configured.filter(is_plain).find_map(|node| {
            let own = counterpart(node, self.root.declared())
                .filter(|it| it.model.within.is_none() && is_plain(it))?;
            let held = shared
                .reader
                .value(case.resource, self.state, answer, node)
                .filter(|it| !is_blank(it))?;
            let shown = &found[own.name()];
            (shown.is_null() || !arrived(own.shape(), shown, &held))
                .then(|| format!("its `{}` is {shown}, and the server has {held}", own.name()))
        })
    }
}

/// The attribute among `all` that stands for the same as `node`.
fn counterpart<'n>(
    node: &Node,
    mut all: impl Iterator<Item = &'n Node> + Clone,
) -> Option<&'n Node> {
    let by_field = all
        .clone()
        .find(|it| it.read == node.read || is_same_field(it, node));
    by_field.or_else(|| all.find(|it| it.name() == node.name()))
}

/// The arguments with which `call` asks for what a resource's `own` call of the same operation does.
fn at_same_places(call: &Call, own: &Call, resource: &Resource, state: &Json) -> Arguments {
    let own = sources_by_place(own);
    let is_address = |name: &&String| {
        resource
            .root
            .child(name)
            .is_some_and(|it| it.identity || it.model.parameter)
    };
    let value = |(place, name)| {
        Some((
            name,
            state.get(own.get(&place).filter(is_address)?)?.clone(),
        ))
    };
    sources_by_place(call)
        .into_iter()
        .filter_map(value)
        .filter(|it| !it.1.is_null())
        .collect()
}

fn written(
    shared: &Shared<'_>,
    root: &Node,
    mut arguments: Arguments,
) -> Result<Vec<hcl::Argument>, Verdict> {
    arguments.retain(|name, _| root.child(name).is_some_and(|it| !it.is_output()));
    match root
        .arguments()
        .find(|it| it.is_required() && !arguments.contains_key(it.name()))
    {
        Some(it) => Err(skipped(&format!(
            "the test has no value for its `{}`",
            it.name()
        ))),
        None => Ok(layout::arguments(
            root,
            body(shared, root, arguments.iter()),
        )),
    }
}

fn skipped(reason: &str) -> Verdict {
    let reason = reason.to_owned();
    Verdict::Skipped { reason }
}
