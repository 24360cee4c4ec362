//! Checks that a model makes sense: that its names are usable and its references lead somewhere.

use std::collections::{BTreeMap, BTreeSet};

use tfgen_runtime::SchemaKind;
use tfgen_runtime::rest::model::{Attribute, Call, Kind, Model, Presence, Provider, Resource};

use super::{Problem, suggest};
use crate::catalog::{
    Definition, Entry, bound, call_placeholders, child, entries, placeholders, split_always,
};

/// A name is also a file's name, and a Rust module's.
const LONGEST_NAME: usize = 200;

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

/// Why `name` cannot be a provider's, if it cannot.
pub fn check_provider_name(name: &str) -> Result<(), String> {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if !name.starts_with(|c: char| c.is_ascii_lowercase())
        || !name.chars().all(allowed)
        || name.split('-').any(str::is_empty)
        || name.len() > 40
    {
        return Err(format!(
            "`{name}` cannot name a provider: use up to 40 lower-case letters and digits, \
             starting with a letter, with single dashes between them"
        ));
    }
    if name == "terraform" || name.starts_with("terraform-") {
        return Err(format!(
            "`{name}` cannot name a provider: Terraform reserves it"
        ));
    }
    Ok(())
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
        if let Err(message) = check_provider_name(&provider.name) {
            self.complain("/provider/name", message, "");
        }
        let settings = provider.settings.keys().map(|name| ("settings", name));
        for (key, name) in settings.chain(provider.api_keys.keys().map(|name| ("api_keys", name))) {
            let at = child(&child("/provider", key), name);
            let is_credential =
                key == "api_keys" && ["token", "username", "password"].contains(&&**name);
            let taken = (Provider::BUILT_IN_SETTINGS.contains(&name.as_str()) && !is_credential)
                || (key == "api_keys" && provider.settings.contains_key(name));
            self.name(&at, name, false, &[SchemaKind::Provider.reserved_names()]);
            if taken {
                self.complain(
                    &at,
                    format!("the provider already has a setting `{name}`"),
                    "",
                );
            }
        }
        let endpoint = provider
            .endpoint
            .iter()
            .map(|it| ("/provider/endpoint", it));
        let headers = provider
            .headers
            .values()
            .map(|it| ("/provider/headers", it));
        for (at, template) in endpoint.chain(headers) {
            placeholders(template).for_each(|name| self.setting(at, name));
        }
    }

    fn setting(&mut self, at: &str, name: &str) {
        if !self.settings.contains(name) {
            let hint = suggest(name, self.settings.iter().copied());
            self.complain(at, format!("the provider has no setting `{name}`"), hint);
        }
    }

    /// A type's name follows the provider's, so it alone may start with a digit.
    fn name(&mut self, at: &str, name: &str, is_type: bool, reserved: &[&[&str]]) {
        let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if !name.chars().all(allowed)
            || !name.starts_with(|c: char| is_type || !c.is_ascii_digit())
            || (is_type && name.len() > LONGEST_NAME)
        {
            let hint = match is_type {
                true => format!("use up to {LONGEST_NAME} lower-case letters, digits and `_`"),
                false => "use lower-case letters, digits and `_`, and no digit first; an \
                          attribute's `field` holds the API's own spelling"
                    .to_owned(),
            };
            self.complain(at, format!("`{name}` is not a valid name"), hint);
        } else if reserved.iter().any(|names| names.contains(&name)) {
            let hint = "choose another name; an attribute's `field` holds the API's own";
            self.complain(at, format!("the name `{name}` is reserved"), hint);
        }
    }

    fn entry(&mut self, entry: Entry<'_>) {
        let at = entry.pointer();
        let attributes = entry.attributes();
        self.name(&at, entry.name, true, &[]);
        let reserved: &[&[&str]] = match entry.definition {
            Definition::Resource(_) => &[SchemaKind::Resource.reserved_names(), &["timeouts"]],
            // An action's arguments lie in a `config` block of their own.
            Definition::Action(_) => &[],
            _ => &[SchemaKind::DataSource.reserved_names()],
        };
        let is_resource = entry.resource().is_some();
        self.attributes(&child(&at, "attributes"), attributes, reserved, is_resource);
        for (role, call) in entry.calls() {
            let filters = entry
                .resource()
                .filter(|_| role == "list")
                .map(|it| &it.filters);
            let scope: Vec<_> = attributes
                .iter()
                .chain(filters.into_iter().flatten())
                .collect();
            self.call(&child(&at, role), call, &scope, &BTreeMap::new());
        }
        let scope: Vec<_> = attributes.iter().collect();
        match entry.definition {
            Definition::Resource(resource) => self.resource(&at, resource, &scope),
            Definition::DataSource(source) => {
                let at = child(&at, "results");
                let results = source
                    .results
                    .as_ref()
                    .and_then(|it| self.find(&at, it, &scope));
                if results.is_some_and(|it| it.presence != Presence::Computed) {
                    self.complain(&at, "`results` must name a computed attribute", "");
                }
            }
            Definition::EphemeralResource(ephemeral) => {
                if let Some(name) = &ephemeral.expires {
                    self.find(&child(&at, "expires"), name, &scope);
                }
            }
            Definition::Action(_) => {
                for output in scope.iter().filter(|it| it.presence == Presence::Computed) {
                    let at = child(&child(&at, "attributes"), &output.name);
                    self.complain(&at, "an action has no outputs", "remove `computed`");
                }
            }
        }
    }

    fn resource(&mut self, at: &str, resource: &Resource, scope: &[&Attribute]) {
        if resource.create.is_none() && resource.update.is_none() {
            let hint = "what can only be read is a data source";
            self.complain(at, "a resource needs `create` or `update`", hint);
        }
        let identity = child(at, "identity");
        for (index, name) in resource.identity.iter().enumerate() {
            let at = child(&identity, &index.to_string());
            if resource.identity[..index].contains(name) {
                self.complain(&at, format!("`{name}` is in the identity twice"), "");
            } else if self
                .find(&at, name, scope)
                .is_some_and(|it| !it.kind.is_scalar())
            {
                let message =
                    format!("`{name}` must be a string, number or bool to be an identity");
                self.complain(&at, message, "");
            }
        }
        // An import has only the identity to address the object with.
        let path = resource.read.path.split('#').next().unwrap_or_default();
        for name in placeholders(path).map(|it| bound(&resource.read, it)) {
            let unaddressed = |it: &&Attribute| it.name == name && it.setting.is_none();
            if scope.iter().any(unaddressed) && !resource.identity.iter().any(|it| it == name) {
                let message = format!("`read` needs `{name}`, which is not in the identity");
                self.complain(&identity, message, format!("add `{name}` to `identity`"));
            }
        }
        for name in resource.lock.iter().flat_map(|lock| placeholders(lock)) {
            if !self.settings.contains(name) {
                self.find(&child(at, "lock"), name, scope);
            }
        }
        if resource
            .list
            .as_ref()
            .is_some_and(|list| list.items.is_none())
        {
            let hint = "give a JSON pointer to the answer's array, or `\"\"` for the whole answer";
            self.complain(&child(at, "list"), "`list` needs `items`", hint);
        }
        self.attributes(&child(at, "filters"), &resource.filters, &[], false);
    }

    fn find<'a>(&mut self, at: &str, name: &str, scope: &[&'a Attribute]) -> Option<&'a Attribute> {
        let found = scope.iter().find(|it| it.name == name).copied();
        if found.is_none() {
            let hint = suggest(name, scope.iter().map(|it| it.name.as_str()));
            self.complain(at, format!("there is no attribute `{name}`"), hint);
        }
        found
    }

    /// `supplied` holds the placeholders that stand for no attribute.
    fn call(
        &mut self,
        at: &str,
        call: &Call,
        scope: &[&Attribute],
        supplied: &BTreeMap<String, String>,
    ) {
        if !call.path.starts_with('/') {
            let hint = "a call to another host takes `server`";
            self.complain(
                at,
                format!("the path `{}` must start with `/`", call.path),
                hint,
            );
        }
        if call.path.matches('{').count() != call.path.matches('}').count() {
            self.complain(
                at,
                format!("the braces in `{}` do not pair up", call.path),
                "",
            );
        }
        let used: BTreeSet<_> = call_placeholders(call).collect();
        for &placeholder in used.iter().filter(|&&it| !supplied.contains_key(it)) {
            let name = bound(call, placeholder);
            if !self.settings.contains(name) && !scope.iter().any(|it| it.name == name) {
                let message = format!("`{{{placeholder}}}` stands for no attribute or setting");
                let hint = match suggest(name, scope.iter().map(|it| it.name.as_str())) {
                    near if near.ends_with('?') => near,
                    _ => format!("add `{name}`, or bind it with `params: {{{placeholder}: NAME}}`"),
                };
                self.complain(at, message, hint);
            }
        }
        for entry in &call.always {
            let name = split_always(entry).1;
            if !self.settings.contains(name) {
                self.find(&child(at, "always"), name, scope);
            }
        }
        let items = call.items.as_deref().unwrap_or_default();
        for (key, pointer) in [
            ("wrap", &*call.wrap),
            ("unwrap", &call.unwrap),
            ("items", items),
        ] {
            if !pointer.is_empty() && !pointer.starts_with('/') {
                let message = format!("`{pointer}` is not a JSON pointer");
                self.complain(
                    &child(at, key),
                    message,
                    format!("did you mean `/{pointer}`?"),
                );
            }
        }
        if let Some(poll) = &call.poll {
            self.call(
                &child(&child(at, "poll"), "call"),
                &poll.call,
                scope,
                &poll.from,
            );
        }
    }

    fn attributes(&mut self, at: &str, all: &[Attribute], reserved: &[&[&str]], of_resource: bool) {
        let mut names = BTreeSet::new();
        for attribute in all {
            let at = child(at, &attribute.name);
            self.name(&at, &attribute.name, false, reserved);
            let suffixes: &[_] = match of_resource && attribute.write_only {
                true => &["", "_wo", "_wo_version"],
                false => &[""],
            };
            for name in suffixes
                .iter()
                .map(|suffix| format!("{}{suffix}", attribute.name))
            {
                if let Some(name) = names.replace(name) {
                    self.complain(&at, format!("two attributes are called `{name}`"), "");
                }
            }
            self.attribute(&at, attribute);
            self.attributes(
                &child(&at, "attributes"),
                &attribute.attributes,
                &[],
                of_resource,
            );
        }
    }

    fn attribute(&mut self, at: &str, attribute: &Attribute) {
        let kind = &attribute.kind;
        if *kind.innermost() != Kind::Object {
            if !attribute.attributes.is_empty() {
                let hint = "make its type `object`, or a collection of `object`";
                self.complain(at, format!("a `{kind}` has no `attributes`"), hint);
            }
        } else if kind.element().and_then(Kind::element).is_some() {
            let message = "at most one collection may lie around an object";
            self.complain(&child(at, "type"), message, "use `json` for the inner part");
        }
        if attribute.write_only && attribute.presence == Presence::Computed {
            self.complain(at, "a computed attribute cannot be write-only", "");
        }
        if let Some(name) = &attribute.setting {
            self.setting(&child(at, "setting"), name);
        }
    }
}
