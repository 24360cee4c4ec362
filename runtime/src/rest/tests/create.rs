//! An object's id reaches state, and no other object's does.

use serde_json::{Value as Json, json};

use super::{Scenario, listed, widget};
use crate::rest::code;
use crate::rest::model::{Attribute, Kind, Role, Status};

#[test]
fn an_object_whose_answer_was_lost_is_found_in_the_list() {
    let mut it = Scenario::new(listed(|_| {}));
    let script = r#"
        GET /widgets -> 200 [{"id": "1", "name": "a"}]
        POST /widgets {"name": "a"} -> lost
        GET /widgets -> 200 [{"id": "1", "name": "a"}]
        GET /widgets -> 200 [{"id": "1", "name": "a"}, {"id": "2", "name": "a"}]
        * GET /widgets/2 -> 200 {"id": "2", "name": "a"}"#;
    it.apply(json!({"name": "a"}), script).succeeds();
    assert_eq!(it.state(), json!({"id": "2", "name": "a"}));
}

#[test]
fn a_lost_create_is_not_repeated_where_nothing_can_show_its_object() {
    let mut it = Scenario::new(widget(|_| {}));
    let outcome = it.apply(json!({}), "POST /widgets {} -> lost");
    let error = outcome.reports("POST /widgets failed");
    assert_eq!(error.code, Some(code::MAY_EXIST));
    assert_eq!(it.state(), Json::Null);
}

#[test]
fn an_object_that_never_gets_ready_is_kept_as_tainted() {
    let resource = widget(|a| _ = a.string("status").computed());
    let mut it = Scenario::new(resource.wait(Status::new("status").ready(&["up"])));
    let script = r#"
        POST /widgets {} -> 201 {"id": "1"}
        * GET /widgets/1 -> 200 {"id": "1", "status": "booting"}"#;
    let outcome = it.apply(json!({}), script);
    assert_eq!(outcome.took.as_secs(), 20 * 60);
    let error = outcome.reports("The operation timed out");
    assert_eq!(error.code, Some(code::TAINTED));
    assert_eq!(it.state(), json!({"id": "1", "status": "booting"}));
}

#[test]
fn the_id_comes_from_the_operation_that_a_202_points_to() {
    let mut it = Scenario::new(widget(|_| {}));
    let script = r#"
        POST /widgets {} -> 202 (location: /jobs/9) {"id": "9"}
        GET /jobs/9 -> 200 {"status": "running"}
        GET /jobs/9 -> 200 {"status": "done", "resource_id": "1"}
        GET /widgets/1 -> 404
        GET /widgets/1 -> 200 {"id": "1"}"#;
    it.apply(json!({}), script).succeeds();
    assert_eq!(it.state(), json!({"id": "1"}));
}

#[test]
fn an_old_object_is_known_by_its_field_or_its_role_and_not_by_its_name_in_terraform() {
    let (old, new) = ("2029-12-31T23:00:00Z", "2030-01-01T00:00:00Z");
    let owned = json!({"id": "1", "owner": {"id": "7", "created": old}});
    let stamped = json!({"id": "1", "meta": {"created": old}});
    let both = json!({"id": "1", "created": new, "birth": old});
    for (name, field, role, object, is_refused) in [
        (
            "born",
            "created",
            None,
            json!({"id": "1", "created": old}),
            true,
        ),
        ("born", "/meta/created", None, stamped, true),
        ("born", "/owner/created", None, owned, false),
        ("born", "birth", Some(Role::CreatedAt), both.clone(), true),
        ("created_at", "birth", None, both, false),
    ] {
        let mut resource = widget(|a| _ = a.string("created").computed());
        let mut time = Attribute::new(name, Kind::String);
        time.field(field).computed().role = role;
        resource.attributes.push(time);
        let mut it = Scenario::new(resource);
        let mut script = format!("POST /widgets {{}} -> 200 {object}");
        if !is_refused {
            script += &format!("\nGET /widgets/1 -> 200 {object}");
        }
        let errors = it.apply(json!({}), &script).diagnostics;
        assert_eq!(errors.len(), usize::from(is_refused), "{field}: {errors:?}");
        assert_eq!(it.state().is_null(), is_refused);
    }
}

#[test]
fn a_field_that_has_no_role_does_not_date_the_object() {
    let resource = widget(|a| _ = a.string("created").computed().role(Role::None));
    let script = r#"
        POST /widgets {} -> 200 {"id": "1", "created": "2020-01-01T00:00:00Z"}
        GET /widgets/1 -> 200 {"id": "1", "created": "2020-01-01T00:00:00Z"}"#;
    Scenario::new(resource).apply(json!({}), script).succeeds();
}

#[test]
fn what_only_an_update_takes_is_sent_after_the_create() {
    let mut it = Scenario::new(widget(|a| _ = a.bool("locked").update_only()));
    let script = r#"
        POST /widgets {} -> 201 {"id": "1"}
        * GET /widgets/1 -> 200 {"id": "1", "locked": false}
        PATCH /widgets/1 {"locked": true} -> 403"#;
    let outcome = it.apply(json!({"locked": true}), script);
    outcome.reports("PATCH /widgets/1 failed with 403 Forbidden");
    assert_eq!(it.state(), json!({"id": "1"}));
    assert!(it.block.is_tainted);
}
