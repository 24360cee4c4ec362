//! Matches the fields of create, update and read that are one attribute, however each spells it.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::rc::Rc;

use super::Slot;
use crate::infer::shape::{Field, Form, Shape, Shapes};
use crate::infer::vocabulary::{REFERENCE_ENDINGS, REFERRED_BY};
use crate::words::{Prose, among, fold, last_word, plural, singular};

/// One slot for each distinct field, in the order create, update, read.
pub fn pair(
    shapes: &Shapes,
    create: &[Field],
    update: &[Field],
    read: &[Field],
    noun: &str,
) -> Vec<Slot> {
    if create.is_empty() && update.is_empty() {
        return read.iter().map(Slot::output).collect();
    }
    let mut slots: Vec<_> = create.iter().map(Slot::input).collect();
    place(&mut slots, update, |slot| &mut slot.update);
    place(&mut slots, read, |slot| &mut slot.read);
    let names = slots.iter().map(|slot| slot.name.clone());
    let index: HashMap<_, _> = names.zip(0..).collect();
    pair_renames(&mut slots, &index);
    for at in 0..slots.len() {
        if slots[at].read.is_none() {
            let others = read_names(&slots[at].name, noun);
            let others = others.iter().filter_map(|name| index.get(name).copied());
            pair_respelled(shapes, &mut slots, at, others);
        }
    }
    for slot in &mut slots {
        if let (Some(written), Some(read)) = (slot.written(), &slot.read)
            && let Some(inner) = reference(shapes, &slot.name, &shapes.of(written), read)
        {
            slot.read = Some(inner);
            slot.is_reference = true;
        }
    }
    for at in 0..slots.len() {
        if let Some(inner) = referred(shapes, &slots, &index, at) {
            slots[at].read = Some(inner);
            slots[at].is_reference = true;
        }
    }
    slots.retain(|slot| !slot.is_empty());
    slots
}

/// Puts each field into the slot that has its place, or else its name, or else into a new one.
fn place(slots: &mut Vec<Slot>, fields: &[Field], side: fn(&mut Slot) -> &mut Option<Field>) {
    let mut by_place = HashMap::new();
    let mut by_name = HashMap::new();
    for (at, slot) in slots.iter().enumerate() {
        if let Some(field) = slot.any() {
            by_place.entry(Rc::clone(&field.field)).or_insert(at);
            by_name.entry(fold(&field.name)).or_insert(at);
        }
    }
    let in_place = |field: &Field| by_place.get(&field.field);
    let exact: HashSet<_> = fields.iter().filter_map(in_place).collect();
    for field in fields {
        let named = || {
            by_name
                .get(&fold(&field.name))
                .filter(|at| !exact.contains(at))
        };
        let at = match in_place(field).or_else(named) {
            Some(&at) if side(&mut slots[at]).is_none() => at,
            _ => {
                slots.push(Slot::named(&field.name));
                slots.len() - 1
            }
        };
        *side(&mut slots[at]) = Some(field.clone());
    }
}

/// `new_name` in an update is how `name` is changed.
fn pair_renames(slots: &mut [Slot], index: &HashMap<String, usize>) {
    for at in 0..slots.len() {
        if let Some(name) = slots[at].name.strip_prefix("new_")
            && let Some(&target) = index.get(name)
            && slots[at].create.is_none()
            && slots[at].read.is_none()
            && slots[target].update.is_none()
        {
            slots[target].update = slots[at].update.take();
        }
    }
}

/// Gives a written slot the read of the first of `others` that has its form, or that holds it.
fn pair_respelled(
    shapes: &Shapes,
    slots: &mut [Slot],
    at: usize,
    others: impl Iterator<Item = usize>,
) {
    let Some(written) = slots[at].written().map(|field| shapes.of(field)) else {
        return;
    };
    for other in others {
        let Slot {
            create: None,
            read: Some(read),
            ..
        } = &slots[other]
        else {
            continue;
        };
        if shapes.flat_of(read).form == written.form && written.form.is_scalar() {
            if slots[other].update.is_none() || slots[at].update.is_none() {
                let other = mem::take(&mut slots[other]);
                slots[at].read = other.read;
                slots[at].update = other.update.or(slots[at].update.take());
                return;
            }
        } else if let Some(inner) = reference(shapes, &slots[at].name, &written, read) {
            slots[at].read = Some(inner);
            slots[at].is_reference = true;
            return;
        }
    }
}

