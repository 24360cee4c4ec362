//! Turns a plan into state after a write, and records what the server made of that write.

use super::compare::{is_blank, redo_repeats};
use super::disagreement::judge;
use super::echo::echo;
use super::exposure::note_secrets;
use super::marks::marks;
use super::masks::{abbreviates, is_concealed, is_masked, stands_for};
use super::screen::{Screen, Withheld};
use super::tree::{elements, known_part, object, paired};
use super::versions::{Echo, Outcome};
use super::{
    AfterWrite, Disagreement, Origin, Private, Stored, defaults, outputs, pairing, verdict,
};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::value::Value;

/// What a write came to.
pub(crate) struct Observed<'a> {
    /// The plan with its unknowns filled, and the private state for it.
    pub stored: Stored,
    pub overruled: Vec<Disagreement<'a>>,
    /// The attributes, by path, that were found to hold a secret for the first time.
    pub screened: Vec<String>,
}

pub(crate) fn observe<'a>(root: &'a Node, write: AfterWrite<'_>, private: Private) -> Observed<'a> {
    let state = write.prior.clone();
    let prior = Stored { state, private };
    let prior_echo = prior.echo(root);
    let mut private = prior.private;
    let marks = &Value::Map(private.marks.clone());
    // First, so that a secret which the server repeats reaches neither state nor the echo.
    let screen = Screen::after(root, write);
    let mut withheld = Withheld::default();
    let shown = [write.answer, write.after, write.before].map(|it| screen.apply(it, &mut withheld));
    let screened = private.note_withheld(withheld);
    let [answer, after, before] = &shown.map(|it| private.without_withheld(root, it));
    let shown = AfterWrite {
        before,
        answer,
        after,
        ..write
    };
    let state = fill(root.shape(), shown);

    let mut stored = Stored { state, private };
    let read = [after, answer].into_iter().find(|it| !it.is_null());
    if read.is_some() {
        note_secrets(root, AfterWrite { after, ..write }, &mut stored);
    }
    remember(root, shown, &mut stored);
    let of = Echo {
        configured: write.configured,
        state: &stored.state,
        prior: write.prior,
        prior_echo: &prior_echo,
        // With nothing seen, the next read must decide about whatever changed.
        read: read.unwrap_or(&stored.state),
    };
    let of = Outcome {
        wanted: write.configured,
        shown: &echo(root.shape(), of),
        prior: write.prior,
        before,
    };
    stored.keep_echo(root, &judge(root, of, marks).1);
    let overruled = verdict::overruled(root, shown, marks);
    let updatable = overruled.iter().filter(|it| !it.node.model.replace);
    stored.private.ignored = updatable.map(|it| it.node.top().to_owned()).collect();
    Observed {
        stored,
        overruled,
        screened,
    }
}

/// Notes what the write set and showed, and forgets what it has outdated.
fn remember(root: &Node, write: AfterWrite<'_>, Stored { state, private }: &mut Stored) {
    (private.origin, private.is_foreign) = (Origin::Written, false);
    private.outlines.clear();
    private.is_in_order = root.descendants().iter().any(|it| it.model.distinct);
    if let Value::Map(mut marked) = marks(root.shape(), write.configured, false) {
        marked.retain(|_, mark| !mark.is_null());
        private.marks = marked;
    }
    let stays = |path: &String| {
        let at = |object| path.split('.').fold(object, Value::get);
        at(state) == at(write.prior)
    };
    private.drifted.retain(|path, _| stays(path));
    private.edited.retain(stays);
    private.unrecorded.retain(stays);
    private.spellings.retain(|name, _| stays(name));
    private.spelling_echoes.retain(|name, _| stays(name));
    defaults::note(root, write, private);
    outputs::note_followers(root, write, private);
}

