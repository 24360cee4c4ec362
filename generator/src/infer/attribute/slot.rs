//! One attribute, as each operation has it, and whether it leaves users anything to choose.

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::Json;

use crate::annotations::Fact;
use crate::infer::shape::{Field, Shapes};

#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub name: String,
    pub create: Option<Field>,
    pub update: Option<Field>,
    /// As a call of its own takes it. Where that is, the call says.
    pub change: Option<Field>,
    /// It only says how such a call works.
    pub is_modifier: bool,
    pub read: Option<Field>,
    /// In create's answer, which may describe it in other words than the read does.
    pub created: Option<Field>,
    /// `read` lies inside the object that the written value refers to.
    pub is_reference: bool,
}

impl Slot {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn output(field: &Field) -> Self {
        Self {
            read: Some(field.clone()),
            ..Self::named(&field.name)
        }
    }

    pub fn input(field: &Field) -> Self {
        Self {
            create: Some(field.clone()),
            ..Self::named(&field.name)
        }
    }

    pub fn written(&self) -> Option<&Field> {
        [&self.create, &self.update, &self.change]
            .into_iter()
            .flatten()
            .next()
    }

    pub fn any(&self) -> Option<&Field> {
        self.written().or(self.read.as_ref())
    }

    /// Its field in each body that has it.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        [
            &self.create,
            &self.update,
            &self.change,
            &self.read,
            &self.created,
        ]
        .into_iter()
        .flatten()
    }

    /// What an annotation on any of those states of `fact`.
    pub fn stated<'a>(&self, shapes: &Shapes<'a>, fact: Fact) -> Option<&'a Json> {
        (self.fields().filter(|_| shapes.have_marks)).find_map(|it| shapes.of(it).stated(fact))
    }

    pub fn is_empty(&self) -> bool {
        self.any().is_none()
    }

    pub fn is_written(&self) -> bool {
        self.written().is_some()
    }

    pub fn is_required_by_create(&self) -> bool {
        self.create.as_ref().is_some_and(|field| field.required)
    }

    pub fn is_optional_in_create(&self) -> bool {
        self.create.as_ref().is_some_and(|field| !field.required)
    }
}

/// Takes out the required fields that allow one value only, and returns those values by field.
pub fn take_constants(shapes: &Shapes, slots: &mut Vec<Slot>) -> BTreeMap<String, Json> {
    let mut constants = BTreeMap::new();
    slots.retain(|slot| {
        let Some((field, value)) = slot_constant(shapes, slot) else {
            return true;
        };
        constants.insert(field.field.to_string(), value);
        false
    });
    constants
}

/// A slot's written field and its one value, unless an update allows others.
pub fn slot_constant<'s>(shapes: &Shapes, slot: &'s Slot) -> Option<(&'s Field, Json)> {
    let field = slot.written()?;
    let value = constant(shapes, field)?;
    let varies = slot
        .update
        .as_ref()
        .is_some_and(|it| shapes.of(it).values.len() > 1);
    (!varies).then_some((field, value))
}

/// A required field's one value. For JSON:API's `type`, a default is as good.
pub fn constant(shapes: &Shapes, field: &Field) -> Option<Json> {
    if !field.required {
        return None;
    }
    let shape = shapes.of(field);
    match shape.values[..] {
        [value, ..] if !shape.read_only && shape.values.iter().all(|it| *it == value) => {
            Some(value.clone())
        }
        [] if &*field.name == "resource_type" && &*field.field == "type" => shape.default.cloned(),
        _ => None,
    }
}
