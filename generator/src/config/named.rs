//! Types and attributes: entries that an override changes, adds, renames or removes by name.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};
use tfgen_runtime::rest::model::Attribute;

use super::format::{Definitions, Format, read_new};
use super::hint::{did_you_mean, suggest};
use super::reader::Reader;
use super::record::{Key, Record};
use crate::catalog::{Renames, Type, rename_attributes, rename_siblings};

/// The keys that every type and attribute takes.
#[rustfmt::skip]
pub(super) const fn directives<T>() -> [Key<T>; 3] {
    [
        Key::directive("from", "Renames it: the name that inference gives it.", String::schema),
        Key::directive("was", "Its name in the previous version of the provider, where the API renamed it. Stored state follows.", String::schema),
        Key::directive("inherit", "`false` discards what was inferred, so that these keys say everything.", bool::schema),
    ]
}

pub(super) fn schema<T: Record>(definitions: &mut Definitions) -> Json {
    let entry = json!({"anyOf": [T::schema(definitions), {"const": false}]});
    json!({"type": ["object", "null"], "additionalProperties": entry})
}

pub(super) fn write<'a, T: Record>(
    entries: impl IntoIterator<Item = (&'a String, &'a T)>,
) -> Option<Json> {
    let written = entries
        .into_iter()
        .map(|(name, it)| (name.clone(), it.write()));
    let map: Map<_, _> = written.collect();
    (!map.is_empty()).then(|| map.into())
}

pub(super) fn write_attributes(attributes: &[Attribute]) -> Option<Json> {
    write(attributes.iter().map(|it| (&it.name, it)))
}

pub(super) fn read_types<T: Record + Type>(
    types: &mut BTreeMap<String, T>,
    json: &Json,
    reader: &mut Reader,
) {
    for name in json.as_object().into_iter().flat_map(Map::keys) {
        let short = name
            .strip_prefix(&reader.prefix)
            .filter(|_| !types.contains_key(name));
        let is_rename = json[name].get("from").is_some();
        if let Some(short) = short.filter(|it| types.contains_key(*it) && !is_rename) {
            let hint = format!("leave out the provider's prefix: `{short}`");
            let message = format!("no {} `{name}` was inferred", T::KIND.noun());
            return reader.complain_at("not-inferred", name, &message, &hint);
        }
    }
    let names: Vec<_> = types.keys().map(String::as_str).collect();
    let renames = renames(&names, json, T::KIND.noun(), reader);
    let renamed = |(name, it): (String, T)| (renames.get(&name).cloned().unwrap_or(name), it);
    let mut entries = std::mem::take(types).into_iter().map(renamed).collect();
    read_entries(&mut entries, json, T::KIND.noun(), reader);
    *types = entries.into_iter().collect();
}

/// Reads attributes that [`rename_in_type`] or [`rename_nested`] has prepared.
pub(super) fn read_attributes(attributes: &mut Vec<Attribute>, json: &Json, reader: &mut Reader) {
    let mut entries = IndexMap::from_iter(attributes.drain(..).map(|it| (it.name.clone(), it)));
    read_entries(&mut entries, json, "attribute", reader);
    // A role that the file gives to one attribute is taken from the one that inference chose.
    let is_stated = |name: &String| !json[name]["role"].is_null();
    let stated = entries.iter().filter(|(name, _)| is_stated(name));
    let stated = Vec::from_iter(stated.filter_map(|(_, it)| it.role));
    for (name, attribute) in &mut entries {
        attribute
            .role
            .take_if(|role| !is_stated(name) && stated.contains(role));
    }
    attributes.extend(entries.into_iter().map(|(name, mut attribute)| {
        attribute.name = name;
        attribute
    }));
}

/// Renames a type's attributes before its other keys are read, since those use the new names.
pub(super) fn rename_in_type(it: &mut impl Type, map: &Map<String, Json>, reader: &mut Reader) {
    let mut parts = it.parts();
    let renames = attribute_renames(parts.attributes, "attributes", map, reader);
    rename_attributes(&mut parts, &renames);
}

