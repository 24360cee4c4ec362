//! The runtime under real clients, without the REST engine.

mod notebook;
mod probe;
#[cfg(unix)]
mod process;
mod rules;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The example provider, built on first use.
fn notebook_binary() -> &'static Path {
    static BINARY: LazyLock<PathBuf> =
        LazyLock::new(|| crate::support::build_member("terraform-provider-notebook"));
    &BINARY
}
