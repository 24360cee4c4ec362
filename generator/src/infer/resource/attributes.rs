//! A resource's attributes that come from its bodies, and those that an update must send back.

use std::collections::HashSet;
use std::mem;
use std::rc::Rc;

use tfgen_runtime::rest::model::{Attribute, Kind, Presence, Role};

use super::facts::Facts;
use super::fields::{Always, Fields};
use super::identity::Keys;
use crate::infer::attribute::{Scope, Slot, Tree, is_ignored, slot_constant, traits, was_shared};
use crate::infer::call::always;
use crate::infer::operation::successes;
use crate::infer::payload::{self, Payload};
use crate::infer::secrets::is_secret;
use crate::infer::shape::{Field, Form};
use crate::infer::vocabulary::{HANDED_OVER, SHOWN_ONCE_NOUNS};
use crate::spec::{Operation, Status};
use crate::words::{among, last_word};

/// All the top-level attributes, and what the writes send unasked.
pub struct Attributes<'a, 'c> {
    /// Each has its attribute's name.
    pub slots: Vec<Slot>,
    pub tree: Tree<'a, 'c>,
    pub always: Always,
    /// The fields that are sent with their one allowed value.
    pub constants: HashSet<Rc<str>>,
    /// The fields that are sent as null when they are not set.
    pub nulls: HashSet<Rc<str>>,
}

pub fn of<'a, 'c>(
    facts: &Facts<'a, 'c>,
    mut fields: Fields<'a, 'c>,
    keys: &Keys,
) -> Attributes<'a, 'c> {
    let constants = take_constants(facts, &mut fields.slots, keys);
    let first_shown_once = fields.slots.len();
    fields.slots.extend(shown_once(facts, &fields));
    let Fields {
        mut slots,
        mut tree,
        mut always,
    } = fields;
    tree.names.assign(&mut slots);
    let Facts { noun, bodies, .. } = facts;
    let scope = scope(facts);
    let answer = |it| payload::response_like(facts.shapes, it, noun, &bodies.read);
    let updated = bodies.update_operation().map(answer).unwrap_or_default();
    let is_credential = among(last_word(noun), SHOWN_ONCE_NOUNS);
    let mut nulls = HashSet::new();
    for (at, slot) in slots.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
        let is_sent_back = is_sent_back(facts, slot);
        let output = is_sent_back.then(|| Slot {
            read: slot.read.clone(),
            ..Slot::named(&slot.name)
        });
        let attribute = tree.add(output.as_ref().unwrap_or(slot), scope);
        // The provider that annotations were written for has such a field as an argument.
        if let Some((_, value)) = slot_constant(facts.shapes, slot).filter(|_| scope.is_annotated) {
            (attribute.presence, attribute.fallback) = (Presence::Optional, Some(value));
        }
        // A field that must be present and may be null is optional to users, and null when they
        // leave it out.
        if attribute.presence == Presence::Required
            && let Some(field) = slot.create.as_ref().filter(|it| it.required)
            && facts.shapes.of(field).nullable
        {
            attribute.presence = Presence::Optional;
            nulls.insert(Rc::clone(&field.name));
        }
        if let Some(field) = &slot.update {
            let is_revision = is_sent_back && slot.name != "id";
            always
                .update
                .extend(fit_to_update(facts, attribute, field, is_revision));
        }
        if at >= first_shown_once {
            attribute.unreturned = true;
            // Nothing says what a free-form value holds, and what is shown once is often a secret.
            let is_free = slot.any().is_some_and(|it| is_free_form(facts, it));
            // A link or a command that no read repeats has a token in it, which only this could keep.
            let is_handed_over = is_credential || among(last_word(&slot.name), HANDED_OVER);
            attribute.sensitive |= is_free || (is_handed_over && attribute.kind == Kind::String);
        }
        // An update that answers with a secret may have issued it anew.
        let is_issued = attribute.presence == Presence::Computed && attribute.sensitive;
        attribute.volatile |= is_issued && updated.field(&slot.name).is_some();
    }
    Attributes {
        slots,
        tree,
        always,
        constants,
        nulls,
    }
}

/// Empties the slots that leave no choice, and a JSON:API `type` that is only read.
fn take_constants(facts: &Facts, slots: &mut [Slot], keys: &Keys) -> HashSet<Rc<str>> {
    let mut constants = HashSet::new();
    for (at, slot) in slots.iter_mut().enumerate() {
        let is_annotated = facts.life.entity.is_some_and(|it| !it.is_own);
        let is_fixed = !is_annotated && slot_constant(facts.shapes, slot).is_some();
        let is_type =
            facts.bodies.read.json_api && slot.name == "resource_type" && !slot.is_written();
        if (is_fixed || is_type) && !keys.has(at) {
            constants.extend(mem::take(slot).written().map(|it| Rc::clone(&it.name)));
        }
    }
    constants
}

