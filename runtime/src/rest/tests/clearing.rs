//! Removing an argument makes up no value.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::model::{Call, Encoding};

#[test]
fn a_flag_a_number_and_a_choice_get_null_or_their_default() {
    let model = widget(|a| {
        a.bool("on");
        a.integer("days").server_default(json!(30));
        a.string("port");
        a.string("tier").values(&["", "paid"]);
    });
    let config = json!({"on": true, "days": 9, "port": "80", "tier": "paid"});
    let shown = json!({"id": "1", "on": true, "days": 9, "port": "80", "tier": "paid"});
    let script = format!(
        r#"GET /widgets/1 -> 200 {shown}
        PATCH /widgets/1 {{"on": null, "days": 30, "port": null, "tier": null}} -> 204
        GET /widgets/1 -> 200 {{"id": "1", "days": 30}}"#
    );
    Scenario::new(model)
        .created(config, shown)
        .apply(json!({}), &script)
        .succeeds();
}

#[test]
fn a_flag_that_nothing_clears_stays_and_the_user_is_told() {
    let shown = json!({"id": "1", "on": true});
    let mut it = Scenario::new(widget(|a| _ = a.bool("on"))).created(json!({"on": true}), shown);
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "on": true}
        PATCH /widgets/1 {"on": null} -> 422 {"message": "on cannot be null"}
        PATCH /widgets/1 {} -> 204
        * GET /widgets/1 -> 200 {"id": "1", "on": true}"#;
    it.apply(json!({}), script)
        .reports("`on` may not have been cleared");
}

#[test]
fn a_password_is_not_emptied_nor_set_to_its_default() {
    let model = widget(|a| {
        _ = a
            .string("password")
            .sensitive()
            .server_default(json!("admin"))
    });
    let mut it = Scenario::new(model).created(json!({"password": "hunter22"}), json!({"id": "1"}));
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1"}
        PATCH /widgets/1 {} -> 204
        GET /widgets/1 -> 200 {"id": "1"}"#;
    it.apply(json!({}), script)
        .reports("`password` may not have been cleared");
    assert_eq!(it.state(), json!({"id": "1"}));
}

#[test]
fn a_form_sends_no_empty_text_for_a_flag() {
    let model =
        widget(|a| _ = a.bool("on")).update(Call::patch("/widgets/{id}").encoding(Encoding::Form));
    let mut it = Scenario::new(model).created(json!({"on": true}), json!({"id": "1", "on": true}));
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "on": true}
        PATCH /widgets/1 name=a -> 204
        * GET /widgets/1 -> 200 {"id": "1", "name": "a", "on": true}"#;
    it.apply(json!({"name": "a"}), script)
        .reports("`on` may not have been cleared");
}

#[test]
fn an_argument_is_cleared_though_a_refusal_for_another_came_first() {
    let model = widget(|a| {
        a.string("code");
        a.integer("size");
    });
    let object = |code: Json, size: Json| json!({"id": "1", "code": code, "size": size});
    let (full, half) = (object("x".into(), 9.into()), object(Json::Null, 9.into()));
    let mut it = Scenario::new(model).created(json!({"code": "x", "size": 9}), full.clone());
    let calls = [
        r#"PATCH /widgets/1 {"code": "", "size": null} -> 422 {"message": "not valid"}"#,
        r#"PATCH /widgets/1 {"code": null} -> 204"#,
        r#"PATCH /widgets/1 {"code": null, "size": null} -> 204"#,
    ];
    let script = format!(
        "GET /widgets/1 -> 200 {full}\n{}\n{}\n* GET /widgets/1 -> 200 {half}\n{}\nGET /widgets/1 -> 200 {}",
        calls[0],
        calls[1],
        calls[2],
        json!({"id": "1"})
    );
    it.apply(json!({}), &script).succeeds();
}

#[test]
fn so_is_one_that_lies_in_the_same_object() {
    let model = widget(|a| {
        a.object("spec").attributes(|a| {
            a.string("code");
            a.integer("size");
            a.string("kind");
        });
    });
    let spec = |spec: Json| json!({"id": "1", "spec": spec});
    let full = json!({"code": "x", "size": 9, "kind": "a"});
    let mut it = Scenario::new(model).created(json!({"spec": full}), spec(full.clone()));
    let [full, half, none] =
        [full, json!({"size": 9, "kind": "a"}), json!({"kind": "a"})].map(spec);
    let script = format!(
        r#"GET /widgets/1 -> 200 {full}
        PATCH /widgets/1 {{"spec": {{"code": "", "size": null, "kind": "a"}}}} -> 422 {{"message": "not valid"}}
        PATCH /widgets/1 {{"spec": {{"code": null, "kind": "a"}}}} -> 204
        * GET /widgets/1 -> 200 {half}
        PATCH /widgets/1 {{"spec": {{"code": null, "size": null, "kind": "a"}}}} -> 204
        GET /widgets/1 -> 200 {none}"#
    );
    it.apply(json!({"spec": {"kind": "a"}}), &script).succeeds();
}
