//! Writes answers in the shape that the description declares.

mod envelope;
mod refusal;

use axum::http::header::LOCATION;
use serde_json::{Value as Json, json};
use tfgen_generator::spec::Type;
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::resolved::{Call, Field, Node, Phase, Poll, Status};
use tfgen_runtime::rest::vocabulary::Words;

pub(super) use refusal::Refusal;

use super::http::{self, Answer};
use super::operations::json_content;
use super::routes::{Handler, Route, Verb};
use super::store::{Object, replace};
use crate::values::{Sampling, View, as_answered, at_rest, field_name, schema_of, typed};
use envelope::{best_place, present};

/// The keys under which a list says how many elements it has.
const COUNTS: Words = Words("count total total_count total_entries");

/// The body of a success, before it is fitted to its schema.
pub(super) struct Content<'a> {
    status: u16,
    /// Absent if the answer has no body.
    media_type: Option<&'a str>,
    schema: View<'a>,
    has_location: bool,
    body: Json,
}

impl<'a> Content<'a> {
    fn new(route: &Route<'a>, verb: Option<Verb>) -> Self {
        let favoured = match verb {
            Some(Verb::Create) => 201,
            Some(Verb::Delete) if route.described.is_none() => 204,
            _ => 200,
        };
        let success = route.described.and_then(|it| it.success(favoured));
        let status = success.map_or(favoured, |it| it.0);
        let content = success.and_then(|(_, it)| json_content(it).or(it.content.first()));
        // A read whose answer is not described still shows its object.
        let is_open =
            success.is_none() || matches!(verb, Some(Verb::Read | Verb::Lookup | Verb::List));
        let media_type = content
            .map(|it| it.media_type.as_str())
            .or(is_open.then_some("*/*"));
        let mut headers = success.iter().flat_map(|it| &it.1.headers);
        Self {
            status,
            media_type: if status == 204 { None } else { media_type },
            schema: route.view(content.and_then(|it| it.schema)),
            has_location: headers.any(|it| it.eq_ignore_ascii_case("location")),
            body: json!({}),
        }
    }

    /// An answer that shows `object`.
    pub fn of(route: &Route<'a>, handler: &Handler, object: &Object) -> Self {
        let mut content = Self::new(route, Some(handler.verb));
        content.body = present(route, &content.schema, &handler.call, object);
        content
    }

    pub fn set(&mut self, field: &Field, json: Json) {
        replace(field, &mut self.body, json);
    }

    /// Makes up each scalar output of a type that is not a resource.
    fn invent_outputs(&mut self, root: &Node, call: &Call, seed: u64) {
        let outputs = root.declared().filter(|it| it.is_output());
        for node in outputs.filter(|it| it.model.kind.is_scalar()) {
            let field = node.read.under(&call.unwrap);
            let own = schema_of(node.shape());
            let view = self.schema.at(&field).unwrap_or_default().and(&own);
            let how = Sampling {
                name: &field_name(node),
                seed,
                unique: node.model.sensitive,
            };
            if let Some(json) = view.sample(how) {
                field.set(&mut self.body, json);
            }
        }
    }

    /// Fits the body to its schema. `location` is given only if the header is declared.
    pub fn answer(self, location: Option<String>) -> Answer {
        let fitted = || as_answered(&self.schema, &self.body);
        let mut answer = match self.media_type {
            None => http::answer(self.status, "", String::new()),
            Some(any) if any.contains('*') => http::json(self.status, &fitted()),
            Some(json) if json.ends_with("json") => {
                http::answer(self.status, json, fitted().to_string())
            }
            Some(other) => {
                http::answer(self.status, other, text_of(&self.body).unwrap_or_default())
            }
        };
        if let Some(location) = location.filter(|_| self.has_location) {
            http::set_header(&mut answer, LOCATION, &location);
        }
        answer
    }
}

pub(super) fn list(route: &Route<'_>, call: &Call, objects: &[&Object]) -> Answer {
    let mut content = Content::new(route, Some(Verb::List));
    let is_array = |view: &View<'_>| usize::from(view.below("*").is_some());
    let guess = call.items.clone().unwrap_or_default();
    let items = best_place(&content.schema, guess, &is_array);
    let element = content.schema.at(&items).and_then(|it| it.below("*"));
    let element = element.unwrap_or_default();
    let elements = objects.iter().map(|it| present(route, &element, call, it));
    content.set(&items, elements.collect());
    for (key, view) in content.schema.properties() {
        if COUNTS.contains(key) && view.kind() == Some(Type::Integer) {
            content.set(&Field::parse(key), objects.len().into());
        }
    }
    content.answer(None)
}

/// A slow operation, which is always over. `key` is that of the object that it worked on.
pub(super) fn operation(route: &Route<'_>, poll: &Poll, key: Option<&Json>) -> Answer {
    let mut content = Content::new(route, Some(Verb::Read));
    let status = &poll.status.field;
    let view = content.schema.at(status).unwrap_or_default();
    status.set(&mut content.body, ready(&poll.status, &view));
    if let Some((field, key)) = poll.id.as_ref().zip(key) {
        field.set(&mut content.body, key.clone());
    }
    content.answer(None)
}

/// The answer of an operation that touches no object: its example, or else made-up outputs.
pub(super) fn stateless(route: &Route<'_>, seed: u64) -> Answer {
    let mut content = Content::new(route, None);
    let success = route.described.and_then(|it| it.success(200));
    let items = route.caller.as_ref().and_then(|it| it.1.items.as_ref());
    if let Some(example) = success.and_then(|it| json_content(it.1)?.example()) {
        content.body = example;
        if let Some(elements) = items.and_then(|it| it.get(&content.body)?.as_array()) {
            let length = elements.len();
            set_counts(&mut content.body, length);
        }
    } else if let Some(items) = items {
        content.set(items, json!([]));
    } else if content.schema.kind() == Some(Type::Array) {
        content.body = json!([]);
    } else if let Some((entry, call)) = &route.caller {
        content.invent_outputs(&entry.root(), call, seed);
    }
    content.answer(None)
}

/// An example often shows a part of a list, which a provider would refuse as incomplete.
fn set_counts(envelope: &mut Json, length: usize) {
    for (key, value) in envelope.as_object_mut().into_iter().flatten() {
        if COUNTS.contains(key) && value.is_u64() {
            *value = length.into();
        }
        set_counts(value, length);
    }
}

/// A status that is neither pending nor failed.
pub(super) fn ready(status: &Status, view: &View<'_>) -> Json {
    let is_ready = |json: &&Json| status.phase(text_of(json).as_deref()) == Phase::Ready;
    let stated = status.model.ready.first().map(|it| typed(view, &json!(it)));
    let listed = || view.values().iter().find(is_ready).cloned();
    let at_rest = || at_rest(view).filter(|it| is_ready(&it));
    stated
        .or_else(at_rest)
        .or_else(listed)
        .unwrap_or(json!("ready"))
}
