//! Variants that state no type or no fields. A union is typed by its other variants, and must still
//! take the values of these.

use super::{Form, Shape, Shapes};
use crate::spec::{Additional, Limits, Schema, SchemaId, Type};

/// How many schemas that only refer to another are looked through.
const MAX_WRAPPERS: usize = 8;

/// Lets `union` take what its `variants` allow and it does not.
pub(super) fn widen<'a>(shapes: &Shapes<'a>, union: &mut Shape<'a>, variants: &[SchemaId]) {
    let is_object = union.is_record() || !union.variants.is_empty();
    for schema in variants.iter().filter_map(|&id| untyped(shapes, id)) {
        let form = implied_form(schema);
        if union.form == Form::Any || (form == Form::Object && !is_object) {
            continue;
        }
        let is_alike = form.is_scalar() && form == union.form;
        // Beside one kind of object, a list of required keys speaks of the fields around the union.
        let only_requires = !schema.required.is_empty() && union.variants.is_empty();
        union.is_loose |= !is_alike && !only_requires;
        union.values.clear();
        union.limits = Limits::default();
        shapes.require_nothing(union);
    }
}

/// The schema that a variant comes down to, unless that says what its values are made of.
fn untyped<'a>(shapes: &Shapes<'a>, mut id: SchemaId) -> Option<&'a Schema> {
    for _ in 0..MAX_WRAPPERS {
        let schema = &shapes.schemas[id];
        let is_bare = matches!(schema.kind, None | Some(Type::Object))
            && schema.properties.is_empty()
            && schema.one_of.is_empty()
            && schema.any_of.is_empty()
            && matches!(schema.additional, Additional::Unstated | Additional::Any)
            // OpenAPI 3.0 has no other way to list null.
            && !schema.nullable;
        match schema.all_of[..] {
            [] if is_bare => return Some(schema),
            [inner] if is_bare => id = inner,
            _ => break,
        }
    }
    None
}

/// The form that its keywords apply to.
fn implied_form(schema: &Schema) -> Form {
    let limits = &schema.limits;
    let has_length = limits.min_length.or(limits.max_length).is_some();
    if schema.kind.is_some() || !schema.required.is_empty() {
        Form::Object
    } else if has_length || limits.pattern.is_some() || !schema.format.is_empty() {
        Form::String
    } else if limits.minimum.is_some() || limits.maximum.is_some() {
        Form::Number
    } else {
        Form::Any
    }
}
