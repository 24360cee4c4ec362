//! Attributes that configurations may also write under an earlier name.
//!
//! Only the client sees an alias. Handlers get its value under the attribute's own name, and what
//! they return is shown under both, so either name can be set or referred to.

use super::objects::{objects, objects_mut};
use crate::framework::{Context, Diagnostic};
use crate::schema::{Attribute, Nesting, Shape};
use crate::value::Value;

pub(super) fn has_any(attributes: &[Attribute]) -> bool {
    let has = |it: &Attribute| it.children().is_some_and(|(_, inside)| has_any(inside));
    (attributes.iter()).any(|it| !it.aliases.is_empty() || has(it))
}

/// The attributes as the client sees them. If the type `has_results`, each name shows the other's value.
pub(super) fn spelled_out(attributes: &[Attribute], has_results: bool) -> Vec<Attribute> {
    let mut all = Vec::new();
    for attribute in attributes {
        let mut own = attribute.clone();
        if let Shape::Nested(_, inside) = &mut own.shape {
            *inside = spelled_out(inside, has_results);
        }
        if !own.aliases.is_empty() {
            own.optional |= std::mem::take(&mut own.required);
            own.computed |= has_results && !own.write_only;
        }
        for name in &attribute.aliases {
            let advice = advice(&own.name);
            let mut alias = own.clone().description(&advice).deprecated(advice);
            alias.name.clone_from(name);
            if let Some(layout) = &mut alias.layout {
                layout.displaces = None;
            }
            all.push(alias);
        }
        all.push(own);
    }
    all
}

pub(super) fn advice(name: &str) -> String {
    format!("Use `{name}`, which is the same under its present name.")
}

/// Leaves each value under the attribute's own name only.
pub(super) fn fold(attributes: &[Attribute], object: &mut Value) {
    let Value::Map(map) = object else { return };
    for attribute in attributes {
        let mut value = map.remove(&attribute.name).unwrap_or_default();
        for given in attribute.aliases.iter().filter_map(|it| map.remove(it)) {
            if value.is_null() {
                value = given;
            }
        }
        each_inside(attribute, &mut value, fold);
        map.insert(attribute.name.clone(), value);
    }
}

/// Leaves a plan's `config` and `proposed` object one name for each attribute that is set.
///
/// The client proposes the prior value under a name that is not set. If two are set and differ,
/// that is the work of `ignore_changes`, since validation refuses it, and so the prior value holds.
pub(super) fn choose(attributes: &[Attribute], prior: &Value, [config, proposed]: [&mut Value; 2]) {
    let (Value::Map(config), Value::Map(proposed)) = (config, proposed) else {
        return;
    };
    for attribute in attributes {
        let names = || [&attribute.name].into_iter().chain(&attribute.aliases);
        let mut set = names().filter(|it| config.get(*it).is_some_and(|it| !it.is_null()));
        let kept = set
            .clone()
            .find(|it| config.get(*it) == Some(prior.get(it)));
        let Some(chosen) = kept.or(set.next()) else {
            continue;
        };
        for other in names().filter(|it| *it != chosen) {
            config.remove(other);
            proposed.remove(other);
        }
        // The client pairs a set's elements only where they are equal.
        if let Some((nesting, inside)) = attribute.children().filter(|it| it.0 != Nesting::Set)
            && let Some((config, proposed)) = config.get_mut(chosen).zip(proposed.get_mut(chosen))
        {
            let mut priors = objects(nesting, prior.get(chosen)).into_iter();
            for both in
                (objects_mut(nesting, config).into_iter()).zip(objects_mut(nesting, proposed))
            {
                choose(
                    inside,
                    priors.next().map_or(&Value::Null, |it| it.1),
                    both.into(),
                );
            }
        }
    }
}

/// Repeats each value under its aliases.
pub(super) fn mirror(attributes: &[Attribute], object: &mut Value) {
    let Value::Map(map) = object else { return };
    for attribute in attributes {
        let mut value = map.remove(&attribute.name).unwrap_or_default();
        each_inside(attribute, &mut value, mirror);
        for alias in &attribute.aliases {
            map.insert(alias.clone(), value.clone());
        }
        map.insert(attribute.name.clone(), value);
    }
}

fn each_inside(attribute: &Attribute, value: &mut Value, visit: fn(&[Attribute], &mut Value)) {
    if let Some((nesting, inside)) = attribute.children() {
        (objects_mut(nesting, value).into_iter()).for_each(|it| visit(inside, it));
    }
}

/// Warns of each alias that a configuration sets, and refuses two values for one attribute.
pub(super) fn review<C>(context: &Context<C>, attributes: &[Attribute], config: &Value) {
    for attribute in attributes {
        let mut first: Option<(&String, &Value)> = None;
        for name in [&attribute.name].into_iter().chain(&attribute.aliases) {
            let value = config.get(name);
            if value.is_null() || value.is_unknown() {
                continue;
            }
            if *name != attribute.name {
                let warning = Diagnostic::warning(format!("`{name}` is deprecated"));
                context.report(warning.detail(advice(&attribute.name)));
            }
            let (other, its) = *first.get_or_insert((name, value));
            if its != value {
                let detail = format!("Set `{other}` or `{name}`, not both: they are one argument.");
                context.report(Diagnostic::error("Conflicting arguments").detail(detail));
            }
            if let Some((nesting, inside)) = attribute.children() {
                for (_, object) in objects(nesting, value) {
                    review(context, inside, object);
                }
            }
        }
    }
}
