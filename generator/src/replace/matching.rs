//! Which of our types each earlier one is. A wrong match would point stored ids at another API, so one
//! is made only where name and attributes agree, and no other comes close.

use std::cmp::Reverse;

use serde_json::{Map, Value as Json};

use super::earlier::{Earlier, OldType};
use super::likeness::{Agreement, Naming, Vocabulary, common_words};
use super::pairing::{self, Owner, Pair};
use crate::catalog::{Entry, TypeKind};
use crate::words::{last_word, singular};

/// By how much of 200 one agreement must beat another.
const LEAD: usize = 30;
/// What makes a type worth mentioning by its attributes alone.
const STRIKING: (usize, usize) = (160, 3);
const CANDIDATES_SHOWN: usize = 3;

pub(super) enum Verdict<'a> {
    Certain(Match<'a>),
    /// It has the schema of the earlier type of this name, and is served as its alias.
    Twin(&'a str),
    /// Our likeliest types, and why the first is not taken.
    Uncertain(Vec<&'a str>, String),
    None,
}

pub(super) struct Match<'a> {
    pub old: &'a OldType,
    pub twins: Vec<&'a OldType>,
    pub ours: Entry<'a>,
    /// What ours is to be called.
    pub name: &'a str,
    pub pairs: Vec<Pair<'a>>,
    /// Our name says more than the earlier one, and so may mean something narrower.
    pub is_guess: bool,
}

struct Candidate<'a> {
    old: &'a OldType,
    ours: Entry<'a>,
    /// `tfgen.yaml` says that they are one.
    is_stated: bool,
    naming: Naming,
    agreement: Agreement,
    doubt: Option<String>,
}

impl Candidate<'_> {
    fn rank(&self) -> (bool, bool, Naming, usize) {
        (
            self.is_stated,
            self.doubt.is_none(),
            self.naming,
            self.agreement.score(),
        )
    }

    /// Whether it beats every other for its earlier type, and every other for ours.
    fn is_certain(&self, all: &[Self]) -> bool {
        let is_rival =
            |it: &&Self| std::ptr::eq(it.old, self.old) != (it.ours.name == self.ours.name);
        let wins = |other: &Self| match are_twins(self.old, other.old) {
            true => leads(self, other),
            false => self.beats(other),
        };
        self.doubt.is_none() && all.iter().filter(is_rival).all(wins)
    }

    /// No name makes up for attributes that fit another far better.
    fn beats(&self, other: &Self) -> bool {
        let (own, theirs) = (self.rank(), other.rank());
        let is_outdone = !self.is_stated && theirs.3 > own.3 + 2 * LEAD;
        own > (theirs.0, theirs.1, theirs.2, theirs.3 + LEAD) && !is_outdone
    }
}

/// Whether an entry of `tfgen.yaml` shows that its type's name was chosen.
pub(super) fn is_chosen(entry: Option<&Json>) -> bool {
    entry.is_some_and(|it| it.get("from").or(it.get("takeover")).is_some())
}

/// The verdict on each earlier type of a kind. `section` has our entries in `tfgen.yaml`.
pub(super) fn all<'a>(
    earlier: &'a Earlier,
    kind: TypeKind,
    ours: &[Entry<'a>],
    section: &Map<String, Json>,
) -> Vec<(&'a OldType, Verdict<'a>)> {
    let types = earlier.types(kind);
    let candidates = candidates(earlier, kind, ours, section);
    let chosen = Vec::from_iter(candidates.iter().filter(|it| it.is_certain(&candidates)));
    let verdict = |old: &'a OldType| {
        let mut own = Vec::from_iter(candidates.iter().filter(|it| std::ptr::eq(it.old, old)));
        own.sort_by_key(|it| Reverse(it.rank()));
        let Some(first) = own.first() else {
            return Verdict::None;
        };
        let is_twin_of = |other: &'a OldType, it: &Candidate| {
            are_twins(other, it.old) && !std::ptr::eq(other, it.old)
        };
        match chosen.iter().find(|it| it.ours.name == first.ours.name) {
            Some(it) if std::ptr::eq(it.old, old) => Verdict::Certain(Match {
                old,
                twins: types
                    .iter()
                    .filter(|other| {
                        is_twin_of(other, it)
                            && chosen.iter().all(|it| !std::ptr::eq(it.old, *other))
                    })
                    .collect(),
                ours: it.ours,
                name: if is_chosen(section.get(it.ours.name)) {
                    it.ours.name
                } else {
                    &old.name
                },
                pairs: pairs(old, it.ours, section),
                is_guess: !it.is_stated && it.naming == Naming::Covered,
            }),
            Some(it) if is_twin_of(old, it) => Verdict::Twin(&it.old.name),
            taken => {
                let taken = taken
                    .map(|it| format!("that is `{}` already", earlier.full_name(&it.old.name)));
                let why = first
                    .doubt
                    .clone()
                    .or(taken)
                    .unwrap_or("another is as likely".into());
                Verdict::Uncertain(
                    own.iter()
                        .take(CANDIDATES_SHOWN)
                        .map(|it| it.ours.name)
                        .collect(),
                    why,
                )
            }
        }
    };
    types.iter().map(|old| (old, verdict(old))).collect()
}

