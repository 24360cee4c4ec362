//! What a command does, and to what.

use crate::infer::operation::purpose;
use crate::infer::vocabulary::{
    ADDS, CHANGES, DENIALS, DISCARDS, JOINS, LOGIN_PARTS, LOSSES, REMOVES, RESHAPES, ROTATES, SETS,
    SETTERS, TRIALS, VERBS,
};
use crate::spec::{Method, Operation};
use crate::words::{Prose, among, has_word, is_plural, last_word, singular};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Set,
    Add,
    Remove,
    /// It loses what the object holds.
    Discard,
    Other,
}

#[derive(Clone, Debug)]
pub struct Verb {
    pub kind: Kind,
    /// The word for it in the path, if there is one.
    pub word: String,
    /// The path or the summary says what it does, and not the method alone.
    pub is_said: bool,
    /// The other words, each in the singular, without the object's own noun.
    pub subject: String,
}

impl Verb {
    /// By its `words` alone, which are in snake_case.
    pub fn of_words(words: &str, noun: &str) -> Self {
        let mut all = Vec::from_iter(words.split('_').filter(|it| !it.is_empty()));
        match all.last_mut() {
            Some(last @ &mut "on") => *last = "enable",
            Some(last @ &mut "off") => *last = "disable",
            Some(last) if among(&singular(last), RESHAPES) => *last = last.trim_end_matches('s'),
            _ => {}
        }
        let is_verb = |word: &str| {
            let word = word
                .strip_prefix("un")
                .filter(|it| among(it, VERBS))
                .unwrap_or(word);
            (kind_of(word).is_some() || among(word, VERBS)) && word != "backup"
        };
        let ends = [0, all.len().saturating_sub(1)].into_iter();
        let at = ends
            .filter(|_| !all.is_empty())
            .find(|&at| is_verb(all[at]));
        let others = (0..all.len())
            .filter(|&it| Some(it) != at)
            .map(|it| all[it]);
        let subject = Vec::from_iter(others.filter(|it| !among(it, JOINS)).map(singular)).join("_");
        let subject = match subject.strip_prefix(noun) {
            Some(rest) if rest.is_empty() || rest.starts_with('_') => rest.trim_start_matches('_'),
            _ => &subject,
        };
        let word = at.map_or("", |at| all[at]);
        let rotates = among(word, ROTATES) && has_word(subject, LOGIN_PARTS);
        let kind = kind_of(word).or(rotates.then_some(Kind::Set));
        let kind = kind.filter(|_| !has_word(subject, TRIALS));
        Self {
            kind: unless_harmless(kind.unwrap_or(Kind::Other), subject),
            word: word.to_owned(),
            is_said: at.is_some(),
            subject: subject.to_owned(),
        }
    }

    /// Where the words have no verb, the summary has the next say, and then the method. `has_key`
    /// says that the path ends in a parameter.
    pub fn of(operation: &Operation, words: &str, noun: &str, has_key: bool) -> Self {
        let mut verb = Self::of_words(words, noun);
        let summarised = said_by(operation).map(|it| unless_harmless(it, &verb.subject));
        let said = verb.is_said.then_some(verb.kind).or(summarised);
        let prose = format!("{}. {}", operation.summary, operation.description);
        let says_loss = |it: Prose| LOSSES.iter().all(|words| it.has(words)) && !it.has(DENIALS);
        let discards = prose.split(['.', '\n', ',']).map(Prose::new).any(says_loss);
        let may_set = operation.summary.is_empty()
            || [SETTERS, CHANGES, SETS, RESHAPES]
                .iter()
                .any(|it| purpose(operation).has(it));
        let is_collection = has_key || is_plural(last_word(words));
        verb.is_said = said.is_some();
        verb.kind = match (operation.method, said) {
            (Method::Delete, _) | (_, Some(Kind::Remove)) => Kind::Remove,
            _ if summarised == Some(Kind::Discard) || discards => Kind::Discard,
            (Method::Put | Method::Patch, Some(Kind::Other)) if words.is_empty() => Kind::Set,
            (_, Some(kind)) => kind,
            (Method::Post, None) if is_collection => Kind::Add,
            (Method::Put, None) if has_key && operation.body.is_none() => Kind::Add,
            (Method::Post, None) if !may_set => Kind::Other,
            _ => Kind::Set,
        };
        verb
    }
}

/// To reset a password loses nothing.
fn unless_harmless(kind: Kind, subject: &str) -> Kind {
    match kind {
        Kind::Discard if has_word(subject, LOGIN_PARTS) => Kind::Set,
        kind => kind,
    }
}

fn kind_of(word: &str) -> Option<Kind> {
    let kinds = [
        (DISCARDS, Kind::Discard),
        (SETTERS, Kind::Set),
        (RESHAPES, Kind::Set),
        (ADDS, Kind::Add),
        (REMOVES, Kind::Remove),
    ];
    let found = kinds.into_iter().find(|(words, _)| among(word, words));
    found.map(|(_, kind)| kind)
}

/// What its summary opens with, where that is a verb.
fn said_by(operation: &Operation) -> Option<Kind> {
    let purpose = purpose(operation);
    let first = purpose.words().next()?;
    let forms = [first.to_owned(), singular(first)];
    let is_other = |it: &String| {
        [VERBS, TRIALS, "get generate request"]
            .iter()
            .any(|all| among(it, all))
    };
    let makes = forms.iter().any(|it| it == "create") && !purpose.has(SETTERS);
    (forms.iter().find_map(|it| kind_of(it)))
        .or(makes.then_some(Kind::Add))
        .or(forms.iter().any(is_other).then_some(Kind::Other))
}
