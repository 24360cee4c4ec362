//! Decides a schema's type, from `type` however it is spelled or else from its other keywords.

use serde_json::Value;

use super::normaliser::{ANY_VALUE, Normaliser};
use crate::spec::node::{Node, text, texts};
use crate::spec::{Additional, Schema, Type};

/// Gives its type to a schema whose other keywords have been read.
pub(super) fn decide_type<'a>(
    normaliser: &mut Normaliser<'a>,
    node: &Node<'a>,
    schema: &mut Schema,
) {
    let kinds = stated_types(normaliser, node, schema);
    match kinds[..] {
        [] => schema.kind = implied_type(schema),
        [kind] => schema.kind = Some(kind),
        _ if schema.any_of.is_empty() && schema.one_of.is_empty() => {
            split_by_type(normaliser, schema, &kinds);
        }
        _ => {}
    }
    // Unquoted YAML turns the members of a string's enum into numbers and booleans.
    if schema.kind == Some(Type::String) {
        for value in schema.values.iter_mut().chain(&mut schema.default) {
            if !value.is_string()
                && let Some(text) = text(value)
            {
                *value = text.into();
            }
        }
    }
}

/// The types under `type`. `null` and `file` also say something else of the schema.
fn stated_types<'a>(
    normaliser: &mut Normaliser<'a>,
    node: &Node<'a>,
    schema: &mut Schema,
) -> Vec<Type> {
    let stated = &node.value["type"];
    schema.nullable |= stated
        .as_array()
        .is_some_and(|all| all.contains(&Value::Null));
    let mut kinds = Vec::new();
    for name in texts(stated) {
        let word = name.to_ascii_lowercase();
        schema.nullable |= word == "null";
        if word == "file" {
            schema.format = "binary".into();
        }
        match named_type(&word) {
            Some(kind) if !kinds.contains(&kind) => kinds.push(kind),
            None if !matches!(word.as_str(), "null" | "any" | "") => {
                let at = node.get("type").unwrap_or_else(|| node.clone());
                let flaw = at.flaw(format!("`{name}` is not a type"));
                normaliser.complain("invalid-type", flaw, ANY_VALUE);
            }
            _ => {}
        }
    }
    kinds
}

/// Makes a schema of several types a union with one variant for each.
fn split_by_type(normaliser: &mut Normaliser, schema: &mut Schema, kinds: &[Type]) {
    let variant = |&kind| {
        normaliser.add_schema(Schema {
            kind: Some(kind),
            name: None,
            ..schema.clone()
        })
    };
    schema.any_of = kinds.iter().map(variant).collect();
    schema.properties.clear();
    schema.items = None;
    schema.additional = Additional::Unstated;
}

fn named_type(word: &str) -> Option<Type> {
    Some(match word {
        "string" | "str" | "text" | "date" | "datetime" | "date-time" | "uuid" | "file" => {
            Type::String
        }
        "integer" | "int" | "long" | "int32" | "int64" => Type::Integer,
        "number" | "float" | "double" | "decimal" => Type::Number,
        "boolean" | "bool" => Type::Boolean,
        "array" | "list" => Type::Array,
        "object" | "map" | "dict" => Type::Object,
        _ => return None,
    })
}

fn implied_type(schema: &Schema) -> Option<Type> {
    let all = |test: fn(&Value) -> bool| schema.values.iter().all(test);
    if !schema.properties.is_empty() || matches!(schema.additional, Additional::Schema(_)) {
        Some(Type::Object)
    } else if schema.items.is_some() {
        Some(Type::Array)
    } else if schema.values.is_empty() {
        None
    } else if all(Value::is_string) {
        Some(Type::String)
    } else if all(Value::is_boolean) {
        Some(Type::Boolean)
    } else if all(Value::is_i64) {
        Some(Type::Integer)
    } else {
        all(Value::is_number).then_some(Type::Number)
    }
}
