//! Plans one resource's test: its configuration at each step, and the parents that it needs.

mod parents;

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::Field;
use tfgen_runtime::rest::model::{Attribute, Call, Encoding, Presence, Resource};

use super::advice;
use super::arguments::{Arguments, Holder, Maker, Slot, is_name};
use super::outcome::Verdict;
use super::probe::{Sort, can_unset, sort};
use super::supplied::{self, EVERY, expand, references};
use crate::catalog::{Definition, Entry, Family, first_write, parameters};
use crate::config::Test;
use crate::dev::setting_variable;
use crate::mock::Operations;
use crate::pipeline::Resolved;
use crate::spec::{Type, template_names};
use crate::values::{View, field_of};
use crate::words::{among, last_word};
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
            let made = self.settings.get(name).and_then(crate::values::text_of);
            (name.as_str(), made.unwrap_or("mock".into()))
        })
    }

    pub fn case(&mut self, name: &'a str) -> Result<Case<'a>, Verdict> {
        let test = self.supplied(name);
        if let Some(reason) = test.skip {
            return Err(Verdict::Skipped { reason });
        }
        let resource = &self.resolved.model.resources[name];
        // Told apart first, so that a resource that is to be skipped is not asked for values.
        let can_be_sheltered = !self.family.parents(first_write(resource)).is_empty();
        self.require_harmless(resource, self.are_named || can_be_sheltered)?;
        let mut case = self.least(name)?;
        self.require_harmless(resource, self.are_named || is_sheltered(&case))?;
        let holder = self.holder(&case);
        let fixed = |it: &Attribute| {
            resource.identity.contains(&it.name) || test.create.contains_key(&it.name)
        };
        let statuses = resource
            .read
            .gone_when
            .keys()
            .chain(resource.wait.iter().map(|it| &it.field));
        let statuses: Vec<_> = statuses.map(|it| Field::parse(it)).collect();
        let is_open = |it: &&Attribute| {
            !fixed(it)
                && !statuses.contains(&field_of(it, &it.read_field))
                && case
                    .create
                    .get(&it.name)
                    .map_or(!it.variant && holder.takes(it), |it| {
                        references(it).is_empty()
                    })
        };
        let mut open: Vec<_> = case
            .attributes
            .iter()
            .filter(is_open)
            .filter_map(|it| Some((sort(it)?, it)))
            .collect();
        open.sort_by_key(|(sort, it)| (*sort, it.presence == Presence::Required));
        let mut tried = Vec::new();
        for (sort, attribute) in open.into_iter().filter(|_| test.update.is_empty()) {
            let is_risky = sort == Sort::Hidden || (!tried.is_empty() && sort > Sort::Prose);
            if tried.contains(&sort) || (self.is_live && is_risky) {
                continue;
            }
            let (name, slot) = (&attribute.name, holder.slot_of(attribute));
            let is_needed = case.create.contains_key(name);
            let first = case
                .create
                .get(name)
                .cloned()
                .or_else(|| self.maker.varied(attribute, &slot, None));
            let second = first
                .as_ref()
                .and_then(|it| self.maker.varied(attribute, &slot, Some(it)));
            let Some((first, second)) = first.zip(second) else {
                continue;
            };
            // Text that is read back as a number, such as a duration, has a form that no schema tells.
            let read = self
                .operations
                .object(&resource.read)
                .at(&field_of(attribute, &attribute.read_field));
            if first.is_string()
                && read.is_some_and(|it| matches!(it.kind(), Some(Type::Integer | Type::Number)))
            {
                continue;
            }
            if !is_needed
                && test.unset.is_empty()
                && !attribute.sensitive
                && can_unset(attribute, &slot, &second)
            {
                case.unset.push(name.clone());
            }
            tried.push(sort);
            case.create.insert(name.clone(), first);
            case.update.insert(name.clone(), second);
            case.probes.push(name.clone());
        }
        let needed = self.complete(&mut case)?;
        case.unset.retain(|it| !needed.contains(it));
        case.unset.extend(test.unset);
        case.update.extend(self.expanded(&test.update));
        self.require_parents(&case)?;
        Ok(case)
    }

    fn require_harmless(&self, resource: &Resource, is_allowed: bool) -> Result<(), Verdict> {
        let harm = match resource {
            _ if !self.is_live || is_allowed => return Ok(()),
            Resource { create: None, .. } => "it changes an object that is there already",
            Resource { delete: None, .. } => "the API cannot delete it",
            Resource { adopt: true, .. } => "it may take over an object that is there already",
            _ => return Ok(()),
        };
        let reason = format!("{harm}; name it to test it");
        Err(Verdict::Skipped { reason })
    }

    /// The resource's own entry in `tests`, over that for every resource.
    fn supplied(&self, name: &str) -> Test {
        let tests = &self.resolved.config.tests;
        let mut test = tests.get(name).cloned().unwrap_or_default();
        let Some(every) = tests.get(EVERY) else {
            return test;
        };
        let has = |argument: &str| {
            supplied::arguments(&self.resolved.model.resources[name]).any(|it| it == argument)
        };
        for (own, shared) in [
            (&mut test.create, &every.create),
            (&mut test.update, &every.update),
        ] {
            for (argument, json) in shared.iter().filter(|it| has(it.0)) {
                if !references(&expand(json, "")).contains(&name) {
                    own.entry(argument.clone()).or_insert(json.clone());
                }
            }
        }
        test.unset
            .extend(every.unset.iter().filter(|it| has(it)).cloned());
        test.skip = test
            .skip
            .or(every.skip.clone().filter(|_| !tests.contains_key(name)));
        test
    }

    /// Null leaves an argument to be found as usual.
    fn expanded(&self, values: &BTreeMap<String, Json>) -> Arguments {
        let mut rng = fastrand::Rng::with_seed(self.maker.next_seed());
        let unique: String = "tfgen"
            .chars()
            .chain((0..6).map(|_| rng.digit(36)))
            .collect();
        let given = values.iter().filter(|it| !it.1.is_null());
        given
            .map(|(name, json)| (name.clone(), expand(json, &unique)))
            .collect()
    }

    /// The resource with only the arguments that it needs.
    fn least(&mut self, name: &'a str) -> Result<Case<'a>, Verdict> {
        let resource = &self.resolved.model.resources[name];
        let (definition, call) = (Definition::Resource(resource), first_write(resource));
        let mut attributes = Entry { name, definition }.effective_attributes();
        attributes
            .iter_mut()
            .for_each(|it| it.parameter |= parameters(call).any(|name| name == it.name));
        let mut case = Case {
            name,
            resource,
            attributes,
            create: self.expanded(&self.supplied(name).create),
            probes: Vec::new(),
            update: Arguments::new(),
            unset: Vec::new(),
        };
        self.link_to_parent(&mut case, call)?;
        let holder = self.holder(&case);
        for attribute in case
            .attributes
            .iter()
            .filter(|it| it.presence != Presence::Computed)
        {
            let is_key = resource.identity.contains(&attribute.name);
            let is_wanted = attribute.presence == Presence::Required
                || attribute.setting.is_some()
                || (is_key
                    && !attribute.parameter
                    && is_name(attribute)
                    && last_word(&attribute.name) != "id")
                || (attribute.name == "name"
                    && is_name(attribute)
                    && !attribute.update_only
                    && resource.create.is_some()
                    && holder.takes(attribute));
            if !is_wanted
                || attribute.variant
                || case.create.contains_key(&attribute.name)
                || self.has_setting(attribute)
            {
                continue;
            }
            let is_own_key =
                resource.identity.last() == Some(&attribute.name) && resource.create.is_some();
            let is_foreign = (attribute.parameter && attribute.values.is_empty() && !is_own_key)
                || (!is_own_key
                    && attribute.name != "id"
                    && among(last_word(&attribute.name), "id ids"));
            let json = match self
                .is_live
                .then(|| self.namesake(name, attribute, is_foreign || attribute.parameter))
                .flatten()
            {
                Some(json) => Some(json),
                None if self.is_live && is_foreign => None,
                None if attribute.parameter || is_key => {
                    self.parameter(resource, attribute, holder.slot_of(attribute))
                }
                None => self
                    .maker
                    .least(attribute, &holder.slot_of(attribute), is_name(attribute)),
            };
            let json = json.ok_or_else(|| advice::needs_value(name, &attribute.name))?;
            case.create.insert(attribute.name.clone(), json);
        }
        self.complete(&mut case)?;
        Ok(case)
    }

    /// Adds what the schemas require. Returns all that they would, were nothing set.
    fn complete(&self, case: &mut Case<'a>) -> Result<Vec<String>, Verdict> {
        let holder = self.holder(case);
        let in_body: Vec<_> = case
            .attributes
            .iter()
            .filter(|it| !it.parameter && it.setting.is_none())
            .collect();
        let mut without = case.create.clone();
        without.retain(|name, _| !case.unset.contains(name));
        for arguments in [&mut case.create, &mut without] {
            (self.maker.complete(&in_body, &holder, arguments))
                .map_err(|it| advice::needs_value(case.name, &it.name))?;
        }
        Ok(without.keys().cloned().collect())
    }

    fn has_setting(&self, attribute: &Attribute) -> bool {
        let model = &self.resolved.model;
        attribute.setting.as_ref().is_some_and(|name| {
            let has_fallback = model
                .provider
                .settings
                .get(name)
                .is_some_and(|it| it.fallback.is_some());
            has_fallback
                || (self.is_live && std::env::var_os(setting_variable(model, name)).is_some())
        })
    }

    /// A value for the URL or a header, which every call that has it allows.
    fn parameter(
        &mut self,
        resource: &Resource,
        attribute: &Attribute,
        in_body: Slot<'a>,
    ) -> Option<Json> {
        let calls = [first_write(resource), &resource.read]
            .into_iter()
            .chain(&resource.update)
            .chain(&resource.delete);
        let mut views = Vec::new();
        for (call, described) in calls.filter_map(|it| Some((it, self.operations.of(it)?))) {
            for parameter in &described.operation.parameters {
                let template = call
                    .query
                    .get(&parameter.name)
                    .or(call.headers.get(&parameter.name));
                let name = template
                    .and_then(|it| template_names(it).next())
                    .unwrap_or(&parameter.name)
                    .trim_end_matches('*');
                if call.params.get(name).map_or(name, String::as_str) == attribute.name {
                    views.push(described.view(Some(parameter.schema)));
                }
            }
        }
        let suits = |json: &Json| {
            let text = json!(crate::values::text_of(json));
            !attribute.kind.is_scalar() || views.iter().all(|view| view.accepts(&view.typed(&text)))
        };
        let default = views
            .iter()
            .find_map(View::default_value)
            .filter(|it| suits(it));
        if default.is_some() && resource.identity.last() != Some(&attribute.name) {
            return default.cloned();
        }
        let tenant = attribute.setting.as_ref();
        if let Some(known) = tenant
            .and_then(|it| self.settings.get(it))
            .filter(|it| suits(it))
        {
            return Some(known.clone());
        }
        let in_url = views
            .iter()
            .cloned()
            .map(Some)
            .chain([None])
            .map(|create| Slot {
                create,
                update: None,
            });
        let slots = Some(in_body)
            .filter(|_| !attribute.parameter)
            .into_iter()
            .chain(in_url);
        let mut made = slots.filter_map(|slot| {
            self.maker
                .make(attribute, &attribute.kind, &slot, true, &suits)
        });
        let json = made.next()?;
        if let Some(name) = tenant {
            self.settings.entry(name.clone()).or_insert(json.clone());
        }
        Some(json)
    }

    fn holder(&self, case: &Case<'a>) -> Holder<'a> {
        let calls = [&case.resource.create, &case.resource.update].map(Option::as_ref);
        let [create, update] = calls.map(|call| self.body(call?));
        let wraps = calls.map(|call| Field::parse(call.map_or("", |it| &it.wrap)));
        let slot = Slot { create, update };
        Holder {
            slot,
            wraps,
            is_narrowed: false,
        }
        .settled(&case.attributes, None)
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
