//! How much one of our types is like an earlier one: in its name, and in its attributes.

use tfgen_runtime::rest::model::{Attribute, Presence};
use tfgen_runtime::rest::resolved::{VERSION, WRITE_ONLY};

use super::earlier::{Earlier, OldType};
use super::pairing::{Counterpart, Pair, has};
use super::vocabulary::COMMON_ATTRIBUTES;
use crate::catalog::{Definition, Entry, TypeKind};
use crate::words::{among, singular, snake};

/// How the two names relate, the closest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    Unrelated,
    /// Our name or path has each telling word of the earlier name.
    Covered,
    /// And our name has no telling word besides.
    Alike,
    /// And the earlier name has the version that is in our path.
    Versioned,
    Same,
}

/// The words that so many of a provider's types have that they tell little, such as `backend`.
pub(super) fn common_words(types: &[OldType]) -> Vec<String> {
    let mut all = Vec::from_iter(types.iter().flat_map(|it| words(&it.name)));
    all.sort();
    let runs = all
        .chunk_by(|a, b| a == b)
        .filter(|run| run.len() >= 10 && run.len() * 100 >= types.len() * 15);
    runs.map(|run| run[0].clone()).collect()
}

fn words(name: &str) -> Vec<String> {
    name.split('_')
        .filter(|it| !it.is_empty())
        .map(singular)
        .collect()
}

