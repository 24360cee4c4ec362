//! A description's files: the entry file and all that it refers to, each parsed once.

mod copies;
mod gather;

use std::collections::HashMap;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use reqwest::Url;
use serde_json::Value;

pub use copies::File;
pub use gather::LoadOptions;

use crate::source::Source;

/// The entry file first.
pub(super) struct Files(pub Vec<Parsed>);

pub(super) struct Parsed {
    pub source: Arc<Source>,
    pub tree: Value,
    url: Url,
    /// Where its copy goes, relative to the entry file's folder. It may start with `..`.
    copy: Vec<String>,
    /// The file part of each `$ref` in it, and the index of that file.
    pub targets: HashMap<String, Result<usize, Failure>>,
}

/// Why a referenced file was not read. It matters only if an operation needs the reference.
#[derive(Clone, Debug)]
pub(super) enum Failure {
    /// It needs a flag. Going on would quietly give a poorer provider, so this stops the run.
    Refused(String),
    Broken(String),
}

pub(super) fn percent_decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
