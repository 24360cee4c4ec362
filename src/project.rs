//! A provider crate as a whole: the files of a new one, and the update that an old one needs.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::config::{self, Config, yaml};
use crate::disk::{self, Files, Update};
use crate::emit::{self, scaffold};
use crate::lock::{self, Draft, Lock, digest};
use crate::pipeline::{Resolved, replaced_input};
use crate::spec::Description;

/// The only folders in which a lock can claim a file for tfgen.
const OWNED_FOLDERS: [&str; 4] = ["src/generated/", "docs/", "examples/", "vendor/"];
const CONFIG_HEADER: &str = "# Corrections to what tfgen infers go here. `tfgen inspect . TYPE --yaml` prints a type to copy from.\n";

/// Every file of a new crate.
pub fn new_crate(resolved: &Resolved) -> Result<Files> {
    let mut config = resolved.config.clone();
    let mut inputs = Files::new();
    let several = resolved.descriptions.len() > 1;
    for (index, (input, description)) in config
        .inputs
        .iter_mut()
        .zip(&resolved.descriptions)
        .enumerate()
    {
        let folder = if several {
            format!("spec/{}", index + 1)
        } else {
            "spec".to_owned()
        };
        input.file = format!("{folder}/{}", description.files[0].path);
        inputs.extend(saved(description, &input.file)?);
        input.overlays.clear();
        for (index, overlay) in description.overlays.iter().enumerate() {
            let mut path = format!("{folder}/overlays/{}", overlay.path);
            while inputs.contains_key(&path) {
                path = format!("{path}.{}", index + 1);
            }
            inputs.insert(path.clone(), overlay.source.bytes.clone());
            input.overlays.push(path);
        }
    }
    inputs.insert(config::FILE_NAME.into(), config_file(&config));
    let (mut files, draft) = owned_files(resolved, true)?;
    let lock = draft.finish(&digests(&inputs), &digests(&files));
    files.insert(lock::FILE_NAME.into(), lock);
    files.extend(inputs);
    files.extend(scaffold::user_files(&resolved.model.provider.name)?);
    Ok(files)
}

/// The user's own text, comments included, wherever it still says the right thing.
fn config_file(config: &Config) -> Vec<u8> {
    let tree = config.updated_tree();
    let mut bytes = config.source.bytes.clone();
    if let (Ok(text), Some(old), Some(new)) = (
        str::from_utf8(&bytes),
        config.tree["openapi"].as_str(),
        tree["openapi"].as_str(),
    ) {
        let at = text.find("openapi:").map_or(0, |at| at + "openapi:".len());
        bytes = (text[..at].to_owned() + &text[at..].replacen(old, new, 1)).into_bytes();
    }
    if crate::document::parse(&bytes).is_ok_and(|document| document.tree == tree) {
        return bytes;
    }
    let header = if config.inputs.is_empty() {
        ""
    } else {
        CONFIG_HEADER
    };
    (header.to_owned() + &yaml::print(&tree)).into_bytes()
}

/// A description's files, placed so that its entry file lies at `entry`.
fn saved(description: &Description, entry: &str) -> Result<Files> {
    let first = &description.files[0];
    let depth = first.path.matches('/').count();
    let parts: Vec<_> = entry.split('/').collect();
    let folders = &parts[..parts.len() - 1];
    let own_folders: Vec<_> = first.path.split('/').take(depth).collect();
    let mut files = Files::from([(entry.to_owned(), first.source.bytes.clone())]);
    // The others may refer to the entry file by its own name, so it is kept under that too.
    for file in description
        .files
        .iter()
        .filter(|_| description.files.len() > 1)
    {
        let path: Vec<_> = file.path.split('/').collect();
        let shared = own_folders
            .iter()
            .zip(&path)
            .take_while(|(a, b)| a == b)
            .count();
        let Some(kept) = folders
            .len()
            .checked_sub(depth - shared)
            .filter(|&kept| kept > 0)
        else {
            bail!(
                "`{}` would lie outside `spec/`\n  hint: copy the description into `spec/`, and name it in tfgen.yaml",
                file.path
            );
        };
        files.insert(
            [&folders[..kept], &path[shared..]].concat().join("/"),
            file.source.bytes.clone(),
        );
    }
    Ok(files)
}

/// The files that tfgen owns, and the lock that is to list them.
fn owned_files(resolved: &Resolved, vendored: bool) -> Result<(Files, Draft)> {
    resolved.require_types()?;
    let Resolved {
        model,
        address,
        names,
        lock,
        ..
    } = resolved;
    let retired = lock.as_ref().map(|it| it.retire(model)).unwrap_or_default();
    let (files, draft) = rayon::join(
        || emit::generated(model, address),
        || Draft::new(model, &retired, address, names),
    );
    let mut files = files?;
    if vendored {
        files.extend(scaffold::runtime());
    }
    Ok((files, draft))
}

