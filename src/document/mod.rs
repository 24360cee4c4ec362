//! Bytes to a JSON tree, for JSON and YAML as people save them, and JSON pointers back to lines and
//! columns.

mod json;
mod pointer;
mod position;
mod yaml;

use std::borrow::Cow;

use serde_json::Value;

pub use pointer::{child, push_key, unescape_key};
pub use position::{Position, locate};

/// The most bytes that one file may have.
pub const MAX_BYTES: u64 = 128 << 20;
/// The deepest that objects and arrays may nest. It is also serde_json's limit.
pub const MAX_DEPTH: usize = 127;

/// A parsed file.
#[derive(Debug)]
pub struct Document {
    pub tree: Value,
    /// Pointers to YAML keys that were given twice. The later value is in the tree.
    pub duplicates: Vec<String>,
}

/// Why a file is neither JSON nor YAML.
#[derive(Debug)]
pub struct SyntaxError {
    pub position: Position,
    pub message: String,
}

impl SyntaxError {
    fn at_start(message: impl Into<String>) -> Self {
        Self {
            position: Position::START,
            message: message.into(),
        }
    }
}

/// UTF-8, or UTF-16 after a byte order mark, and whether any bytes were malformed.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, is_malformed)
}

/// Parses JSON or YAML, told apart by content. Numbers keep their digits, and keys their order.
pub fn parse(bytes: &[u8]) -> Result<Document, SyntaxError> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(SyntaxError::at_start(too_large()));
    }
    let (text, is_malformed) = decode(bytes);
    let malformed = is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER));
    // Neither JSON nor YAML allows a zero, which is what other wide encodings are full of.
    if let Some(at) = malformed.flatten().or_else(|| text.find('\0')) {
        let message = match bytes {
            [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => {
                "this is a compressed archive; unpack it first"
            }
            _ => "the file is not valid UTF-8; save it as UTF-8",
        };
        return Err(SyntaxError {
            position: Position::START.after(&text.as_bytes()[..at]),
            message: message.into(),
        });
    }
    parse_text(&text).map_err(|error| foreign_line(&text).unwrap_or(error))
}

/// A line that is no part of the document, which explains an error better than the parser can.
fn foreign_line(text: &str) -> Option<SyntaxError> {
    text.lines().enumerate().find_map(|(index, line)| {
        let message = match line {
            _ if line.starts_with("<<<<<<< ") => "this is a marker of an unresolved merge conflict",
            _ if line.starts_with("```") && index == 0 => {
                "this is a Markdown fence; remove it and the one at the end"
            }
            _ => return None,
        };
        Some(SyntaxError {
            position: Position {
                line: index + 1,
                column: 1,
            },
            message: message.into(),
        })
    })
}

fn parse_text(text: &str) -> Result<Document, SyntaxError> {
    let start = text.trim_start();
    if start.is_empty() {
        return Err(SyntaxError::at_start("the file is empty"));
    }
    if start.starts_with('<') && !start.starts_with("<<") {
        return Err(SyntaxError::at_start(
            "this is an HTML or XML page, not JSON or YAML; give the raw file that the page shows \
             or links to",
        ));
    }
    if json::looks_like(text) {
        json::parse(text)
    } else {
        yaml::parse(text)
    }
}

/// What to say of a file past [`MAX_BYTES`].
pub(crate) fn too_large() -> String {
    format!(
        "the input is larger than the limit of {} MiB",
        MAX_BYTES >> 20
    )
}

fn too_deep() -> String {
    format!("the file nests deeper than the limit of {MAX_DEPTH} levels")
}
