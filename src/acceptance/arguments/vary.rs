//! Makes up a second value for an argument, to see that an update changes it.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::Node;

use super::{Category, Risk, Sampler, Slot, has_known_form, is_hidden, keeps_mode};
use crate::values::is_same;

impl Sampler {
    /// A value that differs from `current` and, if it can, from the default.
    pub fn vary(&self, slot: &Slot<'_>, current: Option<&Json>) -> Option<Json> {
        let node = slot.shape.node;
        if self.others.risk(node) != Risk::None || (self.needs_known_form && !has_known_form(node))
        {
            return None;
        }
        let made = || self.make(slot, false, &|_| true);
        let start = || current.cloned().or_else(made);
        match slot.shape.kind {
            Kind::Object => self.vary_object(slot, &start()?),
            // A declared key has a schema of its own, which that of the other values may not suit.
            Kind::Map(_) if !slot.first().required().is_empty() => None,
            Kind::List(_) | Kind::Set(_) | Kind::Map(_) => {
                let mut collection = start()?;
                let first = first_element(&mut collection)?;
                let current = current.and(Some(&*first));
                *first = self.vary(&slot.element(), current)?;
                Some(collection)
            }
            Kind::Any if takes_any_object(slot) => Some(self.free_form()),
            Kind::Json if takes_any_object(slot) => Some(self.free_form().to_string().into()),
            _ => self.vary_scalar(slot, current),
        }
    }

    /// The category by which it takes its turn. The mock takes any value, and is sent one of each.
    pub fn rank(&self, node: &Node) -> Option<Category> {
        match self.is_live {
            true => Category::of_best_part(node),
            false => Category::of(node),
        }
    }

    /// Changes the one argument inside that a server is least likely to refuse.
    fn vary_object(&self, slot: &Slot<'_>, start: &Json) -> Option<Json> {
        let mut object = start.as_object()?.clone();
        let (node, outer) = (slot.shape.node, slot.object());
        let is_open = |it: &&Node| {
            let belongs = if it.model.variant {
                object.contains_key(it.name())
            } else {
                outer.takes(it) && keeps_mode(it, node, &object)
            };
            belongs && (!is_hidden(it) || is_hidden(node))
        };
        let open = node.arguments().filter(is_open);
        let mut open = Vec::from_iter(open.filter_map(|it| Some((self.rank(it)?, it))));
        open.sort_by_key(|(category, _)| *category);
        let (name, json) = open.into_iter().find_map(|(_, child)| {
            let json = self.vary(&outer.of(child), object.get(child.name()))?;
            Some((child.name().to_owned(), json))
        })?;
        object.insert(name, json);
        self.complete(node.arguments(), &outer, &mut object).ok()?;
        Some(object.into())
    }

    fn vary_scalar(&self, slot: &Slot<'_>, current: Option<&Json>) -> Option<Json> {
        // A made-up number may be out of a range that only the server knows.
        let unique = !matches!(slot.shape.kind, Kind::Integer | Kind::Number);
        let is_new = |json: &Json| !current.is_some_and(|it| is_same(it, json)) && !is_empty(json);
        let is_best = |json: &Json| {
            // Among mixed types, a word such as `now` usually stands for another value.
            let is_plain = *slot.shape.kind != Kind::Any || !json.is_string();
            let default = slot.shape.node.model.default.as_ref();
            let is_default = default.is_some_and(|it| is_same(it, json));
            is_new(json) && is_plain && !is_default
        };
        self.make(slot, unique, &is_best)
            .or_else(|| self.make(slot, unique, &is_new))
    }
}

pub fn first_element(collection: &mut Json) -> Option<&mut Json> {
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
