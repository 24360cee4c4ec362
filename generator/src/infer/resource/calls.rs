//! A resource's calls, once its attributes have names.

use std::ptr;

use indexmap::IndexSet;
use serde_json::{Value, json};
use tfgen_runtime::rest::model::{Attribute, Call, Encoding, Resource};

use super::attributes::Attributes;
use super::bodies::{List, Update};
use super::facts::Facts;
use super::fields::slot_named;
use super::identity::Address;
use super::lifecycle::{KeyPlace, key_place};
use super::{ancestors, parameters};
use crate::fail;
use crate::infer::Explanation;
use crate::infer::attribute::{Tree, constant};
use crate::infer::call::{self, UpsertSwitch, is_mask_field};
use crate::infer::operation::{
    has_status, parameter_name, path_parameters, requires_body, response,
};
use crate::infer::paging;
use crate::infer::payload::{self, Payload, Request};
use crate::infer::shape::{Field, Form, Shapes};
use crate::infer::vocabulary::{EXISTED, SAYS_PARTIAL};
use crate::infer::waiting::{self, StartedJob};
use crate::report::Diagnostic;
use crate::spec::{Location, Method, Operation, Parameter};
use crate::words::Prose;

/// A resource that so far has only its calls, and its list's filters.
pub fn all<'a, 'c>(
    facts: &Facts<'a, 'c>,
    attributes: &Attributes<'a, 'c>,
    address: &Address<'a, 'c>,
) -> Result<Resource, Diagnostic> {
    let calls = Calls {
        facts,
        attributes,
        address,
    };
    let Facts { life, bodies, .. } = facts;
    let mut resource = Resource::new(calls.read_call()?);
    if life.create.is_some() && life.delete.is_some() {
        mark_soft_deletion(facts.shapes, attributes, &mut resource.read);
    }
    if let Some(create) = life.create {
        resource.create = Some(calls.create_call(create)?);
    }
    if let Some(update) = &bodies.update {
        resource.update = Some(calls.update_call(update)?);
    }
    if let Some(delete) = life.delete {
        resource.delete = Some(calls.delete_call(delete)?);
    }
    if let Some(list) = &bodies.list
        && calls.is_identified_by(&list.listing.element)
        && let Ok(mut call) = calls.list_call(list)
    {
        resource.filters = calls.add_filters(list.operation, &mut call);
        resource.list = Some(call);
    }
    Ok(resource)
}

/// What the calls are made from. Each is made by itself, so their order does not matter.
struct Calls<'a, 'c, 's> {
    facts: &'s Facts<'a, 'c>,
    attributes: &'s Attributes<'a, 'c>,
    address: &'s Address<'a, 'c>,
}

impl<'a> Calls<'a, '_, '_> {
    fn read_call(&self) -> Result<Call, Diagnostic> {
        let Facts { life, bodies, .. } = self.facts;
        let mut call = match (life.read, &bodies.list) {
            (Some(get), _) => self.call(get)?.unwrap(&bodies.read.pointer),
            (None, Some(list)) => {
                let call = self.list_call(list)?;
                let filters = self.unbound_filters(list.operation, &call);
                if let Some(Parameter { name, .. }) = filters.iter().find(|it| it.required) {
                    fail!(
                        "identity",
                        "only a list shows the object, and nothing gives its `{name}`"
                    );
                }
                call
            }
            (None, None) if life.is_unread => return Ok(self.never_made()),
            (None, None) => fail!("missing-operation", "nothing reads the object back"),
        };
        let is_download = |it| payload::non_json_answer(self.facts.shapes, it).is_some();
        if bodies.is_bare {
            call.encoding = Encoding::Bare;
        } else if life.read.is_some_and(is_download) && bodies.create.encoding == Encoding::Bytes {
            call.encoding = Encoding::Bytes;
        }
        // The list is empty once the object is gone.
        if life.read.is_some() && bodies.read.is_in_array() {
            call.gone = vec![200];
        }
        if let Some(read) = life.read.or(bodies.list_operation()) {
            call.ancestors = ancestors::of(self.facts.context, read, bodies.list_operation());
        }
        Ok(call)
    }

    /// What stands for the read where there is none.
    fn never_made(&self) -> Call {
        let Facts { life, first, .. } = self.facts;
        let written = life.delete.filter(|_| life.item.is_item()).unwrap_or(first);
        let mut call = Call::get(&written.path);
        let names = path_parameters(written).into_iter().map(|it| &it.name);
        let bound = names
            .filter_map(|it| Some((it.clone(), self.address.attribute(self.facts, written, it)?)));
        call.params = bound
            .filter(|(name, attribute)| name != attribute)
            .collect();
        call
    }

    fn create_call(&self, operation: &'a Operation) -> Result<Call, Diagnostic> {
        let mut call = self.write_call(operation, &self.facts.bodies.create)?;
        call.always.clone_from(&self.attributes.always.create);
        call.if_match = false;
        call.mask = None;
        if self.facts.bodies.is_created_in_list
            && let Some(list) = call.unwrap.strip_suffix("/0")
        {
            call.unwrap = list.into();
        }
        // Some generators list both statuses for every write, so the words have to say it.
        if operation.method == Method::Post
            && has_status(operation, 201)
            && let Some(ok) = response(operation, 200)
            && Prose::new(&ok.description).has(EXISTED)
        {
            call.existed = vec![200];
        }
        Ok(call)
    }

