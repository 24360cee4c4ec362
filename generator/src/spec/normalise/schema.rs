//! Reads one schema of any dialect into the arena.

use std::path::Path;

use serde_json::{Number, Value};

use super::heirs::Heirs;
use super::normaliser::{ANY_VALUE, Normaliser};
use super::types::decide_type;
use crate::document::unescape_key;
use crate::report::Diagnostic;
use crate::spec::node::{Node, has_one_key, is_true, text, texts};
use crate::spec::{Additional, Discriminator, Limits, Schema, SchemaId, Schemas};

const UNQUOTED_MAPPING: &str =
    "this mapping names no schema (in YAML, a bare `#` starts a comment)";

impl<'a> Normaliser<'a> {
    /// Reads every schema that has been referred to.
    pub fn finish(mut self) -> Result<Schemas, Diagnostic> {
        while let Some((id, node)) = self.pending.pop() {
            self.schemas[id.0] = self.read_schema(&node);
        }
        self.refused.map_or(Ok(Schemas(self.schemas)), Err)
    }

    fn read_schema(&mut self, node: &Node<'a>) -> Schema {
        let mut schema = Schema {
            name: component_name(node),
            place: Some(node.place.clone()),
            ..Schema::default()
        };
        let Some(entries) = node.value.as_object() else {
            if !node.value.is_boolean() && !node.value.is_null() {
                let flaw = node.flaw("a schema must be an object");
                self.complain("invalid-schema", flaw, ANY_VALUE);
            }
            return schema;
        };
        for (key, value) in entries {
            read_annotation(key, value, &mut schema);
            read_limit(key, node.value, &mut schema.limits);
            self.read_subschemas(node, key, value, &mut schema);
        }
        if let [(_, values)] = &node.entries_of("patternProperties")[..] {
            schema.additional = Additional::Schema(self.schema(values));
        }
        schema.nullable |= schema.values.contains(&Value::Null);
        schema.values.retain(|value| !value.is_null());
        decide_type(self, node, &mut schema);
        schema
    }

    /// Reads a keyword that refers to other schemas.
    fn read_subschemas(&mut self, node: &Node<'a>, key: &str, value: &Value, schema: &mut Schema) {
        match (key, value) {
            ("$ref", Value::String(reference)) => {
                schema.all_of.push(match node.follow(reference) {
                    Ok(target) => self.schema(&target),
                    Err(flaw) => self.broken_reference(flaw),
                })
            }
            ("properties", _) => self.read_properties(node, schema),
            ("additionalProperties" | "unevaluatedProperties", _)
                if schema.additional == Additional::Unstated =>
            {
                schema.additional = self.read_additional(node.get(key));
            }
            ("items", Value::Object(_)) => schema.items = node.get(key).map(|it| self.schema(&it)),
            ("allOf", _) => {
                let parts = node.elements_of(key);
                schema.all_of.extend(parts.iter().map(|it| self.schema(it)));
            }
            ("oneOf", _) => schema.one_of = self.read_variants(node, key, &mut schema.nullable),
            ("anyOf", _) => schema.any_of = self.read_variants(node, key, &mut schema.nullable),
            ("then" | "else", Value::Object(_)) => {
                let branch = node.get(key).map(|it| self.schema(&it));
                schema.conditional.extend(branch);
            }
            ("dependentSchemas" | "dependencies", _) => {
                for (_, branch) in node.entries_of(key) {
                    // A list under `dependencies` only names the keys that are required.
                    if branch.value.is_object() {
                        schema.conditional.push(self.schema(&branch));
                    }
                }
            }
            ("discriminator", _) => schema.discriminator = self.read_discriminator(node, value),
            _ => {}
        }
    }

    fn read_additional(&mut self, node: Option<Node<'a>>) -> Additional {
        let Some(node) = node else {
            return Additional::Unstated;
        };
        match node.value {
            Value::Object(entries) if entries.is_empty() => Additional::Any,
            Value::Object(_) => Additional::Schema(self.schema(&node)),
            flag if is_true(flag) => Additional::Any,
            _ => Additional::Forbidden,
        }
    }

    fn read_properties(&mut self, node: &Node<'a>, schema: &mut Schema) {
        // Some descriptions share a whole map of properties through one `$ref`.
        let properties = node
            .get("properties")
            .map(|all| all.resolve().unwrap_or(all));
        for (name, property) in properties.iter().flat_map(Node::entries) {
            // JSON Schema's draft 3 marked the property itself, and the habit lives on.
            if property.flag("required") {
                schema.required.push(name.into());
            }
            if property.value != &Value::Bool(false) {
                schema
                    .properties
                    .insert(name.into(), self.schema(&property));
            }
        }
    }

    /// A variant that allows only null makes the union nullable instead.
    fn read_variants(&mut self, node: &Node<'a>, key: &str, nullable: &mut bool) -> Vec<SchemaId> {
        let (nulls, variants): (Vec<_>, Vec<_>) = node
            .elements_of(key)
            .into_iter()
            .partition(allows_only_null);
        *nullable |= !nulls.is_empty();
        variants
            .iter()
            .map(|variant| self.schema(variant))
            .collect()
    }

