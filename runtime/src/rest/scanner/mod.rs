//! Finds secrets in text: those that it was told of, in their usual encodings and in long
//! fragments, and any that [stand where secrets do](places). State, errors and logs all use it.
//!
//! Learning costs as much as the secrets are long, and scanning as much as the text is.

mod places;
#[cfg(test)]
mod tests;
mod unescape;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use super::digest::in_hex;
pub(crate) use places::{HIDDEN, is_secret_under, key_for, looks_random, placed_secrets};
use unescape::Reading;
pub(crate) use unescape::unescaped;

/// Hiding anything shorter would give it away, by garbling every word that holds it.
const SHORTEST: usize = 3;
/// A shorter secret stands inside other words by chance, so it counts only on its own.
const SHORTEST_INSIDE_WORDS: usize = 6;
/// The shortest part of a secret that is recognised.
const FRAGMENT: usize = 12;
/// A fragment this long is no prefix that the server means to show.
const TELLING_FRAGMENT: usize = 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Scanner {
    learned: HashSet<String>,
    /// The forms that are shorter than a fragment.
    short: HashSet<Vec<u8>>,
    /// Every fragment of the others.
    fragments: HashMap<[u8; FRAGMENT], Fragment>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Fragment {
    is_first: bool,
    is_last: bool,
    /// Its secret is one word. A URL or a PEM key has parts that public values share.
    is_opaque: bool,
}

/// Where a secret, or a part of one, stands.
struct Find {
    span: Range<usize>,
    /// It cannot be there by chance.
    is_telling: bool,
}

impl Scanner {
    pub fn new<S: AsRef<str>>(secrets: impl IntoIterator<Item = S>) -> Self {
        let mut scanner = Self::default();
        for secret in secrets {
            scanner.learn(secret.as_ref());
        }
        scanner
    }

    pub fn learn(&mut self, secret: &str) {
        let secret = secret.trim();
        if secret.len() < SHORTEST || !self.learned.insert(secret.to_owned()) {
            return;
        }
        let is_opaque = !secret.contains(['\n', ' ', '{', ';']) && !secret.contains("://");
        // A token may start with the public id of its owner.
        let key = secret
            .rsplit(['.', ':', '|'])
            .next()
            .filter(|it| it.len() >= TELLING_FRAGMENT);
        self.add(secret, is_opaque && key.is_none());
        if let Some(key) = key {
            self.add(key, is_opaque);
        }
        for form in encodings(secret.as_bytes()) {
            self.add(&form, is_opaque);
        }
        // A header's value is also quoted without its scheme.
        if let Some((_, rest)) = secret.split_once(' ')
            && rest.len() >= 8
            && !rest.contains(' ')
        {
            self.learn(rest);
        }
    }

    fn add(&mut self, form: &str, is_opaque: bool) {
        let form = Vec::from_iter(form.bytes().map(fold));
        let Some(last) = form.len().checked_sub(FRAGMENT) else {
            self.short.insert(form);
            return;
        };
        for (at, bytes) in form.array_windows().enumerate() {
            let fragment = self.fragments.entry(*bytes).or_default();
            fragment.is_first |= at == 0;
            fragment.is_last |= at == last;
            fragment.is_opaque |= is_opaque;
        }
    }

    /// Whether `text` gives away a secret that it was told of.
    pub fn finds(&self, text: &str) -> bool {
        self.find(text).iter().any(|it| it.is_telling)
    }

    /// `text` without those secrets. The result does not depend on what they happen to share with it.
    pub fn hide_whole(&self, text: &str) -> String {
        let telling = self.find(text).into_iter().filter(|it| it.is_telling);
        replace(text, telling.map(|it| it.span).collect())
    }

    /// `text` without anything that may be a secret or a part of one, for a message.
    pub fn hide(&self, text: &str) -> String {
        let known = self.find(text).into_iter().map(|it| it.span);
        replace(text, known.chain(places::spans(text)).collect())
    }

    fn find(&self, text: &str) -> Vec<Find> {
        let mut finds = Vec::new();
        if self.learned.is_empty() {
            return finds;
        }
        for reading in Reading::all(text) {
            let folded = Vec::from_iter(reading.bytes.iter().copied().map(fold));
            let found = (self.find_short(&reading.bytes, &folded)).chain(self.find_long(&folded));
            finds.extend(found.map(|it| Find {
                span: reading.source(it.span),
                ..it
            }));
        }
        finds
    }

    fn find_short(&self, text: &[u8], folded: &[u8]) -> impl Iterator<Item = Find> {
        let lengths = HashSet::<_>::from_iter(self.short.iter().map(Vec::len));
        let is_inside_word = move |at: usize| {
            let pair = at.checked_sub(1).and_then(|before| text.get(before..=at));
            pair.is_some_and(|it| {
                it.iter().all(u8::is_ascii_digit) || it.iter().all(u8::is_ascii_alphabetic)
            })
        };
        let spans = lengths.into_iter().flat_map(move |length| {
            let places = folded.windows(length).enumerate();
            let found = places.filter(|(_, it)| self.short.contains(*it));
            found.map(move |(at, _)| at..at + length)
        });
        let counts = move |span: &Range<usize>| {
            span.len() >= SHORTEST_INSIDE_WORDS
                || !(is_inside_word(span.start) || is_inside_word(span.end))
        };
        spans.filter(counts).map(|span| Find {
            span,
            is_telling: true,
        })
    }

    /// Each run of fragments that overlap.
    fn find_long(&self, folded: &[u8]) -> Vec<Find> {
        let mut runs = Vec::<Find>::new();
        let (mut has_first, mut opaque) = (false, 0);
        for (at, bytes) in folded.array_windows().enumerate() {
            let Some(fragment) = self.fragments.get(bytes) else {
                (has_first, opaque) = (false, 0);
                continue;
            };
            has_first |= fragment.is_first;
            opaque = if fragment.is_opaque { opaque + 1 } else { 0 };
            let is_telling =
                (has_first && fragment.is_last) || opaque + FRAGMENT > TELLING_FRAGMENT;
            let span = at..at + FRAGMENT;
            match runs.last_mut().filter(|run| run.span.end + 1 == span.end) {
                Some(run) => {
                    (run.span.end, run.is_telling) = (span.end, run.is_telling || is_telling)
                }
                None => runs.push(Find { span, is_telling }),
            }
        }
        runs
    }
}

/// Makes alike what case, a form's `+` and the two alphabets of base64 make differ.
fn fold(byte: u8) -> u8 {
    match byte {
        b'+' | b'-' => b' ',
        b'_' => b'/',
        _ => byte.to_ascii_lowercase(),
    }
}

/// `secret` in hexadecimal, and in base64 wherever in a longer text it may start.
fn encodings(secret: &[u8]) -> Vec<String> {
    let hex = in_hex(secret);
    let mut forms = vec![hex, BASE64_STANDARD_NO_PAD.encode(secret)];
    for offset in 0..3 {
        let encoded = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..offset], secret].concat());
        // The characters at each end also depend on what stands beside the secret.
        let own = &encoded[(offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6];
        forms.extend((own.len() >= SHORTEST_INSIDE_WORDS).then(|| own.to_owned()));
    }
    forms
}

fn replace(text: &str, mut spans: Vec<Range<usize>>) -> String {
    spans.sort_unstable_by_key(|span| span.start);
    let (mut hidden, mut done) = (String::new(), 0);
    for (index, span) in spans.into_iter().enumerate() {
        let start = text.floor_char_boundary(span.start);
        if index == 0 || start > done {
            hidden.extend([&text[done..start], HIDDEN]);
        }
        done = done.max(text.ceil_char_boundary(span.end));
    }
    hidden + &text[done..]
}
