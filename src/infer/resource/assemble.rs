//! Puts a resource together, step by step, and says why it is as it is.

use super::lifecycle::Lifecycle;
use super::{Builder, Managed, is_mask};
use crate::infer::attribute::{Budget, Slot, Tree, constant, pair};
use crate::infer::call::path_parameters;
use crate::infer::context::{Context, Definition, Draft, describe};
use crate::infer::naming::Proposal;
use crate::infer::payload::parameter_field;
use crate::infer::route::outline;
use crate::infer::secrets::secret;
use crate::infer::shape::Field;
use crate::infer::waiting::is_accepted;
use crate::words::{Prose, abridge};
use std::collections::HashSet;
use std::rc::Rc;
use tfgen_runtime::rest::model::{Presence, Resource};

impl<'a, 'c> Builder<'a, 'c> {
    pub(super) fn new(context: &'c Context<'a>, life: Lifecycle<'a, 'c>) -> Result<Self, String> {
        let mut bodies = context.bodies(&life)?;
        let first = life
            .create
            .or(bodies.update.as_ref().map(|(update, _)| *update))
            .ok_or("nothing writes it")?;
        let mut explanation = context.explanation("resource", first);
        explanation.because(life.reason);
        explanation.reasons.append(&mut bodies.reasons);
        let started = context
            .started(first, &|name| Some(name.into()))
            .filter(|started| started.is_whole_answer);
        let noun = life.item.noun();
        let update = bodies
            .update
            .as_ref()
            .map(|(_, update)| update.fields())
            .unwrap_or_default();
        let mut slots = pair(
            &context.shapes,
            &bodies.create.fields(),
            &update,
            &bodies.read.fields,
            &noun,
        );
        slots.retain(|slot| !is_mask(&slot.name));
        if let Some(whole) = bodies.create.whole.clone().filter(|_| bodies.is_bare) {
            let side = Some(Field {
                name: "value".into(),
                field: "value".into(),
                ..whole
            });
            slots = vec![Slot {
                name: "value".into(),
                create: side.clone(),
                update: side.clone(),
                read: side,
            }];
        }
        let (paths, parameters, constants, listed_keys, always_create, always_update) =
            Default::default();
        let tree = Tree::new(&context.shapes, &life.item.subject(), true);
        Ok(Self {
            context,
            life,
            first,
            bodies,
            started,
            slots,
            tree,
            paths,
            parameters,
            constants,
            listed_keys,
            always_create,
            always_update,
            nulls: HashSet::new(),
            mutable_identity: false,
            explanation,
        })
    }

    pub(super) fn build(mut self, index: usize) -> Result<(Draft<'a>, Managed<'a>), String> {
        let context = self.context;
        let keys = self.bind_paths()?;
        self.bind_parameters(&keys);
        for (at, slot) in self.slots.iter_mut().enumerate() {
            let is_fixed = slot
                .written()
                .is_some_and(|field| constant(&context.shapes, field).is_some())
                && slot
                    .update
                    .as_ref()
                    .is_none_or(|field| context.shapes.of(field).values.len() <= 1);
            let is_type = slot.name == "resource_type"
                && self.bodies.read.json_api
                && slot.written().is_none();
            if (is_fixed || is_type) && !keys.iter().any(|key| key.slot == at) {
                self.constants.extend(
                    std::mem::take(slot)
                        .written()
                        .map(|field| Rc::clone(&field.name)),
                );
            }
        }
        self.add_attributes();
        keys.iter().try_for_each(|key| self.settle_key(key))?;
        if self.life.read.is_none()
            && keys.iter().any(|key| self.slots[key.slot].read.is_none())
            && !(self.bodies.read.shape.form.is_scalar() && keys.len() == 1)
        {
            return Err(
                "only a list shows the object, and its elements do not have its key".into(),
            );
        }

        let mut resource = Resource::new(self.read_call()?);
        resource.create = self
            .life
            .create
            .map(|create| self.create_call(create))
            .transpose()?;
        resource.update = self
            .bodies
            .update
            .as_ref()
            .map(|(update, request)| self.update_call(update, request))
            .transpose()?;
        resource.delete = self
            .life
            .delete
            .map(|delete| self.delete_call(delete))
            .transpose()?;
        (resource.list, resource.filters) = self
            .list_call()
            .map_or_else(Default::default, |(list, filters)| (Some(list), filters));
        let item = self.life.item;
        let named = |placeholder| {
            self.paths
                .iter()
                .find(|(route, name, _)| std::ptr::eq(*route, item) && *name == placeholder)
        };
        let path: Vec<_> = path_parameters(self.item_operation())
            .iter()
            .filter_map(|parameter| named(parameter.name.as_str()))
            .map(|(.., name)| name.clone())
            .collect();
        // What a read cannot do without is part of the address, and comes before the key.
        let list = self.bodies.list.as_ref().map(|(list, _)| *list);
        let needed = self
            .life
            .read
            .or(list)
            .into_iter()
            .flat_map(|read| context.open_parameters(read))
            .filter(|parameter| parameter.required);
        let needed = needed.filter_map(|parameter| {
            self.parameters
                .iter()
                .find(|known| known.name == parameter_field(parameter).name)
        });
        let identity: indexmap::IndexSet<_> = needed
            .map(|known| &known.attribute)
            .chain(&path)
            .cloned()
            .collect();
        resource.identity = identity.into_iter().collect();
        for name in &resource.identity {
            let attribute = self
                .tree
                .get(name)
                .filter(|attribute| attribute.kind.is_scalar());
            attribute
                .ok_or_else(|| format!("`{name}` addresses it, and is not a single value"))?
                .write_only = false;
        }
        resource.mutable_identity = self.mutable_identity;
        resource.deprecated = self.first.deprecated;
        resource.description = match abridge(self.bodies.read.shape.description, 400) {
            about
                if about.split(' ').count() > 2
                    && !Prose::new(&about).has("response serializer") =>
            {
                about
            }
            _ => describe(self.first),
        };
        let is_slow = is_accepted(self.first) && self.started.is_none();
        let written: Vec<_> = self
            .slots
            .iter()
            .filter_map(|slot| slot.written().cloned())
            .collect();
        resource.wait = context
            .status(&self.bodies.read, &written, is_slow)
            .filter(|_| self.life.create.is_some());
        let is_serial = Prose::new(&self.first.description).says(&[
            "one at a time",
            "not be run concurrently",
            "not support concurrent",
            "in parallel will conflict",
        ]);
        resource.lock = is_serial.then(|| {
            path[..path.len().saturating_sub(1)]
                .iter()
                .fold(item.noun(), |lock, parent| format!("{lock}/{{{parent}}}"))
        });
        self.explain(&resource);
        self.finish(resource, path, index)
    }

