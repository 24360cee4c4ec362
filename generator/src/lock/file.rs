//! Reads a lock.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use semver::Version;
use serde::Deserialize;
use serde_json::Value as Json;
use tfgen_runtime::rest::model::Model;

use super::digest::Digests;
use crate::report::Diagnostic;
use crate::source::Source;
use crate::{config, fail, git};

pub const FILE_NAME: &str = "tfgen.lock";
pub(super) const FORMAT_VERSION: u64 = 1;
pub(super) const GENERATOR: &str = env!("CARGO_PKG_VERSION");
/// The lock's own keys, which stand beside the model's.
const OWN_KEYS: [&str; 6] = ["generator", "source", "names", "renamed", "inputs", "files"];

#[derive(Debug, Deserialize)]
pub struct Lock {
    #[serde(skip)]
    pub model: Model,
    #[serde(rename = "source")]
    pub address: String,
    /// The name that inference gave each type, by the key that says what the type is.
    pub names: BTreeMap<String, String>,
    /// The name that inference gave to what `tfgen.yaml` renames, by JSON pointer. The released
    /// tfgen did not write it.
    pub renamed: Option<BTreeMap<String, String>>,
    /// Digests of the files that were taken in, as they were then. The user may edit these.
    pub inputs: Digests,
    /// Digests of the files that tfgen owns.
    pub files: Digests,
}

impl Lock {
    /// The lock of the crate in `folder`, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(None);
        }
        Self::parse(&Source::read(&path.to_string_lossy())?).map(Some)
    }

    /// The same, as it was at a git revision.
    pub fn read_at(folder: &Path, revision: &str) -> Result<Option<Self>> {
        let bytes = git::file_at(folder, revision, FILE_NAME)?;
        let source = bytes.map(|it| Source::new(format!("{revision}:{FILE_NAME}"), it));
        source.as_ref().map(Self::parse).transpose()
    }

    fn parse(source: &Arc<Source>) -> Result<Self> {
        let damaged = |error| damaged(source, error);
        let tree = source.parse().map_err(|it| damaged(it.into()))?.tree;
        refuse_newer(&source.name, &tree)?;
        Ok(Self::from_tree(source, tree).map_err(damaged)?)
    }

    fn from_tree(source: &Arc<Source>, mut tree: Json) -> Result<Self> {
        tree["tfgen"].as_u64().context("it states no format")?;
        let mut take = |key| tree.as_object_mut()?.shift_remove(key);
        let own: Json = OWN_KEYS
            .iter()
            .filter_map(|&key| Some((key, take(key)?)))
            .collect();
        let lock = Self::deserialize(own)?;
        Ok(Self {
            model: config::from_tree(source.clone(), tree)?,
            ..lock
        })
    }
}

fn refuse_newer(name: &str, tree: &Json) -> Result<()> {
    let generator = tree["generator"].as_str().unwrap_or("a later version");
    let format = tree["tfgen"].as_u64().unwrap_or(FORMAT_VERSION);
    let is_later = match [generator, GENERATOR].map(Version::parse) {
        [Ok(theirs), Ok(ours)] => theirs.cmp_precedence(&ours).is_gt(),
        _ => false,
    };
    if format > FORMAT_VERSION || is_later {
        fail!(
            "newer-format",
            "{name} was written by a newer tfgen ({generator}, lock format {format}), and this is \
             {GENERATOR}",
            "upgrade tfgen"
        );
    }
    Ok(())
}

/// Nobody edits a lock, so whatever is wrong with one has the same remedy.
fn damaged(source: &Source, cause: anyhow::Error) -> Diagnostic {
    let cause = Diagnostic::from(cause);
    let message = format!("{} is damaged: {}", source.name, cause.message);
    let mut error = Diagnostic::new("damaged-lock", message);
    error.place = cause.place;
    error.hint("restore it from version control")
}
