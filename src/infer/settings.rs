//! The provider block: its name, endpoint, server variables, tenant defaults and credentials.

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::{self, ApiKey, KeyPlace, OAuth2, Provider, Setting};

use super::attribute::traits::text;
use super::call::{is_generic, path_parameters};
use super::context::Context;
use super::naming::is_noise;
use super::route::Segment;
use crate::spec::{Api, Grant, Location, Method, SecurityKind, SecurityScheme, Server};
use crate::words::{Prose, abridge, among, has_word, snake};

/// Words of a title that are not part of the product's name.
const BOILERPLATE: &str = "api apis rest restful http openapi open swagger spec specification the public reference \
    documentation docs service services server web official for of collection";

/// A provider's name has lower-case letters and digits only, since `_` would end it inside a type's name.
pub fn name_from(title: &str) -> String {
    let prose = Prose::new(&title.replace('_', " "));
    let name = prose.words().find(|word| {
        !among(word, BOILERPLATE) && !is_noise(word) && word.starts_with(char::is_alphabetic)
    });
    name.unwrap_or("api").chars().take(40).collect()
}

/// The description's main server. Where it has none, the one that most operations name.
pub fn main_server(api: &Api) -> Option<&Server> {
    let mut counts: indexmap::IndexMap<&str, (usize, &Server)> = indexmap::IndexMap::new();
    for server in api
        .operations
        .iter()
        .filter_map(|operation| operation.servers.first())
    {
        counts.entry(&server.url).or_insert((0, server)).0 += 1;
    }
    let commonest = counts
        .values()
        .rev()
        .max_by_key(|(count, _)| *count)
        .filter(|(count, _)| count * 2 > api.operations.len());
    api.servers.first().or(commonest.map(|(_, server)| *server))
}

/// A URL's origin, which is empty for a bare path, and its path.
fn split_origin(url: &str) -> (&str, &str) {
    let host = url.find("//").map_or(0, |at| at + 2);
    let is_absolute = host > 0 || url.starts_with('{');
    url.split_at(if is_absolute {
        url[host..].find('/').map_or(url.len(), |at| host + at)
    } else {
        0
    })
}

/// [`model::Call::server`] for an operation at this server.
pub fn server_from(endpoint: &str, server: &Server) -> Option<String> {
    let fill = |url: String, variable: &crate::spec::ServerVariable| {
        url.replace(&format!("{{{}}}", variable.name), &variable.default)
    };
    let ((origin, _), (own, _)) = (split_origin(endpoint), split_origin(&server.url));
    if own.is_empty() || own == origin {
        relative(endpoint, split_origin(&server.url).1)
    } else {
        Some(server.variables.iter().fold(server.url.clone(), fill))
    }
}

/// The way from the endpoint to a path on its origin.
fn relative(endpoint: &str, path: &str) -> Option<String> {
    let parts = |path| {
        str::split(path, '/')
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
    };
    let (from, to) = (parts(split_origin(endpoint).1), parts(path));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    match (from.len() - shared, to[shared..].join("/")) {
        (0, rest) if rest.is_empty() => None,
        (0, rest) => Some(format!("/{rest}")),
        (up, rest) => Some(format!("{}{rest}", "../".repeat(up))),
    }
}

/// A token URL as a call's server and path.
pub fn split_url(endpoint: &str, url: &str) -> (Option<String>, String) {
    let (origin, path) = split_origin(url.split(['?', '#']).next().unwrap_or(url));
    let path = path.replace(['{', '}'], "");
    let (own, base) = split_origin(endpoint);
    match path.strip_prefix(base).filter(|rest| rest.starts_with('/')) {
        _ if !origin.is_empty() && origin != own => (
            Some(origin.into()),
            format!("/{}", path.trim_start_matches('/')),
        ),
        Some(rest) => (None, rest.into()),
        None if path.starts_with('/') => (relative(endpoint, ""), path),
        None => (None, format!("/{path}")),
    }
}

fn free_name(provider: &Provider, wanted: &[&str]) -> String {
    let is_free = |name: &String| {
        !Provider::BUILT_IN_SETTINGS.contains(&name.as_str())
            && !among(
                name,
                "alias version source count for_each depends_on lifecycle locals",
            )
            && !provider.settings.contains_key(name)
            && !provider.api_keys.contains_key(name)
    };
    let last = wanted.last().copied().unwrap_or_default();
    let numbered = (2..).map(|number| format!("{last}_{number}"));
    wanted
        .iter()
        .map(|name| (*name).to_owned())
        .chain(numbered)
        .find(is_free)
        .unwrap_or_default()
}

