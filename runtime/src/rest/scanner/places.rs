//! The places where a secret stands, whatever it is: the user information of a URL, and the value
//! of a key that has a secret's name.

use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::unescape::Reading;
use crate::rest::vocabulary::{MASKS, NAMED_VALUES, NAMING_KEYS, Words, folded, names_a_secret};

/// What a message has in a secret's place.
pub(crate) const HIDDEN: &str = "(sensitive)";
const LONGEST_KEY: usize = 64;
/// A random user name this long, with no password after it, is a token.
const SHORTEST_TOKEN: usize = 16;
const QUOTES: [char; 2] = ['"', '\''];

/// Whether what stands under a key is a secret. Any text is, under `password`; under `routing_key`
/// or `pin` it has to look like one.
pub(crate) fn is_secret_under(key: &str, text: &str) -> bool {
    const PLAIN: Words =
        Words("password passwd passphrase token apikey privatekey secretkey clientsecret");
    if !names_a_secret(key) || is_placeholder(text) {
        return false;
    }
    let name = String::from_iter(folded(key));
    let is_code = text.len() >= 4 && text.chars().all(char::is_numeric);
    name == "secret" || PLAIN.iter().any(|it| name.contains(it)) || is_code || looks_made(text)
}

/// The key that says what the value of `own` is, in an object that lies under `outer`: the name in a
/// pair of `name` and `value`, or else whichever has a secret's name.
pub(crate) fn key_for<'a>(
    outer: &'a str,
    own: &'a str,
    sibling: impl Fn(&str) -> Option<&'a str>,
) -> &'a str {
    let named = || {
        NAMING_KEYS
            .iter()
            .find_map(sibling)
            .filter(|_| NAMED_VALUES.contains(own))
    };
    let is_inside_one = own.eq_ignore_ascii_case("key") || NAMED_VALUES.contains(own);
    named()
        .or((is_inside_one && names_a_secret(outer)).then_some(outer))
        .unwrap_or(own)
}

/// What stands in those places of a text.
pub(crate) fn placed_secrets(text: &str) -> impl Iterator<Item = &str> {
    spans(text).into_iter().filter_map(|span| text.get(span))
}

pub(super) fn spans(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for reading in Reading::all(text) {
        let Ok(text) = str::from_utf8(&reading.bytes) else {
            break;
        };
        let all = in_urls(text).chain(after_keys(text)).chain(in_words(text));
        let real = all.filter(|span| !is_placeholder(&text[span.clone()]));
        found.extend(real.map(|span| reading.source(span)));
    }
    found
}

/// Whether it only shows where a secret would stand: `***`, `<password>`, `$TOKEN` or `true`.
fn is_placeholder(text: &str) -> bool {
    let bracketed = [('<', '>'), ('{', '}'), ('[', ']'), ('(', ')')];
    let bare = text.trim_start_matches('$');
    let is_variable = bare != text && bare.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    !text.contains(|c: char| c.is_alphanumeric() && !matches!(c, 'x' | 'X'))
        || (bracketed.iter()).any(|(open, close)| bare.starts_with(*open) && bare.ends_with(*close))
        || is_variable
        || text.starts_with(HIDDEN)
        || MASKS.contains(text)
        || matches!(text, "true" | "false" | "null")
}

/// Whether it has a run of letters and digits that no name or path would.
fn looks_made(text: &str) -> bool {
    text.split(['-', '_', '/', '.', ' ']).any(|word| {
        let is_mixed =
            word.contains(char::is_numeric) || word.chars().skip(1).any(char::is_uppercase);
        word.len() >= 8
            && is_mixed
            && word.contains(char::is_lowercase) | word.contains(char::is_numeric)
    })
}

