//! An object that changes its mode sends only the new one's fields.

use serde_json::json;

use super::{Scenario, replaced, widget};
use crate::rest::model::{Attributes, Call, Encoding};

fn record(a: &mut Attributes) {
    a.string("type")
        .values(&["ALIAS", "MAIL", "TEXT"])
        .selects_mode();
    a.integer("priority").modes(&["MAIL"]);
    a.string("text").modes(&["TEXT"]).required_in(&["TEXT"]);
}

fn mail() -> serde_json::Value {
    json!({"id": "1", "type": "MAIL", "priority": 10})
}

#[test]
fn the_old_modes_default_is_left_out_of_a_put_and_nulled_by_a_merge_patch() {
    let merging = Call::patch("/widgets/{id}").encoding(Encoding::MergePatch);
    for (model, request) in [
        (replaced(record), r#"PUT /widgets/1 {"type": "ALIAS"}"#),
        (widget(record), r#"PATCH /widgets/1 {"type": "ALIAS"}"#),
        (
            widget(record).update(merging),
            r#"PATCH /widgets/1 {"type": "ALIAS", "priority": null}"#,
        ),
    ] {
        let mut it = Scenario::new(model).created(json!({"type": "MAIL"}), mail());
        let script = format!(
            r#"GET /widgets/1 -> 200 {}
            {request} -> 204
            GET /widgets/1 -> 200 {{"id": "1", "type": "ALIAS"}}"#,
            mail()
        );
        it.apply(json!({"type": "ALIAS"}), &script).succeeds();
        assert_eq!(it.state(), json!({"id": "1", "type": "ALIAS"}));
    }
}

fn with_source(a: &mut Attributes) {
    a.object("source").attributes(|a| {
        let git = a.object("git").variant().constants("kind", json!("git"));
        git.attributes(|a| {
            a.string("url");
            a.string("branch");
        });
        let image = a
            .object("image")
            .variant()
            .constants("kind", json!("image"));
        image.attributes(|a| _ = a.string("tag"));
    });
}

#[test]
fn a_nested_variant_takes_nothing_over_from_the_one_that_it_replaces() {
    let merging = Call::patch("/widgets/{id}").encoding(Encoding::MergePatch);
    let image = json!({"kind": "image", "tag": "t"});
    let nulling = json!({"kind": "image", "tag": "t", "url": null, "branch": null});
    let before = json!({"id": "1",
        "source": {"kind": "git", "url": "u", "branch": "main", "undescribed": 1}});
    for (model, method, sent) in [
        (replaced(with_source), "PUT", &image),
        (widget(with_source), "PATCH", &image),
        (widget(with_source).update(merging), "PATCH", &nulling),
    ] {
        let mut it = Scenario::new(model);
        let script = format!(
            r#"POST /widgets {{"source": {{"kind": "git", "url": "u"}}}} -> 201 {before}
            GET /widgets/1 -> 200 {before}"#
        );
        it.apply(json!({"source": {"git": {"url": "u"}}}), &script)
            .succeeds();
        let script = format!(
            r#"GET /widgets/1 -> 200 {before}
            {method} /widgets/1 {{"source": {sent}}} -> 204
            GET /widgets/1 -> 200 {{"id": "1", "source": {image}}}"#
        );
        let config = json!({"source": {"image": {"tag": "t"}}});
        it.apply(config, &script).succeeds();
        let stored = json!({"git": null, "image": {"tag": "t"}});
        assert_eq!(it.state()["source"], stored);
    }
}

#[test]
fn what_a_mode_requires_is_checked_before_any_request() {
    let made = Scenario::new(widget(record)).created(json!({"type": "MAIL"}), mail());
    for mut it in [Scenario::new(widget(record)), made] {
        let error = it
            .apply(json!({"type": "TEXT"}), "")
            .reports("Missing required argument");
        assert!(error.detail.contains("`text`"));
    }
}

#[test]
fn of_exclusive_fields_only_the_configured_one_is_sent() {
    let model = replaced(|a| {
        a.string("tag").modes(&["tag"]).required_in(&["tag"]);
        a.integer("ids")
            .list()
            .modes(&["ids"])
            .required_in(&["ids"]);
    });
    Scenario::new(model.clone())
        .apply(json!({}), "")
        .reports("Missing required argument");
    let shown = json!({"id": "1", "tag": "web", "ids": [1]});
    let mut it = Scenario::new(model).created(json!({"tag": "web"}), shown);
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1", "tag": "web", "ids": [1]}
        PUT /widgets/1 {"tag": "db"} -> 204
        GET /widgets/1 -> 200 {"id": "1", "tag": "db", "ids": []}"#;
    it.apply(json!({"tag": "db"}), script).succeeds();
}

#[test]
fn a_refused_default_is_dropped_and_a_colleagues_value_is_not() {
    let model = replaced(|a| {
        a.string("type").values(&["ALIAS", "MAIL"]);
        a.integer("priority");
    });
    let refusal = r#"422 {"message": "priority is not allowed here"}"#;
    let mut it = Scenario::new(model).created(json!({"type": "MAIL"}), mail());
    let script = format!(
        r#"GET /widgets/1 -> 200 {{"id": "1", "type": "MAIL", "priority": 5}}
        PUT /widgets/1 {{"type": "ALIAS", "priority": 5}} -> {refusal}"#
    );
    it.apply(json!({"type": "ALIAS"}), &script)
        .reports("PUT /widgets/1 failed with 422 Unprocessable Entity");
    let script = format!(
        r#"GET /widgets/1 -> 200 {}
        PUT /widgets/1 {{"type": "ALIAS", "priority": 10}} -> {refusal}
        PUT /widgets/1 {{"type": "ALIAS"}} -> 204
        GET /widgets/1 -> 200 {{"id": "1", "type": "ALIAS"}}"#,
        mail()
    );
    it.apply(json!({"type": "ALIAS"}), &script)
        .reports("The API blanked `priority`");
}

#[test]
fn a_field_that_is_refused_beside_a_configured_one_is_left_out() {
    let shown = json!({"id": "1", "name": "a", "tag": "t"});
    let mut it = Scenario::new(replaced(|a| _ = a.string("tag")))
        .created(json!({"name": "a"}), shown.clone());
    let script = format!(
        r#"GET /widgets/1 -> 200 {shown}
        PUT /widgets/1 {{"name": "b", "tag": "t"}} -> 422 {{"message": "give only one of name and tag"}}
        PUT /widgets/1 {{"name": "b"}} -> 204
        GET /widgets/1 -> 200 {{"id": "1", "name": "b", "tag": "t"}}"#
    );
    it.apply(json!({"name": "b"}), &script).succeeds();
}
