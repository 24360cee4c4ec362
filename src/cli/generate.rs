//! `tfgen generate`.

use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Args;
use globset::{Glob, GlobSet};
use indexmap::IndexSet;
use tfgen_generator::config;
use tfgen_generator::disk::{self, Updater};
use tfgen_generator::lock::{Change, Diff, Impact};
use tfgen_generator::project::Regeneration;
use tfgen_generator::report::Diagnostic;
use tfgen_generator::text::count;
use tfgen_runtime::rest::model::Model;

use super::{CrateArgs, Printer};

/// The exit status of a check that found stale files or a breaking change.
const CHECK_FAILED: u8 = 3;
const LISTED_FILES: usize = 10;

/// Regenerate a crate, after its description or tfgen.yaml has changed
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen generate                          after editing tfgen.yaml
  tfgen generate --spec openapi-v2.yaml   take in a new version of the description
  tfgen generate --check                  in CI")]
pub struct Generate {
    #[command(flatten)]
    target: CrateArgs,
    /// Write nothing, and exit with status 3 if anything is stale
    #[arg(long)]
    check: bool,
    /// Go ahead even if the provider's users must change their configurations
    #[arg(long)]
    allow_breaking: bool,
    /// Go ahead with the breaking changes to this, such as acme_widget.size; may be repeated
    #[arg(long, value_name = "GLOB", conflicts_with = "check")]
    accept: Vec<Glob>,
    /// Stop serving the schemas of removed resources that no user has in state; may be repeated
    #[arg(long, value_name = "GLOB", conflicts_with = "check")]
    drop_retired: Vec<Glob>,
    /// Overwrite generated files, and files under spec/, that were edited
    #[arg(long, conflicts_with = "check")]
    force: bool,
}

impl Generate {
    pub fn run(self, printer: &Printer) -> Result<ExitCode> {
        if self.check {
            return self.check(printer);
        }
        let updater = Updater::open(&self.target.folder)?;
        let mut resolved = self.target.resolve(printer)?;
        self.drop_retired(&mut resolved.model);
        let Regeneration {
            update,
            edited,
            unshown,
        } = self.target.regenerate(&resolved)?;
        let breaking = self.unaccepted(&resolved.diff)?;
        if !breaking.is_empty() {
            printer.note(&resolved.diff.to_text());
            let changes = count(breaking.len(), "breaking change");
            let message = format!("{changes}, so nothing was written");
            let ids = IndexSet::<_>::from_iter(breaking.iter().map(|it| &it.id));
            let error = Diagnostic::new("breaking-change", message).details(list(ids.into_iter()));
            Printer::error(
                &error.hint(
                    "`--accept` goes ahead with one of these, and `--allow-breaking` with all",
                ),
            );
            return Ok(CHECK_FAILED.into());
        }
        if !edited.is_empty() && !self.force {
            let remedy = if edited.iter().any(|path| path == config::FILE_NAME) {
                "make the same edits in the file that `--spec` names"
            } else if edited.iter().any(|path| path.starts_with("spec/")) {
                "move a correction of the description to an overlay, and rename a file of your own"
            } else {
                "move the edits to tfgen.yaml, to src/custom/, or below the mark of a page that stays"
            };
            let message = "regenerating would lose edits, so nothing was written";
            let error = Diagnostic::new("edited-files", message).details(list(edited.iter()));
            bail!(error.hint(format!("{remedy}; `--force` discards them")));
        }
        if update.is_empty() {
            printer.note("Everything is up to date.");
            return Ok(ExitCode::SUCCESS);
        }
        updater.apply(&update)?;
        printer.note(&resolved.diff.to_text());
        let (written, removed) = (count(update.write.len(), "file"), update.remove.len());
        printer.note(&format!("Wrote {written} and removed {removed}."));
        for path in unshown {
            let warning = Diagnostic::new("own-example", format!("no page shows `{path}` now"));
            Printer::warn(
                warning.hint("move it to the folder of its type's new name, or delete it"),
            );
        }
        for change in resolved.diff.changes.iter().filter(|it| it.needs_hook) {
            let change = change.sentence();
            let message = format!("stored state will not load without an `upgrade` hook: {change}");
            Printer::warn(Diagnostic::new("needs-hook", message));
        }
        Ok(ExitCode::SUCCESS)
    }

    fn drop_retired(&self, model: &mut Model) {
        let prefix = format!("{}_", model.provider.name);
        let names = Vec::from_iter(model.retired.keys().cloned());
        for glob in &self.drop_retired {
            let matcher = glob.compile_matcher();
            let matches =
                |it: &String| matcher.is_match(it) || matcher.is_match(prefix.clone() + it);
            model.retired.retain(|name, _| !matches(name));
            if !names.iter().any(matches) {
                let message = format!("`{glob}` matches no retired resource");
                Printer::warn(Diagnostic::new("flag", message));
            }
        }
    }

    fn unaccepted<'d>(&self, diff: &'d Diff) -> Result<Vec<&'d Change>> {
        let mut breaking = Vec::from_iter(
            diff.changes
                .iter()
                .filter(|it| it.impact == Impact::Breaking),
        );
        let accepted = GlobSet::new(&self.accept)?;
        let used = Vec::from_iter(breaking.iter().flat_map(|it| accepted.matches(&it.id)));
        for (_, glob) in self
            .accept
            .iter()
            .enumerate()
            .filter(|it| !used.contains(&it.0))
        {
            let message = format!("`{glob}` matches no breaking change");
            Printer::warn(Diagnostic::new("flag", message));
        }
        breaking.retain(|it| !self.allow_breaking && !accepted.is_match(&it.id));
        Ok(breaking)
    }

    fn check(&self, printer: &Printer) -> Result<ExitCode> {
        let problem = if disk::is_interrupted(&self.target.folder) {
            Diagnostic::new("interrupted", "an update was cut short")
        } else {
            let resolved = self.target.resolve(printer)?;
            let update = self.target.regenerate(&resolved)?.update;
            if update.is_empty() {
                printer.note("Everything is up to date.");
                return Ok(ExitCode::SUCCESS);
            }
            printer.note(&resolved.diff.to_text());
            let files = list(update.write.keys().chain(&update.remove));
            Diagnostic::new("stale", "the crate is stale").details(files)
        };
        Printer::error(&problem.hint("run `tfgen generate`"));
        Ok(CHECK_FAILED.into())
    }
}

fn list<'a>(mut paths: impl Iterator<Item = &'a String>) -> String {
    let shown: String = paths
        .by_ref()
        .take(LISTED_FILES)
        .map(|path| format!("  {path}\n"))
        .collect();
    match paths.count() {
        0 => shown,
        rest => format!("{shown}  and {rest} more"),
    }
}
