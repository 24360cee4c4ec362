//! The reader: from a description's files to an [`Api`].
//!
//! `overlay` edits the description, `files` fetches what it refers to, `normalise` rewrites each
//! operation and schema in OpenAPI 3.0's terms, and `lower` takes operations through `openapiv3`
//! one at a time, so that a flaw costs only the operation that has it.

mod api;
mod dialect;
mod files;
mod lower;
mod node;
mod normalise;
mod overlay;
mod schema;
mod slips;
mod spelling;
mod template;
#[cfg(test)]
mod tests;
mod truncation;

use std::sync::Arc;

use anyhow::Result;

pub use api::*;
pub use files::{File, LoadOptions};
pub use schema::*;
pub use spelling::{FieldEncoding, Spelling, Style};

use crate::document::Document;
use crate::report::Report;
use crate::source::Source;
use dialect::Dialect;
use files::Files;

#[derive(Debug)]
pub struct Description {
    pub api: Api,
    /// The entry file, then every file that it refers to. Written under one folder and loaded from
    /// there, with that folder as `root`, they give the same API with no network and no flags.
    pub files: Vec<File>,
    /// The overlays, in order, each under its file name.
    pub overlays: Vec<File>,
}

/// Reads the description at a path or an http(s) URL.
pub fn load(location: &str, options: &LoadOptions, report: &mut Report) -> Result<Description> {
    let source = Source::read(location)?;
    let document = source.parse()?;
    load_parsed(location, source, document, options, report)
}

/// [`load`], for a caller that has already parsed the file to see what kind it is.
pub fn load_parsed(
    location: &str,
    source: Arc<Source>,
    document: Document,
    options: &LoadOptions,
    report: &mut Report,
) -> Result<Description> {
    let dialect = Dialect::of(&source.name, &document.tree)?;
    let mut tree = slips::mended(&source, document, report);
    let mut overlays = Vec::new();
    for path in &options.overlays {
        let source = Source::read(&path.to_string_lossy())?;
        overlay::apply(&source, &mut tree, report)?;
        let name = path.file_name().unwrap_or_default();
        overlays.push(File {
            path: name.to_string_lossy().into_owned(),
            source,
        });
    }
    truncation::refuse(&source, &tree)?;
    let files = Files::gather(location, source, tree, options, report)?;
    Ok(Description {
        api: lower::api(&files, dialect, report)?,
        files: files.copies(),
        overlays,
    })
}
