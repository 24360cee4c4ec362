//! Which outputs move on an update.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::{Value as Json, json};
use tfgen_generator::config::learned::Fact;
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::Node;

use super::notes::{Move, Notes};
use crate::acceptance::arguments::Category;
use crate::learn::argument::Argument;
use crate::learn::engine::Outcome;
use crate::learn::reading::{reads_alike, reads_alike_but_for_times, shows};
use crate::learn::subject::{Object, Subject};

/// After this, a time in whole seconds has moved on.
const CLOCK_TICK: Duration = Duration::from_millis(1100);

/// The outputs that a plan promises, at the top and in the objects that users write.
fn promised(object: &Node) -> Vec<Argument<'_>> {
    let is_promised = |it: &&Node| it.is_output() && !it.model.volatile && !it.identity;
    let mut all = Vec::from_iter(
        object
            .declared()
            .filter(is_promised)
            .map(|it| Argument(vec![it])),
    );
    for holder in object
        .arguments()
        .filter(|it| it.model.kind == Kind::Object)
    {
        all.extend(
            promised(holder)
                .into_iter()
                .map(|it| Argument([vec![holder], it.0].concat())),
        );
    }
    all
}

/// Notes what has moved between two reads, with an update of one top-level `argument` between them.
pub fn note(
    subject: &Subject<'_, '_>,
    notes: &mut Notes<'_>,
    argument: &Node,
    [before, after]: [&Json; 2],
) {
    let all = promised(&subject.resource.root);
    let moved = all
        .iter()
        .filter(|it| !reads_alike_but_for_times(it.get(before), it.get(after)));
    let outputs = BTreeSet::from_iter(moved.map(|it| it.node().path.clone()));
    let mut planned = before.clone();
    planned[argument.name()] = after[argument.name()].clone();
    let unforeseen = outputs
        .iter()
        .filter(|it| !subject.writer.foresees([before, &planned], it));
    notes.moves.push(Move {
        argument: argument.name().to_owned(),
        unforeseen: unforeseen.cloned().collect(),
        outputs,
    });
}

/// Times get an update of their own, a second after the last write, since others move them only by chance.
pub fn find_stamps(
    subject: &mut Subject<'_, '_>,
    notes: &Notes<'_>,
    object: &mut Object,
) -> Outcome<()> {
    let (all, before) = (
        promised(&subject.resource.root),
        object.shown.object.clone(),
    );
    // Prose is the least likely to move a time of its own, such as that of publishing.
    let mut records = Vec::from_iter(notes.records.iter().filter(|it| it.is_pliable()));
    records.sort_by_key(|it| Category::of(it.argument.node()));
    let change = records.iter().find_map(|record| {
        let value = record
            .taken()
            .find(|it| !shows(it, record.argument.get(&before)))?;
        record.argument.set(&object.config, value.clone())
    });
    let Some(config) = change.filter(|_| !all.is_empty()) else {
        return Ok(());
    };
    subject.lab.engine.pause(CLOCK_TICK)?;
    if subject
        .write(object, &config, &subject.writer.clone())?
        .is_err()
    {
        return Ok(());
    }
    for output in all {
        let [was, now] = [&before, &object.shown.object].map(|it| output.get(it));
        if !reads_alike(was, now) && reads_alike_but_for_times(was, now) {
            subject.learn(
                &output.0,
                "volatile",
                true.into(),
                "An update moved the time in it.",
            );
        }
    }
    let first = object.first_config.clone();
    subject
        .write(object, &first, &subject.writer.clone())
        .map(drop)
}

/// An output that is unknown in every plan replaces whatever refers to it, so one that follows only some
/// arguments is tied to those.
pub fn conclude(subject: &mut Subject<'_, '_>, notes: &Notes<'_>) {
    for output in promised(&subject.resource.root) {
        let path = &output.node().path;
        let arguments = BTreeSet::from_iter(notes.moves.iter().map(|it| &it.argument));
        let is_followed = |name: &&&String| {
            let its = notes.moves.iter().filter(|it| it.argument == ***name);
            its.filter(|it| it.unforeseen.contains(path)).count() >= 2
        };
        let followed = Vec::from_iter(arguments.iter().filter(is_followed));
        let is_volatile = |it: &Fact| it.attribute.join(".") == *path;
        if followed.is_empty() || subject.study.facts.iter().any(is_volatile) {
            continue;
        }
        if notes.moves.iter().all(|it| it.outputs.contains(path)) {
            subject.learn(
                &output.0,
                "volatile",
                true.into(),
                "Every update changed it.",
            );
        } else if output.is_top() {
            let stated = output.node().model.follows.iter();
            let all = BTreeSet::from_iter(followed.into_iter().copied().chain(stated));
            subject.learn(
                &output.0,
                "follows",
                json!(all),
                "It changed with these, and not with every update.",
            );
        } else {
            subject.learn(
                &output.0,
                "volatile",
                true.into(),
                "Updates of other arguments changed it.",
            );
        }
    }
}
