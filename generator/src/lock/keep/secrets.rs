//! Keeps hidden what was hidden, under whatever name it goes on.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Model};

use crate::catalog::{entries, parts_mut, retired};
use crate::config::{Config, overrides, was_called};

pub fn keep_secrets(inferred: &mut Model, locked: &Model, config: &Config) {
    let locked = Vec::from_iter(entries(locked).into_iter().chain(retired(locked)));
    for (kind, inferred_name, parts) in parts_mut(inferred) {
        let (name, stated) = overrides(&config.tree[kind.section()], inferred_name);
        for old in locked.iter().filter(|it| it.kind() == kind) {
            if is_same(old.name, name, stated) {
                keep(parts.attributes, old.attributes(), &stated["attributes"]);
            }
        }
    }
}

fn keep(siblings: &mut [Attribute], locked: &[Attribute], stated: &Json) {
    for new in siblings {
        let inferred_name = new.name.clone();
        let (name, stated) = overrides(stated, &inferred_name);
        for old in locked.iter().filter(|it| is_same(&it.name, name, stated)) {
            new.sensitive |= old.sensitive && stated.get("sensitive").is_none();
            keep(&mut new.attributes, &old.attributes, &stated["attributes"]);
        }
    }
}

fn is_same(old: &str, name: &str, stated: &Json) -> bool {
    old == name || (stated.is_object() && (stated["from"] == old || was_called(stated, old)))
}
