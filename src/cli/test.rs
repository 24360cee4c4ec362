//! `tfgen test`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use tfgen::acceptance::{AcceptanceTest, find_client};
use tfgen_generator::project;
use tfgen_generator::report::Diagnostic;

use super::arguments::endpoint;
use super::dev::{build, warn_of_custom_code};
use super::{Printer, ProviderArgs};

/// Take each resource through its life with a real client
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen test openapi.yaml                                    every resource, on the mock
  tfgen test . widget --endpoint http://localhost:8080/api   one resource, on a live API

The client is TFGEN_CLIENT, else `terraform` or `tofu` on PATH. For a live API, credentials come
from the provider's environment variables, such as ACME_TOKEN.")]
pub struct Test {
    /// A description, a tfgen.yaml or a generated crate
    #[arg(value_name = "SPEC|DIR", default_value = ".")]
    target: String,
    /// The resources to test, each with its data sources and list, and the ephemeral ones [default: all]
    #[arg(value_name = "TYPE")]
    types: Vec<String>,
    /// Create, change and delete objects on this API, not on the mock
    #[arg(long, value_name = "URL", value_parser = endpoint)]
    endpoint: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    provider: ProviderArgs,
}

impl Test {
    pub fn run(self, printer: &Printer) -> Result<ExitCode> {
        let resolved = self.provider.resolve(&self.target, printer)?;
        resolved.require_types()?;
        let mut test = AcceptanceTest::new(&resolved, &self.types, find_client()?)?;
        if project::has_custom_code(Path::new(&self.target)) {
            match build(&self.target, &resolved, printer)? {
                Ok(built) => test.built = Some(built),
                Err(why) => {
                    warn_of_custom_code(&self.target, &format!("{}: {}", why.message, why.hint))
                }
            }
        }
        let results = match &self.endpoint {
            None => printer.with_progress(|it| test.on_mock(it))?,
            Some(endpoint) => {
                let message = format!("this creates, changes and deletes objects at {endpoint}");
                Printer::warn(Diagnostic::new("live-api", message));
                printer.with_progress(|it| test.on_endpoint(endpoint, it))?
            }
        };
        if self.json {
            printer.json(&results.to_json())?;
        } else {
            printer.results(&results.to_text(printer.verbose))?;
        }
        Ok(ExitCode::from(u8::from(!results.succeeded())))
    }
}
