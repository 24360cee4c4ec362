//! Finds the operation that a request is for, and what that operation does to which objects.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use tfgen_generator::catalog::{Entry, Resources, entries};
use tfgen_generator::pipeline::Resolved;
use tfgen_generator::spec::{Parameter, SchemaId};
use tfgen_runtime::rest::model::Method;
use tfgen_runtime::rest::resolved::{Call, Effect, Poll, Resource, Template};

use super::operations::{Described, Operations, described};
use super::paths::{self, PathValues, base_path, resolve_base, with_defaults};
use crate::values::View;

pub(super) struct Route<'a> {
    method: &'a str,
    template: Template,
    /// Absent where only `tfgen.yaml` tells of the operation.
    pub described: Option<Described<'a>>,
    pub handlers: Vec<Handler>,
    pub poll: Option<Box<Poll>>,
    /// A type other than a resource that calls it.
    pub caller: Option<(Entry<'a>, Call)>,
}

/// What an operation does for one resource.
#[derive(Clone)]
pub(super) struct Handler {
    pub resource: Arc<Resource>,
    pub call: Call,
    pub verb: Verb,
    /// Absent unless it is a write.
    pub effect: Option<Effect>,
    /// The place among the resource's changes of the one whose call it is.
    pub change: Option<usize>,
}

/// In the order in which an operation that has several is tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verb {
    Update,
    Create,
    Read,
    Lookup,
    List,
    Delete,
    /// A call of `changes`, or one around a create or a delete, which leaves the object as it is.
    Further,
}

pub(super) struct Routes<'a> {
    pub operations: Operations<'a>,
    pub resources: Resources,
    all: IndexMap<(&'a str, String), Route<'a>>,
    /// The base paths that may stand before an operation's own, the endpoint's first.
    bases: IndexSet<String>,
}

impl<'a> Routes<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        let route = |it: Described<'a>| {
            let method = it.operation.method.as_str();
            let route = Route::new(method, Template::parse(&it.operation.path), Some(it));
            ((method, it.operation.key.clone()), route)
        };
        let mut routes = Self {
            operations: Operations::new(resolved),
            resources: Resources::new(&resolved.model),
            all: described(resolved).map(route).collect(),
            bases: [base_path(&resolved.model.provider), String::new()].into(),
        };
        let provider = &resolved.model.provider;
        for url in provider.servers.values() {
            let base = resolve_base(routes.base(), &with_defaults(provider, url));
            routes.bases.insert(base);
        }
        for handler in Vec::from_iter(routes.resources.by_name.values().flat_map(handlers)) {
            routes.add(&handler.call).handlers.push(handler);
        }
        let all = entries(&resolved.model).into_iter();
        for entry in all.filter(|it| it.resource().is_none()) {
            for (_, call) in entry.calls() {
                let call = Call::new(call);
                let route = routes.add(&call);
                route.caller = Some((entry, call));
            }
        }
        routes.share_updates();
        routes
    }

    /// The route of a call, which is new if no description has it.
    fn add(&mut self, call: &Call) -> &mut Route<'a> {
        if let Some(server) = &call.model.server {
            self.bases.insert(resolve_base(self.base(), server));
        }
        let shortened = self
            .bases
            .iter()
            .filter_map(|it| it.strip_suffix(&call.model.overlap));
        self.bases
            .extend(Vec::from_iter(shortened.map(str::to_owned)));
        if let Some(poll) = &call.poll {
            self.add(&poll.call).poll = Some(poll.clone());
        }
        let method = call.model.method.as_str();
        let described = self.operations.of(call);
        let key = described.map_or(&call.model.path, |it| &it.operation.key);
        let route = self.all.entry((method, key.clone()));
        let route = route.or_insert_with(|| Route::new(method, call.path.clone(), None));
        // Only the model knows that a value may hold slashes.
        if call.path.placeholders().any(|it| it.starred) {
            route.template = call.path.clone();
        }
        route
    }

    /// A PUT beside the PATCH that the model chose changes the same object, and the other way round.
    fn share_updates(&mut self) {
        let update = |route: &Route<'_>| {
            let handler = route.handlers.iter().find(|it| it.verb == Verb::Update)?;
            Some((route.template.clone(), handler.clone()))
        };
        let updates: Vec<_> = self.all.values().filter_map(update).collect();
        for route in self.all.values_mut() {
            let mut methods = [Method::Put, Method::Patch].into_iter();
            if route.handlers.is_empty()
                && let Some(method) = methods.find(|it| it.as_str() == route.method)
                && let Some((_, chosen)) = updates.iter().rfind(|it| it.0 == route.template)
            {
                let mut shared = chosen.clone();
                let call = &mut shared.call.model;
                // What the model says of its own method is not true of the other.
                (call.method, call.partial) = (method, None);
                shared.effect = Some(Effect::of_update(call, None));
                route.handlers.push(shared);
            }
            route.handlers.sort_by_key(|it| it.verb);
        }
    }

    pub fn base(&self) -> &str {
        &self.bases[0]
    }

    /// The routes that fit the request most closely, each with the values in its path.
    pub fn matching(&self, method: &str, path: &str) -> Vec<(&Route<'a>, PathValues)> {
        let same_method = self.all.values().filter(|it| it.method == method);
        let mut found: Vec<_> = same_method
            .filter_map(|route| Some((route, self.bind(route, path)?)))
            .collect();
        let left_open = |values: &PathValues| values.values().map(String::len).sum();
        let least: Option<usize> = found.iter().map(|it| left_open(&it.1)).min();
        found.retain(|it| Some(left_open(&it.1)) == least);
        // Paths that differ only in their placeholders' names are told apart by their defaults.
        found.sort_by_key(|(route, values)| {
            let defaults = route.defaults_among(values);
            (Reverse(defaults), route.handlers.is_empty())
        });
        found
    }

    pub fn has_path(&self, path: &str) -> bool {
        self.all.values().any(|it| self.bind(it, path).is_some())
    }

    fn bind(&self, route: &Route<'_>, path: &str) -> Option<PathValues> {
        let mut rests = self.bases.iter().filter_map(|it| path.strip_prefix(it));
        rests.find_map(|rest| paths::bind(&route.template.parts, rest))
    }
}

