//! Paths as sequences of words and parameters, and how they relate to one another.

mod index;
mod segment;

pub use index::Routes;
pub use segment::{Segment, below, is_lookup, is_noise, is_version, outline, parse};

use super::vocabulary::CONTENTS;
use crate::spec::{Method, Operation};
use crate::words::{among, singular};

/// The operations on one path. A trailing slash or `.json` makes no difference, and `{id}:stop` is
/// `{id}/stop`.
#[derive(Debug)]
pub struct Route<'a> {
    pub segments: Vec<Segment<'a>>,
    pub operations: Vec<&'a Operation>,
    /// Its last word follows a colon, which marks a verb.
    pub has_verb: bool,
    /// What it holds, in the singular. In `/users/by-id/{id}` that is `user`.
    pub noun: String,
}

impl<'a> Route<'a> {
    fn new(segments: Vec<Segment<'a>>, path: &str) -> Self {
        let ending = path.rsplit(['/', '}']).next().unwrap_or_default();
        let mut route = Self {
            segments,
            operations: Vec::new(),
            has_verb: ending.contains(':'),
            noun: String::new(),
        };
        route.noun = route.last_noun(|word| route.is_item() && is_lookup(word));
        route
    }

    /// The operation with this method: a current one if there is one, and one with no `#fragment`.
    pub fn get(&self, method: Method) -> Option<&'a Operation> {
        self.operations
            .iter()
            .copied()
            .filter(|operation| operation.method == method)
            .min_by_key(|it| (it.deprecated, it.fragment().is_some()))
    }

    pub fn has(&self, method: Method) -> bool {
        self.get(method).is_some()
    }

    /// It ends in a parameter.
    pub fn is_item(&self) -> bool {
        self.segments.last().is_some_and(Segment::is_parameter)
    }

    pub fn parameters(&self) -> Vec<&'a str> {
        self.segments
            .iter()
            .filter_map(Segment::parameter)
            .collect()
    }

    /// The segments before its trailing parameters.
    pub fn stem(&self) -> &[Segment<'a>] {
        let last = self.segments.iter().rposition(Segment::is_word);
        &self.segments[..last.map_or(0, |last| last + 1)]
    }

    /// Its trailing parameters, which are the object's own and no parent's.
    pub fn own_parameters(&self) -> Vec<&'a str> {
        let trailing = &self.segments[self.stem().len()..];
        trailing.iter().filter_map(Segment::parameter).collect()
    }

    /// Whether this parameter is its last segment.
    pub fn ends_in(&self, parameter: &str) -> bool {
        self.segments.last() == Some(&Segment::Parameter(parameter))
    }

    /// Its words, from the last to the first.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().rev().filter_map(Segment::word)
    }

    pub fn last_word(&self) -> &str {
        self.words().next().unwrap_or_default()
    }

    /// Its noun, or the one before where that only means "contents", as in `/secret/data/{path}`.
    pub fn subject(&self) -> String {
        self.last_noun(|word| among(word, CONTENTS))
    }

    fn last_noun(&self, is_passed_over: impl Fn(&str) -> bool) -> String {
        let word = self.words().find(|word| !is_passed_over(word));
        singular(word.unwrap_or(self.last_word()))
    }

    /// The noun that a parameter picks one of.
    pub fn noun_before(&self, parameter: &str) -> String {
        let before = self
            .segments
            .iter()
            .take_while(|it| it.parameter() != Some(parameter));
        let word = before.filter_map(Segment::word).last();
        word.map_or_else(|| "parent".into(), singular)
    }

    /// The parameters that stand in the same place in both routes, as long as the routes agree.
    pub fn aligned(&self, other: &Route<'a>) -> Vec<(&'a str, &'a str)> {
        let mut pairs = Vec::new();
        for pair in self.segments.iter().zip(&other.segments) {
            match pair {
                (Segment::Parameter(own), Segment::Parameter(theirs)) => {
                    pairs.push((*own, *theirs))
                }
                (Segment::Word(own), Segment::Word(theirs))
                    if own == theirs || singular(own) == singular(theirs) => {}
                _ => break,
            }
        }
        pairs
    }
}
