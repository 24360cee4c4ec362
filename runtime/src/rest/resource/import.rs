//! Turns an import id or an identity into enough state to read the object.

use serde_json::Value as Json;

use super::{Managed, locate};
use crate::rest::Client;
use crate::rest::codec::decode;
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
        let mut state = Value::object(self.identity_nodes().map(|node| {
            let setting = || {
                client
                    .settings
                    .get(node.model.setting.as_ref()?)
                    .map(Json::from)
            };
            let json = given
                .get(node.name())
                .filter(|json| !json.is_null())
                .cloned()
                .or_else(setting);
            (node.name(), decode(node.shape(), &json.unwrap_or_default()))
        }));
        let is_needed = |name: &&String| {
            self.root.child(name).is_some_and(|node| {
                node.model.setting.is_some() || !self.is_optional_in_identity(node)
            })
        };
        if let Some(missing) = self
            .model
            .identity
            .iter()
            .filter(is_needed)
            .find(|name| !locate::is_set(state.get(name)))
        {
            return Err(Diagnostic::error("Malformed import id").detail(format!(
                "It has no valid `{missing}`. Import a {} by `{}`, or by a JSON object with those keys.",
                self.name,
                self.model.identity.join("/")
            )));
        }
        for node in self.root.children.iter().filter(|node| !node.identity) {
            let setting = node
                .model
                .setting
                .as_ref()
                .and_then(|name| client.settings.get(name));
            state.set(
                node.name(),
                setting.map(|text| decode(node.shape(), &text.into())),
            );
        }
        Ok(self.instance(state, &Memory::importing()))
    }

    /// The identity's values joined by `/`, the last taking the remainder; or a JSON object of
    /// them. Those that have a default may be left out.
    fn parse_id(&self, id: &str, client: &Client) -> Json {
        if let Ok(object @ Json::Object(_)) = serde_json::from_str(id) {
            return object;
        }
        let is_short = id.split('/').count() < self.model.identity.len();
        let nodes = self.identity_nodes().filter(|node| {
            let has_default = node
                .model
                .setting
                .as_ref()
                .is_none_or(|name| client.settings.get(name).is_some());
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
