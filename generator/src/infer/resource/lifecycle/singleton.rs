//! Finds the operations of a resource that no collection makes.

use super::{Lifecycle, is_keyed_collection};
use crate::infer::call;
use crate::infer::context::Context;
use crate::infer::operation::{has_status, is_query, is_verb, parameter_name, purpose, successes};
use crate::infer::payload::{self, Payload};
use crate::infer::route::{Route, is_noise};
use crate::infer::shape::Form;
use crate::infer::vocabulary::{CHANGES, CREATES, SETS, SETTINGS};
use crate::spec::{Method, Operation};
use crate::words::{among, last_word};

const WRITES: [Method; 3] = [Method::Patch, Method::Put, Method::Post];

/// How to manage a path that holds one object, or an item that nothing creates.
pub fn of_singleton<'a, 'c>(
    context: &'c Context<'a>,
    route: &'c Route<'a>,
) -> Option<Lifecycle<'a, 'c>> {
    let Some(get) = route.get(Method::Get) else {
        return as_listed(context, route);
    };
    if !WRITES.iter().any(|&method| route.has(method)) {
        return None;
    }
    let candidate = Candidate {
        context,
        route,
        get,
        delete: route.get(Method::Delete),
        read: payload::response(&context.shapes, get, &route.noun, &[]),
        has_items: context.routes.is_collection(route) || is_keyed_collection(context, route),
        is_list: payload::listing(context, get).is_some(),
        is_settings: among(last_word(route.last_word()), SETTINGS)
            || route.words().any(|it| among(it, "config settings")),
    };
    if let Some(switch) = candidate.as_switch() {
        return Some(switch);
    }
    let writes = WRITES.into_iter().filter_map(|method| route.get(method));
    let writes: Vec<_> = writes.filter(|it| candidate.is_written_by(it)).collect();
    candidate
        .as_created(&writes)
        .or_else(|| candidate.as_singleton(writes))
}

/// An item that nothing creates or reads, which its list shows and an update changes.
fn as_listed<'a, 'c>(context: &'c Context<'a>, route: &'c Route<'a>) -> Option<Lifecycle<'a, 'c>> {
    let on_collection = |method| context.routes.find(route.stem(), method);
    let comes_and_goes = on_collection(Method::Post).is_some() || route.has(Method::Delete);
    if route.own_parameters().len() != 1 || comes_and_goes {
        return None;
    }
    let list = on_collection(Method::Get)?;
    let element = payload::listing(context, list)?.element;
    let sets_listed = |write: &&Operation| {
        payload::request_like(&context.shapes, write, &route.noun, &element)
            .is_ok_and(|it| !it.payload.is_batch() && it.payload.shared(&element) > 0)
    };
    let writes = [Method::Patch, Method::Put].map(|it| route.get(it));
    let updates = Vec::from_iter(writes.into_iter().flatten().filter(sets_listed));
    let reason = "it is listed and can be changed but not created, so it is a singleton";
    (!updates.is_empty()).then(|| Lifecycle {
        updates,
        lists: vec![list],
        ..Lifecycle::new(route, reason)
    })
}

/// A path that can be read and written.
struct Candidate<'a, 'c> {
    context: &'c Context<'a>,
    route: &'c Route<'a>,
    get: &'a Operation,
    delete: Option<&'a Operation>,
    read: Payload<'a>,
    has_items: bool,
    is_list: bool,
    is_settings: bool,
}

impl<'a, 'c> Candidate<'a, 'c> {
    fn as_switch(&self) -> Option<Lifecycle<'a, 'c>> {
        let put = self
            .route
            .get(Method::Put)
            .filter(|put| put.body.is_none())?;
        if self.has_items || self.is_list || self.route.is_item() {
            return None;
        }
        Some(Lifecycle {
            create: Some(put),
            delete: Some(self.delete?),
            ..self.lifecycle("PUT and DELETE with no body turn it on and off")
        })
    }

