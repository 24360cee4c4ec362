//! Tells a server that respells a value from one that keeps another.
//!
//! A respelling may become the echo, and so settles. A disagreement never does: the echo gets the
//! configured value in its place, so the next refresh sees drift and the plan shows it.

use std::collections::{BTreeMap, HashSet};

use super::compare::{equivalent, free_form, is_blank, is_free_form, lenient_key};
use super::masks::has_mask;
use super::pairing;
use super::secrets::{comparable, is_comparable};
use super::spelling::{Relation, relation, same_number};
use super::tree::{elements, object, paired};
use super::versions::Outcome;
use crate::rest::codec::{decode, text};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::rest::vocabulary::{folded, names_a_secret};
use crate::value::Value;

/// An argument for which the server has another value than was written.
pub(crate) struct Disagreement<'a> {
    pub node: &'a Node,
    pub wanted: Value,
    pub shown: Value,
}

/// The disagreements in an object, and what was shown with the wanted values in their places.
pub(super) fn judge<'a>(parent: &'a Node, of: Outcome<'_>) -> (Vec<Disagreement<'a>>, Value) {
    let mut found = Vec::new();
    let is_tagged = |node: &Node| node.model.variant && !node.constants.is_empty();
    let shows_a_variant =
        (parent.children_where(is_tagged)).any(|it| !of.shown.get(it.name()).is_null());
    let corrected = object(parent.shape(), |node| {
        let own = of.get(node.name());
        if node.is_secret() && is_ignored(own) {
            found.push(Disagreement {
                node,
                wanted: Value::Null,
                shown: Value::Null,
            });
        }
        if !is_comparable(node) || node.is_output() || own.wanted.is_null() {
            return own.shown.clone();
        }
        let corrected = match own.shown {
            Value::Null => {
                let is_other_variant = is_tagged(node) && shows_a_variant;
                (is_other_variant || was_blanked(node, own)).then(|| own.wanted.clone())
            }
            _ if node.model.kind == Kind::Object => {
                let (inside, corrected) = judge(node, own);
                found.extend(inside);
                return corrected;
            }
            _ => correct(node.shape(), own, Text::MayDiffer),
        };
        let Some(corrected) = corrected else {
            return own.shown.clone();
        };
        let [wanted, shown] = [own.wanted, own.shown].map(|it| comparable(node.shape(), it));
        found.push(Disagreement {
            node,
            wanted,
            shown,
        });
        corrected
    });
    (found, corrected)
}

/// Whether the server still shows the secret that was written before this one.
fn is_ignored(of: Outcome<'_>) -> bool {
    !is_blank(of.shown) && of.shown == of.prior && !of.wanted.is_null() && of.wanted != of.prior
}

/// Whether a new value has only made the old one vanish, from a field that reads had shown.
fn was_blanked(node: &Node, of: Outcome<'_>) -> bool {
    !node.model.variant && !is_blank(of.wanted) && !is_blank(of.before) && of.wanted != of.prior
}

/// How free text counts that is not plainly a respelling.
#[derive(Clone, Copy, PartialEq)]
enum Text {
    /// As one all the same, unless it is the value from before. Servers rewrite text in more ways
    /// than can be listed.
    MayDiffer,
    MustMatch,
}

/// What was shown, with the wanted values where it disagrees; `None` if it does nowhere.
fn correct(shape: Shape<'_>, of: Outcome<'_>, text: Text) -> Option<Value> {
    match (shape.kind, of.wanted, of.shown) {
        (_, Value::Null | Value::Unknown, _) | (_, _, Value::Null) => None,
        _ if of.wanted == of.shown => None,
        _ if is_free_form(shape) && !std::ptr::eq(shape.kind, &PLAIN) => {
            correct_free_form(shape, of, text)
        }
        (Kind::Object, ..) => {
            let mut arguments = shape
                .children()
                .iter()
                .filter(|it| is_comparable(it) && !it.is_output());
            let differs = |it: &Node| correct(it.shape(), of.get(it.name()), text).is_some();
            arguments.any(differs).then(|| of.wanted.clone())
        }
        (_, Value::Map(wanted), Value::Map(shown)) => correct_map(shape, of, [wanted, shown], text),
        (_, Value::List(_), Value::List(_)) => correct_list(shape, of, text),
        _ => (!agrees(shape.node, of, text)).then(|| of.wanted.clone()),
    }
}

/// The type of the maps, lists and scalars that a free-form value has been taken apart into.
static PLAIN: Kind = Kind::Any;

fn correct_free_form(shape: Shape<'_>, of: Outcome<'_>, text: Text) -> Option<Value> {
    let plain = |value| Value::from_json(&free_form(shape, value)).unwrap_or_default();
    let of = Outcome {
        wanted: &plain(of.wanted),
        shown: &plain(of.shown),
        prior: &plain(of.prior),
        before: &plain(of.before),
    };
    let corrected = correct(
        Shape {
            kind: &PLAIN,
            ..shape
        },
        of,
        text,
    )?;
    Some(decode(shape, &corrected.to_json()))
}

