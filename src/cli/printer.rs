//! All that the command prints: data to stdout, commentary to stderr.

use std::io::{self, ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};
use clap::Args;
use tfgen_generator::report::{Diagnostic, Progress, Report};

/// The words that start a line in colour, and their styles.
const LABELS: [(&str, &str); 7] = [
    ("error:", "1;31"),
    ("warning:", "1;33"),
    ("hint:", "1;36"),
    ("passed ", "32"),
    ("failed ", "1;31"),
    ("not tried ", "1;33"),
    ("skipped ", "2"),
];

#[derive(Args)]
pub struct Printer {
    /// Print only data, errors and warnings about what the command does
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Print every warning, not a summary
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    pub verbose: bool,
}

impl Printer {
    /// What the user asked for. A reader that has had enough, such as `head`, is no failure.
    pub fn data(&self, text: &str) -> Result<()> {
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(text.as_bytes());
        match written.and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write the output"),
        }
    }

    /// [`Self::data`] for people, whose labels are in colour on a terminal.
    pub fn results(&self, text: &str) -> Result<()> {
        self.data(&painted(text, &io::stdout()))
    }

    pub fn json(&self, json: &serde_json::Value) -> Result<()> {
        self.data(&format!("{json:#}\n"))
    }

    pub fn note(&self, text: &str) {
        if !self.quiet {
            Self::alert(text);
        }
    }

    /// Runs `work`, and prints its progress in lines. On a terminal a bar stands below them meanwhile.
    pub fn with_progress<T>(&self, work: impl FnOnce(&(dyn Fn(Progress<'_>) + Sync)) -> T) -> T {
        let draw = |text: &str| {
            if self.shows_bars() {
                let _ = write!(io::stderr(), "\r\x1b[K{text}");
            }
        };
        let outcome = work(&|progress| {
            draw("");
            self.note(progress.line);
            draw(&progress.bar());
        });
        draw("");
        outcome
    }

    /// Progress that another program's output follows, so that its bar cannot stay at the bottom.
    pub fn milestone(&self, progress: Progress<'_>) {
        if self.shows_bars() {
            Self::alert(&progress.bar());
        }
        self.note(progress.line);
    }

    fn shows_bars(&self) -> bool {
        !self.quiet && is_screen(&io::stderr())
    }

    /// A warning that `--quiet` does not hide.
    pub fn warn(warning: Diagnostic) {
        Self::alert(&warning.render("warning"));
    }

    /// Commentary that `--quiet` does not hide.
    pub fn alert(text: &str) {
        let mut stderr = io::stderr().lock();
        let text = painted(text, &stderr);
        // With stderr gone there is nowhere left to complain.
        let _ = stderr.write_all(text.as_bytes());
    }

    pub fn hint(&self, text: &str) {
        self.note(&Diagnostic::default().hint(text).hint_line());
    }

    pub fn error(error: &Diagnostic) {
        Self::alert(&error.render("error"));
    }

    /// Runs `work` and shows its warnings, whether or not it succeeds.
    pub fn reporting<T>(&self, work: impl FnOnce(&mut Report) -> Result<T>) -> Result<T> {
        let mut report = Report::default();
        let result = work(&mut report);
        if self.verbose {
            Self::alert(&report.in_full());
        } else if !self.quiet {
            Self::alert(&report.to_string());
            if report.is_abridged() {
                self.hint("`--verbose` shows every warning");
            }
        }
        result
    }
}

fn is_screen(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// The lines of `text`, each with its end, for writing to `stream`.
fn painted(text: &str, stream: &impl IsTerminal) -> String {
    let colour =
        is_screen(stream) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let paint = |line: &str| {
        let label = LABELS
            .iter()
            .find(|(label, _)| colour && line.trim_start().starts_with(label));
        match label {
            Some((label, style)) => {
                line.replacen(label, &format!("\x1b[{style}m{label}\x1b[0m"), 1) + "\n"
            }
            None => format!("{line}\n"),
        }
    };
    text.lines().map(paint).collect()
}
