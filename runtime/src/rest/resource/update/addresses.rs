//! Where an object is, around an update that may rename it or follow its parent's rename.

use crate::Value;
use crate::rest::model::Role;
use crate::rest::reconcile::Change;
use crate::rest::resolved::{Node, Resource};
use crate::rest::resource::identity::{Identity, is_set};

/// A parent that was planned to be renamed has been so by the time its child is updated.
pub(super) fn under_renamed_parents(
    resource: &Resource,
    mut address: Value,
    change: Change<'_>,
) -> Value {
    for node in changing(resource, change).filter(|it| it.model.replace && it.model.parameter) {
        address.set(node.name(), change.planned.get(node.name()));
    }
    address
}

/// Where the object may be after a write to `address` that gave this `answer`, best guess first.
pub(super) fn after_write(
    resource: &Resource,
    address: &Value,
    change: Change<'_>,
    answer: &Value,
) -> Vec<Value> {
    let mut as_planned = address.clone();
    let mut respelled = address.clone();
    for name in changing(resource, change).map(Node::name) {
        let own = change.get(name);
        if is_set(own.planned) {
            as_planned.set(name, own.planned);
            respelled.set(name, own.planned);
        } else if let Some(id) = own.prior.as_str() {
            let names = resource.root.with_role(Role::Name);
            let names = names.iter().map(|it| change.get(it.name()));
            let names = names.filter_map(|it| it.prior.as_str().zip(it.planned.as_str()));
            let id = names.fold(id.to_owned(), |id, (old, new)| id.replacen(old, new, 1));
            respelled.set(name, id);
        }
    }
    let answered = Identity(resource).overwrite(&as_planned, answer);
    // Unless a rename was planned, an id in the answer may well be an operation's.
    let guesses = if changing(resource, change).any(|node| !node.model.replace) {
        [answered, as_planned, respelled]
    } else {
        [as_planned, answered, respelled]
    };
    let mut addresses = Vec::new();
    for guess in guesses.into_iter().chain([address.clone()]) {
        if !addresses.contains(&guess) {
            addresses.push(guess);
        }
    }
    addresses
}

fn changing<'a>(resource: &'a Resource, change: Change<'a>) -> impl Iterator<Item = &'a Node> {
    (resource.identity())
        .filter(move |it| change.planned.get(it.name()) != change.prior.get(it.name()))
}