fn candidates<'a>(
    earlier: &'a Earlier,
    kind: TypeKind,
    ours: &[Entry<'a>],
    section: &Map<String, Json>,
) -> Vec<Candidate<'a>> {
    let common = common_words(earlier.types(kind));
    let mut all = Vec::new();
    for &entry in ours {
        let (vocabulary, is_chosen) = (Vocabulary::of(entry), is_chosen(section.get(entry.name)));
        let taken_over = entry
            .resource()
            .and_then(|it| it.takeover.as_ref())
            .map_or(&[][..], |it| &it.types);
        for old in earlier.types(kind) {
            let has_its_name = entry.name == old.name || entry.aliases().contains(&old.name);
            let is_stated =
                (is_chosen && has_its_name) || taken_over.contains(&earlier.full_name(&old.name));
            let naming = vocabulary.naming(entry, old, &common);
            // A name that was chosen for it stays, and so it can be no other type.
            if !is_stated
                && (is_chosen || (naming == Naming::Unrelated && !has_names_of(old, entry)))
            {
                continue;
            }
            let agreement = Agreement::of(earlier, entry, &pairs(old, entry, section));
            if is_stated
                || naming > Naming::Unrelated
                || (agreement.score() >= STRIKING.0 && agreement.count >= STRIKING.1)
            {
                let doubt = agreement.shortfall(naming, old).filter(|_| !is_stated);
                all.push(Candidate {
                    old,
                    ours: entry,
                    is_stated,
                    naming,
                    agreement,
                    doubt,
                });
            }
        }
    }
    all
}

/// A quick look, which spares pairing every type with every other.
fn has_names_of(old: &OldType, ours: Entry) -> bool {
    let shared = ours
        .attributes()
        .iter()
        .filter(|it| old.attributes.iter().any(|old| old.name == it.name));
    shared.count() >= STRIKING.1
}

fn pairs<'a>(old: &'a OldType, ours: Entry<'a>, section: &Map<String, Json>) -> Vec<Pair<'a>> {
    let owner = Owner {
        noun: &singular(last_word(&old.name)),
        identity: ours.resource().map_or(&[], |it| &it.identity),
        stated: section
            .get(ours.name)
            .map_or(&Json::Null, |it| &it["attributes"]),
    };
    pairing::of_type(&old.attributes, ours.attributes(), owner)
}

/// One type under two names, as `widget` and `widget_v1` may be.
fn are_twins(one: &OldType, other: &OldType) -> bool {
    let is_versioned =
        |long: &str, short: &str| long.strip_prefix(short).is_some_and(|it| it == "_v1");
    (is_versioned(&one.name, &other.name) || is_versioned(&other.name, &one.name))
        && one.attributes == other.attributes
}

/// Which of two twins gives the type its name.
fn leads(one: &Candidate, other: &Candidate) -> bool {
    let rank = |it: &Candidate| {
        (
            it.is_stated && it.ours.name == it.old.name,
            !it.old.is_deprecated,
            it.old.name.len(),
        )
    };
    rank(one) > rank(other)
}
