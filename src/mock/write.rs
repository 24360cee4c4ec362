//! Carries what a request writes into a stored object.

use serde_json::{Map, Value as Json, json};
use tfgen_runtime::rest::Field;
use tfgen_runtime::rest::model::{Attribute, Encoding, Kind, Presence};

use super::request::Input;
use super::routes::{Role, Verb};
use super::store::{Object, PAYLOAD, payload_field, replace};
use crate::catalog::{first_write, parameters};
use crate::values::{View, field_of};

impl<'a> Role<'a> {
    /// The arguments that this call's body may hold, each with its field there.
    pub fn written(&self) -> impl Iterator<Item = (&'a Attribute, Field)> {
        let (resource, updating) = (self.resource, self.verb == Verb::Update);
        let in_url: Vec<_> = parameters(first_write(resource)).collect();
        let is_written = move |it: &&Attribute| {
            let is_parameter = it.parameter || in_url.contains(&it.name.as_str());
            it.presence != Presence::Computed
                && (!is_parameter || (updating && it.update_field.is_some()))
        };
        let attributes = resource.attributes.iter().filter(is_written);
        attributes.map(move |it| (it, write_field(it, updating)))
    }

    /// Whether the body stands for the whole object, so that what it leaves out is reset.
    fn is_whole(&self, method: &str) -> bool {
        let call = self.call;
        let is_upsert = (self.resource.create.as_ref())
            .is_some_and(|create| (create.method, &create.path) == (call.method, &call.path));
        let stated = call.partial.filter(|_| method == call.method.as_str());
        !stated.unwrap_or(method != "PUT" && !is_upsert) && call.mask.is_none()
    }
}

fn write_field(attribute: &Attribute, updating: bool) -> Field {
    field_of(
        attribute,
        &attribute.update_field.clone().filter(|_| updating),
    )
}

pub(super) fn write(role: &Role<'_>, input: &Input<'_>, object: &mut Object<'_>) {
    let (wrap, updating) = (Field::parse(&role.call.wrap), role.verb == Verb::Update);
    if role.call.encoding == Encoding::Bare {
        let only = role
            .written()
            .find(|it| !role.resource.identity.contains(&it.0.name));
        if let Some(((attribute, _), json)) = only.zip(wrap.get(&input.body)) {
            object.set(&field_of(attribute, &attribute.read_field), json.clone());
        }
        return;
    }
    let is_patch =
        role.call.encoding == Encoding::JsonPatch || input.media_type.contains("json-patch");
    let body = match &input.body {
        Json::Array(steps) if is_patch => &as_merge_patch(steps),
        body => body,
    };
    let payload = wrap.get(body).filter(|it| it.is_object());
    let mut changes = json!({PAYLOAD: payload.unwrap_or(&json!({}))});
    let is_whole = updating && role.is_whole(&input.request.method);
    for (attribute, field) in role.written() {
        let read = field_of(attribute, &attribute.read_field);
        let is_key = role.resource.identity.contains(&attribute.name);
        if attribute.variant {
            as_read(&attribute.attributes, &mut changes[PAYLOAD], updating);
        } else if let Some(json) = field.under(&wrap).get(body) {
            let json = translated(attribute, &field, json, updating);
            replace(&read.under(&payload_field()), &mut changes, json);
        }
        if is_whole && !(attribute.replace || attribute.variant || is_key) {
            for stale in [&read, &field, &write_field(attribute, false)] {
                if object.get(stale).is_some() {
                    object.set(stale, Json::Null);
                }
            }
        }
    }
    let schema = input.schema.at(&wrap).unwrap_or_default();
    let deep = input.media_type.contains("merge-patch") || is_patch;
    for (key, change) in changes.as_object().into_iter().flatten() {
        let schema = Some(&schema).filter(|_| !deep);
        merge(&mut object.envelope[key], change, schema, key == PAYLOAD);
    }
}

/// A written value, with the fields inside it named as reads name them.
fn translated(attribute: &Attribute, field: &Field, json: &Json, updating: bool) -> Json {
    let mut json = field.spread(json).unwrap_or_else(|| json.clone());
    let objects: Vec<_> = match (&attribute.kind, &mut json) {
        (Kind::Object, object) => vec![object],
        (Kind::Map(_), Json::Object(entries)) => entries.values_mut().collect(),
        (_, Json::Array(elements)) => elements.iter_mut().collect(),
        _ => Vec::new(),
    };
    for object in objects {
        as_read(&attribute.attributes, object, updating);
    }
    json
}

fn as_read(attributes: &[Attribute], object: &mut Json, updating: bool) {
    if !object.is_object() {
        return;
    }
    let written = object.clone();
    for attribute in attributes
        .iter()
        .filter(|it| it.presence != Presence::Computed)
    {
        let field = write_field(attribute, updating);
        if attribute.variant {
            as_read(&attribute.attributes, object, updating);
        } else if let Some(json) = field.get(&written) {
            let json = translated(attribute, &field, json, updating);
            replace(&field_of(attribute, &attribute.read_field), object, json);
        }
    }
}

/// Objects merge by field, and maps are replaced. With no schema, as in a merge patch, both merge.
fn merge(held: &mut Json, change: &Json, schema: Option<&View<'_>>, is_payload: bool) {
    let schema = schema.map(|view| view.nearest(change));
    let is_record = is_payload || schema.as_ref().is_some_and(View::has_properties);
    let is_untyped = schema.as_ref().is_none_or(|it| it.kind().is_none());
    match (held, change) {
        (Json::Object(held), Json::Object(changes))
            if is_record || (is_untyped && !changes.is_empty()) =>
        {
            for (key, change) in changes {
                let below = (schema.as_ref()).map(|it| it.property(key).unwrap_or_default());
                merge(
                    held.entry(key).or_insert(Json::Null),
                    change,
                    below.as_ref(),
                    false,
                );
            }
        }
        (held, _) => held.clone_from(change),
    }
}

fn as_merge_patch(steps: &[Json]) -> Json {
    let mut patch = Json::Object(Map::new());
    for step in steps {
        let value = match step["op"].as_str() {
            Some("add" | "replace") => step["value"].clone(),
            Some("remove") => Json::Null,
            _ => continue,
        };
        let path = step["path"].as_str().unwrap_or_default();
        replace(&Field::parse(path), &mut patch, value);
    }
    patch
}
