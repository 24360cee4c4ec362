//! What only newer clients can do.

use std::cell::OnceCell;
use std::path::Path;
use std::process::{Command, Stdio};

use semver::Version;

/// The client is asked only if it matters. One that does not tell its version can do neither.
pub(super) struct Abilities<'a> {
    client: &'a Path,
    /// Whether it is Terraform, and its version.
    known: OnceCell<Option<(bool, Version)>>,
}

impl<'a> Abilities<'a> {
    pub fn of(client: &'a Path) -> Self {
        let known = OnceCell::new();
        Self { client, known }
    }

    pub fn has_ephemeral_resources(&self) -> bool {
        self.is_from(10, Some(11))
    }

    pub fn has_query(&self) -> bool {
        self.is_from(14, None)
    }

    /// Whether it is at least this minor version of Terraform 1, or of OpenTofu 1.
    fn is_from(&self, terraform: u64, opentofu: Option<u64>) -> bool {
        let known = self.known.get_or_init(|| self.ask()).as_ref();
        known.is_some_and(|(is_terraform, version)| {
            let least = if *is_terraform {
                Some(terraform)
            } else {
                opentofu
            };
            least.is_some_and(|it| (version.major, version.minor) >= (1, it))
        })
    }

    fn ask(&self) -> Option<(bool, Version)> {
        let mut command = Command::new(self.client);
        command.arg("version").env("CHECKPOINT_DISABLE", "1");
        let output = command.stdin(Stdio::null()).output().ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let (name, version) = text.lines().next()?.split_once(" v")?;
        Some((name == "Terraform", version.parse().ok()?))
    }
}