fn digests(files: &Files) -> BTreeMap<String, String> {
    files
        .iter()
        .map(|(path, bytes)| (path.clone(), digest(bytes)))
        .collect()
}

/// What regenerating would do to a crate.
#[derive(Debug, Default)]
pub struct Regeneration {
    pub update: Update,
    /// Files that the update would overwrite or remove, and that are not as tfgen left them.
    pub edited: Vec<String>,
}

/// Compares the crate in `folder` with what it should hold. `spec` is as it was given for loading.
pub fn regenerate(folder: &Path, resolved: &Resolved, spec: Option<&str>) -> Result<Regeneration> {
    let lock = resolved.require_lock()?;
    let on_disk = |path: &str| match fs::read(folder.join(path)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result
            .map(Some)
            .with_context(|| format!("cannot read `{path}`")),
    };
    let manifest =
        String::from_utf8_lossy(&on_disk("Cargo.toml")?.unwrap_or_default()).into_owned();
    let mut lines = manifest
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let (mut wanted, draft) = owned_files(
        resolved,
        lines.any(|line| line.contains(scaffold::RUNTIME_FOLDER)),
    )?;
    let is_ours = |path: &&String| {
        OWNED_FOLDERS.iter().any(|it| path.starts_with(it)) && disk::is_inside(path)
    };
    let mut obsolete: Vec<_> = lock.files.keys().filter(is_ours).cloned().collect();

    let mut inputs = lock.inputs.clone();
    let mut taken = Files::new();
    if let Some(spec) = spec {
        let replaced;
        (taken, replaced) = take_in(resolved, lock, spec)?;
        inputs.retain(|path, _| !replaced.contains(path));
        inputs.extend(digests(&taken));
        obsolete.extend(replaced);
    }
    let lock_bytes = draft.finish(&inputs, &digests(&wanted));
    wanted.extend(taken);
    wanted.insert(lock::FILE_NAME.into(), lock_bytes);

    let mut regeneration = Regeneration::default();
    obsolete.retain(|path| !wanted.contains_key(path));
    let changes = wanted.into_iter().map(|(path, bytes)| (path, Some(bytes)));
    for (path, bytes) in changes.chain(obsolete.into_iter().map(|path| (path, None))) {
        let present = on_disk(&path)?.map(|bytes| digest(&bytes));
        if present == bytes.as_deref().map(digest) {
            continue;
        }
        // Replacing the description is what `--spec` asks for, whoever last changed it.
        let is_guarded = path != lock::FILE_NAME && !path.starts_with("spec/");
        let recorded = lock.files.get(&path).or(lock.inputs.get(&path));
        if is_guarded && present.is_some() && present.as_ref() != recorded {
            regeneration.edited.push(path.clone());
        }
        match bytes {
            Some(bytes) => drop(regeneration.update.write.insert(path, bytes)),
            None => regeneration.update.remove.push(path),
        }
    }
    Ok(regeneration)
}

/// The files that a new description brings, and those of the old one that it replaces.
fn take_in(resolved: &Resolved, lock: &Lock, spec: &str) -> Result<(Files, Vec<String>)> {
    let config = &resolved.config;
    if config.inputs.is_empty() {
        return Ok((
            Files::from([(config::FILE_NAME.to_owned(), config_file(config))]),
            Vec::new(),
        ));
    }
    let index = replaced_input(config, spec)?;
    let entry = &config.inputs[index].file;
    if !entry.starts_with("spec/") || !disk::is_inside(entry) {
        bail!(
            "`--spec` replaces a description under `spec/`, and tfgen.yaml names `{entry}`\n  hint: change that file, or the name, and run `tfgen generate`"
        );
    }
    let mut in_use: Vec<_> = config
        .inputs
        .iter()
        .flat_map(|it| it.overlays.clone())
        .collect();
    for (other, (input, description)) in
        config.inputs.iter().zip(&resolved.descriptions).enumerate()
    {
        if other != index && input.file.starts_with("spec/") {
            in_use.extend(saved(description, &input.file)?.into_keys());
        }
    }
    let is_replaced = |path: &&String| {
        path.starts_with("spec/")
            && !path.contains("/overlays/")
            && disk::is_inside(path)
            && !in_use.contains(path)
    };
    let replaced = lock.inputs.keys().filter(is_replaced).cloned().collect();
    Ok((saved(&resolved.descriptions[index], entry)?, replaced))
}

/// Whether the user has written anything in the crate's `src/custom/`.
pub fn has_custom_code(folder: &Path) -> bool {
    let code = fs::read(folder.join("src/custom/mod.rs"));
    code.is_ok_and(|code| digest(&code) != digest(scaffold::BLANK_CUSTOM_CODE.as_bytes()))
}
