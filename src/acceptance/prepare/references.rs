//! Which arguments stand for other objects.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::{Node, Resource};

use crate::acceptance::arguments::is_id;
use crate::acceptance::supplied::reference;
use crate::catalog::Resources;
use crate::values::{field_name, is_same_word};
use crate::words::singular;

/// How the name of a field that refers to an object may end, after that object's noun.
const KEY_SUFFIXES: [&str; 6] = ["_id", "_name", "name", "_slug", "_key", "_uuid"];

/// Whether it seems to name some other object.
pub(super) fn is_foreign(resource: &Resource, node: &Node) -> bool {
    let is_last = resource.identity().next_back().map(Node::name) == Some(node.name());
    let is_own_key = resource.create.is_some() && is_last;
    let is_open_parameter = node.model.parameter && node.model.values.is_empty();
    let is_own_id = node.api_name().is_some_and(|it| is_same_word(it, "id"));
    !is_own_key && (is_open_parameter || (is_id(node) && !is_own_id))
}

/// The resource that a field such as `user_id` is named after, and a reference to it.
pub(super) fn by_name<'a>(
    resources: &'a Resources,
    own: &Resource,
    node: &Node,
) -> Option<(&'a Resource, Json)> {
    let whole = singular(&field_name(node));
    let (noun, suffix) = KEY_SUFFIXES
        .iter()
        .find_map(|it| Some((whole.strip_suffix(it)?, it.trim_start_matches('_'))))
        .unwrap_or((&whole, ""));
    let other = resources
        .by_name
        .get(noun)
        .filter(|it| it.name != own.name)?;
    let is_key =
        |it: &&Node| it.model.kind.is_scalar() && [&whole, suffix].contains(&&*field_name(it));
    let key = other.root.declared().find(is_key);
    let json = reference(noun, key.or(other.identity().next_back())?.name());
    let is_apt = node.model.values.is_empty()
        && node.model.kind.innermost().is_scalar()
        && (suffix.is_empty() || node.model.parameter || is_foreign(own, node));
    match node.model.kind {
        _ if !is_apt => None,
        Kind::List(_) | Kind::Set(_) => Some((other, json!([json]))),
        Kind::Map(_) => None,
        _ => Some((other, json)),
    }
}