pub fn provider(name: &str, apis: &[&Api], reasons: &mut Vec<String>) -> Provider {
    let mut provider = Provider::new(name);
    let Some(first) = apis.first() else {
        return provider;
    };
    provider.description = abridge(
        first
            .description
            .trim()
            .split("\n\n")
            .next()
            .filter(|text| !text.is_empty() && !text.starts_with('#'))
            .unwrap_or(&first.title),
        400,
    );
    if let Some(server) = main_server(first).filter(|server| !server.url.is_empty()) {
        let mut url = match server.url.as_str() {
            url if url.starts_with("//") => format!("https:{url}"),
            url if url.contains("://") || url.starts_with(['/', '{']) => url.to_owned(),
            url if url
                .split('/')
                .next()
                .is_some_and(|host| host.contains('.') && !host.starts_with('.')) =>
            {
                format!("https://{url}")
            }
            url => format!("/{}", url.trim_start_matches(['.', '/'])),
        };
        for placeholder in
            crate::spec::template_names(&server.url).collect::<indexmap::IndexSet<_>>()
        {
            let own = snake(placeholder);
            let name = free_name(&provider, &[&own, &format!("api_{own}")]);
            url = url.replace(&format!("{{{placeholder}}}"), &format!("{{{name}}}"));
            let variable = server
                .variables
                .iter()
                .find(|variable| variable.name == placeholder);
            let about = variable
                .map(|variable| abridge(&variable.description, 400))
                .filter(|about| !about.is_empty());
            let mut setting = Setting::new(
                &about.unwrap_or_else(|| format!("Fills `{{{name}}}` in the default endpoint.")),
            );
            setting.fallback = variable
                .map(|variable| variable.default.clone())
                .filter(|default| !default.is_empty());
            provider.settings.insert(name, setting);
        }
        provider.endpoint = Some(url);
    }
    let schemes: Vec<_> = apis.iter().flat_map(|api| &api.security_schemes).collect();
    let has_bearer = schemes
        .iter()
        .any(|(_, scheme)| scheme.kind == SecurityKind::Bearer);
    for (name, scheme) in schemes {
        reasons.extend(
            add_scheme(&mut provider, name, scheme, has_bearer)
                .map(|reason| format!("`{name}`: {reason}")),
        );
    }
    provider
}

fn add_scheme(
    provider: &mut Provider,
    scheme_name: &str,
    scheme: &SecurityScheme,
    has_bearer: bool,
) -> Option<String> {
    let prose = Prose::new(&scheme.description);
    let key = match &scheme.kind {
        SecurityKind::Basic => return Some("`username` and `password`".into()),
        SecurityKind::Bearer => return Some("`token`".into()),
        SecurityKind::OAuth2(flows) => {
            let flow = flows
                .iter()
                .find(|flow| flow.grant != Grant::AuthorizationCode)
                .filter(|_| provider.oauth2.is_none());
            let Some(flow) = flow else {
                return Some("`token`".into());
            };
            let has_password = flows
                .iter()
                .any(|other| other.grant == Grant::Password && other.token_url == flow.token_url);
            let grant = if has_password {
                model::Grant::Password
            } else {
                model::Grant::ClientCredentials
            };
            provider.oauth2 = Some(OAuth2::new(grant, &flow.token_url));
            return Some(format!("`token`, or one fetched from `{}`", flow.token_url));
        }
        SecurityKind::Http(word)
            if among(
                &word.to_ascii_lowercase(),
                "digest negotiate ntlm mutual hoba",
            ) =>
        {
            return Some(format!("`{word}` authentication is not supported"));
        }
        SecurityKind::Http(word) => {
            ApiKey::new(KeyPlace::Header, "Authorization").prefix(&format!("{word} "))
        }
        SecurityKind::ApiKey { .. } if prose.has("deprecated") => {
            return Some("left out: it is deprecated".into());
        }
        SecurityKind::ApiKey { name, .. }
            if has_word(&snake(name), "sudo impersonate otp totp") =>
        {
            return Some(
                "left out: it is not a credential by itself; `headers` can send it".into(),
            );
        }
        SecurityKind::ApiKey {
            location: Location::Query,
            name,
        } => ApiKey::new(KeyPlace::Query, name),
        SecurityKind::ApiKey {
            location: Location::Cookie,
            name,
        } => ApiKey::new(KeyPlace::Cookie, name),
        SecurityKind::ApiKey { name, .. } if name.eq_ignore_ascii_case("authorization") => {
            ApiKey::new(KeyPlace::Header, "Authorization")
                .prefix(&prefix(scheme_name, &scheme.description))
        }
        SecurityKind::ApiKey { name, .. } => ApiKey::new(KeyPlace::Header, name),
    };
    let is_authorization = key.place == KeyPlace::Header && key.name == "Authorization";
    if is_authorization && key.prefix == "Bearer " {
        return Some("`token`".into());
    }
    if let Some((name, _)) = provider
        .api_keys
        .iter()
        .find(|(_, known)| known.place == key.place && known.name.eq_ignore_ascii_case(&key.name))
    {
        return Some(format!("`{name}`"));
    }
    let (own, header) = (snake(scheme_name), snake(&key.name));
    let own = own.trim_end_matches("_auth").trim_end_matches("_header");
    let is_key = !has_word(
        &header,
        "email user username id account app application session",
    ) && key.place != KeyPlace::Cookie;
    let name = match () {
        () if is_authorization
            && !has_bearer
            && !provider.api_keys.contains_key("token")
            && (!key.prefix.is_empty() || has_word(own, "token")) =>
        {
            "token".into()
        }
        () if is_key => free_name(provider, &["api_key", own, header.trim_start_matches("x_")]),
        () if key.place == KeyPlace::Cookie && header.contains("key") => {
            free_name(provider, &["api_key", &header])
        }
        () if key.place == KeyPlace::Cookie => free_name(provider, &[&header, own]),
        () => free_name(provider, &[own, header.trim_start_matches("x_")]),
    };
    let reason = format!("`{name}`, sent in `{}` as `{}…`", key.name, key.prefix);
    provider.api_keys.insert(name, key);
    Some(reason)
}

