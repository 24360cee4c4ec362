//! The object in a body, where an annotation marks its schema as an entity's.

use super::Payload;
use super::envelope::enter;
use crate::annotations::{Fact, names};
use crate::infer::shape::{Form, Shape, Shapes};

/// How many envelopes may lie around it.
const MAX_DEPTH: usize = 3;

/// The outermost object in `body` that is marked as `entity`. In a list it is the first element.
pub fn marked<'a>(shapes: &Shapes<'a>, body: &Payload<'a>, entity: &str) -> Option<Payload<'a>> {
    let is_marked =
        |it: &Shape| it.is_record() && it.all_stated(Fact::Entity).any(|mark| names(mark, entity));
    let mut level = vec![body.clone()];
    for _ in 0..=MAX_DEPTH {
        if let Some(found) = level.iter().find(|it| is_marked(&it.shape)) {
            return Some(found.clone());
        }
        let inside = |outer: &Payload<'a>| {
            let fields = outer
                .fields
                .iter()
                .filter(|it| !shapes.of(it).form.is_scalar());
            let entered = fields
                .map(|it| enter(shapes, outer, it))
                .map(|it| match it.shape.form {
                    Form::Array => it.first_element(shapes),
                    _ => it,
                });
            Vec::from_iter(entered)
        };
        // An envelope has few parts. An object with many is the thing itself, though it has no mark.
        level = Vec::from_iter(
            level
                .iter()
                .filter(|it| it.field("id").is_none() && it.fields.len() <= 6)
                .flat_map(inside),
        );
    }
    None
}
