//! The GitHub workflows: tfgen's own, and those of a generated crate.

use std::fs;

use super::fixture::{LOCAL, Provider};
use crate::support::{conda_tool, exits, repository, tfgen_binary};

#[test]
fn workflows_pass_actionlint() {
    let (Some(actionlint), Some(shellcheck)) = (
        conda_tool("actionlint=1.7.12", "actionlint"),
        conda_tool("shellcheck", "shellcheck"),
    ) else {
        return;
    };
    let provider = Provider::new(LOCAL);
    let mut lint = provider.command(actionlint);
    lint.arg("-shellcheck").arg(shellcheck);
    lint.args(
        ["check", "release", "update"].map(|name| format!("crate/.github/workflows/{name}.yml")),
    );
    let own =
        ["ci", "release"].map(|name| repository().join(format!(".github/workflows/{name}.yml")));
    exits(0, lint.args(own));
}

#[test]
fn the_release_workflow_installs_the_tested_toolchain() {
    let provider = Provider::new(LOCAL);
    let workflow = fs::read_to_string(provider.path("crate/.github/workflows/release.yml"));
    assert!(workflow.unwrap().contains(tfgen::release::ZIG_PACKAGES));
}

#[cfg(target_os = "linux")]
#[test]
fn the_workflows_install_a_released_tfgen_if_its_checksum_is_right() {
    let provider = Provider::new(LOCAL);
    let tag = concat!("v", env!("CARGO_PKG_VERSION"));
    let release = provider.path(&format!("tfgen/releases/download/{tag}"));
    let mut pack = std::process::Command::new(repository().join("scripts/package-tfgen.sh"));
    let archive = exits(0, pack.arg(release).arg(tfgen_binary())).stdout;

    let action = fs::read(provider.path("crate/.github/actions/install-tfgen/action.yml"));
    let action = tfgen_generator::document::parse(&action.unwrap())
        .unwrap()
        .tree;
    let install = |status, home: &str| {
        let (home, mut bash) = (provider.path(home), std::process::Command::new("bash"));
        fs::create_dir(&home).unwrap();
        // With another home, rustup would not find its toolchain.
        let rustup = std::env::home_dir().unwrap().join(".rustup");
        bash.env(
            "RUSTUP_HOME",
            std::env::var_os("RUSTUP_HOME").unwrap_or(rustup.into()),
        );
        bash.args(["-ec", action["runs"]["steps"][1]["run"].as_str().unwrap()])
            .env(
                "REPOSITORY",
                reqwest::Url::from_file_path(provider.path("tfgen.git"))
                    .unwrap()
                    .as_str(),
            )
            .env("REVISION", tag)
            .env("GITHUB_PATH", "path")
            .env("HOME", &home);
        exits(status, bash.current_dir(&home));
        home.join(".tfgen/bin/tfgen").exists()
    };
    assert!(install(0, "first"));
    fs::write(archive.trim(), "something else").unwrap();
    assert!(!install(1, "second"));
}
