//! The arguments for the parameters of the first write's path: parents, and a key that users
//! choose.

use std::ptr;
use std::rc::Rc;

use super::Keys;
use super::address::Paths;
use crate::fail;
use crate::infer::attribute::Slot;
use crate::infer::call;
use crate::infer::operation::{is_choice_of_keys, is_generic, parameter_name, path_parameters};
use crate::infer::resource::facts::Facts;
use crate::infer::resource::fields::{Fields, repeated, slot_named};
use crate::infer::vocabulary::PLAIN_KEYS;
use crate::report::Diagnostic;
use crate::spec::Parameter;
use crate::words::{among, snake};

/// Adds the arguments to `fields`, and returns every placeholder that an argument fills.
pub fn bind<'a, 'c>(
    facts: &Facts<'a, 'c>,
    fields: &mut Fields<'a, 'c>,
    keys: &Keys<'a>,
) -> Result<Paths<'a, 'c>, Diagnostic> {
    let (item, origin) = (facts.life.item, facts.context.routes.of(facts.first));
    let mut paths = Paths::default();
    if let Some((key, bound)) = &keys.in_query {
        paths.filled.push((item, key, bound.attribute.clone()));
        paths.listed_keys.push(bound.name.as_str().into());
    }
    for parameter in path_parameters(facts.first) {
        let given = keys.given.iter().find(|it| it.in_write == parameter.name);
        let is_own = origin.ends_in(&parameter.name)
            || given.is_some_and(|it| item.own_parameters().contains(&it.in_item));
        let name = if keys.is_chosen && is_own {
            let must_be_listed = facts.life.is_read_from_list() && given.is_some();
            let (name, listed) = add_chosen_key(facts, fields, parameter, must_be_listed)?;
            paths.listed_keys.push(listed);
            name
        } else {
            add_parent(facts, fields, keys, parameter)
        };
        if let Some(given) = given {
            paths.filled.push((item, given.in_item, name.clone()));
        } else if let Some(attribute) = fields.tree.get(&name) {
            attribute.unreturned = attribute.read_field.is_none();
        }
        paths.filled.push((origin, &parameter.name, name));
    }
    Ok(paths)
}

/// Adds a parent's argument, and returns its name. A field of that name is the same value.
fn add_parent<'a>(
    facts: &Facts<'a, '_>,
    fields: &mut Fields<'a, '_>,
    keys: &Keys,
    parameter: &Parameter,
) -> String {
    let own = parameter_name(parameter);
    if !is_generic(&own) {
        fields.lift(facts.shapes, &own);
    }
    // It keeps its parameter's name, unless the object has that name for something of its own.
    let in_path = facts.life.item.parameters();
    let comes_again = in_path.iter().filter(|it| snake(it) == own).count() > 1;
    let is_objects = |at| is_generic(&own) || keys.has(at);
    let is_free = !comes_again && !slot_named(&fields.slots, &own).is_some_and(is_objects);
    let wanted = if is_free && !is_choice_of_keys(&own) {
        own
    } else if is_generic(&own) || is_choice_of_keys(&own) {
        let origin = facts.context.routes.of(facts.first);
        format!("{}_{own}", origin.noun_before(&parameter.name))
    } else {
        format!("parent_{own}")
    };
    let name = fields.tree.names.claim(&wanted);
    if let Some(at) = slot_named(&fields.slots, &name).filter(|&at| !keys.has(at)) {
        fields.take_for(facts.shapes, at, &name);
    }
    call::argument(facts.context, &mut fields.tree, &name, parameter).replace = true;
    name
}

/// Adds the object's own key, and returns its name and the field that has it in a list.
///
/// `must_be_listed` says that only a list shows the object, so its elements need the key.
fn add_chosen_key<'a>(
    facts: &Facts<'a, '_>,
    fields: &mut Fields<'a, '_>,
    parameter: &Parameter,
    must_be_listed: bool,
) -> Result<(String, Rc<str>), Diagnostic> {
    let Facts { shapes, bodies, .. } = facts;
    let (slots, tree) = (&mut fields.slots, &mut fields.tree);
    let search = facts.search(slots, parameter);
    let by_name = search.by_name().map(|found| found.slot);
    let output = || Some(search.best()?.slot).filter(|&at| !slots[at].is_written());
    let slot = (by_name.or_else(output)).map_or_else(Slot::default, |at| slots[at].clone());
    let lists_bare_keys =
        bodies.read.shape.form.is_scalar() && facts.life.item.own_parameters().len() == 1;
    if must_be_listed && slot.read.is_none() && !lists_bare_keys {
        let key = &parameter.name;
        fail!(
            "identity",
            "only a list shows the object, and no field of its elements gives `{{{key}}}`"
        );
    }
    // The key is called as its field is where that is plainer: `name` for `{bucket_name}`.
    let name = match by_name.map(|at| &slots[at].name) {
        Some(name) if among(name, PLAIN_KEYS) && !tree.names.has(name) => name.clone(),
        _ => parameter_name(parameter),
    };
    let name = tree.names.claim(&name);
    let is_upsert = (bodies.update_operation()).is_some_and(|it| ptr::eq(it, facts.first));
    let renames = !is_upsert && facts.renames(&slot);
    if let Some(at) = by_name.filter(|_| slot.name == name || slot.is_written()) {
        slots[at] = Slot::default();
        let (create, update) = (slot.create.as_ref(), slot.update.as_ref());
        fields.always.create.extend(repeated(shapes, create, &name));
        if !renames {
            fields.always.update.extend(repeated(shapes, update, &name));
        }
    }
    // An output that only shares the key's name, such as an expanded `user`, gives way.
    for other in slots
        .iter_mut()
        .filter(|it| it.name == name && !it.is_written())
    {
        *other = Slot::default();
    }
    let attribute = call::argument(facts.context, tree, &name, parameter);
    attribute.replace = !renames;
    if renames {
        attribute.update_field = slot.update.map(|it| it.field.to_string());
    }
    let only_list_describes = bodies.list.is_some() && !bodies.read_known;
    let is_read = by_name.is_some() || must_be_listed || only_list_describes;
    let Some(read) = slot.read.filter(|_| is_read) else {
        return Ok((name.clone(), name.into()));
    };
    attribute.read_field = Some(read.field.to_string());
    Ok((name, read.name))
}
