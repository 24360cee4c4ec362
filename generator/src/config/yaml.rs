//! Prints a JSON tree as YAML that reads back as the same tree.
//!
//! `serde_yaml` has no way to write a number of any length, nor to be told to quote a text. Such a
//! scalar passes through it encoded between two marks, and is put back afterwards.

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use crate::text::is_invisible;

/// A character for private use. A text that holds it is encoded too, so each one left is a mark.
const MARK: char = '\u{e000}';
/// What YAML 1.1 takes for a boolean or for a key of its own, and `serde_yaml` leaves unquoted.
const TYPED_WORDS: [&str; 8] = ["yes", "no", "on", "off", "y", "n", "<<", "="];

pub fn print(tree: &Json) -> String {
    let text = serde_yaml::to_string(&Exact(tree)).expect("YAML can hold any JSON");
    let pieces = text.split(MARK).enumerate();
    let restored = pieces.map(|(index, piece)| match index % 2 {
        0 => piece.into(),
        _ => percent_decode_str(piece).decode_utf8_lossy(),
    });
    restored.collect()
}

struct Exact<'a>(&'a Json);

impl Serialize for Exact<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Json::Number(number) => verbatim(number.as_str()).serialize(serializer),
            Json::String(text) => Text(text).serialize(serializer),
            Json::Array(elements) => serializer.collect_seq(elements.iter().map(Exact)),
            Json::Object(map) => {
                serializer.collect_map(map.iter().map(|(key, it)| (Text(key), Exact(it))))
            }
            Json::Null | Json::Bool(_) => self.0.serialize(serializer),
        }
    }
}

struct Text<'a>(&'a str);

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if needs_quotes(self.0) {
            verbatim(&quoted(self.0)).serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

/// Whether `serde_yaml`'s own form of it could be misread, by us or by another reader.
fn needs_quotes(text: &str) -> bool {
    // It knows no date, and no number beyond a float's range.
    let may_be_typed = text
        .trim_start_matches(['+', '-', '.'])
        .starts_with(|c: char| c.is_ascii_digit());
    // It ends the document after a text's last empty line, and the lock joins several.
    let has_open_end = text == "\n" || text.ends_with("\n\n");
    may_be_typed
        || has_open_end
        || text.contains(|c| c == MARK || (c != '\n' && is_invisible(c)))
        || TYPED_WORDS.iter().any(|it| it.eq_ignore_ascii_case(text))
}

/// A JSON string is YAML too.
pub(super) fn quoted(text: &str) -> String {
    let escape = |c| match is_invisible(c) {
        true => format!("\\u{:04X}", c as u32),
        false => c.to_string(),
    };
    Json::from(text).to_string().chars().map(escape).collect()
}

fn verbatim(scalar: &str) -> String {
    format!(
        "{MARK}{}{MARK}",
        utf8_percent_encode(scalar, NON_ALPHANUMERIC)
    )
}
