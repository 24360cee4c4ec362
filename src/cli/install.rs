//! `tfgen install`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use tfgen::release::{self, Installed, Package};
use tfgen_generator::report::Diagnostic;

use super::Printer;
use super::release::open_crate;

/// Build a crate, and install it where `terraform init` and `tofu init` find it
#[derive(Args)]
#[command(after_help = "\
Examples:
  tfgen install
  tfgen install --debug > ../infra/versions.tf    quicker, and saves the required_providers block")]
pub struct Install {
    /// The generated crate
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Build without optimisation, which is quicker
    #[arg(long)]
    debug: bool,
}

impl Install {
    pub fn run(self, printer: &Printer) -> Result<()> {
        let (package, _updater) = open_crate(&self.folder)?;
        let installed = release::install(&package, self.debug, printer.quiet)?;
        let (provider, address, version) = (&package.provider, &package.address, &package.version);
        printer.note(&format!(
            "Installed {address} {version} in {}.\n\
             Put this in a module, and run `terraform init` or `tofu init`:\n\n",
            installed.plugins.display()
        ));
        printer.data(&format!(
            r#"terraform {{
  required_providers {{
    {provider} = {{
      source  = "{address}"
      version = "{version}"
    }}
  }}
}}
"#
        ))?;
        explain(&package, &installed, printer);
        Ok(())
    }
}

/// Tells of all that could keep `init` from taking the provider.
fn explain(package: &Package, installed: &Installed, printer: &Printer) {
    let address = &package.address;
    let quoted = |path: &Path| json!(path.to_string_lossy());
    let refusal = "`init` will refuse its checksum";
    let remedy = "delete the provider's block from the module's .terraform.lock.hcl, \
        and run `init` again";
    printer.note("\n");
    if installed.replaced {
        let message = format!("this replaced another build of the same version, so {refusal}");
        Printer::warn(Diagnostic::new("replaced-build", message).hint(remedy));
    } else {
        printer.note(&format!(
            "If you install another build of this version, {refusal}.\nThen {remedy}."
        ));
    }
    printer.note(&format!(
        r#"While you work on it, this in your CLI configuration skips `init` and the lock file:

  provider_installation {{
    dev_overrides {{
      "{address}" = {}
    }}
    direct {{}}
  }}"#,
        quoted(&installed.folder)
    ));
    if package.is_public() {
        let message = format!("clients no longer ask the registry for {address}");
        Printer::warn(Diagnostic::new("hides-registry", message).hint(format!(
            "remove it from {} to use published versions again",
            installed.plugins.display()
        )));
    }
    if let Some(file) = installed.hidden_by.as_deref().map(Path::display) {
        let message =
            format!("the `provider_installation` block in {file} stops clients from looking there");
        Printer::warn(Diagnostic::new("hidden-install", message).hint(format!(
            "add `filesystem_mirror {{ path = {} }}` to it, and `exclude = [\"{address}\"]` to \
             its `direct` block",
            quoted(&installed.plugins)
        )));
    }
}
