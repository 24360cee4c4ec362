//! Actions: verbs that are no part of a resource's life, such as restart, sync and rotate.

use std::collections::HashMap;

use tfgen_runtime::rest::model::Action;

use super::attribute::Tree;
use super::context::Context;
use super::findings::{Definition, Draft, Findings};
use super::naming::Proposal;
use super::operation::{describe, is_query};
use super::resource::Found;
use super::route::{Route, Segment, outline};
use super::side_effect::does_something;
use super::vocabulary::{QUESTIONS, VERBS};
use super::{call, waiting};
use crate::report::Diagnostic;
use crate::spec::{Method, Operation};
use crate::words::{first_word, has_word, is_plural};

/// The resource that an action is on.
#[derive(Clone, Copy)]
struct Owner<'a, 'm> {
    resource: &'m Found<'a>,
    /// How many words the action's path adds to the resource's.
    words: usize,
}

pub fn find<'a>(context: &Context<'a>, resources: &[Found<'a>], findings: &mut Findings<'a>) {
    // Where two resources have one path, the first stays.
    let resources = HashMap::from_iter(resources.iter().rev().map(|it| (&*it.item, it)));
    for route in context.routes.iter() {
        let methods = [Method::Post, Method::Put, Method::Patch];
        let writes: Vec<_> = methods.into_iter().filter_map(|it| route.get(it)).collect();
        let Some(&operation) = writes.first() else {
            let is_doing =
                |get: &&Operation| !findings.is_used(get) && does_something(context, route, get);
            if let Some(get) = route.get(Method::Get).filter(is_doing) {
                add(context, route, get, owner(route, &resources), findings);
            }
            continue;
        };
        if writes.iter().any(|write| findings.is_used(write)) {
            continue;
        }
        let owner = owner(route, &resources);
        if has_word(route.last_word(), QUESTIONS) || is_query(route, operation) {
            let reason =
                "it is called for its answer, which is not a list; an action has no outputs";
            findings.refuse(operation, reason);
        } else if is_action(context, route, operation, owner) {
            add(context, route, operation, owner, findings);
        }
    }
}

fn add<'a>(
    context: &Context<'a>,
    route: &Route<'a>,
    operation: &'a Operation,
    owner: Option<Owner<'a, '_>>,
    findings: &mut Findings<'a>,
) {
    match build(context, route, operation, owner) {
        Ok(draft) => findings.add(draft),
        Err(error) => findings.refuse(operation, error.message),
    }
}

/// The nearest resource above a path, if only words lie between.
fn owner<'a, 'm>(route: &Route, resources: &HashMap<&str, &'m Found<'a>>) -> Option<Owner<'a, 'm>> {
    let trailing = route.segments.iter().rev().take_while(|it| it.is_word());
    let length = route.segments.len();
    (1..=trailing.count())
        .filter(|&words| words < length)
        .find_map(|words| {
            let resource = resources.get(outline(&route.segments[..length - words]).as_str())?;
            Some(Owner { resource, words })
        })
}

/// A write whose path ends in a verb, or a POST on a singular word under a resource or `actions`.
fn is_action(
    context: &Context,
    route: &Route,
    operation: &Operation,
    owner: Option<Owner>,
) -> bool {
    let word = route.last_word();
    let is_readable =
        (route.get(Method::Get)).is_some_and(|get| !does_something(context, route, get));
    if route.is_item() && is_readable {
        return false;
    }
    let ends_in_verb = route.has_verb
        || word == "actions"
        || (has_word(word, VERBS) && !is_readable)
        || (has_word(first_word(word), VERBS) && !is_plural(word));
    let is_in_place_of_verb = route.words().nth(1) == Some("actions")
        || (owner.is_some() && operation.method == Method::Post);
    ends_in_verb || (is_in_place_of_verb && !is_readable && !is_plural(word))
}

fn build<'a>(
    context: &Context<'a>,
    route: &Route<'a>,
    operation: &'a Operation,
    owner: Option<Owner<'a, '_>>,
) -> Result<Draft<'a>, Diagnostic> {
    let mut call = call::of(context, operation);
    let mut slots = call::body_slots(context, operation, &mut call)?;
    let mut inputs = call::Inputs::of(context, operation, &call);
    let mut explanation = context.explanation("action", operation);
    if let Some(owner) = owner {
        inputs.known = owner.resource.names_in(operation);
        explanation.because("it is a verb on a resource");
    } else {
        explanation.because("its path ends in a verb");
    }
    let mut tree = Tree::new(&context.shapes, "");
    inputs.add(&mut tree, &mut call, &mut slots);
    tree.add_all(&mut slots);
    let attribute = |placeholder: &str| match call.params.get(placeholder) {
        Some(name) => Some(name.clone()),
        None => route
            .parameters()
            .contains(&placeholder)
            .then(|| placeholder.into()),
    };
    call.poll = waiting::started(context, operation, &attribute).map(|it| Box::new(it.poll));
    call.if_match = false;

    let mut action = Action::new(call);
    action.attributes = tree.finish(&context.guidance, &mut explanation);
    action.description = describe(operation);
    action.deprecated = operation.deprecated;
    Ok(Draft {
        definition: Definition::Action(Box::new(action)),
        proposal: propose(context, route, owner),
        explanation,
        operations: vec![operation],
    })
}

/// Its resource's name and then its verb. `actions` is left out, unless the path ends there.
fn propose(context: &Context, route: &Route, owner: Option<Owner>) -> Proposal {
    let ends_in_actions = route.last_word() == "actions";
    let mut proposal = Proposal::new(context, route);
    if !ends_in_actions {
        proposal = proposal.without("action");
    }
    if let Some(owner) = owner.filter(|owner| owner.resource.names_object) {
        proposal.follows = Some(owner.resource.draft);
        let added = &route.segments[route.segments.len() - owner.words..];
        for word in added.iter().filter_map(Segment::word) {
            if word != "actions" || ends_in_actions {
                proposal.ending.extend(["_", word]);
            }
        }
    }
    proposal.with_owner()
}
