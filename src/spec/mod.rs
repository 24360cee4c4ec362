//! The reader: from a description's files to an [`Api`].
//!
//! `files` fetches and parses the description and what it refers to, `overlay` edits it, `normalise` rewrites each
//! operation and schema in OpenAPI 3.0's terms, and `lower` takes operations through `openapiv3` one at a time, so that
//! a flaw costs only the operation that has it.

mod api;
mod files;
mod lower;
mod node;
mod normalise;
mod overlay;
mod schema;
mod template;
#[cfg(test)]
mod tests;
mod truncation;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::Value;

pub use api::*;
pub use files::{is_url, read};
pub use schema::*;

use crate::document;
use crate::report::{Report, Source};
use files::Files;

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// OpenAPI Overlay files, applied in order.
    pub overlays: Vec<PathBuf>,
    /// Follow a `$ref` to the network (`--allow-remote-refs`).
    pub allow_remote_refs: bool,
    /// Follow a `$ref` out of the folder tree (`--allow-outside-refs`).
    pub allow_outside_refs: bool,
    /// The folder tree that a `$ref` may reach, if it is wider than the description's own folder: a crate's `spec/`.
    pub root: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Description {
    pub api: Api,
    /// The entry file, then every file that it refers to. Written under one folder and loaded from there, with that
    /// folder as `root`, they give the same API with no network and no flags.
    pub files: Vec<File>,
    /// The overlays, in order, each under its file name.
    pub overlays: Vec<File>,
}

#[derive(Clone)]
pub struct File {
    /// Relative, with `/` between its parts, and never `..`.
    pub path: String,
    pub source: Arc<Source>,
}

impl std::fmt::Debug for File {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.path)
    }
}

/// Reads the description at a path or an http(s) URL.
pub fn load(location: &str, options: &LoadOptions, report: &mut Report) -> Result<Description> {
    let source = read(location)?;
    let document = parse(&source)?;
    load_parsed(location, source, document, options, report)
}

/// Parses a file, naming it in the error.
pub fn parse(source: &Source) -> Result<document::Document> {
    document::parse(&source.bytes).map_err(|error| anyhow::anyhow!("{}:{error}", source.name))
}

/// [`load`], for a caller that has already used [`read`] and [`parse`] to see what kind of file it is.
pub fn load_parsed(
    location: &str,
    source: Arc<Source>,
    mut document: document::Document,
    options: &LoadOptions,
    report: &mut Report,
) -> Result<Description> {
    let swagger = is_swagger(&source.name, &document.tree)?;
    let mut overlays = Vec::new();
    for path in &options.overlays {
        let source = read(&path.to_string_lossy())?;
        overlay::apply(&source, &mut document.tree, report)?;
        let name = Path::new(path).file_name().unwrap_or_default();
        overlays.push(File {
            path: name.to_string_lossy().into_owned(),
            source,
        });
    }
    truncation::refuse(&source, &document.tree)?;
    let files = Files::gather(location, source, document, options, report)?;
    let api = lower::api(&files, swagger, report)?;
    Ok(Description {
        api,
        files: files.saved(),
        overlays,
    })
}

/// Whether the description is Swagger 2.0 rather than OpenAPI 3. Anything else is an error that says what it is.
fn is_swagger(name: &str, tree: &Value) -> Result<bool> {
    let version = ["openapi", "swagger", "swaggerVersion"]
        .iter()
        .find_map(|key| node::text(tree.get(key)?));
    let has = |key| tree.get(key).is_some();
    match version
        .as_deref()
        .map(|version| (version, version.trim().split('.').next()))
    {
        _ if has("tfgen") => {
            bail!("{name}: this is a tfgen.yaml, where an OpenAPI description is wanted")
        }
        Some((_, Some("2"))) => Ok(true),
        Some((_, Some("3"))) => Ok(false),
        Some((version, _)) => bail!(
            "{name}: version `{}` is not supported; tfgen reads Swagger 2.0 and OpenAPI 3.0 to 3.2",
            crate::report::printable(version)
        ),
        None if tree.pointer("/info/_postman_id").is_some()
            || (has("item") && has("info"))
            || has("collection") =>
        {
            bail!(
                "{name}: this is a Postman collection, not an OpenAPI description; convert it to OpenAPI first"
            )
        }
        None if tree.as_str().is_some_and(|text| text.contains("git-lfs")) => {
            bail!("{name}: this is a Git LFS pointer; fetch the file with `git lfs pull`")
        }
        None if has("asyncapi") => {
            bail!("{name}: this is an AsyncAPI document; tfgen reads OpenAPI")
        }
        None if has("overlay") => {
            bail!("{name}: this is an overlay; give it with `--overlay`, beside the description")
        }
        None => bail!(
            "{name}: this is not an OpenAPI description: it has no `openapi` or `swagger` key at the top"
        ),
    }
}
