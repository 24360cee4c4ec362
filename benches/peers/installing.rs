//! What `cargo install` costs, beside the first release.

use std::path::Path;
use std::process::Command;

use crate::builds::cargo;
use crate::measure::{Comparison, Cost, cost};
use crate::support::repository;

const FIRST_RELEASE: &str = "7fe20c8";

pub fn compare() {
    let old = tempfile::tempdir().unwrap();
    let git = || Command::new("git");
    cost(
        git()
            .args(["clone", "--quiet"])
            .args([repository(), old.path()]),
    );
    cost(
        git()
            .args(["checkout", "--quiet", FIRST_RELEASE])
            .current_dir(&old),
    );
    let comparison = Comparison {
        subject: "`cargo install`",
        peer: FIRST_RELEASE,
        costs: [repository(), old.path()].map(install),
    };
    comparison
        .cpu("processor time", 0.6)
        .time("wall time", f64::INFINITY);
}

fn install(checkout: &Path) -> Cost {
    let folder = tempfile::tempdir().unwrap();
    cost(cargo(&["fetch"]).current_dir(checkout));
    let mut install = cargo(&["install", "--path", "."]);
    install.arg("--root").arg(folder.path());
    cost(
        install
            .arg("--target-dir")
            .arg(folder.path().join("target"))
            .current_dir(checkout),
    )
}
