//! Checks that a model makes sense: that its names are usable and its references lead somewhere.

mod attributes;
mod calls;
mod names;

use std::collections::{BTreeMap, BTreeSet};

use tfgen_runtime::SchemaKind;
use tfgen_runtime::rest::model::{Attribute, DataSource, Model, Presence, Provider, Resource};

pub use names::check_provider_name;

use super::{Problem, suggest};
use crate::catalog::{Definition, Entry, entries, path_parameters, placeholders};
use crate::document::child;
use crate::report::Diagnostic;
use attributes::Owner;

/// Everything that is wrong with a model, each at its place in the model's YAML form.
pub fn check(model: &Model) -> Vec<Problem> {
    let provider = &model.provider;
    let own = provider.settings.keys().chain(provider.api_keys.keys());
    let built_in = Provider::BUILT_IN_SETTINGS.iter().copied();
    let mut checker = Checker {
        settings: own.map(String::as_str).chain(built_in).collect(),
        problems: Vec::new(),
    };
    checker.provider(provider);
    for entry in entries(model) {
        checker.entry(entry);
    }
    checker.problems
}

struct Checker<'a> {
    settings: BTreeSet<&'a str>,
    problems: Vec<Problem>,
}

impl Checker<'_> {
    fn complain(&mut self, at: &str, message: impl Into<String>, hint: impl Into<String>) {
        self.problems.push(Problem::new(at, message, hint));
    }

    fn provider(&mut self, provider: &Provider) {
        if let Err(Diagnostic { message, .. }) = check_provider_name(&provider.name) {
            self.complain("/provider/name", message, "");
        }
        let is_built_in = |name: &str| Provider::BUILT_IN_SETTINGS.contains(&name);
        for name in provider.settings.keys() {
            self.new_setting("/provider/settings", name, is_built_in(name));
        }
        for name in provider.api_keys.keys() {
            // An API key may take over a built-in credential.
            let is_credential = matches!(name.as_str(), "token" | "username" | "password");
            let is_taken =
                provider.settings.contains_key(name) || is_built_in(name) && !is_credential;
            self.new_setting("/provider/api_keys", name, is_taken);
        }
        for name in provider.endpoint.iter().flat_map(|it| placeholders(it)) {
            self.setting("/provider/endpoint", name);
        }
        for name in provider.headers.values().flat_map(|it| placeholders(it)) {
            self.setting("/provider/headers", name);
        }
    }

    fn new_setting(&mut self, section: &str, name: &str, is_taken: bool) {
        let at = child(section, name);
        self.attribute_name(&at, name, SchemaKind::Provider.reserved_names());
        if is_taken {
            self.complain(
                &at,
                format!("the provider already has a setting `{name}`"),
                "",
            );
        }
    }

    /// Checks a reference to a setting.
    fn setting(&mut self, at: &str, name: &str) {
        if !self.settings.contains(name) {
            let hint = suggest(name, self.settings.iter().copied());
            self.complain(at, format!("the provider has no setting `{name}`"), hint);
        }
    }

    /// Checks a reference to an attribute.
    fn find<'a>(&mut self, at: &str, name: &str, scope: &[&'a Attribute]) -> Option<&'a Attribute> {
        let found = scope.iter().find(|it| it.name == name).copied();
        if found.is_none() {
            let hint = suggest(name, scope.iter().map(|it| it.name.as_str()));
            self.complain(at, format!("there is no attribute `{name}`"), hint);
        }
        found
    }

    fn entry(&mut self, entry: Entry<'_>) {
        let at = entry.pointer();
        let attributes_at = child(&at, "attributes");
        let scope: Vec<_> = entry.attributes().iter().collect();
        self.type_name(&at, entry.name);
        self.attributes(&attributes_at, entry.attributes(), &Owner::of(entry.kind()));
        for (role, call) in entry.calls() {
            let mut scope = scope.clone();
            if let (Some(resource), "list") = (entry.resource(), role) {
                scope.extend(&resource.filters);
            }
            self.call(&child(&at, role), call, &scope, &BTreeMap::new());
        }
        match entry.definition {
            Definition::Resource(resource) => self.resource(&at, resource, &scope),
            Definition::DataSource(source) => self.results(&child(&at, "results"), source, &scope),
            Definition::EphemeralResource(ephemeral) => {
                if let Some(name) = &ephemeral.expires {
                    self.find(&child(&at, "expires"), name, &scope);
                }
            }
            Definition::Action(_) => {
                for output in scope.iter().filter(|it| it.presence == Presence::Computed) {
                    let at = child(&attributes_at, &output.name);
                    self.complain(&at, "an action has no outputs", "remove `computed`");
                }
            }
        }
    }

    fn results(&mut self, at: &str, source: &DataSource, scope: &[&Attribute]) {
        if let Some(name) = &source.results
            && let Some(results) = self.find(at, name, scope)
            && results.presence != Presence::Computed
        {
            self.complain(at, "`results` must name a computed attribute", "");
        }
    }

    fn resource(&mut self, at: &str, resource: &Resource, scope: &[&Attribute]) {
        if resource.create.is_none() && resource.update.is_none() {
            let hint = "what can only be read is a data source";
            self.complain(at, "a resource needs `create` or `update`", hint);
        }
        self.identity(&child(at, "identity"), resource, scope);
        for name in resource.lock.iter().flat_map(|lock| placeholders(lock)) {
            if !self.settings.contains(name) {
                self.find(&child(at, "lock"), name, scope);
            }
        }
        if resource.list.as_ref().is_some_and(|it| it.items.is_none()) {
            let hint = "give a JSON pointer to the answer's array, or `\"\"` for the whole answer";
            self.complain(&child(at, "list"), "`list` needs `items`", hint);
        }
        self.attributes(&child(at, "filters"), &resource.filters, &Owner::default());
    }

    fn identity(&mut self, at: &str, resource: &Resource, scope: &[&Attribute]) {
        for (index, name) in resource.identity.iter().enumerate() {
            let at = child(at, &index.to_string());
            if resource.identity[..index].contains(name) {
                self.complain(&at, format!("`{name}` is in the identity twice"), "");
            } else if let Some(part) = self.find(&at, name, scope)
                && !part.kind.is_scalar()
            {
                let message =
                    format!("`{name}` must be a string, number or bool to be an identity");
                self.complain(&at, message, "");
            }
        }
        // An import has only the identity to address the object with.
        for name in path_parameters(&resource.read) {
            let is_needed = scope
                .iter()
                .any(|it| it.name == name && it.setting.is_none());
            if is_needed && !resource.identity.iter().any(|it| it == name) {
                let message = format!("`read` needs `{name}`, which is not in the identity");
                self.complain(at, message, format!("add `{name}` to `identity`"));
            }
        }
    }
}
