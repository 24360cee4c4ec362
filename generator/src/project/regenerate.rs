//! Compares a crate on disk with what it should hold.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};

use super::inputs::{self, Replacement};
use super::own;
use crate::config;
use crate::disk::{self, Files, Update};
use crate::document::{Position, decode};
use crate::emit::{self, OwnExamples, scaffold};
use crate::fail;
use crate::lock::{self, Digests, Draft, digest, digests};
use crate::pipeline::Resolved;
use crate::report::Place;
use crate::source::Source;

/// The only folders in which a lock can claim a file for tfgen.
const OWNED_FOLDERS: [&str; 4] = ["src/generated/", "docs/", "examples/", "vendor/"];

/// What regenerating would do to a crate.
#[derive(Debug, Default)]
pub struct Regeneration {
    pub update: Update,
    /// Files that the update would overwrite or remove, and that are not as tfgen left them.
    pub edited: Vec<String>,
    /// The user's examples whose types have lost their pages with this update.
    pub unshown: Vec<String>,
}

/// What the crate in `folder` needs. `spec` is a new description, as it was given for loading.
pub fn regenerate(folder: &Path, resolved: &Resolved, spec: Option<&str>) -> Result<Regeneration> {
    let lock = resolved.require_lock()?;
    let own_examples = own::examples(folder, lock)?;
    let (mut wanted, draft) = generated(resolved, &own_examples)?;
    if vendors_runtime(folder)? {
        wanted.extend(scaffold::runtime());
    }
    let replacement = match spec {
        Some(spec) => inputs::replace(resolved, lock, spec)?,
        None => Replacement::default(),
    };
    let mut input_digests = lock.inputs.clone();
    input_digests.retain(|path, _| !replacement.old.contains(path));
    input_digests.extend(digests(&replacement.new));
    let new_lock = draft.finish(&input_digests, &digests(&wanted));
    wanted.insert(lock::FILE_NAME.into(), new_lock);
    wanted.extend(replacement.new);

    let owned = lock.files.keys().filter(|path| can_be_owned(path)).cloned();
    let obsolete = owned
        .chain(replacement.old.iter().cloned())
        .filter(|it| !wanted.contains_key(it) && !own_examples.contains_key(it))
        .collect();
    // Overlays and other descriptions are the user's, even as they were taken in.
    let mut replaceable = lock.files.clone();
    let is_replaced = |path: &String| replacement.old.contains(path) || path == config::FILE_NAME;
    replaceable.extend(
        lock.inputs
            .clone()
            .into_iter()
            .filter(|it| is_replaced(&it.0)),
    );
    let regeneration = compare(folder, &replaceable, wanted, obsolete)?;
    let unshown = own::unshown(&own_examples, &lock.model, &resolved.model);
    Ok(Regeneration {
        unshown,
        ..regeneration
    })
}

/// The files that follow from the model, and the lock that is to list them.
pub(super) fn generated(resolved: &Resolved, own: &OwnExamples) -> Result<(Files, Draft)> {
    resolved.require_types()?;
    let (model, address) = (&resolved.model, &resolved.address);
    let (draft, files) = rayon::join(
        || Draft::new(model, address, &resolved.names_to_lock(), &resolved.renamed),
        || emit::generated(model, address, own),
    );
    Ok((files?, draft))
}

/// `replaceable` has the digest that a file must have if it is to be overwritten or removed.
fn compare(
    folder: &Path,
    replaceable: &Digests,
    wanted: Files,
    obsolete: Vec<String>,
) -> Result<Regeneration> {
    let (mut update, mut edited) = (Update::default(), Vec::new());
    let changes = wanted.into_iter().map(|(path, bytes)| (path, Some(bytes)));
    for (path, bytes) in changes.chain(obsolete.into_iter().map(|path| (path, None))) {
        let (present, own) = read(folder, &path)?.map(|it| own::split(&path, it)).unzip();
        let (present, own) = (present.as_deref().map(digest), own.unwrap_or_default());
        if present == bytes.as_deref().map(digest) {
            continue;
        }
        let is_edited = present.is_some() && present.as_ref() != replaceable.get(&path);
        let loses_text = bytes.is_none() && !own.trim_ascii().is_empty();
        if (is_edited || loses_text) && path != lock::FILE_NAME {
            edited.push(path.clone());
        }
        match bytes {
            Some(bytes) => _ = update.write.insert(path, [bytes, own].concat()),
            None => update.remove.push(path),
        }
    }
    Ok(Regeneration {
        update,
        edited,
        unshown: Vec::new(),
    })
}

fn can_be_owned(path: &str) -> bool {
    OWNED_FOLDERS.iter().any(|it| path.starts_with(it)) && disk::is_inside(path)
}

/// The user may have made the runtime a path, git or registry dependency instead.
fn vendors_runtime(folder: &Path) -> Result<bool> {
    let bytes = read(folder, "Cargo.toml")?.unwrap_or_default();
    let manifest = Source::new("Cargo.toml", bytes);
    let (text, _) = decode(&manifest.bytes);
    match text.parse::<toml::Table>() {
        Ok(table) => Ok(has_vendored_path(&table)),
        Err(error) => {
            let (offset, why) = (error.span().unwrap_or_default().start, error.message());
            let position = Position::START.after(&text.as_bytes()[..offset]);
            fail!(
                at & Place::of_syntax_error(&manifest, position),
                "syntax",
                "invalid TOML: {why}"
            )
        }
    }
}

/// A dependency may be the crate's, a target's, the workspace's or a patch, so any table counts.
fn has_vendored_path(table: &toml::Table) -> bool {
    let path = table.get("path").and_then(toml::Value::as_str);
    let mut tables = table.values().filter_map(toml::Value::as_table);
    path.is_some_and(|it| Path::new(it).ends_with(scaffold::RUNTIME_FOLDER))
        || tables.any(has_vendored_path)
}

fn read(folder: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    match fs::read(folder.join(path)) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).context(format!("cannot read `{path}`")),
    }
}
