//! The description's security schemes.

use indexmap::IndexMap;
use openapiv3 as v3;

use super::parts::section;
use crate::spec::node::{Flaw, Node};
use crate::spec::normalise::{self, Normaliser};
use crate::spec::{Grant, Location, OAuth2Flow, SecurityKind, SecurityScheme};

pub(super) fn schemes(normaliser: &mut Normaliser) -> IndexMap<String, SecurityScheme> {
    let root = &normaliser.root;
    let components = root.get("components").and_then(|it| it.resolve().ok());
    let declared = components.and_then(|it| it.get("securitySchemes"));
    let declared = declared.or_else(|| root.get("securityDefinitions"));
    let mut schemes = IndexMap::new();
    for (name, node) in section(normaliser, declared) {
        match scheme(name, &node) {
            Ok(scheme) => {
                schemes.insert(name.to_owned(), scheme);
            }
            // A client certificate is a setting of every provider.
            Err(_) if node.value["type"] == "mutualTLS" => {}
            Err(mut flaw) => {
                // A provider can do without a scheme, so none is worth a flag.
                flaw.needs_flag = false;
                normaliser.complain("invalid-security", flaw, "it has no provider setting");
            }
        }
    }
    schemes
}

fn scheme(name: &str, node: &Node) -> Result<SecurityScheme, Flaw> {
    let node = node.resolve()?;
    let parsed = serde_json::from_value(normalise::security_scheme(&node))
        .map_err(|error| node.flaw(format!("security scheme `{name}` is not usable ({error})")))?;
    Ok(SecurityScheme {
        kind: kind(parsed),
        description: node.text("description").unwrap_or_default(),
    })
}

fn kind(scheme: v3::SecurityScheme) -> SecurityKind {
    match scheme {
        v3::SecurityScheme::APIKey { location, name, .. } => {
            let location = match location {
                v3::APIKeyLocation::Query => Location::Query,
                v3::APIKeyLocation::Header => Location::Header,
                v3::APIKeyLocation::Cookie => Location::Cookie,
            };
            SecurityKind::ApiKey { location, name }
        }
        v3::SecurityScheme::HTTP { scheme, .. } => match scheme.to_ascii_lowercase().as_str() {
            "basic" => SecurityKind::Basic,
            "bearer" => SecurityKind::Bearer,
            _ => SecurityKind::Http(scheme),
        },
        v3::SecurityScheme::OpenIDConnect { .. } => SecurityKind::Bearer,
        v3::SecurityScheme::OAuth2 { flows, .. } => SecurityKind::OAuth2(token_flows(flows)),
    }
}

fn token_flows(flows: v3::OAuth2Flows) -> Vec<OAuth2Flow> {
    // `openapiv3` has a type for each flow, though these three have the same fields.
    macro_rules! flow {
        ($field:ident, $grant:ident) => {
            flows.$field.map(|flow| OAuth2Flow {
                grant: Grant::$grant,
                token_url: flow.token_url,
                refresh_url: flow.refresh_url,
                scopes: flow.scopes.into_keys().collect(),
            })
        };
    }
    let flows = [
        flow!(client_credentials, ClientCredentials),
        flow!(password, Password),
        flow!(authorization_code, AuthorizationCode),
    ];
    flows.into_iter().flatten().collect()
}