/// What only create's answer has is kept from then on: most often a secret that is shown once.
fn shown_once(facts: &Facts, fields: &Fields) -> Vec<Slot> {
    let (created, read) = (&facts.bodies.created, &facts.bodies.read);
    let has_all_of_read = || facts.bodies.read_known && read.shared(created) == read.fields.len();
    let is_object = facts.started.is_none() && (created.is_like(read) || has_all_of_read());
    let is_new = |field: &&Field| {
        !fields.slots.iter().any(|slot| slot.name == *field.name)
            && !fields.tree.names.has(&field.name)
            && read.field(&field.name).is_none()
            && !is_ignored(
                facts.shapes,
                &Slot::output(field),
                facts.former_attributes(),
            )
    };
    let is_kept = |field: &&Field| {
        let is_objects = is_object && !field.field.starts_with("../");
        (is_objects && (facts.shapes.of(field).form.is_scalar() || is_free_form(facts, field)))
            || is_secret(facts.shapes, field, facts.noun)
    };
    let new = created
        .fields
        .iter()
        .chain(&created.siblings)
        .filter(is_new);
    new.filter(is_kept).map(Slot::output).collect()
}

fn is_free_form(facts: &Facts, field: &Field) -> bool {
    let shape = facts.shapes.of(field);
    shape.is_vague() || (shape.form == Form::Object && !shape.is_record())
}

fn scope(facts: &Facts) -> Scope {
    let Facts { life, bodies, .. } = facts;
    let update = bodies.update.as_ref().map(|it| &it.request.payload);
    let former = facts.former_attributes();
    let is_shared = |it: &Payload| {
        let fields = [&it.fields[..], &bodies.read.fields];
        was_shared(facts.shapes, fields, former, true)
            .unwrap_or_else(|| is_shared(it, &bodies.read))
    };
    Scope {
        managed: true,
        replaces: true,
        read_known: bodies.read_known || life.read.is_some_and(has_no_content),
        create_is_shared: is_shared(&bodies.create.payload),
        update_is_shared: update.is_some_and(is_shared),
        uploads: bodies.create.has_files() || bodies.update.iter().any(|it| it.request.has_files()),
        is_put: facts.has_whole_update(),
        is_borrowed: false,
        is_annotated: life.entity.is_some_and(|it| !it.is_own),
    }
}

/// Fits an attribute to its field in the update. Returns its entry of `always`, if every update
/// must send it.
fn fit_to_update(
    facts: &Facts,
    attribute: &mut Attribute,
    field: &Field,
    is_revision: bool,
) -> Option<String> {
    let shape = facts.shapes.of(field);
    let is_output = attribute.presence == Presence::Computed;
    attribute.volatile |= is_revision;
    let detects_conflicts = is_output && (is_revision || traits::is_revision(&field.name, &shape));
    attribute.role = detects_conflicts.then_some(Role::Revision);
    // A PUT carries the configured secrets in any case.
    let is_carried = facts.has_whole_update() && !is_output && attribute.write_only;
    // Update needs it, and only the user can know it.
    let is_unknowable = attribute.update_only && attribute.unreturned;
    if field.required && is_unknowable && attribute.default.is_none() {
        attribute.presence = Presence::Required;
    }
    let is_sent = detects_conflicts || (field.required && !shape.read_only && !is_carried);
    is_sent.then(|| always(&field.field, &attribute.name))
}

/// A field that only update takes, and that the server stamps, is sent back rather than configured.
fn is_sent_back(facts: &Facts, slot: &Slot) -> bool {
    let (Some(field), Some(_)) = (&slot.update, &slot.read) else {
        return false;
    };
    if slot.create.is_some() && facts.life.create.is_some() {
        return false;
    }
    let shape = facts.shapes.of(field);
    match &*field.name {
        "id" => true,
        "sha" => field.required,
        "version" | "revision" if shape.form == Form::Integer => true,
        name => traits::is_revision(name, &shape),
    }
}

/// Whether a request has the read's schema, or one that adds to it, and so lists what the server
/// sets.
fn is_shared(request: &Payload, read: &Payload) -> bool {
    let is_inherited = |field: &Field| {
        request
            .field(&field.name)
            .is_some_and(|it| it.source == field.source)
    };
    let extends_read = || {
        read.field("id").is_some()
            && read.fields.len() <= 200
            && read.fields.iter().all(is_inherited)
    };
    read.shape.origin.is_some() && (request.shape.has_origin_of(&read.shape) || extends_read())
}

/// Whether every success is a 204, so that a read only shows that the object exists.
fn has_no_content(read: &Operation) -> bool {
    let mut successes = successes(read);
    match (successes.next(), successes.next()) {
        (Some(only), None) => only.status == Status::Code(204) && only.content.is_empty(),
        _ => false,
    }
}
