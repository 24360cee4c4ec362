//! A short way to write OpenAPI 3.0, so that a test shows only its oddity.
//!
//! ```yaml
//! POST /widgets: {in: Widget, out: Widget, query: {team!: string}, summary: Adds one}
//! CRUD /gadgets/{id}: {create: NewGadget, update: GadgetPatch, read: Gadget}
//! Widget: {id: integer, name!: string, tags: [string], size: {$: {type: integer, minimum: 1}}}
//! ```
//!
//! A schema is a type, a component's name, `[element]`, or a map of fields in which `!` means required. `$` holds
//! keywords as OpenAPI has them. Keys in lower case go into the document as they are.

use serde_json::{Map, Value, json};

pub fn expand(text: &str) -> Value {
    let mut document = json!({"openapi": "3.0.3", "info": {"title": "Acme API"}, "paths": {}});
    let tree = crate::document::parse(text.as_bytes()).unwrap().tree;
    for (key, value) in tree.as_object().unwrap() {
        match key.split_once(' ') {
            Some(("CRUD", item)) => {
                let part = |name: &str| value.get(name).unwrap_or(&value["read"]);
                let collection = item.rsplit_once("/{").unwrap().0;
                add(
                    &mut document,
                    "POST",
                    collection,
                    &json!({"in": part("create"), "out": part("read")}),
                );
                add(&mut document, "GET", item, &json!({"out": part("read")}));
                add(
                    &mut document,
                    "PATCH",
                    item,
                    &json!({"in": part("update"), "out": part("read")}),
                );
                add(&mut document, "DELETE", item, &json!({}));
            }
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

fn add(document: &mut Value, method: &str, path: &str, short: &Value) {
    let content =
        |media: &str, short: &Value| json!({"content": {media: {"schema": schema(short)}}});
    let status = short.get("status").map_or(
        if short.get("out").is_some() {
            "200"
        } else {
            "204"
        }
        .into(),
        Value::to_string,
    );
    let mut operation = json!({"responses": {&status: {}}});
    let mut parameters = Vec::new();
    for (key, value) in short.as_object().unwrap() {
        match key.as_str() {
            "in" => operation["requestBody"] = content(short["media"].as_str().unwrap_or("application/json"), value),
            "out" => operation["responses"][&status] = content("application/json", value),
            "path" | "query" | "header" => parameters.extend(value.as_object().unwrap().iter().map(|(name, short)| {
                json!({"in": key, "name": name.trim_end_matches('!'), "required": name.ends_with('!'), "schema": schema(short)})
            })),
            "status" | "media" => {}
            _ => operation[key] = value.clone(),
        }
    }
    operation["parameters"] = parameters.into();
    document["paths"][path][method.to_lowercase()] = operation;
}

fn schema(short: &Value) -> Value {
    match short {
        Value::String(name) if name == "any" => json!({}),
        Value::String(name) if name.starts_with(char::is_uppercase) => {
            json!({"$ref": format!("#/components/schemas/{name}")})
        }
        Value::Array(element) => json!({"type": "array", "items": schema(&element[0])}),
        Value::Object(fields) => {
            let mut full = fields
                .get("$")
                .cloned()
                .unwrap_or(json!({"type": "object"}));
            for parts in ["allOf", "oneOf", "anyOf"] {
                full.get_mut(parts)
                    .and_then(Value::as_array_mut)
                    .into_iter()
                    .flatten()
                    .for_each(|part| *part = schema(part));
            }
            let fields = || fields.iter().filter(|(name, _)| *name != "$");
            if fields().next().is_some() {
                full["properties"] = fields()
                    .map(|(name, short)| (name.trim_end_matches('!').into(), schema(short)))
                    .collect::<Map<_, _>>()
                    .into();
                full["required"] = fields()
                    .filter_map(|(name, _)| name.strip_suffix('!'))
                    .collect();
            }
            full
        }
        kind => json!({"type": kind}),
    }
}
