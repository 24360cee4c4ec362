//! Fetches a description and the files that it refers to, within the limits that the user has set.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use indexmap::IndexSet;
use reqwest::Url;
use serde_json::Value;

use super::{File, LoadOptions};
use crate::document::{self, Document, MAX_BYTES};
use crate::report::{Place, Report, Source};

const MAX_FILES: usize = 20_000;
/// The folder, beside the entry file, that holds copies of files named by an absolute address.
const COPIES: &str = "external";

pub fn is_url(location: &str) -> bool {
    let scheme = location
        .split_once("://")
        .map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https"))
}

/// Reads a file or an http(s) URL, up to the size limit.
pub fn read(location: &str) -> Result<Arc<Source>> {
    if is_url(location) {
        download(&Url::parse(location).context("the URL is not valid")?)
    } else {
        read_file(Path::new(location), location)
    }
}

fn read_file(path: &Path, name: &str) -> Result<Arc<Source>> {
    let bytes = || {
        if path.is_dir() {
            bail!("it is a folder; name the file in it");
        }
        let file = std::fs::File::open(path)?;
        let size = file.metadata()?.len();
        read_bounded(file, size)
    };
    Ok(Source::new(
        name,
        bytes().with_context(|| format!("cannot read `{name}`"))?,
    ))
}

fn download(url: &Url) -> Result<Arc<Source>> {
    // Credentials and the query may be secret, and the name appears in messages.
    let name = format!("{}{}", url.origin().ascii_serialization(), url.path());
    let bytes = || {
        let response = reqwest::blocking::Client::builder()
            .user_agent(concat!("tfgen/", env!("CARGO_PKG_VERSION")))
            .timeout(Duration::from_secs(120))
            .build()?
            .get(url.clone())
            .header(
                "Accept",
                "application/json, application/yaml;q=0.9, */*;q=0.5",
            )
            .send()
            .map_err(reqwest::Error::without_url)?;
        match response.status() {
            status if status.is_success() => {}
            status if matches!(status.as_u16(), 401 | 403) => {
                bail!(
                    "the server answered {status}; download it with your credentials and give tfgen the file"
                )
            }
            status => bail!("the server answered {status}"),
        }
        let size = response.content_length().unwrap_or(0);
        read_bounded(response, size)
    };
    let bytes = bytes().with_context(|| format!("cannot fetch `{name}`"))?;
    Ok(Source::new(name, bytes))
}

fn read_bounded(reader: impl Read, size: u64) -> Result<Vec<u8>> {
    if size <= MAX_BYTES {
        let mut bytes = Vec::with_capacity(size as usize);
        if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MAX_BYTES {
            return Ok(bytes);
        }
    }
    bail!(document::too_large())
}

/// Why a referenced file was not read. It matters only if an operation needs the reference.
#[derive(Clone, Debug)]
pub(super) enum Failure {
    /// It needs a flag. Going on would quietly give a poorer provider, so this stops the run.
    Refused(String),
    Broken(String),
}

pub(super) struct Parsed {
    pub source: Arc<Source>,
    pub tree: Value,
    url: Url,
    /// Where its copy goes, relative to the entry file's folder. It may start with `..`.
    saved: Vec<String>,
    /// The file part of each `$ref` in it, and the index of that file.
    pub targets: HashMap<String, Result<usize, Failure>>,
}

/// The entry file first.
pub(super) struct Files(pub Vec<Parsed>);

