//! The calls that follow a create, once the object has all its arguments.

use serde_json::json;

use super::{Scenario, widget};
use crate::rest::code;
use crate::rest::model::{Call, Change};

fn started() -> Scenario {
    let resize = Change::new().call(Call::post("/widgets/{id}/resize"));
    let start = Call::post("/widgets/{id}/start").constants("now", json!(true));
    let model = widget(|a| _ = a.integer("size").update_only())
        .change(resize.attributes(&["size"]))
        .after_create(start.always(&["name"]));
    Scenario::new(model)
}

#[test]
fn they_come_last_and_only_once() {
    let script = r#"
        POST /widgets {"name": "a"} -> 201 {"id": "1"}
        * GET /widgets/1 -> 200 {"id": "1", "name": "a", "size": 1}
        POST /widgets/1/resize {"size": 2} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "a", "size": 2}
        POST /widgets/1/start {"now": true, "name": "a"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "a", "size": 2}"#;
    let (mut it, config) = (started(), json!({"name": "a", "size": 2}));
    it.apply(config.clone(), script).succeeds();
    let call = r#"POST /widgets/1/resize {"size": 3} -> 204"#;
    let grown = json!({"name": "a", "size": 3});
    it.changes(grown.clone(), &[call], &[config, grown])
        .succeeds();
}

#[test]
fn one_that_fails_taints_the_object_since_no_plan_could_make_up_for_it() {
    let script = r#"
        POST /widgets {} -> 201 {"id": "1"}
        GET /widgets/1 -> 200 {"id": "1"}
        POST /widgets/1/start {"now": true} -> 403"#;
    let mut it = started();
    let outcome = it.apply(json!({}), script);
    let error = outcome.reports("POST /widgets/1/start failed with 403 Forbidden");
    assert_eq!(
        (error.code, it.state()),
        (Some(code::TAINTED), json!({"id": "1"}))
    );
}
