//! A read never fails because the description was wrong, and never hangs on a hostile answer.

use std::time::Duration;

use serde_json::json;

use super::*;
use crate::support::api::Delivery;

#[test]
fn answers_that_break_the_description_are_read_as_far_as_they_go() {
    let model = widget(
        "
        attributes:
          name: {required: true}
          tier: {type: string, values: [free]}
          size: {type: integer}
          on: {type: bool}
          team: {type: string}
          members: {type: list(integer)}
          limits: {type: object, attributes: {cpu: {type: integer}}}
          labels: {type: map(string)}",
    );
    let odd = |request: &Request, store: &mut Store| {
        let mut reply = store.crud(request).showing(|widget| {
            *widget = json!({"request_id": "r", "data": {
                "id": 1, "tier": "platinum", "Size": "12", "on": "true", "surprise": [1],
                "team": {"id": 7, "name": "ops"}, "members": [{"id": 1},
                {"id": 2}], "limits": [], "labels": [],
            }});
        });
        reply.status = if reply.status == 200 {
            203
        } else {
            reply.status
        };
        reply
    };
    setup(model, odd, |t| {
        t.widget(r#"name = "a"; team = "7"; members = [1, 2]"#)
            .settles();
        let expected = json!({
            "id": "1", "name": "a", "tier": "platinum", "size": 12, "on": true, "team": "7",
            "members": [1, 2], "limits": null, "labels": {}, "timeouts": null,
        });
        assert_eq!(t.attributes(W), expected);
        t.widget(r#"name = "b"; team = "7"; members = [1, 2]"#)
            .settles();
        assert_eq!(
            (t.held()["name"].clone(), t.held().get("tier").cloned()),
            (json!("b"), None)
        );
    });
}

#[test]
fn an_object_inside_the_answer_never_lends_its_id() {
    let owned = |request: &Request, store: &mut Store| {
        let owner = json!({"id": "99", "name": "ops", "note": "theirs"});
        store
            .crud(request)
            .showing(|widget| widget["owner"] = owner)
    };
    setup(widget("attributes: {note: {type: string}}"), owned, |t| {
        t.widget("").settles();
        assert_eq!(t.attributes(W)["id"], "1");
    });
}

#[test]
fn an_empty_200_keeps_state() {
    let silent = |request: &Request, store: &mut Store| {
        if store.mode.is_empty() {
            store.crud(request)
        } else {
            Reply::empty(200)
        }
    };
    setup(widget(""), silent, |t| {
        t.widget(r#"name = "a""#).settles();
        t.api.store().mode = "silent";
        t.apply_fails("It has none of the object's fields");
        assert_eq!(t.attributes(W)["id"], "1");
    });
}

#[test]
fn a_hostile_answer_is_a_diagnostic_and_never_gone() {
    let text = |text: &str| Reply::empty(200).delivered(Delivery::Text(text.to_owned()));
    let cases = [
        (
            "endless",
            Reply::empty(200).delivered(Delivery::Endless(1 << 20, Duration::ZERO)),
            "larger than the limit",
        ),
        (
            "drip",
            Reply::empty(200).delivered(Delivery::Endless(1, Duration::from_millis(200))),
            "`request_timeout`",
        ),
        ("cut", text(r#"{"id": "1", "na"#), "is not valid JSON"),
        ("page", text("<html>Sign in</html>"), "is not valid JSON"),
        ("deep", text(&"[".repeat(100_000)), "is not valid JSON"),
        (
            "loop",
            Reply::empty(302).header("Location", "/widgets/1"),
            "redirected it more than",
        ),
        (
            "silence",
            Reply::empty(0).delivered(Delivery::HangUp),
            "broke",
        ),
        (
            "gateway",
            Reply::empty(502).delivered(Delivery::Text("<h1>Bad gateway</h1>".repeat(9999))),
            "Bad gateway Bad",
        ),
        (
            "patience",
            Reply::empty(429).header("Retry-After", "99999999999999999999"),
            "failed with 429",
        ),
    ];
    let replies = cases.clone();
    let hostile = move |request: &Request, store: &mut Store| {
        let reply = replies.iter().find(|(mode, ..)| *mode == store.mode);
        reply.map_or_else(|| store.crud(request), |(_, reply, _)| reply.clone())
    };
    setup(widget(""), hostile, |t| {
        t.widget(r#"name = "a""#).settles();
        for (mode, _, phrase) in cases {
            t.provider(&format!(
                "max_retries = 1; request_timeout = \"{}s\"",
                if mode == "drip" { 1 } else { 60 }
            ));
            t.api.store().mode = mode;
            assert!(t.fail(&["plan"]).assert_says(phrase).text().len() < 6000);
        }
    });
}

#[test]
fn a_field_that_the_server_demands_is_sent_as_null_or_named() {
    let demanding = |request: &Request, store: &mut Store| match &*request.method {
        "POST" if request.json.get("expiresAt").is_none() => {
            Reply::new(400, json!({"message": "Missing field `expiresAt`"}))
        }
        "PATCH" => Reply::new(422, json!({"message": "[LoginName]: Required"})),
        _ => store.crud(request),
    };
    let model = widget(
        "
        attributes:
          expires_at: {type: string, nullable: true, field: expiresAt}
          login_name: {type: string}",
    );
    setup(model, demanding, |t| {
        t.widget(r#"name = "a""#).settles();
        assert_eq!(t.held(), json!({"id": "1", "name": "a", "expiresAt": null}));
        t.widget(r#"name = "b""#)
            .apply_fails("`login_name` is not set");
    });
}

#[test]
fn generated_configuration_is_valid_whatever_the_read_lacks_breaks_or_masks() {
    let model = widget(
        "
        attributes:
          team: {type: string, required: true, replace: true, unreturned: true}
          value: {type: string, required: true, unreturned: true}
          tier: {type: string, values: [free, paid]}
          headers: {type: map(string)}
          sets:
            type: list(object)
            attributes: {name: {type: string, required: true}, change: {type: string, required: true}}",
    );
    setup(model, crud, |t| {
        t.widget(r#"value = "v""#)
            .apply_fails("Set `team` to create");
        let held = json!({"name": "a", "tier": "gold", "headers": {"key": "****"},
            "sets": [{"name": "s"}]});
        t.api.store().insert("/widgets", held);
        t.config("import {\nto = t_widget.w\nid = \"1\"\n}");
        t.run(&["plan", "-generate-config-out=found.tf"]);
        let found = t.read("found.tf");
        assert!(
            found.contains(r#""s""#) && !found.contains("****"),
            "{found}"
        );
        t.settles().assert_says("1 imported, 0 added, 0 changed");
        t.write("found.tf", &found.replace(r#""a""#, r#""b""#))
            .apply_fails("Set `value` to update");
    });
}
