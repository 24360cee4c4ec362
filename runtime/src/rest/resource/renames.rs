//! Tells a child whose parent is being renamed from one that is moving to another parent.
//!
//! The client plans and applies a parent before its children, in the same process, so the parent
//! leaves word in the [`Run`].

use crate::rest::codec::text;
use crate::rest::model::Role;
use crate::rest::reconcile::Change;
use crate::rest::resolved::{Node, Resource};
use crate::rest::run::{Rename, Run};
use crate::rest::sync::lock;

/// Notes the names that a change in place gives an object.
pub(super) fn record(run: &Run, root: &Node, change: Change<'_>) {
    for node in root.children_where(|it| it.identity || it.has_role(Role::Name)) {
        let own = change.get(node.name());
        let is_renamed = own.prior != own.planned && !own.planned.is_null();
        let Some(from) = text(own.prior).filter(|_| is_renamed) else {
            continue;
        };
        let parents = root
            .children_where(|it| it.identity && it.model.parameter && it.path != node.path)
            .map(|parent| change.get(parent.name()));
        let staying = parents.filter(|it| it.prior == it.planned);
        let rename = Rename {
            to: text(own.planned),
            under: staying.filter_map(|it| text(it.prior)).collect(),
        };
        lock(&run.renames).entry(from).or_default().push(rename);
    }
}

/// Whether `node`, a reference to a parent, only follows that parent's new name.
pub(super) fn explain(run: &Run, resource: &Resource, node: &Node, change: Change<'_>) -> bool {
    // An object's own name may be made from the same variable as its parent's, and still needs
    // replacing. What stands before its key in the identity is a parent, whatever its role.
    let is_parent = node.identity && resource.own_key().is_some_and(|it| it.path != node.path);
    let can_refer = node.model.parameter && (is_parent || !node.has_role(Role::Name));
    let Some(from) = text(change.prior.get(&node.path)).filter(|_| can_refer) else {
        return false;
    };
    let attributes = resource.root.children.iter();
    let own = Vec::from_iter(attributes.filter_map(|it| text(change.prior.get(it.name()))));
    let to = text(change.planned.get(&node.path));
    let renames = lock(&run.renames);
    let mut candidates = renames.get(&from).into_iter().flatten();
    candidates.any(|it| it.to == to && it.under.iter().all(|parent| own.contains(parent)))
}
