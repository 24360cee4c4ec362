//! Families whose objects come in kinds: `POST /databases/KIND`, or `/stores/KIND/{name}` beside
//! `/stores/{name}`.

use crate::infer::context::Context;
use crate::infer::key::is_id;
use crate::infer::operation::{has_status, is_query, is_verb, purpose};
use crate::infer::payload;
use crate::infer::route::{Route, Segment};
use crate::infer::shape::{Field, shared};
use crate::infer::vocabulary::{CREATES, MAKES_MANY, QUESTIONS, VAGUE_NOUNS};
use crate::spec::{Method, Operation};
use crate::words::{among, has_word, is_plural, last_word};

/// The most words that name a kind, as in `/repositories/maven/hosted`.
const MAX_WORDS: usize = 2;

/// The POSTs under an item's collection that each make one kind of it, and have no items of their own.
///
/// Destroying deletes whatever id the answer gives, and `POST /users/token` gives a token's. So there
/// must be several, each must say that it creates, and what it takes and gives must be the item's.
pub fn creates<'a>(context: &Context<'a>, item: &Route<'a>) -> Vec<&'a Operation> {
    let (stem, shapes) = (item.stem(), &context.shapes);
    if stem.is_empty() || item.own_parameters().len() != 1 {
        return Vec::new();
    }
    let answer = |it| payload::response(shapes, it, &item.noun, &[]).fields;
    let request = |it| payload::request(shapes, it).map(|it| it.payload.fields);
    let makes_one = |route: &Route<'a>| {
        let post = route.get(Method::Post).filter(|it| !is_query(route, it))?;
        let mut known = item.get(Method::Get).map(answer).unwrap_or_default();
        let updates = [Method::Patch, Method::Put].map(|it| item.get(it));
        known.extend(updates.into_iter().flatten().flat_map(request).flatten());
        let (taken, given) = (request(post).ok()?, answer(post));
        let is_items = |it: &Field| {
            is_id(&it.name)
                || among(&it.name, "message status")
                || known.iter().chain(&taken).any(|own| own.name == it.name)
        };
        let says_so = purpose(post).has(CREATES) || has_status(post, 201);
        let is_about_item =
            shared(&taken, &known) * 2 >= taken.len().max(1) && given.iter().all(is_items);
        (says_so && is_about_item && !among(last_word(route.last_word()), VAGUE_NOUNS))
            .then_some(post)
    };
    let routes = context.routes.under(stem);
    let mut all = Vec::from_iter(
        routes
            .filter(|it| names_kind(&it.segments[stem.len()..]) && !it.has_verb)
            .filter(|it| !context.routes.is_collection(it) && !it.has(Method::Delete))
            .filter_map(makes_one),
    );
    if all.len() < 2 {
        all.clear();
    }
    all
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
