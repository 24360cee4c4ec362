//! An update does what the configuration says, and nothing else.

use serde_json::{Value as Json, json};

use super::*;

const FIELDS: &str = "
    attributes:
      note: {type: string}
      on: {type: bool}
      tags: {type: list(string)}
      labels: {type: map(string)}
      tier: {type: string, values: [free, paid], default: free}
      limits: {type: object, attributes: {cpu: {type: integer}, disk: {type: string}}}";
const ALL_SET: &str = r#"name = "a"; note = "n"; on = true; tags = ["t"]
    labels = { a = "1", b = "2" }; tier = "paid"; limits = { cpu = 2, disk = "big" }"#;
const FEW_SET: &str = r#"name = "a"; labels = { a = "1" }; limits = { cpu = 2 }"#;

fn put(changes: &str) -> Json {
    with(
        widget(changes),
        "resources: {widget: {update: 'PUT /widgets/{id}'}}",
    )
}

#[test]
fn a_removed_argument_is_cleared_by_put() {
    setup(put(FIELDS), crud, |t| {
        t.widget(ALL_SET).settles();
        t.widget(FEW_SET).settles();
        assert_eq!(
            t.held(),
            json!({"id": "1", "name": "a", "labels": {"a": "1"}, "limits": {"cpu": 2}})
        );
    });
}

/// A PATCH as typed servers read it: null is the same as absent, and objects are merged.
fn ignoring_null(request: &Request, store: &mut Store) -> Reply {
    match store
        .objects
        .get_mut(&request.path)
        .filter(|_| matches!(&*request.method, "PATCH" | "PUT"))
    {
        Some(held) => {
            let mut changes = request.json.clone();
            changes
                .as_object_mut()
                .unwrap()
                .retain(|_, value| !value.is_null());
            merge(held, changes);
            Reply::new(200, held.clone())
        }
        None => store.crud(request),
    }
}

#[test]
fn a_removed_argument_is_cleared_by_patch() {
    setup(widget(FIELDS), ignoring_null, |t| {
        t.widget(ALL_SET).settles();
        t.widget(FEW_SET)
            .apply()
            .assert_says("`on` may not have been cleared");
        t.assert_empty_plan();
        let cleared = json!({
            "id": "1", "name": "a", "note": "", "on": true, "tags": [], "labels": {"a": "1"},
            "tier": "free", "limits": {"cpu": 2, "disk": ""},
        });
        assert_eq!(t.held(), cleared);
    });
}

