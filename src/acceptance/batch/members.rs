//! Which resources take part in a batch, and which of them each of the client's errors takes out.

use std::collections::BTreeMap;

use super::member::{IMPORTED, Member, PARENT, TESTED};
use crate::acceptance::advice;
use crate::acceptance::case::Case;
use crate::acceptance::client::Error;
use crate::acceptance::outcome::{Step, Verdict};
use crate::acceptance::shared::Shared;

pub(super) struct Members<'a> {
    pub shared: &'a Shared<'a>,
    pub all: Vec<Member<'a>>,
    /// The parents that they need and that have not failed.
    pub parents: BTreeMap<&'a str, &'a Case<'a>>,
}

impl<'a> Members<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        cases: &'a [Case<'a>],
        prepared: &'a BTreeMap<&str, Case<'a>>,
    ) -> Self {
        let mut parents = BTreeMap::new();
        let mut wanted: Vec<_> = cases.iter().flat_map(Case::parents).collect();
        while let Some(name) = wanted.pop() {
            if parents.insert(name, &prepared[name]).is_none() {
                wanted.extend(prepared[name].parents());
            }
        }
        let member = |case: &'a Case<'a>| Member::new(case, shared.address(case.name, TESTED));
        Self {
            shared,
            all: cases.iter().map(member).collect(),
            parents,
        }
    }

    pub fn active(&self) -> impl Iterator<Item = &Member<'a>> {
        self.all.iter().filter(|it| it.verdict.is_none())
    }

    pub fn active_mut(&mut self) -> impl Iterator<Item = &mut Member<'a>> {
        self.all.iter_mut().filter(|it| it.verdict.is_none())
    }

    /// Fails whatever the errors are about. Returns whether any resource or parent has left.
    pub fn fail_all(&mut self, step: Step, errors: &[Error]) -> bool {
        let before = self.active().count() + self.parents.len();
        for error in errors {
            self.fail(step, error);
        }
        self.active().count() + self.parents.len() < before
    }

    /// The type and the label of the block that an error is about.
    fn block_of(&self, error: &Error) -> Option<(&'a Case<'a>, &'static str)> {
        let tested = (self.all.iter()).flat_map(|it| [(it.case, TESTED), (it.case, IMPORTED)]);
        let mut all = tested.chain(self.parents.values().map(|it| (*it, PARENT)));
        all.find(|(case, label)| {
            let address = self.shared.address(case.name, label);
            match (&error.address, &error.resource) {
                (Some(stated), _) => *stated == address,
                (_, Some(name)) => name == case.name,
                // A client that finds a provider's plan or result invalid only quotes the address.
                _ => error.text.contains(&format!(" {address}")),
            }
        })
    }

    fn fail(&mut self, step: Step, error: &Error) {
        let Some((case, label)) = self.block_of(error) else {
            return;
        };
        let fix = advice::refused(case, step, &error.text);
        if label == PARENT {
            let reason = format!("its parent `{}` failed\n{}", case.name, error.text);
            return self.lose_parent(case.name, &Verdict::NotTried { reason, fix });
        }
        for member in self.active_mut().filter(|it| it.case.name == case.name) {
            member.fail(step, error.text.clone(), fix.clone());
        }
    }

    /// Gives the verdict to all that need the parent, however far down.
    pub fn lose_parent(&mut self, name: &str, verdict: &Verdict) {
        self.parents.remove(name);
        let needs = |case: &Case<'_>| case.parents().any(|it| it == name);
        for member in self.active_mut().filter(|it| needs(it.case)) {
            member.verdict = Some(verdict.clone());
        }
        let orphans = Vec::from_iter(self.parents.values().copied().filter(|it| needs(it)));
        for orphan in orphans {
            self.lose_parent(orphan.name, verdict);
        }
    }
}
