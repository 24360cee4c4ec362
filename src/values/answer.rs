//! Brings a stored value into the form that a schema declares, as a server does on its way out.

use serde_json::{Map, Value as Json, json};
use tfgen_generator::spec::Type;
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::resolved::Phase;
use tfgen_runtime::rest::vocabulary::{REFERENCE_KEYS, SUCCESS_FLAGS};

use super::json::{is_of, is_same_word};
use super::request::typed_by_alternative;
use super::{Sampling, View};

/// How deep required objects are made up, since they may be recursive.
const MAX_FILLED: usize = 5;

type Entries = Map<String, Json>;

/// A stored value as an answer has it: only declared fields, each of its declared type, and
/// defaults or blanks for those that it lacks.
pub fn as_answered(schema: &View<'_>, json: &Json) -> Json {
    show(schema, json, MAX_FILLED)
}

fn show(schema: &View<'_>, json: &Json, depth: usize) -> Json {
    let view = schema.nearest(json);
    let implied = view.has_properties().then_some(Type::Object);
    match (view.kind().or(implied), json) {
        (None, _) | (_, Json::Null) => json.clone(),
        (Some(Type::Array), Json::Array(elements)) => {
            let element = view.element();
            elements
                .iter()
                .map(|it| show(&element, it, depth))
                .collect()
        }
        (Some(Type::Array), _) => json!([show(&view.element(), json, depth)]),
        (Some(Type::Object), Json::Object(entries)) => {
            let mut shown = show_object(&view, entries, depth);
            if !view.is_closed() {
                show_other_variants(schema, entries, depth, &mut shown);
            }
            shown.into()
        }
        (Some(Type::Object), Json::Array(_)) if view.property("data").is_some() => {
            show(&view, &json!({"data": json}), depth)
        }
        (_, Json::Array(elements)) => show(&view, elements.first().unwrap_or_default(), depth),
        (Some(Type::Object), _) => show(&view, &json!({key_for(&view, json): json}), depth),
        (Some(_), Json::Object(entries)) => {
            let reference = REFERENCE_KEYS.iter().find_map(|key| entries.get(key));
            show(&view, reference.unwrap_or(&json.to_string().into()), depth)
        }
        (Some(kind), _) if is_of(kind, json) => json.clone(),
        (Some(kind), _) => {
            let typed = typed_by_alternative(&view, &text_of(json).into());
            Some(typed).filter(|it| is_of(kind, it)).unwrap_or_default()
        }
    }
}

/// The key under which an object shows a scalar that was written to refer to it.
fn key_for(schema: &View<'_>, reference: &Json) -> &'static str {
    let is_declared = |key: &&str| schema.property(key).is_some();
    let can_hold = |key: &&str| schema.property(key).is_some_and(|it| it.accepts(reference));
    let find = |test: &dyn Fn(&&str) -> bool| REFERENCE_KEYS.iter().find(test);
    find(&can_hold).or(find(&is_declared)).unwrap_or("id")
}

fn show_object(schema: &View<'_>, entries: &Entries, depth: usize) -> Entries {
    let properties = schema.properties();
    let held = entries.iter().filter(|(_, json)| !json.is_null());
    let undeclared = held.filter(|(key, _)| !properties.contains_key(key.as_str()));
    let undeclared: Vec<_> = undeclared.collect();
    let mut shown = Map::new();
    for (&key, view) in properties.iter().filter(|(_, it)| !it.is_write_only()) {
        let stored = entries.get(key).filter(|it| !it.is_null()).or_else(|| {
            let respelled = undeclared.iter().find(|it| is_same_word(it.0, key));
            respelled.map(|it| it.1)
        });
        let json = stored
            .map(|json| show(view, json, depth))
            .filter(|json| !json.is_null())
            .or_else(|| view.default_value().filter(|it| view.accepts(it)).cloned())
            .or_else(|| schema.requires(key).then(|| blank(view, key, depth)));
        if let Some(json) = json {
            shown.insert(key.to_owned(), json);
        }
    }
    if schema.is_open() {
        let view = schema.element();
        for (key, json) in undeclared {
            shown.insert(key.clone(), show(&view, json, depth));
        }
    }
    shown
}

/// An object may have the fields of several variants.
fn show_other_variants(schema: &View<'_>, entries: &Entries, depth: usize, shown: &mut Entries) {
    let variants = schema.alternatives();
    if variants.len() < 2 {
        return;
    }
    for (key, json) in entries.iter().filter(|(_, json)| !json.is_null()) {
        if let Some(view) = variants.iter().find_map(|it| it.property(key))
            && !view.is_write_only()
        {
            shown.entry(key).or_insert_with(|| show(&view, json, depth));
        }
    }
}

/// The value of a required field that nothing has set.
fn blank(schema: &View<'_>, name: &str, depth: usize) -> Json {
    let view = schema.nearest(&Json::Null);
    let flag = json!(SUCCESS_FLAGS.contains(name));
    let blanks = [Json::Null, json!(""), json!(0), json!([]), flag];
    match blanks.into_iter().find(|it| schema.accepts(it)) {
        Some(blank) => blank,
        None if depth == 0 => Json::Null,
        None if view.kind() == Some(Type::Object) => {
            // A status may be a union, with a variant for each state.
            let is_busy = |it: &View<'_>| {
                let mut tags = it
                    .properties()
                    .into_values()
                    .filter(|it| it.values().len() == 1);
                tags.any(|tag| tag.values()[0].is_string() && at_rest(&tag).is_none())
            };
            let mut variants = schema.alternatives().into_iter();
            let view = if is_busy(&view) {
                variants.find(|it| !is_busy(it)).unwrap_or(view)
            } else {
                view
            };
            show(&view, &json!({}), depth - 1)
        }
        None => {
            (at_rest(schema).or_else(|| schema.sample(Sampling::any(name, 1)))).unwrap_or_default()
        }
    }
}

/// The first of its choices that the engine would take for no failure, deletion or work under way.
pub fn at_rest(schema: &View<'_>) -> Option<Json> {
    let is_at_rest = |text: &str| {
        Phase::guess(text) == Some(Phase::Ready) && !text.to_lowercase().contains("delet")
    };
    let mut choices = schema.default_value().into_iter().chain(schema.values());
    choices
        .find(|it| it.as_str().is_some_and(is_at_rest))
        .cloned()
}
