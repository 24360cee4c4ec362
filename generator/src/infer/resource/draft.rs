//! What goes with a resource: its reasons, its proposed name, and what other types take from it.

use std::collections::HashSet;

use tfgen_runtime::rest::model::Resource;

use super::facts::Facts;
use super::lifecycle::Lifecycle;
use crate::infer::Explanation;
use crate::infer::attribute::Slot;
use crate::infer::naming::Proposal;
use crate::infer::operation::path_parameters;
use crate::infer::payload::Payload;
use crate::infer::route::{Route, Segment, outline};
use crate::infer::secrets::is_secret;
use crate::spec::{Method, Operation};
use crate::words::snake;

/// What the other kinds of type take from a resource, so that they agree with it.
pub struct Found<'a> {
    /// Its place among the drafts.
    pub draft: usize,
    /// Its name is the object's, so the object's other types take it.
    pub names_object: bool,
    /// The outline of its own path.
    pub item: String,
    pub read: Option<&'a Operation>,
    pub list: Option<&'a Operation>,
    /// The attribute for each parameter of its own path, in order.
    path: Vec<String>,
    /// What a read returns, from the requests where the answer is not described.
    pub object: Payload<'a>,
    /// The names of the arguments that its update takes.
    pub arguments: HashSet<String>,
    /// The operations that annotations give it, and that it has no use for.
    pub unused: Vec<&'a Operation>,
}

impl<'a> Found<'a> {
    pub fn new(facts: &Facts<'a, '_>, slots: &[Slot], path: Vec<String>, draft: usize) -> Self {
        let Facts { life, bodies, .. } = facts;
        let mut object = bodies.read.clone();
        if object.fields.is_empty() && !bodies.is_bare {
            object.fields.clone_from(&bodies.create.payload.fields);
            object.fields.retain(|it| !is_secret(facts.shapes, it, ""));
        }
        let updated = slots.iter().filter(|slot| slot.update.is_some());
        Self {
            draft,
            names_object: !is_only_settings(life) && life.other_kinds.is_empty(),
            item: outline(&life.item.segments),
            read: life.read,
            list: bodies.list_operation(),
            path,
            object,
            arguments: updated.map(|slot| slot.name.clone()).collect(),
            unused: Vec::new(),
        }
    }

    /// The resource's attribute for each placeholder of an operation at or under its path.
    pub fn names_in<'o>(&self, operation: &'o Operation) -> Vec<(&'o str, String)> {
        let names = path_parameters(operation).into_iter().map(|it| &*it.name);
        names.zip(self.path.iter().cloned()).collect()
    }
}

pub fn explain(facts: &Facts, of_keys: Vec<String>, resource: &Resource, why: &mut Explanation) {
    why.because(facts.life.reason);
    why.reasons.extend_from_slice(&facts.bodies.reasons);
    why.reasons.extend(of_keys);
    if facts.life.read.is_none() && !resource.unreadable {
        why.because("it has no GET of its own, so it is read from the list");
    }
    if resource.update.is_none() && resource.changes.is_empty() {
        why.because("nothing updates it, so any change replaces it");
    }
    if resource.delete.is_none() {
        why.because("nothing deletes it, so destroying only removes it from state");
    }
    let envelope = &resource.read.unwrap;
    if !envelope.is_empty() {
        why.because(format!("answers hold the object at `{envelope}`"));
    }
    let writes = [&resource.create, &resource.update, &resource.delete];
    if let Some(poll) = writes.into_iter().find_map(|it| it.as_ref()?.poll.as_ref()) {
        let call = &poll.call;
        why.because(format!(
            "writes answer with an operation, which `{call}` follows"
        ));
    }
    if let Some(wait) = &resource.wait {
        let (field, pending) = (&wait.field, wait.pending.join(" or "));
        why.because(match pending.is_empty() {
            true => format!("`{field}` may say that it has failed"),
            false => format!("it is not ready while `{field}` is {pending}"),
        });
    }
    if let Some(field) = resource.read.gone_when.keys().next() {
        why.because(format!("`{field}` marks an object that was deleted"));
    }
    if resource.lock.is_some() {
        why.because("its description says that writes cannot overlap");
    }
}

/// Its name comes from where it is read, and has its owner's if it is an association or a
/// singleton.
pub fn propose(facts: &Facts) -> Proposal {
    let &Facts { context, life, .. } = facts;
    let origin = context.routes.of(facts.first);
    if let Some(entity) = life.entity {
        return Proposal::of_entity(entity.type_name());
    }
    if !life.other_kinds.is_empty() {
        let kind = origin.segments.iter().skip(life.item.stem().len());
        let family = Proposal::new(context, life.item).singular();
        return kind
            .filter_map(Segment::word)
            .fold(family, Proposal::followed_by);
    }
    let is_shared = |read: &Route| {
        life.item.stem().len() > read.stem().len() && life.item.stem().starts_with(read.stem())
    };
    let mut proposal = match life.read.map(|read| context.routes.of(read)) {
        _ if life.is_secondary => Proposal::new(context, origin).with_owner(),
        Some(read) if read.is_item() && !is_shared(read) => Proposal::new(context, read),
        _ => Proposal::new(context, life.item),
    };
    if is_association(facts) || !life.item.is_item() {
        proposal = proposal.with_owner();
    }
    if let Some(fragment) = life.fragment {
        return proposal.singular().followed_by(&snake(fragment));
    }
    match life.create {
        None if is_only_settings(life) => proposal.singular().followed_by("settings"),
        None if !life.item.is_item() => proposal,
        _ => proposal.singular(),
    }
}

/// It is made by a write with no body to its own path.
pub fn is_association(facts: &Facts) -> bool {
    facts.life.create.is_some()
        && facts.bodies.create.payload.fields.is_empty()
        && facts.context.routes.of(facts.first).segments == facts.life.item.segments
}

/// It manages only the settings of an object that could be deleted.
fn is_only_settings(life: &Lifecycle) -> bool {
    life.item.is_item() && life.item.has(Method::Delete) && life.delete.is_none()
}

pub fn operations<'a>(facts: &Facts<'a, '_>, resource: &Resource) -> Vec<&'a Operation> {
    let Facts { life, bodies, .. } = facts;
    let is_listed = resource.list.is_some() || life.read.is_none();
    let list = bodies.list_operation().filter(|_| is_listed);
    let update = bodies.update_operation();
    let all = [life.create, life.read, update, life.delete, list];
    all.into_iter().flatten().collect()
}
