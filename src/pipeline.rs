//! Joins the stages: load, infer, apply `tfgen.yaml`, check, and compare with `tfgen.lock`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::json;
use tfgen_runtime::rest::model::Model;

use crate::catalog::{self, TypeKind, child, entries};
use crate::config::{self, Config, Input, Origins};
use crate::infer::{self, Explanation, Inferred, Skipped};
use crate::lock::{self, Diff, Lock};
use crate::report::{Place, Report, Source};
use crate::spec::{self, Description, LoadOptions};

/// What the command line adds to a description.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub name: Option<String>,
    /// `HOST/NAMESPACE/NAME`.
    pub address: Option<String>,
    pub overlays: Vec<PathBuf>,
    pub include: Vec<String>,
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

/// A provider that is ready to emit or to serve.
pub struct Resolved {
    pub model: Model,
    pub address: String,
    pub config: Config,
    pub descriptions: Vec<Description>,
    /// What inference gave as its reasons, by the types' final names.
    pub explanations: BTreeMap<(TypeKind, String), Explanation>,
    pub provider_reasons: Vec<String>,
    pub skipped: Vec<Skipped>,
    /// The name that inference gave each type, by the key that says what the type is.
    pub names: BTreeMap<String, String>,
    /// The lock that it was compared with, and what has changed since.
    pub lock: Option<Lock>,
    pub diff: Diff,
}

/// Loads and resolves a description, a `tfgen.yaml` or a generated crate.
pub fn run(target: &str, options: &Options, report: &mut Report) -> Result<Resolved> {
    let loaded = match Path::new(target) {
        folder if folder.is_dir() => load_crate(folder, None, options, report)?,
        _ => load(target, options, report)?,
    };
    resolve(loaded, report)
}

/// Loads a description or a `tfgen.yaml`, at a path or a URL.
pub fn load(location: &str, options: &Options, report: &mut Report) -> Result<Loaded> {
    let source = spec::read(location)?;
    let document = spec::parse(&source)?;
    if Config::recognises(&document.tree) {
        let config = configure(Config::from_document(source, document)?, options);
        return load_inputs(config, location, None, options, report);
    }
    let blank = Source::new(config::FILE_NAME, Vec::new());
    let mut config = configure(Config::new(blank, json!({"tfgen": 1}))?, options);
    config.inputs.push(Input::default());
    let load_options = load_options(options, options.overlays.clone(), None);
    let description = spec::load_parsed(location, source, document, &load_options, report)?;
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
        bail!(
            "`{}` is not a provider crate: it has no {}\n  hint: make one with `tfgen new`",
            folder.display(),
            config::FILE_NAME
        );
    }
    let lock = Lock::read(folder)?;
    let location = path.strip_prefix(".").unwrap_or(&path).to_string_lossy();
    let source = spec::read(&location)?;
    let document = spec::parse(&source)?;
    let config = configure(Config::from_document(source, document)?, options);
    let loaded = match spec {
        Some(spec) if config.inputs.is_empty() => {
            let (name, address) = (config.name, config.address);
            let loaded = load(
                spec,
                &Options {
                    name,
                    address,
                    ..options.clone()
                },
                report,
            )?;
            if !loaded.descriptions.is_empty() {
                bail!(
                    "{location} describes the whole API, so `--spec` takes another such file\n  \
                     hint: to infer from an OpenAPI description, name it under `openapi` there"
                );
            }
            loaded
        }
        _ => load_inputs(config, &location, spec, options, report)?,
    };
    Ok(Loaded { lock, ..loaded })
}

fn configure(mut config: Config, options: &Options) -> Config {
    config.name = options.name.clone().or(config.name);
    config.address = options.address.clone().or(config.address);
    if !options.include.is_empty() {
        config.include.clone_from(&options.include);
    }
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
        _ => bail!(
            "this provider has several descriptions, and the name of `{spec}` does not pick one\n  \
             hint: give the file the same name as the one it replaces, or copy it into `spec/`"
        ),
    }
}