/// Whether letters and digits take turns in it more often than in a word with a number or two.
pub(crate) fn looks_random(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).any(|word| {
        let runs = word
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        word.len() >= 8 && runs.count() >= 4
    })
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
                // An image's tag and digest.
                _ if url[end..].starts_with("@sha256:") => None,
                Some(colon) if colon + 1 < end => Some(start + colon + 1..start + end),
                _ => (end >= SHORTEST_TOKEN && looks_random(&url[..end]))
                    .then_some(start..start + end),
            }
        })
}

/// In `user:password@host`, and after `--password` or `Bearer`, which have no scheme and no sign.
fn in_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut start, mut last) = (0, "");
    text.split([' ', '\n']).filter_map(move |word| {
        let (at, before) = (start, std::mem::replace(&mut last, word));
        start += word.len() + 1;
        let option = before
            .strip_prefix("--")
            .filter(|it| !it.contains('=') && !word.starts_with('-'));
        let is_pair = || {
            BASE64_STANDARD
                .decode(word)
                .is_ok_and(|it| it.is_ascii() && it.contains(&b':'))
        };
        let is_credential = (before.ends_with("Bearer") && looks_made(word))
            || (before.ends_with("Basic") && is_pair());
        if option.is_some_and(|it| is_secret_under(it, word)) || is_credential {
            return Some(at..at + word.len());
        }
        let (login, place) = word.rsplit_once('@')?;
        let (user, password) = login.split_once(':').filter(|_| !login.contains('/'))?;
        // `user:ann@example.com` and `sip:ann@host:5060` have the same form.
        let has_database = place.split_once('/').is_some_and(|(host, _)| {
            let port = host.trim_end_matches(')').rsplit_once(':');
            port.is_some_and(|(_, it)| it.parse::<u16>().is_ok())
        });
        let is_no_address = looks_made(password) && password.contains(char::is_uppercase);
        let is_login = !password.ends_with(':') && (has_database || is_no_address);
        is_login.then_some(at + user.len() + 1..at + login.len())
    })
}

/// After `password=`, `"password": `, `password: ` or `<password>`.
fn after_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    text.match_indices(['=', ':', '>'])
        .filter_map(move |(at, sign)| {
            let before = text.get(done..at)?;
            let before = before.strip_suffix(' ').unwrap_or(before);
            let unquoted = before.strip_suffix(QUOTES).unwrap_or(before);
            let is_key = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
            let length = unquoted
                .bytes()
                .rev()
                .take(LONGEST_KEY)
                .take_while(is_key)
                .count();
            let (lead, key) = unquoted.split_at(unquoted.len() - length);
            if key.is_empty() || !names_a_secret(key) || (sign == ">" && !lead.ends_with('<')) {
                return None;
            }
            let span = value(text, at + 1);
            done = span.end;
            // A bare colon also leads a complaint about the key, and parts the steps of a name.
            let is_closed = || text[span.end..].starts_with("</");
            let is_assigned = sign == "=" || unquoted != before || (sign == ">" && is_closed());
            let value = &text[span.clone()];
            let is_value = is_assigned || (looks_made(value) && !lead.ends_with(':'));
            (is_value && !value.starts_with('{') && is_secret_under(key, value)).then_some(span)
        })
}

/// The value that follows `start`, without its quotes.
fn value(text: &str, start: usize) -> Range<usize> {
    let rest = text[start..].trim_start_matches([' ', '\t', '>']);
    let is_list = rest
        .strip_prefix('[')
        .is_some_and(|it| it.starts_with(QUOTES));
    let end = if is_list {
        Some(']')
    } else {
        rest.chars().next().filter(|c| QUOTES.contains(c))
    };
    let rest = &rest[usize::from(end.is_some())..];
    let mut is_escaped = false;
    let ends = |c: char| {
        let was_escaped = std::mem::replace(&mut is_escaped, c == '\\');
        match end {
            Some(end) => c == end && !was_escaped,
            None => c.is_whitespace() || matches!(c, '&' | ';' | ',' | '<') || QUOTES.contains(&c),
        }
    };
    let start = text.len() - rest.len();
    start..start + rest.find(ends).unwrap_or(rest.len())
}
