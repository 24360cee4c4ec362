//! Names modules after types, so that each is a valid identifier and a distinct, portable file.

use indexmap::IndexSet;

use crate::emit::file::is_device_name;
use crate::words::among;

/// Rust's keywords, then names that the crate's own modules have.
const UNUSABLE: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield \
    resources data_sources ephemeral_resources actions lib main";

/// A module's name for each of the types, in order.
pub fn names<'a>(types: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut names = IndexSet::new();
    for type_name in types {
        let stem = identifier(type_name);
        let mut name = stem.clone();
        if among(&name, UNUSABLE) || is_device_name(&name) {
            name.push('_');
        }
        let mut number = 1;
        while !names.insert(name) {
            number += 1;
            name = format!("{stem}_{number}");
        }
    }
    names.into_iter().collect()
}

/// The name in Rust's snake case, which has no doubled underscores, and starting with a letter.
fn identifier(type_name: &str) -> String {
    let words: Vec<_> = type_name.split('_').filter(|it| !it.is_empty()).collect();
    let name = words.join("_");
    if name.starts_with(|c: char| c.is_ascii_lowercase()) {
        name
    } else {
        format!("n{name}")
    }
}
