//! Which of the description's named schemas an attribute comes from.

use std::collections::BTreeSet;

use tfgen_runtime::rest::model::Kind;

use super::kind::Sides;
use super::slot::Slot;
use crate::catalog::SchemaRole;
use crate::infer::shape::Traced;

/// In the form of [`crate::infer::Explanation::schemas`]. `leaf` is the attribute's type, if it
/// has no attributes of its own.
pub(super) fn schemas_of(
    traced: &Traced,
    slot: &Slot,
    sides: &Sides,
    leaf: Option<&Kind>,
) -> BTreeSet<(String, SchemaRole)> {
    let fields = || slot.fields();
    let owners = fields().filter_map(|it| traced.names.get(&it.declared_in?));
    let values = sides
        .iter()
        .filter_map(|it| traced.names.values().find(|name| **name == it.name));
    let held = traced.holders.iter().filter(|(_, holders)| {
        let is_free = |it: &Kind| matches!(it.innermost(), Kind::Any | Kind::Json);
        let holders = leaf.map(|it| &holders[usize::from(is_free(it))]);
        holders.is_some_and(|all| fields().any(|it| it.source.has_any(all)))
    });
    let all = (owners.map(|it| (*it, SchemaRole::Owner)))
        .chain(values.map(|it| (*it, SchemaRole::Value)))
        .chain(held.map(|it| (it.0, SchemaRole::Part)));
    all.map(|(name, role)| (name.clone(), role)).collect()
}
