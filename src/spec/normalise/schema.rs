//! Reads one schema of any dialect into the arena.

use serde_json::{Number, Value};

use super::Normaliser;
use crate::spec::node::{MAX_HOPS, Node, is_true, text, texts};
use crate::spec::{Additional, Discriminator, Limits, Schema, SchemaId, Type};

impl<'a> Normaliser<'a> {
    /// The index of the schema at a node. A flawed schema allows any value.
    pub(super) fn schema(&mut self, start: &Node<'a>) -> SchemaId {
        let mut node = start.clone();
        for _ in 0..MAX_HOPS {
            let is_alone = node
                .value
                .as_object()
                .is_some_and(|entries| entries.len() == 1);
            let Some(reference) = node.reference().filter(|_| is_alone) else {
                let key = std::ptr::from_ref(node.value);
                if let Some(&id) = self.seen.get(&key) {
                    return id;
                }
                let id = self.add_schema(Schema::default());
                self.seen.insert(key, id);
                self.pending.push((id, node));
                return id;
            };
            match node.follow(reference) {
                Ok(target) => node = target,
                Err(flaw) => return self.any_value("broken-ref", flaw),
            }
        }
        self.any_value("broken-ref", start.flaw("`$ref` leads round in a loop"))
    }

    fn any_value(&mut self, kind: &'static str, flaw: crate::spec::node::Flaw) -> SchemaId {
        self.complain(kind, flaw, "any value is allowed there");
        self.add_schema(Schema::default())
    }

    pub(super) fn read_schema(&mut self, node: &Node<'a>) -> Schema {
        let mut schema = Schema {
            name: component_name(node),
            place: Some(node.place.clone()),
            ..Schema::default()
        };
        let Some(entries) = node.value.as_object() else {
            if !node.value.is_boolean() && !node.value.is_null() {
                self.complain(
                    "invalid-schema",
                    node.flaw("a schema must be an object"),
                    "any value is allowed there",
                );
            }
            return schema;
        };
        let mut types = Vec::new();
        for (key, value) in entries {
            let string = || text(value).unwrap_or_default();
            match key.as_str() {
                "$ref" if value.is_string() => schema.all_of.push(match node.follow(&string()) {
                    Ok(target) => self.schema(&target),
                    Err(flaw) => self.any_value("broken-ref", flaw),
                }),
                "type"
                    if value.is_array()
                        && value
                            .as_array()
                            .is_some_and(|all| all.contains(&Value::Null)) =>
                {
                    (types, schema.nullable) = (texts(value), true);
                }
                "type" => types = texts(value),
                "format" => schema.format = string(),
                "contentMediaType" if string() == "application/octet-stream" => {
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
                "properties" => self.read_properties(node, &mut schema),
                "additionalProperties" | "unevaluatedProperties"
                    if schema.additional == Additional::Unstated =>
                {
                    schema.additional = match node.get(key) {
                        None => Additional::Unstated,
                        Some(_) if value.as_object().is_some_and(|entries| entries.is_empty()) => {
                            Additional::Any
                        }
                        Some(values) if value.is_object() => {
                            Additional::Schema(self.schema(&values))
                        }
                        Some(_) if is_true(value) => Additional::Any,
                        Some(_) => Additional::Forbidden,
                    }
                }
                "items" if value.is_object() => {
                    schema.items = node.get(key).map(|items| self.schema(&items))
                }
                "allOf" => schema
                    .all_of
                    .extend(node.elements_of(key).iter().map(|part| self.schema(part))),
                "oneOf" => schema.one_of = self.read_variants(node, key, &mut schema.nullable),
                "anyOf" => schema.any_of = self.read_variants(node, key, &mut schema.nullable),
                "discriminator" => schema.discriminator = self.read_discriminator(node, value),
                _ if key.starts_with("x-") => {
                    drop(schema.extensions.insert(key.clone(), value.clone()))
                }
                _ => {}
            }
        }
        if let [(_, values)] = &node.entries_of("patternProperties")[..] {
            schema.additional = Additional::Schema(self.schema(values));
        }
        schema.nullable |= schema.values.contains(&Value::Null);
        schema.values.retain(|value| !value.is_null());
        schema.limits = limits(node.value);
        self.settle_type(node, &types, &mut schema);
        schema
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
        let is_null = |variant: &Node| {
            let value = variant
                .resolve()
                .map_or(variant.value, |target| target.value);
            let only_null = |key| {
                value[key]
                    .as_array()
                    .is_some_and(|all| all.len() == 1 && all[0].is_null())
            };
            let is_bare = value.as_object().is_some_and(|entries| entries.len() == 1);
            texts(&value["type"]) == ["null"]
                || value.get("type").is_some_and(Value::is_null)
                || only_null("enum")
                || (is_bare && is_true(&value["nullable"]))
        };
        let (nulls, variants): (Vec<_>, Vec<_>) =
            node.elements_of(key).into_iter().partition(is_null);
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
            let target = target.as_str().unwrap_or_default();
            if let Ok(target) = node
                .follow(target)
                .or_else(|_| node.follow(&format!("#/components/schemas/{target}")))
            {
                mapping.push((tag.clone(), self.schema(&target)));
            }
        }
        Some(Discriminator { property, mapping })
    }

