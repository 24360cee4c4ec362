//! Paths as sequences of words and parameters, and how they relate to one another.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::spec::{Api, Method, Operation};
use crate::words::{among, singular, snake};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment<'a> {
    /// In snake_case.
    Word(String),
    Parameter(&'a str),
}

/// The operations on one path. A trailing slash or `.json` makes no difference, and `{id}:stop` is `{id}/stop`.
#[derive(Debug)]
pub struct Route<'a> {
    pub segments: Vec<Segment<'a>>,
    pub operations: Vec<&'a Operation>,
    /// Its last word follows a colon, which marks a verb.
    pub has_verb: bool,
}

impl<'a> Route<'a> {
    pub fn get(&self, method: Method) -> Option<&'a Operation> {
        self.operations
            .iter()
            .copied()
            .filter(|operation| operation.method == method)
            .min_by_key(|operation| operation.deprecated)
    }

    pub fn has(&self, method: Method) -> bool {
        self.get(method).is_some()
    }

    /// It ends in a parameter.
    pub fn is_item(&self) -> bool {
        matches!(self.segments.last(), Some(Segment::Parameter(_)))
    }

    pub fn parameters(&self) -> Vec<&'a str> {
        parameters(&self.segments)
    }

    /// Its words, from the last to the first.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.segments
            .iter()
            .rev()
            .filter_map(|segment| match segment {
                Segment::Word(word) => Some(word.as_str()),
                Segment::Parameter(_) => None,
            })
    }

    pub fn last_word(&self) -> &str {
        self.words().next().unwrap_or_default()
    }

    /// What it holds, in the singular. In `/users/by-id/{id}` that is `user`.
    pub fn noun(&self) -> String {
        singular(
            self.words()
                .find(|word| !(self.is_item() && is_lookup(word)))
                .unwrap_or(self.last_word()),
        )
    }

    /// Its noun, or the one before where that only means "contents", as in `/secret/data/{path}`.
    pub fn subject(&self) -> String {
        singular(
            self.words()
                .find(|word| !among(word, "data value values"))
                .unwrap_or(self.last_word()),
        )
    }

    /// The segments before its trailing parameters.
    pub fn stem(&self) -> &[Segment<'a>] {
        let end = self
            .segments
            .iter()
            .rposition(|segment| matches!(segment, Segment::Word(_)));
        &self.segments[..end.map_or(0, |end| end + 1)]
    }

    /// The noun that a parameter picks one of.
    pub fn noun_before(&self, parameter: &str) -> String {
        let before = self
            .segments
            .iter()
            .take_while(|segment| **segment != Segment::Parameter(parameter));
        let word = before
            .filter_map(|segment| {
                if let Segment::Word(word) = segment {
                    Some(word)
                } else {
                    None
                }
            })
            .last();
        word.map_or_else(|| "parent".into(), |word| singular(word))
    }

    /// The parameters that stand in the same place in both routes, as long as the routes agree.
    pub fn aligned(&self, other: &Route<'a>) -> Vec<(&'a str, &'a str)> {
        let pairs = self
            .segments
            .iter()
            .zip(&other.segments)
            .map_while(|pair| match pair {
                (Segment::Parameter(own), Segment::Parameter(theirs)) => {
                    Some(Some((*own, *theirs)))
                }
                (Segment::Word(own), Segment::Word(theirs))
                    if own == theirs || singular(own) == singular(theirs) =>
                {
                    Some(None)
                }
                _ => None,
            });
        pairs.flatten().collect()
    }
}

/// A word that says how an object is looked up, not what it is.
pub fn is_lookup(word: &str) -> bool {
    among(
        word.strip_prefix("by_").unwrap_or(word),
        "id name uuid uid slug",
    )
}

pub fn parameters<'a>(segments: &[Segment<'a>]) -> Vec<&'a str> {
    let name = |segment: &Segment<'a>| {
        if let Segment::Parameter(name) = segment {
            Some(*name)
        } else {
            None
        }
    };
    segments.iter().filter_map(name).collect()
}

pub struct Routes<'a> {
    all: IndexMap<Vec<Segment<'a>>, Route<'a>>,
    by_operation: HashMap<*const Operation, usize>,
    /// How many routes each outline is a prefix of.
    counts: HashMap<String, usize>,
    by_outline: HashMap<String, Vec<usize>>,
    by_noun: HashMap<String, Vec<usize>>,
    /// The item routes under each outline.
    by_stem: HashMap<String, Vec<usize>>,
}

