//! The GitHub workflows: tfgen's own, and those of a generated crate.

use std::fs;

use super::fixture::{LOCAL, Provider};
use crate::support::{conda_tool, exits, repository};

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
    exits(0, lint.arg(repository().join(".github/workflows/ci.yml")));
}

#[test]
fn the_release_workflow_installs_the_tested_toolchain() {
    let provider = Provider::new(LOCAL);
    let workflow = fs::read_to_string(provider.path("crate/.github/workflows/release.yml"));
    assert!(workflow.unwrap().contains(tfgen::release::ZIG_PACKAGES));
}
