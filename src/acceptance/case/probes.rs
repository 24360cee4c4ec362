//! Chooses the arguments that a test changes and unsets, and their values.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::Field;
use tfgen_runtime::rest::model::{Attribute, Kind, Presence, Resource};

use super::{Case, Planner};
use crate::acceptance::arguments::{Holder, Slot, Sort};
use crate::acceptance::supplied::references;
use crate::config::Test;
use crate::spec::Type;
use crate::values::{demands, read_field};

impl<'a> Planner<'a> {
    /// Probes one argument of each sort. On a live API, only the first that reads show.
    pub(super) fn add_probes(&self, case: &mut Case<'a>, test: &Test) {
        let holder = self.holder(case);
        let mut probed = Vec::new();
        for (sort, attribute) in candidates(case, test, &holder) {
            if self.is_live && (sort == Sort::Hidden || !probed.is_empty()) {
                break;
            }
            if probed.contains(&sort) {
                continue;
            }
            let name = &attribute.name;
            let slot = holder.slot_of(&attribute);
            let Some([first, second]) = self.two_values(case, &attribute, &slot) else {
                continue;
            };
            let is_needed = case.create.contains_key(name);
            if !is_needed && test.unset.is_empty() && can_unset(&attribute, &slot, &second) {
                case.unset.push(name.clone());
            }
            probed.push(sort);
            case.create.insert(name.clone(), first);
            case.update.insert(name.clone(), second);
            case.probes.push(name.clone());
        }
    }

    /// A value to create it with, and another to change it to.
    fn two_values(
        &self,
        case: &Case<'a>,
        attribute: &Attribute,
        slot: &Slot<'_>,
    ) -> Option<[Json; 2]> {
        let needed = case.create.get(&attribute.name).cloned();
        let first = needed.or_else(|| self.maker.varied(attribute, slot, None))?;
        let second = self.maker.varied(attribute, slot, Some(&first))?;
        // Text that is read back as a number, such as a duration, has a form that no schema tells.
        let object = self.operations.object(&case.resource.read);
        let read_as = object.at(&read_field(attribute)).and_then(|it| it.kind());
        if first.is_string() && matches!(read_as, Some(Type::Integer | Type::Number)) {
            return None;
        }
        Some([first, second])
    }
}

/// The arguments that may be changed: the safest sort first, and in each the optional ones first.
fn candidates(case: &Case<'_>, test: &Test, holder: &Holder<'_>) -> Vec<(Sort, Attribute)> {
    let mut candidates = Vec::new();
    for attribute in &case.attributes {
        let name = &attribute.name;
        let is_fixed = case.resource.identity.contains(name)
            || test.create.contains_key(name)
            || is_status(case.resource, attribute);
        let is_free = match case.create.get(name) {
            Some(json) => references(json).is_empty(),
            None => !attribute.variant && holder.takes(attribute),
        };
        if !is_fixed
            && is_free
            && let Some(sort) = Sort::of(attribute)
        {
            candidates.push((sort, attribute.clone()));
        }
    }
    candidates.sort_by_key(|(sort, it)| (*sort, it.presence == Presence::Required));
    candidates
}

/// Whether the engine reads in it that the object is ready, or gone.
fn is_status(resource: &Resource, attribute: &Attribute) -> bool {
    let awaited = resource.wait.iter().map(|it| &it.field);
    let mut statuses = resource.read.gone_when.keys().chain(awaited);
    statuses.any(|it| Field::parse(it) == read_field(attribute))
}

/// Whether the description tells of a way to clear it, after which `value` would not be there.
fn can_unset(attribute: &Attribute, slot: &Slot<'_>, value: &Json) -> bool {
    let blank = match &attribute.kind {
        Kind::String => json!(""),
        Kind::List(element) | Kind::Set(element) if element.is_scalar() => json!([]),
        Kind::Map(element) if element.is_scalar() => json!({}),
        _ => return false,
    };
    let own = demands(attribute, &attribute.kind);
    let view = slot.update.clone().unwrap_or_default().and(&own);
    let can_be_cleared = attribute.nullable || attribute.clear.is_some() || view.accepts(&blank);
    can_be_cleared
        && !attribute.sensitive
        && attribute.values.is_empty()
        && attribute.default.as_ref() != Some(value)
}
