//! The plan that a resource gets without writing one: defaults, unknowns and replacement.

use super::objects::{blank, objects, objects_mut};
use super::sources::Sources;
use crate::framework::{Plan, PlanRequest};
use crate::schema::{Attribute, Nesting};
use crate::value::{AttributePath, Step, Type, Value};

pub(super) fn default_plan(attributes: &[Attribute], ty: &Type, request: &PlanRequest) -> Plan {
    let (mut config, prior) = (request.config.clone(), &request.prior);
    blank(attributes, &mut config);
    let mut plan = Plan {
        state: request.proposed.clone(),
        private: prior.private.clone(),
        ..Plan::default()
    };

    each_unset(attributes, &config, &mut plan.state, apply_default);
    if !prior.state.is_null() {
        plan.identity = prior.identity.clone();
        // Any unknown would turn "no change" into an update.
        if plan.state.same_as(&prior.state, ty) {
            return plan;
        }
        // Judged before anything turns unknown, or every update would look like a change to these.
        let root = AttributePath::root();
        plan.replace = replaced(attributes, &prior.state, &plan.state, &root);
    }
    each_unset(attributes, &config, &mut plan.state, make_unknown);
    plan
}

fn apply_default(attribute: &Attribute, planned: &mut Value) {
    if let Some(default) = &attribute.default {
        *planned = default.clone();
        planned.conform(&attribute.ty());
    }
}

/// The apply decides whatever has no default, unless it is stable and has a value already.
fn make_unknown(attribute: &Attribute, planned: &mut Value) {
    if attribute.default.is_none() && (planned.is_null() || !attribute.stable) {
        *planned = Value::Unknown;
    }
}

/// Visits the planned value of every computed attribute that the configuration leaves unset.
fn each_unset(
    attributes: &[Attribute],
    config: &Value,
    planned: &mut Value,
    visit: fn(&Attribute, &mut Value),
) {
    let (Value::Map(_), Value::Map(planned)) = (config, planned) else {
        return;
    };
    for attribute in attributes.iter().filter(|a| holds(a, |a| a.computed)) {
        let config = config.get(&attribute.name);
        let planned = planned.entry(attribute.name.clone()).or_default();
        match attribute.children() {
            _ if config.is_null() && attribute.computed => visit(attribute, planned),
            Some((nesting, children)) => {
                let configs = objects(nesting, config).into_iter();
                let configs: Vec<_> = configs.map(|(_, object)| object).collect();
                let mut sources =
                    (nesting == Nesting::Set).then(|| Sources::new(children, &configs));
                for (index, planned) in objects_mut(nesting, planned).into_iter().enumerate() {
                    let config = match &mut sources {
                        Some(sources) => sources.take(planned),
                        None => configs.get(index).copied(),
                    };
                    each_unset(children, config.unwrap_or(&Value::Null), planned, visit);
                }
            }
            None => {}
        }
    }
}

/// The paths at which an attribute that requires replacement differs.
fn replaced(
    attributes: &[Attribute],
    prior: &Value,
    planned: &Value,
    parent: &AttributePath,
) -> Vec<AttributePath> {
    let mut paths = Vec::new();
    for attribute in attributes {
        let path = parent.attribute(&attribute.name);
        let (prior, planned) = (prior.get(&attribute.name), planned.get(&attribute.name));
        match (attribute.children(), prior, planned) {
            (Some((Nesting::Single | Nesting::Group, children)), Value::Map(_), Value::Map(_))
                if !attribute.requires_replace =>
            {
                paths.extend(replaced(children, prior, planned, &path));
            }
            _ if fixed_part(attribute, prior) != fixed_part(attribute, planned) => paths.push(path),
            _ => {}
        }
    }
    paths
}

/// The values in `value` that cannot change in place, in a form fit for comparing.
fn fixed_part(attribute: &Attribute, value: &Value) -> Vec<(Vec<Step>, Value)> {
    if value.is_null() || !holds(attribute, |a| a.requires_replace) {
        return Vec::new();
    }
    let is_whole = attribute.requires_replace || value.is_unknown();
    let (nesting, children) = match attribute.children() {
        Some(inside) if !is_whole => inside,
        _ => return vec![(Vec::new(), value.canonical(&attribute.ty()))],
    };
    let mut parts = Vec::new();
    for (step, object) in objects(nesting, value) {
        for child in children {
            let value = if object.is_unknown() {
                object
            } else {
                object.get(&child.name)
            };
            for (mut steps, part) in fixed_part(child, value) {
                steps.extend(step.clone());
                steps.push(Step::Attribute(child.name.clone()));
                parts.push((steps, part));
            }
        }
    }
    parts.sort();
    parts
}

/// Whether `test` holds for an attribute or anything inside it.
fn holds(attribute: &Attribute, test: fn(&Attribute) -> bool) -> bool {
    let mut inside = attribute.children().into_iter().flat_map(|(_, all)| all);
    test(attribute) || inside.any(|it| holds(it, test))
}
