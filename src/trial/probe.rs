//! Chooses the arguments that a test changes and unsets, and their values.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::arguments::{Maker, Slot};
use crate::words::{among, last_word};

const PROSE: &str = "description comment comments note notes title summary body message text bio";

/// The sorts of argument, from the one that a real server is least likely to refuse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sort {
    Prose,
    Name,
    Flag,
    Number,
    Choice,
    Text,
    Collection,
    Object,
    FreeForm,
    /// Reads do not show it.
    Hidden,
}

/// What sort of argument it is, if an update can change it.
pub(super) fn sort(attribute: &Attribute) -> Option<Sort> {
    if attribute.presence == Presence::Computed
        || attribute.replace
        || attribute.parameter
        || attribute.deprecated
    {
        return None;
    }
    let word = last_word(&attribute.name);
    Some(match &attribute.kind {
        _ if among(word, "id ids") => return None,
        _ if is_hidden(attribute) => Sort::Hidden,
        kind if *kind.innermost() == Kind::Object => Sort::Object,
        kind if !kind.innermost().is_scalar() => Sort::FreeForm,
        kind if !kind.is_scalar() => Sort::Collection,
        _ if !attribute.values.is_empty() => Sort::Choice,
        Kind::String if among(word, PROSE) => Sort::Prose,
        Kind::String if among(word, "name label") => Sort::Name,
        Kind::String => Sort::Text,
        Kind::Bool => Sort::Flag,
        _ => Sort::Number,
    })
}

pub(super) fn is_hidden(attribute: &Attribute) -> bool {
    attribute.unreturned || attribute.sensitive || attribute.write_only
}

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
        let start = || {
            current
                .cloned()
                .or_else(|| self.make(attribute, kind, slot, false, &|_| true))
        };
        match kind {
            Kind::Object => {
                let mut object = start()?.as_object()?.clone();
                let holder = slot.holder(attribute);
                let is_open = |it: &&Attribute| match it.variant {
                    true => object.contains_key(&it.name),
                    false => holder.takes(it),
                };
                let children = attribute.attributes.iter().filter(is_open);
                let mut children: Vec<_> =
                    children.filter_map(|it| Some((sort(it)?, it))).collect();
                children.retain(|it| it.0 != Sort::Hidden || is_hidden(attribute));
                children.sort_by_key(|it| it.0);
                let change = children.into_iter().find_map(|(_, child)| {
                    let json =
                        self.varied(child, &holder.slot_of(child), object.get(&child.name))?;
                    Some((child.name.clone(), json))
                });
                object.extend([change?]);
                let children: Vec<_> = attribute.attributes.iter().collect();
                self.complete(&children, &holder, &mut object).ok()?;
                Some(object.into())
            }
            Kind::List(element) | Kind::Set(element) | Kind::Map(element) => {
                let mut collection = start()?;
                let first = match &mut collection {
                    Json::Array(elements) => elements.first_mut(),
                    Json::Object(entries) => entries.values_mut().next(),
                    _ => None,
                }?;
                *first = self.vary(
                    attribute,
                    element,
                    &slot.element(),
                    Some(&*first).filter(|_| current.is_some()),
                )?;
                Some(collection)
            }
            Kind::Any | Kind::Json
                if !slot
                    .first()
                    .alternatives()
                    .iter()
                    .any(|it| it.has_properties())
                    && slot.first().accepts(&json!({"tfgen": "a"})) =>
            {
                let json = json!({"tfgen": format!("v{}", self.next_seed() % 100_000)});
                Some(if *kind == Kind::Json {
                    json.to_string().into()
                } else {
                    json
                })
            }
            _ => {
                // A made-up number may be out of a range that only the server knows.
                let unique = !matches!(kind, Kind::Integer | Kind::Number);
                let is_same = |json: &Json, other: Option<&Json>| {
                    other.is_some_and(|it| {
                        it == json || (it.is_number() && it.as_f64() == json.as_f64())
                    })
                };
                let is_new = |json: &Json| !is_same(json, current) && !is_empty(json);
                // Among mixed types, a word such as `now` usually stands for another value.
                let is_plain = |json: &Json| *kind != Kind::Any || !json.is_string();
                let is_best = |json: &Json| {
                    is_new(json) && is_plain(json) && !is_same(json, attribute.default.as_ref())
                };
                (self.make(attribute, kind, slot, unique, &is_best))
                    .or_else(|| self.make(attribute, kind, slot, unique, &is_new))
            }
        }
    }
}

fn is_empty(json: &Json) -> bool {
    matches!(json.as_str(), Some("{}" | "[]")) || *json == json!({}) || *json == json!([])
}

/// Whether the description tells of a way to clear it, after which `value` would not be there.
pub(super) fn can_unset(attribute: &Attribute, slot: &Slot<'_>, value: &Json) -> bool {
    let view = slot.update.clone().unwrap_or_default();
    let own = crate::values::demands(attribute, &attribute.kind);
    let blank = match &attribute.kind {
        Kind::String => json!(""),
        Kind::List(element) | Kind::Set(element) if element.is_scalar() => json!([]),
        Kind::Map(element) if element.is_scalar() => json!({}),
        _ => return false,
    };
    attribute.values.is_empty()
        && attribute.default.as_ref() != Some(value)
        && (attribute.nullable || attribute.clear.is_some() || view.and(&own).accepts(&blank))
}
