//! Carries stored state, identities and private state from earlier versions of a resource.

mod convert;
pub(crate) mod foreign;

use convert::{Form, is_of};
use serde_json::{Map, Value as Json};

use super::model::{Resource, Upgrade};
use crate::{Diagnostic, Result};

/// The key of private state that holds the version which its contents are shaped for.
pub(crate) const VERSION: &str = "version";
/// The key that lists the arguments which were set, and which an upgrade took out of state.
pub(crate) const UNRECORDED: &str = "unrecorded";

/// State of the current version, from state of `version`. `hook` runs before each upgrade.
pub(crate) fn state(
    model: &Resource,
    hook: impl Fn(u32, &mut Json) -> Result<()>,
    version: u32,
    mut state: Json,
) -> Result<Json> {
    let (first, upgrades) = (model.first_version(), &model.upgrades);
    // Another provider's state has the names that were kept for it.
    let Some(done) = version.checked_sub(first) else {
        return Ok(foreign::with_present_names(upgrades, state));
    };
    if done as usize > upgrades.len() {
        return Err(refuse(format!(
            "It has version {version}, from a later release of the provider."
        )));
    }
    for (version, upgrade) in (first..).zip(upgrades).skip(done as usize) {
        let before = state.clone();
        hook(version, &mut state)?;
        for path in &upgrade.custom {
            let (old, new) = (select(&before, path), select(&state, path));
            let is_unconverted = |(old, new): (&Json, &Json)| !old.is_null() && old == new;
            if old.into_iter().zip(new).any(is_unconverted) {
                return Err(refuse(format!(
                    "The type of `{path}` changed after version {version}, and the provider has no \
                     `upgrade` hook that converts this value. Its author must add one."
                )));
            }
        }
        apply(upgrade, Form::State, &mut state, "")?;
    }
    Ok(state)
}

fn refuse(why: String) -> Diagnostic {
    Diagnostic::error("The stored state cannot be upgraded").detail(why)
}

/// The identity under the current version; null if that has other attributes, so that the next
/// read supplies it.
pub(crate) fn identity(model: &Resource, version: u32, identity: Json) -> Json {
    let names = &model.identity;
    let identity = state(model, |_, _| Ok(()), version, identity).unwrap_or_default();
    let is_whole = identity.as_object().is_some_and(|values| {
        values.len() == names.len() && names.iter().all(|name| values.contains_key(name))
    });
    match is_whole && version >= model.first_version() {
        true => identity,
        false => Json::Null,
    }
}

/// Brings private state up to date. The client never asks for that, so it is done on each use.
pub(crate) fn private(upgrades: &[Upgrade], stored: &mut Map<String, Json>) {
    let version = stored.get(VERSION).and_then(Json::as_u64).unwrap_or(0);
    for upgrade in upgrades.iter().skip(version as usize) {
        let dropped = dropped_arguments(upgrade, stored);
        for (key, part) in &mut *stored {
            match (key.as_str(), part) {
                // These go by the API's fields, which no upgrade renames.
                ("fingerprint" | "omissions", _) => {}
                (
                    "secrets" | "drifted" | "former_names" | "defaults" | "strays" | "followers"
                    | "outlines",
                    Json::Object(paths),
                ) => {
                    let former = std::mem::take(paths).into_iter();
                    paths.extend(former.filter_map(|(at, it)| Some((follow(upgrade, &at)?, it))));
                }
                (_, Json::Array(paths)) => {
                    let moved = |path: &Json| follow(upgrade, path.as_str()?).map(Json::from);
                    *paths = paths.iter().filter_map(moved).collect();
                }
                // Only the form of state can fail to convert.
                ("marks", part) => _ = apply(upgrade, Form::Marks, part, ""),
                (_, part) => _ = apply(upgrade, Form::Notes, part, ""),
            }
        }
        if let Json::Array(paths) = stored.entry(UNRECORDED).or_insert(Json::Array(Vec::new())) {
            paths.extend(dropped);
        }
    }
}

/// The arguments that were set and that `upgrade` may remove, by the engine's own paths.
fn dropped_arguments(upgrade: &Upgrade, stored: &Map<String, Json>) -> Vec<Json> {
    let part = |key| stored.get(key).unwrap_or(&Json::Null);
    let paths = upgrade.remove.iter().chain(upgrade.restore.keys());
    let dropped = paths.filter_map(|path| {
        let own = path.replace(".*", "");
        let is_marked = select(part("marks"), path).iter().any(|it| !it.is_null());
        let was_set = is_marked || part("secrets").get(&own).is_some();
        was_set.then(|| follow(upgrade, &own).unwrap_or(own).into())
    });
    dropped.collect()
}

