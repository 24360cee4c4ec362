//! Checks a call: its path, and what its templates and pointers refer to.

use std::collections::BTreeSet;

use tfgen_runtime::rest::model::{Attribute, Style};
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
    let others = call.parameters().map(|(_, it)| it);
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
    styles(checker, &at.child("styles"), call);
    if let Some(server) = model
        .server
        .as_ref()
        .filter(|it| it.ends_with("_endpoint") && !it.contains('/'))
    {
        checker.setting(&at.child("server"), server);
    }
    for name in &model.credentials {
        checker.setting(&at.child("credentials"), name);
    }
    pointer(checker, at, "wrap", &model.wrap);
    pointer(checker, at, "unwrap", &model.unwrap);
    pointer(checker, at, "items", model.items.as_deref().unwrap_or(""));
    pointer(checker, at, "total", model.total.as_deref().unwrap_or(""));
    if !model.overlap.is_empty() {
        path(checker, &at.child("overlap"), &model.overlap);
    }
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

/// Each names something that the call sends, and is a style that its place can have.
fn styles(checker: &mut Checker, at: &Place, call: &Call) {
    use Style::{Label, LabelExploded, Matrix, MatrixExploded, Simple, SimpleExploded};
    let named = [
        ("query", &call.query),
        ("header", &call.headers),
        ("cookie", &call.cookies),
    ];
    let named =
        (named.into_iter()).flat_map(|(place, all)| all.iter().map(move |it| (place, &it.0)));
    let in_path = call.path.placeholders().map(|it| ("path", &it.name));
    let known = Vec::from_iter(
        in_path
            .chain(named)
            .map(|(place, it)| format!("{place}.{it}")),
    );
    for (key, style) in &call.model.styles {
        let place = key.split('.').next().unwrap_or_default();
        let fits = match style {
            Label | LabelExploded | Matrix | MatrixExploded => place == "path",
            Simple | SimpleExploded => matches!(place, "path" | "header"),
            Style::Form | Style::FormExploded | Style::DeepObject => {
                !matches!(place, "path" | "header")
            }
            _ => true,
        };
        if !key.starts_with("body.") && !known.contains(key) {
            let hint = did_you_mean(key, known.iter().map(String::as_str));
            let hint = hint.unwrap_or("write its place and its name, as in `query.tags`".into());
            checker.complain(
                &at.child(key),
                "wrong-value",
                format!("the call sends no `{key}`"),
                hint,
            );
        } else if !fits {
            let message = format!("a {place} cannot have this style");
            checker.complain(&at.child(key), "wrong-value", message, "");
        }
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
