//! Finds the object inside a request or an answer: envelopes, JSON:API, and the array of a list.

use std::rc::Rc;

use tfgen_runtime::rest::model::Encoding;

use super::context::Context;
use super::shape::{Field, Form, Shape, Source};
use super::words::{among, fold, has_word, singular, snake};
use crate::spec::{Content, Method, Operation, Status};

/// Keys that commonly hold an envelope's payload.
const ENVELOPES: &str =
    "data result response payload item resource object entity record body content";
/// Keys that commonly hold a page of a list.
const PAGES: &str = "data result results items values value entries records elements content list resources objects \
    hits rows nodes keys members";
/// Keys that speak of the answer, not of the object.
const TRIMMINGS: &str = "success ok errors error messages message warnings warning meta links included status code \
    status_code request_id time took usage jsonapi result_info pagination paging timestamp api_version trace_id msg";
/// Words in the names of fields that speak of a page.
const PAGE_WORDS: &str = "total count page pages next previous prev cursor offset limit more size start end uri url \
    href self object kind first last token continue incomplete truncated metadata skip marker paging pagination";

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
        if outer.json_api
            || outer
                .fields
                .iter()
                .any(|field| among(&field.name, "id uuid name"))
        {
            return None;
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
            if is_written {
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
        let others = outer
            .fields
            .iter()
            .filter(|field| field.field != envelope.field);
        let siblings = others.filter(|field| !field.field.starts_with('/'));
        Payload {
            siblings: siblings
                .map(|field| Field {
                    field: format!("../{}", field.field).into(),
                    ..field.clone()
                })
                .collect(),
            ..self.payload(
                format!("{}{}", outer.pointer, envelope.pointer()),
                self.shapes.flat(&envelope.source),
            )
        }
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

    /// A request's whole body, or why it cannot be sent.
    pub fn request(&self, operation: &Operation) -> Result<Request<'a>, String> {
        let empty = Request {
            encoding: Encoding::Empty,
            ..Request::default()
        };
        let Some(body) = &operation.body else {
            return Ok(empty);
        };
        let usable = body
            .content
            .iter()
            .filter_map(|content| Some((self.encoding(content)?, content)));
        let Some(((_, mut encoding), content)) = usable.min_by_key(|((rank, _), _)| *rank) else {
            return Err(format!(
                "`{operation}` takes `{}`, which tfgen cannot write",
                body.content[0].media_type
            ));
        };
        let shape = content
            .schema
            .map_or_else(Rc::default, |id| self.shapes.flat(&Source::Schema(id)));
        let mut payload = self.payload(String::new(), shape);
        if encoding == Encoding::JsonPatch {
            payload = Payload::default();
        }
        let is_file = |field: &Field| {
            let shape = self.shapes.of(field);
            encoding == Encoding::Multipart
                && (shape.format == "binary" || self.shapes.element(&shape).format == "binary")
        };
        let (files, fields): (Vec<_>, Vec<_>) = payload.fields.into_iter().partition(is_file);
        if files.iter().any(|file| file.required) || (!files.is_empty() && fields.is_empty()) {
            return Err(format!("`{operation}` uploads a file"));
        }
        payload.fields = fields;
        if matches!(encoding, Encoding::Form | Encoding::Multipart) && payload.fields.is_empty() {
            return Ok(empty);
        }
        if encoding == Encoding::Form
            && payload
                .fields
                .iter()
                .any(|field| self.shapes.of(field).form == Form::Object)
        {
            encoding = Encoding::DeepForm;
        }
        let is_usual = !matches!(encoding, Encoding::Json | Encoding::Bare)
            || among(&content.media_type, "application/json */*");
        let whole = content
            .schema
            .map(|id| Field::new("body", Source::Schema(id), true));
        Ok(Request {
            payload,
            encoding,
            whole,
            content_type: (!is_usual).then(|| content.media_type.clone()),
        })
    }

    /// How to write a media type, and its rank among those that could be chosen.
    fn encoding(&self, content: &Content) -> Option<(u8, Encoding)> {
        let shape = content
            .schema
            .map_or_else(Rc::default, |id| self.shapes.schema(id));
        Some(match content.media_type.as_str() {
            "application/json" | "application/vnd.api+json" => (0, Encoding::Json),
            "application/merge-patch+json" => (1, Encoding::MergePatch),
            "application/json-patch+json" if shape.is_record() => (2, Encoding::Json),
            "application/json-patch+json" => (3, Encoding::JsonPatch),
            other if is_json(other) => (2, Encoding::Json),
            "application/x-www-form-urlencoded" => (4, Encoding::Form),
            "multipart/form-data" => (5, Encoding::Multipart),
            other
                if other.starts_with("text/")
                    && shape.form == Form::String
                    && shape.format != "binary" =>
            {
                (6, Encoding::Bare)
            }
            _ => return None,
        })
        .map(|(rank, encoding)| {
            let element = self.shapes.element(&shape);
            let is_patch = shape.form == Form::Array
                && element.field("op").is_some()
                && element.field("path").is_some();
            (
                rank,
                if is_patch {
                    Encoding::JsonPatch
                } else {
                    encoding
                },
            )
        })
    }

    /// The request with its envelope taken off. `read` is the object that it writes, where that is known.
    pub fn unwrapped(&self, request: Request<'a>, noun: &str, read: &Payload<'a>) -> Request<'a> {
        let outer = &request.payload;
        let element = self.shapes.element(&outer.shape);
        if outer.shape.form == Form::Array
            && read.shape.is_record()
            && shared(&element.fields, &read.fields) > 0
        {
            return Request {
                payload: self.payload("/0".into(), element),
                ..request
            };
        }
        let is_envelope = |field: &&Field| {
            let inner = self.shapes.flat(&field.source);
            let is_usual = among(&field.name, ENVELOPES) || fold(&field.name) == fold(noun);
            inner.is_record()
                && read.field(&field.name).is_none()
                && (field.pointer() == read.pointer
                    || (is_usual && outer.fields.len() == 1)
                    || (is_usual
                        && shared(&inner.fields, &read.fields)
                            > shared(&outer.fields, &read.fields))
                    || (inner.origin.is_some()
                        && inner.origin == read.shape.origin
                        && shared(&outer.fields, &read.fields) == 0))
        };
        match outer
            .fields
            .iter()
            .find(is_envelope)
            .filter(|_| !outer.json_api)
        {
            Some(envelope) => Request {
                payload: self.enter(outer, envelope),
                ..request.clone()
            },
            None => request,
        }
    }

    /// The list in an operation's answer, if that is what the answer is.
    pub fn listing(&self, operation: &'a Operation) -> Option<Listing<'a>> {
        let whole = self.answer(operation)?;
        let route = self.routes.of(operation);
        let is_collection =
            self.routes.items_of(route).next().is_some() || operation.method == Method::Post;
        let (items, array) =
            self.array_in(&whole, &route.noun(), is_collection && !route.is_item(), 2)?;
        let mut element = self.payload(String::new(), self.shapes.element(&array));
        if let [only] = &element.fields[..]
            && (fold(&only.name) == fold(&route.noun()) || among(&only.name, "data node"))
            && self.shapes.flat(&only.source).is_record()
        {
            element = self.enter(&element, only);
        }
        Some(Listing {
            items,
            element,
            whole,
        })
    }

    fn array_in(
        &self,
        shape: &Rc<Shape<'a>>,
        noun: &str,
        is_collection: bool,
        depth: u8,
    ) -> Option<(String, Rc<Shape<'a>>)> {
        if shape.form == Form::Array {
            return Some((String::new(), Rc::clone(shape)));
        }
        if depth == 0 || shape.field("id").is_some() {
            return None;
        }
        let is_trimming = |field: &Field| among(&field.name, TRIMMINGS);
        let is_named = |field: &Field| {
            fold(&singular(&field.name)).ends_with(&fold(noun))
                || noun.ends_with(&singular(&field.name))
        };
        let is_array = |field: &Field| self.shapes.flat(&field.source).form == Form::Array;
        let substance: Vec<_> = shape
            .fields
            .iter()
            .filter(|field| {
                is_named(field) && is_array(field)
                    || !is_trimming(field)
                        && (is_array(field) || !has_word(&field.name, PAGE_WORDS))
            })
            .collect();
        let arrays = || substance.iter().copied().filter(|field| is_array(field));
        let chosen = match substance[..] {
            [only]
                if is_array(only)
                    || among(&only.name, ENVELOPES)
                    || among(&only.name, "embedded") =>
            {
                Some(only)
            }
            _ if is_collection || substance.len() <= 2 && shape.fields.len() > substance.len() => {
                let usual = arrays()
                    .find(|field| among(&field.name, PAGES))
                    .or_else(|| arrays().find(|field| is_named(field)));
                usual.or_else(|| {
                    arrays()
                        .next()
                        .filter(|_| is_collection && arrays().count() == 1 && substance.len() <= 3)
                })
            }
            _ => None,
        }?;
        let (pointer, array) = self.array_in(
            &self.shapes.flat(&chosen.source),
            noun,
            is_collection,
            depth - 1,
        )?;
        Some((format!("{}{pointer}", chosen.pointer()), array))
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
