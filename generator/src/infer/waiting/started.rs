//! Which job a write starts, and how to poll it.

use std::cmp::Reverse;
use std::iter;

use tfgen_runtime::rest::model::Poll;

use super::Job;
use crate::infer::call;
use crate::infer::context::Context;
use crate::infer::operation::{has_status, is_generic, parameter_name, path_parameters};
use crate::infer::payload::{self, Payload};
use crate::infer::route::Segment;
use crate::infer::shape::{Field, Form};
use crate::infer::vocabulary::{JOB_HOLDERS, JOB_KEYS, JOB_NOUNS, JOB_TARGETS};
use crate::spec::Operation;
use crate::words::{among, singular};

/// What a pointer ends in to mean each element of an array.
const EACH: &str = "/*";

/// What a write starts.
pub struct StartedJob {
    pub poll: Poll,
    /// The answer is the operation, not the object.
    pub is_whole_answer: bool,
    /// Where the answer refers to the object, as an object with an `id`.
    pub reference: Option<String>,
}

/// The type's attribute for a placeholder of a path.
type AttributeFor<'f> = &'f dyn Fn(&str) -> Option<String>;

/// The operation that a write starts, on the object that its path names.
pub fn started(
    context: &Context,
    write: &Operation,
    attribute: AttributeFor,
) -> Option<StartedJob> {
    started_on(context, write, &context.routes.of(write).noun, attribute)
}

/// The same on an object of this noun. A job on the write's own host is preferred, then the one
/// that is nearest in its family of paths.
pub fn started_on(
    context: &Context,
    write: &Operation,
    noun: &str,
    attribute: AttributeFor,
) -> Option<StartedJob> {
    if context.jobs.is_empty() {
        return None;
    }
    let shapes = &context.shapes;
    let whole = Payload::whole(shapes, payload::answer(shapes, write)?);
    let held = |field: &Field| match shapes.flat_of(field) {
        shape if shape.form == Form::Array && among(&singular(&field.name), JOB_NOUNS) => Some(
            Payload::new(shapes, field.pointer() + EACH, shapes.element(&shape)),
        ),
        shape => {
            among(&field.name, JOB_HOLDERS).then(|| Payload::new(shapes, field.pointer(), shape))
        }
    };
    let mut answers = Vec::from_iter(whole.fields.iter().filter_map(held));
    // An object's own list of jobs is its history.
    answers.retain(|it| !it.pointer.ends_with(EACH) || whole.field("id").is_none());
    answers.sort_by_key(|it| it.pointer.ends_with(EACH));
    answers.insert(0, whole);
    let route = context.routes.of(write);
    let distance = |job: &Job| {
        let path = &context.routes.of(job.operation).segments;
        let is_same =
            |(a, b): &(&Segment, &Segment)| a == b || (a.is_parameter() && b.is_parameter());
        let common = path.iter().zip(&route.segments).take_while(is_same).count();
        let own_words = path[common..].iter().filter(|it| it.is_word()).count();
        (
            job.operation.servers != write.servers,
            job.operation.deprecated,
            own_words.max(1),
            Reverse(common),
        )
    };
    let candidates = context
        .jobs
        .iter()
        .filter_map(|job| Some((job, follow(context, job, write, noun, &answers, attribute)?)));
    let (_, started) = candidates.min_by_key(|(job, _)| distance(job))?;
    Some(started)
}

/// How to poll `job` after `write`, if one of `answers` gives its key. The whole answer is the
/// first.
fn follow(
    context: &Context,
    job: &Job,
    write: &Operation,
    noun: &str,
    answers: &[Payload],
    attribute: AttributeFor,
) -> Option<StartedJob> {
    let is_accepted = has_status(write, 202);
    if job.noun == noun || (job.status.ready.is_empty() && !is_accepted) {
        return None;
    }
    let mut parents = path_parameters(job.operation);
    let key = parents.pop()?;
    let name = parameter_name(key);
    let (answer, id) = answers
        .iter()
        .find_map(|it| Some((it, key_in(job, it, &name, is_accepted)?)))?;
    let mut call = call::of(context, job.operation).unwrap(&job.payload.pointer);
    for parent in parents {
        call::bind(context, &mut call, parent, &attribute(&parent.name)?);
    }
    let at = &answer.pointer;
    let mut poll =
        Poll::new(call, job.status.clone()).from(&key.name, &format!("{at}{}", id.pointer()));
    poll.id = target(context, &job.payload, noun);
    let target = target(context, answer, noun);
    let objects = answers[0]
        .fields
        .iter()
        .filter(|it| context.shapes.flat_of(it).is_record());
    Some(StartedJob {
        poll,
        is_whole_answer: at.is_empty() || objects.count() == usize::from(!at.ends_with(EACH)),
        reference: target.and_then(|id| Some(format!("{at}{}", id.strip_suffix("/id")?))),
    })
}

/// The pointer to the id of the object that an operation works on.
fn target(context: &Context, job: &Payload, noun: &str) -> Option<String> {
    JOB_TARGETS.split(' ').chain([noun]).find_map(|holder| {
        match job.field(&format!("{holder}_id")) {
            Some(id) => Some(id.pointer()),
            None => Some(context.shapes.inside(job.field(holder)?, "id")?.pointer()),
        }
    })
}

/// The field of an answer that gives a job's `key`: by its name, or as the id of a job.
fn key_in<'p>(job: &Job, answer: &'p Payload, key: &str, is_accepted: bool) -> Option<&'p Field> {
    // In a large answer that is no 202, such a field only refers to some job.
    if is_accepted || answer.fields.len() <= 6 {
        let names = [key, &format!("{}_id", job.noun)];
        let mut telling = names.into_iter().filter(|name| !is_generic(name));
        if let Some(field) = telling.find_map(|name| answer.field(name)) {
            return Some(field);
        }
    }
    let mut names = iter::once(key).chain(JOB_KEYS.split(' '));
    let id = names.find_map(|name| answer.field(name))?;
    let is_job =
        answer.is_like(&job.payload) || answer.pointer.strip_prefix('/') == Some(&job.noun);
    is_job.then_some(id)
}
