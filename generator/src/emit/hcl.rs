//! Prints HCL as `terraform fmt` would leave it.

use serde_json::Value as Json;

use crate::text::is_invisible;

/// A name and the expression that is assigned to it.
pub type Argument = (String, String);

/// `header { … }`, holding arguments and then blocks.
pub fn block(header: &str, arguments: &[Argument], blocks: &[String]) -> String {
    format!("{header} {}\n", braces(arguments, blocks))
}

/// Nested blocks in the place of an argument, which is then one with no name.
pub fn blocks(all: impl Iterator<Item = String>) -> Argument {
    (String::new(), Vec::from_iter(all).join("\n"))
}

/// An object's constructor.
pub fn object(arguments: &[Argument]) -> String {
    // A bare `for` would start a comprehension.
    let quote = |(name, value): &Argument| match name.as_str() {
        "for" => (string(name), value.clone()),
        _ => (name.clone(), value.clone()),
    };
    braces(&arguments.iter().map(quote).collect::<Vec<_>>(), &[])
}

/// One-line arguments come first and are aligned; each longer one stands apart.
fn braces(arguments: &[Argument], blocks: &[String]) -> String {
    let (nested, arguments): (Vec<_>, Vec<_>) = arguments.iter().partition(|it| it.0.is_empty());
    let (long, short): (Vec<&Argument>, Vec<_>) =
        arguments.into_iter().partition(|it| it.1.contains('\n'));
    let width = short.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let aligned = short
        .iter()
        .map(|(name, value)| format!("{name:width$} = {value}\n"));
    let mut groups = vec![aligned.collect::<String>()];
    for (name, value) in long {
        groups.push(format!("{name} = {value}\n"));
    }
    groups.extend(nested.into_iter().map(|it| it.1.clone()));
    groups.extend_from_slice(blocks);
    groups.retain(|group| !group.is_empty());
    match groups.join("\n") {
        body if body.is_empty() => "{}".to_owned(),
        body => format!("{{\n{}}}", indent(&body)),
    }
}

pub fn list(elements: &[String]) -> String {
    if elements.iter().any(|element| element.contains('\n')) {
        format!("[\n{}]", indent(&(elements.join(",\n") + ",")))
    } else {
        format!("[{}]", elements.join(", "))
    }
}

fn indent(lines: &str) -> String {
    let indented = |line: &str| format!("{}{line}\n", if line.is_empty() { "" } else { "  " });
    lines.lines().map(indented).collect()
}

/// A JSON value, on one line.
pub fn value(json: &Json) -> String {
    match json {
        Json::String(text) => string(text),
        Json::Array(elements) => list(&elements.iter().map(value).collect::<Vec<_>>()),
        Json::Object(map) if !map.is_empty() => {
            let entries = map
                .iter()
                .map(|(key, it)| format!("{} = {}", self::key(key), value(it)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// Bare where it is a plain name.
pub fn key(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !["for", "null", "true", "false"].contains(&name);
    if is_plain {
        name.to_owned()
    } else {
        string(name)
    }
}

pub fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for (index, c) in text.char_indices() {
        let opens_template = matches!(c, '$' | '%') && text[index + 1..].starts_with('{');
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            '\n' => literal.push_str("\\n"),
            // After another of its kind, doubling it would not do.
            c if opens_template && !text[..index].ends_with(c) => literal.extend([c, c]),
            c if opens_template || is_invisible(c) => literal += &format!("\\u{:04x}", c as u32),
            c => literal.push(c),
        }
    }
    literal + "\""
}
