//! Chooses values for the arguments that a resource needs.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use tfgen_generator::pipeline::Resolved;
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::model::Presence;
use tfgen_runtime::rest::resolved::{Node, Resource};

use crate::acceptance::advice;
use crate::acceptance::arguments::{
    Arguments, ObjectSchemas, OtherObjects, Sampler, Slot, is_id, is_name,
};
use crate::acceptance::case::Case;
use crate::acceptance::outcome::Verdict;
use crate::acceptance::supplied::{expand, is_in_environment};
use crate::mock::Operations;
use crate::values::{View, accepts_as_text, is_same_word};

pub struct Chooser<'a> {
    pub resolved: &'a Resolved,
    pub operations: Operations<'a>,
    pub is_live: bool,
    pub sampler: Sampler,
    /// The mock's tenants, by setting.
    tenants: BTreeMap<String, Json>,
}

impl<'a> Chooser<'a> {
    pub fn new(resolved: &'a Resolved, is_live: bool) -> Self {
        Self {
            resolved,
            operations: Operations::new(resolved),
            is_live,
            sampler: Sampler::new(is_live, OtherObjects::of(resolved, is_live)),
            tenants: BTreeMap::new(),
        }
    }

    /// Values for the provider's settings that have none, on the mock.
    pub fn settings(&self) -> impl Iterator<Item = (&str, String)> {
        let all = self.resolved.model.provider.settings.iter();
        let lacking = all.filter(|(_, it)| !self.is_live && it.fallback.is_none());
        lacking.map(|(name, _)| {
            let made = self.tenants.get(name).and_then(text_of);
            (name.as_str(), made.unwrap_or("mock".into()))
        })
    }

    /// Whether one of the provider's settings gives it a value.
    pub fn has_setting(&self, node: &Node) -> bool {
        let Some(name) = &node.model.setting else {
            return false;
        };
        let model = &self.resolved.model;
        let setting = model.provider.settings.get(name);
        setting.is_some_and(|it| it.fallback.is_some())
            || (self.is_live && is_in_environment(model, name))
    }

    /// The values that the user supplied. Null leaves an argument to be found as usual.
    pub fn expanded(&self, values: &BTreeMap<String, Json>) -> Arguments {
        let unique = self.sampler.unique_text();
        let given = values.iter().filter(|it| !it.1.is_null());
        given
            .map(|(name, json)| (name.clone(), expand(json, &unique)))
            .collect()
    }

    /// Adds what the schemas require. Returns all that they would, were nothing set.
    pub fn complete(&self, case: &mut Case<'_>) -> Result<Vec<String>, Verdict> {
        let bodies = ObjectSchemas::of_resource(case.resource, &self.operations);
        let in_body = |it: &&Node| !it.model.parameter && it.model.setting.is_none();
        let mut without = case.create.clone();
        without.retain(|name, _| !case.unset.contains(name));
        for arguments in [&mut case.create, &mut without] {
            let all = case.resource.root.arguments().filter(in_body);
            let completed = self.sampler.complete(all, &bodies, arguments);
            completed.map_err(|it| advice::needs_value(case.name, it.name()))?;
        }
        Ok(without.keys().cloned().collect())
    }

    /// A value for an argument. One in a URL or a header is allowed by every call that has it.
    pub fn value(
        &mut self,
        resource: &Resource,
        node: &Node,
        bodies: &ObjectSchemas<'a>,
    ) -> Option<Json> {
        let model = &node.model;
        if !model.parameter && !node.identity {
            return self.sampler.smallest(node, bodies);
        }
        let views = self.operations.parameters(resource, node.name());
        let suits = |json: &&Json| {
            !model.kind.is_scalar() || views.iter().all(|view| accepts_as_text(view, json))
        };
        // The object's own key has to be new, so it takes no default.
        let is_own_key = resource.model.identity.last() == Some(&model.name);
        let default = views
            .iter()
            .find_map(View::default_value)
            .filter(|_| !is_own_key);
        let tenant = model.setting.as_ref().and_then(|it| self.tenants.get(it));
        if let Some(known) = default.into_iter().chain(tenant).find(suits) {
            return Some(known.clone());
        }

        let in_body = (!model.parameter).then(|| bodies.of(node));
        // Last comes a value that no schema has a say in.
        let schemas = views.iter().cloned().map(Some).chain([None]);
        let in_url = schemas.map(|create| Slot {
            shape: node.shape(),
            create,
            update: None,
        });
        let make = |slot| self.sampler.make(&slot, true, &|it| suits(&it));
        let json = in_body.into_iter().chain(in_url).find_map(make)?;
        if let Some(name) = &model.setting {
            self.tenants.entry(name.clone()).or_insert(json.clone());
        }
        Some(json)
    }
}

/// Whether it is required, or else names the object, which servers require without saying so.
pub(super) fn is_needed(resource: &Resource, node: &Node, bodies: &ObjectSchemas<'_>) -> bool {
    let model = &node.model;
    let is_required = (model.presence == Presence::Required || model.setting.is_some())
        && model.fallback.is_none();
    let is_chosen_key = node.identity && !model.parameter && !is_id(node);
    let is_own_name = node.api_name().is_some_and(|it| is_same_word(it, "name"))
        && !model.update_only
        && resource.create.is_some()
        && bodies.takes(node);
    !model.variant && (is_required || (is_name(node) && (is_chosen_key || is_own_name)))
}
