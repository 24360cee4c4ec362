//! `tfgen learn`.

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use tfgen::acceptance::Leftover;
use tfgen::learn::{self, Learning};
use tfgen_generator::pipeline;
use tfgen_generator::report::Diagnostic;

use super::arguments::endpoint;
use super::dev::warn_of_custom_code;
use super::{Printer, ProviderArgs};

/// Ask a sandbox of the API what its description does not say
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen learn openapi.yaml --endpoint http://localhost:8080/api    print what is found out
  tfgen learn . widget --endpoint https://sandbox.test --write     save it, for one resource

It creates, changes and deletes objects of its own. Credentials come from the provider's environment
variables, such as ACME_TOKEN, and values from `tests` in tfgen.yaml.")]
pub struct Learn {
    /// A description, a tfgen.yaml or a generated crate
    #[arg(value_name = "SPEC|DIR", default_value = ".")]
    target: String,
    /// The resources to learn about [default: all]
    #[arg(value_name = "TYPE")]
    types: Vec<String>,
    /// The sandbox to experiment on
    #[arg(long, value_name = "URL", value_parser = endpoint)]
    endpoint: String,
    /// Save the facts as learned.yaml, beside tfgen.yaml
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    provider: ProviderArgs,
}

impl Learn {
    pub fn run(self, printer: &Printer) -> Result<ExitCode> {
        let folder = self.write.then(|| learn::folder_to_write(&self.target));
        let folder = folder.transpose()?;
        let (resolved, spare) = printer.reporting(|report| {
            let mut loaded = pipeline::load_any(&self.target, &self.provider.options(), report)?;
            // Each fact is found anew, by what the provider would do without it.
            loaded.config.learned = None;
            let spare = pipeline::with_spare_calls(&mut loaded);
            // A mistake in the user's files fails both, and `resolve` reports it.
            Ok((
                pipeline::resolve(loaded, report)?,
                spare.unwrap_or_default(),
            ))
        })?;
        resolved.require_types()?;
        warn_of_custom_code(&self.target, "what is learned is about the API itself");
        let learning = Learning::new(&resolved, spare, &self.types)?;
        Printer::warn(Diagnostic::new("live-api", learning.intent(&self.endpoint)));
        let findings = printer.with_progress(|it| learning.run(&self.endpoint, it))?;

        Printer::alert(&findings.setbacks());
        Printer::alert(&Leftover::list(&findings.leftovers));
        printer.data(&findings.to_yaml(printer.verbose))?;
        printer.note(&findings.summary());
        if let Some(folder) = folder.filter(|_| findings.succeeded()) {
            findings.write(folder)?;
            printer.note("Wrote learned.yaml. `tfgen generate` takes it in.");
        }
        Ok(ExitCode::from(u8::from(!findings.succeeded())))
    }
}
