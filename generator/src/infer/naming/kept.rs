//! The names that types have in the lock, and keep.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::catalog::outline_of;
use crate::infer::findings::{Definition, Draft};
use crate::infer::precedent::Precedent;
use crate::infer::route::is_noise;

/// Each draft's name in the lock. One whose operation is gone passes to the same operation in
/// another version of the API.
pub(super) fn kept_names(
    drafts: &[Draft],
    pinned: &BTreeMap<String, String>,
) -> Vec<Option<String>> {
    let keys: Vec<_> = drafts.iter().map(|it| &it.explanation.key).collect();
    let mut names: Vec<_> = keys.iter().map(|&key| pinned.get(key).cloned()).collect();
    let present: HashSet<_> = keys.iter().copied().collect();
    let mut vacant: HashMap<_, Vec<_>> = HashMap::new();
    for (key, name) in pinned.iter().filter(|(key, _)| !present.contains(key)) {
        vacant.entry(unversioned(key)).or_default().push(name);
    }
    if vacant.is_empty() {
        return names;
    }
    let mut heirs: HashMap<_, Vec<_>> = HashMap::new();
    for at in (0..keys.len()).filter(|&at| names[at].is_none()) {
        heirs.entry(unversioned(keys[at])).or_default().push(at);
    }
    for (key, heirs) in heirs {
        if let [heir] = heirs[..]
            && let Some([name]) = vacant.get(&key).map(Vec::as_slice)
        {
            names[heir] = Some((*name).clone());
        }
    }
    names
}

/// The lock's names for types of this draft's kind, which the first word of a key gives.
pub(super) fn names_of_kind(draft: &Draft, pinned: &BTreeMap<String, String>) -> HashSet<String> {
    let kind = draft.explanation.key.split(' ').next();
    let same = pinned
        .iter()
        .filter(|(key, _)| key.split(' ').next() == kind);
    same.map(|(_, name)| name.clone()).collect()
}

fn unversioned(key: &str) -> String {
    let parts: Vec<_> = key.split('/').filter(|part| !is_noise(part)).collect();
    parts.join("/")
}

/// A resource that has gained or lost its create has another key, and is still read as it was.
pub(super) fn keep_by_read(
    names: &mut [Option<String>],
    drafts: &[Draft],
    pinned: &BTreeMap<String, String>,
    precedents: &BTreeMap<String, Precedent>,
) {
    let resources = || {
        drafts
            .iter()
            .enumerate()
            .filter_map(|(at, it)| match &it.definition {
                Definition::Resource(resource) => Some((at, resource)),
                _ => None,
            })
    };
    for (key, name) in pinned {
        let Some(read) = precedents.get(key).and_then(|it| it.read.as_ref()) else {
            continue;
        };
        if resources().all(|(at, _)| names[at].as_ref() != Some(name)) {
            let heirs = resources()
                .filter(|(at, it)| names[*at].is_none() && outline_of(&it.read) == *read);
            // Of several creates for one object, the plainest.
            if let Some((at, _)) = heirs.min_by_key(|(at, _)| drafts[*at].explanation.key.len()) {
                names[at] = Some(name.clone());
            }
        }
    }
}
