//! A delete whose path does not say which object it removes.

use crate::infer::call::user_parameters;
use crate::infer::context::Context;
use crate::infer::key::is_id;
use crate::infer::operation::purpose;
use crate::infer::payload;
use crate::infer::route::{Route, below};
use crate::infer::shape::{Field, Form};
use crate::infer::vocabulary::DELETE_PATHS;
use crate::spec::{Method, Operation};
use crate::words::{fold, last_word, singular, snake};

/// `DELETE /widgets` or `POST /widgets/delete`, if it takes the item's key.
pub fn on_collection<'a>(context: &Context<'a>, item: &Route<'a>) -> Option<&'a Operation> {
    let (routes, stem) = (&context.routes, item.stem());
    let verbs = Vec::from_iter(DELETE_PATHS.split(' ').map(|it| below(stem, it)));
    let beside = (verbs.iter()).flat_map(|it| [(&it[..], Method::Delete), (it, Method::Post)]);
    let all = [(stem, Method::Delete)].into_iter().chain(beside);
    all.filter_map(|(path, method)| routes.find(path, method))
        // The id that "Delete all other sessions" takes is the one to keep.
        .filter(|it| !purpose(it).has("other others except"))
        .find(|it| key_place(context, item, it).is_some())
}

/// Where such a delete takes the key.
pub enum KeyPlace {
    /// The field of the body that the key fills, and the pointer to it or to its first element.
    Body(Field, String),
    /// A query parameter. Only one that is required is known to be no mere filter.
    Query(String),
}

pub fn key_place<'a>(
    context: &Context<'a>,
    item: &Route<'a>,
    delete: &'a Operation,
) -> Option<KeyPlace> {
    let ([key], shapes) = (&item.own_parameters()[..], &context.shapes) else {
        return None;
    };
    if context.routes.of(delete).is_item() || context.routes.of(delete).parameters().contains(key) {
        return None;
    }
    let key = snake(key);
    let ending = last_word(&key);
    let is_key = |name: &str| {
        fold(name) == fold(&key)
            || (is_id(&key) && (name == ending || name == format!("{}_{ending}", item.noun)))
    };
    let in_body = |field: Field| {
        let shape = shapes.of(&field);
        let pointer = match shape.form {
            // A list such as `assignees` belongs to the parent, and its elements are no objects.
            Form::Array if is_key(&singular(&field.name)) && (is_id(&key) || ending == "name") => {
                let is_plain = shapes.element(&shape).form.is_scalar();
                is_plain.then(|| field.pointer() + "/0")?
            }
            form if form.is_scalar() && is_key(&field.name) => field.pointer(),
            _ => return None,
        };
        Some(KeyPlace::Body(field, pointer))
    };
    let fields = payload::request(shapes, delete).ok()?.payload.fields;
    fields.into_iter().find_map(in_body).or_else(|| {
        let mut parameters = user_parameters(context, delete);
        let found = parameters.find(|it| it.required && is_key(&singular(&snake(&it.name))))?;
        Some(KeyPlace::Query(found.name.clone()))
    })
}
