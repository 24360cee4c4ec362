//! Which arguments cannot change, and which can though the description has no update for them.

use serde_json::{Value as Json, json};
use tfgen_generator::catalog::outline_of;
use tfgen_generator::words::{singular, snake};
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::{Effect as WriteEffect, Node, Phase};

use super::calls;
use super::notes::{Fixity, Notes, Record};
use crate::acceptance::arguments::Risk;
use crate::learn::argument::Argument;
use crate::learn::engine::Outcome;
use crate::learn::reading::{Effect, is_made_up};
use crate::learn::subject::Subject;
use crate::values::field_name;

/// Keeps those that cannot change out of further updates.
pub fn assume(subject: &mut Subject<'_, '_>, notes: &Notes<'_>) -> Outcome<()> {
    for record in notes.records.iter().filter(|it| !it.has_changed()) {
        if let Some(fixity) = proven(subject, notes, record) {
            let field = fixity
                .can_be_repeated
                .then(|| update_field(record.argument.node()));
            subject.assume(
                &record
                    .argument
                    .entry(json!({"replace": true, "update_field": field})),
            )?;
        }
    }
    Ok(())
}

pub fn conclude(subject: &mut Subject<'_, '_>, notes: &mut Notes<'_>) {
    let is_fixed = |it: &&Record<'_>| !it.has_changed() && proven(subject, notes, it).is_some();
    let fixed = notes.records.iter().filter(is_fixed);
    for argument in Vec::from_iter(fixed.map(|it| it.argument.clone())) {
        calls::take_action(subject, notes, &argument);
    }
    for record in &notes.records {
        let argument = &record.argument;
        match proven(subject, notes, record) {
            _ if calls::is_known(notes, argument) => {}
            Some(_) if record.has_changed() => {
                let evidence = "An update took its first value and no other, though creates did.";
                subject.learn(&argument.0, "set_once", true.into(), evidence);
            }
            Some(fixity) => learn_fixed(subject, &blamed(notes, record, fixity), fixity),
            None if argument.replaces() => unlock(subject, notes, record),
            None if record.has_changed() => {}
            None => explain(subject, record),
        }
    }
}

/// The finding, unless every update may have failed for some other reason. A call of its own exists to
/// change an argument, so if that refuses, the object is just not in a state for it. Nor may one be that
/// never became ready.
fn proven<'r>(
    subject: &Subject<'_, '_>,
    notes: &Notes<'_>,
    record: &'r Record<'_>,
) -> Option<&'r Fixity> {
    let is_updated = |it: &Record<'_>| !subject.has_own_call(it.argument.top());
    let has_control = notes
        .records
        .iter()
        .any(|it| it.has_changed() && is_updated(it));
    let is_unready =
        (subject.statuses.resting.iter()).any(|it| Phase::guess(it) != Some(Phase::Ready));
    let is_telling = is_updated(record) && !is_unready && !may_name_an_object(subject, record);
    let fixity = record.fixity.as_ref().filter(|_| is_telling)?;
    (has_control || (fixity.effect != Effect::Ignored && fixity.can_be_repeated)).then_some(fixity)
}

/// A create may make what a value names, such as a repository's first branch, where an update needs it to
/// be there. That holds for any value if such things lie under the object, and else for a made-up one.
fn may_name_an_object(subject: &Subject<'_, '_>, record: &Record<'_>) -> bool {
    let node = record.argument.node();
    let own = format!("{}/", outline_of(&subject.resource.read.model.path));
    let is_part = |path: &String| {
        let outline = outline_of(path);
        let noun = outline
            .strip_prefix(&own)
            .and_then(|it| it.split_once("/{"));
        noun.is_some_and(|(noun, _)| field_name(node).ends_with(&singular(&snake(noun))))
    };
    let descriptions = subject.lab.scope.resolved.descriptions.iter();
    let mut paths = descriptions
        .flat_map(|it| &it.api.operations)
        .map(|it| &it.path);
    let is_invented = record
        .creates
        .iter()
        .any(|it| is_made_up(&it.value.to_string()));
    (node.model.kind == Kind::String && paths.any(is_part))
        || (is_invented && subject.sampler().others.risk(node) == Risk::UnlessUnique)
}

