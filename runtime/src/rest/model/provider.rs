//! The provider block: where the API is, and how to authenticate to it.

use std::collections::BTreeMap;

use super::call::Call;
use super::kind::Kind;

records! {
    macro provider_records;

    /// What all of a provider's types share.
    ///
    /// Every provider has the settings in [`Provider::BUILT_IN_SETTINGS`]. `token` is sent as a
    /// bearer token, and `username` with `password` as basic authentication, unless an [`ApiKey`],
    /// [`OAuth2`] or a [`Login`] takes those settings over. Every credential that the user sets is
    /// sent, unless a call names its own.
    pub struct Provider {
        /// The prefix of its types and, in capitals, of its environment variables.
        name: String => new, Custom;
        /// A sentence or two, in Markdown.
        description: String => text, Ignored;
        /// The default base URL, in which `{name}` stands for a setting. A bare path (`/api/v1`)
        /// gives no default, and is only shown to the user as what `endpoint` should end in.
        endpoint: Option<String> => text, Custom;
        /// The API's other base URLs, by the name of the setting that overrides each. A call's
        /// `server` names one. `{name}` stands for a setting, and `{name=text}` has its own fallback.
        /// Where only `endpoint` is changed, they all follow it.
        servers: BTreeMap<String, String> => entry as server, Compatible;
        /// Headers for every request, as templates over the settings.
        headers: BTreeMap<String, String> => entry, Compatible;
        /// Further string settings, by name: server variables, and defaults for tenant parameters.
        settings: BTreeMap<String, Setting> => entry(Setting) as setting, Custom;
        /// API keys, by the name of the sensitive setting that holds each. One under `token`
        /// replaces the bearer scheme.
        api_keys: BTreeMap<String, ApiKey> => entry(ApiKey) as api_key, Nested;
        /// How to fetch an access token when `token` is not set.
        oauth2: Option<OAuth2> => value(OAuth2), Nested;
        /// How to open a session when `token` is not set.
        login: Option<Login> => value(Login), Nested;
        /// A setting's own environment variable, by setting. The usual one still works, after it.
        environment: BTreeMap<String, String> => entry, Custom;
        /// Settings that the provider block is not to have, since the API has no use for them.
        omitted_settings: Vec<String> => texts, Custom;
        /// Other names under which settings can be given, each with its setting: `{address: endpoint}`.
        setting_aliases: BTreeMap<String, String> => entry as setting_alias, BreakingToRemove;
        /// Settings of an earlier provider that are accepted with a warning and do nothing, each with
        /// its type.
        ignored_settings: BTreeMap<String, Kind> => entry(Kind) as ignored_setting, BreakingToRemove;
        /// The ways to sign in that the documentation lists, each as its settings with `+` between:
        /// `token`, or `client_id+client_secret`. The example shows the first.
        credentials: Vec<String> => none, Ignored;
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
        /// A URL, or a reference relative to the endpoint: `/auth/token` is on its origin. `{name}`
        /// stands for a setting.
        token_url: String => new, Compatible;
        /// The scopes to ask for by default, in place of those that the calls name.
        scopes: Vec<String> => texts, Compatible;
        /// Further parameters of the request, as templates over the settings. One that uses `{token}`
        /// trades that token for another, as workload identity does.
        parameters: BTreeMap<String, String> => entry as parameter, Compatible;
    }
    /// A token endpoint with no scopes.
    pub fn new(grant: Grant, token_url: &str);

    /// A call that opens a session. It is made when first needed, and again when the session ends.
    /// Other calls carry the cookies that its answer sets, and any token.
    pub struct Login {
        /// The call. Its templates and `always` name settings, which no other call then sends. It
        /// gets `username` and `password` as basic authentication unless it names them.
        call: Call => new, Nested;
        /// The field of the answer that holds the session's token, or `""` for the whole answer.
        token: Option<String> => text, Compatible;
        /// The header of the answer that holds it, which comes before `token`.
        token_header: Option<String> => text, Compatible;
        /// How other calls send the token, if not as a bearer token.
        send: Option<ApiKey> => value(ApiKey), Nested;
        /// The field of the answer that says when the session ends: a time, or a number of seconds.
        expires: Option<String> => text, Compatible;
        /// The statuses that mean that it has ended, besides 401 and a redirect to a page to sign in.
        expired: Vec<u16> => value(&[u16]), Compatible;
    }
    /// A login whose session is in cookies.
    pub fn new(call: Call);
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

    /// The engine's settings that give way to a provider's own of the same name. The last two appear
    /// only with [`Provider::oauth2`].
    pub const YIELDING_SETTINGS: &[&str] = &[
        "token_file",
        "max_concurrent_requests",
        "audience",
        "token_parameters",
    ];

    /// The environment variables that a setting falls back on, in order.
    pub fn variables(&self, setting: &str) -> Vec<String> {
        let usual = |name: &str| {
            format!("{}_{name}", self.name)
                .to_uppercase()
                .replace('-', "_")
        };
        let own = self.environment.get(setting).cloned();
        let mut all = Vec::from_iter(own.into_iter().chain([usual(setting)]));
        let aliases = self.setting_aliases.iter().filter(|it| it.1 == setting);
        all.extend(aliases.map(|(alias, _)| usual(alias)));
        all.dedup();
        all
    }

    /// Whether it defines a setting of this name itself.
    pub fn has_own_setting(&self, name: &str) -> bool {
        self.settings.contains_key(name)
            || self.api_keys.contains_key(name)
            || self.servers.contains_key(name)
    }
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
