//! Attributes that the client shows in another form than handlers have: as blocks, as a list of one,
//! or inside another object.
//!
//! So a provider can keep the syntax of one that it replaces, and its handlers need not know.

use super::objects::{objects, objects_mut};
use crate::schema::{Attribute, Layout, Nesting, Shape};
use crate::value::{AttributePath, Step, Value};

static PLAIN: Layout = Layout {
    block: false,
    as_list: false,
    within: None,
    displaces: None,
};

fn layout(attribute: &Attribute) -> &Layout {
    attribute.layout.as_deref().unwrap_or(&PLAIN)
}

pub(crate) fn has_any(attributes: &[Attribute]) -> bool {
    let has = |it: &Attribute| it.children().is_some_and(|(_, inside)| has_any(inside));
    attributes.iter().any(|it| it.layout.is_some() || has(it))
}

/// The attributes that are shown inside `holder`.
fn guests<'a>(all: &'a [Attribute], holder: &'a str) -> impl Iterator<Item = &'a Attribute> {
    (all.iter()).filter(move |it| layout(it).within.as_deref() == Some(holder))
}

fn outer_name(attribute: &Attribute) -> &String {
    (layout(attribute).displaces.as_ref()).unwrap_or(&attribute.name)
}

fn is_displaced(all: &[Attribute], attribute: &Attribute) -> bool {
    (all.iter()).any(|it| layout(it).displaces.as_ref() == Some(&attribute.name))
}

/// The attributes as the client sees them.
pub(crate) fn laid_out(attributes: &[Attribute]) -> Vec<Attribute> {
    let own = attributes.iter().filter(|it| layout(it).within.is_none());
    let shown = own.filter(|it| !is_displaced(attributes, it));
    shown.map(|it| one_laid_out(attributes, it)).collect()
}

fn one_laid_out(all: &[Attribute], attribute: &Attribute) -> Attribute {
    let (mut outer, form) = (attribute.clone(), layout(attribute));
    outer.name.clone_from(outer_name(attribute));
    outer.layout = None;
    let Shape::Nested(nesting, inside) = &attribute.shape else {
        return outer;
    };
    let mut inside = laid_out(inside);
    for guest in guests(all, &attribute.name).filter(|it| !is_displaced(all, it)) {
        if guest.required {
            (outer.required, outer.optional, outer.computed) = (true, false, false);
        }
        inside.push(one_laid_out(all, guest));
    }
    let nesting = if form.as_list {
        Nesting::List
    } else {
        *nesting
    };
    if !form.block {
        outer.shape = Shape::Nested(nesting, inside);
        return outer;
    }
    if outer.sensitive {
        hide(&mut inside);
    }
    let needed = u32::from(outer.required);
    let mut block = Attribute::block(outer.name, nesting, inside).description(outer.description);
    block.deprecation = outer.deprecation;
    match nesting {
        Nesting::Single => block.items(needed, needed),
        _ if form.as_list => block.items(needed, 1),
        _ => block,
    }
}

/// A block cannot be sensitive, so all that is in it must be.
fn hide(attributes: &mut [Attribute]) {
    for attribute in attributes {
        match &mut attribute.shape {
            Shape::Block(_, inside) => hide(inside),
            _ => attribute.sensitive |= !attribute.write_only,
        }
    }
}

/// Turns an object from the client into the handler's.
pub(super) fn inward(attributes: &[Attribute], object: &mut Value) {
    let Value::Map(map) = object else { return };
    // What holds others comes first, so that they are beside it when their turn comes.
    let (own, held): (Vec<_>, Vec<_>) =
        (attributes.iter()).partition(|it| layout(it).within.is_none());
    for attribute in own.into_iter().chain(held) {
        let form = layout(attribute);
        if is_displaced(attributes, attribute) {
            continue;
        }
        let mut value = match map.remove(outer_name(attribute)).unwrap_or_default() {
            Value::List(mut only) if form.as_list => only.pop().unwrap_or_default(),
            Value::List(none) if form.block && none.is_empty() && !attribute.required => {
                Value::Null
            }
            Value::Map(none) if form.block && none.is_empty() && is_map(attribute) => Value::Null,
            value => value,
        };
        for name in guests(attributes, &attribute.name).map(outer_name) {
            let guest = match &mut value {
                Value::Map(inside) => inside.remove(name),
                other => Some(other.clone()),
            };
            map.extend(guest.map(|it| (name.clone(), it)));
        }
        each_inside(attribute, &mut value, inward);
        map.insert(attribute.name.clone(), value);
    }
}

