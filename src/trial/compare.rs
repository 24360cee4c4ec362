//! Compares a configured value with what a server shows, and with what a plan would make of it.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::probe::is_hidden;
use super::supplied::as_reference;
use crate::document::push_key;
use crate::values::{field_of, folded, text_of};

pub(super) fn is_blank(json: &Json) -> bool {
    match json {
        Json::Null => true,
        Json::Bool(flag) => !flag,
        Json::Number(number) => number.as_f64() == Some(0.0),
        Json::String(text) => text.is_empty(),
        Json::Array(elements) => elements.is_empty(),
        Json::Object(entries) => entries.is_empty(),
    }
}

/// Whether `found` has `expected` in it, in whatever type, case or wrapping.
pub(super) fn holds(found: &Json, expected: &Json) -> bool {
    match (found, expected) {
        (Json::Null, _) => is_blank(expected),
        (Json::Object(found), Json::Object(expected)) => expected.iter().all(|(key, expected)| {
            let entry = found.iter().find(|it| folded(it.0) == folded(key));
            holds(entry.map_or(&Json::Null, |it| it.1), expected)
        }),
        (Json::Array(_), Json::Array(expected)) if expected.is_empty() => is_blank(found),
        (_, Json::Array(expected)) => expected.iter().all(|it| holds(found, it)),
        (Json::Array(found), _) => found.iter().any(|it| holds(it, expected)),
        (Json::Object(found), _) => found.values().any(|it| holds(it, expected)),
        (Json::String(text), Json::Object(_)) => text
            .parse::<Json>()
            .is_ok_and(|it| it.is_object() && holds(&it, expected)),
        _ => text_of(found)
            .zip(text_of(expected))
            .is_some_and(|(found, expected)| {
                found.eq_ignore_ascii_case(&expected)
                    || found
                        .parse::<f64>()
                        .is_ok_and(|it| expected.parse() == Ok(it))
            }),
    }
}

/// Whether the server's value has all of the configured one that reads can show.
pub(super) fn arrived(attribute: &Attribute, kind: &Kind, configured: &Json, found: &Json) -> bool {
    match (kind, configured) {
        _ if as_reference(configured).is_some() => !found.is_null(),
        (Kind::Object, Json::Object(arguments)) => {
            let found = found.get(0).unwrap_or(found);
            let shown = attribute
                .attributes
                .iter()
                .filter(|it| !is_hidden(it) || is_hidden(attribute));
            shown.into_iter().all(|child| {
                let field = field_of(child, &child.read_field);
                // An object may be read back as its id.
                let inside = if found.is_object() {
                    field.get(found)
                } else {
                    Some(found)
                };
                let inside = inside.map(|it| field.spread(it).unwrap_or_else(|| it.clone()));
                (arguments.get(&child.name))
                    .is_none_or(|it| arrived(child, &child.kind, it, &inside.unwrap_or_default()))
            })
        }
        (Kind::List(element) | Kind::Set(element), Json::Array(elements))
            if !elements.is_empty() =>
        {
            let page = found.get("data").unwrap_or(found);
            let candidates = page
                .as_array()
                .map_or(std::slice::from_ref(page), Vec::as_slice);
            (elements.iter()).all(|it| {
                candidates
                    .iter()
                    .any(|found| arrived(attribute, element, it, found))
            })
        }
        (Kind::Map(element), Json::Object(entries)) => {
            (entries.iter()).all(|(key, it)| arrived(attribute, element, it, &found[key]))
        }
        (Kind::Json, Json::String(text)) => holds(found, &text.parse().unwrap_or_default()),
        _ => holds(found, configured),
    }
}

/// The pointer to a string, in a payload that has it in some other place than was expected.
pub(super) fn place_of(text: &str, json: &Json) -> Option<String> {
    json.as_object()?.iter().find_map(|(key, it)| {
        let mut pointer = String::new();
        push_key(&mut pointer, key);
        let rest = if it == text {
            Some(String::new())
        } else {
            place_of(text, it)
        };
        Some(pointer + &rest?)
    })
}

/// An argument that a plan would change.
pub(super) struct Difference {
    /// The names that lead to it.
    pub path: Vec<String>,
    pub is_hidden: bool,
    /// State has no value for it.
    pub is_missing: bool,
}

/// Values that are not known yet are null in a plan, and so is what it removes. Neither counts.
pub(super) fn differences(
    attributes: &[Attribute],
    before: &Json,
    after: &Json,
) -> Vec<Difference> {
    let mut found = Vec::new();
    for attribute in attributes
        .iter()
        .filter(|it| it.presence != Presence::Computed)
    {
        let (before, after) = (&before[&attribute.name], &after[&attribute.name]);
        if after.is_null() || before == after {
            continue;
        }
        let pairs: Option<Vec<_>> = match (&attribute.kind, before, after) {
            _ if attribute.attributes.is_empty() => None,
            (Kind::Object, ..) => Some(vec![(before, after)]),
            (_, Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
                Some(old.iter().zip(new).collect())
            }
            (_, _, Json::Object(new)) => {
                Some(new.iter().map(|(key, it)| (&before[key], it)).collect())
            }
            _ => None,
        };
        let own = || Difference {
            path: Vec::new(),
            is_hidden: false,
            is_missing: before.is_null(),
        };
        let inside = pairs.map(|pairs| {
            pairs
                .into_iter()
                .flat_map(|it| differences(&attribute.attributes, it.0, it.1))
                .collect()
        });
        for mut difference in inside.unwrap_or_else(|| vec![own()]) {
            difference.path.insert(0, attribute.name.clone());
            difference.is_hidden |= is_hidden(attribute) || attribute.parameter;
            found.push(difference);
        }
    }
    found
}
