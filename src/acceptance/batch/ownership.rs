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
use crate::acceptance::outcome::{Leftover, Verdict};
use crate::acceptance::reader::{Read, Reader};

const REASON: &str = "nothing shows that the create made it, so it may have been there before, and \
    was left alone";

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
            "a `{}` needs a `${{unique}}` value under `tests`: {REASON}",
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
        reason: REASON.into(),
    })
}

/// The provider has seen that it is new, or it has something that only this test has.
fn is_own(case: &Case<'_>, entry: &Json, reader: &Reader<'_>) -> bool {
    let private = entry["instances"][0]["private"]
        .as_str()
        .unwrap_or_default();
    let private = BASE64_STANDARD.decode(private).unwrap_or_default();
    let private: Json = serde_json::from_slice(&private).unwrap_or_default();
    let is_in_address = |name: &str| case.resource.model.identity.iter().any(|it| it == name);
    if private[MAY_BE_OLDER] != true
        || case.is_under_own_parent()
        || case.own_texts().any(|(name, _)| is_in_address(name))
    {
        return true;
    }
    // The create may have picked an object by any other text, and written ours into it.
    let texts = case.create.values().filter(|it| it.is_string());
    if texts.count() > case.own_texts().count() {
        return false;
    }
    let Read::Present(answer) = reader.read(case.resource, &attributes(case.resource, entry))
    else {
        return false;
    };
    let answer = answer.to_string().to_lowercase();
    (case.own_texts()).any(|(_, text)| answer.contains(&text.to_lowercase()))
}
