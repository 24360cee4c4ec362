//! A request's body, and how to write it.

use std::rc::Rc;

use tfgen_runtime::rest::model::{Call, Encoding, Method};

use super::{Payload, form, is_json};
use crate::fail;
use crate::infer::shape::{Field, Form, Shape, Shapes, Source};
use crate::infer::vocabulary::ANSWER_OPTIONS;
use crate::report::Diagnostic;
use crate::spec::{Body, Content, Operation};
use crate::words::{fold, has_word};

#[derive(Clone, Debug, Default)]
pub struct Request<'a> {
    pub payload: Payload<'a>,
    pub encoding: Encoding,
    pub content_type: Option<String>,
    form: form::Fields,
    /// The whole body as one field, for when it is not an object.
    pub whole: Option<Field>,
}

impl Request<'_> {
    fn empty() -> Self {
        Self {
            encoding: Encoding::Empty,
            ..Self::default()
        }
    }

    /// The body is one file, `content`. Among several media types, the file's name decides.
    fn of_bytes<'a>(shapes: &Shapes<'a>, body: &Body) -> Request<'a> {
        let content = Field::named("content", Source::File, true);
        let content_type = match &body.content[..] {
            [only] if !only.media_type.contains('*') => Some(with_parameters(only)),
            _ => None,
        };
        Request {
            payload: Payload::whole(shapes, shapes.get(&Source::Fields([content].into()))),
            encoding: Encoding::Bytes,
            content_type,
            ..Request::default()
        }
    }

    /// There is a body, and it is not an object with known fields.
    pub fn is_opaque(&self) -> bool {
        self.encoding != Encoding::Empty && self.payload.fields.is_empty()
    }

    /// Whether it can carry a file.
    pub fn has_files(&self) -> bool {
        matches!(self.encoding, Encoding::Multipart | Encoding::Bytes)
    }

    /// The payload's fields and its envelope's, less those that only steer the answer.
    pub fn fields(&self) -> Vec<Field> {
        let siblings = self.payload.siblings.iter();
        let siblings = siblings.filter(|it| !has_word(&it.name, ANSWER_OPTIONS));
        let all = self.payload.fields.iter().chain(siblings);
        all.filter(|it| fold(&it.name) != "expand")
            .cloned()
            .collect()
    }

    /// Makes a call write its body in this way.
    pub fn apply(&self, call: &mut Call) {
        call.encoding = match (self.encoding, call.method) {
            // These send no body anyway, so the default will do.
            (Encoding::Empty, Method::Get | Method::Delete) => Encoding::Json,
            (encoding, _) => encoding,
        };
        call.content_type.clone_from(&self.content_type);
        call.styles.retain(|key, _| !key.starts_with("body."));
        call.styles.extend(self.form.styles.clone());
        call.part_types.clone_from(&self.form.part_types);
        call.wrap.clone_from(&self.payload.pointer);
    }
}

/// A request's whole body, or why it cannot be sent.
pub fn request<'a>(shapes: &Shapes<'a>, operation: &Operation) -> Result<Request<'a>, Diagnostic> {
    let Some(body) = &operation.body else {
        return Ok(Request::empty());
    };
    let usable = body
        .content
        .iter()
        .filter_map(|it| Some((encoding(shapes, it)?, it)));
    let Some(((_, mut encoding), content)) = usable.min_by_key(|((rank, _), _)| *rank) else {
        let media_type = &body.content[0].media_type;
        fail!(
            "request-body",
            "`{operation}` takes `{media_type}`, which tfgen cannot write"
        );
    };
    if encoding == Encoding::Bytes {
        return Ok(Request::of_bytes(shapes, body));
    }
    let whole = content
        .schema
        .map(|id| Field::named("body", Source::Schema(id), true));
    let shape = whole.as_ref().map(|it| shapes.flat_of(it));
    let mut payload = match encoding {
        Encoding::JsonPatch => Payload::default(),
        _ => Payload::whole(shapes, shape.unwrap_or_default()),
    };
    if encoding == Encoding::Multipart {
        let is_list = |it: &mut Field| shapes.element(&shapes.of(it)).is_file();
        let lists = Vec::from_iter(payload.fields.extract_if(.., is_list));
        let has_only_lists = !lists.is_empty() && payload.fields.is_empty();
        if has_only_lists || lists.iter().any(|it| it.required) {
            fail!("request-body", "`{operation}` uploads a list of files");
        }
    }
    if matches!(encoding, Encoding::Form | Encoding::Multipart) && payload.fields.is_empty() {
        return Ok(Request::empty());
    }
    let mut form = form::Fields::default();
    match encoding {
        Encoding::Form => (encoding, form) = form::url_encoded(shapes, content, &payload.fields),
        Encoding::Multipart => form = form::multipart(shapes, content, &payload.fields),
        _ => {}
    }
    Ok(Request {
        payload,
        encoding,
        content_type: content_type(encoding, content, body),
        form,
        whole,
    })
}

