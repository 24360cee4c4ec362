//! The provider block's settings, and the environment variables behind them.

use std::collections::BTreeMap;

use super::codec::text;
use super::model::{Attributes, Provider};
use super::resolved::Node;
use crate::{Diagnostic, Result, Value};

/// The settings of every provider.
fn common(a: &mut Attributes) {
    a.string("endpoint")
        .description("The API's base URL, with its base path.");
    a.string("token")
        .sensitive()
        .description("An access token.");
    a.string("username")
        .description("A user's name, to go with `password`.");
    a.string("password")
        .sensitive()
        .description("That user's password.");
    a.integer("max_retries").description(
        "How often to repeat a request that was throttled or failed in passing. The default is 5.",
    );
    a.number("requests_per_second")
        .description("The most requests to start in a second. By default there is no limit.");
    a.string("request_timeout")
        .description("How long one request may take, such as `90s`. The default is `60s`.");
    a.string("proxy")
        .sensitive()
        .description("A proxy's URL. By default `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` apply.");
    a.string("ca_certificate").description(
        "Certificates to trust besides the system's: PEM text, or the path of a PEM file.",
    );
    a.string("client_certificate")
        .description("A certificate for mutual TLS: PEM text, or the path of a PEM file.");
    a.string("client_key")
        .sensitive()
        .description("The key of `client_certificate`: PEM text, or the path of a PEM file.");
}

fn for_oauth2(a: &mut Attributes) {
    a.string("client_id").description("The OAuth2 client's id.");
    a.string("client_secret")
        .sensitive()
        .description("The OAuth2 client's secret.");
    a.string("token_url")
        .description("Where to fetch OAuth2 tokens, if not where the API's description says.");
    a.string("scopes")
        .description("The OAuth2 scopes to ask for, separated by spaces.");
}

/// The attributes of the provider block.
pub(super) fn root(provider: &Provider) -> Node {
    let mut a = Attributes::default();
    common(&mut a);
    if provider.oauth2.is_some() {
        for_oauth2(&mut a);
    }
    for (name, key) in &provider.api_keys {
        let about = format!("The API key that is sent as `{}`.", key.name);
        a.string(name).sensitive().description(&about);
    }
    for (name, setting) in &provider.settings {
        a.string(name).description(&setting.description).sensitive = setting.sensitive;
    }
    // The sort is stable, so the first of a name stays: an API key may take over `token`.
    a.0.sort_by(|left, right| left.name.cmp(&right.name));
    a.0.dedup_by(|later, first| later.name == first.name);
    for it in &mut a.0 {
        let variable = variable(provider, &it.name);
        let about = format!("{} Falls back on `{variable}`.", it.description);
        it.description(about.trim()).minimum(0.0);
    }
    let about = "Headers to send with every request.";
    a.string("headers").map().sensitive().description(about);
    Node::root(a.0)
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
        for node in root(provider).children_where(|it| it.model.kind.is_scalar()) {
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
            let header = text(value).map(|value| (name.clone(), value));
            settings.headers.extend(header);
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
        let parse = |text| parse(text).ok_or_else(|| invalid(name, expected));
        self.get(name).map(parse).transpose()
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
