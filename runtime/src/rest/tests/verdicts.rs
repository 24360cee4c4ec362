//! A success whose body says otherwise is a failure.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::code;
use crate::rest::model::Call;

const FAILURES: [&str; 9] = [
    r#"{"status": "fail", "data": {"title": "no room"}}"#,
    r#"{"success": false, "message": "no room"}"#,
    r#"{"ok": false, "error": "no room"}"#,
    r#"{"result": "failed", "reason": "no room"}"#,
    r#"{"status": "error", "message": "no room"}"#,
    r#"{"code": 503, "msg": "no room", "data": null}"#,
    r#"{"error": {"message": "no room"}}"#,
    r#"{"errors": [{"detail": "no room"}], "data": null}"#,
    r#"{"isError": true, "text": "no room"}"#,
];

fn made() -> Scenario {
    let resource = widget(|a| _ = a.string("status").computed());
    Scenario::new(resource).created(json!({"name": "a"}), json!({"id": "1", "name": "a"}))
}

#[test]
fn every_step_fails_with_the_servers_message() {
    let read = r#"GET /widgets/1 -> 200 {"id": "1", "name": "a"}"#;
    for body in FAILURES {
        let (mut it, mut new) = (made(), Scenario::new(widget(|_| {})));
        let list = new.list(
            &Call::get("/widgets").items("/data"),
            &format!("GET /widgets -> 200 {body}"),
        );
        let errors = [
            list.unwrap_err(),
            new.apply(json!({}), &format!("POST /widgets {{}} -> 200 {body}"))
                .reports("POST /widgets answered 200, but says that it failed"),
            it.refresh(&format!("GET /widgets/1 -> 200 {body}"))
                .reports("GET /widgets/1 answered 200, but says that it failed"),
            it.apply(
                json!({"name": "b"}),
                &format!("{read}\nPATCH /widgets/1 {{\"name\": \"b\"}} -> 200 {body}"),
            )
            .reports("PATCH /widgets/1 answered 200, but says that it failed"),
            it.destroy(&format!("{read}\nDELETE /widgets/1 -> 200 {body}\n{read}"))
                .reports("DELETE /widgets/1 answered 200, but says that it failed"),
        ];
        assert!(
            errors.iter().all(|it| it.detail.contains("no room")),
            "{errors:?}"
        );
        assert_eq!(
            (it.state(), new.state()),
            (json!({"id": "1", "name": "a"}), Json::Null)
        );
    }
}

#[test]
fn an_objects_own_fields_are_no_verdict() {
    for body in [
        json!({"id": "1", "status": "failed"}),
        json!({"id": "1", "name": "a", "success": false, "error": "the last run broke"}),
        json!({"success": true, "errors": [], "data": {"id": "1", "ok": false}}),
        json!({"code": 0, "error": {"code": 0, "message": "ok"}, "data": {"id": "1"}}),
    ] {
        made()
            .refresh(&format!("GET /widgets/1 -> 200 {body}"))
            .succeeds();
    }
}

#[test]
fn the_model_can_say_what_a_failure_looks_like() {
    let mut resource = widget(|_| {});
    resource.read = resource.read.failed_when("/head/rc", json!(true));
    let mut it = Scenario::new(resource).created(json!({}), json!({"id": "1"}));
    it.refresh(r#"GET /widgets/1 -> 200 {"id": "1", "head": {"rc": 0}}"#)
        .succeeds();
    it.refresh(r#"GET /widgets/1 -> 200 {"id": "1", "head": {"rc": 7}}"#)
        .reports("GET /widgets/1 answered 200, but says that it failed");
}

#[test]
fn a_write_that_ends_at_a_page_to_sign_in_has_failed() {
    let redirected = "PATCH /widgets/1 was redirected";
    for (answer, error) in [
        ("303 (location: /users/sign_in)", redirected),
        ("307 (location: /login?next=/widgets/1)", redirected),
        ("303 (location: https://id.invalid/welcome)", redirected),
        (
            "303 (location: /gate)\nGET /gate -> 200 <html><form>",
            redirected,
        ),
        (
            "200 <!DOCTYPE html><form>",
            "PATCH /widgets/1 was answered with a web page",
        ),
    ] {
        let mut it = made();
        let script = format!(
            "GET /widgets/1 -> 200 {{\"id\": \"1\", \"name\": \"a\"}}\nPATCH /widgets/1 {{\"name\": \"b\"}} -> {answer}"
        );
        it.apply(json!({"name": "b"}), &script).reports(error);
        assert_eq!(it.state()["name"], "a");
    }
}

#[test]
fn a_create_that_fails_and_gives_an_id_may_have_made_its_object() {
    let script = r#"POST /widgets {} -> 200 {"success": false, "data": {"id": "1"}}"#;
    let error = Scenario::new(widget(|_| {}))
        .apply(json!({}), script)
        .reports("POST /widgets answered 200, but says that it failed");
    assert_eq!(error.code, Some(code::MAY_EXIST));
}