/// The argument, or the object that it lies in if the refusal gives the path to just that.
fn blamed<'a>(notes: &Notes<'a>, record: &Record<'a>, fixity: &Fixity) -> Argument<'a> {
    let (argument, holder) = (&record.argument, record.argument.holder());
    let Effect::Refused(error) = &fixity.effect else {
        return argument.clone();
    };
    let keys = holder.0.iter().flat_map(|it| it.update.keys());
    let path = Vec::from_iter(keys.map(String::as_str)).join(".");
    let mut quoted = error.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
    let is_quoted = path.contains('.') && quoted.any(|it| it == path);
    match is_quoted && !inside(notes, &holder).any(Record::has_changed) {
        true => holder,
        false => argument.clone(),
    }
}

fn inside<'n, 'a>(
    notes: &'n Notes<'a>,
    holder: &'n Argument<'a>,
) -> impl Iterator<Item = &'n Record<'a>> {
    let is_holder = |node: &&Node| node.path == holder.node().path;
    notes
        .records
        .iter()
        .filter(move |it| it.argument.0.iter().any(is_holder))
}

fn learn_fixed(subject: &mut Subject<'_, '_>, argument: &Argument<'_>, fixity: &Fixity) {
    let how = if fixity.effect == Effect::Ignored {
        "ignored"
    } else {
        "refused"
    };
    let evidence =
        format!("Updates {how} a change in both directions, and a create took the value.");
    subject.learn(&argument.0, "replace", true.into(), &evidence);
    let update = subject.writer.resource().update.as_ref();
    let is_whole = update.is_some_and(|it| it.effect == WriteEffect::Whole);
    let node = argument.node();
    if is_whole && fixity.can_be_repeated && node.model.update_field.is_none() {
        let evidence = "The update writes the whole object, and takes the value that this has.";
        subject.learn(&argument.0, "update_field", update_field(node), evidence);
    }
}

fn update_field(node: &Node) -> Json {
    let model = &node.model;
    json!(
        model
            .update_field
            .as_ref()
            .or(model.field.as_ref())
            .unwrap_or(&model.name)
    )
}

/// An object stops forcing a replacement only if all that was tried in it can change.
fn unlock(subject: &mut Subject<'_, '_>, notes: &Notes<'_>, record: &Record<'_>) {
    let is_free = |it: &Record<'_>| {
        let is_spurned = it
            .updates
            .iter()
            .any(|it| matches!(it.effect, Effect::Ignored | Effect::Unseen));
        !is_spurned && it.taken().count() + usize::from(it.is_restored) >= 2
    };
    let locked = Vec::from_iter(
        record
            .argument
            .and_holders()
            .filter(|it| it.node().model.replace),
    );
    let is_outside_collections = |it: &&Record<'_>| !it.argument.is_in_collection();
    if is_free(record)
        && inside(notes, &locked[0])
            .filter(is_outside_collections)
            .all(is_free)
    {
        for it in &locked {
            subject.learn(
                &it.0,
                "replace",
                false.into(),
                "An update changed it, twice.",
            );
        }
    }
}

/// Says why nothing is known of an argument that no update changed.
fn explain(subject: &mut Subject<'_, '_>, record: &Record<'_>) {
    let (path, study) = (&record.argument.node().path, &mut subject.study);
    let any = |test: fn(&Effect) -> bool| record.attempts().any(|it| test(&it.effect));
    let is_shown = any(|it| it.has_changed());
    let is_covered = study.unknowns.iter().any(|it| it.path == *path)
        || study
            .facts
            .iter()
            .any(|it| it.attribute.join(".") == *path && it.keys == ["synonyms"]);
    if is_covered || record.updates.is_empty() {
        return;
    }
    if is_shown {
        study.leave_open(
            path,
            "no update changed it, which may have another cause than itself",
        );
    } else if any(|it| *it == Effect::Ignored) {
        study.leave_open(
            path,
            "the server took each write, and no read showed the value",
        );
    } else if record.argument.is_in_collection() || any(|it| *it == Effect::Failed) {
        study.leave_open(
            path,
            "each update that would have changed it failed, for no known reason",
        );
    } else if !any(|it| matches!(it, Effect::Masked | Effect::Unseen)) {
        study.ask_for_value(path, "the server took no value that was tried");
    }
}
