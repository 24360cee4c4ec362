//! What this executable does when it is started under another name: be the provider, or stand
//! in front of a client.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use serde_json::{Value as Json, json};

use super::{
    ADDRESSES_VARIABLE, CLIENTS, MODEL_FILE, REDIRECT_FILE, Redirect, process, search_path,
};
use crate::config::{self, Config};
use crate::pipeline::{self, Options};
use crate::report::{Report, Source};

/// Names the `SPEC` or `DIR` to serve when tfgen is linked as `terraform-provider-NAME` by hand.
pub const SPEC_VARIABLE: &str = "TFGEN_SPEC";
const REATTACH_VARIABLE: &str = "TF_REATTACH_PROVIDERS";

/// Plays the role that the executable's name calls for, if it calls for one.
pub fn play_role() -> Option<Result<ExitCode>> {
    let mut arguments = std::env::args_os();
    let path = PathBuf::from(arguments.next()?);
    let name = path.file_stem()?.to_str()?;
    if let Some(provider) = name.strip_prefix("terraform-provider-") {
        return Some(serve(&path, provider));
    }
    CLIENTS.contains(&name).then(|| {
        let client = find_client(name).with_context(|| format!("`{name}` is not on PATH"))?;
        let addresses = std::env::var(ADDRESSES_VARIABLE).unwrap_or_default();
        process::hand_over(client_command(
            &client,
            &arguments.collect::<Vec<_>>(),
            &addresses,
        ))
    })
}

fn serve(executable: &Path, name: &str) -> Result<ExitCode> {
    let staged = executable.with_file_name(MODEL_FILE);
    let (model, address, redirect) = if staged.exists() {
        let tree = serde_json::from_slice(&std::fs::read(&staged)?)?;
        let config = Config::new(Source::new(config::FILE_NAME, Vec::new()), tree)?;
        let mut model = Default::default();
        config.apply(&mut model)?;
        let redirect = std::fs::read(executable.with_file_name(REDIRECT_FILE))?;
        let redirect = serde_json::from_slice(&redirect)?;
        (model, config.address.unwrap_or_default(), redirect)
    } else {
        let target = std::env::var(SPEC_VARIABLE).with_context(|| {
            format!("tfgen acts as a provider only under `tfgen dev`, or with {SPEC_VARIABLE} set")
        })?;
        let options = Options {
            name: Some(name.to_owned()),
            ..Options::default()
        };
        let resolved = pipeline::run(&target, &options, &mut Report::default())?;
        (resolved.model, resolved.address, Redirect::default())
    };
    Ok(tfgen_runtime::serve(&address, redirect.provider(model)))
}

/// The real client of this name, passing over the folders of sessions.
pub fn find_client(name: &str) -> Option<PathBuf> {
    let folders = search_path()
        .into_iter()
        .filter(|folder| !folder.join(MODEL_FILE).exists());
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    folders
        .map(|folder| folder.join(&file))
        .find(|path| path.is_file())
}

/// Most clients' `init` looks in a registry even for an overridden provider, and fails. It skips
/// one that is said to be running already, and never connects to it.
pub(super) fn client_command(program: &Path, arguments: &[OsString], addresses: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    let verb = arguments
        .iter()
        .find(|word| !word.to_string_lossy().starts_with('-'));
    if CLIENTS.iter().any(|client| name.starts_with(client)) && verb.is_some_and(|it| it == "init")
    {
        let given = std::env::var(REATTACH_VARIABLE)
            .ok()
            .and_then(|text| text.parse().ok());
        let mut running = given.filter(Json::is_object).unwrap_or(json!({}));
        for address in addresses.split_whitespace() {
            running[address] = json!({
                "Protocol": "grpc", "ProtocolVersion": 6, "Pid": std::process::id(), "Test": true,
                "Addr": {"Network": "unix", "String": "unused"},
            });
        }
        command.env(REATTACH_VARIABLE, running.to_string());
    }
    command
}
