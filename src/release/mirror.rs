//! Adds a release to a mirror: one folder that is both a packed filesystem mirror and, behind any
//! HTTPS server, a network mirror.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value as Json, json};
use tfgen_generator::document::decode;
use tfgen_generator::fail;

use super::{Archive, Package};

/// The files that add the archives to the mirror in `root`, each before any that refers to it.
pub fn additions(
    root: &Path,
    package: &Package,
    archives: &[Archive],
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let version = &package.version;
    let mut additions = Vec::new();
    for address in package.addresses() {
        let folder = root.join(address);
        let listing_path = folder.join(format!("{version}.json"));
        let mut listing = read(&listing_path, "archives")?;
        for archive in archives {
            let entry = &mut listing["archives"][archive.platform.to_string()];
            let hashes = entry["hashes"].as_array();
            if hashes.is_some_and(|it| !it.contains(&json!(archive.hash))) {
                let (platform, listing) = (archive.platform, listing_path.display());
                fail!(
                    "mirror",
                    "the mirror has a different {version} for {platform}, and replacing it would \
                     break its users' lock files",
                    "raise `version` in `Cargo.toml`, or remove `{listing}` if nobody uses that \
                     release"
                );
            }
            *entry = json!({"url": archive.name, "hashes": [archive.hash]});
            additions.push((folder.join(&archive.name), archive.bytes.clone()));
        }
        let index_path = folder.join("index.json");
        let mut index = read(&index_path, "versions")?;
        index["versions"][version] = json!({});
        for (path, json) in [(listing_path, listing), (index_path, index)] {
            additions.push((path, format!("{json:#}\n").into_bytes()));
        }
    }
    Ok(additions)
}

/// A document of the mirror, which has an object under `key`.
fn read(path: &Path, key: &str) -> Result<Json> {
    let name = path.display();
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(json!({key: {}})),
        result => result.with_context(|| format!("cannot read `{name}`"))?,
    };
    match decode(&bytes).0.parse::<Json>() {
        Ok(json) if json[key].is_object() => Ok(json),
        _ => fail!(
            "mirror",
            "`{name}` is not a mirror's list of {key}",
            "mend it or remove it"
        ),
    }
}
