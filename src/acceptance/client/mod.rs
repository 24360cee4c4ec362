//! Runs Terraform or OpenTofu in a temporary folder, and reads its plans and state.

mod run;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value as Json, json};
use tempfile::TempDir;
use tfgen_generator::report::Diagnostic;
use tfgen_runtime::rest::fit_state;
use tfgen_runtime::rest::model::Model;
use tfgen_runtime::rest::probe::own_address;
use tfgen_runtime::rest::resolved::Resource;

use run::{BLOCKS, QUERIES};
pub(super) use run::{Error, Run};

use super::shared::Shared;
use crate::dev::{self, Session};

const CLIENT_VARIABLE: &str = "TFGEN_CLIENT";
const STATE_FILE: &str = "terraform.tfstate";
/// Variables that would change what the client does, or where it keeps its state.
const UNWANTED: [&str; 5] = [
    "TF_CLI_ARGS",
    "TF_WORKSPACE",
    "TF_DATA_DIR",
    "TF_REATTACH",
    "TF_ENCRYPTION",
];

/// The client that `TFGEN_CLIENT` names, or else the first on `PATH`.
pub fn find_client() -> Result<PathBuf, Diagnostic> {
    let Some(named) = std::env::var_os(CLIENT_VARIABLE).filter(|it| !it.is_empty()) else {
        let error = Diagnostic::new("missing-tool", "neither `terraform` nor `tofu` is on PATH");
        let found = dev::CLIENTS.into_iter().find_map(dev::find_client);
        return found.ok_or(error.hint(format!("install one, or set {CLIENT_VARIABLE}")));
    };
    let (path, named) = (PathBuf::from(&named), named.to_string_lossy());
    let found = match path.components().count() {
        1 => dev::find_client(&named),
        _ => std::path::absolute(&path).ok().filter(|it| it.is_file()),
    };
    let message = format!("{CLIENT_VARIABLE} names `{named}`, which does not exist");
    found.ok_or(Diagnostic::new("missing-tool", message))
}

pub(super) struct Workspace<'a> {
    shared: &'a Shared<'a>,
    session: Session,
    folder: TempDir,
}

