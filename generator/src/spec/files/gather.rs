//! Fetches the files that a description refers to, within the limits that the user has set.

use std::collections::HashMap;
use std::mem;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use indexmap::IndexSet;
use reqwest::Url;
use serde_json::Value;

use super::{Failure, Files, Parsed, copies};
use crate::document::MAX_BYTES;
use crate::fail;
use crate::report::Report;
use crate::source::{Source, is_url};
use crate::spec::slips;

const MAX_FILES: usize = 20_000;
const STAND_IN: &str = "# tfgen could not read the file that this stands for.\n";

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// OpenAPI Overlay files, applied in order.
    pub overlays: Vec<PathBuf>,
    /// Follow a `$ref` to the network (`--allow-remote-refs`).
    pub allow_remote_refs: bool,
    /// Follow a `$ref` out of the folder tree (`--allow-outside-refs`).
    pub allow_outside_refs: bool,
    /// The folder tree that a `$ref` may reach, if it is wider than the description's own folder:
    /// a crate's `spec/`.
    pub root: Option<PathBuf>,
}

impl Files {
    /// The entry file, which was read from `location`, and everything that it leads to.
    pub fn gather(
        location: &str,
        source: Arc<Source>,
        tree: Value,
        options: &LoadOptions,
        report: &mut Report,
    ) -> Result<Self> {
        let url = url_of(location)?;
        let folder = url.join(".")?;
        let root = options.root.clone().or_else(|| local_path(&folder));
        let copy = copies::of_entry(&url, &source.bytes);
        let mut gatherer = Gatherer {
            files: Vec::new(),
            known: HashMap::from([(copy.clone(), Ok(0))]),
            unusable: Vec::new(),
            folder,
            root: root.and_then(|root| root.canonicalize().ok()),
            options,
            bytes: 0,
            report,
        };
        gatherer.add(source, tree, url, copy);
        gatherer.follow_all()?;
        gatherer.add_stand_ins();
        Ok(Self(gatherer.files))
    }
}

struct Gatherer<'a> {
    files: Vec<Parsed>,
    /// What became of each file that has been asked for, by the place of its copy.
    known: HashMap<Vec<String>, Result<usize, Failure>>,
    /// The unusable files that were asked for under a flag, and the places of their copies.
    unusable: Vec<(Url, Vec<String>)>,
    /// The entry file's folder.
    folder: Url,
    /// The folder tree that a reference may reach without a flag.
    root: Option<PathBuf>,
    options: &'a LoadOptions,
    bytes: u64,
    report: &'a mut Report,
}

