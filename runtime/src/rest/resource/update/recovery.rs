//! Puts back what a write has cost by leaving it out.
//!
//! A value may also have changed because a colleague edited it meanwhile, or because it follows from
//! ours. Where that is as likely, the first write is made once more after the value is back: only a
//! server that resets it does so again.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::losses::Losses;
use crate::Value;
use crate::rest::reconcile::Omissions;

/// An object as a read showed it.
#[derive(Clone, Default)]
pub(super) struct Shown {
    pub object: Value,
    /// Its fields as the server sent them.
    pub raw: Json,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    /// Puts the values back, for the probe to start from.
    Prepare,
    /// Leaves them out again.
    Probe,
    /// Puts them back for good.
    Restore,
    /// Writes what they had become, since the server did not do that.
    Concede,
}

pub(super) struct Recovery {
    pub step: Step,
    pub losses: Losses,
    /// The reads around the write that cost them.
    pub before: Shown,
    after: Shown,
}

impl Recovery {
    pub fn new(losses: Losses, before: &Shown, after: &Shown) -> Self {
        Self {
            step: if losses.is_certain {
                Step::Restore
            } else {
                Step::Prepare
            },
            losses,
            before: before.clone(),
            after: after.clone(),
        }
    }

    /// The top-level fields that this step repeats, and the read that it takes them from.
    pub fn repeats(&self) -> Option<(&BTreeSet<String>, &Shown)> {
        match self.step {
            Step::Prepare | Step::Restore => Some((&self.losses.lost, &self.before)),
            Step::Probe => None,
            Step::Concede => Some((&self.losses.lost, &self.after)),
        }
    }

    /// Goes on after a step that left these fields `lost`. Returns whether there is another.
    pub fn advance(&mut self, lost: &BTreeSet<String>) -> bool {
        self.step = match self.step {
            Step::Prepare if !self.losses.lost.is_subset(lost) => Step::Probe,
            Step::Probe if self.losses.lost.is_disjoint(lost) => Step::Concede,
            Step::Probe => Step::Restore,
            _ => return false,
        };
        true
    }

    /// Adds what it has shown to `known`. A value that is still `lost` was not lost by omission.
    pub fn teach(&self, lost: &BTreeSet<String>, known: &mut Omissions) {
        let losses = &self.losses;
        if self.step != Step::Restore {
            known.merged.extend(losses.lost.iter().cloned());
        } else if !losses.lost.is_subset(lost) {
            known.is_reset |= losses.is_general;
            known.lost.extend(losses.lost.difference(lost).cloned());
            known.kept.extend(losses.kept.iter().cloned());
            known.kept.retain(|it| !known.lost.contains(it));
        }
    }
}
