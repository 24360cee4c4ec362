//! Runs Cargo. Its progress and its complaints go straight to the user.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::{Value as Json, json};
use tfgen_generator::fail;

use super::frameworks;
use super::package::{Package, program};
use super::toolchain::{Linker, Recipe};

/// Builds the executable for this machine, just as `cargo build` does.
pub fn for_host(package: &Package, debug: bool, quiet: bool) -> Result<Vec<u8>> {
    let mut cargo = program(&package.folder, "cargo");
    cargo.arg("build").args((!debug).then_some("--release"));
    run(cargo, package, quiet)
}

/// Builds the executable of one archive.
pub fn for_release(
    package: &Package,
    recipe: &Recipe,
    sysroot: &Path,
    quiet: bool,
) -> Result<Vec<u8>> {
    let mut cargo = program(&package.folder, "cargo");
    cargo.arg(match recipe.linker {
        Linker::Zig | Linker::ZigWithStubs => "zigbuild",
        Linker::Apple | Linker::StaticGlibc => "build",
    });
    cargo.args(["--release", "--target", &recipe.triple]);

    let mut flags = hide_paths(package, sysroot);
    match recipe.linker {
        Linker::ZigWithStubs => {
            let stubs = frameworks::write_stubs(package, &recipe.triple)?;
            flags.push(format!("-Lframework={}", stubs.display()));
        }
        Linker::StaticGlibc => flags.push("-Ctarget-feature=+crt-static".into()),
        Linker::Zig | Linker::Apple => {}
    }
    if recipe.std_from_source {
        // Build scripts watch the variable, so sharing a folder would rebuild everything each time.
        let folder = package.target_folder.join("tfgen/std-from-source");
        cargo.env("RUSTC_BOOTSTRAP", "1");
        cargo.args(["-Zbuild-std=std,panic_unwind", "--target-dir"]);
        cargo.arg(folder);
        if recipe.platform.os == "linux" {
            // Only a packaged standard library brings musl with it. Here zig supplies that.
            flags.push("-Clink-self-contained=no".into());
        }
    }
    add_flags(&mut cargo, &recipe.triple, flags);
    if env::var_os("SOURCE_DATE_EPOCH").is_none() {
        // A Windows executable records when it was linked.
        cargo.env("SOURCE_DATE_EPOCH", "0");
    }
    run(cargo, package, quiet)
}

/// Keeps this machine's folders out of the executable. Cargo makes the crate's own paths relative.
fn hide_paths(package: &Package, sysroot: &Path) -> Vec<String> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let folders = [
        (cargo_home.as_deref(), "/cargo"),
        (Some(sysroot), "/rust"),
        (Some(&package.target_folder), "/target"),
    ];
    let flag = |from: &Path, to| format!("--remap-path-prefix={}={to}", from.display());
    folders
        .into_iter()
        .filter_map(|(from, to)| Some(flag(from?, to)))
        .collect()
}

/// Adds to the user's flags. Cargo reads only the first source of flags that is set.
fn add_flags(cargo: &mut Command, triple: &str, flags: Vec<String>) {
    const SEPARATOR: &str = "\x1f";
    let encoded = env::var("CARGO_ENCODED_RUSTFLAGS").or_else(|_| {
        env::var("RUSTFLAGS").map(|it| Vec::from_iter(it.split_whitespace()).join(SEPARATOR))
    });
    match encoded {
        Ok(own) => {
            let all = [own, flags.join(SEPARATOR)].join(SEPARATOR);
            cargo.env("CARGO_ENCODED_RUSTFLAGS", all.trim_start_matches(SEPARATOR))
        }
        Err(_) => cargo.arg(format!(
            "--config=target.{triple}.rustflags={}",
            json!(flags)
        )),
    };
}

/// Runs a build, and reads the executable that it made.
fn run(mut cargo: Command, package: &Package, quiet: bool) -> Result<Vec<u8>> {
    cargo
        .args(["--bin", &package.name])
        .arg("--message-format=json-render-diagnostics")
        .args(quiet.then_some("--quiet"))
        .stderr(Stdio::inherit());
    let output = cargo.output().context("cannot run `cargo`")?;
    if !output.status.success() {
        fail!("cargo", "Cargo failed, for the reason above");
    }
    let messages = String::from_utf8_lossy(&output.stdout);
    let executable = messages
        .lines()
        .rev()
        .filter_map(|line| line.parse::<Json>().ok())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("Cargo named no executable")?;
    fs::read(&executable).with_context(|| format!("cannot read `{}`", executable.display()))
}
