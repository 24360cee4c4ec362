//! `tfgen new`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use tfgen_generator::emit::scaffold;
use tfgen_generator::text::count;
use tfgen_generator::{disk, inspect, pipeline, project};

use super::{Printer, ProviderArgs, ReplacingArgs};

/// Write a new provider crate
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen new openapi.yaml
  tfgen new https://git.example.com/swagger.v1.json --name gitea --include 'org*'
  tfgen new api.yaml --source registry.terraform.io/acme/acme
  tfgen new openapi.yaml --replacing schema.json")]
pub struct New {
    /// An OpenAPI description or a tfgen.yaml: a file or an http(s) URL
    spec: String,
    /// The folder to write, which must be absent or empty [default: terraform-provider-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    provider: ProviderArgs,
    #[command(flatten)]
    earlier: ReplacingArgs,
}

impl New {
    pub fn run(self, printer: &Printer) -> Result<()> {
        if let Some(folder) = &self.out {
            disk::require_vacant(folder)?;
        }
        let options = self.provider.options();
        let (resolved, carryover) = printer.reporting(|report| {
            self.earlier
                .resolve(pipeline::load(&self.spec, &options, report)?, report)
        })?;
        let package = scaffold::package(&resolved.model.provider.name);
        let folder = self.out.unwrap_or_else(|| package.into());
        disk::create(&folder, &project::new_crate(&resolved)?)?;
        if let Some(carryover) = carryover {
            printer.data(&carryover.to_text())?;
        }

        let folder = folder.to_string_lossy();
        printer.note(&format!("Wrote {folder}: {}.", inspect::summary(&resolved)));
        printer.note(&inspect::annotations(&resolved).to_text());
        if !resolved.skipped.is_empty() {
            let skipped = count(resolved.skipped.len(), "operation");
            printer.note(&format!(
                "Skipped {skipped}; `tfgen inspect` gives the reasons."
            ));
        }
        printer.note(&format!(
            "\nNext:\n  cd {}\n  tfgen inspect .   # what was made, and why\n  \
             tfgen test .      # try each resource on a mock, with nothing compiled\n  \
             tfgen install     # build it, for plain `terraform init`",
            shell_word(&folder)
        ));
        Ok(())
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    if text.chars().all(is_plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
