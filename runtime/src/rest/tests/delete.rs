//! An object leaves state when it is gone, and not before.

use serde_json::{Value as Json, json};

use super::{Scenario, listed_widget, widget};
use crate::rest::model::Call;

#[test]
fn an_accepted_delete_is_waited_for() {
    let mut it = Scenario::new(widget(|_| {})).created(json!({}), json!({"id": "1"}));
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1"}
        DELETE /widgets/1 -> 202
        GET /widgets/1 -> 200 {"id": "1"}
        GET /widgets/1 -> 404"#;
    it.destroy(script).succeeds();
    assert_eq!(it.state(), Json::Null);
}

#[test]
fn the_calls_of_a_delete_run_in_order_and_a_refusal_keeps_the_object() {
    let model = widget(|_| {}).before_delete(Call::delete("/widgets/{id}/power"));
    let mut it = Scenario::new(model).created(json!({}), json!({"id": "1"}));
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1"}
        DELETE /widgets/1/power -> 404
        DELETE /widgets/1 -> 409
        GET /widgets/1 -> 200 {"id": "1"}"#;
    it.destroy(script)
        .reports("DELETE /widgets/1 failed with 409 Conflict");
    assert_eq!(it.state(), json!({"id": "1"}));
}

/// A widget that is `before`, whose delete succeeds, and whose reads then give `after`.
fn delete_and_read(before: &str, after: &str) -> (Scenario, Vec<String>) {
    let mut it = Scenario::new(widget(|_| {})).created(json!({}), json!({"id": "1"}));
    let script = format!("GET /widgets/1 -> 200 {before}\nDELETE /widgets/1 -> 204\n{after}");
    let errors = it
        .destroy(&script)
        .diagnostics
        .into_iter()
        .map(|it| it.summary);
    let errors = errors.collect();
    (it, errors)
}

#[test]
fn an_object_that_reads_as_before_stays_in_state() {
    let before = r#"{"id": "1", "status": "active", "hits": 0, "updated_at": null, "trace": "a"}"#;
    for change in [
        r#""status": "active", "hits": 2, "updated_at": "now", "trace": "b""#,
        r#""status": "active", "fault": "it is in use""#,
        r#""status": "in_use""#,
    ] {
        let after = format!("* GET /widgets/1 -> 200 {{\"id\": \"1\", {change}}}");
        let (it, errors) = delete_and_read(before, &after);
        assert_eq!(errors, ["The t_widget was not deleted"]);
        assert_eq!(it.state(), json!({"id": "1"}));
    }
}

#[test]
fn a_delete_waits_while_the_object_says_that_it_is_leaving() {
    for leaving in [
        r#""status": {"phase": "Terminating"}"#,
        r#""status": "shutting-down""#,
        r#""status": "TO_BE_DELETED""#,
        r#""status": "active", "task_state": "deleting""#,
        r#""status": "active", "metadata": {"deletionTimestamp": "2030-01-01T00:00:30Z"}"#,
    ] {
        // Longer than an object may read as before.
        let read = format!("GET /widgets/1 -> 200 (delay: 20) {{\"id\": \"1\", {leaving}}}\n");
        let after = read.repeat(3) + "* GET /widgets/1 -> 404";
        let (it, errors) = delete_and_read(r#"{"id": "1", "status": "active"}"#, &after);
        assert_eq!((errors, it.state()), (vec![], Json::Null), "{leaving}");
    }
}

#[test]
fn an_object_that_stays_readable_is_deleted_once_it_says_so() {
    for answer in [
        r#"200 {"id": "1", "status": "deleted", "live": true}"#,
        r#"200 {"id": "1", "status": "cancelled", "live": true}"#,
        r#"200 {"id": "1", "status": "active", "live": false}"#,
        r#"200 {"id": "1", "status": "active", "live": true, "revoked_at": "2030-01-01T00:00:00Z"}"#,
        r#"200 {"id": "1", "status": "active", "live": true, "deletion_date": "2030-01-08T00:00:00Z"}"#,
        r#"200 {"error": "no such widget"}"#,
        r#"200 {"id": "1", "status": "non_renewing", "live": true}"#,
        r#"200 {"id": "1", "status": "active", "live": 0}"#,
        r#"200 {"id": "1", "status": "active", "live": true, "stage": "archived"}"#,
        "200 {}",
        "403",
    ] {
        let before = r#"{"id": "1", "status": "active", "live": true}"#;
        let (it, errors) = delete_and_read(before, &format!("GET /widgets/1 -> {answer}"));
        assert_eq!((errors, it.state()), (vec![], Json::Null), "{answer}");
    }
}

#[test]
fn a_deletion_that_fails_or_cannot_be_confirmed_keeps_the_object() {
    for (answer, error) in [
        (
            r#"200 {"id": "1", "status": "DELETE_FAILED"}"#,
            "Deleting the t_widget failed",
        ),
        ("502", "GET /widgets/1 failed with 502 Bad Gateway"),
    ] {
        let before = r#"{"id": "1", "status": "active"}"#;
        let (it, errors) = delete_and_read(before, &format!("* GET /widgets/1 -> {answer}"));
        assert_eq!(
            (errors, it.state()),
            (vec![error.into()], json!({"id": "1"}))
        );
    }
}

#[test]
fn a_404_to_the_delete_needs_proof_too() {
    let mut it = listed_widget();
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1"}
        DELETE /widgets/1 -> 404
        * GET /widgets/1 -> 404
        * GET /widgets -> 404"#;
    it.destroy(script)
        .reports("The t_widget was not found, but may still exist");
    assert_eq!(it.state(), json!({"id": "1"}));
}
