//! An operation's successful answer, and the object in it.

use std::rc::Rc;

use super::envelope::{answer_envelope, enter};
use super::list_of_one::only_element;
use super::marked::marked;
use super::{Payload, is_json};
use crate::infer::operation::successes;
use crate::infer::shape::{Field, Form, Shape, Shapes, Source};
use crate::spec::{Api, Content, Operation, Response, Status};

/// The whole JSON answer, if it is described.
pub fn answer<'a>(shapes: &Shapes<'a>, operation: &Operation) -> Option<Rc<Shape<'a>>> {
    let mut json = bodies(operation).filter(|content| is_json(&content.media_type));
    let shape = shapes.flat(&Source::Schema(json.find_map(|content| content.schema)?));
    let only_default = successes(operation).next().is_none();
    let is_error = only_default && shape.name.to_ascii_lowercase().contains("error");
    (!is_error && shape.format != "binary").then_some(shape)
}

/// The media type of an answer that is declared, and never JSON.
pub fn non_json_answer<'a>(shapes: &Shapes, operation: &'a Operation) -> Option<&'a str> {
    let is_file = |id| shapes.schema(id).format == "binary";
    if bodies(operation).any(|it| is_json(&it.media_type) && !it.schema.is_some_and(is_file)) {
        return None;
    }
    Some(&bodies(operation).next()?.media_type)
}

/// The `Accept` that gets the answer that is read, which is `None` for plain JSON; or nothing, if no
/// answer is described.
pub fn accept(operation: &Operation) -> Option<Option<String>> {
    let json = || bodies(operation).filter(|it| is_json(&it.media_type));
    let read =
        (json().find(|it| it.schema.is_some()).or(json().next())).or(bodies(operation).next())?;
    let is_plain = |it: &Content| {
        (it.media_type == "application/json" && it.distinctions().next().is_none())
            || it.media_type.contains('*')
    };
    let is_also_plain = json().any(|it| is_plain(it) && it.schema == read.schema);
    if is_plain(read) || is_also_plain || read.is_doubtful() {
        return Some(None);
    }
    let named = read.spelled();
    // Its errors may well be JSON.
    Some(Some(match is_json(&read.media_type) {
        true => named,
        false => format!("{named}, application/json;q=0.9"),
    }))
}

/// What most operations that describe an answer ask for. A server that insists on it does so for the
/// others too.
pub fn usual_accept(api: &Api) -> Option<String> {
    let mut all = Vec::from_iter(api.operations.iter().filter_map(accept));
    all.sort();
    let middle = all.get(all.len() / 2)?;
    let is_usual = all.iter().filter(|it| *it == middle).count() * 2 > all.len();
    middle.clone().filter(|_| is_usual)
}

/// The object in an answer. `written` are the top-level fields of the request that makes it, if
/// any.
pub fn response<'a>(
    shapes: &Shapes<'a>,
    operation: &Operation,
    noun: &str,
    written: &[Field],
) -> Payload<'a> {
    let mut payload = Payload::whole(shapes, answer(shapes, operation).unwrap_or_default());
    // Two levels allow for `{"data": {"widget": …}}`.
    for _ in 0..2 {
        let Some(envelope) = answer_envelope(shapes, &payload, noun, written) else {
            break;
        };
        payload = enter(shapes, &payload, envelope);
    }
    payload
}

/// The object in the answer to a write, which may lie where a read has it.
pub fn response_like<'a>(
    shapes: &Shapes<'a>,
    operation: &Operation,
    noun: &str,
    read: &Payload<'a>,
) -> Payload<'a> {
    let outer = Payload::whole(shapes, answer(shapes, operation).unwrap_or_default());
    if let Some(object) = read.entity.and_then(|it| marked(shapes, &outer, it)) {
        return object;
    }
    if read.is_in_array()
        && let Some(element) = only_element(shapes, &outer, &read.fields)
    {
        return element;
    }
    let holds_object = |field: &&Field| {
        field.pointer() == read.pointer || shapes.flat_of(field).has_origin_of(&read.shape)
    };
    let payload = if outer.is_like(read) {
        outer
    } else if let Some(envelope) = outer.fields.iter().find(holds_object) {
        enter(shapes, &outer, envelope)
    } else {
        response(shapes, operation, noun, &[])
    };
    if payload.shape.form == Form::Array && shapes.element(&payload.shape).is_record() {
        return payload.first_element(shapes);
    }
    payload
}

/// The bodies of the successful answers, or of the default one where no success is declared.
fn bodies(operation: &Operation) -> impl Iterator<Item = &Content> {
    let only_default = successes(operation).next().is_none();
    let is_good = move |it: &&Response| {
        it.status.is_success() || (only_default && it.status == Status::Default)
    };
    operation
        .responses
        .iter()
        .filter(is_good)
        .flat_map(|it| &it.content)
}
