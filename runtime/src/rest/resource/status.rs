//! What an object's status says about it.

use serde_json::Value as Json;

use crate::rest::codec::{Payload, bears_mark, scalar_text};
use crate::rest::model::Role;
use crate::rest::resolved::{Field, Resource};
use crate::rest::vocabulary::{self, DELETION_STEMS, RETIREMENT_STEMS, Words, words_of};

/// The status that the resource waits on, or else the one that the object seems to have.
pub(super) fn in_payload(resource: &Resource, payload: &Payload<'_>) -> Option<String> {
    located(resource, payload).map(|(_, status)| status)
}

/// The same, with its field.
pub(super) fn located(resource: &Resource, payload: &Payload<'_>) -> Option<(Field, String)> {
    let root = &resource.root;
    if let Some(wait) = &resource.wait {
        return Some((wait.field.clone(), scalar_text(payload.get(&wait.field)?)?));
    }
    let declared = root.with_role(Role::Status).into_iter();
    let declared = declared
        .filter(|it| it.is_output())
        .map(|it| it.read.clone());
    // Descriptions leave it out, or put it inside an object.
    let is_declared = |field: &Field| root.declared().any(|it| it.read.keys() == field.keys());
    let usual = || {
        vocabulary::fields_with(Role::Status)
            .iter()
            .map(Field::parse)
    };
    let undeclared = usual().filter(|field| !is_declared(field));
    declared
        .chain(undeclared)
        .find_map(|field| match payload.get(&field)? {
            object @ Json::Object(_) => usual().find_map(|inner| {
                let status = inner.get(object)?.as_str()?.to_owned();
                Some((inner.under(&field), status))
            }),
            json => Some((field, scalar_text(json)?)),
        })
}

/// Whether a status or a field's name speaks of deletion.
pub(super) fn is_about_deletion(text: &str) -> bool {
    let text = text.to_lowercase();
    DELETION_STEMS.iter().any(|stem| text.contains(stem))
}

/// Whether it says that the deletion is over, as `deleted` does and `to_be_deleted` does not.
pub(super) fn is_deleted(text: &str) -> bool {
    let is_past = |word: &str| is_about_deletion(word) && word.to_lowercase().ends_with("ed");
    let is_ahead = |word: &str| matches!(&*word.to_lowercase(), "be" | "being" | "not");
    let is_complete = text.to_lowercase().ends_with("complete") && is_about_deletion(text);
    (words_of(text).any(is_past) || is_complete) && !words_of(text).any(is_ahead)
}

/// Whether a status or a field's name speaks of an object that is kept, and is out of use.
pub(super) fn is_about_retirement(text: &str) -> bool {
    let text = String::from_iter(vocabulary::folded(text));
    RETIREMENT_STEMS.iter().any(|stem| text.contains(stem))
}

/// Whether an element of a list, which a read does not find, is only the record of an object.
pub(super) fn is_tombstone(status: Option<&str>, element: &Json) -> bool {
    let is_past = |text: &str| is_deleted(text) || Words("archived trashed revoked").occur_in(text);
    let mut fields = element.as_object().into_iter().flatten();
    status.is_some_and(is_past)
        || fields.any(|(key, it)| is_past(key) && bears_mark(it, &Json::Bool(true)))
}
