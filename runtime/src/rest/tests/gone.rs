//! A refresh drops an object only when the API itself says that it is absent.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::{Scenario, listed, listed_widget, named, widget};
use crate::rest::model::{Call, Resource};

const UNPROVED: &str = "The t_widget was not found, but may still exist";
const PAGE: &str = "404 (content-type: text/html) <h1>Not Found</h1>";

#[test]
fn a_healthy_object_costs_one_read() {
    listed_widget()
        .refresh(r#"GET /widgets/1 -> 200 {"id": "1"}"#)
        .succeeds();
}

#[test]
fn a_404_is_believed_only_if_the_list_answers_and_lacks_the_object() {
    for (read, list, is_gone) in [
        ("404", r#"200 [{"id": "2"}]"#, true),
        (PAGE, "200 []", true),
        ("404", r#"200 [{"id": "1", "status": "deleted"}]"#, true),
        ("404", r#"200 [{"id": "1", "archived": true}]"#, true),
        ("404", "200 (x-total-count: 2) [{\"id\": \"2\"}]", false),
        ("404", r#"200 {"status": "maintenance"}"#, false),
        // A list that wants more than we have is no witness.
        ("404", "400", true),
        (PAGE, "400", false),
        ("404", r#"200 [{"id": "1"}]"#, false),
        ("404", r#"404 {"message": "no such route"}"#, false),
        (PAGE, PAGE, false),
        ("404", "401", false),
        ("404", "403", false),
        ("404", "503", false),
        ("404", "200 <html>Sign in</html>", false),
        ("404", r#"200 {"success": false, "result": []}"#, false),
    ] {
        let mut it = listed_widget();
        let outcome = it.refresh(&format!(
            "* GET /widgets/1 -> {read}\n* GET /widgets -> {list}"
        ));
        assert_eq!(it.state().is_null(), is_gone, "{read}, {list}");
        if is_gone {
            assert!(outcome.succeeds().took < Duration::from_secs(1));
        } else {
            assert!(
                outcome
                    .reports(UNPROVED)
                    .detail
                    .contains("`terraform state rm`")
            );
        }
    }
}

#[test]
fn a_replica_that_lags_is_read_again() {
    let mut it = listed_widget();
    let script = r#"
        GET /widgets/1 -> 404
        GET /widgets -> 200 []
        GET /widgets/1 -> 200 {"id": "1", "name": "a"}"#;
    it.refresh(script).succeeds();
    assert_eq!(it.state(), json!({"id": "1", "name": "a"}));
}

#[test]
fn with_no_witness_a_404_is_believed_unless_it_is_not_the_apis() {
    for (read, endpoint, is_gone) in [
        ("404", "", true),
        (PAGE, "", false),
        ("404 (www-authenticate: Bearer)", "", false),
        ("404", "/v2", false),
    ] {
        let it = Scenario::new(widget(|_| {})).created(json!({}), json!({"id": "1"}));
        let settings = json!({"endpoint": format!("http://api.invalid{endpoint}")});
        let mut it = it.provider(|it| it, settings);
        it.refresh(&format!("* GET {endpoint}/widgets/1 -> {read}"));
        assert_eq!(it.state().is_null(), is_gone, "{read} at {endpoint}");
    }
}

#[test]
fn an_object_goes_with_its_parent_if_something_above_that_answers() {
    for (parent, all, is_gone) in [
        ("404", "200 []", true),
        ("404", "404", false),
        ("404", PAGE, false),
        ("404 default backend", "400", false),
        ("502", "", false),
        ("200 {}", "", true),
    ] {
        let read =
            Call::get("/shelves/{shelf}/widgets/{id}").ancestors(&["/shelves/{shelf}", "/shelves"]);
        let mut resource = widget(|a| _ = a.string("shelf").required()).identity(&["shelf", "id"]);
        resource.read = read;
        let mut it = Scenario::new(resource.create(Call::post("/shelves/{shelf}/widgets")));
        let script = r#"
            POST /shelves/s/widgets {} -> 201 {"id": "1"}
            GET /shelves/s/widgets/1 -> 200 {"id": "1"}"#;
        it.apply(json!({"shelf": "s"}), script).succeeds();
        let mut script = format!("* GET /shelves/s/widgets/1 -> 404\n* GET /shelves/s -> {parent}");
        if !all.is_empty() {
            script += &format!("\n* GET /shelves -> {all}");
        }
        it.refresh(&script);
        assert_eq!(it.state().is_null(), is_gone, "{parent}, {all}");
    }
}

#[test]
fn an_answer_that_is_not_the_object_changes_nothing() {
    for answer in [
        r#"{"notice": "down for maintenance"}"#,
        r#"{"id": "2", "name": "b"}"#,
        "null",
        "[]",
    ] {
        let shown = json!({"id": "1", "name": "a"});
        let mut it = Scenario::new(widget(|_| {})).created(json!({"name": "a"}), shown.clone());
        it.refresh(&format!("GET /widgets/1 -> 200 {answer}"))
            .reports("The answer to GET /widgets/{id} is not the t_widget");
        assert_eq!(it.state(), shown);
    }
}

#[test]
fn a_200_that_says_not_found_is_believed_on_the_word_of_the_list() {
    let mut it = listed_widget();
    let script = r#"
        * GET /widgets/1 -> 200 {"ok": false, "error": "not_found"}
        * GET /widgets -> 200 []"#;
    it.refresh(script).succeeds();
    assert_eq!(it.state(), Json::Null);
}

#[test]
fn only_a_real_time_marks_a_deletion() {
    for (time, is_gone) in [
        (json!("2029-05-01T00:00:00Z"), true),
        (json!(1_800_000_000), true),
        (json!("0001-01-01T00:00:00Z"), false),
        (json!("0000-00-00 00:00:00"), false),
        (json!("1970-01-01T00:00:00.000Z"), false),
        (json!(-62_135_596_800_i64), false),
        (
            json!({"Time": "0001-01-01T00:00:00Z", "Valid": false}),
            false,
        ),
    ] {
        let mut resource = widget(|_| {});
        resource.read = resource.read.gone_when("deleted_at", json!(true));
        let mut it = Scenario::new(resource).created(json!({}), json!({"id": "1"}));
        it.refresh(&format!(
            "GET /widgets/1 -> 200 {}",
            json!({"id": "1", "deleted_at": time})
        ))
        .succeeds();
        assert_eq!(it.state().is_null(), is_gone, "{time}");
    }
}

#[test]
fn an_id_survives_the_clients_composing_its_accents() {
    let mut it = Scenario::new(widget(|_| {}));
    let read = r#"GET /widgets/e%CC%81 -> 200 {"id": "e\u0301"}"#;
    let script = format!("POST /widgets {{}} -> 201 {{\"id\": \"e\\u0301\"}}\n{read}");
    it.apply(json!({}), &script).succeeds();
    for _ in 0..2 {
        it.refresh(read).succeeds();
        assert_eq!(it.state(), json!({"id": "é"}));
    }
    // State from before the exact id was kept.
    it.block.stored.private = br#"{"tfgen": 1}"#.into();
    it.refresh(&format!("* GET /widgets/%C3%A9 -> 404\n{read}"))
        .succeeds();
    it.refresh(read).succeeds();
}

#[test]
fn a_list_that_is_read_for_the_object_has_to_be_whole_and_to_be_there() {
    let read_from_list = || -> Resource {
        let mut resource = widget(|_| {});
        resource.read = Call::get("/widgets").items("/items");
        resource
    };
    for (list, is_gone) in [
        (r#"200 {"items": [{"id": "2"}], "total": 1}"#, true),
        (r#"200 {"items": [{"id": "2"}], "has_more": true}"#, false),
        (r#"200 {"items": [{"widget": "1"}]}"#, false),
        (r#"200 {"detail": "try later"}"#, false),
        ("404", false),
    ] {
        let mut it = Scenario::new(read_from_list());
        let script = r#"
            GET /widgets -> 200 {"items": []}
            POST /widgets {} -> 201 {"id": "1"}
            GET /widgets -> 200 {"items": [{"id": "1"}]}"#;
        it.apply(json!({}), script).succeeds();
        let outcome = it.refresh(&format!("* GET /widgets -> {list}"));
        assert_eq!(
            (it.state().is_null(), outcome.diagnostics.is_empty()),
            (is_gone, is_gone),
            "{list}"
        );
    }
}

#[test]
fn a_list_that_was_refused_from_the_start_is_no_witness() {
    for refusal in ["403", "404"] {
        let mut it = Scenario::new(listed(|_| {}));
        let script = format!(
            "* GET /widgets -> {refusal}\nPOST /widgets {{}} -> 201 {{\"id\": \"1\"}}\nGET /widgets/1 -> 200 {{\"id\": \"1\"}}"
        );
        it.apply(json!({}), &script).succeeds();
        it.refresh(&format!(
            "* GET /widgets/1 -> 404\n* GET /widgets -> {refusal}"
        ))
        .succeeds();
        assert_eq!(it.state(), Json::Null);
    }
}

#[test]
fn an_answer_that_every_path_gives_is_no_empty_list() {
    for body in [
        r#"{"code": 10001, "msg": "expired", "data": null}"#,
        r#"{"retry_in": 60}"#,
        "{}",
    ] {
        let mut it = listed_widget();
        it.refresh(&format!(
            "GET /widgets/1 -> 200 {body}\nGET /widgets -> 200 {body}"
        ))
        .reports("The answer to GET /widgets/{id} is not the t_widget");
    }
}

#[test]
fn an_element_that_is_only_a_name_is_the_object() {
    let mut resource = named(Call::put("/widgets/{name}"));
    resource.read = Call::get("/widgets").items("");
    let mut it = Scenario::new(resource);
    let script = r#"
        * GET /widgets -> 200 []
        PUT /widgets/a {} -> 204
        GET /widgets -> 200 ["a"]"#;
    it.apply(json!({"name": "a"}), script).succeeds();
    it.refresh(r#"GET /widgets -> 200 ["b", "a"]"#).succeeds();
}

#[test]
fn an_object_in_a_list_of_one_is_gone_only_when_the_list_is_empty() {
    let mut model = widget(|_| {});
    model.read = model.read.unwrap("/items/0").gone(&[200]);
    let mut it = Scenario::new(model).created(json!({}), json!({"id": "1", "name": "a"}));
    assert_eq!(it.sees(json!({"items": [{"id": "1"}]})), json!({"id": "1"}));
    assert!(it.sees(json!({"items": []})).is_null());
}