    fn read_discriminator(&mut self, node: &Node<'a>, value: &Value) -> Option<Discriminator> {
        let property = text(value.get("propertyName").unwrap_or(value))?;
        let mut mapping = Vec::new();
        for (tag, target) in value["mapping"].as_object().into_iter().flatten() {
            let Some(target) = target.as_str() else {
                let mut flaw = node.flaw(UNQUOTED_MAPPING);
                flaw.place = flaw
                    .place
                    .child("discriminator")
                    .child("mapping")
                    .child(tag);
                self.complain("broken-ref", flaw, "it is left out");
                continue;
            };
            let homes = ["", "#/components/schemas/", "#/definitions/"];
            let follow = |home: &&str| node.follow(&format!("{home}{target}")).ok();
            if let Some(target) = homes.iter().find_map(follow) {
                mapping.push((tag.clone(), self.schema(&target)));
            }
        }
        let mut subclasses = Vec::new();
        if node.get("oneOf").is_none() && node.get("anyOf").is_none() {
            let heirs = self.heirs.get_or_insert_with(|| Heirs::of(&self.root));
            subclasses.extend(heirs.below(node).iter().map(|it| self.schema(it)));
            subclasses.retain(|id| mapping.iter().all(|(_, mapped)| mapped != id));
        }
        Some(Discriminator {
            property,
            mapping,
            subclasses,
        })
    }
}

/// Reads a keyword that describes the value, and refers to no other schema.
fn read_annotation(key: &str, value: &Value, schema: &mut Schema) {
    let string = || text(value).unwrap_or_default();
    match key {
        "format" => schema.format = string(),
        "contentMediaType" if value == "application/octet-stream" => {
            schema.format = "binary".into()
        }
        "title" => schema.title = string(),
        "description" => schema.description = string(),
        "nullable" | "x-nullable" => schema.nullable |= is_true(value),
        "readOnly" => schema.read_only = is_true(value),
        "writeOnly" => schema.write_only = is_true(value),
        "deprecated" | "x-deprecated" => schema.deprecated |= is_true(value),
        "default" if !value.is_null() => schema.default = Some(value.clone()),
        "example" | "x-example" if !value.is_null() => schema.example = Some(value.clone()),
        "examples" if schema.example.is_none() => schema.example = value.get(0).cloned(),
        "enum" => schema.values = value.as_array().cloned().unwrap_or_default(),
        "const" => schema.values = vec![value.clone()],
        "required" => schema.required.extend(texts(value)),
        _ if key.starts_with("x-") => {
            schema.extensions.insert(key.into(), value.clone());
        }
        _ => {}
    }
}

/// Reads the keyword `key` of `schema`, if it bounds the value.
fn read_limit(key: &str, schema: &Value, limits: &mut Limits) {
    let number = |key: &str| match &schema[key] {
        Value::Number(number) => Some(number.clone()),
        Value::String(text) => text.parse::<Number>().ok(),
        _ => None,
    };
    let count = || Some(number(key)?.as_f64().filter(|count| *count >= 0.0)? as u64);
    // 3.0 flags a bound as exclusive; 3.1 gives the bound under that key.
    let is_exclusive = |key: &str| number(key).is_some() || is_true(&schema[key]);
    match key {
        "minimum" | "exclusiveMinimum" => {
            limits.minimum = number("exclusiveMinimum").or_else(|| number("minimum"));
            limits.exclusive_minimum = is_exclusive("exclusiveMinimum");
        }
        "maximum" | "exclusiveMaximum" => {
            limits.maximum = number("exclusiveMaximum").or_else(|| number("maximum"));
            limits.exclusive_maximum = is_exclusive("exclusiveMaximum");
        }
        "minLength" => limits.min_length = count(),
        "maxLength" => limits.max_length = count(),
        "minItems" => limits.min_items = count(),
        "maxItems" => limits.max_items = count(),
        "uniqueItems" => limits.unique_items = is_true(&schema[key]),
        "pattern" => limits.pattern = text(&schema[key]),
        _ => {}
    }
}

fn allows_only_null(variant: &Node) -> bool {
    let schema = variant.resolve().map_or(variant.value, |it| it.value);
    texts(&schema["type"]) == ["null"]
        || schema.get("type").is_some_and(Value::is_null)
        || schema["enum"]
            .as_array()
            .is_some_and(|values| *values == [Value::Null])
        || (has_one_key(schema) && is_true(&schema["nullable"]))
}

/// The name of a component, of a whole file, or of a key at the top of a file of definitions.
fn component_name(node: &Node) -> Option<String> {
    let name = match node.place.pointer.rsplit_once('/') {
        None => Path::new(&node.place.source.name).file_stem()?.to_str()?,
        Some(("" | "/definitions" | "/components/schemas" | "/$defs", name)) => name,
        Some(_) => return None,
    };
    Some(unescape_key(name))
}
