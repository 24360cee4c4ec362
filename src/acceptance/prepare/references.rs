//! Which arguments stand for other objects.

use serde_json::{Value as Json, json};
use tfgen_generator::catalog::{Resources, reference_of};
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::{Node, Resource};

use crate::acceptance::arguments::is_id;
use crate::acceptance::supplied::reference;
use crate::values::is_same_word;

/// Whether it seems to name some other object.
pub(super) fn is_foreign(resource: &Resource, node: &Node) -> bool {
    let is_last = resource.identity().next_back().map(Node::name) == Some(node.name());
    let is_own_key = resource.create.is_some() && is_last;
    let is_open_parameter = node.model.parameter && node.model.values.is_empty();
    let is_own_id = node.api_name().is_some_and(|it| is_same_word(it, "id"));
    !is_own_key && (is_open_parameter || (is_id(node) && !is_own_id))
}

/// The resource that it refers to, and a reference to that.
pub fn referred_to<'a>(resources: &'a Resources, node: &Node) -> Option<(&'a Resource, Json)> {
    let (name, key) = reference_of(&node.model)?;
    let (other, json) = (resources.by_name.get(name)?, reference(name, key));
    match node.model.kind {
        Kind::List(_) | Kind::Set(_) if node.limits().items.unmet(1).is_none() => {
            Some((other, json!([json])))
        }
        _ => node.model.kind.is_scalar().then_some((other, json)),
    }
}
