//! The provider's default endpoint, and the way from it to any other server.

use indexmap::{IndexMap, IndexSet};
use tfgen_runtime::rest::model::{Provider, Setting};

use super::names::free_name;
use crate::spec::{Api, Server};
use crate::text::template_names;
use crate::words::{abridge, snake};

/// The description's main server. Where it has none, the one that most operations name.
pub fn main_server(api: &Api) -> Option<&Server> {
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

/// Makes a server the default endpoint, with a setting for each of its variables.
pub(super) fn set_endpoint(provider: &mut Provider, server: &Server) {
    let mut url = complete(&server.url);
    for placeholder in template_names(&server.url).collect::<IndexSet<_>>() {
        let own = snake(placeholder);
        let name = free_name(provider, &[&own, &format!("api_{own}")]);
        url = url.replace(&format!("{{{placeholder}}}"), &format!("{{{name}}}"));
        let variable = server.variables.iter().find(|it| it.name == placeholder);
        let mut about = abridge(variable.map_or("", |it| &it.description), 400);
        if about.is_empty() {
            about = format!("Fills `{{{name}}}` in the default endpoint.");
        }
        let mut setting = Setting::new(&about);
        setting.fallback = variable
            .map(|it| it.default.clone())
            .filter(|it| !it.is_empty());
        provider.settings.insert(name, setting);
    }
    provider.endpoint = Some(url);
}

/// A server's URL with a scheme if it has a host, and else with a leading slash.
fn complete(url: &str) -> String {
    let start = url.split('/').next().unwrap_or_default();
    if url.starts_with("//") {
        format!("https:{url}")
    } else if url.contains("://") || url.starts_with(['/', '{']) {
        url.into()
    } else if start.contains('.') && !start.starts_with('.') {
        format!("https://{url}")
    } else {
        format!("/{}", url.trim_start_matches(['.', '/']))
    }
}

pub fn is_at_another_origin(endpoint: &str, server: &Server) -> bool {
    let origin = split_origin(&server.url).0;
    !origin.is_empty() && origin != split_origin(endpoint).0
}

/// A call's `server`, for an operation at this one.
pub fn server_from(endpoint: &str, server: &Server) -> Option<String> {
    if !is_at_another_origin(endpoint, server) {
        return relative(endpoint, split_origin(&server.url).1);
    }
    let mut url = server.url.clone();
    for variable in &server.variables {
        url = url.replace(&format!("{{{}}}", variable.name), &variable.default);
    }
    Some(url)
}

/// A token URL as a call's server and path.
pub fn split_url(endpoint: &str, url: &str) -> (Option<String>, String) {
    let (origin, path) = split_origin(url.split(['?', '#']).next().unwrap_or(url));
    let path = path.replace(['{', '}'], "");
    let (own, base) = split_origin(endpoint);
    if !origin.is_empty() && origin != own {
        return (
            Some(origin.into()),
            format!("/{}", path.trim_start_matches('/')),
        );
    }
    match path.strip_prefix(base).filter(|rest| rest.starts_with('/')) {
        Some(rest) => (None, rest.into()),
        None if path.starts_with('/') => (relative(endpoint, ""), path),
        None => (None, format!("/{path}")),
    }
}

/// A URL's origin, which is empty for a bare path, and its path.
fn split_origin(url: &str) -> (&str, &str) {
    let host = match url.find("//") {
        Some(slashes) => slashes + 2,
        None if url.starts_with('{') => 0,
        None => return ("", url),
    };
    url.split_at(url[host..].find('/').map_or(url.len(), |at| host + at))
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
