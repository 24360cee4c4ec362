//! Finds whose each of the client's errors is, and takes that resource out of the batch.

use super::Batch;
use super::blocks::{IMPORTED, PARENT, TESTED};
use crate::acceptance::advice;
use crate::acceptance::case::Case;
use crate::acceptance::client::Error;
use crate::acceptance::outcome::{Step, Verdict};

impl<'a> Batch<'a> {
    /// Returns whether any resource or parent has left the batch.
    pub(super) fn blame_all(&mut self, step: Step, errors: &[Error]) -> bool {
        let before = self.active().count() + self.parents.len();
        for error in errors {
            self.blame(step, error);
        }
        self.active().count() + self.parents.len() < before
    }

    /// The type and the label of the block that an error is about.
    pub(super) fn culprit(&self, error: &Error) -> Option<(&'a Case<'a>, &'static str)> {
        let tested = self
            .subjects
            .iter()
            .flat_map(|it| [(it.case, TESTED), (it.case, IMPORTED)]);
        let mut all = tested.chain(self.parents.values().map(|it| (*it, PARENT)));
        all.find(|(case, label)| {
            let address = self.address(case.name, label);
            match (&error.address, &error.resource) {
                (Some(stated), _) => *stated == address,
                (_, Some(name)) => name == case.name,
                _ => error.text.contains(&format!(" {address}")),
            }
        })
    }

    fn blame(&mut self, step: Step, error: &Error) {
        let Some((case, label)) = self.culprit(error) else {
            return;
        };
        let fix = advice::refused(case, step, &error.text);
        if label == PARENT {
            let reason = format!("its parent `{}` failed\n{}", case.name, error.text);
            return self.lose_parent(case.name, &Verdict::NotTried { reason, fix });
        }
        for subject in self.active_mut().filter(|it| it.case.name == case.name) {
            subject.fail(step, error.text.clone(), fix.clone());
        }
    }

    /// Gives the verdict to all that need the parent, however far down.
    fn lose_parent(&mut self, name: &str, verdict: &Verdict) {
        self.parents.remove(name);
        let needs = |case: &Case<'_>| case.parents().any(|it| it == name);
        for subject in self.active_mut().filter(|it| needs(it.case)) {
            subject.verdict = Some(verdict.clone());
        }
        let orphans: Vec<_> = self
            .parents
            .values()
            .filter(|it| needs(it))
            .map(|it| it.name)
            .collect();
        for orphan in orphans {
            self.lose_parent(orphan, verdict);
        }
    }
}
