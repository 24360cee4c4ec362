//! Cases that random providers seldom reach: elements of a set that only blanks tell apart, where a
//! wrong pair would swap or merge them, and values deep inside a secret.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::observe::observe;
use super::refresh::refresh;
use super::tree::elements;
use super::{AfterWrite, Private, Stored, pairing};
use crate::rest::codec::decode;
use crate::rest::model::{Attribute, Kind};
use crate::rest::resolved::Node;
use crate::value::Value;

/// A type with one attribute, the set `rules`.
fn root() -> Node {
    let mut rules = Attribute::new("rules", Kind::Object.set());
    rules.attributes(|a| {
        a.integer("port");
        a.bool("log");
        a.string("hosts").list();
        a.string("key").computed();
    });
    Node::resource_root(vec![rules])
}

/// The elements as they are written. Decoding them as a set would drop repeats.
fn rules(json: Json) -> Vec<Value> {
    let root = root();
    let rule = |json| decode(root.children[0].shape().element(), json);
    json.as_array().unwrap().iter().map(rule).collect()
}

fn holding(rules: Vec<Value>) -> Value {
    Value::object([("rules", rules)])
}

#[test]
fn an_element_that_asks_for_a_blank_gets_the_partner_that_has_it() {
    let root = root();
    let element = root.children[0].shape().element();
    // Without a port, neither has a value to be found by.
    for port in [json!(80), Json::Null] {
        let config = rules(json!([{"port": port}, {"port": port, "log": false}]));
        let state = rules(json!([
            {"port": port, "log": false, "key": "a"},
            {"port": port, "log": true, "key": "b"},
        ]));
        let pairs = pairing::by_subset(element, &config, &state);
        assert_eq!(pairs, [Some(1), Some(0)], "{port}");
    }
}

#[test]
fn elements_that_differ_only_in_a_blank_are_not_paired_by_their_order() {
    let root = root();
    let [with, without] = [json!({"port": 80, "log": false}), json!({"port": 80})];
    let (state, read) = (rules(json!([with, without])), rules(json!([without, with])));
    let pairs = pairing::by_any_means(root.children[0].shape().element(), &state, &read);
    assert_eq!(pairs, [Some(1), Some(0)]);
}

#[test]
fn a_blank_tells_apart_elements_whose_text_the_server_respells() {
    let root = root();
    let state = rules(json!([{"hosts": ["WEB"]}, {"hosts": ["WEB"], "port": 0}]));
    let read = rules(json!([{"hosts": ["web"], "port": 0}, {"hosts": ["web"]}]));
    let pairs = pairing::by_any_means(root.children[0].shape().element(), &state, &read);
    assert_eq!(pairs, [Some(1), Some(0)]);
}

#[test]
fn unknowns_are_filled_from_the_element_that_matches_what_is_known() {
    let configured = rules(json!([{"hosts": [""]}, {"hosts": []}]));
    let mut planned = configured.clone();
    for rule in &mut planned {
        rule.set("log", Value::Unknown);
    }
    let after = rules(json!([{"hosts": [], "log": false}, {"hosts": [""]}]));
    let write = AfterWrite {
        configured: &holding(configured),
        planned: &holding(planned),
        after: &holding(after),
        ..AfterWrite::default()
    };
    let state = observe(&root(), write, Private::default()).stored.state;
    let expected = rules(json!([{"hosts": [""]}, {"hosts": [], "log": false}]));
    assert_eq!(elements(state.get("rules")), expected);
}

#[test]
fn a_refresh_keeps_apart_elements_that_the_server_shows_alike() {
    let state = holding(rules(json!([{"port": 80, "log": false}, {"port": 80}])));
    let shown = json!({"port": 80, "log": false});
    let read = holding(rules(json!([shown, shown])));
    let stored = Stored {
        state,
        ..Stored::default()
    };
    let refreshed = refresh(&root(), &stored, &read, &BTreeSet::new());
    assert_eq!(refreshed.stored.state, stored.state);
}

#[test]
fn an_empty_element_keeps_its_place_when_the_server_fills_it() {
    let mut root = root();
    root.children[0].model.kind = Kind::Object.list();
    let stored = Stored {
        state: holding(rules(json!([{}, {"port": 80}]))),
        ..Stored::default()
    };
    let read = holding(rules(json!([{"port": 22}, {"port": 80}])));
    let refreshed = refresh(&root, &stored, &read, &BTreeSet::new());
    assert_eq!(refreshed.stored.state.get("rules"), read.get("rules"));
}

/// A type whose one attribute, `login`, holds a secret that reads do not show.
fn root_with_login(kind: Kind) -> Node {
    let mut login = Attribute::new("login", kind);
    login.attributes(|a| {
        a.string("password").write_only();
        a.bool("admin");
    });
    Node::resource_root(vec![login])
}

#[test]
fn a_blank_tells_apart_elements_whose_secrets_are_not_shown() {
    let root = root_with_login(Kind::Object.set());
    let login = |password: &str, admin: Option<bool>| {
        Value::object([("password", Value::from(password)), ("admin", admin.into())])
    };
    let element = root.children[0].shape().element();
    let written = [login("a", None), login("b", Some(false))];
    let read = [json!({"admin": false}), json!({})].map(|it| decode(element, &it));
    let pairs = pairing::by_any_means(element, &written, &read);
    assert_eq!(pairs, [Some(1), Some(0)]);
}

#[test]
fn an_object_that_holds_only_a_secret_may_be_left_out_of_reads() {
    let root = root_with_login(Kind::Object);
    let before = decode(root.shape(), &json!({"login": {"admin": true}}));
    let login = Value::object([("password", Value::from("a")), ("admin", false.into())]);
    let configured = Value::object([("login", login)]);
    let write = AfterWrite {
        configured: &configured,
        planned: &configured,
        prior: &before,
        before: &before,
        after: &decode(root.shape(), &json!({})),
        ..AfterWrite::default()
    };
    let overruled = observe(&root, write, Private::default()).overruled;
    assert!(overruled.is_empty());
}

#[test]
fn nothing_inside_a_secret_reaches_private_state() {
    let mut login = Attribute::new("login", Kind::Object);
    login.sensitive().attributes(|a| {
        a.object("answers").list().attributes(|a| {
            a.string("text");
        });
    });
    let root = Node::resource_root(vec![login]);
    let login = |text: Json| json!({"login": {"answers": [{"text": text}]}});
    let config = decode(root.shape(), &login("rosebud".into()));
    let write = AfterWrite {
        configured: &config,
        planned: &config,
        after: &config,
        ..AfterWrite::default()
    };
    let private = observe(&root, write, Private::default()).stored.private;
    let stored: Json = serde_json::from_slice(&private.save(&[])).unwrap();
    assert_eq!(stored["marks"], login(true.into()));
    assert!(!stored.to_string().contains("rosebud"), "{stored}");
}