impl<'a> Routes<'a> {
    pub fn new(api: &'a Api) -> Self {
        let mut all = IndexMap::new();
        let places: HashSet<_> = (api.operations.iter())
            .map(|it| (it.method.as_str(), outline(&segments(&it.path))))
            .collect();
        for operation in &api.operations {
            let written = segments(&operation.path);
            let segments = without_verb(&written, operation.method)
                .filter(|it| !places.contains(&(operation.method.as_str(), outline(it))))
                .unwrap_or(written);
            let has_verb = operation
                .path
                .rsplit(['/', '}'])
                .next()
                .is_some_and(|last| last.contains(':'));
            let route = all.entry(segments.clone()).or_insert(Route {
                segments,
                operations: Vec::new(),
                has_verb,
            });
            route.operations.push(operation);
        }
        let (mut by_outline, mut by_noun, mut by_stem) =
            <(HashMap<_, Vec<_>>, HashMap<_, Vec<_>>, HashMap<_, Vec<_>>)>::default();
        for (index, route) in all.values().enumerate() {
            by_outline
                .entry(outline(&route.segments))
                .or_default()
                .push(index);
            by_noun.entry(route.noun()).or_default().push(index);
            if route.is_item() {
                by_stem
                    .entry(outline(route.stem()))
                    .or_default()
                    .push(index);
            }
        }
        let by_operation = all
            .values()
            .enumerate()
            .flat_map(|(index, route)| {
                route
                    .operations
                    .iter()
                    .map(move |&operation| (std::ptr::from_ref(operation), index))
            })
            .collect();
        let mut counts = HashMap::new();
        for segments in all.keys() {
            let ends = (0..segments.len())
                .filter(|&end| end == 0 || matches!(segments[end], Segment::Parameter(_)));
            ends.for_each(|end| *counts.entry(outline(&segments[..end])).or_default() += 1);
        }
        Self {
            all,
            counts,
            by_operation,
            by_outline,
            by_noun,
            by_stem,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Route<'a>> {
        self.all.values()
    }

    pub fn of(&self, operation: &'a Operation) -> &Route<'a> {
        &self.all[self.by_operation[&std::ptr::from_ref(operation)]]
    }

    fn listed<'s>(
        &'s self,
        indices: Option<&'s Vec<usize>>,
    ) -> impl Iterator<Item = &'s Route<'a>> {
        indices.into_iter().flatten().map(|&index| &self.all[index])
    }

    /// The operation at this path, or else at one that differs only in its parameters' names.
    pub fn find(&self, segments: &[Segment<'a>], method: Method) -> Option<&'a Operation> {
        let alike = || {
            let routes: Vec<_> = self
                .listed(self.by_outline.get(&outline(segments)))
                .take(8)
                .collect();
            // Where two of them have the same method, the names are what tells them apart.
            let are_one = Method::ALL
                .iter()
                .all(|&method| routes.iter().filter(|route| route.has(method)).count() <= 1);
            routes
                .iter()
                .find_map(|route| route.get(method))
                .filter(|_| are_one)
        };
        self.all
            .get(segments)
            .and_then(|route| route.get(method))
            .or_else(alike)
    }

    pub fn count_under(&self, segments: &[Segment]) -> usize {
        self.counts.get(&outline(segments)).copied().unwrap_or(0)
    }

    pub fn about(&self, noun: &str) -> impl Iterator<Item = &Route<'a>> {
        self.listed(self.by_noun.get(noun))
    }

    /// The routes that add only parameters to this one.
    pub fn items_of(&self, route: &Route) -> impl Iterator<Item = &Route<'a>> {
        self.listed(self.by_stem.get(&outline(&route.segments)))
    }
}

/// A path without its parameters' names. A leading parameter keeps its name, since nothing else says what it is.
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

/// `DELETE /widgets/delete/{id}` and `DELETE /widgets/{id}/delete` are on the item, since the word only repeats the method.
fn without_verb<'a>(segments: &[Segment<'a>], method: Method) -> Option<Vec<Segment<'a>>> {
    let verbs = match method {
        // After the key, `get` fetches something else than the object, such as an export.
        Method::Get if matches!(segments.last(), Some(Segment::Parameter(_))) => "get",
        Method::Put | Method::Patch => "update edit",
        Method::Delete => "delete remove",
        _ => return None,
    };
    match segments {
        [
            before @ ..,
            Segment::Word(verb),
            key @ Segment::Parameter(_),
        ]
        | [
            before @ ..,
            key @ Segment::Parameter(_),
            Segment::Word(verb),
        ] if among(verb, verbs) && matches!(before.last(), Some(Segment::Word(_))) => {
            Some([before, std::slice::from_ref(key)].concat())
        }
        _ => None,
    }
}

fn segments(path: &str) -> Vec<Segment<'_>> {
    let mut segments = Vec::new();
    for (index, piece) in path.split('{').enumerate() {
        let (name, text) = if index == 0 {
            ("", piece)
        } else {
            piece.split_once('}').unwrap_or(("", piece))
        };
        if !name.is_empty() {
            segments.push(Segment::Parameter(name));
        }
        let words = text
            .split(['/', ':'])
            .map(|word| word.strip_suffix(".json").unwrap_or(word));
        segments.extend(
            words
                .filter(|word| word.contains(char::is_alphanumeric))
                .map(|word| Segment::Word(snake(word))),
        );
    }
    segments
}
