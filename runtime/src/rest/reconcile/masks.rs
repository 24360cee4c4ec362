//! What servers show in the place of a secret.

use std::iter;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD};

use super::tree::any_text;
use crate::rest::digest::{in_hex, usual_digests};
use crate::rest::resolved::Node;
use crate::rest::vocabulary::{HASH_PREFIXES, HASHED_FIELDS, MASKS};
use crate::value::Value;

/// Our own, where state has to hold a text without its secret.
pub(super) const MASK: &str = "***";
/// What stands for the part that is left out.
const FILLERS: [&str; 6] = ["***", "•••", "●●●", "...", "…", "xxxx"];
/// How many of those are stars.
const STARS: usize = 3;
/// Those of MD5, SHA-1, SHA-256, SHA-384 and SHA-512, in hexadecimal digits.
const DIGEST_LENGTHS: [usize; 5] = [32, 40, 64, 96, 128];

/// Whether `text` is nothing but a mask: `****`, or `[REDACTED]`.
pub(super) fn is_mask(text: &str) -> bool {
    let word = text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_placeholder = MASKS.iter().any(|known| word.eq_ignore_ascii_case(known));
    let stars = text.chars().count() >= 3 && text.chars().all(|c| matches!(c, '*' | '•' | '●'));
    stars || text == "REDACTED" || (is_placeholder && word.len() + 2 <= text.len())
}

/// Whether a value is wholly a mask. Where no secret is expected, `***` within text is text.
pub(super) fn is_masked(value: &Value) -> bool {
    matches!(value, Value::String(text) if is_mask(text))
}

/// Whether a map, a list or some JSON text holds a mask in the place of one of its values.
pub(super) fn holds_mask(value: &Value) -> bool {
    any_text(value, &|text| is_mask(text) || text.contains("\"***"))
}

/// Whether a value is a mask or has one in it, as `k7Qm...t8Wn` does. Prose may have dots and stars.
pub(crate) fn has_mask(value: &Value) -> bool {
    let is_shortened = |text: &str| {
        let is_spoken = text.contains(char::is_whitespace) && !text.contains("=***");
        let (stars, dots) = FILLERS.split_at(STARS);
        let mut ends = dots.iter().filter_map(|it| text.split_once(it));
        // In a path, stars are a pattern.
        let is_path = text.contains('/') && !text.contains("://") && !text.contains('@');
        !is_spoken
            && !is_path
            && (stars.iter().any(|it| text.contains(it)) || ends.any(are_ends_of_a_key))
    };
    holds_mask(value) || any_text(value, &is_shortened)
}

/// As `k7Qm` and `t8Wn` are, where `main` and `dev`, or `v1.0` and `v2.0`, make a range.
fn are_ends_of_a_key((start, end): (&str, &str)) -> bool {
    let shown = [start, end].concat();
    let is_mixed =
        shown.contains(char::is_alphabetic) && shown.contains(|c: char| c.is_numeric() || c == '_');
    let is_cut =
        is_mixed || start.ends_with('-') || (end.len() == 4 && matches!(start.len(), 0 | 4));
    is_cut && shown.len() >= 4 && !shown.contains(['.', '/'])
}

/// `value` without the keys that hold a mask; `None` if it is one, or is a list that holds one.
pub(super) fn unmasked(value: &Value) -> Option<Value> {
    let Some(entries) = value.as_map() else {
        return (!has_mask(value)).then(|| value.clone());
    };
    let kept = entries
        .iter()
        .filter_map(|(key, it)| Some((key, unmasked(it)?)));
    Some(Value::object(kept))
}

fn is_hash(text: &str) -> bool {
    let text = text.to_lowercase();
    HASH_PREFIXES.iter().any(|it| text.starts_with(it))
}

/// Whether what stands in a secret's place does not look like the secret.
pub(crate) fn is_concealed(value: &Value) -> bool {
    holds_mask(value)
        || any_text(value, &|text| {
            let lower = text.to_lowercase();
            is_hash(text) || FILLERS.iter().any(|it| lower.contains(it))
        })
}

