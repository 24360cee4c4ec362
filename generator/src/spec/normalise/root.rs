//! Servers, and security schemes as OpenAPI 3.0 trees.

use serde_json::{Value, json};

use crate::spec::dialect::Dialect;
use crate::spec::node::{Node, texts};
use crate::spec::{Server, ServerVariable};

/// The description's own servers.
pub fn root_servers(root: &Node, dialect: Dialect) -> Vec<Server> {
    match dialect {
        Dialect::OpenApi3 => servers(root),
        Dialect::Swagger2 => vec![server(&swagger_url(root), Vec::new())],
    }
}

/// Swagger spreads its one server over three keys.
fn swagger_url(root: &Node) -> String {
    let base = root.text("basePath").unwrap_or_default();
    let base = base.trim_start_matches('/');
    let schemes = texts(&root.value["schemes"]);
    let is_secure = schemes.is_empty() || schemes.iter().any(|scheme| scheme == "https");
    let host = root.text("host").unwrap_or_default();
    let address = format!("{}/{base}", host.trim_end_matches('/'));
    if host.is_empty() || host.contains("://") {
        return address;
    }
    format!("{}://{address}", if is_secure { "https" } else { "http" })
}

/// A bare URL is taken for a server too.
pub fn servers(owner: &Node) -> Vec<Server> {
    let read = |node: &Node| {
        let url = node.text("url").or(node.value.as_str().map(String::from))?;
        Some(server(&url, node.entries_of("variables")))
    };
    Vec::from_iter(owner.elements_of("servers").iter().filter_map(read))
}

fn server(url: &str, variables: Vec<(&str, Node)>) -> Server {
    let variable = |(name, node): (&str, Node)| ServerVariable {
        name: name.to_owned(),
        default: node.text("default").unwrap_or_default(),
        values: texts(&node.value["enum"]),
        description: node.text("description").unwrap_or_default(),
    };
    Server {
        url: url.trim().trim_end_matches('/').into(),
        variables: variables.into_iter().map(variable).collect(),
    }
}

pub fn security_scheme(scheme: &Node) -> Value {
    let lower = |key| scheme.text(key).unwrap_or_default().to_ascii_lowercase();
    match lower("type").as_str() {
        "basic" | "bearer" => json!({"type": "http", "scheme": lower("type")}),
        "http" => json!({"type": "http", "scheme": scheme.text("scheme")}),
        "apikey" => json!({"type": "apiKey", "in": lower("in"), "name": scheme.text("name")}),
        "openidconnect" => json!({"type": "http", "scheme": "bearer"}),
        "oauth2" => json!({"type": "oauth2", "flows": flows(scheme)}),
        other => json!({"type": other}),
    }
}

fn flows(scheme: &Node) -> Value {
    let mut flows = scheme.entries_of("flows");
    // In Swagger the scheme is its own one flow.
    if let Some(name) = scheme.text("flow") {
        let name = match name.as_str() {
            "application" => "clientCredentials",
            "password" => "password",
            _ => "authorizationCode",
        };
        flows.push((name, scheme.clone()));
    }
    flows
        .iter()
        .filter_map(|(name, it)| Some((*name, flow(it)?)))
        .collect()
}

/// A flow without a token endpoint is of no use to a provider.
fn flow(flow: &Node) -> Option<Value> {
    let scopes: Value = flow.keys_of("scopes").map(|scope| (scope, "")).collect();
    Some(json!({
        "authorizationUrl": "",
        "tokenUrl": flow.text("tokenUrl")?,
        "refreshUrl": flow.text("refreshUrl"),
        "scopes": scopes,
    }))
}
