//! Decides which element of one list is which of another, by content and never by index alone.
//!
//! Each function returns, for each element on the left, the index of its partner on the right.

mod matcher;

use std::collections::HashMap;

use matcher::Matcher;
pub(super) use matcher::Pairs;

use super::compare::{exact_key, is_blank, same};
use super::marks::marks as marks_of;
use crate::rest::codec::text;
use crate::rest::model::{Kind, Role};
use crate::rest::resolved::{Form, Node, Shape};
use crate::rest::vocabulary::ELEMENT_KEYS;
use crate::value::Value;

/// Whether `state` already has everything that `config` asks for.
pub(crate) fn satisfied(shape: Shape<'_>, config: &Value, state: &Value) -> bool {
    let element = shape.element();
    match (shape.kind, config, state) {
        (_, Value::Null, _) => true,
        (_, Value::Unknown, _) => false,
        (_, _, Value::Null) if shape.node.model.variant => false,
        (Kind::Object, ..) => shape.children().iter().all(|child| {
            let (config, state) = (config.get(child.name()), state.get(child.name()));
            child.form == Form::WriteOnly || satisfied(child.shape(), config, state)
        }),
        (_, _, Value::Null) => is_blank(config),
        _ if !shape.is_nested() => same(shape, config, state),
        (Kind::Set(_), Value::List(config), Value::List(state)) => {
            let pairs = by_subset(element, config, state);
            config.len() == state.len() && pairs.iter().all(Option::is_some)
        }
        (_, Value::List(config), Value::List(state)) => {
            let mut pairs = config.iter().zip(state);
            config.len() == state.len() && pairs.all(|(c, s)| satisfied(element, c, s))
        }
        (_, Value::Map(config), Value::Map(state)) => {
            let mut pairs = config.values().zip(state.values());
            config.keys().eq(state.keys()) && pairs.all(|(c, s)| satisfied(element, c, s))
        }
        _ => false,
    }
}

/// For telling what a server made of a list: equal elements, then the most alike, then whatever
/// is left, in order.
pub(super) fn by_any_means(element: Shape<'_>, left: &[Value], right: &[Value]) -> Pairs {
    let mut matcher = Matcher::new(element, left, right);
    matcher.equal();
    matcher.alike();
    matcher.equal_as_shown();
    matcher.in_order();
    matcher.pairs
}

/// The same for what was written and what came of it, where a wrong pair would look like a
/// disagreement.
pub(super) fn for_outcome(element: Shape<'_>, wanted: &[Value], shown: &[Value]) -> Pairs {
    let mut matcher = Matcher::new(element, wanted, shown);
    matcher.equal();
    matcher.supersets(satisfied);
    matcher.alike();
    matcher.in_order();
    matcher.pairs
}

/// Equal elements, and no others.
pub(super) fn by_equality(element: Shape<'_>, left: &[Value], right: &[Value]) -> Pairs {
    let mut matcher = Matcher::new(element, left, right);
    matcher.equal();
    matcher.pairs
}

/// Equal elements, then those that have something in common but for case and punctuation.
pub(super) fn by_spelling(element: Shape<'_>, left: &[Value], right: &[Value]) -> Pairs {
    let mut matcher = Matcher::new(element, left, right);
    matcher.equal();
    matcher.alike();
    matcher.pairs
}

/// For a collection's marks and the state that came of them. A mark says only that an
/// inner collection was set, so state is put in that form too.
pub(super) fn for_marks(collection: Shape<'_>, marks: &[Value], state: &[Value]) -> Pairs {
    let element = collection.element();
    let held = state.iter().map(|held| marks_of(element, held, true));
    let held: Vec<_> = held.collect();
    let is_in_place = matches!(collection.kind, Kind::List(_))
        && marks.len() == held.len()
        && marks
            .iter()
            .zip(&held)
            .all(|(mark, held)| satisfied(element, mark, held));
    let mut matcher = Matcher::new(element, marks, &held);
    if !is_in_place {
        // A blank that was set tells two elements apart.
        matcher.by_key(&held, |value| Some(exact_key(element, value)));
        matcher.equal();
        matcher.supersets(satisfied);
        matcher.alike();
    }
    matcher.in_order();
    matcher.pairs
}

