//! A value that the description allows is neither refused nor changed.

use serde_json::{Value as Json, json};

use super::{Scenario, replaced, widget};
use crate::Value;
use crate::rest::model::{Attribute, Attributes, Kind};
use crate::rest::resolved::{Limits, Node};
use crate::rest::validate;

fn accepts(declare: fn(&mut Attributes), config: Json) -> bool {
    let root = Node::root(Attributes::collect(declare));
    validate::accepts(&root, &Value::from_json(&config).unwrap())
}

/// Creates `config`, which is sent as `body` and read back so.
fn sending(declare: fn(&mut Attributes), config: Json, body: Json) -> Scenario {
    let mut it = Scenario::new(replaced(declare));
    let shown = with_id(body.clone());
    let script = format!("POST /widgets {body} -> 201 {shown}\nGET /widgets/1 -> 200 {shown}");
    it.apply(config.clone(), &script).succeeds();
    it.settles(config, shown);
    it
}

fn with_id(mut object: Json) -> Json {
    object["id"] = "1".into();
    object
}

fn limit(a: &mut Attributes) {
    a.object("limit").attributes(|a| {
        a.object("cpu").variant().combines().attributes(|a| {
            a.integer("cores").required();
            a.string("unit");
        });
        a.object("memory").variant().combines().attributes(|a| {
            a.integer("bytes").required();
            a.string("unit");
        });
        a.string("preset").variant();
    });
}

#[test]
fn variants_that_combine_may_not_contradict_each_other() {
    let (cpu, memory) = (json!({"cores": 1, "unit": "a"}), json!({"bytes": 2}));
    for (value, is_valid) in [
        (json!({"cpu": cpu, "memory": memory}), true),
        (
            json!({"cpu": cpu, "memory": {"bytes": 2, "unit": "a"}}),
            true,
        ),
        (
            json!({"cpu": cpu, "memory": {"bytes": 2, "unit": "b"}}),
            false,
        ),
        (json!({"cpu": cpu, "preset": "small"}), false),
        (json!({}), false),
    ] {
        assert_eq!(accepts(limit, json!({"limit": value})), is_valid, "{value}");
    }
}

#[test]
fn each_combined_variant_is_sent_read_and_removed() {
    let both = json!({"limit": {"cpu": {"cores": 1}, "memory": {"bytes": 2}}});
    let mut it = sending(limit, both, json!({"limit": {"cores": 1, "bytes": 2}}));
    let drifted = json!({"limit": {"cores": 1, "bytes": 3}});
    let state = it.sees(with_id(drifted.clone()));
    assert_eq!(state["limit"]["memory"]["bytes"], 3);
    let shown = [drifted, json!({"limit": {"cores": 1}})];
    let put = r#"PUT /widgets/1 {"limit": {"cores": 1}} -> 204"#;
    let one = json!({"limit": {"cpu": {"cores": 1}}});
    it.changes(one, &[put], &shown).succeeds();

    let shown = with_id(json!({"limit": {"cores": 1, "bytes": 2}}));
    let imported = Scenario::new(widget(limit)).imported(shown);
    let state = &imported.state()["limit"];
    assert_eq!([&state["cpu"]["cores"], &state["memory"]["bytes"]], [1, 2]);
}

#[test]
fn a_variant_that_the_server_adds_is_left_alone() {
    let one = json!({"limit": {"cpu": {"cores": 1}}});
    let mut it = sending(limit, one.clone(), json!({"limit": {"cores": 1}}));
    it.settles(one, with_id(json!({"limit": {"cores": 1, "bytes": 2}})));
}

fn spans(a: &mut Attributes) {
    let span: fn(&mut Attributes) = |a| {
        a.integer("from");
        a.integer("to").nullable().null_if_unset();
    };
    a.object("span").attributes(span);
    a.object("spans").list().attributes(span);
}

#[test]
fn a_field_that_the_api_needs_is_null_in_every_write_while_it_is_unset() {
    let both = |span: Json| json!({"span": span, "spans": [span]});
    let sent = |from: u8, to: Json| both(json!({"from": from, "to": to}));
    let mut before = sent(1, Json::Null);
    let mut it = sending(spans, both(json!({"from": 1})), before.clone());
    for (config, after) in [
        (json!({"from": 2}), sent(2, Json::Null)),
        (json!({"from": 2, "to": 5}), sent(2, 5.into())),
        (json!({"from": 2}), sent(2, Json::Null)),
    ] {
        let put = format!("PUT /widgets/1 {after} -> 204");
        let shown = [before, after.clone()];
        it.changes(both(config), &[&put], &shown).succeeds();
        before = after;
    }
}

#[test]
fn text_or_a_number_in_a_list_is_told_by_its_spelling() {
    let plain: fn(&mut Attributes) = |a| _ = a.any("ports").list().text_or(&["integer"]);
    let texts = ["80", "http", "true", "1.5", "007", "[1]", "", "\"80\""];
    let config = json!({"ports": texts});
    let body = json!({"ports": [80, "http", "true", "1.5", "007", "[1]", "", "80"]});
    assert!(accepts(plain, config.clone()));
    sending(plain, config.clone(), body.clone());
    let imported = Scenario::new(widget(plain)).imported(with_id(body));
    assert_eq!(imported.state(), with_id(config));
}

#[test]
fn json_that_also_takes_text_is_still_read_as_json() {
    let json: fn(&mut Attributes) = |a| _ = a.json("ports").list().text_or(&["integer"]);
    let config = json!({"ports": ["80", "\"ssh\"", "http", "[1]"]});
    let body = json!({"ports": [80, "ssh", "http", [1]]});
    assert!(accepts(json, config.clone()));
    sending(json, config, body.clone());
    let imported = Scenario::new(widget(json)).imported(with_id(body));
    assert_eq!(imported.state()["ports"][2], "\"http\"");
}

fn matches(pattern: &str, text: &str) -> bool {
    let mut attribute = Attribute::new("a", Kind::String);
    attribute.pattern(pattern);
    Limits::of(&attribute)
        .unmet(&Kind::String, &text.into())
        .is_none()
}

#[test]
fn a_pattern_means_what_it_does_in_ecmascript() {
    for (pattern, valid, invalid) in [
        (r"^\<\w+\>$", "<a_1>", "a"),
        (r"^a\sb$", "a\u{a0}b", "a_b"),
        (r"^[^\S]$", "\u{feff}", "a"),
        (r"^[\w-.]+$", "a-.", "a+"),
        (r"^[a&&b~~]+$", "&~", "c"),
        (r"^[+--]$", ",", "."),
        (r"^[[a]$", "[", "b"),
        (r"^{a}\/$", "{a}/", "a/"),
        (r"^[^]$", "\n", ""),
        (r"^[\b]\cJ\0\x41\u00e9$", "\u{8}\n\0Aé", "b"),
        (r"^(?<n>a|b){2,3}?$", "ab", "a"),
        (r"^..$", "😀", "abc"),
        (r"^.$", "😀", "\r"),
    ] {
        assert!(matches(pattern, valid), "{pattern}");
        assert!(!matches(pattern, invalid), "{pattern}");
    }
}

#[test]
fn a_pattern_of_another_dialect_is_not_checked() {
    let patterns =
        r"(?i)a \Aa\z [[:alpha:]] [a-z&&[^b]] a++ a{,2} []a] (?=a) (a)\1 \p{L} \uD800 (a";
    for pattern in patterns.split(' ') {
        assert!(matches(pattern, "%"), "{pattern}");
    }
}
