//! Gives a freshly inferred model back what the provider's users already depend on.
//!
//! Each pass runs before `tfgen.yaml` is applied, so that file sees the names that it saw before.

mod constants;
mod departed;
mod forms;
mod names;
mod secrets;
mod settings;
mod variants;

use std::collections::HashMap;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::Model;

pub use constants::keep_constants;
pub(super) use departed::DEPARTED;
pub use departed::keep_departed_attributes;
pub use forms::keep_attribute_forms;
pub use names::keep_attribute_names;
pub use secrets::keep_secrets;
pub use settings::keep_settings;

use crate::catalog::{Entry, TypeKind, entries};

/// The locked types, by kind and name.
fn by_name(locked: &Model) -> HashMap<(TypeKind, &str), Entry<'_>> {
    let all = entries(locked).into_iter();
    all.map(|it| ((it.kind(), it.name), it)).collect()
}

/// The final name of an inferred type or attribute, and what `tfgen.yaml` says of it.
pub fn overrides<'a>(entries: &'a Json, inferred: &'a str) -> (&'a str, &'a Json) {
    let renamed = entries
        .as_object()
        .into_iter()
        .flatten()
        .find(|(_, it)| it["from"] == inferred);
    renamed.map_or((inferred, &entries[inferred]), |(name, it)| (name, it))
}

/// Whether an entry of `tfgen.yaml` says that it once had this name.
fn was_called(entry: &Json, name: &str) -> bool {
    let aliases = &entry["aliases"];
    let is_listed = (aliases.as_array()).is_some_and(|all| all.iter().any(|it| it == name));
    entry["was"] == name || aliases == name || is_listed
}
