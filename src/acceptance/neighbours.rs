//! The objects that were there before, and the values by which a create might land on one of them.
//!
//! A made-up name is new, but a create may go by a number or a choice, and overwrite what has that.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Presence;
use tfgen_runtime::rest::probe::Specimen;
use tfgen_runtime::rest::resolved::{Node, Resource};

use super::case::Case;
use super::scope::Scope;
use super::supplied::test_of;

/// How far a free number is looked for.
const MAX_STEPS: i64 = 1000;

#[derive(Default)]
pub struct Neighbours {
    /// For each argument that may be a key, the values that they have, as JSON.
    taken: BTreeMap<String, BTreeSet<String>>,
}

impl Neighbours {
    /// A number or a choice in the case's create may be a key, unless two of the objects that `list` gives
    /// share one. What the user supplied is the user's choice, and may name an account.
    pub fn of(scope: &Scope<'_>, case: &Case<'_>, list: impl FnOnce() -> Vec<Specimen>) -> Self {
        let supplied = test_of(scope.resolved, case.resource).create;
        let is_open = |it: &&Node| {
            let value = case.create.get(it.name()).unwrap_or_default();
            let is_choice = value.is_string() && it.model.values.len() > 1;
            let is_supplied = supplied.get(it.name()).is_some_and(|it| !it.is_null());
            (value.is_i64() || is_choice) && !it.model.parameter && !is_supplied
        };
        let open = Vec::from_iter(case.resource.root.arguments().filter(is_open));
        if open.is_empty() || case.is_under_own_parent() {
            return Self::default();
        }
        let mut others = Vec::from_iter(list().iter().map(Specimen::state));
        others.retain(|it| !scope.invented.is_in(&it.to_string()));
        let taken = open.into_iter().filter_map(|node| {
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

    /// Why a create of `config` is not to be sent.
    pub fn objection(&self, config: &Json) -> Option<String> {
        let (name, _) = self.taken.iter().find(|it| self.is_taken(it.0, config))?;
        Some(format!(
            "another object has the same `{name}`, and a create might overwrite it; give it a value under `tests`"
        ))
    }

    fn is_taken(&self, name: &str, config: &Json) -> bool {
        self.taken
            .get(name)
            .is_some_and(|it| it.contains(&config[name].to_string()))
    }

    /// Gives a test free values, and takes out the optional arguments that have none. Returns any
    /// [objection](Self::objection) that remains.
    pub fn steer(&self, case: &mut Case<'_>) -> Option<String> {
        let mut config = Json::from(case.create.clone());
        self.avoid(case.resource, &mut config);
        for node in case.resource.root.arguments() {
            let name = node.name();
            if self.is_taken(name, &config) && node.model.presence != Presence::Required {
                case.create.shift_remove(name);
                case.checked.retain(|it| it != name);
            } else if let Some(own) = case.create.get_mut(name) {
                let former = std::mem::replace(own, config[name].clone());
                // The update has to stay a change.
                let same = case.update.get_mut(name).filter(|it| **it == config[name]);
                same.into_iter().for_each(|it| *it = former.clone());
            }
        }
        self.objection(&case.create.clone().into())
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
