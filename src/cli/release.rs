//! `tfgen release`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use tfgen::release::{self, Options, Package, Platform};
use tfgen_generator::disk::Updater;
use tfgen_generator::report::{Diagnostic, Progress};
use tfgen_generator::text::count;
use tfgen_generator::{pipeline, project};

use super::Printer;

/// Cross-compile a crate, and package it into dist/ for the registries
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen release --sign releases@example.com    what a registry needs
  tfgen release --target linux_amd64 --target darwin_arm64 --mirror /srv/providers")]
pub struct Release {
    /// The generated crate
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// A platform to build, linux_arm and freebsd_amd64 included; may be repeated
    /// [default: linux, darwin and windows, each _amd64 and _arm64]
    #[arg(long, value_name = "OS_ARCH", value_delimiter = ',')]
    target: Vec<Platform>,
    /// Sign the checksums with this gpg key; TFGEN_GPG_PASSPHRASE may hold its passphrase
    #[arg(long, value_name = "KEY", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    sign: Option<String>,
    /// Also add the release to this folder, which is both a filesystem and a network mirror
    #[arg(long, value_name = "FOLDER")]
    mirror: Option<PathBuf>,
}

impl Release {
    pub fn run(self, printer: &Printer) -> Result<()> {
        let (package, _updater) = open_crate(&self.folder)?;
        let mut platforms = self.target;
        platforms.sort_by_key(Platform::to_string);
        platforms.dedup();
        if platforms.is_empty() {
            platforms = Platform::DEFAULT.into();
        }
        let options = Options {
            platforms,
            key: self.sign,
            mirror: self.mirror,
            quiet: printer.quiet,
        };
        let progress = |it: Progress<'_>| printer.milestone(it);
        let released = release::release(&package, &options, &progress, &Printer::warn)?;

        for archive in &released.archives {
            printer.data(&format!("{}  {}\n", archive.hash, archive.name))?;
        }
        printer.note(&format!(
            "Wrote {}: {} {} for {}.",
            released.dist.display(),
            package.name,
            package.version,
            count(released.archives.len(), "platform")
        ));
        if let Some(mirror) = &options.mirror {
            printer.note(&format!("Added it to the mirror {}.", mirror.display()));
        } else if options.key.is_none() {
            printer.hint("registries take only a signed release: add `--sign KEY`");
        }
        Ok(())
    }
}

/// Reads a crate that is about to be built, and keeps other runs of tfgen from changing it.
pub fn open_crate(folder: &Path) -> Result<(Package, Updater<'_>)> {
    let updater = Updater::open(folder)?;
    let package = Package::read(folder)?;
    // The build needs no description, so one that cannot be read is `generate`'s to complain of.
    let report = &mut Default::default();
    let regeneration = pipeline::load_crate(folder, None, &Default::default(), report)
        .and_then(|loaded| pipeline::resolve(loaded, report))
        .and_then(|resolved| project::regenerate(folder, &resolved, None));
    if regeneration.is_ok_and(|it| !it.update.is_empty()) {
        let message = "the generated files are stale, and are built as they are";
        Printer::warn(Diagnostic::new("stale", message).hint("run `tfgen generate` first"));
    }
    Ok((package, updater))
}
