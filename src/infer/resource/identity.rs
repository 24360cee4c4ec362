//! Binds every parameter of a resource's operations to an attribute, and so finds its identity.

use tfgen_runtime::rest::model::Presence;

use super::Builder;
use super::key::{self, is_id};
use crate::infer::attribute::Slot;
use crate::infer::call::{always, is_generic, path_parameters};
use crate::infer::payload::parameter_field;
use crate::infer::shape::{Field, Form};
use crate::spec::{Method, Operation, Parameter, Status};
use crate::words::{among, fold, last_word};

/// A field that addresses the object.
pub(super) struct Key<'a> {
    pub parameter: &'a Parameter,
    pub slot: usize,
}

impl<'a> Builder<'a, '_> {
    /// The operation whose path has the item's parameters.
    pub(super) fn item_operation(&self) -> &'a Operation {
        self.life
            .item
            .get(Method::Get)
            .or(self.life.item.get(Method::Delete))
            .unwrap_or(self.life.item.operations[0])
    }

    /// Makes arguments of the first write's path parameters, and finds the fields for the rest of the item's.
    pub(super) fn bind_paths(&mut self) -> Result<Vec<Key<'a>>, String> {
        let (context, item) = (self.context, self.life.item);
        key::separate_id(&mut self.slots);
        let origin = context.routes.of(self.first);
        let wanted = path_parameters(self.item_operation());
        let own = crate::infer::route::parameters(&item.segments[item.stem().len()..]);
        let is_elsewhere = |(ours, theirs): &(&str, &str)| {
            !std::ptr::eq(origin, item)
                && own.contains(ours)
                && ours != theirs
                && origin.is_item()
                && !context.is_keyed_collection(origin)
        };
        let mut sources: Vec<_> = item
            .aligned(origin)
            .into_iter()
            .filter(|pair| !is_elsewhere(pair))
            .collect();
        let mut spare: Vec<_> = origin
            .parameters()
            .into_iter()
            .filter(|theirs| !sources.iter().any(|(_, used)| used == theirs))
            .collect();
        let parents = &wanted[..wanted.len().saturating_sub(usize::from(item.is_item()))];
        for parent in parents.iter().map(|parameter| parameter.name.as_str()) {
            let at = spare
                .iter()
                .position(|theirs| *theirs == parent)
                .or((!spare.is_empty()).then_some(0));
            if let Some(at) = at.filter(|_| !sources.iter().any(|(ours, _)| *ours == parent)) {
                sources.push((parent, spare.remove(at)));
            }
        }
        let mut keys = Vec::new();
        for parameter in wanted
            .iter()
            .filter(|parameter| !sources.iter().any(|(ours, _)| *ours == parameter.name))
        {
            let is_last = wanted
                .last()
                .is_some_and(|last| last.name == parameter.name);
            if is_last && self.bind_chosen_id(parameter)? {
                continue;
            }
            let slot = self.key_slot(parameter, is_last)?;
            if keys.iter().any(|key: &Key| key.slot == slot) {
                return Err(format!(
                    "no field of the object gives `{{{}}}`",
                    parameter.name
                ));
            }
            keys.push(Key { parameter, slot });
        }
        for parameter in path_parameters(self.first) {
            let ours = sources
                .iter()
                .find(|(_, theirs)| *theirs == parameter.name)
                .map(|(ours, _)| *ours);
            let is_own = origin.is_item()
                && !context.is_keyed_collection(origin)
                && (ours.is_some_and(|ours| own.contains(&ours))
                    || origin.parameters().last() == Some(&&*parameter.name));
            let name = if is_own {
                self.add_own_parameter(parameter, ours.is_some())?
            } else {
                self.add_parent(parameter, &keys)
            };
            if ours.is_none() {
                self.tree
                    .get(&name)
                    .into_iter()
                    .for_each(|attribute| attribute.unreturned = attribute.read_field.is_none());
            }
            self.paths
                .extend(ours.map(|ours| (item, ours, name.clone())));
            self.paths.push((origin, &parameter.name, name));
        }
        Ok(keys)
    }

    /// Where `name` holds the object's whole path, its key is what create takes as `?book_id=`. Returns whether it is so.
    fn bind_chosen_id(&mut self, key: &'a Parameter) -> Result<bool, String> {
        let (context, item) = (self.context, self.life.item);
        let Some(at) = self
            .slots
            .iter()
            .position(|slot| slot.name == "name" && slot.read.is_some())
        else {
            return Ok(false);
        };
        let own = parameter_field(key).name;
        if is_id(&own) || last_word(&own) == "name" || self.bodies.read.field("id").is_some() {
            return Ok(false);
        }
        let wanted = format!("{own}_id");
        let chosen = context
            .open_parameters(self.first)
            .find(|it| *parameter_field(it).name == wanted);
        let Some(chosen) = chosen.filter(|_| self.bodies.read.field(&wanted).is_none()) else {
            let about = self.slots[at]
                .read
                .as_ref()
                .map_or("", |it| context.shapes.of(it).description);
            let is_path = ["/*", "/{"].iter().any(|it| {
                fold(&about.to_lowercase()).contains(&format!("{}{it}", fold(item.last_word())))
            });
            return match is_path {
                true => Err(format!(
                    "`name` holds a whole path, and no field gives `{{{}}}` alone",
                    key.name
                )),
                false => Ok(false),
            };
        };
        (self.slots[at].create, self.slots[at].update) = (None, None);
        let name = self.tree.names.claim(&wanted, true);
        let attribute = context.argument(&mut self.tree, &name, chosen);
        (attribute.presence, attribute.replace) = (Presence::Required, true);
        self.explanation.because(format!(
            "`{{{}}}` is `{name}`, which create takes in its query",
            key.name
        ));
        self.listed_keys.push(wanted.as_str().into());
        self.paths.push((item, &key.name, name.clone()));
        self.parameters.push(super::Bound {
            name: wanted.into(),
            attribute: name,
            only_where_required: false,
        });
        Ok(true)
    }

    fn key_slot(&mut self, parameter: &'a Parameter, is_last: bool) -> Result<usize, String> {
        let (shapes, noun) = (&self.context.shapes, self.life.item.noun());
        let name = parameter_field(parameter).name;
        self.lift(&name);
        let made: Vec<_> = self
            .bodies
            .created
            .fields
            .iter()
            .map(Slot::output)
            .collect();
        let in_answer =
            key::find(shapes, &made, parameter, &noun, !is_last).map(|(at, _)| made[at].clone());
        let in_answer = in_answer.filter(|_| self.started.is_none());
        let found = key::find(shapes, &self.slots, parameter, &noun, !is_last).or_else(|| {
            key::by_ending(shapes, &self.slots, parameter, self.life.item).filter(|_| is_last)
        });
        // Create may return the id under a name that reads do not use, and it is create's answer that must be understood.
        let is_renamed = |slot: &Slot| {
            let is_new = |made: &Slot| {
                is_id(&made.name)
                    && self
                        .slots
                        .iter()
                        .all(|known| fold(&known.name) != fold(&made.name))
            };
            is_id(&slot.name)
                && self.life.read.is_some()
                && self.bodies.created.field(&slot.name).is_none()
                && in_answer.as_ref().is_some_and(is_new)
                && slot.create.as_ref().is_none_or(|field| !field.required)
        };
        if let Some((at, why)) = found.filter(|(at, _)| !is_renamed(&self.slots[*at])) {
            self.explanation.because(format!(
                "`{{{}}}` is `{}`: {why}",
                parameter.name, self.slots[at].name
            ));
            return Ok(at);
        }
        let nested = || {
            let owner = self
                .bodies
                .read
                .field(&name)
                .or_else(|| self.bodies.read.field(name.rsplit_once('_')?.0))?;
            let inner = crate::infer::attribute::reference(
                shapes,
                &name,
                &shapes.schema(parameter.schema),
                owner,
            )?;
            Some(Slot {
                name: if name == owner.name {
                    format!("{name}_{}", last_word(&inner.field.replace('/', "_")))
                } else {
                    name.to_string()
                },
                ..Slot::output(&inner)
            })
        };

        let may_tell = gives_location(self.first)
            || self.started.is_some()
            || (self.bodies.created.fields.is_empty() && !self.bodies.read_known);
        let assumed = || {
            Slot::output(&Field::new(
                "id",
                crate::infer::shape::Source::Schema(parameter.schema),
                false,
            ))
        };
        let found = in_answer
            .or_else(nested)
            .or_else(|| (is_last && may_tell && is_id(&name)).then(assumed))
            .or_else(|| {
                key::in_place_of_id(shapes, &made, parameter, &noun)
                    .filter(|_| is_last)
                    .cloned()
            });
        let slot = found
            .ok_or_else(|| format!("no field of the object gives `{{{}}}`", parameter.name))?;
        self.explanation.because(format!(
            "`{{{}}}` is `{}`, which create's answer gives",
            parameter.name, slot.name
        ));
        Ok(self
            .slots
            .iter()
            .position(|known| known.name == slot.name)
            .unwrap_or_else(|| {
                self.slots.push(slot);
                self.slots.len() - 1
            }))
    }

    /// Brings a key up from `metadata`, since an identity is made of top-level attributes.
    fn lift(&mut self, name: &str) {
        if self.slots.iter().any(|slot| slot.name == name) {
            return;
        }
        let Some(holder) = self
            .slots
            .iter()
            .find(|slot| among(&slot.name, "metadata meta"))
        else {
            return;
        };
        let inner = |side: &Option<Field>| {
            let outer = side.as_ref()?;
            Some(
                self.context
                    .shapes
                    .flat(&outer.source)
                    .field(name)?
                    .under(&outer.pointer()),
            )
        };
        let slot = Slot {
            name: name.into(),
            create: inner(&holder.create),
            update: None,
            read: inner(&holder.read),
        };
        if slot.any().is_some() {
            self.tree.omit(&holder.name, name);
            let update = inner(&holder.update).map(|field| Field {
                required: true,
                ..field
            });
            self.slots.push(Slot { update, ..slot });
        }
    }

    /// A parent's parameter keeps its own name. A field of that name is the same value, unless the name is a generic one.
    fn add_parent(&mut self, parameter: &'a Parameter, keys: &[Key]) -> String {
        let mut name = parameter_field(parameter).name.to_string();
        if !is_generic(&name) {
            self.lift(&name);
        }
        let same = self
            .slots
            .iter()
            .position(|slot| slot.any().is_some() && fold(&slot.name) == fold(&name));
        let comes_again = self
            .life
            .item
            .parameters()
            .iter()
            .filter(|other| crate::words::snake(other) == name)
            .count()
            > 1;
        if comes_again
            || same.is_some_and(|at| is_generic(&name) || keys.iter().any(|key| key.slot == at))
        {
            let noun = self
                .context
                .routes
                .of(self.first)
                .noun_before(&parameter.name);
            name = if is_generic(&name) {
                format!("{noun}_{name}")
            } else {
                format!("parent_{name}")
            };
        }
        let name = self.tree.names.claim(&name, true);
        let same = self
            .slots
            .iter()
            .position(|slot| slot.any().is_some() && fold(&slot.name) == fold(&name));
        if let Some(at) = same.filter(|at| !keys.iter().any(|key| key.slot == *at)) {
            let slot = std::mem::take(&mut self.slots[at]);
            self.echo(&slot, &name, false);
        }
        self.context
            .argument(&mut self.tree, &name, parameter)
            .replace = true;
        name
    }

    /// The object's own key, where the user chooses it by writing to its path.
    fn add_own_parameter(
        &mut self,
        parameter: &'a Parameter,
        is_identity: bool,
    ) -> Result<String, String> {
        let own = parameter_field(parameter).name;
        let needs_field = self.life.read.is_none() && is_identity;
        let find = |strict| {
            key::find(
                &self.context.shapes,
                &self.slots,
                parameter,
                &self.life.item.noun(),
                strict,
            )
            .map(|(at, _)| at)
        };
        let (strict, loose) = (find(true), find(false));
        let found = strict.or(loose.filter(|&at| self.slots[at].written().is_none()));
        let is_scalar_list = self.bodies.read.shape.form.is_scalar()
            && self.life.item.stem().len() + 1 == self.life.item.segments.len();
        if needs_field && !is_scalar_list && found.is_none_or(|at| self.slots[at].read.is_none()) {
            return Err(format!(
                "only a list shows the object, and no field of its elements gives `{{{}}}`",
                parameter.name
            ));
        }
        let slot = found.map(|at| self.slots[at].clone()).unwrap_or_default();
        let takes_name = strict.is_some()
            && among(&slot.name, "name key slug")
            && !self.tree.names.has(&slot.name);
        let name = self
            .tree
            .names
            .claim(if takes_name { &slot.name } else { &own }, true);
        let is_upsert = self
            .bodies
            .update
            .as_ref()
            .is_some_and(|(update, _)| std::ptr::eq(*update, self.first));
        let renames = !is_upsert && self.renames(&slot);
        if let Some(at) = strict.filter(|_| slot.name == name || slot.written().is_some()) {
            self.slots[at] = Slot::default();
            self.echo(
                &Slot {
                    update: slot.update.clone().filter(|_| !renames),
                    ..slot.clone()
                },
                &name,
                true,
            );
        }
        // An output that only shares the name, such as an expanded `user`, gives way.
        self.slots
            .iter_mut()
            .filter(|other| other.name == name && other.written().is_none())
            .for_each(|other| *other = Slot::default());
        let attribute = self.context.argument(&mut self.tree, &name, parameter);
        attribute.read_field = slot
            .read
            .as_ref()
            .filter(|_| {
                strict.is_some()
                    || needs_field
                    || self.bodies.list.is_some() && !self.bodies.read_known
            })
            .map(|field| field.field.to_string());
        attribute.update_field = slot
            .update
            .as_ref()
            .filter(|_| renames)
            .map(|field| field.field.to_string());
        attribute.replace = !renames;
        self.listed_keys.extend(
            slot.read
                .map(|field| field.name)
                .filter(|_| attribute.read_field.is_some())
                .or_else(|| Some(name.as_str().into())),
        );
        Ok(name)
    }

    /// Whether a key in the update's body is a new name, rather than a copy of the path's.
    pub(super) fn renames(&self, slot: &Slot) -> bool {
        let is_copy = |field: &Field| {
            is_id(&slot.name)
                || field.field.starts_with("/metadata/")
                || (field.required && among(last_word(&slot.name), "key kind type"))
        };
        self.life.create.is_some()
            && slot
                .update
                .as_ref()
                .is_some_and(|field| !is_copy(field) && !among(&slot.name, "kind"))
    }

    /// Repeats a parameter in the bodies that want it.
    pub(super) fn echo(&mut self, slot: &Slot, name: &str, even_optional: bool) {
        let wanted = |field: &&Field| {
            let shape = self.context.shapes.of(field);
            (field.required || even_optional)
                && !shape.read_only
                && !matches!(shape.form, Form::Object | Form::Array)
        };
        let entry = |side: &Option<Field>| {
            side.as_ref()
                .filter(wanted)
                .map(|field| always(&field.field, name))
        };
        let (create, update) = (entry(&slot.create), entry(&slot.update));
        self.always_create.extend(create);
        self.always_update.extend(update);
    }
}

/// It declares `Location`, or answers 201 with no body, which leaves no other way to say what was made.
pub(super) fn gives_location(create: &Operation) -> bool {
    create.responses.iter().any(|response| {
        response
            .headers
            .iter()
            .any(|header| header.eq_ignore_ascii_case("location"))
            || (response.status == Status::Code(201) && response.content.is_empty())
    })
}
