//! Reads all that a provider is made from: its configuration, descriptions and lock.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use reqwest::Url;
use serde_json::json;

use super::home::resolve_servers;
use crate::config::learned::{self, Learned};
use crate::config::{self, Config, Input};
use crate::fail;
use crate::lock::Lock;
use crate::report::{Diagnostic, Report};
use crate::source::{Source, is_url};
use crate::spec::{self, Description, LoadOptions};

/// What the command line adds to a description.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub name: Option<String>,
    /// `HOST/NAMESPACE/NAME`.
    pub address: Option<String>,
    pub overlays: Vec<PathBuf>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub allow_remote_refs: bool,
    pub allow_outside_refs: bool,
}

/// Everything that is read from files and the network.
pub struct Loaded {
    /// The user's `tfgen.yaml` with the options laid over it, or one made from the options alone.
    pub config: Config,
    /// One for each of the configuration's inputs.
    pub descriptions: Vec<Description>,
    pub lock: Option<Lock>,
}

/// Loads a description or a `tfgen.yaml`, at a path or a URL.
pub fn load(location: &str, options: &Options, report: &mut Report) -> Result<Loaded> {
    let source = Source::read(location)?;
    let document = source.parse()?;
    if Config::recognises(&document.tree) {
        let mut config = configure(Config::from_document(source, document)?, options);
        config.learned = learned_beside(location)?;
        return load_inputs(config, location, None, options, report);
    }
    let blank = Source::new(config::FILE_NAME, Vec::new());
    let mut config = configure(Config::new(blank, json!({"tfgen": 1}))?, options);
    config.inputs.push(Input::default());
    let load_options = load_options(options, options.overlays.clone(), None);
    let mut description = spec::load_parsed(location, source, document, &load_options, report)?;
    resolve_servers(&mut description.api, &mut config.inputs[0], location);
    Ok(Loaded {
        config,
        descriptions: vec![description],
        lock: None,
    })
}

/// Loads a generated crate. `spec` stands in for its description, or for its `tfgen.yaml`.
pub fn load_crate(
    folder: &Path,
    spec: Option<&str>,
    options: &Options,
    report: &mut Report,
) -> Result<Loaded> {
    let path = folder.join(config::FILE_NAME);
    if !path.is_file() {
        bail!(not_a_crate(folder, config::FILE_NAME));
    }
    let lock = Lock::read(folder)?;
    let location = path.strip_prefix(".").unwrap_or(&path).to_string_lossy();
    let source = Source::read(&location)?;
    let document = source.parse()?;
    let config = configure(Config::from_document(source, document)?, options);
    let mut loaded = match spec {
        Some(spec) if config.inputs.is_empty() => {
            load_in_place_of(config, &location, spec, options, report)?
        }
        _ => load_inputs(config, &location, spec, options, report)?,
    };
    loaded.config.learned = learned_beside(&location)?;
    Ok(Loaded { lock, ..loaded })
}

/// The folder whose `learned.yaml` goes with `target`: a crate, or one that has it as `tfgen.yaml`.
pub fn folder_of_config(target: &str) -> Option<&Path> {
    let path = Path::new(target);
    let is_config = !is_url(target) && path.file_name().is_some_and(|it| it == config::FILE_NAME);
    match path.is_dir() {
        true => Some(path),
        false => path.parent().filter(|_| is_config),
    }
}

fn learned_beside(location: &str) -> Result<Option<Learned>> {
    let path = folder_of_config(location).map(|it| it.join(learned::FILE_NAME));
    let read = |path: PathBuf| Learned::read(Source::read(&path.to_string_lossy())?);
    path.filter(|it| it.exists()).map(read).transpose()
}

pub fn not_a_crate(folder: &Path, missing: &str) -> Diagnostic {
    let folder = folder.display();
    let message = format!("`{folder}` is not a provider crate: it has no {missing}");
    Diagnostic::new("not-a-crate", message).hint("make one with `tfgen new`")
}

/// Loads `spec` as a new version of a `tfgen.yaml` that describes the whole API.
fn load_in_place_of(
    config: Config,
    location: &str,
    spec: &str,
    options: &Options,
    report: &mut Report,
) -> Result<Loaded> {
    let options = Options {
        name: config.name,
        address: config.address,
        ..options.clone()
    };
    let loaded = load(spec, &options, report)?;
    if !loaded.descriptions.is_empty() {
        fail!(
            "new-spec",
            "{location} describes the whole API, so `--spec` takes another such file",
            "to infer from an OpenAPI description, name it under `openapi` there"
        );
    }
    Ok(loaded)
}

