//! Turns a plan into state after a write, and records what the server made of that write.

use super::compare::{is_blank, redo_repeats};
use super::echo::echo;
use super::exposure::{note_secrets, withhold};
use super::marks::marks;
use super::secrets::{is_concealed, is_masked};
use super::tree::{elements, known_part, object, paired};
use super::verdict::ignored;
use super::versions::Echo;
use super::{AfterWrite, Origin, Private, Stored, pairing};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::value::Value;

/// The new state, which is the plan with its unknowns filled, and the private state for it.
pub(crate) fn observe(root: &Node, write: AfterWrite<'_>, private: Private) -> Stored {
    let shape = root.shape();
    let state = write.prior.clone();
    let prior = Stored { state, private };
    let prior_echo = prior.echo(root);
    let mut private = prior.private;
    private.origin = Origin::Written;
    // First, so that a secret which the server repeats reaches neither state nor the echo.
    withhold(root, write, &mut private);
    let shown = AfterWrite {
        answer: &private.without_withheld(root, write.answer.clone()),
        after: &private.without_withheld(root, write.after.clone()),
        ..write
    };
    let state = fill(shape, shown);

    if let Value::Map(mut marked) = marks(shape, write.configured, false) {
        marked.retain(|_, mark| !mark.is_null());
        private.marks = marked;
    }
    let changed = |name: &String| state.get(name) != write.prior.get(name);
    private.ignored.retain(|name| !changed(name));
    private.drifted.retain(|path, _| {
        let at = |object: &'_ Value| path.split('.').fold(object, Value::get).clone();
        at(&state) == at(write.prior)
    });
    private.spellings.retain(|name, _| !changed(name));
    private.spelling_echoes.retain(|name, _| !changed(name));
    let ignored = ignored(root, write).into_iter().map(Node::name);
    let ignored = ignored.filter(|name| !state.get(name).is_null());
    private.ignored.extend(ignored.map(str::to_owned));

    let mut stored = Stored { state, private };
    let read = [shown.after, shown.answer]
        .into_iter()
        .find(|it| !it.is_null());
    if read.is_some() {
        let after = shown.after;
        note_secrets(root, AfterWrite { after, ..write }, &mut stored);
    }
    let of = Echo {
        configured: write.configured,
        state: &stored.state,
        prior: write.prior,
        prior_echo: &prior_echo,
        // With nothing seen, the next read must decide about whatever changed.
        read: read.unwrap_or(&stored.state),
    };
    stored.keep_echo(root, &echo(shape, of));
    stored
}

/// What two answers to writes say, the later having the last word.
pub(crate) fn latest(root: &Node, earlier: &Value, later: &Value) -> Value {
    if earlier.is_null() || later.is_null() {
        return if later.is_null() { earlier } else { later }.clone();
    }
    object(root.shape(), |node| {
        let [earlier, later] = [earlier, later].map(|answer| answer.get(node.name()));
        let hidden =
            later.is_null() || (node.is_secret() && (is_blank(later) || is_concealed(later)));
        if hidden { earlier } else { later }.clone()
    })
}

/// Fills the plan's unknowns from the write's answer, the read after it, and prior state.
fn fill(shape: Shape<'_>, write: AfterWrite<'_>) -> Value {
    match (shape.kind, write.planned) {
        (_, Value::Unknown) => best(shape, write),
        (_, planned) if planned.is_known() => planned.clone(),
        (Kind::Object, _) => object(shape, |child| fill(child.shape(), write.get(child.name()))),
        (_, Value::List(_)) => Value::List(fill_elements(shape, write)),
        (_, Value::Map(planned)) => {
            let keys = planned.keys();
            Value::object(keys.map(|key| (key, fill(shape.element(), write.get(key)))))
        }
        _ => Value::Null,
    }
}

/// Fills each element from its partners in the answer and the read. Prior state is left out: a new
/// element inherits nothing.
fn fill_elements(shape: Shape<'_>, write: AfterWrite<'_>) -> Vec<Value> {
    let (element, planned) = (shape.element(), elements(write.planned));
    let known = Vec::from_iter(planned.iter().map(|it| known_part(element, it)));
    let (answer, after) = (elements(write.answer), elements(write.after));
    let in_answer = pairing::by_any_means(element, &known, answer);
    let in_after = pairing::by_any_means(element, &known, after);
    let filled = planned.iter().enumerate().map(|(index, planned)| {
        let write = AfterWrite {
            planned,
            answer: paired(answer, in_answer[index]),
            after: paired(after, in_after[index]),
            ..AfterWrite::default()
        };
        fill(element, write)
    });
    redo_repeats(shape, filled.collect(), |index| known[index].clone())
}

/// The read has the last word, except on a secret, which a write may show only once.
fn best(shape: Shape<'_>, write: AfterWrite<'_>) -> Value {
    let (node, answer, after, prior) = (shape.node, write.answer, write.after, write.prior);
    let says_something =
        |value: &&Value| !matches!(value, Value::Null) && value.as_str() != Some("");
    if node.is_secret() {
        let real = |value: &&Value| says_something(value) && !is_concealed(value);
        // A hash in a read must not displace the secret that state has.
        let found = [answer, prior, after].into_iter().find(real);
        return found.cloned().unwrap_or_default();
    }
    match (shape.kind, after) {
        (Kind::Object, Value::Map(_)) => object(shape, |child| match after.get(child.name()) {
            Value::Null if child.model.variant => Value::Null,
            _ => best(child.shape(), write.get(child.name())),
        }),
        (Kind::List(_) | Kind::Set(_), Value::List(read)) if shape.is_nested() => {
            let pairs = pairing::by_likeness(shape.element(), read, elements(answer));
            let merged = read.iter().zip(pairs).map(|(after, index)| {
                let write = AfterWrite {
                    answer: paired(elements(answer), index),
                    after,
                    ..AfterWrite::default()
                };
                best(shape.element(), write)
            });
            Value::List(merged.collect())
        }
        _ => {
            let remembered = Some(prior).filter(|_| !node.is_readable());
            let shown = |value: &&Value| says_something(value) && !is_masked(value);
            let found = [after, answer].into_iter().chain(remembered).find(shown);
            let blank = Some(after).filter(|after| !is_masked(after));
            found.or(blank).cloned().unwrap_or_default()
        }
    }
}
