//! What a crate keeps of its inputs, so that regenerating needs no network: `tfgen.yaml`, any
//! `learned.yaml`, and the descriptions and overlays under `spec/`.

use anyhow::Result;

use crate::config::{self, Config, Input, learned, yaml};
use crate::disk::{self, Files};
use crate::document;
use crate::fail;
use crate::lock::Lock;
use crate::pipeline::{Resolved, replaced_input};
use crate::spec::Description;

const CONFIG_HEADER: &str = "# Corrections to what tfgen infers go here. \
    `tfgen inspect . TYPE --yaml` prints a type to copy from.\n";

pub(super) fn of_new_crate(resolved: &Resolved) -> Result<Files> {
    let mut config = resolved.config.clone();
    let mut files = Files::new();
    for (index, description) in resolved.descriptions.iter().enumerate() {
        let folder = match resolved.descriptions.len() {
            1 => "spec".to_owned(),
            _ => format!("spec/{}", index + 1),
        };
        keep(description, &folder, &mut config.inputs[index], &mut files)?;
    }
    files.insert(config::FILE_NAME.into(), config_file(&config));
    if let Some(it) = &config.learned {
        files.insert(learned::FILE_NAME.into(), it.source.bytes.clone());
    }
    Ok(files)
}

/// Adds a description and its overlays under `folder`, and points `input` at them.
fn keep(
    description: &Description,
    folder: &str,
    input: &mut Input,
    files: &mut Files,
) -> Result<()> {
    input.file = format!("{folder}/{}", description.files[0].path);
    files.extend(copies(description, &input.file)?);
    input.overlays.clear();
    for (index, overlay) in description.overlays.iter().enumerate() {
        let mut path = format!("{folder}/overlays/{}", overlay.path);
        while files.contains_key(&path) {
            path = format!("{path}.{}", index + 1);
        }
        files.insert(path.clone(), overlay.source.bytes.clone());
        input.overlays.push(path);
    }
    Ok(())
}

/// What taking in a new version of a description does to a crate's inputs.
#[derive(Default)]
pub(super) struct Replacement {
    pub new: Files,
    /// The paths of the last version's files.
    pub old: Vec<String>,
}

/// `spec` is as it was given for loading.
pub(super) fn replace(resolved: &Resolved, lock: &Lock, spec: &str) -> Result<Replacement> {
    let config = &resolved.config;
    if config.inputs.is_empty() {
        return Ok(Replacement {
            new: Files::from([(config::FILE_NAME.into(), config_file(config))]),
            old: Vec::new(),
        });
    }
    let index = replaced_input(config, spec)?;
    let entry = &config.inputs[index].file;
    if !is_kept(entry) {
        fail!(
            "new-spec",
            "`--spec` replaces a description under `spec/`, and tfgen.yaml names `{entry}`",
            "change that file, or the name, and run `tfgen generate`"
        );
    }
    let mut in_use = Vec::new();
    for (other, input) in config.inputs.iter().enumerate() {
        in_use.extend(input.overlays.iter().cloned());
        if other != index && is_kept(&input.file) {
            in_use.extend(copies(&resolved.descriptions[other], &input.file)?.into_keys());
        }
    }
    let is_old =
        |path: &&String| is_kept(path) && !path.contains("/overlays/") && !in_use.contains(path);
    Ok(Replacement {
        new: copies(&resolved.descriptions[index], entry)?,
        old: lock.inputs.keys().filter(is_old).cloned().collect(),
    })
}

fn is_kept(path: &str) -> bool {
    path.starts_with("spec/") && disk::is_inside(path)
}

/// A description's files, placed so that its entry file lies at `entry`.
fn copies(description: &Description, entry: &str) -> Result<Files> {
    let first = &description.files[0];
    let mut files = Files::from([(entry.to_owned(), first.source.bytes.clone())]);
    if description.files.len() == 1 {
        return Ok(files);
    }
    // The others may refer to the entry file by its own name, so it is kept under that too.
    for file in &description.files {
        let name = &file.path;
        let Some(path) = relocate(name, &first.path, entry) else {
            fail!(
                "new-spec",
                "`{name}` would lie outside `spec/`",
                "copy the description into `spec/`, and name it in tfgen.yaml"
            );
        };
        if path == entry && *name != first.path {
            fail!(
                "new-spec",
                "the new description refers to `{name}`, and would itself be kept under that name",
                "copy its files into `spec/`, and name it in tfgen.yaml"
            );
        }
        files.insert(path, file.source.bytes.clone());
    }
    Ok(files)
}

/// Where `path` goes when its neighbour `from` moves to `to`, unless it leaves the top folder.
fn relocate(path: &str, from: &str, to: &str) -> Option<String> {
    let [parts, mut old, mut new] = [path, from, to].map(|it| Vec::from_iter(it.split('/')));
    old.pop();
    new.pop();
    let shared = old.iter().zip(&parts).take_while(|(a, b)| a == b).count();
    // It lies this many folders above `from`, and so it must above `to`.
    let climbs = old.len() - shared;
    let kept = new.len().checked_sub(climbs).filter(|&it| it > 0)?;
    Some([&new[..kept], &parts[shared..]].concat().join("/"))
}

/// The user's own text, comments included, wherever it still says the right thing.
fn config_file(config: &Config) -> Vec<u8> {
    let tree = config.updated_tree();
    let own = with_description_path(config, tree["openapi"].as_str());
    let own = own.map_or_else(|| config.source.bytes.clone(), String::into_bytes);
    if document::parse(&own).is_ok_and(|document| document.tree == tree) {
        return own;
    }
    let header = if config.inputs.is_empty() {
        ""
    } else {
        CONFIG_HEADER
    };
    (header.to_owned() + &yaml::print(&tree)).into_bytes()
}

/// The file's text with another path after `openapi:`.
fn with_description_path(config: &Config, path: Option<&str>) -> Option<String> {
    let text = str::from_utf8(&config.source.bytes).ok()?;
    let (head, rest) = text.split_at(text.find("openapi:").map_or(0, |at| at + "openapi:".len()));
    Some(head.to_owned() + &rest.replacen(config.tree["openapi"].as_str()?, path?, 1))
}
