//! Matches the fields of create, update and read that are one attribute, and gives each a name of its own.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::infer::shape::{Field, Form, Shape, Shapes};
use crate::words::{Prose, among, fold, last_word, plural, singular};

/// Names that Terraform, or the engine, keeps for itself at the top of a block.
const RESERVED: &str =
    "count for_each depends_on lifecycle provider provisioner connection locals timeouts";

/// One attribute, as each operation has it.
#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub name: String,
    pub create: Option<Field>,
    pub update: Option<Field>,
    pub read: Option<Field>,
}

impl Slot {
    pub fn output(field: &Field) -> Self {
        Self {
            name: field.name.to_string(),
            read: Some(field.clone()),
            ..Self::default()
        }
    }

    pub fn input(field: &Field) -> Self {
        Self {
            name: field.name.to_string(),
            create: Some(field.clone()),
            ..Self::default()
        }
    }

    pub fn written(&self) -> Option<&Field> {
        self.create.as_ref().or(self.update.as_ref())
    }

    pub fn any(&self) -> Option<&Field> {
        self.written().or(self.read.as_ref())
    }
}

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
    let index: HashMap<_, _> = slots
        .iter()
        .enumerate()
        .map(|(at, slot)| (slot.name.clone(), at))
        .collect();
    for at in 0..slots.len() {
        // `new_name` in an update is how `name` is changed.
        if let Some(&target) = slots[at]
            .name
            .strip_prefix("new_")
            .and_then(|name| index.get(name))
            && slots[at].create.is_none()
            && slots[at].read.is_none()
            && slots[target].update.is_none()
        {
            slots[target].update = slots[at].update.take();
        }
    }
    for at in 0..slots.len() {
        let Some(written) = slots[at]
            .written()
            .filter(|_| slots[at].read.is_none())
            .map(|field| shapes.of(field))
        else {
            continue;
        };
        for other in read_names(&slots[at].name, noun)
            .iter()
            .filter_map(|name| index.get(name).copied())
        {
            let Some(field) = slots[other]
                .read
                .clone()
                .filter(|_| slots[other].create.is_none())
            else {
                continue;
            };
            if shapes.flat(&field.source).form == written.form && written.form.is_scalar() {
                if slots[other].update.is_none() || slots[at].update.is_none() {
                    let Slot { update, read, .. } = std::mem::take(&mut slots[other]);
                    slots[at] = Slot {
                        read,
                        update: update.or(slots[at].update.take()),
                        ..slots[at].clone()
                    };
                    break;
                }
            } else if let Some(inner) = reference(shapes, &slots[at].name, &written, &field) {
                slots[at].read = Some(inner);
                break;
            }
        }
    }
    for slot in &mut slots {
        if let (Some(written), Some(read)) = (slot.written(), &slot.read) {
            slot.read =
                reference(shapes, &slot.name, &shapes.of(written), read).or(slot.read.take());
        }
    }
    slots.retain(|slot| slot.any().is_some());
    slots
}

/// Puts each field into the slot that has its place, or else its name, or else into a new one.
fn place(slots: &mut Vec<Slot>, fields: &[Field], side: fn(&mut Slot) -> &mut Option<Field>) {
    let by = |key: fn(&Field) -> String| -> HashMap<_, _> {
        slots
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(at, slot)| Some((key(slot.any()?), at)))
            .collect()
    };
    let (by_place, by_name) = (
        by(|field| field.field.to_string()),
        by(|field| fold(&field.name)),
    );
    let exact: HashSet<_> = fields
        .iter()
        .filter_map(|field| by_place.get(&*field.field))
        .collect();
    for field in fields {
        let known = by_place.get(&*field.field).or_else(|| {
            by_name
                .get(&fold(&field.name))
                .filter(|at| !exact.contains(at))
        });
        let at = known
            .copied()
            .filter(|&at| side(&mut slots[at]).is_none())
            .unwrap_or_else(|| {
                slots.push(Slot {
                    name: field.name.to_string(),
                    ..Slot::default()
                });
                slots.len() - 1
            });
        *side(&mut slots[at]) = Some(field.clone());
    }
}

