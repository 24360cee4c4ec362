//! Finds the schemas that the create and the update give to an argument.

use serde_json::json;
use tfgen_runtime::rest::Field;
use tfgen_runtime::rest::model::Attribute;

use crate::spec::Type;
use crate::values::{View, create_field, update_field};

/// Where a value goes: the schemas that the create and the update give it.
#[derive(Clone, Default)]
pub struct Slot<'a> {
    pub create: Option<View<'a>>,
    pub update: Option<View<'a>>,
}

/// An object in both calls' bodies.
pub struct Holder<'a> {
    create: Side<'a>,
    update: Side<'a>,
    /// A union was narrowed to one alternative.
    is_narrowed: bool,
}

/// An object in one call's body.
struct Side<'a> {
    schema: Option<View<'a>>,
    /// The place of the payload, where `schema` is a whole body's.
    wrap: Field,
    field_in_payload: fn(&Attribute) -> Field,
}

impl<'a> Slot<'a> {
    pub fn element(&self) -> Self {
        let element = |view: &View<'a>| {
            view.below("*")
                .unwrap_or_else(|| view.nearest(&json!({})).element())
        };
        Self {
            create: self.create.as_ref().map(element),
            update: self.update.as_ref().map(element),
        }
    }

    /// The schema of the call that writes it first.
    pub fn first(&self) -> View<'a> {
        let first = self.create.as_ref().or(self.update.as_ref());
        first.cloned().unwrap_or_default()
    }

    /// The object that `attribute` is, or is one of.
    pub fn holder(&self, attribute: &Attribute) -> Holder<'a> {
        Holder::new(self.clone(), Default::default())
            .narrowed(&attribute.attributes, Some(attribute))
    }
}

impl<'a> Holder<'a> {
    /// A resource's whole bodies. `wraps` are the places of the create's and update's payloads.
    pub fn of_bodies(bodies: Slot<'a>, wraps: [Field; 2], attributes: &[Attribute]) -> Self {
        Self::new(bodies, wraps).narrowed(attributes, None)
    }

    fn new(slot: Slot<'a>, [create_wrap, update_wrap]: [Field; 2]) -> Self {
        Self {
            create: Side {
                schema: slot.create,
                wrap: create_wrap,
                field_in_payload: create_field,
            },
            update: Side {
                schema: slot.update,
                wrap: update_wrap,
                field_in_payload: update_field,
            },
            is_narrowed: false,
        }
    }

    /// With each union narrowed to the alternative that the attributes can write best.
    fn narrowed(mut self, attributes: &[Attribute], owner: Option<&Attribute>) -> Self {
        if attributes.iter().any(|it| it.variant) {
            return self;
        }
        self.is_narrowed |= self.create.narrow(attributes, owner, &[]);
        let created = self.create.schema.iter();
        let created: Vec<_> = created.flat_map(|it| it.properties().into_keys()).collect();
        self.is_narrowed |= self.update.narrow(attributes, owner, &created);
        self
    }

    /// The slot of the object itself, which is also that of each of its variants.
    pub fn slot(&self) -> Slot<'a> {
        Slot {
            create: self.create.schema.clone(),
            update: self.update.schema.clone(),
        }
    }

    pub fn slot_of(&self, attribute: &Attribute) -> Slot<'a> {
        let mut slot = Slot::default();
        if !attribute.update_only {
            slot.create = self.create.schema_of(attribute);
        }
        if !attribute.replace {
            slot.update = self.update.schema_of(attribute);
        }
        slot
    }

    /// Whether it belongs to the chosen alternatives. Where there was no choice, it has to.
    pub fn takes(&self, attribute: &Attribute) -> bool {
        (attribute.update_only || self.create.takes(attribute, self.is_narrowed))
            && self.update.takes(attribute, self.is_narrowed)
    }

    /// Whether a schema requires it, given that the `sent` attributes are there.
    pub fn requires(&self, attribute: &Attribute, sent: &[&Attribute], is_live: bool) -> bool {
        // A real server has a value of its own for what only the update requires.
        let is_supplied = is_live && !attribute.unreturned;
        self.create.requires(attribute, sent)
            || (!is_supplied && self.update.requires(attribute, sent))
    }
}

impl<'a> Side<'a> {
    fn field(&self, attribute: &Attribute) -> Field {
        (self.field_in_payload)(attribute).under(&self.wrap)
    }

    fn schema_of(&self, attribute: &Attribute) -> Option<View<'a>> {
        let field = self.field(attribute);
        // The schema is that of the elements, and not of what the wildcard picks from them.
        if field.spread(&json!([])).is_some() {
            return None;
        }
        self.schema.as_ref()?.at(&field)
    }

    /// Chooses an alternative, and says whether there was a choice. The one that has most of the
    /// `favoured` keys wins a tie.
    fn narrow(
        &mut self,
        attributes: &[Attribute],
        owner: Option<&Attribute>,
        favoured: &[&str],
    ) -> bool {
        let constants = || owner.iter().flat_map(|it| &it.constants);
        let first_key = |it: &Attribute| self.field(it).keys().first().cloned();
        let mut keys: Vec<_> = attributes.iter().filter_map(first_key).collect();
        keys.extend(constants().map(|(key, _)| key.clone()));
        let is_variant = owner.is_some_and(|it| it.variant);
        let merit = |view: &View<'_>| {
            let declares = |key: &str| view.property(key).is_some();
            let is_object = matches!(view.kind(), Some(Type::Object) | None);
            let takes_constants =
                constants().all(|(key, it)| view.property(key).is_none_or(|view| view.accepts(it)));
            let can_be_filled = view
                .required()
                .iter()
                .all(|it| keys.iter().any(|key| key == it));
            let own = is_variant.then(|| keys.iter().filter(|it| declares(it)).count());
            let shared = favoured.iter().filter(|it| declares(it)).count();
            // In order of weight.
            (is_object, takes_constants, can_be_filled, own, shared)
        };
        let alternatives: Vec<_> = self.schema.iter().flat_map(View::alternatives).collect();
        let had_choice = alternatives.len() > 1;
        // Reversed, so that the first of equals wins.
        self.schema = alternatives.into_iter().rev().max_by_key(merit);
        had_choice
    }

    fn takes(&self, attribute: &Attribute, mut had_choice: bool) -> bool {
        let Some(mut view) = self.schema.clone() else {
            return true;
        };
        for step in self.field(attribute).keys() {
            let alternatives = view.alternatives();
            had_choice |= alternatives.len() > 1;
            view = match alternatives[0].below(step) {
                Some(below) => below,
                None if alternatives[0].has_properties() => return !had_choice,
                None => View::default(),
            };
        }
        !had_choice || !view.is_read_only()
    }

    /// Whether its own key is required, in objects that are each required or sent anyway.
    fn requires(&self, attribute: &Attribute, sent: &[&Attribute]) -> bool {
        let field = self.field(attribute);
        let steps = field.keys();
        let is_sent = |start: &[String]| {
            self.wrap.keys().starts_with(start)
                || sent
                    .iter()
                    .any(|it| self.field(it).keys().starts_with(start))
        };
        let mut view = self.schema.clone();
        for (depth, step) in steps.iter().enumerate() {
            let Some(object) = view.map(|it| it.alternatives().swap_remove(0)) else {
                return false;
            };
            let is_there = object.required().contains(&step.as_str())
                || (depth + 1 < steps.len() && is_sent(&steps[..=depth]));
            if !is_there {
                return false;
            }
            view = object.below(step);
        }
        true
    }
}
