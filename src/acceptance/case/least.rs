//! Plans a resource with only the arguments that it needs.

use std::env;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Call, Presence, Resource};

use super::{Case, Planner};
use crate::acceptance::arguments::{Arguments, Holder, Slot, is_id, is_name};
use crate::acceptance::outcome::Verdict;
use crate::acceptance::{advice, supplied};
use crate::catalog::{Definition, Entry, bound, first_write, parameters};
use crate::dev::setting_variable;
use crate::text::template_names;
use crate::values::View;

impl<'a> Planner<'a> {
    pub(super) fn least(&mut self, name: &'a str) -> Result<Case<'a>, Verdict> {
        let resource = &self.resolved.model.resources[name];
        let mut case = Case {
            name,
            resource,
            attributes: attributes(name, resource),
            create: self.expanded(&supplied::test_of(self.resolved, name).create),
            probes: Vec::new(),
            update: Arguments::new(),
            unset: Vec::new(),
        };
        self.link_to_parent(&mut case, first_write(resource))?;
        let holder = self.holder(&case);
        for attribute in &case.attributes {
            let has_value =
                case.create.contains_key(&attribute.name) || self.has_setting(attribute);
            if !has_value && is_wanted(resource, attribute, &holder) {
                let json = self.first_value(&case, attribute, &holder);
                let json = json.ok_or_else(|| advice::needs_value(name, &attribute.name))?;
                case.create.insert(attribute.name.clone(), json);
            }
        }
        self.complete(&mut case)?;
        Ok(case)
    }

    /// Whether one of the provider's settings gives it a value.
    pub(super) fn has_setting(&self, attribute: &Attribute) -> bool {
        let Some(name) = &attribute.setting else {
            return false;
        };
        let model = &self.resolved.model;
        let setting = model.provider.settings.get(name);
        setting.is_some_and(|it| it.fallback.is_some())
            || (self.is_live && env::var_os(setting_variable(model, name)).is_some())
    }

    /// On a live API, what names another object is never made up: it might name somebody's own.
    fn first_value(
        &mut self,
        case: &Case<'a>,
        attribute: &Attribute,
        holder: &Holder<'a>,
    ) -> Option<Json> {
        if self.is_live {
            let is_foreign = is_foreign(case.resource, attribute);
            let reference = self.namesake(case.name, attribute, is_foreign || attribute.parameter);
            if reference.is_some() || is_foreign {
                return reference;
            }
        }
        if attribute.parameter || case.resource.identity.contains(&attribute.name) {
            return self.parameter(case.resource, attribute, holder);
        }
        self.maker.least(attribute, holder)
    }

    /// A value for the URL or a header, which every call that has it allows.
    fn parameter(
        &mut self,
        resource: &Resource,
        attribute: &Attribute,
        holder: &Holder<'a>,
    ) -> Option<Json> {
        let views = self.parameters_taking(resource, &attribute.name);
        let suits = |json: &Json| {
            !attribute.kind.is_scalar() || views.iter().all(|view| view.accepts_as_text(json))
        };
        if resource.identity.last() != Some(&attribute.name)
            && let Some(default) = views.iter().find_map(View::default_value)
            && suits(default)
        {
            return Some(default.clone());
        }
        let tenant = attribute.setting.as_ref();
        if let Some(known) = tenant.and_then(|it| self.settings.get(it))
            && suits(known)
        {
            return Some(known.clone());
        }

        let mut slots = Vec::new();
        if !attribute.parameter {
            slots.push(holder.slot_of(attribute));
        }
        slots.extend(views.iter().map(|view| Slot {
            create: Some(view.clone()),
            update: None,
        }));
        slots.push(Slot::default());
        let make = |slot| {
            self.maker
                .make(attribute, &attribute.kind, slot, true, &suits)
        };
        let json = slots.iter().find_map(make)?;
        if let Some(name) = tenant {
            self.settings.entry(name.clone()).or_insert(json.clone());
        }
        Some(json)
    }

    /// The schemas of the parameters by which the resource's calls take an attribute.
    fn parameters_taking(&self, resource: &Resource, name: &str) -> Vec<View<'a>> {
        let later = resource.update.iter().chain(&resource.delete);
        let calls = [first_write(resource), &resource.read]
            .into_iter()
            .chain(later);
        self.operations
            .parameters(calls, |call, it| attribute_sent_as(call, it) == name)
    }
}

/// The attributes as the engine takes them, with all that the first write's URL uses marked so.
fn attributes(name: &str, resource: &Resource) -> Vec<Attribute> {
    let definition = Definition::Resource(resource);
    let mut attributes = Entry { name, definition }.effective_attributes();
    for attribute in &mut attributes {
        attribute.parameter |= parameters(first_write(resource)).any(|it| it == attribute.name);
    }
    attributes
}

/// Whether it is required, or else names the object, which servers require without saying so.
fn is_wanted(resource: &Resource, attribute: &Attribute, holder: &Holder<'_>) -> bool {
    if attribute.presence == Presence::Computed || attribute.variant {
        return false;
    }
    if attribute.presence == Presence::Required || attribute.setting.is_some() {
        return true;
    }
    let is_chosen_key =
        resource.identity.contains(&attribute.name) && !attribute.parameter && !is_id(attribute);
    let is_own_name = attribute.name == "name"
        && !attribute.update_only
        && resource.create.is_some()
        && holder.takes(attribute);
    is_name(attribute) && (is_chosen_key || is_own_name)
}

/// Whether it seems to name some other object.
fn is_foreign(resource: &Resource, attribute: &Attribute) -> bool {
    let is_own_key = resource.create.is_some() && resource.identity.last() == Some(&attribute.name);
    let is_open_parameter = attribute.parameter && attribute.values.is_empty();
    !is_own_key && (is_open_parameter || (attribute.name != "id" && is_id(attribute)))
}

/// The attribute that `call` sends in the description's parameter of this name.
fn attribute_sent_as<'c>(call: &'c Call, parameter: &'c str) -> &'c str {
    let template = call.query.get(parameter).or(call.headers.get(parameter));
    let placeholder = template.and_then(|it| template_names(it).next());
    bound(call, placeholder.unwrap_or(parameter))
}
