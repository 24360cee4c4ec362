//! Plans one resource's test: its configuration at each step, and the parents that it needs.
//!
//! `least` finds the arguments that it cannot do without, `parents` the objects that they refer
//! to, and `probes` the arguments that it changes and unsets.

mod least;
mod parents;
mod probes;

use std::collections::BTreeMap;

use serde_json::Value as Json;
use tfgen_runtime::rest::Field;
use tfgen_runtime::rest::model::{Attribute, Call, Encoding, Resource};

use super::advice;
use super::arguments::{Arguments, Holder, Maker, Slot};
use super::outcome::Verdict;
use super::supplied::{self, expand, references};
use crate::catalog::{Family, first_write};
use crate::mock::Operations;
use crate::pipeline::Resolved;
use crate::values::{View, text_of};
use parents::is_sheltered;

#[derive(Clone)]
pub(super) struct Case<'a> {
    pub name: &'a str,
    pub resource: &'a Resource,
    /// The attributes as the engine takes them.
    pub attributes: Vec<Attribute>,
    pub create: Arguments,
    /// The arguments of `create` that the server has to show as they were written.
    pub probes: Vec<String>,
    pub update: Arguments,
    pub unset: Vec<String>,
}

impl Case<'_> {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| it.name == name)
    }

    /// The types that it refers to.
    pub fn parents(&self) -> impl Iterator<Item = &str> {
        self.create
            .values()
            .chain(self.update.values())
            .flat_map(references)
    }
}

pub(super) struct Planner<'a> {
    resolved: &'a Resolved,
    operations: Operations<'a>,
    family: Family<'a>,
    is_live: bool,
    are_named: bool,
    maker: Maker,
    /// One object of each type that others need. It is made apart from the one that is tested.
    pub parents: BTreeMap<String, Case<'a>>,
    /// The parents being planned, of which none may need an earlier one.
    underway: Vec<&'a str>,
    /// The mock's tenants, by setting.
    settings: BTreeMap<String, Json>,
}

impl<'a> Planner<'a> {
    pub fn new(resolved: &'a Resolved, is_live: bool, are_named: bool) -> Self {
        Self {
            resolved,
            operations: Operations::new(resolved),
            family: Family::new(&resolved.model),
            is_live,
            are_named,
            maker: Maker::new(is_live),
            parents: BTreeMap::new(),
            underway: Vec::new(),
            settings: BTreeMap::new(),
        }
    }

    /// Values for the provider's settings that have none, on the mock.
    pub fn settings(&self) -> impl Iterator<Item = (&str, String)> {
        let all = self.resolved.model.provider.settings.iter();
        let lacking = all.filter(|(_, it)| !self.is_live && it.fallback.is_none());
        lacking.map(|(name, _)| {
            let made = self.settings.get(name).and_then(text_of);
            (name.as_str(), made.unwrap_or("mock".into()))
        })
    }

    /// The plan for a resource, or why it is not to be tested.
    pub fn case(&mut self, name: &'a str) -> Result<Case<'a>, Verdict> {
        let test = supplied::test_of(self.resolved, name);
        if let Some(reason) = test.skip {
            return Err(Verdict::Skipped { reason });
        }
        let resource = &self.resolved.model.resources[name];
        // Told apart first, so that a resource that is to be skipped is not asked for values.
        let can_be_sheltered = !self.family.parents(first_write(resource)).is_empty();
        self.require_harmless(resource, self.are_named || can_be_sheltered)?;
        let mut case = self.least(name)?;
        self.require_harmless(resource, self.are_named || is_sheltered(&case))?;
        if test.update.is_empty() {
            self.add_probes(&mut case, &test);
        }
        let needed = self.complete(&mut case)?;
        case.unset.retain(|it| !needed.contains(it));
        case.unset.extend(test.unset);
        case.update.extend(self.expanded(&test.update));
        self.require_parents(&case)?;
        Ok(case)
    }

    /// On a live API, skips what would leave a mark, unless that `is_allowed`.
    fn require_harmless(&self, resource: &Resource, is_allowed: bool) -> Result<(), Verdict> {
        if !self.is_live || is_allowed {
            return Ok(());
        }
        let harm = match resource {
            Resource { create: None, .. } => "it changes an object that is there already",
            Resource { delete: None, .. } => "the API cannot delete it",
            Resource { adopt: true, .. } => "it may take over an object that is there already",
            _ => return Ok(()),
        };
        let reason = format!("{harm}; name it to test it");
        Err(Verdict::Skipped { reason })
    }

    /// Null leaves an argument to be found as usual.
    fn expanded(&self, values: &BTreeMap<String, Json>) -> Arguments {
        let unique = self.maker.unique_text();
        let given = values.iter().filter(|it| !it.1.is_null());
        given
            .map(|(name, json)| (name.clone(), expand(json, &unique)))
            .collect()
    }

    /// Adds what the schemas require. Returns all that they would, were nothing set.
    fn complete(&self, case: &mut Case<'a>) -> Result<Vec<String>, Verdict> {
        let holder = self.holder(case);
        let in_body = |it: &&Attribute| !it.parameter && it.setting.is_none();
        let mut without = case.create.clone();
        without.retain(|name, _| !case.unset.contains(name));
        for arguments in [&mut case.create, &mut without] {
            let attributes = case.attributes.iter().filter(in_body);
            self.maker
                .complete(attributes, &holder, arguments)
                .map_err(|it| advice::needs_value(case.name, &it.name))?;
        }
        Ok(without.keys().cloned().collect())
    }

    fn holder(&self, case: &Case<'a>) -> Holder<'a> {
        let calls = [&case.resource.create, &case.resource.update].map(Option::as_ref);
        let [create, update] = calls.map(|call| self.body(call?));
        let wraps = calls.map(|call| Field::parse(call.map_or("", |it| &it.wrap)));
        Holder::of_bodies(Slot { create, update }, wraps, &case.attributes)
    }

    /// The schema of the body that a call writes, if it is an object's.
    fn body(&self, call: &Call) -> Option<View<'a>> {
        let described = self.operations.of(call)?;
        let usual = match call.encoding {
            Encoding::Json => "application/json",
            Encoding::MergePatch => "application/merge-patch+json",
            Encoding::Form | Encoding::DeepForm => "application/x-www-form-urlencoded",
            Encoding::Multipart => "multipart/form-data",
            _ => return None,
        };
        let all = &described.operation.body.as_ref()?.content;
        let wanted = call.content_type.as_deref().unwrap_or(usual);
        let content = all
            .iter()
            .find(|it| it.media_type == wanted)
            .or(all.first())?;
        Some(described.view(content.schema))
    }
}
