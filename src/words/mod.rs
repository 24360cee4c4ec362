//! Names and prose: snake_case, and the words of a sentence.

mod inflection;

use heck::ToSnakeCase;

pub use inflection::{is_plural, plural, singular};

/// How many bytes of a text the rules read.
const MAX_PROSE: usize = 1024;

/// Whether a word is in a list that is written with spaces between.
pub fn among(word: &str, list: &str) -> bool {
    // Rules ask this of every field. The substring search is much the faster, and nearly always
    // says no.
    list.contains(word) && list.split_ascii_whitespace().any(|entry| entry == word)
}

/// Whether a word ends in any entry of such a list.
pub fn ends_in(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|it| word.ends_with(it))
}

/// A valid Terraform identifier: `+1` is `plus_1`, `2fa` is `_2fa`, `fooURLs` is `foo_urls`.
pub fn snake(name: &str) -> String {
    let is_plain = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    };
    let snake = if name.split('_').all(is_plain) {
        name.to_owned()
    } else {
        spell_out(name).to_snake_case()
    };
    match snake.bytes().next() {
        None => "field".into(),
        Some(b'0'..=b'9') => format!("_{snake}"),
        Some(_) => snake,
    }
}

/// Turns signs and foreign letters into words, and keeps acronyms from being split.
fn spell_out(name: &str) -> String {
    let name = name
        .replace("OAuth", "Oauth")
        .replace("IPv", "Ipv")
        .replace("<=", " le ")
        .replace(">=", " ge ");
    let letters: Vec<char> = name.chars().collect();
    let mut text = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let next = letters.get(at + 1);
        let ends_acronym = at >= 2 && letters[at - 2..at].iter().all(char::is_ascii_uppercase);
        match letter {
            '+' => text.push_str(" plus "),
            '-' if at == 0 && next.is_some_and(char::is_ascii_digit) => text.push_str("minus "),
            '<' => text.push_str(" lt "),
            '>' => text.push_str(" gt "),
            's' if ends_acronym && !next.is_some_and(char::is_ascii_lowercase) => {
                text.push_str("S ")
            }
            _ if is_inside_abbreviation(&letters, at) => text.push(letter.to_ascii_uppercase()),
            _ if letter.is_ascii() => text.push(letter),
            _ if !letter.is_alphanumeric() => text.push(' '),
            _ => text.push_str(&transliterate(letter)),
        }
    }
    text
}

/// Whether a small letter belongs with the capitals around it, as in `GiB`, `QoS` and `vCPU`.
fn is_inside_abbreviation(letters: &[char], at: usize) -> bool {
    let is = |offset: isize, test: fn(&char) -> bool| {
        let letter = at.checked_add_signed(offset).and_then(|at| letters.get(at));
        letter.is_some_and(test)
    };
    let (small, capital) = (char::is_ascii_lowercase, char::is_ascii_uppercase);
    let ends_after_next = !is(2, small) && (!is(2, capital) || is(3, small));
    let is_between = is(-1, capital) && ends_after_next;
    let is_prefix = !is(-1, char::is_ascii_alphanumeric) && is(2, capital) && is(3, capital);
    is(0, small) && is(1, capital) && (is_between || is_prefix)
}

/// A Latin letter without its accent, and any other as its code point.
fn transliterate(letter: char) -> String {
    let plain = [
        ("àáâãäå", "a"),
        ("ç", "c"),
        ("èéêë", "e"),
        ("ìíîï", "i"),
        ("ñ", "n"),
        ("òóôõöø", "o"),
        ("ùúûü", "u"),
        ("ß", "ss"),
    ];
    let known = plain
        .iter()
        .find(|(accented, _)| letter.to_lowercase().any(|lower| accented.contains(lower)));
    known.map_or_else(
        || format!(" u{:x} ", u32::from(letter)),
        |(_, plain)| (*plain).into(),
    )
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

/// A snake_case name without its underscores, for names that APIs divide in more than one way.
pub fn fold(name: &str) -> String {
    name.replace('_', "")
}

pub fn last_word(name: &str) -> &str {
    name.rsplit('_').next().unwrap_or(name)
}

pub fn first_word(name: &str) -> &str {
    name.split('_').next().unwrap_or(name)
}

/// Whether any word of a snake_case name is in the list.
pub fn has_word(name: &str, list: &str) -> bool {
    name.split('_').any(|word| among(word, list))
}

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
