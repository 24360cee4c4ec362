//! Puts a provider where a client with no configuration looks for it.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use tfgen_generator::fail;

use super::{Package, Platform, compile, files};
use crate::dev::cli_config;

#[derive(Debug)]
pub struct Installed {
    /// The folder that clients search.
    pub plugins: PathBuf,
    /// The folder that holds the executable, which is also what `dev_overrides` takes.
    pub folder: PathBuf,
    /// Whether a different build of the same version was there, which lock files may remember.
    pub replaced: bool,
    /// The user's CLI configuration, if it stops clients from searching that folder.
    pub hidden_by: Option<PathBuf>,
}

/// Builds the provider for this machine, and installs it.
pub fn install(package: &Package, debug: bool, quiet: bool) -> Result<Installed> {
    let Some(plugins) = plugins_folder() else {
        fail!("no-home", "cannot find your home folder", "set HOME");
    };
    let executable = compile::for_host(package, debug, quiet)
        .context("cannot build the provider, so nothing was installed")?;
    let folder_of = |address: &str| {
        let version = plugins.join(address).join(&package.version);
        version.join(Platform::host_name())
    };
    let mut replaced = false;
    for address in package.addresses() {
        let path = folder_of(&address).join(package.executable(env::consts::EXE_SUFFIX));
        replaced |= fs::read(&path).is_ok_and(|old| old != executable);
        // A draft left beside the executable would change the hash that clients record.
        files::replace_via(&plugins, &path, &executable, 0o755)?;
    }
    Ok(Installed {
        folder: folder_of(&package.address),
        replaced,
        hidden_by: cli_config::user_file().filter(|file| {
            fs::read_to_string(file).is_ok_and(|text| hides(&text, &plugins.to_string_lossy()))
        }),
        plugins,
    })
}

/// A folder that both Terraform and OpenTofu search.
fn plugins_folder() -> Option<PathBuf> {
    let absolute = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|it| it.is_absolute())
    };
    let usual = cli_config::user_folder().filter(|it| it.is_absolute())?;
    // OpenTofu reads its settings and logins from the XDG folder only until the usual one exists.
    let uses_xdg = absolute("XDG_CONFIG_HOME").is_some_and(|it| it.join("opentofu").is_dir());
    if cfg!(target_os = "linux") && uses_xdg && !usual.exists() {
        let data = absolute("XDG_DATA_HOME").unwrap_or(usual.with_file_name(".local/share"));
        return Some(data.join("terraform/plugins"));
    }
    Some(usual.join("plugins"))
}

/// A `provider_installation` block turns off every folder that it does not name.
fn hides(config: &str, plugins: &str) -> bool {
    let lines = || {
        let lines = config.lines().map(str::trim_start);
        lines.filter(|line| !line.starts_with('#') && !line.starts_with("//"))
    };
    let quoted = serde_json::json!(plugins).to_string();
    lines().any(|line| line.contains("provider_installation"))
        && !lines().any(|line| line.contains(&quoted))
}
