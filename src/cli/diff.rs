//! `tfgen diff`.

use anyhow::Result;
use clap::Args;
use tfgen_generator::fail;
use tfgen_generator::lock::{self, Lock};

use super::{CrateArgs, Printer};

/// Show what regenerating would change for the provider's users
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen diff --spec openapi-v2.yaml
  tfgen diff --since v1.2.0 --markdown >> CHANGELOG.md")]
pub struct Diff {
    #[command(flatten)]
    target: CrateArgs,
    /// Compare with the lock at a git revision, such as the last release's tag
    #[arg(long, value_name = "REVISION")]
    since: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print Markdown, for release notes
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

impl Diff {
    pub fn run(self, printer: &Printer) -> Result<()> {
        let resolved = self.target.resolve(printer)?;
        let diff = match &self.since {
            None => resolved.diff,
            Some(revision) => match Lock::read_at(&self.target.folder, revision)? {
                Some(then) => lock::since(&then, &resolved.model, &resolved.address),
                None => fail!("revision", "the crate has no tfgen.lock at `{revision}`"),
            },
        };
        if self.json {
            printer.json(&diff.to_json())
        } else if self.markdown {
            printer.data(&diff.to_markdown())
        } else {
            printer.data(&diff.to_text())
        }
    }
}