/// What two answers to writes say, the later having the last word. It may show a secret as a `read`
/// does, where the earlier had it in full.
pub(crate) fn latest(root: &Node, earlier: &Value, later: &Value, read: &Value) -> Value {
    if earlier.is_null() || later.is_null() {
        return if later.is_null() { earlier } else { later }.clone();
    }
    object(root.shape(), |node| {
        let [earlier, later, read] = [earlier, later, read].map(|it| it.get(node.name()));
        let is_hidden = match node.is_secret() && !is_blank(earlier) {
            true => is_blank(later) || later == read || stands_for(later, earlier),
            false => later.is_null() || abbreviates(later, earlier),
        };
        if is_hidden { earlier } else { later }.clone()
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

/// Fills each element from its partners in the answer and the read. Its partner in prior state must
/// have all that is planned, since a new element inherits nothing.
fn fill_elements(shape: Shape<'_>, write: AfterWrite<'_>) -> Vec<Value> {
    let (element, planned) = (shape.element(), elements(write.planned));
    let known = Vec::from_iter(planned.iter().map(|it| known_part(element, it)));
    let (answer, after) = (elements(write.answer), elements(write.after));
    let in_answer = pairing::by_any_means(element, &known, answer);
    let in_after = pairing::by_any_means(element, &known, after);
    let prior = elements(write.prior);
    let in_prior = pairing::by_subset(element, &known, prior);
    let filled = planned.iter().enumerate().map(|(index, planned)| {
        let write = AfterWrite {
            planned,
            prior: paired(prior, in_prior[index]),
            answer: paired(answer, in_answer[index]),
            after: paired(after, in_after[index]),
            ..AfterWrite::default()
        };
        fill(element, write)
    });
    redo_repeats(shape, filled.collect(), |index| known[index].clone())
}

/// The answer has the last word, if it is no mask. A key may happen to hold dots or stars.
fn best_secret(write: AfterWrite<'_>) -> Value {
    let AfterWrite {
        prior,
        before,
        answer,
        after,
        ..
    } = write;
    let may_be_real =
        |value: &&Value| !value.is_null() && value.as_str() != Some("") && !is_masked(value);
    let kept = Some(prior).filter(may_be_real);
    // Reads that did not show the key that we have do not show the next one either.
    let is_as_read = answer == before || (answer == after && before != prior);
    let is_short_for_read = abbreviates(answer, after);
    let is_mask = is_short_for_read || kept.is_some_and(|it| is_as_read || stands_for(answer, it));
    let issued = Some(answer).filter(|it| may_be_real(it) && !is_mask);
    let read = Some(after).filter(|it| may_be_real(it) && !is_concealed(it));
    let others = if is_short_for_read {
        read.or(kept)
    } else {
        kept.or(read)
    };
    issued.or(others).cloned().unwrap_or_default()
}

/// The read has the last word, except on a secret, which a write may show only once.
fn best(shape: Shape<'_>, write: AfterWrite<'_>) -> Value {
    let (node, answer, after, prior) = (shape.node, write.answer, write.after, write.prior);
    let says_something =
        |value: &&Value| !matches!(value, Value::Null) && value.as_str() != Some("");
    // Only the server's own secret is issued in an answer. Any other may be a hash there.
    if node.is_secret() && !node.is_output() && is_concealed(answer) {
        return best_secret(AfterWrite {
            answer: &Value::Null,
            ..write
        });
    } else if node.is_secret() {
        return best_secret(write);
    }
    if let Some(whole) = [answer, prior]
        .into_iter()
        .find(|it| abbreviates(after, it))
    {
        return whole.clone();
    }
    match (shape.kind, after) {
        (Kind::Object, Value::Map(_)) => object(shape, |child| match after.get(child.name()) {
            Value::Null if child.model.variant => Value::Null,
            _ => best(child.shape(), write.get(child.name())),
        }),
        (Kind::List(_) | Kind::Set(_), Value::List(read)) if shape.is_nested() => {
            let [in_answer, in_prior] =
                [answer, prior].map(|it| pairing::by_likeness(shape.element(), read, elements(it)));
            let merged = read.iter().enumerate().map(|(at, after)| {
                let write = AfterWrite {
                    prior: paired(elements(prior), in_prior[at]),
                    answer: paired(elements(answer), in_answer[at]),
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
