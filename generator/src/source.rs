//! An input file, read from the disk or the network.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::Url;
use reqwest::blocking::Client;
use reqwest::header::ACCEPT;

use crate::document::{MAX_BYTES, SyntaxError};

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(120);
const ACCEPTED_TYPES: &str = "application/json, application/yaml;q=0.9, */*;q=0.5";

/// A JSON or YAML file that diagnostics can point into.
#[derive(PartialEq, Eq)]
pub struct Source {
    /// The path or URL, as it is shown to the user.
    pub name: String,
    /// The file as it was given.
    pub bytes: Vec<u8>,
}

impl Source {
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Arc<Self> {
        let name = name.into();
        Arc::new(Self { name, bytes })
    }

    /// Reads a file or an http(s) URL, up to the size limit.
    pub fn read(location: &str) -> Result<Arc<Self>> {
        if is_url(location) {
            Self::download(&Url::parse(location).context("the URL is not valid")?)
        } else {
            Self::read_file(Path::new(location), location)
        }
    }

    /// Reads the file at `path`, which messages call `name`.
    pub fn read_file(path: &Path, name: &str) -> Result<Arc<Self>> {
        let bytes = file_bytes(path).with_context(|| format!("cannot read `{name}`"))?;
        Ok(Self::new(name, bytes))
    }

    pub fn download(url: &Url) -> Result<Arc<Self>> {
        let name = shown(url.as_str());
        let bytes = url_bytes(url).with_context(|| format!("cannot fetch `{name}`"))?;
        Ok(Self::new(name, bytes))
    }
}

/// Whether a location is an http(s) URL rather than a path.
pub fn is_url(location: &str) -> bool {
    location.split_once("://").is_some_and(|(scheme, _)| {
        scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
    })
}

/// A path or URL for messages. A URL's credentials and query may be secret.
pub fn shown(location: &str) -> String {
    match Url::parse(location) {
        Ok(url) if is_url(location) => url.origin().ascii_serialization() + url.path(),
        _ => location.to_owned(),
    }
}

fn file_bytes(path: &Path) -> Result<Vec<u8>> {
    if path.is_dir() {
        bail!("it is a folder; name the file in it");
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_bounded(file, size)
}

fn url_bytes(url: &Url) -> Result<Vec<u8>> {
    let client = Client::builder()
        .user_agent(concat!("tfgen/", env!("CARGO_PKG_VERSION")))
        .timeout(DOWNLOAD_TIMEOUT)
        .build()?;
    let request = client.get(url.clone()).header(ACCEPT, ACCEPTED_TYPES);
    let response = request.send().map_err(reqwest::Error::without_url)?;
    let status = response.status();
    if matches!(status.as_u16(), 401 | 403) {
        bail!(
            "the server answered {status}; download it with your credentials and give tfgen the \
             file"
        );
    }
    if !status.is_success() {
        bail!("the server answered {status}");
    }
    let size = response.content_length().unwrap_or(0);
    read_bounded(response, size)
}

/// `size` is only what the source claims, so the reading is bounded too.
fn read_bounded(reader: impl Read, size: u64) -> Result<Vec<u8>> {
    if size <= MAX_BYTES {
        let mut bytes = Vec::with_capacity(size as usize);
        if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MAX_BYTES {
            return Ok(bytes);
        }
    }
    bail!(SyntaxError::too_large().message)
}
