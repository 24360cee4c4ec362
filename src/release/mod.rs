//! Ships a provider crate: installs it on this machine, or cross-compiles and packages it.
//!
//! A release checks all that it can before it compiles, and writes nothing until every platform is
//! built, packed and signed.

mod archive;
mod compile;
mod files;
mod frameworks;
mod install;
mod mirror;
mod package;
mod platform;
mod sign;
mod toolchain;
mod version;

use std::path::PathBuf;

use anyhow::{Context, Result};
use tfgen_generator::report::{Diagnostic, Progress};

pub use archive::Archive;
pub use compile::for_host;
pub use install::{Installed, install};
pub use package::Package;
pub use platform::Platform;
pub use toolchain::ZIG_PACKAGES;

use files::Dist;
use toolchain::{Linker, Recipe, Toolchain};

#[derive(Debug)]
pub struct Options {
    pub platforms: Vec<Platform>,
    /// The gpg key to sign with.
    pub key: Option<String>,
    /// A mirror to add the release to.
    pub mirror: Option<PathBuf>,
    /// Whether Cargo keeps its progress to itself.
    pub quiet: bool,
}

#[derive(Debug)]
pub struct Released {
    pub dist: PathBuf,
    pub archives: Vec<Archive>,
}

/// Builds every platform and replaces the crate's `dist/`.
pub fn release(
    package: &Package,
    options: &Options,
    progress: &dyn Fn(Progress<'_>),
    warn: &dyn Fn(Diagnostic),
) -> Result<Released> {
    version::require_large_enough(package)?;
    let toolchain = Toolchain::probe(&package.folder)?;
    let recipes = toolchain.recipes(&options.platforms, options.key.is_some())?;
    let dist = Dist::open(&package.folder, &package.name)?;
    let licences = archive::licences(package)?;
    let mirrored = |archives: &[Archive]| match &options.mirror {
        Some(root) => mirror::additions(root, package, archives),
        None => Ok(Vec::new()),
    };
    // Trying the mirror and the key now finds a fault before the long builds, not after them.
    mirrored(&[])?;
    if let Some(key) = &options.key
        && !sign::sign(key, b"")?.suits_registry
    {
        let message = "the Terraform Registry takes only RSA and DSA keys, and this is neither";
        warn(Diagnostic::new("signing", message));
    }

    let mut archives = Vec::new();
    for (index, recipe) in recipes.iter().enumerate() {
        let platform = recipe.platform;
        announce(recipe, index, recipes.len(), progress, warn);
        let executable =
            compile::for_release(package, recipe, &toolchain.sysroot, options.quiet)
                .with_context(|| format!("cannot build {platform}, so nothing was released"))?;
        archives.push(Archive::pack(package, platform, executable, &licences)?);
    }

    let assets = archive::assets(package, &archives, options.key.as_deref())?;
    let additions = mirrored(&archives)?;
    dist.replace(&assets)?;
    for (path, bytes) in &additions {
        files::replace(path, bytes).context("`dist/` is complete, but the mirror is not")?;
    }
    Ok(Released {
        dist: dist.path,
        archives,
    })
}

/// Says what is about to be built, and what is unusual in how.
fn announce(
    recipe: &Recipe,
    done: usize,
    total: usize,
    progress: &dyn Fn(Progress<'_>),
    warn: &dyn Fn(Diagnostic),
) {
    let (platform, triple) = (recipe.platform, &recipe.triple);
    let mut line = format!("[{}/{total}] Building {platform} ({triple})", done + 1);
    if recipe.std_from_source {
        line += "\n  Its standard library is not installed, so that is built from source too.";
    }
    if matches!(recipe.linker, Linker::ZigWithStubs) {
        line += "\n  It needs no Apple SDK, so rustc's warning about `xcrun` does not matter.";
    }
    progress(Progress {
        line: &line,
        done,
        total,
    });
    match recipe.linker {
        Linker::StaticGlibc => {
            let message = "linking this machine's glibc, which may fail to look up host names on \
                other distributions";
            warn(Diagnostic::new("static-glibc", message).hint(format!(
                "to publish, link musl: `pip install {ZIG_PACKAGES}` and `rustup target add {}`",
                platform.triple
            )));
        }
        Linker::Zig | Linker::ZigWithStubs | Linker::Apple => {}
    }
}
