//! Makes up a second value for an argument, to see that an update changes it.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{Attribute, Kind};

use super::{Maker, Slot, Sort, is_hidden};
use crate::values::is_same;

impl Maker {
    /// A value that differs from `current` and, if it can, from the default.
    pub fn varied(
        &self,
        attribute: &Attribute,
        slot: &Slot<'_>,
        current: Option<&Json>,
    ) -> Option<Json> {
        self.vary(attribute, &attribute.kind, slot, current)
    }

    fn vary(
        &self,
        attribute: &Attribute,
        kind: &Kind,
        slot: &Slot<'_>,
        current: Option<&Json>,
    ) -> Option<Json> {
        let made = || self.make(attribute, kind, slot, false, &|_| true);
        let start = || current.cloned().or_else(made);
        match kind {
            Kind::Object => self.vary_object(attribute, slot, &start()?),
            Kind::List(element) | Kind::Set(element) | Kind::Map(element) => {
                let mut collection = start()?;
                let first = first_element(&mut collection)?;
                let current = current.and(Some(&*first));
                *first = self.vary(attribute, element, &slot.element(), current)?;
                Some(collection)
            }
            Kind::Any if takes_any_object(slot) => Some(self.free_form()),
            Kind::Json if takes_any_object(slot) => Some(self.free_form().to_string().into()),
            _ => self.vary_scalar(attribute, kind, slot, current),
        }
    }

    /// Changes the one argument inside that a server is least likely to refuse.
    fn vary_object(&self, attribute: &Attribute, slot: &Slot<'_>, start: &Json) -> Option<Json> {
        let mut object = start.as_object()?.clone();
        let holder = slot.holder(attribute);
        let is_open = |it: &&Attribute| {
            let belongs = if it.variant {
                object.contains_key(&it.name)
            } else {
                holder.takes(it)
            };
            belongs && (!is_hidden(it) || is_hidden(attribute))
        };
        let open = attribute.attributes.iter().filter(is_open);
        let mut open: Vec<_> = open.filter_map(|it| Some((Sort::of(it)?, it))).collect();
        open.sort_by_key(|(sort, _)| *sort);
        let (name, json) = open.into_iter().find_map(|(_, child)| {
            let json = self.varied(child, &holder.slot_of(child), object.get(&child.name))?;
            Some((child.name.clone(), json))
        })?;
        object.insert(name, json);
        self.complete(&attribute.attributes, &holder, &mut object)
            .ok()?;
        Some(object.into())
    }

    fn vary_scalar(
        &self,
        attribute: &Attribute,
        kind: &Kind,
        slot: &Slot<'_>,
        current: Option<&Json>,
    ) -> Option<Json> {
        // A made-up number may be out of a range that only the server knows.
        let unique = !matches!(kind, Kind::Integer | Kind::Number);
        let is_new = |json: &Json| !current.is_some_and(|it| is_same(it, json)) && !is_empty(json);
        let is_best = |json: &Json| {
            // Among mixed types, a word such as `now` usually stands for another value.
            let is_plain = *kind != Kind::Any || !json.is_string();
            let is_default = attribute
                .default
                .as_ref()
                .is_some_and(|it| is_same(it, json));
            is_new(json) && is_plain && !is_default
        };
        self.make(attribute, kind, slot, unique, &is_best)
            .or_else(|| self.make(attribute, kind, slot, unique, &is_new))
    }
}

fn first_element(collection: &mut Json) -> Option<&mut Json> {
    match collection {
        Json::Array(elements) => elements.first_mut(),
        Json::Object(entries) => entries.values_mut().next(),
        _ => None,
    }
}

fn takes_any_object(slot: &Slot<'_>) -> bool {
    let view = slot.first();
    view.is_free_form() && view.accepts(&json!({"tfgen": "a"}))
}

fn is_empty(json: &Json) -> bool {
    matches!(json.as_str(), Some("{}" | "[]")) || *json == json!({}) || *json == json!([])
}
