//! Plans a change from the configuration and the prior state.
//!
//! The client's own proposal is not used: it pairs list elements by index, and so hands the
//! values of a removed element to the next.

use super::compare::{loosely_same, same, satisfied};
use super::conceal::comparable;
use super::{Memory, Origin, elements, object, paired, pairing, redo_repeats, rewrite};
use crate::rest::codec::decode;
use crate::rest::model::{Kind, Presence, Role};
use crate::rest::resolved::{Form, Node, Shape, WRITE_ONLY};
use crate::value::Value;

/// The state that `config` asks for, before any output is made unknown. `prior` is null for a
/// create.
pub(crate) fn propose(root: &Node, config: &Value, prior: &Value, memory: &Memory) -> Value {
    merge(
        root.shape(),
        config,
        prior,
        &Value::Map(memory.marks.clone()),
    )
}

fn merge(shape: Shape<'_>, config: &Value, prior: &Value, marks: &Value) -> Value {
    let element = shape.element();
    match (shape.kind, config) {
        (_, Value::Null | Value::Unknown) => config.clone(),
        _ if !shape.is_nested() && same(shape, config, prior) => prior.clone(),
        _ if !shape.is_nested() => config.clone(),
        (Kind::Object, _) => object(shape, |child| attribute(child, config, prior, marks)),
        (_, Value::List(wanted)) => {
            // With unknowns about, the pairs could come out differently at apply.
            let prior = if config.is_known() {
                elements(prior)
            } else {
                &[]
            };
            Value::List(merge_elements(shape, wanted, prior, marks))
        }
        (_, Value::Map(wanted)) => {
            let merged = wanted.iter().map(|(key, config)| {
                (
                    key.clone(),
                    merge(element, config, prior.get(key), marks.get(key)),
                )
            });
            Value::Map(merged.collect())
        }
        _ => config.clone(),
    }
}

/// Plans each configured element from the prior one that it is, or afresh.
fn merge_elements(
    shape: Shape<'_>,
    wanted: &[Value],
    prior: &[Value],
    marks: &Value,
) -> Vec<Value> {
    let element = shape.element();
    let marks = marks_of_elements(shape, marks, prior);
    let configured: Vec<_> = prior
        .iter()
        .zip(&marks)
        .map(|(prior, marks)| as_configured(element, prior, marks))
        .collect();
    let pairs = pairing::for_plan(element, wanted, prior, &configured);
    let merged = wanted.iter().zip(pairs).map(|(config, index)| {
        let marks = index.map_or(&Value::Null, |index| marks[index]);
        merge(element, config, paired(prior, index), marks)
    });
    let afresh = |index: usize| merge(element, &wanted[index], &Value::Null, &Value::Null);
    redo_repeats(shape, merged.collect(), afresh)
}

/// Plans `node`, given the objects that hold it.
fn attribute(node: &Node, config: &Value, prior: &Value, marks: &Value) -> Value {
    let name = node.name();
    let uses_write_only = || !config.get(&format!("{name}{WRITE_ONLY}")).is_null();
    match config.get(name) {
        _ if node.form == Form::WriteOnly => Value::Null,
        Value::Null if !node.is_filled() || (node.has_write_only_form && uses_write_only()) => {
            Value::Null
        }
        Value::Null if prior.is_null() => Value::Unknown,
        Value::Null if !marks.get(name).is_null() && !node.identity => Value::Null,
        Value::Null => prior.get(name).clone(),
        wanted => merge(node.shape(), wanted, prior.get(name), marks.get(name)),
    }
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
            let entry = |(key, state): (&String, _)| {
                (key.clone(), as_configured(element, state, marks.get(key)))
            };
            Value::Map(entries.iter().map(entry).collect())
        }
        (_, Value::List(held)) => {
            let marked = held.iter().zip(marks_of_elements(shape, marks, held));
            let configured = marked.map(|(state, marks)| as_configured(element, state, marks));
            Value::List(configured.collect())
        }
        (Kind::Object, _) => object(shape, |child| {
            as_configured(
                child.shape(),
                state.get(child.name()),
                marks.get(child.name()),
            )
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
    config: &Value,
    planned: &Value,
    prior: &Value,
    memory: &Memory,
) -> CreateOnly<'a> {
    let mut found = CreateOnly::default();
    let imported = memory.origin != Origin::Written;
    let echo = memory.echo(root, prior);
    let mut objects = vec![(root, config, planned, prior, &echo)];
    while let Some((parent, config, planned, prior, echo)) = objects.pop() {
        for node in parent
            .children
            .iter()
            .filter(|node| node.form != Form::WriteOnly)
        {
            let name = node.name();
            let [wanted, planned, had, echo] = [config, planned, prior, echo].map(|v| v.get(name));
            if !node.model.replace {
                let is_object = node.model.kind == Kind::Object && matches!(had, Value::Map(_));
                if is_object && !wanted.is_null() {
                    objects.push((node, wanted, planned, had, echo));
                }
            } else if wanted.is_null() {
                let moved = node.has_write_only_form
                    && !config.get(&format!("{name}{WRITE_ONLY}")).is_null();
                if node.form == Form::Plain && planned.is_null() && !had.is_null() && !moved {
                    found.removed.push(node);
                }
            } else if node.form == Form::Version {
                let switches_form = !prior.get(node.stem()).is_null();
                let is_first = had.is_null() && (imported || switches_form);
                if wanted != had && !is_first {
                    found.changed.push(node);
                }
            } else if !has(node, wanted, had, echo, imported) {
                found.changed.push(node);
            }
        }
    }
    found
}

