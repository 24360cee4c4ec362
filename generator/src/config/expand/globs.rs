//! An entry whose name is a glob corrects every type of its kind that matches.

use std::collections::BTreeSet;

use globset::{Glob, GlobMatcher};
use serde_json::{Map, Value as Json};

use super::spread::{Known, Spread};
use crate::catalog::{Entry, TypeKind};
use crate::config::file::to_tree;
use crate::document::child;
use crate::report::Diagnostic;

/// The keys that hold a record, which a glob changes only in the types that have one.
const RECORDS: [(&str, &str); 9] = [
    ("create", "call"),
    ("update", "call"),
    ("delete", "call"),
    ("list", "call"),
    ("lookup", "call"),
    ("search", "call"),
    ("renew", "call"),
    ("close", "call"),
    ("wait", "field"),
];

pub(super) fn expand(spread: &mut Spread) {
    for kind in TypeKind::ALL {
        let Some(Json::Object(section)) = spread.config.tree.get_mut(kind.section()) else {
            continue;
        };
        let is_glob = |(name, _): &(String, Json)| name.contains(['*', '?', '[', '{']);
        let (globs, named): (Map<_, _>, _) = std::mem::take(section).into_iter().partition(is_glob);
        *section = named;
        // A later one wins, and what is added first does.
        for (glob, keys) in globs.iter().rev() {
            let pointer = child(&child("", kind.section()), glob);
            match Glob::new(glob) {
                Ok(it) => apply(spread, kind, &it.compile_matcher(), keys, &pointer),
                Err(error) => {
                    let message = format!("`{glob}` is not a valid glob: {}", error.kind());
                    let error = Diagnostic::new("wrong-value", message);
                    spread.errors.push(error.at(&spread.config.place(&pointer)));
                }
            }
        }
    }
}

fn apply(spread: &mut Spread, kind: TypeKind, glob: &GlobMatcher, keys: &Json, pointer: &str) {
    let (mut used, section) = (BTreeSet::new(), kind.section());
    let matched = Vec::from_iter(types(spread, kind).filter(|it| glob.is_match(&it.0)));
    for (name, inferred) in &matched {
        let stated = &spread.config.tree[section][name];
        let inferred = inferred.filter(|_| stated["inherit"] != false);
        let mut own = keys.clone();
        if let Some(attributes) = own.get_mut("attributes") {
            let known = Known {
                inferred: inferred.map_or(&[], |it| it.attributes()),
                locked: spread.locked(kind, name).map_or(&[], |it| it.attributes()),
                stated: &stated["attributes"],
            };
            *attributes = known.fit(attributes, &child(pointer, "attributes"), &mut used);
        }
        drop_absent_records(&mut own, inferred, stated);
        spread.add(&[section, name], &own, pointer);
    }
    let (noun, glob) = (kind.noun(), glob.glob());
    match matched.is_empty() {
        true => spread.complain(pointer, format!("no {noun} matches `{glob}`"), ""),
        false => spread.require_used(pointer, keys, &used, &format!("no {noun} that matches")),
    }
}

/// Each type's name in the file, and what was inferred for it.
fn types<'a>(
    spread: &Spread<'a>,
    kind: TypeKind,
) -> impl Iterator<Item = (String, Option<Entry<'a>>)> + use<'a> {
    let inferred = spread.inferred.iter().filter(|it| it.kind() == kind);
    let mut all = Vec::from_iter(inferred.map(|&it| (spread.name_of(it), Some(it))));
    let stated = spread.config.tree[kind.section()].as_object();
    for name in stated.into_iter().flat_map(Map::keys) {
        if all.iter().all(|it| it.0 != *name) {
            all.push((name.clone(), None));
        }
    }
    all.into_iter()
}

fn drop_absent_records(keys: &mut Json, inferred: Option<Entry>, stated: &Json) {
    let Json::Object(keys) = keys else { return };
    for (key, main) in RECORDS {
        let is_partial = (keys.get(key)).is_some_and(|it| it.is_object() && it.get(main).is_none());
        let is_inferred = |it: Entry| {
            to_tree(&it.to_model())[it.kind().section()][it.name]
                .get(key)
                .is_some()
        };
        if is_partial && stated[key].is_null() && !inferred.is_some_and(is_inferred) {
            keys.shift_remove(key);
        }
    }
}
