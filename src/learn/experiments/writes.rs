//! Changes one argument of an object, in whatever way the server will take.

use serde_json::{Value as Json, json};
use tfgen_generator::config::underlay;
use tfgen_runtime::rest::probe::Setback;
use tfgen_runtime::rest::resolved::Node;

use super::notes::{Attempt, Notes, Record};
use super::{outputs, values};
use crate::learn::argument::Argument;
use crate::learn::engine::Outcome;
use crate::learn::reading::{Effect, reads_alike};
use crate::learn::subject::{Object, Subject};

/// After how many values that changed nothing an argument is given up, unless they are its choices.
const MAX_MISSES: usize = 2;

/// Whether there is a call to try it with, and that call can only reach the lab's own object.
pub fn can_update(subject: &Subject<'_, '_>, argument: &Argument<'_>) -> bool {
    let (resource, top) = (subject.resource, argument.top());
    let Some(update) = &resource.update else {
        return resource.change_of(top).is_some();
    };
    // An update that finds its object by the body would make another under a new key.
    let goes_by_body = resource
        .own_key()
        .is_some_and(|it| !update.call.sends(it.name()));
    let is_key = top.identity || resource.model.unique.iter().any(|it| it == top.name());
    !(is_forbidden(subject, argument) || (goes_by_body && (is_key || argument.replaces())))
}

/// The author who says `replace` may know of harm that no read shows.
pub fn is_forbidden(subject: &Subject<'_, '_>, argument: &Argument<'_>) -> bool {
    argument
        .and_holders()
        .any(|it| subject.stated(&it)["replace"] == true)
}

/// Writes `config`, and says what became of the argument's value in it.
pub fn change(
    subject: &mut Subject<'_, '_>,
    notes: &mut Notes<'_>,
    object: &mut Object,
    argument: &Argument<'_>,
    config: &Json,
) -> Outcome<Attempt> {
    let before = object.shown.object.clone();
    let outcome = write(subject, object, argument, config, &json!({}))?;
    let value = subject
        .lab
        .resolved(argument.node().shape(), argument.get(config));
    let status = outcome.as_ref().err().and_then(|it| it.status);
    let effect = match outcome {
        Ok(()) => Effect::of(
            &value,
            argument.get(&before),
            argument.get(&object.shown.object),
        ),
        Err(setback) => effect_of(setback),
    };
    if effect.has_changed() {
        outputs::note(
            subject,
            notes,
            argument.top(),
            [&before, &object.shown.object],
        );
    }
    let payload = object.shown.payload.clone();
    Ok(Attempt {
        value,
        effect,
        status,
        payload,
    })
}

pub fn effect_of(setback: Setback) -> Effect {
    match setback.is_refusal {
        true => Effect::Refused(setback.text),
        false => Effect::Failed,
    }
}

/// Writes `config` as if the argument had these `keys` too, and did not force a replacement. A refusal
/// may be about another argument that the provider sends along, so it then tries without those.
pub fn write(
    subject: &mut Subject<'_, '_>,
    object: &mut Object,
    argument: &Argument<'_>,
    config: &Json,
    keys: &Json,
) -> Outcome<Result<(), Setback>> {
    let mut entry = argument.entry(keys.clone());
    for it in argument.and_holders() {
        underlay(&mut entry, &it.entry(json!({"replace": false})));
    }
    let probe = match argument.replaces() || *keys != json!({}) {
        true => subject.supposing(&entry)?,
        false => subject.writer.clone(),
    };
    let outcome = subject.write(object, config, &probe)?;
    let is_other = |it: &&Node| {
        let is_changing = object.config[it.name()] != config[it.name()];
        it.path != argument.top().path && !it.model.parameter && !is_changing
    };
    let others = Vec::from_iter(subject.resource.root.arguments().filter(is_other));
    if others.is_empty() || !outcome.as_ref().is_err_and(|it| it.is_refusal) {
        return Ok(outcome);
    }
    for other in others {
        entry["attributes"][other.name()] = json!({"replace": true, "update_field": null});
    }
    let alone = subject.write(object, config, &*subject.supposing(&entry)?)?;
    Ok(alone.or(outcome))
}

/// Writes the record's values in turn, until two have made a change.
pub fn try_values(
    subject: &mut Subject<'_, '_>,
    notes: &mut Notes<'_>,
    object: &mut Object,
    record: &Record<'_>,
    room: &Json,
) -> Outcome<Vec<Attempt>> {
    let (argument, mut updates) = (&record.argument, Vec::new());
    let is_choice = !values::choices(argument.node()).is_empty();
    for value in &record.values {
        let now = [&object.shown.object, &object.config].map(|it| argument.get(it));
        let is_new = !reads_alike(value, now[0]) && value != now[1];
        let Some(config) = argument.set(room, value.clone()).filter(|_| is_new) else {
            continue;
        };
        updates.push(change(subject, notes, object, argument, &config)?);
        let count =
            |test: fn(&Effect) -> bool| updates.iter().filter(|it| test(&it.effect)).count();
        let is_refused = |it: &Effect| matches!(it, Effect::Refused(_));
        // A refusal is quick, and the next value may well be a valid one.
        let misses = count(|it| !it.has_changed()) - count(is_refused).min(1);
        if count(Effect::has_changed) == 2 || (misses >= MAX_MISSES && !is_choice) {
            break;
        }
    }
    Ok(updates)
}