impl Files {
    pub fn gather(
        location: &str,
        source: Arc<Source>,
        document: Document,
        options: &LoadOptions,
        report: &mut Report,
    ) -> Result<Self> {
        let url = if is_url(location) {
            Url::parse(location)?
        } else {
            let path = Path::new(location);
            let folder = path
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty())
                .unwrap_or(Path::new("."));
            let path =
                std::path::absolute(folder.canonicalize().unwrap_or_else(|_| folder.into()))?
                    .join(path.file_name().unwrap_or_default());
            Url::from_file_path(&path).map_err(|()| anyhow!("cannot read `{location}`"))?
        };
        let folder = url.join(".")?;
        let root = options.root.clone().or_else(|| {
            folder
                .to_file_path()
                .ok()
                .filter(|_| folder.scheme() == "file")
        });
        let root = root.and_then(|root| root.canonicalize().ok());
        let saved = vec![entry_name(&url, &source.bytes)];
        let known = HashMap::from([(saved.clone(), Ok(0))]);
        let mut gatherer = Gatherer {
            files: Vec::new(),
            known,
            folder,
            root,
            options,
            bytes: 0,
            report,
        };
        gatherer.push(source, document, url, saved);
        let mut next = 0;
        while let Some(file) = gatherer.files.get(next) {
            let mut references = IndexSet::new();
            file_references(&file.tree, &mut references);
            for reference in references
                .into_iter()
                .map(str::to_owned)
                .collect::<Vec<_>>()
            {
                let target = gatherer.follow(next, &reference);
                gatherer.files[next].targets.insert(reference, target);
                if gatherer.bytes > MAX_BYTES || gatherer.files.len() > MAX_FILES {
                    bail!(
                        "the description's files pass the limit of {} MiB or {MAX_FILES} files",
                        MAX_BYTES >> 20
                    );
                }
            }
            next += 1;
        }
        Ok(Self(gatherer.files))
    }

    /// The files with paths that keep their relative positions and stay below one folder.
    pub fn saved(&self) -> Vec<File> {
        let climbs = |file: &Parsed| file.saved.iter().take_while(|part| *part == "..").count();
        let depth = self.0.iter().map(climbs).max().unwrap_or(0);
        let folders = self.0[0]
            .url
            .path_segments()
            .into_iter()
            .flatten()
            .rev()
            .skip(1)
            .map(percent_decode);
        let mut prefix: Vec<_> = folders
            .chain(std::iter::repeat("api".into()))
            .take(depth)
            .collect();
        prefix.reverse();
        let file = |file: &Parsed| {
            let parts = [&prefix[..depth - climbs(file)], &file.saved[climbs(file)..]].concat();
            File {
                path: parts.join("/"),
                source: Arc::clone(&file.source),
            }
        };
        self.0.iter().map(file).collect()
    }
}

struct Gatherer<'a> {
    files: Vec<Parsed>,
    known: HashMap<Vec<String>, Result<usize, Failure>>,
    /// The entry file's folder.
    folder: Url,
    root: Option<PathBuf>,
    options: &'a LoadOptions,
    bytes: u64,
    report: &'a mut Report,
}