#[test]
fn a_put_that_turns_out_partial_is_followed_by_an_explicit_clear() {
    setup(put(FIELDS), ignoring_null, |t| {
        t.widget(r#"note = "n"; tier = "paid""#).settles();
        t.widget("").settles();
        assert_eq!(t.held(), json!({"id": "1", "note": "", "tier": "free"}));
    });
}

#[test]
fn a_refused_way_to_clear_is_followed_by_another() {
    let strict = |request: &Request, store: &mut Store| match request.json["note"].as_str() {
        Some("") => Reply::new(
            422,
            json!({"errors": [{"field": "note", "message": "too short"}]}),
        ),
        _ => store.crud(request),
    };
    setup(widget(FIELDS), strict, |t| {
        t.widget(r#"note = "n"; on = true"#).settles();
        t.widget("").settles();
        assert_eq!(t.held(), json!({"id": "1"}));
    });
}

#[test]
fn a_flag_that_is_at_its_default_is_not_turned_off_by_removing_it() {
    let on_by_default =
        |widget: &mut Json| widget["on"] = widget.get("on").cloned().unwrap_or(json!(true));
    setup(put(FIELDS), rewriting(on_by_default), |t| {
        t.widget("on = true").settles();
        t.widget("")
            .apply()
            .assert_says("`on` may not have been cleared");
        assert_eq!(t.held()["on"], true);
        t.assert_empty_plan();
    });
}

#[test]
fn what_the_user_left_alone_survives_a_put_and_a_patch_that_blanks() {
    let blanking = |request: &Request, store: &mut Store| {
        store.crud(&Request {
            method: request.method.replace("PATCH", "PUT"),
            ..request.clone()
        })
    };
    for model in [put(FIELDS), widget(FIELDS)] {
        setup(model, blanking, |t| {
            t.widget(r#"name = "a"; limits = { cpu = 1 }"#).settles();
            t.widget(r#"name = "b"; limits = { cpu = 2 }"#).plan();
            // Even an edit made after the plan is kept.
            t.edit("note", json!("theirs"));
            t.edit("on", json!(true));
            t.edit("limits", json!({"cpu": 1, "disk": "theirs"}));
            t.run(&["apply", "saved.plan"]);
            let kept = json!({"id": "1", "name": "b", "note": "theirs", "on": true,
                "limits": {"cpu": 2, "disk": "theirs"}});
            assert_eq!(t.held(), kept);
            t.assert_empty_plan();
        });
    }
}

#[test]
fn a_patch_that_refuses_its_own_values_gets_only_the_users() {
    let picky = |request: &Request, store: &mut Store| match request.json.get("note") {
        Some(_) => Reply::new(400, json!({"message": "note is read-only for this plan"})),
        None => store.crud(request),
    };
    setup(widget(FIELDS), picky, |t| {
        t.widget(r#"name = "a""#).settles();
        t.edit("note", json!("theirs"));
        t.widget(r#"name = "b""#).settles();
        assert_eq!(t.held(), json!({"id": "1", "name": "b", "note": "theirs"}));
    });
}

#[test]
fn an_update_sends_what_is_required_and_nothing_create_only_or_server_owned() {
    let model = widget(
        "
        update: {call: 'PATCH /widgets/{id}', always: [kind, 'widget_id=id', revision]}
        attributes:
          region: {type: string, replace: true}
          kind: {type: string, replace: true}
          owner: {type: string, computed: true}
          revision: {type: integer, computed: true, volatile: true}",
    );
    let own = |widget: &mut Json| {
        widget["owner"] = json!("root");
        widget["revision"] = (widget["revision"].as_i64().unwrap_or(0) + 1).into();
    };
    setup(model, rewriting(own), |t| {
        t.widget(r#"name = "a"; region = "north"; kind = "k""#)
            .settles();
        t.widget(r#"name = "b"; region = "north"; kind = "k""#)
            .plan();
        t.edit("revision", json!(7));
        t.run(&["apply", "saved.plan"]);
        assert_eq!(
            t.api.store().last("PATCH").json,
            json!({"name": "b", "kind": "k", "widget_id": "1", "revision": 7})
        );
    });
}

#[test]
fn an_update_only_argument_is_applied_right_after_create() {
    setup(
        widget("attributes: {wiki: {type: bool, update_only: true}}"),
        crud,
        |t| {
            t.widget(r#"name = "a"; wiki = true"#).settles();
            assert_eq!(t.api.store().last("POST").json, json!({"name": "a"}));
            assert_eq!(t.held()["wiki"], true);
        },
    );
}

#[test]
fn an_ignored_write_stays_in_the_plan() {
    let deaf = |request: &Request, store: &mut Store| match &*request.method {
        "PATCH" if store.mode.is_empty() => store.crud(&request.with(json!({}))),
        _ => store.crud(request),
    };
    setup(widget(""), deaf, |t| {
        t.widget(r#"name = "a""#).settles();
        t.widget(r#"name = "b""#)
            .apply()
            .assert_says(r#"The configuration has "b", and the server has "a""#);
        assert_eq!(t.held()["name"], "a");
        assert_eq!(t.planned_action(W), "update");
        t.api.store().mode = "listening";
        t.settles();
        assert_eq!(t.held()["name"], "b");
    });
}

#[test]
fn a_value_that_the_server_blanks_is_drift_and_no_normalisation() {
    let careless = |request: &Request, store: &mut Store| {
        let reply = store.crud(request);
        if request.method == "PATCH" && store.count("PATCH") == 0 {
            store.objects.get_mut(&request.path).unwrap()["note"] = json!("");
        }
        reply
    };
    setup(widget(FIELDS), careless, |t| {
        t.widget(r#"name = "a"; note = "n""#).settles();
        t.widget(r#"name = "b"; note = "n""#)
            .apply()
            .assert_says("The API blanked `note`");
        assert_eq!(t.planned_action(W), "update");
        t.settles();
        assert_eq!(t.held()["note"], "n");
    });
}

#[test]
fn reads_that_lag_behind_an_update_are_waited_out() {
    let lagging = |request: &Request, store: &mut Store| {
        let is_stale =
            !request.is_write() && store.count("PATCH") == 1 && store.reads_since_write() < 4;
        store.crud(request).showing(|widget| {
            if is_stale {
                widget["name"] = json!("a")
            }
        })
    };
    setup(widget(""), lagging, |t| {
        t.widget(r#"name = "a""#).settles();
        t.widget(r#"name = "b""#).settles();
        assert_eq!(t.api.store().count("PATCH"), 1);
    });
}

#[test]
fn ignore_changes_keeps_an_outside_edit() {
    setup(widget(FIELDS), crud, |t| {
        let ignoring = "lifecycle {\nignore_changes = [note, tags]\n}";
        t.widget(&format!(
            r#"name = "a"; note = "n"; tags = ["t"]; {ignoring}"#
        ))
        .settles();
        t.edit("note", json!("theirs"));
        t.edit("tags", json!(["x", "y"]));
        t.widget(&format!(
            r#"name = "b"; note = "n"; tags = ["t"]; {ignoring}"#
        ))
        .settles();
        assert_eq!(
            t.held(),
            json!({"id": "1", "name": "b", "note": "theirs", "tags": ["x", "y"]})
        );
    });
}

#[test]
fn a_refused_update_reports_the_servers_words_and_keeps_state() {
    let refusing = |request: &Request, store: &mut Store| match &*request.method {
        "PATCH" => Reply::new(422, json!({"message": "name is taken"})),
        _ => store.crud(request),
    };
    setup(widget(""), refusing, |t| {
        t.widget(r#"name = "a""#).settles();
        t.widget(r#"name = "b""#)
            .apply_fails("PATCH /widgets/1 failed with 422")
            .assert_says("name is taken");
        assert_eq!(t.attributes(W)["name"], "a");
        assert_eq!(t.api.store().count("PATCH"), 1);
    });
}

#[test]
fn a_null_that_only_the_database_refuses_is_followed_by_another_way() {
    let unchecked = |request: &Request, store: &mut Store| match request.json.get("note") {
        Some(Json::Null) => Reply::new(409, json!({"detail": "Data integrity conflict"})),
        _ => store.crud(request),
    };
    setup(
        widget("attributes: {note: {type: string, nullable: true}}"),
        unchecked,
        |t| {
            t.widget(r#"note = "n""#).settles();
            t.widget("").settles();
            assert_eq!(t.held()["note"], "");
        },
    );
}

#[test]
fn removal_reaches_a_free_form_key_and_a_flag_that_is_off() {
    let model = put("
        attributes:
          data: {type: any}
          on: {type: bool, default: true}");
    let masking = |request: &Request, store: &mut Store| {
        let reply = match store.objects.get_mut(&request.path) {
            Some(held) if request.method == "PUT" => {
                merge(held, request.json.clone());
                Reply::new(200, held.clone())
            }
            _ => store.crud(request),
        };
        reply.showing(|widget| widget["data"]["pin"] = json!("****"))
    };
    setup(model, masking, |t| {
        t.widget(r#"on = false; data = { a = 1, b = 2, pin = "x" }"#)
            .settles();
        t.widget(r#"data = { a = 3, pin = "x" }"#).settles();
        // A change that only the mask hides is not taken for an ignored one.
        t.widget(r#"data = { a = 3, pin = "y" }"#).settles();
        assert_eq!(
            t.held(),
            json!({"id": "1", "on": true, "data": {"a": 3, "pin": "y"}})
        );
    });
}

#[test]
fn a_patch_repeats_nothing_that_would_do_harm_unless_the_server_blanks_it() {
    let model = widget(
        "
        attributes:
          owner: {type: string}
          owners: {type: list(string)}
          jobs: {type: list(object), attributes: {id: {type: string, computed: true}, at: {type: string}}}",
    );
    let blanking = |request: &Request, store: &mut Store| {
        if request.method == "PATCH" && store.mode == "blanking" {
            store
                .objects
                .insert(request.path.clone(), json!({"id": "1"}));
        }
        store.crud(request)
    };
    setup(model, blanking, |t| {
        t.widget(r#"owners = ["a"]"#).settles();
        t.edit("owner", json!("a"));
        t.edit("jobs", json!([{"id": "7", "at": "noon"}]));
        t.widget(r#"owners = ["b"]"#).settles();
        assert_eq!(t.api.store().last("PATCH").json, json!({"owners": ["b"]}));
        t.api.store().mode = "blanking";
        t.widget(r#"owners = ["c"]"#).settles();
        assert_eq!(t.held()["jobs"], json!([{"at": "noon"}]));
    });
}

#[test]
fn a_put_keeps_a_value_that_the_description_does_not_know() {
    setup(put(FIELDS), crud, |t| {
        t.widget(r#"name = "a""#).settles();
        t.edit("tier", json!("gold"));
        t.widget(r#"name = "b""#).settles();
        assert_eq!(t.held()["tier"], "gold");
    });
}