fn configure(mut config: Config, options: &Options) -> Config {
    config.name = options.name.clone().or(config.name);
    config.address = options.address.clone().or(config.address);
    if !options.include.is_empty() {
        config.include.clone_from(&options.include);
    }
    config.exclude.extend_from_slice(&options.exclude);
    config
}

fn load_options(options: &Options, overlays: Vec<PathBuf>, root: Option<PathBuf>) -> LoadOptions {
    LoadOptions {
        overlays,
        allow_remote_refs: options.allow_remote_refs,
        allow_outside_refs: options.allow_outside_refs,
        root,
    }
}

/// Which of a configuration's descriptions `spec` is a new version of.
pub fn replaced_input(config: &Config, spec: &str) -> Result<usize> {
    let same_name =
        |input: &Input| Path::new(&input.file).file_name() == Path::new(spec).file_name();
    let named: Vec<_> = (0..config.inputs.len())
        .filter(|&at| same_name(&config.inputs[at]))
        .collect();
    match (config.inputs.len(), &named[..]) {
        (1, _) => Ok(0),
        (_, &[index]) => Ok(index),
        _ => fail!(
            "new-spec",
            "this provider has several descriptions, and the name of `{spec}` does not pick one",
            "give the file the same name as the one it replaces, or copy it into `spec/`"
        ),
    }
}

/// Loads what a configuration at `location` names, with `replacement` in place of one description.
fn load_inputs(
    mut config: Config,
    location: &str,
    replacement: Option<&str>,
    options: &Options,
    report: &mut Report,
) -> Result<Loaded> {
    if config.inputs.len() != 1 && !options.overlays.is_empty() {
        fail!(
            "flag",
            "`--overlay` needs exactly one OpenAPI description; list `overlays` in {location}"
        );
    }
    if config.inputs.is_empty() && !(options.include.is_empty() && options.exclude.is_empty()) {
        fail!(
            "flag",
            "`--include` and `--exclude` narrow what is inferred, and {location} names no OpenAPI description"
        );
    }
    let replaced = replacement
        .map(|it| replaced_input(&config, it))
        .transpose()?;
    let mut descriptions = Vec::new();
    for (index, mut input) in config.inputs.clone().into_iter().enumerate() {
        let mut overlays = Vec::new();
        for file in &input.overlays {
            overlays.push(beside(location, file)?.into());
        }
        overlays.extend(options.overlays.iter().cloned());
        let (file, root) = match replacement {
            Some(spec) if replaced == Some(index) => (spec.to_owned(), None),
            _ => (
                beside(location, &input.file)?,
                spec_folder(location, &input),
            ),
        };
        let source = match Source::read(&file) {
            Err(error) if replaced != Some(index) => return Err(config.blame("/openapi", error)),
            result => result?,
        };
        let (document, options) = (source.parse()?, load_options(options, overlays, root));
        let mut description = spec::load_parsed(&file, source, document, &options, report)?;
        resolve_servers(&mut description.api, &mut input, &file);
        add_prefix(&mut description.api, input.prefix.trim_matches('/'));
        config.inputs[index] = input;
        descriptions.push(description);
    }
    Ok(Loaded {
        config,
        descriptions,
        lock: None,
    })
}

/// The path or URL of a file that the file at `location` names.
fn beside(location: &str, file: &str) -> Result<String> {
    if is_url(location) {
        // A file from the network must not reach into this machine.
        let url = Url::parse(location)?.join(file).ok().map(String::from);
        return url
            .filter(|url| is_url(url))
            .with_context(|| format!("`{file}` is not on the web, as the file that names it is"));
    }
    if is_url(file) {
        return Ok(file.to_owned());
    }
    let path = Path::new(location).with_file_name(file);
    Ok(path.to_string_lossy().into_owned())
}

/// A description that a crate keeps may refer to anything in the crate's `spec/`.
fn spec_folder(location: &str, input: &Input) -> Option<PathBuf> {
    let is_kept = input.file.starts_with("spec/") && !is_url(location);
    is_kept.then(|| Path::new(location).with_file_name("spec"))
}

/// A prefix that the description's own servers end in moves from them to the paths.
fn add_prefix(api: &mut spec::Api, prefix: &str) {
    if prefix.is_empty() {
        return;
    }
    let prefix = format!("/{prefix}");
    for server in &mut api.servers {
        if let Some(rest) = server.url.trim_end_matches('/').strip_suffix(&prefix) {
            server.url = rest.to_owned();
        }
    }
    for operation in &mut api.operations {
        operation.key.insert_str(0, &prefix);
        operation.path.insert_str(0, &prefix);
    }
}
