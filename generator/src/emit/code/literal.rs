//! Rust literals for text that came from a description.

use serde_json::Value as Json;

use super::chain::Code;
use crate::text::is_invisible;

pub fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            '\n' => literal.push_str("\\n"),
            c if is_invisible(c) => literal.extend(c.escape_unicode()),
            c => literal.push(c),
        }
    }
    literal + "\""
}

pub fn strings(texts: &[String]) -> String {
    let literals: Vec<_> = texts.iter().map(|text| string(text)).collect();
    format!("&[{}]", literals.join(", "))
}

/// An expression for a JSON value. Only what `json!` is sure to keep exact goes through it.
pub fn json(value: &Json) -> Code {
    let small = |number: &serde_json::Number| {
        let text = number.to_string();
        text.parse::<i32>().is_ok_and(|it| it.to_string() == text)
    };
    let exact = |literal: String| Code::Atom(format!("json!({literal})"), Some("json"));
    match value {
        Json::String(text) => exact(string(text)),
        Json::Null | Json::Bool(_) => exact(value.to_string()),
        Json::Number(number) if small(number) => exact(value.to_string()),
        _ => {
            let text = string(&value.to_string());
            Code::Atom(format!("json_text({text})"), Some("json_text"))
        }
    }
}
