//! The arguments that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use reqwest::Url;
use tfgen_generator::pipeline::{self, Loaded, Options, Resolved};
use tfgen_generator::project::{self, Regeneration};
use tfgen_generator::replace::{self, Carryover, Earlier};
use tfgen_generator::report::Report;
use tfgen_generator::source::is_url;

use super::Printer;

/// The arguments that shape a provider.
#[derive(Args)]
pub struct ProviderArgs {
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
    /// Leave out the types that match, or with `actions.GLOB` and the like those of one kind
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    #[command(flatten)]
    references: ReferenceArgs,
}

/// The provider to take over from.
#[derive(Args)]
pub struct ReplacingArgs {
    /// Keep an existing provider's names, syntax and state, as `terraform providers schema -json` prints it
    #[arg(long, value_name = "SCHEMA.json")]
    replacing: Option<String>,
}

impl ReplacingArgs {
    /// The provider, and with the flag what of the earlier one carries over.
    pub fn resolve(
        &self,
        loaded: Loaded,
        report: &mut Report,
    ) -> Result<(Resolved, Option<Carryover>)> {
        let Some(location) = &self.replacing else {
            return Ok((pipeline::resolve(loaded, report)?, None));
        };
        let earlier = Earlier::read(location, loaded.config.name.as_deref())?;
        let (resolved, carryover) = replace::resolve(loaded, &earlier, report)?;
        Ok((resolved, Some(carryover)))
    }
}

/// How far a `$ref` may reach.
#[derive(Args)]
pub struct ReferenceArgs {
    /// Follow a $ref to the network
    #[arg(long)]
    allow_remote_refs: bool,
    /// Follow a $ref out of the description's folder
    #[arg(long)]
    allow_outside_refs: bool,
}

impl ProviderArgs {
    /// The provider that `target` describes. Its warnings are shown.
    pub fn resolve(self, target: &str, printer: &Printer) -> Result<Resolved> {
        printer.reporting(|report| pipeline::run(target, &self.options(), report))
    }

    pub fn options(self) -> Options {
        let named_by_source = self.source.as_ref().and_then(|it| it.splitn(3, '/').nth(2));
        Options {
            name: self.name.or(named_by_source.map(str::to_ascii_lowercase)),
            address: self.source,
            overlays: self.overlay,
            include: self.include,
            exclude: self.exclude,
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

/// A generated crate, and what to take into it.
#[derive(Args)]
pub struct CrateArgs {
    /// The generated crate
    #[arg(value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
    /// A new version of the description: a file or an http(s) URL
    #[arg(long)]
    spec: Option<String>,
    #[command(flatten)]
    references: ReferenceArgs,
}

impl CrateArgs {
    pub fn resolve(&self, printer: &Printer) -> Result<Resolved> {
        let (spec, options) = (self.spec.as_deref(), self.references.options());
        printer.reporting(|report| {
            let loaded = pipeline::load_crate(&self.folder, spec, &options, report)?;
            let resolved = pipeline::resolve(loaded, report)?;
            resolved.require_lock()?;
            Ok(resolved)
        })
    }

    pub fn regenerate(&self, resolved: &Resolved) -> Result<Regeneration> {
        project::regenerate(&self.folder, resolved, self.spec.as_deref())
    }
}

/// Checks the value of `--endpoint`.
pub fn endpoint(text: &str) -> Result<String, &'static str> {
    let has_no_user = |url: &Url| url.username().is_empty() && url.password().is_none();
    match Url::parse(text) {
        Ok(url) if is_url(text) && has_no_user(&url) => Ok(text.to_owned()),
        _ => Err("it must be an http or https URL with no user name"),
    }
}
