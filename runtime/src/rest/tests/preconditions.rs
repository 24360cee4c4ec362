//! `If-Match`, in the form that the server takes.

use serde_json::{Value as Json, json};

use super::{Scenario, replaced};
use crate::rest::model::Call;

fn made(update: Call, shown: Json) -> Scenario {
    let widget = replaced(|_| {}).update(update);
    let widget = widget.delete(Call::delete("/widgets/{id}").if_match());
    Scenario::new(widget).created(json!({"name": "a"}), shown)
}

fn demanding() -> Scenario {
    let update = Call::put("/widgets/{id}").if_match();
    made(update, json!({"id": "1", "name": "a"}))
}

#[test]
fn a_weak_tag_is_made_strong_and_then_left_out() {
    let read = r#"GET /widgets/1 (accept-encoding: identity) -> 200 (etag: W/"7") {"id": "1", "name": "a"}"#;
    let script = format!(
        r#"{read}
        PUT /widgets/1 (if-match: W/"7") {{"name": "b"}} -> 412
        {read}
        PUT /widgets/1 (if-match: "7") {{"name": "b"}} -> 412
        {read}
        PUT /widgets/1 (if-match: none) {{"name": "b"}} -> 200
        GET /widgets/1 -> 200 {{"id": "1", "name": "b"}}"#
    );
    demanding().apply(json!({"name": "b"}), &script).succeeds();
}

#[test]
fn a_strong_tag_that_is_demanded_is_never_left_out() {
    let script = r#"
        * GET /widgets/1 -> 200 (etag: "7") {"id": "1", "name": "a"}
        PUT /widgets/1 (if-match: "7") {"name": "b"} -> 412
        * GET /widgets/1 -> 200 (etag: "7") {"id": "1", "name": "a"}"#;
    let outcome = demanding().apply(json!({"name": "b"}), script);
    outcome.reports("PUT /widgets/1 failed with 412 Precondition Failed");
}

#[test]
fn a_weak_tag_that_has_changed_is_a_conflict() {
    let script = r#"
        GET /widgets/1 -> 200 (etag: W/"7") {"id": "1", "name": "a"}
        PUT /widgets/1 (if-match: W/"7") {"name": "b"} -> 412
        * GET /widgets/1 -> 200 (etag: W/"8") {"id": "1", "name": "a"}
        PUT /widgets/1 (if-match: W/"8") {"name": "b"} -> 200
        GET /widgets/1 -> 200 {"id": "1", "name": "b"}"#;
    demanding().apply(json!({"name": "b"}), script).succeeds();
}

#[test]
fn the_tag_in_a_body_is_sent_only_where_one_is_demanded() {
    let shown = json!({"id": "1", "name": "a", "etag": "7"});
    let mut it = made(Call::put("/widgets/{id}"), shown.clone());
    let script = format!(
        r#"GET /widgets/1 -> 200 {shown}
        PUT /widgets/1 (if-match: none) {{"name": "b", "etag": "7"}} -> 428
        PUT /widgets/1 (if-match: 7) {{"name": "b", "etag": "7"}} -> 412
        GET /widgets/1 -> 200 {shown}
        PUT /widgets/1 (if-match: "7") {{"name": "b", "etag": "7"}} -> 200
        GET /widgets/1 -> 200 {{"id": "1", "name": "b"}}"#
    );
    it.apply(json!({"name": "b"}), &script).succeeds();
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "name": "b", "etag": "8"}
        DELETE /widgets/1 (if-match: 8) -> 204
        GET /widgets/1 -> 404"#;
    it.destroy(script).succeeds();
}
