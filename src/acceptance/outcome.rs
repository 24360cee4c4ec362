//! What came of a test, as a table and as JSON.

use std::fmt;

use serde_json::{Value as Json, json};
use tfgen_generator::config::yaml;
use tfgen_generator::report::Diagnostic;
use tfgen_generator::text::{count, indented, printable};

use super::leftover::Leftover;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Create,
    PlanAfterCreate,
    Update,
    PlanAfterUpdate,
    Unset,
    Import,
    Destroy,
    /// An ephemeral resource's only step, and then those of a data source and of a list.
    Open,
    Read,
    List,
}

/// What an outcome is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Resource,
    DataSource,
    List,
    Ephemeral,
}

impl Kind {
    const ALL: [Self; 4] = [
        Self::Resource,
        Self::DataSource,
        Self::List,
        Self::Ephemeral,
    ];

    pub(super) fn of(is_ephemeral: bool) -> Self {
        if is_ephemeral {
            Self::Ephemeral
        } else {
            Self::Resource
        }
    }

    /// Its noun, its key in JSON, and what stands before its name in an address.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Resource => ["resource", "resources", ""],
            Self::DataSource => ["data source", "data_sources", "data."],
            Self::List => ["list", "list_resources", "list."],
            Self::Ephemeral => ["ephemeral resource", "ephemeral_resources", "ephemeral."],
        }
    }
}

impl Step {
    /// Those that a batch takes, in their order.
    pub(super) const ALL: [Self; 8] = [
        Self::Open,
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
            Self::Open => "open",
            Self::Read => "read",
            Self::List => "query",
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
    pub kind: Kind,
    pub name: String,
    pub verdict: Verdict,
    /// The steps that it passed. One that does not apply to it is not among them.
    pub steps: Vec<Step>,
    /// The configuration that it last had.
    pub configuration: String,
}

#[derive(Debug, Default)]
pub struct Results {
    /// Those of managed and ephemeral resources.
    pub outcomes: Vec<Outcome>,
    /// Those of their data sources and lists.
    pub lookups: Vec<Outcome>,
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
    fn address(&self) -> String {
        self.kind.words()[2].to_owned() + &self.name
    }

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
        let (result, name) = (self.verdict.result(), self.address());
        format!("{result:9}  {name:width$}  {note}\n")
    }

    /// What went wrong and how to mend it, if there is more to say than its row does.
    fn details(&self, verbose: bool) -> Option<String> {
        let fix = self.verdict.fix();
        let headline = match self.failed_step() {
            Some(step) => format!("{} failed at {step}:", self.address()),
            None if fix.is_some() => format!("{} was not tried:", self.address()),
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
    fn all(&self) -> Vec<&Outcome> {
        let mut all = Vec::from_iter(self.outcomes.iter().chain(&self.lookups));
        all.sort_by_key(|it| (it.kind, &it.name));
        all
    }

    /// Skipping everything is no success.
    pub fn succeeded(&self) -> bool {
        let results = Vec::from_iter(self.all().iter().map(|it| it.verdict.result()));
        let has_resources = self.outcomes.iter().any(|it| it.kind == Kind::Resource);
        results.iter().all(|it| ["passed", "skipped"].contains(it))
            && (results.contains(&"passed") || !has_resources)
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
        let of_kind = |kind| {
            self.all()
                .into_iter()
                .filter(|it| it.kind == kind)
                .map(resource)
                .collect::<Json>()
        };
        let mut json = Json::from_iter(Kind::ALL.map(|it| (it.words()[1], of_kind(it))));
        json["leftovers"] = json!(self.leftovers);
        json
    }

    /// The table, then each failure. With `verbose`, a failure shows its configuration.
    pub fn to_text(&self, verbose: bool) -> String {
        let all = || self.all().into_iter();
        let width = all().map(|it| it.address().len()).max().unwrap_or(0);
        let table: String = all().map(|it| it.row(width)).collect();
        let details: String = all().filter_map(|it| it.details(verbose)).collect();
        let leftovers = Leftover::list(&self.leftovers);
        let summary: String = Kind::ALL
            .iter()
            .filter_map(|it| self.summary(*it))
            .collect();
        format!("{table}{details}{leftovers}\n{summary}")
    }

    fn summary(&self, kind: Kind) -> Option<String> {
        let own = Vec::from_iter(self.all().into_iter().filter(|it| it.kind == kind));
        let number = |result| {
            own.iter()
                .filter(|it| it.verdict.result() == result)
                .count()
        };
        let results = ["passed", "failed", "not tried", "skipped"].map(|it| (number(it), it));
        let shown = results.iter().filter(|it| it.0 > 0 || it.1 == "passed");
        let shown: Vec<_> = shown.map(|(number, it)| format!("{number} {it}")).collect();
        let total = count(own.len(), kind.words()[0]);
        (kind == Kind::Resource || !own.is_empty())
            .then(|| format!("Of {total}: {}.\n", shown.join(", ")))
    }
}
