//! How a deleted object reads.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::probe::{Shown, says_deleted};

use super::notes::Notes;
use crate::acceptance::compare::is_blank;
use crate::document::child;
use crate::learn::engine::{Outcome, Stop};
use crate::learn::reading::is_literal;
use crate::learn::subject::{Object, Subject};

/// How many deletes have to agree. A create lies between them, which shows that a refused read was not
/// about the credentials.
const WITNESSED: usize = 2;

/// Deletes an object, and notes what a read then says.
pub fn discard(
    subject: &mut Subject<'_, '_>,
    notes: &mut Notes<'_>,
    mut object: Object,
) -> Outcome<()> {
    let mut deleted = subject.lab.delete(object.handle, &subject.reader);
    if deleted
        .as_ref()
        .is_err_and(|it| matches!(it.status, Some(400..500)) || it.is_refusal)
    {
        // One of its arguments may protect it.
        let bare = subject.samples[0].first_config.clone();
        let mut config = object.config.clone();
        (config.as_object_mut().into_iter())
            .for_each(|it| it.retain(|name, _| !bare[name].is_null()));
        if config != object.config {
            _ = subject.write(&mut object, &config, &subject.writer.clone())?;
            deleted = subject.lab.delete(object.handle, &subject.reader);
        }
    }
    let mut is_gone = deleted.is_ok();
    if notes.aftermaths.len() < WITNESSED {
        let key = aftermath(subject, &object, deleted.is_ok())?;
        if let Some((key, value)) = &key {
            subject.assume(&json!({"read": {*key: value}}))?;
            is_gone = true;
        }
        notes.aftermaths.push(key);
    }
    match deleted {
        Err(setback) if !is_gone => Err(Stop::Failed(setback.text, None)),
        _ => Ok(()),
    }
}

/// The key of `read` with which the provider would see that it is gone, if it needs one.
fn aftermath(
    subject: &Subject<'_, '_>,
    object: &Object,
    is_confirmed: bool,
) -> Outcome<Option<(&'static str, Json)>> {
    let read = &subject.resource.read.model;
    let mut keys = json!({"gone": read.gone, "gone_when": read.gone_when});
    let look = |keys: &Json| {
        subject.lab.look(
            object.handle,
            &*subject.reading_as_if(&json!({"read": keys}))?,
        )
    };
    let with = |status: Option<u16>| ("gone", json!([&read.gone[..], status.as_slice()].concat()));
    let has_empty = subject.samples.iter().any(|it| it.first_shown.is_empty);
    let key = match look(&keys)? {
        Err(setback) if is_confirmed && matches!(setback.status, Some(400 | 403 | 422)) => {
            with(setback.status)
        }
        Ok(Some(after)) if after.is_empty && !has_empty => with(after.code),
        Ok(Some(after)) => match mark(subject, object, &after, is_confirmed)? {
            Some((field, value)) => {
                keys["gone_when"][field] = value;
                ("gone_when", keys["gone_when"].clone())
            }
            None => return Ok(None),
        },
        Ok(None) | Err(_) => return Ok(None),
    };
    keys[key.0] = key.1.clone();
    Ok(matches!(look(&keys)?, Ok(None)).then_some(key))
}

/// The field that the delete has changed, and that no living object had so.
fn mark(
    subject: &Subject<'_, '_>,
    object: &Object,
    after: &Shown,
    is_confirmed: bool,
) -> Outcome<Option<(String, Json)>> {
    let living = subject
        .samples
        .iter()
        .map(|it| &it.first_shown)
        .chain([&object.shown]);
    let is_argument = |key: &String| {
        subject
            .resource
            .root
            .arguments()
            .any(|it| it.read.keys().first() == Some(key))
    };
    let is_status = |key: &str| {
        after
            .status
            .as_ref()
            .is_some_and(|it| it.0 == child("", key))
    };
    let mut marks = Vec::new();
    for (key, value) in after.payload.as_object().into_iter().flatten() {
        let mut before = living.clone().map(|it| &it.payload[key]);
        let speaks_of_it = says_deleted(key) || value.as_str().is_some_and(says_deleted);
        let mark = match value {
            _ if is_argument(key) && !speaks_of_it => continue,
            Json::Object(_) | Json::Array(_) => continue,
            Json::String(_)
                if is_literal(value)
                    && !is_blank(value)
                    && before.clone().all(|it| it != value) =>
            {
                value.clone()
            }
            _ if !is_blank(value) && before.clone().all(is_blank) => true.into(),
            Json::Bool(false) if before.all(|it| *it == true) => false.into(),
            _ => continue,
        };
        let is_telling = speaks_of_it || is_status(key) || (is_confirmed && *value == true);
        marks.push((
            (!speaks_of_it, !is_telling, !value.is_boolean()),
            key.clone(),
            mark,
        ));
    }
    let Some(((_, is_doubtful, _), key, mark)) =
        marks.into_iter().min_by_key(|it| (it.0, it.1.clone()))
    else {
        return Ok(None);
    };
    // An object that is only suspended may look the same, but its list would still have it.
    let is_listed = async |context: &_, it: &_| subject.reader.is_listed(context, it).await;
    let is_proven = !is_doubtful || subject.lab.ask(object.handle, is_listed)? == Some(false);
    Ok(is_proven.then_some((key, mark)))
}

pub fn conclude(subject: &mut Subject<'_, '_>, notes: &Notes<'_>) {
    match &notes.aftermaths[..] {
        [Some((key, value)), second] if second.as_ref() == Some(&(key, value.clone())) => {
            let evidence = "That is how two objects read after they were deleted.";
            subject.learn(&[], &format!("read.{key}"), value.clone(), evidence);
        }
        all if all.iter().any(Option::is_some) => {
            subject
                .study
                .leave_open("", "no two deleted objects read alike");
        }
        _ => {}
    }
}
