//! How a data source that reads by id also finds its object by name, in the collection's list.

use tfgen_runtime::rest::model::{Call, Presence};

use super::attribute::{Slot, Tree};
use super::context::Context;
use super::operation::{parameter_name, path_parameters};
use super::payload::{self, Listing};
use super::shape::Form;
use super::vocabulary::SEARCH_KEYS;
use super::{call, key, paging};
use crate::spec::Operation;

/// A list in which the object of `read` can be found.
pub struct Search<'a, 'c> {
    pub context: &'c Context<'a>,
    pub read: &'a Operation,
    pub list: &'a Operation,
}

impl<'a> Search<'a, '_> {
    /// The call that lists, if the elements have the read's key and a name. It makes both optional.
    ///
    /// `bound` is the read's call, and `outputs` are the attributes that are no parameters of it.
    pub fn add(
        &self,
        tree: &mut Tree,
        bound: &Call,
        outputs: &[Slot],
    ) -> Option<(Call, Vec<String>)> {
        let Self {
            context,
            read,
            list,
        } = *self;
        let listing = payload::listing(context, list)?;
        let attribute = |name: &str| bound.params.get(name).cloned().unwrap_or(name.into());
        let mut parents = path_parameters(read);
        let key = parents.pop()?;
        let elements = Vec::from_iter(listing.element.fields.iter().map(Slot::output));
        let noun = &context.routes.of(read).noun;
        let own = attribute(&key.name);
        let found = || {
            Some(
                key::Search::new(&context.shapes, &elements, key, noun)
                    .best()?
                    .slot,
            )
        };
        let key_field = elements[elements
            .iter()
            .position(|it| it.name == own)
            .or_else(found)?]
        .read
        .clone()?;
        let mut names = self.names(&listing, tree, outputs);
        names.retain(|it| *it != *key_field.name);

        let mut call = paging::list_call(context, list, &listing);
        let placeholders = path_parameters(list);
        let mut required = call::user_parameters(context, list).filter(|it| it.required);
        let is_by_name = SEARCH_KEYS.split(' ').any(|it| *key_field.name == *it);
        if is_by_name
            || names.is_empty()
            || placeholders.len() != parents.len()
            || required.any(|it| !paging::is_paging(it, &call))
        {
            return None;
        }
        for (parameter, parent) in placeholders.iter().zip(parents) {
            call::bind(context, &mut call, parameter, &attribute(&parent.name));
        }
        self.add_filters(&mut call, bound, &names);
        for name in names.iter().chain([&own]) {
            tree.get(name)?.presence = Presence::Optional;
        }
        for name in &names {
            let shape = context.shapes.of(listing.element.field(name)?);
            tree.get(name)?.example = shape.example.filter(|it| it.is_string()).cloned();
        }
        tree.get(&own)?.read_field = Some(key_field.field.to_string());
        Some((call, names))
    }

    /// The outputs that name the object, and lie in the same place in the list's elements.
    fn names(&self, listing: &Listing<'a>, tree: &mut Tree, outputs: &[Slot]) -> Vec<String> {
        let is_listed = |slot: &&Slot| {
            let listed = listing.element.field(&slot.name);
            listed
                .zip(slot.read.as_ref())
                .is_some_and(|(listed, read)| {
                    listed.field == read.field && self.context.shapes.of(read).form == Form::String
                })
        };
        let named = SEARCH_KEYS.split(' ').filter_map(|name| {
            let slot = outputs
                .iter()
                .find(|it| it.name == name)
                .filter(is_listed)?;
            (!tree.get(name)?.sensitive).then(|| slot.name.clone())
        });
        named.collect()
    }

    /// A filter only shortens the list, since the engine compares each element itself. One that the
    /// read takes too says where the object is.
    fn add_filters(&self, call: &mut Call, read: &Call, names: &[String]) {
        for parameter in call::filters(self.context, self.list, call) {
            let name = parameter_name(parameter);
            if names.contains(&name) {
                call::bind(self.context, call, parameter, &name);
            } else if let Some(value) = read.query.get(&parameter.name) {
                call.query.insert(parameter.name.clone(), value.clone());
                call::set_style(self.context, call, parameter);
            }
        }
    }
}
