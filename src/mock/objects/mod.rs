//! What each operation does to the objects.
//!
//! `create` makes an object, `computed` gives it what a server would, and `write` and `change`
//! carry a request's fields into it.

mod change;
mod computed;
mod create;
mod write;

use serde_json::json;
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::resolved::{Call, Paging, Parameter, Poll};

use super::answer::{self, Content, Refusal};
use super::http::Answer;
use super::input::Input;
use super::paths;
use super::routes::{Handler, Routes, Verb};
use super::store::{Object, Store};
use crate::values::Sampling;
use create::Handling;
use write::write;

/// Runs the first of the route's handlers that finds its object.
pub(super) fn handle(routes: &Routes<'_>, input: &Input<'_>, store: &mut Store) -> Answer {
    let route = input.route;
    let mut missing = None;
    let is_listed = route.handlers.iter().any(|it| it.verb == Verb::List);
    let is_meant = |it: &&Handler| it.verb != Verb::Further || change::is_meant(&it.call, input);
    let handlers = Vec::from_iter(route.handlers.iter().filter(is_meant));
    // One call may be a child resource's write, and change an argument of its parent.
    let mut changed = None;
    for &handler in handlers.iter().filter(|it| it.verb == Verb::Further) {
        let mut handling = Handling {
            routes,
            handler,
            input,
            store,
        };
        match handling.run() {
            Ok(answer) => changed = Some(answer),
            Err(refusal) if refusal.status == 404 => missing = Some(refusal),
            Err(refusal) => return refusal.answer(route),
        }
    }
    for &handler @ Handler { resource, call, .. } in
        handlers.iter().filter(|it| it.verb != Verb::Further)
    {
        // One GET may be a singleton's read and another resource's list.
        if is_listed
            && handler.verb == Verb::Read
            && store.find(&resource.name, &input.keys(call)).is_none()
        {
            continue;
        }
        let mut handling = Handling {
            routes,
            handler,
            input,
            store,
        };
        match handling.run() {
            Ok(answer) => return answer,
            Err(refusal) if refusal.status == 404 => missing = Some(refusal),
            Err(refusal) => return refusal.answer(route),
        }
    }
    if let Some(answer) = changed {
        return answer;
    }
    match (&route.poll, missing) {
        (Some(poll), _) => {
            let key = input.path.values().find_map(|id| store.operations.get(id));
            answer::operation(route, poll, key)
        }
        (None, Some(refusal)) => refusal.answer(route),
        (None, None) => answer::stateless(route, store.next_serial()),
    }
}

impl Handling<'_> {
    fn run(&mut self) -> Result<Answer, Refusal> {
        let handler = self.handler;
        let serial = match handler.verb {
            Verb::List => return self.list(),
            Verb::Lookup => self.look_up()?,
            Verb::Create => self.create()?,
            _ => self.find_or_assume()?,
        };
        if handler.verb == Verb::Update || handler.change.is_some() {
            self.update(serial)?;
        }
        let object = self.store.objects[&serial].clone();
        if handler.verb == Verb::Delete {
            self.store.remove(serial);
        }
        let mut content = Content::of(self.input.route, handler, &object);
        if let Some(poll) = &handler.call.poll {
            self.start_operation(poll, &object, &mut content);
        }
        let location = location(self.routes, &object).filter(|_| handler.verb == Verb::Create);
        Ok(content.answer(location))
    }

    /// The object that has the `unique` arguments in the request.
    fn look_up(&self) -> Result<u64, Refusal> {
        let Handler { resource, call, .. } = self.handler;
        let keys = self.input.keys(call);
        let has_keys = |object: &Object| {
            keys.iter().all(|(name, key)| {
                let field = || text_of(object.get(&resource.root.child(name)?.read)?);
                object.keys.get(name).cloned().or_else(field).as_ref() == Some(key)
            })
        };
        let mut all = self.store.objects.iter();
        let found = all.find(|(_, it)| it.resource.name == resource.name && has_keys(it));
        found
            .map(|(serial, _)| *serial)
            .ok_or_else(|| Refusal::missing(&resource.name))
    }

    fn list(&self) -> Result<Answer, Refusal> {
        let Handler { resource, call, .. } = self.handler;
        let keys = self.input.keys(call);
        self.parent(call, &keys)?;
        let all = self.store.objects.values();
        let listed = all.filter(|it| it.resource.name == resource.name && it.is_under(&keys));
        let page: Vec<_> = listed.skip(skipped(call, self.input)).collect();
        Ok(answer::list(self.input.route, call, &page))
    }

    /// Puts in the answer the ids by which the client will ask about a slow operation.
    fn start_operation(&mut self, poll: &Poll, object: &Object, content: &mut Content<'_>) {
        let operations = &self.routes.operations;
        for (source, field) in &poll.from {
            let view = operations.parameters_of(&poll.call, source).pop();
            let how = Sampling::unique("id", self.store.next_serial());
            let id = view.unwrap_or_default().sample(how).unwrap_or_default();
            if let Some(id) = text_of(&id) {
                self.store.operations.insert(id, json!(object.own_key()));
            }
            content.set(
                field,
                if field.has_wildcard() {
                    json!([id])
                } else {
                    id
                },
            );
        }
    }

    /// A write to a field of the identity renames the object, unless the new name is taken.
    fn update(&mut self, serial: u64) -> Result<(), Refusal> {
        let before = self.store.objects[&serial].clone();
        let mut object = before.clone();
        let Handler { resource, call, .. } = self.handler;
        match self.handler.change {
            Some(at) => change::apply(&resource.changes[at], call, self.input, &mut object),
            None => write(self.handler, self.input, &mut object),
        }
        change::number_elements(&mut object, self.store);
        for node in resource.identity().filter(|it| !it.is_output()) {
            if object.get(&node.read) != before.get(&node.read)
                && let Some(key) = object.get(&node.read).and_then(text_of)
            {
                object.keys.insert(node.name().to_owned(), key);
            }
        }
        let holder = self.store.find(&object.resource.name, &object.keys);
        if holder.is_some_and(|it| it != serial) {
            return Err(Refusal::conflict(&object.resource.name));
        }
        for (old, new) in before.keys.values().zip(object.keys.values()) {
            if old != new {
                self.store.follow_rename(serial, old, new);
            }
        }
        self.store.objects.insert(serial, object);
        Ok(())
    }
}

/// The object's own path, for the header `Location`.
fn location(routes: &Routes<'_>, object: &Object) -> Option<String> {
    let read = Some(&object.resource.read).filter(|call| call.items.is_none());
    let path = paths::fill(&read.or(object.resource.delete.last())?.path, &object.keys)?;
    Some(format!("{}{path}", routes.base()))
}

/// How many elements lie before the page that is asked for. The first page holds them all.
fn skipped(call: &Call, input: &Input<'_>) -> usize {
    let given = |parameter: &Parameter| match parameter {
        Parameter::Body(field) => field.get(&input.body).and_then(text_of),
        Parameter::Query(name) => input.query(name),
    };
    let number = |parameter| given(parameter).and_then(|it| it.parse::<usize>().ok());
    let is_later_page = match &call.paging {
        Some(Paging::Offset { parameter }) => return number(parameter).unwrap_or(0),
        Some(Paging::Page { parameter, first }) => number(parameter) > Some(*first as usize),
        Some(Paging::After { parameter, .. } | Paging::Cursor { parameter, .. }) => {
            given(parameter).is_some()
        }
        _ => false,
    };
    if is_later_page { usize::MAX } else { 0 }
}
