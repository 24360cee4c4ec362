//! Names for types: the end of the path, with as many of the words before it as it takes to be clear and unique.

mod assign;

pub use assign::assign;

use super::context::Context;
use super::route::{Route, Routes, Segment, is_lookup};
use crate::words::{among, is_plural, singular, snake};

/// Nouns that mean little without their owner's.
const GENERIC: &str = "setting config configuration key member membership rule metadata status permission version comment \
    item entry value asset attachment event log list data detail info type state token secret variable field link \
    record file definition instance model schema stat summary history search login resource mapping binding property";
/// File names have a limit, and a name becomes one.
const MAX_LENGTH: usize = 100;

/// A word of a path that says nothing about what is there.
pub fn is_noise(word: &str) -> bool {
    is_version(word)
        || among(
            word,
            "api apis rest admin sys public unstable experimental latest beta",
        )
}

fn is_version(word: &str) -> bool {
    word.strip_prefix(['v', '_'])
        .is_some_and(|rest| rest.starts_with(char::is_numeric))
}

/// How many leading segments nearly all paths share.
pub fn common_prefix<'a>(routes: &Routes<'a>) -> Vec<Segment<'a>> {
    let total = routes.iter().count();
    let mut prefix = Vec::new();
    loop {
        let mut counts: indexmap::IndexMap<&Segment, usize> = indexmap::IndexMap::new();
        let below = routes.iter().filter(|route| {
            route.stem().len() > prefix.len() + 1 && route.segments.starts_with(&prefix)
        });
        below.for_each(|route| *counts.entry(&route.segments[prefix.len()]).or_default() += 1);
        match counts
            .into_iter()
            .find(|(_, count)| count * 10 >= total * 8 && total >= 8)
        {
            Some((segment, _)) => prefix.push(segment.clone()),
            None => return prefix,
        }
    }
}

/// A word of a path.
struct Part {
    word: String,
    /// The next word follows it directly.
    runs_on: bool,
    /// It is a parent, and not one that much of the API lies under.
    is_minor: bool,
    has_items: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Proposal {
    /// From the root to the type's own word.
    words: Vec<String>,
    /// How many of the last words the name has at least.
    least: usize,
    is_list: bool,
    /// What may tell it from a type with the same words.
    parameters: Vec<String>,
    /// The draft whose name this one takes.
    pub follows: Option<usize>,
    /// What comes after the name that it takes.
    pub ending: String,
}

impl Proposal {
    pub fn of(words: Vec<String>) -> Self {
        Self {
            words,
            least: 1,
            ..Self::default()
        }
    }

    pub fn new(context: &Context, route: &Route) -> Self {
        let stem = route.stem();
        let shared = stem
            .iter()
            .zip(&context.prefix)
            .take_while(|(own, common)| own == common)
            .count();
        let mut parts: Vec<Part> = Vec::new();
        for (at, segment) in stem
            .iter()
            .enumerate()
            .skip(shared.min(stem.len().saturating_sub(1)))
        {
            let is_last = at + 1 == stem.len();
            let is_droppable = !is_last || !parts.is_empty();
            match segment {
                Segment::Word(word)
                    if route.is_item() && is_last && is_lookup(word) && is_droppable => {}
                Segment::Word(word)
                    if is_droppable
                        && (is_version(word) || (!is_last && among(word, "api apis rest"))) => {}
                Segment::Word(word) => {
                    let next = stem.get(at + 1);
                    let runs_on = matches!(next, Some(Segment::Word(next)) if !is_version(next))
                        && !(is_noise(word) && parts.is_empty());
                    let is_minor = matches!(next, Some(Segment::Parameter(_)))
                        && !context.is_container(&stem[..=at]);
                    let has_items = context.routes.count_under(&stem[..=at]) > 0;
                    parts.push(Part {
                        word: word.clone(),
                        runs_on,
                        is_minor,
                        has_items,
                    });
                }
                Segment::Parameter(name)
                    if at == 0
                        || context.tenants.get(&snake(name)).is_some_and(|tenant| {
                            tenant.fallback.is_some() && name.ends_with("path")
                        }) =>
                {
                    let name = snake(name);
                    let word = name
                        .split('_')
                        .take_while(|word| !among(word, "id mount path name"))
                        .collect::<Vec<_>>()
                        .join("_");
                    parts.extend((!word.is_empty()).then_some(Part {
                        word,
                        runs_on: true,
                        is_minor: false,
                        has_items: false,
                    }));
                }
                Segment::Parameter(_) => {}
            }
        }
        parts.reverse();
        let run = parts.iter().skip(1).take_while(|part| part.runs_on).count();
        // In `/providers/oauth2` or `/policies/acl` the noun comes first, and the name must reach it.
        let noun = parts
            .iter()
            .take(run + 1)
            .position(|part| is_plural(&part.word))
            .unwrap_or(0);
        let mut least = 1 + run.min(1).max(noun);
        let is_vague = |part: &Part| among(&singular(&part.word), GENERIC);
        while parts.get(least).is_some_and(|before| {
            !is_noise(&before.word)
                && least < 4
                && (parts[..least].iter().all(is_vague) || (before.is_minor && least == 1))
        }) {
            least += 1;
        }
        // A plural that only heads a family of paths stays so: `actions_secret`.
        let word = |(at, part): (usize, &Part)| {
            let keeps_form = at == 0
                || (part.runs_on
                    && !part.has_items
                    && at > noun
                    && is_plural(&parts[noun].word)
                    && !part.word.ends_with(&parts[at - 1].word));
            spell_out(&if keeps_form {
                part.word.clone()
            } else {
                singular(&part.word)
            })
        };
        let parameters = route.parameters().into_iter().map(snake).collect();
        Self {
            least,
            parameters,
            ..Self::of(parts.iter().enumerate().map(word).rev().collect())
        }
    }

    /// It includes the word before its own, unless that says nothing.
    pub fn with_owner(mut self) -> Self {
        if self
            .words
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|word| !is_noise(word))
        {
            self.least = self.least.max(2);
        }
        self
    }

    pub fn singular(mut self) -> Self {
        self.words
            .last_mut()
            .into_iter()
            .for_each(|word| *word = singular(word));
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

    pub fn without(mut self, words: &str) -> Self {
        if self.words.iter().any(|word| !among(word, words)) {
            self.words.retain(|word| !among(word, words));
        }
        self
    }

    fn name(&self, count: usize) -> String {
        let mut name = String::new();
        for word in &self.words[self.words.len().saturating_sub(count)..] {
            // `/zones/{id}/zone_records` is `zone_record`, not `zone_zone_record`.
            let overlap = (0..name.len()).find(|&at| {
                (at == 0 || name.as_bytes()[at - 1] == b'_')
                    && (singular(word) == name[at..]
                        || word.starts_with(&format!("{}_", &name[at..])))
            });
            name.truncate(overlap.map_or(name.len(), |at| at.saturating_sub(1)));
            name.extend([
                if name.is_empty() { "" } else { "_" },
                word.trim_start_matches('_'),
            ]);
        }
        name.truncate(MAX_LENGTH);
        let name = name.trim_end_matches('_');
        if name.is_empty() {
            "root".into()
        } else {
            name.into()
        }
    }
}

fn spell_out(word: &str) -> String {
    match word {
        "repo" => "repository",
        "repos" => "repositories",
        "org" => "organization",
        "orgs" => "organizations",
        other => other,
    }
    .into()
}
