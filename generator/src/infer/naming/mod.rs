//! Names for types: the end of the path, with as many of the words before it as it takes to be
//! clear and unique.

mod assign;
mod kept;
mod path;
mod stated;

pub use assign::assign;
pub use stated::name_as_stated;

use super::context::Context;
use super::route::{Route, is_noise};
use crate::words::{among, singular, snake};
use path::Parts;

/// File names have a limit, and a name becomes one.
const MAX_LENGTH: usize = 100;

/// What a type would like to be called.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    /// From the root to the type's own word.
    words: Vec<String>,
    /// How many of the last words the name has at least.
    least: usize,
    is_list: bool,
    /// What may tell it from a type with the same words.
    parameters: Vec<String>,
    /// For what is right under a collection's items, the outline of that one. A tenant is no parent.
    parent: Option<String>,
    has_items: bool,
    /// The provider's name, in snake_case.
    provider: String,
    /// The draft whose name this one takes.
    pub follows: Option<usize>,
    /// What comes after the name that it takes.
    pub ending: String,
    /// The name that an annotation gives it.
    pub stated: Option<String>,
    /// That annotation names it as one of the provider's types.
    pub is_entity: bool,
    /// Why annotations leave the type out, unless it is asked for.
    pub on_request: Option<&'static str>,
}

impl Proposal {
    pub fn of(words: Vec<String>) -> Self {
        Self {
            words,
            least: 1,
            ..Self::default()
        }
    }

    pub fn of_entity(name: String) -> Self {
        Self {
            stated: Some(name.clone()),
            is_entity: true,
            ..Self::of(vec![name])
        }
    }

    pub fn new(context: &Context, route: &Route) -> Self {
        let parts = Parts::of(context, route);
        Self {
            least: parts.least(),
            parent: parts.parent(context, route),
            has_items: parts.has_items(),
            parameters: route.parameters().into_iter().map(snake).collect(),
            ..Self::of(parts.words())
        }
    }

    /// It includes the word before its own, unless that says nothing.
    pub fn with_owner(mut self) -> Self {
        if let [.., owner, _] = &self.words[..]
            && !is_noise(owner)
        {
            self.least = self.least.max(2);
        }
        // It has that word for a reason of its own, which says nothing of its siblings.
        self.parent = None;
        self
    }

    pub fn singular(mut self) -> Self {
        if let Some(word) = self.words.last_mut() {
            *word = singular(word);
        }
        self
    }

    pub fn plural(mut self) -> Self {
        self.is_list = true;
        self
    }

    pub fn followed_by(mut self, word: &str) -> Self {
        self.words.push(word.into());
        self.least += 1;
        self
    }

    /// It leaves out these words, unless it has no others.
    pub fn without(mut self, words: &str) -> Self {
        if self.words.iter().any(|word| !among(word, words)) {
            self.words.retain(|word| !among(word, words));
        }
        self
    }

    /// The name that is made of the last `count` words.
    fn name(&self, count: usize) -> String {
        let mut name = String::new();
        for word in &self.words[self.words.len().saturating_sub(count)..] {
            if let Some(at) = overlap(&name, word) {
                name.truncate(at.saturating_sub(1));
            }
            if !name.is_empty() {
                name.push('_');
            }
            name.push_str(word.trim_start_matches('_'));
        }
        let rest = name
            .strip_prefix(&self.provider)
            .and_then(|it| it.strip_prefix('_'));
        let mut name = rest.filter(|it| !it.is_empty()).unwrap_or(&name).to_owned();
        name.truncate(MAX_LENGTH);
        match name.trim_end_matches('_') {
            "" => "root".into(),
            name => name.into(),
        }
    }
}

/// Where the ending of a name starts that the next word repeats, so that `/zones/{id}/zone_records`
/// is `zone_record` and not `zone_zone_record`.
fn overlap(name: &str, word: &str) -> Option<usize> {
    let one = singular(word);
    let is_repeated = |ending: &str| {
        one == ending
            || word
                .strip_prefix(ending)
                .is_some_and(|rest| rest.starts_with('_'))
    };
    let mut starts = (0..name.len()).filter(|&at| at == 0 || name.as_bytes()[at - 1] == b'_');
    starts.find(|&at| is_repeated(&name[at..]))
}
