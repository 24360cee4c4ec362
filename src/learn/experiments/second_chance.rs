//! Gives each argument that seems unable to change every other chance to, since a wrong `replace`
//! destroys an object: time for the object and for the change, a longer step, a flag that allows it, and
//! the object's other states.

use std::time::Duration;

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Kind;

use super::notes::{Notes, Record};
use super::{deletion, states, writes};
use crate::acceptance::advice::is_named_in;
use crate::learn::engine::Outcome;
use crate::learn::reading::{Effect, reads_alike};
use crate::learn::subject::{Object, Subject};

/// How long an object may be busy, or a change under way, with no status to say so.
const PATIENCE: Duration = Duration::from_secs(6);

/// All of them share one object, and so one wait.
pub fn offer<'a>(subject: &mut Subject<'_, 'a>, notes: &mut Notes<'a>) -> Outcome<()> {
    let is_suspect = |it: &Record<'_>| it.fixity.is_some() && !it.has_changed();
    let suspects =
        Vec::from_iter((0..notes.records.len()).filter(|it| is_suspect(&notes.records[*it])));
    if suspects.is_empty() {
        return Ok(());
    }
    let mut object = subject.make_bare()?;
    let mut may_pass = false;
    for record in suspects.iter().map(|it| &notes.records[*it]) {
        if let Some(config) = configs(subject, notes, record, &object).first() {
            let outcome =
                writes::write(subject, &mut object, &record.argument, config, &json!({}))?;
            may_pass |= !outcome.is_err_and(|it| matches!(it.status, Some(400 | 422)));
        }
    }
    if may_pass {
        subject.lab.engine.pause(PATIENCE)?;
        subject.look(&mut object)?;
    }
    for &index in &suspects {
        let record = &notes.records[index];
        let has_moved = |it: &Object| {
            let [then, now] =
                [&it.first_shown, &it.shown].map(|it| record.argument.get(&it.object));
            !reads_alike(then, now)
        };
        for config in configs(subject, notes, record, &object) {
            if !has_moved(&object) && config != object.config {
                _ = writes::write(subject, &mut object, &record.argument, &config, &json!({}))?;
            }
        }
        if has_moved(&object) {
            acquit(
                subject,
                notes,
                index,
                "an update changes it only late, in a longer step or beside a flag",
            );
        }
    }
    try_in_other_states(subject, notes, &mut object, &suspects)?;
    deletion::discard(subject, notes, object)
}

fn try_in_other_states<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    object: &mut Object,
    suspects: &[usize],
) -> Outcome<()> {
    for &index in suspects {
        if let Some(why) = states::out_of_reach(subject, notes, &notes.records[index], object) {
            let reason = format!("{why}, so it may change in another state of the object");
            acquit(subject, notes, index, &reason);
        }
    }
    for (switch, value) in states::within_reach(notes, object) {
        let (first, keys) = (object.first_config.clone(), json!({}));
        let (usual, name) = (
            switch.get(&object.first_shown.object).clone(),
            switch.node().name(),
        );
        let [there, back] = [value, usual].map(|it| switch.set(&first, it).unwrap_or_default());
        object.config = first;
        if writes::write(subject, object, &switch, &there, &keys)?.is_err() {
            continue;
        }
        for &index in suspects {
            let record = &notes.records[index];
            let config = configs(subject, notes, record, object).into_iter().next();
            let Some(config) = config.filter(|_| record.fixity.is_some()) else {
                continue;
            };
            let before = record.argument.get(&object.shown.object).clone();
            _ = writes::write(subject, object, &record.argument, &config, &keys)?;
            if !reads_alike(&before, record.argument.get(&object.shown.object)) {
                acquit(
                    subject,
                    notes,
                    index,
                    &format!("an update changes it only under another `{name}`"),
                );
            }
            object.config = there.clone();
        }
        _ = writes::write(subject, object, &switch, &back, &keys)?;
    }
    Ok(())
}

fn acquit(subject: &mut Subject<'_, '_>, notes: &mut Notes<'_>, index: usize, reason: &str) {
    let record = &mut notes.records[index];
    subject
        .study
        .leave_open(&record.argument.node().path, reason);
    record.fixity = None;
}

/// The object's configuration with each change that is worth another try, the plain one first.
fn configs<'a>(
    subject: &Subject<'_, 'a>,
    notes: &Notes<'a>,
    record: &Record<'a>,
    object: &Object,
) -> Vec<Json> {
    let argument = &record.argument;
    let room = argument.with_room(&object.config, &subject.bodies, subject.sampler());
    let (Some(room), Some(created)) = (room, record.creates.last()) else {
        return Vec::new();
    };
    let number = created
        .value
        .as_i64()
        .filter(|_| argument.node().model.values.is_empty());
    let steps = number
        .into_iter()
        .flat_map(|it| [it.saturating_mul(2), it.saturating_add(100)]);
    let values = [created.value.clone()]
        .into_iter()
        .chain(steps.map(Json::from));
    let mut configs = Vec::from_iter(values.filter_map(|it| argument.set(&room, it)));
    // Such a flag is not stored, or else the refusal asks for it.
    let is_asked_for = |flag: &Record<'_>| {
        let refusal = record.fixity.as_ref().map(|it| &it.effect);
        matches!(refusal, Some(Effect::Refused(error)) if is_named_in(flag.argument.node(), error))
    };
    let may_allow = |it: &&Record<'_>| {
        let is_flag = it.argument.is_top() && it.argument.node().model.kind == Kind::Bool;
        is_flag && it.fixity.is_none() && (is_asked_for(it) || !it.has_changed())
    };
    let flags = notes.records.iter().filter(may_allow);
    let flagged =
        Vec::from_iter(flags.filter_map(|it| it.argument.set(configs.first()?, true.into())));
    configs.extend(flagged);
    configs
}
