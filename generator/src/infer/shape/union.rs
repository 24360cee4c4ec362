//! Reduces a union to the simplest form that holds its values.

use std::rc::Rc;

use super::merge::MAX_VARIANTS;
use super::{Field, Form, Shape, Shapes};

/// `is_inclusive` is for `anyOf`, under which a value may fit several variants.
pub(super) fn union<'a>(
    shapes: &Shapes<'a>,
    listed: Vec<Rc<Shape<'a>>>,
    is_inclusive: bool,
) -> Shape<'a> {
    let nullable = listed.iter().any(|variant| variant.nullable);
    let has_several = listed.len() > 1;
    let mut variants = meaningful(listed);
    let clears_empty = has_several
        && variants.iter().any(|it| is_empty_text(it))
        && variants.iter().any(|it| it.values.is_empty());
    if clears_empty {
        variants.retain(|variant| !is_empty_text(variant));
    }
    if variants.iter().any(|variant| variant.is_record()) {
        variants.retain(|variant| !variant.is_vague());
    }
    let mut shape = if is_choice(shapes, &variants) {
        for variant in variants.iter_mut().filter(|_| is_inclusive) {
            Rc::make_mut(variant).is_inclusive = true;
        }
        choice(variants)
    } else {
        shapes.merge(&variants)
    };
    shape.nullable |= nullable;
    shape.clears_empty |= clears_empty;
    shape
}

/// Whether users have to pick a variant, since there are objects and their fields differ.
fn is_choice<'a>(shapes: &Shapes<'a>, variants: &[Rc<Shape<'a>>]) -> bool {
    variants.len() <= MAX_VARIANTS
        && variants.iter().any(|variant| variant.is_record())
        && variants
            .windows(2)
            .any(|pair| !have_same_fields(shapes, &pair[0], &pair[1]))
        && shapes.one_or_many(variants).is_none()
}

fn have_same_fields(shapes: &Shapes, a: &Shape, b: &Shape) -> bool {
    let is_same_scalar = |a: &Field, b: &Field| {
        let form = shapes.of(a).form;
        form.is_scalar() && form == shapes.of(b).form
    };
    let is_same = |(a, b): (&Field, &Field)| {
        a.field == b.field && (a.source == b.source || is_same_scalar(a, b))
    };
    a.form == b.form
        && a.steady_fields().count() == b.steady_fields().count()
        && a.steady_fields().zip(b.steady_fields()).all(is_same)
}

/// The variants with plain unions among them spread out, less those that describe no value.
fn meaningful(listed: Vec<Rc<Shape<'_>>>) -> Vec<Rc<Shape<'_>>> {
    let mut variants = Vec::new();
    for variant in listed {
        let only_requires = variant.is_vague() && !variant.required.is_empty();
        if variant.fields.is_empty() && !variant.variants.is_empty() {
            variants.extend(variant.variants.iter().cloned());
        } else if variant.form != Form::Any && !only_requires {
            variants.push(variant);
        }
    }
    variants
}

fn is_empty_text(variant: &Shape) -> bool {
    variant.only_value().is_some_and(|value| value == "")
}

fn choice(variants: Vec<Rc<Shape<'_>>>) -> Shape<'_> {
    let are_objects = variants.iter().all(|variant| variant.form == Form::Object);
    Shape {
        form: if are_objects {
            Form::Object
        } else {
            Form::Mixed
        },
        origin: variants.iter().find_map(|variant| variant.origin),
        variants,
        ..Shape::default()
    }
}
