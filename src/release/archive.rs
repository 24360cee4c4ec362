//! The files that registries expect of a release, and the hashes that lock files record.

use std::fs;
use std::io::{Cursor, Write};

use anyhow::{Context, Result};
use aws_lc_rs::digest::{SHA256, digest};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tfgen_generator::disk::Files;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::{Package, Platform, sign};

/// Without it a registry assumes protocol 5, which no provider of ours speaks.
const MANIFEST: &str = "{\"version\":1,\"metadata\":{\"protocol_versions\":[\"6.0\"]}}\n";

/// One platform's zip.
#[derive(Debug)]
pub struct Archive {
    pub platform: Platform,
    pub name: String,
    pub bytes: Vec<u8>,
    /// The `h1:` hash of its contents.
    pub hash: String,
}

impl Archive {
    /// Packs an executable and the licences. The result depends on nothing else.
    pub(super) fn pack(
        package: &Package,
        platform: Platform,
        executable: Vec<u8>,
        licences: &Files,
    ) -> Result<Self> {
        let program = package.executable(platform.executable_suffix());
        let mut files = licences.clone();
        files.insert(program.clone(), executable);
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .system(System::Unix);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &files {
            let mode = if *name == program { 0o755 } else { 0o644 };
            zip.start_file(name, options.unix_permissions(mode))?;
            zip.write_all(bytes)?;
        }
        let hash = digest(&SHA256, checksums(&files).as_bytes());
        Ok(Self {
            platform,
            name: package.asset(&format!("{platform}.zip")),
            bytes: zip.finish()?.into_inner(),
            hash: format!("h1:{}", BASE64_STANDARD.encode(hash)),
        })
    }
}

/// The crate's `LICENSE*`, `LICENCE*` and `NOTICE*` files.
pub fn licences(package: &Package) -> Result<Files> {
    let mut files = Files::new();
    for entry in fs::read_dir(&package.folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_licence = ["LICENSE", "LICENCE", "NOTICE"].map(|it| name.starts_with(it));
        if is_licence.contains(&true) && entry.path().is_file() {
            let bytes = fs::read(entry.path()).with_context(|| format!("cannot read `{name}`"))?;
            files.insert(name, bytes);
        }
    }
    Ok(files)
}

/// The files of `dist/`: the zips, the manifest, their checksums and, with a key, the signature of
/// those.
pub fn assets(package: &Package, archives: &[Archive], key: Option<&str>) -> Result<Files> {
    let mut assets = Files::from([(package.asset("manifest.json"), MANIFEST.into())]);
    for archive in archives {
        assets.insert(archive.name.clone(), archive.bytes.clone());
    }
    let sums = checksums(&assets).into_bytes();
    if let Some(key) = key {
        let signature = sign::sign(key, &sums)?;
        assets.insert(package.asset("SHA256SUMS.sig"), signature.bytes);
    }
    assets.insert(package.asset("SHA256SUMS"), sums);
    Ok(assets)
}

/// What `sha256sum` prints for the files, in the order of their names.
fn checksums(files: &Files) -> String {
    let line = |(name, bytes): (&String, &Vec<u8>)| {
        let hash = digest(&SHA256, bytes);
        let hex: String = hash.as_ref().iter().map(|it| format!("{it:02x}")).collect();
        format!("{hex}  {name}\n")
    };
    files.iter().map(line).collect()
}