/// The word before a key in `Authorization`, which OpenAPI has no field for.
fn prefix(scheme_name: &str, description: &str) -> String {
    let is_word = |word: &&str| {
        (2..=16).contains(&word.len())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    let quoted = description
        .split(['"', '\'', '`'])
        .skip(1)
        .step_by(2)
        .map(|quote| quote.trim_start_matches("Authorization:").trim());
    let has_lead = Prose::new(description).has("prefix prefixed prepended prepend preceded word");
    let mut stated = quoted
        .filter(|quote| has_lead || quote.contains(' '))
        .filter_map(|quote| quote.split(' ').next())
        .filter(is_word);
    let in_header = || {
        description
            .split_once("Authorization: ")?
            .1
            .split_once(' ')
            .map(|(word, _)| word)
            .filter(is_word)
    };
    let usual = || {
        let prose = Prose::new(&format!(
            "{} {description}",
            snake(scheme_name).replace('_', " ")
        ));
        [("bearer jwt", "Bearer"), ("bot", "Bot")]
            .into_iter()
            .find(|(words, _)| prose.has(words))
            .map(|(_, word)| word)
    };
    let word = stated
        .find(|word| *word != "Authorization")
        .or_else(in_header)
        .or_else(usual);
    word.map_or_else(String::new, |word| format!("{word} "))
}

/// The parameters that a provider setting can fill: one that leads many paths and that no resource stands for, and one
/// that has a default.
pub fn tenants(context: &Context) -> BTreeMap<String, Setting> {
    let mut counts: BTreeMap<String, (usize, bool, &crate::spec::Parameter)> = BTreeMap::new();
    // `/teams/{id}` is the item that `/teams/{team_id}/notes` lies under, whatever each calls it.
    let deletable: Vec<_> = (context.routes.iter())
        .filter(|route| route.has(Method::Delete))
        .filter_map(|route| route.segments.split_last())
        .filter_map(|(last, above)| matches!(last, Segment::Parameter(_)).then_some(above))
        .collect();
    for route in context.routes.iter() {
        let at = route
            .segments
            .iter()
            .position(|segment| matches!(segment, Segment::Parameter(_)));
        let (Some(at), Some(first)) = (at, path_parameters(route.operations[0]).first().copied())
        else {
            continue;
        };
        let entry = counts
            .entry(snake(&first.name))
            .or_insert((0, false, first));
        entry.0 += usize::from(matches!(route.segments.get(at + 1), Some(Segment::Word(_))));
        entry.1 |= deletable.contains(&&route.segments[..at]);
    }
    let total = context.routes.iter().count();
    let tenant = |(name, (count, is_managed, parameter)): (
        String,
        (usize, bool, &crate::spec::Parameter),
    )| {
        let shape = context.shapes.schema(parameter.schema);
        let fallback = shape
            .default
            .or(shape
                .values
                .first()
                .copied()
                .filter(|_| shape.values.len() == 1))
            .and_then(text)
            .filter(|it| !it.starts_with("{{"));
        let is_tenant = count >= 2
            && count * 5 >= total
            && (!is_managed || has_word(&name, "account tenant subscription"));
        let is_free = !is_generic(&name) && free_name(&Provider::default(), &[&name]) == name;
        let mut setting = Setting::new(&format!(
            "The default for the `{name}` argument of every type that has one."
        ));
        setting.fallback = fallback;
        (is_free && (is_tenant || (setting.fallback.is_some() && count > 0)))
            .then_some((name, setting))
    };
    counts.into_iter().filter_map(tenant).collect()
}
