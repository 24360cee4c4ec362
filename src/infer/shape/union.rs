//! Reduces a union to the simplest form that holds its values.

use super::join::join;
use super::{Field, Form, Shape, Shapes, Source, combine};
use indexmap::IndexMap;
use std::rc::Rc;

/// A union with more variants is merged into one object.
const MAX_VARIANTS: usize = 64;

impl<'a> Shapes<'a> {
    pub(super) fn union(&self, listed: Vec<Rc<Shape<'a>>>) -> Shape<'a> {
        let (nullable, count) = (listed.iter().any(|variant| variant.nullable), listed.len());
        let mut variants = Vec::new();
        for variant in listed {
            if variant.fields.is_empty() && !variant.variants.is_empty() {
                variants.extend(variant.variants.iter().cloned());
            } else if variant.form != Form::Any
                && (variant.required.is_empty() || !variant.is_vague())
            {
                variants.push(variant);
            }
        }
        let is_empty_text =
            |variant: &Rc<Shape>| matches!(variant.values[..], [value] if value == "");
        let clears_empty = count > 1
            && variants.iter().any(is_empty_text)
            && variants.iter().any(|v| v.values.is_empty());
        variants.retain(|variant| !(clears_empty && is_empty_text(variant)));
        if variants.iter().any(|variant| variant.is_record()) {
            variants.retain(|variant| !variant.is_vague());
        }
        let same_fields = |a: &Shape, b: &Shape| {
            let same = |(a, b): (&Field, &Field)| {
                a.field == b.field
                    && (a.source == b.source
                        || self.of(a).form.is_scalar() && self.of(a).form == self.of(b).form)
            };
            a.form == b.form
                && a.fields.len() == b.fields.len()
                && a.fields.iter().zip(&*b.fields).all(same)
        };
        let is_choice = variants.len() <= MAX_VARIANTS
            && variants.iter().any(|variant| variant.is_record())
            && variants
                .windows(2)
                .any(|pair| !same_fields(&pair[0], &pair[1]))
            && self.one_or_many(&variants).is_none();
        let shape = if is_choice {
            let all_objects = variants.iter().all(|variant| variant.form == Form::Object);
            let origin = variants.iter().find_map(|variant| variant.origin);
            Shape {
                form: if all_objects {
                    Form::Object
                } else {
                    Form::Mixed
                },
                origin,
                variants,
                ..Shape::default()
            }
        } else {
            self.merge(&variants)
        };
        Shape {
            nullable: nullable || shape.nullable,
            clears_empty: clears_empty || shape.clears_empty,
            ..shape
        }
    }

    /// In "one, or a list of them", the list holds both.
    fn one_or_many(&self, variants: &[Rc<Shape<'a>>]) -> Option<Rc<Shape<'a>>> {
        let [a, b] = variants else { return None };
        let holds = |list: &Shape, one: &Shape| {
            let element = self.element(list);
            list.form == Form::Array && element.form == one.form && element.origin == one.origin
        };
        [(a, b), (b, a)]
            .into_iter()
            .find(|(list, one)| holds(list, one))
            .map(|(list, _)| Rc::clone(list))
    }

    /// One shape that holds the values of all of these, and of their variants.
    pub fn merge(&self, shapes: &[Rc<Shape<'a>>]) -> Shape<'a> {
        let flatten = |shape: &Rc<Shape<'a>>| {
            if shape.variants.is_empty() {
                return Rc::clone(shape);
            }
            let common = Shape {
                variants: Vec::new(),
                form: Form::Any,
                ..(**shape).clone()
            };
            let variants = shape.variants.iter().map(|variant| {
                Rc::new(Shape {
                    variants: Vec::new(),
                    ..(**variant).clone()
                })
            });
            let mut variants: Vec<_> = variants.collect();
            variants.extend(
                shape
                    .variants
                    .iter()
                    .flat_map(|variant| &variant.variants)
                    .take(MAX_VARIANTS)
                    .filter(|v| v.variants.is_empty())
                    .cloned(),
            );
            Rc::new(join(self.merge(&variants), &common))
        };
        let shapes: Vec<_> = shapes.iter().map(flatten).collect();
        let Some(first) = shapes.first() else {
            return Shape::default();
        };
        if let Some(list) = self
            .one_or_many(&shapes)
            .or_else(|| (shapes.len() == 1).then(|| Rc::clone(first)))
        {
            return (*list).clone();
        }
        let all = |test: fn(&Shape) -> bool| shapes.iter().all(|shape| test(shape));
        let any = |test: fn(&Shape) -> bool| shapes.iter().any(|shape| test(shape));
        // An id that the API may expand into its object is an id.
        let is_id = any(|shape| shape.form == Form::String)
            && all(|shape| shape.form == Form::String || shape.field("id").is_some());
        let form = match first.form {
            form if shapes.iter().all(|shape| shape.form == form) => form,
            _ if all(|shape| matches!(shape.form, Form::Integer | Form::Number)) => Form::Number,
            _ if is_id => Form::String,
            _ if all(|shape| shape.form.is_scalar()) => Form::Mixed,
            _ => Form::Any,
        };
        let mut merged = Shape {
            form,
            description: if form == Form::Object {
                ""
            } else {
                first.description
            },
            example: first.example.filter(|_| form == first.form),
            nullable: any(|shape| shape.nullable),
            read_only: all(|shape| shape.read_only),
            write_only: any(|shape| shape.write_only),
            marked_secret: any(|shape| shape.marked_secret || shape.format == "password"),
            ..Shape::default()
        };
        if all(|shape| !shape.values.is_empty()) {
            merged.values = shapes
                .iter()
                .flat_map(|shape| shape.values.iter().copied())
                .collect();
        }
        if matches!(form, Form::Array | Form::Object) {
            merged.origin = first.origin;
            merged.fields = Rc::new(merge_fields(&shapes));
            merged.element = combine(
                Source::Merged,
                shapes
                    .iter()
                    .filter_map(|shape| shape.element.clone())
                    .collect(),
            );
        }
        merged
    }
}

fn merge_fields(shapes: &[Rc<Shape>]) -> Vec<Field> {
    let mut by_key: IndexMap<&str, Vec<&Field>> = IndexMap::new();
    for field in shapes.iter().flat_map(|shape| shape.fields.iter()) {
        by_key.entry(&field.field).or_default().push(field);
    }
    let merge = |fields: Vec<&Field>| {
        let required = fields.len() == shapes.len() && fields.iter().all(|field| field.required);
        let source = combine(
            Source::Merged,
            fields.iter().map(|field| field.source.clone()).collect(),
        )?;
        Some(Field {
            source,
            required,
            ..fields[0].clone()
        })
    };
    by_key.into_values().filter_map(merge).collect()
}
