//! Slow work: an operation to poll, or a status field on the object itself.

use tfgen_runtime::rest::model::{Poll, Status};

use super::attribute::traits::text;
use super::call::{is_generic, path_parameters};
use super::context::Context;
use super::payload::{Payload, parameter_field};
use super::shape::{Field, Form};
use crate::spec::{self, Method, Operation};
use crate::words::{among, has_word, last_word, snake};

const STATUS_NAMES: &str =
    "status state phase provisioning_state provisioning_status lifecycle_state";
/// States that an object leaves by itself.
const TRANSITIONAL: &str = "creating provisioning initializing initialising starting updating building rebuilding deploying \
    allocating configuring resizing migrating modifying upgrading scaling installing booting preparing reconciling";
/// States that may instead wait for a person, as an invitation's or an order's do.
const WAITING: &str = "pending queued enqueued processing progress accepted new scheduled waiting";
/// The states of an operation that is not over.
const UNDER_WAY: &str = "pending queued accepted started running processing in_progress inprogress";
const READY: &str = "ready available running active succeeded success successful provisioned online done completed complete \
    finished created healthy ok";
const FAILED: &str = "failed failure error errored faulted timeout canceled cancelled aborted";

/// An operation that reports on slow work.
pub struct Job<'a> {
    operation: &'a Operation,
    payload: Payload<'a>,
    noun: String,
    status: Status,
}

pub fn jobs<'a>(context: &Context<'a>) -> Vec<Job<'a>> {
    let job = |route: &super::route::Route<'a>| {
        let noun = route.noun();
        let is_job = route.is_item()
            && among(
                last_word(&noun),
                "operation task job action request status execution activity",
            );
        let operation = route
            .get(Method::Get)
            .filter(|_| is_job && !route.has(Method::Put) && !route.has(Method::Patch))?;
        let payload = context.response(operation, &noun, &[]);
        let status = job_status(context, &payload, &noun)?;
        Some(Job {
            operation,
            payload,
            noun,
            status,
        })
    };
    context.routes.iter().filter_map(job).collect()
}

fn values(context: &Context, field: &Field) -> Vec<String> {
    context
        .shapes
        .flat(&field.source)
        .values
        .iter()
        .filter_map(|value| text(value))
        .collect()
}

fn those(values: &[String], lists: &[&str]) -> Vec<String> {
    values
        .iter()
        .filter(|value| lists.iter().any(|list| has_word(&snake(value), list)))
        .cloned()
        .collect()
}

fn job_status(context: &Context, payload: &Payload, noun: &str) -> Option<Status> {
    if let Some(done) = payload
        .field("done")
        .filter(|done| context.shapes.of(done).form == Form::Bool)
    {
        return Some(Status::new(&done.field).ready(&["true"]));
    }
    let field = payload
        .fields
        .iter()
        .find(|field| among(&field.name, STATUS_NAMES))?;
    let values = values(context, field);
    let mut status = Status::new(&field.field);
    if values.is_empty() && context.shapes.of(field).form == Form::String {
        // With no enum, only the plainest nouns and the usual values count, and only after a 202.
        let words = |list: &str| list.split_whitespace().map(str::to_owned).collect();
        (status.pending, status.failed) = (words(UNDER_WAY), words(FAILED));
        return among(last_word(noun), "operation task job").then_some(status);
    }
    status.failed = those(&values, &[FAILED]);
    status.ready = those(
        &values,
        &["succeeded success successful done completed complete finished ok"],
    );
    status.ready.retain(|value| !status.failed.contains(value));
    (!status.ready.is_empty() && values.len() > status.ready.len() + status.failed.len())
        .then_some(status)
}

/// What a write starts.
pub struct Started {
    pub poll: Poll,
    /// The answer is the operation, not the object.
    pub is_whole_answer: bool,
    /// Where the answer refers to the object, as an object with an `id`.
    pub reference: Option<String>,
}

