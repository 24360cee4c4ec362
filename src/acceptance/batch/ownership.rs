//! Whether an object that a create has put into state is really the test's own.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value as Json;
use tfgen_runtime::rest::code::MAY_BE_OLDER;

use super::blocks::import_id;
use super::member::PARENT;
use super::members::Members;
use crate::acceptance::case::Case;
use crate::acceptance::client::attributes;
use crate::acceptance::leftover::{Leftover, MAY_BE_ANOTHERS};
use crate::acceptance::outcome::Verdict;
use crate::acceptance::reader::{Read, Reader};

/// Ends the test of the object in this entry of state, unless it is known to be the test's own.
pub(super) fn disown(members: &mut Members<'_>, address: &str, entry: &Json) -> Option<Leftover> {
    let shared = members.shared;
    let tested = members.all.iter().find(|it| it.address == address);
    let mut parents = members.parents.values().copied();
    let parent = parents.find(|it| shared.address(it.name, PARENT) == address);
    let case = tested.map(|it| it.case).or(parent)?;
    if is_own(case, entry, &shared.reader) {
        return None;
    }
    let verdict = Verdict::Skipped {
        reason: format!(
            "a `{}` needs a `${{unique}}` value under `tests`: {MAY_BE_ANOTHERS}",
            case.name
        ),
    };
    match members.all.iter_mut().find(|it| it.address == address) {
        Some(member) => member.verdict = Some(verdict),
        None => members.lose_parent(case.name, &verdict),
    }
    Some(Leftover {
        name: shared.full_name(case.name),
        id: Some(import_id(case.resource, &attributes(case.resource, entry))),
        reason: MAY_BE_ANOTHERS.into(),
    })
}

/// The provider has seen that it is new, or it has something that only this test has.
fn is_own(case: &Case<'_>, entry: &Json, reader: &Reader<'_>) -> bool {
    let private = entry["instances"][0]["private"]
        .as_str()
        .unwrap_or_default();
    let private = BASE64_STANDARD.decode(private).unwrap_or_default();
    let private: Json = serde_json::from_slice(&private).unwrap_or_default();
    let read = || match reader.read(case.resource, &attributes(case.resource, entry)) {
        Read::Present(answer) => answer,
        _ => Json::Null,
    };
    private[MAY_BE_OLDER] != true || case.has_made(read)
}
