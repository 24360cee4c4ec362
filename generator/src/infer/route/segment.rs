//! A path's words and parameters.

use crate::infer::vocabulary::{LOOKUPS, NOISE};
use crate::spec::Method;
use crate::words::{among, snake};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment<'a> {
    /// In snake_case.
    Word(String),
    Parameter(&'a str),
}

impl<'a> Segment<'a> {
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Parameter(_) => None,
        }
    }

    pub fn parameter(&self) -> Option<&'a str> {
        match self {
            Self::Word(_) => None,
            Self::Parameter(name) => Some(name),
        }
    }

    pub fn is_word(&self) -> bool {
        matches!(self, Self::Word(_))
    }

    pub fn is_parameter(&self) -> bool {
        matches!(self, Self::Parameter(_))
    }
}

pub fn parse(path: &str) -> Vec<Segment<'_>> {
    let mut segments = Vec::new();
    for (index, piece) in path.split('{').enumerate() {
        let (name, text) = match piece.split_once('}') {
            Some(parts) if index > 0 => parts,
            _ => ("", piece),
        };
        if !name.is_empty() {
            segments.push(Segment::Parameter(name));
        }
        for word in text.split(['/', ':']) {
            let word = word.strip_suffix(".json").unwrap_or(word);
            if word.contains(char::is_alphanumeric) {
                segments.push(Segment::Word(snake(word)));
            }
        }
    }
    segments
}

/// The path with one more word.
pub fn below<'a>(segments: &[Segment<'a>], word: &str) -> Vec<Segment<'a>> {
    [segments, &[Segment::Word(word.into())]].concat()
}

/// A path without its parameters' names. A leading parameter keeps its name, since nothing else
/// says what it is.
pub fn outline(segments: &[Segment]) -> String {
    let mut text = String::new();
    for (index, segment) in segments.iter().enumerate() {
        text.push('/');
        match segment {
            Segment::Word(word) => text.push_str(word),
            Segment::Parameter(name) if index == 0 => text.extend(["{", name, "}"]),
            Segment::Parameter(_) => text.push_str("{}"),
        }
    }
    text
}

/// The path without a word that only repeats the method: `DELETE /widgets/delete/{id}` and
/// `DELETE /widgets/{id}/delete` are on the item.
pub(super) fn without_verb<'a>(
    segments: &[Segment<'a>],
    method: Method,
) -> Option<Vec<Segment<'a>>> {
    let verbs = match method {
        // After the key, `get` fetches something else than the object, such as an export.
        Method::Get if segments.last()?.is_parameter() => "get",
        Method::Put | Method::Patch => "update edit",
        Method::Delete => "delete remove",
        _ => return None,
    };
    let (before, ending) = segments.split_last_chunk()?;
    let ([Segment::Word(verb), Segment::Parameter(key)]
    | [Segment::Parameter(key), Segment::Word(verb)]) = ending
    else {
        return None;
    };
    let repeats_method = among(verb, verbs) && before.last()?.is_word();
    repeats_method.then(|| [before, &[Segment::Parameter(key)]].concat())
}

/// A word that says how an object is looked up, not what it is.
pub fn is_lookup(word: &str) -> bool {
    among(word.strip_prefix("by_").unwrap_or(word), LOOKUPS)
}

/// A word that says nothing about what is there.
pub fn is_noise(word: &str) -> bool {
    is_version(word) || among(word, NOISE)
}

pub fn is_version(word: &str) -> bool {
    word.strip_prefix(['v', '_'])
        .is_some_and(|rest| rest.starts_with(char::is_numeric))
}