/// The other names under which APIs return what was written as `name`.
fn read_names(name: &str, noun: &str) -> Vec<String> {
    let bare = name.strip_prefix("new_").unwrap_or(name);
    let mut names = vec![format!("is_{name}"), format!("{name}_id"), bare.to_owned()];
    // A sound's `sound_id` is its own id, and no echo of its `sound`.
    names.retain(|other| other.strip_suffix("_id") != Some(last_word(noun)) || other == bare);
    names.extend(
        bare.strip_prefix(noun)
            .and_then(|rest| rest.strip_prefix('_'))
            .map(str::to_owned),
    );
    names.extend(name.strip_prefix("is_").map(str::to_owned));
    names.extend(
        ["_id", "_uuid", "_slug", "_name"]
            .iter()
            .filter_map(|ending| name.strip_suffix(ending))
            .map(str::to_owned),
    );
    names.extend(name.strip_suffix("_ids").map(plural));
    names.extend((name == "username").then(|| "login".to_owned()));
    names.extend((name == "value").then(|| "data".to_owned()));
    names
}

/// Where a value that is written as a reference lies in the object, or each of the objects, that a read returns.
pub fn reference(shapes: &Shapes, name: &str, written: &Shape, read: &Field) -> Option<Field> {
    let outer = shapes.flat(&read.source);
    let is_list = written.form == Form::Array && outer.form == Form::Array;
    let (element, object) = if is_list {
        (
            written.element.as_ref().map(|e| shapes.get(e)),
            shapes.element(&outer),
        )
    } else {
        (None, outer)
    };
    let one = element.as_deref().unwrap_or(written);
    let form = one
        .variants
        .iter()
        .map(|variant| variant.form)
        .find(|form| form.is_scalar())
        .unwrap_or(one.form);
    if !object.is_record() || !form.is_scalar() {
        return None;
    }
    let prose = Prose::new(written.description);
    let name = singular(name);
    let own = name
        .rsplit_once('_')
        .map(|(_, ending)| ending)
        .filter(|ending| among(ending, "id uuid slug name key"));
    let said = ["slug", "name"]
        .into_iter()
        .filter(|word| prose.has(word) && !prose.has("id ids"));
    let usual = [
        "value", "id", "uuid", "gid", "pk", "slug", "login", "username", "name", "key", "code",
        "enabled",
    ];
    let fits = |field: &&Field| {
        shapes.of(field).form == form
            || (form == Form::Number && shapes.of(field).form == Form::Integer)
    };
    let inner = own
        .into_iter()
        .chain(said)
        .chain(usual)
        .find_map(|name| object.field(name).filter(fits))?;
    let inner = inner.under(&format!(
        "{}{}",
        read.pointer(),
        if is_list { "/*" } else { "" }
    ));
    Some(Field {
        name: Rc::clone(&read.name),
        ..inner
    })
}

/// Hands out names that are unique among siblings.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The last number given to each name.
    numbers: HashMap<String, usize>,
}

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// A reserved name gains `_value`; a name that is taken gains `_2`, `_3` and so on.
    pub fn claim(&mut self, name: &str, is_top: bool) -> String {
        let base = if is_top && among(name, RESERVED) {
            format!("{name}_value")
        } else {
            name.to_owned()
        };
        let mut name = base.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(base.clone()).or_insert(1);
            *number += 1;
            name = format!("{base}_{number}");
        }
        name
    }

    /// Names the slots. A field that is already spelled as its name has the first claim to it.
    pub fn assign(&mut self, slots: &mut [Slot], is_top: bool) {
        let is_exact = |slot: &Slot| {
            slot.any().is_some_and(|field| *field.field == slot.name)
                && !among(&slot.name, RESERVED)
        };
        let (exact, others): (Vec<_>, Vec<_>) = slots
            .iter_mut()
            .filter(|slot| slot.any().is_some())
            .partition(|slot| is_exact(slot));
        for slot in exact.into_iter().chain(others) {
            slot.name = self.claim(&slot.name, is_top);
        }
    }
}
