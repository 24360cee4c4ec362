//! Actions: verbs that are no part of a resource's life, such as restart, sync and rotate.

use std::collections::HashMap;

use tfgen_runtime::rest::model::Action;

use super::attribute::Tree;
use super::context::Context;
use super::findings::{Definition, Draft, Findings};
use super::naming::Proposal;
use super::operation::{describe, is_query, is_verb};
use super::resource::Found;
use super::route::{Route, Segment, outline};
use super::shape::Field;
use super::vocabulary::{ASKS, DOES, METADATA, NEVER_NOUNS, QUESTIONS, RECEIPTS, SHOWS, VERBS};
use super::{call, payload, waiting};
use crate::report::Diagnostic;
use crate::spec::{Method, Operation};
use crate::words::{Prose, among, first_word, has_word, is_plural, last_word, singular};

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

/// Whether a GET changes something, so that no plan may make it. It takes two signs of three: a
/// verb in its path, a verb that opens its summary, and an answer that is only a receipt.
pub fn does_something(context: &Context, route: &Route, get: &Operation) -> bool {
    // With nothing to act on, these only test the way to the API.
    let has_object = get.parameters.iter().any(|it| it.required);
    let is_probe = |word: &str| !has_object && among(word, "ping pings verify test");
    let is_doing = |word: &str| (is_verb(word) || among(word, DOES)) && !is_probe(word);
    let word = route.last_word();
    let ends = [first_word(word), last_word(word)];
    let has_verb = ends.into_iter().any(is_doing);
    let sentence = get
        .description
        .split(['.', '\n'])
        .next()
        .unwrap_or_default();
    let texts = [get.summary.as_str(), sentence].map(Prose::new);
    let opener = |text: &Prose| text.words().next().map(singular_verb);
    let says_so = texts.iter().filter_map(opener).any(|it| is_doing(&it));
    let asks = texts
        .iter()
        .filter_map(opener)
        .any(|it| among(&it, ASKS) || among(&it, SHOWS));
    if asks || !(has_verb || says_so) || payload::listing(context, get).is_some() {
        return false;
    }
    let answer = payload::response(&context.shapes, get, &route.noun, &[]);
    let is_receipt = |it: &Field| among(&it.name, METADATA) || among(last_word(&it.name), RECEIPTS);
    let is_file = payload::non_json_answer(&context.shapes, get).is_some();
    // With a write beside it, a bare word is a state that can be read, as a lock is.
    let is_alone = route.operations.iter().all(|it| it.method == Method::Get);
    let has_receipt = !is_file && answer.fields.iter().all(is_receipt);
    match (has_verb, says_so) {
        (true, true) => true,
        (true, false) => {
            is_alone && (has_receipt || (among(word, NEVER_NOUNS) && !route.is_item()))
        }
        _ => has_receipt && !route.is_item() && !answer.fields.is_empty(),
    }
}

/// `stops` as `stop`.
fn singular_verb(word: &str) -> String {
    if is_verb(word) {
        word.to_owned()
    } else {
        singular(word)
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
    action.attributes = tree.finish(&mut explanation);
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
