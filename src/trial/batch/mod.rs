//! Takes many resources through each step in one run of the client.
//!
//! A resource that fails leaves the configuration, and its entry in state is put aside until the
//! end, so that it cannot stop the others.

mod blocks;
mod steps;
mod sweep;

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;
use tfgen_runtime::rest::model::Model;

use super::arguments::Arguments;
use super::case::Case;
use super::client::{Error, Run, Workspace};
use super::outcome::{Leftover, Outcome, Results, Step, Verdict};
use super::{Surroundings, advice};
use blocks::{IMPORTED, PARENT, TESTED};

struct Subject<'a> {
    case: &'a Case<'a>,
    address: String,
    /// What it is configured with now.
    arguments: Arguments,
    /// What a read showed after the last write.
    answer: Json,
    steps: Vec<Step>,
    /// Absent for as long as it takes part.
    verdict: Option<Verdict>,
}

struct Batch<'a> {
    around: &'a Surroundings<'a>,
    workspace: Workspace<'a>,
    subjects: Vec<Subject<'a>>,
    /// The parents that it needs and that have not failed.
    parents: BTreeMap<&'a str, &'a Case<'a>>,
    /// Entries that were taken out of state, by address.
    aside: BTreeMap<String, Json>,
    leftovers: Vec<Leftover>,
}

pub(super) fn run<'a>(
    around: &'a Surroundings<'a>,
    cases: &'a [Case<'a>],
    parents: &'a BTreeMap<String, Case<'a>>,
    label: &str,
    results: &mut Results,
) -> Result<()> {
    let mut batch = Batch::new(around, cases, parents)?;
    let lived = batch.live(label);
    let swept = batch.sweep(label);
    for subject in &batch.subjects {
        let interrupted = Verdict::NotTried {
            reason: "the test was interrupted".into(),
            fix: Json::Null,
        };
        let is_over = subject.steps.last() == Some(&Step::Destroy);
        let verdict = subject.verdict.clone().unwrap_or(if is_over {
            Verdict::Passed
        } else {
            interrupted
        });
        results.outcomes.push(Outcome {
            steps: subject.steps.clone(),
            configuration: batch.block(subject.case, TESTED, &subject.arguments),
            ..Outcome::new(around.trial.full_name(subject.case.name), verdict)
        });
    }
    results
        .leftovers
        .extend(batch.leftovers.into_iter().filter(|_| around.is_live));
    lived.and(swept)
}

impl<'a> Batch<'a> {
    fn new(
        around: &'a Surroundings<'a>,
        cases: &'a [Case<'a>],
        all: &'a BTreeMap<String, Case<'a>>,
    ) -> Result<Self> {
        let mut parents = BTreeMap::new();
        let mut wanted: Vec<_> = cases.iter().flat_map(Case::parents).collect();
        while let Some(name) = wanted.pop() {
            if parents.insert(name, &all[name]).is_none() {
                wanted.extend(all[name].parents());
            }
        }
        // The client reads the whole schema on each run, so it is given no more than it needs.
        let mut model = Model::default();
        model.provider = around.trial.resolved.model.provider.clone();
        for case in cases.iter().chain(parents.values().copied()) {
            model
                .resources
                .insert(case.name.to_owned(), case.resource.clone());
        }
        let subject = |case: &'a Case<'a>| Subject {
            case,
            address: format!("{}.{TESTED}", around.trial.full_name(case.name)),
            arguments: case.create.clone(),
            answer: Json::Null,
            steps: Vec::new(),
            verdict: None,
        };
        Ok(Self {
            around,
            workspace: Workspace::new(around, &model)?,
            subjects: cases.iter().map(subject).collect(),
            parents,
            aside: BTreeMap::new(),
            leftovers: Vec::new(),
        })
    }

    fn active(&self) -> impl Iterator<Item = &Subject<'a>> {
        self.subjects.iter().filter(|it| it.verdict.is_none())
    }

    fn active_mut(&mut self) -> impl Iterator<Item = &mut Subject<'a>> {
        self.subjects.iter_mut().filter(|it| it.verdict.is_none())
    }

    fn address(&self, name: &str, label: &str) -> String {
        format!("{}.{label}", self.around.trial.full_name(name))
    }

    /// Runs a step, again without those that fail if they kept the rest from their turn.
    fn attempt(&mut self, step: Step, words: &[&str]) -> Result<Option<Run>> {
        while self.active().next().is_some() && self.around.interrupts.count() == 0 {
            self.put_aside()?;
            self.workspace.configure(&self.blocks(step)?)?;
            let run = self.workspace.run(words, 0)?;
            run.errors.iter().for_each(|error| self.note_doubt(error));
            if self.around.interrupts.count() > 0 {
                break;
            }
            let before = (self.active().count(), self.parents.len());
            run.errors.iter().for_each(|error| self.blame(step, error));
            let is_blamed = before != (self.active().count(), self.parents.len());
            if let Some(error) = run.errors.first().filter(|_| !is_blamed) {
                self.active_mut()
                    .for_each(|it| it.fail(step, error.text.clone(), Json::Null));
            } else if run.errors.is_empty() || run.applied {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// The type and the label of the block that an error is about.
    fn culprit(&self, error: &Error) -> Option<(&'a Case<'a>, &'static str)> {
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
        if label == PARENT {
            let reason = format!("its parent `{}` failed\n{}", case.name, error.text);
            let fix = advice::refused(case, step, &error.text);
            return self.lose_parent(case.name, &Verdict::NotTried { reason, fix });
        }
        for subject in self.active_mut().filter(|it| it.case.name == case.name) {
            subject.fail(
                step,
                error.text.clone(),
                advice::refused(case, step, &error.text),
            );
        }
    }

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
        orphans
            .into_iter()
            .for_each(|it| self.lose_parent(it, verdict));
    }

    /// Takes out of state whatever no longer takes part.
    fn put_aside(&mut self) -> Result<()> {
        let parents = self.parents.keys().map(|it| self.address(it, PARENT));
        let wanted: Vec<_> = self
            .active()
            .map(|it| it.address.clone())
            .chain(parents)
            .collect();
        let (kept, aside): (BTreeMap<_, _>, BTreeMap<_, _>) =
            (self.workspace.state()?.into_iter()).partition(|it| wanted.contains(&it.0));
        if !aside.is_empty() {
            self.aside.extend(aside);
            self.workspace.set_state(&kept)?;
        }
        Ok(())
    }
}

impl Subject<'_> {
    fn fail(&mut self, step: Step, reason: String, fix: Json) {
        (self.verdict).get_or_insert(Verdict::Failed { step, reason, fix });
    }
}
