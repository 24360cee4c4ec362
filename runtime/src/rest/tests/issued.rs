//! An update's answer may hold a new secret, or something in the place of the old one.

use serde_json::{Value as Json, json};

use super::scenario::Outcome;
use super::{Scenario, widget};
use crate::rest::model::Attributes;

const KEY: &str = "k7Qm2xVb-9Lr4-Tz8e";
const OTHER: &str = "w3Hd6pNc-5Js1-Yf2a";

/// Renames an object that was made with `issued`. Each argument holds its fields besides the id.
fn update(fields: fn(&mut Attributes), [issued, answer, read]: [Json; 3]) -> (Json, Outcome) {
    let [issued, answer, read] = [issued, answer, read].map(|mut it| {
        it["id"] = "1".into();
        it
    });
    let mut it = Scenario::new(widget(fields));
    let script = format!("POST /widgets {{}} -> 201 {issued}\nGET /widgets/1 -> 200 {read}");
    it.apply(json!({}), &script).succeeds();
    let script = format!(
        r#"GET /widgets/1 -> 200 {read}
        PATCH /widgets/1 {{"name": "a"}} -> 200 {answer}
        GET /widgets/1 -> 200 {read}"#
    );
    let outcome = it.apply(json!({"name": "a"}), &script);
    (it.state(), outcome)
}

fn volatile_key_after(answer: &str, read: &str) -> Json {
    let shown = [KEY, answer, read].map(|it| json!({"key": it}));
    let (state, outcome) = update(
        |a| _ = a.string("key").computed().sensitive().volatile(),
        shown,
    );
    outcome.succeeds();
    state["key"].clone()
}

#[test]
fn a_mask_a_hint_or_a_digest_leaves_the_key() {
    assert_eq!(volatile_key_after("z8e", "z8e"), KEY);
    for answer in [
        "k7##",
        "k7Qm",
        "k7Qxxxx8e",
        "********-****-Tz8e",
        "k7Qm[REDACTED]Tz8e",
        "000000000000",
        "Only shown once, at creation",
        "SCRAM-SHA-256$4096:c2FsdA==$a2V5",
        "sha256:7d0a1fb6ffe9d3e2b50ec3a281ef458cdbfc3941beafc2b3f60a0a6c14c6dbc3",
        // Its SHA-1, SHA-384 and SHA-512.
        "1CFD5A79DBA84259AB126DED170412697A86AFF0",
        "RgBggFRKZ9teKYEq_CcjUwpG5vJ_jkjCIQc3w1omrzeCc7CClE5brADmwc5MZ6o3",
        "RCd1yISklPiLiP0gtSxVhZcgYyUnieyrbq9r4rkdHstG0/BzU1nAZktLSWc6Ix7OzghqEBgjQAag5DySYO3QLw==",
    ] {
        assert_eq!(volatile_key_after(answer, ""), KEY, "{answer}");
    }
}

#[test]
fn a_key_that_is_expected_may_have_any_form() {
    for answer in [OTHER, "w3Hd6p", "9e107d9d372bb6826bd81d3542a419d6"] {
        assert_eq!(volatile_key_after(answer, ""), answer);
    }
}

/// The keys of the elements `a` and `b`, where the answer has them in the other order.
fn elements_after(fields: fn(&mut Attributes), answer: &str) -> (Json, Outcome) {
    let issued = json!([{"name": "a", "key": KEY}, {"name": "b", "key": "b-0123456789"}]);
    let answer = json!([{"name": "b"}, {"name": "a", "key": answer}]);
    let read = json!([{"name": "a"}, {"name": "b"}]);
    let (state, outcome) = update(
        fields,
        [issued, answer, read].map(|it| json!({"users": it})),
    );
    assert_eq!(state["users"][1]["key"], "b-0123456789");
    (state["users"][0]["key"].clone(), outcome)
}

fn user(a: &mut Attributes) {
    a.string("name");
    a.string("key").sensitive();
}

#[test]
fn an_element_keeps_its_own_key_or_takes_its_new_one() {
    let volatile: [fn(&mut Attributes); 2] = [
        |a| {
            _ = a
                .object("users")
                .list()
                .computed()
                .volatile()
                .attributes(user)
        },
        |a| {
            a.object("users").list().computed().attributes(|a| {
                a.string("name");
                a.string("key").sensitive().volatile();
            });
        },
    ];
    for fields in volatile {
        for (answer, kept) in [("k7Qm****", KEY), (OTHER, OTHER)] {
            let (key, outcome) = elements_after(fields, answer);
            outcome.succeeds();
            assert_eq!(key, kept);
        }
    }
}

#[test]
fn an_elements_new_key_is_kept_though_no_plan_expected_it() {
    let (key, outcome) = elements_after(
        |a| _ = a.object("users").list().computed().attributes(user),
        OTHER,
    );
    outcome.reports("The server issued a new `users.key`");
    assert_eq!(key, OTHER);
}

#[test]
fn a_password_that_the_server_chose_is_kept_when_it_chooses_another() {
    let fields = |a: &mut Attributes| _ = a.string("password").sensitive();
    let with = |answer| {
        [
            json!({"password": KEY}),
            json!({"password": answer}),
            json!({}),
        ]
    };
    let (state, outcome) = update(fields, with(OTHER));
    outcome.reports("The server issued a new `password`");
    assert_eq!(state["password"], OTHER);

    let (state, outcome) = update(fields, with("9e107d9d372bb6826bd81d3542a419d6"));
    outcome.succeeds();
    assert_eq!(state["password"], KEY);
}

#[test]
fn a_new_key_that_the_answer_shortens_is_taken_from_the_read() {
    let mut it = Scenario::new(widget(|a| {
        _ = a.string("key").computed().sensitive().volatile()
    }))
    .created(json!({}), json!({"id": "1", "key": KEY}));
    let script = format!(
        r#"GET /widgets/1 -> 200 {{"id": "1", "key": "{KEY}"}}
        PATCH /widgets/1 {{"name": "a"}} -> 200 {{"id": "1", "key": "w3Hd...Yf2a"}}
        GET /widgets/1 -> 200 {{"id": "1", "name": "a", "key": "{OTHER}"}}"#
    );
    it.apply(json!({"name": "a"}), &script).succeeds();
    assert_eq!(it.state()["key"], OTHER);
}
