//! Finds the object inside a request or an answer: envelopes, JSON:API, and the array of a list.

mod listing;
mod request;
use std::rc::Rc;

use tfgen_runtime::rest::model::Encoding;

use super::context::Context;
use super::shape::{Field, Form, Shape, Source};
use crate::spec::{Content, Operation, Status};
use crate::words::{among, fold, singular, snake};

/// Keys that commonly hold an envelope's payload.
const ENVELOPES: &str =
    "data result response payload item resource object entity record body content";
/// Keys that speak of the answer, not of the object.
const TRIMMINGS: &str = "success ok errors error messages message warnings warning meta links included status code \
    status_code request_id time took usage jsonapi result_info pagination paging timestamp api_version trace_id msg";

/// The object in a body.
#[derive(Clone, Debug, Default)]
pub struct Payload<'a> {
    /// Where it lies in the body.
    pub pointer: String,
    pub shape: Rc<Shape<'a>>,
    /// Its fields, with JSON:API's attributes and relationships brought to the top.
    pub fields: Vec<Field>,
    /// The envelope's other fields, as `../name`.
    pub siblings: Vec<Field>,
    pub json_api: bool,
}

impl Payload<'_> {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| &*field.name == name)
    }

    /// Whether both are the same kind of object: by schema, or else by having nearly the same fields.
    pub fn is_like(&self, other: &Payload) -> bool {
        let most = self.fields.len().max(other.fields.len());
        (self.shape.origin.is_some() && self.shape.origin == other.shape.origin)
            || (most > 1 && shared(&self.fields, &other.fields) * 10 >= most * 7)
    }
}

/// How many fields have the same name in both.
pub fn shared(a: &[Field], b: &[Field]) -> usize {
    let names: std::collections::HashSet<_> = b.iter().map(|field| fold(&field.name)).collect();
    a.iter()
        .filter(|field| names.contains(&fold(&field.name)))
        .count()
}

#[derive(Clone, Debug, Default)]
pub struct Request<'a> {
    pub payload: Payload<'a>,
    pub encoding: Encoding,
    pub content_type: Option<String>,
    /// The whole body as one field, for when it is not an object.
    pub whole: Option<Field>,
}

impl Request<'_> {
    /// There is a body, and it is not an object with known fields.
    pub fn is_opaque(&self) -> bool {
        self.encoding != Encoding::Empty && self.payload.fields.is_empty()
    }
}

/// The array in a list's answer.
#[derive(Clone, Debug, Default)]
pub struct Listing<'a> {
    pub items: String,
    pub element: Payload<'a>,
    /// The whole answer.
    pub whole: Rc<Shape<'a>>,
}

fn is_json(media_type: &str) -> bool {
    media_type.ends_with("json") && !media_type.contains("ndjson") || media_type == "*/*"
}

impl<'a> Context<'a> {
    /// The bodies of an operation's successful answers.
    fn answers(operation: &Operation) -> impl Iterator<Item = &Content> {
        let declared = operation
            .responses
            .iter()
            .any(|response| response.status.is_success());
        let is_good = move |status: Status| {
            if declared {
                status.is_success()
            } else {
                status == Status::Default
            }
        };
        operation
            .responses
            .iter()
            .filter(move |response| is_good(response.status))
            .flat_map(|response| &response.content)
    }

