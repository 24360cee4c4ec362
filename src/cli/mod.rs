//! The command line. Each command's file holds its arguments and what it prints.

mod completions;
mod dev;
mod diff;
mod generate;
mod inspect;
mod install;
mod mock;
mod new;
mod printer;
mod release;
mod test;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use tfgen::pipeline::Options;

use printer::Printer;

/// The exit status of a check that found stale files or a breaking change.
const CHECK_FAILED: u8 = 3;

/// Generates Terraform and OpenTofu providers from OpenAPI descriptions.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  tfgen inspect openapi.yaml                         see what would be generated, and why
  tfgen dev openapi.yaml --mock -- terraform apply   try it, with nothing compiled and no account
  tfgen test openapi.yaml                            take each resource through its life
  tfgen new openapi.yaml --name acme                 write terraform-provider-acme/
  tfgen generate --spec openapi-v2.yaml              in that folder, take in a new version
  tfgen install                                      build it, and install it for `init`

Exit status: 0 success, 1 bad input or failure, 2 wrong usage, 3 stale files or a breaking change."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print only data, errors and warnings about what the command does
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Print every warning, not a summary
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Inspect(inspect::Inspect),
    Generate(generate::Generate),
    Diff(diff::Diff),
    Install(install::Install),
    Release(release::Release),
    Dev(dev::Dev),
    Mock(mock::Mock),
    Test(test::Test),
    Completions(completions::Completions),
}

pub fn run() -> ExitCode {
    let result = tfgen::dev::play_role().unwrap_or_else(|| {
        let cli = Cli::parse();
        dispatch(cli.command, &Printer::new(cli.quiet, cli.verbose))
    });
    result.unwrap_or_else(|error| {
        Printer::error(&error.into());
        ExitCode::FAILURE
    })
}

fn dispatch(command: Command, printer: &Printer) -> Result<ExitCode> {
    match command {
        Command::New(command) => command.run(printer),
        Command::Inspect(command) => command.run(printer),
        Command::Generate(command) => command.run(printer),
        Command::Diff(command) => command.run(printer),
        Command::Install(command) => command.run(printer),
        Command::Release(command) => command.run(printer),
        Command::Dev(command) => command.run(printer),
        Command::Mock(command) => command.run(printer),
        Command::Test(command) => command.run(printer),
        Command::Completions(command) => command.run(printer),
    }
}

/// The arguments that shape a provider.
#[derive(Args)]
struct ProviderArgs {
    /// The provider's name [default: made from the description's title]
    #[arg(long)]
    name: Option<String>,
    /// The provider's address [default: terraform.local/local/NAME]
    #[arg(long, value_name = "HOST/NAMESPACE/NAME")]
    source: Option<String>,
    /// Apply an OpenAPI Overlay first; may be repeated
    #[arg(long, value_name = "FILE")]
    overlay: Vec<PathBuf>,
    /// Keep only types whose name, path or tag matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    #[command(flatten)]
    references: ReferenceArgs,
}

/// How far a `$ref` may reach.
#[derive(Args)]
struct ReferenceArgs {
    /// Follow a $ref to the network
    #[arg(long)]
    allow_remote_refs: bool,
    /// Follow a $ref out of the description's folder
    #[arg(long)]
    allow_outside_refs: bool,
}

impl ProviderArgs {
    fn options(self) -> Options {
        let named_by_source = self.source.as_ref().and_then(|it| it.splitn(3, '/').nth(2));
        Options {
            name: self.name.or(named_by_source.map(str::to_ascii_lowercase)),
            address: self.source,
            overlays: self.overlay,
            include: self.include,
            ..self.references.options()
        }
    }
}

impl ReferenceArgs {
    fn options(&self) -> Options {
        Options {
            allow_remote_refs: self.allow_remote_refs,
            allow_outside_refs: self.allow_outside_refs,
            ..Options::default()
        }
    }
}
