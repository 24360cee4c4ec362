//! `tfgen dev`.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use tfgen::dev::{Redirect, Session};
use tfgen::lock::Impact;
use tfgen::report::Diagnostic;
use tfgen::{mock, project};

use super::{Printer, ProviderArgs};

/// Run a command with the provider available, without compiling
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen dev openapi.yaml --name acme -- terraform apply
  tfgen dev openapi.yaml --mock -- terraform apply         with no account anywhere
  tfgen dev .                                              a shell in which the provider works")]
pub struct Dev {
    /// A description, a tfgen.yaml or a generated crate
    #[arg(value_name = "SPEC|DIR", default_value = ".")]
    target: String,
    /// Send every request to an imitation of the API, which lasts as long as the command
    #[arg(long)]
    mock: bool,
    #[command(flatten)]
    provider: ProviderArgs,
    /// The command to run [default: your shell]
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Dev {
    pub fn run(self, printer: &Printer) -> Result<ExitCode> {
        let resolved = self.provider.resolve(&self.target, printer)?;
        warn_of_custom_code(&self.target);
        if resolved.diff.count(Impact::Breaking) > 0 {
            let message = "the crate has breaking changes that are not generated yet, so state \
                written now may fit no release";
            let warning = Diagnostic::new("breaking-change", message);
            Printer::warn(warning.hint("run `tfgen generate` first"));
        }
        resolved.require_types()?;
        let (model, address) = (&resolved.model, &resolved.address);
        if self.command.is_empty() {
            printer.note(&format!(
                "The provider `{address}` is available until this shell exits."
            ));
        }
        if !self.mock {
            let session = Session::new(model, address, &Redirect::default())?;
            drop(resolved);
            return session.run(&self.command);
        }
        mock::serve(&resolved, 0, &|_| {}, |mock| {
            printer.note(&format!(
                "The mock at {} stands in for `{address}`. Every other provider is real.",
                mock.endpoint
            ));
            let mut session = Session::new(model, address, &Redirect::to_mock(mock, model))?;
            session.set(&model.provider.variables("endpoint")[0], &mock.endpoint);
            session.run_on_mock(&self.command, &Printer::warn)
        })
    }
}

pub fn warn_of_custom_code(target: &str) {
    if project::has_custom_code(Path::new(target)) {
        let message = "the custom code in src/custom/ is left out, since nothing is compiled";
        Printer::warn(Diagnostic::new("custom-code", message).hint("build the crate to run it"));
    }
}
