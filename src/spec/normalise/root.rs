//! Servers and security schemes as OpenAPI 3.0 trees.

use serde_json::{Map, Value, json};

use super::Normaliser;
use crate::spec::node::{Node, texts};

impl Normaliser<'_> {
    /// The description's own servers. Swagger spreads its one over three keys.
    pub fn root_servers(&self) -> Value {
        if !self.swagger {
            return servers(&self.root);
        }
        let base = self.root.text("basePath").unwrap_or_default();
        let base = format!("/{}", base.trim_start_matches('/'));
        let schemes = texts(&self.root.value["schemes"]);
        let scheme = if schemes.is_empty() || schemes.iter().any(|scheme| scheme == "https") {
            "https"
        } else {
            "http"
        };
        let url = match self.root.text("host").filter(|host| !host.is_empty()) {
            Some(host) if host.contains("://") => format!("{}{base}", host.trim_end_matches('/')),
            Some(host) => format!("{scheme}://{}{base}", host.trim_end_matches('/')),
            None => base,
        };
        json!([{"url": url}])
    }
}

pub(super) fn servers(owner: &Node) -> Value {
    let server = |server: Node| {
        let variable = |(name, variable): (&str, Node)| {
            let default = variable.text("default").unwrap_or_default();
            let (values, description) =
                (texts(&variable.value["enum"]), variable.text("description"));
            (
                name.to_owned(),
                json!({"default": default, "enum": values, "description": description}),
            )
        };
        let variables: Map<_, _> = server
            .entries_of("variables")
            .into_iter()
            .map(variable)
            .collect();
        let url = server
            .text("url")
            .or_else(|| server.value.as_str().map(str::to_owned))?;
        Some(json!({"url": url, "variables": variables}))
    };
    owner
        .elements_of("servers")
        .into_iter()
        .filter_map(server)
        .collect()
}

impl Normaliser<'_> {
    pub fn security_scheme(scheme: &Node) -> Value {
        let lower = |key| scheme.text(key).unwrap_or_default().to_ascii_lowercase();
        let mut tree = match lower("type").as_str() {
            "basic" | "bearer" => json!({"type": "http", "scheme": lower("type")}),
            "http" => json!({"type": "http", "scheme": scheme.text("scheme")}),
            "apikey" => json!({"type": "apiKey", "in": lower("in"), "name": scheme.text("name")}),
            "openidconnect" => json!({"type": "http", "scheme": "bearer"}),
            "oauth2" => json!({"type": "oauth2", "flows": flows(scheme)}),
            other => json!({"type": other}),
        };
        tree["description"] = json!(scheme.text("description"));
        tree
    }
}

fn flows(scheme: &Node) -> Map<String, Value> {
    let swagger_flow = scheme.text("flow").map(|flow| match flow.as_str() {
        "application" => ("clientCredentials", scheme.clone()),
        "password" => ("password", scheme.clone()),
        _ => ("authorizationCode", scheme.clone()),
    });
    let flow = |(name, flow): (&str, Node)| {
        let scopes: Map<_, _> = flow
            .entries_of("scopes")
            .iter()
            .map(|(scope, _)| ((*scope).into(), json!("")))
            .collect();
        let (token, refresh) = (flow.text("tokenUrl")?, flow.text("refreshUrl"));
        Some((
            name.into(),
            json!({"authorizationUrl": "", "tokenUrl": token, "refreshUrl": refresh, "scopes": scopes}),
        ))
    };
    scheme
        .entries_of("flows")
        .into_iter()
        .chain(swagger_flow)
        .filter_map(flow)
        .collect()
}
