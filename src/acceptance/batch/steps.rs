//! The steps of a resource's life, each taken by a whole batch.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;
use tfgen_runtime::rest::model::Model;

use super::member::{IMPORTED, Member, PARENT};
use super::members::Members;
use super::{lookups, ownership};
use crate::acceptance::client::{Run, Workspace, attributes};
use crate::acceptance::leftover::Leftover;
use crate::acceptance::outcome::{Outcome, Step};
use crate::acceptance::shared::Shared;

const APPLY: &[&str] = &["apply", "-auto-approve"];
const PLAN_FILE: &str = "saved.plan";
const PLAN: &[&str] = &["plan", "-out", PLAN_FILE];

pub(super) struct Batch<'a> {
    pub shared: &'a Shared<'a>,
    pub workspace: Workspace<'a>,
    pub members: Members<'a>,
    /// Entries that were taken out of state, by address.
    pub aside: BTreeMap<String, Json>,
    /// The objects that a failed create may have made, and those that could not be removed.
    pub leftovers: Vec<Leftover>,
    /// Those of the members' data sources and lists.
    pub lookups: Vec<Outcome>,
}

impl<'a> Batch<'a> {
    pub fn new(shared: &'a Shared<'a>, members: Members<'a>) -> Result<Self> {
        // The client reads the whole schema on each run, so it is given no more than it needs.
        let (whole, mut model) = (&shared.resolved.model, Model::default());
        model.provider = whole.provider.clone();
        for case in members
            .all
            .iter()
            .map(|it| it.case)
            .chain(members.parents.values().copied())
        {
            let name = case.name.to_owned();
            match case.is_ephemeral {
                true => {
                    _ = model
                        .ephemeral_resources
                        .insert(name, whole.ephemeral_resources[case.name].clone())
                }
                false => {
                    _ = model
                        .resources
                        .insert(name, whole.resources[case.name].clone())
                }
            }
        }
        Ok(Self {
            shared,
            workspace: Workspace::new(shared, &model)?,
            members,
            aside: BTreeMap::new(),
            leftovers: Vec::new(),
            lookups: Vec::new(),
        })
    }

    pub fn take_steps(&mut self, label: &str) -> Result<()> {
        for step in Step::ALL {
            if self.shared.interrupts.count() > 0 || !self.members.active().any(|it| it.takes(step))
            {
                continue;
            }
            if step == Step::Destroy {
                self.look_up(label)?;
            }
            (self.shared.progress)(&format!("Resources {label}: {step}"));
            let is_done = match step {
                Step::Create | Step::Update | Step::Unset => self.write(step)?,
                Step::PlanAfterCreate | Step::PlanAfterUpdate | Step::Import => self.plan(step)?,
                Step::Destroy => self.destroy()?,
                Step::Open | Step::Read | Step::List => self.attempt(step, APPLY)?.is_some(),
            };
            if is_done {
                for member in self.members.active_mut().filter(|it| it.takes(step)) {
                    member.steps.push(step);
                }
            }
        }
        Ok(())
    }

    /// Applies the step's arguments. Like the other steps, it returns whether it ran to its end.
    fn write(&mut self, step: Step) -> Result<bool> {
        for member in self.members.active_mut() {
            member.configure_for(step);
        }
        let Some(run) = self.attempt(step, APPLY)? else {
            return Ok(false);
        };
        let state = self.workspace.state()?;
        let expected = match step {
            Step::Create => "create",
            _ => "update",
        };
        for member in self.members.active_mut().filter(|it| it.takes(step)) {
            let action = run.actions.get(&member.address);
            let action = action.map_or("nothing", String::as_str);
            if action == expected
                && let Some(entry) = state.get(&member.address)
            {
                if self.shared.can_read(member.case.name) {
                    member.check_arrival(
                        step,
                        &attributes(member.case.resource, entry),
                        self.shared,
                    );
                }
            } else {
                let reason =
                    format!("the plan was to {expected} it, and the client's was: {action}");
                member.fail(step, reason, Json::Null);
            }
        }
        Ok(true)
    }

