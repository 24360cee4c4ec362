//! Corrections that are written once and hold in many places.
//!
//! Each becomes ordinary entries in the file's tree, under which the entries that the user wrote
//! for one type still come first. A glob comes before a schema, then comes `learned.yaml`, and
//! `x-tfgen` comes last.

mod annotations;
mod globs;
mod learned;
mod schemas;
mod sources;
mod spread;

use tfgen_runtime::rest::model::Model;

pub use annotations::{Annotation, Subject};
pub use schemas::SchemaUse;
pub use spread::underlay;

use super::file::Config;
use crate::report::{Diagnostic, Report};
use spread::Spread;

/// Spells out in `config.tree` what its globs, its `schemas` and its resources say of the types in
/// `inferred`. `locked` is the last version, whose attributes can still be ignored.
pub fn expand(
    config: &mut Config,
    inferred: &Model,
    locked: Option<&Model>,
    uses: &[SchemaUse],
    annotated: &[Annotation],
    report: &mut Report,
) -> Result<(), Diagnostic> {
    let facts = config.learned.clone();
    let mut spread = Spread::new(config, inferred, locked);
    globs::expand(&mut spread);
    schemas::expand(&mut spread, uses);
    sources::expand(&mut spread);
    let changes = facts.map(|it| learned::expand(&mut spread, &it, report));
    annotations::expand(&mut spread, annotated);
    learned::add_changes(&mut spread, changes.unwrap_or_default());
    Diagnostic::refuse(spread.errors)
}
