//! The variants of a union: what identifies each, and what to call it.

use std::rc::Rc;

use serde_json::Value;

use super::traits::text;
use crate::infer::shape::{Form, Shape, Shapes};
use crate::infer::words::snake;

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
        return snake(variant.name.rsplit('.').next().unwrap_or(variant.name));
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

/// The same variant in another operation's union; or all of that union, merged, where it has no such variant.
pub fn counterpart<'a>(shapes: &Shapes<'a>, name: &str, union: &Rc<Shape<'a>>) -> Rc<Shape<'a>> {
    let same = union
        .variants
        .iter()
        .find(|variant| self::name(shapes, variant, &union.variants) == name);
    same.cloned()
        .unwrap_or_else(|| Rc::new(shapes.merge(std::slice::from_ref(union))))
}
