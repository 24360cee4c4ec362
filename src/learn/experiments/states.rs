//! Whether an argument that seems unable to change is only held by the state that its object is in.

use serde_json::{Value as Json, json};
use tfgen_generator::words::{Prose, snake};
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::{Node, Phase};

use super::notes::{Notes, Record};
use super::values;
use crate::acceptance::advice::is_named_in;
use crate::learn::argument::Argument;
use crate::learn::reading::{Effect, reads_alike};
use crate::learn::subject::{Object, Subject};
use crate::learn::verbs;

/// How many other states are tried.
const MAX_STATES: usize = 12;

/// The other values of the object's flags and choices, such as `power: off`. Those that a refusal names
/// come first.
pub fn within_reach<'a>(notes: &Notes<'a>, object: &Object) -> Vec<(Argument<'a>, Json)> {
    let is_switch = |it: &&Record<'_>| {
        let node = it.argument.node();
        node.model.kind == Kind::Bool || !values::choices(node).is_empty()
    };
    let mut states = Vec::new();
    for record in notes.pliable().filter(is_switch) {
        let now = record.argument.get(&object.first_shown.object);
        let mut others = values::choices(record.argument.node());
        others.extend(others.is_empty().then(|| json!(*now != true)));
        others.retain(|it| !reads_alike(it, now));
        states.extend(others.into_iter().map(|it| (record.argument.clone(), it)));
    }
    let refusals = || notes.records.iter().filter_map(refusal);
    states.sort_by_key(|(argument, _)| !refusals().any(|it| is_named_in(argument.node(), it)));
    states.truncate(MAX_STATES);
    states
}

/// Why a refusal may be about a state that no experiment can bring about, if it may.
pub fn out_of_reach(
    subject: &Subject<'_, '_>,
    notes: &Notes<'_>,
    record: &Record<'_>,
    object: &Object,
) -> Option<String> {
    let (error, status) = (refusal(record)?, object.shown.status.as_ref());
    // What comes before the colon is the provider's own summary.
    let said = Prose::new(error.split_once(": ")?.1);
    let is_status = |node: &&Node| status.is_some_and(|it| it.0 == node.read.pointer());
    let described = subject
        .resource
        .root
        .declared()
        .filter(is_status)
        .flat_map(|it| &it.model.values);
    // Any refusal may say `failed` or `error`.
    let described = described.filter(|it| Phase::guess(it) != Some(Phase::Failed));
    let mut statuses = status.map(|it| &it.1).into_iter().chain(described);
    let named_status = statuses.find(|it| said.says(&snake(it).replace('_', " ")));

    let verbs = Vec::from_iter(
        verbs::of(subject)
            .into_iter()
            .filter(|it| it.is_bare)
            .map(|it| it.words),
    );
    let is_said = |verb: &&String| {
        verb.split('_')
            .all(|part| said.words().any(|it| it.starts_with(part)))
    };
    let is_named_flag = |it: &&Record<'_>| {
        let node = it.argument.node();
        node.model.kind == Kind::Bool
            && !it.is_pliable()
            && refusal(it) != Some(error)
            && is_named_in(node, error)
    };
    let flag = notes
        .records
        .iter()
        .find(is_named_flag)
        .map(|it| &it.argument.node().path);
    if let Some(word) = named_status.or(verbs.iter().find(is_said)).or(flag) {
        return Some(format!("the refusal speaks of `{word}`"));
    }
    // HTTP has that status for a conflict with the state of the object.
    let is_conflict = record.fixity.as_ref()?.status == Some(409);
    (is_conflict && status.is_some() && verbs.len() > 1).then(|| "the refusal is a conflict".into())
}

fn refusal<'r>(record: &'r Record<'_>) -> Option<&'r str> {
    match &record.fixity.as_ref()?.effect {
        Effect::Refused(error) => Some(error),
        _ => None,
    }
}
