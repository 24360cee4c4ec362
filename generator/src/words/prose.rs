//! Prose: the words and sentences of a description, and how to quote it.

use super::among;

/// How many bytes of a text the rules read.
const MAX_PROSE: usize = 1024;

/// The sentences of a text. A full stop inside a word, as in `spec.type`, ends none.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let paragraphs = text.split("\n\n").flat_map(|it| it.split(".\n"));
    paragraphs.flat_map(|it| it.split(". "))
}

/// Prose as lower-case words, for rules that look for a phrase. Only the start of a long text
/// counts.
pub struct Prose(String);

impl Prose {
    pub fn new(text: &str) -> Self {
        let mut words = String::with_capacity(text.len().min(MAX_PROSE) + 2);
        words.push(' ');
        for byte in text.bytes().take(MAX_PROSE).chain([b' ']) {
            if byte.is_ascii_alphanumeric() || byte == b'_' {
                words.push(byte.to_ascii_lowercase().into());
            } else if !words.ends_with(' ') {
                words.push(' ');
            }
        }
        Self(words)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }

    /// Whether it has any of these words, written with spaces between.
    pub fn has(&self, list: &str) -> bool {
        self.words().any(|word| among(word, list))
    }

    /// Whether its first word is one of these.
    pub fn opens_with(&self, list: &str) -> bool {
        self.words().next().is_some_and(|word| among(word, list))
    }

    /// Whether it has any of these phrases in whole words. They are written with commas between.
    pub fn says(&self, phrases: &str) -> bool {
        let bytes = self.0.as_bytes();
        let is_whole = |(at, found): (usize, &str)| {
            at > 0 && bytes[at - 1] == b' ' && bytes.get(at + found.len()) == Some(&b' ')
        };
        let has = |phrase| self.0.contains(phrase) && self.0.match_indices(phrase).any(is_whole);
        // Most fields have no description.
        bytes.len() > 1 && phrases.split(',').map(str::trim_ascii_start).any(has)
    }
}

/// The start of a text, cut at the end of a paragraph or sentence. Every client loads every
/// description.
pub fn abridge(text: &str, limit: usize) -> String {
    let text = text.trim();
    if text.len() <= limit {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(limit)];
    let head = head.split("```").next().unwrap_or(head);
    let sentence_end = || head.rfind(". ").map(|at| at + 1);
    if let Some(end) = head.rfind("\n\n").or_else(sentence_end) {
        return head[..end].trim_end().into();
    }
    let whole_words = head.rsplit_once(' ').map_or(head, |(start, _)| start);
    format!("{whole_words}…")
}

/// The text with a capital first, unless its first word is a name in code, as `maxSize` is.
pub fn capitalised(text: &str) -> String {
    let word = text.split([' ', ',']).next().unwrap_or_default();
    let is_plain = word
        .trim_end_matches('.')
        .chars()
        .all(|it| it.is_ascii_lowercase());
    match text.split_at_checked(1).filter(|_| is_plain) {
        Some((first, rest)) => first.to_ascii_uppercase() + rest,
        None => text.to_owned(),
    }
}

/// Go's comments start with the name of what they are about, which means nothing to users.
pub fn without_schema_name(schema: &str, text: &str) -> String {
    let name = schema.rsplit('.').next().unwrap_or(schema);
    let rest = text.strip_prefix(name).and_then(|it| it.strip_prefix(' '));
    let Some((next, after)) = rest
        .filter(|_| !name.is_empty())
        .and_then(|it| it.split_once(' '))
    else {
        return text.to_owned();
    };
    let is_code = name.chars().skip(1).any(|it| it.is_ascii_uppercase());
    match next {
        "represents" => capitalised(after),
        "a" | "an" => capitalised(&format!("{next} {after}")),
        _ if next.eq_ignore_ascii_case(name) => format!("{name} {after}"),
        _ if is_code && next.ends_with('s') => format!("It {next} {after}"),
        _ if is_code => capitalised(&format!("{next} {after}")),
        _ => text.to_owned(),
    }
}
