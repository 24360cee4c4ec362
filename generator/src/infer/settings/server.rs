//! The provider's default endpoint, and the way from it to any other server.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use tfgen_runtime::rest::model::{Model, Provider, Setting};

use super::names::free_name;
use super::urls::{complete, distinction, relative, split_origin};
use crate::catalog::entries;
use crate::infer::operation::path_parameters;
use crate::infer::route::is_version;
use crate::spec::{Api, Operation, SecurityKind, Server};
use crate::text::template_names;
use crate::words::{abridge, snake};

/// The servers of all the descriptions, as templates over the provider's settings.
#[derive(Default)]
pub struct Servers {
    /// The provider's base URL or base path.
    endpoint: String,
    /// The setting for each variable, and its fallback.
    variables: IndexMap<String, (String, String)>,
    /// The name in [`Provider::servers`] of each that has a host or a variable of its own.
    names: IndexMap<String, String>,
}

/// A token URL, as a call has it.
pub struct TokenEndpoint {
    pub server: Option<String>,
    pub path: String,
    pub query: Vec<(String, String)>,
}

impl Servers {
    /// Makes the first description's main server the default endpoint.
    pub(super) fn new(provider: &mut Provider, first: &Api) -> Self {
        let mut servers = Self::default();
        if let Some(main) = main_server(first).filter(|server| !server.url.is_empty()) {
            servers.add_variables(provider, main, true);
            servers.endpoint = servers.template(main);
            provider.endpoint = Some(servers.endpoint.clone());
        }
        servers
    }

    /// Gives a setting to every other server, and to every variable of one.
    pub(super) fn add_others(&mut self, provider: &mut Provider, api: &Api) {
        for server in (api.operations.iter()).filter_map(|it| server_of(api, it)) {
            self.add_variables(provider, server, false);
            self.add(provider, self.way_to(&self.template(server)));
        }
        let schemes = api.security_schemes.values();
        let flows = schemes.flat_map(|scheme| match &scheme.kind {
            SecurityKind::OAuth2(flows) => &flows[..],
            _ => &[],
        });
        for flow in flows {
            self.add_variables(provider, &as_server(&flow.token_url), false);
            self.add(provider, self.split(&flow.token_url).server);
        }
    }

    /// Drops the servers that no call of `model` goes to, and the variables that only they had.
    pub fn drop_unused(&self, model: &mut Model) {
        let mut used = BTreeSet::new();
        for entry in entries(model) {
            let calls = entry.calls().into_iter().map(|it| it.1);
            for call in calls.chain(entry.further_calls().into_iter().map(|it| it.1)) {
                let poll = call.poll.iter().map(|it| &it.call);
                for call in poll.chain([call]) {
                    used.extend(call.server.clone());
                    used.extend(template_names(&call.path).map(str::to_owned));
                }
            }
            used.extend(
                entry
                    .attributes()
                    .iter()
                    .filter_map(|it| it.setting.clone()),
            );
        }
        let provider = &mut model.provider;
        provider.servers.retain(|name, _| used.contains(name));
        let token_url = provider.oauth2.iter().map(|it| &it.token_url);
        let templates = (provider.servers.values().chain(token_url)).chain([&self.endpoint]);
        let names = templates.flat_map(|it| template_names(it));
        let needed = BTreeSet::from_iter(names.filter_map(|it| it.split('=').next()));
        for (setting, _) in self.variables.values() {
            if !needed.contains(setting.as_str()) && !used.contains(setting) {
                provider.settings.remove(setting);
            }
        }
    }

    /// The `server` of an operation's call.
    pub fn of(&self, api: &Api, operation: &Operation) -> Option<String> {
        let server = server_of(api, operation)?;
        self.way_to(&self.template(server)).map(|it| self.named(it))
    }

    pub fn is_at_another_origin(&self, server: &Server) -> bool {
        self.has_own_origin(&self.template(server))
    }

    /// A token URL, with the settings' names for its variables.
    pub fn token_url(&self, url: &str) -> String {
        self.with_settings(&as_server(url))
    }

    pub fn token_endpoint(&self, url: &str) -> TokenEndpoint {
        let mut endpoint = self.split(url);
        endpoint.server = endpoint.server.map(|it| self.named(it));
        endpoint
    }

    /// Only a default of the main server becomes a fallback, which a tenant's argument may take too.
    fn add_variables(&mut self, provider: &mut Provider, server: &Server, is_main: bool) {
        for placeholder in template_names(&server.url).collect::<IndexSet<_>>() {
            let own = snake(placeholder);
            if self.variables.contains_key(&own) {
                continue;
            }
            let name = free_name(provider, &[&own, &format!("api_{own}")]);
            let variable = server.variables.iter().find(|it| it.name == placeholder);
            let mut about = abridge(variable.map_or("", |it| &it.description), 400);
            if about.is_empty() {
                about = format!("Fills `{{{name}}}` in the API's default URLs.");
            }
            let default = variable
                .filter(|_| is_main)
                .map(|it| it.default.clone())
                .unwrap_or_default();
            let mut setting = Setting::new(&about);
            setting.fallback = Some(default.clone()).filter(|it| !it.is_empty());
            provider.settings.insert(name.clone(), setting);
            self.variables.insert(own, (name, default));
        }
    }

