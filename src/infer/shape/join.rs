//! What two schemas say together, as in `allOf`.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{Field, Form, Shape, Source};
use crate::spec::Limits;

/// Both hold. Where they disagree, the more definite wins, and then the later.
pub(super) fn join<'a>(mut shape: Shape<'a>, later: &Shape<'a>) -> Shape<'a> {
    if shape.form != later.form && !is_more_definite(&shape, later) {
        shape.form = later.form;
        shape.variants.clear();
        shape.element = None;
    }
    if !later.variants.is_empty() {
        shape.variants.clone_from(&later.variants);
    }
    // No value could be in two enums that have none in common, so the author means either.
    if later.values.iter().any(|it| shape.values.contains(it)) {
        shape.values.clear();
    }
    shape.values.extend(&later.values);
    shape.alternatives = match (&shape.alternatives, &later.alternatives) {
        (_, Some(union)) => Some(union.beside(&shape.fields)),
        (union, None) => union.as_ref().map(|it| it.beside(&later.fields)),
    };
    if !later.description.is_empty() {
        shape.has_shared_description = later.has_shared_description;
    }
    shape.fields = join_fields(&shape, later);
    shape.required.extend(&later.required);
    shape.required.sort_unstable();
    shape.required.dedup();
    let text = |earlier: &'a str, later: &'a str| if later.is_empty() { earlier } else { later };
    let elements = shape.element.iter().chain(&later.element).cloned();
    Shape {
        origin: later.origin.or(shape.origin),
        name: text(shape.name, later.name),
        title: text(shape.title, later.title),
        has_shared_fields: shape.has_shared_fields || later.has_shared_fields,
        is_set: shape.is_set || later.is_set,
        is_open: shape.is_open || later.is_open,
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
        limits: join_limits(shape.limits, &later.limits),
        element: Source::combine(Source::All, elements),
        ..shape
    }
}

fn is_more_definite(shape: &Shape, later: &Shape) -> bool {
    later.form == Form::Any
        || (later.is_vague() && shape.form != Form::Any)
        || (shape.is_record() && !later.is_record() && later.form != Form::Array)
}

/// The fields of both. One is required if either says so, even the one that does not declare it.
fn join_fields(shape: &Shape, later: &Shape) -> Rc<Vec<Field>> {
    if shape.fields.is_empty() && shape.required.is_empty() {
        return Rc::clone(&later.fields);
    }
    if later.fields.is_empty() && later.required.is_empty() {
        return Rc::clone(&shape.fields);
    }
    let by_key = |field: &Field| (Rc::clone(&field.field), field.clone());
    let mut fields: IndexMap<_, _> = shape.fields.iter().map(by_key).collect();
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
        if let Some(field) = fields.get_mut(*name) {
            field.required = true;
        }
    }
    Rc::new(fields.into_values().collect())
}

fn join_limits(old: Limits, new: &Limits) -> Limits {
    let new = new.clone();
    // Whether a bound is exclusive goes with the bound.
    let lower = if new.minimum.is_some() { &new } else { &old };
    let upper = if new.maximum.is_some() { &new } else { &old };
    Limits {
        exclusive_minimum: lower.exclusive_minimum,
        exclusive_maximum: upper.exclusive_maximum,
        minimum: new.minimum.or(old.minimum),
        maximum: new.maximum.or(old.maximum),
        min_length: new.min_length.or(old.min_length),
        max_length: new.max_length.or(old.max_length),
        min_items: new.min_items.or(old.min_items),
        max_items: new.max_items.or(old.max_items),
        unique_items: new.unique_items || old.unique_items,
        pattern: new.pattern.or(old.pattern),
    }
}
