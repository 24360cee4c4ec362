//! Where each file's copy goes in a crate's `spec/`, so that references still lead to it.

use std::fmt;
use std::iter::repeat;
use std::sync::Arc;

use reqwest::Url;

use super::{Files, Parsed, percent_decode};
use crate::source::Source;

/// The folder, beside the entry file, that holds copies of files named by an absolute address.
const EXTERNAL: &str = "external";

#[derive(Clone)]
pub struct File {
    /// Relative, with `/` between its parts, and never `..`.
    pub path: String,
    pub source: Arc<Source>,
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)
    }
}

impl Files {
    /// The files with paths that keep their relative positions and stay below one folder.
    pub fn copies(&self) -> Vec<File> {
        let climbs = |file: &Parsed| file.copy.iter().take_while(|part| *part == "..").count();
        let depth = self.0.iter().map(climbs).max().unwrap_or(0);
        let above = folders_above(&self.0[0].url, depth);
        let placed = |file: &Parsed| {
            let parts = [&above[..depth - climbs(file)], &file.copy[climbs(file)..]].concat();
            File {
                path: parts.join("/"),
                source: Arc::clone(&file.source),
            }
        };
        self.0.iter().map(placed).collect()
    }
}

/// The names of the `count` folders that hold a file, outermost first.
fn folders_above(url: &Url, count: usize) -> Vec<String> {
    let segments = url.path_segments().into_iter().flatten();
    let names = segments.rev().skip(1).map(percent_decode);
    let mut names: Vec<_> = names.chain(repeat("api".into())).take(count).collect();
    names.reverse();
    names
}

/// The place of the entry file's copy. A URL often has no file name worth keeping.
pub(super) fn of_entry(url: &Url, bytes: &[u8]) -> Vec<String> {
    let last_segment = url.path().rsplit('/').next().unwrap_or_default();
    let name = portable(&percent_decode(last_segment));
    let has_ending = [".json", ".yaml", ".yml"]
        .iter()
        .any(|it| name.ends_with(it));
    if url.scheme() == "file" || has_ending {
        vec![name]
    } else if bytes.trim_ascii_start().starts_with(b"{") {
        vec!["openapi.json".into()]
    } else {
        vec!["openapi.yaml".into()]
    }
}

/// The place of the copy of the file at `url`, which `reference` in `from` names.
pub(super) fn of_reference(from: &Parsed, reference: &str, url: &Url) -> Vec<String> {
    let is_absolute = reference.starts_with('/') || Url::parse(reference).is_ok();
    let (mut parts, path) = if is_absolute {
        (vec![EXTERNAL.into(), host_folder(url)], url.path())
    } else {
        (from.copy[..from.copy.len() - 1].to_vec(), reference)
    };
    for part in path.split('/').map(percent_decode) {
        match part.as_str() {
            "" | "." => {}
            ".." => {
                if parts.pop_if(|last| last != "..").is_none() {
                    parts.push(part);
                }
            }
            _ => parts.push(portable(&part)),
        }
    }
    parts
}

fn host_folder(url: &Url) -> String {
    let host = url.host_str().unwrap_or("local");
    match url.port() {
        Some(port) => portable(&format!("{host}_{port}")),
        None => portable(host),
    }
}

/// One part of a path that is valid on every system.
fn portable(name: &str) -> String {
    name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_")
}