impl Gatherer<'_> {
    fn add(&mut self, source: Arc<Source>, tree: Value, url: Url, copy: Vec<String>) {
        self.bytes += source.bytes.len() as u64;
        self.files.push(Parsed {
            source,
            tree,
            url,
            copy,
            targets: HashMap::new(),
        });
    }

    /// Follows the references of every file, including those that this adds.
    fn follow_all(&mut self) -> Result<()> {
        let mut next = 0;
        while let Some(file) = self.files.get(next) {
            let mut references = IndexSet::new();
            file_references(&file.tree, &mut references);
            for reference in references {
                let target = self.follow(next, &reference.replace('\\', "/"));
                self.files[next].targets.insert(reference, target);
                if self.bytes > MAX_BYTES || self.files.len() > MAX_FILES {
                    let size = MAX_BYTES >> 20;
                    fail!(
                        "limit",
                        "the description's files pass the limit of {size} MiB or {MAX_FILES} files"
                    );
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// The index of the file that a reference in the file `from` names.
    fn follow(&mut self, from: usize, reference: &str) -> Result<usize, Failure> {
        let from = &self.files[from];
        let url = from.url.join(reference).map_err(broken)?;
        if url == self.files[0].url {
            return Ok(0);
        }
        if url.scheme() == "file" && from.url.scheme() != "file" {
            return Err(broken(
                "a description from the network may not refer to a local file",
            ));
        }
        let copy = copies::of_reference(from, reference, &url);
        if let Some(known) = self.known.get(&copy) {
            return known.clone();
        }
        let url = self.existing_copy(&copy).unwrap_or(url);
        let target = self.fetch(&url, &copy).and_then(|source| {
            if source.bytes.trim_ascii() == STAND_IN.trim().as_bytes() {
                let why = "it could not be read at first, and only `--spec` tries again";
                return Err(broken(why));
            }
            let document = source.parse().map_err(broken)?;
            let tree = slips::mended(&source, document, self.report);
            self.add(source, tree, url.clone(), copy.clone());
            Ok(self.files.len() - 1)
        });
        if matches!(target, Err(Failure::Broken(_))) && self.needs_flag(&url) {
            self.unusable.push((url, copy.clone()));
        }
        self.known.insert(copy, target.clone());
        target
    }

    /// Whether a flag is all that lets a crate, reading its own `spec/`, ask for this file.
    fn needs_flag(&self, url: &Url) -> bool {
        let has_flag = self.options.allow_remote_refs || self.options.allow_outside_refs;
        has_flag && !local_path(url).is_some_and(|path| self.is_in_root(&path))
    }

    fn is_in_root(&self, path: &Path) -> bool {
        self.root.as_ref().is_some_and(|it| path.starts_with(it))
    }

    /// An empty copy of an unusable file is just as unusable, and asks for no flag.
    fn add_stand_ins(&mut self) {
        for (url, copy) in mem::take(&mut self.unusable) {
            // One path cannot be both a file and a folder.
            let clashes = |it: &Parsed| it.copy.starts_with(&copy) || copy.starts_with(&it.copy);
            if self.files.iter().any(clashes) {
                continue;
            }
            let source = Source::new(copy.join("/"), STAND_IN.into());
            self.add(source, Value::Null, url, copy);
        }
    }

    /// A copy that was made for a crate's `spec/` stands in for the original.
    fn existing_copy(&self, copy: &[String]) -> Option<Url> {
        self.root.as_ref()?;
        let path = local_path(&self.folder)?.join(copy.join("/"));
        path.is_file().then(|| Url::from_file_path(path).ok())?
    }

    fn fetch(&self, url: &Url, copy: &[String]) -> Result<Arc<Source>, Failure> {
        match url.scheme() {
            "http" | "https" => self.download(url),
            "file" => self.read(url, copy),
            scheme => Err(broken(format!("`{scheme}:` addresses cannot be read"))),
        }
    }

    fn download(&self, url: &Url) -> Result<Arc<Source>, Failure> {
        if !self.options.allow_remote_refs {
            if url.origin() != self.folder.origin() {
                let why = "is on the network and needs `--allow-remote-refs`";
                return Err(Failure::Refused(why.into()));
            }
            self.require_inside(url.path().starts_with(self.folder.path()))?;
        }
        Source::download(url).map_err(broken)
    }

    fn read(&self, url: &Url, copy: &[String]) -> Result<Arc<Source>, Failure> {
        let path = local_path(url).ok_or_else(|| broken("it is not a local path"))?;
        // Symbolic links are resolved first, so that one cannot lead out of the tree.
        let path = path.canonicalize().unwrap_or(path);
        self.require_inside(self.is_in_root(&path))?;
        // Messages name the file as the user would: from where the entry file's name starts.
        let relative = Path::new(&self.files[0].source.name).with_file_name(copy.join("/"));
        let name = if relative.exists() || !path.exists() {
            relative.to_string_lossy()
        } else {
            path.to_string_lossy()
        };
        if !path.is_file() {
            return Err(broken(format!("there is no file `{name}`")));
        }
        Source::read_file(&path, &name).map_err(broken)
    }

    fn require_inside(&self, is_inside: bool) -> Result<(), Failure> {
        if is_inside || self.options.allow_outside_refs {
            return Ok(());
        }
        let why = "is outside the description's folder and needs `--allow-outside-refs`";
        Err(Failure::Refused(why.into()))
    }
}

fn broken(why: impl std::fmt::Display) -> Failure {
    Failure::Broken(format!("{why:#}"))
}

/// A path or URL as the base for references. A file that is a link keeps the link's own folder.
fn url_of(location: &str) -> Result<Url> {
    if is_url(location) {
        return Ok(Url::parse(location)?);
    }
    let file = Path::new(location);
    let folder = match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    };
    let folder = path::absolute(folder.canonicalize().unwrap_or_else(|_| folder.into()))?;
    Url::from_file_path(folder.join(file.file_name().unwrap_or_default()))
        .map_err(|()| anyhow!("cannot read `{location}`"))
}

fn local_path(url: &Url) -> Option<PathBuf> {
    // `to_file_path` also takes `http://localhost/…`.
    (url.scheme() == "file").then(|| url.to_file_path().ok())?
}

/// The file part of every `$ref` in a tree.
fn file_references(tree: &Value, found: &mut IndexSet<String>) {
    match tree {
        Value::Array(items) => items.iter().for_each(|item| file_references(item, found)),
        Value::Object(entries) => {
            for (key, value) in entries {
                match value {
                    Value::String(reference) if key == "$ref" => {
                        let file = reference.trim().split('#').next().unwrap_or_default();
                        if !file.is_empty() {
                            found.insert(file.to_owned());
                        }
                    }
                    _ => file_references(value, found),
                }
            }
        }
        _ => {}
    }
}
