//! What a provider crate says of itself: its address in `tfgen.lock`, and the rest through Cargo.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use tfgen_generator::emit::scaffold;
use tfgen_generator::lock::{self, Lock};
use tfgen_generator::report::Diagnostic;
use tfgen_generator::{fail, pipeline};

use super::sign::PASSPHRASE_VARIABLE;

/// A module that names no host gets the first from Terraform, and the second from OpenTofu.
const PUBLIC_REGISTRIES: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

/// A provider crate.
#[derive(Debug)]
pub struct Package {
    pub folder: PathBuf,
    /// `acme`.
    pub provider: String,
    /// `terraform-provider-acme`.
    pub name: String,
    pub version: String,
    /// `HOST/NAMESPACE/acme`.
    pub address: String,
    pub(super) target_folder: PathBuf,
}

/// The part of `cargo metadata` that is needed.
#[derive(Deserialize)]
pub(super) struct Metadata {
    pub packages: Vec<CargoPackage>,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
pub(super) struct CargoPackage {
    pub name: String,
    pub manifest_path: PathBuf,
    version: String,
}

impl Package {
    pub fn read(folder: &Path) -> Result<Self> {
        let Some(lock) = Lock::read(folder)? else {
            bail!(pipeline::not_a_crate(folder, lock::FILE_NAME));
        };
        let provider = lock.model.provider.name;
        // The address becomes a path, so one that was edited in the lock must not lead elsewhere.
        let address = pipeline::address(&provider, Some(&lock.address))?;
        let metadata = metadata(folder, &["--no-deps"])?;
        let manifest = folder.join("Cargo.toml").canonicalize().ok();
        let own = metadata
            .packages
            .into_iter()
            .find(|it| it.manifest_path.canonicalize().ok() == manifest)
            .context("`Cargo.toml` has no `[package]`")?;
        if own.version == "0.0.0" {
            fail!(
                "crate-version",
                "no client installs a provider whose version is 0.0.0",
                "set `version` in `Cargo.toml`"
            );
        }
        Ok(Self {
            folder: folder.to_owned(),
            name: scaffold::package(&provider),
            provider,
            version: own.version,
            address,
            target_folder: metadata.target_directory,
        })
    }

    /// Whether the provider's address is on one of the two public registries.
    pub fn is_public(&self) -> bool {
        let host = self.address.split('/').next().unwrap_or_default();
        PUBLIC_REGISTRIES.contains(&host)
    }

    /// The addresses under which a client may ask for the provider.
    pub(super) fn addresses(&self) -> Vec<String> {
        match self.address.split_once('/') {
            Some((_, path)) if self.is_public() => PUBLIC_REGISTRIES
                .map(|host| format!("{host}/{path}"))
                .into(),
            _ => vec![self.address.clone()],
        }
    }

    /// The name of one file of a release, such as `terraform-provider-acme_1.0.0_SHA256SUMS`.
    pub(super) fn asset(&self, ending: &str) -> String {
        format!("{}_{}_{ending}", self.name, self.version)
    }

    /// The name under which a client looks for the executable.
    pub(super) fn executable(&self, suffix: &str) -> String {
        format!("{}_v{}{suffix}", self.name, self.version)
    }
}

pub(super) fn metadata(folder: &Path, arguments: &[&str]) -> Result<Metadata> {
    let mut cargo = program(folder, "cargo");
    cargo.args([
        "metadata",
        "--format-version=1",
        "--manifest-path=Cargo.toml",
    ]);
    let output = match cargo.args(arguments).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let version = env!("CARGO_PKG_RUST_VERSION");
            fail!(
                "missing-tool",
                "`cargo` is not on PATH",
                "install Rust {version} or later with rustup"
            )
        }
        result => result.context("cannot run `cargo`")?,
    };
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        bail!(
            Diagnostic::new("cargo", "Cargo cannot read the crate").details(complaint.trim_end())
        );
    }
    serde_json::from_slice(&output.stdout).context("cannot understand `cargo metadata`")
}

/// A build tool. It runs in the crate, whose Cargo configuration and toolchain then apply.
pub(super) fn program(folder: &Path, name: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(name);
    // A dependency's build script has no business with the passphrase.
    command.current_dir(folder).env_remove(PASSPHRASE_VARIABLE);
    command
}