/// The same for a secret that we never wrote, and so have nothing to compare with. Servers make
/// keys of hexadecimal digits, but people choose no such passwords.
pub(super) fn may_be_concealed(node: &Node, value: &Value) -> bool {
    let is_digest = |text: &str| text.len() >= 30 && text.bytes().all(|it| it.is_ascii_hexdigit());
    let is_hashed = node
        .read
        .keys()
        .last()
        .is_some_and(|it| HASHED_FIELDS.occur_in(it));
    is_concealed(value) || (is_hashed && any_text(value, &is_digest))
}

/// Whether `shown` is `real` with its middle or an end masked.
pub(super) fn abbreviates(shown: &Value, real: &Value) -> bool {
    let Some((shown, real)) = shown.as_str().zip(real.as_str()) else {
        return false;
    };
    let mut parts = FILLERS
        .iter()
        .filter_map(|it| Some((shown.split_once(it)?, it.chars().next()?)));
    shown != real
        && parts.any(|((start, end), filler)| {
            let end = end.trim_start_matches(filler);
            real.len() > start.len() + end.len() && real.starts_with(start) && real.ends_with(end)
        })
}

/// The same for a secret, where less is needed to show that `real` is still good: `shown` is a mask,
/// a hint or a hash.
pub(super) fn stands_for(shown: &Value, real: &Value) -> bool {
    let Some((text, real)) = shown
        .as_str()
        .zip(real.as_str().filter(|it| !it.is_empty()))
    else {
        return holds_mask(shown) || shown.as_str().is_some_and(is_hash);
    };
    let is_prose = text.trim().contains(' ') && !real.contains(char::is_whitespace);
    let is_zeros = text.trim_matches(['0', '-']).is_empty();
    text != real
        && (is_mask(text) || is_prose || is_zeros || is_hint(text, real) || is_hash_of(text, real))
}

/// An end of `real`, or `real` with a mask over parts of it.
fn is_hint(text: &str, real: &str) -> bool {
    let start = iter::zip(text.chars(), real.chars())
        .take_while(|(a, b)| a == b)
        .count();
    let rest = Vec::from_iter(text.chars().skip(start));
    let end = iter::zip(rest.iter().rev(), real.chars().rev())
        .take_while(|(a, b)| **a == *b)
        .count();
    let middle = &rest[..rest.len() - end];
    let is_filler =
        |c: &char| *c == middle[0] && (middle.len() > 1 || *c == '…') && !c.is_numeric();
    // A mask may keep the dashes between a key's groups.
    let is_kept = |c: &char| c.is_ascii_punctuation() && real.contains(*c);
    let is_filled = middle.iter().all(|c| is_filler(c) || is_kept(c));
    (is_filled && (!middle.is_empty() || text.len() < real.len()))
        || is_mask(&String::from_iter(middle))
}

/// One of its digests, or what calls itself a hash.
fn is_hash_of(text: &str, real: &str) -> bool {
    let is_shown = |digest| {
        let in_base64 =
            [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD].map(|it| it.encode(digest));
        text.to_lowercase().contains(&in_hex(digest))
            || in_base64.iter().any(|it| text.contains(it))
    };
    is_hash(text) || usual_digests(real.as_bytes()).iter().any(is_shown)
}

/// Whether `shown` is much shorter than `real`, or has the form of a digest that `real` has not. That
/// proves nothing, so it counts only where no new secret is expected.
pub(super) fn is_unlike(shown: &str, real: &str) -> bool {
    let digest_length = |it: &str| {
        let is_hexadecimal = it.bytes().all(|it| it.is_ascii_hexdigit());
        Some(it.len()).filter(|length| is_hexadecimal && DIGEST_LENGTHS.contains(length))
    };
    shown.len() * 2 < real.len()
        || digest_length(shown).is_some_and(|it| Some(it) != digest_length(real))
}
