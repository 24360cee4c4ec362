//! Small descriptions, one for each oddity, each with a snapshot of all that is inferred.
//!
//! `INSTA_UPDATE=always` rewrites the snapshots.

mod attributes;
mod behaviour;
mod changes;
mod composition;
mod families;
mod identities;
mod lists_of_one;
mod modes;
mod mutation;
mod names;
mod others;
mod requests;
mod resources;
mod searches;
mod secrets;
mod security;
pub(crate) mod shorthand;
mod snapshot;
mod stated;
mod values;

use serde_json::Value;
use tfgen_runtime::rest::RestProvider;

use super::{Inferred, Options};
use crate::document;
use crate::report::Report;
use crate::source::Source;
use crate::spec::{self, LoadOptions};

/// [`check_document`] for a description written in [`shorthand`].
#[track_caller]
fn check(description: &str) -> String {
    check_document(&shorthand::expand(description).to_string())
}

/// What a snapshot says of the first attribute, or other key of a type, at `path`.
#[track_caller]
fn line<'s>(snapshot: &'s str, path: &str) -> &'s str {
    let start = format!("{path}: ");
    let mut lines = snapshot.lines();
    let found = lines.find_map(|it| it.trim_start().strip_prefix(&start));
    found.unwrap_or_else(|| panic!("no `{path}` in:\n{snapshot}"))
}

/// Asserts, for each path, whether its [`line`] has `mark`.
#[track_caller]
fn assert_marks(snapshot: &str, mark: &str, with: &str, without: &str) {
    for (paths, expected) in [(with, true), (without, false)] {
        for path in paths.split_whitespace() {
            let has_mark = line(snapshot, path).contains(mark);
            assert_eq!(has_mark, expected, "`{mark}` on `{path}` in:\n{snapshot}");
        }
    }
}

/// The [`snapshot`] of a description. The runtime must accept its model, and the models of seeded
/// mutations of it.
#[track_caller]
pub(crate) fn check_document(document: &str) -> String {
    let (inferred, report) = infer(document.as_bytes(), &Options::default()).unwrap();
    let snapshot = snapshot::of(&inferred, &report);
    assert_valid(inferred, document);
    let tree: Value = crate::document::parse(document.as_bytes()).unwrap().tree;
    for mutant in mutation::mutants(&tree) {
        let mutant = mutant.to_string();
        if let Ok((inferred, report)) = infer(mutant.as_bytes(), &Options::default()) {
            assert!(
                report.is_empty() || report.to_string().contains("api.yaml:"),
                "{mutant}"
            );
            assert_valid(inferred, &mutant);
        }
    }
    snapshot
}

pub(crate) fn infer(bytes: &[u8], options: &Options) -> anyhow::Result<(Inferred, Report)> {
    let (source, mut report) = (Source::new("api.yaml", bytes.to_vec()), Report::default());
    let document = source.parse()?;
    let description = spec::load_parsed(
        "api.yaml",
        source,
        document,
        &LoadOptions::default(),
        &mut report,
    )?;
    Ok((
        super::provider(&[&description.api], options, &mut report)?,
        report,
    ))
}

#[track_caller]
fn assert_valid(inferred: Inferred, document: &str) {
    let problems = RestProvider::from_model(inferred.model, "0.1.0").check();
    assert!(problems.is_empty(), "{problems:?} from {document}");
}
