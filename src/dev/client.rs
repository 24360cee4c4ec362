//! Finds Terraform or OpenTofu, and reads and prepares its command line.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value as Json, json};

pub const CLIENTS: [&str; 2] = ["terraform", "tofu"];
/// A session's folder holds it, and no other.
pub(super) const MODEL_FILE: &str = "tfgen-model.json";
const REATTACH_VARIABLE: &str = "TF_REATTACH_PROVIDERS";

/// The real client of this name, passing over the folders of sessions.
pub fn find_client(name: &str) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let all = search_path().into_iter();
    let folders = all.filter(|folder| !folder.join(MODEL_FILE).exists());
    folders.map(|it| it.join(&file)).find(|path| path.is_file())
}

pub(super) fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

/// Most clients' `init` looks in a registry even for an overridden provider, and fails. It skips
/// one that is said to be running already, and never connects to it.
pub(super) fn client_command(program: &Path, arguments: &[OsString], addresses: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    if subcommand(&command).is_some_and(|it| it == "init") {
        let given = env::var(REATTACH_VARIABLE).unwrap_or_default().parse().ok();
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

/// A script that is only named after a client must not be run with arguments of ours.
pub(super) fn is_client(command: &Command) -> bool {
    let name = Path::new(command.get_program()).file_stem();
    let name = name.unwrap_or_default().to_string_lossy();
    let is_of_version = |c: char| c.is_ascii_digit() || "-_.v".contains(c);
    CLIENTS.contains(&name.trim_end_matches(is_of_version))
}

/// A client's subcommand, which follows options such as `-chdir`.
pub(super) fn subcommand(command: &Command) -> Option<&OsStr> {
    let first = command.get_args().find(|word| !is_option(word));
    first.filter(|_| is_client(command))
}

pub(super) fn is_option(word: &OsStr) -> bool {
    word.to_string_lossy().starts_with('-')
}

#[test]
fn a_client_is_known_by_its_name_and_any_version() {
    for name in [
        "terraform",
        "/bin/tofu",
        "tofu.exe",
        "terraform-1.15.5",
        "terraform_v1",
    ] {
        assert!(is_client(&Command::new(name)), "{name}");
    }
    for name in ["./terraform-deploy.sh", "terraformer", "sh"] {
        assert!(!is_client(&Command::new(name)), "{name}");
    }
}