    fn explain(&mut self, resource: &Resource) {
        let polls = [&resource.create, &resource.update, &resource.delete]
            .into_iter()
            .flatten()
            .find_map(|call| call.poll.as_ref());
        let notes = [
            self.life
                .read
                .is_none()
                .then(|| "it has no GET of its own, so it is read from the list".into()),
            resource
                .update
                .is_none()
                .then(|| "nothing updates it, so any change replaces it".into()),
            resource
                .delete
                .is_none()
                .then(|| "nothing deletes it, so destroying only removes it from state".into()),
            (!resource.read.unwrap.is_empty())
                .then(|| format!("answers hold the object at `{}`", resource.read.unwrap)),
            polls.map(|poll| {
                format!(
                    "writes answer with an operation, which `{}` follows",
                    poll.call
                )
            }),
            resource.wait.as_ref().map(|wait| {
                format!(
                    "it is not ready while `{}` is {}",
                    wait.field,
                    wait.pending.join(" or ")
                )
            }),
            resource
                .read
                .gone_when
                .keys()
                .next()
                .map(|field| format!("`{field}` marks an object that was deleted")),
            resource
                .lock
                .is_some()
                .then(|| "its description says that writes cannot overlap".into()),
        ];
        self.explanation.reasons.extend(notes.into_iter().flatten());
    }

    fn finish(
        mut self,
        mut resource: Resource,
        path: Vec<String>,
        index: usize,
    ) -> Result<(Draft<'a>, Managed<'a>), String> {
        resource.attributes = self.tree.finish(Budget::RESOURCE, &mut self.explanation);
        let (life, bodies, routes) = (&self.life, self.bodies, &self.context.routes);
        let is_setting = |attribute: &tfgen_runtime::rest::model::Attribute| {
            attribute.presence != Presence::Computed && !resource.identity.contains(&attribute.name)
        };
        if life.create.is_none() && !resource.attributes.iter().any(is_setting) {
            return Err("it has nothing to configure".into());
        }
        let is_link = life.create.is_some()
            && bodies.create.payload.fields.is_empty()
            && routes.of(self.first).segments == life.item.segments;
        let mut proposal = match life.read {
            _ if life.is_secondary => {
                Proposal::new(self.context, routes.of(self.first)).with_owner()
            }
            Some(read) if routes.of(read).is_item() => Proposal::new(self.context, routes.of(read)),
            _ => Proposal::new(self.context, life.item),
        };
        if is_link || !life.item.is_item() {
            proposal = proposal.with_owner();
        }
        let is_partial = life.item.is_item()
            && life.item.has(crate::spec::Method::Delete)
            && life.delete.is_none();
        proposal = match (life.create, life.item.is_item()) {
            (None, true) if is_partial => proposal.singular().followed_by("settings"),
            (None, false) => proposal,
            _ => proposal.singular(),
        };
        let list = bodies.list.as_ref().map(|(list, _)| *list);
        let used_list = list.filter(|_| resource.list.is_some() || life.read.is_none());
        let operations = [
            life.create,
            life.read,
            bodies.update.as_ref().map(|(update, _)| *update),
            life.delete,
            used_list,
        ];
        let arguments = self
            .slots
            .iter()
            .filter(|slot| slot.update.is_some())
            .map(|slot| slot.name.as_str().into())
            .collect();
        let mut object = bodies.read;
        if object.fields.is_empty() && !bodies.is_bare {
            let is_public = |field: &Field| {
                secret(
                    &self.context.shapes,
                    &field.name,
                    &self.context.shapes.of(field),
                    "",
                )
                .is_none()
            };
            object.fields = bodies
                .create
                .payload
                .fields
                .into_iter()
                .filter(is_public)
                .collect();
        }
        let managed = Managed {
            draft: index,
            lends_name: !is_partial,
            item: outline(&life.item.segments),
            read: life.read,
            list,
            path,
            object,
            arguments,
        };
        let (definition, operations) = (
            Definition::Resource(Box::new(resource)),
            operations.into_iter().flatten().collect(),
        );
        Ok((
            Draft {
                definition,
                proposal,
                explanation: self.explanation,
                operations,
            },
            managed,
        ))
    }
}
