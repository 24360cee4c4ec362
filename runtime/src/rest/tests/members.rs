//! Elements come and go through calls of their own, by body or by path.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::model::{Call, Change, Resource};

fn by_path() -> Resource {
    let change = Change::new()
        .add(Call::post("/widgets/{id}/tags"))
        .remove(Call::delete("/widgets/{id}/tags/{tag}"));
    widget(|a| _ = a.string("tags").list()).change(change.attributes(&["tags"]))
}

fn tags(tags: &[&str]) -> Json {
    json!({"tags": tags})
}

fn shown(tags: &[&str]) -> Json {
    json!({"id": "1", "tags": tags})
}

fn tagged(model: Resource, held: &[&str]) -> Scenario {
    Scenario::new(model).created(tags(held), shown(held))
}

#[test]
fn elements_are_removed_by_path_before_others_are_added() {
    let mut it = tagged(by_path(), &["a", "x/y"]);
    let calls = [
        "DELETE /widgets/1/tags/x%2Fy -> 204",
        r#"POST /widgets/1/tags {"tag": "b"} -> 204"#,
    ];
    let reads = [shown(&["a", "x/y"]), shown(&["a"]), shown(&["a", "b"])];
    it.changes(tags(&["b", "a"]), &calls, &reads).succeeds();
    it.settles(tags(&["b", "a"]), shown(&["a", "b"]));
}

#[test]
fn a_body_with_an_array_takes_all_elements_at_once() {
    let call =
        |verb: &str| Call::post(&format!("/widgets/{{id}}/{verb}")).fields("tags", "/all/*/name");
    let mut model = by_path();
    model.changes[0] = model.changes[0]
        .clone()
        .add(call("tag"))
        .remove(call("untag"));
    let calls = [
        r#"POST /widgets/1/untag {"all": [{"name": "a"}, {"name": "b"}]} -> 204"#,
        r#"POST /widgets/1/tag {"all": [{"name": "c"}, {"name": "d"}]} -> 204"#,
    ];
    let reads = [shown(&["a", "b"]), shown(&[]), shown(&["c", "d"])];
    tagged(model, &["a", "b"])
        .changes(tags(&["c", "d"]), &calls, &reads)
        .succeeds();
}

#[test]
fn an_object_is_edited_or_removed_at_its_key() {
    let change = Change::new()
        .add(Call::post("/widgets/{id}/rules"))
        .edit(Call::put("/widgets/{id}/rules/{key}"))
        .remove(Call::delete("/widgets/{id}/rules/{key}"));
    let model = widget(|a| {
        a.object("rules").list().attributes(|a| {
            a.string("key").required();
            a.integer("port");
        });
    });
    let rule = |key, port| json!({"key": key, "port": port});
    let [old, new] = [json!([rule("a", 1), rule("b", 2)]), json!([rule("b", 3)])];
    let mut it = Scenario::new(model.change(change.attributes(&["rules"])))
        .created(json!({"rules": old}), json!({"id": "1", "rules": old}));
    let calls = [
        "DELETE /widgets/1/rules/a -> 204",
        r#"PUT /widgets/1/rules/b {"key": "b", "port": 3} -> 204"#,
    ];
    let reads = [&old, &json!([rule("b", 2)]), &new].map(|it| json!({"rules": it}));
    it.changes(json!({"rules": new}), &calls, &reads).succeeds();
}

#[test]
fn a_single_value_is_detached_before_another_is_attached() {
    let change = Change::new()
        .add(Call::post("/widgets/{id}/attach"))
        .remove(Call::post("/widgets/{id}/detach"));
    let model = widget(|a| _ = a.string("host")).change(change.attributes(&["host"]));
    let mut it =
        Scenario::new(model).created(json!({"host": "a"}), json!({"id": "1", "host": "a"}));
    let calls = [
        "POST /widgets/1/detach {} -> 204",
        r#"POST /widgets/1/attach {"host": "b"} -> 403"#,
    ];
    let outcome = it.changes(
        json!({"host": "b"}),
        &calls,
        &[json!({"host": "a"}), json!({})],
    );
    outcome.reports("POST /widgets/1/attach failed with 403 Forbidden");
    assert_eq!(it.state(), json!({"id": "1"}));
}

