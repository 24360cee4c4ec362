//! Only a changed configuration replaces an object.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};

fn cluster() -> (Scenario, Json) {
    let resource = widget(|a| {
        a.string("zone").replace();
        a.string("nodes").list().replace();
        a.string("steps").list().replace().ordered();
        a.object("disk").attributes(|a| {
            a.string("image").replace();
            a.integer("size");
        });
    });
    let config =
        json!({"zone": "n", "nodes": ["a", "b"], "steps": ["x", "y"], "disk": {"image": "i"}});
    let mut shown = config.clone();
    shown["id"] = json!("1");
    (
        Scenario::new(resource).created(config.clone(), shown),
        config,
    )
}

fn with(config: &Json, name: &str, value: Json) -> Json {
    let mut config = config.clone();
    config[name] = value;
    config
}

#[track_caller]
fn refresh(it: &mut Scenario, shown: &Json) {
    let shown = with(shown, "id", json!("1"));
    it.refresh(&format!("GET /widgets/1 -> 200 {shown}"))
        .succeeds();
}

#[test]
fn drift_in_a_create_only_argument_is_a_warning_with_both_values() {
    for (name, now, path, values) in [
        (
            "zone",
            json!("s"),
            "zone",
            r#"has "n", and the server has "s"."#,
        ),
        (
            "zone",
            Json::Null,
            "zone",
            r#"has "n", and the server has no value."#,
        ),
        (
            "nodes",
            json!(["a", "b", "c"]),
            "nodes",
            r#"has ["a","b"], and the server has ["a","b","c"]."#,
        ),
        (
            "steps",
            json!(["y", "x"]),
            "steps",
            r#"and the server has ["y","x"]."#,
        ),
        (
            "disk",
            json!({"image": "j"}),
            "disk.image",
            r#"has "i", and the server has "j"."#,
        ),
        (
            "disk",
            Json::Null,
            "disk.image",
            "and the server has no value.",
        ),
    ] {
        let (mut it, config) = cluster();
        for _ in 0..2 {
            refresh(&mut it, &with(&config, name, now.clone()));
            let warning = it
                .apply(config.clone(), "")
                .reports(&format!("`{path}` has changed on the server"));
            assert!(warning.detail.contains(values), "{}", warning.detail);
        }
        refresh(&mut it, &config);
        it.apply(config, "").succeeds();
    }
}

#[test]
fn an_imported_object_is_no_exception() {
    let (mut it, config) = cluster();
    it.block.stored.private = br#"{"tfgen": 1, "origin": "imported"}"#.into();
    refresh(&mut it, &with(&config, "zone", json!("s")));
    it.apply(config, "")
        .reports("`zone` has changed on the server");
}

#[test]
fn writing_the_servers_value_accepts_the_drift() {
    let (mut it, config) = cluster();
    let config = with(&config, "zone", json!("s"));
    refresh(&mut it, &config);
    let read = format!("GET /widgets/1 -> 200 {}", with(&config, "id", json!("1")));
    it.apply(config.clone(), &read).succeeds();
    refresh(&mut it, &config);
    it.apply(config, "").succeeds();
    assert_eq!(it.state()["zone"], "s");
}

#[test]
fn another_order_replaces_nothing() {
    let (mut it, config) = cluster();
    let reordered = with(&config, "nodes", json!(["b", "a"]));
    refresh(&mut it, &reordered);
    it.apply(config.clone(), "").succeeds();
    let read = format!("GET /widgets/1 -> 200 {}", with(&config, "id", json!("1")));
    it.apply(reordered, &read)
        .reports("`nodes` keeps its order");
}

#[test]
fn a_changed_configuration_still_replaces() {
    for (name, value) in [
        ("zone", json!("w")),
        ("steps", json!(["y", "x"])),
        ("nodes", json!(["a"])),
    ] {
        let (mut it, config) = cluster();
        refresh(&mut it, &with(&config, "zone", json!("s")));
        it.apply(with(&config, name, value), "* GET /widgets/1 -> 401");
        assert!(it.block.was_replaced, "{name}");
    }
}

#[test]
fn an_argument_that_is_not_set_follows_the_server() {
    let resource = widget(|a| _ = a.string("zone").replace());
    let mut it = Scenario::new(resource).created(json!({}), json!({"id": "1", "zone": "n"}));
    refresh(&mut it, &json!({"zone": "s"}));
    it.apply(json!({}), "").succeeds();
    assert_eq!(it.state()["zone"], "s");
}

#[test]
fn a_secret_that_has_drifted_is_not_shown_or_kept() {
    let resource = widget(|a| _ = a.string("seed").replace().sensitive());
    let config = json!({"seed": "first-secret"});
    let mut it = Scenario::new(resource).created(config.clone(), with(&config, "id", json!("1")));
    refresh(&mut it, &json!({"seed": "second-secret"}));
    let warning = it
        .apply(config, "")
        .reports("`seed` has changed on the server");
    let private = String::from_utf8_lossy(&it.block.stored.private);
    assert!(!format!("{warning:?}{private}").contains("-secret"));
}

#[test]
fn a_value_that_vanished_from_older_state_replaces_nothing() {
    let (mut it, config) = cluster();
    it.block.stored.state.set("zone", crate::Value::Null);
    let read = format!("GET /widgets/1 -> 200 {}", with(&config, "id", json!("1")));
    it.apply(config, &read)
        .reports("`zone` has changed on the server");
    assert!(!it.block.was_replaced);
}
