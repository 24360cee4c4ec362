//! Plans a change from the configuration and the prior state.
//!
//! The client's own proposal is not used: it pairs list elements by index, and so hands the
//! values of a removed element to the next.

use super::compare::{loosely_same, redo_repeats, same};
use super::secrets::comparable;
use super::tree::{elements, object, paired, rewrite};
use super::versions::Proposal;
use super::{Change, Origin, Stored, pairing, satisfied};
use crate::rest::codec::decode;
use crate::rest::model::{Kind, Presence, Role};
use crate::rest::resolved::{Form, Node, Shape, WRITE_ONLY};
use crate::value::Value;

/// The state that `configured` asks for, before any output is made unknown. For a create, `prior`
/// is empty.
pub(crate) fn propose(root: &Node, configured: &Value, prior: &Stored) -> Value {
    let proposal = Proposal {
        configured,
        prior: &prior.state,
        marks: &Value::Map(prior.private.marks.clone()),
    };
    merge(root.shape(), proposal)
}

fn merge(shape: Shape<'_>, of: Proposal<'_>) -> Value {
    match (shape.kind, of.configured) {
        (_, Value::Null | Value::Unknown) => of.configured.clone(),
        _ if !shape.is_nested() && same(shape, of.configured, of.prior) => of.prior.clone(),
        _ if !shape.is_nested() => of.configured.clone(),
        (Kind::Object, _) => object(shape, |child| attribute(child, of)),
        (_, Value::List(_)) => Value::List(merge_elements(shape, of)),
        (_, Value::Map(wanted)) => {
            let keys = wanted.keys();
            Value::object(keys.map(|key| (key, merge(shape.element(), of.get(key)))))
        }
        _ => of.configured.clone(),
    }
}

/// Plans each configured element from the prior one that it is, or afresh.
fn merge_elements(shape: Shape<'_>, of: Proposal<'_>) -> Vec<Value> {
    let (element, wanted) = (shape.element(), elements(of.configured));
    // With unknowns about, the pairs could come out differently at apply.
    let prior = if of.configured.is_known() {
        elements(of.prior)
    } else {
        &[]
    };
    let marks = marks_of_elements(shape, of.marks, prior);
    let formerly = (prior.iter().zip(&marks)).map(|(it, marks)| as_configured(element, it, marks));
    let pairs = pairing::for_plan(element, wanted, prior, &Vec::from_iter(formerly));
    let merge_with = |configured, index: Option<usize>| {
        let of = Proposal {
            configured,
            prior: paired(prior, index),
            marks: index.map_or(&Value::Null, |index| marks[index]),
        };
        merge(element, of)
    };
    let merged = wanted.iter().zip(pairs).map(|(it, at)| merge_with(it, at));
    redo_repeats(shape, merged.collect(), |at| merge_with(&wanted[at], None))
}

/// Plans `node`, given the objects that hold it.
fn attribute(node: &Node, objects: Proposal<'_>) -> Value {
    let own = objects.get(node.name());
    match own.configured {
        _ if node.form == Form::WriteOnly => Value::Null,
        Value::Null if !node.is_filled() || uses_write_only(node, objects.configured) => {
            Value::Null
        }
        Value::Null if objects.prior.is_null() => Value::Unknown,
        Value::Null if !own.marks.is_null() && !node.identity => Value::Null,
        Value::Null => own.prior.clone(),
        _ => merge(node.shape(), own),
    }
}

fn uses_write_only(node: &Node, object: &Value) -> bool {
    let name = || format!("{}{WRITE_ONLY}", node.name());
    node.has_write_only_form && !object.get(&name()).is_null()
}

/// For each element of `state`, what the user had set in it.
fn marks_of_elements<'a>(shape: Shape<'_>, marks: &'a Value, state: &[Value]) -> Vec<&'a Value> {
    let marks = elements(marks);
    let pairs = pairing::inverse(&pairing::for_marks(shape, marks, state), state.len());
    pairs.into_iter().map(|at| paired(marks, at)).collect()
}

/// `state`, with only what the user had set.
fn as_configured(shape: Shape<'_>, state: &Value, marks: &Value) -> Value {
    let element = shape.element();
    match (shape.kind, state) {
        _ if marks.is_null() => Value::Null,
        _ if !shape.is_nested() => state.clone(),
        (Kind::Map(_), Value::Map(entries)) => {
            let configured = |key: &str| as_configured(element, state.get(key), marks.get(key));
            Value::object(entries.keys().map(|key| (key, configured(key))))
        }
        (_, Value::List(held)) => {
            let marked = held.iter().zip(marks_of_elements(shape, marks, held));
            let configured = marked.map(|(state, marks)| as_configured(element, state, marks));
            Value::List(configured.collect())
        }
        (Kind::Object, _) => object(shape, |child| {
            let name = child.name();
            as_configured(child.shape(), state.get(name), marks.get(name))
        }),
        _ => state.clone(),
    }
}

/// How a change touches the arguments that only create takes.
#[derive(Debug, Default)]
pub(crate) struct CreateOnly<'a> {
    /// The object must be replaced to get these.
    pub changed: Vec<&'a Node>,
    /// These were removed from the configuration, and the object keeps them.
    pub removed: Vec<&'a Node>,
}

