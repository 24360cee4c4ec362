//! The provider block's settings, and the environment variables behind them.

use std::collections::BTreeMap;

use super::codec::text;
use super::model::{Attribute, Kind, Provider};
use super::resolved::Node;
use crate::{Diagnostic, Result, Value};

/// Name, kind, whether it is sensitive, and description.
const ALWAYS: [(&str, Kind, bool, &str); 11] = [
    (
        "endpoint",
        Kind::String,
        false,
        "The API's base URL, with its base path.",
    ),
    ("token", Kind::String, true, "An access token."),
    (
        "username",
        Kind::String,
        false,
        "A user's name, to go with `password`.",
    ),
    ("password", Kind::String, true, "That user's password."),
    (
        "max_retries",
        Kind::Integer,
        false,
        "How often to repeat a request that was throttled or failed in passing. The default is 5.",
    ),
    (
        "requests_per_second",
        Kind::Number,
        false,
        "The most requests to start in a second. By default there is no limit.",
    ),
    (
        "request_timeout",
        Kind::String,
        false,
        "How long one request may take, such as `90s`. The default is `60s`.",
    ),
    (
        "proxy",
        Kind::String,
        true,
        "A proxy's URL. By default `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` apply.",
    ),
    (
        "ca_certificate",
        Kind::String,
        false,
        "Certificates to trust besides the system's: PEM text, or the path of a PEM file.",
    ),
    (
        "client_certificate",
        Kind::String,
        false,
        "A certificate for mutual TLS: PEM text, or the path of a PEM file.",
    ),
    (
        "client_key",
        Kind::String,
        true,
        "The key of `client_certificate`: PEM text, or the path of a PEM file.",
    ),
];

const WITH_OAUTH2: [(&str, Kind, bool, &str); 4] = [
    ("client_id", Kind::String, false, "The OAuth2 client's id."),
    (
        "client_secret",
        Kind::String,
        true,
        "The OAuth2 client's secret.",
    ),
    (
        "token_url",
        Kind::String,
        false,
        "Where to fetch OAuth2 tokens, if not where the API's description says.",
    ),
    (
        "scopes",
        Kind::String,
        false,
        "The OAuth2 scopes to ask for, separated by spaces.",
    ),
];

/// The attributes of the provider block.
pub(super) fn root(provider: &Provider) -> Node {
    let mut attributes = BTreeMap::new();
    let mut add = |name: &str, kind, sensitive, description: &str| {
        let mut attribute = Attribute::new(name, kind);
        attribute.sensitive = sensitive;
        let variable = variable(provider, name);
        attribute.description = format!("{description} Falls back on `{variable}`.")
            .trim()
            .to_owned();
        attribute.minimum = Some(0.0);
        attributes.entry(name.to_owned()).or_insert(attribute);
    };
    let oauth2 = provider.oauth2.iter().flat_map(|_| WITH_OAUTH2);
    for (name, kind, sensitive, description) in ALWAYS.into_iter().chain(oauth2) {
        add(name, kind, sensitive, description);
    }
    for (name, key) in &provider.api_keys {
        add(
            name,
            Kind::String,
            true,
            &format!("The API key that is sent as `{}`.", key.name),
        );
    }
    for (name, setting) in &provider.settings {
        add(name, Kind::String, setting.sensitive, &setting.description);
    }
    let mut headers = Attribute::new("headers", Kind::String.map());
    headers
        .sensitive()
        .description("Headers to send with every request.");
    Node::root(attributes.into_values().chain([headers]).collect())
}

pub(crate) fn variable(provider: &Provider, setting: &str) -> String {
    format!("{}_{setting}", provider.name)
        .to_uppercase()
        .replace('-', "_")
}

/// The scalar settings that have a value: from the block, the environment, or the model.
#[derive(Default)]
pub(crate) struct Settings {
    values: BTreeMap<String, String>,
    /// Those that the provider block itself gives.
    stated: Vec<String>,
    pub headers: BTreeMap<String, String>,
    /// The values that must not be shown.
    pub secrets: Vec<String>,
}

impl Settings {
    pub fn read(provider: &Provider, config: &Value) -> Self {
        let mut settings = Self::default();
        for node in root(provider)
            .children
            .iter()
            .filter(|node| node.model.kind.is_scalar())
        {
            let name = node.name();
            let stated = text(config.get(name));
            if stated.is_some() {
                settings.stated.push(name.to_owned());
            }
            let given = stated.or_else(|| std::env::var(variable(provider, name)).ok());
            let fallback = || provider.settings.get(name)?.fallback.clone();
            let Some(mut value) = given.filter(|value| !value.is_empty()).or_else(fallback) else {
                continue;
            };
            // A token read from a file ends in a newline. A password is taken as it is.
            if name != "password" {
                value = value.trim().to_owned();
            }
            if node.model.sensitive {
                settings.secrets.push(value.clone());
            }
            settings.values.insert(name.to_owned(), value);
        }
        for (name, value) in config.get("headers").as_map().into_iter().flatten() {
            settings
                .headers
                .extend(text(value).map(|value| (name.clone(), value)));
        }
        settings.secrets.extend(settings.headers.values().cloned());
        settings
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    pub fn is_stated(&self, name: &str) -> bool {
        self.stated.iter().any(|stated| stated == name)
    }

    /// A setting as `parse` reads it, or an error that says what was `expected`.
    pub fn parsed<T>(
        &self,
        name: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let parsed = self
            .get(name)
            .map(|text| parse(text).ok_or_else(|| invalid(name, expected)));
        parsed.transpose()
    }
}

/// An error for a setting. It never quotes the value, which may hold a secret.
pub(crate) fn invalid(name: &str, expected: &str) -> Diagnostic {
    Diagnostic::error(format!("Invalid `{name}`"))
        .detail(format!(
            "In the provider block or its environment variable, `{name}` must be {expected}."
        ))
        .at(name)
}