impl<'a> Route<'a> {
    fn new(method: &'a str, template: Template, described: Option<Described<'a>>) -> Self {
        Self {
            method,
            template,
            described,
            handlers: Vec::new(),
            poll: None,
            caller: None,
        }
    }

    pub fn has_fragment(&self) -> bool {
        self.described
            .is_some_and(|it| it.operation.fragment().is_some())
    }

    /// Whether the two paths differ only in a `#fragment`.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.template == other.template && (self.has_fragment() || other.has_fragment())
    }

    /// A schema of its description. Without one, any value will do.
    pub fn view(&self, schema: Option<SchemaId>) -> View<'a> {
        self.described.map(|it| it.view(schema)).unwrap_or_default()
    }

    /// How many of the values are their parameters' defaults.
    fn defaults_among(&self, values: &PathValues) -> usize {
        let is_default = |it: &&Parameter| {
            let default = self.view(Some(it.schema)).default_value();
            default
                .zip(values.get(&it.name))
                .is_some_and(|(default, value)| default == value)
        };
        let operation = self.described.map(|it| it.operation);
        operation.map_or(0, |it| it.parameters.iter().filter(is_default).count())
    }
}

/// One for each of a resource's calls.
fn handlers(resource: &Arc<Resource>) -> Vec<Handler> {
    let handler = |call: &Call, verb, effect| Handler {
        resource: resource.clone(),
        call: call.clone(),
        verb,
        effect,
        change: None,
    };
    let read = |call: &Call| match call.items {
        Some(_) => handler(call, Verb::List, None),
        None => handler(call, Verb::Read, None),
    };
    let create = resource.create.as_ref();
    let mut all = Vec::from_iter(create.map(|it| handler(it, Verb::Create, Some(Effect::Create))));
    all.push(read(&resource.read));
    all.extend((resource.update.iter()).map(|it| handler(&it.call, Verb::Update, Some(it.effect))));
    let (before, delete) = resource.delete.split_at(resource.model.before_delete.len());
    all.extend(delete.iter().map(|it| handler(it, Verb::Delete, None)));
    all.extend(
        resource
            .reads
            .iter()
            .map(|it| handler(&it.call, Verb::Read, None)),
    );
    let around = resource.after_create.iter().chain(before);
    all.extend(around.map(|it| handler(it, Verb::Further, None)));
    for (at, change) in resource.changes.iter().enumerate() {
        all.extend(change.calls().into_iter().map(|it| Handler {
            change: Some(at),
            ..handler(it, Verb::Further, None)
        }));
    }
    all.extend((resource.lookup.iter()).map(|it| handler(it, Verb::Lookup, None)));
    all.extend(resource.list.iter().map(read));
    all
}
