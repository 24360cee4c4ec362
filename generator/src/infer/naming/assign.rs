//! Gives each proposal its name: one that the lock has stays, and the others grow until they differ.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::kept::{keep_by_read, kept_names, names_of_kind};
use super::{MAX_LENGTH, Proposal};
use crate::catalog::TypeKind;
use crate::infer::findings::Draft;
use crate::infer::precedent::Precedent;
use crate::infer::route::is_version;
use crate::words::{last_word, plural, snake};

/// A name for each draft, unique within its kind, and whether the lock lacks it.
pub fn assign(
    provider: &str,
    drafts: &[Draft],
    pinned: &BTreeMap<String, String>,
    precedents: &BTreeMap<String, Precedent>,
) -> Vec<(String, bool)> {
    let mut names = kept_names(drafts, pinned);
    keep_by_read(&mut names, drafts, pinned, precedents);
    let are_new = Vec::from_iter(names.iter().map(Option::is_none));
    let mut namer = Namer {
        drafts,
        proposals: proposals(provider, drafts),
        names,
        taken: HashSet::new(),
    };
    // Resources come first, since the other kinds follow their names.
    for kind in TypeKind::ALL {
        namer.name_kind(kind, pinned);
    }
    let names = namer.names.into_iter().map(Option::unwrap_or_default);
    names.zip(are_new).collect()
}

/// No name starts with the provider's, which stands before it anyway. Under one parent, either
/// every collection has that parent's word or none has.
fn proposals(provider: &str, drafts: &[Draft]) -> Vec<Proposal> {
    let mut all = Vec::from_iter(drafts.iter().map(|it| it.proposal.clone()));
    let is_leader = |at: &usize| all[*at].follows.is_none() && !is_deprecated(&drafts[*at]);
    let leaders = Vec::from_iter((0..all.len()).filter(is_leader));
    let mut rivals: HashMap<_, Vec<_>> = HashMap::new();
    for &at in &leaders {
        let claim = (drafts[at].kind(), all[at].name(all[at].least));
        rivals.entry(claim).or_default().push(at);
    }
    for at in rivals.into_values().filter(|it| it.len() > 1).flatten() {
        all[at].least = all[at].least.max(2);
    }
    let prefixed = leaders
        .iter()
        .filter(|&&at| all[at].least > 1 && all[at].has_items);
    let prefixed = HashSet::<_>::from_iter(prefixed.filter_map(|&at| all[at].parent.clone()));
    for (it, draft) in all.iter_mut().zip(drafts) {
        let is_collection = it.has_items || draft.kind() == TypeKind::DataSource;
        if is_collection && it.parent.as_ref().is_some_and(|it| prefixed.contains(it)) {
            it.least = it.least.max(2);
        }
        it.provider = provider.replace('-', "_");
    }
    all
}

/// Names drafts, which it knows by their indices.
struct Namer<'a, 'd> {
    drafts: &'d [Draft<'a>],
    /// The drafts' own, as the others bear on them.
    proposals: Vec<Proposal>,
    names: Vec<Option<String>>,
    /// The names that the kind in hand cannot have.
    taken: HashSet<String>,
}

/// A draft, and the name that it would like.
struct Claim {
    at: usize,
    /// How many of its words the name has.
    count: usize,
    name: String,
}

impl Namer<'_, '_> {
    fn name_kind(&mut self, kind: TypeKind, pinned: &BTreeMap<String, String>) {
        let drafts = self.drafts;
        let of_kind = |kind| (0..drafts.len()).filter(move |&at| drafts[at].kind() == kind);
        let all: Vec<_> = of_kind(kind).collect();
        let Some(&first) = all.first() else { return };
        self.taken = names_of_kind(&drafts[first], pinned);
        for &at in &all {
            let stated = self.proposals[at]
                .stated
                .clone()
                .filter(|it| it.len() <= MAX_LENGTH);
            if self.names[at].is_none() {
                self.names[at] = stated.filter(|it| self.taken.insert(it.clone()));
            }
        }
        self.follow(&all);
        if kind == TypeKind::DataSource {
            // A data source that has a resource's name should read that resource.
            let resources = of_kind(TypeKind::Resource);
            self.taken
                .extend(resources.filter_map(|at| self.names[at].clone()));
        }
        let mut leaders = all.clone();
        leaders.retain(|&at| self.proposals[at].follows.is_none());
        // What is deprecated must not lengthen the name of what replaces it.
        let mut current = leaders.clone();
        current.retain(|&at| !is_deprecated(&drafts[at]));
        self.resolve(&current);
        for at in current {
            let proposal = &self.proposals[at];
            self.taken.insert(proposal.name(proposal.least));
        }
        self.resolve(&leaders);
        self.follow(&all);
        self.resolve(&all);
    }

