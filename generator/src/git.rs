//! What a crate's repository remembers: its releases, and its files as they were.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::fail;
use crate::report::Diagnostic;

/// A file of `folder` as it was at a revision, or `None` if that has no such file.
pub fn file_at(folder: &Path, revision: &str, name: &str) -> Result<Option<Vec<u8>>> {
    let commit = format!("{revision}^{{commit}}");
    let found = run(
        folder,
        &["rev-parse", "--verify", "--end-of-options", &commit],
    )?;
    let commit = match found {
        Ok(commit) => String::from_utf8_lossy(&commit).trim().to_owned(),
        Err(complaint) => {
            let error = Diagnostic::new("revision", format!("git finds no revision `{revision}`"));
            let hint = "`git tag` lists the releases; a shallow clone needs `git fetch --tags --unshallow`";
            bail!(error.details(complaint).hint(hint));
        }
    };
    Ok(run(folder, &["cat-file", "blob", &format!("{commit}:./{name}")])?.ok())
}

/// The tags in the history of the present commit. Outside a repository, or without git, there are none.
pub fn tags(folder: &Path) -> Vec<String> {
    let listed = run(folder, &["tag", "--list", "--merged", "HEAD"]);
    let listed = listed.ok().and_then(Result::ok).unwrap_or_default();
    (String::from_utf8_lossy(&listed).lines().map(str::to_owned)).collect()
}

/// Whether `folder` is the top of its repository.
pub fn is_top(folder: &Path) -> bool {
    let prefix = run(folder, &["rev-parse", "--show-prefix"]);
    matches!(prefix, Ok(Ok(prefix)) if prefix.trim_ascii().is_empty())
}

/// What git printed, or else what it complained of.
fn run(folder: &Path, arguments: &[&str]) -> Result<Result<Vec<u8>, String>> {
    let output = match Command::new("git")
        .arg("-C")
        .arg(folder)
        .args(arguments)
        .output()
    {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fail!("missing-tool", "`git` is not on PATH")
        }
        result => result.context("cannot run `git`")?,
    };
    Ok(match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr)
            .trim_end()
            .to_owned()),
    })
}
