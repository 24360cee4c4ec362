//! A short way to write OpenAPI 3.0, so that a test shows only its oddity.
//!
//! ```yaml
//! POST /widgets: {in: Widget, out: Widget, query: {team!: string}, summary: Adds one}
//! CRUD /gadgets/{id}: {create: NewGadget, update: GadgetPatch, read: Gadget}
//! Widget: {id: integer, name!: string, tags: [string], size: {$: {type: integer, minimum: 1}}}
//! ```
//!
//! A schema is a type, a component's name, `[element]`, or a map of fields in which `!` means
//! required. `$` holds keywords as OpenAPI has them. Keys in lower case go into the document as
//! they are.

use serde_json::{Map, Value, json};

// The commands' tests include this file too.
use super::document::parse;

pub fn expand(text: &str) -> Value {
    let mut document = json!({"openapi": "3.0.3", "info": {"title": "Acme API"}, "paths": {}});
    let tree = parse(text.as_bytes()).unwrap().tree;
    for (key, value) in tree.as_object().unwrap() {
        match key.split_once(' ') {
            Some(("CRUD", item)) => add_crud(&mut document, item, value),
            Some((method, path)) => add(&mut document, method, path, value),
            None if key == "security" => document["components"]["securitySchemes"] = value.clone(),
            None if key.starts_with(char::is_uppercase) => {
                document["components"]["schemas"][key] = schema(value)
            }
            None => document[key] = value.clone(),
        }
    }
    document
}

fn add_crud(document: &mut Value, item: &str, schemas: &Value) {
    let read = &schemas["read"];
    let write = |name| json!({"in": schemas.get(name).unwrap_or(read), "out": read});
    let (collection, _) = item.rsplit_once("/{").unwrap();
    add(document, "POST", collection, &write("create"));
    add(document, "GET", item, &json!({"out": read}));
    add(document, "PATCH", item, &write("update"));
    add(document, "DELETE", item, &json!({}));
}

fn add(document: &mut Value, method: &str, path: &str, short: &Value) {
    let content = |media: &str, short| json!({"content": {media: {"schema": schema(short)}}});
    let media = short["media"].as_str().unwrap_or("application/json");
    let status = match (short.get("status"), short.get("out")) {
        (Some(status), _) => status.to_string(),
        (None, Some(_)) => "200".into(),
        (None, None) => "204".into(),
    };
    let mut operation = json!({"responses": {&status: {}}});
    let mut parameters = Vec::new();
    for (key, value) in short.as_object().unwrap() {
        match key.as_str() {
            "in" => operation["requestBody"] = content(media, value),
            "out" => operation["responses"][&status] = content("application/json", value),
            "path" | "query" | "header" | "cookie" => {
                for (name, short) in value.as_object().unwrap() {
                    parameters.push(parameter(key, name, short));
                }
            }
            "status" | "media" => {}
            _ => operation[key] = value.clone(),
        }
    }
    operation["parameters"] = parameters.into();
    document["paths"][path][method.to_lowercase()] = operation;
}

fn parameter(location: &str, name: &str, short: &Value) -> Value {
    json!({
        "in": location,
        "name": name.trim_end_matches('!'),
        "required": name.ends_with('!'),
        "schema": schema(short),
    })
}

fn schema(short: &Value) -> Value {
    match short {
        Value::String(name) if name == "any" => json!({}),
        Value::String(name) if name.starts_with(char::is_uppercase) => {
            json!({"$ref": format!("#/components/schemas/{name}")})
        }
        Value::Array(element) => json!({"type": "array", "items": schema(&element[0])}),
        Value::Object(fields) => object(fields),
        kind => json!({"type": kind}),
    }
}

fn object(entries: &Map<String, Value>) -> Value {
    let mut full = entries
        .get("$")
        .cloned()
        .unwrap_or(json!({"type": "object"}));
    for keyword in ["allOf", "oneOf", "anyOf"] {
        if let Some(Value::Array(parts)) = full.get_mut(keyword) {
            *parts = parts.iter().map(schema).collect();
        }
    }
    let fields: Vec<_> = entries.iter().filter(|(name, _)| *name != "$").collect();
    if !fields.is_empty() {
        let mut properties = Map::new();
        for (name, short) in &fields {
            properties.insert(name.trim_end_matches('!').into(), schema(short));
        }
        full["properties"] = properties.into();
        full["required"] = fields
            .iter()
            .filter_map(|(name, _)| name.strip_suffix('!'))
            .collect();
    }
    full
}
