//! What annotations state of a whole resource: how it ends, what it waits for, and whose state it
//! opens.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Resource, Status, Takeover};

use super::facts::Facts;
use crate::annotations::{self, Fact, Step};
use crate::infer::Explanation;
use crate::infer::attribute::Slot;
use crate::infer::operation::{parameter_name, path_parameters};
use crate::infer::route::Segment;
use crate::infer::{call, key, paging, payload};
use crate::spec::Method;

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
    }
    if life.is_unread && read_from_other_side(facts, resource).is_none() {
        resource.unreadable = true;
        why.because("nothing reads it, so state keeps what its writes answered");
    }
}

/// What the read is polled for after a create or an update.
fn wait(facts: &Facts) -> Option<Status> {
    let read = facts.life.read?;
    let duties = facts.life.entity.iter().flat_map(|it| &it.duties);
    let mut named = duties
        .clone()
        .filter(|it| it.step != Step::Delete)
        .filter_map(|it| it.polling);
    let name = named.next();
    if name.is_none() && duties.clone().any(|it| it.polling.is_some()) {
        return None;
    }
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
