//! Plans a change from the configuration and the prior state.
//!
//! The client's own proposal is not used: it pairs list elements by index, and so hands the
//! values of a removed element to the next.

use super::compare::{changes, exact_key, is_blank, redo_repeats, same};
use super::tree::{elements, object, paired, rewrite};
use super::versions::Proposal;
use super::{Change, Origin, Stored, pairing};
use crate::rest::model::Kind;
use crate::rest::modes::{Modes, is_set, uses_write_only};
use crate::rest::resolved::{Form, Node, Shape};
use crate::value::Value;

/// The state that `configured` asks for, before any output is made unknown. For a create, `prior`
/// is empty.
pub(crate) fn propose(root: &Node, configured: &Value, prior: &Stored) -> Value {
    let proposal = Proposal {
        configured,
        prior: &prior.state,
        marks: &Value::Map(prior.private.marks.clone()),
    };
    let planned = merge(root.shape(), proposal);
    match prior.private.origin == Origin::Imported && !prior.private.is_taken_over {
        true => without_unwritten_blocks(root.shape(), configured, &planned),
        false => planned,
    }
}

/// To write no block is to ask for none. Only our own write shows that the server makes one anyway.
fn without_unwritten_blocks(shape: Shape<'_>, configured: &Value, planned: &Value) -> Value {
    match (shape.kind, configured, planned) {
        (_, Value::Null, _) if !is_blank(planned) => Value::Null,
        (Kind::Object, Value::Map(_), Value::Map(_)) => object(shape, |it| match it.model.block {
            true => without_unwritten_blocks(
                it.shape(),
                configured.get(it.name()),
                planned.get(it.name()),
            ),
            false => planned.get(it.name()).clone(),
        }),
        (_, Value::List(wanted), Value::List(all)) if wanted.len() == all.len() => {
            let pairs = wanted.iter().zip(all);
            Value::list(
                pairs.map(|(wanted, it)| without_unwritten_blocks(shape.element(), wanted, it)),
            )
        }
        _ => planned.clone(),
    }
}

fn merge(shape: Shape<'_>, of: Proposal<'_>) -> Value {
    match (shape.kind, of.configured) {
        (_, Value::Null | Value::Unknown) => of.configured.clone(),
        _ if !shape.is_nested() && same(shape, of.configured, of.prior) => of.prior.clone(),
        _ if !shape.is_nested() => of.configured.clone(),
        (Kind::Object, _) => merge_object(shape, of),
        (_, Value::List(_)) => Value::List(merge_elements(shape, of)),
        (_, Value::Map(wanted)) => {
            let keys = wanted.keys();
            Value::object(keys.map(|key| (key, merge(shape.element(), of.get(key)))))
        }
        _ => of.configured.clone(),
    }
}

/// What is not configured goes with the mode that the object leaves, or comes with the one that it
/// enters.
fn merge_object(shape: Shape<'_>, of: Proposal<'_>) -> Value {
    let planned = object(shape, |child| attribute(child, of));
    if of.prior.is_null() || shape.children().iter().all(|it| it.model.modes.is_empty()) {
        return planned;
    }
    let new = Modes::of(shape.node, of.configured, &planned);
    let old = Modes::of(
        shape.node,
        &as_configured(shape, of.prior, of.marks),
        of.prior,
    );
    let selector = shape.node.mode_selector();
    // The plan must come out the same at apply, when the mode is known.
    let is_undecided = selector.is_some_and(|it| of.configured.get(it.name()).is_unknown());
    object(shape, |node| {
        let is_open = node.is_filled() && !node.is_output() && !is_set(node, of.configured);
        match (old.exclude(node), new.exclude(node)) {
            _ if !is_open || node.model.replace || node.model.modes.is_empty() => {
                planned.get(node.name()).clone()
            }
            _ if is_undecided => Value::Unknown,
            (false, true) if old.is_certain() => Value::Null,
            (true, false) if selector.is_some() => Value::Unknown,
            _ => planned.get(node.name()).clone(),
        }
    })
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
        Value::Null if uses_write_only(node, objects.configured) => Value::Null,
        Value::Null if node.keeps_stored && own.marks.is_null() => own.prior.clone(),
        Value::Null if !node.is_filled() => Value::Null,
        Value::Null if objects.prior.is_null() => Value::Unknown,
        Value::Null if !own.marks.is_null() && !node.identity => Value::Null,
        Value::Null => own.prior.clone(),
        _ => merge(node.shape(), own),
    }
}

/// For each element of `state`, what the user had set in it.
fn marks_of_elements<'a>(shape: Shape<'_>, marks: &'a Value, state: &[Value]) -> Vec<&'a Value> {
    let marks = elements(marks);
    let pairs = pairing::inverse(&pairing::for_marks(shape, marks, state), state.len());
    pairs.into_iter().map(|at| paired(marks, at)).collect()
}

/// `state`, with only what the user had set.
pub(super) fn as_configured(shape: Shape<'_>, state: &Value, marks: &Value) -> Value {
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

/// Whether there is nothing to do. State that holds a list as the set which it once was has no
/// order to compare, unless the description says that the order matters.
pub(crate) fn is_empty(root: &Node, planned: &Value, Stored { state, private }: &Stored) -> bool {
    let as_sets = |value| {
        rewrite(root.shape(), value, &mut |node, value| {
            let mut set = value
                .as_list()
                .filter(|_| node.model.distinct && !node.model.ordered)?
                .to_vec();
            set.sort_by_cached_key(|it| exact_key(node.shape().element(), it));
            set.dedup();
            Some(Value::List(set))
        })
    };
    let has_sets = private.origin == Origin::Written && !private.is_in_order;
    same(root.shape(), planned, state)
        || (has_sets && same(root.shape(), &as_sets(planned), &as_sets(state)))
}

/// The top-level arguments that change, and that it takes an update call to change.
pub(crate) fn to_write<'a>(root: &'a Node, change: Change<'a>) -> impl Iterator<Item = &'a Node> {
    let is_written = |it: &&Node| {
        let is_local = it.form == Form::Local || it.model.ignored;
        !is_local && !it.model.replace && !it.model.modifier && !it.is_output()
    };
    (root.children.iter().filter(is_written))
        .filter(move |node| changes(node, change.planned, change.prior))
}
