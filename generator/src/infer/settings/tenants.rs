//! The path parameters that a provider setting can fill, such as an account's id.

use std::collections::{BTreeMap, HashSet};

use tfgen_runtime::rest::model::{Provider, Setting};

use super::names::is_free;
use crate::catalog::tenant_setting;
use crate::infer::operation::{is_generic, path_parameters};
use crate::infer::route::{Routes, Segment};
use crate::infer::shape::Shapes;
use crate::infer::vocabulary::TENANTS;
use crate::spec::{Method, Parameter};
use crate::text::text_of;
use crate::words::{has_word, snake};

/// A parameter that is the first of some paths.
struct Leader<'a> {
    parameter: &'a Parameter,
    /// How many paths go on below it.
    paths: usize,
    /// Its object can be deleted, and so is likely a resource.
    is_deletable: bool,
}

/// A setting for each first parameter that has a default, or that leads a fifth of the paths and
/// stands for no resource.
pub fn tenants(routes: &Routes, shapes: &Shapes) -> BTreeMap<String, Setting> {
    let mut settings = BTreeMap::new();
    for (name, leader) in leaders(routes) {
        let fallback = default_value(shapes, leader.parameter);
        let leads_many = leader.paths >= 2 && leader.paths * 5 >= routes.iter().len();
        let is_tenant = leads_many && (!leader.is_deletable || has_word(&name, TENANTS));
        let has_default = fallback.is_some() && leader.paths > 0;
        if (is_tenant || has_default) && !is_generic(&name) && is_free(&Provider::default(), &name)
        {
            settings.insert(name.clone(), tenant_setting(&name, fallback));
        }
    }
    settings
}

fn leaders<'a>(routes: &Routes<'a>) -> BTreeMap<String, Leader<'a>> {
    // `/teams/{id}` is the item that `/teams/{team_id}/notes` lies under, whatever each calls it.
    let deletable: HashSet<_> = routes
        .iter()
        .filter(|route| route.is_item() && route.has(Method::Delete))
        .map(|item| &item.segments[..item.segments.len() - 1])
        .collect();
    let mut leaders = BTreeMap::new();
    for route in routes.iter() {
        if let Some(at) = route.segments.iter().position(Segment::is_parameter)
            && let Some(&parameter) = path_parameters(route.operations[0]).first()
        {
            let leader = leaders.entry(snake(&parameter.name)).or_insert(Leader {
                parameter,
                paths: 0,
                is_deletable: false,
            });
            leader.paths += usize::from(route.segments.get(at + 1).is_some_and(Segment::is_word));
            leader.is_deletable |= deletable.contains(&route.segments[..at]);
        }
    }
    leaders
}

/// Its default or only value, unless that is another tool's `{{placeholder}}`.
fn default_value(shapes: &Shapes, parameter: &Parameter) -> Option<String> {
    let shape = shapes.schema(parameter.schema);
    text_of(shape.default.or(shape.only_value())?).filter(|it| !it.starts_with("{{"))
}
