//! Brings a request's value into the form that a schema declares, as a server does on its way in.

use serde_json::{Value as Json, json};
use tfgen_generator::spec::Type;
use tfgen_generator::text::text_of;

use super::{Nulls, View};

/// Gives types to a value from a URL or a form, in which every scalar is text.
pub fn typed(schema: &View<'_>, json: &Json) -> Json {
    let readings = schema.alternatives().into_iter().map(|view| {
        let typed = typed_by_alternative(&view, json);
        let fits = view.check_alternative(&typed, Nulls::AreValues).is_ok();
        (fits, typed)
    });
    let best = readings.min_by_key(|(fits, _)| !fits);
    best.map_or_else(|| json.clone(), |(_, typed)| typed)
}

pub(super) fn typed_by_alternative(view: &View<'_>, json: &Json) -> Json {
    let each = |elements: Vec<&Json>| {
        let element = view.element();
        elements.into_iter().map(|it| typed(&element, it)).collect()
    };
    match (view.kind(), json) {
        (Some(Type::Array), Json::String(text)) if text.is_empty() => json!([]),
        (Some(Type::Object), Json::String(text)) if text.is_empty() => json!({}),
        (Some(Type::Array), Json::Array(elements)) => each(elements.iter().collect()),
        (Some(Type::Array), Json::Object(indexed)) => each(indexed.values().collect()),
        (Some(Type::Array), _) => each(vec![json]),
        (Some(Type::String) | None, Json::String(_)) => json.clone(),
        (_, Json::String(text)) => text.parse().unwrap_or_else(|_| json.clone()),
        (_, Json::Object(entries)) => {
            let entry = |(key, json): (&String, _)| {
                let below = view.property(key).unwrap_or_else(|| view.element());
                (key.clone(), typed(&below, json))
            };
            Json::Object(entries.iter().map(entry).collect())
        }
        _ => json.clone(),
    }
}

/// Whether a schema accepts a scalar that travels as text, as in a URL.
pub fn accepts_as_text(schema: &View<'_>, json: &Json) -> bool {
    schema.accepts(&typed(schema, &text_of(json).into()))
}

/// A request's value without the fields that the schema does not declare or marks read-only.
pub fn writable_part(schema: &View<'_>, json: &Json) -> Json {
    match json {
        Json::Array(elements) => {
            let view = schema.nearest(json).element();
            elements.iter().map(|it| writable_part(&view, it)).collect()
        }
        Json::Object(entries) => {
            let (nearest, alternatives) = (schema.nearest(json), schema.alternatives());
            let entry = |(key, json): (&String, &Json)| {
                let mut views = [&nearest].into_iter().chain(&alternatives);
                let view = views.find_map(|it| it.property(key));
                let view = view.or_else(|| nearest.is_open().then(|| nearest.element()))?;
                (!view.is_read_only()).then(|| (key.clone(), writable_part(&view, json)))
            };
            Json::Object(entries.iter().filter_map(entry).collect())
        }
        _ => json.clone(),
    }
}
