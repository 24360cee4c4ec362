//! The shape of one schema: what it says itself, its `allOf`, and its variants.

use std::collections::HashSet;
use std::rc::Rc;

use super::discriminator::{lineage, referred, tagged};
use super::join::{conditional_fields, extended, join};
use super::union::union;
use super::{Alternative, Alternatives, Field, Form, Shape, Shapes, Source, marks, untyped};
use crate::annotations::{self, Fact};
use crate::spec::{Additional, Schema, SchemaId, Schemas, Type};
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
            Source::Conditional(source) => (*shapes.get(source)).clone(),
            Source::Extended(parts) => {
                extended((*shapes.get(&parts[0])).clone(), &shapes.get(&parts[1]))
            }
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
    let has_subclasses = !unmapped_subclasses(schema).is_empty();
    if schema.all_of.is_empty() && variants_of(schema).is_empty() && !has_subclasses {
        return own(shapes, id);
    }
    let union = variants(shapes, id, has_subclasses);
    join(join(all_of(shapes, id), &union), &own(shapes, id))
}

/// The union of a schema's variants, and of its unmapped subclasses if those are wanted.
fn variants<'a>(shapes: &Shapes<'a>, id: SchemaId, with_subclasses: bool) -> Shape<'a> {
    let schema = &shapes.schemas[id];
    let ids = Vec::from_iter(variants_of(schema).into_iter().filter(|&it| it != id));
    let alternative = |variant, shape| match &schema.discriminator {
        Some(discriminator) => tagged(shapes, variant, shape, discriminator),
        None => Alternative::untagged(shape),
    };
    let mut listed = Alternatives {
        all: ids
            .iter()
            .map(|&it| alternative(it, shapes.schema(it)))
            .collect(),
        are_exclusive: !schema.one_of.is_empty(),
        discriminator: schema.discriminator.as_ref().map(|it| snake(&it.property)),
        common: Vec::new(),
    };
    let shapes_in =
        |all: &[Alternative<'a>]| Vec::from_iter(all.iter().map(|it| Rc::clone(&it.shape)));
    let is_inclusive = schema.one_of.is_empty() && schema.discriminator.is_none();
    let mut union = union(shapes, shapes_in(&listed.all), is_inclusive);
    if with_subclasses {
        let subclasses = unmapped_subclasses(schema).iter();
        let subclasses = subclasses.map(|&it| alternative(it, subclass(shapes, it).into()));
        listed.all.extend(subclasses);
        let more = shapes_in(&listed.all[ids.len()..]);
        // Subclasses that nothing lists make no choice, since the base alone is a value too.
        if !union.variants.is_empty() {
            union.variants.extend(more);
        } else if ids.is_empty() {
            union = conditional_fields(&more);
        } else {
            union = shapes.merge(&shapes_in(&listed.all));
        }
    }
    untyped::widen(shapes, &mut union, &ids);
    union.alternatives = listed.simplified();
    union
}

/// A subclass, without asking for the shape of its base, which is made from this one.
fn subclass<'a>(shapes: &Shapes<'a>, id: SchemaId) -> Shape<'a> {
    let parts = lineage(shapes.schemas, id).into_iter();
    parts.fold(Shape::default(), |mut shape, part| {
        let schema = &shapes.schemas[part];
        if schema.discriminator.is_none() && !variants_of(schema).is_empty() {
            shape = join(shape, &variants(shapes, part, false));
        }
        join(shape, &own(shapes, part))
    })
}

fn all_of<'a>(shapes: &Shapes<'a>, id: SchemaId) -> Shape<'a> {
    let parts = &shapes.schemas[id].all_of;
    let mut shape = Shape::default();
    for &part in parts {
        let base = &shapes.schemas[part];
        let listed = variants_of(base);
        // A base that has this schema among its variants gives it only the common fields.
        shape = if listed
            .iter()
            .any(|&it| referred(shapes.schemas, it).contains(&id))
        {
            join(shape, &own(shapes, part))
        } else if listed.is_empty() && unmapped_subclasses(base).contains(&id) {
            join(shape, &subclass(shapes, part))
        } else {
            join(shape, &shapes.schema(part))
        };
    }
    // With more fields than any of its parts, it is a new kind of object.
    let is_outgrown = |&part| shape.steady_fields().count() > shapes.schemas[part].properties.len();
    if parts.len() > 1 && parts.iter().all(is_outgrown) {
        shape.origin = Some(id);
    }
    shape
}

fn unmapped_subclasses(schema: &Schema) -> &[SchemaId] {
    (schema.discriminator.as_ref()).map_or(&[], |it| &it.subclasses)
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

/// What a schema says itself, with the fields that it has only in some cases.
fn own<'a>(shapes: &Shapes<'a>, id: SchemaId) -> Shape<'a> {
    let schema = &shapes.schemas[id];
    // Beside a `oneOf`, an `anyOf` is a second union.
    let second = schema.any_of.iter().filter(|_| !schema.one_of.is_empty());
    let cases = schema.conditional.iter().chain(second);
    match Vec::from_iter(cases.map(|&it| shapes.schema(it))) {
        cases if cases.is_empty() => stated(shapes, id),
        cases => join(stated(shapes, id), &conditional_fields(&cases)),
    }
}

/// What a schema says, leaving out what it is composed of.
fn stated<'a>(shapes: &Shapes<'a>, id: SchemaId) -> Shape<'a> {
    let schema = &shapes.schemas[id];
    let required: HashSet<_> = schema.required.iter().collect();
    let field = |(key, own): (&String, &SchemaId)| {
        let mut field = Field::new(key, Source::Schema(*own), required.contains(key));
        field.declared_in = Some(id);
        if let Some(name) = marks::name(schema, &field.name, &shapes.schemas[*own]) {
            field.name = name.into();
        }
        field
    };
    let states = |fact| annotations::stated(&schema.extensions, fact).is_some();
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
        write_only: schema.write_only || states(Fact::Unreturned) || states(Fact::NeverStored),
        deprecated: is_deprecated(schema),
        marked_secret: states(Fact::Sensitive)
            || states(Fact::NeverStored)
            || marks::is_secret(schema),
        immutable: states(Fact::Immutable) || marks::is_immutable(schema),
        is_set: states(Fact::Set) || schema.format == "set" || marks::is_set(schema),
        is_open: is_open || states(Fact::OpenObject),
        annotated: Vec::from_iter(annotations::has_marks(&schema.extensions).then_some(schema)),
        scalars: match states(Fact::NumberOrText) || schema.format == "int-or-string" {
            true => vec![Form::Integer, Form::String],
            false => Vec::new(),
        },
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
