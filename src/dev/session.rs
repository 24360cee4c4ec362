//! The folder and the environment in which commands find the provider.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempDir};
use tfgen_generator::config;
use tfgen_generator::emit::scaffold;
use tfgen_generator::report::Diagnostic;
use tfgen_runtime::rest::model::Model;
use tfgen_runtime::rest::redirect::{self, STARTED_FILE};

use super::client::{self, CLIENTS, MODEL_FILE, find_client, search_path};
use super::guard::{self, MOCKED_VARIABLE};
use super::{Built, Redirect, cli_config, process};

/// The addresses of the providers that enclosing sessions serve, with spaces between.
pub(super) const ADDRESSES_VARIABLE: &str = "TFGEN_DEV_PROVIDERS";

/// A provider that is available to commands until this is dropped.
pub struct Session {
    folder: TempDir,
    address: String,
    /// Its own address, and those of enclosing sessions.
    addresses: String,
    environment: Vec<(String, OsString)>,
}

impl Session {
    /// The provider is the one that was `built`, or else tfgen itself with `model`.
    pub fn new(
        model: &Model,
        built: Option<&Built>,
        address: &str,
        redirect: &Redirect,
    ) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("tfgen-dev").tempdir();
        let folder = folder.context("cannot make a temporary folder")?;
        let root = std::path::absolute(folder.path())?;
        let mut tree = config::to_tree(model);
        tree["provider"]["source"] = address.into();
        fs::write(root.join(MODEL_FILE), tree.to_string())?;
        fs::write(root.join(redirect::FILE), redirect.0.to_json().to_string())?;
        let own = std::env::current_exe().context("cannot find tfgen's own executable")?;
        let provider = built.map_or(&own, |it| &it.executable);
        link(provider, &root, &scaffold::package(&model.provider.name))?;
        for client in CLIENTS {
            if find_client(client).is_some() {
                link(&own, &root, client)?;
            }
        }
        let config = root.join("cli.tfrc");
        // Only its owner can read such a file, and the user's configuration may hold credentials.
        let mut file = NamedTempFile::new_in(&root)?;
        file.write_all(cli_config::with_override(address, &root)?.as_bytes())?;
        file.persist(&config)?;

        let outer = std::env::var(ADDRESSES_VARIABLE).unwrap_or_default();
        let addresses = format!("{address} {outer}");
        let path = std::env::join_paths(std::iter::once(root).chain(search_path()))?;
        let mut environment = cli_config::login_tokens();
        environment.extend([
            ("TF_CLI_CONFIG_FILE".into(), config.into()),
            (ADDRESSES_VARIABLE.into(), addresses.clone().into()),
            ("PATH".into(), path),
        ]);
        Ok(Self {
            folder,
            address: address.to_owned(),
            addresses,
            environment,
        })
    }

    /// Sets an environment variable for its commands.
    pub fn set(&mut self, variable: &str, value: &str) {
        self.environment.push((variable.to_owned(), value.into()));
    }

    /// A command that sees the provider.
    pub fn command(&self, program: &Path, arguments: &[OsString]) -> Command {
        let mut command = client::client_command(program, arguments, &self.addresses);
        command.envs(self.environment.iter().cloned());
        command
    }

    /// Runs a command, or with none the user's shell, and returns its exit status.
    pub fn run(&self, words: &[OsString]) -> Result<ExitCode> {
        process::run(self.command_or_shell(words))
    }

    /// [`Self::run`] for a provider on the mock. A client whose configuration does not use that
    /// provider is refused, and `warn` is told if one may have got past unseen.
    pub fn run_on_mock(&self, words: &[OsString], warn: &dyn Fn(Diagnostic)) -> Result<ExitCode> {
        let address = &self.address;
        let outer = std::env::var(MOCKED_VARIABLE).unwrap_or_default();
        let mocked = format!("{address} {outer}");
        let mut command = self.command_or_shell(words);
        command.env(MOCKED_VARIABLE, &mocked);
        guard::require_mock(&command, &mocked)?;
        let may_call_apis = guard::may_call_apis(&command);
        let status = process::run(command)?;
        if may_call_apis && !self.folder.path().join(STARTED_FILE).exists() {
            let message = format!(
                "no client started `{address}`, which the mock stands in for, so if a provider \
                 ran, it was real"
            );
            let hint = "`--source` takes the address that `terraform providers` shows";
            warn(Diagnostic::new("not-mocked", message).hint(hint));
        }
        Ok(status)
    }

    fn command_or_shell(&self, words: &[OsString]) -> Command {
        let (variable, fallback) = if cfg!(windows) {
            ("COMSPEC", "cmd")
        } else {
            ("SHELL", "sh")
        };
        let shell = std::env::var_os(variable).unwrap_or(fallback.into());
        let (program, arguments) = words.split_first().unwrap_or((&shell, &[]));
        self.command(Path::new(program), arguments)
    }
}

fn link(own: &Path, folder: &Path, name: &str) -> Result<()> {
    let link = folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    #[cfg(unix)]
    std::os::unix::fs::symlink(own, link)?;
    #[cfg(not(unix))]
    fs::hard_link(own, &link).or_else(|_| fs::copy(own, &link).map(drop))?;
    Ok(())
}
