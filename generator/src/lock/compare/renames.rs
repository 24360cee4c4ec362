//! Guesses what was renamed. A guess is only ever a hint: the user confirms it with `was`.

use std::collections::BTreeSet;

use strsim::sorensen_dice;
use tfgen_runtime::rest::resolved::Node;

use crate::catalog::Entry;

/// The share of their attributes that two resources must have in common.
const SIMILAR_RESOURCES: f64 = 0.7;
const SIMILAR_NAMES: f64 = 0.5;

/// The added resource that has most of a removed one's attributes, and few others.
pub(super) fn likely_successor(old: Entry<'_>, added: &[Entry<'_>]) -> Option<usize> {
    let before: BTreeSet<_> = old
        .resource()?
        .attributes
        .iter()
        .map(|it| &it.name)
        .collect();
    let score = |new: &Entry| {
        let after = new.attributes();
        let shared = after.iter().filter(|it| before.contains(&it.name)).count();
        shared as f64 / before.len().max(after.len()) as f64
    };
    let scores = added.iter().map(score).enumerate();
    let similar = scores.filter(|(_, score)| *score >= SIMILAR_RESOURCES);
    similar.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}

/// Old and new names, each at most once: the only pair of its type, or a pair with similar names.
pub(super) fn of_attributes<'a>(
    removed: &[&'a Node],
    added: &[&'a Node],
) -> Vec<(&'a str, &'a str)> {
    let is_one_for_one = removed.len() == 1 && added.len() == 1;
    let mut candidates = Vec::new();
    for old in removed {
        let is_alike = |it: &&&Node| {
            let (kind, old_kind) = (&it.model.kind, &old.model.kind);
            let may_be_retyped = is_one_for_one && kind.is_scalar() && old_kind.is_scalar();
            (kind == old_kind || may_be_retyped) && it.is_output() == old.is_output()
        };
        let has_one = |side: &[&Node]| side.iter().filter(is_alike).count() == 1;
        let is_only_pair = has_one(removed) && has_one(added);
        for new in added.iter().filter(is_alike) {
            let score = sorensen_dice(old.name(), new.name());
            if is_only_pair || score >= SIMILAR_NAMES {
                candidates.push((score, old.name(), new.name()));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut renames: Vec<(&str, &str)> = Vec::new();
    for (_, old, new) in candidates {
        if !renames.iter().any(|&(from, to)| from == old || to == new) {
            renames.push((old, new));
        }
    }
    renames
}
