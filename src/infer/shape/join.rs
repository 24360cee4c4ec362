//! What one schema says, and what two say together.

use super::{Field, Form, Shape, Source, combine};
use crate::spec::{Additional, Limits, Schema, SchemaId, Type};
use indexmap::IndexMap;
use serde_json::Value;
use std::rc::Rc;

/// What a schema says itself, leaving out what it is composed of.
pub(super) fn own(id: SchemaId, schema: &Schema) -> Shape<'_> {
    let required: std::collections::HashSet<_> = schema.required.iter().collect();
    let field = |(key, id): (&String, &SchemaId)| {
        Field::new(key, Source::Schema(*id), required.contains(key))
    };
    let map_values = match schema.additional {
        Additional::Schema(values) => Some(values),
        _ => None,
    };
    let mut limits = schema.limits.clone();
    limits.unique_items |= schema
        .extensions
        .iter()
        .any(|(key, value)| key.ends_with("list-type") && value == "set");
    let mutability = schema
        .extensions
        .iter()
        .find(|(key, _)| key.ends_with("mutability"));
    let mutability = mutability.and_then(|(_, stages)| stages.as_array());
    Shape {
        form: match schema.kind {
            None => Form::Any,
            Some(Type::String) if schema.format == "int-or-string" => Form::Mixed,
            Some(Type::String) => Form::String,
            Some(Type::Integer) => Form::Integer,
            Some(Type::Number) => Form::Number,
            Some(Type::Boolean) => Form::Bool,
            Some(Type::Array) => Form::Array,
            Some(Type::Object) => Form::Object,
        },
        origin: (!schema.properties.is_empty()).then_some(id),
        name: schema.name.as_deref().unwrap_or(&schema.title),
        description: &schema.description,
        format: &schema.format,
        nullable: schema.nullable,
        read_only: schema.read_only,
        write_only: schema.write_only,
        deprecated: schema.deprecated
            || schema
                .description
                .get(..11)
                .is_some_and(|start| start.eq_ignore_ascii_case("deprecated:")),
        marked_secret: is_marked(schema, &["sensitive", "secret"]),
        immutable: is_marked(schema, &["immutable", "forcenew", "createonly"])
            || mutability.is_some_and(|stages| {
                stages.contains(&"create".into()) && !stages.contains(&"update".into())
            }),
        default: schema.default.as_ref(),
        example: schema.example.as_ref(),
        values: schema.values.iter().collect(),
        limits,
        fields: Rc::new(schema.properties.iter().map(field).collect()),
        required: schema
            .required
            .iter()
            .filter(|name| !schema.properties.contains_key(*name))
            .map(String::as_str)
            .collect(),
        element: if schema.kind == Some(Type::Array) {
            schema.items
        } else {
            map_values
        }
        .map(Source::Schema),
        ..Shape::default()
    }
}

/// Whether an extension, or a key inside one, ends in one of these words and is true.
fn is_marked(schema: &Schema, words: &[&str]) -> bool {
    let inner = schema
        .extensions
        .values()
        .filter_map(Value::as_object)
        .flatten();
    schema
        .extensions
        .iter()
        .chain(inner)
        .filter(|(_, value)| **value == true)
        .any(|(key, _)| {
            let key = key.to_ascii_lowercase().replace(['-', '_'], "");
            words.iter().any(|word| key.ends_with(word))
        })
}

/// Both hold. Where they disagree, the more definite wins, and then the later.
pub(super) fn join<'a>(mut shape: Shape<'a>, later: &Shape<'a>) -> Shape<'a> {
    let text = |earlier: &'a str, later: &'a str| if later.is_empty() { earlier } else { later };
    let keeps_form = later.form == Form::Any
        || (later.is_vague() && shape.form != Form::Any)
        || (shape.is_record() && !later.is_record() && later.form != Form::Array);
    if !keeps_form && shape.form != later.form {
        (shape.form, shape.variants, shape.element) = (later.form, Vec::new(), None);
    }
    if !later.variants.is_empty() {
        shape.variants.clone_from(&later.variants);
    }
    if !later.values.is_empty() {
        shape.values.clone_from(&later.values);
    }
    if shape.fields.is_empty() && shape.required.is_empty() {
        shape.fields = Rc::clone(&later.fields);
    } else if !later.fields.is_empty() || !later.required.is_empty() {
        let mut fields: IndexMap<_, _> = shape
            .fields
            .iter()
            .map(|field| (Rc::clone(&field.field), field.clone()))
            .collect();
        for field in later.fields.iter() {
            let known = fields
                .entry(Rc::clone(&field.field))
                .or_insert_with(|| field.clone());
            known.required |= field.required;
            if known.source != field.source {
                known.source = Source::All([known.source.clone(), field.source.clone()].into());
            }
        }
        for name in shape.required.iter().chain(&later.required) {
            fields
                .get_mut(*name)
                .into_iter()
                .for_each(|field| field.required = true);
        }
        shape.fields = Rc::new(fields.into_values().collect());
    }
    shape.required.extend(&later.required);
    shape.required.sort_unstable();
    shape.required.dedup();
    let (old, new) = (shape.limits, later.limits.clone());
    Shape {
        origin: later.origin.or(shape.origin),
        name: text(shape.name, later.name),
        description: text(shape.description, later.description),
        format: text(shape.format, later.format),
        nullable: shape.nullable || later.nullable,
        read_only: shape.read_only || later.read_only,
        write_only: shape.write_only || later.write_only,
        deprecated: shape.deprecated || later.deprecated,
        marked_secret: shape.marked_secret || later.marked_secret,
        immutable: shape.immutable || later.immutable,
        clears_empty: shape.clears_empty || later.clears_empty,
        default: later.default.or(shape.default),
        example: later.example.or(shape.example),
        limits: Limits {
            exclusive_minimum: if new.minimum.is_some() {
                new.exclusive_minimum
            } else {
                old.exclusive_minimum
            },
            exclusive_maximum: if new.maximum.is_some() {
                new.exclusive_maximum
            } else {
                old.exclusive_maximum
            },
            minimum: new.minimum.or(old.minimum),
            maximum: new.maximum.or(old.maximum),
            min_length: new.min_length.or(old.min_length),
            max_length: new.max_length.or(old.max_length),
            min_items: new.min_items.or(old.min_items),
            max_items: new.max_items.or(old.max_items),
            unique_items: new.unique_items || old.unique_items,
            pattern: new.pattern.or(old.pattern),
        },
        element: combine(
            Source::All,
            shape
                .element
                .iter()
                .chain(&later.element)
                .cloned()
                .collect(),
        ),
        ..shape
    }
}