/// The media type of the `chosen` content, unless that is the encoding's usual one.
fn content_type(encoding: Encoding, chosen: &Content, body: &Body) -> Option<String> {
    let usual = match encoding {
        Encoding::Multipart => return None,
        Encoding::MergePatch => "application/merge-patch+json",
        Encoding::JsonPatch => "application/json-patch+json",
        Encoding::Form | Encoding::DeepForm => "application/x-www-form-urlencoded",
        _ => "application/json",
    };
    let mut all = body.content.iter();
    let own = all.find(|it| encoding == Encoding::JsonPatch && it.media_type == usual);
    let named = with_parameters(own.unwrap_or(chosen));
    let is_text = chosen.media_type == "text/*";
    match named {
        _ if is_text => Some("text/plain".into()),
        named => (named != usual && !named.contains('*')).then_some(named),
    }
}

/// Text is only ever written in UTF-8, so that is the charset to state.
fn with_parameters(content: &Content) -> String {
    let parameters = content
        .parameters
        .iter()
        .map(|it| match it.strip_prefix("charset=") {
            Some(charset) if !charset.eq_ignore_ascii_case("utf-8") => "charset=utf-8",
            _ => it,
        });
    Vec::from_iter([&*content.media_type].into_iter().chain(parameters)).join("; ")
}

/// A media type's rank among those that could be chosen, and how to write it.
fn encoding(shapes: &Shapes, content: &Content) -> Option<(i8, Encoding)> {
    let shape = content
        .schema
        .map_or_else(Rc::default, |id| shapes.schema(id));
    let is_text = shape.form == Form::String && shape.format != "binary";
    let needs_file = || {
        shape
            .fields
            .iter()
            .any(|it| it.required && shapes.of(it).is_file())
    };
    let is_unspecified = shape.form == Form::Any && !content.media_type.contains("xml");
    let (rank, encoding) = match content.media_type.as_str() {
        // No other encoding can carry it, whatever the description offers.
        "multipart/form-data" if needs_file() => (-1, Encoding::Multipart),
        "application/json" | "application/vnd.api+json" => (0, Encoding::Json),
        "application/merge-patch+json" => (1, Encoding::MergePatch),
        "application/json-patch+json" if shape.is_record() => (2, Encoding::Json),
        "application/json-patch+json" => (3, Encoding::JsonPatch),
        other if is_json(other) => (2, Encoding::Json),
        "application/x-www-form-urlencoded" => (4, Encoding::Form),
        "multipart/form-data" => (5, Encoding::Multipart),
        other if other.starts_with("text/") && is_text => (6, Encoding::Bare),
        other if !other.starts_with("multipart/") && (shape.is_file() || is_unspecified) => {
            (7, Encoding::Bytes)
        }
        _ => return None,
    };
    if is_json_patch(shapes, &shape) {
        return Some((rank, Encoding::JsonPatch));
    }
    Some((rank, encoding))
}

fn is_json_patch(shapes: &Shapes, shape: &Shape) -> bool {
    let element = shapes.element(shape);
    shape.form == Form::Array && element.field("op").is_some() && element.field("path").is_some()
}
