//! The steps of a resource's life, and what each has to show.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::blocks::IMPORTED;
use super::{Batch, Subject};
use crate::trial::client::attributes;
use crate::trial::compare::{arrived, differences};
use crate::trial::outcome::Step;
use crate::trial::witness::Sighting;
use crate::trial::{Surroundings, advice};

const APPLY: &[&str] = &["apply", "-auto-approve"];
const PLAN_FILE: &str = "saved.plan";
const PLAN: &[&str] = &["plan", "-out", PLAN_FILE];

impl Batch<'_> {
    pub(super) fn live(&mut self, label: &str) -> Result<()> {
        use Step::*;
        for step in [
            Create,
            PlanAfterCreate,
            Update,
            PlanAfterUpdate,
            Unset,
            Import,
            Destroy,
        ] {
            if self.around.interrupts.count() > 0 || !self.active().any(|it| it.takes(step)) {
                continue;
            }
            (self.around.progress)(&format!("Resources {label}: {step}"));
            let is_done = match step {
                Create | Update | Unset => self.write(step)?,
                PlanAfterCreate | PlanAfterUpdate | Import => self.plan(step)?,
                Destroy => self.destroy()?,
            };
            for subject in self.active_mut().filter(|it| is_done && it.takes(step)) {
                subject.steps.push(step);
            }
        }
        Ok(())
    }

    fn write(&mut self, step: Step) -> Result<bool> {
        for Subject {
            case, arguments, ..
        } in self.active_mut()
        {
            match step {
                Step::Update => arguments.extend(case.update.clone()),
                Step::Unset => arguments.retain(|name, _| !case.unset.contains(name)),
                _ => {}
            }
        }
        let Some(run) = self.attempt(step, APPLY)? else {
            return Ok(false);
        };
        let (state, around) = (self.workspace.state()?, self.around);
        for subject in self.active_mut().filter(|it| it.takes(step)) {
            let action = run
                .actions
                .get(&subject.address)
                .map_or("nothing", String::as_str);
            let expected = if step == Step::Create {
                "create"
            } else {
                "update"
            };
            match state.get(&subject.address).filter(|_| action == expected) {
                Some(entry) => subject.check_arrival(step, attributes(entry), around),
                None => {
                    let reason =
                        format!("the plan was to {expected} it, and the client's was: {action}");
                    subject.fail(step, reason, Json::Null);
                }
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
        let changes = match run.actions.values().all(is_settled) {
            true => BTreeMap::new(),
            false => self.workspace.changes(PLAN_FILE)?,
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
                let is_after_unset = step == Step::Import && subject.takes(Step::Unset);
                subject.check_plan(
                    if is_after_unset { Step::Unset } else { step },
                    action,
                    change,
                    false,
                );
            } else if let Some((action, change)) = unsettled(&imported) {
                subject.check_plan(step, action, change, true);
            } else if step == Step::Import && !run.actions.contains_key(&imported) {
                subject.fail(step, "the client planned no import".into(), Json::Null);
            }
        }
        Ok(true)
    }

    /// The parents stay, so that each object has to go by its own delete.
    fn destroy(&mut self) -> Result<bool> {
        let (state, around) = (self.workspace.state()?, self.around);
        if self.attempt(Step::Destroy, APPLY)?.is_none() {
            return Ok(false);
        }
        let mut survivors = Vec::new();
        for subject in self.active_mut() {
            let (name, resource) = (subject.case.name, subject.case.resource);
            let vanishes = resource.create.is_some() && resource.delete.is_some();
            let Some(entry) = state.get(&subject.address) else {
                continue;
            };
            let (reason, keys) =
                match vanishes.then(|| around.witness.look(resource, attributes(entry))) {
                    Some(Sighting::Gone) => continue,
                    Some(Sighting::Present(_)) => (
                        format!(
                            "the delete succeeded, and {} still shows the object",
                            resource.read
                        ),
                        json!({"gone_when": {"FIELD": "VALUE"}}),
                    ),
                    Some(Sighting::Refused(status, error)) => (
                        format!(
                            "after the delete, a read does not say that the object is gone\n{error}"
                        ),
                        status.map_or(Json::Null, |status| json!({"gone": [status]})),
                    ),
                    None => {
                        survivors.push((subject.address.clone(), entry.clone()));
                        continue;
                    }
                };
            survivors.push((subject.address.clone(), entry.clone()));
            let fix = if keys.is_null() {
                keys
            } else {
                advice::read_call(name, keys)
            };
            subject.fail(Step::Destroy, reason, fix);
        }
        self.aside.extend(survivors);
        Ok(true)
    }
}

