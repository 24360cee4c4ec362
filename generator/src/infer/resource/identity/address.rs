//! Which attribute fills each parameter of a resource's calls.

use std::ptr;
use std::rc::Rc;

use crate::infer::operation::{parameter_name, stated_name};
use crate::infer::resource::facts::Facts;
use crate::infer::route::Route;
use crate::spec::{Operation, Parameter};

pub struct Address<'a, 'c> {
    pub paths: Paths<'a, 'c>,
    pub parameters: Vec<Bound>,
    /// An entity's outputs that are single values, which a later call's path may take.
    pub outputs: Vec<String>,
    /// A key may change when the object does.
    pub is_mutable: bool,
}

/// The placeholders of the item's and the first write's paths.
#[derive(Default)]
pub struct Paths<'a, 'c> {
    /// Each one's path, name and attribute.
    pub filled: Vec<(&'c Route<'a>, &'a str, String)>,
    /// The fields that an element of a list needs, to say which object it is.
    pub listed_keys: Vec<Rc<str>>,
}

/// A query parameter or header that an attribute fills.
#[derive(Clone)]
pub struct Bound {
    pub name: String,
    pub attribute: String,
    /// On an item's path it is sent only if required.
    pub only_where_required: bool,
}

impl<'a> Address<'a, '_> {
    pub fn bound(&self, parameter: &Parameter) -> Option<&Bound> {
        let name = parameter_name(parameter);
        self.parameters.iter().find(|bound| bound.name == name)
    }

    /// The attribute for a placeholder of any path: the one in the same place of a known path, or
    /// of the same name.
    pub fn attribute(
        &self,
        facts: &Facts<'a, '_>,
        operation: &Operation,
        name: &str,
    ) -> Option<String> {
        let route = facts.context.routes.of(operation);
        let ranked = self
            .paths
            .filled
            .iter()
            .filter_map(|(path, known, attribute)| {
                let is_in_place = route.aligned(path).contains(&(name, known));
                let is_named = *known == name;
                let rank = (!is_in_place, !is_named, !ptr::eq(*path, facts.life.item));
                (is_in_place || is_named).then_some((rank, attribute))
            });
        let placed = ranked.min_by_key(|(rank, _)| *rank).map(|it| it.1.clone());
        let parameter = operation.parameters.iter().find(|it| it.name == name);
        let (stated, own) = (
            parameter.and_then(stated_name),
            parameter.map(parameter_name),
        );
        let is_known = |name: &String| self.paths.filled.iter().any(|it| it.2 == *name);
        let output = own.filter(|it| self.outputs.contains(it));
        // A write may be said to take another key than the read has in that place.
        let is_later = facts.life.entity.is_some() && !ptr::eq(operation, facts.first);
        let is_items = |name: &String| {
            facts
                .item_parameters()
                .iter()
                .any(|it| parameter_name(it) == *name)
        };
        match stated {
            Some(it)
                if is_later
                    && !is_known(&it)
                    && !is_items(&it)
                    && route.is_item()
                    && route.ends_in(name) =>
            {
                output
            }
            _ => placed.or(stated.filter(is_known)).or(output),
        }
    }

    /// The attribute for each parameter of the item's path, in order.
    pub fn item_attributes(&self, facts: &Facts<'a, '_>) -> Vec<String> {
        let attribute = |parameter: &&Parameter| {
            let mut all = self.paths.filled.iter();
            let own = all
                .find(|(path, name, _)| ptr::eq(*path, facts.life.item) && *name == parameter.name);
            own.map(|(.., attribute)| attribute.clone())
        };
        Vec::from_iter(facts.item_parameters().iter().filter_map(attribute))
    }
}
