//! Rust literals and identifiers for text that came from a description.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::Value as Json;

use crate::text::is_invisible;

/// Rust's keywords, then names that the crate's own modules or Windows' devices have.
const UNUSABLE: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield \
    resources data_sources ephemeral_resources actions lib main con prn aux nul";

pub fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            '\n' => literal.push_str("\\n"),
            c if is_invisible(c) => drop(write!(literal, "\\u{{{:x}}}", c as u32)),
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
pub fn json(value: &Json) -> String {
    let small = |number: &serde_json::Number| {
        let text = number.to_string();
        text.parse::<i32>().is_ok_and(|it| it.to_string() == text)
    };
    match value {
        Json::String(text) => format!("json!({})", string(text)),
        Json::Null | Json::Bool(_) => format!("json!({value})"),
        Json::Number(number) if small(number) => format!("json!({value})"),
        _ => format!("json_text({})", string(&value.to_string())),
    }
}

/// Names modules after types, so that each is a valid identifier and a distinct, portable file.
#[derive(Default)]
pub struct Modules(BTreeSet<String>);

impl Modules {
    pub fn name(&mut self, type_name: &str) -> String {
        let words: Vec<_> = type_name
            .split('_')
            .filter(|word| !word.is_empty())
            .collect();
        let mut name = words.join("_");
        if !name.starts_with(|c: char| c.is_ascii_lowercase()) {
            name.insert(0, 'n');
        }
        let is_port = matches!(name.as_bytes(), [b'c', b'o', b'm', n] | [b'l', b'p', b't', n] if n.is_ascii_digit());
        let stem = name.clone();
        if is_port || UNUSABLE.split(' ').any(|word| word == name) {
            name.push('_');
        }
        for number in 2.. {
            if self.0.insert(name.clone()) {
                break;
            }
            name = format!("{stem}_{number}");
        }
        name
    }
}
