//! JSON, with the comments and trailing commas that editors allow.

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind, ast, parse_to_ast};
use serde_json::Value;

use super::outcome::{Document, MAX_DEPTH, SyntaxError};
use super::{Position, yaml};

/// The rest of JSON5 is left to YAML, or is more likely a slip than meant.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str) -> Result<Document, SyntaxError> {
    let duplicates = Vec::new();
    // Nearly every file is strict, and then needs no syntax tree.
    if let Ok(tree) = serde_json::from_str(text) {
        return Ok(Document { tree, duplicates });
    }
    let error = match syntax_tree(text).map(|it| it.map(Value::from)) {
        Ok(Some(tree)) if depth(&tree) > MAX_DEPTH => return Err(SyntaxError::too_deep()),
        Ok(Some(tree)) => return Ok(Document { tree, duplicates }),
        Ok(None) => return Err(SyntaxError::new("wrong-file", "the file is empty")),
        Err(error) => error,
    };
    let at = |offset| Position::START.after(&text.as_bytes()[..offset]);
    let (kind, start) = (error.kind(), at(error.range().start));
    let reason = kind.to_string().to_lowercase();
    let written = text.trim_end();
    let is_unclosed = match kind {
        ParseErrorKind::UnterminatedArray
        | ParseErrorKind::UnterminatedObject
        | ParseErrorKind::String(ParseStringErrorKind::UnterminatedStringLiteral) => true,
        _ => error.range().end >= written.len() && !written.ends_with(['}', ']']),
    };
    if matches!(kind, ParseErrorKind::NestingDepthExceeded) {
        Err(SyntaxError::too_deep().at(start))
    } else if is_unclosed {
        let end = at(written.len() - 1);
        Err(SyntaxError::new("cut-off", format!("the file is cut off: {reason}")).at(end))
    } else {
        // YAML's flow style also starts with a brace.
        let invalid = SyntaxError::new("syntax", format!("invalid JSON: {reason}"));
        yaml::parse(text).map_err(|_| invalid.at(start))
    }
}

pub(super) fn looks_like(text: &str) -> bool {
    let start = text.trim_start();
    start.starts_with(['{', '[']) || start.starts_with("//") || start.starts_with("/*")
}

/// The library's other readers round numbers, and this one keeps their digits.
pub(super) fn syntax_tree(text: &str) -> Result<Option<ast::Value<'_>>, ParseError> {
    Ok(parse_to_ast(text, &CollectOptions::default(), &JSONC)?.value)
}

fn depth(value: &Value) -> usize {
    let deepest = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(entries) => entries.values().map(depth).max(),
        _ => return 0,
    };
    1 + deepest.unwrap_or(0)
}
