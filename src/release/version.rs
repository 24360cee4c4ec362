//! Holds a release's version to what has changed since the last one, since users' constraints rely on it.

use anyhow::{Result, bail};
use semver::Version;
use tfgen_generator::git;
use tfgen_generator::lock::{self, Diff, Impact, Lock};
use tfgen_generator::report::Diagnostic;

use super::Package;

/// A tag of this very version counts too: nothing may have changed since. So does every one with its
/// major version, since the last may be a tag whose own release was refused.
pub fn require_large_enough(package: &Package) -> Result<()> {
    let (folder, version) = (&package.folder, Version::parse(&package.version)?);
    let mut tags = releases(package, &version);
    let Some(now) = Lock::read(folder)?.filter(|_| !tags.is_empty()) else {
        return Ok(());
    };
    tags.retain(|it| it.0 == version || it.0.pre.is_empty());
    tags.sort_by(|a, b| b.cmp(a));
    let previous = tags.iter().map(|it| &it.0).find(|it| **it != version);
    let counts = |it: &Version| {
        *it == version || Some(it) == previous || (it.major == version.major && *it < version)
    };
    for (last, tag) in tags.iter().filter(|it| counts(&it.0)) {
        let Some(then) = Lock::read_at(folder, tag)? else {
            continue;
        };
        let diff = lock::since(&then, &now.model, &now.address);
        let least = least_after(last, &diff);
        if Version::new(version.major, version.minor, version.patch) < least
            && !diff.changes.is_empty()
        {
            let message =
                format!("the version {version} is too small for what has changed since {tag}");
            let hint = format!(
                "set `version` in Cargo.toml to {least} or more; `tfgen diff --since {tag}` lists the changes"
            );
            bail!(Diagnostic::new("crate-version", message).hint(hint));
        }
    }
    Ok(())
}

/// The tags that are versions of this crate. A repository that holds more has versions of its own.
fn releases(package: &Package, version: &Version) -> Vec<(Version, String)> {
    let folder = &package.folder;
    let parse = |tag: String| {
        Some((
            Version::parse(tag.strip_prefix('v').unwrap_or(&tag)).ok()?,
            tag,
        ))
    };
    let mut all = Vec::from_iter(git::tags(folder).into_iter().filter_map(parse));
    if !all.is_empty() && !git::is_top(folder) {
        all.retain(|(tagged, tag)| {
            tagged == version || version_at(package, tag).as_ref() == Some(tagged)
        });
    }
    all
}

fn version_at(package: &Package, tag: &str) -> Option<Version> {
    let manifest = git::file_at(&package.folder, tag, "Cargo.toml").ok()??;
    let manifest: toml::Table = str::from_utf8(&manifest).ok()?.parse().ok()?;
    manifest
        .get("package")?
        .get("version")?
        .as_str()?
        .parse()
        .ok()
}

/// Before 1.0.0 each change counts for one place less, as semantic versioning is practised.
fn least_after(last: &Version, diff: &Diff) -> Version {
    let (major, minor, patch) = (last.major, last.minor, last.patch);
    match (diff.impact(), major) {
        (Some(Impact::Breaking), 1..) => Version::new(major.saturating_add(1), 0, 0),
        (Some(Impact::Breaking), 0) | (Some(Impact::Added), 1..) => {
            Version::new(major, minor.saturating_add(1), 0)
        }
        _ => Version::new(major, minor, patch.saturating_add(1)),
    }
}
