//! Checks configured values against the description's constraints, before any request is made.

use serde_json::Value as Json;

use super::codec::{Writing, encode};
use super::model::{Kind, Presence};
use super::modes::{Modes, is_set};
use super::resolved::{FILE_PATH, Form, Node, Shape, WRITE_ONLY};
use crate::{AttributePath, Context, Diagnostic, Value};

/// Reports every way in which `config` breaks its constraints. Unknown values pass.
pub(crate) fn report<C>(context: &Context<C>, root: &Node, config: &Value) {
    for problem in problems(root, config) {
        context.report(problem);
    }
}

/// Reports the required arguments that the schema lets a configuration lack, and that this one
/// does lack. A create needs them all. An update needs those that it sends, other than secrets.
pub(crate) fn report_missing<C>(
    context: &Context<C>,
    root: &Node,
    config: &Value,
    writing: Writing,
) {
    let is_create = writing == Writing::Create;
    missing_in(context, root.shape(), config, is_create);
}

/// Reports the arguments that an object's mode requires, and that it will not have. `held` is what
/// the object has now.
pub(crate) fn report_modes<C>(
    context: &Context<C>,
    shape: Shape<'_>,
    config: &Value,
    held: &Value,
) {
    match (shape.kind, config) {
        _ if !shape.is_nested() => {}
        (Kind::Object, Value::Map(_)) => {
            let (parent, modes) = (shape.node, Modes::of(shape.node, config, held));
            let is_unseen = |it: &Node| !held.is_null() && it.unimportable;
            for node in modes.lacking(parent, |it| {
                is_set(it, config) || is_set(it, held) || is_unseen(it)
            }) {
                let detail = format!("Set `{}`, which this kind of object requires.", node.path);
                context.report(
                    Diagnostic::error("Missing required argument")
                        .detail(detail)
                        .at(node.top()),
                );
            }
            for node in parent.arguments() {
                report_modes(
                    context,
                    node.shape(),
                    config.get(node.name()),
                    held.get(node.name()),
                );
            }
        }
        (_, Value::List(elements)) => {
            for element in elements {
                report_modes(context, shape.element(), element, &Value::Null);
            }
        }
        (_, Value::Map(entries)) => {
            for (key, entry) in entries {
                report_modes(context, shape.element(), entry, held.get(key));
            }
        }
        _ => {}
    }
}

fn missing_in<C>(context: &Context<C>, shape: Shape<'_>, value: &Value, is_create: bool) {
    let inner: Vec<_> = match (shape.kind, value) {
        _ if !shape.is_nested() => return,
        (Kind::Object, Value::Map(_)) => {
            let is_sent = |node: &&Node| is_create || !(node.model.replace || node.is_secret());
            for node in shape.children().iter().filter(is_sent) {
                if let Some(error) = lacking(node, value, is_create) {
                    context.report(error);
                }
                missing_in(context, node.shape(), value.get(node.name()), is_create);
            }
            return;
        }
        (_, Value::List(elements)) => elements.iter().collect(),
        (_, Value::Map(entries)) => entries.values().collect(),
        _ => return,
    };
    for value in inner {
        missing_in(context, shape.element(), value, is_create);
    }
}

fn lacking(node: &Node, object: &Value, is_create: bool) -> Option<Diagnostic> {
    let is_demanded = node.model.presence == Presence::Required
        && (node.has_write_only_form || node.unimportable);
    (is_demanded && !is_set(node, object)).then(|| {
        let path = &node.path;
        let or = if node.has_write_only_form && !node.model.never_stored {
            format!(" or `{path}{WRITE_ONLY}`")
        } else if node.model.file {
            format!(" or `{path}{FILE_PATH}`")
        } else {
            String::new()
        };
        let verb = if is_create { "create" } else { "update" };
        Diagnostic::error("Missing required argument")
            .detail(format!("Set `{path}`{or} to {verb} this object."))
            .at(node.top())
    })
}

/// Whether the description allows `value` to be sent for `node`.
pub(crate) fn accepts(node: &Node, value: &Value) -> bool {
    problems(node, value).is_empty()
}

fn problems(node: &Node, value: &Value) -> Vec<Diagnostic> {
    let (path, in_set, mut found) = (AttributePath::root(), false, Vec::new());
    check(node.shape(), value, &path, in_set, &mut found);
    found
}

