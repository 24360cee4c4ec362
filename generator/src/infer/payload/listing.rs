//! Whether an answer is a list, and where its array lies.

use std::rc::Rc;

use super::Payload;
use super::answer::answer;
use super::envelope::enter;
use crate::annotations;
use crate::infer::context::Context;
use crate::infer::shape::{Field, Form, Shape, Shapes};
use crate::infer::vocabulary::{ENVELOPES, METADATA, PAGE_HOLDERS, PAGE_WORDS};
use crate::spec::{Method, Operation};
use crate::words::{among, fold, has_word, singular};

/// The array in a list's answer.
#[derive(Clone, Debug, Default)]
pub struct Listing<'a> {
    /// The pointer to the array.
    pub items: String,
    pub element: Payload<'a>,
    /// The whole answer.
    pub whole: Rc<Shape<'a>>,
}

/// The list in an operation's answer, if that is what the answer is.
pub fn listing<'a>(context: &Context<'a>, operation: &Operation) -> Option<Listing<'a>> {
    let shapes = &context.shapes;
    let whole = answer(shapes, operation)?;
    let route = context.routes.of(operation);
    let expects_list = context.routes.is_collection(route)
        || (operation.method == Method::Post && !route.is_item());
    let mut items = String::new();
    let mut array = Rc::clone(&whole);
    let stated = annotations::pagination(operation).items.unwrap_or_default();
    for key in stated.split('/').skip(1) {
        let Some(holder) = array.field_at(key) else {
            break;
        };
        items += &holder.pointer();
        array = shapes.flat_of(holder);
    }
    // Two levels allow for `{"data": {"widgets": […]}}`.
    for _ in 0..2 {
        if array.form != Form::Array {
            let holder = page_holder(shapes, &array, &route.noun, expects_list)?;
            items += &holder.pointer();
            array = shapes.flat_of(holder);
        }
    }
    if array.form != Form::Array {
        return None;
    }
    let element = list_element(shapes, &array, &route.noun);
    Some(Listing {
        items,
        element,
        whole,
    })
}

/// An array's element, without an envelope of its own such as `{"node": …}`.
fn list_element<'a>(shapes: &Shapes<'a>, array: &Shape<'a>, noun: &str) -> Payload<'a> {
    let element = Payload::whole(shapes, shapes.element(array));
    if let [only] = &element.fields[..]
        && (fold(&only.name) == fold(noun) || among(&only.name, "data node"))
        && shapes.flat_of(only).is_record()
    {
        return enter(shapes, &element, only);
    }
    element
}

/// The field that holds the page, or an envelope around it. An object with an id is no page.
fn page_holder<'s>(
    shapes: &Shapes,
    shape: &'s Shape,
    noun: &str,
    expects_list: bool,
) -> Option<&'s Field> {
    if shape.field("id").is_some() {
        return None;
    }
    let is_array = |field: &Field| shapes.flat_of(field).form == Form::Array;
    let is_content = |field: &&Field| {
        let is_metadata = among(&field.name, METADATA);
        if is_array(field) {
            !is_metadata || is_named_by(field, noun)
        } else {
            !is_metadata && !has_word(&field.name, PAGE_WORDS)
        }
    };
    let content: Vec<_> = shape.fields.iter().filter(is_content).collect();
    if let [only] = content[..]
        && (is_array(only) || among(&only.name, ENVELOPES) || &*only.name == "embedded")
    {
        return Some(only);
    }
    let looks_like_page = content.len() <= 2 && shape.fields.len() > content.len();
    if !expects_list && !looks_like_page {
        return None;
    }
    let arrays: Vec<_> = content.iter().copied().filter(|it| is_array(it)).collect();
    if expects_list && arrays.len() == 1 && content.len() <= 3 {
        return Some(arrays[0]);
    }
    let usual = arrays.iter().find(|it| among(&it.name, PAGE_HOLDERS));
    usual
        .or_else(|| arrays.iter().find(|it| is_named_by(it, noun)))
        .copied()
}

fn is_named_by(field: &Field, noun: &str) -> bool {
    let one = singular(&field.name);
    fold(&one).ends_with(&fold(noun)) || noun.ends_with(&one)
}
