//! A new object is kept when one of its further calls fails, and a later run makes the rest.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::Severity;
use crate::rest::model::{Attribute, Call, Change, Kind, Resource, Status};

const TOKEN: &str = "k7Qm2xVb9Lr4";
const SET: &str = r#"POST /widgets/1/token {"token": "k7Qm2xVb9Lr4"}"#;

fn model() -> Resource {
    let change = Change::new().call(Call::post("/widgets/{id}/token"));
    widget(|a| _ = a.string("token").sensitive().write_only().update_only())
        .change(change.attributes(&["token"]))
}

fn unfinished(config: &Json) -> Scenario {
    let script = format!(
        r#"POST /widgets {{}} -> 201 {{"id": "1"}}
        * GET /widgets/1 -> 200 {{"id": "1"}}
        {SET} -> 403 {{"message": "{TOKEN} is weak"}}"#
    );
    let mut it = Scenario::new(model());
    let outcome = it.apply(config.clone(), &script);
    let warning = outcome.reports("The t_widget was made, but lacks `token`");
    assert_eq!(warning.severity, Severity::Warning);
    let private = String::from_utf8_lossy(&it.block.stored.private);
    assert!(!warning.detail.contains(TOKEN) && !private.contains(TOKEN));
    it
}

#[test]
fn the_next_run_sends_a_secret_in_any_of_its_forms() {
    for config in [
        json!({"token": TOKEN}),
        json!({"token_wo": TOKEN}),
        json!({"token_wo": TOKEN, "token_wo_version": 1}),
    ] {
        let mut it = unfinished(&config);
        it.sees(json!({"id": "1"}));
        it.changes(config.clone(), &[&format!("{SET} -> 204")], &[json!({})])
            .succeeds();
        it.settles(config, json!({"id": "1"}));
    }
}

#[test]
fn a_plan_with_no_refresh_says_what_it_cannot_show() {
    let config = json!({"token": TOKEN});
    unfinished(&config)
        .apply(config, "")
        .reports("`token` has not been set yet");
}

#[test]
fn an_update_with_no_refresh_makes_up_for_it() {
    let mut it = unfinished(&json!({"token": TOKEN}));
    let calls = [
        r#"PATCH /widgets/1 {"name": "b"} -> 204"#,
        &format!("{SET} -> 204"),
    ];
    let config = json!({"name": "b", "token": TOKEN});
    it.changes(config.clone(), &calls, &[json!({}), json!({"name": "b"})]);
    it.settles(config, json!({"id": "1", "name": "b"}));
}

#[test]
fn an_object_that_says_that_it_failed_is_tainted_all_the_same() {
    let script = format!(
        r#"POST /widgets {{}} -> 201 {{"id": "1"}}
        * GET /widgets/1 -> 200 {{"id": "1", "status": "up"}}
        {SET} -> 204
        GET /widgets/1 -> 200 {{"id": "1", "status": "broken"}}"#
    );
    let status = Status::new("status").ready(&["up"]).failed(&["broken"]);
    let mut it = Scenario::new(model().wait(status));
    it.apply(json!({"token": TOKEN}), &script);
    assert!(it.block.is_tainted);
}

#[test]
fn a_singleton_is_not_reset_for_it() {
    let mut model = model();
    model.create = None;
    model.attributes[0] = Attribute::new("id", Kind::String).required().clone();
    let script = format!(
        r#"* GET /widgets/1 -> 200 {{"id": "1"}}
        PATCH /widgets/1 {{"name": "a"}} -> 204
        * GET /widgets/1 -> 200 {{"id": "1", "name": "a"}}
        {SET} -> 403"#
    );
    let config = json!({"id": "1", "name": "a", "token": TOKEN});
    let outcome = Scenario::new(model).apply(config, &script);
    outcome.reports("The t_widget was made, but lacks `token`");
}
