//! What gives each placeholder of the item's path: the first write's path, or else a field of the
//! object.

use std::ptr;

use tfgen_runtime::rest::model::Presence;

use super::Bound;
use crate::fail;
use crate::infer::attribute::{Slot, reference};
use crate::infer::call;
use crate::infer::key::{Match, is_id};
use crate::infer::operation::parameter_name;
use crate::infer::resource::facts::Facts;
use crate::infer::resource::fields::Fields;
use crate::infer::resource::lifecycle::is_keyed_collection;
use crate::infer::route::Route;
use crate::infer::shape::{Field, Source};
use crate::report::Diagnostic;
use crate::spec::{Link, Operation, Parameter};
use crate::words::{fold, last_word};

#[derive(Default)]
pub struct Keys<'a> {
    /// Users choose the object's own key, by writing to a path that ends in it.
    pub is_chosen: bool,
    pub given: Vec<Given<'a>>,
    pub fields: Vec<Key<'a>>,
    /// The placeholder whose value create takes in its query.
    pub in_query: Option<(&'a str, Bound)>,
    pub reasons: Vec<String>,
}

/// A parameter of the item's path that the first write's path gives, perhaps under another name.
pub struct Given<'a> {
    pub in_item: &'a str,
    pub in_write: &'a str,
}

/// A field that addresses the object.
pub struct Key<'a> {
    pub placeholder: &'a str,
    pub slot: usize,
}

impl Keys<'_> {
    pub fn has(&self, slot: usize) -> bool {
        self.fields.iter().any(|key| key.slot == slot)
    }
}

/// A key that the bodies lack gains a slot in `fields`.
pub fn find<'a>(
    facts: &Facts<'a, '_>,
    fields: &mut Fields<'a, '_>,
) -> Result<Keys<'a>, Diagnostic> {
    let origin = facts.context.routes.of(facts.first);
    let mut keys = Keys::default();
    keys.is_chosen = origin.is_item() && !is_keyed_collection(facts.context, origin);
    keys.given = given(facts, origin, keys.is_chosen);
    separate_id(&mut fields.slots);
    let parameters = facts.item_parameters();
    for (at, &parameter) in parameters.iter().enumerate() {
        let (placeholder, is_own) = (&*parameter.name, at + 1 == parameters.len());
        if keys.given.iter().any(|it| it.in_item == placeholder) {
            continue;
        }
        let why = if is_own && let Some(bound) = id_in_query(facts, fields, parameter)? {
            let why = format!("`{}`, which create takes in its query", bound.attribute);
            keys.in_query = Some((placeholder, bound));
            why
        } else {
            fields.lift(facts.shapes, &parameter_name(parameter));
            let found = linked_slot(facts, &mut fields.slots, parameter)
                .or_else(|| key_slot(facts, &mut fields.slots, parameter, is_own));
            let Some((slot, why)) = found.filter(|(slot, _)| !keys.has(*slot)) else {
                fail!(
                    "identity",
                    "no field of the object gives `{{{placeholder}}}`"
                );
            };
            keys.fields.push(Key { placeholder, slot });
            why
        };
        keys.reasons.push(format!("`{{{placeholder}}}` is {why}"));
    }
    Ok(keys)
}

/// Pairs the two paths' parameters: those in the same place, then parents by name, then in order.
fn given<'a>(facts: &Facts<'a, '_>, origin: &Route<'a>, is_chosen: bool) -> Vec<Given<'a>> {
    let item = facts.life.item;
    let own = item.own_parameters();
    let mut given = Vec::new();
    for (in_item, in_write) in item.aligned(origin) {
        // `POST /widgets/{name}` does not give the id in `/widgets/{id}`.
        let is_other_key =
            is_chosen && !ptr::eq(origin, item) && own.contains(&in_item) && in_item != in_write;
        if !is_other_key {
            given.push(Given { in_item, in_write });
        }
    }
    let mut spare = origin.parameters();
    spare.retain(|name| !given.iter().any(|it| it.in_write == *name));
    let mut parents = facts.item_parameters();
    if item.is_item() {
        parents.pop();
    }
    for in_item in parents.into_iter().map(|parent| parent.name.as_str()) {
        if !spare.is_empty() && !given.iter().any(|it| it.in_item == in_item) {
            let at = spare.iter().position(|name| *name == in_item).unwrap_or(0);
            let in_write = spare.remove(at);
            given.push(Given { in_item, in_write });
        }
    }
    given
}

/// Parts the object's `id` from an optional argument that was taken for it. The `comment_id` of a
/// reply is another comment's, which destroying must not delete.
fn separate_id(slots: &mut Vec<Slot>) {
    let is_mixed = |slot: &&mut Slot| {
        slot.name != "id"
            && slot.is_optional_in_create()
            && slot.read.as_ref().is_some_and(|it| &*it.field == "id")
    };
    let mixed = slots.iter_mut().find(is_mixed);
    let id = mixed.and_then(|slot| slot.read.take());
    slots.extend(id.as_ref().map(Slot::output));
}

