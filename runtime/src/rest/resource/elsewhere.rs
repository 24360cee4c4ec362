//! Where else an object may be, when it is not at its address.

use super::answer::Read;
use super::known::Known;
use super::remote::Remote;
use super::{renames, witness};
use crate::Value;
use crate::rest::http::Failure;
use crate::value::decompose;

pub(super) enum Elsewhere {
    Found(Box<Read>),
    /// What is at this address may or may not be the object.
    Perhaps(Value),
    Nowhere,
}

/// Looks where a rename may have taken it or left it, under the new name of a parent, and under the
/// spelling that the client may have composed. `asks_list` is for when no witness has been asked.
pub(super) async fn search(
    remote: &Remote<'_>,
    known: &Known,
    parent_stands: bool,
    asks_list: bool,
) -> Result<Elsewhere, Failure> {
    let (resource, run) = (remote.resource, &remote.session.client.run);
    let can_be_renamed = resource.own_key().is_some_and(|it| !it.is_output());
    if asks_list
        && can_be_renamed
        && !known.fingerprint.fields.is_empty()
        && let Some(element) = witness::in_list(remote, known).await?
        && let Some(read) = at_listed_address(remote, known, &element.address).await?
    {
        return Ok(Elsewhere::Found(read.into()));
    }
    let moved = renames::followed(run, resource, &known.address);
    let unconfirmed = known.other_address.clone();
    let addresses = unconfirmed
        .iter()
        .cloned()
        .chain([moved.clone(), decomposed(remote, known)]);
    for address in addresses.filter(|it| *it != known.address) {
        // A second 404 makes a fleeting one less likely.
        let read = match remote.read(&address).await? {
            None => remote.read(&address).await?,
            read => read,
        };
        let Some(read) = read else { continue };
        let comparison = known.compare(&read);
        let is_likely = if Some(&address) == unconfirmed.as_ref() {
            true
        } else {
            !(address == moved && parent_stands) && known.has_same_arguments(resource, &read)
        };
        if comparison.confirms() || (comparison.allows() && is_likely) {
            return Ok(Elsewhere::Found(read.into()));
        } else if comparison.allows() || (is_likely && comparison.differing.len() == 1) {
            return Ok(Elsewhere::Perhaps(address));
        }
    }
    Ok(Elsewhere::Nowhere)
}

/// The address under a parent's new name, if what is there looks more like the object than `read`
/// does. Somebody else may have taken the parent's old name.
pub(super) async fn likelier(
    remote: &Remote<'_>,
    known: &Known,
    read: &Read,
) -> Result<Option<Value>, Failure> {
    let resource = remote.resource;
    let moved = renames::followed(&remote.session.client.run, resource, &known.address);
    if moved == known.address
        || known.compare(read).confirms()
        || known.has_same_arguments(resource, read)
    {
        return Ok(None);
    }
    let is_like_it =
        |it: Read| known.compare(&it).allows() && known.has_same_arguments(resource, &it);
    Ok(remote
        .read(&moved)
        .await?
        .is_some_and(is_like_it)
        .then_some(moved))
}

/// Reads the object where its list has it, if that is not where it was.
pub(super) async fn at_listed_address(
    remote: &Remote<'_>,
    known: &Known,
    listed: &Value,
) -> Result<Option<Read>, Failure> {
    let address = remote.identity().overwrite(&known.address, listed);
    if address == known.address {
        return Ok(None);
    }
    let read = remote.read(&address).await?;
    Ok(read.filter(|it| known.compare(it).allows()))
}

/// The address with its accents apart, unless private state has said how the server spells it.
fn decomposed(remote: &Remote<'_>, known: &Known) -> Value {
    let mut address = known.address.clone();
    for name in &remote.resource.model.identity {
        if let Some(text) = known.address.get(name).as_str()
            && known.fingerprint.key.is_none()
        {
            address.set(name, decompose(text));
        }
    }
    address
}
