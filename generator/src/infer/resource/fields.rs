//! The fields of a resource's bodies, while parameters may still take their place.

use std::mem;

use super::facts::Facts;
use crate::infer::attribute::{Slot, Tree, is_ignored, pair};
use crate::infer::call::{always, is_mask_field};
use crate::infer::operation::parameter_name;
use crate::infer::shape::{Field, Form, Shapes};
use crate::words::{among, fold};

pub struct Fields<'a, 'c> {
    /// A slot that has become a parameter or a constant is left empty, so that indices hold.
    pub slots: Vec<Slot>,
    /// The attributes that parameters have added.
    pub tree: Tree<'a, 'c>,
    pub always: Always,
}

/// What create and update always send, as entries of a call's `always`.
#[derive(Default)]
pub struct Always {
    pub create: Vec<String>,
    pub update: Vec<String>,
}

impl<'a, 'c> Fields<'a, 'c> {
    pub fn of(facts: &Facts<'a, 'c>) -> Self {
        let Facts {
            shapes,
            bodies,
            life,
            ..
        } = facts;
        let writes = [
            Some(&bodies.create),
            bodies.update.as_ref().map(|it| &it.request),
        ];
        let writes = writes.map(|it| Some(it?.payload.object(shapes)));
        let is_put = facts.has_whole_update();
        Self {
            slots: slots(facts),
            tree: Tree::managed(shapes, &life.item.subject(), writes, is_put),
            always: Always::default(),
        }
    }

    /// Empties a slot whose value is the parameter `name`, which the bodies that require it repeat.
    pub fn take_for(&mut self, shapes: &Shapes, at: usize, name: &str) -> Slot {
        let slot = mem::take(&mut self.slots[at]);
        let copy =
            |side: &Option<Field>| repeated(shapes, side.as_ref().filter(|it| it.required), name);
        self.always.create.extend(copy(&slot.create));
        self.always.update.extend(copy(&slot.update));
        slot
    }

    /// Brings a key up from `metadata`, since an identity is made of top-level attributes.
    pub fn lift(&mut self, shapes: &Shapes, name: &str) {
        if self.slots.iter().any(|slot| slot.name == name) {
            return;
        }
        let mut slots = self.slots.iter();
        let Some(holder) = slots.find(|it| among(&it.name, "metadata meta")) else {
            return;
        };
        let inner = |side: &Option<Field>| shapes.inside(side.as_ref()?, name);
        let slot = Slot {
            name: name.into(),
            create: inner(&holder.create),
            update: inner(&holder.update).map(|field| Field {
                required: true,
                ..field
            }),
            read: inner(&holder.read),
            ..Slot::default()
        };
        if slot.create.is_some() || slot.read.is_some() {
            self.tree.omit(&holder.name, name);
            self.slots.push(slot);
        }
    }
}

/// The entry of `always` that repeats an attribute in a field, if the field can take it.
pub fn repeated(shapes: &Shapes, field: Option<&Field>, attribute: &str) -> Option<String> {
    let (field, shape) = field.map(|it| (&it.field, shapes.of(it)))?;
    let fits = !shape.read_only && !matches!(shape.form, Form::Object | Form::Array);
    fits.then(|| always(field, attribute))
}

/// The slot that has this name, however it is divided into words.
pub fn slot_named(slots: &[Slot], name: &str) -> Option<usize> {
    let name = fold(name);
    slots
        .iter()
        .position(|it| !it.is_empty() && fold(&it.name) == name)
}

/// The bodies' fields, paired. A bare body is one slot, `value`.
fn slots(facts: &Facts) -> Vec<Slot> {
    let bodies = &facts.bodies;
    if bodies.is_bare
        && let Some(whole) = &bodies.create.whole
    {
        let value = Field::named("value", whole.source.clone(), whole.required);
        return vec![Slot {
            update: Some(value.clone()),
            read: Some(value.clone()),
            ..Slot::input(&value)
        }];
    }
    let update = bodies.update.as_ref().map(|it| it.request.fields());
    let (create, update) = (bodies.create.fields(), update.unwrap_or_default());
    let read = &bodies.read.fields;
    let mut slots = pair(facts.shapes, &create, &update, read, facts.noun);
    slots.retain(|slot| !is_mask_field(&slot.name));
    for slot in &mut slots {
        slot.created = bodies.created.field(&slot.name).cloned();
    }
    let (former, keys) = (facts.former_attributes(), facts.item_parameters());
    let is_key =
        |it: &Slot| it.name == "id" || keys.iter().any(|key| parameter_name(key) == it.name);
    slots.retain(|it| !is_ignored(facts.shapes, it, former) || is_key(it));
    slots
}
