//! Operations that report on slow work.

use tfgen_runtime::rest::model::Status;
use tfgen_runtime::rest::vocabulary::{FAILED, STOPPED};

use super::status::states_with;
use crate::infer::payload::{self, Payload};
use crate::infer::route::{Route, Routes};
use crate::infer::shape::{Form, Shapes};
use crate::infer::vocabulary::{JOB_NOUNS, PLAIN_JOB_NOUNS, STATUS_NAMES, SUCCEEDED, UNDER_WAY};
use crate::spec::{Method, Operation};
use crate::words::{among, has_word, last_word, snake};

/// The GET that reports on slow work.
pub struct Job<'a> {
    pub operation: &'a Operation,
    pub payload: Payload<'a>,
    pub noun: String,
    pub status: Status,
}

/// The items with a job's noun and a status, that cannot be changed.
pub fn jobs<'a>(shapes: &Shapes<'a>, routes: &Routes<'a>) -> Vec<Job<'a>> {
    let job_at = |route: &Route<'a>| {
        let is_writable = route.has(Method::Put) || route.has(Method::Patch);
        if !route.is_item() || is_writable || !among(last_word(&route.noun), JOB_NOUNS) {
            return None;
        }
        let operation = route.get(Method::Get)?;
        let payload = payload::response(shapes, operation, &route.noun, &[]);
        Some(Job {
            operation,
            status: job_status(shapes, &payload, &route.noun)?,
            payload,
            noun: route.noun.clone(),
        })
    };
    routes.iter().filter_map(job_at).collect()
}

fn job_status(shapes: &Shapes, payload: &Payload, noun: &str) -> Option<Status> {
    if let Some(done) = payload.field("done")
        && shapes.of(done).form == Form::Bool
    {
        return Some(Status::new(&done.field).ready(&["true"]));
    }
    let field = payload
        .fields
        .iter()
        .find(|it| among(&it.name, STATUS_NAMES))?;
    let states = Vec::from_iter(shapes.flat_of(field).choices());
    let mut status = Status::new(&field.field);
    if states.is_empty() && shapes.of(field).form == Form::String {
        // With no enum, only the plainest nouns and the usual values count, and only after a 202.
        status.pending = UNDER_WAY.split_whitespace().map(String::from).collect();
        status.failed = Vec::from_iter(FAILED.iter().chain(STOPPED.iter()).map(String::from));
        return among(last_word(noun), PLAIN_JOB_NOUNS).then_some(status);
    }
    // A state may also be one of these words in two parts, as `timed_out` is.
    let is_stopped = |state: &str| STOPPED.contains(state) || has_word(&snake(state), STOPPED.0);
    let has_failed = |state: &&String| has_word(&snake(state), FAILED.0) || is_stopped(state);
    status.failed = states.iter().filter(has_failed).cloned().collect();
    status.ready = states_with(&states, SUCCEEDED);
    status.ready.retain(|state| !status.failed.contains(state));
    let can_be_under_way = states.len() > status.ready.len() + status.failed.len();
    (!status.ready.is_empty() && can_be_under_way).then_some(status)
}
