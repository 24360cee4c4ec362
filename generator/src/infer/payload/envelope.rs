//! Which field of a body, if any, only wraps the object.

use super::{Payload, Request, request};
use crate::infer::shape::{Field, Form, Shapes, shared};
use crate::infer::vocabulary::{ENVELOPES, METADATA, OBJECT_MARKS};
use crate::report::Diagnostic;
use crate::spec::Operation;
use crate::words::{among, fold, singular};

/// The field of an answer that holds the object. `written` is what a request gave it.
pub(super) fn answer_envelope<'p>(
    shapes: &Shapes,
    outer: &'p Payload,
    noun: &str,
    written: &[Field],
) -> Option<&'p Field> {
    if outer.json_api {
        return None;
    }
    // With a key of its own it is the object, unless all that was written lies inside.
    if outer.fields.iter().any(|it| among(&it.name, OBJECT_MARKS)) {
        return outer.fields.iter().find(|field| {
            among(&field.name, ENVELOPES)
                && shared(written, &shapes.flat_of(field).fields) > 0
                && shared(written, &outer.fields) == 0
        });
    }
    let is_content = |field: &&Field| !among(&field.name, METADATA);
    let content: Vec<_> = outer.fields.iter().filter(is_content).collect();
    let is_alone = content.len() == 1;
    let has_scalars = || content.iter().any(|it| shapes.of(it).form.is_scalar());
    content.iter().copied().find(|field| {
        let inner = shapes.flat_of(field);
        let is_usual = among(&field.name, ENVELOPES);
        let is_written = written.iter().any(|other| other.name == field.name);
        if !inner.is_record() {
            let has_metadata = content.len() < outer.fields.len();
            return is_usual && is_alone && !is_written && (has_metadata || inner.is_vague());
        }
        if &*field.name == "data" && is_pair_of_objects(shapes, &content) {
            return true;
        }
        let is_named = is_usual || is_named_by_noun(field, noun);
        let is_key = |it: &Field| among(&it.name, OBJECT_MARKS) || &*it.name == "attributes";
        let has_key = inner.fields.iter().any(is_key);
        if is_written {
            return is_named && (is_alone || has_key);
        }
        let written_outside = shared(written, &outer.fields);
        shared(written, &inner.fields) > written_outside
            || (is_alone && (is_named || has_key))
            || (is_named && has_key && !has_scalars() && written_outside == 0)
    })
}

fn is_named_by_noun(field: &Field, noun: &str) -> bool {
    let (name, noun) = (fold(&field.name), fold(noun));
    !noun.is_empty() && (name.ends_with(&singular(&noun)) || noun.ends_with(&name))
}

/// As where `data` has one object of another kind beside it, such as its permissions.
fn is_pair_of_objects(shapes: &Shapes, content: &[&Field]) -> bool {
    let is_nameless_object = |field: &&Field| {
        let shape = shapes.flat_of(field);
        shape.is_record() && shape.field("name").is_none()
    };
    content.len() == 2 && content.iter().all(is_nameless_object)
}

/// An operation's request, [`unwrapped`].
pub fn request_like<'a>(
    shapes: &Shapes<'a>,
    operation: &Operation,
    noun: &str,
    read: &Payload<'a>,
) -> Result<Request<'a>, Diagnostic> {
    Ok(unwrapped(shapes, request(shapes, operation)?, noun, read))
}

/// The request with its envelope taken off. `read` is the object that it writes, where that is
/// known.
pub fn unwrapped<'a>(
    shapes: &Shapes<'a>,
    mut request: Request<'a>,
    noun: &str,
    read: &Payload<'a>,
) -> Request<'a> {
    let outer = &request.payload;
    let element = shapes.element(&outer.shape);
    let is_batch = outer.shape.form == Form::Array
        && read.shape.is_record()
        && shared(&element.fields, &read.fields) > 0;
    let is_envelope = |field: &&Field| {
        let inner = shapes.flat_of(field);
        if !inner.is_record() || read.field(&field.name).is_some() {
            return false;
        }
        let is_usual = among(&field.name, ENVELOPES) || fold(&field.name) == fold(noun);
        let holds_more = || shared(&inner.fields, &read.fields) > outer.shared(read);
        field.pointer() == read.pointer
            || (is_usual && (outer.fields.len() == 1 || holds_more()))
            || (inner.has_origin_of(&read.shape) && outer.shared(read) == 0)
    };
    if is_batch {
        request.payload = Payload::new(shapes, "/0".into(), element);
    } else if !outer.json_api
        && let Some(envelope) = outer.fields.iter().find(is_envelope)
    {
        request.payload = enter(shapes, outer, envelope);
    }
    request
}

/// The payload inside an envelope, whose other fields become its siblings.
pub(super) fn enter<'a>(shapes: &Shapes<'a>, outer: &Payload<'a>, envelope: &Field) -> Payload<'a> {
    let pointer = format!("{}{}", outer.pointer, envelope.pointer());
    let mut inner = Payload::new(shapes, pointer, shapes.flat_of(envelope));
    for field in &outer.fields {
        if field.field == envelope.field || field.field.starts_with(['/', '.']) {
            continue;
        }
        let sibling = Field {
            field: format!("../{}", field.field).into(),
            ..field.clone()
        };
        // An id beside an object that has none is that object's.
        if &*field.name == "id" && inner.shape.is_record() && inner.field("id").is_none() {
            inner.fields.push(sibling);
        } else {
            inner.siblings.push(sibling);
        }
    }
    inner
}
