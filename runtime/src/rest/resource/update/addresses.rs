//! Where an object is, around an update that may rename it or follow its parent's rename.

use crate::Value;
use crate::rest::http::Failure;
use crate::rest::model::Role;
use crate::rest::reconcile::Change;
use crate::rest::resolved::{Node, Resource};
use crate::rest::resource::answer::Read;
use crate::rest::resource::fingerprint::Comparison;
use crate::rest::resource::identity::{Identity, is_set};
use crate::rest::resource::known::Known;
use crate::rest::resource::remote::{Case, Remote};
use crate::rest::resource::vacancy::{self, Vacancy};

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

/// Makes sure that the object has left its address for `moved`, as the plan took it to do. The
/// server may have ignored the parent's rename, or that object may not be its parent at all.
pub(super) async fn require_moved(
    remote: &Remote<'_>,
    known: &Known,
    moved: &Value,
) -> Result<(), Failure> {
    let left = match remote.read(&known.address).await {
        Ok(left) => left.filter(|it| known.compare(it).allows()),
        Err(failure) if failure.is_refusal() => None,
        Err(failure) => return Err(failure),
    };
    let Some(left) = left else {
        return Ok(());
    };
    // The old name may still lead to it.
    if remote
        .read(moved)
        .await?
        .is_some_and(|read| is_one_object(&left, &read))
    {
        return Ok(());
    }
    let [from, to] = [&known.address, moved].map(|it| remote.identity().import_id(it));
    let detail =
        format!("It is still at `{from}`, and not at `{to}`. Nothing was changed; plan again.");
    let summary = format!("The {} has not moved with its parent", remote.resource.name);
    Err(Failure::new(summary, detail))
}

/// Refuses a rename to an address that another object has. The server might overwrite that one, or
/// ignore the rename and leave us holding it. Returns how a list may spell the new name.
pub(super) async fn require_new_name_free(
    remote: &Remote<'_>,
    current: &Read,
    change: Change<'_>,
) -> Result<Case, Failure> {
    let resource = remote.resource;
    let mut target = current.address.clone();
    for node in changing(resource, change)
        .filter(|it| !it.model.replace && is_set(change.planned.get(it.name())))
    {
        target.set(node.name(), change.planned.get(node.name()));
    }
    if target == current.address {
        return Ok(Case::Exact);
    }
    let taken = match vacancy::at(remote, &target, true).await? {
        Vacancy::Free => return Ok(Case::Any),
        Vacancy::NearlyTaken(read) if read.address == current.address => return Ok(Case::Any),
        Vacancy::NearlyTaken(_) => return Ok(Case::Exact),
        Vacancy::Taken(read) if is_one_object(current, &read) => return Ok(Case::Any),
        Vacancy::Taken(read) => read.address,
        Vacancy::Unknown(failure) => return Err(vacancy::could_not_look(remote, failure)),
    };
    let id = remote.identity().import_id(&taken);
    let detail = format!("Another object is at `{id}`, so this one was not renamed.");
    Err(Failure::new(
        format!("The new name of the {} is taken", resource.name),
        detail,
    ))
}

/// Whether two reads, at two addresses, are of one object.
fn is_one_object(a: &Read, b: &Read) -> bool {
    let comparison = Comparison::of(&a.fingerprint, &b.fingerprint);
    let has_same_key = a.fingerprint.key.is_some() && a.fingerprint.key == b.fingerprint.key;
    let is_redirected = !a.path.is_empty() && a.path == b.path;
    is_redirected
        || comparison.proves()
        || (has_same_key && comparison.allows() && a.object == b.object)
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
