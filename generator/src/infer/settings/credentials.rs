//! The provider's credentials, from security schemes.

use std::collections::{BTreeMap, BTreeSet};

use tfgen_runtime::rest::model::{self, ApiKey, KeyPlace, OAuth2, Provider};

use super::names::free_name;
use crate::infer::vocabulary::{IDENTIFIERS, PREFIX_LEADS, SUPPLEMENTS, UNSUPPORTED_SCHEMES};
use crate::spec::{Api, Grant, Location, OAuth2Flow, SecurityKind, SecurityScheme};
use crate::words::{Prose, among, has_word, snake};

/// The settings that serve one description's schemes.
pub struct Credentials {
    pub by_scheme: BTreeMap<String, String>,
    /// The provider's, whichever description they come from.
    pub all: BTreeSet<String>,
    /// Those of the schemes that no operation names.
    pub unnamed: BTreeSet<String>,
}

impl Credentials {
    pub fn of(provider: &Provider, api: &Api) -> Self {
        let schemes = api.security_schemes.iter();
        let by_scheme = BTreeMap::from_iter(schemes.filter_map(|(name, scheme)| {
            Some((
                name.clone(),
                setting_for(provider, name, scheme)?.to_owned(),
            ))
        }));
        let named = api
            .operations
            .iter()
            .flat_map(|it| it.security.iter().flatten());
        let named = BTreeSet::from_iter(named.filter_map(|(it, _)| by_scheme.get(it)));
        let unnamed = by_scheme.values().filter(|it| !named.contains(it));
        Self {
            all: by_scheme
                .values()
                .chain(provider.api_keys.keys())
                .cloned()
                .collect(),
            unnamed: unnamed.cloned().collect(),
            by_scheme,
        }
    }
}

fn setting_for<'p>(provider: &'p Provider, name: &str, scheme: &SecurityScheme) -> Option<&'p str> {
    match &scheme.kind {
        SecurityKind::Basic => Some("username"),
        SecurityKind::Bearer | SecurityKind::OAuth2(_) => Some("token"),
        _ => holder(provider, &key_of(name, scheme).ok()?),
    }
}

/// The setting that is sent as `key` is.
fn holder<'p>(provider: &'p Provider, key: &ApiKey) -> Option<&'p str> {
    if is_authorization(key) && key.prefix == "Bearer " {
        return Some("token");
    }
    let mut known = provider.api_keys.iter();
    let found =
        known.find(|(_, it)| it.place == key.place && it.name.eq_ignore_ascii_case(&key.name));
    found.map(|(name, _)| name.as_str())
}

/// The key that a scheme asks for, or why it gets no setting.
fn key_of(scheme_name: &str, scheme: &SecurityScheme) -> Result<ApiKey, String> {
    match &scheme.kind {
        SecurityKind::Http(word) if among(&word.to_ascii_lowercase(), UNSUPPORTED_SCHEMES) => {
            Err(format!("`{word}` authentication is not supported"))
        }
        SecurityKind::Http(word) => Ok(authorization(Some(word))),
        SecurityKind::ApiKey { name, .. } if has_word(&snake(name), SUPPLEMENTS) => {
            Err("left out: it is not a credential by itself; `headers` can send it".into())
        }
        SecurityKind::ApiKey { location, name } => Ok(match location {
            Location::Query => ApiKey::new(KeyPlace::Query, name),
            Location::Cookie => ApiKey::new(KeyPlace::Cookie, name),
            _ if name.eq_ignore_ascii_case("authorization") => {
                authorization(prefix(scheme_name, &scheme.description))
            }
            _ => ApiKey::new(KeyPlace::Header, name),
        }),
        SecurityKind::Basic => Err("`username` and `password`".into()),
        SecurityKind::Bearer | SecurityKind::OAuth2(_) => Err("`token`".into()),
    }
}

/// Adds what each scheme needs, and returns a line on each.
pub(super) fn add_all(provider: &mut Provider, apis: &[&Api]) -> Vec<String> {
    let mut schemes = Vec::from_iter(apis.iter().flat_map(|api| &api.security_schemes));
    // Prose cannot tell a deprecated key from its successor. Both get a setting, and the one that
    // speaks of it has the second choice of names.
    schemes.sort_by_key(|(_, it)| Prose::new(&it.description).has("deprecated"));
    let has_bearer = schemes
        .iter()
        .any(|(_, it)| it.kind == SecurityKind::Bearer);
    let mut adder = Adder {
        provider,
        has_bearer,
    };
    let line = |(name, scheme): (&String, _)| format!("`{name}`: {}", adder.add(name, scheme));
    schemes.into_iter().map(line).collect()
}

struct Adder<'p> {
    provider: &'p mut Provider,
    /// The `token` setting is a bearer token's, so no key can have that name.
    has_bearer: bool,
}

impl Adder<'_> {
    /// Adds one scheme, and says which settings serve it, or why none does.
    fn add(&mut self, scheme_name: &str, scheme: &SecurityScheme) -> String {
        match (&scheme.kind, key_of(scheme_name, scheme)) {
            (SecurityKind::OAuth2(flows), _) => self.add_oauth2(flows),
            (_, Ok(key)) => self.add_key(scheme_name, key),
            (_, Err(reason)) => reason,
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
        if let Some(name) = holder(self.provider, &key) {
            return format!("`{name}`");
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
