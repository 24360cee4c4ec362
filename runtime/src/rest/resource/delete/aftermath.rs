//! What a read after a delete says, beside the one before it.

use std::time::{Duration, SystemTime};

use serde_json::Value as Json;

use crate::rest::codec::{bears_mark, scalar_text};
use crate::rest::resolved::{Phase, Resource};
use crate::rest::resource::answer::Read;
use crate::rest::resource::status::{is_about_deletion, is_deleted};
use crate::rest::time;
use crate::rest::vocabulary::Words;

/// A deletion that is set for later than this is not waited for.
const SCHEDULED: Duration = Duration::from_secs(3600);
/// Words in the names of the fields that any call may touch.
const INCIDENTAL: Words = Words("updated modified last");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aftermath {
    /// Counters and clocks aside, it reads just as before.
    Unchanged,
    /// It has come to rest in another way, as an object that is archived does.
    Retired,
    Leaving,
    /// It says that it is deleted, or will be at a set time.
    Deleted,
    Failed,
}

pub(super) fn of(resource: &Resource, before: &Read, after: &Read, now: SystemTime) -> Aftermath {
    let by_status = after.status.as_deref().map(|status| {
        let phase = resource.wait.as_ref().map(|wait| wait.phase(Some(status)));
        let has_changed = before.status != after.status;
        let has_failed = [phase, Phase::guess(status)].contains(&Some(Phase::Failed));
        let is_at_work = phase == Some(Phase::Pending) || status.to_lowercase().contains("ing");
        match () {
            // `delete_failed` and `deleted` have the same stem as `deleting`, so they come first.
            () if has_failed && has_changed && !status.to_lowercase().starts_with("cancel") => {
                Aftermath::Failed
            }
            () if is_deleted(status) => Aftermath::Deleted,
            () if is_about_deletion(status) || (has_changed && is_at_work) => Aftermath::Leaving,
            () if has_changed => Aftermath::Retired,
            () => Aftermath::Unchanged,
        }
    });
    let by_fields = changes("", &before.json, &after.json, now);
    by_fields.max(by_status.unwrap_or(Aftermath::Unchanged))
}

/// The most that any change under `key` says.
fn changes(key: &str, before: &Json, after: &Json, now: SystemTime) -> Aftermath {
    if let Json::Object(entries) = after {
        let keys = entries
            .keys()
            .chain(before.as_object().into_iter().flat_map(|it| it.keys()));
        let each = keys.map(|key| changes(key, &before[key], &after[key], now));
        return each.max().unwrap_or(Aftermath::Unchanged);
    }
    let is_set = |json| bears_mark(json, &Json::Bool(true));
    let text = scalar_text(after).unwrap_or_default();
    let is_one_word = !text.contains(' ') && text.len() < 40;
    let is_later = time::moment(&text).is_some_and(|it| it.time > now + SCHEDULED + it.margin);
    if before == after || INCIDENTAL.occur_in(key) {
        Aftermath::Unchanged
    } else if is_about_deletion(key) && is_set(after) {
        if is_deleted(key) || is_later {
            Aftermath::Deleted
        } else {
            Aftermath::Leaving
        }
    } else if is_one_word && is_about_deletion(&text) && !is_deleted(&text) {
        Aftermath::Leaving
    } else if is_set(before) != is_set(after) && !before.is_number() && !after.is_number() {
        Aftermath::Retired
    } else {
        Aftermath::Unchanged
    }
}
