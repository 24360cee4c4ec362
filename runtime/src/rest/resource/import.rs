//! Turns an import id or an identity into enough state to read the object.

use serde_json::Value as Json;

use super::{Managed, locate};
use crate::rest::Client;
use crate::rest::codec::decode;
use crate::rest::resolved::Node;
use crate::rest::settle::Memory;
use crate::{Context, Diagnostic, ImportRequest, Instance, Result, Value};

impl Managed {
    pub(super) fn import_object(
        &self,
        context: &Context<Client>,
        request: ImportRequest,
    ) -> Result<Instance> {
        let client = context.client()?;
        client.connection()?;
        let given = match &request {
            ImportRequest::Identity(values) => values.to_json(),
            ImportRequest::Id(id) => self.parse_id(id, client),
        };
        let state = Value::object(self.root.children.iter().map(|node| {
            let json = match given.get(node.name()) {
                Some(json) if node.identity && !json.is_null() => json.clone(),
                _ => setting_for(node, client).into(),
            };
            (node.name(), decode(node.shape(), &json))
        }));
        for node in self.identity_nodes() {
            let is_needed = node.model.setting.is_some() || !self.is_optional_in_identity(node);
            if is_needed && !locate::is_set(state.get(node.name())) {
                return Err(self.malformed_id(node.name()));
            }
        }
        Ok(self.instance(state, &Memory::importing()))
    }

    fn malformed_id(&self, missing: &str) -> Diagnostic {
        Diagnostic::error("Malformed import id").detail(format!(
            "It has no valid `{missing}`. Import a {} by `{}`, or by a JSON object with those \
             keys.",
            self.name,
            self.model.identity.join("/")
        ))
    }

    /// The identity's values joined by `/`, the last taking the remainder; or a JSON object of
    /// them. Those that have a default may be left out.
    fn parse_id(&self, id: &str, client: &Client) -> Json {
        if let Ok(object @ Json::Object(_)) = serde_json::from_str(id) {
            return object;
        }
        let is_short = id.split('/').count() < self.model.identity.len();
        let nodes = self.identity_nodes().filter(|node| {
            let has_default = node.model.setting.is_none() || setting_for(node, client).is_some();
            !(is_short && self.is_optional_in_identity(node) && has_default)
        });
        let names: Vec<_> = nodes.map(|node| node.name()).collect();
        names
            .iter()
            .zip(id.splitn(names.len(), '/'))
            .map(|(name, part)| (*name, part))
            .collect()
    }
}

/// The provider's value for an attribute that falls back on a setting.
fn setting_for<'a>(node: &Node, client: &'a Client) -> Option<&'a str> {
    client.settings.get(node.model.setting.as_ref()?)
}
