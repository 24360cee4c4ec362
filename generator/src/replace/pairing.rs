//! Which of our attributes each of an earlier type's is.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::earlier::Old;
use crate::words::{fold, singular, snake};

/// Where an earlier attribute's counterpart is.
#[derive(Clone, Copy)]
pub(super) enum Counterpart<'a> {
    Beside(&'a Attribute),
    /// Ours lies in this object, and the earlier one at the top.
    Inside(&'a Attribute, &'a Attribute),
    /// Ours lies at the top, and the earlier one in an object.
    Above(&'a Attribute),
}

impl<'a> Counterpart<'a> {
    pub fn attribute(self) -> &'a Attribute {
        let (Self::Beside(it) | Self::Inside(_, it) | Self::Above(it)) = self;
        it
    }
}

pub(super) struct Pair<'a> {
    pub old: &'a Old,
    pub ours: Option<Counterpart<'a>>,
    /// Their names differ by more than spelling, so their values may too.
    pub is_guess: bool,
    /// Those of the attributes in it.
    pub inside: Vec<Pair<'a>>,
}

/// What bears on the pairing of a type's own attributes.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    /// The last word of the earlier type's name.
    pub noun: &'a str,
    pub identity: &'a [String],
    /// Our `attributes` in `tfgen.yaml`. One that has an entry there keeps its name.
    pub stated: &'a Json,
}

pub(super) fn of_type<'a>(old: &'a [Old], ours: &'a [Attribute], owner: Owner) -> Vec<Pair<'a>> {
    let mut pairs = siblings(old, ours, owner);
    let is_free = |pairs: &[Pair], it: &Attribute| !has(pairs, it);
    for guest in ours {
        let holders = pairs
            .iter()
            .enumerate()
            .filter(|it| it.1.old.is_one_object() && is_free(&pairs, guest));
        let is_it = |it: &Pair| it.old.name == guest.name && it.ours.is_none();
        let places = Vec::from_iter(
            holders.filter_map(|(at, it)| Some((at, it.inside.iter().position(is_it)?))),
        );
        if let [(holder, at)] = places[..] {
            pairs[holder].inside[at].ours = Some(Counterpart::Above(guest));
        }
    }
    let holders = Vec::from_iter(
        ours.iter()
            .filter(|it| is_plain_object(it) && is_free(&pairs, it)),
    );
    for pair in pairs
        .iter_mut()
        .filter(|it| it.ours.is_none() && !it.old.has_objects() && it.old.name != "id")
    {
        let is_it = |it: &&Attribute| {
            it.name == pair.old.name
                && it.attributes.is_empty()
                && it.read_field.is_none()
                && it.update_field.is_none()
        };
        let found = Vec::from_iter(
            holders
                .iter()
                .filter_map(|holder| Some((*holder, holder.attributes.iter().find(is_it)?))),
        );
        if let [(holder, inner)] = found[..] {
            pair.ours = Some(Counterpart::Inside(holder, inner));
        }
    }
    pair_own_key(&mut pairs, ours, owner);
    pairs
}

/// Whether one of our attributes is the counterpart of any, at the top or inside one there.
pub(super) fn has(pairs: &[Pair], ours: &Attribute) -> bool {
    let is_it = |pair: &Pair| {
        pair.ours
            .is_some_and(|it| std::ptr::eq(it.attribute(), ours))
    };
    pairs
        .iter()
        .any(|it| is_it(it) || it.inside.iter().any(is_it))
}

fn is_plain_object(it: &Attribute) -> bool {
    let has_one_place = it.read_field.is_none() && it.update_field.is_none();
    it.kind == Kind::Object
        && has_one_place
        && !it.variant
        && it.attributes.iter().all(|it| !it.variant)
}

