//! How a deleted object reads.

use serde_json::{Value as Json, json};
use tfgen_generator::document::child;
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::probe::{Setback, Shown, says_deleted};

use super::notes::Notes;
use crate::acceptance::compare::is_blank;
use crate::learn::argument::Argument;
use crate::learn::engine::{Outcome, Stop};
use crate::learn::reading::is_literal;
use crate::learn::subject::{Object, Subject};
use crate::learn::verbs;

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
    for config in unprotected(subject, &object) {
        let is_refused = |it: &Setback| matches!(it.status, Some(200..500)) || it.is_refusal;
        if deleted.as_ref().is_err_and(is_refused) && config != object.config {
            _ = subject.write(&mut object, &config, &subject.writer.clone());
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
        notes.has_read_a_deleted_object |= key.is_none()
            && is_gone
            && matches!(
                subject.lab.look(object.handle, &subject.reader)?,
                Ok(Some(_))
            );
        notes.aftermaths.push(key);
    }
    match deleted {
        Err(setback) if !is_gone => Err(Stop::Failed(setback.text, None)),
        _ => Ok(()),
    }
}

/// One of its arguments may protect it: here it is without the optional ones, and then with its flags off.
fn unprotected(subject: &Subject<'_, '_>, object: &Object) -> [Json; 2] {
    let first = subject
        .samples
        .first()
        .map_or(&object.first_config, |it| &it.first_config);
    let mut bare = object.config.clone();
    (bare.as_object_mut().into_iter()).for_each(|it| it.retain(|name, _| !first[name].is_null()));
    let all = Argument::all(subject.resource, &subject.bodies, &bare);
    let flags = all
        .iter()
        .filter(|it| it.node().model.kind == Kind::Bool && !it.replaces());
    let off = flags.fold(bare.clone(), |config, it| {
        it.set(&config, false.into()).unwrap_or(config)
    });
    [bare, off]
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
        Err(setback) if is_confirmed && matches!(setback.status, Some(400 | 403 | 409 | 422)) => {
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
    let is_argument = |pointer: &str| {
        let mut arguments = subject.resource.root.arguments();
        arguments.any(|it| format!("{pointer}/").starts_with(&format!("{}/", it.read.pointer())))
    };
    let mut marks = Vec::new();
    for (pointer, key, value) in scalars("", &after.payload) {
        let mut before =
            (living.clone()).map(|it| it.payload.pointer(&pointer).unwrap_or_default());
        let speaks_of_it = says_deleted(key) || value.as_str().is_some_and(says_deleted);
        let is_plain = !value.is_boolean() && is_literal(value) && !is_blank(value);
        let mark = match value {
            _ if is_argument(&pointer) && !speaks_of_it => continue,
            _ if is_plain && before.clone().all(|it| it != value) => value.clone(),
            _ if !is_blank(value) && before.clone().all(is_blank) => true.into(),
            Json::Bool(false) if before.all(|it| *it == true) => false.into(),
            _ => continue,
        };
        let is_status = after.status.as_ref().is_some_and(|it| it.0 == pointer);
        let is_telling = speaks_of_it || is_status || (is_confirmed && *value == true);
        // Any other number may be a count, and any other time may lie in a living object's future.
        if is_telling || value.is_boolean() || (is_plain && !value.is_number()) {
            let field = if pointer == child("", key) {
                key.to_owned()
            } else {
                pointer
            };
            marks.push((
                (!speaks_of_it, !is_telling, !value.is_boolean()),
                field,
                mark,
            ));
        }
    }
    let Some(((is_silent, is_doubtful, _), field, mark)) =
        marks.into_iter().min_by_key(|it| (it.0, it.1.clone()))
    else {
        return Ok(None);
    };
    // An object that is only suspended may look the same. It takes a call to suspend it, and its list
    // would still have it.
    let is_listed = async |context: &_, it: &_| subject.reader.is_listed(context, it).await;
    let is_proven = (!is_silent || verbs::of(subject).is_empty())
        && (!is_doubtful || subject.lab.ask(object.handle, is_listed)? == Some(false));
    Ok(is_proven.then_some((field, mark)))
}

/// Each scalar outside lists, with its pointer and its key.
fn scalars<'j>(at: &str, json: &'j Json) -> Vec<(String, &'j str, &'j Json)> {
    let entry = |(key, it): (&'j String, &'j Json)| match it {
        Json::Object(_) => scalars(&child(at, key), it),
        Json::Array(_) => Vec::new(),
        _ => vec![(child(at, key), key.as_str(), it)],
    };
    json.as_object()
        .into_iter()
        .flatten()
        .flat_map(entry)
        .collect()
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
        _ if notes.has_read_a_deleted_object => {
            let reason = "a deleted object can still be read, and nothing surely marks it; `read.gone_when` can say what does";
            subject.study.leave_open("", reason);
        }
        _ => {}
    }
}