/// Loads what a configuration at `location` names, with `replacement` in place of one description.
fn load_inputs(
    config: Config,
    location: &str,
    replacement: Option<&str>,
    options: &Options,
    report: &mut Report,
) -> Result<Loaded> {
    if config.inputs.len() != 1 && !options.overlays.is_empty() {
        bail!("`--overlay` needs exactly one OpenAPI description; list `overlays` in {location}");
    }
    if config.inputs.is_empty() && !options.include.is_empty() {
        bail!("`--include` narrows what is inferred, and {location} names no OpenAPI description");
    }
    let folder = Path::new(location).parent().unwrap_or(Path::new(""));
    let beside = |file: &str| match reqwest::Url::parse(location) {
        // A file from the network must not reach into this machine.
        Ok(base) if spec::is_url(location) => (base.join(file).ok().map(String::from))
            .filter(|url| spec::is_url(url))
            .with_context(|| format!("`{file}` is not on the web, as the file that names it is")),
        _ if spec::is_url(file) => Ok(file.to_owned()),
        _ => Ok(folder.join(file).to_string_lossy().into_owned()),
    };
    let replaced = replacement
        .map(|spec| replaced_input(&config, spec))
        .transpose()?;
    let mut descriptions = Vec::new();
    for (index, input) in config.inputs.iter().enumerate() {
        let overlays = input.overlays.iter().map(|file| Ok(beside(file)?.into()));
        let mut overlays = overlays.collect::<Result<Vec<PathBuf>>>()?;
        overlays.extend(options.overlays.iter().cloned());
        let (file, root) = match replacement.filter(|_| replaced == Some(index)) {
            Some(spec) => (spec.to_owned(), None),
            None => {
                let is_saved = input.file.starts_with("spec/") && !spec::is_url(location);
                (beside(&input.file)?, is_saved.then(|| folder.join("spec")))
            }
        };
        let mut description = spec::load(&file, &load_options(options, overlays, root), report)?;
        let prefix = input.prefix.trim_matches('/');
        for operation in description
            .api
            .operations
            .iter_mut()
            .filter(|_| !prefix.is_empty())
        {
            operation.key = format!("/{prefix}{}", operation.key);
            operation.path = format!("/{prefix}{}", operation.path);
        }
        descriptions.push(description);
    }
    Ok(Loaded {
        config,
        descriptions,
        lock: None,
    })
}

pub fn resolve(loaded: Loaded, report: &mut Report) -> Result<Resolved> {
    let Loaded {
        mut config,
        descriptions,
        lock,
    } = loaded;
    let Inferred {
        mut model,
        explanations,
        provider_reasons,
        mut skipped,
        ..
    } = infer(&config, &descriptions, lock.as_ref(), report)?;
    let names = explanations
        .iter()
        .map(|((_, name), it)| (it.key.clone(), name.clone()))
        .collect();
    if let Some(lock) = &lock {
        lock::keep_attribute_names(&mut model, &lock.model, &config);
    }
    let inferred_operations = operations(&model);
    let origins = config.apply(&mut model)?;
    if let Some(name) = &config.name {
        model.provider.name.clone_from(name);
    }
    config.name = Some(model.provider.name.clone());
    let dropped = check(&mut model, &config, &descriptions, report)?;
    let address = address(&model.provider.name, config.address.as_deref())?;

    let used = operations(&model);
    skipped.retain(|it| !used.contains(&it.operation));
    skipped.extend(inferred_operations.difference(&used).map(|operation| {
        Skipped {
            operation: operation.clone(),
            reason: dropped
                .get(operation)
                .cloned()
                .unwrap_or("tfgen.yaml leaves it out".into()),
        }
    }));
    warn_of_unknown_operations(&model, &config, &descriptions, report);
    let diff = lock
        .as_ref()
        .map(|lock| lock::evolve(lock, &mut model, &address, &origins));
    Ok(Resolved {
        explanations: by_final_name(&model, explanations, &origins),
        diff: diff.unwrap_or_default(),
        model,
        address,
        config,
        descriptions,
        provider_reasons,
        skipped,
        names,
        lock,
    })
}

fn infer(
    config: &Config,
    descriptions: &[Description],
    lock: Option<&Lock>,
    report: &mut Report,
) -> Result<Inferred> {
    if descriptions.is_empty() {
        return Ok(Inferred::default());
    }
    let options = infer::Options {
        name: (config.name.clone()).or(lock.map(|it| it.model.provider.name.clone())),
        include: config.include.clone(),
        pinned: lock.map(|it| it.names.clone()).unwrap_or_default(),
    };
    let apis: Vec<_> = descriptions.iter().map(|it| &it.api).collect();
    infer::provider(&apis, &options, report)
}

/// Every operation that the model calls, as `METHOD /path`.
fn operations(model: &Model) -> BTreeSet<String> {
    let calls = entries(model).into_iter().flat_map(|entry| entry.calls());
    let calls = calls.flat_map(|(_, call)| call.poll.iter().map(|it| &it.call).chain([call]));
    calls.map(ToString::to_string).collect()
}