impl Subject<'_> {
    fn takes(&self, step: Step) -> bool {
        match step {
            Step::Update | Step::PlanAfterUpdate => !self.case.update.is_empty(),
            Step::Unset => !self.case.unset.is_empty(),
            _ => true,
        }
    }

    /// Asks the server whether the step's changes are there.
    fn check_arrival(&mut self, step: Step, state: &Json, around: &Surroundings<'_>) {
        let (case, witness) = (self.case, &around.witness);
        let answer = match witness.look(case.resource, state) {
            Sighting::Present(answer) => answer,
            Sighting::Gone => {
                return self.fail(
                    step,
                    format!("{} does not find the object", case.resource.read),
                    Json::Null,
                );
            }
            Sighting::Refused(_, error) => return self.fail(step, error, Json::Null),
        };
        let names: Vec<_> = match step {
            Step::Create => case.probes.iter().collect(),
            Step::Update => case.update.keys().collect(),
            _ => case.unset.iter().collect(),
        };
        for attribute in names.into_iter().filter_map(|it| case.attribute(it)) {
            let name = &attribute.name;
            let value = |answer| witness.value(case, state, answer, attribute);
            let last = case.update.get(name).filter(|_| step != Step::Create);
            let Some((found, written)) = value(&answer).zip(last.or(case.create.get(name))) else {
                continue;
            };
            let is_there = arrived(attribute, &attribute.kind, written, &found);
            // A real server may respell what it takes.
            let is_respelled = || {
                around.is_live
                    && step == Step::Update
                    && !crate::trial::compare::is_blank(&found)
                    && value(&self.answer).as_ref() != Some(&found)
            };
            let reason = match step {
                Step::Unset if is_there => {
                    format!("`{name}` was unset, and the server still has its value")
                }
                Step::Unset => continue,
                _ if is_there || is_respelled() => continue,
                _ if attribute.sensitive => {
                    format!("the server does not have the value that `{name}` was set to")
                }
                _ => format!(
                    "`{name}` was set to {}, and the server has {}",
                    brief(written),
                    brief(&found)
                ),
            };
            return self.fail(
                step,
                reason,
                advice::not_arrived(case, step, attribute, written, &answer),
            );
        }
        self.answer = answer;
    }

    /// An imported object may differ in what reads do not show, and in nothing else.
    fn check_plan(&mut self, step: Step, action: &str, change: &Json, is_imported: bool) {
        let mut differing = differences(&self.case.attributes, &change["before"], &change["after"]);
        differing.retain(|it| !(is_imported && it.is_hidden));
        if is_imported && differing.is_empty() && action == "update" {
            return;
        }
        let names: Vec<_> = differing
            .iter()
            .map(|it| format!(" `{}`", it.path.join(".")))
            .collect();
        let what = if action == "update" && !names.is_empty() {
            names.join(",")
        } else {
            " it".into()
        };
        let missing = differing
            .iter()
            .find(|it| it.is_missing && action != "create");
        let fix = missing
            .map(|it| advice::attribute(self.case.name, &it.path, json!({"unreturned": true})));
        self.fail(
            step,
            format!("the plan is not empty: it would {action}{what}"),
            fix.unwrap_or_default(),
        );
    }
}

fn brief(json: &Json) -> String {
    const LONGEST: usize = 200;
    let text = json.to_string();
    match text.char_indices().nth(LONGEST) {
        _ if json.is_null() => "nothing".into(),
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
