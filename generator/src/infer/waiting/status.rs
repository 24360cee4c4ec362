//! An object's own status, where it has states that pass by themselves.

use indexmap::IndexSet;
use tfgen_runtime::rest::model::Status;
use tfgen_runtime::rest::vocabulary::FAILED;

use crate::infer::payload::Payload;
use crate::infer::shape::{Field, Shapes};
use crate::infer::vocabulary::{
    AT_REST, CONFIRMED, IN_SERVICE, READY, REFUSED, STATUS_NAMES, SUCCEEDED, TRANSITIONAL, WAITING,
};
use crate::words::{among, has_word, last_word, snake};

/// The status to wait on. `is_slow` says that create answers 202 and gives no operation to
/// poll.
pub fn status(
    shapes: &Shapes,
    read: &Payload,
    written: &[&Field],
    is_slow: bool,
) -> Option<Status> {
    let holders = read
        .fields
        .iter()
        .filter(|it| among(&it.name, "status properties"));
    let nested = holders.flat_map(|holder| shapes.all_inside(holder));
    let fields = read.fields.iter().cloned().chain(nested);
    fields
        .filter(|field| among(&field.name, STATUS_NAMES) || field.name.ends_with("_state"))
        .find_map(|field| status_in(shapes, &field, written, is_slow))
}

fn status_in(shapes: &Shapes, field: &Field, written: &[&Field], is_slow: bool) -> Option<Status> {
    let states: Vec<_> = shapes.flat_of(field).choices().collect();
    let has = |words| !states_with(&states, words).is_empty();
    let is_transitional = has(TRANSITIONAL);
    // A status that users write is theirs, unless it only shares a schema and shows work.
    let makes_it_chosen = |other: &&Field| {
        other.name == field.name
            && !shapes.of(other).read_only
            && (other.source != field.source || !is_transitional)
    };
    if !has(READY) || written.iter().any(makes_it_chosen) {
        return None;
    }
    let mut status = Status::new(&field.field);
    status.failed = states_with(&states, FAILED.0);
    status.failed.extend(states_with(&states, REFUSED));
    status.pending = states_with(&states, TRANSITIONAL);
    // Beside `succeeded`, `running` is the work and not its result.
    let can_end = has(SUCCEEDED) && !status.failed.is_empty();
    let is_running = |state: &&String| among(last_word(&snake(state)), "running started");
    let running = Vec::from_iter(states.iter().filter(is_running).cloned());
    let is_a_job = can_end && !has(AT_REST) && !running.is_empty();
    status
        .pending
        .extend(running.into_iter().filter(|_| is_a_job));
    let is_waiting = |state: &String| {
        let state = snake(state);
        among(state.trim_start_matches("in_"), WAITING)
    };
    let may_wait = (has(SUCCEEDED) || has(CONFIRMED))
        && !status.failed.is_empty()
        && states
            .iter()
            .any(|it| is_waiting(it) || has_word(&snake(it), "pending"));
    // `pending` beside `initializing` may well be a wait for the user, unless the work can also
    // fail.
    let is_work = is_transitional || is_a_job || (states.len() <= 5 && has(IN_SERVICE));
    if is_slow || (is_work && !status.failed.is_empty()) {
        status.pending.extend(states.into_iter().filter(is_waiting));
    }
    let pending: IndexSet<_> = status.pending.drain(..).collect();
    (status.pending).extend(pending.into_iter().filter(|it| !status.failed.contains(it)));
    // With nothing that is sure to pass, the engine watches it for a while.
    (!status.pending.is_empty() || may_wait).then_some(status)
}

/// The states that have one of these words.
pub(super) fn states_with(states: &[String], words: &str) -> Vec<String> {
    let has_one = |state: &&String| has_word(&snake(state), words);
    states.iter().filter(has_one).cloned().collect()
}
