//! What only newer clients can do.

use std::path::Path;
use std::process::{Command, Stdio};

use semver::Version;

#[derive(Clone, Copy, Default)]
pub(super) struct Abilities {
    pub has_ephemeral_resources: bool,
    pub has_query: bool,
}

impl Abilities {
    /// A client that does not tell its version is taken to have neither.
    pub fn of(client: &Path) -> Self {
        let mut command = Command::new(client);
        command.arg("version").env("CHECKPOINT_DISABLE", "1");
        let output = command.stdin(Stdio::null()).output();
        let text =
            String::from_utf8_lossy(&output.map(|it| it.stdout).unwrap_or_default()).into_owned();
        let (name, version) = text
            .lines()
            .next()
            .and_then(|it| it.split_once(" v"))
            .unwrap_or_default();
        let is_from =
            |minor| Version::parse(version).is_ok_and(|it| (it.major, it.minor) >= (1, minor));
        let is_terraform = name == "Terraform";
        Self {
            has_ephemeral_resources: is_from(if is_terraform { 10 } else { 11 }),
            has_query: is_terraform && is_from(14),
        }
    }
}
