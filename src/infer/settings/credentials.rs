//! The provider's credentials, from security schemes.

use tfgen_runtime::rest::model::{self, ApiKey, KeyPlace, OAuth2, Provider};

use super::names::free_name;
use crate::infer::vocabulary::{IDENTIFIERS, PREFIX_LEADS, SUPPLEMENTS, UNSUPPORTED_SCHEMES};
use crate::spec::{Api, Grant, Location, OAuth2Flow, SecurityKind, SecurityScheme};
use crate::words::{Prose, among, has_word, snake};

/// Adds what each scheme needs, and returns a line on each.
pub(super) fn add_all(provider: &mut Provider, apis: &[&Api]) -> Vec<String> {
    let schemes = || apis.iter().flat_map(|api| &api.security_schemes);
    let has_bearer = schemes().any(|(_, scheme)| scheme.kind == SecurityKind::Bearer);
    let mut credentials = Credentials {
        provider,
        has_bearer,
    };
    schemes()
        .map(|(name, scheme)| format!("`{name}`: {}", credentials.add(name, scheme)))
        .collect()
}

struct Credentials<'p> {
    provider: &'p mut Provider,
    /// The `token` setting is a bearer token's, so no key can have that name.
    has_bearer: bool,
}

impl Credentials<'_> {
    /// Adds one scheme, and says which settings serve it, or why none does.
    fn add(&mut self, scheme_name: &str, scheme: &SecurityScheme) -> String {
        match &scheme.kind {
            SecurityKind::Basic => "`username` and `password`".into(),
            SecurityKind::Bearer => "`token`".into(),
            SecurityKind::OAuth2(flows) => self.add_oauth2(flows),
            SecurityKind::Http(word) if among(&word.to_ascii_lowercase(), UNSUPPORTED_SCHEMES) => {
                format!("`{word}` authentication is not supported")
            }
            SecurityKind::Http(word) => self.add_key(scheme_name, authorization(Some(word))),
            SecurityKind::ApiKey { .. } if Prose::new(&scheme.description).has("deprecated") => {
                "left out: it is deprecated".into()
            }
            SecurityKind::ApiKey { name, .. } if has_word(&snake(name), SUPPLEMENTS) => {
                "left out: it is not a credential by itself; `headers` can send it".into()
            }
            SecurityKind::ApiKey { location, name } => {
                let key = match location {
                    Location::Query => ApiKey::new(KeyPlace::Query, name),
                    Location::Cookie => ApiKey::new(KeyPlace::Cookie, name),
                    _ if name.eq_ignore_ascii_case("authorization") => {
                        authorization(prefix(scheme_name, &scheme.description))
                    }
                    _ => ApiKey::new(KeyPlace::Header, name),
                };
                self.add_key(scheme_name, key)
            }
        }
    }

    /// The first flow that needs no browser is the provider's way to fetch a token.
    fn add_oauth2(&mut self, flows: &[OAuth2Flow]) -> String {
        let flow = flows.iter().find(|it| it.grant != Grant::AuthorizationCode);
        let (Some(flow), None) = (flow, &self.provider.oauth2) else {
            return "`token`".into();
        };
        let url = &flow.token_url;
        let has_password = flows
            .iter()
            .any(|it| it.grant == Grant::Password && it.token_url == *url);
        let grant = if has_password {
            model::Grant::Password
        } else {
            model::Grant::ClientCredentials
        };
        self.provider.oauth2 = Some(OAuth2::new(grant, url));
        format!("`token`, or one fetched from `{url}`")
    }

    fn add_key(&mut self, scheme_name: &str, key: ApiKey) -> String {
        if is_authorization(&key) && key.prefix == "Bearer " {
            return "`token`".into();
        }
        for (name, known) in &self.provider.api_keys {
            if known.place == key.place && known.name.eq_ignore_ascii_case(&key.name) {
                return format!("`{name}`");
            }
        }
        let name = self.key_name(scheme_name, &key);
        let reason = format!("`{name}`, sent in `{}` as `{}…`", key.name, key.prefix);
        self.provider.api_keys.insert(name, key);
        reason
    }

    /// `token` or `api_key` where one fits and is free, and else the scheme's name or the key's.
    fn key_name(&self, scheme_name: &str, key: &ApiKey) -> String {
        let scheme = snake(scheme_name);
        let scheme = scheme.trim_end_matches("_auth").trim_end_matches("_header");
        let is_token =
            is_authorization(key) && (!key.prefix.is_empty() || has_word(scheme, "token"));
        if is_token && !self.has_bearer && !self.provider.api_keys.contains_key("token") {
            return "token".into();
        }
        let sent = snake(&key.name);
        let bare = sent.trim_start_matches("x_");
        let wanted: &[&str] = match key.place {
            KeyPlace::Cookie if sent.contains("key") => &["api_key", &sent],
            KeyPlace::Cookie => &[&sent, scheme],
            _ if has_word(&sent, IDENTIFIERS) => &[scheme, bare],
            _ => &["api_key", scheme, bare],
        };
        free_name(self.provider, wanted)
    }
}

fn authorization(prefix: Option<&str>) -> ApiKey {
    let key = ApiKey::new(KeyPlace::Header, "Authorization");
    match prefix {
        Some(word) => key.prefix(&format!("{word} ")),
        None => key,
    }
}

fn is_authorization(key: &ApiKey) -> bool {
    key.place == KeyPlace::Header && key.name == "Authorization"
}

/// The word before a key in `Authorization`, which OpenAPI has no field for.
fn prefix<'d>(scheme_name: &str, description: &'d str) -> Option<&'d str> {
    quoted_prefix(description)
        .or_else(|| prefix_in_example(description))
        .or_else(|| usual_prefix(scheme_name, description))
}

/// As in `prefixed with "Token"`, or `"Token abc123"`.
fn quoted_prefix(description: &str) -> Option<&str> {
    let has_lead = Prose::new(description).has(PREFIX_LEADS);
    let quotes = description.split(['"', '\'', '`']).skip(1).step_by(2);
    quotes
        .map(|quote| quote.trim_start_matches("Authorization:").trim())
        .filter(|quote| has_lead || quote.contains(' '))
        .filter_map(|quote| quote.split(' ').next())
        .find(|word| could_be_prefix(word) && *word != "Authorization")
}

/// As in `Authorization: Token abc123`.
fn prefix_in_example(description: &str) -> Option<&str> {
    let (_, value) = description.split_once("Authorization: ")?;
    let (word, _) = value.split_once(' ')?;
    could_be_prefix(word).then_some(word)
}

fn usual_prefix(scheme_name: &str, description: &str) -> Option<&'static str> {
    let name = snake(scheme_name).replace('_', " ");
    let prose = Prose::new(&format!("{name} {description}"));
    if prose.has("bearer jwt") {
        Some("Bearer")
    } else {
        prose.has("bot").then_some("Bot")
    }
}

fn could_be_prefix(word: &str) -> bool {
    (2..=16).contains(&word.len()) && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}
