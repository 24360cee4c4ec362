//! Actions: verbs that are no part of a resource's life, such as restart, sync and rotate.

use std::collections::HashMap;

use tfgen_runtime::rest::model::Action;

use super::Findings;
use super::attribute::{Budget, Tree};
use super::call::{add_slots, path_parameters};
use super::context::{Context, Definition, Draft, describe};
use super::naming::Proposal;
use super::resource::{Managed, is_query};
use super::route::{Route, Segment, outline};
use crate::spec::{Method, Operation};
use crate::words::{among, first_word, has_word, is_plural};

const VERBS: &str = "start stop restart reboot shutdown poweron poweroff reset rotate regenerate roll refresh reload sync \
    resync pause unpause resume suspend unsuspend cancel abort retry rerun run trigger dispatch dispatches execute invoke \
    enable disable activate deactivate lock unlock archive unarchive restore recover rollback promote demote failover \
    upgrade migrate resize scale rebuild redeploy deploy publish unpublish approve reject accept revoke renew purge flush \
    clear prune invalidate reindex rectify notify resend send ping pings test tests attach detach transfer merge backup \
    drain kill seal unseal tidy compact vacuum apply verify";
/// A call of this kind is made for its answer, and an action has no outputs.
const QUESTIONS: &str = "search query list lookup validate validation check preview render evaluate count introspect \
    encrypt decrypt sign hash wrap unwrap export dry";

pub fn is_verb(word: &str) -> bool {
    among(word, VERBS) && word != "backup"
}

pub fn find<'a>(context: &Context<'a>, managed: &[Managed<'a>], findings: &mut Findings<'a>) {
    let owners: HashMap<_, _> = managed
        .iter()
        .rev()
        .map(|resource| (resource.item.as_str(), resource))
        .collect();
    for route in context.routes.iter() {
        let writes = [Method::Post, Method::Put, Method::Patch]
            .into_iter()
            .filter_map(|method| route.get(method));
        let Some(operation) = writes
            .clone()
            .next()
            .filter(|_| !writes.clone().any(|write| findings.is_used(write)))
        else {
            continue;
        };
        let owner = (1..route.stem().len())
            .rev()
            .find_map(|end| Some((end, *owners.get(outline(&route.segments[..end]).as_str())?)));
        let owner = owner.filter(|(end, _)| {
            route.segments[*end..]
                .iter()
                .all(|segment| matches!(segment, Segment::Word(_)))
        });
        let word = route.last_word();
        let is_verb = route.has_verb
            || has_word(word, VERBS) && !route.has(Method::Get)
            || has_word(first_word(word), VERBS) && !is_plural(word)
            || (route.words().take(2).any(|word| word == "actions")
                && !is_plural(word)
                && !route.has(Method::Get)
                || word == "actions");
        let is_on_resource = owner.is_some()
            && operation.method == Method::Post
            && !route.has(Method::Get)
            && !is_plural(word);
        if has_word(word, QUESTIONS) || is_query(route, operation) {
            findings.refuse(
                operation,
                "it is called for its answer, which is not a list; an action has no outputs".into(),
            );
        } else if (is_verb || is_on_resource) && !(route.is_item() && route.has(Method::Get)) {
            match build(context, route, operation, owner) {
                Ok(draft) => findings.add(draft),
                Err(reason) => findings.refuse(operation, reason),
            }
        }
    }
}

fn build<'a>(
    context: &Context<'a>,
    route: &Route<'a>,
    operation: &'a Operation,
    owner: Option<(usize, &Managed<'a>)>,
) -> Result<Draft<'a>, String> {
    let mut action = Action::new(context.call(operation));
    let mut slots = context.body_slots(operation, &mut action.invoke)?;
    let mut tree = Tree::new(&context.shapes, "", false);
    let placeholders = path_parameters(operation)
        .into_iter()
        .map(|parameter| parameter.name.as_str());
    let known: Vec<_> = placeholders
        .zip(
            owner
                .iter()
                .flat_map(|(_, owner)| owner.path.iter().cloned()),
        )
        .collect();
    let parameters = context.filters(operation, &action.invoke);
    context.add_parameters(
        &mut tree,
        (operation, &mut action.invoke),
        &parameters,
        &known,
        &mut slots,
    );
    add_slots(&mut tree, slots);
    let attribute = |placeholder: &str| {
        let own = route
            .parameters()
            .contains(&placeholder)
            .then(|| placeholder.to_owned());
        action.invoke.params.get(placeholder).cloned().or(own)
    };
    action.invoke.poll = context
        .started(operation, &attribute)
        .map(|started| Box::new(started.poll));
    action.invoke.if_match = false;
    let mut explanation = context.explanation("action", operation);
    explanation.because(if owner.is_some() {
        "it is a verb on a resource"
    } else {
        "its path ends in a verb"
    });
    action.attributes = tree.finish(Budget::OTHER, &mut explanation);
    (action.description, action.deprecated) = (describe(operation), operation.deprecated);
    let mut proposal = Proposal::new(context, route);
    if route.last_word() != "actions" {
        proposal = proposal.without("action");
    }
    if let Some((end, owner)) = owner.filter(|(_, owner)| owner.lends_name) {
        let verbs = route
            .words()
            .take(route.segments.len() - end)
            .filter(|word| *word != "actions" || route.last_word() == "actions");
        proposal.follows = Some(owner.draft);
        proposal.ending = verbs.fold(String::new(), |ending, word| format!("_{word}{ending}"));
    }
    Ok(Draft {
        definition: Definition::Action(Box::new(action)),
        proposal: proposal.with_owner(),
        explanation,
        operations: vec![operation],
    })
}
