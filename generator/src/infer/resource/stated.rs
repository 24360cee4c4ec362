//! What annotations state of a whole resource: how it ends, what it waits for, and whose state it
//! opens.

use std::ptr;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Call, Kind, Presence, Resource, Status, Takeover};
use tfgen_runtime::rest::resolved;

use super::facts::Facts;
use crate::annotations::{self, Fact, Step};
use crate::fail;
use crate::infer::Explanation;
use crate::infer::attribute::Slot;
use crate::infer::operation::{parameter_name, path_parameters};
use crate::infer::route::Segment;
use crate::infer::{call, key, paging, payload};
use crate::report::Diagnostic;
use crate::spec::{Method, Operation};

pub fn apply(facts: &Facts, resource: &mut Resource, why: &mut Explanation) {
    let Facts {
        life,
        bodies,
        shapes,
        ..
    } = facts;
    let read = &mut resource.read;
    read.gone
        .extend(life.read.into_iter().flat_map(annotations::missing_codes));
    for field in &bodies.read.fields {
        if shapes.of(field).stated(Fact::SoftDeletion).is_some() {
            read.gone_when.insert(field.field.to_string(), true.into());
        }
    }
    if let Some(delete) = &mut resource.delete {
        delete
            .gone
            .extend(life.delete.into_iter().flat_map(annotations::missing_codes));
    }
    resource.wait = wait(facts).or(resource.wait.take());
    let objects = [
        &bodies.read.shape,
        &bodies.created.shape,
        &bodies.create.payload.shape,
    ];
    let stated = |fact| objects.iter().find_map(|it| it.stated(fact));
    if let Some(text) = stated(Fact::EntityDescription).and_then(Json::as_str) {
        resource.description = text.trim().to_owned();
    }
    why.note_keys(
        None,
        bodies
            .read
            .shape
            .own_keys()
            .chain(bodies.create.payload.shape.own_keys()),
    );
    // Another generator has made a provider of these, whose state users may have.
    if life.entity.is_some_and(|it| !it.is_own) {
        let version = stated(Fact::EntityVersion).and_then(Json::as_u64);
        resource.takeover = Some(Takeover::new(version.unwrap_or(0)));
        supply_only_values(facts, resource);
    }
    if life.is_unread && read_from_other_side(facts, resource).is_none() {
        resource.unreadable = true;
        why.because("nothing reads it, so state keeps what its writes answered");
    }
}

/// An argument with one possible value is sent unasked, and users may still write it. Where kinds
/// share a path it says which kind an object is, and so is sent even if it is optional.
fn supply_only_values(facts: &Facts, resource: &mut Resource) {
    let is_kind = facts.first.fragment().is_some();
    for it in &mut resource.attributes {
        let is_needed =
            it.presence == Presence::Required || (is_kind && it.presence == Presence::Optional);
        let ([only], true) = (
            &it.values[..],
            is_needed && it.kind == Kind::String && !resource.identity.contains(&it.name),
        ) else {
            continue;
        };
        it.fallback = Some(only.as_str().into());
    }
}

/// Refuses an entity whose later calls could not say which object they mean. A delete that could
/// not is taken out and returned, since it may delete them all.
pub fn require_address<'a>(
    facts: &Facts<'a, '_>,
    resource: &mut Resource,
) -> Result<Option<&'a Operation>, Diagnostic> {
    let Facts { context, life, .. } = facts;
    let Some(create) = life
        .create
        .filter(|it| life.entity.is_some() && it.method == Method::Post)
    else {
        return Ok(None);
    };
    let origin = resource.create.as_ref().map(resolved::Call::new);
    let is_parent = |name: &str| origin.as_ref().is_some_and(|it| it.uses(name));
    let names_object = |call: &Call| {
        let call = resolved::Call::new(call);
        resource
            .attributes
            .iter()
            .any(|it| call.sends(&it.name) && !is_parent(&it.name))
    };
    let is_elsewhere = |it: &Operation| !ptr::eq(context.routes.of(it), context.routes.of(create));
    let has_own_key = resource.identity.iter().any(|it| !is_parent(it));
    let is_one_of_many = facts.bodies.created.field("id").is_some()
        && match life.read {
            Some(read) => payload::listing(context, read).is_some(),
            None => life
                .updates
                .iter()
                .copied()
                .chain(life.delete)
                .any(is_elsewhere),
        };
    let takes_output = |call: &Call| {
        let mut outputs = resource
            .attributes
            .iter()
            .filter(|it| it.presence == Presence::Computed);
        outputs.any(|it| resolved::Call::new(call).uses(&it.name))
    };
    let is_addressed = resource
        .update
        .iter()
        .chain(&resource.delete)
        .any(takes_output);
    if !has_own_key && (is_addressed || (is_one_of_many && !life.item.is_item())) {
        fail!(
            "identity",
            "its create gives an id, and nothing reads the object by one"
        );
    }
    let is_blind = has_own_key && resource.delete.as_ref().is_some_and(|it| !names_object(it));
    resource.delete.take_if(|_| is_blind);
    Ok(life.delete.filter(|_| is_blind))
}

/// What the read is polled for after a create or an update.
fn wait(facts: &Facts) -> Option<Status> {
    let read = facts.life.read?;
    let duties = facts.life.entity.iter().flat_map(|it| &it.duties);
    let name = duties
        .filter(|it| it.step != Step::Delete)
        .find_map(|it| it.polling)?;
    let awaited = annotations::awaited(read, name)?;
    let field = awaited.field.strip_prefix(&facts.bodies.read.pointer)?;
    let key = field
        .strip_prefix('/')
        .filter(|it| !it.contains(['/', '~']));
    let mut status = Status::new(key.unwrap_or(field));
    (status.ready, status.failed) = (awaited.ready, awaited.failed);
    Some(status)
}

/// `/tags/{tag}/users/{user}` shows in `/users/{user}/tags`.
fn read_from_other_side(facts: &Facts, resource: &mut Resource) -> Option<()> {
    let (context, item) = (facts.context, facts.life.item);
    let [
        above @ ..,
        one @ Segment::Word(_),
        Segment::Parameter(_),
        other,
        key,
    ] = &item.segments[..]
    else {
        return None;
    };
    let path = [above, &[other.clone(), key.clone(), one.clone()]].concat();
    let list = context.routes.find(&path, Method::Get)?;
    let listing = payload::listing(context, list)?;
    let mut names = resource.identity.clone();
    let sought = names.remove(names.len().checked_sub(2)?);
    let parameters = facts.item_parameters();
    let parameter = parameters.iter().rev().nth(1)?;
    let slots = Vec::from_iter(listing.element.fields.iter().map(Slot::output));
    let noun = item.noun_before(&parameter.name);
    let search = key::Search::new(facts.shapes, &slots, parameter, &noun);
    let field = &listing.element.fields[search.by_name()?.slot];
    let mut call = paging::list_call(context, list, &listing);
    let is_bound = call::user_parameters(context, list).all(|it| !it.required);
    if !is_bound
        || names.len() != path_parameters(list).len()
        || parameter_name(parameter) != sought
    {
        return None;
    }
    for (parameter, name) in path_parameters(list).into_iter().zip(&names) {
        call::bind(context, &mut call, parameter, name);
    }
    for attribute in &mut resource.attributes {
        let is_key = attribute.name == sought;
        attribute.read_field = is_key.then(|| field.field.to_string());
        attribute.unreturned = !resource.identity.contains(&attribute.name);
    }
    resource.read = call;
    Some(())
}