    /// A mere path from the endpoint needs no name.
    fn add(&mut self, provider: &mut Provider, way: Option<String>) {
        let is_new = |way: &String| !self.names.contains_key(way);
        let Some(way) = way
            .filter(|it| it.contains("://") || it.contains('{'))
            .filter(is_new)
        else {
            return;
        };
        let (host, path) = distinction(&self.endpoint, &way);
        let wanted = [
            format!("{host}_endpoint"),
            format!("{host}_{path}_endpoint"),
        ];
        let wanted = Vec::from_iter(
            wanted
                .iter()
                .filter(|it| !it.contains("__"))
                .map(|it| &**it),
        );
        let name = free_name(provider, &wanted);
        provider.servers.insert(name.clone(), way.clone());
        self.names.insert(way, name);
    }

    fn named(&self, way: String) -> String {
        self.names.get(&way).cloned().unwrap_or(way)
    }

    fn template(&self, server: &Server) -> String {
        complete(&self.with_settings(server))
    }

    /// One setting fills a variable everywhere, and each server keeps its own default.
    fn with_settings(&self, server: &Server) -> String {
        let mut url = server.url.clone();
        for placeholder in template_names(&server.url).collect::<IndexSet<_>>() {
            let Some((name, fallback)) = self.variables.get(&snake(placeholder)) else {
                continue;
            };
            let own = server.variables.iter().find(|it| it.name == placeholder);
            let filled = match own.map(|it| it.default.replace(['{', '}'], "")) {
                Some(own) if !own.is_empty() && own != *fallback => format!("{{{name}={own}}}"),
                _ => format!("{{{name}}}"),
            };
            url = url.replace(&format!("{{{placeholder}}}"), &filled);
        }
        url
    }

    fn has_own_origin(&self, url: &str) -> bool {
        let origin = split_origin(url).0;
        !origin.is_empty() && origin != split_origin(&self.endpoint).0
    }

    fn way_to(&self, url: &str) -> Option<String> {
        match self.has_own_origin(url) {
            true => Some(url.to_owned()),
            false => relative(&self.endpoint, split_origin(url).1),
        }
    }

    fn split(&self, url: &str) -> TokenEndpoint {
        let url = self.token_url(url.split('#').next().unwrap_or(url));
        let (url, query) = url.split_once('?').unwrap_or((&url, ""));
        let ((origin, path), base) = (split_origin(url), split_origin(&self.endpoint).1);
        let (server, path) = match path.strip_prefix(base).filter(|it| it.starts_with('/')) {
            _ if self.has_own_origin(url) => (Some(origin.to_owned()), path),
            Some(rest) => (None, rest),
            None if path.starts_with('/') => (relative(&self.endpoint, ""), path),
            None => (None, path),
        };
        TokenEndpoint {
            server,
            path: format!("/{}", path.trim_start_matches('/')),
            query: form_urlencoded::parse(query.as_bytes())
                .into_owned()
                .collect(),
        }
    }
}

/// The description's main server. Where it has none, the one that most operations name.
fn main_server(api: &Api) -> Option<&Server> {
    if let Some(server) = api.servers.first() {
        return Some(server);
    }
    let mut by_url: IndexMap<&str, Vec<&Server>> = IndexMap::new();
    for server in api.operations.iter().filter_map(|it| it.servers.first()) {
        by_url.entry(&server.url).or_default().push(server);
    }
    let majority = by_url
        .values()
        .find(|uses| uses.len() * 2 > api.operations.len())?;
    Some(majority[0])
}

fn server_of<'a>(api: &'a Api, operation: &'a Operation) -> Option<&'a Server> {
    operation.servers.first().or(api.servers.first())
}

/// The end of an operation's server, up to a version, that its path starts with too.
pub fn overlap(api: &Api, operation: &Operation) -> Option<String> {
    let server = server_of(api, operation)?;
    let mut base = split_origin(&server.url).1.to_owned();
    for it in &server.variables {
        base = base.replace(&format!("{{{}}}", it.name), &it.default);
    }
    let can_be = |(segment, value): (&str, &str)| {
        let mut parameters = path_parameters(operation).into_iter();
        let parameter = parameters.find(|it| segment == format!("{{{}}}", it.name));
        let schema = parameter.map(|it| &api.schemas[it.schema]).into_iter();
        let mut values = schema.flat_map(|it| it.values.iter().chain(&it.default));
        segment == value || values.any(|it| it == value)
    };
    let is_repeated = |end: &&str| {
        let (start, end) = (operation.path.split('/'), end.split('/'));
        start.clone().count() >= end.clone().count() && start.zip(end).all(can_be)
    };
    let mut ends = base.match_indices('/').map(|(at, _)| &base[at..]);
    let is_versioned = base.rsplit('/').next().is_some_and(is_version);
    Some(ends.find(is_repeated).filter(|_| is_versioned)?.to_owned())
}

/// Another tool's `{{variable}}` is a variable too.
fn as_server(token_url: &str) -> Server {
    Server {
        url: token_url.replace("{{", "{").replace("}}", "}"),
        variables: Vec::new(),
    }
}
