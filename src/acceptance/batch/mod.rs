//! Takes many resources through each step in one run of the client.
//!
//! A resource that fails leaves the configuration, and its entry in state is put aside until the
//! end, so that it cannot stop the others.

mod blame;
mod blocks;
mod steps;
mod subject;
mod sweep;

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;
use tfgen_runtime::rest::model::Model;

use super::Surroundings;
use super::case::Case;
use super::client::{Run, Workspace};
use super::outcome::{Leftover, Outcome, Results, Step};
use blocks::{PARENT, TESTED};
use subject::Subject;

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

/// Tests `cases`, cleans up whatever happens, and adds what came of it to `results`.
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
        let name = around.trial.full_name(subject.case.name);
        results.outcomes.push(Outcome {
            steps: subject.steps.clone(),
            configuration: batch.block(subject.case, TESTED, &subject.arguments),
            ..Outcome::new(name, subject.final_verdict())
        });
    }
    if around.is_live {
        results.leftovers.extend(batch.leftovers);
    }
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
        let subject = |case: &'a Case<'a>| {
            let address = format!("{}.{TESTED}", around.trial.full_name(case.name));
            Subject::new(case, address)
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
            for error in &run.errors {
                self.note_doubt(error);
            }
            if self.around.interrupts.count() > 0 {
                break;
            }
            if run.errors.is_empty() {
                return Ok(Some(run));
            }
            if !self.blame_all(step, &run.errors) {
                for subject in self.active_mut() {
                    subject.fail(step, run.errors[0].text.clone(), Json::Null);
                }
            } else if run.applied {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// Takes out of state whatever no longer takes part.
    fn put_aside(&mut self) -> Result<()> {
        let parents = self.parents.keys().map(|it| self.address(it, PARENT));
        let wanted: Vec<_> = self
            .active()
            .map(|it| it.address.clone())
            .chain(parents)
            .collect();
        let entries = self.workspace.state()?.into_iter();
        let (kept, aside): (BTreeMap<_, _>, BTreeMap<_, _>) =
            entries.partition(|(address, _)| wanted.contains(address));
        if !aside.is_empty() {
            self.aside.extend(aside);
            self.workspace.set_state(&kept)?;
        }
        Ok(())
    }
}
