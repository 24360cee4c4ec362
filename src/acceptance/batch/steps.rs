//! The steps of a resource's life, each taken by a whole batch.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;

use super::Batch;
use super::blocks::IMPORTED;
use crate::acceptance::client::attributes;
use crate::acceptance::outcome::Step;

const APPLY: &[&str] = &["apply", "-auto-approve"];
const PLAN_FILE: &str = "saved.plan";
const PLAN: &[&str] = &["plan", "-out", PLAN_FILE];

impl Batch<'_> {
    pub(super) fn live(&mut self, label: &str) -> Result<()> {
        for step in Step::ALL {
            if self.around.interrupts.count() > 0 || !self.active().any(|it| it.takes(step)) {
                continue;
            }
            (self.around.progress)(&format!("Resources {label}: {step}"));
            let is_done = match step {
                Step::Create | Step::Update | Step::Unset => self.write(step)?,
                Step::PlanAfterCreate | Step::PlanAfterUpdate | Step::Import => self.plan(step)?,
                Step::Destroy => self.destroy()?,
            };
            if is_done {
                for subject in self.active_mut().filter(|it| it.takes(step)) {
                    subject.steps.push(step);
                }
            }
        }
        Ok(())
    }

    /// Applies the step's arguments. Like the other steps, it returns whether it ran to its end.
    fn write(&mut self, step: Step) -> Result<bool> {
        for subject in self.active_mut() {
            subject.configure_for(step);
        }
        let Some(run) = self.attempt(step, APPLY)? else {
            return Ok(false);
        };
        let state = self.workspace.state()?;
        let around = self.around;
        let expected = match step {
            Step::Create => "create",
            _ => "update",
        };
        for subject in self.active_mut().filter(|it| it.takes(step)) {
            let action = run.actions.get(&subject.address);
            let action = action.map_or("nothing", String::as_str);
            if action == expected
                && let Some(entry) = state.get(&subject.address)
            {
                subject.check_arrival(step, attributes(entry), around);
            } else {
                let reason =
                    format!("the plan was to {expected} it, and the client's was: {action}");
                subject.fail(step, reason, Json::Null);
            }
        }
        Ok(true)
    }

    /// Plans, with every object also imported at a second address in the import step.
    fn plan(&mut self, step: Step) -> Result<bool> {
        let Some(run) = self.attempt(step, PLAN)? else {
            return Ok(false);
        };
        let is_settled = |action: &String| matches!(action.as_str(), "import" | "noop");
        let changes = if run.actions.values().all(is_settled) {
            BTreeMap::new()
        } else {
            self.workspace.changes(PLAN_FILE)?
        };
        let unsettled = |address: &str| {
            let action = run.actions.get(address).filter(|it| !is_settled(it))?;
            Some((action, changes.get(address).unwrap_or(&Json::Null)))
        };
        let imported: Vec<_> = self
            .active()
            .map(|it| self.address(it.case.name, IMPORTED))
            .collect();
        for (subject, imported) in self.active_mut().zip(imported) {
            if let Some((action, change)) = unsettled(&subject.address) {
                subject.check_plan(step, action, change);
            } else if let Some((action, change)) = unsettled(&imported) {
                subject.check_import(action, change);
            } else if step == Step::Import && !run.actions.contains_key(&imported) {
                subject.fail(step, "the client planned no import".into(), Json::Null);
            }
        }
        Ok(true)
    }

    /// The parents stay, so that each object has to go by its own delete.
    fn destroy(&mut self) -> Result<bool> {
        let mut state = self.workspace.state()?;
        if self.attempt(Step::Destroy, APPLY)?.is_none() {
            return Ok(false);
        }
        for subject in self.subjects.iter_mut().filter(|it| it.verdict.is_none()) {
            if let Some(entry) = state.remove(&subject.address)
                && !subject.check_gone(attributes(&entry), &self.around.witness)
            {
                self.aside.insert(subject.address.clone(), entry);
            }
        }
        Ok(true)
    }
}
