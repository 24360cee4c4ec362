//! Finds the operation that a request is for, and what that operation does to which objects.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use tfgen_runtime::rest::Field;
use tfgen_runtime::rest::model::{Call, Poll, Resource};

use super::request::Request;
use crate::catalog::{Definition, Entry, entries};
use crate::pipeline::Resolved;
use crate::spec::{Api, Content, Operation, Parameter, Response, SchemaId, Status};
use crate::values::View;

/// The descriptions' operations, by method and by path in either spelling.
pub struct Operations<'a>(HashMap<(&'a str, &'a str), Described<'a>>);

#[derive(Clone, Copy)]
pub struct Described<'a> {
    pub api: &'a Api,
    pub operation: &'a Operation,
}

impl<'a> Operations<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        let mut all = HashMap::new();
        for it in described(resolved) {
            let method = it.operation.method.as_str();
            all.entry((method, it.operation.path.as_str()))
                .or_insert(it);
            all.insert((method, it.operation.key.as_str()), it);
        }
        Self(all)
    }

    pub fn of(&self, call: &Call) -> Option<Described<'a>> {
        let all: &HashMap<(&str, &str), _> = &self.0;
        let path = call.path.replace("*}", "}");
        all.get(&(call.method.as_str(), &path)).copied()
    }

    /// The schema of the object in the answer to a read.
    pub(crate) fn object(&self, read: &Call) -> View<'a> {
        let mut view = self.of(read).map(|it| it.answer());
        if let Some(items) = &read.items {
            view = view.and_then(|it| it.at(&Field::parse(items))?.below("*"));
        }
        let view = view.and_then(|it| it.at(&Field::parse(&read.unwrap)));
        view.unwrap_or_default()
    }
}

fn described(resolved: &Resolved) -> impl Iterator<Item = Described<'_>> {
    resolved.descriptions.iter().flat_map(|it| {
        let api = &it.api;
        (api.operations.iter()).map(move |operation| Described { api, operation })
    })
}

impl<'a> Described<'a> {
    pub(crate) fn view(&self, schema: Option<SchemaId>) -> View<'a> {
        View::new(&self.api.schemas, schema)
    }

    /// The answer to give on success: of the status `favoured`, if it is declared, or the lowest.
    pub(super) fn success(&self, favoured: u16) -> Option<(u16, &'a Response)> {
        let ranked = self.operation.responses.iter().filter_map(|response| {
            let (rank, status) = match response.status {
                // No 204 can carry the body that this one declares.
                Status::Code(204) if favoured == 200 && json_content(response).is_some() => {
                    (204, 200)
                }
                Status::Code(code @ 200..300) => (if code == favoured { 0 } else { code }, code),
                Status::Range(2) => (300, favoured),
                Status::Default => (301, favoured),
                _ => return None,
            };
            Some((rank, (status, response)))
        });
        ranked.min_by_key(|it| it.0).map(|it| it.1)
    }

    /// The schema of a successful answer.
    pub(super) fn answer(&self) -> View<'a> {
        let content = self.success(200).and_then(|it| json_content(it.1));
        self.view(content.and_then(|it| it.schema))
    }
}

pub(super) fn json_content(response: &Response) -> Option<&Content> {
    let is_json = |it: &&Content| it.media_type.ends_with("json") || it.media_type == "*/*";
    response.content.iter().find(is_json)
}

pub(super) struct Route<'a> {
    pub method: &'a str,
    template: &'a str,
    /// Absent where only `tfgen.yaml` tells of the operation.
    pub described: Option<Described<'a>>,
    pub roles: Vec<Role<'a>>,
    pub poll: Option<&'a Poll>,
    /// A type other than a resource that calls it.
    pub caller: Option<(Entry<'a>, &'a Call)>,
}

#[derive(Clone, Copy)]
pub(super) struct Role<'a> {
    pub name: &'a str,
    pub resource: &'a Resource,
    pub verb: Verb,
    pub call: &'a Call,
}

/// In the order in which an operation that has several is tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verb {
    Update,
    Create,
    Read,
    List,
    Delete,
}

pub(super) struct Routes<'a> {
    pub operations: Operations<'a>,
    all: Vec<Route<'a>>,
    /// The base paths that may stand before an operation's own, the endpoint's first.
    bases: Vec<String>,
}

