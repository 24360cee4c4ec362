//! One resource on its way through the steps, and what each step has to show of it.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::fit_state;
use tfgen_runtime::rest::resolved::Node;

use crate::acceptance::advice;
use crate::acceptance::arguments::Arguments;
use crate::acceptance::case::Case;
use crate::acceptance::compare::{Difference, arrived, differences, is_blank};
use crate::acceptance::outcome::{Step, Verdict};
use crate::acceptance::reader::{Read, Reader};
use crate::acceptance::shared::Shared;

/// The label of the block of the object under test.
pub(super) const TESTED: &str = "tested";
/// The label under which the same object is imported.
pub(super) const IMPORTED: &str = "imported";
/// The label of an object that others need.
pub(super) const PARENT: &str = "parent";

pub(super) struct Member<'a> {
    pub case: &'a Case<'a>,
    pub address: String,
    /// What it is configured with now.
    pub arguments: Arguments,
    /// What a read showed after the last write.
    pub answer: Json,
    /// The steps that it has passed.
    pub steps: Vec<Step>,
    /// Absent for as long as it takes part.
    pub verdict: Option<Verdict>,
}

impl<'a> Member<'a> {
    pub fn new(case: &'a Case<'a>, address: String) -> Self {
        Self {
            case,
            address,
            arguments: case.create.clone(),
            answer: Json::Null,
            steps: Vec::new(),
            verdict: None,
        }
    }

    pub fn takes(&self, step: Step) -> bool {
        match step {
            _ if self.case.is_ephemeral || step == Step::Open => {
                self.case.is_ephemeral && step == Step::Open
            }
            Step::Update | Step::PlanAfterUpdate => !self.case.update.is_empty(),
            Step::Unset => !self.case.unset.is_empty(),
            _ => true,
        }
    }

    pub fn configure_for(&mut self, step: Step) {
        match step {
            Step::Update => self.arguments.extend(self.case.update.clone()),
            Step::Unset => self
                .arguments
                .retain(|name, _| !self.case.unset.contains(name)),
            _ => {}
        }
    }

    /// Only the first failure counts.
    pub fn fail(&mut self, step: Step, reason: String, fix: Json) {
        self.verdict
            .get_or_insert(Verdict::Failed { step, reason, fix });
    }

    pub fn final_verdict(&self) -> Verdict {
        match &self.verdict {
            Some(verdict) => verdict.clone(),
            None if matches!(self.steps.last(), Some(Step::Destroy | Step::Open)) => {
                Verdict::Passed
            }
            None => Verdict::NotTried {
                reason: "the test was interrupted".into(),
                fix: Json::Null,
            },
        }
    }

    /// Asks the server whether the step's changes are there.
    pub fn check_arrival(&mut self, step: Step, state: &Json, shared: &Shared<'_>) {
        let case = self.case;
        let answer = match shared.reader.read(case.resource, state) {
            Read::Present(answer) => answer,
            Read::Gone => {
                let reason = format!("{} does not find the object", case.resource.read);
                return self.fail(step, reason, Json::Null);
            }
            Read::Failed(_, error) => return self.fail(step, error, Json::Null),
        };
        for (node, written) in self.changed_by(step) {
            let value = |answer| shared.reader.value(case.resource, state, answer, node);
            let Some(found) = value(&answer) else {
                continue;
            };
            let is_there = arrived(node.shape(), written, &found);
            // A real server may respell what it takes.
            let is_respelled = || {
                shared.is_live && !is_blank(&found) && value(&self.answer).as_ref() != Some(&found)
            };
            let is_right = match step {
                Step::Unset => !is_there,
                Step::Update => is_there || is_respelled(),
                _ => is_there,
            };
            if !is_right {
                let fix = advice::not_arrived(case, step, node, written, &answer);
                return self.fail(step, mismatch(step, node, written, &found), fix);
            }
        }
        self.answer = answer;
    }

    /// The arguments that a step sets or unsets, each with the last value that it was given.
    fn changed_by(&self, step: Step) -> Vec<(&'a Node, &'a Json)> {
        let case = self.case;
        let names: Vec<_> = match step {
            Step::Create => case.checked.iter().collect(),
            Step::Update => case.update.keys().collect(),
            _ => case.unset.iter().collect(),
        };
        let with_value = |name: &String| {
            let written = match case.update.get(name) {
                Some(updated) if step != Step::Create => updated,
                _ => case.create.get(name)?,
            };
            Some((case.resource.root.child(name)?, written))
        };
        names.into_iter().filter_map(with_value).collect()
    }

    /// Fails for a change that is planned. The import's plan is also the one after the unset.
    pub fn check_plan(&mut self, step: Step, action: &str, change: &Json) {
        let is_after_unset = step == Step::Import && self.takes(Step::Unset);
        let step = if is_after_unset { Step::Unset } else { step };
        self.fail_for_plan(step, action, &self.differences(change));
    }

    /// An imported object may differ in what reads do not show, and in nothing else.
    pub fn check_import(&mut self, action: &str, change: &Json) {
        let mut differing = self.differences(change);
        differing.retain(|it| !it.is_hidden);
        if action != "update" || !differing.is_empty() {
            self.fail_for_plan(Step::Import, action, &differing);
        }
    }

    fn differences(&self, change: &Json) -> Vec<Difference> {
        let resource = self.case.resource;
        let [before, after] = ["before", "after"].map(|it| fit_state(resource, change[it].clone()));
        differences(&resource.root, &before, &after)
    }

    fn fail_for_plan(&mut self, step: Step, action: &str, differing: &[Difference]) {
        let what = if action == "update" && !differing.is_empty() {
            let names = differing.iter().map(|it| format!("`{}`", it.path));
            names.collect::<Vec<_>>().join(", ")
        } else {
            "it".into()
        };
        let fix = match differing.iter().find(|it| it.is_missing) {
            Some(missing) if action != "create" => {
                advice::attribute(self.case.name, &missing.path, json!({"unreturned": true}))
            }
            _ => Json::Null,
        };
        let reason = format!("the plan is not empty: it would {action} {what}");
        self.fail(step, reason, fix);
    }

    /// Returns whether a read says that the object is gone, and fails if it should and does not.
    pub fn check_gone(&mut self, state: &Json, reader: &Reader<'_>) -> bool {
        let Case { name, resource, .. } = self.case;
        if resource.create.is_none() || resource.delete.is_empty() {
            return false;
        }
        match reader.read(resource, state) {
            Read::Gone => return true,
            Read::Present(_) => {
                let read = &resource.read;
                let reason = format!("the delete succeeded, and {read} still shows the object");
                let fix = advice::read_call(name, json!({"gone_when": {"FIELD": "VALUE"}}));
                self.fail(Step::Destroy, reason, fix);
            }
            Read::Failed(status, error) => {
                let reason = format!(
                    "after the delete, a read does not say that the object is gone\n{error}"
                );
                let fix = status.map(|it| advice::read_call(name, json!({"gone": [it]})));
                self.fail(Step::Destroy, reason, fix.unwrap_or_default());
            }
        }
        false
    }
}

/// How the server's value is wrong. A secret is not quoted.
fn mismatch(step: Step, node: &Node, written: &Json, found: &Json) -> String {
    let name = node.name();
    if step == Step::Unset {
        format!("`{name}` was unset, and the server still has its value")
    } else if node.model.sensitive {
        format!("the server does not have the value that `{name}` was set to")
    } else {
        let [written, found] = [written, found].map(brief);
        format!("`{name}` was set to {written}, and the server has {found}")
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
