//! What two schemas say together, as in `allOf`.

use std::rc::Rc;
use std::slice;

use indexmap::IndexMap;

use super::{Field, Form, Shape, Source};
use crate::spec::Limits;

/// Both hold. Where they disagree, the more definite wins, and then the later.
pub(super) fn join<'a>(mut shape: Shape<'a>, later: &Shape<'a>) -> Shape<'a> {
    // Only one union can be a choice. The other's fields stand beside it.
    if !later.variants.is_empty() && !is_narrowed(&shape, later) {
        let fields = conditional_fields(&shape.variants);
        shape.fields = join_fields(&shape, &fields);
    }
    if shape.form != later.form && !is_more_definite(&shape, later) {
        shape.form = later.form;
        shape.variants.clear();
        shape.element = None;
    }
    if !later.variants.is_empty() {
        shape.variants.clone_from(&later.variants);
    }
    // No value could be in two enums that have none in common, so the author means either.
    if shape.shares_a_value_with(later) {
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
    if !shape.variants.is_empty() && shape.fields.iter().any(Field::is_conditional) {
        let theirs = conditional_fields(&shape.variants);
        let is_theirs = |it: &Field| it.is_conditional() && theirs.field_at(&it.field).is_some();
        Rc::make_mut(&mut shape.fields).retain(|it| !is_theirs(it));
    }
    if !later.scalars.is_empty() || later.form.is_scalar() {
        shape.scalars.clone_from(&later.scalars);
    }
    shape.annotated.extend(&later.annotated);
    shape.required.extend(&later.required);
    shape.required.sort_unstable();
    shape.required.dedup();
    with_keywords_of(shape, later)
}

/// Of two texts or defaults the later counts, and of two flags either.
fn with_keywords_of<'a>(shape: Shape<'a>, later: &Shape<'a>) -> Shape<'a> {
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
        is_loose: later.is_loose || (shape.is_loose && !later.form.is_scalar()),
        default: later.default.or(shape.default),
        example: later.example.or(shape.example),
        limits: join_limits(shape.limits, &later.limits),
        element: Source::combine(Source::All, elements),
        ..shape
    }
}

/// The fields of these shapes and of their variants, as those of a value that may be any or none
/// of them.
pub(super) fn conditional_fields<'a>(shapes: &[Rc<Shape<'a>>]) -> Shape<'a> {
    let mut by_key: IndexMap<_, (&Field, Vec<_>)> = IndexMap::new();
    let mut all = Vec::from_iter(shapes);
    all.extend(shapes.iter().flat_map(|it| &it.variants));
    for field in all.into_iter().flat_map(|it| it.fields.iter()) {
        let (_, sources) = by_key.entry(&field.field).or_insert((field, Vec::new()));
        sources.push(field.source.clone());
    }
    let conditional = |(field, sources): (&Field, Vec<_>)| {
        let source = Source::combine(Source::Merged, sources.into_iter())?;
        Some(Field {
            source: Source::Conditional(source.into()),
            required: false,
            ..field.clone()
        })
    };
    Shape {
        fields: Rc::new(by_key.into_values().filter_map(conditional).collect()),
        ..Shape::default()
    }
}

/// `shape`, with the fields that `more` has inside it at any depth, and none of its constraints.
pub(super) fn extended<'a>(mut shape: Shape<'a>, more: &Rc<Shape<'a>>) -> Shape<'a> {
    if let (Some(own), Some(theirs)) = (&mut shape.element, &more.element) {
        *own = Source::Extended([own.clone(), theirs.clone()].into());
    }
    match shape.is_record() {
        true => join(shape, &conditional_fields(slice::from_ref(more))),
        false => shape,
    }
}

/// Whether the later union only lists some of the earlier one's variants again.
fn is_narrowed(shape: &Shape, later: &Shape) -> bool {
    let is_listed = |it: &Rc<Shape>| shape.variants.iter().any(|other| other.has_origin_of(it));
    later.variants.iter().all(is_listed)
}

/// What holds only in some cases may not narrow what always holds.
fn join_sources(earlier: &Source, later: &Source) -> Source {
    let both = [earlier.clone(), later.clone()];
    match (earlier, later) {
        (Source::Conditional(_), Source::Conditional(_)) => {
            Source::Conditional(Source::Merged(both.into()).into())
        }
        (_, Source::Conditional(_)) => Source::Extended(both.into()),
        (Source::Conditional(_), _) => Source::Extended([later.clone(), earlier.clone()].into()),
        _ => Source::All(both.into()),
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
            known.source = join_sources(&known.source, &field.source);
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
