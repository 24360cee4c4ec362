//! Whether a list keeps its order, and which keys the server adds to a map.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Kind;

use super::notes::Record;
use super::writes;
use crate::learn::engine::Outcome;
use crate::learn::reading::{is_literal, shows};
use crate::learn::subject::{Object, Subject};

/// How long a controller is given to add its keys after a write.
const LATE_KEYS: Duration = Duration::from_secs(1);

pub fn examine(
    subject: &mut Subject<'_, '_>,
    object: &mut Object,
    record: &Record<'_>,
    room: &Json,
) -> Outcome<()> {
    let model = &record.argument.node().model;
    match &model.kind {
        // The engine lets an order count for as long as the server keeps it, unless it is told to always.
        Kind::List(_) if model.ordered => find_order(subject, object, record, room),
        Kind::Map(it) if it.is_scalar() && !record.argument.is_in_collection() => {
            find_keys(subject, object, record, room)
        }
        _ => Ok(()),
    }
}

fn find_order(
    subject: &mut Subject<'_, '_>,
    object: &mut Object,
    record: &Record<'_>,
    room: &Json,
) -> Outcome<()> {
    let argument = &record.argument;
    let [a, b, ..] = Vec::from_iter(record.taken().map(|it| &it[0]))[..] else {
        return Ok(());
    };
    for (first, second) in [(a, b), (b, a)] {
        // From a list of one, so that an order which stays is not that of the write before.
        for value in [json!([first]), json!([first, second])] {
            let config = argument.set(room, value).unwrap_or_default();
            if writes::write(subject, object, argument, &config, &json!({}))?.is_err() {
                return Ok(());
            }
        }
        let shown = argument
            .get(&object.shown.object)
            .as_array()
            .into_iter()
            .flatten();
        let [first, second] =
            [first, second].map(|it| shown.clone().position(|shown| shows(it, shown)));
        if second.is_some() && second < first {
            let evidence = "Reads show its elements in another order than was written.";
            subject.learn(&argument.0, "ordered", false.into(), evidence);
            break;
        }
    }
    Ok(())
}

fn find_keys(
    subject: &mut Subject<'_, '_>,
    object: &mut Object,
    record: &Record<'_>,
    room: &Json,
) -> Outcome<()> {
    let (argument, mut common) = (&record.argument, None::<BTreeSet<String>>);
    for value in Vec::from_iter(record.taken()).into_iter().rev() {
        let config = argument.set(room, value.clone()).unwrap_or_default();
        if object.config != config
            && writes::write(subject, object, argument, &config, &json!({}))?.is_err()
        {
            return Ok(());
        }
        subject.lab.engine.pause(LATE_KEYS)?;
        subject.look(object)?;
        let shown = argument
            .get(&object.shown.object)
            .as_object()
            .into_iter()
            .flatten();
        let added = shown.filter(|(key, _)| value.get(key).is_none() && is_literal(&json!(key)));
        let added = added.map(|it| it.0.clone());
        let added = BTreeSet::from_iter(
            added.filter(|it| common.as_ref().is_none_or(|all| all.contains(it))),
        );
        if common.insert(added).is_empty() {
            return Ok(());
        }
    }
    let stated = BTreeSet::from_iter(argument.node().model.server_keys.iter().cloned());
    if let Some(added) = common.filter(|it| !it.is_subset(&stated)) {
        let evidence = "The server adds these to whatever keys are written.";
        subject.learn(
            &argument.0,
            "server_keys",
            json!(&added | &stated),
            evidence,
        );
    }
    Ok(())
}