    /// The whole JSON answer, if it is described.
    pub fn answer(&self, operation: &Operation) -> Option<Rc<Shape<'a>>> {
        let described = Self::answers(operation).filter(|content| is_json(&content.media_type));
        let shape = self.shapes.flat(&Source::Schema(
            described.filter_map(|content| content.schema).next()?,
        ));
        let only_default = !operation
            .responses
            .iter()
            .any(|response| response.status.is_success());
        let is_error = only_default && shape.name.to_ascii_lowercase().contains("error");
        (!is_error && shape.format != "binary").then_some(shape)
    }

    /// The media type of an answer that is declared, and never JSON.
    pub fn foreign_answer(&self, operation: &'a Operation) -> Option<&'a str> {
        let is_file = |content: &Content| {
            content
                .schema
                .is_some_and(|id| self.shapes.schema(id).format == "binary")
        };
        let has_json = Self::answers(operation)
            .any(|content| is_json(&content.media_type) && !is_file(content));
        Self::answers(operation)
            .next()
            .filter(|_| !has_json)
            .map(|content| content.media_type.as_str())
    }

    /// The object in an answer. `written` are the top-level fields of the request that makes it, if any.
    pub fn response(&self, operation: &Operation, noun: &str, written: &[Field]) -> Payload<'a> {
        let mut payload = self.payload(String::new(), self.answer(operation).unwrap_or_default());
        // Two levels allow for `{"data": {"widget": …}}`.
        for _ in 0..2 {
            let Some(envelope) = self.envelope(&payload, noun, written).cloned() else {
                break;
            };
            payload = self.enter(&payload, &envelope);
        }
        payload
    }

    /// The object in the answer to a write, which may lie where a read has it.
    pub fn response_like(
        &self,
        operation: &Operation,
        noun: &str,
        read: &Payload<'a>,
    ) -> Payload<'a> {
        let outer = self.payload(String::new(), self.answer(operation).unwrap_or_default());
        let holds_object = |field: &&Field| {
            field.pointer() == read.pointer
                || (read.shape.origin.is_some()
                    && self.shapes.flat(&field.source).origin == read.shape.origin)
        };
        let mut payload = match outer.fields.iter().find(holds_object) {
            _ if outer.is_like(read) => outer.clone(),
            Some(envelope) => self.enter(&outer, envelope),
            None => self.response(operation, noun, &[]),
        };
        if payload.shape.form == Form::Array && self.shapes.element(&payload.shape).is_record() {
            payload = self.payload(
                format!("{}/0", payload.pointer),
                self.shapes.element(&payload.shape),
            );
        }
        payload
    }

    fn envelope<'p>(
        &self,
        outer: &'p Payload<'a>,
        noun: &str,
        written: &[Field],
    ) -> Option<&'p Field> {
        if outer.json_api {
            return None;
        }
        if outer
            .fields
            .iter()
            .any(|field| among(&field.name, "id uuid name"))
        {
            // With a key of its own it is the object, unless all that was written lies inside.
            let holds_written = |field: &&Field| {
                among(&field.name, ENVELOPES)
                    && shared(written, &self.shapes.flat(&field.source).fields) > 0
            };
            return outer
                .fields
                .iter()
                .find(holds_written)
                .filter(|_| shared(written, &outer.fields) == 0);
        }
        let substance: Vec<_> = outer
            .fields
            .iter()
            .filter(|field| !among(&field.name, TRIMMINGS))
            .collect();
        substance.iter().copied().find(|field| {
            let inner = self.shapes.flat(&field.source);
            let is_usual = among(&field.name, ENVELOPES);
            let (name, noun) = (fold(&field.name), fold(noun));
            let is_named =
                !noun.is_empty() && (name.ends_with(&singular(&noun)) || noun.ends_with(&name));
            let is_written = written.iter().any(|other| other.name == field.name);
            if !inner.is_record() {
                let has_trimmings = substance.len() < outer.fields.len() || inner.is_vague();
                return is_usual && substance.len() == 1 && !is_written && has_trimmings;
            }
            let has_key = inner
                .fields
                .iter()
                .any(|field| among(&field.name, "id uuid name attributes"));
            let only_objects = || {
                substance
                    .iter()
                    .all(|other| !self.shapes.of(other).form.is_scalar())
            };
            // `data` beside one object of another kind, such as its permissions.
            let is_paired = &*field.name == "data"
                && substance.len() == 2
                && substance.iter().all(|other| {
                    let other = self.shapes.flat(&other.source);
                    other.is_record() && other.field("name").is_none()
                });
            if is_paired {
                true
            } else if is_written {
                (is_usual || is_named) && (substance.len() == 1 || has_key)
            } else {
                shared(written, &inner.fields) > shared(written, &outer.fields)
                    || (substance.len() == 1 && (is_usual || is_named || has_key))
                    || ((is_usual || is_named)
                        && has_key
                        && only_objects()
                        && shared(written, &outer.fields) == 0)
            }
        })
    }

    fn enter(&self, outer: &Payload<'a>, envelope: &Field) -> Payload<'a> {
        let mut inner = self.payload(
            format!("{}{}", outer.pointer, envelope.pointer()),
            self.shapes.flat(&envelope.source),
        );
        for field in outer
            .fields
            .iter()
            .filter(|field| field.field != envelope.field && !field.field.starts_with(['/', '.']))
        {
            let sibling = Field {
                field: format!("../{}", field.field).into(),
                ..field.clone()
            };
            // An id beside an object that has none is that object's.
            let is_its_id =
                &*field.name == "id" && inner.shape.is_record() && inner.field("id").is_none();
            if is_its_id {
                &mut inner.fields
            } else {
                &mut inner.siblings
            }
            .push(sibling);
        }
        inner
    }

    pub fn payload(&self, pointer: String, shape: Rc<Shape<'a>>) -> Payload<'a> {
        let part = |name| {
            shape
                .field(name)
                .map(|field| (field, self.shapes.flat(&field.source)))
                .filter(|(_, part)| part.is_record())
        };
        let json_api = (part("attributes").is_some() || part("relationships").is_some())
            && (shape.field("type").is_some() || pointer == "/data")
            && shape
                .fields
                .iter()
                .all(|field| among(&field.name, "id type attributes relationships links meta"));
        if !json_api {
            let fields = if shape.form == Form::Object {
                shape.fields.to_vec()
            } else {
                Vec::new()
            };
            return Payload {
                pointer,
                fields,
                shape,
                ..Payload::default()
            };
        }
        let mut fields: Vec<_> = shape.field("id").into_iter().cloned().collect();
        fields.extend(shape.field("type").map(|field| Field {
            name: "resource_type".into(),
            required: true,
            ..field.clone()
        }));
        match part("attributes") {
            Some((outer, attributes)) => fields.extend(
                attributes
                    .fields
                    .iter()
                    .map(|field| field.under(&outer.pointer())),
            ),
            None => fields.extend(shape.field("attributes").cloned()),
        }
        for (outer, relationships) in part("relationships").iter() {
            for link in relationships.fields.iter() {
                let Some(data) = self.shapes.flat(&link.source).field("data").cloned() else {
                    continue;
                };
                let data = data.under(&link.under(&outer.pointer()).pointer());
                fields.push(Field {
                    name: Rc::clone(&link.name),
                    required: link.required && outer.required,
                    ..data
                });
            }
        }
        Payload {
            pointer,
            shape,
            fields,
            siblings: Vec::new(),
            json_api,
        }
    }
}

/// A parameter as a field, so that it can become an attribute.
pub fn parameter_field(parameter: &crate::spec::Parameter) -> Field {
    let name = snake(&parameter.name);
    let is_header = parameter.location == crate::spec::Location::Header;
    let name = name
        .strip_prefix("x_")
        .filter(|rest| is_header && !rest.starts_with(char::is_numeric))
        .unwrap_or(&name);
    Field {
        name: name.into(),
        field: name.into(),
        source: Source::Schema(parameter.schema),
        required: parameter.required,
    }
}
