//! The places in a text where a secret stands, whatever it is: the user information of a URL, and
//! the value of a key that has a secret's name.

use std::ops::Range;

use super::HIDDEN;
use crate::rest::vocabulary::{MASKS, names_a_secret};

const LONGEST_KEY: usize = 64;
/// A user name this long, with no password after it, is a token.
const SHORTEST_TOKEN: usize = 16;
const QUOTES: [char; 2] = ['"', '\''];

/// What stands in those places.
pub(crate) fn placed_secrets(text: &str) -> impl Iterator<Item = &str> {
    spans(text).map(|span| &text[span])
}

pub(super) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let all = in_urls(text).chain(after_keys(text)).chain(in_words(text));
    all.filter(|span| !is_placeholder(&text[span.clone()]))
}

/// Whether it only shows where a secret would stand: `***`, `<password>`, `${TOKEN}` or `true`.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let bracketed = [('<', '>'), ('{', '}'), ('[', ']'), ('(', ')')];
    let bare = text.trim_start_matches('$');
    !text.contains(|c: char| c.is_alphanumeric() && !matches!(c, 'x' | 'X'))
        || (bracketed.iter()).any(|(open, close)| bare.starts_with(*open) && bare.ends_with(*close))
        || text.starts_with(HIDDEN)
        || MASKS.contains(text)
        || matches!(text, "true" | "false" | "null")
}

fn in_urls(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = text.match_indices("://").map(|(at, mark)| at + mark.len());
    starts
        .zip(text.split("://").skip(1))
        .filter_map(|(start, rest)| {
            let url = rest.split(|c: char| c.is_whitespace() || c == '"').next()?;
            let authority = url.split(['/', '?', '#']).next()?;
            // A password that was not escaped may hold a `/`, which leaves no number where a port would be.
            let is_cut = (authority.rsplit_once(':')).is_some_and(|(_, port)| {
                port.contains(char::is_alphabetic) && !port.ends_with(']')
            });
            let end = (authority.rfind('@')).or_else(|| url.find('@').filter(|_| is_cut))?;
            match url[..end].find(':') {
                Some(colon) if colon + 1 < end => Some(start + colon + 1..start + end),
                _ => (end >= SHORTEST_TOKEN && url[..end].contains(char::is_numeric))
                    .then_some(start..start + end),
            }
        })
}

/// In `user:password@host:5432` and after `--password`, which have no scheme and no sign.
fn in_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut start, mut last) = (0, "");
    text.split(' ').filter_map(move |word| {
        let (at, option) = (start, std::mem::replace(&mut last, word).strip_prefix("--"));
        start += word.len() + 1;
        if option.is_some_and(|it| !it.contains('=') && names_a_secret(it))
            && !word.starts_with('-')
        {
            return Some(at..at + word.len());
        }
        let (login, place) = word.rsplit_once('@')?;
        let (user, _) = login.split_once(':').filter(|_| !login.contains('/'))?;
        let (_, port) = place.split(['/', ')', '?']).next()?.split_once(':')?;
        port.parse::<u16>()
            .is_ok()
            .then_some(at + user.len() + 1..at + login.len())
    })
}

/// After `password=`, `"password": ` or `password: `.
fn after_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    text.match_indices(['=', ':'])
        .filter_map(move |(at, sign)| {
            let before = text.get(done..at)?;
            let before = before.strip_suffix(' ').unwrap_or(before);
            let unquoted = before.strip_suffix(QUOTES).unwrap_or(before);
            let unquoted = unquoted.strip_suffix('\\').unwrap_or(unquoted);
            let is_key = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
            let length = unquoted
                .bytes()
                .rev()
                .take(LONGEST_KEY)
                .take_while(is_key)
                .count();
            if !names_a_secret(&unquoted[unquoted.len() - length..]) {
                return None;
            }
            let (span, is_quoted) = value(text, at + 1);
            done = span.end;
            // A colon also parts the steps of a name, and leads a complaint about the key.
            let is_plain_value = || {
                span.start > at + 1
                    && span.len() >= 8
                    && text[span.clone()].contains(char::is_numeric)
            };
            let is_assigned = sign == "=" || is_quoted || is_plain_value();
            (is_assigned && !text[span.clone()].starts_with(['{', '['])).then_some(span)
        })
}

/// The value that follows `start`, and whether it is in quotes.
fn value(text: &str, start: usize) -> (Range<usize>, bool) {
    let rest = text[start..].trim_start_matches([' ', '\\']);
    let quote = rest.chars().next().filter(|c| QUOTES.contains(c));
    let rest = &rest[usize::from(quote.is_some())..];
    let ends = |c: char| match quote {
        Some(quote) => c == quote,
        None => c.is_whitespace() || matches!(c, '&' | ';' | ',') || QUOTES.contains(&c),
    };
    let start = text.len() - rest.len();
    let length = rest.find(ends).unwrap_or(rest.len());
    (start..start + length, quote.is_some())
}
