//! The command line. Each command's file holds its arguments and what it prints.

mod arguments;
mod completions;
mod dev;
mod diff;
mod generate;
mod inspect;
mod install;
mod learn;
mod mock;
mod new;
mod printer;
mod release;
mod test;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use arguments::{CrateArgs, ProviderArgs, ReplacingArgs};
use printer::Printer;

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
  tfgen learn . --endpoint URL --write               in that folder, ask a sandbox how the API behaves
  tfgen generate --spec openapi-v2.yaml              take in a new version of the description
  tfgen install                                      build it, and install it for `init`

Exit status: 0 success, 1 bad input or failure, 2 wrong usage, 3 stale files or a breaking change."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    printer: Printer,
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
    Learn(learn::Learn),
    Completions(completions::Completions),
}

pub fn run() -> ExitCode {
    let result = tfgen::dev::run_by_name().unwrap_or_else(|| dispatch(Cli::parse()));
    result.unwrap_or_else(|error| {
        Printer::error(&error.into());
        ExitCode::FAILURE
    })
}

fn dispatch(Cli { command, printer }: Cli) -> Result<ExitCode> {
    match command {
        Command::New(command) => command.run(&printer)?,
        Command::Inspect(command) => command.run(&printer)?,
        Command::Diff(command) => command.run(&printer)?,
        Command::Install(command) => command.run(&printer)?,
        Command::Release(command) => command.run(&printer)?,
        Command::Mock(command) => command.run(&printer)?,
        Command::Completions(command) => command.run(Cli::command(), &printer)?,
        // These choose their own exit status.
        Command::Generate(command) => return command.run(&printer),
        Command::Dev(command) => return command.run(&printer),
        Command::Test(command) => return command.run(&printer),
        Command::Learn(command) => return command.run(&printer),
    }
    Ok(ExitCode::SUCCESS)
}
