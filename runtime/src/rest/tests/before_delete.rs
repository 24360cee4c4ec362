//! The calls that come before a delete.

use serde_json::json;

use super::{Scenario, widget};
use crate::rest::model::{Call, Resource, Status};

fn model() -> Resource {
    widget(|a| _ = a.string("uuid").computed()).before_delete(
        Call::post("/widgets/{id}/stop")
            .always(&["name"])
            .gone(&[409]),
    )
}

fn made(model: Resource) -> Scenario {
    let shown = json!({"id": "1", "name": "a", "status": "up"});
    Scenario::new(model).created(json!({"name": "a"}), shown)
}

#[test]
fn the_delete_waits_until_the_object_is_at_rest() {
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "status": "up"}
        POST /widgets/1/stop {"name": "a"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "status": "stopping"}
        GET /widgets/1 -> 200 {"id": "1", "status": "down"}
        DELETE /widgets/1 -> 204
        GET /widgets/1 -> 404"#;
    let mut it = made(model().wait(Status::new("status").pending(&["stopping"])));
    it.destroy(script).succeeds();
    assert!(it.state().is_null());
}

#[test]
fn a_refusal_stops_the_delete() {
    let script = r#"
        * GET /widgets/1 -> 200 {"id": "1"}
        POST /widgets/1/stop {"name": "a"} -> 403
        GET /widgets/1 -> 200 {"id": "1"}"#;
    let mut it = made(model());
    it.destroy(script)
        .reports("POST /widgets/1/stop failed with 403 Forbidden");
    assert_eq!(it.state()["id"], "1");
}

#[test]
fn a_status_in_gone_says_that_there_was_nothing_to_do() {
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1"}
        POST /widgets/1/stop {"name": "a"} -> 409
        DELETE /widgets/1 -> 204
        GET /widgets/1 -> 404"#;
    made(model()).destroy(script).succeeds();
}

#[test]
fn what_such_a_call_changes_is_no_sign_that_the_delete_worked() {
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "enabled": true}
        POST /widgets/1/stop {"name": "a"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "enabled": false}
        DELETE /widgets/1 -> 204
        * GET /widgets/1 -> 200 {"id": "1", "enabled": false}"#;
    let mut it = made(model());
    it.destroy(script).reports("The t_widget was not deleted");
    assert_eq!(it.state()["id"], "1");
}

#[test]
fn with_no_delete_they_are_made_and_the_object_is_forgotten() {
    let mut model = model();
    model.delete = None;
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1"}
        POST /widgets/1/stop {"name": "a"} -> 204"#;
    let mut it = made(model);
    it.destroy(script).succeeds();
    assert!(it.state().is_null());
}
