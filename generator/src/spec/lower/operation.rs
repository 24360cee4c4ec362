//! One operation: its address, its body and its responses.

use indexmap::IndexMap;
use openapiv3 as v3;
use serde_json::{Map, Value};

use super::parts::{example_text, extension, schema_id};
use super::{links, parameter};
use crate::spec::node::{Flaw, Node};
use crate::spec::normalise::{ENCODING, Normaliser, servers};
use crate::spec::{Body, Content, Method, Operation, Response, Status, template};
use crate::text::template_names;

/// The operation at `node`, in the path item `item`, which lies under `key`.
pub(super) fn lower<'a>(
    normaliser: &mut Normaliser<'a>,
    method: Method,
    key: &str,
    item: &Node<'a>,
    node: &Node<'a>,
) -> Result<Operation, Flaw> {
    let node = node.resolve()?;
    let path = template::path_of_key(key);
    if !braces_pair_up(&path) {
        return Err(node.flaw("the path's braces do not pair up"));
    }
    let parsed: v3::Operation = serde_json::from_value(normaliser.operation(item, &node)?)
        .map_err(|error| node.flaw(error.to_string()))?;
    Ok(Operation {
        method,
        key: key.into(),
        parameters: parameter::all(normaliser, parsed.parameters, &path, key),
        path,
        id: parsed.operation_id.unwrap_or_default(),
        summary: parsed.summary.unwrap_or_default(),
        description: parsed.description.unwrap_or_default(),
        tags: parsed.tags,
        deprecated: parsed.deprecated,
        body: parsed.request_body.and_then(body),
        responses: responses(parsed.responses),
        links: links::all(&node),
        security: parsed.security.unwrap_or_default(),
        is_public: is_public(&node),
        is_internal: node.or(item, "x-internal").flag("x-internal"),
        servers: servers(node.or(item, "servers")),
        extensions: item
            .extensions()
            .into_iter()
            .chain(node.extensions())
            .collect(),
        place: node.place,
    })
}

/// `security: []`, or only alternatives that name no scheme.
fn is_public(operation: &Node) -> bool {
    let is_empty = |it: &Value| it.as_object().is_some_and(Map::is_empty);
    let alternatives = operation.value["security"].as_array();
    alternatives.is_some_and(|all| all.iter().all(is_empty))
}

fn braces_pair_up(path: &str) -> bool {
    let names = template_names(path).filter(|name| !name.is_empty()).count();
    path.matches('{').count() == names && path.matches('}').count() == names
}

fn body(body: v3::ReferenceOr<v3::RequestBody>) -> Option<Body> {
    let body = body.into_item().filter(|body| !body.content.is_empty())?;
    Some(Body {
        required: body.required,
        content: content(body.content),
    })
}

fn responses(all: v3::Responses) -> Vec<Response> {
    let by_status = all.responses.into_iter().map(|(status, it)| match status {
        v3::StatusCode::Code(code) => (Status::Code(code), it),
        v3::StatusCode::Range(range) => (Status::Range(range), it),
    });
    let lower = |(status, response): (Status, v3::ReferenceOr<v3::Response>)| {
        let response = response.into_item()?;
        Some(Response {
            status,
            description: response.description,
            headers: response.headers.into_keys().collect(),
            content: content(response.content),
        })
    };
    let default = all.default.map(|it| (Status::Default, it));
    let mut responses = Vec::from_iter(by_status.chain(default).filter_map(lower));
    // The order of a mapping's keys means nothing.
    responses.sort_by_key(|it| it.status);
    responses
}

fn content(all: IndexMap<String, v3::MediaType>) -> Vec<Content> {
    let lower = |(media_type, media): (String, v3::MediaType)| {
        let mut parts = media_type.split(';');
        let essence = parts.next().unwrap_or_default();
        let parameter = |(name, value): (&str, &str)| {
            format!("{}={}", name.trim().to_ascii_lowercase(), value.trim())
        };
        Content {
            media_type: essence.trim().to_ascii_lowercase(),
            parameters: parts
                .filter_map(|it| it.split_once('='))
                .map(parameter)
                .collect(),
            encoding: extension(&media.extensions, ENCODING).unwrap_or_default(),
            schema: media.schema.and_then(schema_id),
            example_text: example_text(media.example),
        }
    };
    all.into_iter().map(lower).collect()
}