/// Where `name` holds the object's whole path, its key is what create takes as `?book_id=`. If that
/// is so, this adds the argument.
fn id_in_query<'a>(
    facts: &Facts<'a, '_>,
    fields: &mut Fields<'a, '_>,
    key: &Parameter,
) -> Result<Option<Bound>, Diagnostic> {
    let (own, read) = (parameter_name(key), &facts.bodies.read);
    if is_id(&own) || last_word(&own) == "name" || read.field("id").is_some() {
        return Ok(None);
    }
    let mut slots = fields.slots.iter_mut();
    let Some(slot) = slots.find(|it| it.name == "name" && it.read.is_some()) else {
        return Ok(None);
    };
    let name = format!("{own}_id");
    let mut parameters = call::user_parameters(facts.context, facts.first);
    let in_query = parameters.find(|it| parameter_name(it) == name);
    let (Some(in_query), None) = (in_query, read.field(&name)) else {
        if (slot.read.as_ref()).is_some_and(|it| is_described_as_path(facts, it)) {
            let key = &key.name;
            fail!(
                "identity",
                "`name` holds a whole path, and no field gives `{{{key}}}` alone"
            );
        }
        return Ok(None);
    };
    (slot.create, slot.update) = (None, None);
    let attribute = fields.tree.names.claim(&name);
    let argument = call::argument(facts.context, &mut fields.tree, &attribute, in_query);
    argument.presence = Presence::Required;
    argument.replace = true;
    Ok(Some(Bound {
        name,
        attribute,
        only_where_required: false,
    }))
}

/// Its description has `books/*` or `books/{book}`.
fn is_described_as_path(facts: &Facts, field: &Field) -> bool {
    let about = fold(&facts.shapes.of(field).description.to_lowercase());
    let collection = fold(facts.life.item.last_word());
    let has = |key| about.contains(&format!("{collection}{key}"));
    has("/*") || has("/{")
}

/// The slot for the field of create's answer that a link hands to the item's parameter.
fn linked_slot(
    facts: &Facts,
    slots: &mut Vec<Slot>,
    parameter: &Parameter,
) -> Option<(usize, String)> {
    let (item, created) = (facts.life.item, &facts.bodies.created);
    let is_to_item = |link: &&Link| {
        let is_target = |it: &&Operation| it.id == link.target || it.key == link.target;
        link.parameter == parameter.name && item.operations.iter().any(is_target)
    };
    let link = facts.first.links.iter().find(is_to_item)?;
    let pointer = link.pointer.strip_prefix(&created.pointer)?;
    let is_there = |it: &Field| it.pointer() == pointer && facts.shapes.of(it).form.is_scalar();
    let field = created.fields.iter().find(|it| is_there(it));
    let is_its = |slot: &Slot| {
        slot.read.as_ref().is_some_and(is_there) || field.is_some_and(|it| *it.name == slot.name)
    };
    let at = slots.iter().position(is_its).or_else(|| {
        slots.push(Slot::output(field?));
        Some(slots.len() - 1)
    })?;
    Some((
        at,
        format!("`{}`: a link of create says so", slots[at].name),
    ))
}

/// The slot for a parameter, and why: one that the bodies have, or else a new one from create's
/// answer. The last parameter `is_own` and any rule may find its field; a parent's has its name.
fn key_slot(
    facts: &Facts,
    slots: &mut Vec<Slot>,
    parameter: &Parameter,
    is_own: bool,
) -> Option<(usize, String)> {
    let search = |slots: &[Slot]| {
        let search = facts.search(slots, parameter);
        if is_own {
            search.best()
        } else {
            search.by_name()
        }
    };
    let made = Vec::from_iter(facts.bodies.created.fields.iter().map(Slot::output));
    let in_answer = match facts.started {
        Some(_) => None,
        None => search(&made).map(|found| &made[found.slot]),
    };
    let mut known = search(slots);
    if known.is_none() && is_own {
        known = facts.search(slots, parameter).only_name(facts.life.item);
    }
    if let Some(Match { slot, why }) = known
        && !in_answer.is_some_and(|made| is_renamed_id(facts, slots, &slots[slot], made))
    {
        return Some((slot, format!("`{}`: {why}", slots[slot].name)));
    }
    let slot = match in_answer.cloned().or_else(|| nested_key(facts, parameter)) {
        None if is_own => {
            let stand_in = || facts.search(&made, parameter).in_place_of_id().cloned();
            assumed_id(facts, parameter).or_else(stand_in)?
        }
        found => found?,
    };
    let why = format!("`{}`, which create's answer gives", slot.name);
    if let Some(at) = slots.iter().position(|it| it.name == slot.name) {
        return Some((at, why));
    }
    slots.push(slot);
    Some((slots.len() - 1, why))
}

/// Create may return the id under a name that reads do not use, and it is create's answer that must
/// be understood.
fn is_renamed_id(facts: &Facts, slots: &[Slot], known: &Slot, made: &Slot) -> bool {
    is_id(&known.name)
        && is_id(&made.name)
        && facts.life.read.is_some()
        && !known.is_required_by_create()
        && facts.bodies.created.field(&known.name).is_none()
        && slots.iter().all(|it| fold(&it.name) != fold(&made.name))
}

/// The key inside an object of the read, as `owner.login` is for `{owner}`.
fn nested_key(facts: &Facts, parameter: &Parameter) -> Option<Slot> {
    let (shapes, read) = (facts.shapes, &facts.bodies.read);
    let mut name = parameter_name(parameter);
    let by_start = || read.field(name.rsplit_once('_')?.0);
    let owner = read.field(&name).or_else(by_start)?;
    let inner = reference(shapes, &name, &shapes.schema(parameter.schema), owner)?;
    if name == *owner.name {
        name = format!("{name}_{}", last_word(&inner.field.replace('/', "_")));
    }
    Some(Slot {
        name,
        ..Slot::output(&inner)
    })
}

/// An `id` that nothing describes, where create has some way left to tell it.
fn assumed_id(facts: &Facts, parameter: &Parameter) -> Option<Slot> {
    let is_undescribed = facts.bodies.created.fields.is_empty() && !facts.bodies.read_known;
    let may_tell = is_undescribed || facts.started.is_some() || facts.gives_location();
    let id = Field::named("id", Source::Schema(parameter.schema), false);
    (may_tell && is_id(&parameter_name(parameter))).then(|| Slot::output(&id))
}
