//! Names and prose: snake_case, and the words of a sentence.

mod inflection;
mod prose;

use heck::ToSnakeCase;

pub use inflection::{is_plural, plural, singular};
pub use prose::{Prose, abridge, capitalised, sentences, without_schema_name};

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
