//! A file in a request's body.

use std::fmt;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::rest::digest::{in_hex, sha256};
use crate::rest::model::Encoding;

const PREFIX: &str = "tfgen-file:";

/// The media types that servers check uploads against, by the ending of a file's name.
const MEDIA_TYPES: [(&str, &str); 11] = [
    ("csv", "text/csv"),
    ("gif", "image/gif"),
    ("gz", "application/gzip"),
    ("jpeg", "image/jpeg"),
    ("jpg", "image/jpeg"),
    ("json", "application/json"),
    ("pdf", "application/pdf"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("txt", "text/plain"),
    ("zip", "application/zip"),
];

#[derive(Clone)]
pub(crate) struct Upload {
    /// The text that stands for it in a body.
    pub token: String,
    pub name: String,
    pub bytes: Arc<Vec<u8>>,
}

impl Upload {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        let digest = in_hex(sha256(&bytes));
        Self {
            token: Self::token_of(&digest),
            name: name.to_owned(),
            bytes: bytes.into(),
        }
    }

    pub fn token_of(digest: &str) -> String {
        format!("{PREFIX}{digest}")
    }

    pub fn digest_in(token: &str) -> &str {
        token.trim_start_matches(PREFIX)
    }

    /// The one of `all` that `json` stands for.
    pub fn find<'a>(all: &'a [Self], json: &Json) -> Option<&'a Self> {
        all.iter().find(|it| *json == it.token)
    }

    pub(super) fn is_token(json: &Json) -> bool {
        json.as_str().is_some_and(|it| it.starts_with(PREFIX))
    }

    pub fn text(&self) -> Option<&str> {
        str::from_utf8(&self.bytes).ok()
    }

    /// Puts each file's text in the place of its token, wherever `body` cannot take bytes. `None` if
    /// there is a token that no text can stand for.
    pub fn inline(all: &[Self], encoding: Encoding, body: &mut Json) -> Option<()> {
        let inline = |json| Self::inline(all, Encoding::Json, json);
        let is_file = |json: &Json| Self::find(all, json).is_some();
        match body {
            _ if all.is_empty() || (encoding == Encoding::Bytes && is_file(body)) => Some(()),
            Json::Object(fields) => (fields.values_mut())
                .filter(|it| encoding != Encoding::Multipart || !is_file(it))
                .try_for_each(inline),
            Json::Array(elements) => elements.iter_mut().try_for_each(inline),
            _ if Self::is_token(body) => {
                *body = Self::find(all, body)?.text()?.into();
                Some(())
            }
            _ => Some(()),
        }
    }

    pub(super) fn media_type(&self) -> &'static str {
        let ending = self.name.rsplit_once('.').map_or("", |(_, ending)| ending);
        let known = MEDIA_TYPES
            .iter()
            .find(|(it, _)| it.eq_ignore_ascii_case(ending));
        known.map_or("application/octet-stream", |(_, media_type)| media_type)
    }
}

impl fmt::Debug for Upload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
