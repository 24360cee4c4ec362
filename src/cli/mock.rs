//! `tfgen mock`.

use anyhow::Result;
use clap::Args;
use tfgen::mock;
use tfgen_generator::text::printable;

use super::{Printer, ProviderArgs};

/// Serve a stateful imitation of the API on loopback
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen mock openapi.yaml               prints its endpoint, and serves until Ctrl-C
  tfgen mock openapi.yaml --port 8080")]
pub struct Mock {
    /// A description, a tfgen.yaml or a generated crate
    #[arg(value_name = "SPEC|DIR", default_value = ".")]
    target: String,
    /// The port to listen on [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    provider: ProviderArgs,
}

impl Mock {
    pub fn run(self, printer: &Printer) -> Result<()> {
        let resolved = self.provider.resolve(&self.target, printer)?;
        let log = |line: &str| printer.note(&printable(line));
        mock::serve(&resolved, self.port.unwrap_or(0), &log, |running| {
            printer.data(&format!("{}\n", running.endpoint))?;
            printer.note("The mock takes any credentials, and forgets its objects on Ctrl-C.");
            loop {
                std::thread::park();
            }
        })
    }
}
