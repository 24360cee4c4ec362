//! What an update tries after a refusal that names no field.

use serde_json::json;

use super::{Scenario, replaced, widget};

const REFUSED: &str = "PATCH /widgets/1 failed with 400 Bad Request";

#[test]
fn a_patch_is_sent_again_with_the_unchanged_name() {
    let shown = json!({"id": "1", "name": "a", "size": 1});
    let mut it = Scenario::new(widget(|a| _ = a.integer("size")))
        .created(json!({"name": "a", "size": 1}), shown.clone());
    let script = format!(
        r#"GET /widgets/1 -> 200 {shown}
        PATCH /widgets/1 {{"size": 2}} -> 400 {{"message": "Bad Request"}}
        PATCH /widgets/1 {{"size": 2, "name": "a"}} -> 204
        GET /widgets/1 -> 200 {{"id": "1", "name": "a", "size": 2}}"#
    );
    it.apply(json!({"name": "a", "size": 2}), &script)
        .succeeds();
}

#[test]
fn a_put_goes_without_undescribed_fields_and_puts_back_one_that_this_costs() {
    let mut it = Scenario::new(replaced(|_| {}))
        .created(json!({"name": "a"}), json!({"id": "1", "name": "a"}));
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "name": "a", "hits": 3, "zone": "z"}
        PUT /widgets/1 {"name": "b", "hits": 3, "zone": "z"} -> 400 {"message": "Bad Request"}
        PUT /widgets/1 {"name": "b"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "b", "hits": 3}
        PUT /widgets/1 {"name": "b", "zone": "z"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "b", "hits": 3, "zone": "z"}"#;
    it.apply(json!({"name": "b"}), script).succeeds();
}

#[test]
fn a_put_goes_without_a_value_that_the_description_forbids() {
    let model = replaced(|a| _ = a.string("tier").values(&["low", "high"]));
    let shown = json!({"id": "1", "name": "a", "tier": "legacy"});
    let mut it = Scenario::new(model).created(json!({"name": "a"}), shown.clone());
    let script = format!(
        r#"GET /widgets/1 -> 200 {shown}
        PUT /widgets/1 {{"name": "b", "tier": "legacy"}} -> 400 {{"message": "Bad Request"}}
        PUT /widgets/1 {{"name": "b"}} -> 204
        GET /widgets/1 -> 200 {{"id": "1", "name": "b", "tier": "legacy"}}"#
    );
    it.apply(json!({"name": "b"}), &script).succeeds();
}

#[test]
fn no_element_goes_without_what_the_server_holds_for_it() {
    let model = widget(|a| {
        a.object("rules").list().attributes(|a| {
            a.integer("port");
            a.integer("weight");
        });
    });
    let shown = json!({"id": "1", "rules": [{"port": 1, "weight": 7, "zone": "z"}]});
    let mut it = Scenario::new(model).created(json!({"rules": [{"port": 1}]}), shown.clone());
    let script = format!(
        r#"GET /widgets/1 -> 200 {shown}
        PATCH /widgets/1 {{"rules": [{{"port": 1, "weight": 7, "zone": "z"}}, {{"port": 2}}]}} -> 400 {{"message": "Bad Request"}}
        PATCH /widgets/1 {{"rules": [{{"port": 1, "weight": 7}}, {{"port": 2}}]}} -> 400 {{"message": "Bad Request"}}"#
    );
    let outcome = it.apply(json!({"rules": [{"port": 1}, {"port": 2}]}), &script);
    outcome.reports(REFUSED);
}

#[test]
fn a_server_that_blanks_what_a_patch_omits_gets_no_shorter_one() {
    let model = widget(|a| {
        a.integer("size");
        a.string("site");
        a.string("tier");
        a.string("owner");
    });
    let shown = |size| json!({"id": "1", "size": size, "site": "s", "tier": "t"});
    let (first, second) = (shown(1), shown(2));
    let mut it = Scenario::new(model).created(json!({"size": 1}), first.clone());
    let script = format!(
        r#"GET /widgets/1 -> 200 {first}
        PATCH /widgets/1 {{"size": 2}} -> 204
        GET /widgets/1 -> 200 {{"id": "1", "size": 2}}
        PATCH /widgets/1 {{"size": 2, "site": "s", "tier": "t"}} -> 204
        GET /widgets/1 -> 200 {second}"#
    );
    it.apply(json!({"size": 2}), &script).succeeds();
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "size": 2, "site": "s", "tier": "t", "owner": "o"}
        PATCH /widgets/1 {"size": 3, "site": "s", "tier": "t", "owner": "o"} -> 400 {"message": "Bad Request"}"#;
    it.apply(json!({"size": 3}), script).reports(REFUSED);
}
