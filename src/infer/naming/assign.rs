//! Settles the proposals: a name that the lock has stays, and the others grow until they differ.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{MAX_LENGTH, is_noise, is_version};
use crate::infer::TypeKind;
use crate::infer::context::Draft;
use crate::words::{last_word, plural, snake};

/// A name for each draft, unique within its kind.
pub fn assign(drafts: &[Draft], pinned: &BTreeMap<String, String>) -> Vec<String> {
    let mut names = kept_names(drafts, pinned);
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

/// The names from the lock. One whose operation is gone passes to the same operation in another version of the API.
fn kept_names(drafts: &[Draft], pinned: &BTreeMap<String, String>) -> Vec<Option<String>> {
    let unversioned = |key: &str| {
        let parts = key.split('/').filter(|part| !is_noise(part));
        parts.collect::<Vec<_>>().join("/")
    };
    let keys: Vec<_> = drafts.iter().map(|it| &it.explanation.key).collect();
    let present: HashSet<_> = keys.iter().copied().collect();
    let mut vacant: HashMap<_, Vec<_>> = HashMap::new();
    for (key, name) in pinned.iter().filter(|(key, _)| !present.contains(key)) {
        vacant.entry(unversioned(key)).or_default().push(name);
    }
    let mut names: Vec<_> = keys.iter().map(|&key| pinned.get(key).cloned()).collect();
    let mut heirs: HashMap<_, Vec<_>> = HashMap::new();
    for at in (0..keys.len()).filter(|&at| names[at].is_none() && !vacant.is_empty()) {
        heirs.entry(unversioned(keys[at])).or_default().push(at);
    }
    for (key, heirs) in heirs {
        if let (&[at], Some([name])) = (&heirs[..], vacant.get(&key).map(Vec::as_slice)) {
            names[at] = Some((*name).clone());
        }
    }
    names
}

/// The name of a type's list. An ending that tells the type from a rival stays at the end: `shelves_v2`.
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
        let name = match proposal.is_list {
            true => list_name(&leader),
            false => format!("{leader}{}", proposal.ending),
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
    let mut losers = Vec::new();
    for (at, count) in counts {
        let name = drafts[at].proposal.name(count);
        if taken.insert(name.clone()) {
            names[at] = Some(name);
        } else {
            losers.push((at, name));
        }
    }
    let winners: HashMap<_, _> = (0..drafts.len())
        .filter(|_| !losers.is_empty())
        .filter_map(|at| Some((names[at].clone()?, &drafts[at].proposal.parameters)))
        .collect();
    let mut numbers = 2..;
    for (at, name) in losers {
        let proposal = &drafts[at].proposal;
        let theirs = winners.get(&name);
        let own = proposal
            .parameters
            .iter()
            .rev()
            .find(|own| theirs.is_some_and(|theirs| !theirs.contains(own)));
        let alone = match &proposal.parameters[..] {
            [only] if theirs.is_some_and(|theirs| theirs.len() > 1) => Some(only),
            _ => None,
        };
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
            alone.map(|only| format!("by_{}", last_word(only))),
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