/// A key that the server gives is the earlier `widget_id`, or else its `id`, which providers often
/// make up. One that users choose is a `name` that is left over.
fn pair_own_key<'a>(pairs: &mut [Pair<'a>], ours: &'a [Attribute], owner: Owner) {
    let key = ours
        .iter()
        .find(|it| owner.identity.last() == Some(&it.name));
    let Some(key) = key.filter(|it| owner.stated[&it.name].is_null()) else {
        return;
    };
    let find = |pairs: &[Pair], name: &str, is_argument: bool| {
        let is_it = |it: &Pair| {
            it.old.name == name && it.old.is_argument() == is_argument && it.old.kind.is_scalar()
        };
        pairs
            .iter()
            .position(|it| is_it(it) && (it.ours.is_none() || name == "id"))
    };
    let (own, id) = (
        find(pairs, &format!("{}_id", owner.noun), false),
        find(pairs, "id", false),
    );
    let found = match key.presence {
        Presence::Computed if key.name == "id" && own.is_some() => {
            id.into_iter().for_each(|at| pairs[at].ours = None);
            own
        }
        _ if has(pairs, key) => None,
        Presence::Computed => id,
        _ => find(pairs, "name", true),
    };
    if let Some(at) = found {
        pairs[at].ours = Some(Counterpart::Beside(key));
        pairs[at].is_guess = key.presence != Presence::Computed;
    }
}

/// Ours for each of the `old`. The surest rule goes over all of them first. Any but the first needs
/// values of one shape.
fn by_name<'a>(old: &[Old], ours: &'a [Attribute], owner: Owner) -> Vec<Option<&'a Attribute>> {
    let noun = owner.noun;
    let without_noun = |name: &str| {
        name.strip_prefix(noun)
            .and_then(|it| it.strip_prefix('_'))
            .unwrap_or(name)
            .to_owned()
    };
    let bare = |name: &str| {
        name.trim_start_matches("is_")
            .trim_end_matches("_id")
            .to_owned()
    };
    let spellings: [&dyn Fn(&str) -> String; 4] = [
        &str::to_owned,
        &|it| fold(&singular(it)),
        &without_noun,
        &bare,
    ];
    let mut found: Vec<Option<&Attribute>> = vec![None; old.len()];
    for (rule, spelled) in spellings.into_iter().enumerate() {
        for (at, one) in old.iter().enumerate() {
            let is_free = |it: &&Attribute| {
                !found
                    .iter()
                    .flatten()
                    .any(|taken| std::ptr::eq(*taken, *it))
            };
            let is_it = |it: &&Attribute| {
                let field = it
                    .field
                    .iter()
                    .filter(|it| rule > 0 && !it.starts_with(['/', '.']))
                    .map(|it| snake(it));
                let may_differ =
                    owner.stated[&it.name].is_null() && one.name != "id" && has_shape_of(one, it);
                (rule == 0 || may_differ)
                    && field
                        .chain([it.name.clone()])
                        .any(|it| spelled(&it) == spelled(&one.name))
            };
            if found[at].is_none()
                && let [only] = Vec::from_iter(ours.iter().filter(is_free).filter(is_it))[..]
            {
                found[at] = Some(only);
            }
        }
    }
    found
}

fn siblings<'a>(old: &'a [Old], ours: &'a [Attribute], owner: Owner) -> Vec<Pair<'a>> {
    let pair = |(old, ours): (&'a Old, Option<&'a Attribute>)| {
        let noun = &singular(&old.name);
        let stated = ours.map_or(&Json::Null, |it| &owner.stated[&it.name]["attributes"]);
        Pair {
            old,
            ours: ours.map(Counterpart::Beside),
            is_guess: ours.is_some_and(|it| {
                it.name.ends_with("_id") != old.name.ends_with("_id") && it.name != "id"
            }),
            inside: siblings(
                &old.attributes,
                ours.map_or(&[], |it| &it.attributes),
                Owner {
                    noun,
                    identity: &[],
                    stated,
                },
            ),
        }
    };
    old.iter()
        .zip(by_name(old, ours, owner))
        .map(pair)
        .collect()
}

fn has_shape_of(old: &Old, ours: &Attribute) -> bool {
    let has_objects = *ours.kind.innermost() == Kind::Object;
    old.has_objects() == has_objects
        && (has_objects || old.kind.is_scalar() == ours.kind.is_scalar())
}
