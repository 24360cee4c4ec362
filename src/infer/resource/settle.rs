//! Decides who sets each field of the identity, and whether changing it renames or replaces the object.

use tfgen_runtime::rest::model::{Kind, Presence};

use super::Builder;
use super::identity::{Key, gives_location};
use super::key::is_id;
use crate::infer::attribute::Slot;
use crate::infer::call::always;
use crate::infer::shape::Field;
use crate::spec::{Method, Status};
use crate::words::fold;

impl<'a> Builder<'a, '_> {
    /// Settles a key that is a field, once it has its attribute; or says why it could never be known.
    pub(super) fn settle_key(&mut self, key: &Key<'a>) -> Result<(), String> {
        let slot = self.slots[key.slot].clone();
        let noun = self.life.item.noun();
        let renames = self.renames(&slot);
        let copy = self
            .slots
            .iter()
            .find(|other| other.name == noun && other.create.is_none() && other.read.is_none())
            .cloned();
        let in_answer = slot.read.as_ref().is_some_and(|read| {
            self.bodies
                .created
                .fields
                .iter()
                .any(|field| fold(&field.name) == fold(&read.name))
                || read.field.starts_with('/') && self.bodies.created.is_like(&self.bodies.read)
        });
        let says_nothing = self
            .bodies
            .create
            .payload
            .fields
            .iter()
            .all(|field| !field.required);
        let Some(attribute) = self.tree.get(&slot.name) else {
            return Ok(());
        };
        if !attribute.kind.is_scalar() {
            (attribute.kind, attribute.default, attribute.example) = (Kind::String, None, None);
        }
        attribute.write_only = false;
        attribute.volatile = false;
        if attribute.update_only {
            (attribute.presence, attribute.update_only, attribute.values) =
                (Presence::Computed, false, Vec::new());
        }
        if attribute.presence == Presence::Optional
            && !is_id(&slot.name)
            && (says_nothing || !in_answer)
        {
            attribute.presence = Presence::Required;
        }
        // A schema that serves answers too requires `id` for their sake.
        let is_shared = slot
            .create
            .as_ref()
            .zip(slot.read.as_ref())
            .is_some_and(|(create, read)| create.source == read.source);
        if attribute.presence == Presence::Required
            && slot.name == "id"
            && is_shared
            && in_answer
            && self.bodies.create.payload.is_like(&self.bodies.read)
        {
            attribute.presence = Presence::Optional;
        }
        let is_computed = attribute.presence == Presence::Computed;
        attribute.replace = !is_computed && !renames;
        self.mutable_identity |= is_computed && slot.name == "slug";
        let is_on_collection = self.bodies.update.as_ref().is_some_and(|(update, _)| {
            self.context.routes.of(update).segments.len() < self.life.item.segments.len()
        });
        if is_on_collection && slot.update.is_none() {
            return Err(format!(
                "its update is on the collection, and the body has no `{}`",
                slot.name
            ));
        }
        if is_computed || !renames || is_on_collection {
            attribute.replace = !is_computed;
            let is_put = self
                .bodies
                .update
                .as_ref()
                .is_some_and(|(update, _)| update.method == Method::Put);
            let update = slot.update.clone().map(|field| Field {
                required: field.required || is_put || is_on_collection,
                ..field
            });
            self.echo(
                &Slot {
                    create: None,
                    update,
                    ..slot.clone()
                },
                &slot.name,
                false,
            );
        }
        // An update that has the object's noun where create has its key wants that key again.
        if let Some(field) = copy
            .and_then(|copy| copy.update)
            .filter(|_| slot.update.is_none() && !is_computed)
        {
            self.tree.remove(&noun);
            self.always_update.push(always(&field.field, &slot.name));
        }
        self.listed_keys.extend(
            slot.read
                .as_ref()
                .or(slot.any())
                .map(|field| field.name.clone()),
        );
        self.paths
            .push((self.life.item, &key.parameter.name, slot.name.clone()));
        let is_silent = self
            .first
            .responses
            .iter()
            .filter(|response| response.status.is_success())
            .all(|response| response.status == Status::Code(204) && response.headers.is_empty());
        let is_absent = !in_answer
            && (!self.bodies.created.fields.is_empty()
                || is_silent && !self.first.responses.is_empty());

        let by_job = self
            .started
            .as_ref()
            .is_some_and(|started| started.poll.id.is_some());
        if is_computed
            && is_absent
            && !gives_location(self.first)
            && !by_job
            && self.bodies.list.is_none()
        {
            return Err(format!(
                "create does not return `{}`, and there is no list to find it in",
                slot.name
            ));
        }
        Ok(())
    }
}
