//! What came of a test, as a table and as JSON.

use std::fmt;

use serde_json::{Value as Json, json};

use super::leftover::Leftover;
use crate::config::yaml;
use crate::report::Diagnostic;
use crate::text::{count, indented, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Create,
    PlanAfterCreate,
    Update,
    PlanAfterUpdate,
    Unset,
    Import,
    Destroy,
}

impl Step {
    /// In the order in which they are taken.
    pub(super) const ALL: [Self; 7] = [
        Self::Create,
        Self::PlanAfterCreate,
        Self::Update,
        Self::PlanAfterUpdate,
        Self::Unset,
        Self::Import,
        Self::Destroy,
    ];
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Create => "create",
            Self::PlanAfterCreate => "plan after create",
            Self::Update => "update",
            Self::PlanAfterUpdate => "plan after update",
            Self::Unset => "unset",
            Self::Import => "import",
            Self::Destroy => "destroy",
        })
    }
}

/// A `fix` is a part of a `tfgen.yaml`, or null.
#[derive(Clone, Debug)]
pub enum Verdict {
    Passed,
    Failed {
        step: Step,
        reason: String,
        fix: Json,
    },
    /// Something stood in its way, which fails the test.
    NotTried {
        reason: String,
        fix: Json,
    },
    /// It was left out on purpose.
    Skipped {
        reason: String,
    },
}

#[derive(Debug)]
pub struct Outcome {
    pub name: String,
    pub verdict: Verdict,
    /// The steps that it passed. One that does not apply to it is not among them.
    pub steps: Vec<Step>,
    /// The configuration that it last had.
    pub configuration: String,
}

#[derive(Debug, Default)]
pub struct Results {
    pub outcomes: Vec<Outcome>,
    pub leftovers: Vec<Leftover>,
}

impl Verdict {
    fn result(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed { .. } => "failed",
            Self::NotTried { .. } => "not tried",
            Self::Skipped { .. } => "skipped",
        }
    }

    pub fn reason(&self) -> &str {
        match self {
            Self::Passed => "",
            Self::Failed { reason, .. }
            | Self::NotTried { reason, .. }
            | Self::Skipped { reason } => reason,
        }
    }

    /// The fix as YAML, if there is one.
    pub fn fix(&self) -> Option<String> {
        match self {
            Self::Failed { fix, .. } | Self::NotTried { fix, .. } if !fix.is_null() => {
                Some(yaml::print(fix))
            }
            _ => None,
        }
    }
}

impl Outcome {
    /// Its line in the table, whose names are `width` wide.
    fn row(&self, width: usize) -> String {
        let note = match &self.verdict {
            Verdict::Passed => {
                let is_main =
                    |it: &&Step| !matches!(it, Step::PlanAfterCreate | Step::PlanAfterUpdate);
                let steps = self.steps.iter().filter(is_main).map(Step::to_string);
                steps.collect::<Vec<_>>().join(", ")
            }
            Verdict::Failed { step, .. } => format!("at {step}"),
            other => printable(other.reason().lines().next().unwrap_or_default()),
        };
        let (result, name) = (self.verdict.result(), &self.name);
        format!("{result:9}  {name:width$}  {note}\n")
    }

    /// What went wrong and how to mend it, if there is more to say than its row does.
    fn details(&self, verbose: bool) -> Option<String> {
        let fix = self.verdict.fix();
        let headline = match self.failed_step() {
            Some(step) => format!("{} failed at {step}:", self.name),
            None if fix.is_some() => format!("{} was not tried:", self.name),
            None => return None,
        };
        let configuration = if verbose { &self.configuration } else { "" };
        let details = indented(self.verdict.reason(), 2) + &indented(configuration, 4);
        let failure = Diagnostic::new("", headline).details(details);
        Some(match fix {
            Some(fix) => {
                let failure = failure.hint("this may fix it, in tfgen.yaml:");
                format!("\n{failure}\n{}", indented(&fix, 4))
            }
            None => format!("\n{failure}\n"),
        })
    }

    fn failed_step(&self) -> Option<Step> {
        match self.verdict {
            Verdict::Failed { step, .. } => Some(step),
            _ => None,
        }
    }
}

impl Results {
    fn count(&self, result: &str) -> usize {
        let all = self.outcomes.iter();
        all.filter(|it| it.verdict.result() == result).count()
    }

    /// Skipping every resource is no success.
    pub fn succeeded(&self) -> bool {
        self.count("failed") + self.count("not tried") == 0
            && (self.count("passed") > 0 || self.outcomes.is_empty())
    }

    pub fn to_json(&self) -> Json {
        let resource = |it: &Outcome| {
            json!({
                "name": it.name,
                "passed": matches!(it.verdict, Verdict::Passed),
                "result": it.verdict.result(),
                "steps": it.steps.iter().map(Step::to_string).collect::<Json>(),
                "failed_step": it.failed_step().map(|step| step.to_string()),
                "reason": Some(it.verdict.reason()).filter(|it| !it.is_empty()),
                "fix": it.verdict.fix(),
                "configuration": it.configuration,
            })
        };
        json!({
            "resources": self.outcomes.iter().map(resource).collect::<Json>(),
            "leftovers": self.leftovers,
        })
    }

    /// The table, then each failure. With `verbose`, a failure shows its configuration.
    pub fn to_text(&self, verbose: bool) -> String {
        let all = || self.outcomes.iter();
        let width = all().map(|it| it.name.len()).max().unwrap_or(0);
        let table: String = all().map(|it| it.row(width)).collect();
        let details: String = all().filter_map(|it| it.details(verbose)).collect();
        let leftovers = Leftover::list(&self.leftovers);
        format!("{table}{details}{leftovers}\n{}\n", self.summary())
    }

    fn summary(&self) -> String {
        let results = ["passed", "failed", "not tried", "skipped"].map(|it| (self.count(it), it));
        let shown = results.iter().filter(|it| it.0 > 0 || it.1 == "passed");
        let shown: Vec<_> = shown.map(|(number, it)| format!("{number} {it}")).collect();
        let total = count(self.outcomes.len(), "resource");
        format!("Of {total}: {}.", shown.join(", "))
    }
}
