//! The objects that were there before, and the values by which a create might land on one of them.
//!
//! A made-up name is new, but a create may go by numbers or choices, and overwrite what has those.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{Kind, Presence};
use tfgen_runtime::rest::probe::Specimen;
use tfgen_runtime::rest::resolved::Node;

use super::case::Case;
use super::scope::Scope;
use super::supplied::test_of;

/// How far a free number is looked for.
const MAX_STEPS: i64 = 1000;

#[derive(Default)]
pub struct Neighbours<'a> {
    /// The numbers and choices that were made up for the create. Any of them may be part of a key.
    parts: Vec<&'a Node>,
    /// The choices that the create leaves at their defaults.
    defaulted: Vec<&'a Node>,
    others: Vec<Json>,
    /// Its list could have shown them, and failed.
    is_blind: bool,
}

impl<'a> Neighbours<'a> {
    /// What the user supplied is the user's choice, and may name an account. So that is left alone.
    pub fn of(
        scope: &Scope<'_>,
        case: &Case<'a>,
        list: impl FnOnce(&[&str]) -> Option<Vec<Specimen>>,
    ) -> Self {
        let supplied = Json::from_iter(test_of(scope.resolved, case.resource).create);
        let mut parts = numbers_and_choices(&case.resource.root, &case.create.clone().into());
        parts.retain(|it| value(it, &supplied).is_null());
        let is_defaulted = |it: &&Node| {
            let has_default = it.model.default.is_some() && it.model.values.len() > 1;
            has_default
                && it.model.kind.is_scalar()
                && !it.model.update_only
                && !case.create.contains_key(it.name())
        };
        let defaulted = Vec::from_iter(case.resource.root.arguments().filter(is_defaulted));
        if (parts.is_empty() && defaulted.is_empty()) || case.is_under_own_parent() {
            return Self::default();
        }
        let listed = list(&Vec::from_iter(
            parts
                .iter()
                .filter(|it| it.is_readable())
                .map(|it| it.top()),
        ));
        let mut others = Vec::from_iter(listed.iter().flatten().map(Specimen::state));
        others.retain(|it| !scope.invented.is_in(&it.to_string()));
        Self {
            is_blind: listed.is_none() && !parts.is_empty(),
            parts,
            defaulted,
            others,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.others.is_empty()
    }

    /// Why a create of `config` is not to be sent.
    pub fn objection(&self, config: &Json) -> Option<String> {
        let (why, parts) = match self.clash(config) {
            _ if self.is_blind => (
                "its list cannot be read, and another object may have",
                self.parts.clone(),
            ),
            clash => ("another object has", clash?),
        };
        let names = Vec::from_iter(parts.iter().map(|it| &*it.path)).join("` and `");
        Some(format!(
            "{why} the same `{names}`, by which a create might overwrite it; give a value under `tests`"
        ))
    }

    /// The values that `config` shares with one of them, unless two of them share those too.
    fn clash(&self, config: &Json) -> Option<Vec<&'a Node>> {
        let shared_with = |other: &Json| {
            let is_same =
                |it: &Node| !value(it, other).is_null() && value(it, other) == value(it, config);
            Vec::from_iter((0..self.parts.len()).filter(|at| is_same(self.parts[*at])))
        };
        let all = BTreeSet::from_iter(self.others.iter().map(shared_with));
        let mut all = all
            .into_iter()
            .map(|it| Vec::from_iter(it.into_iter().map(|at| self.parts[at])));
        all.find(|parts| !parts.is_empty() && self.tell_apart(parts))
    }

    /// Whether no two of them have the same values of these.
    fn tell_apart(&self, parts: &[&Node]) -> bool {
        let key =
            |other| Json::from_iter(parts.iter().map(|it| value(it, other).clone())).to_string();
        BTreeSet::from_iter(self.others.iter().map(key)).len() == self.others.len()
    }

    /// Moves as few arguments as it takes to values that none of them has.
    pub fn avoid(&self, config: &mut Json) {
        // Most objects have the defaults, so it takes several that all differ to suggest a key.
        for node in self
            .defaulted
            .iter()
            .filter(|it| self.others.len() > 1 && self.tell_apart(&[it]))
        {
            let is_taken = self
                .others
                .iter()
                .any(|it| Some(value(node, it)) == node.model.default.as_ref());
            if let Some(free) = self
                .free(node, config)
                .filter(|_| is_taken && config[node.name()].is_null())
            {
                config[node.name()] = free;
            }
        }
        while let Some(clash) = self.clash(config)
            && let Some((node, free)) = clash
                .into_iter()
                .find_map(|it| Some((it, self.free(it, config)?)))
        {
            *node
                .path
                .split('.')
                .fold(&mut *config, |at, name| &mut at[name]) = free;
        }
    }

    fn free(&self, node: &Node, config: &Json) -> Option<Json> {
        let (own, highest) = (value(node, config), node.limits().number.most);
        let choice = |it: &String| {
            it.parse()
                .ok()
                .filter(|_| node.model.kind != Kind::String)
                .unwrap_or(json!(it))
        };
        let numbers = (1..MAX_STEPS).filter_map(|step| own.as_i64()?.checked_add(step));
        let numbers = numbers.filter(|it| {
            node.model.values.is_empty() && highest.is_none_or(|max| *it as f64 <= max)
        });
        let mut all = node
            .model
            .values
            .iter()
            .map(choice)
            .chain(numbers.map(Json::from));
        all.find(|free| self.others.iter().all(|it| value(node, it) != free))
    }

    /// Gives a test free values, and takes out the optional arguments that have none. Returns any
    /// [objection](Self::objection) that remains.
    pub fn steer(mut self, case: &mut Case<'_>) -> Option<String> {
        let mut config = Json::from(case.create.clone());
        self.avoid(&mut config);
        let clash = self
            .clash(&config)
            .or(self.is_blind.then(|| self.parts.clone()));
        for node in case.resource.root.arguments() {
            let name = node.name();
            let is_clashing = clash.iter().flatten().any(|it| it.path == node.path);
            if is_clashing && node.model.presence != Presence::Required {
                case.create.shift_remove(name);
                case.checked.retain(|it| it != name);
                self.parts.retain(|it| it.path != node.path);
            } else if let Some(own) = case.create.get_mut(name) {
                let former = std::mem::replace(own, config[name].clone());
                // The update has to stay a change.
                let same = case.update.get_mut(name).filter(|it| **it == config[name]);
                same.into_iter().for_each(|it| *it = former.clone());
            } else if !config[name].is_null() {
                case.create.insert(name.to_owned(), config[name].clone());
            }
        }
        self.objection(&config).filter(|_| !self.parts.is_empty())
    }
}

/// Those that `config` sets, at any depth of objects.
fn numbers_and_choices<'a>(parent: &'a Node, config: &Json) -> Vec<&'a Node> {
    let mut all = Vec::new();
    for node in parent.arguments().filter(|it| !it.model.parameter) {
        let own = value(node, config);
        if node.model.kind == Kind::Object && own.is_object() {
            all.extend(numbers_and_choices(node, config));
        } else if own.is_i64() || (own.is_string() && node.model.values.len() > 1) {
            all.push(node);
        }
    }
    all
}

fn value<'j>(node: &Node, object: &'j Json) -> &'j Json {
    node.path.split('.').fold(object, |at, name| &at[name])
}
