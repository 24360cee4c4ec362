//! The calls beside a resource's update that change its arguments in place.
//!
//! Each write at or under the item is a [`command`] with a [`verb`]. The rules in `setters`,
//! `switches`, `members` and `foreign` tie commands to the slots that are still open, the surest
//! first. A wrong guess would write to something else, so each needs a name in common.

mod command;
mod elements;
mod finder;
mod foreign;
mod members;
mod names;
mod setters;
mod stated;
mod switches;
mod verb;

use tfgen_runtime::rest::model::{Attribute, Call, Change, Presence, Resource};
use tfgen_runtime::rest::resolved::Template;

use super::facts::Facts;
use super::fields::Fields;
use super::identity::{Bound, Keys};
use crate::catalog::{Renames, Type, operations_of, rename_attributes, respell};
use crate::infer::Explanation;
use crate::infer::attribute::Slot;
use crate::spec::Operation;
use crate::words::fold;
use finder::{Finder, key_ref, slot_ref};
use setters::Certainty;

/// The changes of one resource. They refer to slots and placeholders by number, since attributes
/// have no names yet.
#[derive(Default)]
pub struct Changes<'a> {
    all: Vec<Change>,
    /// For a slot that goes on forcing replacement, why a call that takes it is not used.
    notes: Vec<(usize, String)>,
    /// It has only the further reads and calls that annotations state.
    further: Resource,
    unused: Vec<&'a Operation>,
}

/// Ties the commands to slots, which it marks. It adds slots for modifiers and for references.
pub fn find<'a, 'c>(
    facts: &Facts<'a, 'c>,
    fields: &mut Fields<'a, 'c>,
    keys: &Keys,
    parameters: &[Bound],
) -> Changes<'a> {
    let mut finder = Finder::new(facts, fields, keys, parameters);
    let stated = facts.life.entity.map(|it| stated::find(&mut finder, it));
    let (further, unused) = stated.unwrap_or_default();
    let mut commands = Vec::new();
    if facts.life.item.is_item() && !facts.bodies.is_bare {
        commands = command::of_item(facts);
        setters::find(&mut finder, &commands, Certainty::Sure);
        switches::find(&mut finder, &commands);
        members::find(&mut finder, &commands);
        setters::find(&mut finder, &commands, Certainty::Likely);
        if facts.context.guidance.seeks_spare_calls {
            setters::worth_a_try(&mut finder, &commands);
        } else {
            setters::flattened(&mut finder);
            foreign::find(&mut finder);
        }
    }
    Changes {
        notes: finder.notes(&commands),
        all: finder.finish(),
        further,
        unused,
    }
}

impl<'a> Changes<'a> {
    /// Gives them to a resource whose attributes are finished. `path` fills the item's placeholders.
    /// Returns the stated operations that have no use.
    pub fn add_to(
        self,
        resource: &mut Resource,
        slots: &[Slot],
        path: &[String],
        why: &mut Explanation,
    ) -> Vec<&'a Operation> {
        let of_slots = slots
            .iter()
            .enumerate()
            .map(|(at, it)| (slot_ref(at), &it.name));
        let of_keys = path.iter().enumerate().map(|(at, it)| (key_ref(at), it));
        let names: Renames = of_slots
            .chain(of_keys)
            .map(|(at, it)| (at, it.clone()))
            .collect();
        let mut named = self.further;
        named.changes = self.all;
        rename_attributes(&mut named.parts(), &names);
        let reads = named.reads.iter_mut().map(|it| &mut it.call);
        (reads
            .chain(&mut named.after_create)
            .chain(&mut named.before_delete))
        .for_each(spell_out);
        (
            resource.reads,
            resource.after_create,
            resource.before_delete,
        ) = (named.reads, named.after_create, named.before_delete);
        for mut change in named.changes {
            change.parts_mut().1.for_each(spell_out);
            add_change(resource, change, why);
        }
        for (at, note) in self.notes {
            let mut all = resource.attributes.iter_mut();
            if let Some(it) = all.find(|it| it.name == slots[at].name && it.replace) {
                why.note(&it.name, &note);
                it.replace_note = Some(note);
            }
        }
        self.unused
    }
}

/// Writes the attributes' names into the templates that had their numbers.
fn spell_out(call: &mut Call) {
    let parameters = [&mut call.query, &mut call.headers, &mut call.cookies];
    for text in parameters.into_iter().flat_map(|it| it.values_mut()) {
        *text = respell(&Template::bound(text, &call.params), |it| {
            match it.name.starts_with('@') {
                true => &it.source,
                false => &it.name,
            }
        });
    }
    call.params.retain(|name, _| !name.starts_with('@'));
    if let Some(poll) = &mut call.poll {
        spell_out(&mut poll.call);
    }
}

/// A key that the server chooses, or that the update renames, needs no call that renames it.
fn add_change(resource: &mut Resource, change: Change, why: &mut Explanation) {
    let calls = operations_of(&change).join("` and `");
    let is_its = |name: &String| change.attributes.contains(name);
    if let Some(key) = resource.identity.iter().find(|it| is_its(it)) {
        let mut all = resource.attributes.iter_mut();
        match all.find(|it| it.name == *key && it.replace) {
            Some(key) => key.replace = false,
            None => return,
        }
    }
    if let Some(list) = (resource.attributes.iter_mut()).find(|it| lacks_parts(it, &change)) {
        list.replace = !change.fallback && !list.update_only;
        return;
    }
    for it in resource.attributes.iter().filter(|it| is_its(&it.name)) {
        let does = if it.modifier {
            "sent with"
        } else {
            "changed by"
        };
        why.forget(&it.name, "replace:");
        why.note(&it.name, format!("{does} `{calls}`"));
    }
    for it in (resource.attributes.iter_mut()).filter(|it| is_its(&it.name)) {
        supply_marks(it, &change);
    }
    resource.changes.push(change);
}

/// An element that is past the budget, or has variants, has no attributes for a call to take.
fn lacks_parts(list: &Attribute, change: &Change) -> bool {
    let sources = change
        .calls()
        .flat_map(|(_, it)| it.fields.keys().chain(it.params.values()));
    let mut parts = sources.filter_map(|it| it.strip_prefix(&list.name)?.strip_prefix('.'));
    parts.any(|part| {
        list.attributes
            .iter()
            .all(|it| fold(&it.name) != fold(part))
    })
}

/// Users need not write what `add` puts into each element anyway, such as `op: REPLACE`.
fn supply_marks(list: &mut Attribute, change: &Change) {
    let Some((add, place)) =
        (change.add.as_ref()).and_then(|it| Some((it, it.fields.get(&list.name)?)))
    else {
        return;
    };
    for part in &mut list.attributes {
        let field = part.field.as_ref().unwrap_or(&part.name);
        if let Some(mark) = add.constants.get(&format!("{place}/{field}"))
            && part.presence == Presence::Required
        {
            list.constants.insert(field.clone(), mark.clone());
            (part.presence, part.unreturned) = (Presence::Optional, true);
        }
    }
}
