//! Which field of a body, if any, only wraps the object.

use super::{Payload, Request};
use crate::infer::shape::{Field, Form, Shapes, shared};
use crate::infer::vocabulary::{ENVELOPES, METADATA, OBJECT_MARKS};
use crate::words::{among, fold, singular};

/// The field of an answer that holds the object. `written` is what a request gave it.
pub(super) fn answer_envelope<'a, 'p>(
    shapes: &Shapes<'a>,
    outer: &'p Payload<'a>,
    noun: &str,
    written: &[Field],
) -> Option<&'p Field> {
    if outer.json_api {
        return None;
    }
    let answer = Answer {
        shapes,
        outer,
        content: outer
            .fields
            .iter()
            .filter(|it| !among(&it.name, METADATA))
            .collect(),
        noun: fold(noun),
        written,
    };
    // With a key of its own it is the object, unless all that was written lies inside.
    if outer.fields.iter().any(|it| among(&it.name, OBJECT_MARKS)) {
        return outer.fields.iter().find(|it| answer.holds_all_written(it));
    }
    answer
        .content
        .iter()
        .copied()
        .find(|it| answer.is_envelope(it))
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
    let is_envelope = |field: &&Field| is_request_envelope(shapes, field, outer, noun, read);
    if is_batch {
        request.payload = Payload::new(shapes, "/0".into(), element);
    } else if !outer.json_api
        && let Some(envelope) = outer.fields.iter().find(is_envelope)
    {
        request.payload = enter(shapes, outer, envelope);
    }
    request
}

fn is_request_envelope(
    shapes: &Shapes,
    field: &Field,
    outer: &Payload,
    noun: &str,
    read: &Payload,
) -> bool {
    let inner = shapes.flat_of(field);
    if !inner.is_record() || read.field(&field.name).is_some() {
        return false;
    }
    let is_usual = among(&field.name, ENVELOPES) || fold(&field.name) == fold(noun);
    let holds_more = || shared(&inner.fields, &read.fields) > outer.shared(read);
    field.pointer() == read.pointer
        || (is_usual && (outer.fields.len() == 1 || holds_more()))
        || (inner.has_origin_of(&read.shape) && outer.shared(read) == 0)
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

/// An answer that may be an envelope.
struct Answer<'a, 'p, 's> {
    shapes: &'s Shapes<'a>,
    outer: &'p Payload<'a>,
    /// Its fields, less the metadata.
    content: Vec<&'p Field>,
    /// Folded.
    noun: String,
    written: &'s [Field],
}

impl Answer<'_, '_, '_> {
    fn holds_all_written(&self, field: &Field) -> bool {
        among(&field.name, ENVELOPES)
            && shared(self.written, &self.shapes.flat_of(field).fields) > 0
            && shared(self.written, &self.outer.fields) == 0
    }

    fn is_envelope(&self, field: &Field) -> bool {
        let inner = self.shapes.flat_of(field);
        let is_usual = among(&field.name, ENVELOPES);
        let is_alone = self.content.len() == 1;
        let is_written = self.written.iter().any(|other| other.name == field.name);
        if !inner.is_record() {
            let has_metadata = self.content.len() < self.outer.fields.len();
            return is_usual && is_alone && !is_written && (has_metadata || inner.is_vague());
        }
        if &*field.name == "data" && self.is_pair_of_objects() {
            return true;
        }
        let is_named = is_usual || self.is_named_by_noun(field);
        let has_key = inner
            .fields
            .iter()
            .any(|it| among(&it.name, OBJECT_MARKS) || &*it.name == "attributes");
        if is_written {
            return is_named && (is_alone || has_key);
        }
        let written_outside = shared(self.written, &self.outer.fields);
        shared(self.written, &inner.fields) > written_outside
            || (is_alone && (is_named || has_key))
            || (is_named && has_key && !self.has_scalars() && written_outside == 0)
    }

    fn is_named_by_noun(&self, field: &Field) -> bool {
        let name = fold(&field.name);
        !self.noun.is_empty()
            && (name.ends_with(&singular(&self.noun)) || self.noun.ends_with(&name))
    }

    /// As where `data` has one object of another kind beside it, such as its permissions.
    fn is_pair_of_objects(&self) -> bool {
        let is_nameless_object = |field: &&Field| {
            let shape = self.shapes.flat_of(field);
            shape.is_record() && shape.field("name").is_none()
        };
        self.content.len() == 2 && self.content.iter().all(is_nameless_object)
    }

    fn has_scalars(&self) -> bool {
        self.content
            .iter()
            .any(|it| self.shapes.of(it).form.is_scalar())
    }
}
