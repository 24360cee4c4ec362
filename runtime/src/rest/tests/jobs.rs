//! A call may start several jobs, and each is followed to its end.

use serde_json::json;

use super::{Scenario, widget};
use crate::rest::model::{Call, Change, Poll, Status};

/// A resize that answers with `jobs`, and what follows it.
fn resize(jobs: &str, then: &str) -> (Scenario, String) {
    let status = Status::new("status").ready(&["done"]).failed(&["failed"]);
    let poll = Poll::new(Call::get("/jobs/{job}"), status).from("job", "/jobs/*/id");
    let change = Change::new().call(Call::post("/widgets/{id}/resize").poll(poll));
    let model = widget(|a| _ = a.integer("size")).change(change.attributes(&["size"]));
    let script = format!(
        r#"GET /widgets/1 -> 200 {{"id": "1", "size": 1}}
        POST /widgets/1/resize {{"size": 2}} -> 201 {{"id": "9", "jobs": {jobs}}}
        {then}"#
    );
    let shown = json!({"id": "1", "size": 1});
    (
        Scenario::new(model).created(json!({"size": 1}), shown),
        script,
    )
}

#[test]
fn the_object_is_read_after_the_last() {
    let then = r#"
        GET /jobs/7 -> 200 {"status": "running"}
        GET /jobs/7 -> 200 {"status": "done"}
        GET /jobs/8 -> 200 {"status": "done"}
        GET /widgets/1 -> 200 {"id": "1", "size": 2}"#;
    let (mut it, script) = resize(r#"[{"id": 7}, {"id": 8}]"#, then);
    it.apply(json!({"size": 2}), &script).succeeds();
    assert_eq!(it.state(), json!({"id": "1", "size": 2}));
}

#[test]
fn any_that_fails_fails_the_change() {
    let then = r#"
        GET /jobs/7 -> 200 {"status": "done"}
        GET /jobs/8 -> 200 {"status": "failed"}"#;
    let (mut it, script) = resize(r#"[{"id": 7}, {"id": 8}]"#, then);
    assert_eq!(it.apply(json!({"size": 2}), &script).diagnostics.len(), 1);
    assert_eq!(it.state(), json!({"id": "1", "size": 1}));
}

#[test]
fn with_none_there_is_nothing_to_wait_for() {
    for jobs in ["[]", "null"] {
        let (mut it, script) = resize(jobs, r#"GET /widgets/1 -> 200 {"id": "1", "size": 2}"#);
        it.apply(json!({"size": 2}), &script).succeeds();
    }
}
