//! A setter takes the new values of its arguments, with its modifiers and any former values.

use serde_json::json;

use super::{Scenario, named, widget};
use crate::rest::model::{Attributes, Call, Change, Resource};

fn resize() -> Call {
    Call::post("/widgets/{id}/resize")
}

/// A widget whose `size` is 1, and is changed by `call`.
fn sized(more: fn(&mut Attributes), call: Call) -> Scenario {
    let model = widget(more).change(Change::new().call(call).attributes(&["size", "force"]));
    Scenario::new(model).created(json!({"size": 1}), json!({"id": "1", "size": 1}))
}

fn size(a: &mut Attributes) {
    a.integer("size");
}

fn size_and_force(a: &mut Attributes) {
    a.integer("size");
    a.bool("force").modifier();
}

fn with_password() -> Resource {
    let call = Call::post("/widgets/{id}/password").fields("password", "new");
    let change = Change::new().call(call.former_fields("password", "old"));
    widget(|a| _ = a.string("password").sensitive().write_only().unreturned())
        .change(change.attributes(&["password"]))
}

#[test]
fn a_command_has_its_constants_its_own_field_and_what_it_always_takes() {
    let call = resize()
        .fields("size", "/to/gb")
        .constants("type", json!("grow"));
    let mut it = sized(size, call.always(&["label={size}", "id"]));
    let call = r#"POST /widgets/1/resize {"type": "grow", "to": {"gb": 2}, "label": "2", "id": "1"} -> 204"#;
    let shown = [json!({"size": 1}), json!({"size": 2})];
    it.changes(json!({"size": 2}), &[call], &shown).succeeds();
    it.settles(json!({"size": 2}), json!({"id": "1", "size": 2}));
}

#[test]
fn a_value_that_the_server_has_already_is_not_set_again() {
    let mut it = sized(size, resize());
    it.changes(json!({"size": 2}), &[], &[json!({"size": 2})])
        .succeeds();
    assert_eq!(it.state()["size"], 2);
}

#[test]
fn a_value_that_the_server_ignores_stays_in_the_plan() {
    let mut it = sized(size, resize());
    let call = r#"POST /widgets/1/resize {"size": 2} -> 204"#;
    let outcome = it.changes(json!({"size": 2}), &[call], &[json!({"size": 1})]);
    outcome.reports("The API kept another value for `size`");
    assert_eq!(it.sees(json!({"id": "1", "size": 1}))["size"], 1);
}

#[test]
fn a_verb_whose_answer_was_lost_is_not_sent_again() {
    let mut it = sized(size, resize());
    let call = r#"POST /widgets/1/resize {"size": 2} -> lost"#;
    let outcome = it.changes(json!({"size": 2}), &[call], &[json!({"size": 1})]);
    outcome.reports("POST /widgets/1/resize failed");
    assert_eq!(it.state(), json!({"id": "1", "size": 1}));
}

#[test]
fn no_number_is_made_up_for_an_argument_that_is_removed() {
    let outcome = sized(size, resize()).changes(json!({}), &[], &[json!({"size": 1})]);
    outcome.reports("`size` may not have been cleared");
}

#[test]
fn a_modifier_goes_with_the_change() {
    let call = r#"POST /widgets/1/resize {"size": 2, "force": true} -> 204"#;
    let (config, shown) = (
        json!({"size": 2, "force": true}),
        json!({"id": "1", "size": 2}),
    );
    let mut it = sized(size_and_force, resize());
    it.changes(
        config.clone(),
        &[call],
        &[json!({"size": 1}), shown.clone()],
    )
    .succeeds();
    it.settles(config, shown);
}

#[test]
fn a_modifier_alone_makes_no_call() {
    let (config, mut it) = (
        json!({"size": 1, "force": true}),
        sized(size_and_force, resize()),
    );
    it.changes(config, &[], &[json!({"size": 1})]).succeeds();
    assert_eq!(it.state()["force"], true);
}

#[test]
fn a_modifier_is_no_part_of_a_create() {
    let change = Change::new().call(resize()).attributes(&["size", "force"]);
    let script = r#"
        POST /widgets {"size": 1} -> 201 {"id": "1"}
        GET /widgets/1 -> 200 {"id": "1", "size": 1}"#;
    let mut it = Scenario::new(widget(size_and_force).change(change));
    it.apply(json!({"size": 1, "force": true}), script)
        .succeeds();
}

#[test]
fn a_modifier_that_the_call_requires_is_asked_for_by_the_plan() {
    let mut it = sized(size_and_force, resize().always(&["force"]));
    let error = it
        .apply(json!({"size": 2}), "")
        .reports("Missing required argument");
    assert!(error.detail.starts_with("Set `force`"), "{error:?}");
}