/// A path cannot enter a set, so `in_set` stops it from growing.
fn check(
    shape: Shape<'_>,
    value: &Value,
    path: &AttributePath,
    in_set: bool,
    found: &mut Vec<Diagnostic>,
) {
    let in_set = in_set || matches!(shape.kind, Kind::Set(_));
    let step = |deeper: AttributePath| if in_set { path.clone() } else { deeper };
    let is_outermost = std::ptr::eq(shape.kind, &shape.node.model.kind);
    let problem = match (shape.kind, value) {
        (_, Value::Null | Value::Unknown) | (Kind::Any, _) => None,
        (Kind::Object, _) => {
            for child in shape.children().iter().filter(|child| !child.is_output()) {
                let path = step(path.attribute(child.name()));
                check(child.shape(), value.get(child.name()), &path, in_set, found);
                found.extend(conflict(child, value).map(|problem| problem.at(path)));
            }
            variants(shape.node, value)
        }
        (_, Value::List(elements)) => {
            for (index, element) in elements.iter().enumerate() {
                let path = step(path.index(index));
                check(shape.element(), element, &path, in_set, found);
            }
            let bound = shape.node.limits().items.unmet(elements.len() as u64);
            let bound = bound.filter(|_| is_outermost && value.is_known());
            bound.map(|bound| format!("have {bound} elements"))
        }
        (_, Value::Map(entries)) => {
            for (key, entry) in entries {
                check(shape.element(), entry, &step(path.key(key)), in_set, found);
            }
            None
        }
        _ => scalar(shape, value),
    };
    // The value is left out of the message, since it may be a secret.
    found.extend(problem.map(|problem| {
        let subject = match shape.node.path.as_str() {
            "" => "The configuration".to_owned(),
            name => format!("`{name}`"),
        };
        Diagnostic::error("Invalid value")
            .detail(format!("{subject} must {problem}."))
            .at(path.clone())
    }));
}

/// Two forms of one secret conflict, as do the arguments that the model says so of.
fn conflict(node: &Node, object: &Value) -> Option<Diagnostic> {
    let is_set = |name: &str| !matches!(object.get(name), Value::Null | Value::Unknown);
    let stem = (node.form == Form::WriteOnly).then(|| node.stem());
    let stated = node.model.conflicts_with.iter().map(String::as_str);
    let mut rivals = stem
        .into_iter()
        .chain(stated)
        .filter(|_| is_set(node.name()));
    let other = rivals.find(|it| is_set(it))?;
    let detail = format!("Set `{other}` or `{}`, not both.", node.name());
    Some(Diagnostic::error("Conflicting arguments").detail(detail))
}

fn variants(parent: &Node, object: &Value) -> Option<String> {
    let all = Vec::from_iter(parent.children_where(|it| it.model.variant && !it.is_output()));
    let value = |node: &Node| object.get(node.name());
    let is_certain = |it: &&Node| !value(it).is_null() && !value(it).is_unknown();
    let set = Vec::from_iter(all.iter().copied().filter(is_certain));
    if set.len() > 1 && set.iter().all(|it| it.model.combines) {
        return contradiction(&set, object);
    }
    let is_wrong = set.len() > 1 || (!all.is_empty() && all.iter().all(|it| value(it).is_null()));
    let names = |nodes: &[&Node]| Vec::from_iter(nodes.iter().map(|it| it.name())).join("`, `");
    let combining = Vec::from_iter(all.iter().copied().filter(|it| it.model.combines));
    is_wrong.then(|| match combining.len() {
        0 => format!("set exactly one of `{}`", names(&all)),
        count if count == all.len() => format!("set at least one of `{}`", names(&all)),
        _ => format!(
            "set one of `{}`, or several of `{}`",
            names(&all),
            names(&combining)
        ),
    })
}

/// Variants that are set together make one object, in which a field has one value.
fn contradiction(variants: &[&Node], object: &Value) -> Option<String> {
    let known = variants
        .iter()
        .filter(|it| object.get(it.name()).is_known());
    let sent = |it: &&Node| encode(it.shape(), object.get(it.name()), Writing::Create);
    let sent = Vec::from_iter(known.map(|it| (it.name(), sent(it))));
    sent.iter().enumerate().find_map(|(at, (name, json))| {
        sent[..at].iter().find_map(|(earlier, other)| {
            let key = differing_key(json, other)?;
            Some(format!(
                "not give `{key}` one value in `{earlier}` and another in `{name}`"
            ))
        })
    })
}

fn differing_key<'a>(one: &'a Json, other: &Json) -> Option<&'a String> {
    let differs = |(key, own): &(&String, &Json)| match other.get(key) {
        Some(theirs) if own.is_object() && theirs.is_object() => {
            differing_key(own, theirs).is_some()
        }
        theirs => theirs.is_some_and(|it| it != *own),
    };
    Some(one.as_object()?.iter().find(differs)?.0)
}

fn scalar(shape: Shape<'_>, value: &Value) -> Option<String> {
    if *shape.kind != Kind::Json {
        return shape.node.limits().unmet(shape.kind, value);
    }
    let text = value
        .as_str()
        .filter(|_| shape.node.model.text_or.is_empty())?;
    let error = serde_json::from_str::<Json>(text).err()?;
    Some(format!(
        "be JSON, as `jsonencode` writes it (see line {}, column {})",
        error.line(),
        error.column()
    ))
}