    /// Plans, with every object also imported at a second address in the import step.
    fn plan(&mut self, step: Step) -> Result<bool> {
        let Some(run) = self.attempt(step, PLAN)? else {
            return Ok(false);
        };
        let changes_nothing = |action: &String| matches!(action.as_str(), "import" | "noop");
        let changes = if run.actions.values().all(changes_nothing) {
            BTreeMap::new()
        } else {
            self.workspace.changes(PLAN_FILE)?
        };
        let pending = |address: &str| {
            let action = run.actions.get(address).filter(|it| !changes_nothing(it))?;
            Some((action, changes.get(address).unwrap_or(&Json::Null)))
        };
        for member in self.members.active_mut() {
            let imported = self.shared.address(member.case.name, IMPORTED);
            if let Some((action, change)) = pending(&member.address) {
                member.check_plan(step, action, change);
            } else if let Some((action, change)) = pending(&imported) {
                member.check_import(action, change);
            } else if step == Step::Import && !run.actions.contains_key(&imported) {
                member.fail(step, "the client planned no import".into(), Json::Null);
            }
        }
        Ok(true)
    }

    fn look_up(&mut self, label: &str) -> Result<()> {
        let state = self.workspace.state()?;
        let with_state =
            |it: &'_ Member<'a>| Some(attributes(it.case.resource, state.get(&it.address)?));
        let objects = self
            .members
            .active()
            .filter_map(|it| Some((it, with_state(it)?)));
        self.lookups = lookups::test(self.shared, &Vec::from_iter(objects), label)?;
        Ok(())
    }

    /// The parents stay, so that each object has to go by its own delete.
    fn destroy(&mut self) -> Result<bool> {
        let mut state = self.workspace.state()?;
        if self.attempt(Step::Destroy, APPLY)?.is_none() {
            return Ok(false);
        }
        for member in self.members.active_mut() {
            if let Some(entry) = state.remove(&member.address)
                && self.shared.can_read(member.case.name)
                && !member.check_gone(
                    &attributes(member.case.resource, &entry),
                    &self.shared.reader,
                )
            {
                self.aside.insert(member.address.clone(), entry);
            }
        }
        Ok(true)
    }

    /// Runs a step, again without those that fail if they kept the rest from their turn.
    fn attempt(&mut self, step: Step, words: &[&str]) -> Result<Option<Run>> {
        while self.members.active().next().is_some() && self.shared.interrupts.count() == 0 {
            let state = self.put_aside()?;
            let blocks = self.members.blocks(step, &state);
            self.workspace.configure(&blocks)?;
            let run = self.workspace.run(words, 0);
            if matches!(step, Step::Create | Step::Open) {
                self.disown_doubtful()?;
            }
            let run = run?;
            // This comes first, since an interrupt is one way for a create to lose its answer.
            let unsure = run
                .errors
                .iter()
                .filter_map(|it| it.resource.as_ref().zip(it.leftover));
            for (name, reason) in unsure {
                self.leftovers.push(Leftover {
                    name: self.shared.full_name(name),
                    id: None,
                    reason: reason.into(),
                });
            }
            if self.shared.interrupts.count() > 0 {
                break;
            }
            if run.errors.is_empty() {
                return Ok(Some(run));
            }
            if !self.members.fail_all(step, &run.errors) {
                for member in self.members.active_mut() {
                    member.fail(step, run.errors[0].text.clone(), Json::Null);
                }
            } else if run.applied {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// Takes out of state for good each object that may have been there before the test.
    fn disown_doubtful(&mut self) -> Result<()> {
        if !self.shared.is_live {
            return Ok(());
        }
        let mut state = self.workspace.state()?;
        let count = state.len();
        state.retain(|address, entry| {
            let leftover = ownership::disown(&mut self.members, address, entry);
            leftover.map(|it| self.leftovers.push(it)).is_none()
        });
        if state.len() < count {
            self.workspace.set_state(&state)?;
        }
        Ok(())
    }

    /// Takes out of state whatever no longer takes part, and returns the rest.
    fn put_aside(&mut self) -> Result<BTreeMap<String, Json>> {
        let parents = self.members.parents.keys();
        let mut wanted = Vec::from_iter(parents.map(|it| self.shared.address(it, PARENT)));
        wanted.extend(self.members.active().map(|it| it.address.clone()));
        let entries = self.workspace.state()?.into_iter();
        let (kept, aside): (BTreeMap<_, _>, BTreeMap<_, _>) =
            entries.partition(|(address, _)| wanted.contains(address));
        if !aside.is_empty() {
            self.aside.extend(aside);
            self.workspace.set_state(&kept)?;
        }
        Ok(kept)
    }
}
