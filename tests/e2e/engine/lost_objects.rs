//! Every object that is made reaches state, once; and no other does.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::*;
use crate::support::api::Delivery;

const LISTED: &str = "list: {call: GET /widgets, items: ''}";

/// A server that acts on a create, and then answers in its own way.
fn answering(answer: fn(Reply) -> Reply) -> impl Fn(&Request, &mut Store) -> Reply {
    move |request, store| match store.crud(request) {
        reply if request.method == "POST" => answer(reply),
        reply => reply,
    }
}

#[test]
fn the_id_is_found_wherever_a_create_gives_it() {
    let answers: [fn(Reply) -> Reply; 5] = [
        |reply| Reply::new(201, json!({"id": reply.json["id"]})),
        |reply| Reply::new(200, reply.json["id"].clone()),
        |_| Reply::empty(201).header("Location", "https://api.example.com/v1/widgets/2"),
        |_| Reply::empty(303).header("Location", "widgets/2"),
        |_| Reply::empty(204),
    ];
    for (index, answer) in answers.into_iter().enumerate() {
        setup(
            widget(if index == 4 { LISTED } else { "" }),
            answering(answer),
            |t| {
                // An older object of the same name is not the one.
                t.api.store().insert("/widgets", json!({"name": "a"}));
                t.widget(r#"name = "a""#).settles();
                assert_eq!(t.attributes(W)["id"], "2");
            },
        );
    }
}

#[test]
fn an_id_that_cannot_be_found_is_said_so() {
    setup(widget(""), answering(|_| Reply::empty(204)), |t| {
        t.widget(r#"name = "a""#)
            .apply_fails("The object may exist without being in state");
        assert_eq!(t.held()["name"], "a");
    });
}

#[test]
fn the_first_reads_may_miss_the_new_object() {
    let slow = |request: &Request, store: &mut Store| match store.count("GET") {
        ..3 if !request.is_write() => Reply::empty(404),
        _ => store.crud(request),
    };
    setup(widget(""), slow, |t| {
        t.widget(r#"name = "a""#).settles();
        assert_eq!(t.held()["id"], t.attributes(W)["id"]);
    });
}

#[test]
fn the_id_reaches_state_tainted_whatever_fails_after_the_create() {
    for failing in ["GET", "PATCH"] {
        let broken = move |request: &Request, store: &mut Store| match store.mode {
            "" if request.method == failing => Reply::new(403, json!({"message": "not now"})),
            _ => store.crud(request),
        };
        setup(
            widget("attributes: {wiki: {type: bool, update_only: true}}"),
            broken,
            |t| {
                t.widget("wiki = true").apply_fails("not now");
                assert_eq!(
                    (
                        t.instance(W)["status"].clone(),
                        t.attributes(W)["id"].clone()
                    ),
                    (json!("tainted"), json!("1"))
                );
                t.api.store().mode = "mended";
                t.settles();
                assert_eq!(t.held()["id"], "2");
            },
        );
    }
}

#[test]
fn a_create_that_may_have_gone_through_is_not_sent_again() {
    let answers: [fn(Reply) -> Reply; 3] = [
        |reply| reply.delivered(Delivery::HangUp),
        |_| Reply::empty(503),
        |_| Reply::empty(503).header("Retry-After", 0),
    ];
    for answer in answers {
        setup(widget(""), answering(answer), |t| {
            t.widget(r#"name = "a""#)
                .apply_fails("the request was not repeated");
            assert_eq!(t.held()["id"], "1");
        });
        setup(widget(LISTED), answering(answer), |t| {
            t.widget(r#"name = "a""#).settles();
            assert_eq!(t.held()["id"], t.attributes(W)["id"]);
        });
    }
}

#[test]
fn an_idempotency_key_makes_repeating_safe() {
    let once = |request: &Request, store: &mut Store| match store.count("POST") {
        0 => store.crud(request).delivered(Delivery::HangUp),
        _ if request.header("idempotency-key") == store.last("POST").header("idempotency-key") => {
            Reply::new(201, store.objects["/widgets/1"].clone())
        }
        _ => store.crud(request),
    };
    setup(
        widget("create: {call: POST /widgets, idempotency_header: Idempotency-Key}"),
        once,
        |t| {
            t.widget(r#"name = "a""#).settles();
            assert_eq!(
                t.api.store().last("POST").header("idempotency-key").len(),
                36
            );
            assert_eq!(t.api.store().count("POST"), 2);
            assert_eq!(t.held()["id"], "1");
        },
    );
}

#[test]
fn a_repeated_create_that_is_refused_for_its_own_first_try_keeps_the_object() {
    let first_answers: [fn(Reply) -> Reply; 2] = [
        |reply| reply.delivered(Delivery::HangUp),
        |_| Reply::empty(408),
    ];
    for first_answer in first_answers {
        let once = move |request: &Request, store: &mut Store| match store.count("PUT") {
            _ if !request.is_write() => store.crud(request),
            0 => first_answer(store.crud(request)),
            _ => Reply::new(409, json!({"message": "the name is taken"})),
        };
        setup(named_widget(""), once, |t| {
            t.widget(r#"name = "a"; size = 2"#).settles();
            assert_eq!(t.api.store().count("PUT"), 2);
            assert_eq!(t.attributes(W)["size"], t.held()["size"]);
        });
    }
}

#[test]
fn a_repeated_create_that_is_refused_for_another_object_does_not_take_it_over() {
    let tagged = "attributes: {tags: {type: list(string)}}";
    let adopting = "{adopt: true, attributes: {tags: {type: list(string)}}}";
    for (changes, last_status) in [(tagged, 409), (adopting, 502)] {
        let overtaken = move |request: &Request, store: &mut Store| match store.count("PUT") {
            _ if !request.is_write() => store.crud(request),
            0 => {
                let theirs = json!({"size": 2, "tags": ["theirs"]});
                store.objects.insert("/widgets/a".into(), theirs);
                Reply::empty(503)
            }
            _ => Reply::new(last_status, json!({"message": "not yours"})),
        };
        setup(named_widget(changes), overtaken, |t| {
            t.provider("max_retries = 1");
            t.widget(r#"name = "a"; size = 2; tags = ["mine"]"#)
                .apply_fails("not yours");
            assert_eq!(t.instance(W), Json::Null);
        });
    }
}

#[test]
fn an_upsert_does_not_take_over_an_object() {
    setup(named_widget(""), crud, |t| {
        t.api
            .store()
            .objects
            .insert("/widgets/a".into(), json!({"size": 1}));
        t.widget(r#"name = "a"; size = 2"#)
            .apply_fails("already exists")
            .assert_says(r#"id = "a""#);
        assert_eq!((t.held(), t.instance(W)), (json!({"size": 1}), Json::Null));
        t.import(W, "a");
        t.settles();
        assert_eq!(t.held()["size"], 2);
    });
}

#[test]
fn a_server_that_answers_for_any_name_does_not_block_a_create() {
    let blank = |request: &Request, store: &mut Store| match store.crud(request) {
        reply if reply.status == 404 => Reply::new(200, json!({"size": 0})),
        reply => reply,
    };
    setup(named_widget(""), blank, |t| {
        t.widget(r#"name = "a"; size = 2"#).settles();
        assert_eq!(t.held()["size"], 2);
    });
}

#[test]
fn an_answer_with_the_old_object_is_refused() {
    for (status, changes) in [
        (200, LISTED),
        (201, LISTED),
        (
            200,
            "attributes: {created_at: {type: string, computed: true}}",
        ),
        (200, "create: {call: POST /widgets, existed: [200]}"),
    ] {
        let get_or_create =
            move |request: &Request, store: &mut Store| match store.objects.values().next() {
                Some(old) if request.method == "POST" => {
                    Reply::new(status, old.clone()).header("Date", "Sun, 01 Jun 2025 00:02:00 GMT")
                }
                _ => store.crud(request),
            };
        setup(widget(changes), get_or_create, |t| {
            t.api.store().insert(
                "/widgets",
                json!({"name": "a", "created_at": "2025-06-01T00:00:00Z"}),
            );
            t.widget(r#"name = "a""#)
                .apply_fails("already exists")
                .assert_says(r#"id = "1""#);
            assert_eq!(t.instance(W), Json::Null);
        });
    }
}

/// A server that keeps each object under a slug of its name.
fn slugging(request: &Request, store: &mut Store) -> Reply {
    if request.method != "POST" {
        return store.crud(request);
    }
    let name = request.json["name"].as_str().unwrap();
    let slug = name.to_lowercase().replace(' ', "-");
    let object = json!({"name": slug});
    store
        .objects
        .insert(format!("/widgets/{slug}"), object.clone());
    Reply::new(201, object)
}

fn slugged_widget() -> Json {
    named_widget(
        "
        create: POST /widgets
        update: PATCH /widgets/{name}
        attributes: {name: {replace: true}}",
    )
}

#[test]
fn a_name_that_the_server_rewrites_still_finds_the_object() {
    setup(slugged_widget(), slugging, |t| {
        t.widget(r#"name = "My Widget""#).settles();
        t.widget(r#"name = "My Widget"; size = 2"#).settles();
        assert_eq!(t.held(), json!({"name": "my-widget", "size": 2}));
        t.widget(r#"name = "Other One""#).settles();
        assert_eq!(t.held(), json!({"name": "other-one"}));
        t.destroy();
        assert!(t.api.store().objects.is_empty());
    });
}

#[test]
fn a_tainted_object_that_is_not_under_its_own_name_stays_in_state() {
    for client in Client::CURRENT {
        Setup::run(client, slugged_widget(), Api::start(slugging), |t| {
            t.widget(r#"name = "My Widget""#).settles();
            t.run(&["taint", W]);
            t.apply_fails("There is no `My Widget` to delete");
            t.run(&["untaint", W]);
            t.run(&["apply", "-auto-approve", &format!("-replace={W}")]);
            assert_eq!(t.api.store().count("DELETE"), 1);
            assert_eq!(t.api.store().last("DELETE").path, "/widgets/my-widget");
        });
    }
}

#[test]
fn an_object_made_behind_a_503_is_found_without_waiting_as_that_asks() {
    let answer = |_| Reply::empty(503).header("Retry-After", 3600);
    setup(widget(LISTED), answering(answer), |t| {
        t.widget(r#"name = "a"; timeouts = { create = "20s" }"#)
            .settles();
        assert_eq!(t.held()["id"], t.attributes(W)["id"]);
    });
}

#[test]
fn a_create_is_not_sent_again_because_a_respelled_name_reads_as_absent() {
    let unavailable = |request: &Request, store: &mut Store| match slugging(request, store) {
        _ if request.method == "POST" => Reply::empty(503),
        reply => reply,
    };
    setup(slugged_widget(), unavailable, |t| {
        t.widget(r#"name = "My Widget""#)
            .apply_fails("the request was not repeated");
        assert_eq!(t.api.store().count("POST"), 1);
    });
}

#[test]
fn a_create_that_gets_a_503_and_leaves_nothing_is_sent_again() {
    let unavailable = |request: &Request, store: &mut Store| match store.count("POST") {
        0 if request.method == "POST" => Reply::empty(503),
        _ => slugging(request, store),
    };
    setup(slugged_widget(), unavailable, |t| {
        t.widget(r#"name = "plain""#).settles();
        assert_eq!(t.held(), json!({"name": "plain"}));
    });
}

#[test]
fn a_failed_update_leaves_a_respelled_name_as_the_user_wrote_it() {
    let blind = |request: &Request, store: &mut Store| match store.mode {
        "blind" if !request.is_write() && store.count("PATCH") > 0 => {
            Reply::new(403, json!({"message": "not now"}))
        }
        _ => slugging(request, store),
    };
    setup(slugged_widget(), blind, |t| {
        t.widget(r#"name = "My Widget""#).settles();
        t.api.store().mode = "blind";
        t.widget(r#"name = "My Widget"; size = 2"#)
            .apply_fails("not now");
        t.api.store().mode = "";
        t.settles();
        assert_eq!(t.api.store().count("DELETE"), 0);
        assert_eq!(t.held(), json!({"name": "my-widget", "size": 2}));
    });
}

#[cfg(unix)]
#[test]
fn ctrl_c_or_sigterm_during_a_create_keeps_the_object_untainted() {
    for client in Client::CURRENT {
        for signal in ["INT", "TERM"] {
            let late = answering(|reply| reply.delivered(Delivery::Late(Duration::from_secs(2))));
            Setup::run(client, widget(""), Api::start(late), |t| {
                let apply = t.widget(r#"name = "a""#).spawn(&["apply", "-auto-approve"]);
                t.api.wait_until(|store| store.count("POST") == 1);
                let run = Workspace::signal(apply, signal);
                assert_eq!(t.attributes(W)["id"], t.held()["id"], "{signal}: {run}");
                t.assert_empty_plan();
            });
        }
    }
}
