//! The parts of a crate that do not follow from the model: the user's own files, and the runtime.

use anyhow::Result;
use askama::Template;

use super::file::{render, text_file};
use crate::disk::Files;

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../templates/", $path))
    };
}

/// Where the runtime is vendored.
pub const RUNTIME_FOLDER: &str = "vendor/tfgen-runtime";
/// `src/custom/mod.rs` before the user has written anything.
pub const BLANK_CUSTOM_CODE: &str = template!("crate/custom.rs.askama");

/// The user's files that start out the same in every crate.
#[rustfmt::skip]
const FIXED_FILES: [(&str, &str); 9] = [
    ("src/main.rs", template!("crate/main.rs.askama")),
    ("src/custom/mod.rs", BLANK_CUSTOM_CODE),
    (".cargo/config.toml", template!("crate/cargo-config.toml.askama")),
    (".gitignore", template!("crate/gitignore.askama")),
    (".gitattributes", template!("crate/gitattributes.askama")),
    (".github/actions/install-tfgen/action.yml", template!("workflows/install-tfgen.yml")),
    (".github/workflows/check.yml", template!("workflows/check.yml")),
    (".github/workflows/release.yml", template!("workflows/release.yml")),
    (".github/workflows/update.yml", template!("workflows/update.yml")),
];

// A test derives these two from the workspace's own, which `cargo package` rewrites.
const RUNTIME_MANIFEST: &str = template!("vendor/Cargo.toml.in");
const DEPENDENCY_LOCK: &str = template!("vendor/Cargo.lock.in");

#[derive(Template)]
#[template(path = "crate/Cargo.toml.askama", escape = "none")]
struct Manifest<'a> {
    package: &'a str,
    rust_version: &'a str,
    runtime: &'a str,
}

#[derive(Template)]
#[template(path = "crate/README.md.askama", escape = "none")]
struct Readme<'a> {
    package: &'a str,
}

/// The name of a provider's crate and executable.
pub fn package(provider: &str) -> String {
    format!("terraform-provider-{provider}")
}

/// The files that are written once, and then belong to the user.
pub fn user_files(provider: &str) -> Result<Files> {
    let package = &package(provider);
    let manifest = Manifest {
        package,
        rust_version: env!("CARGO_PKG_RUST_VERSION"),
        runtime: RUNTIME_FOLDER,
    };
    let mut files = Files::from([
        ("Cargo.toml".into(), render(&manifest)?),
        ("Cargo.lock".into(), text_file(&cargo_lock(package))),
        ("README.md".into(), render(&Readme { package })?),
    ]);
    files.extend(FIXED_FILES.map(|(path, text)| (path.into(), text_file(text))));
    Ok(files)
}

/// The tested versions of the runtime's dependencies, with the provider in its sorted place.
fn cargo_lock(package: &str) -> String {
    const SEPARATOR: &str = "\n[[package]]\n";
    let own = format!(
        "name = \"{package}\"\nversion = \"0.1.0\"\ndependencies = [\n \"tfgen-runtime\",\n]\n"
    );
    let lock = DEPENDENCY_LOCK.replace("\r\n", "\n");
    let mut entries: Vec<_> = lock.split(SEPARATOR).collect();
    let place = 1 + entries[1..].partition_point(|entry| **entry < *own);
    entries.insert(place, &own);
    entries.join(SEPARATOR)
}

/// The vendored copy of the runtime.
pub fn runtime() -> Files {
    let mut files = Files::new();
    let mut add =
        |path: &str, text| files.insert(format!("{RUNTIME_FOLDER}/{path}"), text_file(text));
    add("Cargo.toml", RUNTIME_MANIFEST);
    add("LICENSE-APACHE", include_str!("../../LICENSE-APACHE"));
    add("LICENSE-MIT", include_str!("../../LICENSE-MIT"));
    let mut folders = vec![&tfgen_runtime::SOURCE];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().to_string_lossy().replace('\\', "/");
            if let Some(text) = file.contents_utf8().filter(|_| path.ends_with(".rs")) {
                add(&format!("src/{path}"), text);
            }
        }
    }
    files
}
