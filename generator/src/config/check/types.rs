//! Checks a type: its name, its parts, and the keys that only its kind has.

use tfgen_runtime::rest::model::{self, Attribute, DataSource, Presence, Resource};
use tfgen_runtime::rest::resolved::{Call, Template};

use super::checker::Checker;
use super::{attributes, calls, changes, names};
use crate::catalog::{Definition, Entry};
use crate::report::Place;

pub(super) fn check(checker: &mut Checker, at: &Place, entry: Entry) {
    let attributes_at = at.child("attributes");
    let scope: Vec<_> = entry.attributes().iter().collect();
    names::of_type(checker, at, entry.name);
    attributes::of_type(checker, &attributes_at, entry);
    for (key, call) in entry.calls() {
        let mut scope = scope.clone();
        if let (Some(resource), "list") = (entry.resource(), key) {
            scope.extend(&resource.filters);
        }
        calls::check(checker, &at.child(key), &Call::new(call), &scope, &[]);
    }
    match entry.definition {
        Definition::Resource(it) => resource(checker, at, it, &scope),
        Definition::DataSource(it) => {
            results(checker, &at.child("results"), it, &scope);
            search(checker, &at.child("search"), it, &scope);
        }
        Definition::EphemeralResource(it) => {
            if let Some(name) = &it.expires {
                checker.attribute(&at.child("expires"), name, &scope);
            }
        }
        Definition::Action(_) => {
            for output in scope.iter().filter(|it| it.presence == Presence::Computed) {
                let at = attributes_at.child(&output.name);
                let message = "an action has no outputs";
                checker.complain(&at, "conflicting-keys", message, "remove `computed`");
            }
        }
    }
}

fn results(checker: &mut Checker, at: &Place, source: &DataSource, scope: &[&Attribute]) {
    if let Some(name) = &source.results
        && let Some(results) = checker.attribute(at, name, scope)
        && results.presence != Presence::Computed
    {
        let message = "`results` must name a computed attribute";
        checker.complain(at, "wrong-value", message, "");
    }
}

fn search(checker: &mut Checker, at: &Place, source: &DataSource, scope: &[&Attribute]) {
    let Some(search) = &source.search else { return };
    calls::check(checker, at, &Call::new(search), scope, &[]);
    require_items(checker, at, "search", search);
    if source.results.is_some() || source.read.items.is_some() {
        let message = "`search` goes with a `read` of one object, and no `results`";
        checker.complain(at, "conflicting-keys", message, "");
    }
}

fn require_items(checker: &mut Checker, at: &Place, key: &str, list: &model::Call) {
    if list.items.is_none() {
        let hint = "give a JSON pointer to the answer's array, or `\"\"` for the whole answer";
        checker.complain(at, "missing-key", format!("`{key}` needs `items`"), hint);
    }
}

fn resource(checker: &mut Checker, at: &Place, resource: &Resource, scope: &[&Attribute]) {
    if resource.create.is_none() && resource.update.is_none() {
        let message = "a resource needs `create` or `update`";
        let hint = "what can only be read is a data source";
        checker.complain(at, "missing-key", message, hint);
    }
    identity(checker, &at.child("identity"), resource, scope);
    for name in Template::parse(resource.lock.as_deref().unwrap_or_default()).sources() {
        checker.source(&at.child("lock"), name, scope);
    }
    if let Some(list) = &resource.list {
        require_items(checker, &at.child("list"), "list", list);
    }
    changes::check(checker, at, resource, scope);
    // What inference chose may name an attribute that tfgen.yaml removes, and then has no effect.
    if checker.is_stated(&at.child("unique")) {
        for name in &resource.unique {
            checker.attribute(&at.child("unique"), name, scope);
        }
    }
    if let Some(lookup) = &resource.lookup
        && checker.is_stated(&at.child("lookup"))
    {
        calls::check(checker, &at.child("lookup"), &Call::new(lookup), scope, &[]);
    }
    let at = at.child("filters");
    attributes::check(checker, &at, &resource.filters, &[], false);
}

fn identity(checker: &mut Checker, at: &Place, resource: &Resource, scope: &[&Attribute]) {
    for (index, name) in resource.identity.iter().enumerate() {
        let at = at.child(&index.to_string());
        if resource.identity[..index].contains(name) {
            let message = format!("`{name}` is in the identity twice");
            checker.complain(&at, "identity", message, "");
        } else if let Some(part) = checker.attribute(&at, name, scope)
            && !part.kind.is_scalar()
        {
            let message = format!("`{name}` must be a string, number or bool to be an identity");
            checker.complain(&at, "identity", message, "");
        }
    }
    // An import has only the identity to address the object with.
    for name in Call::new(&resource.read).path.sources() {
        let is_needed = scope
            .iter()
            .any(|it| it.name == name && it.setting.is_none());
        if is_needed && !resource.identity.iter().any(|it| it == name) {
            let message = format!("`read` needs `{name}`, which is not in the identity");
            let hint = format!("add `{name}` to `identity`");
            checker.complain(at, "identity", message, hint);
        }
    }
}
