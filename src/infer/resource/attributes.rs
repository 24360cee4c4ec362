//! A resource's attributes that come from its bodies, and those that an update must send back.

use super::Builder;
use crate::infer::attribute::{Scope, Slot, traits};
use crate::infer::call::always;
use crate::infer::payload::{Payload, shared};
use crate::infer::secrets::secret;
use crate::infer::shape::Field;
use crate::spec::{Method, Operation, Status};
use crate::words::{among, last_word};
use std::rc::Rc;
use tfgen_runtime::rest::model::{Kind, Presence};

impl Builder<'_, '_> {
    pub(super) fn add_attributes(&mut self) {
        let (shapes, bodies) = (&self.context.shapes, &self.bodies);
        let is_object = self.started.is_none()
            && (bodies.created.is_like(&bodies.read)
                || (bodies.read_known
                    && shared(&bodies.read.fields, &bodies.created.fields)
                        == bodies.read.fields.len()));
        let is_credential = among(
            last_word(&self.life.item.noun()),
            "key token credential secret",
        );
        // What only create's answer has is kept from then on: most often a secret that is shown once.
        let once = bodies
            .created
            .fields
            .iter()
            .chain(&bodies.created.siblings)
            .filter(|field| {
                let is_secret = secret(
                    shapes,
                    &field.name,
                    &shapes.of(field),
                    &self.life.item.noun(),
                )
                .is_some();
                let is_new = !self.slots.iter().any(|slot| slot.name == *field.name)
                    && !self.tree.names.has(&field.name);
                is_new
                    && (is_secret
                        || (is_object
                            && !field.field.starts_with("../")
                            && shapes.of(field).form.is_scalar()))
            });
        let once: Vec<_> = once
            .filter(|field| bodies.read.field(&field.name).is_none())
            .map(Slot::output)
            .collect();
        let first_once = self.slots.len();
        self.slots.extend(once);
        self.tree.names.assign(&mut self.slots, true);
        let origin = bodies.read.shape.origin;
        let is_shared = |payload: &Payload| {
            let is_same = |field: &Field| {
                payload
                    .field(&field.name)
                    .is_some_and(|other| other.source == field.source)
            };
            let has_all = bodies.read.field("id").is_some()
                && bodies.read.fields.len() <= 200
                && bodies.read.fields.iter().all(is_same);
            origin.is_some() && (payload.shape.origin == origin || has_all)
        };
        let update = bodies.update.as_ref();
        let shared = (
            is_shared(&bodies.create.payload),
            update.is_some_and(|(_, update)| is_shared(&update.payload)),
        );
        let scope = Scope {
            managed: true,
            replaces: true,
            read_known: bodies.read_known || self.life.read.is_some_and(has_no_content),
            shared,
        };
        let updated = update
            .map(|(update, _)| {
                self.context
                    .response_like(update, &self.life.item.noun(), &bodies.read)
            })
            .unwrap_or_default();

        for (at, slot) in self
            .slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| slot.any().is_some())
        {
            // A field that only update takes, and that the server stamps, is sent back rather than configured.
            let is_stamp = |field: &Field| {
                let shape = shapes.of(field);
                let is_count = among(&field.name, "version revision")
                    && shape.form == crate::infer::shape::Form::Integer;
                slot.read.is_some()
                    && (slot.create.is_none() || self.life.create.is_none())
                    && (is_count
                        || traits::is_revision(&field.name, &shape)
                        || &*field.name == "id"
                        || (&*field.name == "sha" && field.required))
            };
            let is_revision = slot.update.as_ref().is_some_and(is_stamp);
            let output = Slot {
                create: None,
                update: None,
                ..slot.clone()
            };
            let attribute = self
                .tree
                .add(if is_revision { &output } else { slot }, scope);
            attribute.unreturned |= at >= first_once;
            attribute.sensitive |=
                at >= first_once && is_credential && attribute.kind == Kind::String;
            // A field that must be present and may be null is optional to users, and null when they leave it out.
            let may_be_null = |side: &Option<Field>| {
                side.as_ref()
                    .is_some_and(|field| field.required && shapes.of(field).nullable)
            };
            if attribute.presence == Presence::Required && may_be_null(&slot.create) {
                attribute.presence = Presence::Optional;
                self.nulls
                    .extend(slot.create.as_ref().map(|field| Rc::clone(&field.name)));
            }
            let is_output = attribute.presence == Presence::Computed;
            let is_reissued = updated.field(&slot.name).is_some();
            attribute.volatile |= (is_revision && slot.name != "id")
                || (is_output && attribute.sensitive && is_reissued);
            let Some(field) = &slot.update else { continue };
            let shape = shapes.of(field);
            let guards = is_output
                && (is_revision && slot.name != "id" || traits::is_revision(&field.name, &shape));
            // A PUT carries the configured secrets in any case.
            let is_carried = !is_output
                && attribute.write_only
                && update.is_some_and(|(update, _)| update.method == Method::Put);
            if (field.required && !shape.read_only && !is_carried) || guards {
                self.always_update.push(always(&field.field, &slot.name));
            }
            if field.required
                && attribute.update_only
                && attribute.unreturned
                && attribute.default.is_none()
            {
                attribute.presence = Presence::Required;
            }
        }
    }
}

/// Whether every success is a 204, so that a read only shows that the object exists.
fn has_no_content(read: &Operation) -> bool {
    let mut successes = read.responses.iter().filter(|it| it.status.is_success());
    successes
        .next()
        .is_some_and(|it| it.status == Status::Code(204) && it.content.is_empty())
        && successes.next().is_none()
}
