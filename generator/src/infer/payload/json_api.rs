//! JSON:API's resource objects, whose attributes and relationships come to the top.

use std::rc::Rc;

use crate::infer::shape::{Field, Shape, Shapes};
use crate::infer::vocabulary::JSON_API_MEMBERS;
use crate::words::among;

pub fn is_resource_object(shapes: &Shapes, shape: &Shape, pointer: &str) -> bool {
    let has = |name| described(shapes, shape, name).is_some();
    (has("attributes") || has("relationships"))
        && (shape.field("type").is_some() || pointer == "/data")
        && shape
            .fields
            .iter()
            .all(|field| among(&field.name, JSON_API_MEMBERS))
}

/// Its id, its type as `resource_type`, its attributes, and the `data` of each relationship.
pub fn fields(shapes: &Shapes, shape: &Shape) -> Vec<Field> {
    let mut fields = Vec::from_iter(shape.field("id").cloned());
    if let Some(kind) = shape.field("type") {
        fields.push(Field {
            name: "resource_type".into(),
            required: true,
            ..kind.clone()
        });
    }
    match described(shapes, shape, "attributes") {
        Some(attributes) => fields.extend(shapes.all_inside(attributes)),
        None => fields.extend(shape.field("attributes").cloned()),
    }
    if let Some(relationships) = described(shapes, shape, "relationships") {
        for link in shapes.all_inside(relationships) {
            if let Some(data) = shapes.inside(&link, "data") {
                fields.push(Field {
                    name: Rc::clone(&link.name),
                    required: link.required && relationships.required,
                    ..data
                });
            }
        }
    }
    fields
}

/// The member of this name, if its fields are known.
fn described<'s>(shapes: &Shapes, shape: &'s Shape, name: &str) -> Option<&'s Field> {
    shape
        .field(name)
        .filter(|field| shapes.flat_of(field).is_record())
}
