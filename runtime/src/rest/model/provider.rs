//! The provider block: where the API is, and how to authenticate to it.

use std::collections::BTreeMap;

/// What all of a provider's types share.
///
/// Every provider has the settings in [`Provider::BUILT_IN_SETTINGS`]. `token` is sent as a
/// bearer token, and `username` with `password` as basic authentication, unless an [`ApiKey`]
/// or [`OAuth2`] takes those settings over. Every credential that the user sets is sent.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Provider {
    /// The prefix of its types and, in capitals, of its environment variables.
    pub name: String,
    /// A sentence or two, in Markdown.
    pub description: String,
    /// The default base URL, in which `{name}` stands for a setting. A bare path (`/api/v1`)
    /// gives no default, and is only shown to the user as what `endpoint` should end in.
    pub endpoint: Option<String>,
    /// Headers sent with every request, as templates over the settings.
    pub headers: BTreeMap<String, String>,
    /// Further string settings: server variables, and defaults for tenant parameters.
    pub settings: BTreeMap<String, Setting>,
    /// API keys, by the name of the sensitive setting that holds each. A key under `token`
    /// replaces the bearer scheme.
    pub api_keys: BTreeMap<String, ApiKey>,
    /// How to fetch an access token when `token` is not set.
    pub oauth2: Option<OAuth2>,
}

impl Provider {
    /// The settings that the engine defines, whose names no [`Setting`] may take. The last four
    /// appear only with [`Provider::oauth2`].
    pub const BUILT_IN_SETTINGS: &[&str] = &[
        "endpoint",
        "token",
        "username",
        "password",
        "headers",
        "max_retries",
        "requests_per_second",
        "request_timeout",
        "proxy",
        "ca_certificate",
        "client_certificate",
        "client_key",
        "client_id",
        "client_secret",
        "token_url",
        "scopes",
    ];

    /// A provider with only the built-in settings.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    setters! { text description; text endpoint; entry headers; value oauth2: OAuth2; }

    /// Adds an entry to `settings`.
    #[must_use]
    pub fn setting(mut self, name: &str, setting: Setting) -> Self {
        self.settings.insert(name.to_owned(), setting);
        self
    }

    /// Adds an entry to `api_keys`.
    #[must_use]
    pub fn api_key(mut self, setting: &str, key: ApiKey) -> Self {
        self.api_keys.insert(setting.to_owned(), key);
        self
    }
}

/// A string setting of the provider block.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// What it is for, in Markdown.
    pub description: String,
    /// Its value when neither the block nor the environment gives one.
    pub fallback: Option<String>,
    /// Hidden in plans and logs.
    pub sensitive: bool,
}

impl Setting {
    /// A setting with no fallback.
    pub fn new(description: &str) -> Self {
        Self {
            description: description.to_owned(),
            ..Self::default()
        }
    }

    setters! { text fallback; flag sensitive; }
}

/// A credential that is sent as it is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ApiKey {
    /// Where it travels.
    pub place: KeyPlace,
    /// The name of the header, query parameter or cookie.
    pub name: String,
    /// Text before the key, with its space (`"Token "`). Left off if the user's value has a
    /// prefix of its own.
    pub prefix: String,
}

impl ApiKey {
    /// A key with no prefix.
    pub fn new(place: KeyPlace, name: &str) -> Self {
        Self {
            place,
            name: name.to_owned(),
            prefix: String::new(),
        }
    }

    setters! { text prefix; }
}

/// The part of a request that carries an [`ApiKey`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyPlace {
    /// A header.
    #[default]
    Header,
    /// A query parameter.
    Query,
    /// A cookie.
    Cookie,
}

/// An OAuth2 token endpoint. The engine sends a form, and JSON if the form is refused.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OAuth2 {
    /// How the provider proves who it is.
    pub grant: Grant,
    /// A URL, or a reference relative to the endpoint: `/auth/token` is on its origin.
    pub token_url: String,
    /// The scopes to ask for by default.
    pub scopes: Vec<String>,
}

impl OAuth2 {
    /// A token endpoint with no scopes.
    pub fn new(grant: Grant, token_url: &str) -> Self {
        Self {
            grant,
            token_url: token_url.to_owned(),
            scopes: Vec::new(),
        }
    }

    setters! { texts scopes; }
}

/// An OAuth2 grant that needs no browser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grant {
    /// `client_id` and `client_secret`.
    #[default]
    ClientCredentials,
    /// `username` and `password`; client credentials when only those are set.
    Password,
}
