//! `tfgen diff`.

use anyhow::Result;
use clap::Args;

use super::{CrateArgs, Printer};

/// Show what regenerating would change for the provider's users
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen diff --spec openapi-v2.yaml
  tfgen diff --markdown >> CHANGELOG.md")]
pub struct Diff {
    #[command(flatten)]
    target: CrateArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print Markdown, for release notes
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

impl Diff {
    pub fn run(self, printer: &Printer) -> Result<()> {
        let diff = self.target.resolve(printer)?.diff;
        if self.json {
            printer.json(&diff.to_json())
        } else if self.markdown {
            printer.data(&diff.to_markdown())
        } else {
            printer.data(&diff.to_text())
        }
    }
}