fn agrees(node: &Node, of: Outcome<'_>, free: Text) -> bool {
    let is_as_before = of.shown == of.before && of.wanted != of.prior;
    let Some((wanted, shown)) = text(of.wanted).zip(text(of.shown)) else {
        return !is_as_before;
    };
    let synonym = node.model.synonyms.get(&wanted);
    if synonym.is_some_and(|it| relation(it, &shown) == Relation::Same) {
        return true;
    }
    if let (Value::Number(a), Value::Number(b)) = (of.wanted, of.shown) {
        return !(a.is_integer() && b.is_integer()) && same_number(a.as_f64(), b.as_f64());
    }
    let is_choice = |text: &String| node.model.values.contains(text);
    match relation(&wanted, &shown) {
        Relation::Same => true,
        // Unless it is what we wrote last time, which only looks like a mask.
        _ if has_mask(of.shown) && of.shown != of.prior => true,
        Relation::Different => false,
        // A server that held the old value as it was written completes nothing.
        Relation::Completed if is_as_before && of.prior == of.before => false,
        Relation::Completed => !is_choice(&shown),
        Relation::Unknown if shown.is_empty() => free == Text::MayDiffer && !was_blanked(node, of),
        Relation::Unknown if is_choice(&wanted) => {
            let [wanted, all] = [&wanted, &shown].map(|it| String::from_iter(folded(it)));
            !is_choice(&shown) && all.contains(&wanted) && !is_as_before
        }
        Relation::Unknown => {
            let is_default = node.model.default.as_ref().is_some_and(|it| *it == shown);
            free == Text::MayDiffer && !is_as_before && (!is_default || wanted.is_empty())
        }
    }
}

fn correct_map(
    shape: Shape<'_>,
    of: Outcome<'_>,
    [wanted, shown]: [&BTreeMap<String, Value>; 2],
    text: Text,
) -> Option<Value> {
    let spelled = |key: &String| String::from_iter(folded(key));
    let theirs = shown.keys().filter(|it| !wanted.contains_key(*it));
    let theirs = HashSet::<_>::from_iter(theirs.map(spelled));
    let mut corrected = shown.clone();
    for (key, value) in wanted {
        // A free-form value is an object, of whose fields reads may show only some.
        let is_hidden = is_free_form(shape) || names_a_secret(key) || is_blank(value);
        let correction = match shown.contains_key(key) {
            true => correct(shape.element(), of.get(key), text),
            false => (!is_hidden && !theirs.contains(&spelled(key))).then(|| value.clone()),
        };
        corrected.extend(correction.map(|it| (key.clone(), it)));
    }
    corrected
        .retain(|key, it| wanted.contains_key(key) || of.prior.get(key).is_null() || is_blank(it));
    (corrected != *shown).then_some(Value::Map(corrected))
}

fn correct_list(shape: Shape<'_>, of: Outcome<'_>, text: Text) -> Option<Value> {
    let element = shape.element();
    let public = |list| Vec::from_iter(elements(list).iter().map(|it| comparable(element, it)));
    let [wanted, shown, prior, before] = [of.wanted, of.shown, of.prior, of.before].map(public);
    let keys =
        |list: &[Value]| HashSet::<_>::from_iter(list.iter().map(|it| lenient_key(element, it)));
    let [wanted_keys, shown_keys, before_keys] = [&wanted, &shown, &before].map(|it| keys(it));
    let is_in = |keys: &HashSet<_>, value| keys.contains(&lenient_key(element, value));

    let pairs = pairing::for_outcome(element, &wanted, &shown);
    let priors = pairing::by_any_means(element, &wanted, &prior);
    // A server that keeps some elements as they were written has not respelled the rest beyond
    // recognition.
    let is_literal = !element.is_nested() && !wanted_keys.is_disjoint(&shown_keys);
    let is_kept = |(index, wanted): (usize, &Value)| {
        let matches = |shown, text| {
            let before = if is_in(&before_keys, shown) {
                shown
            } else {
                &Value::Null
            };
            let prior = paired(&prior, priors[index]);
            correct(
                element,
                Outcome {
                    wanted,
                    shown,
                    prior,
                    before,
                },
                text,
            )
            .is_none()
        };
        let text = if is_literal { Text::MustMatch } else { text };
        pairs[index].is_some_and(|at| matches(&shown[at], text))
            || shown.iter().any(|it| matches(it, Text::MustMatch))
            || (!element.is_nested() && wanted.as_str() == Some(""))
    };
    let is_dropped = !wanted.iter().enumerate().all(is_kept);

    let partners = pairing::inverse(&pairs, shown.len());
    let others = shown
        .iter()
        .zip(partners)
        .filter(|(_, it)| it.is_none())
        .map(|(it, _)| it);
    let removed = removed_keys(element, &prior, &before);
    let (stayed, added): (Vec<_>, Vec<_>) = others.partition(|it| is_in(&removed, it));
    // A write that only made the server put back an addition of its own has removed nothing of ours.
    let is_put_back = shown_keys.len() > before_keys.len()
        && before_keys.is_subset(&shown_keys)
        && wanted_keys.is_subset(&before_keys);
    let is_out_of_order = shape.node.model.ordered
        && !pairing::in_order(&pairs)
        && equivalent(shape, of.before, of.shown)
        && !equivalent(shape, of.wanted, of.prior);
    (is_dropped || is_out_of_order || (!stayed.is_empty() && !is_put_back))
        .then(|| Value::List(wanted.iter().chain(added).cloned().collect()))
}

/// The elements that state had, as it spelled them and as the server did.
fn removed_keys(element: Shape<'_>, prior: &[Value], before: &[Value]) -> HashSet<String> {
    let echoes = pairing::by_spelling(element, prior, before)
        .into_iter()
        .flatten();
    let all = prior.iter().chain(echoes.map(|at| &before[at]));
    all.map(|it| lenient_key(element, it)).collect()
}
