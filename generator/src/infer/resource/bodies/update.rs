//! Which of several updates to use, and what it can change.

use std::ptr;
use std::rc::Rc;

use tfgen_runtime::rest::model::Encoding;

use crate::infer::call::{self, UpsertSwitch};
use crate::infer::context::Context;
use crate::infer::operation::purpose;
use crate::infer::payload::{self, Payload, Request};
use crate::infer::resource::lifecycle::Lifecycle;
use crate::infer::shape::{Field, Shapes};
use crate::infer::vocabulary::{NATURAL_KEYS, ONLY_FIELDS};
use crate::spec::{Method, Operation};
use crate::words::{Prose, fold};

pub struct Update<'a> {
    pub operation: &'a Operation,
    pub request: Request<'a>,
    /// Its path does not say which object it changes.
    pub is_on_collection: bool,
    /// It is the create, with this turned on.
    pub switch: Option<UpsertSwitch>,
}

/// The update that can change the most of what `create` takes; on a tie, PATCH.
pub fn choose<'a>(
    context: &Context<'a>,
    life: &Lifecycle<'a, '_>,
    create: &Payload<'a>,
    read: &Payload<'a>,
    reasons: &mut Vec<String>,
) -> Option<Update<'a>> {
    let usable = life
        .updates
        .iter()
        .filter_map(|it| as_update(context, life, create, read, it));
    let mut candidates: Vec<_> = usable.collect();
    if let [patch, whole, ..] = &candidates[..]
        && let Some(part) = only_subject(context, patch, whole)
    {
        reasons.push(format!(
            "`{}` is not the update: it says that it edits `{}`",
            patch.operation, part.name
        ));
        candidates.remove(0);
    }
    let rank = |update: &Update| {
        let operation = update.operation;
        // An upsert is known to take everything that create does.
        let is_upsert = operation.method == Method::Post
            && life.create.is_some_and(|it| ptr::eq(it, operation));
        let is_plain = update.request.encoding != Encoding::JsonPatch;
        (
            !operation.deprecated,
            reach(create, update),
            is_plain,
            is_upsert,
        )
    };
    let mut best = candidates.into_iter().rev().max_by_key(rank)?;
    let fields = &mut best.request.payload.fields;
    if let Some(named) = only_fields(best.operation, fields) {
        fields.retain(|field| field.required || named.contains(&field.name));
        reasons.push(format!(
            "`{}` lists the only fields that it changes",
            best.operation
        ));
    }
    Some(best)
}

/// An operation with its request, unless that cannot be sent or is not about this one object.
fn as_update<'a>(
    context: &Context<'a>,
    life: &Lifecycle<'a, '_>,
    create: &Payload<'a>,
    read: &Payload<'a>,
    operation: &'a Operation,
) -> Option<Update<'a>> {
    let shapes = &context.shapes;
    let mut request = written_object(
        shapes,
        payload::request(shapes, operation).ok()?,
        life,
        read,
    );
    // An envelope whose inside is not described holds what create's does.
    let is_envelope =
        |field: &Field| field.pointer() == create.pointer && shapes.of(field).is_vague();
    if request.payload.fields.iter().any(is_envelope) {
        request.payload = all_optional(create);
    }
    let written = &request.payload;
    let is_on_collection = context.routes.of(operation).segments.len() < life.item.segments.len();
    let is_create = life.create.is_some_and(|it| ptr::eq(it, operation));
    let switch = call::upsert_switch(context, operation).filter(|_| is_create && is_on_collection);
    let is_bulk = || {
        let is_partial = written.shared(read) * 2 < read.fields.len().max(1);
        written.is_batch() || (is_partial && natural_key(create, written, read).is_none())
    };
    let is_unrelated = || {
        [create, read, written]
            .iter()
            .all(|it| !it.fields.is_empty())
            && written.shared(create) + written.shared(read) == 0
    };
    let is_unfit =
        (is_on_collection && is_bulk()) || (operation.method == Method::Post && is_unrelated());
    if is_unfit && life.entity.is_none() {
        return None;
    }
    Some(Update {
        operation,
        request,
        is_on_collection,
        switch,
    })
}

/// A request without its envelope, which an entity's mark shows where it has one.
pub fn written_object<'a>(
    shapes: &Shapes<'a>,
    mut request: Request<'a>,
    life: &Lifecycle,
    read: &Payload<'a>,
) -> Request<'a> {
    let Some(object) = life
        .entity
        .and_then(|it| payload::marked(shapes, &request.payload, it.name))
    else {
        return payload::unwrapped(shapes, request, &life.item.noun, read);
    };
    request.payload = object;
    request
}

/// The field by which an update on the collection may name its object, in place of the id.
pub fn natural_key<'p>(create: &Payload, update: &'p Payload, read: &Payload) -> Option<&'p Field> {
    let required = |payload: &Payload, name| payload.field(name).is_some_and(|it| it.required);
    let mut names = NATURAL_KEYS.split_ascii_whitespace();
    let name = names
        .find(|it| required(create, it) && required(update, it) && read.field(it).is_some())?;
    update.field(name)
}

/// How many of create's fields an update can change.
fn reach(create: &Payload, update: &Update) -> usize {
    if update.request.is_opaque() {
        create.fields.len()
    } else {
        create.shared(&update.request.payload)
    }
}

/// The nested list that a PATCH says it edits, where another update has the same schema and does
/// not say so.
fn only_subject<'u>(context: &Context, patch: &Update, whole: &'u Update) -> Option<&'u Field> {
    let payload = &whole.request.payload;
    if patch.operation.method != Method::Patch
        || patch.request.payload.shape.origin != payload.shape.origin
    {
        return None;
    }
    let shapes = &context.shapes;
    payload.fields.iter().find(|field| {
        let names_it = |update: &Update| {
            purpose(update.operation)
                .words()
                .any(|word| word == fold(&field.name))
        };
        shapes.element(&shapes.of(field)).is_record() && names_it(patch) && !names_it(whole)
    })
}

/// The fields in a sentence such as "The only fields that can be modified are: a, b and c".
fn only_fields(update: &Operation, fields: &[Field]) -> Option<Vec<Rc<str>>> {
    let sentences = update.description.split(". ").map(Prose::new);
    let mut lists = sentences.filter(|it| ONLY_FIELDS.iter().all(|words| it.has(words)));
    lists.find_map(|sentence| {
        let is_lead = |word: &&str| !matches!(*word, "are" | "following");
        let is_listed = |field: &&Field| {
            let mut listed = sentence.words().skip_while(is_lead);
            listed.any(|it| it.eq_ignore_ascii_case(&field.field))
        };
        let named = fields.iter().filter(is_listed);
        let names: Vec<_> = named.map(|it| Rc::clone(&it.name)).collect();
        (names.len() > 1).then_some(names)
    })
}

pub fn all_optional<'a>(payload: &Payload<'a>) -> Payload<'a> {
    let mut payload = payload.clone();
    for field in &mut payload.fields {
        field.required = false;
    }
    payload
}
