//! Checks a call: its path, and what its templates and pointers refer to.

use std::collections::BTreeSet;

use tfgen_runtime::rest::model::Attribute;
use tfgen_runtime::rest::resolved::{Call, Template};

use super::checker::Checker;
use crate::config::hint::did_you_mean;
use crate::report::Place;

/// `supplied` holds the sources that an earlier answer gives, and so need no attribute.
pub(super) fn check(
    checker: &mut Checker,
    at: &Place,
    call: &Call,
    scope: &[&Attribute],
    supplied: &[&str],
) {
    let model = &call.model;
    path(checker, at, &model.path);
    let names = || scope.iter().map(|it| it.name.as_str());
    // Not `server`: where that cannot be filled in, the call goes to the endpoint.
    let others = call.query.iter().chain(&call.headers).map(|(_, it)| it);
    let used = others.chain([&call.path]).flat_map(Template::placeholders);
    for (name, source) in BTreeSet::from_iter(used.map(|it| (&it.name, &*it.source))) {
        let is_known = supplied.contains(&source) || checker.settings.contains(source);
        if !is_known && !names().any(|it| it == source) {
            let message = format!("`{{{name}}}` stands for no attribute or setting");
            let remedy = format!("add `{source}`, or bind it with `params: {{{name}: NAME}}`");
            let hint = did_you_mean(source, names()).unwrap_or(remedy);
            checker.complain(at, "unknown-attribute", message, hint);
        }
    }
    for always in &call.always {
        checker.source(&at.child("always"), &always.source, scope);
    }
    pointer(checker, at, "wrap", &model.wrap);
    pointer(checker, at, "unwrap", &model.unwrap);
    pointer(checker, at, "items", model.items.as_deref().unwrap_or(""));
    pointer(checker, at, "total", model.total.as_deref().unwrap_or(""));
    for ancestor in &model.ancestors {
        path(checker, &at.child("ancestors"), ancestor);
    }
    if let Some(poll) = &call.poll {
        let at = at.child("poll").child("call");
        let from = poll.from.iter().map(|(source, _)| source.as_str());
        let supplied = Vec::from_iter(from.chain(supplied.iter().copied()));
        check(checker, &at, &poll.call, scope, &supplied);
    }
}

fn path(checker: &mut Checker, at: &Place, path: &str) {
    if !path.starts_with('/') {
        let message = format!("the path `{path}` must start with `/`");
        let hint = "a call to another host takes `server`";
        checker.complain(at, "wrong-value", message, hint);
    }
    if path.matches('{').count() != path.matches('}').count() {
        let message = format!("the braces in `{path}` do not pair up");
        checker.complain(at, "wrong-value", message, "");
    }
}

fn pointer(checker: &mut Checker, at: &Place, key: &str, pointer: &str) {
    if !pointer.is_empty() && !pointer.starts_with('/') {
        let message = format!("`{pointer}` is not a JSON pointer");
        let hint = format!("did you mean `/{pointer}`?");
        checker.complain(&at.child(key), "wrong-value", message, hint);
    }
}
