//! Compares the provider's address and its block.

use std::collections::BTreeSet;

use tfgen_runtime::rest::model::Provider;
use tfgen_runtime::rest::schema;

use super::keys;
use super::notes::{Notes, Toggle};
use crate::lock::changes::Change;
use crate::lock::changes::Impact::{Added, Breaking, Compatible};
use crate::lock::file::Lock;

const SETTING: Toggle = Toggle {
    on: (Added, "is new"),
    off: (Breaking, "is removed"),
};

pub(super) fn compare(lock: &Lock, new: &Provider, address: &str) -> Vec<Change> {
    let old = &lock.model.provider;
    let mut notes = Notes::new("provider", new.name.clone());
    if lock.address != address {
        let message = format!("moves from `{}` to `{address}`", lock.address);
        let change = notes.note(Breaking, "", message);
        if old.name != new.name {
            change.hint = "rename the package in Cargo.toml too".into();
        }
    }
    let [before, after] = [old, new].map(settings);
    for name in before.union(&after) {
        notes.toggle(name, [before.contains(name), after.contains(name)], SETTING);
    }
    if has_whole_endpoint(old) && !has_whole_endpoint(new) {
        notes.note(Breaking, "endpoint", "no longer has a default");
    } else if old.endpoint != new.endpoint {
        notes.note(
            Compatible,
            "endpoint",
            format!(
                "now has the default `{}`",
                new.endpoint.as_deref().unwrap_or_default()
            ),
        );
    }
    for (name, setting) in &new.settings {
        if let Some(old) = old.settings.get(name) {
            notes.note_all(name, keys::changes("", old, setting));
        }
    }
    for name in before.intersection(&after) {
        let [had, has] = [old, new].map(|it| it.environment.get(name));
        if let Some(variable) = had.filter(|it| !new.variables(name).contains(it)) {
            notes.note(
                Breaking,
                name,
                format!("no longer falls back on `{variable}`"),
            );
        }
        if let Some(variable) = has.filter(|_| had != has) {
            notes.note(Added, name, format!("now falls back on `{variable}`"));
        }
    }
    notes.note_all("", keys::changes("", old, new));
    notes.changes
}

fn settings(provider: &Provider) -> BTreeSet<String> {
    let attributes = schema::provider(provider).attributes;
    attributes.into_iter().map(|it| it.name).collect()
}

/// A base path alone does not spare users from setting `endpoint`.
fn has_whole_endpoint(provider: &Provider) -> bool {
    provider
        .endpoint
        .as_ref()
        .is_some_and(|it| it.contains("://"))
}
