//! A respelling settles, and a disagreement stays in the plan.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::model::Attributes;

fn fields(a: &mut Attributes) {
    a.bool("on");
    a.number("size").nullable();
    a.string("note");
    a.string("version");
    a.string("tier")
        .values(&["free", "paid", "write"])
        .synonyms("write", "edit");
    a.string("hosts").list().nullable();
    a.string("labels").map();
    a.json("free");
    a.object("rules").list().attributes(|a| {
        a.string("host");
        a.integer("port");
    });
}

/// State after a refresh, where the released provider had stored that `name` was written as
/// `wanted` and read as `shown`.
fn refreshed(name: &str, wanted: &Json, shown: &Json) -> Json {
    let mut it = Scenario::new(widget(fields));
    let private = json!({"tfgen": 1, "marks": {name: true}, "echoes": {name: shown}});
    it.block.restore(
        &json!({"id": "1", name: wanted}),
        private.to_string().as_bytes(),
    );
    let shown = match shown.as_str() {
        Some(text) if name == "free" => text.parse().unwrap(),
        _ => shown.clone(),
    };
    it.sees(json!({"id": "1", name: shown}))[name].take()
}

#[test]
fn a_stored_respelling_still_settles() {
    for (name, wanted, shown) in [
        ("size", json!(0.1), json!(0.100_000_001_5)),
        ("note", json!("1h"), json!("3600")),
        ("note", json!("ecdsa256"), json!("ECDSAP256SHA256")),
        ("note", json!("hunter2"), json!("hu***r2")),
        ("note", json!("@"), json!("example.com")),
        ("note", json!("a&b"), json!("a&amp;b")),
        ("note", json!("+00:00"), json!("Z")),
        ("note", json!("123"), json!("112233")),
        ("note", json!("on"), json!("true")),
        ("note", json!("0"), json!("no")),
        ("note", json!("0f8fad5b-d9cb-469f"), json!("production")),
        ("tier", json!("paid"), json!("PAID")),
        (
            "hosts",
            json!(["a", "https://b.example:443/"]),
            json!(["a", "https://b.example/"]),
        ),
        ("tier", json!("write"), json!("edit")),
        ("hosts", json!(["B", "a", "A"]), json!(["a", "added", "b"])),
        (
            "hosts",
            json!(["a.example.com", "b"]),
            json!(["a.example.com", "b.example.com"]),
        ),
        ("hosts", json!(["ann", "bob"]), json!(["u1", "u2"])),
        (
            "labels",
            json!({"Team": "A", "secret": "s"}),
            json!({"team": "a", "added": "1"}),
        ),
        (
            "free",
            json!(r#"{"a":1,"unseen":2}"#),
            json!(r#"{"a":"1","added":3}"#),
        ),
        (
            "rules",
            json!([{"host": "B", "port": 2}]),
            json!([{"host": "a", "port": 1}, {"host": "b", "port": 2}]),
        ),
    ] {
        assert_eq!(refreshed(name, &wanted, &shown), wanted);
    }
}

#[test]
fn a_stored_disagreement_comes_into_the_plan() {
    for (name, wanted, shown) in [
        ("on", json!(false), json!(true)),
        ("size", json!(0), json!(30)),
        ("note", json!("100"), json!("50")),
        ("note", json!("viewer"), json!("admin")),
        ("note", json!("on"), json!("false")),
        ("version", json!("3.10"), json!("3.1")),
        ("note", json!(r#"{"on":false}"#), json!(r#"{"on":true}"#)),
        ("hosts", json!(["repo", "repo:admin"]), json!(["repo"])),
        ("hosts", json!(["admin"]), json!(["openid"])),
        ("tier", json!("paid"), json!("free")),
        ("tier", json!("paid"), json!("suspended")),
        ("hosts", json!(["a", "b"]), json!(["a"])),
        ("hosts", json!(["a", "b"]), json!(["a", "default"])),
        ("labels", json!({"a": "1", "b": "2"}), json!({"a": "1"})),
        (
            "free",
            json!(r#"{"a":{"on":false}}"#),
            json!(r#"{"a":{"on":true}}"#),
        ),
        (
            "rules",
            json!([{"host": "a", "port": 2}]),
            json!([{"host": "a", "port": 1}]),
        ),
    ] {
        assert_eq!(refreshed(name, &wanted, &shown), shown);
    }
}

#[test]
fn a_write_that_was_stored_as_ignored_is_judged_again() {
    for (wanted, shown, stored) in [("viewer", "admin", "admin"), ("60m", "3600", "60m")] {
        let mut it = Scenario::new(widget(fields));
        let private = json!({"tfgen": 1, "echoes": {"note": shown}, "ignored": ["note"]});
        it.block.restore(
            &json!({"id": "1", "note": wanted}),
            private.to_string().as_bytes(),
        );
        assert_eq!(it.sees(json!({"id": "1", "note": shown}))["note"], stored);
    }
}

#[test]
fn an_overruled_create_is_followed_by_one_update() {
    let create = r#"
        POST /widgets {"on": false} -> 201 {"id": "1", "on": true}
        * GET /widgets/1 -> 200 {"id": "1", "on": true}"#;
    let taken = r#"
        PATCH /widgets/1 {"on": false} -> 204
        GET /widgets/1 -> 200 {"id": "1", "on": false}"#;
    let config = json!({"on": false});
    Scenario::new(widget(fields))
        .apply(config.clone(), &format!("{create}{taken}"))
        .succeeds();

    let mut it = Scenario::new(widget(fields));
    let refused = format!("{create}\nPATCH /widgets/1 {config} -> 403");
    let warning = it
        .apply(config, &refused)
        .reports("The API kept another value for `on`");
    assert!(
        warning
            .detail
            .starts_with("The configuration has false, and the server has true.")
    );
    assert!(!it.block.is_tainted);
    assert_eq!(it.sees(json!({"id": "1", "on": true}))["on"], true);
}

#[test]
fn an_overruled_create_only_value_warns_and_replaces_nothing() {
    let mut it = Scenario::new(widget(|a| _ = a.integer("size").replace()));
    let script = r#"
        POST /widgets {"size": 1} -> 201 {"id": "1"}
        GET /widgets/1 -> 200 {"id": "1", "size": 8}"#;
    it.apply(json!({"size": 1}), script)
        .reports("The API kept another value for `size`");
    it.sees(json!({"id": "1", "size": 8}));
    it.apply(json!({"size": 1}), "")
        .reports("`size` has changed on the server");
}

#[test]
fn the_value_from_before_is_a_disagreement_unless_it_means_the_same() {
    for (name, first, shown, second, settles) in [
        (
            "note",
            json!("admin"),
            json!("admin"),
            json!("viewer"),
            false,
        ),
        (
            "note",
            json!("/api"),
            json!("/api"),
            json!("/api/v2"),
            false,
        ),
        (
            "hosts",
            json!(["a", "b"]),
            json!(["a", "b"]),
            json!(["a"]),
            false,
        ),
        ("note", json!("1h"), json!("3600"), json!("60m"), true),
    ] {
        let shown = json!({"id": "1", name: shown});
        let mut it = Scenario::new(widget(fields)).created(json!({name: first}), shown.clone());
        let config = json!({name: second});
        let script = format!(
            "GET /widgets/1 -> 200 {shown}\nPATCH /widgets/1 {config} -> 204\n* GET /widgets/1 -> 200 {shown}"
        );
        assert_eq!(
            it.apply(config, &script).diagnostics.is_empty(),
            settles,
            "{second}"
        );
        assert_eq!(it.sees(shown)[name] == second, settles, "{second}");
    }
}

#[test]
fn null_is_drift_from_an_empty_value_that_reads_showed() {
    let config = json!({"hosts": [], "size": 0, "on": false});
    let shown = json!({"id": "1", "hosts": [], "size": 0, "on": false});
    let mut it = Scenario::new(widget(fields)).created(config.clone(), shown.clone());
    assert_eq!(
        it.sees(json!({"id": "1", "hosts": null})),
        json!({"id": "1", "on": false})
    );

    let mut it = Scenario::new(widget(fields)).created(config, json!({"id": "1", "hosts": null}));
    assert_eq!(it.sees(json!({"id": "1", "hosts": null})), shown);
}

#[test]
fn a_key_is_the_servers_once_it_has_come_back_twice() {
    let (config, ours) = (
        json!({"labels": {"a": "1"}}),
        json!({"id": "1", "labels": {"a": "1"}}),
    );
    let more = json!({"id": "1", "labels": {"a": "1", "b": "2"}});
    let script = format!(
        "GET /widgets/1 -> 200 {more}\nPATCH /widgets/1 {config} -> 204\nGET /widgets/1 -> 200 {ours}"
    );
    for stays_away_for_a_while in [false, true] {
        let mut it = Scenario::new(widget(fields)).created(config.clone(), ours.clone());
        for _ in 0..2 {
            assert_eq!(it.sees(more.clone()), more);
            it.apply(config.clone(), &script).succeeds();
        }
        if stays_away_for_a_while {
            it.sees(ours.clone());
        }
        assert_eq!(it.sees(more.clone()) == more, stays_away_for_a_while);
    }
}

#[test]
fn a_key_that_is_said_to_be_the_servers_is_never_drift() {
    let model = widget(|a| _ = a.string("labels").map().server_keys(&["b"]));
    let ours = json!({"id": "1", "labels": {"a": "1"}});
    let imported =
        Scenario::new(model.clone()).imported(json!({"id": "1", "labels": {"a": "1", "b": "1"}}));
    assert_eq!(imported.state(), ours);
    let mut it = Scenario::new(model).created(json!({"labels": {"a": "1"}}), ours.clone());
    for revision in ["1", "2"] {
        let shown = json!({"id": "1", "labels": {"a": "1", "b": revision}});
        assert_eq!(it.sees(shown), ours);
    }
    let stray = it.sees(json!({"id": "1", "labels": {"a": "1", "b": "2", "c": "3"}}));
    assert_eq!(stray["labels"], json!({"a": "1", "c": "3"}));
}

#[test]
fn an_edit_shows_inside_an_undescribed_list_of_one() {
    let mut it = Scenario::new(widget(fields))
        .created(json!({"name": "a"}), json!({"id": "1", "name": "a"}));
    assert_eq!(
        it.sees(json!({"count": 1, "feeds": [{"id": "1", "name": "b"}]}))["name"],
        "b"
    );
}

#[test]
fn an_import_leaves_out_the_servers_bookkeeping() {
    let model = widget(|a| _ = a.string("writers").list().bookkeeping());
    let it = Scenario::new(model).imported(json!({"id": "1", "name": "a", "writers": ["w"]}));
    assert_eq!(it.state(), json!({"id": "1", "name": "a"}));
}

#[test]
fn after_an_import_what_the_server_completes_or_adds_settles() {
    let shown = json!({"id": "1", "note": "www.example.com.", "hosts": ["a", "added"]});
    let mut it = Scenario::new(widget(fields)).imported(shown.clone());
    let config = json!({"note": "www", "hosts": ["a"]});
    let script = format!(
        "GET /widgets/1 -> 200 {shown}\nPATCH /widgets/1 {config} -> 204\n* GET /widgets/1 -> 200 {shown}"
    );
    it.apply(config.clone(), &script).succeeds();
    it.sees(shown);
    it.apply(config, "").succeeds();
}

#[test]
fn an_edit_that_the_server_spells_as_before_settles() {
    let shown = json!({"id": "1", "note": "big-box"});
    let mut it = Scenario::new(widget(fields)).created(json!({"note": "Big Box"}), shown.clone());
    let read = format!("GET /widgets/1 -> 200 {shown}");
    let script = format!("{read}\nPATCH /widgets/1 {{\"note\": \"Big Box!\"}} -> 204\n{read}");
    it.apply(json!({"note": "Big Box!"}), &script).succeeds();
    assert_eq!(it.sees(shown)["note"], "Big Box!");
}
