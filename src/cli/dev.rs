//! `tfgen dev`.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use tfgen::dev::{Built, Redirect, Session};
use tfgen::{mock, release};
use tfgen_generator::lock::Impact;
use tfgen_generator::pipeline::Resolved;
use tfgen_generator::project;
use tfgen_generator::report::Diagnostic;

use super::release::open_crate;
use super::{Printer, ProviderArgs};

/// Run a command with the provider available, without compiling
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen dev openapi.yaml --name acme -- terraform apply
  tfgen dev openapi.yaml --mock -- terraform apply         with no account anywhere
  tfgen dev .                                              a shell in which the provider works
  tfgen dev . --build -- terraform plan                    with the crate's custom code")]
pub struct Dev {
    /// A description, a tfgen.yaml or a generated crate
    #[arg(value_name = "SPEC|DIR", default_value = ".")]
    target: String,
    /// Send every request to an imitation of the API, which lasts as long as the command
    #[arg(long)]
    mock: bool,
    /// Build the crate and run that, with its custom code
    #[arg(long)]
    build: bool,
    #[command(flatten)]
    provider: ProviderArgs,
    /// The command to run [default: your shell]
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Dev {
    pub fn run(self, printer: &Printer) -> Result<ExitCode> {
        let resolved = self.provider.resolve(&self.target, printer)?;
        let built = self.build.then(|| build(&self.target, &resolved, printer));
        let built = built.transpose()?.transpose()?;
        if !self.build {
            warn_of_custom_code(&self.target, "`--build` runs it");
        }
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
            let session = Session::new(model, built.as_ref(), address, &Redirect::default())?;
            drop(resolved);
            return session.run(&self.command);
        }
        mock::serve(&resolved, 0, &|_| {}, |mock| {
            printer.note(&format!(
                "The mock at {} stands in for `{address}`. Every other provider is real.",
                mock.endpoint
            ));
            let mut session = Session::new(
                model,
                built.as_ref(),
                address,
                &Redirect::to_mock(mock, model),
            )?;
            session.set(&model.provider.variables("endpoint")[0], &mock.endpoint);
            session.run_on_mock(&self.command, &Printer::warn)
        })
    }
}

pub fn warn_of_custom_code(target: &str, hint: &str) {
    if project::has_custom_code(Path::new(target)) {
        let message = "the custom code in src/custom/ is left out";
        Printer::warn(Diagnostic::new("custom-code", message).hint(hint));
    }
}

/// Builds the provider of the crate at `target`. The inner error says why that cannot stand in.
pub fn build(
    target: &str,
    resolved: &Resolved,
    printer: &Printer,
) -> Result<Result<Built, Diagnostic>> {
    let (package, _updater) = match open_crate(Path::new(target)).map_err(Diagnostic::from) {
        Err(error) if error.code == "missing-tool" => return Ok(Err(error)),
        opened => opened?,
    };
    let unfit = |message: &str, hint| Diagnostic::new("custom-code", message).hint(hint);
    if package.provider != resolved.model.provider.name {
        let hint = "leave out `--name`, or run `tfgen generate`";
        return Ok(Err(unfit("the crate's provider has another name", hint)));
    }
    let built = Built::new(&release::for_host(&package, true, printer.quiet)?)?;
    let hint = "run `tfgen generate`, keep `debug-assertions` on in the `dev` profile, and start the \
        provider with its own `serve`";
    Ok(built.ok_or(unfit(
        "the crate's provider cannot be led to another endpoint",
        hint,
    )))
}
