//! Takes many resources through each step in one run of the client.
//!
//! A resource that fails leaves the configuration, and its entry in state is put aside until the
//! end, so that it cannot stop the others.

mod blocks;
mod cleanup;
mod lookups;
mod member;
mod members;
mod ownership;
mod steps;

use std::collections::BTreeMap;

use anyhow::Result;

use super::case::Case;
use super::outcome::{Kind, Outcome, Results, Verdict};
use super::shared::Shared;
use members::Members;
use steps::Batch;

/// Tests `cases`, and adds what came of it to `results`. They share their parents, so on a live API one
/// can spoil another, as a block on a user does an invitation. One that fails so is tested again alone.
pub(super) fn run_apart<'a>(
    shared: &'a Shared<'a>,
    cases: &'a [Case<'a>],
    parents: &'a BTreeMap<&str, Case<'a>>,
    label: &str,
    results: &mut Results,
) -> Result<()> {
    let (first, left) = (results.outcomes.len(), results.leftovers.len());
    run(shared, cases, parents, label, results)?;
    for (at, case) in cases.iter().enumerate() {
        let has_failed = matches!(results.outcomes[first + at].verdict, Verdict::Failed { .. });
        let has_company = cases.len() > 1 && case.parents().next().is_some();
        // What was left behind has the names that would be used again.
        let is_clean = results.leftovers.len() == left && shared.interrupts.count() == 0;
        if shared.is_live && has_failed && has_company && is_clean {
            let label = format!("{label}, `{}` alone", case.name);
            run(shared, std::slice::from_ref(case), parents, &label, results)?;
            if let Some(alone) = results.outcomes.pop()
                && shared.interrupts.count() == 0
            {
                results.outcomes[first + at] = alone;
            }
        }
    }
    Ok(())
}

/// It cleans up whatever happens.
fn run<'a>(
    shared: &'a Shared<'a>,
    cases: &'a [Case<'a>],
    parents: &'a BTreeMap<&str, Case<'a>>,
    label: &str,
    results: &mut Results,
) -> Result<()> {
    let mut batch = Batch::new(shared, Members::new(shared, cases, parents))?;
    let tested = batch.take_steps(label);
    let members = &batch.members;
    for member in &members.all {
        results.outcomes.push(Outcome {
            kind: Kind::of(member.case.is_ephemeral),
            name: shared.full_name(member.case.name),
            verdict: member.final_verdict(),
            steps: member.steps.clone(),
            configuration: members.block_of_member(member),
        });
    }
    for outcome in std::mem::take(&mut batch.lookups) {
        let is_earlier = |it: &Outcome| (it.kind, &it.name) == (outcome.kind, &outcome.name);
        results.lookups.retain(|it| !is_earlier(it));
        results.lookups.push(outcome);
    }
    // The mock's objects go with it.
    if !shared.is_live {
        return tested;
    }
    let cleaned = batch.clean_up(label);
    results.leftovers.append(&mut batch.leftovers);
    tested.and(cleaned)
}
