//! Answers that hold their one object in a list: `[…]`, or `{"count": 1, "items": […]}`.

use super::Payload;
use super::envelope::enter;
use crate::infer::shape::{Field, Form, Shapes, shared};
use crate::infer::vocabulary::{ENVELOPES, METADATA, OBJECT_MARKS, PAGE_WORDS};
use crate::words::{among, has_word};

/// The first element of the list in `outer`, if that has the object's `known` fields and all else
/// in `outer` only speaks of the answer.
pub fn only_element<'a>(
    shapes: &Shapes<'a>,
    outer: &Payload<'a>,
    known: &[Field],
) -> Option<Payload<'a>> {
    let mut list = outer.clone();
    // Two levels allow for `{"data": {"items": […]}}`.
    for _ in 0..2 {
        if list.shape.form != Form::Array {
            list = enter(shapes, &list, holder(shapes, &list, known)?);
        }
    }
    let element = (list.shape.form == Form::Array).then(|| list.first_element(shapes))?;
    let common = shared(known, &element.fields);
    (common > 0 && common * 2 >= known.len().min(element.fields.len())).then_some(element)
}

fn holder<'p>(shapes: &Shapes, outer: &'p Payload, known: &[Field]) -> Option<&'p Field> {
    // With none of the object's fields and no key, its scalars can only speak of the answer.
    let is_bare = shared(known, &outer.fields) == 0
        && !outer.fields.iter().any(|it| among(&it.name, OBJECT_MARKS));
    let is_content = |field: &&Field| {
        let form = shapes.flat_of(field).form;
        let is_about_answer = has_word(&field.name, PAGE_WORDS) || (is_bare && form.is_scalar());
        !among(&field.name, METADATA) && (form == Form::Array || !is_about_answer)
    };
    let [only] = Vec::from_iter(outer.fields.iter().filter(is_content))[..] else {
        return None;
    };
    let is_written = known.iter().any(|it| it.name == only.name);
    let is_wrapper = shapes.flat_of(only).form == Form::Array || among(&only.name, ENVELOPES);
    (is_wrapper && !is_written && !among(&only.name, OBJECT_MARKS)).then_some(only)
}