    fn settle_type(&mut self, node: &Node<'a>, names: &[String], schema: &mut Schema) {
        let mut kinds = Vec::new();
        for name in names {
            let kind = match name.to_ascii_lowercase().as_str() {
                "string" | "str" | "text" | "date" | "datetime" | "date-time" | "uuid" => {
                    Type::String
                }
                "integer" | "int" | "long" | "int32" | "int64" => Type::Integer,
                "number" | "float" | "double" | "decimal" => Type::Number,
                "boolean" | "bool" => Type::Boolean,
                "array" | "list" => Type::Array,
                "object" | "map" | "dict" => Type::Object,
                "file" => {
                    schema.format = "binary".into();
                    Type::String
                }
                "null" => {
                    schema.nullable = true;
                    continue;
                }
                "any" | "" => continue,
                _ => {
                    let flaw = node
                        .get("type")
                        .as_ref()
                        .unwrap_or(node)
                        .flaw(format!("`{name}` is not a type"));
                    self.complain("unknown-type", flaw, "any value is allowed there");
                    continue;
                }
            };
            if !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
        match kinds[..] {
            [] => schema.kind = implied_type(schema),
            [kind] => schema.kind = Some(kind),
            _ if schema.any_of.is_empty() && schema.one_of.is_empty() => {
                let variant = |kind| Schema {
                    kind: Some(kind),
                    name: None,
                    ..schema.clone()
                };
                let variants: Vec<_> = kinds.into_iter().map(variant).collect();
                schema.any_of = variants
                    .into_iter()
                    .map(|variant| self.add_schema(variant))
                    .collect();
                (schema.properties, schema.items, schema.additional) = Default::default();
            }
            _ => {}
        }
        // Unquoted YAML turns the members of a string's enum into numbers and booleans.
        if schema.kind == Some(Type::String) {
            for value in schema
                .values
                .iter_mut()
                .chain(&mut schema.default)
                .filter(|value| !value.is_string())
            {
                *value = text(value).map_or_else(|| value.clone(), Value::String);
            }
        }
    }
}

fn implied_type(schema: &Schema) -> Option<Type> {
    let all =
        |test: fn(&Value) -> bool| !schema.values.is_empty() && schema.values.iter().all(test);
    if !schema.properties.is_empty() || matches!(schema.additional, Additional::Schema(_)) {
        Some(Type::Object)
    } else if schema.items.is_some() {
        Some(Type::Array)
    } else {
        let kinds = [
            (all(Value::is_string), Type::String),
            (all(Value::is_boolean), Type::Boolean),
            (all(Value::is_i64), Type::Integer),
            (all(Value::is_number), Type::Number),
        ];
        kinds
            .into_iter()
            .find_map(|(fits, kind)| fits.then_some(kind))
    }
}

fn limits(schema: &Value) -> Limits {
    let number = |key: &str| match &schema[key] {
        Value::Number(number) => Some(number.clone()),
        Value::String(text) => text.parse::<Number>().ok(),
        _ => None,
    };
    let count = |key| {
        number(key)?
            .as_f64()
            .filter(|count| *count >= 0.0)
            .map(|count| count as u64)
    };
    // 3.0 flags a bound as exclusive; 3.1 gives the bound under that key.
    let exclusive = |key: &str| number(key).is_some() || is_true(&schema[key]);
    Limits {
        minimum: number("exclusiveMinimum").or_else(|| number("minimum")),
        maximum: number("exclusiveMaximum").or_else(|| number("maximum")),
        exclusive_minimum: exclusive("exclusiveMinimum"),
        exclusive_maximum: exclusive("exclusiveMaximum"),
        min_length: count("minLength"),
        max_length: count("maxLength"),
        min_items: count("minItems"),
        max_items: count("maxItems"),
        unique_items: is_true(&schema["uniqueItems"]),
        pattern: text(&schema["pattern"]),
    }
}

/// The name of a component, of a whole file, or of a key at the top of a file of definitions.
fn component_name(node: &Node) -> Option<String> {
    let name = match node.place.pointer.rsplit_once('/') {
        None => std::path::Path::new(&node.place.source.name)
            .file_stem()?
            .to_str()?,
        Some(("" | "/definitions" | "/components/schemas" | "/$defs", name)) => name,
        Some(_) => return None,
    };
    Some(name.replace("~1", "/").replace("~0", "~"))
}