impl<'a> Workspace<'a> {
    pub fn new(shared: &'a Shared<'a>, model: &Model) -> Result<Self> {
        let address = &shared.resolved.address;
        let session = Session::new(model, shared.built, address, &shared.redirect)?;
        let folder = tempfile::Builder::new().prefix("tfgen-test").tempdir()?;
        let required = json!({"required_providers": {&model.provider.name: {"source": address}}});
        let versions = json!({"terraform": required}).to_string();
        fs::write(folder.path().join("versions.tf.json"), versions)?;
        Ok(Self {
            shared,
            session,
            folder,
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Replaces the configuration. Each block has its own file, which tells whose an error is.
    pub fn configure(&self, blocks: &[(String, String)]) -> Result<()> {
        self.write(blocks, BLOCKS)
    }

    /// Runs these `list` blocks.
    pub fn query(&self, blocks: &[(String, String)]) -> Result<Run> {
        self.write(blocks, QUERIES)?;
        self.run_with(&["query", "-json"], 0)
    }

    fn write(&self, blocks: &[(String, String)], ending: &str) -> Result<()> {
        for entry in fs::read_dir(self.folder.path())? {
            let path = entry?.path();
            if [BLOCKS, QUERIES]
                .iter()
                .any(|it| path.to_string_lossy().ends_with(it))
            {
                fs::remove_file(path)?;
            }
        }
        for (address, text) in blocks {
            fs::write(self.path(&format!("{address}{ending}")), text)?;
        }
        Ok(())
    }

    /// Runs `plan`, `apply` or `destroy`. It is asked to stop at the interrupt after `tolerated`.
    pub fn run(&self, words: &[&str], tolerated: usize) -> Result<Run> {
        let parallelism = format!("-parallelism={}", if self.shared.is_live { 4 } else { 40 });
        let words = [words, &["-json", "-input=false", &parallelism]].concat();
        self.run_with(&words, tolerated)
    }

    fn run_with(&self, words: &[&str], tolerated: usize) -> Result<Run> {
        let (succeeded, output) = self.output(words, tolerated)?;
        let mut run = Run::parse(&output);
        if !succeeded && run.errors.is_empty() {
            let complaint = fs::read_to_string(self.path("stderr")).unwrap_or_default();
            run.errors.push(Error {
                text: format!("the client failed: {}", complaint.trim()),
                ..Error::default()
            });
        }
        Ok(run)
    }

    /// The change to each resource in a saved plan, by address.
    pub fn changes(&self, plan: &str) -> Result<BTreeMap<String, Json>> {
        let (_, output) = self.output(&["show", "-json", plan], usize::MAX)?;
        let plan: Json = output
            .parse()
            .context("the client could not show its plan")?;
        let changes = plan["resource_changes"].as_array().into_iter().flatten();
        let by_address =
            |it: &Json| Some((it["address"].as_str()?.to_owned(), it["change"].clone()));
        Ok(changes.filter_map(by_address).collect())
    }

    /// Whether the client succeeded, and what it printed.
    fn output(&self, words: &[&str], tolerated: usize) -> Result<(bool, String)> {
        let client = self.shared.client.display();
        let spawned = self.command(words)?.spawn();
        let mut child = spawned.with_context(|| format!("cannot run `{client}`"))?;
        let mut is_stopping = false;
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if !is_stopping && self.shared.interrupts.count() > tolerated {
                interrupt(&child);
                is_stopping = true;
            }
            std::thread::sleep(Duration::from_millis(10));
        };
        let output = fs::read(self.path("stdout"))?;
        let output = String::from_utf8_lossy(&output).into_owned();
        Ok((status.success(), output))
    }

    fn command(&self, words: &[&str]) -> Result<Command> {
        let words: Vec<_> = words.iter().map(OsString::from).collect();
        let mut command = self.session.command(self.shared.client, &words);
        for (variable, _) in std::env::vars_os() {
            let name = variable.to_string_lossy();
            if UNWANTED.iter().any(|it| name.starts_with(it)) {
                command.env_remove(&variable);
            }
        }
        command
            .current_dir(self.folder.path())
            .env("CHECKPOINT_DISABLE", "1")
            .stdin(Stdio::null())
            .stdout(File::create(self.path("stdout"))?)
            .stderr(File::create(self.path("stderr"))?);
        // A client that gets two interrupts abandons its state, so it gets only the one passed on.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(command)
    }

    /// The entry of each resource in state, by address.
    pub fn state(&self) -> Result<BTreeMap<String, Json>> {
        let state = self.whole_state()?;
        let entries = state["resources"].as_array().into_iter().flatten();
        let by_address = |it: &Json| {
            let address = format!("{}.{}", it["type"].as_str()?, it["name"].as_str()?);
            it["instances"].get(0).map(|_| (address, it.clone()))
        };
        Ok(entries.filter_map(by_address).collect())
    }

    pub fn set_state(&self, entries: &BTreeMap<String, Json>) -> Result<()> {
        let mut state = self.whole_state()?;
        if state.is_object() {
            state["resources"] = entries.values().cloned().collect();
            fs::write(self.path(STATE_FILE), state.to_string())?;
        }
        Ok(())
    }

    fn whole_state(&self) -> Result<Json> {
        match fs::read(self.path(STATE_FILE)).unwrap_or_default() {
            bytes if bytes.is_empty() => Ok(Json::Null),
            bytes => serde_json::from_slice(&bytes).context("cannot read the client's state"),
        }
    }
}

/// The attributes in an entry of [`Workspace::state`], as the resource's model has them, and with its
/// keys as the server spells them.
pub(super) fn attributes(resource: &Resource, entry: &Json) -> Json {
    let instance = &entry["instances"][0];
    let mut attributes = fit_state(resource, instance["attributes"].clone());
    let private = BASE64_STANDARD.decode(instance["private"].as_str().unwrap_or_default());
    for (name, key) in own_address(resource, &private.unwrap_or_default()) {
        attributes[name] = key;
    }
    attributes
}

#[cfg(unix)]
fn interrupt(child: &Child) {
    // SAFETY: `kill` takes two integers and touches no memory.
    unsafe { libc::kill(child.id().cast_signed(), libc::SIGINT) };
}

/// The console has sent its Ctrl-C to the client already.
#[cfg(not(unix))]
fn interrupt(_child: &Child) {}
