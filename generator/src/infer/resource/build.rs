//! The passes that make a resource of its operations, in their order.

use tfgen_runtime::rest::model::{Attribute, Presence, Status};

use super::draft::{self, Found};
use super::facts::Facts;
use super::fields::Fields;
use super::identity::{self, keys, paths};
use super::lifecycle::Lifecycle;
use super::{attributes, calls, changes, parameters, roles, stated, upsert};
use crate::fail;
use crate::infer::attribute::Slot;
use crate::infer::context::Context;
use crate::infer::findings::{Definition, Draft};
use crate::infer::operation::has_status;
use crate::infer::prose::as_thing;
use crate::infer::vocabulary::SAYS_SERIAL;
use crate::infer::waiting;
use crate::report::Diagnostic;
use crate::words::Prose;

/// The resource, or why there can be none. `index` is the place that its draft will have.
pub fn build<'a>(
    context: &Context<'a>,
    life: &Lifecycle<'a, '_>,
    index: usize,
) -> Result<(Draft<'a>, Found<'a>), Diagnostic> {
    let facts = &Facts::of(context, life)?;
    let mut fields = Fields::of(facts);
    // Keys come first, since a parameter that shares a key's name must not take its field.
    let keys = keys::find(facts, &mut fields)?;
    let paths = paths::bind(facts, &mut fields, &keys)?;
    let parameters = parameters::bind(facts, &mut fields, &keys);
    let changes = changes::find(facts, &mut fields, &keys, &parameters);
    // The fields that no parameter took become attributes, and only then have their final names.
    let mut attributes = attributes::of(facts, fields, &keys);
    let address = identity::complete(facts, &mut attributes, &keys, paths, parameters)?;

    let mut resource = calls::all(facts, &attributes, &address)?;
    let path = address.item_attributes(facts);
    resource.identity = identity::names(facts, &mut attributes.tree, &address)?;
    resource.mutable_identity = address.is_mutable;
    resource.deprecated = facts.first.deprecated;
    resource.description = description(facts);
    resource.wait = wait(facts, &attributes.slots);
    resource.lock = lock(facts, &path);
    let mut explanation = facts.context.explanation("resource", facts.first);
    resource.attributes = attributes.tree.finish(&context.guidance, &mut explanation);
    let mut unused = changes.add_to(&mut resource, &attributes.slots, &path, &mut explanation);
    unused.extend(stated::require_address(facts, &mut resource)?);
    stated::apply(facts, &mut resource, &mut explanation);
    draft::explain(facts, keys.reasons, &resource, &mut explanation);
    roles::assign(&mut resource);
    upsert::guard(facts, &address, &mut resource, &mut explanation);

    let is_setting =
        |it: &Attribute| it.presence != Presence::Computed && !resource.identity.contains(&it.name);
    if resource.create.is_none() && !resource.attributes.iter().any(is_setting) {
        fail!("request-body", "it has nothing to configure");
    }
    let draft = Draft {
        operations: draft::operations(facts, &resource),
        definition: Definition::Resource(Box::new(resource)),
        proposal: draft::propose(facts),
        explanation,
    };
    let mut found = Found::new(facts, &attributes.slots, path, index);
    found.unused = unused;
    Ok((draft, found))
}

/// What the object's schema says that it is. An association's read shows the other object.
fn description(facts: &Facts) -> String {
    let shape = &facts.bodies.read.shape;
    let own = as_thing(shape.name, shape.description);
    own.filter(|_| !draft::is_association(facts))
        .unwrap_or_default()
}

fn wait(facts: &Facts, slots: &[Slot]) -> Option<Status> {
    let is_slow = has_status(facts.life.create?, 202) && facts.started.is_none();
    let written: Vec<_> = slots.iter().filter_map(Slot::written).collect();
    waiting::status(facts.shapes, &facts.bodies.read, &written, is_slow)
}

/// Where writes cannot overlap, the lock that the objects under one parent share.
fn lock(facts: &Facts, path: &[String]) -> Option<String> {
    if !Prose::new(&facts.first.description).says(SAYS_SERIAL) {
        return None;
    }
    let mut lock = facts.noun.to_owned();
    for parent in &path[..path.len().saturating_sub(1)] {
        lock.extend(["/{", parent, "}"]);
    }
    Some(lock)
}
