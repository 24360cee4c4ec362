//! The query parameters, headers and cookies that become a resource's arguments.

use std::ptr;

use super::facts::Facts;
use super::fields::{Fields, slot_named};
use super::identity::{Bound, Keys};
use super::lifecycle::{KeyPlace, key_place};
use crate::annotations::{Fact, stated};
use crate::infer::attribute::Slot;
use crate::infer::call;
use crate::infer::operation::parameter_name;
use crate::infer::shape::{Field, Shapes};
use crate::infer::vocabulary::INCIDENTAL;
use crate::spec::{Operation, Parameter};
use crate::words::among;

/// Makes arguments of the query parameters, headers and cookies that the operations need.
pub fn bind<'a>(facts: &Facts<'a, '_>, fields: &mut Fields<'a, '_>, keys: &Keys) -> Vec<Bound> {
    let mut all = Vec::from_iter(keys.in_query.iter().map(|(_, bound)| bound.clone()));
    let is_by_id = (keys.fields.iter()).any(|key| fields.slots[key.slot].create.is_none());
    let Facts { life, bodies, .. } = facts;
    let later = [life.read, bodies.update_operation(), life.delete];
    let key_in_delete = (life.delete).and_then(|it| key_place(facts.context, life.item, it));
    for operation in [facts.first].into_iter().chain(later.into_iter().flatten()) {
        let is_first = ptr::eq(operation, facts.first);
        for parameter in call::user_parameters(facts.context, operation) {
            let name = parameter_name(parameter);
            // An optional parameter counts only on the first write.
            let is_wanted = parameter.required
                || (is_first && is_argument(facts, parameter, &name))
                || is_entitys(facts, fields, operation, &name);
            let is_key =
                matches!(&key_in_delete, Some(KeyPlace::Query(it)) if *it == parameter.name);
            if is_wanted
                && !is_key
                && !is_ignored(parameter)
                && all.iter().all(|it| it.name != name)
            {
                all.push(Bound {
                    name,
                    attribute: attribute_for(facts, fields, keys, parameter, is_first),
                    // An id is complete in itself, and some APIs refuse a scope beside it.
                    only_where_required: is_by_id && is_scope(facts, parameter),
                });
            }
        }
    }
    all
}

/// An annotation leaves it out, and the API can do without it.
pub fn is_ignored(parameter: &Parameter) -> bool {
    !parameter.required && stated(&parameter.extensions, Fact::Ignored).is_some()
}

/// An entity has its create's and its delete's parameters as arguments. One that only says how to
/// delete must not replace the object when it changes, and so needs an update.
fn is_entitys(facts: &Facts, fields: &Fields, operation: &Operation, name: &str) -> bool {
    let is_field = slot_named(&fields.slots, name).is_some();
    let is_delete = facts.life.delete.is_some_and(|it| ptr::eq(it, operation));
    let is_its = match is_delete {
        true => is_field || facts.bodies.update.is_some(),
        false => ptr::eq(operation, facts.first) && !is_field,
    };
    is_its && facts.life.entity.is_some_and(|it| !it.is_own)
}

/// It is a scope, or stands in place of a body.
fn is_argument(facts: &Facts, parameter: &Parameter, name: &str) -> bool {
    let is_bodiless = facts.bodies.create.payload.fields.is_empty() && !facts.bodies.is_bare;
    (is_bodiless || is_scope(facts, parameter)) && !among(name, INCIDENTAL)
}

/// It says where the object is, since the read, the delete and the list all take it.
fn is_scope(Facts { life, bodies, .. }: &Facts, parameter: &Parameter) -> bool {
    let operations = [life.read, life.delete, bodies.list_operation()];
    operations.into_iter().all(|it| takes(it, parameter))
}

/// The attribute that has the parameter's name, which is added if there is none.
fn attribute_for<'a>(
    facts: &Facts<'a, '_>,
    fields: &mut Fields<'a, '_>,
    keys: &Keys,
    parameter: &Parameter,
    in_first_write: bool,
) -> String {
    let own = parameter_name(parameter);
    let same = slot_named(&fields.slots, &own);
    if let Some(at) = same {
        narrow_to_value(facts.shapes, &mut fields.slots[at]);
        // A key that create requires in its query is the user's to choose.
        let slot = &mut fields.slots[at];
        if in_first_write && parameter.required && keys.has(at) && slot.create.is_none() {
            slot.create = slot.read.clone().map(|it| Field {
                required: true,
                ..it
            });
        }
        // A later call that wants a field of the object takes it from state.
        if !in_first_write || keys.has(at) {
            return fields.slots[at].name.clone();
        }
    }
    if fields.tree.names.has(&own) {
        return own;
    }
    let name = fields.tree.names.claim(&own);
    let read = same.and_then(|at| fields.take_for(facts.shapes, at, &name).read);
    let can_change =
        takes(facts.bodies.update_operation(), parameter) && !takes(facts.life.read, parameter);
    let attribute = call::argument(facts.context, &mut fields.tree, &name, parameter);
    attribute.parameter = !in_first_write;
    attribute.replace = in_first_write && !can_change;
    if let Some(read) = read.filter(|it| facts.shapes.of(it).form.is_scalar()) {
        attribute.read_field = Some(read.field.to_string());
    }
    name
}

/// An output that is an object around one value, such as `{"version": {"index": 3}}`, stands for
/// that value.
fn narrow_to_value(shapes: &Shapes, slot: &mut Slot) {
    if !slot.is_written()
        && let Some(outer) = &mut slot.read
        && let [inner] = &shapes.flat_of(outer).fields[..]
    {
        *outer = Field {
            name: outer.name.clone(),
            ..inner.under(&outer.pointer())
        };
    }
}

fn takes(operation: Option<&Operation>, parameter: &Parameter) -> bool {
    let mut parameters = operation.into_iter().flat_map(|it| &it.parameters);
    parameters.any(|other| other.name == parameter.name)
}