pub(super) fn rename_nested(
    attributes: &mut [Attribute],
    key: &str,
    map: &Map<String, Json>,
    reader: &mut Reader,
) -> Renames {
    let renames = attribute_renames(attributes, key, map, reader);
    rename_siblings(attributes, &renames);
    renames
}

fn attribute_renames(
    attributes: &[Attribute],
    key: &str,
    map: &Map<String, Json>,
    reader: &mut Reader,
) -> Renames {
    let Some(json) = map.get(key) else {
        return Renames::new();
    };
    let names: Vec<_> = attributes.iter().map(|it| it.name.as_str()).collect();
    reader.at(key, |reader| renames(&names, json, "attribute", reader))
}

/// The renames that `from` keys ask for. It also records where each entry came from.
fn renames(existing: &[&str], json: &Json, noun: &str, reader: &mut Reader) -> Renames {
    let mut renames = Renames::new();
    for (name, entry) in json.as_object().into_iter().flatten() {
        reader.at(name, |reader| {
            let mut text = |key| {
                let json = entry.get(key)?;
                Some(reader.at(key, |reader| read_new::<String>(json, reader)))
            };
            let (from, was) = (text("from"), text("was"));
            if let Some(old) = &from {
                if !existing.contains(&old.as_str()) {
                    let message = format!("no {noun} `{old}` was inferred");
                    let hint = suggest(old, existing.iter().copied());
                    reader.complain_at("not-inferred", "from", &message, &hint);
                } else if let Some(other) = renames.insert(old.clone(), name.clone()) {
                    let message = format!("`{old}` is already renamed to `{other}`");
                    reader.complain_at("duplicate-name", "from", &message, "");
                }
            }
            let located = |name| (reader.place.pointer.clone(), name);
            reader.origins.from.extend(from.map(located));
            reader.origins.was.extend(was.map(located));
        });
    }
    for name in renames.values() {
        if existing.contains(&name.as_str()) && !renames.contains_key(name) {
            let message = format!("another {noun} is already called `{name}`");
            reader.complain_at("duplicate-name", name, &message, "rename that one too");
        }
    }
    renames
}

fn read_entries<T: Record>(
    entries: &mut IndexMap<String, T>,
    json: &Json,
    noun: &str,
    reader: &mut Reader,
) {
    if json.is_null() {
        return;
    }
    let inferred: Vec<_> = entries.keys().cloned().collect();
    for (name, json) in reader.mapping(json).into_iter().flatten() {
        reader.at(name, |reader| {
            let exists = entries.contains_key(name);
            let missing = T::REQUIRED.iter().find(|&&key| json.get(key).is_none());
            let otherwise = match (json, missing) {
                (Json::Bool(false), _) if exists => {
                    entries.shift_remove(name);
                    return;
                }
                (Json::Bool(false), _) => "remove this line".into(),
                (Json::Null, _) => {
                    let hint = "give it keys, or write `false` to remove it";
                    return reader.complain("wrong-value", &format!("`{name}` is empty"), hint);
                }
                // A stale `from` has had its complaint.
                _ if !exists && json.get("from").is_some() => return,
                (Json::Object(_), Some(key)) if !exists && !inferred.is_empty() => {
                    format!("remove this entry, or give it `{key}` to add one")
                }
                _ => return read_entry(entries.entry(name.clone()).or_default(), json, reader),
            };
            let hint = did_you_mean(name, inferred.iter().map(String::as_str));
            let message = format!("no {noun} `{name}` was inferred");
            reader.complain("not-inferred", &message, &hint.unwrap_or(otherwise));
        });
    }
}

fn read_entry<T: Record>(entry: &mut T, json: &Json, reader: &mut Reader) {
    if let Some(inherit) = json.get("inherit")
        && !reader.at("inherit", |reader| read_new::<bool>(inherit, reader))
    {
        *entry = T::default();
    }
    entry.read(json, reader);
}
