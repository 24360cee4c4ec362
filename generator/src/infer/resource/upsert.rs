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
use crate::infer::vocabulary::{
    CREATES, ENSURES, EXISTING, NATURAL_KEYS, OVERWRITES, REFUSALS, REUSES, SAYS_NAMES_REPEAT,
};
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
    let says_so = sentences_about_upserts(create);
    let is_mentioned = |name: &str| says_so.iter().any(|it| it.has(name));
    // One that takes an id updates by that, unless it speaks of a name.
    let id = facts.bodies.create.payload.field("id");
    let goes_by_id = (id.is_some_and(|it| !facts.shapes.of(it).read_only)
        || Prose::new(&create.description).says(SAYS_NAMES_REPEAT))
        && !NATURAL_KEYS.split_ascii_whitespace().any(is_mentioned);
    let is_also_update = facts
        .bodies
        .update_operation()
        .is_some_and(|it| ptr::eq(it, create));
    let is_upsert = !call.existed.is_empty()
        || (!goes_by_id
            && (is_also_update
                || !says_so.is_empty()
                || (create.method == Method::Put && has_status(create, 200))));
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
        _ => stated_key(&arguments, &says_so)
            .unwrap_or_else(|| natural_key(&arguments, &is_mentioned)),
    };
    if !keys.is_empty() {
        why.because(format!(
            "its create may overwrite an object with the same `{}`, so that is looked for first",
            keys.join("` and `")
        ));
    }
    (resource.lookup, resource.unique) = (lookup.map(|(_, call)| call), keys);
}

fn sentences_about_upserts(create: &Operation) -> Vec<Prose> {
    let answer = response(create, 200).map_or("", |it| &it.description);
    let id = snake(&create.id).replace('_', " ");
    let words = format!("{}. {id}. {answer}. {}", create.summary, create.description);
    let sentences = words.split(['.', '\n']).take(MAX_SENTENCES).map(Prose::new);
    let ensures = |it: &Prose| it.opens_with(ENSURES) && !has_status(create, 201);
    sentences
        .filter(|it| tells_of_upsert(it) || ensures(it))
        .collect()
}

/// As "Create or update a rule" does, and "If the name exists, that rule is returned".
fn tells_of_upsert(sentence: &Prose) -> bool {
    let words = Vec::from_iter(sentence.words());
    let is_choice = |a: &str, b: &str| {
        (among(a, CREATES) && among(b, REUSES)) || (among(a, REUSES) && among(b, CREATES))
    };
    let offers_choice = words
        .windows(3)
        .any(|it| it[1] == "or" && (is_choice(it[0], it[2]) || is_choice(words[0], it[2])));
    let is_pair = matches!(words[..], [first, "update", ..] if among(first, CREATES));
    let reuses = sentence.has(OVERWRITES)
        || (sentence.has(REUSES) && sentence.has("if when same otherwise"));
    sentence.has("upsert upserts")
        || offers_choice
        || is_pair
        || (sentence.has(EXISTING) && reuses && !sentence.has(REFUSALS))
}

/// The arguments in a phrase such as "the same name and type".
fn stated_key(arguments: &[&Attribute], sentences: &[Prose]) -> Option<Vec<String>> {
    let is_argument = |word: &&str| arguments.iter().any(|it| it.name == *word);
    let phrases = sentences.iter().map(|sentence| {
        let from_first = sentence.words().skip_while(|it| *it != "same").skip(1);
        let phrase = from_first.take_while(|it| *it == "and" || is_argument(it));
        Vec::from_iter(phrase.filter(is_argument).map(str::to_owned))
    });
    { phrases }.find(|it| !it.is_empty())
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