    fn update_call(&self, update: &Update<'a>) -> Result<Call, Diagnostic> {
        let operation = update.operation;
        let mut call = self.write_call(operation, &update.request)?;
        let distinct: IndexSet<_> = self.attributes.always.update.iter().collect();
        call.always = distinct.into_iter().cloned().collect();
        if call.mask.is_none() {
            let fields = update.request.fields();
            call.mask = fields
                .iter()
                .find(|it| is_mask_field(&it.name))
                .map(Field::pointer);
        }
        let prose = || Prose::new(&format!("{} {}", operation.summary, operation.description));
        if operation.method == Method::Put && (call.mask.is_some() || prose().says(SAYS_PARTIAL)) {
            call.partial = Some(true);
        }
        match &update.switch {
            Some(UpsertSwitch::Query(name)) => _ = call.query.insert(name.clone(), "true".into()),
            Some(UpsertSwitch::Body(field)) => {
                let envelope = "../".repeat(call.wrap.matches('/').count());
                call.constants.insert(envelope + field, true.into());
            }
            None => return Ok(call),
        }
        call.partial = Some(false);
        Ok(call)
    }

    /// What a create and an update have in common.
    fn write_call(
        &self,
        operation: &'a Operation,
        request: &Request<'a>,
    ) -> Result<Call, Diagnostic> {
        let Facts {
            shapes,
            noun,
            bodies,
            ..
        } = self.facts;
        let mut call = self.call(operation)?;
        request.apply(&mut call);
        if bodies.is_bare {
            call.encoding = Encoding::Bare;
        }
        for field in request.fields() {
            if let Some(value) = self.unasked_value(&field) {
                call.constants.insert(field.field.to_string(), value);
            }
        }
        call.unwrap = payload::response_like(shapes, operation, noun, &bodies.read).pointer;
        if let Some(started) = self.started_by(operation) {
            if started.is_whole_answer {
                // The operation's own `id` and `status` must not be taken for the object's.
                call.unwrap = started.reference.unwrap_or_else(|| format!("/{noun}"));
            }
            call.poll = Some(Box::new(started.poll));
        }
        Ok(call)
    }

    /// What a write sends in a field that users do not set.
    fn unasked_value(&self, field: &Field) -> Option<Value> {
        let shapes = self.facts.shapes;
        if field.required && self.attributes.nulls.contains(&field.name) {
            Some(Value::Null)
        } else if self.attributes.constants.contains(&field.name) {
            constant(shapes, field).or_else(|| shapes.of(field).values.first().copied().cloned())
        } else {
            None
        }
    }

    fn delete_call(&self, operation: &'a Operation) -> Result<Call, Diagnostic> {
        let mut plain = self.call(operation)?;
        plain.poll = self.started_by(operation).map(|it| Box::new(it.poll));
        let mut request = payload::request(self.facts.shapes, operation).unwrap_or_default();
        self.name_object(operation, &mut request, &mut plain);
        let mut call = match self.with_required_fields(plain.clone(), &request) {
            Ok(call) => call,
            Err(_) if !requires_body(operation) => return Ok(plain),
            Err(Field { field, .. }) => {
                fail!(
                    "request-body",
                    "`{operation}` needs `{field}`, which the object does not have"
                );
            }
        };
        // The engine leaves out the body of a DELETE that has nothing to say.
        let is_silent = call.constants.is_empty() && call.always.is_empty();
        let takes_object = request.encoding == Encoding::Json
            && matches!(request.payload.shape.form, Form::Object | Form::Any);
        if is_silent && takes_object && requires_body(operation) {
            request.apply(&mut call);
            call.constants.insert(String::new(), json!({}));
        }
        Ok(call)
    }

    /// Gives the key to a delete whose path lacks it, and takes its field out of `request`.
    fn name_object(&self, delete: &'a Operation, request: &mut Request, call: &mut Call) {
        let place = key_place(self.facts.context, self.facts.life.item, delete);
        match place.zip(self.address.item_attributes(self.facts).pop()) {
            Some((KeyPlace::Body(field, pointer), key)) => {
                request.apply(call);
                request.payload.fields.retain(|it| it.field != field.field);
                call.always.push(call::always(&pointer, &key));
            }
            Some((KeyPlace::Query(name), key)) => {
                call.query.insert(name, format!("{{{key}}}"));
            }
            None => {}
        }
    }