fn is_version(word: &str) -> bool {
    word.strip_prefix('v')
        .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_plural(name: &str) -> bool {
    name.split('_').any(|it| singular(it) != it)
}

/// What one of our types is called, and the words of where it is.
pub(super) struct Vocabulary {
    name: Vec<String>,
    path: Vec<String>,
    /// The words that stand before a parent's key.
    parents: Vec<String>,
}

impl Vocabulary {
    pub fn of(ours: Entry) -> Self {
        let path = ours.read_call().map_or("", |it| &it.path);
        let segments = Vec::from_iter(path.split(['/', '#']).filter(|it| !it.is_empty()));
        let of_segment = |it: &&str| {
            if it.contains('{') {
                Vec::new()
            } else {
                words(&snake(it))
            }
        };
        let own = segments.iter().rposition(|it| !it.contains('{'));
        let above = &segments[..own.unwrap_or(0)];
        let parents = above
            .windows(2)
            .filter(|it| it[1].contains('{'))
            .map(|it| &it[0]);
        Self {
            name: words(ours.name),
            path: segments.iter().flat_map(of_segment).collect(),
            parents: parents.flat_map(of_segment).collect(),
        }
    }

    pub fn naming(&self, ours: Entry, old: &OldType, common: &[String]) -> Naming {
        let (theirs, known) = (words(&old.name), [&self.name[..], &self.path].concat());
        let [their_version, our_version] =
            [&theirs, &self.path].map(|all| all.iter().find(|it| is_version(it)));
        let left = uncovered(&theirs, &known);
        let is_telling = |it: &String| !is_version(it) && !common.contains(it);
        let is_covered = theirs
            .iter()
            .any(|it| !is_version(it) && !left.contains(it))
            && !left.iter().any(is_telling)
            && their_version.zip(our_version).is_none_or(|(a, b)| a == b);
        let is_list = matches!(ours.definition, Definition::DataSource(it) if it.results.is_some());
        let is_own = |it: &String| !is_version(it) && !self.parents.contains(it);
        match () {
            () if ours.name == old.name => Naming::Same,
            () if !is_covered || (is_list && !is_plural(&old.name)) => Naming::Unrelated,
            () if uncovered(&self.name, &theirs).iter().any(is_own) => Naming::Covered,
            () if their_version.is_some() && our_version.is_some() => Naming::Versioned,
            () => Naming::Alike,
        }
    }
}

/// The `words` that `known` lacks, however either side divides them: `config_map` is `configmap`.
fn uncovered(words: &[String], known: &[String]) -> Vec<String> {
    let runs = |all: &[String]| {
        Vec::from_iter(
            (1..=all.len().min(4)).flat_map(|size| all.windows(size).map(<[String]>::concat)),
        )
    };
    let known = runs(known);
    // `audit` is `auditing`.
    let is_known = |run: &str| {
        let is_form_of =
            |long: &str, short: &str| short.len() >= 5 && long.strip_prefix(short) == Some("ing");
        known
            .iter()
            .any(|it| it == run || is_form_of(it, run) || is_form_of(run, it))
    };
    let (mut left, mut rest) = (Vec::new(), words);
    while let Some(first) = rest.first() {
        let size = (1..=rest.len().min(4))
            .rev()
            .find(|&size| is_known(&rest[..size].concat()));
        left.extend(size.is_none().then(|| first.clone()));
        rest = &rest[size.unwrap_or(1)..];
    }
    left
}

/// How far the attributes of two types are the same.
#[derive(Clone, Debug)]
pub(super) struct Agreement {
    /// The share of the earlier type's that ours has, in percent.
    pub of_old: usize,
    /// The other way.
    pub of_ours: usize,
    /// How many they have in common.
    pub count: usize,
    /// How many of those are no part of our address, and have no name that most types have.
    pub telling: usize,
    /// How many required arguments of the earlier type ours lacks, and how many there are.
    pub required: (usize, usize),
    /// A part of our address that the earlier type has nothing for.
    pub unknown_key: Option<String>,
}

impl Agreement {
    /// An output that a resource lacks does not count, since descriptions often leave answers out.
    pub fn of(earlier: &Earlier, ours: Entry, pairs: &[Pair]) -> Self {
        let is_resource = ours.kind() == TypeKind::Resource;
        let is_found = |it: &&Pair| match it.ours.map(Counterpart::attribute) {
            Some(ours) => !it.old.is_required || ours.presence != Presence::Computed,
            None => false,
        } || it.inside.iter().any(|it| matches!(it.ours, Some(Counterpart::Above(_))));
        let counts = |it: &&Pair| {
            let is_telling = !["id", "timeouts"].contains(&&*it.old.name)
                && ![WRITE_ONLY, VERSION]
                    .iter()
                    .any(|end| it.old.name.ends_with(end))
                && (is_found(it) || !earlier.is_shared(&it.old.name));
            is_telling && (it.old.is_argument() || is_found(it) || !is_resource)
        };
        let old = Vec::from_iter(pairs.iter().filter(counts));
        let is_ours = |it: &&Attribute| {
            (it.presence != Presence::Computed || has(pairs, it) || !is_resource)
                && !it.deprecated
                && it.name != "id"
        };
        let own = Vec::from_iter(ours.attributes().iter().filter(is_ours));
        let is_used =
            |it: &&&Attribute| has(pairs, it) || it.attributes.iter().any(|it| has(pairs, it));
        let share = |part: usize, whole: usize| (part * 100).checked_div(whole).unwrap_or(100);
        let count = old.iter().copied().filter(is_found).count();
        let required = Vec::from_iter(old.iter().copied().filter(|it| it.old.is_required));
        let is_set_for_all = |it: &Attribute| {
            earlier
                .settings
                .iter()
                .any(|own| it.setting.as_ref() == Some(&own.name))
        };
        let is_key = |it: &&Attribute| match ours.resource() {
            Some(resource) => resource.identity.contains(&it.name) && !is_set_for_all(it),
            None => it.presence == Presence::Required && !is_set_for_all(it),
        };
        Self {
            of_old: share(count, old.len()),
            of_ours: share(own.iter().filter(is_used).count(), own.len()),
            count,
            telling: own
                .iter()
                .filter(|it| is_used(it) && !is_key(it) && !among(&it.name, COMMON_ATTRIBUTES))
                .count(),
            required: (
                required.iter().filter(|it| !is_found(it)).count(),
                required.len(),
            ),
            unknown_key: ours
                .attributes()
                .iter()
                .filter(is_key)
                .find(|it| !has(pairs, it))
                .map(|it| it.name.clone()),
        }
    }

    pub fn score(&self) -> usize {
        self.of_old + self.of_ours
    }

    /// Why it is not enough for two types whose names relate so, if it is not.
    pub fn shortfall(&self, naming: Naming, old: &OldType) -> Option<String> {
        let (lacking, required) = self.required;
        let is_enough = match naming {
            Naming::Same | Naming::Versioned | Naming::Alike => {
                // A small type has most of its attributes in common with many.
                let is_part = self.of_old >= 25 && self.of_ours >= 60 && self.telling >= 3;
                let is_half = self.of_old >= 50 && lacking == 0 && required > 0;
                lacking * 2 <= required && (self.of_old >= 60 || is_half || is_part)
            }
            Naming::Covered => {
                // One word, such as `group`, is a part of many names.
                let needed = if old.name.contains('_') { 1 } else { 3 };
                lacking == 0 && self.telling >= needed && self.of_old >= 70 && self.of_ours >= 50
            }
            Naming::Unrelated => return Some("only its attributes are alike".into()),
        };
        match &self.unknown_key {
            Some(key) => Some(format!(
                "it has nothing for `{key}`, which says which object is meant"
            )),
            None if is_enough => None,
            None if lacking > 0 => Some(format!(
                "{lacking} of its {required} required arguments have no counterpart"
            )),
            None => Some("too few of their attributes are the same".into()),
        }
    }
}
