//! Which statuses the provider has to wait through.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::resolved::{Phase, Resource};

use crate::learn::reading::is_literal;
use crate::learn::subject::Subject;

pub fn conclude(subject: &mut Subject<'_, '_>) {
    let (resource, seen) = (subject.resource, &subject.statuses);
    let stated = resource.wait.as_ref();
    let is_awaited = |status: &String| match stated {
        Some(wait) => wait.phase(Some(status)) == Phase::Pending,
        // With no `wait`, the engine goes by the word, and only after a create.
        None => Phase::guess(status) == Some(Phase::Pending) && !seen.follow_updates,
    };
    let passing = BTreeSet::from_iter(
        seen.passing
            .iter()
            .filter(|it| is_literal(&json!(it)))
            .cloned(),
    );
    let lasting = Vec::from_iter(seen.resting.iter().filter(|it| is_awaited(it)).cloned());
    let is_ready_listed = stated.is_some_and(|it| !it.model.ready.is_empty());
    if (passing.iter().all(is_awaited) && lasting.is_empty()) || is_ready_listed {
        return;
    }
    let field = seen.field.clone();
    let mut pending = match stated {
        Some(wait) => BTreeSet::from_iter(wait.model.pending.iter().cloned()),
        None => at_work(resource, &field),
    };
    pending.extend(passing);
    pending.retain(|it| !lasting.contains(it));
    let evidence = match lasting.is_empty() {
        true => {
            "An object went on by itself from these statuses, or they say that it will.".to_owned()
        }
        false => format!(
            "An object was still `{}` after a minute.",
            lasting.join("` or `")
        ),
    };
    if pending.is_empty() {
        return subject.learn(&[], "wait", Json::Null, &evidence);
    }
    subject.learn(&[], "wait.pending", json!(pending), &evidence);
    if stated.is_none() {
        subject.learn(
            &[],
            "wait.field",
            field.into(),
            "Reads show the status there.",
        );
    }
}

/// The described statuses that the engine has waited through so far.
fn at_work(resource: &Resource, field: &str) -> BTreeSet<String> {
    let status = resource
        .root
        .declared()
        .find(|it| it.read.pointer() == field);
    let described = status.into_iter().flat_map(|it| &it.model.values);
    described
        .filter(|it| Phase::guess(it) == Some(Phase::Pending))
        .cloned()
        .collect()
}
