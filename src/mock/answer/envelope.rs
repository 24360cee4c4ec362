//! Puts a stored object where an answer's schema has room for it.

use serde_json::{Value as Json, json};
use tfgen_generator::document;
use tfgen_generator::spec::Type;
use tfgen_runtime::rest::model::Encoding;
use tfgen_runtime::rest::resolved::{Call, Field};
use tfgen_runtime::rest::vocabulary::folded;

use crate::mock::routes::Route;
use crate::mock::store::{Object, PAYLOAD};
use crate::values::View;

/// How many envelopes may lie around a payload.
const MAX_ENVELOPES: usize = 2;

/// The object inside whatever envelopes `schema` has.
pub fn present(route: &Route<'_>, schema: &View<'_>, call: &Call, object: &Object) -> Json {
    let mut body = Json::Null;
    if call.model.encoding == Encoding::Bare {
        call.unwrap.set(&mut body, only_value(object));
        return body;
    }
    if matches!(schema.kind(), Some(Type::String | Type::Integer)) {
        return json!(object.own_key());
    }
    let mut object = object.clone();
    if route.described.is_none() {
        hide_unreturned(call, &mut object);
    }
    let place = payload_place(schema, call, object.payload());
    for (key, json) in fields(&object.envelope).filter(|(key, _)| *key != PAYLOAD) {
        let sibling = Field::parse(&document::child("..", key)).under(&place);
        sibling.set(&mut body, json.clone());
    }
    place.set(&mut body, object.payload().clone());
    remove_nulls(&mut body);
    body
}

/// The value of a resource whose body is one attribute.
fn only_value(object: &Object) -> Json {
    let mut all = object.resource.root.declared();
    let only = all.find(|it| !it.identity && !it.model.parameter);
    let json = only.and_then(|it| object.get(&it.read));
    json.cloned().unwrap_or_default()
}

/// With no schema to leave them out, the model does. A write's answer still shows such outputs.
fn hide_unreturned(call: &Call, object: &mut Object) {
    let resource = object.resource.clone();
    for node in resource.root.declared() {
        let is_shown_once = node.is_output() && call.model != resource.read.model;
        if node.model.unreturned && !node.model.variant && !is_shown_once {
            object.set(&node.read, Json::Null);
        }
    }
}

/// The place that declares most of the payload's keys, or the model's if that takes any keys.
fn payload_place(schema: &View<'_>, call: &Call, payload: &Json) -> Field {
    let stated = call.unwrap.clone();
    let takes_any = |view: View<'_>| view.is_free_form() && view.kind() != Some(Type::Array);
    if schema.at(&stated).is_some_and(takes_any) {
        return stated;
    }
    let fold = |key: &str| String::from_iter(folded(key));
    let keys: Vec<_> = fields(payload).map(|(key, _)| fold(key)).collect();
    let declared = |view: &View<'_>| {
        let properties = view.properties().into_keys();
        properties.filter(|key| keys.contains(&fold(key))).count()
    };
    best_place(schema, stated, &|view| {
        view.alternatives().iter().map(declared).max().unwrap_or(0)
    })
}

/// The place in `schema` that scores best. The model's `guess` wins only a tie.
pub fn best_place(schema: &View<'_>, guess: Field, score: &dyn Fn(&View<'_>) -> usize) -> Field {
    let mut most = schema.at(&guess).map_or(0, |view| score(&view));
    let mut best = guess;
    let mut level = vec![(String::new(), schema.clone())];
    for depth in 0..=MAX_ENVELOPES {
        let mut next = Vec::new();
        for (pointer, view) in level {
            let points = score(&view);
            if points > most {
                best = Field::parse(&pointer);
                most = points;
            }
            if depth == MAX_ENVELOPES {
                continue;
            }
            for (key, below) in view.nearest(&json!({})).properties() {
                next.push((document::child(&pointer, key), below));
            }
        }
        level = next;
    }
    best
}

fn fields(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    let entries = json.as_object().into_iter().flatten();
    entries.filter(|(_, json)| !json.is_null())
}

fn remove_nulls(json: &mut Json) {
    if let Json::Object(entries) = json {
        entries.retain(|_, json| !json.is_null());
        entries.values_mut().for_each(remove_nulls);
    }
}
