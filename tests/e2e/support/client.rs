//! The released clients that the tests drive.

use std::path::PathBuf;

use super::conda_tool;

/// A release of Terraform or OpenTofu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    /// Terraform 1.15.5, which has every feature.
    Terraform,
    /// OpenTofu 1.11.5: write-only attributes and ephemeral resources, but no identity.
    OpenTofu,
    /// OpenTofu 1.9.1, which has none of those.
    OldOpenTofu,
}

impl Client {
    /// Every client.
    pub const ALL: [Self; 3] = [Self::Terraform, Self::OpenTofu, Self::OldOpenTofu];
    /// The clients that have write-only attributes and ephemeral resources.
    pub const CURRENT: [Self; 2] = [Self::Terraform, Self::OpenTofu];

    /// The executable, installed if need be; `None` when the test has to be skipped.
    pub fn executable(self) -> Option<PathBuf> {
        match self {
            Self::Terraform => conda_tool("terraform=1.15.5", "terraform"),
            Self::OpenTofu => conda_tool("opentofu=1.11.5", "tofu"),
            Self::OldOpenTofu => conda_tool("opentofu=1.9.1", "tofu"),
        }
    }
}