/// Upgrades the value that lies at `prefix`, which is empty or ends in a dot.
fn apply(upgrade: &Upgrade, form: Form, json: &mut Json, prefix: &str) -> Result<()> {
    let paths = upgrade.remove.iter().chain(&upgrade.custom);
    let mut paths = paths
        .chain(upgrade.restore.keys())
        .chain(upgrade.rename.keys())
        .chain(upgrade.convert.keys());
    let Some(below) = paths.find_map(|path| path.strip_prefix(prefix)) else {
        return Ok(());
    };
    if below.starts_with("*.") {
        let prefix = format!("{prefix}*.");
        let each = |element| apply(upgrade, form, element, &prefix);
        return match json {
            Json::Array(elements) => elements.iter_mut().try_for_each(each),
            Json::Object(entries) => entries.values_mut().try_for_each(each),
            _ => Ok(()),
        };
    }
    let attributes = match json {
        Json::Object(attributes) => attributes,
        // An object that is shown as a list of one.
        Json::Array(only) => {
            return (only.iter_mut()).try_for_each(|it| apply(upgrade, form, it, prefix));
        }
        _ => return Ok(()),
    };
    for (name, mut value) in std::mem::take(attributes) {
        let path = format!("{prefix}{name}");
        let is_unfit = (upgrade.restore.get(&path)).is_some_and(|it| !is_of(&value, it, form));
        let is_rewritten = form == Form::Notes && upgrade.custom.contains(&path);
        if upgrade.remove.contains(&path) || is_unfit || is_rewritten {
            continue;
        }
        apply(upgrade, form, &mut value, &format!("{path}."))?;
        if let Some((from, to)) = upgrade.convert.get(&path) {
            match convert::convert(&value, from, to, form) {
                Some(converted) => value = converted,
                // The value may be a secret, so the message does not quote it.
                None if form == Form::State => {
                    return Err(refuse(format!(
                        "The stored value of `{path}` cannot be converted from `{from}` to `{to}`. \
                         Change it with the earlier release of the provider, or import the \
                         object again."
                    )));
                }
                None => {}
            }
        }
        // A version may have had an attribute under both names, and only one of them set.
        let name = upgrade.rename.get(&path).cloned().unwrap_or(name);
        if attributes.get(&name).is_none_or(Json::is_null) {
            attributes.insert(name, value);
        }
    }
    Ok(())
}

/// The values at a path.
fn select<'a>(json: &'a Json, path: &str) -> Vec<&'a Json> {
    path.split('.').fold(vec![json], |found, step| {
        let below = found.into_iter().flat_map(|json| match (step, json) {
            ("*", Json::Array(elements)) => elements.iter().collect(),
            ("*", Json::Object(entries)) => entries.values().collect(),
            (_, Json::Array(only)) => only.iter().map(|it| &it[step]).collect(),
            _ => vec![&json[step]],
        });
        below.collect()
    })
}

/// What became of one of the engine's own paths, which have no `*`.
fn follow(upgrade: &Upgrade, path: &str) -> Option<String> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for name in path.split('.') {
        old.push(name);
        let is_here = |path: &str| path.split('.').filter(|it| *it != "*").eq(old.clone());
        if upgrade.remove.iter().any(|path| is_here(path)) {
            return None;
        }
        let renamed = upgrade.rename.iter().find(|(path, _)| is_here(path));
        new.push(renamed.map_or(name, |(_, new)| new));
    }
    Some(new.join("."))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::rest::model::Kind;

    #[test]
    fn names_swap_and_map_keys_are_left_alone() {
        let upgrade = Upgrade::new()
            .rename("a", "b")
            .rename("b", "a")
            .rename("b.*.x", "y");
        let stored = json!({"a": 1, "b": {"x": {"x": 2}}});
        assert_eq!(
            state(
                &Resource::default().upgrade(upgrade),
                |_, _| Ok(()),
                0,
                stored
            ),
            Ok(json!({"b": 1, "a": {"x": {"y": 2}}}))
        );
    }

    #[test]
    fn private_state_follows_once() {
        let upgrades = [Upgrade::new()
            .remove(&["gone"])
            .rename("users", "people")
            .rename("users.*.key", "secret")
            .convert("size", Kind::String, Kind::Integer)];
        let old = json!({
            "marks": {"size": true, "gone": true},
            "echoes": {"size": "12"},
            "secrets": {"users.key": true},
            "outlines": {"users.key": "db://u:***@host"},
            "ignored": ["users", "gone"],
        });
        let new = json!({
            "marks": {"size": true},
            "echoes": {"size": 12},
            "secrets": {"people.secret": true},
            "outlines": {"people.secret": "db://u:***@host"},
            "ignored": ["people"],
            "unrecorded": ["gone"],
        });
        let upgraded = |mut json: Json| {
            private(&upgrades, json.as_object_mut().unwrap());
            json
        };
        assert_eq!(upgraded(old), new);
        let current = json!({VERSION: 1, "marks": {"gone": true}});
        assert_eq!(upgraded(current.clone()), current);
    }
}
