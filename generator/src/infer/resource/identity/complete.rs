//! Decides who sets each field of the identity, and whether changing it renames or replaces the
//! object.

use std::rc::Rc;

use indexmap::IndexSet;
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::Keys;
use super::address::{Address, Bound, Paths};
use crate::fail;
use crate::infer::attribute::{Slot, Tree};
use crate::infer::call::{self, always};
use crate::infer::key::is_id;
use crate::infer::operation::successes;
use crate::infer::resource::attributes::Attributes;
use crate::infer::resource::facts::Facts;
use crate::infer::resource::fields::repeated;
use crate::report::Diagnostic;
use crate::spec::{Response, Status};
use crate::words::fold;

/// Adds the keys that are fields to the arguments' `paths` and `parameters`, or says why one could
/// never be known.
pub fn complete<'a, 'c>(
    facts: &Facts<'a, 'c>,
    attributes: &mut Attributes,
    keys: &Keys<'a>,
    mut paths: Paths<'a, 'c>,
    parameters: Vec<Bound>,
) -> Result<Address<'a, 'c>, Diagnostic> {
    let mut is_mutable = false;
    for key in &keys.fields {
        let slot = attributes.slots[key.slot].clone();
        if let Some(presence) = fit_key(facts, attributes, &slot)? {
            is_mutable |= presence == Presence::Computed && slot.name == "slug";
            let listed = slot.read.as_ref().or(slot.any());
            paths
                .listed_keys
                .extend(listed.map(|it| Rc::clone(&it.name)));
            paths
                .filled
                .push((facts.life.item, key.placeholder, slot.name));
        }
    }
    let are_listed = (keys.fields.iter()).all(|key| attributes.slots[key.slot].read.is_some());
    let is_element = facts.bodies.read.shape.form.is_scalar() && keys.fields.len() == 1;
    if facts.life.is_read_from_list() && !are_listed && !is_element {
        fail!(
            "identity",
            "only a list shows the object, and its elements do not have its key"
        );
    }
    let is_usable = |it: &&Slot| {
        let field = it.read.as_ref().or(it.any());
        facts.life.entity.is_some()
            && attributes.tree.is_output(&it.name)
            && field.is_some_and(|it| facts.shapes.of(it).form.is_scalar())
    };
    Ok(Address {
        outputs: attributes
            .slots
            .iter()
            .filter(is_usable)
            .map(|it| it.name.clone())
            .collect(),
        paths,
        parameters,
        is_mutable,
    })
}

/// What a read cannot do without, and then the path's attributes. None of them can be write-only.
pub fn names<'a>(
    facts: &Facts<'a, '_>,
    tree: &mut Tree,
    address: &Address<'a, '_>,
) -> Result<Vec<String>, Diagnostic> {
    let mut identity = IndexSet::new();
    if let Some(read) = facts.life.read.or(facts.bodies.list_operation()) {
        let required = call::user_parameters(facts.context, read).filter(|it| it.required);
        identity.extend(required.filter_map(|it| Some(address.bound(it)?.attribute.clone())));
    }
    identity.extend(address.item_attributes(facts));
    for name in &identity {
        match tree.get(name) {
            Some(attribute) if attribute.kind.is_scalar() => attribute.write_only = false,
            _ => fail!(
                "identity",
                "`{name}` addresses it, and is not a single value"
            ),
        }
    }
    Ok(identity.into_iter().collect())
}

