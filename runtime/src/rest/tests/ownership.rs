//! Nothing is overwritten, taken into state or deleted unless it is known to be ours.

use serde_json::{Value as Json, json};

use super::{Scenario, listed, named, widget};
use crate::rest::code;
use crate::rest::model::{Call, Resource};

const EXISTS: &str = "This t_widget already exists";

#[test]
fn a_look_that_failed_allows_no_overwrite() {
    for answer in ["403", "400", "500", r#"200 {"ok": false}"#] {
        let mut it = Scenario::new(named(Call::put("/widgets/{name}")));
        let mut outcome = it.apply(
            json!({"name": "a"}),
            &format!("* GET /widgets/a -> {answer}"),
        );
        assert!(
            outcome
                .diagnostics
                .remove(0)
                .detail
                .contains("nothing was written"),
            "{answer}"
        );
    }
}

#[test]
fn the_list_can_show_a_name_to_be_free_or_taken_where_a_read_does_not() {
    let resource = || named(Call::put("/widgets/{name}")).list(Call::get("/widgets").items(""));
    let script = r#"
        * GET /widgets/a -> 403
        GET /widgets -> 200 []
        PUT /widgets/a {} -> 200
        GET /widgets/a -> 200 {"name": "a"}"#;
    Scenario::new(resource())
        .apply(json!({"name": "a"}), script)
        .succeeds();
    let script = r#"
        * GET /widgets/a -> 404
        * GET /widgets -> 200 [{"name": "a"}]"#;
    Scenario::new(resource())
        .apply(json!({"name": "a"}), script)
        .reports(EXISTS);
}

