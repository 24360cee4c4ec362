//! `tfgen completions`.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use super::Printer;

/// Print a script that completes tfgen's commands and flags
#[derive(Args)]
#[command(after_help = "\
Examples:
  source <(tfgen completions bash)
  tfgen completions zsh > ~/.zfunc/_tfgen
  tfgen completions fish > ~/.config/fish/completions/tfgen.fish")]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut tfgen: Command, printer: &Printer) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut tfgen, "tfgen", &mut script);
        printer.data(&String::from_utf8_lossy(&script))
    }
}
