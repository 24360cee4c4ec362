//! Reads a request, and refuses one that breaks its operation's parameters or schema.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::resolved::{Call, Part, Template};

use super::answer::Refusal;
use super::form;
use super::http::{self, Request, cookie, header};
use super::operations::Described;
use super::paths::PathValues;
use super::routes::Route;
use super::store::Keys;
use crate::spec::{Content, Location, Parameter, Type};
use crate::values::{Nulls, View, typed, writable_part};

/// OpenAPI says to ignore parameters of these names.
const IGNORED_HEADERS: [&str; 3] = ["accept", "content-type", "authorization"];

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
        if let Some(described) = route.described {
            for parameter in &described.operation.parameters {
                input.check(parameter, &described.view(Some(parameter.schema)))?;
            }
            match input.content(described)? {
                Some(content) => input.schema = described.view(content.schema),
                None => return Ok(input),
            }
        }
        if !request.body().is_empty() {
            input.take_body(stated)?;
        }
        Ok(input)
    }

    pub fn query(&self, name: &str) -> Option<String> {
        let pair = http::query(self.request).find(|(key, _)| key == name);
        pair.map(|(_, value)| value.into_owned())
    }

    fn check(&self, parameter: &Parameter, view: &View<'_>) -> Result<(), Refusal> {
        let (request, name) = (self.request, parameter.name.as_str());
        let (place, given) = match parameter.location {
            Location::Header if IGNORED_HEADERS.contains(&&*name.to_lowercase()) => return Ok(()),
            Location::Header => ("header", header(request, name).map(Json::from)),
            Location::Cookie => ("cookie", cookie(request, name).map(Json::from)),
            Location::Path => ("path parameter", self.path.get(name).map(|it| json!(it))),
            Location::Query => ("query parameter", form::parameter(request, name)),
        };
        let refusal = |problem: &str| Refusal::invalid(format!("the {place} `{name}` {problem}"));
        let given = match (given, parameter.separator) {
            (None, _) if !parameter.required => return Ok(()),
            (None, _) => return Err(refusal("is required")),
            (Some(Json::String(text)), Some(separator)) if view.kind() == Some(Type::Array) => {
                text.split(separator).collect()
            }
            (Some(given), _) => given,
        };
        let checked = view.check(&typed(view, &given), Nulls::AreValues);
        checked.map_err(|it| refusal(&format!("is invalid: {it}")))
    }

    /// The declared content that the body is, if there is a body to read.
    fn content(&self, described: Described<'a>) -> Result<Option<&'a Content>, Refusal> {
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
        let is_exact = |it: &&Content| it.media_type == self.media_type;
        let in_range = |it: &&Content| {
            let start = it.media_type.split_once('*').map(|(start, _)| start);
            start.is_some_and(|start| self.media_type.starts_with(start))
        };
        let all = || body.content.iter();
        let found = all().find(is_exact).or_else(|| all().find(in_range));
        found.map(Some).ok_or_else(|| {
            let types: Vec<_> = all().map(|it| &*it.media_type).collect();
            Refusal::new(415, format!("the body must be {}", types.join(" or ")))
        })
    }

    fn take_body(&mut self, content_type: &str) -> Result<(), Refusal> {
        let (bytes, schema) = (self.request.body(), &self.schema);
        let body = match self.media_type.as_str() {
            "application/x-www-form-urlencoded" => typed(schema, &form::url_encoded(bytes)),
            "multipart/form-data" => typed(schema, &form::multipart(bytes, content_type)),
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

    /// The values that the URL and headers give to the attributes that `call` sends there.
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
        in_path.chain(in_query).chain(in_headers).collect()
    }
}
