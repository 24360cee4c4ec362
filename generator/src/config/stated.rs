//! Looks into the entries of `tfgen.yaml` before they are read into the model.

use serde_json::Value as Json;

use crate::document::one_or_many;

/// The final name of an inferred type or attribute, and what `tfgen.yaml` says of it.
pub fn overrides<'a>(entries: &'a Json, inferred: &'a str) -> (&'a str, &'a Json) {
    let mut all = entries.as_object().into_iter().flatten();
    let renamed = all.find(|(_, it)| it["from"] == inferred);
    renamed.map_or((inferred, &entries[inferred]), |(name, it)| (name, it))
}

/// An entry's `aliases`, which are a list or one alone.
pub(super) fn aliases_of(entry: &Json) -> impl Iterator<Item = &str> {
    let aliases = &entry["aliases"];
    let all = one_or_many(aliases);
    all.iter().filter_map(Json::as_str)
}

/// Whether an entry says that it once had this name.
pub fn was_called(entry: &Json, name: &str) -> bool {
    entry["was"] == name || aliases_of(entry).any(|it| it == name)
}