/// Fits a key's attribute, and what updates send, to its job. Returns who sets it.
fn fit_key(
    facts: &Facts,
    attributes: &mut Attributes,
    slot: &Slot,
) -> Result<Option<Presence>, Diagnostic> {
    let name = &slot.name;
    let Some(attribute) = attributes.tree.get(name) else {
        return Ok(None);
    };
    let is_on_collection = (facts.bodies.update.as_ref()).is_some_and(|it| it.is_on_collection);
    // An update on the collection needs the key to find the object, and so cannot change it.
    let renames = facts.renames(slot) && !is_on_collection;
    attribute.presence = key_presence(facts, slot, attribute.presence);
    make_plain(attribute);
    let presence = attribute.presence;
    let is_computed = presence == Presence::Computed;
    attribute.replace = !is_computed && !renames;
    if is_on_collection && slot.update.is_none() {
        let key = facts.bodies.natural_key();
        let Some(key) = key.and_then(|it| attributes.tree.get(it)) else {
            fail!(
                "identity",
                "its update is on the collection, and the body has no `{name}`"
            );
        };
        // Another value would name another object.
        key.replace = true;
    }
    if is_computed && !can_learn(facts, slot) {
        fail!(
            "identity",
            "create does not return `{name}`, and there is no list to find it in"
        );
    }
    let sent = &mut attributes.always.update;
    if is_computed || !renames {
        let is_wanted = facts.has_whole_update() || is_on_collection;
        let copy = slot.update.as_ref().filter(|it| it.required || is_wanted);
        sent.extend(repeated(facts.shapes, copy, name));
    }
    // An update that has the object's noun where create has its key wants that key again.
    let is_noun = |it: &&Slot| it.name == facts.noun && it.create.is_none() && it.read.is_none();
    if !is_computed
        && slot.update.is_none()
        && let Some(noun) = attributes.slots.iter().find(is_noun)
        && let Some(field) = &noun.update
    {
        sent.push(always(&field.field, name));
        attributes.tree.remove(facts.noun);
    }
    Ok(Some(presence))
}

/// Makes a key's attribute a scalar that is always known.
fn make_plain(attribute: &mut Attribute) {
    if !attribute.kind.is_scalar() {
        attribute.kind = Kind::String;
        attribute.distinct = false;
        attribute.default = None;
        attribute.example = None;
    }
    // A key that create does not take is the server's to choose.
    if attribute.update_only {
        attribute.presence = Presence::Computed;
        attribute.update_only = false;
        attribute.values.clear();
    }
    // On a key, an `update_field` that only repeats it would be taken for a rename.
    let own = attribute.field.as_ref().unwrap_or(&attribute.name);
    attribute.update_field.take_if(|it| it == own);
    attribute.write_only = false;
    attribute.volatile = false;
}

/// Who sets a key, where its schema is likely to be wrong about that.
fn key_presence(facts: &Facts, slot: &Slot, stated: Presence) -> Presence {
    let create = &facts.bodies.create.payload;
    let may_be_left_out = match stated {
        // Where the schema requires nothing at all, it says nothing about the key.
        Presence::Optional if !is_id(&slot.name) => create.fields.iter().any(|it| it.required),
        // A schema that serves answers too requires `id` for their sake.
        Presence::Required if slot.name == "id" => {
            let both = slot.create.as_ref().zip(slot.read.as_ref());
            let mut former = facts.former_attributes().iter();
            let was_optional =
                former.any(|it| it.name == "id" && it.presence == Presence::Optional);
            both.is_some_and(|(create, read)| create.source == read.source || was_optional)
                && create.is_like(&facts.bodies.read)
        }
        other => return other,
    };
    // The server must also say which key it chose.
    if may_be_left_out && is_in_answer(facts, slot) {
        Presence::Optional
    } else {
        Presence::Required
    }
}

/// Whether create's answer has the field.
fn is_in_answer(Facts { bodies, .. }: &Facts, slot: &Slot) -> bool {
    let Some(read) = &slot.read else { return false };
    let mut fields = bodies.created.fields.iter();
    fields.any(|it| fold(&it.name) == fold(&read.name))
        || (read.field.starts_with('/') && bodies.created.is_like(&bodies.read))
}

/// Whether anything could tell a key that the server chooses: create's answer, its operation, or a
/// list.
fn can_learn(facts: &Facts, slot: &Slot) -> bool {
    let is_empty = |it: &Response| it.status == Status::Code(204) && it.headers.is_empty();
    let is_silent = !facts.first.responses.is_empty() && successes(facts.first).all(is_empty);
    let is_undescribed = facts.bodies.created.fields.is_empty() && !is_silent;
    is_undescribed
        || is_in_answer(facts, slot)
        || facts.gives_location()
        || (facts.started.as_ref()).is_some_and(|it| it.poll.id.is_some())
        || facts.bodies.list.is_some()
}
