//! Compares a configured value with what a server shows, and with what a plan would make of it.

use serde_json::Value as Json;
use tfgen_generator::document;
use tfgen_generator::document::one_or_many;
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::{Node, Shape};

use super::arguments::is_hidden;
use super::supplied::as_reference;
use crate::values::is_same_word;

pub fn is_blank(json: &Json) -> bool {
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
            let entry = found.iter().find(|it| is_same_word(it.0, key));
            holds(entry.map_or(&Json::Null, |it| it.1), expected)
        }),
        (Json::Array(_), Json::Array(expected)) if expected.is_empty() => is_blank(found),
        (_, Json::Array(expected)) => expected.iter().all(|it| holds(found, it)),
        (Json::Array(found), _) => found.iter().any(|it| holds(it, expected)),
        (Json::Object(found), _) => found.values().any(|it| holds(it, expected)),
        (Json::String(text), Json::Object(_)) => text
            .parse::<Json>()
            .is_ok_and(|it| it.is_object() && holds(&it, expected)),
        _ => match (text_of(found), text_of(expected)) {
            (Some(found), Some(expected)) => is_same_text(&found, &expected),
            _ => false,
        },
    }
}

/// Equality but for case, or for how a number is written.
fn is_same_text(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || a.parse::<f64>().is_ok_and(|it| b.parse() == Ok(it))
}

/// Whether the server's value has all of the configured one that reads can show.
pub(super) fn arrived(shape: Shape<'_>, configured: &Json, found: &Json) -> bool {
    let node = shape.node;
    match (shape.kind, configured) {
        _ if as_reference(configured).is_some() => !found.is_null(),
        (Kind::Object, Json::Object(arguments)) => {
            let found = found.get(0).unwrap_or(found);
            node.declared().all(|child| {
                let is_shown = !is_hidden(child) || is_hidden(node);
                match arguments.get(child.name()) {
                    Some(json) if is_shown => arrived(child.shape(), json, &inside(found, child)),
                    _ => true,
                }
            })
        }
        (Kind::List(_) | Kind::Set(_), Json::Array(elements)) if !elements.is_empty() => {
            let page = found.get("data").unwrap_or(found);
            let candidates = one_or_many(page);
            elements.iter().all(|it| {
                candidates
                    .iter()
                    .any(|found| arrived(shape.element(), it, found))
            })
        }
        (Kind::Map(_), Json::Object(entries)) => entries
            .iter()
            .all(|(key, it)| arrived(shape.element(), it, &found[key])),
        (Kind::Json, Json::String(text)) => {
            holds(found, &text.parse().unwrap_or_else(|_| configured.clone()))
        }
        _ => {
            let synonym = text_of(configured).and_then(|it| node.model.synonyms.get(&it));
            holds(found, configured) || synonym.is_some_and(|it| holds(found, &it.as_str().into()))
        }
    }
}

/// What a nested object shows of one attribute. The object may be read back as its id.
fn inside(object: &Json, node: &Node) -> Json {
    let field = &node.read;
    let found = if object.is_object() {
        field.get(object)
    } else {
        Some(object)
    };
    let found = found.map(|it| field.spread(it).unwrap_or_else(|| it.clone()));
    found.unwrap_or_default()
}

/// The pointer to a string, in a payload that has it in some other place than was expected.
pub fn place_of(text: &str, json: &Json) -> Option<String> {
    json.as_object()?.iter().find_map(|(key, it)| {
        let mut pointer = document::child("", key);
        if it != text {
            pointer += &place_of(text, it)?;
        }
        Some(pointer)
    })
}

/// An argument that a plan would change.
pub(super) struct Difference {
    /// Its [`Node::path`].
    pub path: String,
    pub is_hidden: bool,
    /// State has no value for it.
    pub is_missing: bool,
}

/// Values that are not known yet are null in a plan, and so is what it removes. Neither counts.
pub(super) fn differences(parent: &Node, before: &Json, after: &Json) -> Vec<Difference> {
    let mut found = Vec::new();
    for node in parent.arguments() {
        let (before, after) = (&before[node.name()], &after[node.name()]);
        if after.is_null() || before == after || is_synonym(node, after, before) {
            continue;
        }
        // An import leaves out a word of the server's that no configuration could hold.
        let is_synonym = text_of(after).is_some_and(|it| node.model.synonyms.contains_key(&it));
        let is_hidden = is_hidden(node) || node.model.parameter || (is_synonym && before.is_null());
        let Some(pairs) = paired_objects(node, before, after) else {
            found.push(Difference {
                path: node.path.clone(),
                is_hidden,
                is_missing: before.is_null(),
            });
            continue;
        };
        for mut inner in pairs.iter().flat_map(|it| differences(node, it.0, it.1)) {
            inner.is_hidden |= is_hidden;
            found.push(inner);
        }
    }
    found
}

/// Whether `shown` is what was `written`, with the server's own word for any of its values.
fn is_synonym(node: &Node, written: &Json, shown: &Json) -> bool {
    let is_alike = |written, shown| written == shown || is_synonym(node, written, shown);
    match (written, shown) {
        _ if node.model.synonyms.is_empty() => false,
        (Json::Array(written), Json::Array(shown)) => {
            let is_shown = |it| shown.iter().any(|shown| is_alike(it, shown));
            written.len() == shown.len() && written.iter().all(is_shown)
        }
        (Json::Object(written), Json::Object(shown)) => {
            let is_shown = |(key, it)| {
                shown
                    .get::<String>(key)
                    .is_some_and(|shown| is_alike(it, shown))
            };
            written.len() == shown.len() && written.iter().all(is_shown)
        }
        _ => {
            let synonym = text_of(written).and_then(|it| node.model.synonyms.get(&it));
            synonym.is_some() && synonym == text_of(shown).as_ref()
        }
    }
}

/// The objects in a nested attribute, each before and after, if they can be matched up.
fn paired_objects<'a>(
    node: &Node,
    before: &'a Json,
    after: &'a Json,
) -> Option<Vec<(&'a Json, &'a Json)>> {
    match (&node.model.kind, before, after) {
        _ if node.children.is_empty() => None,
        (Kind::Object, ..) => Some(vec![(before, after)]),
        (_, Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            Some(old.iter().zip(new).collect())
        }
        (_, _, Json::Object(new)) => Some(new.iter().map(|(key, it)| (&before[key], it)).collect()),
        _ => None,
    }
}