#[test]
fn an_upsert_is_refused_before_it_is_sent() {
    let by_list = || listed(|_| {}).unique(&["name"]);
    let by_name = widget(|_| {})
        .unique(&["name"])
        .lookup(Call::get("/widgets/by-name/{name}"));
    for (resource, script) in [
        (
            by_list(),
            r#"GET /widgets -> 200 [{"id": "7", "name": "A"}]
            GET /widgets/7 -> 200 {"id": "7", "name": "A"}"#,
        ),
        (
            by_list(),
            "GET /widgets -> 200 [\"7\"]\n* GET /widgets/7 -> 200 {\"id\": \"7\", \"name\": \"a\"}",
        ),
        (
            by_name,
            r#"GET /widgets/by-name/a -> 200 {"id": "7", "name": "a"}"#,
        ),
    ] {
        let error = Scenario::new(resource)
            .apply(json!({"name": "a"}), script)
            .reports(EXISTS);
        assert!(error.detail.contains(r#"id = "7""#));
    }
    let script = r#"GET /widgets -> 206 [{"id": "7", "name": "b"}]"#;
    Scenario::new(by_list())
        .apply(json!({"name": "a"}), script)
        .reports("The list at GET /widgets is not whole");
}

#[test]
fn a_creation_time_is_recognised_under_any_usual_name_and_in_any_form() {
    for (field, time) in [
        ("creationTimestamp", json!("2029-12-31T23:00:00Z")),
        ("date_added", json!("2029-12-30 23:00:00")),
        ("createdOn", json!(1_893_450_000)),
        ("gmt_create", json!(1_893_450_000_000_u64)),
        ("inserted_at", json!("Mon, 31 Dec 2029 23:00:00 GMT")),
    ] {
        // Only the read shows it.
        let object = json!({"id": "1", field: time});
        let script =
            format!("POST /widgets {{}} -> 200 {{\"id\": \"1\"}}\nGET /widgets/1 -> 200 {object}");
        let mut it = Scenario::new(widget(|_| {}));
        it.apply(json!({}), &script).reports(EXISTS);
        assert_eq!(it.state(), Json::Null);
    }
}

#[test]
fn an_object_under_the_servers_spelling_of_the_name_may_be_an_older_one() {
    let resource = named(Call::post("/widgets")).list(Call::get("/widgets").items(""));
    let script = r#"
        GET /widgets/My%20Box -> 404
        GET /widgets -> 200 [{"name": "my-box"}]
        POST /widgets {"name": "My Box"} -> 200 {"name": "my-box"}"#;
    Scenario::new(resource)
        .apply(json!({"name": "My Box"}), script)
        .reports(EXISTS);
}

#[test]
fn after_a_lost_answer_only_an_object_with_every_configured_value_is_ours() {
    let ours = json!({"id": "9", "name": "web", "hosts": ["b", "a"], "public": false});
    for (key, value) in [
        ("id", json!("9")),
        ("name", json!("Web")),
        ("hosts", json!(["a"])),
        ("hosts", Json::Null),
        ("public", json!(true)),
    ] {
        let mut found = ours.clone();
        found[key] = value;
        let mut it = Scenario::new(listed(|a| {
            a.string("hosts").list();
            a.bool("public");
        }));
        let config = json!({"name": "web", "hosts": ["a", "b"], "public": false});
        let script = format!(
            "GET /widgets -> 200 []\nPOST /widgets {config} -> 502\n* GET /widgets -> 200 [{found}]\n* GET /widgets/9 -> 200 {found}"
        );
        let codes = Vec::from_iter(
            it.apply(config, &script)
                .diagnostics
                .iter()
                .map(|it| it.code),
        );
        assert_eq!(it.state().is_null(), found != ours, "{found}");
        assert_eq!(
            codes,
            Vec::from_iter((found != ours).then_some(Some(code::MAY_EXIST)))
        );
    }
}

#[test]
fn a_create_is_never_sent_again_on_the_word_of_a_list() {
    let script = r#"
        GET /widgets -> 200 []
        POST /widgets {"name": "a"} -> 503 (retry-after: 1)
        * GET /widgets -> 200 []"#;
    let outcome = Scenario::new(listed(|_| {})).apply(json!({"name": "a"}), script);
    assert_eq!(
        outcome
            .reports("POST /widgets failed with 503 Service Unavailable")
            .code,
        Some(code::MAY_EXIST)
    );
}

#[test]
fn a_create_that_can_only_land_at_one_address_is_sent_again() {
    let config = json!({"name": "a", "size": 2});
    for (size, is_ours) in [(2, true), (99, false)] {
        let mut it = Scenario::new(named(Call::post("/widgets")));
        let script = format!(
            r#"GET /widgets/a -> 404
            POST /widgets {config} -> 503 (retry-after: 90)
            * GET /widgets/a -> 404
            POST /widgets {config} -> 409
            * GET /widgets/a -> 200 {{"name": "a", "size": {size}}}"#
        );
        assert!(it.apply(config.clone(), &script).took.as_secs() >= 90);
        assert_eq!(!it.state().is_null(), is_ours);
    }
}

fn stamped() -> Scenario {
    let shown = json!({"id": "1", "name": "a", "serial": 7, "uid": "u1", "created": "2030-01-01T00:00:00Z"});
    let resource = widget(|a| {
        a.string("uid").computed();
        a.string("created").computed();
    });
    Scenario::new(resource).created(json!({"name": "a"}), shown)
}

#[test]
fn an_id_that_was_given_out_again_is_another_objects() {
    let theirs = r#"* GET /widgets/1 -> 200 {"id": "1", "name": "z", "uid": "u2", "created": "2030-02-01T00:00:00Z"}"#;
    stamped()
        .apply(json!({"name": "b"}), theirs)
        .reports("The t_widget no longer exists");
    let (mut refreshed, mut destroyed, mut older) = (stamped(), stamped(), stamped());
    refreshed
        .refresh(theirs)
        .reports("Another t_widget has taken this one's place");
    destroyed.destroy(theirs).succeeds();
    // State from before there were fingerprints.
    older.block.stored.private = br#"{"tfgen": 1}"#.into();
    older.destroy(theirs).succeeds();
    assert!(
        [refreshed, destroyed, older]
            .iter()
            .all(|it| it.state().is_null())
    );
}

#[test]
fn one_sign_of_another_object_stops_everything() {
    for (uid, created) in [
        ("u2", "2030-01-01T00:00:00Z"),
        ("u1", "2030-02-01T00:00:00Z"),
        // With all its values, it may have been restored.
        ("u2", "2030-02-01T00:00:00Z"),
        ("u0", "2029-01-01T00:00:00Z"),
    ] {
        let mut it = stamped();
        let other = json!({"id": "1", "name": "a", "uid": uid, "created": created});
        it.destroy(&format!("* GET /widgets/1 -> 200 {other}"))
            .reports("This may be another t_widget");
        assert_eq!(it.state()["uid"], "u1");
    }
}

#[test]
fn a_time_that_is_rounded_or_is_only_the_clock_is_no_sign() {
    let read = |time: &str| {
        format!(
            "GET /widgets/1 -> 200 {}\n",
            json!({"id": "1", "uid": "u1", "created": time})
        )
    };
    let mut it = stamped();
    it.refresh(&read("2030-01-01T01:00:00.734+01:00"))
        .succeeds();
    it.refresh(&(read("2030-01-01T00:05:00Z") + &read("2030-01-01T00:05:01Z")))
        .succeeds();
    it.refresh(&read("2030-01-01T00:09:00Z")).succeeds();
}

#[test]
fn the_creation_time_of_a_version_is_not_the_objects() {
    let object =
        |version, time| json!({"id": "1", "metadata": {"version": version, "created_time": time}});
    let mut it =
        Scenario::new(widget(|_| {})).created(json!({}), object(1, "2030-01-01T00:00:00Z"));
    it.refresh(&format!(
        "GET /widgets/1 -> 200 {}",
        object(2, "2030-02-01T00:00:00Z")
    ))
    .succeeds();
}

fn tag() -> Resource {
    let mut resource = named(Call::post("/widgets"));
    resource.read = Call::get("/widgets").items("");
    resource
}

#[test]
fn a_name_in_another_case_is_another_object_unless_the_server_folded_ours() {
    for (stored_as, is_ours) in [("Prod", false), ("prod", true)] {
        let mut it = Scenario::new(tag());
        let script = format!(
            r#"* GET /widgets -> 200 []
            POST /widgets {{"name": "Prod"}} -> 201
            GET /widgets -> 200 [{{"name": "{stored_as}"}}]"#
        );
        it.apply(json!({"name": "Prod"}), &script).succeeds();
        it.refresh(r#"* GET /widgets -> 200 [{"name": "prod"}]"#)
            .succeeds();
        assert_eq!(!it.state().is_null(), is_ours);
    }
}

#[test]
fn a_new_object_is_not_mistaken_for_an_older_one_in_another_case() {
    let mut it = Scenario::new(tag());
    let script = r#"
        * GET /widgets -> 200 [{"name": "prod", "size": 1}]
        POST /widgets {"name": "Prod"} -> 201
        GET /widgets -> 200 [{"name": "prod", "size": 1}]
        GET /widgets -> 200 [{"name": "prod", "size": 1}, {"name": "Prod", "size": 2}]"#;
    it.apply(json!({"name": "Prod"}), script).succeeds();
    assert_eq!(it.state(), json!({"name": "Prod", "size": 2}));
}

#[test]
fn an_upsert_is_not_held_up_by_what_a_list_still_shows() {
    let script = r#"
        GET /widgets -> 200 [{"id": "7", "name": "a"}]
        * GET /widgets/7 -> 404
        * GET /widgets -> 200 []
        POST /widgets {"name": "a"} -> 200 {"id": "8"}
        GET /widgets/8 -> 200 {"id": "8", "name": "a"}"#;
    Scenario::new(listed(|_| {}).unique(&["name"]))
        .apply(json!({"name": "a"}), script)
        .succeeds();
}

#[test]
fn an_object_that_the_list_shows_only_now_is_new_whatever_its_time_says() {
    let object = r#"{"id": "1", "creation_date": "2015-01-01T00:00:00Z"}"#;
    for (list, is_new) in [(object, true), ("", false)] {
        let mut script = format!(
            "GET /widgets -> 200 []\nPOST /widgets {{}} -> 200 {object}\nGET /widgets -> 200 [{list}]"
        );
        if is_new {
            script += &format!("\nGET /widgets/1 -> 200 {object}");
        }
        let mut it = Scenario::new(listed(|_| {}));
        it.apply(json!({}), &script);
        assert_eq!(!it.state().is_null(), is_new);
    }
}

#[test]
fn an_id_that_was_freed_since_the_census_may_be_given_to_a_new_object() {
    let (old, new) = (r#"{"id": "1", "uid": "a"}"#, r#"{"id": "1", "uid": "b"}"#);
    let script = format!(
        "GET /widgets -> 200 [{old}]\nPOST /widgets {{}} -> 201 {new}\nGET /widgets/1 -> 200 {new}"
    );
    Scenario::new(listed(|_| {}))
        .apply(json!({}), &script)
        .succeeds();
}

#[test]
fn times_that_give_milliseconds_are_compared_by_them() {
    let object = |time: &str| json!({"id": "1", "created": format!("2030-01-01T00:00:{time}Z")});
    let mut it = Scenario::new(widget(|_| {})).created(json!({}), object("00.100"));
    it.refresh(&format!("GET /widgets/1 -> 200 {}", object("00.100432")))
        .succeeds();
    it.refresh(&format!("* GET /widgets/1 -> 200 {}", object("00.900")))
        .reports("This may be another t_widget");
}

#[test]
fn an_id_that_the_description_lacks_is_not_kept_as_it_is() {
    let mut it =
        Scenario::new(widget(|_| {})).created(json!({}), json!({"id": "1", "uid": "s3cret-token"}));
    assert!(!String::from_utf8_lossy(&it.block.stored.private).contains("s3cret"));
    it.refresh(r#"* GET /widgets/1 -> 200 {"id": "1", "uid": "another"}"#)
        .reports("This may be another t_widget");
}
