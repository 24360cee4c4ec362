//! Prints a JSON tree as YAML that people can edit: short mappings on one line, numbers exact.

use std::fmt::Write;

use serde_json::Value as Json;

use crate::text::is_invisible;

const WIDTH: usize = 120;
/// Sections and their entries always get lines of their own.
const BLOCK_LEVELS: usize = 2;
/// YAML limits a key that has no `?` before it to 1024 characters.
const LONGEST_KEY: usize = 1000;

pub fn print(tree: &Json) -> String {
    let mut text = String::new();
    block(tree, 0, &mut text);
    text
}

fn block(json: &Json, level: usize, text: &mut String) {
    let indent = "  ".repeat(level);
    let mut entry = |head: String, value: &Json| {
        let _ = write!(text, "{indent}{head}");
        let nests = |it: &Json| it.as_object().is_some_and(|map| !map.is_empty());
        let holds_mappings = match value {
            Json::Object(map) => map.values().any(nests),
            Json::Array(elements) => elements.iter().any(nests),
            _ => false,
        };
        if !(holds_mappings || (level < BLOCK_LEVELS && nests(value))) {
            let line = flow(value, false);
            if !nests(value) || indent.len() + head.len() + line.len() < WIDTH {
                let _ = writeln!(text, " {line}");
                return;
            }
        }
        text.push('\n');
        block(value, level + 1, text);
    };
    match json {
        Json::Object(map) => map
            .iter()
            .for_each(|(name, value)| match scalar(name, false) {
                key if key.len() > LONGEST_KEY => entry(format!("? {key}\n{indent}:"), value),
                key => entry(format!("{key}:"), value),
            }),
        Json::Array(elements) => elements.iter().for_each(|value| entry("-".into(), value)),
        _ => {}
    }
}

fn flow(json: &Json, nested: bool) -> String {
    match json {
        Json::String(text) => scalar(text, nested),
        Json::Array(elements) => {
            let elements: Vec<_> = elements.iter().map(|it| flow(it, true)).collect();
            format!("[{}]", elements.join(", "))
        }
        Json::Object(map) => {
            let entry =
                |(key, it): (&String, _)| format!("{}: {}", scalar(key, true), flow(it, true));
            format!(
                "{{{}}}",
                map.iter().map(entry).collect::<Vec<_>>().join(", ")
            )
        }
        other => other.to_string(),
    }
}

/// Text, bare where no YAML reader could take it for anything else.
pub fn scalar(text: &str, in_flow: bool) -> String {
    const WORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    let safe = |c: char| {
        c.is_ascii_alphanumeric() || " _-./()=".contains(c) || (!in_flow && ",{}*'".contains(c))
    };
    if text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && text.chars().all(safe)
        && !text.ends_with(' ')
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
    {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            c if is_invisible(c) => drop(write!(quoted, "\\U{:08X}", c as u32)),
            c => quoted.push(c),
        }
    }
    quoted + "\""
}
