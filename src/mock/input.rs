//! Reads a request, and refuses one that breaks its operation's parameters or schema.

use std::cmp::Reverse;

use serde_json::Value as Json;
use tfgen_generator::spec::{Content, Type};
use tfgen_runtime::rest::resolved::{Call, Part, Template};

use super::answer::Refusal;
use super::form::{self, Pairs};
use super::http::{self, Request, header};
use super::operations::Described;
use super::paths::PathValues;
use super::routes::Route;
use super::store::Keys;
use super::wire;
use crate::values::{Nulls, View, writable_part};

/// A request that its operation allows.
pub(super) struct Input<'a> {
    request: &'a Request,
    pub route: &'a Route<'a>,
    pub path: PathValues,
    /// Only the fields that the schema declares. Null if there is no body.
    pub body: Json,
    pub schema: View<'a>,
    pub media_type: String,
}

impl<'a> Input<'a> {
    pub fn read(
        request: &'a Request,
        route: &'a Route<'a>,
        path: PathValues,
    ) -> Result<Self, Refusal> {
        let stated = header(request, "content-type").unwrap_or_default();
        let media_type = stated.split(';').next().unwrap_or_default();
        let mut input = Self {
            request,
            route,
            path,
            body: Json::Null,
            schema: View::default(),
            media_type: media_type.trim().to_lowercase(),
        };
        let mut content = None;
        if let Some(described) = route.described {
            wire::check_parameters(request, described, &mut input.path)?;
            wire::check_accept(request, described)?;
            content = input.content(described, stated)?;
            match content {
                Some(content) => input.schema = described.view(content.schema),
                None => return Ok(input),
            }
        }
        if !request.body().is_empty() {
            input.take_body(stated, content)?;
        }
        Ok(input)
    }

    pub fn query(&self, name: &str) -> Option<String> {
        first(http::query(self.request), name)
    }

    /// The declared content that the body is, if there is a body to read.
    fn content(
        &self,
        described: Described<'a>,
        stated: &str,
    ) -> Result<Option<&'a Content>, Refusal> {
        let Some(body) = &described.operation.body else {
            return Ok(None);
        };
        if self.request.body().is_empty() {
            let is_form = self.media_type.contains("form");
            let view = described.view(body.content[0].schema);
            // A form with no fields is written as nothing.
            let can_be_empty = (is_form || body.content[0].media_type.contains("form"))
                && view.required().is_empty();
            if body.required && !can_be_empty {
                return Err(Refusal::invalid("a body is required".into()));
            }
            return Ok(None);
        }
        let fitting = body.content.iter().filter(|it| wire::is_of(stated, it));
        let closest = |it: &&Content| {
            (
                it.media_type.contains('*'),
                Reverse(it.distinctions().count()),
            )
        };
        fitting.min_by_key(closest).map(Some).ok_or_else(|| {
            let types: Vec<_> = body.content.iter().map(Content::spelled).collect();
            Refusal::new(415, format!("the body must be {}", types.join(" or ")))
        })
    }

    fn take_body(&mut self, content_type: &str, content: Option<&Content>) -> Result<(), Refusal> {
        let (bytes, schema) = (self.request.body(), &self.schema);
        let body = match self.media_type.as_str() {
            "application/x-www-form-urlencoded" => wire::url_encoded(bytes, content, schema)?,
            "multipart/form-data" => {
                wire::multipart(form::multipart(bytes, content_type), content, schema)?
            }
            json if json.ends_with("json") => serde_json::from_slice(bytes)
                .map_err(|error| Refusal::invalid(format!("the body is not JSON: {error}")))?,
            _ if matches!(schema.kind(), Some(Type::String) | None) => {
                String::from_utf8_lossy(bytes).into()
            }
            other => return Err(Refusal::new(415, format!("the mock cannot read {other}"))),
        };
        // Descriptions often give a JSON Patch the schema of the object that it patches.
        let is_json_patch = self.media_type.contains("json-patch") && body.is_array();
        if is_json_patch && schema.kind() != Some(Type::Array) {
            self.body = body;
            return Ok(());
        }
        let nulls = if self.media_type.contains("merge-patch") {
            Nulls::Remove
        } else {
            Nulls::AreValues
        };
        let checked = schema.check(&body, nulls);
        checked.map_err(|it| Refusal::invalid(format!("the body is invalid: {it}")))?;
        self.body = writable_part(schema, &body);
        Ok(())
    }

    /// The values that the URL, headers and cookies give to the attributes that `call` sends there.
    pub fn keys(&self, call: &Call) -> Keys {
        let in_path = call.path.placeholders();
        let in_path =
            in_path.filter_map(|it| Some((it.source.clone(), self.path.get(&it.name)?.clone())));
        let key = |template: &Template, value: String| match &template.parts[..] {
            [Part::Placeholder(only)] => Some((only.source.clone(), value)),
            _ => None,
        };
        let in_query = (call.query.iter()).filter_map(|(name, it)| key(it, self.query(name)?));
        let in_headers = (call.headers.iter())
            .filter_map(|(name, it)| key(it, header(self.request, name)?.to_owned()));
        let in_cookies = (call.cookies.iter())
            .filter_map(|(name, it)| key(it, first(http::cookies(self.request), name)?));
        in_path
            .chain(in_query)
            .chain(in_headers)
            .chain(in_cookies)
            .collect()
    }
}

fn first(pairs: Pairs, name: &str) -> Option<String> {
    Some(pairs.into_iter().find(|(key, _)| key == name)?.1)
}
