//! What parsing gives, and its limits.

use serde_json::Value;

use super::Position;

/// The most bytes that one file may have.
pub const MAX_BYTES: u64 = 128 << 20;
/// The deepest that objects and arrays may nest. It is also serde_json's limit.
pub const MAX_DEPTH: usize = 127;

/// A parsed file.
#[derive(Debug, Default)]
pub struct Document {
    pub tree: Value,
    /// Pointers to keys that were given twice. The later value is in the tree.
    pub duplicates: Vec<String>,
    /// The text of each bare YAML scalar that the tree spells otherwise, such as `True` or `0x10`.
    /// Each lies where it does in the tree, but with lists as objects, whose keys are the indexes.
    pub spellings: Value,
}

/// Why a file is neither JSON nor YAML. With the file's name, it becomes a diagnostic.
#[derive(Debug)]
pub struct SyntaxError {
    pub code: &'static str,
    pub position: Position,
    pub message: String,
}

impl SyntaxError {
    pub(super) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            position: Position::START,
            message: message.into(),
        }
    }

    pub(super) fn at(self, position: Position) -> Self {
        Self { position, ..self }
    }

    pub(crate) fn too_large() -> Self {
        let limit = MAX_BYTES >> 20;
        Self::new(
            "limit",
            format!("the input is larger than the limit of {limit} MiB"),
        )
    }

    pub(super) fn too_deep() -> Self {
        let message = format!("the file nests deeper than the limit of {MAX_DEPTH} levels");
        Self::new("limit", message)
    }
}

/// How deep objects and arrays nest in a value.
pub fn depth(value: &Value) -> usize {
    let deepest = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(entries) => entries.values().map(depth).max(),
        _ => return 0,
    };
    1 + deepest.unwrap_or(0)
}
