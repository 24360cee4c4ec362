//! `tfgen inspect`.

use anyhow::Result;
use clap::Args;
use tfgen_generator::inspect::{Inspection, annotations, summary};
use tfgen_generator::pipeline;
use tfgen_generator::text::count;

use super::{Printer, ProviderArgs, ReplacingArgs};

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
    #[command(flatten)]
    earlier: ReplacingArgs,
}

impl Inspect {
    pub fn run(self, printer: &Printer) -> Result<()> {
        let options = self.provider.options();
        let (resolved, carryover) = printer.reporting(|report| {
            self.earlier
                .resolve(pipeline::load_any(&self.target, &options, report)?, report)
        })?;
        let inspection = Inspection::new(&resolved, self.only.as_deref())?;
        if self.json {
            let mut json = inspection.to_json();
            if let Some(carryover) = carryover {
                json["replacing"] = carryover.to_json();
            }
            printer.json(&json)?;
        } else if self.yaml {
            printer.data(&inspection.to_yaml())?;
        } else {
            printer.data(&inspection.to_text())?;
            if self.only.is_none() {
                printer
                    .data(&carryover.map_or(String::new(), |it| format!("\n{}", it.to_text())))?;
                let skipped = count(resolved.skipped.len(), "operation");
                printer.note(&format!(
                    "\nFound {}; skipped {skipped}.",
                    summary(&resolved)
                ));
                printer.note(&annotations(&resolved).to_text());
            }
        }
        Ok(())
    }
}
