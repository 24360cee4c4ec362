//! A create waits for its object, and taints it only if the API says that it failed, or it never
//! became ready.

use std::time::Duration;

use serde_json::json;

use super::{Scenario, listed, widget};
use crate::rest::model::Status;

const UNCHECKED: &str = "The t_widget was made, but could not be checked";
const POST: &str = r#"POST /widgets {} -> 201 {"id": "1"}"#;

fn reading(statuses: &[&str]) -> String {
    let read = |status: &&str| {
        format!("\n* GET /widgets/1 -> 200 {{\"id\": \"1\", \"state\": \"{status}\"}}")
    };
    POST.to_owned() + &String::from_iter(statuses.iter().map(read))
}

#[test]
fn a_status_that_no_description_explains_is_judged_by_its_words() {
    for (statuses, is_tainted) in [
        (&["Provisioning", "Running"][..], false),
        (&["pending", "pending_verification", "verified"], false),
        (&["CREATE_IN_PROGRESS", "CREATE_FAILED"], true),
        (&["queued", "error"], true),
        // It may be a monitor, whose target is down.
        (&["error"], false),
    ] {
        let mut it = Scenario::new(widget(|_| {}));
        it.apply(json!({}), &reading(statuses));
        assert_eq!(it.block.is_tainted, is_tainted, "{statuses:?}");
    }
}

#[test]
fn a_failure_is_known_by_its_word_where_only_the_pending_statuses_are_stated() {
    let mut it = Scenario::new(widget(|_| {}).wait(Status::new("state").pending(&["baking"])));
    it.apply(json!({}), &reading(&["baking", "error"]))
        .reports("The t_widget is in a failed state");
}

#[test]
fn a_status_that_may_wait_for_a_person_is_watched_only_for_a_while() {
    let can_fail = widget(|_| {}).wait(Status::new("state").failed(&["failed"]));
    for (resource, seconds, warnings) in [(widget(|_| {}), 10..21, 0), (can_fail, 120..131, 1)] {
        let mut it = Scenario::new(resource);
        let outcome = it.apply(json!({}), &reading(&["pending"]));
        assert!(
            seconds.contains(&outcome.took.as_secs()),
            "{:?}",
            outcome.took
        );
        assert_eq!(
            (outcome.diagnostics.len(), it.block.is_tainted),
            (warnings, false)
        );
    }
}

#[test]
fn a_read_that_is_refused_is_tried_again_and_taints_nothing() {
    let mut it = Scenario::new(widget(|_| {}));
    let script = format!("{POST}\nGET /widgets/1 -> 403\nGET /widgets/1 -> 200 {{\"id\": \"1\"}}");
    it.apply(json!({}), &script).succeeds();

    let mut it = Scenario::new(widget(|_| {}));
    it.apply(json!({}), &format!("{POST}\n* GET /widgets/1 -> 403"))
        .reports(UNCHECKED);
    assert_eq!(
        (it.state(), it.block.is_tainted),
        (json!({"id": "1"}), false)
    );
}

#[test]
fn an_outage_after_the_create_taints_nothing() {
    let mut it = Scenario::new(listed(|_| {}));
    let script =
        format!("GET /widgets -> 200 []\n{POST}\n* GET /widgets/1 -> 404\n* GET /widgets -> 404");
    it.apply(json!({}), &script).reports(UNCHECKED);
    assert!(!it.block.is_tainted);
}

#[test]
fn a_create_outlasts_ctrl_c_and_is_not_tainted() {
    let mut it = Scenario::new(widget(|_| {}));
    let outcome = it.apply(
        json!({}),
        r#"POST /widgets {} -> 201 (ctrl-c: now) (delay: 45) {"id": "1"}"#,
    );
    assert_eq!(outcome.took, Duration::from_secs(45));
    outcome.reports(UNCHECKED);
    assert_eq!(
        (it.state(), it.block.is_tainted),
        (json!({"id": "1"}), false)
    );
}

#[test]
fn what_ctrl_c_kept_from_being_written_shows_at_the_next_refresh() {
    let mut it = Scenario::new(widget(|a| _ = a.bool("locked").update_only()));
    let script = r#"POST /widgets {} -> 201 (ctrl-c: now) {"id": "1", "locked": false}"#;
    it.apply(json!({"locked": true}), script)
        .reports("The t_widget was made, but lacks `locked`");
    it.refresh(r#"GET /widgets/1 -> 200 {"id": "1", "locked": false}"#)
        .succeeds();
    assert_eq!(it.state(), json!({"id": "1", "locked": false}));
}

#[test]
fn the_search_for_a_lost_id_outlasts_ctrl_c() {
    let mut it = Scenario::new(listed(|_| {}));
    let script = r#"
        GET /widgets -> 200 []
        POST /widgets {"name": "a"} -> lost (ctrl-c: now)
        GET /widgets -> 200 [{"id": "1", "name": "a"}]
        GET /widgets/1 -> 200 {"id": "1", "name": "a"}"#;
    it.apply(json!({"name": "a"}), script).reports(UNCHECKED);
    assert_eq!(it.state(), json!({"id": "1", "name": "a"}));
}