    /// Names the drafts that follow one which has its name, where that gives a free one.
    fn follow(&mut self, group: &[usize]) {
        for &at in group {
            let proposal = &self.proposals[at];
            if self.names[at].is_none()
                && let Some(leader) = proposal.follows
                && let Some(leader) = &self.names[leader]
            {
                let name = if proposal.is_list {
                    list_name(leader)
                } else {
                    format!("{leader}{}", proposal.ending)
                };
                if name.len() <= MAX_LENGTH && self.taken.insert(name.clone()) {
                    self.names[at] = Some(name);
                }
            }
        }
    }

    /// Names all of the group that have no name yet.
    fn resolve(&mut self, group: &[usize]) {
        let drafts = self.drafts;
        let mut claims = self.grow(group);
        // Those that are still alike are told apart in an order that does not depend on the
        // description's.
        claims.sort_by_key(|claim| {
            let draft = &drafts[claim.at];
            (
                draft.proposal.is_list,
                draft.explanation.key.len(),
                &draft.explanation.key,
            )
        });
        let mut losers = Vec::new();
        for claim in claims {
            if self.taken.insert(claim.name.clone()) {
                self.names[claim.at] = Some(claim.name);
            } else {
                losers.push(claim);
            }
        }
        if !losers.is_empty() {
            self.add_endings(losers);
        }
    }

    /// Adds earlier words to the names that are alike or taken, for as long as they have more.
    fn grow(&self, group: &[usize]) -> Vec<Claim> {
        let claim = |at: usize, count| Claim {
            at,
            count,
            name: self.proposals[at].name(count),
        };
        let unnamed = group.iter().filter(|&&at| self.names[at].is_none());
        let mut claims: Vec<_> = unnamed
            .map(|&at| claim(at, self.proposals[at].least))
            .collect();
        loop {
            let mut claimants: HashMap<String, usize> = HashMap::new();
            for claim in &claims {
                *claimants.entry(claim.name.clone()).or_default() += 1;
            }
            let mut has_grown = false;
            for own in &mut claims {
                let is_contested = claimants[&own.name] > 1 || self.taken.contains(&own.name);
                if is_contested && own.count < self.proposals[own.at].words.len() {
                    *own = claim(own.at, own.count + 1);
                    has_grown = true;
                }
            }
            if !has_grown {
                return claims;
            }
        }
    }

    /// Gives each claim that lost the first ending that is free, and a number as the last resort.
    fn add_endings(&mut self, losers: Vec<Claim>) {
        let named = self.names.iter().zip(self.drafts);
        let winners: HashMap<_, _> = named
            .filter_map(|(name, draft)| Some((name.clone()?, &draft.proposal.parameters[..])))
            .collect();
        // Past 9 the count runs on from one name to the next, so that many rivals cost little.
        let mut numbers = 2..;
        for Claim { at, name, .. } in losers {
            let telling = endings(&self.drafts[at], winners.get(&name).copied());
            let numbered = (2..10).chain(&mut numbers).map(|it| it.to_string());
            self.names[at] = telling
                .chain(numbered)
                .map(|ending| format!("{name}_{}", ending.trim_start_matches('_')))
                .find(|name| self.taken.insert(name.clone()));
        }
    }
}

/// What could tell a draft from the rival that has its name and these parameters, best first.
fn endings(draft: &Draft, rival: Option<&[String]>) -> impl Iterator<Item = String> {
    let own = &draft.proposal.parameters;
    let mut endings = Vec::new();
    if let Some(rival) = rival
        && let Some(key) = own.iter().rfind(|it| !rival.contains(it))
    {
        // Both have a key of their own, however it is spelled, so the parent is what differs.
        endings.push(match &draft.proposal.words[..] {
            [.., parent, noun] if own.len() > rival.len() && *key == format!("{noun}_id") => {
                format!("by_{parent}")
            }
            _ => format!("by_{key}"),
        });
    }
    if draft.proposal.is_list {
        endings.push("list".into());
    }
    let mut words = draft.explanation.key.split(['/', ' ']);
    if let Some(version) = words.find(|word| word.is_ascii() && is_version(word)) {
        endings.push(version.into());
    }
    if is_deprecated(draft) {
        endings.push("legacy".into());
    }
    if let [only] = &own[..]
        && rival.is_some_and(|rival| rival.len() > 1)
    {
        endings.push(format!("by_{}", last_word(only)));
    }
    endings.into_iter().map(|it| snake(&it[..it.len().min(40)]))
}

/// The name of a type's list. An ending that tells the type from a rival stays at the end:
/// `shelves_v2`.
fn list_name(name: &str) -> String {
    let is_mark = |word: &str| is_version(word) || word == "legacy" || word.parse::<u32>().is_ok();
    let last = || {
        let mut ends = name.match_indices('_').map(|(at, _)| at);
        ends.find(|&at| name[at + 1..].split('_').all(is_mark))
    };
    let (noun, ending) = name.split_at(name.find("_by_").or_else(last).unwrap_or(name.len()));
    match plural(noun) {
        many if many == noun => format!("{name}_list"),
        many => many + ending,
    }
}

fn is_deprecated(draft: &Draft) -> bool {
    draft
        .operations
        .first()
        .is_some_and(|operation| operation.deprecated)
}