fn has(node: &Node, wanted: &Value, had: &Value, echo: &Value, imported: bool) -> bool {
    let shape = node.shape();
    let unread = had.is_null() && !node.is_readable();
    if imported && !node.model.variant {
        return was_unread(node, had) || satisfied(shape, &readable_part(shape, wanted, had), had);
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

/// `wanted`, without what an import cannot have read.
fn readable_part(shape: Shape<'_>, wanted: &Value, had: &Value) -> Value {
    if *shape.kind == Kind::Object && matches!(wanted, Value::Map(_)) {
        return object(shape, |child| match had.get(child.name()) {
            had if was_unread(child, had) && !child.model.variant => Value::Null,
            had => readable_part(child.shape(), wanted.get(child.name()), had),
        });
    }
    comparable(shape, wanted)
}

/// Whether getting from `prior` to `planned` takes an update call.
pub(crate) fn needs_write(root: &Node, planned: &Value, prior: &Value) -> bool {
    root.children
        .iter()
        .any(|node| is_written(node) && changes(node, planned, prior))
}

/// Whether an update's body or parameters carry this top-level attribute.
fn is_written(node: &Node) -> bool {
    node.form != Form::Local && !node.model.replace && !node.is_output()
}

fn changes(node: &Node, planned: &Value, prior: &Value) -> bool {
    !same(
        node.shape(),
        planned.get(node.name()),
        prior.get(node.name()),
    )
}

/// Makes unknown the outputs that an update can change: volatile ones, and those made from an
/// argument that is changing, as a URL is from a name.
pub(crate) fn unsettle(
    root: &Node,
    planned: &Value,
    prior: &Value,
    mutable_identity: bool,
) -> Value {
    let changing = root.children.iter().filter(|node| {
        node.form == Form::Plain && !node.is_output() && changes(node, planned, prior)
    });
    let old: Vec<_> = changing
        .map(|node| (node, prior.get(node.name())))
        .collect();
    let made_from_old = |output: &Value| old.iter().any(|(_, old)| is_made_from(output, old));
    let mut unsettled = rewrite(root.shape(), planned, &mut |node, value| {
        let follows = !node.is_secret() && !node.identity && made_from_old(value);
        (node.is_output() && (node.model.volatile || follows)).then_some(Value::Unknown)
    });
    for id in root
        .children
        .iter()
        .filter(|node| node.identity && node.is_output())
    {
        let value = prior.get(id.name());
        let renamed = old.iter().any(|(node, old)| {
            let is_text = old
                .as_str()
                .is_some_and(|text| text.contains(char::is_alphabetic));
            (is_text && loosely_same(old, value)) || (mutable_identity && node.has_role(Role::Name))
        });
        let follows = renamed || (mutable_identity && made_from_old(value));
        unsettled.set(
            id.name(),
            if follows {
                Value::Unknown
            } else {
                value.clone()
            },
        );
    }
    unsettled
}

/// Whether the words of `argument` stand together among those of `output`.
fn is_made_from(output: &Value, argument: &Value) -> bool {
    let words = |text: &str| {
        let words = text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        words
            .map(|word| format!(" {} ", word.to_lowercase()))
            .collect::<String>()
    };
    match (output, argument) {
        (Value::String(output), Value::String(argument)) => {
            argument.contains(char::is_alphabetic) && words(output).contains(&words(argument))
        }
        _ => false,
    }
}
