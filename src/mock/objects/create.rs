//! Finds the object that a request is for, or makes it under its parent and stores it.

use serde_json::json;
use tfgen_runtime::rest::model::{Encoding, Presence};
use tfgen_runtime::rest::resolved::Call;

use super::change::number_elements;
use super::computed::Computed;
use super::write::{keys_of, write};
use crate::mock::answer::Refusal;
use crate::mock::input::Input;
use crate::mock::routes::{Handler, Routes};
use crate::mock::store::{Keys, Object, PAYLOAD, Store};
use crate::values::{Nulls, View, schema_of, typed};

/// One handler at work on a request. Objects are known by their serial numbers.
pub(super) struct Handling<'a> {
    pub routes: &'a Routes<'a>,
    pub handler: &'a Handler,
    pub input: &'a Input<'a>,
    pub store: &'a mut Store,
}

impl Handling<'_> {
    pub fn create(&mut self) -> Result<u64, Refusal> {
        let (described, call) = (self.input.route.described, &self.handler.call);
        if described.is_none() && !matches!(call.model.encoding, Encoding::Bare | Encoding::Bytes) {
            check_against_model(self.handler, self.input)?;
        }
        let mut object = self.empty(keys_of(self.handler, self.input))?;
        write(self.handler, self.input, &mut object);
        self.insert(
            object,
            described.and_then(|it| it.answer().at(&call.unwrap)),
        )
    }

    /// Finds an object. One that nothing creates has always been there.
    pub fn find_or_assume(&mut self) -> Result<u64, Refusal> {
        let (resource, keys) = (&self.handler.resource, keys_of(self.handler, self.input));
        match self.store.find(&resource.name, &keys) {
            Some(serial) => Ok(serial),
            None if resource.create.is_some() => Err(Refusal::missing(&resource.name)),
            None => self.insert(self.empty(keys)?, None),
        }
    }

    fn empty(&self, keys: Keys) -> Result<Object, Refusal> {
        Ok(Object {
            resource: self.handler.resource.clone(),
            parent: self.parent(self.handler.resource.first_call(), &keys)?,
            keys,
            envelope: json!({PAYLOAD: {}}),
        })
    }

    /// The object under which `call` works. An account, or what no resource creates, is a given.
    pub fn parent(&self, call: &Call, keys: &Keys) -> Result<Option<u64>, Refusal> {
        let (child, mut missing) = (&self.handler.resource, None);
        for parent in self.routes.resources.parents(call) {
            let name = &parent.resource.name;
            let link = |&(own, its): &(&str, &str)| Some((its.to_owned(), keys.get(own)?.clone()));
            let wanted = parent.links.iter().filter_map(link).collect();
            if let Some(serial) = self.store.find(name, &wanted) {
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
    fn insert(&mut self, mut object: Object, answer: Option<View<'_>>) -> Result<u64, Refusal> {
        let (resource, serial) = (&self.handler.resource, self.store.next_serial());
        let computed = Computed {
            resource,
            operations: &self.routes.operations,
            store: self.store,
            serial,
            read: self.routes.operations.object(&resource.read),
            answer,
        };
        computed.complete(&mut object);
        number_elements(&mut object, self.store);
        if self.store.find(&resource.name, &object.keys).is_some() {
            return Err(Refusal::conflict(&resource.name));
        }
        self.store.objects.insert(serial, object);
        Ok(serial)
    }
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
