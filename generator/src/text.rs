//! Small facts about text that several stages share.

use serde_json::Value as Json;

/// Whether a character would break a line, hide itself or reorder its neighbours, and so must be
/// escaped wherever it is written. The list is fixed, so output does not depend on the compiler's
/// Unicode tables.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{ffff}')
}

/// Messages quote the description, whose text must not drive the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The names between braces in a path or URL template, in order.
pub fn template_names(template: &str) -> impl Iterator<Item = &str> {
    template
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// The path of `name` inside `parent`, which is empty at the top.
pub fn dotted(parent: &str, name: &str) -> String {
    match parent {
        "" => name.to_owned(),
        _ => format!("{parent}.{name}"),
    }
}

/// `1 resource`, `2 resources`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A scalar as text, as it stands in a URL, or as people mean it who leave it unquoted.
pub fn text_of(json: &Json) -> Option<String> {
    match json {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(json.to_string()),
        _ => None,
    }
}

/// The lines of `text` that are not empty, each printable, indented and ended.
pub fn indented(text: &str, depth: usize) -> String {
    let lines = text.lines().filter(|line| !line.is_empty());
    lines
        .map(|line| format!("{:depth$}{}\n", "", printable(line)))
        .collect()
}
