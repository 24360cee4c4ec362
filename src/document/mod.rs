//! Bytes to a JSON tree, for JSON and YAML as people save them, and JSON pointers back to lines and columns.

mod position;
mod yaml;

use std::borrow::Cow;
use std::fmt;

use serde_json::Value;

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

/// Why a file is neither JSON nor YAML. It displays as `LINE:COLUMN: message`.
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

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.position;
        write!(f, "{line}:{column}: {}", self.message)
    }
}

impl std::error::Error for SyntaxError {}

/// Parses JSON or YAML, told apart by content. Numbers keep their digits, and keys their order.
pub fn parse(bytes: &[u8]) -> Result<Document, SyntaxError> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(SyntaxError::at_start(too_large()));
    }
    let text = decode(bytes)?;
    parse_text(&text).map_err(|error| foreign_line(&text).unwrap_or(error))
}

/// A line that is no part of the document, and explains a syntax error better than the parser does.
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
            "this is an HTML or XML page, not JSON or YAML; give the raw file that the page shows or links to",
        ));
    }
    if !looks_like_json(text) {
        return yaml::parse(text);
    }
    let from_json = |text: &str| {
        serde_json::from_str(text).map(|tree| Document {
            tree,
            duplicates: Vec::new(),
        })
    };
    from_json(text)
        .or_else(|_| from_json(&strict_json(text)))
        .or_else(|error| {
            let reason = error.to_string();
            let reason = reason.split(" at line ").next().unwrap_or_default();
            let position = Position {
                line: error.line().max(1),
                column: error.column().max(1),
            };
            let fail = |message| SyntaxError { position, message };
            if error.is_eof() {
                Err(fail(format!("the file is cut off: {reason}")))
            } else if reason.contains("recursion limit") {
                Err(fail(too_deep()))
            } else {
                // YAML's flow style also starts with a brace.
                yaml::parse(text).map_err(|_| fail(format!("invalid JSON: {reason}")))
            }
        })
}

/// Appends a key or index to a JSON pointer.
pub fn push_key(pointer: &mut String, key: &str) {
    pointer.push('/');
    if key.contains(['~', '/']) {
        pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
    } else {
        pointer.push_str(key);
    }
}

pub(super) fn too_large() -> String {
    format!(
        "the input is larger than the limit of {} MiB",
        MAX_BYTES >> 20
    )
}

fn too_deep() -> String {
    format!("the file nests deeper than the limit of {MAX_DEPTH} levels")
}

fn looks_like_json(text: &str) -> bool {
    let start = text.trim_start();
    start.starts_with(['{', '[']) || start.starts_with("//") || start.starts_with("/*")
}

/// Blanks the comments and trailing commas that editors allow, leaving everything else where it was.
fn strict_json(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut comma) = (0, None);
    while at < bytes.len() {
        let comment_end = match &bytes[at..] {
            [b'/', b'/', ..] => Some(text[at..].find('\n').map_or(text.len(), |n| at + n)),
            [b'/', b'*', ..] => Some(text[at + 2..].find("*/").map_or(text.len(), |n| at + n + 4)),
            _ => None,
        };
        if let Some(end) = comment_end {
            bytes[at..end]
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
            at = end;
            continue;
        }
        match (bytes[at], comma) {
            (b' ' | b'\t' | b'\r' | b'\n', _) => {}
            (b',', _) => comma = Some(at),
            (b'}' | b']', Some(trailing)) => (bytes[trailing], comma) = (b' ', None),
            (b'"', _) => (at, comma) = (string_end(&bytes, at) - 1, None),
            _ => comma = None,
        }
        at += 1;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The offset just past the JSON string that opens at `start`.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while at < bytes.len() && bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + 1).min(bytes.len())
}

/// UTF-8, or UTF-16 and UTF-32 told by a byte order mark or by the zeros around the first character.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, SyntaxError> {
    let invalid = |encoding| {
        SyntaxError::at_start(format!(
            "the file is not valid {encoding}; save it as UTF-8"
        ))
    };
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units)
            .collect::<Result<String, _>>()
            .map_err(|_| invalid("UTF-16"))
    };
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        let units = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&quad| char::from_u32(unit(quad)));
        units
            .collect::<Option<String>>()
            .ok_or_else(|| invalid("UTF-32"))
    };
    let wide = match bytes {
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => {
            return Err(SyntaxError::at_start(
                "this is a compressed archive; unpack it first",
            ));
        }
        [0xff, 0xfe, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => utf32(u32::from_le_bytes)?,
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=255, ..] => utf32(u32::from_be_bytes)?,
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes)?,
        _ => {
            return match std::str::from_utf8(bytes) {
                Ok(text) => Ok(Cow::Borrowed(text.trim_start_matches('\u{feff}'))),
                Err(error) => Err(SyntaxError {
                    position: Position::START.after(&bytes[..error.valid_up_to()]),
                    ..invalid("UTF-8")
                }),
            };
        }
    };
    Ok(Cow::Owned(wide.trim_start_matches('\u{feff}').to_owned()))
}
