//! Through which call an argument changes, if not through the one that the provider has for it.

use serde_json::{Value as Json, json};
use tfgen_generator::catalog::operations_of;
use tfgen_generator::config::Written;
use tfgen_runtime::rest::model::Change;
use tfgen_runtime::rest::resolved::Effect as WriteEffect;

use super::notes::{Attempt, Notes, OtherCall, Record};
use super::writes;
use crate::learn::argument::Argument;
use crate::learn::engine::Outcome;
use crate::learn::reading::Effect;
use crate::learn::subject::{Object, Subject};

/// Tries an argument's values again by another call, and keeps that if it works. Returns what it did then.
pub fn try_other<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    object: &mut Object,
    record: &Record<'a>,
    room: &Json,
) -> Outcome<Option<Vec<Attempt>>> {
    let argument = &record.argument;
    let spare = || spare(subject, argument).filter(|it| subject.lab.spare_calls.may_be_called(it));
    let other = match behind_update(subject, argument) {
        _ if writes::is_forbidden(subject, argument) || is_known(notes, argument) => None,
        Some(change) => Some(("the update".to_owned(), change)),
        None => spare().map(|it| (format!("`{}`", operations_of(&it).join("` and `")), it)),
    };
    let Some((call, change)) = other else {
        return Ok(None);
    };
    let before = subject.model().clone();
    subject.assume(&json!({"changes": [change.written()]}))?;
    // The server does not hold what it has ignored.
    object.config = object.first_config.clone();
    let updates = writes::try_values(subject, notes, object, record, room)?;
    if !updates.iter().any(|it| it.effect == Effect::Taken) {
        subject.go_by(before);
        return Ok(None);
    }
    let evidence = format!("`{}` changed only through {call}.", argument.top().name());
    notes.other_calls.push(OtherCall { change, evidence });
    Ok(Some(updates))
}

/// Whether another call has been found for it.
pub fn is_known(notes: &Notes<'_>, argument: &Argument<'_>) -> bool {
    let mut names = notes
        .other_calls
        .iter()
        .flat_map(|it| &it.change.attributes);
    names.any(|it| it == argument.top().name())
}

/// For an argument that no update changes, takes the action that the description offers for that, as
/// inference does for one that only the create has. It is never tried, but if it is wrong an apply fails,
/// where a wrong `replace` destroys. An action that takes an object may well not take this part of it.
pub fn take_action(subject: &Subject<'_, '_>, notes: &mut Notes<'_>, argument: &Argument<'_>) {
    let action = spare(subject, argument).filter(|it| !subject.lab.spare_calls.may_be_called(it));
    if let Some(change) = action.filter(|_| argument.is_top() && !is_known(notes, argument)) {
        let name = argument.top().name();
        let evidence =
            format!("No update changed `{name}`. Its call is an action, and was not tried.");
        notes.other_calls.push(OtherCall { change, evidence });
    }
}

/// Its own entry, with the update going first.
fn behind_update(subject: &Subject<'_, '_>, argument: &Argument<'_>) -> Option<Change> {
    let mut all = subject.model().changes.iter();
    let own = all.find(|it| it.attributes.iter().any(|it| it == argument.top().name()))?;
    let can_go_first = subject.resource.update.is_some() && writes::can_update(subject, argument);
    (can_go_first && !own.fallback).then(|| own.clone().fallback())
}

/// The update goes on sending an argument if it writes the whole object, or may change another part of it.
fn spare(subject: &Subject<'_, '_>, argument: &Argument<'_>) -> Option<Change> {
    let (resource, top) = (subject.resource, argument.top());
    let mut change = subject
        .lab
        .spare_calls
        .entry_for(&resource.name, top.name())?;
    let is_whole = resource
        .update
        .as_ref()
        .is_some_and(|it| it.effect == WriteEffect::Whole);
    change.fallback = !top.model.replace && (is_whole || !argument.is_top());
    (resource.change_of(top).is_none() && !top.identity).then_some(change)
}

pub fn conclude(subject: &mut Subject<'_, '_>, notes: &Notes<'_>) {
    let all = &notes.other_calls;
    if !all.is_empty() {
        let evidence = Vec::from_iter(all.iter().map(|it| &*it.evidence)).join(" ");
        let changes = all.iter().map(|it| it.change.written());
        subject.learn(&[], "changes", changes.collect(), &evidence);
    }
}
