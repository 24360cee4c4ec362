//! Bytes to a JSON tree, for JSON and YAML as people save them, and JSON pointers back to lines and
//! columns.

mod json;
mod locate;
mod outcome;
mod parse;
mod pointer;
mod position;
mod yaml;

pub use locate::locate;
pub use outcome::{Document, MAX_BYTES, MAX_DEPTH, SyntaxError, depth};
pub use parse::{decode, parse};
pub use pointer::{child, push_key, unescape_key};
pub use position::Position;

/// The elements of a list, or else the value itself.
pub fn one_or_many(value: &serde_json::Value) -> &[serde_json::Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}
