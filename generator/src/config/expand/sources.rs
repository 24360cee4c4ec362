//! What spares a resource's users a change also spares the users of its data sources.

use serde_json::{Map, Value as Json, json};
use tfgen_runtime::rest::model::{Attribute, Presence};

use super::spread::{Known, Spread, find};
use crate::catalog::{Definition, Entry, outline_of};
use crate::config::stated::aliases_of;
use crate::document::child;
use crate::words::plural;

const SECTION: &str = "data_sources";

pub(super) fn expand(spread: &mut Spread) {
    for entry in spread.inferred.clone() {
        let name = spread.name_of(entry);
        let stated = spread.config.tree["resources"][&name].clone();
        let Some(resource) = entry.resource().filter(|_| stated.is_object()) else {
            continue;
        };
        let reads = Vec::from_iter(resource.list.iter().chain([&resource.read]).map(outline_of));
        for source in spread.inferred.clone() {
            if let Definition::DataSource(it) = source.definition
                && reads.contains(&outline_of(&it.read))
            {
                follow(
                    spread,
                    source,
                    it.results.as_deref(),
                    (entry.name, &name),
                    &stated,
                );
            }
        }
    }
}

/// `resource` is its inferred and its final name, and `stated` its entry.
fn follow(
    spread: &mut Spread,
    source: Entry,
    results: Option<&str>,
    resource: (&str, &str),
    stated: &Json,
) {
    let mut name = spread.name_of(source);
    let mut keys = Map::new();
    let inflect = |it: &str| results.map_or_else(|| it.to_owned(), |_| plural(it));
    if source.name == inflect(resource.0) && name == source.name {
        let is_free = |name: &String| !is_anothers(spread, source, name);
        let aliases = Vec::from_iter(aliases_of(stated).map(inflect).filter(is_free));
        let wanted = inflect(resource.1);
        let is_spared = !aliases.is_empty() || spread.locked(source.kind(), &wanted).is_some();
        let is_stated = !spread.config.tree[SECTION][source.name].is_null();
        if is_spared && wanted != name && is_free(&wanted) && !is_stated {
            keys.insert("from".into(), std::mem::replace(&mut name, wanted).into());
        }
        keys.extend(aliases_key(&aliases, &name));
    }
    keys.extend(message_key(stated));
    let locked = spread.locked(source.kind(), &name);
    let locked = locked.or_else(|| spread.locked(source.kind(), source.name));
    let known = Known {
        inferred: source.attributes(),
        locked: locked.map_or(&[], |it| it.attributes()),
        stated: &spread.config.tree[SECTION][&name]["attributes"],
    };
    let mut attributes = sparing(&stated["attributes"], known, results.is_some());
    if let Some(results) = results {
        let inner = sparing(&stated["attributes"], known.inside(results), false);
        attributes
            .extend((!inner.is_empty()).then(|| (results.into(), json!({"attributes": inner}))));
    }
    if !attributes.is_empty() {
        keys.insert("attributes".into(), attributes.into());
    }
    if !keys.is_empty() {
        spread.add(
            &[SECTION, &name],
            &keys.into(),
            &child("/resources", resource.1),
        );
    }
}

/// Whether a data source other than `source` goes by this name, or did when it was inferred.
fn is_anothers(spread: &Spread, source: Entry, name: &str) -> bool {
    let is_it = |it: &Entry| it.kind() == source.kind() && it.name == name && name != source.name;
    let mut stated = spread.config.tree[SECTION]
        .as_object()
        .into_iter()
        .flatten();
    spread.inferred.iter().any(is_it)
        || stated.any(|(own, entry)| {
            let is_other = entry["from"].as_str().is_some_and(|it| it != source.name);
            is_other && (own == name || aliases_of(entry).any(|it| it == name))
        })
}

/// The keys of a resource's attributes that hold for the `known` ones too. In a list's own
/// arguments, that is only for the parents.
fn sparing(stated: &Json, known: Known, only_required: bool) -> Map<String, Json> {
    let mut all = Map::new();
    for (name, entry) in stated.as_object().into_iter().flatten() {
        let from = entry["from"].as_str().unwrap_or(name);
        let (inferred, locked) = (find(known.inferred, from), find(known.locked, name));
        let is_needed = |it: &Attribute| it.presence == Presence::Required || it.setting.is_some();
        if !known.stated[from].is_null() && from != name
            || only_required && !inferred.is_some_and(is_needed)
        {
            continue;
        }
        let mut keys = Map::new();
        let Some(inferred) = inferred else {
            if entry["ignored"] == true && locked.is_some() {
                all.insert(name.clone(), json!({"ignored": true}));
            }
            continue;
        };
        let is_free = |it: &&str| *it == from || find(known.inferred, it).is_none();
        let aliases = Vec::from_iter(aliases_of(entry).filter(is_free));
        let is_renamed =
            from != name && is_free(&&**name) && (!aliases.is_empty() || locked.is_some());
        let own = if is_renamed { name } else { from };
        if is_renamed {
            keys.insert("from".into(), from.into());
        }
        keys.extend(aliases_key(&aliases, own));
        keys.extend(message_key(entry));
        if let Some(fallback) = entry.get("fallback").filter(|_| is_needed(inferred)) {
            keys.insert("fallback".into(), fallback.clone());
        }
        let inside = Known {
            inferred: &inferred.attributes,
            ..known.inside(own)
        };
        let inner = sparing(&entry["attributes"], inside, false);
        keys.extend((!inner.is_empty()).then(|| ("attributes".into(), inner.into())));
        all.extend((!keys.is_empty()).then(|| (own.to_owned(), keys.into())));
    }
    all
}

/// The key for those of the aliases that are not its `own` name, if there are any.
fn aliases_key(aliases: &[impl AsRef<str>], own: &str) -> Option<(String, Json)> {
    let others = Vec::from_iter(aliases.iter().map(AsRef::as_ref).filter(|it| *it != own));
    (!others.is_empty()).then(|| ("aliases".into(), others.into()))
}

/// An entry's `deprecated` key, if that has a message.
fn message_key(entry: &Json) -> Option<(String, Json)> {
    Some(("deprecated".into(), entry["deprecated"].as_str()?.into()))
}
