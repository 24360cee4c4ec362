//! Data sources: one for each GET that answers with described JSON, and for each POST that only lists.

use std::collections::HashMap;

use tfgen_runtime::rest::model::DataSource;

use super::Findings;
use super::attribute::{Budget, Slot, Tree};
use super::call::{add_slots, path_parameters};
use super::context::{Context, Definition, Draft, describe};
use super::naming::Proposal;
use super::payload::Listing;
use super::resource::{Managed, is_query, key};
use super::route::outline;
use super::secrets::is_secret_name;
use crate::spec::{Method, Operation};
use crate::words::{among, singular};

pub fn find<'a>(context: &Context<'a>, managed: &[Managed<'a>], findings: &mut Findings<'a>) {
    let mut owners: HashMap<*const Operation, &Managed> = HashMap::new();
    for resource in managed.iter().rev() {
        owners.extend(
            [resource.read, resource.list]
                .into_iter()
                .flatten()
                .map(|operation| (std::ptr::from_ref(operation), resource)),
        );
    }
    // Items come first, so that a list can be named after its item.
    let mut operations: Vec<_> = context
        .api
        .operations
        .iter()
        .map(|operation| (operation, context.routes.of(operation)))
        .collect();
    operations.sort_by_key(|(_, route)| !route.is_item());
    let mut items = HashMap::new();
    for (operation, route) in operations {
        let owner = owners.get(&std::ptr::from_ref(operation)).copied();
        let is_read =
            owner.is_some_and(|owner| owner.read.is_some_and(|read| std::ptr::eq(read, operation)));
        let listing = match operation.method {
            Method::Get if is_read => None,
            Method::Get => context.listing(operation),
            Method::Post if !findings.is_used(operation) && is_query(route, operation) => {
                match context.listing(operation) {
                    None => continue,
                    listing => listing,
                }
            }
            _ => continue,
        };
        let built = match &listing {
            Some(listing) => list(context, operation, listing),
            None => one(context, operation, owner.filter(|_| is_read)),
        };
        match built {
            Ok(mut draft) => {
                let stem = outline(route.stem());
                let item = items.get(&stem).copied().filter(|_| !route.is_item());
                // A collection's answer is a list, however poorly it is described.
                let is_list = listing.is_some()
                    || !is_read
                        && (owner.is_some()
                            || item.is_some()
                                && context
                                    .response(operation, &route.noun(), &[])
                                    .fields
                                    .is_empty());
                if is_list {
                    draft.proposal = draft.proposal.plural();
                }
                draft.proposal.follows = owner
                    .filter(|owner| owner.lends_name)
                    .map(|owner| owner.draft)
                    .or(item)
                    .filter(|_| is_read || is_list);
                if route.is_item() && !is_list {
                    items.entry(stem).or_insert(findings.drafts.len());
                }
                findings.add(draft);
            }
            Err(reason) => findings.refuse(operation, reason),
        }
    }
}

fn one<'a>(
    context: &Context<'a>,
    operation: &'a Operation,
    owner: Option<&Managed<'a>>,
) -> Result<Draft<'a>, String> {
    if let Some(media_type) = context.foreign_answer(operation) {
        return Err(format!("it answers with `{media_type}`, not JSON"));
    }
    let route = context.routes.of(operation);
    let object = owner.map_or_else(
        || context.response(operation, &route.noun(), &[]),
        |owner| owner.object.clone(),
    );
    let has_content = operation
        .responses
        .iter()
        .any(|response| response.status == crate::spec::Status::Code(200));
    if object.fields.is_empty() && context.answer(operation).is_none() && !has_content {
        return Err("it answers with no body, so there is nothing to read".into());
    }
    let mut slots: Vec<_> = object
        .fields
        .iter()
        .filter(|field| !context.shapes.of(field).write_only)
        .map(Slot::output)
        .collect();
    slots.retain(|slot| !(object.json_api && slot.name == "resource_type"));
    let parameters = path_parameters(operation);
    let known: Vec<_> = match owner {
        Some(owner) => parameters
            .iter()
            .map(|parameter| parameter.name.as_str())
            .zip(owner.path.iter().cloned())
            .collect(),
        None => {
            let last = parameters.last().filter(|_| route.is_item());
            let found = last.and_then(|last| {
                Some((
                    last.name.as_str(),
                    key::find(&context.shapes, &slots, last, &route.noun(), true)?.0,
                ))
            });
            found
                .map(|(placeholder, at)| (placeholder, slots[at].name.clone()))
                .into_iter()
                .collect()
        }
    };
    let mut source = DataSource::new(context.call(operation).unwrap(&object.pointer));
    let mut tree = Tree::new(&context.shapes, &route.subject(), false);
    let filters = context.filters(operation, &source.read);
    context.add_parameters(
        &mut tree,
        (operation, &mut source.read),
        &filters,
        &known,
        &mut slots,
    );
    let mut explanation = context.explanation("data", operation);
    if object.fields.is_empty() {
        let name = tree.names.claim("result", true);
        tree.add_results(&name, &object, false);
        let is_credential = route
            .words()
            .any(|word| is_secret_name(&singular(word)) || among(word, "creds sts key keys"));
        tree.get(&name)
            .into_iter()
            .for_each(|result| result.sensitive |= is_credential);
        source.results = Some(name);
        explanation.because("its answer has no described fields, so `result` holds all of it");
    } else {
        add_slots(&mut tree, slots);
        explanation.because("it answers with one object");
    }
    source.attributes = tree.finish(Budget::OTHER, &mut explanation);
    let proposal = Proposal::new(context, route);
    Ok(draft(
        source,
        operation,
        if route.is_item() {
            proposal.singular()
        } else {
            proposal.with_owner()
        },
        explanation,
    ))
}

fn list<'a>(
    context: &Context<'a>,
    operation: &'a Operation,
    listing: &Listing<'a>,
) -> Result<Draft<'a>, String> {
    let route = context.routes.of(operation);
    let mut source = DataSource::new(context.list_call(operation, listing));
    let mut tree = Tree::new(&context.shapes, &route.noun(), false);
    let results = tree.names.claim("items", true);
    let mut slots = if operation.method == Method::Post {
        context.body_slots(operation, &mut source.read)?
    } else {
        Vec::new()
    };
    if source.read.paging.is_some() {
        slots.retain(|slot| {
            !slot
                .any()
                .is_some_and(|field| super::paging::pages_by(&source.read, &field.pointer()))
                && !among(&slot.name, "cursor offset page")
        });
    }
    let filters = context.filters(operation, &source.read);
    context.add_parameters(
        &mut tree,
        (operation, &mut source.read),
        &filters,
        &[],
        &mut slots,
    );
    add_slots(&mut tree, slots);
    tree.add_results(&results, &listing.element, true);
    source.results = Some(results);
    let mut explanation = context.explanation("data", operation);
    explanation.because(if operation.method == Method::Post {
        "it is a POST that only lists"
    } else {
        "it answers with a list"
    });
    source.attributes = tree.finish(Budget::OTHER, &mut explanation);
    Ok(draft(
        source,
        operation,
        Proposal::new(context, route).plural(),
        explanation,
    ))
}

fn draft<'a>(
    mut source: DataSource,
    operation: &'a Operation,
    proposal: Proposal,
    explanation: super::Explanation,
) -> Draft<'a> {
    (source.description, source.deprecated) = (describe(operation), operation.deprecated);
    Draft {
        definition: Definition::DataSource(Box::new(source)),
        proposal,
        explanation,
        operations: vec![operation],
    }
}
