//! A map or a list disagrees if something in it does, was dropped, or was to go and has stayed.

use std::collections::{BTreeMap, HashSet};

use super::{Relation, Rule};
use crate::rest::reconcile::compare::{equivalent, is_blank, is_free_form, lenient_key};
use crate::rest::reconcile::pairing;
use crate::rest::reconcile::secrets::comparable;
use crate::rest::reconcile::tree::{elements, paired};
use crate::rest::reconcile::versions::Outcome;
use crate::rest::resolved::Shape;
use crate::rest::vocabulary::{folded, names_a_secret};
use crate::value::Value;

impl Rule {
    pub(super) fn correct_map(
        self,
        shape: Shape<'_>,
        of: Outcome<'_>,
        [wanted, shown]: [&BTreeMap<String, Value>; 2],
    ) -> Option<Value> {
        let spelled = |key: &str| String::from_iter(folded(key));
        // The server may have put a key into another case, or under a prefix.
        let theirs = shown.keys().filter(|it| !wanted.contains_key(*it));
        let theirs = theirs.flat_map(|key| [Some(&**key), key.rsplit(['/', ':', '.']).next()]);
        let theirs = HashSet::<_>::from_iter(theirs.flatten().map(spelled));
        let mut corrected = shown.clone();
        for (key, value) in wanted {
            // A free-form value is an object, of whose fields reads may show only some.
            let is_hidden = is_free_form(shape) || names_a_secret(key) || is_blank(value);
            let correction = match shown.contains_key(key) {
                // What stands for a secret may be anything.
                true if names_a_secret(key) && of.prior.get(key) != &shown[key] => None,
                true => self.correct(shape.element(), of.get(key)),
                false => (!is_hidden && !theirs.contains(&spelled(key))).then(|| value.clone()),
            };
            corrected.extend(correction.map(|it| (key.clone(), it)));
        }
        let was_ours = |key: &str| self.was_set && !of.prior.get(key).is_null();
        corrected.retain(|key, it| wanted.contains_key(key) || !was_ours(key) || is_blank(it));
        (corrected != *shown).then_some(Value::Map(corrected))
    }

    pub(super) fn correct_list(self, shape: Shape<'_>, of: Outcome<'_>) -> Option<Value> {
        let element = shape.element();
        let public = |list| Vec::from_iter(elements(list).iter().map(|it| comparable(element, it)));
        let [wanted, shown, prior, before] = [of.wanted, of.shown, of.prior, of.before].map(public);
        let key = |value: &Value| lenient_key(element, value);
        let [wanted_keys, shown_keys, before_keys] =
            [&wanted, &shown, &before].map(|list| HashSet::<_>::from_iter(list.iter().map(key)));

        let pairs = pairing::for_outcome(element, &wanted, &shown);
        let priors = pairing::by_any_means(element, &wanted, &prior);
        // A server that keeps some elements as they were written has not made ids of the rest.
        let is_literal = !element.is_nested() && !wanted_keys.is_disjoint(&shown_keys);
        let loosest = if is_literal && self.loosest == Relation::Opaque {
            Relation::Alike
        } else {
            self.loosest
        };
        let is_kept = |(index, wanted): (usize, &Value)| {
            let matches = |shown, loosest| {
                let before = if before_keys.contains(&key(shown)) {
                    shown
                } else {
                    &Value::Null
                };
                let prior = paired(&prior, priors[index]);
                let of = Outcome {
                    wanted,
                    shown,
                    prior,
                    before,
                };
                Self { loosest, ..self }.correct(element, of).is_none()
            };
            // Two elements may have become one only if they mean the same.
            pairs[index].is_some_and(|at| matches(&shown[at], loosest))
                || wanted.as_str() == Some("")
                || shown.iter().any(|it| matches(it, Relation::Same))
        };
        let is_dropped = !wanted.iter().enumerate().all(is_kept);

        let partners = pairing::inverse(&pairs, shown.len());
        let others = shown
            .iter()
            .zip(partners)
            .filter(|(_, it)| it.is_none())
            .map(|(it, _)| it);
        let echoes = pairing::by_spelling(element, &prior, &before)
            .into_iter()
            .flatten();
        let ours = prior
            .iter()
            .chain(echoes.map(|at| &before[at]))
            .filter(|_| self.was_set);
        let ours = HashSet::<_>::from_iter(ours.map(key));
        let (stayed, added): (Vec<_>, Vec<_>) = others.partition(|it| ours.contains(&key(it)));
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
}
