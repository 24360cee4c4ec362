//! The shape of one schema: what it says itself, its `allOf`, and its variants.

use std::collections::HashSet;
use std::rc::Rc;

use super::join::join;
use super::union::union;
use super::{Alternative, Alternatives, Field, Form, Shape, Shapes, Source, marks};
use crate::spec::{Additional, Discriminator, Schema, SchemaId, Schemas, Type};
use crate::words::snake;

pub fn shapes_of(schemas: &Schemas) -> Shapes<'_> {
    Shapes::new(
        schemas,
        is_habitually_open(schemas),
        |shapes, source| match source {
            Source::Schema(id) => compose(shapes, *id),
            Source::All(parts) => parts
                .iter()
                .fold(Shape::default(), |all, part| join(all, &shapes.get(part))),
            Source::Fields(fields) => Shape {
                form: Form::Object,
                fields: fields.to_vec().into(),
                ..Shape::default()
            },
            Source::File => Shape {
                form: Form::String,
                format: "binary",
                ..Shape::default()
            },
            Source::Merged(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|part| shapes.get(part)));
                let listed = Alternatives {
                    all: parts.iter().cloned().map(Alternative::untagged).collect(),
                    ..Alternatives::default()
                };
                Shape {
                    alternatives: listed.simplified(),
                    ..shapes.merge(&parts)
                }
            }
        },
    )
}

fn compose<'a>(shapes: &Shapes<'a>, id: SchemaId) -> Shape<'a> {
    let schema = &shapes.schemas[id];
    let own = own(shapes, id);
    let variants = variants_of(schema);
    if schema.all_of.is_empty() && variants.is_empty() {
        return own;
    }
    let inherited = all_of(shapes, id);
    let variants = variants.into_iter().filter(|&variant| variant != id);
    let variants = variants.map(|variant| match &schema.discriminator {
        Some(discriminator) => tagged(shapes, variant, discriminator),
        None => Alternative::untagged(shapes.schema(variant)),
    });
    let listed = Alternatives {
        all: variants.collect(),
        are_exclusive: !schema.one_of.is_empty(),
        discriminator: schema.discriminator.as_ref().map(|it| snake(&it.property)),
        common: Vec::new(),
    };
    let variants = listed.all.iter().map(|it| Rc::clone(&it.shape));
    let mut union = union(shapes, variants.collect());
    union.alternatives = listed.simplified();
    join(join(inherited, &union), &own)
}

fn all_of<'a>(shapes: &Shapes<'a>, id: SchemaId) -> Shape<'a> {
    let parts = &shapes.schemas[id].all_of;
    let mut shape = Shape::default();
    for &part in parts {
        // A base that lists this schema among its variants gives it only the common fields.
        shape = if variants_of(&shapes.schemas[part]).contains(&id) {
            join(shape, &own(shapes, part))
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

/// A variant with its discriminator's values: those that map to it, or else its schema's name.
fn tagged<'a>(
    shapes: &Shapes<'a>,
    variant: SchemaId,
    discriminator: &Discriminator,
) -> Alternative<'a> {
    let mut shape = shapes.schema(variant);
    let mapped = discriminator.mapping.iter().filter(|it| it.1 == variant);
    let mut tags = Vec::from_iter(mapped.map(|(tag, _)| tag.clone()));
    let field = shape.field_at(&discriminator.property);
    let has_enum = field.is_some_and(|field| !shapes.of(field).values.is_empty());
    if tags.is_empty() && !has_enum && !shape.name.is_empty() {
        tags.push(shape.name.into());
    }
    if let [tag] = &tags[..] {
        let field = discriminator.property.as_str().into();
        Rc::make_mut(&mut shape).tag = Some((field, tag.as_str().into()));
    }
    Alternative { shape, tags }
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
fn own<'a>(shapes: &Shapes<'a>, id: SchemaId) -> Shape<'a> {
    let schema = &shapes.schemas[id];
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
    let is_open = match schema.additional {
        Additional::Any => !shapes.are_habitually_open,
        other => matches!(other, Additional::Schema(_)),
    };
    Shape {
        form: form(schema),
        origin: (!schema.properties.is_empty()).then_some(id),
        name: schema.name.as_deref().unwrap_or(&schema.title),
        title: &schema.title,
        description: &schema.description,
        has_shared_description: schema.name.is_some(),
        has_shared_fields: schema.name.is_some() && !schema.properties.is_empty(),
        format: &schema.format,
        nullable: schema.nullable,
        read_only: schema.read_only,
        write_only: schema.write_only,
        deprecated: is_deprecated(schema),
        marked_secret: marks::is_secret(schema),
        immutable: marks::is_immutable(schema),
        is_set: marks::is_set(schema),
        is_open,
        default: schema.default.as_ref(),
        example: schema.example.as_ref(),
        values: schema.values.iter().collect(),
        limits: schema.limits.clone(),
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

/// Whether nearly every object allows any further key, as some tools write unasked.
fn is_habitually_open(schemas: &Schemas) -> bool {
    let objects = || schemas.iter().filter(|it| !it.properties.is_empty());
    let open = objects()
        .filter(|it| it.additional == Additional::Any)
        .count();
    open >= 4 && open * 5 >= objects().count() * 4
}
