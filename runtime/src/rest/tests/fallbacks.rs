//! A call of its own makes up for an update that takes an argument only on paper.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::model::{Call, Change, Resource};

const RESIZE: &str = r#"POST /widgets/1/size {"size": 2} -> 204"#;
const ROTATE: &str =
    r#"POST /widgets/1/token {"token": "t8WnZp3cH6yD", "old": "k7Qm2xVb9Lr4"} -> 204"#;

fn model() -> Resource {
    let fallback = |name: &str| {
        let call = Call::post(&format!("/widgets/{{id}}/{name}")).former_fields("token", "old");
        Change::new().call(call).attributes(&[name]).fallback()
    };
    let model = widget(|a| {
        a.integer("size");
        a.string("token").sensitive().write_only();
    });
    model.change(fallback("size")).change(fallback("token"))
}

fn made(config: Json) -> Scenario {
    Scenario::new(model()).created(config, json!({"id": "1", "size": 1}))
}

fn size(size: u8) -> Json {
    json!({"size": size})
}

#[test]
fn it_is_not_made_if_the_update_has_done_the_work() {
    let call = r#"PATCH /widgets/1 {"size": 2} -> 204"#;
    made(size(1))
        .changes(size(2), &[call], &[size(1), size(2)])
        .succeeds();
}

#[test]
fn it_is_made_if_the_update_ignores_the_argument() {
    let calls = [r#"PATCH /widgets/1 {"size": 2} -> 204"#, RESIZE];
    made(size(1))
        .changes(size(2), &calls, &[size(1), size(1), size(2)])
        .succeeds();
}

#[test]
fn it_is_made_if_the_argument_had_no_value_and_still_has_none() {
    let (calls, none) = (
        [r#"PATCH /widgets/1 {"size": 2} -> 204"#, RESIZE],
        json!({"size": null}),
    );
    Scenario::new(model())
        .created(json!({}), json!({"id": "1"}))
        .changes(size(2), &calls, &[none.clone(), none, size(2)])
        .succeeds();
}

#[test]
fn it_is_made_if_the_update_refuses_the_argument_and_the_rest_follows() {
    let calls = [
        r#"PATCH /widgets/1 {"name": "b", "size": 2} -> 422 {"message": "size is fixed"}"#,
        RESIZE,
        r#"PATCH /widgets/1 {"name": "b", "size": 2} -> 204"#,
    ];
    let config = json!({"name": "b", "size": 2});
    let reads = [size(1), size(1), size(2), config.clone()];
    made(size(1)).changes(config, &calls, &reads).succeeds();
}

#[test]
fn a_secret_that_reads_do_not_show_is_rotated_by_its_own_call() {
    let mut it = made(json!({"token": "k7Qm2xVb9Lr4"}));
    it.changes(json!({"token": "t8WnZp3cH6yD"}), &[ROTATE], &[size(1)])
        .succeeds();
}

#[test]
fn an_update_beside_it_does_not_rotate_the_secret_first() {
    let mut it = made(json!({"token": "k7Qm2xVb9Lr4"}));
    let calls = [r#"PATCH /widgets/1 {"name": "b"} -> 204"#, ROTATE];
    let reads = [size(1), json!({"name": "b", "size": 1})];
    it.changes(
        json!({"name": "b", "token": "t8WnZp3cH6yD"}),
        &calls,
        &reads,
    )
    .succeeds();
}

#[test]
fn a_write_only_secret_is_rotated_for_a_new_version() {
    let config = |token, version| json!({"token_wo": token, "token_wo_version": version});
    let mut it = made(json!({}));
    for (token, version) in [("k7Qm2xVb9Lr4", 1), ("t8WnZp3cH6yD", 2)] {
        let call = format!(r#"POST /widgets/1/token {{"token": "{token}"}} -> 204"#);
        it.changes(config(token, version), &[&call], &[size(1)])
            .succeeds();
        it.settles(config(token, version), json!({"id": "1", "size": 1}));
    }
}
