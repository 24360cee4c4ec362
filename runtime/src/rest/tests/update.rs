//! An update sends what changed, in as many calls as that takes.

use serde_json::json;

use super::{Scenario, widget};
use crate::rest::model::{Call, Change};

/// A widget whose `size` is changed by a call of its own.
fn resizable() -> Scenario {
    let resize = Change::new().call(Call::post("/widgets/{id}/resize"));
    let model = widget(|a| _ = a.integer("size")).change(resize.attributes(&["size"]));
    let shown = json!({"id": "1", "name": "a", "size": 1});
    Scenario::new(model).created(json!({"name": "a", "size": 1}), shown)
}

#[test]
fn each_write_sends_its_own_arguments_in_order() {
    let mut it = resizable();
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "name": "a", "size": 1}
        PATCH /widgets/1 {"name": "b"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "b", "size": 1}
        GET /widgets/1 -> 200 {"id": "1", "name": "b", "size": 1}
        POST /widgets/1/resize {"size": 2} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "b", "size": 2}"#;
    it.apply(json!({"name": "b", "size": 2}), script).succeeds();
    assert_eq!(it.state(), json!({"id": "1", "name": "b", "size": 2}));
}

#[test]
fn a_write_whose_arguments_stay_is_left_out() {
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "name": "a", "size": 1}
        POST /widgets/1/resize {"size": 2} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "a", "size": 2}"#;
    resizable()
        .apply(json!({"name": "a", "size": 2}), script)
        .succeeds();
}

#[test]
fn a_later_write_that_is_refused_fails_the_update() {
    let mut it = resizable();
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "name": "a", "size": 1}
        PATCH /widgets/1 {"name": "b"} -> 204
        * GET /widgets/1 -> 200 {"id": "1", "name": "b", "size": 1}
        POST /widgets/1/resize {"size": 2} -> 402"#;
    let outcome = it.apply(json!({"name": "b", "size": 2}), script);
    outcome.reports("POST /widgets/1/resize failed with 402 Payment Required");
    assert_eq!(it.state(), json!({"id": "1", "name": "b", "size": 1}));
}

#[test]
fn a_stale_whole_write_is_made_again_from_a_fresh_read() {
    let model = widget(|a| _ = a.string("note")).update(Call::put("/widgets/{id}").if_match());
    let mut it =
        Scenario::new(model).created(json!({"name": "a"}), json!({"id": "1", "name": "a"}));
    let script = r#"
        GET /widgets/1 -> 200 (etag: "1") {"id": "1", "name": "a"}
        PUT /widgets/1 (if-match: "1") {"name": "b"} -> 412
        GET /widgets/1 -> 200 (etag: "2") {"id": "1", "name": "a", "note": "theirs"}
        PUT /widgets/1 (if-match: "2") {"name": "b", "note": "theirs"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "name": "b", "note": "theirs"}"#;
    it.apply(json!({"name": "b"}), script).succeeds();
}

#[test]
fn another_way_to_clear_is_tried_when_the_server_ignores_one() {
    let shown = json!({"id": "1", "name": "a"});
    let mut it = Scenario::new(widget(|_| {})).created(json!({"name": "a"}), shown);
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "name": "a"}
        PATCH /widgets/1 {"name": ""} -> 204
        * GET /widgets/1 -> 200 {"id": "1", "name": "a"}
        PATCH /widgets/1 {"name": null} -> 204
        GET /widgets/1 -> 200 {"id": "1"}"#;
    it.apply(json!({}), script).succeeds();
    assert_eq!(it.state(), json!({"id": "1"}));
}

#[test]
fn a_respelling_is_no_change_and_an_edit_is() {
    let shown = json!({"id": "1", "name": "big-box"});
    let mut it = Scenario::new(widget(|_| {})).created(json!({"name": "Big Box"}), shown);
    for (shown, stored) in [
        ("big-box", "Big Box"),
        ("tin", "tin"),
        ("big-box", "Big Box"),
    ] {
        let object = json!({"id": "1", "name": shown});
        it.refresh(&format!("GET /widgets/1 -> 200 {object}"))
            .succeeds();
        assert_eq!(it.state()["name"], stored);
    }
    it.apply(json!({"name": "Big Box"}), "").succeeds();
}

#[test]
fn a_create_only_argument_replaces_the_object() {
    let model = widget(|a| _ = a.string("zone").replace());
    let mut it =
        Scenario::new(model).created(json!({"zone": "n"}), json!({"id": "1", "zone": "n"}));
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "zone": "n"}
        DELETE /widgets/1 -> 204
        GET /widgets/1 -> 404
        POST /widgets {"zone": "s"} -> 201 {"id": "2"}
        GET /widgets/2 -> 200 {"id": "2", "zone": "s"}"#;
    it.apply(json!({"zone": "s"}), script).succeeds();
    assert_eq!(it.state(), json!({"id": "2", "zone": "s"}));
}

#[test]
fn an_argument_that_is_set_once_replaces_only_for_a_second_configured_value() {
    let model = || widget(|a| _ = a.string("zone").set_once());
    let zone = |it: &str| json!({"zone": it});
    let replaces = |it: &mut Scenario, config| !it.plan(&config).0.replace.is_empty();
    let mut unset = Scenario::new(model()).created(json!({}), json!({"id": "1", "zone": "auto"}));
    assert!(!replaces(&mut unset, zone("a")));

    let mut set = Scenario::new(model()).created(zone("a"), json!({"id": "1", "zone": "a"}));
    assert!(replaces(&mut set, zone("b")));
    assert!(!replaces(&mut set, json!({})));
    set.sees(json!({"id": "1", "zone": "moved"}));
    assert!(!replaces(&mut set, zone("a")));
}