    /// Fills the fields that a delete's body requires, or gives the one that nothing can fill.
    fn with_required_fields<'r>(
        &self,
        mut call: Call,
        request: &'r Request,
    ) -> Result<Call, &'r Field> {
        let shapes = self.facts.shapes;
        for field in request.payload.fields.iter().filter(|it| it.required) {
            request.apply(&mut call);
            if let Some(value) = constant(shapes, field) {
                call.constants.insert(field.field.to_string(), value);
                continue;
            }
            let Attributes { slots, tree, .. } = self.attributes;
            let attribute = match slot_named(slots, &field.name) {
                Some(at) => Some(slots[at].name.as_str()),
                None => tree.names.has(&field.name).then_some(&*field.name),
            };
            let shape = shapes.of(field);
            let default = shape.default;
            if attribute.is_none() && default.is_none() {
                return Err(field);
            }
            // An argument of the same name may turn a switch such as `force` off, but never on.
            if shape.form == Form::Bool && default != Some(&json!(true)) {
                call.constants.insert(field.field.to_string(), json!(false));
                continue;
            }
            // An attribute that has a value overrides a constant. Its field is always named, or the
            // engine would take the update's.
            call.always
                .extend(attribute.map(|name| format!("{}={name}", field.field)));
            call.constants
                .extend(default.map(|it| (field.field.to_string(), it.clone())));
        }
        Ok(call)
    }

    fn list_call(&self, list: &List<'a>) -> Result<Call, Diagnostic> {
        let call = paging::list_call(self.facts.context, list.operation, &list.listing);
        self.bind(list.operation, call)
    }

    /// Whether a list's element says which object it is, or is not described and so may.
    fn is_identified_by(&self, element: &Payload) -> bool {
        let keys = &self.address.paths.listed_keys;
        keys.iter().all(|key| element.field(key).is_some())
            || (element.field("metadata").is_some() && element.is_like(&self.facts.bodies.read))
            || (element.shape.form.is_scalar() && keys.len() == 1)
            || element.shape.is_vague()
    }

    /// Binds the list's filters, and returns them. One that has an attribute's name gains
    /// `filter_`.
    fn add_filters(&self, list: &'a Operation, call: &mut Call) -> Vec<Attribute> {
        let mut filters = Tree::new(self.facts.shapes, "");
        for parameter in self.unbound_filters(list, call) {
            let mut name = parameter_name(parameter);
            if self.attributes.tree.names.has(&name) {
                name = format!("filter_{name}");
            }
            let name = filters.names.claim(&name);
            if !self.attributes.tree.names.has(&name) {
                filters.add_parameter(&name, parameter, false);
                call::bind(self.facts.context, call, parameter, &name);
            }
        }
        filters.finish(&self.facts.context.guidance, &mut Explanation::default())
    }

    /// The filters of a list that no attribute of the resource fills.
    fn unbound_filters(&self, list: &'a Operation, call: &Call) -> Vec<&'a Parameter> {
        let mut filters = call::filters(self.facts.context, list, call);
        filters.retain(|it| it.location == Location::Query || !call::sends(call, it));
        filters
    }

    /// An operation's call, with its parameters bound.
    fn call(&self, operation: &'a Operation) -> Result<Call, Diagnostic> {
        self.bind(operation, call::of(self.facts.context, operation))
    }

    fn bind(&self, operation: &'a Operation, mut call: Call) -> Result<Call, Diagnostic> {
        let &Facts { context, first, .. } = self.facts;
        for parameter in path_parameters(operation) {
            let name = &parameter.name;
            let Some(attribute) = self.address.attribute(self.facts, operation, name) else {
                fail!("identity", "nothing gives `{{{name}}}` in `{operation}`");
            };
            call::bind(context, &mut call, parameter, &attribute);
        }
        let is_on_item = context.routes.of(operation).is_item() && !ptr::eq(operation, first);
        for parameter in call::user_parameters(context, operation) {
            if let Some(bound) = self.address.bound(parameter)
                && !parameters::is_ignored(parameter)
                && (parameter.required || !(bound.only_where_required && is_on_item))
            {
                call::bind(context, &mut call, parameter, &bound.attribute);
            }
        }
        Ok(call)
    }

    fn started_by(&self, write: &'a Operation) -> Option<StartedJob> {
        let attribute = |name: &str| self.address.attribute(self.facts, write, name);
        waiting::started(self.facts.context, write, &attribute)
    }
}

/// Only an output can mark a deleted object: an argument could be set to the same value on purpose.
fn mark_soft_deletion(shapes: &Shapes, attributes: &Attributes, read: &mut Call) {
    for slot in &attributes.slots {
        if let Some(field) = &slot.read
            && let Some(mark) = deletion_mark(shapes, field)
            && attributes.tree.is_output(&slot.name)
        {
            read.gone_when.insert(field.field.to_string(), mark);
        }
    }
}

/// The value by which a field says that its object was deleted. For a time, `true` means any.
fn deletion_mark(shapes: &Shapes, field: &Field) -> Option<Value> {
    let shape = || shapes.flat_of(field);
    match &*field.name {
        "deleted_at" | "deleted_on" if shape().nullable || !field.required => Some(true.into()),
        "deleted" | "is_deleted" if shape().form == Form::Bool => Some(true.into()),
        "status" | "state" => {
            let is_deleted = |it: &&Value| {
                it.as_str()
                    .is_some_and(|it| it.eq_ignore_ascii_case("deleted"))
            };
            shape().values.iter().copied().find(is_deleted).cloned()
        }
        _ => None,
    }
}
