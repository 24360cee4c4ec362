//! A secret is kept where the schema hides it, and nowhere else.

use serde_json::json;

use super::{Scenario, replaced, widget};
use crate::rest::model::Attributes;

const KEY: &str = "k7Qm2xVb9Lr4";

fn fields(a: &mut Attributes) {
    a.string("password").sensitive().write_only();
    a.string("key").computed().sensitive();
    a.string("uri").computed();
    a.json("access").computed();
    a.string("config").map();
}

#[test]
fn a_key_that_is_shown_once_stays_whole() {
    for (name, issued, later) in [
        ("key", "k7Qm***2xVb9Lr4", ""),
        ("key", "k7Qm...2xVb9Lr4", "k7Q****"),
        ("uri", KEY, "k7Qm****Lr4"),
    ] {
        let mut it = Scenario::new(widget(fields));
        let [issued, later] = [issued, later].map(|it| json!({"id": "1", name: it}));
        let script = format!("POST /widgets {{}} -> 201 {issued}\nGET /widgets/1 -> 200 {later}");
        it.apply(json!({}), &script).succeeds();
        assert_eq!(it.sees(later), issued);
    }
}

#[test]
fn a_secret_that_no_schema_expects_is_left_out_and_the_user_is_told_once() {
    for (name, shown, stored) in [
        ("uri", json!(format!("db://u:{KEY}@host")), json!(null)),
        (
            "uri",
            json!(format!("https://host/?api_key={KEY}")),
            json!(null),
        ),
        (
            "access",
            json!({"host": "h", "login": {"password": KEY}}),
            json!(r#"{"host":"h","login":{}}"#),
        ),
        (
            "config",
            json!({"host": "h", "DB_PASSWORD": KEY}),
            json!({"host": "h"}),
        ),
    ] {
        let mut it = Scenario::new(widget(fields)).created(json!({}), json!({"id": "1"}));
        let shown = json!({"id": "1", name: shown});
        it.refresh(&format!("GET /widgets/1 -> 200 {shown}"))
            .reports(&format!("A secret is left out of `{name}`"));
        assert_eq!(it.sees(shown)[name], stored);
        assert!(!String::from_utf8_lossy(&it.block.stored.private).contains(KEY));
    }
}

#[test]
fn what_the_user_wrote_in_the_open_is_kept_and_its_drift_shows() {
    let config = json!({"config": {"token": KEY, "url": format!("https://u:{KEY}@host")}});
    let mut shown = config.clone();
    shown["id"] = "1".into();
    let mut it = Scenario::new(widget(fields)).created(config, shown.clone());
    assert_eq!(it.sees(shown.clone()), shown);
    shown["config"]["token"] = "another-token".into();
    it.refresh(&format!("GET /widgets/1 -> 200 {shown}"))
        .reports("A secret is left out of `config`");
    assert_eq!(it.state()["config"].get("token"), None);
}

#[test]
fn a_sensitive_value_is_not_repeated_in_an_output_that_plans_print() {
    let mut it = Scenario::new(widget(fields));
    let shown = json!({"id": "1", "key": KEY, "uri": format!("https://host/hooks/{KEY}")});
    let script = format!("POST /widgets {{}} -> 201 {shown}\nGET /widgets/1 -> 200 {shown}");
    it.apply(json!({}), &script)
        .reports("A secret is left out of `uri`");
    assert_eq!(it.state(), json!({"id": "1", "key": KEY}));
}

#[test]
fn a_password_that_comes_late_may_be_the_write_only_one() {
    for (argument, is_kept) in [("password", true), ("password_wo", false)] {
        let mut it = Scenario::new(widget(fields));
        let script = format!(
            "POST /widgets {{\"password\": \"{KEY}\"}} -> 201 {{\"id\": \"1\"}}\nGET /widgets/1 -> 200 {{\"id\": \"1\"}}"
        );
        it.apply(json!({argument: KEY}), &script).succeeds();
        it.refresh(&format!(
            "GET /widgets/1 -> 200 {{\"id\": \"1\", \"key\": \"db://u:{KEY}@host\"}}"
        ));
        assert_eq!(it.state().get("key").is_some(), is_kept);
    }
}

#[test]
fn a_secret_that_reads_return_is_imported_with_no_update() {
    let required = widget(|a| _ = a.string("password").required().sensitive().write_only());
    for model in [widget(fields), required] {
        let mut it = Scenario::new(model).imported(json!({"id": "1", "password": KEY}));
        it.apply(json!({"password": KEY}), "").succeeds();
        it.apply(json!({}), "").succeeds();
        assert_eq!(
            it.sees(json!({"id": "1", "password": "changed"}))["password"],
            "changed"
        );
    }
}

#[test]
fn an_ignored_change_of_a_secret_stays_in_the_plan() {
    let shown = json!({"id": "1", "password": KEY});
    let mut it = Scenario::new(widget(fields)).created(json!({"password": KEY}), shown.clone());
    let script = format!(
        "GET /widgets/1 -> 200 {shown}\nPATCH /widgets/1 {{\"password\": \"another\"}} -> 204\n* GET /widgets/1 -> 200 {shown}"
    );
    let warning = it
        .apply(json!({"password": "another"}), &script)
        .reports("The API kept another value for `password`");
    assert!(!warning.detail.contains(KEY));
    assert_eq!(it.sees(shown)["password"], KEY);
}

#[test]
fn an_error_hides_fields_with_a_secrets_name_and_keeps_complaints_about_them() {
    let body = json!({"errors": {"password": ["required", "is too short"]},
        "existing": {"client_secret": KEY, "key": KEY, "api_keys": [KEY], "name": "a"}});
    let outcome = Scenario::new(widget(fields))
        .apply(json!({}), &format!("POST /widgets {{}} -> 422 {body}"));
    let detail = outcome
        .reports("POST /widgets failed with 422 Unprocessable Entity")
        .detail;
    assert!(!detail.contains(KEY), "{detail}");
    for shown in [
        "password: required",
        "password: is too short",
        "existing.name: a",
    ] {
        assert!(detail.contains(shown), "{detail}");
    }
}

#[test]
fn a_password_that_is_a_common_word_costs_no_other_attribute() {
    let shown = json!({"id": "1", "password": "postgres", "uri": "postgres://host", "config": {}});
    assert_eq!(
        Scenario::new(widget(fields))
            .imported(shown.clone())
            .state(),
        shown
    );
}

#[test]
fn a_required_value_that_holds_a_secret_is_not_imported_as_empty() {
    let mut it = Scenario::new(widget(|a| _ = a.string("url").required()));
    it.block.restore(
        &json!({"id": "1"}),
        br#"{"tfgen": 1, "origin": "importing"}"#,
    );
    let script = format!(r#"GET /widgets/1 -> 200 {{"id": "1", "url": "https://u:{KEY}@host"}}"#);
    it.refresh(&script).reports("A secret is left out of `url`");
    assert_eq!(it.state(), json!({"id": "1"}));
}

#[test]
fn an_import_compares_a_create_only_text_but_for_its_secret() {
    let mut it = Scenario::new(widget(|a| _ = a.string("url").required().replace()));
    it.block.restore(
        &json!({"id": "1"}),
        br#"{"tfgen": 1, "origin": "importing"}"#,
    );
    let script = format!(r#"GET /widgets/1 -> 200 {{"id": "1", "url": "db://u:{KEY}@host"}}"#);
    it.refresh(&script).reports("A secret is left out of `url`");
    let config = |host| json!({"url": format!("db://u:{KEY}@{host}")});
    let error =
        (it.apply(config("elsewhere"), "")).reports("`url` differs from the imported object");
    assert!(error.detail.contains(r#"("db://u:***@host")"#));
    it.apply(config("host"), &script).succeeds();
    assert_eq!(it.state()["url"], config("host")["url"]);
}

#[test]
fn a_configured_url_whose_password_is_respelled_still_shows_drift() {
    let mut it = Scenario::new(widget(|_| {}));
    let script = r#"
        POST /widgets {"name": "db://u:p@ss1@host"} -> 201 {"id": "1"}
        GET /widgets/1 -> 200 {"id": "1", "name": "db://u:p%40ss1@host"}"#;
    it.apply(json!({"name": "db://u:p@ss1@host"}), script);
    assert_eq!(
        it.sees(json!({"id": "1", "name": "db://u:p%40ss1@host"}))["name"],
        "db://u:p@ss1@host"
    );
    assert_eq!(
        it.sees(json!({"id": "1", "name": "db://u:other1@elsewhere"}))["name"],
        "db://u:***@elsewhere"
    );
}

#[test]
fn what_only_shares_a_name_or_a_word_with_a_secret_is_kept() {
    let model = widget(|a| {
        a.string("env").map().sensitive();
        a.string("region").computed();
        a.string("labels").map();
    });
    let shown = json!({"id": "1", "env": {"REGION": "ap-southeast-2"}, "region": "ap-southeast-2",
        "labels": {"routing_key": "orders", "pin": "1.2.3", "auth-secret": "db-login"}});
    assert_eq!(Scenario::new(model).imported(shown.clone()).state(), shown);
}

#[test]
fn a_mask_in_state_is_not_written_back() {
    let mut it = Scenario::new(replaced(|a| _ = a.integer("size"))).created(
        json!({"name": "db://host"}),
        json!({"id": "1", "name": "db://host"}),
    );
    let read = format!(r#"GET /widgets/1 -> 200 {{"id": "1", "name": "db://u:{KEY}@host"}}"#);
    it.refresh(&read).reports("A secret is left out of `name`");
    let script = format!(
        "{read}\nPUT /widgets/1 {{\"name\": \"db://u:{KEY}@host\", \"size\": 1}} -> 204\n{read}"
    );
    // As a client plans it under `ignore_changes`.
    it.apply(json!({"name": it.state()["name"], "size": 1}), &script)
        .succeeds();
}

#[test]
fn a_map_that_repeats_a_write_only_value_still_shows_drift() {
    let mut it = Scenario::new(widget(fields));
    let shown = |a: &str| json!({"id": "1", "config": {"a": a, "bind": KEY}});
    let script = format!(
        "POST /widgets {} -> 201 {}\nGET /widgets/1 -> 200 {1}",
        json!({"password": KEY, "config": {"a": "1"}}),
        shown("1")
    );
    it.apply(json!({"password_wo": KEY, "config": {"a": "1"}}), &script)
        .reports("A secret is left out of `config`");
    assert_eq!(it.sees(shown("2"))["config"], json!({"a": "2"}));
    let added = json!({"id": "1", "config": {"a": "2", "token": "another1"}});
    assert_eq!(it.sees(added)["config"], json!({"a": "2", "token": "***"}));
}

#[test]
fn an_update_does_not_store_a_write_only_value_that_it_did_not_send() {
    let dsn = json!(format!("db://u:{KEY}@host"));
    // An ephemeral value is another in each run, and a read may lag behind a new version.
    for (earlier, version) in [(&dsn, None), (&json!(null), None), (&dsn, Some(2))] {
        let mut it = Scenario::new(widget(|a| {
            a.string("password").sensitive().write_only();
            a.string("dsn").computed().sensitive().volatile();
            a.string("key").computed().sensitive().volatile();
        }));
        let script = format!(
            "POST /widgets {{\"password\": \"{KEY}\"}} -> 201 {{\"id\": \"1\"}}\nGET /widgets/1 -> 200 {{\"id\": \"1\"}}"
        );
        it.apply(json!({"password_wo": KEY}), &script).succeeds();
        let before = json!({"id": "1", "dsn": earlier});
        let after = json!({"id": "1", "name": "a", "dsn": dsn, "key": "i5Su3dJust9Now"});
        let mut sent = json!({"name": "a"});
        if version.is_some() {
            sent["password"] = "n3xtRun5Value".into();
        }
        let script = format!(
            "GET /widgets/1 -> 200 {before}\nPATCH /widgets/1 {sent} -> 200 {after}\nGET /widgets/1 -> 200 {after}"
        );
        let config =
            json!({"password_wo": "n3xtRun5Value", "password_wo_version": version, "name": "a"});
        it.apply(config, &script)
            .reports("A secret is left out of `dsn`");
        assert_eq!(it.state().get("dsn"), None);
        assert_eq!(it.state()["key"], after["key"]);
    }
}

#[test]
fn an_update_that_fails_halfway_stores_no_write_only_value() {
    let mut it = Scenario::new(widget(fields)).created(json!({}), json!({"id": "1"}));
    let script = format!(
        r#"GET /widgets/1 -> 200 {{"id": "1"}}
        PATCH /widgets/1 {{"password": "{KEY}"}} -> 200 {{"id": "1", "key": "db://u:{KEY}@host"}}
        GET /widgets/1 -> 403"#
    );
    let outcome = it.apply(
        json!({"password_wo": KEY, "password_wo_version": 1}),
        &script,
    );
    assert_eq!(outcome.diagnostics.len(), 1);
    assert_eq!(it.state(), json!({"id": "1"}));
}