impl<'a> Routes<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        let operations = Operations::new(resolved);
        let mut all = IndexMap::new();
        for it in described(resolved) {
            let (method, path) = (it.operation.method.as_str(), &it.operation.path);
            let key = (method, it.operation.key.as_str());
            all.insert(key, Route::new(method, path, Some(it)));
        }
        let mut bases = vec![base_path(resolved), String::new()];
        for entry in entries(&resolved.model) {
            for (verb, call) in entry.calls() {
                bases.extend((call.server.as_ref()).map(|it| resolve_base(&bases[0], it)));
                if let Some(poll) = &call.poll {
                    route_of(&mut all, &operations, &poll.call).poll = Some(poll);
                }
                let route = route_of(&mut all, &operations, call);
                let Definition::Resource(resource) = entry.definition else {
                    route.caller = Some((entry, call));
                    continue;
                };
                let verb = match verb {
                    "create" => Verb::Create,
                    "update" => Verb::Update,
                    "delete" => Verb::Delete,
                    _ if call.items.is_some() => Verb::List,
                    _ => Verb::Read,
                };
                let name = entry.name;
                route.roles.push(Role {
                    name,
                    resource,
                    verb,
                    call,
                });
            }
        }
        let mut all: Vec<_> = all.into_values().collect();
        share_updates(&mut all);
        let distinct: indexmap::IndexSet<_> = bases.into_iter().collect();
        Self {
            operations,
            all,
            bases: distinct.into_iter().collect(),
        }
    }

    pub fn base(&self) -> &str {
        &self.bases[0]
    }

    /// The routes that fit the request most closely, each with the values in its path.
    pub fn matching(&self, request: &Request) -> Vec<(&Route<'a>, BTreeMap<String, String>)> {
        let same_method = self.all.iter().filter(|it| it.method == request.method);
        let mut found: Vec<_> = same_method
            .filter_map(|route| Some((route, self.bind(route, &request.path)?)))
            .collect();
        let left_open = |values: &BTreeMap<_, String>| values.values().map(String::len).sum();
        let least: Option<usize> = found.iter().map(|it| left_open(&it.1)).min();
        found.retain(|it| Some(left_open(&it.1)) == least);
        // Paths that differ only in their placeholders' names are told apart by the defaults of those.
        found.sort_by_key(|(route, values)| {
            (
                Reverse(route.defaults_among(values)),
                route.roles.is_empty(),
            )
        });
        found
    }

    pub fn has_path(&self, path: &str) -> bool {
        self.all.iter().any(|it| self.bind(it, path).is_some())
    }

    fn bind(&self, route: &Route<'_>, path: &str) -> Option<BTreeMap<String, String>> {
        let mut rests = self.bases.iter().filter_map(|it| path.strip_prefix(it));
        rests.find_map(|rest| bind(route.template, rest))
    }
}

impl<'a> Route<'a> {
    fn new(method: &'a str, template: &'a str, described: Option<Described<'a>>) -> Self {
        Self {
            method,
            template,
            described,
            roles: Vec::new(),
            poll: None,
            caller: None,
        }
    }

    fn defaults_among(&self, values: &BTreeMap<String, String>) -> usize {
        let Some(described) = self.described else {
            return 0;
        };
        let is_default = |it: &&Parameter| {
            let default = described.view(Some(it.schema)).default_value();
            default
                .zip(values.get(&it.name))
                .is_some_and(|(default, value)| default == value)
        };
        described
            .operation
            .parameters
            .iter()
            .filter(is_default)
            .count()
    }
}

fn route_of<'a, 'r>(
    all: &'r mut IndexMap<(&'a str, &'a str), Route<'a>>,
    operations: &Operations<'a>,
    call: &'a Call,
) -> &'r mut Route<'a> {
    let method = call.method.as_str();
    let key = operations
        .of(call)
        .map_or(&call.path, |it| &it.operation.key);
    let template = call.path.split(['#', '?']).next().unwrap_or_default();
    let route = all.entry((method, key));
    let route = route.or_insert_with(|| Route::new(method, template, None));
    // Only the model knows that a value may hold slashes.
    if template.contains("*}") {
        route.template = template;
    }
    route
}

/// A PUT beside the PATCH that the model chose changes the same object, and the other way round.
fn share_updates(all: &mut [Route<'_>]) {
    let mut updates = HashMap::new();
    for route in all.iter() {
        let update = route.roles.iter().find(|role| role.verb == Verb::Update);
        updates.extend(update.map(|role| (route.template, *role)));
    }
    for route in all {
        if route.roles.is_empty() && matches!(route.method, "PUT" | "PATCH") {
            route.roles.extend(updates.get(route.template));
        }
        route.roles.sort_by_key(|role| role.verb);
    }
}

/// The value of each placeholder, if `path` fits `template`.
fn bind(template: &str, path: &str) -> Option<BTreeMap<String, String>> {
    let Some((literal, rest)) = template.split_once('{') else {
        return (template == path || template == percent_decode_str(path).decode_utf8_lossy())
            .then(BTreeMap::new);
    };
    let (path, (name, rest)) = (path.strip_prefix(literal)?, rest.split_once('}')?);
    let limit = path.find('/').filter(|_| !name.ends_with('*'));
    let mut ends = (1..=limit.unwrap_or(path.len())).rev();
    ends.find_map(|end| {
        let (value, after) = path.split_at_checked(end)?;
        let mut values = bind(rest, after)?;
        let value = percent_decode_str(value).decode_utf8_lossy();
        values.insert(name.trim_end_matches('*').to_owned(), value.into_owned());
        Some(values)
    })
}

/// A URL without its scheme and host.
pub fn path_of(url: &str) -> &str {
    match url.split_once("://") {
        Some((_, rest)) => rest.find('/').map_or("", |at| &rest[at..]),
        None => url,
    }
}

fn base_path(resolved: &Resolved) -> String {
    let provider = &resolved.model.provider;
    let mut endpoint = provider.endpoint.clone().unwrap_or_default();
    for (name, setting) in &provider.settings {
        let value = setting.fallback.as_ref().unwrap_or(name);
        endpoint = endpoint.replace(&format!("{{{name}}}"), value);
    }
    let path = Some(path_of(&endpoint)).filter(|path| path.starts_with('/'));
    resolve_base("", path.unwrap_or_default())
}

/// The path that a call's `server` stands for. A URL stands for the endpoint, once that is set.
fn resolve_base(base: &str, server: &str) -> String {
    let url = reqwest::Url::parse(&format!(
        "http://localhost{base}/{}",
        server.trim_start_matches('/')
    ));
    let url = url.ok().filter(|_| !server.contains("://"));
    url.map_or(base.to_owned(), |it| {
        it.path().trim_end_matches('/').to_owned()
    })
}
