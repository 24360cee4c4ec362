//! Tells JSON from YAML, and names what is neither.

use std::borrow::Cow;

use super::outcome::{Document, MAX_BYTES, SyntaxError};
use super::{Position, json, yaml};

/// UTF-8, or UTF-16 after a byte order mark, and whether any bytes were malformed.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, is_malformed)
}

/// Parses JSON or YAML, told apart by content. Numbers keep their digits, and keys their order.
pub fn parse(bytes: &[u8]) -> Result<Document, SyntaxError> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(SyntaxError::too_large());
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
        let position = Position::START.after(&text.as_bytes()[..at]);
        return Err(SyntaxError::new("encoding", message).at(position));
    }
    parse_text(&text).map_err(|error| foreign_line(&text).unwrap_or(error))
}

/// A line that cannot be meant as it stands, which explains an error better than the parser can.
fn foreign_line(text: &str) -> Option<SyntaxError> {
    text.lines().enumerate().find_map(|(index, line)| {
        let message = match line {
            _ if line.starts_with("<<<<<<< ") => "this is a marker of an unresolved merge conflict",
            _ if line.starts_with("```") && index == 0 => {
                "this is a Markdown fence; remove it and the one at the end"
            }
            _ if has_bare_reference_in_braces(line) => {
                "`#` starts a comment, which hides the rest of this line; put the `$ref` in quotes"
            }
            _ => return None,
        };
        let (line, column) = (index + 1, 1);
        Some(SyntaxError::new("syntax", message).at(Position { line, column }))
    })
}

fn has_bare_reference_in_braces(line: &str) -> bool {
    line.split_once(" #/").is_some_and(|(before, _)| {
        before.ends_with("$ref:") && before.contains(['{', '[']) && !before.contains('#')
    })
}

fn parse_text(text: &str) -> Result<Document, SyntaxError> {
    let start = text.trim_start();
    if start.is_empty() {
        return Err(SyntaxError::new("wrong-file", "the file is empty"));
    }
    if start.starts_with('<') && !start.starts_with("<<") {
        return Err(SyntaxError::new(
            "wrong-file",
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