/// Where a read has a reference that it does not show as such, in a schema that requests share:
/// `team.id` for a `writeOnly` `team_id`.
fn referred(
    shapes: &Shapes,
    slots: &[Slot],
    index: &HashMap<String, usize>,
    at: usize,
) -> Option<Field> {
    let slot = &slots[at];
    let (object, ending) = slot.name.rsplit_once('_')?;
    let object = match ending.strip_suffix('s') {
        Some(one) if among(one, REFERENCE_ENDINGS) => plural(object),
        _ if among(ending, REFERENCE_ENDINGS) => object.to_owned(),
        _ => return None,
    };
    if slot
        .read
        .as_ref()
        .is_some_and(|it| !shapes.of(it).write_only)
    {
        return None;
    }
    let other = &slots[*index.get(&object)?];
    let read = other.read.as_ref().filter(|it| !shapes.of(it).write_only)?;
    let inner = reference(shapes, &slot.name, &shapes.of(slot.written()?), read)?;
    // An object that is written too is an argument of its own.
    let is_output = other.written().is_none_or(|it| shapes.of(it).read_only);
    (is_output || slot.read.is_some()).then_some(inner)
}

/// The other names under which APIs return what was written as `name`.
fn read_names(name: &str, noun: &str) -> Vec<String> {
    let bare = name.strip_prefix("new_").unwrap_or(name);
    let mut names = vec![format!("is_{name}"), format!("{name}_id")];
    // A sound's `sound_id` is its own id, and no echo of its `sound`.
    names.retain(|other| other.strip_suffix("_id") != Some(last_word(noun)));
    let shorter = [
        Some(bare),
        bare.strip_prefix(noun).and_then(|it| it.strip_prefix('_')),
        name.strip_prefix("is_"),
        name.strip_suffix("_id"),
        name.strip_suffix("_uuid"),
        name.strip_suffix("_slug"),
        name.strip_suffix("_name"),
    ];
    names.extend(shorter.into_iter().flatten().map(String::from));
    names.extend(name.strip_suffix("_ids").map(plural));
    match name {
        "username" => names.push("login".into()),
        "value" => names.push("data".into()),
        _ => {}
    }
    names
}

/// Where a value that is written as a reference lies in the object, or each of the objects, that a
/// read returns.
pub fn reference(shapes: &Shapes, name: &str, written: &Shape, read: &Field) -> Option<Field> {
    let outer = shapes.flat_of(read);
    let (form, object, each) = if written.form == Form::Array && outer.form == Form::Array {
        let element = shapes.get(written.element.as_ref()?);
        (scalar_form(&element), shapes.element(&outer), "/*")
    } else {
        (scalar_form(written), outer, "")
    };
    if !object.is_record() {
        return None;
    }
    let form = form?;
    let fits = |field: &&Field| {
        let found = shapes.of(field).form;
        found == form || (form, found) == (Form::Number, Form::Integer)
    };
    let name = singular(name);
    let keys = reference_keys(&name, written.description);
    let inner = keys
        .into_iter()
        .find_map(|key| object.field(key).filter(fits))?;
    Some(Field {
        name: Rc::clone(&read.name),
        ..inner.under(&format!("{}{each}", read.pointer()))
    })
}

/// The form of a scalar, or of a union's first scalar variant.
fn scalar_form(shape: &Shape) -> Option<Form> {
    let variants = shape.variants.iter().map(|variant| variant.form);
    variants.chain([shape.form]).find(|form| form.is_scalar())
}

/// The fields that a reference may hold: the one that its name or its description gives, then the
/// usual ones.
fn reference_keys<'n>(name: &'n str, description: &str) -> Vec<&'n str> {
    let mut keys = Vec::new();
    if let Some((_, ending)) = name.rsplit_once('_')
        && among(ending, REFERENCE_ENDINGS)
    {
        keys.push(ending);
    }
    let prose = Prose::new(description);
    if !prose.has("id ids") {
        keys.extend(["slug", "name"].into_iter().filter(|it| prose.has(it)));
    }
    keys.extend(REFERRED_BY.split(' '));
    keys
}
