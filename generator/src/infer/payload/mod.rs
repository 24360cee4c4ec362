//! Finds the object inside a request or an answer: envelopes, JSON:API, and the array of a list.

mod answer;
mod envelope;
mod form;
mod json_api;
mod list_of_one;
mod listing;
mod marked;
mod request;
mod style;

use std::rc::Rc;

pub use answer::{accept, answer, non_json_answer, response, response_like, usual_accept};
pub use envelope::{request_like, unwrapped};
pub use list_of_one::only_element;
pub use listing::{Listing, listing};
pub use marked::marked;
pub use request::{Request, request};
pub use style::style;

use super::shape::{Field, Form, Shape, Shapes, shared};

/// The object in a body.
#[derive(Clone, Debug, Default)]
pub struct Payload<'a> {
    /// Where it lies in the body.
    pub pointer: String,
    pub shape: Rc<Shape<'a>>,
    /// Its fields, with JSON:API's attributes and relationships brought to the top.
    pub fields: Vec<Field>,
    /// The envelope's other fields, as `../name`.
    pub siblings: Vec<Field>,
    pub json_api: bool,
    /// For a read, the entity whose mark finds the same object in other bodies.
    pub entity: Option<&'a str>,
}

impl<'a> Payload<'a> {
    /// The object of this shape at `pointer`.
    pub fn new(shapes: &Shapes<'a>, pointer: String, shape: Rc<Shape<'a>>) -> Self {
        let json_api = json_api::is_resource_object(shapes, &shape, &pointer);
        let fields = if json_api {
            json_api::fields(shapes, &shape)
        } else if shape.form == Form::Object {
            shape.fields.to_vec()
        } else {
            Vec::new()
        };
        Self {
            pointer,
            shape,
            fields,
            siblings: Vec::new(),
            json_api,
            entity: None,
        }
    }

    /// The object of this shape that is the whole body, or a whole element of a list.
    pub fn whole(shapes: &Shapes<'a>, shape: Rc<Shape<'a>>) -> Self {
        Self::new(shapes, String::new(), shape)
    }

    /// The first element of a payload that is an array.
    pub fn first_element(&self, shapes: &Shapes<'a>) -> Self {
        let pointer = format!("{}/0", self.pointer);
        Self::new(shapes, pointer, shapes.element(&self.shape))
    }

    /// The shape that declares its fields: for JSON:API, that of its `attributes`.
    pub fn object(&self, shapes: &Shapes<'a>) -> Rc<Shape<'a>> {
        match self.shape.field("attributes") {
            Some(attributes) if self.json_api => shapes.flat_of(attributes),
            _ => Rc::clone(&self.shape),
        }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| &*field.name == name)
    }

    /// Whether both are the same kind of object: by schema, or else by having nearly the same
    /// fields.
    pub fn is_like(&self, other: &Payload) -> bool {
        let most = self.fields.len().max(other.fields.len());
        self.shape.has_origin_of(&other.shape) || (most > 1 && self.shared(other) * 10 >= most * 7)
    }

    /// How many of its fields the other has too.
    pub fn shared(&self, other: &Payload) -> usize {
        shared(&self.fields, &other.fields)
    }

    /// Whether it is the first element of an array.
    pub fn is_in_array(&self) -> bool {
        self.pointer.ends_with("/0")
    }

    /// Whether the body is an array of such objects.
    pub fn is_batch(&self) -> bool {
        self.pointer == "/0"
    }
}

fn is_json(media_type: &str) -> bool {
    media_type.ends_with("json") && !media_type.contains("ndjson") || media_type == "*/*"
}
