//! Tells a server that respells a value from one that keeps another.
//!
//! A respelling may become the echo, and so settles. A disagreement never does: the echo gets the
//! configured value in its place, so the next refresh sees drift and the plan shows it.

mod amount;
mod collections;
mod spelling;

use serde_json::Value as Json;

use super::compare::{free_form, is_blank, is_free_form};
use super::masks::has_mask;
use super::secrets::{comparable, is_comparable};
use super::tree::object;
use super::versions::Outcome;
use crate::rest::codec::{decode, text};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::rest::vocabulary::words_of;
use crate::value::Value;
use amount::same_number;
use spelling::{Relation, has_same_parts, is_slug_of, relation};

/// An argument for which the server has another value than was written.
pub(crate) struct Disagreement<'a> {
    pub node: &'a Node,
    pub wanted: Value,
    pub shown: Value,
}

/// The disagreements in an object, and what was shown with the wanted values in their places.
/// `marks` say what the user had set before.
pub(super) fn judge<'a>(
    parent: &'a Node,
    of: Outcome<'_>,
    marks: &Value,
) -> (Vec<Disagreement<'a>>, Value) {
    let mut found = Vec::new();
    let is_tagged = |node: &Node| node.model.variant && !node.constants.is_empty();
    let shows_a_variant =
        (parent.children_where(is_tagged)).any(|it| !of.shown.get(it.name()).is_null());
    let corrected = object(parent.shape(), |node| {
        let (own, marks) = (of.get(node.name()), marks.get(node.name()));
        if node.is_secret() && is_ignored(own) {
            let (wanted, shown) = Default::default();
            found.push(Disagreement {
                node,
                wanted,
                shown,
            });
        }
        if !is_comparable(node) || node.is_output() || own.wanted.is_null() {
            return own.shown.clone();
        }
        let judge_by = Rule {
            loosest: Relation::Opaque,
            was_set: !marks.is_null(),
        };
        let corrected = match own.shown {
            Value::Null => {
                // It drifted to nothing, so reads do show it when it is there.
                let is_countable = matches!(own.wanted, Value::Bool(_) | Value::Number(_));
                let stays_away = is_countable
                    && judge_by.was_set
                    && own.prior.is_null()
                    && !is_blank(own.wanted);
                let is_other_variant = is_tagged(node) && shows_a_variant;
                (stays_away || is_other_variant || was_blanked(node, own))
                    .then(|| own.wanted.clone())
            }
            _ if node.model.kind == Kind::Object => {
                let (inside, corrected) = judge(node, own, marks);
                found.extend(inside);
                return corrected;
            }
            _ => judge_by.correct(node.shape(), own),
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

/// Whether `shown` says just what `wanted` does, in any spelling.
pub(super) fn says_the_same(shape: Shape<'_>, wanted: &Value, shown: &Value) -> bool {
    let strictly = Rule {
        loosest: Relation::Same,
        was_set: false,
    };
    let of = Outcome {
        wanted,
        shown,
        ..Outcome::default()
    };
    strictly.correct(shape, of).is_none()
}

/// Whether the server still shows the secret that was written before this one.
fn is_ignored(of: Outcome<'_>) -> bool {
    !is_blank(of.shown) && of.shown == of.prior && !of.wanted.is_null() && of.wanted != of.prior
}

/// Whether a new value has only made the old one vanish, from a field that reads had shown.
fn was_blanked(node: &Node, of: Outcome<'_>) -> bool {
    let has_more_than_secrets = !is_blank(&comparable(node.shape(), of.wanted));
    !node.model.variant && has_more_than_secrets && !is_blank(of.before) && of.wanted != of.prior
}

#[derive(Clone, Copy)]
struct Rule {
    /// The least that a respelling of free text has to do with it.
    loosest: Relation,
    /// The prior value was the user's. One that came from the server says nothing of how that
    /// spells, or of what it adds.
    was_set: bool,
}

/// The type of the maps, lists and scalars that a free-form value has been taken apart into.
static PLAIN: Kind = Kind::Any;

impl Rule {
    /// What was shown, with the wanted values where it disagrees; `None` if it does nowhere.
    fn correct(self, shape: Shape<'_>, of: Outcome<'_>) -> Option<Value> {
        match (shape.kind, of.wanted, of.shown) {
            (_, Value::Null | Value::Unknown, _) | (_, _, Value::Null) => None,
            _ if of.wanted == of.shown => None,
            _ if is_free_form(shape) && !std::ptr::eq(shape.kind, &PLAIN) => {
                let corrected = self.correct_json(shape, of, |it| free_form(shape, it))?;
                Some(decode(shape, &corrected.to_json()))
            }
            (Kind::Object, ..) => {
                let mut arguments = shape
                    .children()
                    .iter()
                    .filter(|it| is_comparable(it) && !it.is_output());
                let differs = |it: &Node| self.correct(it.shape(), of.get(it.name())).is_some();
                arguments.any(differs).then(|| of.wanted.clone())
            }
            (_, Value::Map(wanted), Value::Map(shown)) => {
                self.correct_map(shape, of, [wanted, shown])
            }
            (_, Value::List(_), Value::List(_)) => self.correct_list(shape, of),
            _ if [of.wanted, of.shown]
                .iter()
                .all(|it| !in_text(it).is_null()) =>
            {
                self.correct_json(shape, of, in_text)
                    .map(|_| of.wanted.clone())
            }
            _ => (!self.agrees(shape.node, of)).then(|| of.wanted.clone()),
        }
    }

    fn correct_json(
        self,
        shape: Shape<'_>,
        of: Outcome<'_>,
        json: impl Fn(&Value) -> Json,
    ) -> Option<Value> {
        let versions = [of.wanted, of.shown, of.prior, of.before];
        let [wanted, shown, prior, before] =
            &versions.map(|it| Value::from_json(&json(it)).unwrap_or_default());
        self.correct(
            Shape {
                kind: &PLAIN,
                ..shape
            },
            Outcome {
                wanted,
                shown,
                prior,
                before,
            },
        )
    }

    fn agrees(self, node: &Node, of: Outcome<'_>) -> bool {
        let is_as_before = of.shown == of.before && of.wanted != of.prior;
        let Some((wanted, shown)) = text(of.wanted).zip(text(of.shown)) else {
            return !is_as_before;
        };
        let synonym = node.model.synonyms.get(&wanted);
        if synonym.is_some_and(|it| relation(it, &shown) == Relation::Same) {
            return true;
        }
        if let (Value::Number(a), Value::Number(b)) = (of.wanted, of.shown) {
            return same_number(a, b);
        }
        let is_choice = |text: &String| node.model.values.contains(text);
        let is_default = node.model.default.as_ref().is_some_and(|it| *it == shown);
        // A server that respelled the old text may spell the new one in the same way.
        let is_as_before = is_as_before && !(of.prior != of.before && is_slug_of(&shown, &wanted));
        let is_version = words_of(node.api_name().unwrap_or_default())
            .any(|it| it.eq_ignore_ascii_case("version"));
        match relation(&wanted, &shown) {
            _ if wanted.eq_ignore_ascii_case(&shown) => true,
            _ if is_choice(&wanted) && is_choice(&shown) => false,
            // As a version, `3.10` is not `3.1`.
            Relation::Same => !is_version || has_same_parts(&wanted, &shown),
            _ if self.loosest == Relation::Same => false,
            // Unless it is what we wrote last time, which only looks like a mask.
            _ if has_mask(of.shown) && of.shown != of.prior => true,
            _ if shown.is_empty() => !was_blanked(node, of),
            // A server that held the old value as it was written completes nothing.
            Relation::Completed => !(is_as_before && self.was_set && of.prior == of.before),
            _ if is_as_before || (is_default && !wanted.is_empty()) => false,
            Relation::Alike => {
                !is_choice(&wanted) || shown.to_lowercase().contains(&wanted.to_lowercase())
            }
            Relation::Opaque => self.loosest == Relation::Opaque && !is_choice(&wanted),
            Relation::Different => false,
        }
    }
}

/// The object or array that a text spells, or else null.
fn in_text(value: &Value) -> Json {
    let text = value
        .as_str()
        .filter(|it| it.trim_start().starts_with(['{', '[']));
    text.and_then(|it| it.parse().ok()).unwrap_or_default()
}
