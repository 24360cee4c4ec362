//! Which variant of the lock each inferred one is. Its name says little, since that comes from its
//! schema's and its siblings'.

use std::collections::BTreeSet;

use tfgen_runtime::rest::model::{Attribute, Presence};

use crate::lock::pairing::pair;

pub(super) fn pairs<'a>(
    locked: &'a [Attribute],
    inferred: &'a [Attribute],
    schema_name: &dyn Fn(&Attribute) -> Option<String>,
) -> Vec<(&'a Attribute, &'a Attribute)> {
    let [old, new] = [locked, inferred].map(|it| Vec::from_iter(it.iter().filter(|it| it.variant)));
    // A guess counts only if nothing else fits either side.
    let is_only = |test: fn(&Attribute, &Attribute) -> bool, a: &Attribute, b: &Attribute| {
        test(a, b)
            && old.iter().filter(|it| test(it, b)).count() == 1
            && new.iter().filter(|it| test(a, it)).count() == 1
    };
    let rules: [&dyn Fn(&'a Attribute, &'a Attribute) -> bool; 8] = [
        &|a, b| a.name == b.name && is_identical(a, b),
        &|a, b| is_identical(a, b),
        &|a, b| is_only(has_same_tag, a, b),
        &|a, b| is_only(has_same_fields, a, b),
        &|a, b| a.name == b.name,
        &|a, b| schema_name(b).as_ref() == Some(&a.name),
        &|a, b| is_only(has_grown, a, b),
        &|a, b| is_only(is_named_alike, a, b),
    ];
    pair(old.iter().copied(), new.iter().copied(), &rules).kept
}

/// The same configuration sends the same request with either.
fn is_identical(old: &Attribute, new: &Attribute) -> bool {
    (&old.constants, &old.values, old.combines) == (&new.constants, &new.values, new.combines)
        && has_same_fields(old, new)
}

fn has_same_tag(old: &Attribute, new: &Attribute) -> bool {
    !old.constants.is_empty() && old.constants == new.constants
}

fn has_same_fields(old: &Attribute, new: &Attribute) -> bool {
    may_be_same(old, new) && fields(old, |_| true) == fields(new, |_| true)
}

/// It has only gained fields that are optional.
fn has_grown(old: &Attribute, new: &Attribute) -> bool {
    let [had, has] = [old, new].map(|it| fields(it, |_| true));
    let needs = fields(new, |it| it.presence == Presence::Required);
    may_be_same(old, new) && !had.is_empty() && had.is_subset(&has) && needs.is_subset(&had)
}

/// As `web` and `web_target` are.
fn is_named_alike(old: &Attribute, new: &Attribute) -> bool {
    let [a, b] = [old, new].map(|it| BTreeSet::from_iter(it.name.split('_')));
    may_be_same(old, new) && (a.is_subset(&b) || b.is_subset(&a))
}

/// No constant tells them apart.
fn may_be_same(old: &Attribute, new: &Attribute) -> bool {
    let agrees = |(field, value)| new.constants.get(field).is_none_or(|it| it == value);
    old.kind == new.kind && old.constants.iter().all(agrees)
}

fn fields(variant: &Attribute, counts: fn(&Attribute) -> bool) -> BTreeSet<&String> {
    let counted = variant.attributes.iter().filter(|it| counts(it));
    counted
        .map(|it| it.field.as_ref().unwrap_or(&it.name))
        .collect()
}
