//! Turns a plan into state after a write, and records what the server made of that write.

use super::compare::is_blank;
use super::conceal::{is_concealed, is_masked};
use super::echo::Sides;
use super::exposure::{note_secrets, withhold};
use super::memory::marks;
use super::verdict::ignored;
use super::{Memory, Origin, elements, known_part, object, paired, pairing, redo_repeats};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::value::Value;

/// A write, and what was seen around it. A value that was not seen is null.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Write<'a> {
    /// What the user set, write-only values included.
    pub intent: &'a Value,
    pub planned: &'a Value,
    /// Null for a create.
    pub prior: &'a Value,
    /// A read just before the write.
    pub before: &'a Value,
    /// The write's own answer.
    pub answer: &'a Value,
    /// A read after it.
    pub after: &'a Value,
}

/// The new state, which is the plan with its unknowns filled, and the memory that goes with it.
pub(crate) fn observe(root: &Node, write: Write<'_>, prior_memory: &Memory) -> (Value, Memory) {
    let shape = root.shape();
    let mut memory = Memory {
        origin: Origin::Written,
        ..prior_memory.clone()
    };
    withhold(root, write, &mut memory);
    let [answer, after] = [write.answer, write.after].map(|seen| memory.screen(root, seen.clone()));
    let state = fill(shape, write.planned, [&answer, &after, write.prior]);

    if let Value::Map(mut marked) = marks(shape, write.intent, false) {
        marked.retain(|_, mark| !mark.is_null());
        memory.marks = marked;
    }
    let changed = |name: &String| state.get(name) != write.prior.get(name);
    memory.ignored.retain(|name| !changed(name));
    memory.spellings.retain(|name, _| !changed(name));
    memory.spelling_echoes.retain(|name, _| !changed(name));

    let seen = if after == Value::Null {
        &answer
    } else {
        &after
    };
    let prior_echo = prior_memory.echo(root, write.prior);
    let sides = Sides {
        intent: write.intent,
        state: &state,
        prior: write.prior,
        prior_echo: &prior_echo,
    };
    let echo = if seen.is_null() {
        // With nothing seen, the next read must decide about whatever changed.
        sides.echo(shape, &state)
    } else {
        note_secrets(root, write, &state, &after, &mut memory);
        sides.echo(shape, seen)
    };
    memory.keep_echo(root, &state, &echo);
    for name in ignored(root, write).into_iter().map(Node::name) {
        if !state.get(name).is_null() {
            memory.ignored.insert(name.to_owned());
        }
    }
    (state, memory)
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

/// Fills the unknowns of `planned` from the write's answer, the read after it, and prior state.
fn fill(shape: Shape<'_>, planned: &Value, sources: [&Value; 3]) -> Value {
    match (shape.kind, planned) {
        (_, Value::Unknown) => best(shape, sources),
        _ if planned.is_known() => planned.clone(),
        (Kind::Object, _) => object(shape, |child| {
            fill(
                child.shape(),
                planned.get(child.name()),
                sources.map(|s| s.get(child.name())),
            )
        }),
        (_, Value::List(planned)) => Value::List(fill_elements(shape, planned, sources)),
        (_, Value::Map(planned)) => {
            let filled = planned.iter().map(|(key, planned)| {
                (
                    key.clone(),
                    fill(shape.element(), planned, sources.map(|s| s.get(key))),
                )
            });
            Value::Map(filled.collect())
        }
        _ => Value::Null,
    }
}

/// Fills each element from its partners in the answer and the read. Prior state is left out: a new
/// element inherits nothing.
fn fill_elements(
    shape: Shape<'_>,
    planned: &[Value],
    [answer, after, _]: [&Value; 3],
) -> Vec<Value> {
    let element = shape.element();
    let known: Vec<_> = planned
        .iter()
        .map(|planned| known_part(element, planned))
        .collect();
    let (answer, after) = (elements(answer), elements(after));
    let in_answer = pairing::by_any_means(element, &known, answer);
    let in_after = pairing::by_any_means(element, &known, after);
    let filled = planned.iter().enumerate().map(|(index, planned)| {
        let answer = paired(answer, in_answer[index]);
        let after = paired(after, in_after[index]);
        fill(element, planned, [answer, after, &Value::Null])
    });
    redo_repeats(shape, filled.collect(), |index| known[index].clone())
}

/// The read has the last word, except on a secret, which a write may show only once.
fn best(shape: Shape<'_>, sources @ [answer, after, prior]: [&Value; 3]) -> Value {
    let node = shape.node;
    let says_something =
        |value: &&Value| !matches!(value, Value::Null) && value.as_str() != Some("");
    if node.is_secret() {
        let real = |value: &&Value| says_something(value) && !is_concealed(value);
        // A hash in a read must not displace the secret that state has.
        return [answer, prior, after]
            .into_iter()
            .find(real)
            .cloned()
            .unwrap_or(Value::Null);
    }
    match (shape.kind, after) {
        (Kind::Object, Value::Map(_)) => object(shape, |child| match after.get(child.name()) {
            Value::Null if child.model.variant => Value::Null,
            _ => best(child.shape(), sources.map(|s| s.get(child.name()))),
        }),
        (Kind::List(_) | Kind::Set(_), Value::List(read)) if shape.is_nested() => {
            let pairs = pairing::by_likeness(shape.element(), read, elements(answer));
            let merged = read.iter().zip(pairs).map(|(read, index)| {
                best(
                    shape.element(),
                    [paired(elements(answer), index), read, &Value::Null],
                )
            });
            Value::List(merged.collect())
        }
        _ => {
            let remembered = if node.is_readable() {
                &Value::Null
            } else {
                prior
            };
            let shown = |value: &&Value| says_something(value) && !is_masked(value);
            let found = [after, answer, remembered].into_iter().find(shown);
            found
                .or(Some(after).filter(|after| !is_masked(after)))
                .cloned()
                .unwrap_or(Value::Null)
        }
    }
}
