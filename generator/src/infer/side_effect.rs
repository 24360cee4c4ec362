//! Whether a GET does something, so that no plan may make it.
//!
//! There are three signs: a verb that ends its path, a summary that gives an order, and an answer
//! that is only a receipt. It takes two, since most verbs are nouns too.

use super::context::Context;
use super::operation::is_verb;
use super::payload;
use super::route::Route;
use super::shape::Field;
use super::vocabulary::{AFTER_VERBS, ASKS, DOES, METADATA, NEVER_NOUNS, RECEIPTS, SHOWS};
use crate::spec::{Method, Operation};
use crate::words::{Prose, among, first_word, fold, last_word, singular, snake};

pub fn does_something(context: &Context, route: &Route, get: &Operation) -> bool {
    let word = route.last_word();
    let is_sure_verb = among(&fold(word), NEVER_NOUNS)
        || matches!(word.split_once('_'), Some((how, verb)) if among(how, "force hard soft") && is_verb(verb));
    let has_verb = is_doing(get, word)
        || is_sure_verb
        || [first_word(word), last_word(word)]
            .iter()
            .any(|it| among(it, NEVER_NOUNS));
    let purpose = purpose(get);
    let orders = gives_an_order(&purpose, route, get);
    if !has_verb && !orders && !takes_a_verb(context, get) {
        return false;
    }
    let asks = purpose
        .words()
        .next()
        .is_some_and(|it| among(&singular(it), ASKS) || among(&singular(it), SHOWS));
    // With a write beside it, a bare word is a state that can be read, as a lock is.
    let is_alone = route.operations.iter().all(|it| it.method == Method::Get);
    let receipt = receipt(context, route, get);
    match (has_verb, orders) {
        (true, true) => true,
        (true, false) if is_sure_verb && !route.is_item() => {
            is_alone && (!asks || receipt.is_some())
        }
        (true, false) => is_alone && !asks && receipt.is_some(),
        (false, _) => {
            !asks && receipt.is_some_and(|fields| fields > 0) && !(orders && route.is_item())
        }
    }
}

fn is_doing(get: &Operation, word: &str) -> bool {
    // With nothing to act on, these only test the way to the API.
    let has_object = get.parameters.iter().any(|it| it.required);
    let is_probe = !has_object && among(word, "ping pings verify test");
    (is_verb(word) || among(word, DOES)) && !is_probe
}

/// The first that it has of a summary, a description and an id. One that only repeats the method
/// and the path is none.
fn purpose(get: &Operation) -> Prose {
    let sentence = get
        .description
        .split(['.', '\n'])
        .next()
        .unwrap_or_default();
    let id = snake(&get.id).replace('_', " ");
    let mut texts = [get.summary.as_str(), sentence, &id].into_iter();
    Prose::new(
        texts
            .find(|it| !it.trim().is_empty() && !it.starts_with("GET /"))
            .unwrap_or_default(),
    )
}

/// "Stop", "Stops…", "Stop the…" and "Stop service" do. "Lock status" and "Run details" do not.
fn gives_an_order(purpose: &Prose, route: &Route, get: &Operation) -> bool {
    let mut words = purpose.words();
    let (first, second) = (words.next().unwrap_or_default(), words.next());
    let is_its_object = |word: &str| {
        route
            .words()
            .skip(1)
            .any(|it| singular(it) == singular(word))
    };
    match second {
        _ if !is_doing(get, first) => {
            is_doing(get, &singular(first))
                && second.is_some_and(|it| among(it, AFTER_VERBS) || is_its_object(it))
        }
        None => among(first, NEVER_NOUNS),
        Some(second) => among(second, AFTER_VERBS) || is_its_object(second),
    }
}

/// As `?action=` does, with `start` and `stop` for its choices.
fn takes_a_verb(context: &Context, get: &Operation) -> bool {
    get.parameters.iter().any(|parameter| {
        let shape = context.shapes.schema(parameter.schema);
        shape
            .choices()
            .filter(|it| among(&fold(&snake(it)), NEVER_NOUNS))
            .count()
            > 1
    })
}

/// If its answer is no more than a message or an id, how many fields that has.
fn receipt(context: &Context, route: &Route, get: &Operation) -> Option<usize> {
    let shapes = &context.shapes;
    if payload::non_json_answer(shapes, get).is_some() || payload::listing(context, get).is_some() {
        return None;
    }
    let fields = payload::response(shapes, get, &route.noun, &[]).fields;
    let is_receipt = |it: &Field| among(&it.name, METADATA) || among(last_word(&it.name), RECEIPTS);
    fields.iter().all(is_receipt).then_some(fields.len())
}
