//! Turns a plan into state after a write, and records what the server made of that write.

use std::collections::HashSet;

use super::compare::{is_blank, is_reordering, key, same};
use super::conceal::{any_text, comparable, is_comparable, is_concealed, is_masked, texts};
use super::memory::marks;
use super::verdict::ignored;
use super::{Memory, Origin, elements, known_part, object, paired, pairing, redo_repeats, walk};
use crate::rest::model::Kind;
use crate::rest::tree::{Node, Role, Shape};
use crate::value::Value;

/// A shorter secret could stand in other text by chance.
const MIN_TRACEABLE_SECRET: usize = 6;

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
    let ignored = ignored(root, write)
        .into_iter()
        .filter(|node| !state.get(node.name()).is_null());
    memory
        .ignored
        .extend(ignored.map(|node| node.name().to_owned()));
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
            later.is_null() || (node.is_guarded() && (is_blank(later) || is_concealed(later)));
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
        (_, Value::List(planned)) => {
            let known = planned
                .iter()
                .map(|element| known_part(shape.element(), element));
            let known: Vec<_> = known.collect();
            let pairs =
                sources.map(|s| pairing::by_any_means(shape.element(), &known, elements(s)));
            let filled = planned.iter().enumerate().map(|(index, planned)| {
                let partner = |side: usize| paired(elements(sources[side]), pairs[side][index]);
                // Prior state is left out: a new element inherits nothing.
                fill(
                    shape.element(),
                    planned,
                    [partner(0), partner(1), &Value::Null],
                )
            });
            Value::List(redo_repeats(shape, filled.collect(), |index| {
                known[index].clone()
            }))
        }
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

/// The read has the last word, except on a secret, which a write may show only once.
fn best(shape: Shape<'_>, sources @ [answer, after, prior]: [&Value; 3]) -> Value {
    let node = shape.node;
    let says_something =
        |value: &&Value| !matches!(value, Value::Null) && value.as_str() != Some("");
    if node.is_guarded() {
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

/// One attribute, as the user set it and as state has and had it.
#[derive(Clone, Copy)]
struct Sides<'a> {
    intent: &'a Value,
    state: &'a Value,
    prior: &'a Value,
    prior_echo: &'a Value,
}

impl Sides<'_> {
    fn get(self, name: &str) -> Self {
        let [intent, state, prior, prior_echo] =
            [self.intent, self.state, self.prior, self.prior_echo].map(|value| value.get(name));
        Self {
            intent,
            state,
            prior,
            prior_echo,
        }
    }

    /// Takes the echo from `read` only for what the write set or changed, so that a value which
    /// the server blanked, or which someone edited meanwhile, still shows as drift.
    fn echo(self, shape: Shape<'_>, read: &Value) -> Value {
        let element = shape.element();
        match (shape.kind, self.state, read) {
            _ if !self.prior.is_null() && same(shape, self.state, self.prior) => {
                // The write repeated it, so a new order is the server's own doing.
                let read = comparable(shape, read);
                if !self.intent.is_null() && is_reordering(shape, self.prior_echo, &read) {
                    read
                } else {
                    self.prior_echo.clone()
                }
            }
            // What only the write's answer showed must outlive reads that leave it out.
            _ if self.intent.is_null() && is_blank(read) => read.clone(),
            (Kind::Object, Value::Map(_), Value::Map(_)) => object(shape, |child| {
                let (sides, read) = (self.get(child.name()), read.get(child.name()));
                match sides.state {
                    _ if !is_comparable(child) => Value::Null,
                    Value::Null if child.model.variant => comparable(child.shape(), read),
                    _ => sides.echo(child.shape(), read),
                }
            }),
            _ if self.intent.is_null() => self.state.clone(),
            (Kind::Map(_), Value::Map(state), Value::Map(read)) => {
                // A key that the user removed is not the server's own if it stays.
                let entries = read.iter().filter_map(|(key, read)| match self.get(key) {
                    sides if state.contains_key(key) => {
                        Some((key.clone(), sides.echo(element, read)))
                    }
                    sides => (sides.prior.is_null()).then(|| (key.clone(), read.clone())),
                });
                Value::Map(entries.collect())
            }
            (_, Value::List(state), Value::List(read)) if shape.is_nested() => {
                let intent = elements(self.intent);
                let set_by =
                    pairing::inverse(&pairing::by_any_means(element, intent, state), state.len());
                let kept_as =
                    pairing::inverse(&pairing::by_any_means(element, state, read), read.len());
                let echoes = read.iter().zip(kept_as).map(|(read, index)| {
                    let Some(index) = index else {
                        return read.clone();
                    };
                    let (intent, null) = (paired(intent, set_by[index]), &Value::Null);
                    Sides {
                        intent,
                        state: &state[index],
                        prior: null,
                        prior_echo: null,
                    }
                    .echo(element, read)
                });
                Value::List(echoes.collect())
            }
            _ => read.clone(),
        }
    }
}

/// Notes each secret that has a value, and whether the read returned it as it is.
fn note_secrets(root: &Node, write: Write<'_>, state: &Value, after: &Value, memory: &mut Memory) {
    let collect = |value| {
        let mut found = HashSet::new();
        walk(root.shape(), value, &mut |node, value| {
            if node.is_guarded() && !is_blank(value) {
                found.insert((node.stem_path(), key(node.shape(), value, true)));
            }
            !node.is_guarded()
        });
        found
    };
    let (returned, answered, kept) = (collect(after), collect(write.answer), collect(write.prior));
    let written = collect(write.intent);
    let known = collect(state);
    let fresh = || {
        written
            .union(&known)
            .filter(|secret| !kept.contains(secret))
    };
    for (path, _) in fresh() {
        memory.secrets.insert((*path).to_owned(), true);
    }
    for secret in fresh() {
        // A value that only a read has shown may be a hash; only outputs can afford to trust it.
        let is_output = || {
            root.descendants()
                .iter()
                .any(|n| n.path == secret.0 && n.is_output())
        };
        let is_real = written.contains(secret) || answered.contains(secret) || is_output();
        if !returned.contains(secret) || !is_real {
            memory.secrets.insert(secret.0.to_owned(), false);
        }
    }
}

/// Finds where the server repeats a secret: a write-only one anywhere, or a stored one in an
/// argument, whose echo would take it into private state.
fn withhold(root: &Node, write: Write<'_>, memory: &mut Memory) {
    let shape = root.shape();
    let public = comparable(shape, write.intent);
    let traceable = |mut secrets: Vec<String>| {
        secrets.retain(|secret| {
            secret.len() >= MIN_TRACEABLE_SECRET
                && !any_text(&public, &|text| text.contains(secret))
        });
        secrets
    };
    let write_only = traceable(texts(shape, write.intent, |node| {
        node.role == Role::WriteOnly
    }));
    let stored = traceable(texts(shape, write.intent, Node::is_guarded));
    if stored.is_empty() {
        return;
    }
    let mut configured = HashSet::new();
    walk(shape, &public, &mut |node, value| {
        !value.is_null() && (configured.insert(&node.path) | true)
    });
    for seen in [write.answer, write.after] {
        walk(shape, seen, &mut |node, value| {
            let secrets = if configured.contains(&node.path) {
                &stored
            } else {
                &write_only
            };
            let repeats = || {
                secrets
                    .iter()
                    .any(|s| any_text(value, &|text| text.contains(s)))
            };
            if !node.shape().is_nested() && !node.identity && !node.twinned && repeats() {
                memory.withheld.insert(node.path.clone());
            }
            true
        });
    }
}