#[test]
fn an_unset_list_is_left_to_a_child_resource() {
    let mut it = Scenario::new(by_path()).created(json!({}), shown(&[]));
    it.settles(json!({}), shown(&["theirs"]));
    let reads = [shown(&["theirs"]), json!({"name": "b", "tags": ["theirs"]})];
    let call = r#"PATCH /widgets/1 {"name": "b"} -> 204"#;
    it.changes(json!({"name": "b"}), &[call], &reads).succeeds();
    it.settles(
        json!({"name": "b"}),
        json!({"id": "1", "name": "b", "tags": []}),
    );
}

#[test]
fn an_element_that_is_there_already_is_not_added_and_counts_as_done() {
    let mut it = tagged(by_path(), &["a"]);
    let calls = [
        r#"POST /widgets/1/tags {"tag": "c"} -> 204"#,
        r#"POST /widgets/1/tags {"tag": "d"} -> 403"#,
    ];
    let reads = [shown(&["a", "b"]), shown(&["a", "b", "c"])];
    let outcome = it.changes(tags(&["a", "b", "c", "d"]), &calls, &reads);
    outcome.reports("POST /widgets/1/tags failed with 403 Forbidden");
    assert_eq!(it.sees(reads[1].clone()), reads[1]);
}

#[test]
fn a_404_excuses_a_removal_only_if_the_element_is_not_shown() {
    for (read, failures) in [(shown(&["a"]), 0), (shown(&["a", "b"]), 1)] {
        let script = format!(
            r#"GET /widgets/1 -> 200 {read}
            DELETE /widgets/1/tags/b -> 404
            {}"#,
            [
                r#"POST /widgets/1/tags {"tag": "c"} -> 204
            GET /widgets/1 -> 200 {"id": "1", "tags": ["a", "c"]}"#,
                ""
            ][failures]
        );
        let outcome = tagged(by_path(), &["a", "b"]).apply(tags(&["a", "c"]), &script);
        assert_eq!(outcome.diagnostics.len(), failures);
    }
}

#[test]
fn a_whole_update_that_blanks_a_childs_elements_puts_them_back() {
    let model = by_path().update(Call::put("/widgets/{id}"));
    let mut it = Scenario::new(model).created(json!({}), shown(&[]));
    it.sees(shown(&["theirs"]));
    let whole = json!({"name": "b", "tags": ["theirs"]});
    let calls = [
        r#"PUT /widgets/1 {"name": "b"} -> 204"#,
        &format!("PUT /widgets/1 {whole} -> 204"),
    ];
    let reads = [shown(&["theirs"]), json!({"name": "b", "tags": []}), whole];
    it.changes(json!({"name": "b"}), &calls, &reads).succeeds();
}

#[test]
fn elements_that_are_given_by_name_and_shown_by_id_settle() {
    let mut it = Scenario::new(by_path()).created(tags(&["web"]), shown(&["17"]));
    let call = r#"POST /widgets/1/tags {"tag": "db"} -> 204"#;
    it.changes(
        tags(&["web", "db"]),
        &[call],
        &[shown(&["17"]), shown(&["17", "42"])],
    )
    .succeeds();
    it.settles(tags(&["web", "db"]), shown(&["17", "42"]));
    let call = "DELETE /widgets/1/tags/web -> 204";
    it.changes(
        tags(&["db"]),
        &[call],
        &[shown(&["17", "42"]), shown(&["42"])],
    )
    .succeeds();
    it.settles(tags(&["db"]), shown(&["42"]));
}

#[test]
fn a_list_that_only_grows_is_replaced_for_the_users_removal_and_not_for_drift() {
    let mut model = by_path();
    model.changes[0].remove = None;
    let mut it = tagged(model, &["a", "b"]);
    assert_eq!(it.plan(&tags(&["a"])).0.replace, ["tags".into()]);
    it.sees(shown(&["a", "b", "theirs"]));
    let (plan, outcome) = it.plan(&tags(&["a", "b"]));
    outcome.reports("`tags` stays as it is");
    assert_eq!(plan.replace, []);
}

#[test]
fn drift_replaces_nothing_after_a_run_that_added_only_some_elements() {
    let mut model = by_path();
    model.changes[0].remove = None;
    let mut it = tagged(model, &["a"]);
    it.sees(shown(&["a", "theirs"]));
    let calls = [
        r#"POST /widgets/1/tags {"tag": "b"} -> 204"#,
        r#"POST /widgets/1/tags {"tag": "c"} -> 403"#,
    ];
    let reads = [shown(&["a", "theirs"]), shown(&["a", "theirs", "b"])];
    it.changes(tags(&["a", "b", "c"]), &calls, &reads);
    it.sees(reads[1].clone());
    assert_eq!(it.plan(&tags(&["a", "b", "c"])).0.replace, []);
}
