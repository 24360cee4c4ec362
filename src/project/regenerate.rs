//! Compares a crate on disk with what it should hold.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};

use super::inputs::{self, Replacement};
use crate::disk::{self, Files, Update};
use crate::document::{Position, decode};
use crate::emit::{self, scaffold};
use crate::fail;
use crate::lock::{self, Draft, Lock, digest, digests};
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
}

/// What the crate in `folder` needs. `spec` is a new description, as it was given for loading.
pub fn regenerate(folder: &Path, resolved: &Resolved, spec: Option<&str>) -> Result<Regeneration> {
    let lock = resolved.require_lock()?;
    let (mut wanted, draft) = generated(resolved)?;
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
        .chain(replacement.old)
        .filter(|it| !wanted.contains_key(it))
        .collect();
    compare(folder, lock, wanted, obsolete)
}

/// The files that follow from the model, and the lock that is to list them.
pub(super) fn generated(resolved: &Resolved) -> Result<(Files, Draft)> {
    resolved.require_types()?;
    let (model, address) = (&resolved.model, &resolved.address);
    let (draft, files) = rayon::join(
        || Draft::new(model, resolved.lock.as_ref(), address, &resolved.names),
        || emit::generated(model, address),
    );
    Ok((files?, draft))
}

fn compare(
    folder: &Path,
    lock: &Lock,
    wanted: Files,
    obsolete: Vec<String>,
) -> Result<Regeneration> {
    let (mut update, mut edited) = (Update::default(), Vec::new());
    let changes = wanted.into_iter().map(|(path, bytes)| (path, Some(bytes)));
    for (path, bytes) in changes.chain(obsolete.into_iter().map(|path| (path, None))) {
        let present = read(folder, &path)?.map(|bytes| digest(&bytes));
        if present == bytes.as_deref().map(digest) {
            continue;
        }
        if present.is_some_and(|present| is_edited(lock, &path, &present)) {
            edited.push(path.clone());
        }
        if let Some(bytes) = bytes {
            update.write.insert(path, bytes);
        } else {
            update.remove.push(path);
        }
    }
    Ok(Regeneration { update, edited })
}

fn is_edited(lock: &Lock, path: &str, digest: &String) -> bool {
    // Replacing the description is what `--spec` asks for, whoever last changed it.
    let is_guarded = path != lock::FILE_NAME && !path.starts_with("spec/");
    is_guarded && lock.files.get(path).or(lock.inputs.get(path)) != Some(digest)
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
