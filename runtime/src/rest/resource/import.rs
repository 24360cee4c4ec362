//! Turns an import id or an identity into enough state to read the object.

use serde_json::Value as Json;

use super::identity::is_set;
use crate::rest::Client;
use crate::rest::codec::decode;
use crate::rest::reconcile::Stored;
use crate::rest::resolved::{Node, Resource};
use crate::{Diagnostic, ImportRequest, Result, Value};

pub(super) fn import(
    client: &Client,
    resource: &Resource,
    request: &ImportRequest,
) -> Result<Stored> {
    client.connection()?;
    if resource.model.unreadable {
        let error = Diagnostic::error("This resource cannot be imported");
        return Err(error.detail("The API has no call that reads it."));
    }
    let given = match request {
        ImportRequest::Identity(values) => values.to_json(),
        ImportRequest::Id(id) => parse_id(client, resource, id),
    };
    let state = Value::object(resource.root.children.iter().map(|node| {
        let json = match given.get(node.name()) {
            Some(json) if node.identity && !json.is_null() => json.clone(),
            _ => setting_for(node, client).into(),
        };
        (node.name(), decode(node.shape(), &json))
    }));
    let is_needed = |node: &&Node| node.model.setting.is_some() || !node.is_optional_in_identity();
    let mut needed = resource.identity().filter(is_needed).map(Node::name);
    let Some(missing) = needed.find(|name| !is_set(state.get(name))) else {
        return Ok(Stored::importing(state));
    };
    Err(Diagnostic::error("Malformed import id").detail(format!(
        "It has no valid `{missing}`. Import a {} by `{}`, or by a JSON object with those keys.",
        resource.name,
        resource.model.identity.join("/")
    )))
}

/// The identity's values joined by `/`, the last taking the remainder; or a JSON object of them.
/// Those that have a default may be left out.
fn parse_id(client: &Client, resource: &Resource, id: &str) -> Json {
    if let Ok(object @ Json::Object(_)) = serde_json::from_str(id) {
        return object;
    }
    let is_short = id.split('/').count() < resource.model.identity.len();
    let nodes = resource.identity().filter(|node| {
        let has_default = node.model.setting.is_none() || setting_for(node, client).is_some();
        !(is_short && node.is_optional_in_identity() && has_default)
    });
    let names = Vec::from_iter(nodes.map(Node::name));
    let parts = id.splitn(names.len(), '/');
    names.into_iter().zip(parts).collect()
}

/// The provider's value for an attribute that falls back on a setting.
fn setting_for<'a>(node: &Node, client: &'a Client) -> Option<&'a str> {
    client.settings.get(node.model.setting.as_ref()?)
}
