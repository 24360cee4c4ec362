//! Whether a create may land on an object that is there already, and how to look for one first.

use std::ptr;

use tfgen_runtime::rest::model::{Attribute, Call, Presence, Resource};

use super::facts::Facts;
use super::identity::Address;
use crate::infer::Explanation;
use crate::infer::call::{self, user_parameters};
use crate::infer::key::is_id;
use crate::infer::operation::{has_status, parameter_name, path_parameters, response};
use crate::infer::payload;
use crate::infer::route::{Route, is_lookup};
use crate::infer::vocabulary::{CREATES, EXISTING, NATURAL_KEYS, REFUSALS, REUSES};
use crate::spec::{Method, Operation};
use crate::words::{Prose, among, last_word, snake};

const MAX_SENTENCES: usize = 12;

/// Sets `unique` and `lookup`. A create at the object's own address needs neither.
pub fn guard<'a>(
    facts: &Facts<'a, '_>,
    address: &Address<'a, '_>,
    resource: &mut Resource,
    why: &mut Explanation,
) {
    let (Some(create), Some(call)) = (facts.life.create, &resource.create) else {
        return;
    };
    if facts.context.routes.of(create).segments == facts.life.item.segments {
        return;
    }
    let answer = response(create, 200).map_or("", |it| &it.description);
    let id = snake(&create.id).replace('_', " ");
    let words = format!("{}. {id}. {answer}. {}", create.summary, create.description);
    let sentences = words.split(['.', '\n']).take(MAX_SENTENCES).map(Prose::new);
    let says_so = Vec::from_iter(sentences.filter(tells_of_upsert));
    let is_upsert = !call.existed.is_empty()
        || create.method == Method::Put
        || facts
            .bodies
            .update_operation()
            .is_some_and(|it| ptr::eq(it, create))
        || !says_so.is_empty();
    let arguments = Vec::from_iter(
        resource
            .attributes
            .iter()
            .filter(|it| is_in_body(it, resource)),
    );
    // What can be read by its name is unique, and this create does not say that it would refuse.
    let may_be_one = is_upsert || !(has_status(create, 201) || has_status(create, 409));
    let own_key = arguments
        .iter()
        .find(|it| resource.identity.last() == Some(&it.name) && !is_id(&it.name));
    let looked_up = arguments.iter().filter(|_| may_be_one && own_key.is_none());
    let looked_up = looked_up.filter(|it| among(&it.name, NATURAL_KEYS));
    let lookup = { looked_up }.find_map(|it| Some((it, lookup(facts, address, &it.name)?)));
    let keys = match (own_key, &lookup) {
        (_, Some((key, _))) => vec![key.name.clone()],
        _ if !is_upsert => return,
        (Some(key), _) => vec![key.name.clone()],
        _ => natural_key(&arguments, &|name| says_so.iter().any(|it| it.has(name))),
    };
    if !keys.is_empty() {
        why.because(format!(
            "its create may overwrite an object with the same `{}`, so that is looked for first",
            keys.join("` and `")
        ));
    }
    (resource.lookup, resource.unique) = (lookup.map(|(_, call)| call), keys);
}

/// As "Create or update a rule" does, and "If the name exists, that rule is returned".
fn tells_of_upsert(sentence: &Prose) -> bool {
    let words = Vec::from_iter(sentence.words());
    let is_choice = |at: usize| {
        let (before, after) = (&words[..at], words.get(at + 1).copied().unwrap_or_default());
        let opens_with = |list| before.first().is_some_and(|it| among(it, list));
        (opens_with(CREATES) && among(after, REUSES))
            || (opens_with(REUSES) && among(after, CREATES))
    };
    let is_pair =
        matches!(words[..], [first, second, ..] if among(first, CREATES) && second == "update");
    sentence.has("upsert upserts")
        || is_pair
        || (0..words.len()).any(|at| words[at] == "or" && is_choice(at))
        || (sentence.has(EXISTING)
            && sentence.has(REUSES)
            && sentence.has("if when same otherwise")
            && !sentence.has(REFUSALS))
}

fn is_in_body(attribute: &Attribute, resource: &Resource) -> bool {
    let is_parent = resource
        .identity
        .iter()
        .rev()
        .skip(1)
        .any(|it| *it == attribute.name);
    attribute.presence != Presence::Computed
        && attribute.kind.is_scalar()
        && !(attribute.parameter || attribute.update_only || attribute.sensitive || is_parent)
}

/// A name that the description mentions, else any name, else all that the create requires.
fn natural_key(arguments: &[&Attribute], is_mentioned: &dyn Fn(&str) -> bool) -> Vec<String> {
    let names = NATURAL_KEYS.split_ascii_whitespace();
    let names = names.filter_map(|name| arguments.iter().find(|it| it.name == name));
    let is_required = |it: &Attribute| it.presence == Presence::Required;
    let best = names.min_by_key(|it| (!is_mentioned(&it.name), !is_required(it)));
    let required = Vec::from_iter(arguments.iter().filter(|it| is_required(it)));
    let mentioned = Vec::from_iter(required.iter().copied().filter(|it| is_mentioned(&it.name)));
    let keys = match best {
        Some(name) if is_mentioned(&name.name) || mentioned.is_empty() => vec![name],
        _ if mentioned.is_empty() => required,
        _ => mentioned[..1].to_vec(),
    };
    keys.into_iter().map(|it| it.name.clone()).collect()
}

/// The GET, such as `/users/by-name/{name}`, that reads the same objects by this argument.
fn lookup<'a>(facts: &Facts<'a, '_>, address: &Address<'a, '_>, key: &str) -> Option<Call> {
    let (context, item) = (facts.context, facts.life.item);
    let without_lookups = |route: &Route<'a>| {
        let words = route
            .words()
            .filter(|it| !is_lookup(it) && it.strip_prefix("by_").unwrap_or(it) != key);
        Vec::from_iter(words.map(str::to_owned))
    };
    let is_beside = |route: &&Route<'a>| {
        !ptr::eq(*route, item) && route.is_item() && without_lookups(route) == without_lookups(item)
    };
    let routes = [item.noun.as_str(), key, &format!("by_{key}")]
        .map(|it| Vec::from_iter(context.routes.about(it)));
    let mut gets = routes
        .into_iter()
        .flatten()
        .filter(is_beside)
        .filter_map(|it| it.get(Method::Get));
    gets.find_map(|get| bound(facts, address, get, key))
}

fn bound<'a>(
    facts: &Facts<'a, '_>,
    address: &Address<'a, '_>,
    get: &'a Operation,
    key: &str,
) -> Option<Call> {
    let context = facts.context;
    let mut parents = path_parameters(get);
    let own = parents
        .pop()
        .filter(|it| last_word(&parameter_name(it)) == last_word(key))?;
    if user_parameters(context, get).any(|it| it.required)
        || payload::listing(context, get).is_some()
    {
        return None;
    }
    let mut call = call::of(context, get);
    call::bind(context, &mut call, own, key);
    for parent in parents {
        let attribute = address.attribute(facts, get, &parent.name)?;
        call::bind(context, &mut call, parent, &attribute);
    }
    Some(
        call.unwrap(
            &payload::response_like(facts.shapes, get, facts.noun, &facts.bodies.read).pointer,
        ),
    )
}
