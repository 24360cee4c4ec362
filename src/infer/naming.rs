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
        // What is deprecated must not lengthen the name of what replaces it.
        let current: Vec<_> = leaders
            .iter()
            .copied()
            .filter(|&at| !is_deprecated(&drafts[at]))
            .collect();
        resolve(drafts, &current, &mut names, &mut taken);
        taken.extend(
            current
                .iter()
                .map(|&at| drafts[at].proposal.name(drafts[at].proposal.least)),
        );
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
    counts.sort_by_key(|&(at, _)| {
        (
            drafts[at].proposal.is_list,
            drafts[at].explanation.key.len(),
            &drafts[at].explanation.key,
        )
    });
    let (mut winners, mut losers) = (HashMap::new(), Vec::new());
    for (at, count) in counts {
        let name = drafts[at].proposal.name(count);
        if taken.insert(name.clone()) {
            winners.insert(name.clone(), &drafts[at].proposal.parameters);
            names[at] = Some(name);
        } else {
            losers.push((at, name));
        }
    }
    let mut numbers = 2..;
    for (at, name) in losers {
        let proposal = &drafts[at].proposal;
        let theirs = winners.get(&name);
        let own = proposal
            .parameters
            .iter()
            .rev()
            .find(|own| theirs.is_some_and(|theirs| !theirs.contains(own)));
        let endings = [
            own.map(|own| format!("by_{own}")),
            proposal.is_list.then(|| "list".into()),
            drafts[at]
                .explanation
                .key
                .split(['/', ' '])
                .find(|word| word.is_ascii() && is_version(word))
                .map(str::to_owned),
            is_deprecated(&drafts[at]).then(|| "legacy".into()),
        ];
        let numbered = (2..10)
            .chain(numbers.by_ref())
            .map(|number| number.to_string());
        let endings = endings
            .into_iter()
            .flatten()
            .map(|ending| snake(&ending[..ending.len().min(40)]))
            .chain(numbered);
        names[at] = endings
            .map(|ending| format!("{name}_{}", ending.trim_start_matches('_')))
            .find(|name| taken.insert(name.clone()));
    }
}

fn is_deprecated(draft: &Draft) -> bool {
    draft
        .operations
        .first()
        .is_some_and(|operation| operation.deprecated)
}
