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
    /// Puts back for good those that the server resets, and gives the others what they had become.
    Settle,
    /// Makes the first write again, since putting them back has undone it.
    Retract,
}

pub(super) struct Recovery {
    pub step: Step,
    losses: Losses,
    /// The lost fields that are to keep what they had become.
    conceded: BTreeSet<String>,
    /// A probe has come to nothing, so there is nothing to remember.
    is_guess: bool,
    /// The reads around the write that cost them.
    pub before: Shown,
    pub after: Shown,
}

impl Recovery {
    pub fn new(losses: Losses, before: &Shown, after: &Shown) -> Self {
        Self {
            step: if losses.is_certain {
                Step::Settle
            } else {
                Step::Prepare
            },
            losses,
            conceded: BTreeSet::new(),
            is_guess: false,
            before: before.clone(),
            after: after.clone(),
        }
    }

    /// The top-level fields that this step takes from the read `before`, and from the one `after`.
    pub fn repeats(&self) -> Option<[BTreeSet<String>; 2]> {
        matches!(self.step, Step::Prepare | Step::Settle)
            .then(|| [&self.losses.lost - &self.conceded, self.conceded.clone()])
    }

    /// Goes on after a step that left these fields `lost`. Returns whether there is another.
    pub fn advance(&mut self, lost: &BTreeSet<String>) -> bool {
        match self.step {
            Step::Prepare if self.losses.lost.is_subset(lost) => return self.guess(),
            Step::Prepare => self.step = Step::Probe,
            Step::Probe => (self.step, self.conceded) = (Step::Settle, &self.losses.lost - lost),
            Step::Settle | Step::Retract => return false,
        }
        true
    }

    /// Ends a probe that cannot tell: what was blanked stays put back, and what changed is conceded.
    /// Returns whether that takes another write.
    pub fn guess(&mut self) -> bool {
        (self.step, self.is_guess) = (Step::Settle, true);
        self.conceded = &self.losses.lost - &self.losses.blanked;
        !self.conceded.is_empty()
    }

    /// Gives the values up, since they cannot stand beside ours. Returns whether that is news.
    pub fn retract(&mut self) -> bool {
        self.conceded.clone_from(&self.losses.lost);
        std::mem::replace(&mut self.step, Step::Retract) != Step::Retract
    }

    /// Adds what it has shown to `known`. A value that is still `lost` was not lost by omission.
    pub fn teach(&self, lost: &BTreeSet<String>, known: &mut Omissions) {
        if self.is_guess || matches!(self.step, Step::Prepare | Step::Probe) {
            return;
        }
        known.merged.extend(self.conceded.iter().cloned());
        let restored = &(&self.losses.lost - &self.conceded) - lost;
        if !restored.is_empty() {
            known.is_reset |= self.losses.is_general;
            known.lost.extend(restored);
            known.kept.extend(&self.losses.kept | &self.conceded);
            known.kept.retain(|it| !known.lost.contains(it));
        }
    }
}
