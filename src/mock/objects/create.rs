//! Makes an object under its parent, and stores it. Each function returns a serial number.

use serde_json::json;
use tfgen_runtime::rest::model::{Encoding, Presence};
use tfgen_runtime::rest::resolved::{Call, Resource};

use super::computed::Computed;
use super::write::{keys_of, write};
use crate::mock::answer::Refusal;
use crate::mock::input::Input;
use crate::mock::routes::{Handler, Routes};
use crate::mock::store::{Keys, Object, PAYLOAD, Store};
use crate::values::{Nulls, View, schema_of, typed};

pub(super) fn create(
    routes: &Routes<'_>,
    handler: &Handler,
    input: &Input<'_>,
    store: &mut Store,
) -> Result<u64, Refusal> {
    let (described, call) = (input.route.described, &handler.call);
    if described.is_none() && call.model.encoding != Encoding::Bare {
        check_against_model(handler, input)?;
    }
    let mut object = empty(routes, handler, keys_of(handler, input), store)?;
    write(handler, input, &mut object);
    let answer = described.and_then(|it| it.answer().at(&call.unwrap));
    insert(routes, object, answer, store)
}

/// Finds an object. One that nothing creates has always been there.
pub(super) fn find_or_assume(
    routes: &Routes<'_>,
    handler: &Handler,
    keys: Keys,
    store: &mut Store,
) -> Result<u64, Refusal> {
    let resource = &handler.resource;
    match store.find(&resource.name, &keys) {
        Some(serial) => Ok(serial),
        None if resource.create_call().is_some() => Err(Refusal::missing(&resource.name)),
        None => insert(routes, empty(routes, handler, keys, store)?, None, store),
    }
}

fn empty(
    routes: &Routes<'_>,
    Handler { resource, .. }: &Handler,
    keys: Keys,
    store: &Store,
) -> Result<Object, Refusal> {
    Ok(Object {
        resource: resource.clone(),
        parent: parent(routes, resource, resource.first_call(), &keys, store)?,
        keys,
        envelope: json!({PAYLOAD: {}}),
    })
}

/// The object under which `call` works. An account, or what no resource creates, is a given.
pub(super) fn parent(
    routes: &Routes<'_>,
    child: &Resource,
    call: &Call,
    keys: &Keys,
    store: &Store,
) -> Result<Option<u64>, Refusal> {
    let mut missing = None;
    for parent in routes.resources.parents(call) {
        let name = &parent.resource.name;
        let link = |&(own, its): &(&str, &str)| Some((its.to_owned(), keys.get(own)?.clone()));
        let wanted = parent.links.iter().filter_map(link).collect();
        if let Some(serial) = store.find(name, &wanted) {
            return Ok(Some(serial));
        }
        let last = parent.links.last().and_then(|it| child.root.child(it.0));
        if *name != child.name && last.is_some_and(|it| it.model.setting.is_none()) {
            missing = Some(Refusal::missing(name));
        }
    }
    missing.map_or(Ok(None), Err)
}

/// Gives a new object what the server computes, and stores it. `answer` is the create's.
fn insert<'a>(
    routes: &Routes<'a>,
    mut object: Object,
    answer: Option<View<'a>>,
    store: &mut Store,
) -> Result<u64, Refusal> {
    let resource = object.resource.clone();
    let serial = store.next_serial();
    let computed = Computed {
        resource: &resource,
        operations: &routes.operations,
        store,
        serial,
        read: routes.operations.object(&resource.read),
        answer,
    };
    computed.complete(&mut object);
    if store.find(&resource.name, &object.keys).is_some() {
        return Err(Refusal::conflict(&resource.name));
    }
    store.objects.insert(serial, object);
    Ok(serial)
}

/// Where there is no description, the attributes say what a create needs.
fn check_against_model(handler: &Handler, input: &Input<'_>) -> Result<(), Refusal> {
    for (node, field) in handler.written() {
        let model = &node.model;
        if model.update_only || model.variant {
            continue;
        }
        let own = schema_of(node.shape());
        let view = View::default().and(&own);
        let given = field.under(&handler.call.wrap).get(&input.body);
        let problem = match given.filter(|it| !it.is_null()) {
            None if model.presence == Presence::Required => Some("it is required".to_owned()),
            Some(json) if model.kind.is_scalar() => {
                let is_form = input.media_type.contains("form");
                let json = if is_form { &typed(&view, json) } else { json };
                let violation = view.check(json, Nulls::AreValues).err();
                violation.map(|it| it.to_string())
            }
            _ => None,
        };
        if let Some(problem) = problem {
            let place = field.keys().join(".");
            return Err(Refusal::invalid(format!("`{place}` is invalid: {problem}")));
        }
    }
    Ok(())
}
