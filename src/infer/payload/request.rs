//! A request's body: how to write it, and the object inside its envelope.

use super::{ENVELOPES, Payload, Request, is_json, shared};
use crate::infer::context::Context;
use crate::infer::shape::{Field, Form, Source};
use crate::spec::{Content, Operation};
use crate::words::{among, fold};
use std::rc::Rc;
use tfgen_runtime::rest::model::Encoding;

impl<'a> Context<'a> {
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
}
