//! The shape of one schema: what it says itself, its `allOf`, and its variants.

use std::collections::HashSet;
use std::rc::Rc;

use serde_json::Value;

use super::join::join;
use super::union::union;
use super::{Field, Form, Shape, Shapes, Source};
use crate::infer::vocabulary::IMMUTABLE_MARKS;
use crate::spec::{Additional, Discriminator, Schema, SchemaId, Schemas, Type};
use crate::words::ends_in;

pub fn shapes_of(schemas: &Schemas) -> Shapes<'_> {
    Shapes::new(schemas, |shapes, source| match source {
        Source::Schema(id) => compose(shapes, *id),
        Source::All(parts) => parts
            .iter()
            .fold(Shape::default(), |all, part| join(all, &shapes.get(part))),
        Source::Merged(parts) => {
            shapes.merge(&Vec::from_iter(parts.iter().map(|part| shapes.get(part))))
        }
    })
}

fn compose<'a>(shapes: &Shapes<'a>, id: SchemaId) -> Shape<'a> {
    let schema = &shapes.schemas[id];
    let own = own(id, schema);
    let variants = variants_of(schema);
    if schema.all_of.is_empty() && variants.is_empty() {
        return own;
    }
    let inherited = all_of(shapes, id);
    let variants = variants.into_iter().filter(|&variant| variant != id);
    let variants = variants.map(|variant| match &schema.discriminator {
        Some(discriminator) => tagged(shapes, variant, discriminator),
        None => shapes.schema(variant),
    });
    join(join(inherited, &union(shapes, variants.collect())), &own)
}

fn all_of<'a>(shapes: &Shapes<'a>, id: SchemaId) -> Shape<'a> {
    let parts = &shapes.schemas[id].all_of;
    let mut shape = Shape::default();
    for &part in parts {
        // A base that lists this schema among its variants gives it only the common fields.
        shape = if variants_of(&shapes.schemas[part]).contains(&id) {
            join(shape, &own(part, &shapes.schemas[part]))
        } else {
            join(shape, &shapes.schema(part))
        };
    }
    // With more fields than any of its parts, it is a new kind of object.
    let is_outgrown = |&part| shape.fields.len() > shapes.schemas[part].properties.len();
    if parts.len() > 1 && parts.iter().all(is_outgrown) {
        shape.origin = Some(id);
    }
    shape
}

/// A variant with its discriminator's value: the one that maps to it, or else its schema's
/// name.
fn tagged<'a>(
    shapes: &Shapes<'a>,
    variant: SchemaId,
    discriminator: &Discriminator,
) -> Rc<Shape<'a>> {
    let shape = shapes.schema(variant);
    let mut mapped = discriminator
        .mapping
        .iter()
        .filter(|(_, to)| *to == variant);
    let field = shape.field_at(&discriminator.property);
    let has_enum = field.is_some_and(|field| !shapes.of(field).values.is_empty());
    let tag = match (mapped.next(), mapped.next()) {
        (Some((tag, _)), None) => tag.as_str(),
        (None, _) if !has_enum && !shape.name.is_empty() => shape.name,
        _ => return shape,
    };
    Rc::new(Shape {
        tag: Some((discriminator.property.as_str().into(), tag.into())),
        ..(*shape).clone()
    })
}

/// `oneOf`, `anyOf`, or the subclasses that a discriminator names.
fn variants_of(schema: &Schema) -> Vec<SchemaId> {
    if !schema.one_of.is_empty() {
        return schema.one_of.clone();
    }
    if !schema.any_of.is_empty() {
        return schema.any_of.clone();
    }
    let mapping = schema.discriminator.iter().flat_map(|it| &it.mapping);
    let mut subclasses: Vec<_> = mapping.map(|(_, variant)| *variant).collect();
    subclasses.dedup();
    subclasses
}

/// What a schema says itself, leaving out what it is composed of.
fn own(id: SchemaId, schema: &Schema) -> Shape<'_> {
    let required: HashSet<_> = schema.required.iter().collect();
    let field = |(key, id): (&String, &SchemaId)| {
        Field::new(key, Source::Schema(*id), required.contains(key))
    };
    let undeclared = schema
        .required
        .iter()
        .filter(|name| !schema.properties.contains_key(*name));
    let element = match schema.additional {
        _ if schema.kind == Some(Type::Array) => schema.items,
        Additional::Schema(values) => Some(values),
        _ => None,
    };
    let mut limits = schema.limits.clone();
    limits.unique_items |= is_marked_as_set(schema);
    Shape {
        form: form(schema),
        origin: (!schema.properties.is_empty()).then_some(id),
        name: schema.name.as_deref().unwrap_or(&schema.title),
        description: &schema.description,
        format: &schema.format,
        nullable: schema.nullable,
        read_only: schema.read_only,
        write_only: schema.write_only,
        deprecated: is_deprecated(schema),
        marked_secret: is_marked(schema, "sensitive secret"),
        immutable: is_marked_as_immutable(schema),
        default: schema.default.as_ref(),
        example: schema.example.as_ref(),
        values: schema.values.iter().collect(),
        limits,
        fields: Rc::new(schema.properties.iter().map(field).collect()),
        required: undeclared.map(String::as_str).collect(),
        element: element.map(Source::Schema),
        ..Shape::default()
    }
}

fn form(schema: &Schema) -> Form {
    match schema.kind {
        None => Form::Any,
        Some(Type::String) if schema.format == "int-or-string" => Form::Mixed,
        Some(Type::String) => Form::String,
        Some(Type::Integer) => Form::Integer,
        Some(Type::Number) => Form::Number,
        Some(Type::Boolean) => Form::Bool,
        Some(Type::Array) => Form::Array,
        Some(Type::Object) => Form::Object,
    }
}

fn is_deprecated(schema: &Schema) -> bool {
    let mark = "deprecated:";
    let start = schema.description.get(..mark.len());
    schema.deprecated || start.is_some_and(|start| start.eq_ignore_ascii_case(mark))
}

fn is_marked_as_set(schema: &Schema) -> bool {
    let mut extensions = schema.extensions.iter();
    extensions.any(|(key, value)| key.ends_with("list-type") && value == "set")
}

/// By a flag, or by a list of the stages that may write it.
fn is_marked_as_immutable(schema: &Schema) -> bool {
    let mutability = schema
        .extensions
        .iter()
        .find(|(key, _)| key.ends_with("mutability"));
    let stages = mutability.and_then(|(_, stages)| stages.as_array());
    let is_written_by = |stage: &str| stages.is_some_and(|all| all.iter().any(|it| it == stage));
    is_marked(schema, IMMUTABLE_MARKS) || (is_written_by("create") && !is_written_by("update"))
}

/// Whether an extension, or a key inside one, ends in one of these words and is true.
fn is_marked(schema: &Schema, words: &str) -> bool {
    let extensions = &schema.extensions;
    let inner = extensions.values().filter_map(Value::as_object).flatten();
    let plain = |key: &str| key.to_ascii_lowercase().replace(['-', '_'], "");
    let mut entries = extensions.iter().chain(inner);
    entries.any(|(key, value)| *value == true && ends_in(&plain(key), words))
}