/// For comparing two reads: equal elements, then objects that have something in common.
pub(super) fn by_likeness(element: Shape<'_>, left: &[Value], right: &[Value]) -> Pairs {
    let mut matcher = Matcher::new(element, left, right);
    matcher.equal();
    if element.is_nested() {
        matcher.alike();
    }
    matcher.pairs
}

/// The same, and then an object of the `echo` that has nothing to be known by, with one that the
/// server may have filled in.
pub(super) fn for_refresh(element: Shape<'_>, echo: &[Value], read: &[Value]) -> Pairs {
    let mut matcher = Matcher::new(element, echo, read);
    matcher.equal();
    if element.is_nested() {
        matcher.alike();
        matcher.supersets(satisfied);
    }
    matcher.pairs
}

/// Pairs configured elements with ones that have all that they ask for.
pub(super) fn by_subset(element: Shape<'_>, config: &[Value], state: &[Value]) -> Pairs {
    let mut matcher = Matcher::new(element, config, state);
    matcher.equal();
    matcher.supersets(satisfied);
    matcher.pairs
}

/// For planning, where a wrong pair would hand one element's values to another: the element as
/// it was `configured` before, then one that has all that is asked for, then one of its name.
pub(super) fn for_plan(
    element: Shape<'_>,
    config: &[Value],
    state: &[Value],
    configured: &[Value],
) -> Pairs {
    let mut matcher = Matcher::new(element, config, state);
    matcher.by_key(configured, |value| Some(exact_key(element, value)));
    matcher.supersets(satisfied);
    if let Some(name) = element_key(element.node) {
        by_unique(&mut matcher, &[name], [config, state]);
    }
    matcher.pairs
}

/// The same, and then for an element without a name, one that has the same texts and other numbers
/// or flags.
pub(super) fn for_edits(element: Shape<'_>, config: &[Value], state: &[Value]) -> Pairs {
    let mut matcher = Matcher::new(element, config, state);
    matcher.equal();
    matcher.supersets(satisfied);
    let is_free_text = |it: &&Node| it.model.kind == Kind::String && it.model.values.is_empty();
    let is_set = |node: &&Node| config.iter().any(|it| !it.get(node.name()).is_null());
    let keys = match element_key(element.node) {
        Some(name) => vec![name],
        None => element
            .node
            .arguments()
            .filter(is_free_text)
            .filter(is_set)
            .collect(),
    };
    by_unique(&mut matcher, &keys, [config, state]);
    matcher.pairs
}

/// Pairs the elements that are alone on each side in having their values of `keys`.
fn by_unique(matcher: &mut Matcher<'_>, keys: &[&Node], sides: [&[Value]; 2]) {
    let key = |value: &Value| {
        let texts = Vec::from_iter(keys.iter().map(|it| text(value.get(it.name()))));
        texts
            .iter()
            .any(Option::is_some)
            .then(|| format!("{texts:?}"))
    };
    let mut uses = HashMap::<_, [usize; 2]>::new();
    for (side, values) in sides.into_iter().enumerate() {
        for value in values {
            uses.entry(key(value)).or_default()[side] += 1;
        }
    }
    matcher.by_key(sides[1], |value| {
        key(value).filter(|_| uses[&key(value)] == [1, 1])
    });
}

/// The argument that names an element, so that it is still itself when the rest changes.
fn element_key(element: &Node) -> Option<&Node> {
    let stated_names = element.children_where(|it| it.model.role == Some(Role::Name));
    let keys = [element.with_role(Role::Id), element.called(ELEMENT_KEYS)];
    let mut keys = keys.into_iter().flatten().chain(stated_names);
    keys.find(|node| !node.is_output())
}

/// Whether the pairs keep their order.
pub(super) fn in_order(pairs: &Pairs) -> bool {
    pairs.iter().flatten().is_sorted()
}

/// The same pairs, seen from the right.
pub(super) fn inverse(pairs: &Pairs, right: usize) -> Pairs {
    let mut inverse = vec![None; right];
    for (left, right) in pairs.iter().enumerate() {
        if let Some(right) = right {
            inverse[*right] = Some(left);
        }
    }
    inverse
}
