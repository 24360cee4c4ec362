//! An object leaves state when it is gone, and not before.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::model::Call;
use crate::rest::resolved;

#[test]
fn an_accepted_delete_is_waited_for() {
    let mut it = Scenario::new(widget(|_| {})).created(json!({}), json!({"id": "1"}));
    let script = r#"
        DELETE /widgets/1 -> 202
        GET /widgets/1 -> 200 {"id": "1"}
        GET /widgets/1 -> 404"#;
    it.destroy(script).succeeds();
    assert_eq!(it.state(), Json::Null);
}

#[test]
fn the_calls_of_a_delete_run_in_order_and_a_refusal_keeps_the_object() {
    let mut resource = resolved::Resource::new("t_widget", widget(|_| {}));
    let stop = resolved::Call::new(&Call::delete("/widgets/{id}/power"));
    resource.delete.insert(0, stop);
    let mut it = Scenario::resolved(resource).created(json!({}), json!({"id": "1"}));
    let script = r#"
        DELETE /widgets/1/power -> 404
        DELETE /widgets/1 -> 409
        GET /widgets/1 -> 200 {"id": "1"}"#;
    it.destroy(script)
        .reports("DELETE /widgets/1 failed with 409 Conflict");
    assert_eq!(it.state(), json!({"id": "1"}));
}
