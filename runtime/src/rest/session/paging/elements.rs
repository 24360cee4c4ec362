//! Finds the elements in the answer for a page.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::rest::resolved::Field;
use crate::rest::session::verdict::has_excuse;

pub(super) enum Elements {
    Given(Vec<Json>),
    /// Some servers send null for an empty array, or leave it out.
    LeftOut,
    NoList,
}

/// The array at `field`, or the one array that the answer holds elsewhere.
pub(super) fn elements(body: &Json, field: &Field) -> Elements {
    let children = || body.as_object().into_iter().flatten().map(|(_, json)| json);
    let declared = (field.get(body)).or_else(|| children().find_map(|inner| field.get(inner)));
    let places = [body].into_iter().chain(children());
    let arrays = Vec::from_iter(places.filter_map(Json::as_array));
    match (declared, &arrays[..]) {
        (Some(Json::Array(elements)), _) => Elements::Given(elements.clone()),
        (Some(Json::Object(entries)), _) if entries.is_empty() => Elements::LeftOut,
        (Some(Json::Object(entries)), _) if entries.values().all(Json::is_object) => {
            let sorted = BTreeMap::from_iter(entries);
            Elements::Given(sorted.into_values().cloned().collect())
        }
        _ if has_excuse(body) => Elements::NoList,
        (Some(Json::Null), _) => Elements::LeftOut,
        (_, [only]) => Elements::Given((*only).clone()),
        (None, []) if body.is_null() || body.is_object() => Elements::LeftOut,
        _ => Elements::NoList,
    }
}
