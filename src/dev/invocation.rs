//! What this executable does when it is started under another name: be the provider, or stand
//! in front of a client.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result};
use tfgen_generator::config::{self, Config};
use tfgen_generator::pipeline::{self, Options};
use tfgen_generator::report::Report;
use tfgen_generator::source::Source;
use tfgen_runtime::rest::RestProvider;
use tfgen_runtime::rest::model::Model;

use super::client::{CLIENTS, MODEL_FILE, client_command, find_client};
use super::guard::{MOCKED_VARIABLE, require_mock};
use super::process;
use super::session::ADDRESSES_VARIABLE;

/// Names the `SPEC` or `DIR` to serve when tfgen is linked as `terraform-provider-NAME` by hand.
pub const SPEC_VARIABLE: &str = "TFGEN_SPEC";

/// Acts as a provider or a client, if the executable has the name of one.
pub fn run_by_name() -> Option<Result<ExitCode>> {
    let mut arguments = env::args_os();
    let path = PathBuf::from(arguments.next()?);
    let name = path.file_stem()?.to_str()?;
    if let Some(provider) = name.strip_prefix("terraform-provider-") {
        let session = path.parent().filter(|it| it.join(MODEL_FILE).exists());
        return Some(session.map_or_else(|| serve_spec(provider), serve_session));
    }
    let is_client = CLIENTS.contains(&name);
    is_client.then(|| hand_to_client(name, &arguments.collect::<Vec<_>>()))
}

fn hand_to_client(name: &str, arguments: &[OsString]) -> Result<ExitCode> {
    let client = find_client(name).with_context(|| format!("`{name}` is not on PATH"))?;
    let addresses = env::var(ADDRESSES_VARIABLE).unwrap_or_default();
    let command = client_command(&client, arguments, &addresses);
    require_mock(&command, &env::var(MOCKED_VARIABLE).unwrap_or_default())?;
    process::hand_over(command)
}

/// Serves the model that a session has left in its folder.
fn serve_session(folder: &Path) -> Result<ExitCode> {
    let tree = serde_json::from_slice(&fs::read(folder.join(MODEL_FILE))?)?;
    let config = Config::new(Source::new(config::FILE_NAME, Vec::new()), tree)?;
    let mut model = Default::default();
    config.apply(&mut model)?;
    Ok(serve(model, &config.address.unwrap_or_default()))
}

/// Serves what [`SPEC_VARIABLE`] names.
fn serve_spec(name: &str) -> Result<ExitCode> {
    let target = env::var(SPEC_VARIABLE).with_context(|| {
        format!("tfgen acts as a provider only under `tfgen dev`, or with {SPEC_VARIABLE} set")
    })?;
    let options = Options {
        name: Some(name.to_owned()),
        ..Options::default()
    };
    let resolved = pipeline::run(&target, &options, &mut Report::default())?;
    Ok(serve(resolved.model, &resolved.address))
}

fn serve(model: Model, address: &str) -> ExitCode {
    RestProvider::from_model(model, env!("CARGO_PKG_VERSION")).serve(address)
}
