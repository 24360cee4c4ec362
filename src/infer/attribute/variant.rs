//! The variants of a union: what identifies each, and what to call it.

use std::rc::Rc;

use serde_json::Value;

use super::traits::text;
use crate::infer::shape::{Form, Shape, Shapes};
use crate::words::snake;

/// The field and value that tell a variant from the others: the discriminator's, or a field with one allowed value.
pub fn tag<'a>(
    shapes: &Shapes<'a>,
    variant: &Shape<'a>,
    all: &[Rc<Shape<'a>>],
) -> Option<(Rc<str>, Value)> {
    let only_value = |shape: &Shape<'a>, key: &str| {
        let field = shape.fields.iter().find(|field| &*field.field == key)?;
        if let [value] = shapes.of(field).values[..] {
            Some(value)
        } else {
            None
        }
    };
    variant.tag.clone().or_else(|| {
        variant.fields.iter().find_map(|field| {
            let value = only_value(variant, &field.field)?;
            let alike = all
                .iter()
                .filter(|other| only_value(other, &field.field) == Some(value));
            (alike.count() == 1).then(|| (Rc::clone(&field.field), value.clone()))
        })
    })
}

/// Its tag, else its schema's name, else a field that only it has, else its form.
pub fn name<'a>(shapes: &Shapes<'a>, variant: &Shape<'a>, all: &[Rc<Shape<'a>>]) -> String {
    if let Some(tag) = tag(shapes, variant, all)
        .filter(|(_, value)| value.is_string())
        .and_then(|(_, value)| text(&value))
    {
        return snake(&tag);
    }
    if !variant.name.is_empty()
        && all
            .iter()
            .filter(|other| other.name == variant.name)
            .count()
            == 1
    {
        return distinctive(variant, all);
    }
    let own = variant.fields.iter().filter(|field| {
        all.iter()
            .filter(|other| other.field(&field.name).is_some())
            .count()
            == 1
    });
    if let Some(field) = own.min_by_key(|field| !field.required) {
        return field.name.to_string();
    }
    match variant.form {
        Form::String => "string",
        Form::Integer | Form::Number => "number",
        Form::Bool => "bool",
        Form::Array => "list",
        _ => "object",
    }
    .into()
}

/// A schema's name without the words that all the variants' names start or end with: `CardPayment` is `card`.
fn distinctive(variant: &Shape, all: &[Rc<Shape>]) -> String {
    let words = |shape: &Shape| -> Vec<String> {
        snake(shape.name.rsplit('.').next().unwrap_or(shape.name))
            .split('_')
            .map(str::to_owned)
            .collect()
    };
    let (own, others): (_, Vec<_>) = (
        words(variant),
        all.iter()
            .filter(|other| !other.name.is_empty())
            .map(|other| words(other))
            .collect(),
    );
    let spare = others
        .iter()
        .map(Vec::len)
        .min()
        .filter(|_| others.len() > 1)
        .map_or(0, |shortest| shortest - 1);
    let start = (0..spare)
        .take_while(|&at| others.iter().all(|other| other[at] == own[at]))
        .count();
    let end = (1..=spare - start)
        .take_while(|&back| {
            others
                .iter()
                .all(|other| other[other.len() - back] == own[own.len() - back])
        })
        .count();
    snake(&own[start..own.len() - end].join("_"))
}

/// The same variant in another operation's union: by name, else by its fields. Failing that, all of that union, merged.
pub fn counterpart<'a>(
    shapes: &Shapes<'a>,
    variant: &Shape<'a>,
    name: &str,
    union: &Rc<Shape<'a>>,
) -> Rc<Shape<'a>> {
    let named = union
        .variants
        .iter()
        .find(|other| self::name(shapes, other, &union.variants) == name);
    let has_all = |other: &&Rc<Shape>| {
        other.form == variant.form
            && variant
                .fields
                .iter()
                .all(|field| other.field(&field.name).is_some())
    };
    let same = named.or_else(|| {
        union
            .variants
            .iter()
            .filter(has_all)
            .min_by_key(|other| other.fields.len())
    });
    same.cloned()
        .unwrap_or_else(|| Rc::new(shapes.merge(std::slice::from_ref(union))))
}