    fn as_created(&self, writes: &[&'a Operation]) -> Option<Lifecycle<'a, 'c>> {
        let delete = self.delete?;
        let (&post, updates) = writes
            .split_last()
            .filter(|(last, _)| last.method == Method::Post)?;
        let creates =
            only_creates(post) || (self.route.has(Method::Put) && self.gives_key(post, delete));
        creates.then(|| Lifecycle {
            create: Some(post),
            updates: updates.to_vec(),
            delete: Some(delete),
            ..self.lifecycle("POST and DELETE on one path make and remove it")
        })
    }

    fn as_singleton(&self, mut updates: Vec<&'a Operation>) -> Option<Lifecycle<'a, 'c>> {
        updates.retain(|it| it.method != Method::Post || self.is_settings || !only_creates(it));
        if updates.is_empty() {
            return None;
        }
        Some(Lifecycle {
            updates,
            delete: self.delete.filter(|delete| self.only_resets(delete)),
            ..self.lifecycle("it can be read and written but not created, so it is a singleton")
        })
    }

    /// A lifecycle that so far has only its read.
    fn lifecycle(&self, reason: &'static str) -> Lifecycle<'a, 'c> {
        Lifecycle {
            read: Some(self.get),
            ..Lifecycle::new(self.route, reason)
        }
    }

    /// Whether a write sets what the GET reads.
    fn is_written_by(&self, write: &'a Operation) -> bool {
        let (shapes, noun) = (&self.context.shapes, &self.route.noun);
        let Ok(request) = payload::request_like(shapes, write, noun, &self.read) else {
            return false;
        };
        let written = &request.payload;
        if written.is_batch() || self.does_something_else(write) {
            return false;
        }
        let is_post = write.method == Method::Post;
        let has_post = self.route.has(Method::Post);
        if request.is_opaque() {
            let form = written.shape.form;
            return !has_post
                && !self.has_items
                && form != Form::Any
                && form == self.read.shape.form;
        }
        // A POST beside items makes them, so the other writes are on many of them.
        if has_post && self.has_items {
            return false;
        }
        if self.read.fields.is_empty() {
            let can_be_post = self.is_settings || self.delete.is_some() || self.route.is_item();
            return (has_status(self.get, 200) || successes(self.get).next().is_none())
                && !written.fields.is_empty()
                && !self.is_list
                && (!is_post || can_be_post);
        }
        let common = written.shared(&self.read);
        common > 0 && (!is_post || self.is_settings || common * 2 >= written.fields.len())
    }

    /// It acts, asks, or adds to a list.
    fn does_something_else(&self, write: &Operation) -> bool {
        let is_no_setter =
            || self.is_list || is_verb(self.route.last_word()) || is_query(self.route, write);
        let may_be_list = self.is_list || self.read.fields.is_empty();
        (write.method == Method::Post && is_no_setter())
            || (may_be_list && purpose(write).has("append appends"))
    }

    /// `GET /widget?id=` and `DELETE /widget?id=` need what only the POST's answer can give.
    fn gives_key(&self, post: &'a Operation, delete: &'a Operation) -> bool {
        let required =
            |operation| call::user_parameters(self.context, operation).filter(|it| it.required);
        required(self.get).any(|key| {
            let needs_it = |operation| required(operation).any(|it| it.name == key.name);
            needs_it(delete) && !needs_it(post) && self.read.field(&parameter_name(key)).is_some()
        })
    }

    /// The resource did not make the object, so its DELETE is used only where that resets settings.
    fn only_resets(&self, delete: &Operation) -> bool {
        let route = self.route;
        let is_whole_object = route.is_item()
            || route.words().filter(|it| !is_noise(it)).count() < 2
            || route.last_word() == "me";
        !self.has_items
            && (!is_whole_object || self.is_settings || purpose(delete).has("reset resets"))
    }
}

fn only_creates(post: &Operation) -> bool {
    let purpose = purpose(post);
    purpose.has(CREATES) && !purpose.has(CHANGES) && !purpose.has(SETS)
}
