//! The variants of a union: what identifies each, and what to call it.

use std::collections::HashSet;
use std::rc::Rc;

use serde_json::Value;

use crate::infer::shape::{Field, Form, Shape, Shapes};
use crate::words::snake;

/// The field and value that tell a variant from the others: the discriminator's, or a field with
/// one allowed value.
pub fn tag(shapes: &Shapes, variant: &Shape, all: &[Rc<Shape>]) -> Option<(Rc<str>, Value)> {
    if variant.tag.is_some() {
        return variant.tag.clone();
    }
    let only_value = |shape: &Shape, key: &str| shapes.of(shape.field_at(key)?).only_value();
    variant.steady_fields().find_map(|field| {
        let value = only_value(variant, &field.field)?;
        is_unique(all, |it| only_value(it, &field.field) == Some(value))
            .then(|| (Rc::clone(&field.field), value.clone()))
    })
}

/// The fields that tell a union's variants apart.
pub fn tag_fields(shapes: &Shapes, union: &Shape) -> HashSet<Rc<str>> {
    let tags = union
        .variants
        .iter()
        .filter_map(|it| tag(shapes, it, &union.variants));
    tags.map(|(field, _)| field).collect()
}

/// Whether a value may be this variant and another at once.
pub fn combines(shapes: &Shapes, variant: &Rc<Shape>, all: &[Rc<Shape>]) -> bool {
    let is_open = |it: &Shape| it.is_inclusive && it.is_record();
    let agrees = |other: &Rc<Shape>, field: &Field| {
        let Some(theirs) = other.field_at(&field.field) else {
            return true;
        };
        let [own, theirs] = [field, theirs].map(|it| shapes.of(it));
        own.shares_a_value_with(&theirs) || own.values.is_empty() || theirs.values.is_empty()
    };
    let mut others = all
        .iter()
        .filter(|it| !Rc::ptr_eq(it, variant) && is_open(it));
    let tag = tag(shapes, variant, all).map(|it| it.0);
    let binding = variant
        .fields
        .iter()
        .filter(|it| it.required || Some(&it.field) == tag.as_ref());
    is_open(variant) && others.any(|other| binding.clone().all(|it| agrees(other, it)))
}

/// Its tag, else its schema's name, else a field that only it has, else its form.
pub fn name(shapes: &Shapes, variant: &Shape, all: &[Rc<Shape>]) -> String {
    if let Some((_, Value::String(tag))) = tag(shapes, variant, all) {
        return snake(&tag);
    }
    if !variant.name.is_empty() && is_unique(all, |it| it.name == variant.name) {
        return distinctive(variant, all);
    }
    let own = variant
        .steady_fields()
        .filter(|field| is_unique(all, |it| it.steady_fields().any(|it| it.name == field.name)));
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

/// A schema's name without the words that all the variants' names start or end with: `CardPayment`
/// is `card`.
fn distinctive(variant: &Shape, all: &[Rc<Shape>]) -> String {
    let words = |shape: &Shape| -> Vec<String> {
        snake(shape.name.rsplit('.').next().unwrap_or(shape.name))
            .split('_')
            .map(str::to_owned)
            .collect()
    };
    let own = words(variant);
    let named = all.iter().filter(|other| !other.name.is_empty());
    let names: Vec<_> = named.map(|other| words(other)).collect();
    // Each name keeps a word at least.
    let spare = match names.iter().map(Vec::len).min() {
        Some(shortest) if names.len() > 1 => shortest - 1,
        _ => 0,
    };
    let agree_at = |&at: &usize| names.iter().all(|it| it[at] == own[at]);
    let agree_from_end = |&back: &usize| {
        names
            .iter()
            .all(|it| it[it.len() - back] == own[own.len() - back])
    };
    let start = (0..spare).take_while(agree_at).count();
    let end = (1..=spare - start).take_while(agree_from_end).count();
    snake(&own[start..own.len() - end].join("_"))
}

/// The same variant in another operation's union: by tag, else by name, else by its fields. Failing that, all of
/// that union, merged.
pub fn counterpart<'a>(
    shapes: &Shapes<'a>,
    variant: &Shape<'a>,
    (own_tag, name): (Option<(Rc<str>, Value)>, &str),
    union: &Rc<Shape<'a>>,
) -> Rc<Shape<'a>> {
    let others = &union.variants;
    let is_named = |other: &&Rc<Shape<'a>>| self::name(shapes, other, others) == name;
    let has_all = |other: &&Rc<Shape>| {
        let has = |field: &Field| other.field(&field.name).is_some();
        other.form == variant.form && variant.fields.iter().all(has)
    };
    let alike = others.iter().filter(has_all);
    let closest = || alike.min_by_key(|it| it.fields.len());
    let has_tag =
        |other: &&Rc<Shape<'a>>| own_tag.is_some() && tag(shapes, other, others) == own_tag;
    let named = || others.iter().find(is_named);
    let found = others.iter().find(has_tag).or_else(named).or_else(closest);
    found.cloned().unwrap_or_else(|| shapes.flatten(union))
}

/// Whether just one variant passes the test.
fn is_unique<'a>(all: &[Rc<Shape<'a>>], test: impl Fn(&Shape<'a>) -> bool) -> bool {
    all.iter().filter(|variant| test(variant)).count() == 1
}
