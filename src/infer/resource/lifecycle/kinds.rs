//! Families whose objects come in kinds: `POST /databases/KIND`, or `/stores/KIND/{name}` beside
//! `/stores/{name}`.

use crate::infer::context::Context;
use crate::infer::operation::{has_status, is_query, is_verb, purpose};
use crate::infer::payload;
use crate::infer::route::{Route, Segment};
use crate::infer::vocabulary::{CREATES, MAKES_MANY, QUESTIONS};
use crate::spec::{Method, Operation};
use crate::words::{has_word, is_plural};

/// The most words that name a kind, as in `/repositories/maven/hosted`.
const MAX_WORDS: usize = 2;

/// The POSTs under an item's collection that each make one kind of it, and have no items of their own.
pub fn creates<'a>(context: &Context<'a>, item: &Route<'a>) -> Vec<&'a Operation> {
    let stem = item.stem();
    if stem.is_empty() || item.own_parameters().len() != 1 {
        return Vec::new();
    }
    let makes_one = |route: &Route<'a>| {
        let post = route.get(Method::Post).filter(|it| !is_query(route, it))?;
        let written = payload::request(&context.shapes, post).ok()?.payload;
        // Destroying deletes whatever the answer names, so it must say that this is new.
        let says_so = purpose(post).has(CREATES) || has_status(post, 201);
        (says_so && !written.fields.is_empty()).then_some(post)
    };
    let routes = context.routes.under(stem);
    routes
        .filter(|it| names_kind(&it.segments[stem.len()..]) && !it.has_verb)
        .filter(|it| !context.routes.is_collection(it) && !it.has(Method::Delete))
        .filter_map(makes_one)
        .collect()
}

/// The item at which the kind of `item`, and at least one other, is deleted.
///
/// A family that makes objects of its own is no mere heading, and its DELETE would remove one of those.
pub fn shared_item<'a, 'c>(context: &'c Context<'a>, item: &Route<'a>) -> Option<&'c Route<'a>> {
    let (routes, stem) = (&context.routes, item.stem());
    let [key] = item.own_parameters()[..] else {
        return None;
    };
    (1..=MAX_WORDS).find_map(|words| {
        let family = stem.get(..stem.len().checked_sub(words)?)?;
        family.last().filter(|it| it.is_word())?;
        let path = [family, &[Segment::Parameter(key)]].concat();
        let shared = routes.of(routes.find(&path, Method::Delete)?);
        let is_kind = |other: &Route<'a>| {
            other.own_parameters() == [key]
                && names_kind(other.stem().get(family.len()..).unwrap_or_default())
                && !other.has(Method::Delete)
                && routes.find(other.stem(), Method::Post).is_some()
        };
        let makes_own = routes.find(family, Method::Post).is_some()
            || [Method::Put, Method::Post].iter().any(|&it| shared.has(it));
        let kinds = routes.under(family).filter(|it| is_kind(it));
        (shared.ends_in(key) && !makes_own && is_kind(item) && kinds.count() > 1).then_some(shared)
    })
}

/// Words that are neither a collection nor something to do.
fn names_kind(added: &[Segment]) -> bool {
    let is_plain = |it: &Segment| {
        it.word()
            .is_some_and(|it| !is_verb(it) && !has_word(it, QUESTIONS) && !has_word(it, MAKES_MANY))
    };
    let last = added.last().and_then(Segment::word);
    added.len() <= MAX_WORDS && added.iter().all(is_plain) && last.is_some_and(|it| !is_plural(it))
}
