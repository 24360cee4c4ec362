//! JSON, with the comments and trailing commas that editors allow.

use std::collections::HashSet;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind, ast, parse_to_ast};
use serde_json::Value;

use super::outcome::{Document, MAX_DEPTH, SyntaxError, depth};
use super::{Position, push_key, yaml};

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
    // Nearly every file is strict and repeats no key, and then needs no syntax tree.
    if let Ok(tree) = serde_json::from_str(text)
        && keys_in(&tree) == keys_written(text)
    {
        return Ok(Document {
            tree,
            ..Document::default()
        });
    }
    let error = match syntax_tree(text) {
        Ok(Some(root)) => return document(root),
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

fn document(root: ast::Value) -> Result<Document, SyntaxError> {
    let mut document = Document::default();
    find_duplicates(&root, &mut String::new(), &mut document.duplicates);
    document.tree = root.into();
    match depth(&document.tree) > MAX_DEPTH {
        true => Err(SyntaxError::too_deep()),
        false => Ok(document),
    }
}

fn keys_in(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(keys_in).sum(),
        Value::Object(entries) => entries.values().map(|it| 1 + keys_in(it)).sum(),
        _ => 0,
    }
}

/// In strict JSON, each colon outside a string follows a key.
fn keys_written(text: &str) -> usize {
    let (mut bytes, mut in_string, mut count) = (text.bytes(), false, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b':' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

fn find_duplicates(value: &ast::Value, pointer: &mut String, found: &mut Vec<String>) {
    let length = pointer.len();
    let mut enter = |key: &str, value, is_repeat| {
        push_key(pointer, key);
        if is_repeat {
            found.push(pointer.clone());
        }
        find_duplicates(value, pointer, found);
        pointer.truncate(length);
    };
    match value {
        ast::Value::Object(object) => {
            let mut seen = HashSet::new();
            for property in &object.properties {
                let key = property.name.as_str();
                enter(key, &property.value, !seen.insert(key));
            }
        }
        ast::Value::Array(array) => {
            for (index, element) in array.elements.iter().enumerate() {
                enter(&index.to_string(), element, false);
            }
        }
        _ => {}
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