fn is_map(attribute: &Attribute) -> bool {
    matches!(attribute.children(), Some((Nesting::Map, _))) && !attribute.required
}

/// The other way.
pub(super) fn outward(attributes: &[Attribute], object: &mut Value) {
    let Value::Map(map) = object else { return };
    let (own, held): (Vec<_>, Vec<_>) =
        (attributes.iter()).partition(|it| layout(it).within.is_none());
    for attribute in held.into_iter().chain(own) {
        if is_displaced(attributes, attribute) {
            continue;
        }
        let mut value = map.remove(&attribute.name).unwrap_or_default();
        let guests = guests(attributes, &attribute.name).map(outer_name);
        let guests = Vec::from_iter(guests.filter_map(|it| map.remove_entry(it)));
        if value.is_null() && guests.iter().any(|it| !it.1.is_null()) {
            let inside = attribute.children().into_iter().flat_map(|it| it.1);
            value = Value::object(inside.map(|it| (&it.name, Value::Null)));
        }
        each_inside(attribute, &mut value, outward);
        if let Value::Map(inside) = &mut value {
            inside.extend(guests);
        }
        map.insert(
            outer_name(attribute).clone(),
            in_outer_form(attribute, value),
        );
    }
}

fn in_outer_form(attribute: &Attribute, value: Value) -> Value {
    let form = layout(attribute);
    match (attribute.children(), value) {
        (_, object @ Value::Map(_)) if form.as_list => Value::List(vec![object]),
        (Some((nesting, _)), Value::Null) if form.block => match nesting {
            Nesting::Single if !form.as_list => Value::Null,
            Nesting::Map => Value::Map([].into()),
            _ => Value::List(Vec::new()),
        },
        (_, value) => value,
    }
}

fn each_inside(attribute: &Attribute, value: &mut Value, visit: fn(&[Attribute], &mut Value)) {
    if let Some((nesting, inside)) = attribute.children() {
        (objects_mut(nesting, value).into_iter()).for_each(|it| visit(inside, it));
    }
}

/// A block that is not written cannot be unknown, so it is planned as absent. Returns whether one is
/// planned as present all the same, because the object has it, which the client does not expect.
pub(super) fn settle_unwritten(
    attributes: &[Attribute],
    config: &Value,
    planned: &mut Value,
) -> bool {
    let mut adds_blocks = false;
    for attribute in attributes {
        let has_guests =
            guests(attributes, &attribute.name).any(|it| !planned.get(&it.name).is_null());
        let Value::Map(map) = planned else { break };
        let Some(((nesting, inside), value)) =
            attribute.children().zip(map.get_mut(&attribute.name))
        else {
            continue;
        };
        let written = config.get(&attribute.name);
        if layout(attribute).block && written.is_null() {
            if value.is_unknown() {
                *value = Value::Null;
            }
            adds_blocks |= has_guests || !objects(nesting, value).is_empty();
        }
        // Either of its two names may be the one that was written.
        adds_blocks |= layout(attribute).block && !attribute.aliases.is_empty();
        let mut written = objects(nesting, written).into_iter();
        for object in objects_mut(nesting, value) {
            let config = written.next().map_or(&Value::Null, |it| it.1);
            adds_blocks |= settle_unwritten(inside, config, object);
        }
    }
    adds_blocks
}

/// Where the client has what lies at `path`.
pub(super) fn outer_path(mut attributes: &[Attribute], path: &AttributePath) -> AttributePath {
    let (mut outer, mut is_in_list) = (AttributePath::root(), false);
    let named = |all: &'_ [Attribute], name: &String| all.iter().position(|it| it.name == *name);
    for step in path.steps() {
        if std::mem::take(&mut is_in_list) {
            outer = outer.index(0);
        }
        let found = match step {
            Step::Attribute(name) => named(attributes, name).map(|at| &attributes[at]),
            _ => None,
        };
        let Some(attribute) = found else {
            outer = outer.join(step.clone());
            continue;
        };
        let holder = layout(attribute).within.as_ref();
        if let Some(holder) = holder
            .and_then(|it| named(attributes, it))
            .map(|at| &attributes[at])
        {
            outer = outer.attribute(&holder.name);
            if layout(holder).as_list {
                outer = outer.index(0);
            }
        }
        outer = outer.attribute(outer_name(attribute));
        is_in_list = layout(attribute).as_list;
        attributes = attribute.children().map_or(&[], |it| it.1);
    }
    outer
}
