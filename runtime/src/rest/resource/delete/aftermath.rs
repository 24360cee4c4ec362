//! What a read after a delete says, beside the one before it.

use std::time::{Duration, SystemTime};

use serde_json::Value as Json;

use crate::rest::codec::{bears_mark, scalar_text};
use crate::rest::resolved::{Phase, Resource};
use crate::rest::resource::answer::Read;
use crate::rest::resource::status::{is_about_deletion, is_about_retirement, is_deleted};
use crate::rest::time;
use crate::rest::vocabulary::{FAILED, LIVE_FLAGS, Words, words_of};

/// A deletion that is set for later than this is not waited for.
const SCHEDULED: Duration = Duration::from_secs(3600);
/// Words in the names of the fields that set a deletion for some later day.
const POSTPONED: Words = Words("marked scheduled");

/// From the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aftermath {
    /// Nothing that has changed speaks of its going.
    Unchanged,
    /// It has come to rest in another way, as an object that is archived does.
    Retired,
    Leaving,
    /// It says that it is deleted, or will be on some later day.
    Deleted,
    Failed,
}

pub(super) fn of(resource: &Resource, before: &Read, after: &Read, now: SystemTime) -> Aftermath {
    let by_status = |status| of_status(resource, status, before.status != after.status);
    let by_status = after
        .status
        .as_deref()
        .map_or(Aftermath::Unchanged, by_status);
    by_status.max(of_field("", &before.json, &after.json, now))
}

fn of_status(resource: &Resource, status: &str, has_changed: bool) -> Aftermath {
    let stated = resource.wait.as_ref().map(|wait| wait.phase(Some(status)));
    let is_at_work = stated == Some(Phase::Pending)
        || words_of(status).any(|word| word.to_lowercase().ends_with("ing"));
    // `delete_failed` and `deleted` have the same stem as `deleting`, so they come first.
    if has_changed && (stated == Some(Phase::Failed) || FAILED.occur_in(status)) {
        Aftermath::Failed
    } else if is_deleted(status) {
        Aftermath::Deleted
    } else if is_about_deletion(status)
        || (has_changed && is_at_work && !is_about_retirement(status))
    {
        Aftermath::Leaving
    } else {
        Aftermath::Unchanged
    }
}

/// The most that any change under `key` says.
fn of_field(key: &str, before: &Json, after: &Json, now: SystemTime) -> Aftermath {
    if let Json::Object(entries) = after {
        let former = before.as_object().into_iter().flat_map(|it| it.keys());
        let each =
            (entries.keys().chain(former)).map(|key| of_field(key, &before[key], &after[key], now));
        return each.max().unwrap_or(Aftermath::Unchanged);
    }
    let is_set = bears_mark(after, &Json::Bool(true));
    let text = scalar_text(after).unwrap_or_default();
    let word = Some(&*text)
        .filter(|it| !it.contains(' ') && it.len() < 40)
        .unwrap_or_default();
    let is_later = time::moment(&text).is_some_and(|it| it.time > now + SCHEDULED + it.margin);
    if before == after {
        Aftermath::Unchanged
    } else if is_set && is_about_deletion(key) {
        match () {
            () if FAILED.occur_in(key) => Aftermath::Failed,
            () if is_deleted(key) || is_later || POSTPONED.occur_in(key) => Aftermath::Deleted,
            () => Aftermath::Leaving,
        }
    } else if is_about_deletion(word) && !FAILED.occur_in(word) {
        if is_deleted(word) {
            Aftermath::Deleted
        } else {
            Aftermath::Leaving
        }
    } else if is_about_retirement(word)
        || (is_set && is_about_retirement(key) && !is_later)
        || (!is_set && LIVE_FLAGS.occur_in(key) && !key.to_lowercase().contains("last"))
    {
        Aftermath::Retired
    } else {
        Aftermath::Unchanged
    }
}
