//! Compares what two versions of an argument accept.

use tfgen_runtime::rest::resolved::Limits;

use crate::lock::changes::Impact::{self, Added, Breaking, Compatible};

pub(super) fn changes(old: Limits, new: Limits) -> Vec<(Impact, String)> {
    let mut changes = values(old.values, new.values);
    if is_tighter(new, old) {
        changes.push((Breaking, "has tighter limits, or another pattern".into()));
    } else if is_tighter(old, new) {
        changes.push((Compatible, "has looser limits".into()));
    }
    changes
}

/// Whether `limits` may refuse what `other` allows, apart from their lists of values.
fn is_tighter(limits: Limits, other: Limits) -> bool {
    limits.number.is_tighter_than(other.number)
        || limits.length.is_tighter_than(other.length)
        || limits.items.is_tighter_than(other.items)
        || (limits.pattern.is_some() && limits.pattern != other.pattern)
}

/// An empty list accepts anything.
fn values(old: &[String], new: &[String]) -> Vec<(Impact, String)> {
    let (lost, gained) = (only_in(old, new), only_in(new, old));
    let mut changes = Vec::new();
    if old.is_empty() && !new.is_empty() {
        changes.push((Breaking, format!("now accepts only {gained}")));
    } else if new.is_empty() && !old.is_empty() {
        changes.push((Compatible, "now accepts any value".into()));
    } else {
        if !lost.is_empty() {
            changes.push((Breaking, format!("no longer accepts {lost}")));
        }
        if !gained.is_empty() {
            changes.push((Added, format!("now accepts {gained}")));
        }
    }
    changes
}

/// The values that `others` lacks, as a list for a sentence.
fn only_in(values: &[String], others: &[String]) -> String {
    let own = values.iter().filter(|it| !others.contains(it));
    let quoted: Vec<_> = own
        .map(|it| format!("`{}`", it.replace('`', "'")))
        .collect();
    quoted.join(", ")
}