/// Compares the create-only arguments. One that is unset never counts as changed; nor does one
/// that is merely respelled as the server has it, or that an import could not read.
pub(crate) fn create_only<'a>(
    root: &'a Node,
    change: Change<'_>,
    prior: &Stored,
) -> CreateOnly<'a> {
    let mut found = CreateOnly::default();
    let imported = prior.private.origin != Origin::Written;
    let echo = prior.echo(root);
    let mut pending = vec![(root, change, &echo)];
    while let Some((parent, objects, echo)) = pending.pop() {
        for node in parent.children_where(|it| it.form != Form::WriteOnly) {
            let (own, echo) = (objects.get(node.name()), echo.get(node.name()));
            if !node.model.replace {
                let is_object =
                    node.model.kind == Kind::Object && matches!(own.prior, Value::Map(_));
                if is_object && !own.configured.is_null() {
                    pending.push((node, own, echo));
                }
            } else if own.configured.is_null() {
                let is_removed = own.planned.is_null() && !own.prior.is_null();
                if node.form == Form::Plain
                    && is_removed
                    && !uses_write_only(node, objects.configured)
                {
                    found.removed.push(node);
                }
            } else if node.form == Form::Version {
                let switches_form = !objects.prior.get(node.stem()).is_null();
                let is_first = own.prior.is_null() && (imported || switches_form);
                if own.configured != own.prior && !is_first {
                    found.changed.push(node);
                }
            } else if !is_met(node, own, echo, imported) {
                found.changed.push(node);
            }
        }
    }
    found
}

/// Whether the object already has what is configured for a create-only argument.
fn is_met(node: &Node, change: Change<'_>, echo: &Value, imported: bool) -> bool {
    let (wanted, had) = (change.configured, change.prior);
    let shape = node.shape();
    let unread = had.is_null() && !node.is_readable();
    if imported && !node.model.variant {
        return was_unread(node, had) || satisfied(shape, &readable_part(shape, change), had);
    }
    let is_default = || {
        let default = node.model.default.as_ref();
        default.is_some_and(|json| same(shape, wanted, &decode(shape, json)))
    };
    if unread && node.model.default.is_some() {
        return is_default();
    }
    satisfied(shape, wanted, had) || (!echo.is_null() && satisfied(shape, wanted, echo))
}

/// An import leaves null what the read lacked, or empty where that is required text.
fn was_unread(node: &Node, had: &Value) -> bool {
    had.is_null() || (node.model.presence == Presence::Required && had.as_str() == Some(""))
}

/// What is configured, without what an import cannot have read.
fn readable_part(shape: Shape<'_>, change: Change<'_>) -> Value {
    if *shape.kind == Kind::Object && matches!(change.configured, Value::Map(_)) {
        return object(shape, |child| match change.get(child.name()) {
            own if was_unread(child, own.prior) && !child.model.variant => Value::Null,
            own => readable_part(child.shape(), own),
        });
    }
    comparable(shape, change.configured)
}

/// The top-level arguments that change, and that it takes an update call to change.
pub(crate) fn to_write<'a>(root: &'a Node, change: Change<'a>) -> impl Iterator<Item = &'a Node> {
    let is_written = |it: &&Node| it.form != Form::Local && !it.model.replace && !it.is_output();
    (root.children.iter().filter(is_written)).filter(move |node| changes(node, change))
}

fn changes(node: &Node, objects: Change<'_>) -> bool {
    let own = objects.get(node.name());
    !same(node.shape(), own.planned, own.prior)
}

/// Makes unknown the outputs that an update can change: volatile ones, and those made from an
/// argument that is changing, as a URL is from a name.
pub(crate) fn with_unknown_outputs(
    root: &Node,
    change: Change<'_>,
    mutable_identity: bool,
) -> Value {
    let Change { planned, prior, .. } = change;
    let changing = root.arguments().filter(|node| changes(node, change));
    let old = Vec::from_iter(changing.map(|node| (node, prior.get(node.name()))));
    let made_from_old = |output: &Value| old.iter().any(|(_, old)| is_made_from(output, old));
    let mut planned = rewrite(root.shape(), planned, &mut |node, value| {
        let follows = !node.is_secret() && !node.identity && made_from_old(value);
        (node.is_output() && (node.model.volatile || follows)).then_some(Value::Unknown)
    });
    for id in root.children_where(|node| node.identity && node.is_output()) {
        let value = prior.get(id.name());
        let renamed = old.iter().any(|(node, old)| {
            let is_text = old.as_str().unwrap_or("").contains(char::is_alphabetic);
            (is_text && loosely_same(old, value)) || (mutable_identity && node.has_role(Role::Name))
        });
        let follows = renamed || (mutable_identity && made_from_old(value));
        planned.set(id.name(), if follows { &Value::Unknown } else { value });
    }
    planned
}

/// Whether the words of `argument` stand together among those of `output`.
fn is_made_from(output: &Value, argument: &Value) -> bool {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric());
        let words = words.filter(|word| !word.is_empty());
        String::from_iter(words.map(|word| format!(" {} ", word.to_lowercase())))
    };
    match (output, argument) {
        (Value::String(output), Value::String(argument)) => {
            argument.contains(char::is_alphabetic) && words(output).contains(&words(argument))
        }
        _ => false,
    }
}
