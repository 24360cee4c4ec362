//! What annotations state of one attribute, over what its schemas suggest.

use std::rc::Rc;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Presence};

use super::kind::Sides;
use super::slot::Slot;
use crate::annotations::{Fact, OWN_KEY, stated};
use crate::document::one_or_many;
use crate::infer::precedent;
use crate::infer::shape::Shapes;
use crate::report::Place;
use crate::words::snake;

/// `inner` are the shapes inside its collections.
pub(super) fn apply(
    shapes: &Shapes,
    slot: &Slot,
    inner: &Sides,
    is_managed: bool,
    attribute: &mut Attribute,
) {
    let stated = |fact| slot.stated(shapes, fact);
    if stated(Fact::Stable).is_some() {
        attribute.volatile = false;
    }
    if attribute.presence == Presence::Computed {
        return;
    }
    if stated(Fact::Optional).is_some() {
        attribute.presence = Presence::Optional;
    }
    if stated(Fact::OpenEnum).is_some()
        || inner.iter().any(|it| it.stated(Fact::OpenEnum).is_some())
    {
        attribute.values.clear();
    }
    if stated(Fact::NeverStored).is_some() && is_managed {
        (
            attribute.never_stored,
            attribute.write_only,
            attribute.sensitive,
        ) = (true, true, true);
    }
    if let Some(advice) = stated(Fact::Deprecation).and_then(Json::as_str) {
        (attribute.deprecated, attribute.deprecation) = (true, Some(advice.trim().to_owned()));
    }
    let rivals = stated(Fact::Conflicts).into_iter();
    let rivals = rivals.flat_map(one_or_many);
    attribute.conflicts_with = rivals.filter_map(Json::as_str).map(str::to_owned).collect();
}

/// Leaves in `conflicts_with` the names of siblings, where it has the API's keys.
pub(super) fn name_rivals(siblings: &mut [Attribute]) {
    for at in 0..siblings.len() {
        let name_of = |key: &String| {
            let is_it = |it: &&Attribute| it.field.as_ref() == Some(key) || it.name == snake(key);
            let other = siblings
                .iter()
                .find(is_it)
                .filter(|_| !key.contains(['/', '.']))?;
            (other.name != siblings[at].name).then(|| other.name.clone())
        };
        siblings[at].conflicts_with = siblings[at]
            .conflicts_with
            .iter()
            .filter_map(name_of)
            .collect();
    }
}

/// Whether an annotation leaves a slot out. One that a write requires stays, and so does one that
/// users have among the `former` attributes.
pub fn is_ignored(shapes: &Shapes, slot: &Slot, former: &[Attribute]) -> bool {
    let is_removed = || entries(shapes, slot).any(|it| *it.0 == false);
    if slot.stated(shapes, Fact::Ignored).is_none() && !is_removed() {
        return false;
    }
    let mut own = Attribute::default();
    own.field = slot.any().map(|it| it.field.to_string());
    let is_required = [&slot.create, &slot.update]
        .into_iter()
        .flatten()
        .any(|it| it.required);
    !is_required && precedent::counterpart(&own, former).is_none()
}

/// Each `x-tfgen` that is about a slot, with its place, the one that decides first.
pub(super) fn own_keys<'a>(
    shapes: &Shapes<'a>,
    slot: &Slot,
    inner: &Sides<'a>,
) -> Vec<(&'a Json, Place)> {
    let outer = Vec::from_iter(slot.fields().map(|it| shapes.of(it)));
    let on_values = outer
        .iter()
        .chain(inner.iter())
        .map(Rc::as_ref)
        .flat_map(|it| it.own_keys());
    entries(shapes, slot)
        .filter(|it| *it.0 != false)
        .chain(on_values)
        .collect()
}

/// Its entries under `attributes`, in the `x-tfgen` of the schemas that list it.
fn entries<'a>(shapes: &Shapes<'a>, slot: &Slot) -> impl Iterator<Item = (&'a Json, Place)> {
    slot.fields().filter_map(|field| {
        let owner = &shapes.schemas[field.declared_in?];
        let entry = stated(&owner.extensions, Fact::Keys)?["attributes"].get(&*field.name)?;
        Some((
            entry,
            owner
                .place
                .as_ref()?
                .child(OWN_KEY)
                .child("attributes")
                .child(&field.name),
        ))
    })
}
