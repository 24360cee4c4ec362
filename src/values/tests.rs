use std::collections::HashSet;

use serde_json::{Value as Json, json};

use super::{Nulls, Sampling, View, as_answered};
use crate::mock::tests::resolve;

const PETS: &str = "
Pet: {name!: string, $: {oneOf: [Cat, Dog]}}
Cat: {$: {allOf: [Pet]}, kind!: {$: {enum: [cat]}}, lives: integer}
Dog: {$: {allOf: [Pet]}, kind!: {$: {enum: [dog]}}, friend: Dog}";

/// A schema in the tests' shorthand, which may refer to `Pet`, `Cat` and `Dog`.
fn view_of(schema: &str) -> View<'static> {
    let resolved = resolve(&format!("POST /it: {{in: {schema}}}{PETS}"), "");
    let api = &Box::leak(Box::new(resolved)).descriptions[0].api;
    let body = api.operations[0].body.as_ref().unwrap();
    View::new(&api.schemas, body.content[0].schema)
}

#[test]
fn each_constraint_is_checked_and_can_be_met() {
    #[rustfmt::skip]
    let table = [
        ("{a!: string}", json!({}), "`a` is required"),
        ("{a!: string}", json!({"a": null}), "`a` may not be null"),
        ("{a: [integer]}", json!({"a": [1, 1.5]}), "`a.1` must be a whole number"),
        ("{a: string, $: {additionalProperties: false}}", json!({"b": 1}), "`b` is not a known field"),
        ("{$: {additionalProperties: {type: boolean}}}", json!({"b": 1}), "`b` must be true or false"),
        ("{$: {enum: [a, b]}}", json!("c"), r#"it must be one of "a", "b""#),
        ("{$: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 0.5}}", json!(0), "it must be above 0"),
        ("{$: {type: integer, maximum: -7}}", json!(0), "it must be at or below -7"),
        ("{$: {type: string, minLength: 40}}", json!("é"), "it must have at least 40 characters"),
        ("{$: {type: string, maxLength: 2}}", json!("abc"), "it must have at most 2 characters"),
        (r"{$: {type: string, pattern: '^AC[0-9a-f]{32}(-\d+)?$'}}", json!("AC"), r"it must match the pattern `^AC[0-9a-f]{32}(-\d+)?$`"),
        ("{$: {type: string, format: uuid}}", json!("1"), "it must have the format `uuid`"),
        ("{$: {type: array, minItems: 3, uniqueItems: true, items: {type: string}}}", json!(["a", "b", "a"]), "it may not repeat an element"),
        ("Pet", json!({"kind": "cat"}), "`name` is required"),
        ("Dog", json!({"kind": "dog", "name": "a", "friend": {"kind": "cat"}}), r#"`friend.kind` must be one of "dog""#),
    ];
    for (schema, json, complaint) in table {
        let view = view_of(schema);
        let violation = view.check(&json, Nulls::AreValues).unwrap_err();
        assert_eq!(violation.to_string(), complaint);
        let sample = view.sample(Sampling::unique("it", 7));
        assert!(sample.is_some_and(|it| view.accepts(&it)), "{schema}");
    }
}

#[test]
fn an_example_is_used_only_if_it_is_valid_and_need_not_be_unique() {
    let view = view_of("{$: {type: string, pattern: '^(0|[1-9][0-9]*)$', example: '12'}}");
    assert_eq!(view.sample(Sampling::any("it", 1)), Some(json!("12")));
    let all: HashSet<_> = (0..20)
        .map(|it| view.sample(Sampling::unique("it", it)))
        .collect();
    assert_eq!(all.len(), 20);
    let view = view_of("{$: {type: integer, minimum: 5, maximum: 5, example: 1}}");
    assert_eq!(view.sample(Sampling::any("it", 1)), Some(json!(5)));
}

#[test]
fn a_value_is_shown_as_its_schema_declares() {
    let schema =
        "{id!: string, owner: {id: integer}, displayName: string, count!: integer, pet: Pet,
        mode: {$: {type: string, default: auto}}, pin: {$: {type: string, writeOnly: true}}}";
    let view = view_of(schema);
    let pet = json!({"kind": "cat", "name": "a", "lives": "9"});
    let held =
        json!({"id": 1, "owner": 2, "display_name": "x", "pin": "1", "other": 1, "pet": pet});
    let pet = json!({"kind": "cat", "name": "a", "lives": 9});
    let shown: Json = json!({
        "id": "1", "owner": {"id": 2}, "displayName": "x", "count": 0, "pet": pet,
        "mode": "auto",
    });
    assert_eq!(as_answered(&view, &held), shown);
}
