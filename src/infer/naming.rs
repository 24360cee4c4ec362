//! Names for types: the end of the path, with as many of the words before it as it takes to be clear and unique.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::TypeKind;
use super::context::{Context, Draft};
use super::route::{Route, Routes, Segment, is_lookup};
use super::words::{among, is_plural, plural, singular, snake};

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

#[derive(Clone, Debug, Default)]
pub struct Proposal {
    /// From the root to the type's own word.
    words: Vec<String>,
    /// How many of the last words the name has at least.
    least: usize,
    is_list: bool,
    /// What tells it from a type with the same words: its last parameter.
    variant: String,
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
        let shared = if shared == stem.len() {
            shared.saturating_sub(1)
        } else {
            shared
        };
        // Each word, with whether it runs straight into the next.
        let mut words: Vec<(String, bool, bool)> = Vec::new();
        for (at, segment) in stem.iter().enumerate().skip(shared) {
            let is_last = at + 1 == stem.len();
            let runs_on =
                matches!(stem.get(at + 1), Some(Segment::Word(next)) if !is_version(next));
            match segment {
                Segment::Word(word)
                    if route.is_item() && is_last && is_lookup(word) && !words.is_empty() => {}
                Segment::Word(word)
                    if !is_last && (is_version(word) || among(word, "api apis rest")) => {}
                Segment::Word(word) if is_last => {
                    words.push((spell_out(word), false, is_plural(word)))
                }
                Segment::Word(word) => words.push((
                    spell_out(&singular(word)),
                    runs_on && !is_noise(word),
                    is_plural(word),
                )),
                Segment::Parameter(name) if at == 0 => {
                    let name = snake(name);
                    let noun = name
                        .split('_')
                        .take_while(|word| !among(word, "id mount path name"))
                        .collect::<Vec<_>>()
                        .join("_");
                    words.extend((!noun.is_empty()).then_some((noun, true, false)));
                }
                Segment::Parameter(_) => {}
            }
        }
        let run = words
            .iter()
            .rev()
            .skip(1)
            .take_while(|(_, runs_on, _)| *runs_on)
            .count();
        // In `/providers/oauth2` or `/policies/acl` the noun comes first, and the name must reach it.
        let to_noun = words
            .iter()
            .rev()
            .take(run + 1)
            .position(|(.., is_plural)| *is_plural)
            .unwrap_or(0);
        let least = 1 + run.min(1).max(to_noun);
        let variant = route
            .parameters()
            .last()
            .filter(|_| route.is_item())
            .map(|name| snake(name))
            .unwrap_or_default();
        let proposal = Self {
            least,
            variant,
            ..Self::of(words.into_iter().map(|(word, ..)| word).collect())
        };
        if proposal
            .words
            .last()
            .is_some_and(|word| among(&singular(word), GENERIC))
        {
            proposal.with_owner()
        } else {
            proposal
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

/// A name for each draft, unique within its kind.
pub fn assign(drafts: &[Draft], pinned: &BTreeMap<String, String>) -> Vec<String> {
    let mut names = vec![None; drafts.len()];
    for kind in [
        TypeKind::Resource,
        TypeKind::DataSource,
        TypeKind::EphemeralResource,
        TypeKind::Action,
    ] {
        let own: Vec<_> = (0..drafts.len())
            .filter(|&at| drafts[at].kind() == kind)
            .collect();
        let label = own
            .first()
            .and_then(|&at| drafts[at].explanation.key.split(' ').next());
        let mut taken: HashSet<_> = pinned
            .iter()
            .filter(|(key, _)| key.split(' ').next() == label)
            .map(|(_, name)| name.clone())
            .collect();
        own.iter()
            .for_each(|&at| names[at] = pinned.get(&drafts[at].explanation.key).cloned());
        follow(drafts, &own, &mut names, &mut taken);
        if kind == TypeKind::DataSource {
            // A data source that has a resource's name should read that resource.
            taken.extend(
                (0..drafts.len())
                    .filter(|&at| drafts[at].kind() == TypeKind::Resource)
                    .filter_map(|at| names[at].clone()),
            );
        }
        let leaders: Vec<_> = own
            .iter()
            .copied()
            .filter(|&at| drafts[at].proposal.follows.is_none())
            .collect();
        resolve(drafts, &leaders, &mut names, &mut taken);
        follow(drafts, &own, &mut names, &mut taken);
        resolve(drafts, &own, &mut names, &mut taken);
    }
    names.into_iter().map(Option::unwrap_or_default).collect()
}

fn follow(
    drafts: &[Draft],
    own: &[usize],
    names: &mut [Option<String>],
    taken: &mut HashSet<String>,
) {
    for &at in own {
        let proposal = &drafts[at].proposal;
        let Some(leader) = proposal
            .follows
            .and_then(|leader| names[leader].clone())
            .filter(|_| names[at].is_none())
        else {
            continue;
        };
        let name = match plural(&leader) {
            _ if !proposal.is_list => format!("{leader}{}", proposal.ending),
            many if many == leader => format!("{leader}_list"),
            many => many,
        };
        names[at] = (name.len() <= MAX_LENGTH && taken.insert(name.clone())).then_some(name);
    }
}

fn resolve(
    drafts: &[Draft],
    own: &[usize],
    names: &mut [Option<String>],
    taken: &mut HashSet<String>,
) {
    let mut counts: Vec<_> = own
        .iter()
        .filter(|&&at| names[at].is_none())
        .map(|&at| (at, drafts[at].proposal.least))
        .collect();
    loop {
        let wanted: Vec<_> = counts
            .iter()
            .map(|&(at, count)| drafts[at].proposal.name(count))
            .collect();
        let mut claims: HashMap<&str, usize> = HashMap::new();
        wanted
            .iter()
            .for_each(|name| *claims.entry(name).or_default() += 1);
        let mut has_grown = false;
        for ((at, count), name) in counts.iter_mut().zip(&wanted) {
            if (claims[name.as_str()] > 1 || taken.contains(name))
                && *count < drafts[*at].proposal.words.len()
            {
                (*count, has_grown) = (*count + 1, true);
            }
        }
        if !has_grown {
            break;
        }
    }
    // Those that are still alike are told apart in an order that does not depend on the description's.
    let is_deprecated = |at: usize| {
        drafts[at]
            .operations
            .first()
            .is_some_and(|operation| operation.deprecated)
    };
    counts.sort_by_key(|&(at, _)| {
        (
            is_deprecated(at),
            drafts[at].proposal.is_list,
            drafts[at].explanation.key.len(),
            &drafts[at].explanation.key,
        )
    });
    let mut losers = Vec::new();
    for (at, count) in counts {
        let name = drafts[at].proposal.name(count);
        if taken.insert(name.clone()) {
            names[at] = Some(name)
        } else {
            losers.push((at, name))
        }
    }
    for (at, name) in losers {
        let proposal = &drafts[at].proposal;
        let version = drafts[at]
            .explanation
            .key
            .split('/')
            .find(|word| is_version(word));
        let endings = [
            (!proposal.variant.is_empty())
                .then(|| format!("by_{}", &proposal.variant[..proposal.variant.len().min(40)])),
            proposal.is_list.then(|| "list".into()),
            version.map(|version| version.trim_start_matches('_').chars().take(20).collect()),
        ];
        let endings = endings
            .into_iter()
            .flatten()
            .chain((2..).map(|number| number.to_string()));
        names[at] = endings
            .map(|ending| format!("{name}_{ending}"))
            .find(|name| taken.insert(name.clone()));
    }
}
