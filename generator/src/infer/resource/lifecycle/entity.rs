//! A resource's operations as the description's annotations state them.

use std::ptr;

use super::Lifecycle;
use crate::annotations::{Duty, Entity, Fact, Step, stated};
use crate::fail;
use crate::infer::context::Context;
use crate::infer::operation::is_query;
use crate::infer::payload;
use crate::infer::route::{Route, Segment, below};
use crate::report::Diagnostic;
use crate::spec::{Method, Operation};
use crate::words::plural;

/// The ways to manage an entity, best first. They differ in what reads it, where nothing is said to.
pub fn of_entity<'a, 'c>(
    context: &'c Context<'a>,
    entity: &'c Entity<'a>,
) -> Result<Vec<Lifecycle<'a, 'c>>, Diagnostic> {
    let life = as_stated(context, entity)?;
    if life.read.is_some() {
        return Ok(vec![life]);
    }
    let get = context.routes.find(&life.item.segments, Method::Get);
    let get = get.filter(|it| life.item.is_item() || payload::listing(context, it).is_none());
    let read = get.map(|_| Lifecycle {
        read: get,
        ..life.clone()
    });
    let listed = (!life.lists.is_empty()).then(|| life.clone());
    let unread = Lifecycle {
        is_unread: true,
        lists: Vec::new(),
        ..life
    };
    // `x-tfgen` has `unreadable` to say so.
    let unread = Some(unread).filter(|_| !entity.is_own || (read.is_none() && listed.is_none()));
    Ok([read, listed, unread].into_iter().flatten().collect())
}

impl Lifecycle<'_, '_> {
    /// Without the updates and the delete that annotations leave out, unless they leave it all out.
    pub fn without_ignored(&self) -> Self {
        let is_wanted = |it: &&Operation| stated(&it.extensions, Fact::Ignored).is_none();
        let mut life = self.clone();
        if self.create.as_ref().is_some_and(is_wanted) {
            life.updates.retain(is_wanted);
            life.delete = life.delete.filter(is_wanted);
        }
        life
    }
}

fn as_stated<'a, 'c>(
    context: &'c Context<'a>,
    entity: &'c Entity<'a>,
) -> Result<Lifecycle<'a, 'c>, Diagnostic> {
    let route = |it: &Operation| context.routes.of(it);
    for duty in entity.duties.iter().filter(|_| entity.is_own) {
        require_fit(context, duty)?;
    }
    // A GET among the writes only waits for them.
    let writes = |step| {
        entity
            .operations(step)
            .filter(|it| it.method != Method::Get)
    };
    let (mut create, mut update) = (writes(Step::Create).next(), writes(Step::Update).next());
    let is_removal = |it: &&Operation| it.method == Method::Delete;
    let delete = (writes(Step::Delete).filter(is_removal).last()).or(writes(Step::Delete).last());
    // A refresh must change nothing.
    let mut read = entity
        .operations(Step::Read)
        .find(|it| it.method == Method::Get);
    let paths = [read, delete, update, create]
        .into_iter()
        .flatten()
        .map(route);
    let Some(item) = paths.min_by_key(|it| !it.is_item()) else {
        fail!(
            "missing-operation",
            "a resource needs a create or an update"
        );
    };
    let is_list = |it: &mut &Operation| {
        item.is_item()
            && route(it).parameters().len() < item.parameters().len()
            && payload::listing(context, it).is_some()
    };
    let mut lists = Vec::from_iter(entity.operations(Step::List).chain(read.take_if(is_list)));
    // What is written where it is read, and cannot be deleted from there, is always there.
    let is_in_place = |it: &mut &Operation| {
        let is_setting = it.method != Method::Post || update.is_some_and(|own| ptr::eq(own, *it));
        ptr::eq(route(it), item) && is_setting && delete.is_none() && read.is_some()
    };
    if let Some(write) = create.take_if(is_in_place) {
        update = update.or(Some(write));
    }
    lists.extend(collections(context, item, create));
    if entity.is_own && create.is_some() && [read, update, delete].iter().all(Option::is_none) {
        fail!(
            "missing-operation",
            "only this resource's create is stated",
            "give its read `step: read`"
        );
    }
    // `x-tfgen` need only state what inference would not find.
    let delete = delete.or(item
        .get(Method::Delete)
        .filter(|_| entity.is_own && item.is_item()));
    Ok(Lifecycle {
        create,
        read,
        updates: update.map_or_else(|| unclaimed_updates(context, item, create), |it| vec![it]),
        delete,
        lists,
        entity: Some(entity),
        ..Lifecycle::new(item, "the description states its operations")
    })
}

/// The GETs where it is created and above its own path, of its own kind where there are several.
fn collections<'a>(
    context: &Context<'a>,
    item: &Route<'a>,
    create: Option<&'a Operation>,
) -> Vec<&'a Operation> {
    let origin = create.map(|it| context.routes.of(it).stem().to_vec());
    let in_plural = match item.stem() {
        [parent @ .., Segment::Word(word)] => Some(below(parent, &plural(word))),
        _ => None,
    };
    let paths = origin
        .into_iter()
        .chain([item.stem().to_vec()])
        .chain(in_plural);
    let routes = paths
        .filter(|_| item.is_item())
        .filter_map(|it| context.routes.at(&it));
    let fragment = create.and_then(Operation::fragment);
    let operations = routes.flat_map(|it| it.operations.iter().copied());
    operations
        .filter(|it| it.method == Method::Get && it.fragment() == fragment)
        .collect()
}

/// Where none is stated, a PATCH or PUT on its own path still spares it a replacement.
fn unclaimed_updates<'a>(
    context: &Context<'a>,
    item: &Route<'a>,
    create: Option<&'a Operation>,
) -> Vec<&'a Operation> {
    let is_free = |it: &&Operation| {
        let mut duties = context.entities.iter().flat_map(|it| &it.duties);
        duties.all(|duty| !ptr::eq(duty.operation, *it))
            && stated(&it.extensions, Fact::Ignored).is_none()
    };
    let is_its = |it: &&Operation| {
        matches!(it.method, Method::Patch | Method::Put)
            && it.body.is_some()
            && it.fragment() == create.and_then(Operation::fragment)
    };
    let own = item
        .operations
        .iter()
        .copied()
        .filter(|_| item.is_item() && create.is_some());
    own.filter(is_its).filter(is_free).collect()
}

/// A refresh must change nothing, and a GET cannot be trusted to write.
fn require_fit(
    context: &Context,
    Duty {
        step,
        operation,
        place,
        ..
    }: &Duty,
) -> Result<(), Diagnostic> {
    let methods = match (step, operation.method) {
        (Step::List, _) if is_query(context.routes.of(operation), operation) => return Ok(()),
        (Step::Read | Step::List, Method::Get) | (Step::Delete, Method::Delete) => return Ok(()),
        (Step::Read | Step::List, _) => "GET",
        (_, Method::Post | Method::Put | Method::Patch) => return Ok(()),
        (Step::Delete, _) => "DELETE, POST, PUT or PATCH",
        _ => "POST, PUT or PATCH",
    };
    fail!(at place, "wrong-operation", "`{operation}` cannot serve this step", "it takes {methods}")
}