#[test]
fn the_former_password_goes_with_the_new_one_and_an_error_shows_neither() {
    let (old, new) = ("k7Qm2xVb9Lr4", "t8WnZp3cH6yD");
    let mut it =
        Scenario::new(with_password()).created(json!({"password": old}), json!({"id": "1"}));
    let call = format!(
        "POST /widgets/1/password {}",
        json!({"old": old, "new": new})
    );
    let refused = format!(r#"{call} -> 403 {{"message": "{new} is like {old}"}}"#);
    let outcome = it.changes(json!({"password": new}), &[&refused], &[json!({})]);
    let error = outcome.reports("POST /widgets/1/password failed with 403 Forbidden");
    assert!(!error.detail.contains(old) && !error.detail.contains(new));
    assert_eq!(it.state()["password"], old);

    let taken = format!("{call} -> 204");
    it.changes(json!({"password": new}), &[&taken], &[json!({})])
        .succeeds();
    assert_eq!(it.state()["password"], new);
}

#[test]
fn a_password_that_was_taken_is_in_state_though_the_read_after_it_fails() {
    let config = json!({"password": "k7Qm2xVb9Lr4"});
    let mut it = Scenario::new(with_password()).created(config, json!({"id": "1"}));
    let script = r#"
        GET /widgets/1 -> 200 {"id": "1"}
        POST /widgets/1/password {"old": "k7Qm2xVb9Lr4", "new": "t8WnZp3cH6yD"} -> 204
        GET /widgets/1 -> 403"#;
    let outcome = it.apply(json!({"password": "t8WnZp3cH6yD"}), script);
    outcome.reports("GET /widgets/1 failed with 403 Forbidden");
    assert_eq!(it.state(), json!({"id": "1", "password": "t8WnZp3cH6yD"}));
}

#[test]
fn a_write_only_value_is_set_after_the_create_with_or_without_a_version() {
    for version in [json!(1), json!(null)] {
        let mut model = with_password();
        model.attributes[2].update_only();
        let config = json!({"password_wo": "k7Qm2xVb9Lr4", "password_wo_version": version});
        let script = r#"
            POST /widgets {} -> 201 {"id": "1"}
            * GET /widgets/1 -> 200 {"id": "1"}
            POST /widgets/1/password {"new": "k7Qm2xVb9Lr4"} -> 204
            GET /widgets/1 -> 200 {"id": "1"}"#;
        let mut it = Scenario::new(model);
        it.apply(config.clone(), script).succeeds();
        it.settles(config, json!({"id": "1"}));
    }
}

#[test]
fn a_reference_that_is_given_by_name_and_shown_by_id_settles() {
    let change = Change::new().call(Call::post("/widgets/{id}/move"));
    let model = widget(|a| _ = a.string("pool")).change(change.attributes(&["pool"]));
    let [before, after] = [17, 42].map(|id| json!({"id": "1", "pool": {"id": id}}));
    let mut it = Scenario::new(model).created(json!({"pool": "small"}), before.clone());
    it.settles(json!({"pool": "small"}), before.clone());
    let call = r#"POST /widgets/1/move {"pool": "large"} -> 204"#;
    it.changes(
        json!({"pool": "large"}),
        &[call],
        &[before.clone(), after.clone()],
    )
    .succeeds();
    it.settles(json!({"pool": "large"}), after);
    assert_eq!(it.sees(before)["pool"], "17");
}

#[test]
fn a_rename_is_kept_when_a_later_call_fails() {
    let setter = |verb: &str, name| {
        let call = Call::post(&format!("/widgets/{{name}}/{verb}"));
        Change::new().call(call).attributes(&[name])
    };
    let model = named(Call::post("/widgets")).change(setter("rename", "name"));
    let mut it = Scenario::new(model.change(setter("resize", "size")));
    it.block
        .restore(&json!({"name": "a", "size": 1}), br#"{"tfgen": 1}"#);
    let script = r#"
        GET /widgets/a -> 200 {"name": "a", "size": 1}
        * GET /widgets/b -> 404
        POST /widgets/a/rename {"name": "b"} -> 204
        * GET /widgets/b -> 200 {"name": "b", "size": 1}
        POST /widgets/b/resize {"size": 2} -> 402"#;
    let outcome = it.apply(json!({"name": "b", "size": 2}), script);
    outcome.reports("POST /widgets/b/resize failed with 402 Payment Required");
    assert_eq!(it.state(), json!({"name": "b", "size": 1}));
}

#[test]
fn a_plan_that_replaces_says_why_a_call_is_not_used() {
    let model = widget(|a| {
        _ = a
            .string("image")
            .replace()
            .replace_note("A rebuild erases it.")
    });
    let shown = json!({"id": "1", "image": "a"});
    let mut it = Scenario::new(model).created(json!({"image": "a"}), shown);
    let (plan, outcome) = it.plan(&json!({"image": "b"}));
    let warning = outcome.reports("`image` is not changed in place");
    assert_eq!(
        warning.detail,
        "A rebuild erases it. So the object is replaced."
    );
    assert_eq!(plan.replace, ["image".into()]);
    it.plan(&json!({"image": "a", "name": "new"})).1.succeeds();
}

#[test]
fn an_output_inside_an_argument_is_no_reason_to_call_its_setter() {
    let model = widget(|a| {
        a.object("disk").attributes(|a| {
            a.integer("size");
            a.integer("used").computed().volatile();
        });
    });
    let model = model.change(Change::new().call(resize()).attributes(&["disk"]));
    let config = |name| json!({"name": name, "disk": {"size": 1}});
    let shown = |name| json!({"id": "1", "name": name, "disk": {"size": 1, "used": 0}});
    let mut it = Scenario::new(model).created(config("a"), shown("a"));
    let call = r#"PATCH /widgets/1 {"name": "b"} -> 204"#;
    it.changes(config("b"), &[call], &[shown("a"), shown("b")])
        .succeeds();
}
