//! The source line under a diagnostic.

use std::sync::LazyLock;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use regex_lite::Regex;

use super::place::Place;
use crate::document::{self, Position};
use crate::text::is_invisible;

/// How many characters are shown on each side of a place. A minified file is all one line.
const REACH: usize = 45;

/// A key that secrets lie under, or a URL with user information or a query.
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let names = "secret|passw|token|credential|auth|cookie|key|sensitive|headers|settings";
    let pattern = format!(r#"(?i)({names})[\w-]*["']?\s*[:=]|://[^\s"']*[@?]"#);
    Regex::new(&pattern).expect("the pattern is valid")
});

/// The line at `position`, with a mark under it, unless it may hold a secret.
pub(super) fn excerpt(place: &Place, position: Position) -> Option<String> {
    let (text, _) = document::decode(&place.source.bytes);
    let line = text.lines().nth(position.line - 1)?;
    let lines_so_far = text.split_inclusive('\n').take(position.line);
    let so_far = &text[..lines_so_far.map(str::len).sum()];
    if !is_input(place, &text) || reaches_test_values(so_far) {
        return None;
    }
    let mut starts = line.char_indices().map(|it| it.0);
    let (before, after) = line.split_at(starts.nth(position.column - 1).unwrap_or(line.len()));
    // A secret's name may be just outside of what is shown, or on a line that encloses it.
    let around = last(before, 8 * REACH) + &first(after, 8 * REACH);
    if SECRET.is_match(&around) || enclosing(so_far).any(|line| SECRET.is_match(line)) {
        return None;
    }
    let (before, after) = (last(before, REACH), first(after, REACH));
    let word = after.find([' ', '\t', ':', ',', '}', ']']);
    let span = before.len()..before.len() + word.unwrap_or(after.len());
    let snippet = Snippet::source(before + &after)
        .line_start(position.line)
        .annotation(AnnotationKind::Primary.span(span));
    let drawn = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
    let lines = drawn.lines().filter(|it| it.trim() != "|");
    Some(lines.map(|it| format!("  {it}\n")).collect())
}

/// The lines that the last one is indented under, innermost first.
fn enclosing(text: &str) -> impl Iterator<Item = &str> {
    let indent = |line: &str| line.find(|c: char| !c.is_whitespace());
    let mut lines = text.lines().rev();
    let mut inner = lines.next().and_then(indent).unwrap_or(0);
    lines.filter(move |line| {
        let outer = indent(line).filter(|it| *it < inner && !line.trim_start().starts_with('#'));
        inner = outer.unwrap_or(inner);
        outer.is_some()
    })
}

/// A file that nothing was read from may be any file, named by mistake.
fn is_input(place: &Place, text: &str) -> bool {
    match place.syntax_error {
        Some(_) => ["openapi", "swagger", "tfgen"]
            .iter()
            .any(|it| has_key(text, it)),
        None => !place.pointer.is_empty(),
    }
}

/// The values that a tfgen.yaml supplies to tests may be real, whatever their names.
fn reaches_test_values(text: &str) -> bool {
    has_key(text, "tests") && (has_key(text, "tfgen") || !has_key(text, "paths"))
}

/// It goes by the text, since a file with a syntax error has no tree.
fn has_key(text: &str, key: &str) -> bool {
    text.match_indices(key).any(|(at, _)| {
        let rest = text[at + key.len()..].trim_start_matches(['"', '\'', ' ']);
        rest.starts_with(':') && !text[..at].ends_with("x-")
    })
}

/// The first `most` characters, made safe to print, and a mark if there were more.
fn first(text: &str, most: usize) -> String {
    shorten(text.chars(), most).into_iter().collect()
}

fn last(text: &str, most: usize) -> String {
    let reversed = shorten(text.chars().rev(), most);
    reversed.into_iter().rev().collect()
}

fn shorten(mut letters: impl Iterator<Item = char>, most: usize) -> Vec<char> {
    let visible = |letter| match letter {
        '\t' => ' ',
        _ if is_invisible(letter) => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    let mut kept: Vec<_> = letters.by_ref().take(most).map(visible).collect();
    kept.extend(letters.next().map(|_| '…'));
    kept
}
