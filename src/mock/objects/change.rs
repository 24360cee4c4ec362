//! Carries a call of a resource's `changes` into a stored object.

use serde_json::{Value as Json, json};
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::{Call, Change, Field, MemberCall, Members, Node, Portion, Way};

use super::write::translated;
use crate::mock::input::Input;
use crate::mock::routes::Verb;
use crate::mock::store::{Object, Store};
use crate::values::{Sampling, View, schema_of, typed};

/// Whether the body is this call's, where one endpoint takes several commands.
pub(super) fn is_meant(call: &Call, input: &Input<'_>) -> bool {
    call.constants.iter().all(|(field, constant)| {
        let may_differ = call.always.iter().any(|it| match &it.field {
            Some(own) => own == field,
            None => field.keys() == [it.source.clone()],
        });
        let given = field.under(&call.wrap).get(&input.body);
        may_differ || given.is_none_or(|it| it == constant)
    })
}

/// `call` is one of those of `change`.
pub(super) fn apply(change: &Change, call: &Call, input: &Input<'_>, object: &mut Object) {
    let is_it = |other: &Call| other.model == call.model;
    for node in change.root.declared() {
        let value = match &change.way {
            Way::Setter { write, .. } if is_it(&write.call) => set(node, call, input, object),
            Way::Setter { .. } => Some(Json::Null),
            Way::Switch { set, .. } => Some(set.as_deref().is_some_and(is_it).into()),
            Way::Members(members) => Some(with_members(members, node, call, input, object)),
        };
        if let Some(value) = value {
            object.set(&node.read, value);
        }
    }
}

/// Gives each element of a list the key by which a call removes it, if that is the server's to choose.
pub(super) fn number_elements(object: &mut Object, store: &mut Store) {
    for change in &object.resource.clone().changes {
        let (Way::Members(members), Some(node)) = (&change.way, change.root.declared().next())
        else {
            continue;
        };
        let keys = members
            .remove
            .iter()
            .flat_map(MemberCall::portions)
            .filter_map(|it| match it {
                Portion::Child(name) => node.child(name).filter(|it| it.is_output()),
                Portion::Whole => None,
            });
        for key in keys {
            let mut list = object.get(&node.read).cloned().unwrap_or_default();
            let own = schema_of(key.shape());
            for element in list.as_array_mut().into_iter().flatten() {
                if key.read.get(element).is_none_or(Json::is_null) {
                    let id = View::default()
                        .and(&own)
                        .sample(Sampling::unique("id", store.next_serial()));
                    key.read.set(element, id.unwrap_or_default());
                }
            }
            object.set(&node.read, list);
        }
    }
}

/// The new value of a setter's argument. An object keeps the fields that the call does not have.
fn set(node: &Node, call: &Call, input: &Input<'_>, object: &Object) -> Option<Json> {
    if node.model.parameter {
        return from_url(node, node.name(), call, input);
    }
    let given = node.update.under(&call.wrap).get(&input.body)?;
    let mut value = translated(node, given, Verb::Update);
    if let (Kind::Object, Json::Object(new)) = (&node.model.kind, &mut value) {
        let stored = object.get(&node.read).and_then(Json::as_object);
        for (key, old) in stored.into_iter().flatten() {
            new.entry(key).or_insert_with(|| old.clone());
        }
    }
    Some(value)
}

fn from_url(node: &Node, source: &str, call: &Call, input: &Input<'_>) -> Option<Json> {
    let shape = match node.model.kind.element() {
        Some(_) => node.shape().element(),
        None => node.shape(),
    };
    let own = schema_of(shape);
    Some(typed(
        &View::default().and(&own),
        &json!(input.keys(call).get(source)?),
    ))
}

/// The list, or the single value, after an element has come, changed or gone.
fn with_members(
    members: &Members,
    node: &Node,
    call: &Call,
    input: &Input<'_>,
    object: &Object,
) -> Json {
    let is_it = |it: &&MemberCall| it.call.model == call.model;
    let removes = members.remove.as_ref().filter(is_it).is_some();
    let named = members
        .each()
        .find(is_it)
        .map(|it| elements(it, node, input));
    let named = named.unwrap_or_default();
    if node.model.kind.element().is_none() {
        return named
            .into_iter()
            .next()
            .filter(|_| !removes)
            .unwrap_or_default();
    }
    let keys = Vec::from_iter(members.remove.iter().flat_map(MemberCall::portions));
    let is_same = |one: &Json, other: &Json| {
        let is_alike = |portion: &&Portion| {
            let [one, other] = [one, other].map(|it| part(node, it, portion));
            one == other
                || one
                    .and_then(text_of)
                    .is_some_and(|it| Some(it) == other.and_then(text_of))
        };
        one == other || (!keys.is_empty() && keys.iter().all(is_alike))
    };
    let stored = object.get(&node.read).cloned().unwrap_or_default();
    let stored = node.read.spread(&stored).unwrap_or(stored);
    let mut all = stored.as_array().cloned().unwrap_or_default();
    all.retain(|stored| !named.iter().any(|it| is_same(it, stored)));
    all.extend(named.into_iter().filter(|_| !removes));
    all.into()
}

fn part<'j>(node: &Node, element: &'j Json, portion: &Portion) -> Option<&'j Json> {
    match portion {
        Portion::Whole => Some(element),
        Portion::Child(name) => node.child(name)?.read.get(element),
    }
}

/// The elements that a request names, as reads show them.
fn elements(member: &MemberCall, node: &Node, input: &Input<'_>) -> Vec<Json> {
    let call = &member.call;
    let in_body = |(field, portion): &(Field, Portion)| {
        let field = field.under(&call.wrap);
        let given = field.get(&input.body)?;
        Some((
            field.spread(given).unwrap_or_else(|| given.clone()),
            portion.clone(),
        ))
    };
    let mut parts = Vec::from_iter(member.in_body.iter().filter_map(in_body));
    if member.is_batch() {
        let all = parts
            .pop()
            .map(|(it, _)| translated(node, &it, Verb::Update));
        return all
            .as_ref()
            .and_then(Json::as_array)
            .cloned()
            .unwrap_or_default();
    }
    parts.extend(member.in_url.iter().filter_map(|(source, portion)| {
        let owner = match portion {
            Portion::Whole => node,
            Portion::Child(name) => node.child(name)?,
        };
        Some((from_url(owner, source, call, input)?, portion.clone()))
    }));
    parts.sort_by_key(|it| it.1 != Portion::Whole);
    let mut element = Json::Null;
    for (value, portion) in parts {
        match portion {
            Portion::Whole => element = translated(node, &json!([value]), Verb::Update)[0].take(),
            Portion::Child(name) => node
                .child(&name)
                .into_iter()
                .for_each(|it| it.read.set(&mut element, value.clone())),
        }
    }
    Vec::from_iter(Some(element).filter(|it| !it.is_null()))
}
