//! Whether an update takes, refuses or ignores a change of each argument.

use super::notes::{Notes, Record};
use super::{calls, clearing, collections, deletion, synonyms, values, writes};
use crate::learn::argument::Argument;
use crate::learn::engine::Outcome;
use crate::learn::subject::{Object, Subject};

const MAX_ARGUMENTS: usize = 150;
/// How often an object that could not be put back gives way to a new one.
const MAX_RENEWALS: usize = 40;

/// Each argument is put back before the next has its turn, since one may lock or reset another.
/// Returns the object that is alive at the end.
pub fn try_each<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    mut object: Object,
) -> Outcome<Object> {
    let (all, mut renewals) = (
        Argument::all(subject.resource, &subject.bodies, &object.config),
        0,
    );
    let mut tried = 0;
    for argument in &all {
        if !is_within_reach(argument, notes) {
            continue;
        }
        tried += 1;
        if tried > MAX_ARGUMENTS {
            let reason = format!("only its first {MAX_ARGUMENTS} arguments were tried");
            subject.study.leave_open("", &reason);
            break;
        }
        let Some(record) = try_one(subject, notes, &mut object, argument)? else {
            subject
                .study
                .ask_for_value(&argument.node().path, "no value can be made up");
            continue;
        };
        let is_spoilt = !record.is_restored;
        notes.records.push(record);
        if is_spoilt && subject.can_renew() && renewals < MAX_RENEWALS {
            renewals += 1;
            deletion::discard(subject, notes, object)?;
            object = subject.make_bare()?;
        }
    }
    Ok(object)
}

/// What lies in a collection can be tried only if the collection can be changed.
fn is_within_reach(argument: &Argument<'_>, notes: &Notes<'_>) -> bool {
    let holders = argument.holder().0.into_iter();
    let mut collections = holders.filter(|it| it.model.kind.element().is_some());
    collections.all(|node| {
        let mut records = notes.records.iter();
        records.any(|it| it.argument.node().path == node.path && it.has_changed())
    })
}

fn try_one<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    object: &mut Object,
    argument: &Argument<'a>,
) -> Outcome<Option<Record<'a>>> {
    let Some(room) = argument.with_room(&object.first_config, &subject.bodies, subject.sampler())
    else {
        return Ok(None);
    };
    let shown = argument.get(&object.shown.object).clone();
    let values = values::of(subject, argument, argument.get(&room), &shown)?;
    let mut record = Record::new(argument.clone(), values);
    if record.values.is_empty() {
        return Ok(None);
    }
    if writes::can_update(subject, argument) {
        record.updates = writes::try_values(subject, notes, object, &record, &room)?;
    }
    if !record.has_changed()
        && let Some(updates) = calls::try_other(subject, notes, object, &record, &room)?
    {
        record.updates = updates;
    }
    if record.has_changed() {
        synonyms::by_update(subject, object, argument, &room)?;
        collections::examine(subject, object, &record, &room)?;
    }
    if record.updates.is_empty() {
        object.config = object.first_config.clone();
    } else {
        clearing::restore(subject, notes, object, &mut record, &room)?;
    }
    Ok(Some(record))
}
