//! Whether an argument that seems unable to change is only held by the state that its object is in.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::Phase;

use super::notes::{Notes, Record};
use super::values;
use crate::acceptance::advice::is_named_in;
use crate::learn::argument::Argument;
use crate::learn::reading::{Effect, reads_alike};
use crate::learn::subject::{Object, Subject};
use crate::words::{Prose, snake};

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

/// The word by which the refusal speaks of the object's status, or of a command that would change that.
/// No experiment can put the object into such a state, since that takes an action.
pub fn named_in_refusal(
    subject: &Subject<'_, '_>,
    record: &Record<'_>,
    object: &Object,
) -> Option<String> {
    // What comes before the colon is the provider's own summary.
    let said = Prose::new(refusal(record)?.split_once(": ")?.1);
    let status = object.shown.status.as_ref();
    let described = subject
        .resource
        .root
        .declared()
        .filter(|node| status.is_some_and(|it| it.0 == node.read.pointer()));
    let described = described.flat_map(|it| &it.model.values);
    // Any refusal may say `failed` or `error`.
    let mut statuses = status
        .map(|it| &it.1)
        .into_iter()
        .chain(described.filter(|it| Phase::guess(it) != Some(Phase::Failed)));
    let status = statuses
        .find(|it| said.says(&snake(it).replace('_', " ")))
        .cloned();
    let takes_nothing = subject
        .verbs()
        .into_iter()
        .filter(|it| it.1.body.as_ref().is_none_or(|it| !it.required));
    let is_said = |verb: &String| {
        snake(verb)
            .split('_')
            .all(|part| said.words().any(|it| it.starts_with(part)))
    };
    status.or_else(|| takes_nothing.map(|it| it.0).find(is_said))
}

fn refusal<'r>(record: &'r Record<'_>) -> Option<&'r str> {
    match &record.fixity.as_ref()?.effect {
        Effect::Refused(error) => Some(error),
        _ => None,
    }
}