impl<'a> Context<'a> {
    /// The operation that a write starts. `attribute` names the type's attribute for another parameter of its path.
    pub fn started(
        &self,
        write: &'a Operation,
        attribute: &dyn Fn(&str) -> Option<String>,
    ) -> Option<Started> {
        let whole = self.payload(
            String::new(),
            self.answer(write).filter(|_| !self.jobs.is_empty())?,
        );
        let inner = whole
            .fields
            .iter()
            .filter(|field| among(&field.name, "data result operation task job action"));
        let inner =
            inner.map(|field| self.payload(field.pointer(), self.shapes.flat(&field.source)));
        let answers: Vec<_> = [whole.clone()].into_iter().chain(inner).collect();
        let (route, is_accepted) = (self.routes.of(write), is_accepted(write));
        let candidates = self
            .jobs
            .iter()
            .filter(|job| job.noun != route.noun() && (is_accepted || !job.status.ready.is_empty()))
            .filter_map(|job| {
                let mut parameters = path_parameters(job.operation);
                let key = parameters.pop()?;
                let own = parameter_field(key).name;
                let (answer, id) = answers.iter().find_map(|answer| {
                    let named = [own.to_string(), format!("{}_id", job.noun)]
                        .into_iter()
                        .filter(|name| !is_generic(name));
                    let by_name = named
                        .filter_map(|name| answer.field(&name))
                        .next()
                        .filter(|_| is_accepted || answer.fields.len() <= 6);
                    let is_job = answer.is_like(&job.payload)
                        || answer.pointer.strip_prefix('/') == Some(&job.noun);
                    let by_kind = || {
                        [&*own, "id", "uid", "uuid", "name"]
                            .into_iter()
                            .find_map(|name| answer.field(name))
                            .filter(|_| is_job)
                    };
                    Some((answer, by_name.or_else(by_kind)?))
                })?;
                let mut call = self.call(job.operation).unwrap(&job.payload.pointer);
                for parameter in parameters {
                    self.bind(&mut call, parameter, &attribute(&parameter.name)?);
                }
                let mut poll = Poll::new(call, job.status.clone())
                    .from(&key.name, &format!("{}{}", answer.pointer, id.pointer()));
                poll.id = self.target(&job.payload, &route.noun());
                let reference = self
                    .target(answer, &route.noun())
                    .and_then(|id| Some(format!("{}{}", answer.pointer, id.strip_suffix("/id")?)));
                let is_whole_answer = answer.pointer.is_empty()
                    || whole
                        .fields
                        .iter()
                        .filter(|field| self.shapes.flat(&field.source).is_record())
                        .count()
                        == 1;
                // An operation under the same collection is preferred, then the one with the shortest path.
                let shared = self
                    .routes
                    .of(job.operation)
                    .segments
                    .iter()
                    .zip(&route.segments)
                    .take_while(|(a, b)| a == b)
                    .count();
                let length = self.routes.of(job.operation).segments.len();
                Some((
                    (job.operation.deprecated, length - shared, length),
                    Started {
                        poll,
                        is_whole_answer,
                        reference,
                    },
                ))
            });
        candidates
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, started)| started)
    }

    /// Where an operation names the object that it works on.
    fn target(&self, job: &Payload<'a>, noun: &str) -> Option<String> {
        let holders = [
            "reference",
            "resource",
            "target",
            "result",
            "response",
            "entity",
            "object",
            noun,
        ];
        holders.iter().find_map(|holder| {
            let nested = || {
                let outer = job.field(holder)?;
                Some(
                    self.shapes
                        .flat(&outer.source)
                        .field("id")?
                        .under(&outer.pointer())
                        .pointer(),
                )
            };
            job.field(&format!("{holder}_id"))
                .map(Field::pointer)
                .or_else(nested)
        })
    }

    /// The object's own status, if it has states that pass by themselves.
    pub fn status(
        &self,
        read: &Payload<'a>,
        written: &[Field],
        is_accepted: bool,
    ) -> Option<Status> {
        let nested = read
            .fields
            .iter()
            .filter(|field| among(&field.name, "status properties"))
            .flat_map(|outer| {
                let inner = self.shapes.flat(&outer.source);
                inner
                    .fields
                    .iter()
                    .map(|field| field.under(&outer.pointer()))
                    .collect::<Vec<_>>()
            });
        let is_chosen = |field: &Field| {
            written.iter().any(|other| {
                other.name == field.name
                    && other.source != field.source
                    && !self.shapes.of(other).read_only
            })
        };
        let fields = read.fields.iter().cloned().chain(nested);
        fields
            .filter(|field| among(&field.name, STATUS_NAMES) || field.name.ends_with("_state"))
            .find_map(|field| {
                let is_writable = written
                    .iter()
                    .any(|other| other.name == field.name && !self.shapes.of(other).read_only);
                let values = values(self, &field);
                let mut status = Status::new(&field.field);
                status.failed = those(&values, &["failed failure error errored faulted"]);
                let is_work = is_accepted
                    || (!status.failed.is_empty()
                        && values.len() <= 5
                        && !those(&values, &["ready available provisioned running active"])
                            .is_empty());
                let is_transitional = !those(&values, &[TRANSITIONAL]).is_empty();
                let waiting = values
                    .iter()
                    .filter(|value| among(snake(value).trim_start_matches("in_"), WAITING));
                status.pending = those(&values, &[TRANSITIONAL]);
                // `pending` beside `initializing` may well be a wait for the user, unless the work can also fail.
                status.pending.extend(
                    waiting
                        .filter(|_| is_work || (is_transitional && !status.failed.is_empty()))
                        .cloned(),
                );
                status
                    .pending
                    .retain(|value| !status.failed.contains(value));
                let can_end = !those(&values, &[READY]).is_empty();
                (can_end
                    && !status.pending.is_empty()
                    && !is_chosen(&field)
                    && (is_transitional || !is_writable))
                    .then_some(status)
            })
    }
}

pub fn is_accepted(operation: &Operation) -> bool {
    operation
        .responses
        .iter()
        .any(|response| response.status == spec::Status::Code(202))
}
