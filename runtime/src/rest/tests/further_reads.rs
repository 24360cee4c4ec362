//! Further reads supply what the object's own read does not show.

use serde_json::json;

use super::{Scenario, widget};
use crate::rest::model::{Call, Change, FurtherRead};

fn with_quota() -> Scenario {
    let path = "/widgets/{id}/quota";
    let model = widget(|a| _ = a.integer("limit").update_only().unreturned())
        .further_read(FurtherRead::new(Call::get(path).unwrap("/quota")).attributes(&["limit"]))
        .change(Change::new().call(Call::put(path)).attributes(&["limit"]));
    let script = r#"
        POST /widgets {} -> 201 {"id": "1"}
        * GET /widgets/1 -> 200 {"id": "1"}
        * GET /widgets/1/quota -> 404
        PUT /widgets/1/quota {"limit": 5} -> 204
        GET /widgets/1 -> 200 {"id": "1"}
        GET /widgets/1/quota -> 200 {"quota": {"limit": 5}}"#;
    let mut it = Scenario::new(model);
    it.apply(json!({"limit": 5}), script).succeeds();
    it
}

fn refresh(answer: &str) -> String {
    format!("GET /widgets/1 -> 200 {{\"id\": \"1\"}}\nGET /widgets/1/quota -> {answer}")
}

#[test]
fn they_show_drift() {
    let mut it = with_quota();
    it.refresh(&refresh(r#"200 {"quota": {"limit": 9}}"#))
        .succeeds();
    assert_eq!(it.state(), json!({"id": "1", "limit": 9}));
}

#[test]
fn one_that_finds_nothing_leaves_the_object_in_state() {
    let mut it = with_quota();
    it.refresh(&refresh("404")).succeeds();
    assert_eq!(it.state(), json!({"id": "1"}));
}

#[test]
fn one_that_fails_changes_nothing() {
    let mut it = with_quota();
    let outcome = it.refresh(&refresh("403"));
    outcome.reports("GET /widgets/1/quota failed with 403 Forbidden");
    assert_eq!(it.state(), json!({"id": "1", "limit": 5}));
}

#[test]
fn one_that_is_refused_does_not_confirm_a_delete() {
    let mut it = with_quota();
    let script = format!(
        "{}\nDELETE /widgets/1 -> 204\n* GET /widgets/1 -> 200 {{\"id\": \"1\"}}\n\
         * GET /widgets/1/quota -> 403",
        refresh("404")
    );
    it.destroy(&script)
        .reports("GET /widgets/1/quota failed with 403 Forbidden");
    assert_eq!(it.state()["id"], "1");
}
