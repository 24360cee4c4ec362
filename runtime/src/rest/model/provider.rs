//! The provider block: where the API is, and how to authenticate to it.

use std::collections::BTreeMap;

records! {
    macro provider_records;

    /// What all of a provider's types share.
    ///
    /// Every provider has the settings in [`Provider::BUILT_IN_SETTINGS`]. `token` is sent as a
    /// bearer token, and `username` with `password` as basic authentication, unless an [`ApiKey`]
    /// or [`OAuth2`] takes those settings over. Every credential that the user sets is sent.
    pub struct Provider {
        /// The prefix of its types and, in capitals, of its environment variables.
        name: String => new, Custom;
        /// A sentence or two, in Markdown.
        description: String => text, Ignored;
        /// The default base URL, in which `{name}` stands for a setting. A bare path (`/api/v1`)
        /// gives no default, and is only shown to the user as what `endpoint` should end in.
        endpoint: Option<String> => text, Custom;
        /// Headers for every request, as templates over the settings.
        headers: BTreeMap<String, String> => entry, Compatible;
        /// Further string settings, by name: server variables, and defaults for tenant parameters.
        settings: BTreeMap<String, Setting> => entry(Setting) as setting, Custom;
        /// API keys, by the name of the sensitive setting that holds each. One under `token`
        /// replaces the bearer scheme.
        api_keys: BTreeMap<String, ApiKey> => entry(ApiKey) as api_key, Nested;
        /// How to fetch an access token when `token` is not set.
        oauth2: Option<OAuth2> => value(OAuth2), Nested;
    }
    /// A provider with only the built-in settings.
    pub fn new(name: &str);

    /// A string setting of the provider block.
    pub struct Setting {
        /// What it is for, in Markdown.
        description: String => new, Ignored;
        /// Its value when neither the block nor the environment gives one.
        fallback: Option<String> => text, BreakingToRemove;
        /// Hides it in plans and logs.
        sensitive: bool => flag, Compatible;
    }
    /// A setting with no fallback.
    pub fn new(description: &str);

    /// A credential that is sent as it is.
    pub struct ApiKey {
        /// Where it travels: `header` (the default), `query` or `cookie`.
        place: KeyPlace => new, Compatible;
        /// The name of the header, query parameter or cookie.
        name: String => new, Compatible;
        /// Text before the key, with its space (`"Token "`). It is left off if the user's value
        /// has a prefix of its own.
        prefix: String => text, Compatible;
    }
    /// A key with no prefix.
    pub fn new(place: KeyPlace, name: &str);

    /// An OAuth2 token endpoint. The engine sends a form, and JSON if the form is refused.
    pub struct OAuth2 {
        /// How the provider proves who it is: `client_credentials` (the default) or `password`.
        grant: Grant => new, Compatible;
        /// A URL, or a reference relative to the endpoint: `/auth/token` is on its origin.
        token_url: String => new, Compatible;
        /// The scopes to ask for by default.
        scopes: Vec<String> => texts, Compatible;
    }
    /// A token endpoint with no scopes.
    pub fn new(grant: Grant, token_url: &str);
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
}

/// The part of a request that carries an [`ApiKey`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "source"), non_exhaustive)]
pub enum KeyPlace {
    /// A header.
    #[default]
    Header,
    /// A query parameter.
    Query,
    /// A cookie.
    Cookie,
}

/// An OAuth2 grant that needs no browser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "source"), non_exhaustive)]
pub enum Grant {
    /// `client_id` and `client_secret`.
    #[default]
    ClientCredentials,
    /// `username` and `password`; client credentials when only those are set.
    Password,
}
