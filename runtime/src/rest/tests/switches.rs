//! A flag picks one of two calls, of which an API may have only one.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::model::{Attributes, Call, Change, Encoding};

fn flag(a: &mut Attributes) {
    a.bool("backups");
}

fn on_only() -> Change {
    let on = Call::post("/widgets/{id}/on").encoding(Encoding::Empty);
    Change::new().set(on).attributes(&["backups"])
}

fn both() -> Change {
    on_only().unset(Call::delete("/widgets/{id}/on"))
}

fn backups(is_on: bool) -> Json {
    json!({"backups": is_on})
}

fn shown(is_on: bool) -> Json {
    json!({"id": "1", "backups": is_on})
}

fn made(more: fn(&mut Attributes), change: Change, is_on: bool) -> Scenario {
    Scenario::new(widget(more).change(change)).created(backups(is_on), shown(is_on))
}

#[test]
fn each_value_has_its_call() {
    let mut it = made(flag, both(), false);
    for (is_on, call) in [
        (true, "POST /widgets/1/on -> 204"),
        (false, "DELETE /widgets/1/on -> 204"),
    ] {
        it.changes(backups(is_on), &[call], &[shown(!is_on), shown(is_on)])
            .succeeds();
        it.settles(backups(is_on), shown(is_on));
    }
}

#[test]
fn a_flag_that_is_removed_goes_back_to_its_default() {
    let mut it = made(
        |a| _ = a.bool("backups").server_default(json!(false)),
        both(),
        true,
    );
    let call = "DELETE /widgets/1/on -> 204";
    it.changes(json!({}), &[call], &[shown(true), shown(false)])
        .succeeds();
    it.settles(json!({}), shown(false));
}

#[test]
fn a_flag_that_has_no_default_stays_when_it_is_removed() {
    for change in [both(), on_only()] {
        let (plan, outcome) = made(flag, change, true).plan(&json!({}));
        outcome.reports("`backups` stays as it is");
        assert_eq!(plan.replace, []);
    }
}

#[test]
fn what_no_call_undoes_replaces_the_object() {
    let (plan, outcome) = made(flag, on_only(), true).plan(&backups(false));
    outcome.reports("`backups` is not changed in place");
    assert_eq!(plan.replace, ["backups".into()]);
}

#[test]
fn drift_that_no_call_undoes_never_replaces_it() {
    let mut it = made(flag, on_only(), false);
    for _ in 0..2 {
        it.sees(shown(true));
        let outcome = it.changes(backups(false), &[], &[shown(true)]);
        assert_eq!(outcome.diagnostics[0].summary, "`backups` stays as it is");
        assert!(!it.block.was_replaced);
    }
}

#[test]
fn a_value_that_the_create_overruled_replaces_nothing() {
    let mut it = Scenario::new(widget(flag).change(on_only()));
    let script = r#"
        POST /widgets {"backups": false} -> 201 {"id": "1"}
        * GET /widgets/1 -> 200 {"id": "1", "backups": true}"#;
    let outcome = it.apply(backups(false), script);
    outcome.reports("The API kept another value for `backups`");
    it.sees(shown(true));
    assert_eq!(it.plan(&backups(false)).0.replace, []);
}

#[test]
fn an_imported_object_is_not_replaced_for_want_of_a_call() {
    let mut it = Scenario::new(widget(flag).change(on_only()));
    it.block
        .restore(&shown(true), br#"{"tfgen": 1, "origin": "imported"}"#);
    let (plan, outcome) = it.plan(&backups(false));
    outcome.reports("`backups` differs from the imported object");
    assert_eq!(plan.replace, []);
}
