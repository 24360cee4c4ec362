//! Puts a description's text into a Markdown page so that it cannot change the page around it.

use crate::text::is_invisible;

/// The text on one line. Emphasis, code spans and web links survive; markup that could open a
/// block, embed HTML or load an image does not.
pub fn inline(text: &str) -> String {
    let line = one_line(&text.replace("```", "`"));
    let spans: Vec<_> = line.split('`').collect();
    let has_code = spans.len() % 2 == 1 && !line.contains("``");
    let escaped = spans
        .iter()
        .enumerate()
        .map(|(index, span)| match index % 2 {
            1 if has_code => (*span).to_owned(),
            _ => prose(span),
        });
    let line = escaped
        .collect::<Vec<_>>()
        .join(if has_code { "`" } else { "\\`" });
    let opens_block = line.starts_with(['#', '>', '-', '+', '=', '~', '|', '!'])
        || line.starts_with("* ")
        || line.chars().all(|c| "*_ ".contains(c));
    if opens_block && !line.is_empty() {
        format!("\\{line}")
    } else {
        line
    }
}

fn prose(text: &str) -> String {
    let mut escaped = String::new();
    for (index, c) in text.char_indices() {
        let rest = &text[index + c.len_utf8()..];
        let is_web_link = rest.starts_with("(https://") || rest.starts_with("(http://");
        match c {
            '<' => escaped.push_str("&lt;"),
            '\\' => escaped.push_str("\\\\"),
            '!' if rest.starts_with('[') => escaped.push_str("&#33;"),
            ']' if rest.starts_with(['(', ':']) && !is_web_link => escaped.push_str("\\]"),
            c => escaped.push(c),
        }
    }
    escaped
}

pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || is_invisible(c));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn paragraphs(text: &str) -> Vec<String> {
    let text = text.replace("\r\n", "\n");
    text.split("\n\n")
        .map(inline)
        .filter(|it| !it.is_empty())
        .collect()
}

/// A code span that holds exactly this text.
pub fn code(text: &str) -> String {
    match one_line(text) {
        text if text.is_empty() => "`\"\"`".to_owned(),
        text if text.contains('`') => format!("{0} {text} {0}", fence(&text, 1)),
        text => format!("`{text}`"),
    }
}

pub fn terraform_block(hcl: &str) -> String {
    format!("{0}terraform\n{hcl}{0}", fence(hcl, 3))
}

fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
