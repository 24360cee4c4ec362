//! `tfgen inspect`.

use anyhow::Result;
use clap::Args;
use tfgen::inspect::{Inspection, summary};
use tfgen::text::count;

use super::{Printer, ProviderArgs};

/// Show what is inferred, and why
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen inspect openapi.yaml
  tfgen inspect . widget          one type, with its attributes
  tfgen inspect . widget --yaml   the same, to paste into tfgen.yaml and correct")]
pub struct Inspect {
    /// A description, a tfgen.yaml or a generated crate
    #[arg(value_name = "SPEC|DIR", default_value = ".")]
    target: String,
    /// Show only the types of this name
    #[arg(value_name = "TYPE")]
    only: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the model as a tfgen.yaml
    #[arg(long, conflicts_with = "json")]
    yaml: bool,
    #[command(flatten)]
    provider: ProviderArgs,
}

impl Inspect {
    pub fn run(self, printer: &Printer) -> Result<()> {
        let resolved = self.provider.resolve(&self.target, printer)?;
        let inspection = Inspection::new(&resolved, self.only.as_deref())?;
        if self.json {
            printer.json(&inspection.to_json())?;
        } else if self.yaml {
            printer.data(&inspection.to_yaml())?;
        } else {
            printer.data(&inspection.to_text())?;
            if self.only.is_none() {
                let skipped = count(resolved.skipped.len(), "operation");
                printer.note(&format!(
                    "\nFound {}; skipped {skipped}.",
                    summary(&resolved)
                ));
            }
        }
        Ok(())
    }
}
