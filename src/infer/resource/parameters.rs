//! The query parameters and headers that become a resource's arguments.

use super::Builder;
use super::identity::Key;
use crate::infer::payload::parameter_field;
use crate::infer::shape::Field;
use crate::spec::Operation;
use crate::words::{among, fold};

/// Optional query parameters of a create that say nothing about the object.
const INCIDENTAL: &str = "include expand locale lang language timeout wait force field_manager field_validation validate_only request_id";

impl<'a> Builder<'a, '_> {
    /// Makes arguments of the query parameters and headers that the operations need.
    pub(super) fn bind_parameters(&mut self, keys: &[Key]) {
        let context = self.context;
        let is_by_id = keys.iter().any(|key| self.slots[key.slot].create.is_none());
        let takes = |operation: Option<&'a Operation>, name: &str| {
            operation.is_some_and(|operation| {
                operation.parameters.iter().any(|other| other.name == name)
            })
        };
        let update = self.bodies.update.as_ref().map(|(update, _)| *update);
        let list = self.bodies.list.as_ref().map(|(list, _)| *list);
        let is_bodiless = self.bodies.create.payload.fields.is_empty() && !self.bodies.is_bare;
        for operation in [Some(self.first), self.life.read, update, self.life.delete]
            .into_iter()
            .flatten()
        {
            let is_first = std::ptr::eq(operation, self.first);
            for parameter in context.open_parameters(operation) {
                let own = parameter_field(parameter).name;
                let is_scope = takes(self.life.read, &parameter.name)
                    && takes(self.life.delete, &parameter.name)
                    && takes(list, &parameter.name);
                let is_wanted = parameter.required
                    || (is_first && (is_scope || is_bodiless) && !among(&own, INCIDENTAL));
                if !is_wanted || self.parameters.iter().any(|known| known.name == own) {
                    continue;
                }
                let same = self
                    .slots
                    .iter()
                    .position(|slot| slot.any().is_some() && fold(&slot.name) == fold(&own));
                if let Some(slot) = same
                    .map(|at| &mut self.slots[at])
                    .filter(|slot| slot.written().is_none())
                {
                    // An object around one value, such as `{"version": {"index": 3}}`, stands for that value.
                    let only = slot.read.as_ref().and_then(|outer| {
                        match &context.shapes.flat(&outer.source).fields[..] {
                            [inner] => Some(Field {
                                name: outer.name.clone(),
                                ..inner.under(&outer.pointer())
                            }),
                            _ => None,
                        }
                    });
                    slot.read = only.or(slot.read.take());
                }
                // A later call that wants a field of the object takes it from state.
                let name = match same {
                    Some(at) if !is_first || keys.iter().any(|key| key.slot == at) => {
                        self.slots[at].name.clone()
                    }
                    _ if self.tree.names.has(&own) => own.to_string(),
                    _ => {
                        let name = self.tree.names.claim(&own, true);
                        let slot = same
                            .map(|at| std::mem::take(&mut self.slots[at]))
                            .unwrap_or_default();
                        self.echo(&slot, &name, false);
                        let attribute = context.argument(&mut self.tree, &name, parameter);
                        attribute.parameter = !is_first;
                        attribute.replace = is_first
                            && (is_scope
                                || !takes(update, &parameter.name)
                                || takes(self.life.read, &parameter.name));
                        attribute.read_field = slot
                            .read
                            .filter(|field| context.shapes.of(field).form.is_scalar())
                            .map(|field| field.field.to_string());
                        name
                    }
                };
                // An id is complete in itself, and some APIs refuse a scope beside it.
                self.parameters.push(super::Bound {
                    name: own,
                    attribute: name,
                    only_where_required: is_scope && is_by_id,
                });
            }
        }
    }
}
