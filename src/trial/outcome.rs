//! What came of a test, as a table and as JSON.

use std::fmt::{self, Write};

use serde_json::{Value as Json, json};

use crate::config::yaml;
use crate::report::printable;
use crate::text::count;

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

/// Something that the test made, or may have made, and did not remove.
#[derive(Debug)]
pub struct Leftover {
    pub name: String,
    /// Its import id, if that is known.
    pub id: Option<String>,
    pub reason: String,
}

#[derive(Debug, Default)]
pub struct Results {
    pub outcomes: Vec<Outcome>,
    pub leftovers: Vec<Leftover>,
}

impl Outcome {
    pub(super) fn new(name: String, verdict: Verdict) -> Self {
        Self {
            name,
            verdict,
            steps: Vec::new(),
            configuration: String::new(),
        }
    }

    /// Its result in a word or two, the reason for it, and the fix.
    fn parts(&self) -> (&'static str, &str, &Json) {
        match &self.verdict {
            Verdict::Passed => ("passed", "", &Json::Null),
            Verdict::Failed { reason, fix, .. } => ("failed", reason, fix),
            Verdict::NotTried { reason, fix } => ("not tried", reason, fix),
            Verdict::Skipped { reason } => ("skipped", reason, &Json::Null),
        }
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
        all.filter(|it| it.parts().0 == result).count()
    }

    /// Skipping every resource is no success.
    pub fn succeeded(&self) -> bool {
        self.count("failed") + self.count("not tried") == 0
            && (self.count("passed") > 0 || self.outcomes.is_empty())
    }

    pub fn to_json(&self) -> Json {
        let resource = |it: &Outcome| {
            let (result, reason, fix) = it.parts();
            json!({
                "name": it.name,
                "passed": matches!(it.verdict, Verdict::Passed),
                "result": result,
                "steps": it.steps.iter().map(Step::to_string).collect::<Json>(),
                "failed_step": it.failed_step().map(|step| step.to_string()),
                "reason": Some(reason).filter(|it| !it.is_empty()),
                "fix": (!fix.is_null()).then(|| yaml::print(fix)),
                "configuration": it.configuration,
            })
        };
        let leftover = |it: &Leftover| json!({"name": it.name, "id": it.id, "reason": it.reason});
        json!({
            "resources": self.outcomes.iter().map(resource).collect::<Json>(),
            "leftovers": self.leftovers.iter().map(leftover).collect::<Json>(),
        })
    }

    /// The table, then each failure. With `verbose`, a failure shows its configuration.
    pub fn to_text(&self, verbose: bool) -> String {
        let width = self
            .outcomes
            .iter()
            .map(|it| it.name.len())
            .max()
            .unwrap_or(0);
        let (mut table, mut details) = (String::new(), String::new());
        for it in &self.outcomes {
            let (result, reason, fix) = it.parts();
            let main = it
                .steps
                .iter()
                .filter(|it| !matches!(it, Step::PlanAfterCreate | Step::PlanAfterUpdate));
            let note = match &it.verdict {
                Verdict::Passed => main.map(Step::to_string).collect::<Vec<_>>().join(", "),
                Verdict::Failed { step, .. } => format!("at {step}"),
                _ => printable(reason.lines().next().unwrap_or_default()).to_string(),
            };
            let _ = writeln!(table, "{result:9}  {:width$}  {note}", it.name);
            let _ = match it.failed_step() {
                Some(step) => writeln!(details, "\n{} failed at {step}:", it.name),
                None if !fix.is_null() => writeln!(details, "\n{} was not tried:", it.name),
                None => continue,
            };
            details += &indented(reason, 2);
            if verbose {
                details += &indented(&it.configuration, 4);
            }
            if !fix.is_null() {
                details += "  hint: this may fix it, in tfgen.yaml:\n";
                details += &indented(&yaml::print(fix), 4);
            }
        }
        if !self.leftovers.is_empty() {
            details += "\nLeft on the server:\n";
        }
        for Leftover { name, id, reason } in &self.leftovers {
            let id = id
                .as_ref()
                .map_or("of unknown id".into(), |id| format!("`{id}`"));
            details += &indented(&format!("{name} {id}: {reason}"), 2);
        }
        let results = ["passed", "failed", "not tried", "skipped"].map(|it| (self.count(it), it));
        let shown = results.iter().filter(|it| it.0 > 0 || it.1 == "passed");
        let shown: Vec<_> = shown.map(|(number, it)| format!("{number} {it}")).collect();
        let total = count(self.outcomes.len(), "resource");
        format!("{table}{details}\nOf {total}: {}.\n", shown.join(", "))
    }
}

fn indented(text: &str, depth: usize) -> String {
    let lines = text.lines().filter(|line| !line.is_empty());
    lines
        .map(|line| format!("{:depth$}{}\n", "", printable(line)))
        .collect()
}
