//! Whether reads show an argument, mask it, or have it in another place.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Kind;

use super::notes::{Notes, Record};
use crate::acceptance::compare::place_of;
use crate::learn::reading::{Effect, is_literal, is_made_up};
use crate::learn::subject::Subject;

pub fn conclude(subject: &mut Subject<'_, '_>, notes: &Notes<'_>) {
    for record in notes.records.iter().filter(|it| !it.argument.is_secret()) {
        let (about, model) = (&record.argument.0, &record.argument.node().model);
        let any = |effect: Effect| record.attempts().any(|it| it.effect == effect);
        if any(Effect::Taken) {
            for it in record
                .argument
                .and_holders()
                .filter(|it| it.node().model.unreturned)
            {
                let evidence = "Reads show the value that was written.";
                subject.learn(&it.0, "unreturned", false.into(), evidence);
            }
        } else if any(Effect::Masked) && model.kind == Kind::String {
            let evidence = "Reads show a mask or a hash in its place.";
            subject.learn(about, "sensitive", true.into(), evidence);
            subject.learn(about, "write_only", true.into(), evidence);
        } else if any(Effect::Respelled) || !any(Effect::Unseen) {
        } else if let Some(pointer) = other_place(record) {
            let evidence = "Reads show each value that was written, there.";
            subject.learn(about, "read_field", pointer.into(), evidence);
            if model.unreturned {
                subject.learn(about, "unreturned", false.into(), evidence);
            }
        } else if is_never_there(subject, record) {
            let evidence = "No read had its field, after an update or a create that set it.";
            subject.learn(about, "unreturned", true.into(), evidence);
        } else if !about.iter().any(|it| it.model.unreturned) {
            let reason = "the server took each write, and no read showed the value";
            subject
                .study
                .leave_open(&record.argument.node().path, reason);
        }
    }
}

/// The field that had each of its made-up texts, if there were two.
fn other_place(record: &Record<'_>) -> Option<String> {
    let unseen = Vec::from_iter(record.attempts().filter(|it| it.effect == Effect::Unseen));
    let place =
        |value: &Json, payload| place_of(value.as_str().filter(|it| is_made_up(it))?, payload);
    let pointer = place(&unseen.first()?.value, &unseen[0].payload)?;
    let is_always_there = unseen
        .iter()
        .all(|it| it.payload.pointer(&pointer) == Some(&it.value));
    let is_telling =
        unseen.iter().any(|it| it.value != unseen[0].value) && is_literal(&json!(pointer));
    (record.argument.is_top() && is_always_there && is_telling).then_some(pointer)
}

/// A field that shows only beside some other argument would have been seen in one of the objects.
fn is_never_there(subject: &Subject<'_, '_>, record: &Record<'_>) -> bool {
    let argument = &record.argument;
    let was_created = record.creates.iter().any(|it| it.effect == Effect::Unseen);
    let samples = subject.samples.iter().map(|it| &it.first_shown.payload);
    let mut payloads = record.attempts().map(|it| &it.payload).chain(samples);
    let is_holder_shown = record
        .creates
        .iter()
        .any(|it| argument.holder().is_in(&it.payload));
    let is_known = argument.0.iter().any(|it| it.model.unreturned);
    let has_own_read =
        (subject.resource.reads.iter()).any(|it| it.root.child(argument.top().name()).is_some());
    was_created
        && is_holder_shown
        && !is_known
        && !has_own_read
        && !payloads.any(|it| argument.is_in(it))
}