/// A mistake in what the user wrote is an error. One that inference made alone costs only its
/// type, whose operations are returned with the reason.
fn check(
    model: &mut Model,
    config: &Config,
    descriptions: &[Description],
    report: &mut Report,
) -> Result<BTreeMap<String, String>> {
    if model.provider.name.is_empty() {
        bail!(
            "{}: the provider has no name\n  hint: set `provider.name`, or pass `--name`",
            config.source.name
        );
    }
    if config.tree["provider"]["name"] != *model.provider.name {
        config::check_provider_name(&model.provider.name).map_err(anyhow::Error::msg)?;
    }
    let (mut errors, mut broken, mut reasons) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
    let entries = entries(model);
    for problem in config::check(model) {
        let owner = entries
            .iter()
            .find(|it| format!("{}/", problem.pointer).starts_with(&(it.pointer() + "/")));
        match (
            owner.filter(|it| config.tree.pointer(&it.pointer()).is_none()),
            descriptions.first(),
        ) {
            (Some(entry), Some(description)) => {
                let reason = format!(
                    "the {} `{}` cannot work: {}",
                    entry.kind().noun(),
                    entry.name,
                    problem.message
                );
                let hint = "describe it in tfgen.yaml";
                report.warn("unusable-type", &description.api.place, &reason, hint);
                reasons.extend(
                    entry
                        .calls()
                        .iter()
                        .map(|(_, call)| (call.to_string(), reason.clone())),
                );
                broken.insert((entry.kind(), entry.name.to_owned()));
            }
            _ => errors.push(problem),
        }
    }
    config.refuse(&errors)?;
    catalog::retain(model, |kind, name| {
        !broken.contains(&(kind, name.to_owned()))
    });
    Ok(reasons)
}

/// An API may have operations that its description lacks, so naming one is no error.
fn warn_of_unknown_operations(
    model: &Model,
    config: &Config,
    descriptions: &[Description],
    report: &mut Report,
) {
    let operations = descriptions.iter().flat_map(|it| &it.api.operations);
    let known: Vec<_> = operations.map(ToString::to_string).collect();
    let shapes: BTreeSet<_> = known.iter().map(|it| catalog::shape(it)).collect();
    for entry in entries(model)
        .into_iter()
        .filter(|_| !descriptions.is_empty())
    {
        for (role, call) in entry.calls() {
            let (pointer, operation) = (child(&entry.pointer(), role), call.to_string());
            if config.tree.pointer(&pointer).is_some()
                && !shapes.contains(&catalog::shape(&operation))
            {
                let hint = match config::suggest(&operation, known.iter().map(String::as_str)) {
                    near if near.ends_with('?') => near,
                    _ => "check that the API still has it".to_owned(),
                };
                let message = format!("the description has no operation `{operation}`");
                report.warn(
                    "unknown-operation",
                    &Place::new(&config.source, pointer),
                    message,
                    hint,
                );
            }
        }
    }
}

fn by_final_name(
    model: &Model,
    mut explanations: BTreeMap<(TypeKind, String), Explanation>,
    origins: &Origins,
) -> BTreeMap<(TypeKind, String), Explanation> {
    let explained = entries(model).into_iter().filter_map(|entry| {
        let from = origins.get(&entry.pointer()).and_then(|it| it.from.clone());
        let explanation =
            explanations.remove(&(entry.kind(), from.unwrap_or(entry.name.into())))?;
        Some(((entry.kind(), entry.name.to_owned()), explanation))
    });
    explained.collect()
}

/// The provider's source address, checked.
fn address(name: &str, given: Option<&str>) -> Result<String> {
    let Some(address) = given.map(str::to_ascii_lowercase) else {
        return Ok(format!("terraform.local/local/{name}"));
    };
    let is_word = |part: &str, extra: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || extra.contains(c))
    };
    match address.split('/').collect::<Vec<_>>()[..] {
        [host, namespace, last]
            if is_word(host, "-.:") && is_word(namespace, "-") && last == name =>
        {
            Ok(address)
        }
        _ => bail!(
            "`{}` is not this provider's source address\n  hint: write it as `HOST/NAMESPACE/{name}`",
            crate::report::printable(&address)
        ),
    }
}

impl Resolved {
    /// The lock, without which a crate's history would silently start again.
    pub fn require_lock(&self) -> Result<&Lock> {
        self.lock.as_ref().context(
            "the crate has no tfgen.lock, so its users' state could not be upgraded\n  \
             hint: restore it from version control",
        )
    }

    /// Fails if there is no type to generate or serve.
    pub fn require_types(&self) -> Result<()> {
        if !entries(&self.model).is_empty() {
            return Ok(());
        }
        let hint = match (self.descriptions.is_empty(), self.config.include.is_empty()) {
            (true, _) => "add a type under `resources` or `data_sources`",
            (_, true) => "`tfgen inspect` gives the reason for each operation",
            (_, false) => "no type matches `--include`; `tfgen inspect` lists them all",
        };
        bail!("the description holds nothing to generate\n  hint: {hint}")
    }
}
