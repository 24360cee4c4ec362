//! The objects that were there before, and the values by which a create might land on one of them.
//!
//! A made-up name is new, but a create may go by a number or a choice, and overwrite what has that.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::resolved::{Node, Resource};

use super::reading::is_made_up;

/// How far a free number is looked for.
const MAX_STEPS: i64 = 1000;

#[derive(Default)]
pub struct Neighbours {
    /// For each argument that may be a key, the values that they have, as JSON.
    taken: BTreeMap<String, BTreeSet<String>>,
}

impl Neighbours {
    /// A number or a choice that `config` needs may be a key, unless two of the `listed` share one.
    pub fn of(resource: &Resource, config: &Json, listed: &[Json]) -> Self {
        let others = Vec::from_iter(listed.iter().filter(|it| !is_made_up(&it.to_string())));
        let is_open = |it: &&Node| {
            let value = &config[it.name()];
            let is_choice = value.is_string() && it.model.values.len() > 1;
            (value.is_i64() || is_choice) && !it.model.parameter
        };
        let taken = resource
            .root
            .arguments()
            .filter(is_open)
            .filter_map(|node| {
                let values = others.iter().map(|it| &it[node.name()]);
                let values = Vec::from_iter(values.filter(|it| !it.is_null()).map(Json::to_string));
                let distinct = BTreeSet::from_iter(values.clone());
                let may_be_key = !values.is_empty() && distinct.len() == values.len();
                may_be_key.then(|| (node.name().to_owned(), distinct))
            });
        Self {
            taken: taken.collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.taken.is_empty()
    }

    /// An argument of `config` that has the value of one of them.
    pub fn clash(&self, config: &Json) -> Option<&str> {
        let mut all = self.taken.iter();
        let clash = all.find(|(name, values)| values.contains(&config[name].to_string()));
        clash.map(|it| it.0.as_str())
    }

    /// Moves each such argument to a value that none of them has, if there is one.
    pub fn avoid(&self, resource: &Resource, config: &mut Json) {
        for node in resource.root.arguments() {
            let (Some(taken), own) = (self.taken.get(node.name()), config[node.name()].clone())
            else {
                continue;
            };
            let choice = |it: &String| {
                it.parse()
                    .ok()
                    .filter(|_| own.is_number())
                    .unwrap_or(json!(it))
            };
            let choices = node.model.values.iter().map(choice);
            let highest = node.limits().number.most;
            let numbers = (1..MAX_STEPS).filter_map(|step| own.as_i64()?.checked_add(step));
            let numbers = numbers.filter(|it| {
                node.model.values.is_empty() && highest.is_none_or(|max| *it as f64 <= max)
            });
            let mut all = [own.clone()]
                .into_iter()
                .chain(choices)
                .chain(numbers.map(Json::from));
            if let Some(free) = all.find(|it| !taken.contains(&it.to_string())) {
                config[node.name()] = free;
            }
        }
    }
}