impl Gatherer<'_> {
    fn push(
        &mut self,
        source: Arc<Source>,
        document: Document,
        url: Url,
        saved: Vec<String>,
    ) -> usize {
        for pointer in document.duplicates {
            let place = Place::new(&source, pointer);
            self.report.warn(
                "duplicate-key",
                &place,
                "this key is given twice; the later value is used",
                "remove one",
            );
        }
        self.bytes += source.bytes.len() as u64;
        self.files.push(Parsed {
            source,
            tree: document.tree,
            url,
            saved,
            targets: HashMap::new(),
        });
        self.files.len() - 1
    }

    fn follow(&mut self, from: usize, reference: &str) -> Result<usize, Failure> {
        let reference = &reference.replace('\\', "/");
        let from = &self.files[from];
        let mut url = from
            .url
            .join(reference)
            .map_err(|error| Failure::Broken(error.to_string()))?;
        if url == self.files[0].url {
            return Ok(0);
        }
        if url.scheme() == "file" && from.url.scheme() != "file" {
            return Err(Failure::Broken(
                "a description from the network may not refer to a local file".into(),
            ));
        }
        let mut saved = from.saved[..from.saved.len() - 1].to_vec();
        let mut path = reference.as_str();
        let is_absolute = reference.starts_with('/') || Url::parse(reference).is_ok();
        if is_absolute {
            let address = Url::parse(reference).unwrap_or_else(|_| url.clone());
            let host = address.host_str().unwrap_or("local");
            saved = vec![
                COPIES.into(),
                safe_name(
                    &address
                        .port()
                        .map_or(host.into(), |port| format!("{host}_{port}")),
                ),
            ];
            path = url.path();
        }
        for part in path.split('/').map(percent_decode) {
            match part.as_str() {
                "" | "." => {}
                ".." if saved.last().is_some_and(|last| last != "..") => drop(saved.pop()),
                ".." => saved.push(part),
                _ => saved.push(safe_name(&part)),
            }
        }
        if let Some(known) = self.known.get(&saved) {
            return known.clone();
        }
        // A copy made for a crate's `spec/` stands in for the original.
        if let Some(copy) = self
            .folder
            .to_file_path()
            .ok()
            .filter(|_| self.root.is_some())
            .map(|f| f.join(saved.join("/")))
            && copy.is_file()
        {
            url = Url::from_file_path(copy).unwrap_or(url);
        }
        let target = self.fetch(&url, &saved).and_then(|source| {
            let document =
                super::parse(&source).map_err(|error| Failure::Broken(error.to_string()))?;
            Ok(self.push(source, document, url, saved.clone()))
        });
        self.known.insert(saved, target.clone());
        target
    }

    fn fetch(&self, url: &Url, saved: &[String]) -> Result<Arc<Source>, Failure> {
        let broken = |error: anyhow::Error| Failure::Broken(format!("{error:#}"));
        let outside = || {
            Failure::Refused(
                "is outside the description's folder and needs `--allow-outside-refs`".into(),
            )
        };
        match url.scheme() {
            "http" | "https" if self.options.allow_remote_refs => download(url).map_err(broken),
            "http" | "https" if url.origin() != self.folder.origin() => Err(Failure::Refused(
                "is on the network and needs `--allow-remote-refs`".into(),
            )),
            "http" | "https"
                if self.options.allow_outside_refs
                    || url.path().starts_with(self.folder.path()) =>
            {
                download(url).map_err(broken)
            }
            "http" | "https" => Err(outside()),
            "file" => {
                let path = url
                    .to_file_path()
                    .map_err(|()| Failure::Broken("it is not a local path".into()))?;
                // Symbolic links are resolved first, so that one cannot lead out of the tree.
                let path = path.canonicalize().unwrap_or(path);
                if !self.options.allow_outside_refs
                    && !self
                        .root
                        .as_ref()
                        .is_some_and(|root| path.starts_with(root))
                {
                    return Err(outside());
                }
                let name = Path::new(&self.files[0].source.name).with_file_name(saved.join("/"));
                let name = if name.exists() || !path.exists() {
                    &name
                } else {
                    &path
                };
                if !path.is_file() {
                    return Err(Failure::Broken(format!(
                        "there is no file `{}`",
                        name.display()
                    )));
                }
                read_file(&path, &name.to_string_lossy()).map_err(broken)
            }
            scheme => Err(Failure::Broken(format!(
                "`{scheme}:` addresses cannot be read"
            ))),
        }
    }
}

/// The file part of every `$ref` in a tree.
fn file_references<'a>(tree: &'a Value, found: &mut IndexSet<&'a str>) {
    match tree {
        Value::Array(items) => items.iter().for_each(|item| file_references(item, found)),
        Value::Object(entries) => {
            for (key, value) in entries {
                match value {
                    Value::String(reference) if key == "$ref" => {
                        found.extend(
                            reference
                                .trim()
                                .split('#')
                                .next()
                                .filter(|file| !file.is_empty()),
                        );
                    }
                    _ => file_references(value, found),
                }
            }
        }
        _ => {}
    }
}

/// A URL often has no file name worth keeping.
fn entry_name(url: &Url, bytes: &[u8]) -> String {
    let name = safe_name(&percent_decode(
        url.path().rsplit('/').next().unwrap_or_default(),
    ));
    if url.scheme() == "file"
        || [".json", ".yaml", ".yml"]
            .iter()
            .any(|ending| name.ends_with(ending))
    {
        return name;
    }
    let is_json = bytes.trim_ascii_start().starts_with(b"{");
    if is_json {
        "openapi.json"
    } else {
        "openapi.yaml"
    }
    .into()
}

/// One part of a path that is valid on every system.
fn safe_name(name: &str) -> String {
    name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_")
}

pub(super) fn percent_decode(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(byte) => bytes.extend([&[byte], &piece.as_bytes()[2..]].concat()),
            None => bytes.extend([b"%", piece.as_bytes()].concat()),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
