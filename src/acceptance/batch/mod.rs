//! Takes many resources through each step in one run of the client.
//!
//! A resource that fails leaves the configuration, and its entry in state is put aside until the
//! end, so that it cannot stop the others.

mod blocks;
mod cleanup;
mod member;
mod members;
mod ownership;
mod steps;

use std::collections::BTreeMap;

use anyhow::Result;

use super::case::Case;
use super::outcome::{Outcome, Results};
use super::shared::Shared;
use member::TESTED;
use members::Members;
use steps::Batch;

/// Tests `cases`, cleans up whatever happens, and adds what came of it to `results`.
pub(super) fn run<'a>(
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
            name: shared.full_name(member.case.name),
            verdict: member.final_verdict(),
            steps: member.steps.clone(),
            configuration: members.resource_block(member.case, TESTED, &member.arguments),
        });
    }
    // The mock's objects go with it.
    if !shared.is_live {
        return tested;
    }
    let cleaned = batch.clean_up(label);
    results.leftovers.append(&mut batch.leftovers);
    tested.and(cleaned)
}
