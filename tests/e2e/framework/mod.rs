//! The runtime under real clients, without the REST engine.

mod notebook;
mod probe;
#[cfg(unix)]
mod process;
mod rules;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The example provider, built on first use.
fn notebook_binary() -> &'static Path {
    const NAME: &str = "terraform-provider-notebook";
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
        let mut cargo = Command::new(env!("CARGO"));
        // Build scripts watch the variables that cargo sets for a test, and would run again.
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                cargo.env_remove(name);
            }
        }
        // Naming this test too keeps the dependencies' features as they are already built.
        let output = cargo
            .args(["build", "--workspace", "--bin", NAME, "--test", "e2e"])
            .arg("--message-format=json-render-diagnostics")
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        (serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>())
            .map(Result::unwrap)
            .filter(|message| message["target"]["name"] == NAME)
            .find_map(|message| message["executable"].as_str().map(PathBuf::from))
            .unwrap()
    });
    &BINARY
}
