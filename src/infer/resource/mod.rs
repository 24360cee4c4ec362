//! Managed resources: finds each object's operations, then builds its attributes, identity and calls.

mod assemble;
mod attributes;
mod bodies;
mod calls;
mod identity;
pub mod key;
mod lifecycle;
mod parameters;
mod settle;
mod singleton;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub use lifecycle::is_query;

use super::attribute::{Slot, Tree};
use super::context::Context;
use super::payload::Payload;
use super::route::{Route, outline};
use super::waiting::Started;
use super::{Explanation, Findings};
use crate::spec::Operation;
use crate::words::among;
use bodies::Bodies;
use lifecycle::Lifecycle;

/// What the other kinds of type take from a resource, so that they agree with it.
pub struct Managed<'a> {
    /// Its place among the drafts.
    pub draft: usize,
    /// Its name is the object's, so the object's other types take it.
    pub lends_name: bool,
    /// The outline of its own path.
    pub item: String,
    pub read: Option<&'a Operation>,
    pub list: Option<&'a Operation>,
    /// The attribute for each parameter of its own path, in order.
    pub path: Vec<String>,
    /// What a read returns, from the requests where the answer is not described.
    pub object: Payload<'a>,
    /// The names of its arguments.
    arguments: HashSet<Rc<str>>,
}

pub fn find<'a>(context: &Context<'a>, findings: &mut Findings<'a>) -> Vec<Managed<'a>> {
    let mut all = Vec::new();
    let mut items: Vec<_> = context
        .routes
        .iter()
        .filter(|route| route.is_item())
        .collect();
    // Where two paths address one object, the one that is current and can be read has the first claim to its create.
    items.sort_by_key(|item| {
        (
            item.operations.iter().all(|operation| operation.deprecated),
            !item.has(crate::spec::Method::Get),
        )
    });
    let mut rest: Vec<_> = context
        .routes
        .iter()
        .filter(|route| !route.is_item())
        .collect();
    for item in items {
        let (mut is_made, mut has_creator, mut is_made_elsewhere) = (false, false, false);
        for mut life in context.item_lifecycles(item) {
            has_creator = true;
            let Some(create) = life.create.filter(|create| !findings.is_used(create)) else {
                continue;
            };
            life.is_secondary = is_made;
            let origin = context.routes.of(create);
            let is_alternative = !origin.is_item()
                && origin.stem() != item.stem()
                && origin.has(crate::spec::Method::Get)
                && !create.deprecated;
            if (!is_made || (is_alternative && is_made_elsewhere))
                && attempt(context, life, findings, &mut all)
            {
                (is_made, is_made_elsewhere) =
                    (true, !origin.is_item() && origin.stem() != item.stem());
            }
        }
        rest.extend((!has_creator).then_some(item));
    }
    rest.sort_by_key(|route| route.segments.len());
    let mut owners: HashMap<_, _> = all
        .iter()
        .enumerate()
        .rev()
        .map(|(at, managed)| (managed.item.clone(), at))
        .collect();
    for route in rest {
        let Some(mut life) = context.singleton_lifecycle(route) else {
            continue;
        };
        life.updates.retain(|update| !findings.is_used(update));
        let Some(first) = life
            .create
            .or(life.updates.first().copied())
            .filter(|first| !findings.is_used(first))
        else {
            continue;
        };
        let fields = context
            .request(first)
            .map(|request| request.payload.fields)
            .unwrap_or_default();
        let owner = Context::owners(route)
            .take(1)
            .find_map(|path| owners.get(&path))
            .map(|&at| &all[at]);
        let repeats = |owner: &Managed| match &fields[..] {
            _ if owner.arguments.contains(route.last_word()) => true,
            fields => {
                !fields.is_empty()
                    && fields.iter().all(|field| {
                        owner.arguments.contains(&field.name)
                            && !among(&field.name, "enabled name description value")
                    })
            }
        };
        if !route.is_item() && owner.is_some_and(repeats) {
            let writes = route
                .operations
                .iter()
                .filter(|operation| operation.method != crate::spec::Method::Get);
            writes.for_each(|write| findings.refuse(write, "what it sets is an argument of the resource above it, and two owners would undo each other".into()));
        } else if attempt(context, life, findings, &mut all) {
            owners.insert(outline(&route.segments), all.len() - 1);
        }
    }
    all
}

fn attempt<'a>(
    context: &Context<'a>,
    life: Lifecycle<'a, '_>,
    findings: &mut Findings<'a>,
    all: &mut Vec<Managed<'a>>,
) -> bool {
    let writes: Vec<_> = life
        .create
        .into_iter()
        .chain(life.updates.iter().copied())
        .chain(life.delete)
        .collect();
    let (item, updates) = (life.item.operations[0].key.clone(), life.updates.clone());
    match Builder::new(context, life).and_then(|builder| builder.build(findings.drafts.len())) {
        Ok((draft, managed)) => {
            findings.add(draft);
            all.push(managed);
            updates.iter().for_each(|update| {
                findings.refuse(update, "another operation is this resource's update".into())
            });
            true
        }
        Err(reason) => {
            writes.iter().for_each(|write| {
                findings.refuse(write, format!("`{item}` cannot be managed: {reason}"))
            });
            false
        }
    }
}

fn is_mask(name: &str) -> bool {
    among(name, "update_mask field_mask")
}

/// A query parameter or header that an attribute fills.
struct Bound {
    name: Rc<str>,
    attribute: String,
    only_where_required: bool,
}

struct Builder<'a, 'c> {
    context: &'c Context<'a>,
    life: Lifecycle<'a, 'c>,
    /// The create, or a singleton's update.
    first: &'a Operation,
    bodies: Bodies<'a>,
    /// What create starts, if its answer is only that.
    started: Option<Started>,
    /// A slot that has become a parameter or a constant is left empty, so that indices hold.
    slots: Vec<Slot>,
    tree: Tree<'a, 'c>,
    /// The attribute for each placeholder of the item's and the first write's paths.
    paths: Vec<(&'c Route<'a>, &'a str, String)>,
    parameters: Vec<Bound>,
    constants: HashSet<Rc<str>>,
    /// The fields that are sent as null when they are not set.
    nulls: HashSet<Rc<str>>,
    /// The fields that an element of a list needs, to say which object it is.
    listed_keys: Vec<Rc<str>>,
    always_create: Vec<String>,
    always_update: Vec<String>,
    mutable_identity: bool,
    explanation: Explanation,
}
