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

/// How many of the lost fields are tried as the one that cannot go back.
const MAX_CULPRITS: usize = 4;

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
    /// How often putting them back was refused, or undid our change. Each time another is left out.
    setbacks: usize,
    /// The last write that went through has undone our change.
    is_undone: bool,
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
            setbacks: 0,
            is_undone: false,
            is_guess: false,
            before: before.clone(),
            after: after.clone(),
        }
    }

    /// The lost fields, but for the one that is taken to be unable to go back.
    fn recoverable(&self) -> BTreeSet<String> {
        let others = (1..)
            .zip(&self.losses.lost)
            .filter(|(nth, _)| *nth != self.setbacks);
        others.map(|(_, it)| it.clone()).collect()
    }

    /// The top-level fields that this step takes from the read `before`, and from the one `after`.
    pub fn repeats(&self) -> Option<[BTreeSet<String>; 2]> {
        matches!(self.step, Step::Prepare | Step::Settle)
            .then(|| [&self.recoverable() - &self.conceded, self.conceded.clone()])
    }

    /// Goes on after a step that left these fields `lost`. Returns whether there is another.
    pub fn advance(&mut self, lost: &BTreeSet<String>, is_undone: bool) -> bool {
        self.is_undone = is_undone;
        match self.step {
            _ if is_undone => return self.after_setback(),
            Step::Prepare if self.recoverable().is_subset(lost) => return self.guess(),
            Step::Prepare => self.step = Step::Probe,
            Step::Probe => (self.step, self.conceded) = (Step::Settle, &self.recoverable() - lost),
            Step::Settle | Step::Retract => return false,
        }
        true
    }

    /// Goes on after a step that was refused or undid our change. Returns whether there is another.
    pub fn after_setback(&mut self) -> bool {
        let count = self.losses.lost.len();
        let has_other_culprit = count > 1 && self.setbacks < count.min(MAX_CULPRITS);
        match self.step {
            Step::Retract => false,
            Step::Probe => self.guess(),
            _ if has_other_culprit && !self.is_guess => {
                self.setbacks += 1;
                true
            }
            _ if self.is_undone => {
                self.step = Step::Retract;
                true
            }
            _ => false,
        }
    }

    /// Ends a probe that cannot tell: what was blanked stays put back, and what changed is conceded.
    /// Returns whether that takes another write.
    fn guess(&mut self) -> bool {
        (self.step, self.is_guess) = (Step::Settle, true);
        self.conceded = &self.recoverable() - &self.losses.blanked;
        !self.conceded.is_empty()
    }

    /// The fields that are back at their old values with no proof that the server had reset them.
    pub fn overwritten(&self, lost: &BTreeSet<String>) -> BTreeSet<String> {
        match self.step {
            Step::Settle => &self.conceded - lost,
            _ => &(&self.losses.lost - &self.losses.blanked) - lost,
        }
    }

    /// Adds what it has shown to `known`. A value that is still `lost` was not lost by omission.
    pub fn teach(&self, lost: &BTreeSet<String>, known: &mut Omissions) {
        if self.is_guess || self.step != Step::Settle {
            return;
        }
        known.merged.extend(self.conceded.iter().cloned());
        let restored = &(&self.recoverable() - &self.conceded) - lost;
        if !restored.is_empty() {
            known.is_reset |= self.losses.is_general;
            known.lost.extend(restored);
            known.kept.extend(&self.losses.kept | &self.conceded);
            known.kept.retain(|it| !known.lost.contains(it));
        }
    }
}
