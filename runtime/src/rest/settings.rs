//! The provider block's settings, and the environment variables behind them.

use std::collections::BTreeMap;

use super::codec::text;
use super::model::{Attribute, Attributes, Provider};
use super::resolved::{Node, Template};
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
        .description("The password that goes with `username`.");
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

/// Those of [`Provider::YIELDING_SETTINGS`] that hold a scalar.
fn yielding(a: &mut Attributes, provider: &Provider) {
    a.string("token_file").description(
        "The path of a file that holds the token. It is read for each request, so it can be renewed \
         during a run.",
    );
    a.integer("max_concurrent_requests")
        .description("The most requests to have under way at once. By default there is no limit.");
    if provider.oauth2.is_some() {
        a.string("audience")
            .description("The API that OAuth2 tokens are to be for, where the issuer asks.");
    }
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
    let mut root = with_omitted(provider);
    (root.children).retain(|it| !provider.omitted_settings.contains(&it.model.name));
    let aliases = provider.setting_aliases.iter().filter_map(|(alias, name)| {
        let mut same = root.child(name)?.model.clone();
        same.name.clone_from(alias);
        same.description(&format!("Another name for `{name}`."));
        same.conflicts_with(&[name]);
        Some(same)
    });
    let ignored = provider.ignored_settings.iter().map(|(name, kind)| {
        let mut setting = Attribute::new(name, kind.clone());
        // Nothing says what it held.
        setting.ignored().sensitive();
        setting
    });
    let further = Node::root(aliases.chain(ignored).collect());
    root.children.extend(further.children);
    root
}

/// A setting that users cannot give still has its fallback.
fn with_omitted(provider: &Provider) -> Node {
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
    for (name, url) in &provider.servers {
        let about = format!("The base URL of the calls that go to `{url}` by default.");
        a.string(name).description(&about);
    }
    yielding(&mut a, provider);
    // The sort is stable, so the first of a name stays: an API key may take over `token`.
    a.0.sort_by(|left, right| left.name.cmp(&right.name));
    a.0.dedup_by(|later, first| later.name == first.name);
    for it in &mut a.0 {
        let variables = provider.variables(&it.name).join("`, and then on `");
        let about = format!("{} Falls back on `{variables}`.", it.description);
        it.description(about.trim()).minimum(0.0);
    }
    let about = "Headers to send with every request.";
    a.string("headers").map().sensitive().description(about);
    if provider.oauth2.is_some() && !provider.has_own_setting("token_parameters") {
        let about = "Further parameters of the request for an OAuth2 token, such as `resource`.";
        let parameters = a.string("token_parameters");
        parameters.map().sensitive().description(about);
    }
    Node::root(a.0)
}

/// The scalar settings that have a value: from the block, the environment, or the model.
#[derive(Default)]
pub(crate) struct Settings {
    values: BTreeMap<String, String>,
    /// Those that the provider block itself gives.
    stated: Vec<String>,
    /// Those that have only the model's value.
    fallen_back: Vec<String>,
    /// The engine's settings that have given way to the provider's own.
    displaced: Vec<&'static str>,
    pub headers: BTreeMap<String, String>,
    pub token_parameters: BTreeMap<String, String>,
    /// The values that must not be shown.
    pub secrets: Vec<String>,
}

impl Settings {
    pub fn read(provider: &Provider, config: &Value) -> Self {
        let mut settings = Self::default();
        let config = &mut config.clone();
        for (alias, name) in &provider.setting_aliases {
            if config.get(name).is_null() {
                config.set(name, config.get(alias).clone());
            }
        }
        for node in with_omitted(provider).children_where(|it| it.model.kind.is_scalar()) {
            let name = node.name();
            let stated = text(config.get(name));
            if stated.is_some() {
                settings.stated.push(name.to_owned());
            }
            let value_of =
                |variable: &String| std::env::var(variable).ok().filter(|it| !it.is_empty());
            let is_offered = !provider.omitted_settings.contains(&node.model.name);
            let inherited = || provider.variables(name).iter().find_map(value_of);
            let given = stated.or_else(|| inherited().filter(|_| is_offered));
            let fallback = || provider.settings.get(name)?.fallback.clone();
            let given = given.filter(|value| !value.is_empty());
            (settings.fallen_back).extend(given.is_none().then(|| name.to_owned()));
            let Some(mut value) = given.or_else(fallback) else {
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
        let texts = |name| {
            let entries = config.get(name).as_map().into_iter().flatten();
            BTreeMap::from_iter(entries.filter_map(|(key, it)| Some((key.clone(), text(it)?))))
        };
        (settings.headers, settings.token_parameters) =
            (texts("headers"), texts("token_parameters"));
        let hidden = (settings.headers.values()).chain(settings.token_parameters.values());
        settings.secrets.extend(hidden.cloned());
        let yielding = Provider::YIELDING_SETTINGS.iter().copied();
        settings.displaced = Vec::from_iter(yielding.filter(|it| provider.has_own_setting(it)));
        settings
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// A setting that the engine defines, unless the provider has its own of that name.
    pub fn built_in(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|_| !self.displaced.contains(&name))
    }

    /// A URL's template, filled in. `{name=text}` has a fallback of its own.
    pub fn fill_url(&self, template: &str) -> Option<String> {
        let filled = Template::parse(template).fill(|it| {
            let value = match it.name.split_once('=') {
                Some((name, own)) if self.fallen_back.iter().any(|it| it == name) => Some(own),
                Some((name, _)) => self.get(name),
                None => self.get(&it.name),
            };
            value.map(str::to_owned).ok_or(())
        });
        filled.ok()
    }

    /// Whether a setting or a header is `text`, or has it among the segments of a path.
    pub fn mention(&self, text: &str) -> bool {
        let mut values = self.values.values().chain(self.headers.values());
        values.any(|it| format!("/{it}/").contains(&format!("/{text}/")))
    }

    pub fn is_stated(&self, name: &str) -> bool {
        self.stated.iter().any(|stated| stated == name)
    }

    /// One of the engine's as `parse` reads it, or an error that says what was `expected`.
    pub fn parsed<T>(
        &self,
        name: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let parse = |text| parse(text).ok_or_else(|| invalid(name, expected));
        self.built_in(name).map(parse).transpose()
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
