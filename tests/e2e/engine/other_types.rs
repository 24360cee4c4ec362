//! Data sources and their pages, ephemeral resources, lists and actions.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::*;
use crate::support::api::Delivery;

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];

fn listing(paging: &str) -> Json {
    let source = format!(
        "
        data_sources:
          widgets:
            read: {{call: GET /widgets, items: /items, query: {{tag: '{{tags*}}'}}, {paging}}}
            results: widgets
            attributes:
              tags: {{type: list(string)}}
              widgets: {{type: list(object), computed: true, attributes: {{name: {{type: string}}}}}}"
    );
    with(widget(""), &source)
}

/// Two names a page, in whichever way the request asks.
fn pages(request: &Request, store: &mut Store) -> Reply {
    let number = |name| {
        request
            .parameter(name)
            .map(|text| text.parse::<usize>().unwrap())
    };
    let after = request
        .parameter("after")
        .map(|name| NAMES.iter().position(|known| *known == name).unwrap() + 1);
    let start = number("page")
        .map(|page| page.saturating_sub(1) * 2)
        .or(number("at"))
        .or(after)
        .unwrap_or(0);
    let items: Vec<_> = NAMES
        .iter()
        .skip(start)
        .take(2)
        .map(|name| json!({"name": name}))
        .collect();
    let next = if store.mode == "loop" {
        Some(2)
    } else {
        Some(start + 2).filter(|next| *next < NAMES.len())
    };
    let link = next.map(|next| format!("/widgets?tag=x&tag=y&at={next}"));
    let reply = Reply::new(200, json!({"items": items, "cursor": next, "more": link}));
    match link.filter(|_| store.mode == "header") {
        Some(link) => reply.header(
            "Link",
            format!("</first>; rel=\"first\", <{link}>; rel=\"next\""),
        ),
        None => reply,
    }
}

const READ_ALL: &str = "data \"t_widgets\" \"all\" {\ntags = [\"x\", \"y\"]\n}\n\
    output \"names\" {\nvalue = data.t_widgets.all.widgets[*].name\n}";

#[test]
fn every_style_of_paging_reaches_the_end() {
    for paging in [
        "paging: {style: page, parameter: page}",
        "paging: {style: offset, parameter: at}",
        "paging: {style: cursor, parameter: at, next: /cursor}",
        "paging: {style: after, parameter: after, key: /name}",
        "paging: {style: link, next: /more}",
        "",
    ] {
        setup(listing(paging), pages, |t| {
            t.api.store().mode = if paging.is_empty() { "header" } else { "" };
            t.config(READ_ALL).apply();
            assert_eq!(t.output("names"), json!(NAMES), "{paging}");
            assert_eq!(
                t.api.store().last("GET").query[..2],
                [("tag".into(), "x".into()), ("tag".into(), "y".into())]
            );
        });
    }
}

#[test]
fn paging_that_goes_round_ends() {
    setup(
        listing("paging: {style: cursor, parameter: at, next: /cursor}"),
        pages,
        |t| {
            t.api.store().mode = "loop";
            t.config(READ_ALL).apply_fails("does not end");
        },
    );
    // A server that ignores the parameter has only the one page.
    setup(
        listing("paging: {style: page, parameter: ignored}"),
        pages,
        |t| {
            t.config(READ_ALL).apply();
            assert_eq!(t.output("names"), json!(["a", "b"]));
        },
    );
}

#[test]
fn a_short_list_fails_a_data_source_and_a_query() {
    let short = |_: &Request, _: &mut Store| {
        Reply::new(
            200,
            json!({"items": [{"id": "1", "name": "a"}], "total": 3}),
        )
    };
    let shortfall = "It is said to have 3 elements, and 1 came";
    setup(listing(""), short, |t| {
        t.config(READ_ALL).apply_fails(shortfall);
    });
    let listed = widget("list: {call: GET /widgets, items: /items}");
    setup(listed, short, |t| {
        let query = "list \"t_widget\" \"all\" {\nprovider = t\n}";
        t.provider("").write("all.tfquery.hcl", query);
        t.fail(&["query"]).assert_says(shortfall);
    });
}

#[test]
fn a_data_source_reads_one_object_or_picks_one_from_a_list() {
    let sources = "
        data_sources:
          widget:
            read: GET /widgets/{id}
            attributes: {id: {type: string, required: true}, name: {type: string, computed: true}}
          named:
            read: {call: GET /widgets, items: ''}
            attributes: {name: {type: string, required: true}, id: {type: string, computed: true}}";
    setup(with(widget(""), sources), crud, |t| {
        for name in ["a", "b", "b"] {
            t.api.store().insert("/widgets", json!({"name": name}));
        }
        t.config(
            "data \"t_widget\" \"w\" {\nid = \"2\"\n}\ndata \"t_named\" \"n\" {\nname = \"a\"\n}",
        )
        .apply();
        assert_eq!(t.attributes("data.t_widget.w")["name"], "b");
        assert_eq!(t.attributes("data.t_named.n")["id"], "1");
        t.config("data \"t_widget\" \"w\" {\nid = \"9\"\n}")
            .apply_fails("GET /widgets/9 failed with 404");
        t.config("data \"t_named\" \"n\" {\nname = \"b\"\n}")
            .apply_fails("Several objects match");
    });
}

#[test]
fn an_ephemeral_token_is_renewed_and_revoked() {
    let token = "
        ephemeral_resources:
          token:
            open: {call: POST /login, anonymous: true}
            renew: {call: POST /renew, always: [token]}
            close: {call: POST /logout, headers: {Authorization: 'Bearer {token}'}}
            expires: ttl
            attributes:
              user: {type: string, required: true}
              token: {type: string, computed: true, sensitive: true}
              ttl: {type: integer, computed: true}";
    // The create is turned away until the token has been renewed.
    let issuing = |request: &Request, store: &mut Store| match &*request.path {
        "/login" => Reply::new(
            200,
            json!({"token": format!("issued-{}", store.log.len()), "ttl": 1}),
        ),
        "/renew" => Reply::new(200, json!({"ttl": 3600})),
        "/logout" => Reply::empty(204),
        "/widgets"
            if !store
                .log
                .iter()
                .rev()
                .take_while(|r| r.path != "/login")
                .any(|r| r.path == "/renew") =>
        {
            Reply::empty(429).delivered(Delivery::Late(Duration::from_millis(300)))
        }
        _ => store.crud(request),
    };
    let model = with(
        widget("attributes: {password: {type: string, write_only: true}}"),
        token,
    );
    for client in Client::CURRENT {
        Setup::run(client, model.clone(), Api::start(issuing), |t| {
            t.write(
                "token.tf",
                "ephemeral \"t_token\" \"t\" {\nuser = \"ann\"\n}",
            );
            t.provider(r#"token = "own""#)
                .widget("password_wo = ephemeral.t_token.t.token")
                .apply();
            let token = t.held()["password"].as_str().unwrap().to_owned();
            let log = t.api.store().log.clone();
            let last = |path| log.iter().rfind(|request| request.path == path).unwrap();
            assert_eq!(
                (last("/login").header("authorization"), &last("/login").json),
                ("", &json!({"user": "ann"}))
            );
            assert_eq!(last("/renew").json, json!({"token": token}));
            assert_eq!(
                last("/logout").header("authorization"),
                format!("Bearer {token}")
            );
            assert!(!t.stored().contains(&token));
        });
    }
}

#[test]
fn a_query_generates_configuration_that_imports_with_no_change() {
    let model = widget(
        "
        list: {call: GET /widgets, items: '', query: {q: '{search}'}}
        filters: {search: {type: string}}
        attributes:
          note: {type: string}
          tier: {type: string, values: [free, paid]}
          code: {type: string, min_length: 3}
          password: {type: string, write_only: true}
          created: {type: string, computed: true}
          extra: {type: any}
          rules: {type: list(object), attributes: {port: {type: integer}, key: {type: string, computed: true}}}
          source:
            type: object
            attributes:
              git: {type: object, variant: true, attributes: {url: {type: string}}}
              image: {type: object, variant: true, attributes: {tag: {type: string}}}",
    );
    setup(model, crud, |t| {
        for name in NAMES {
            let widget = json!({
                "name": name, "note": "***", "tier": "", "code": "", "password": "***",
                "created": "then",
                "extra": {"a": [1]}, "rules": [{"port": 1, "key": "k"}], "source": {"tag": "v1"},
            });
            t.api.store().insert("/widgets", widget);
        }
        t.provider("").write(
            "all.tfquery.hcl",
            "list \"t_widget\" \"all\" {\nprovider = t\nlimit = 4\nconfig {\nsearch = \"x\"\n}\n}",
        );
        t.run(&["query", "-generate-config-out=found.tf"])
            .assert_says("id=3 c");
        assert!(!t.read("found.tf").contains("***"));
        t.settles()
            .assert_says("4 imported, 0 added, 0 changed, 0 destroyed");

        t.write("import.tf", "import {\nto = t_widget.last\nid = \"5\"\n}");
        t.run(&["plan", "-generate-config-out=last.tf"]);
        t.settles()
            .assert_says("1 imported, 0 added, 0 changed, 0 destroyed");
        let log = t.api.store().log.clone();
        assert_eq!(log[0].parameter("q"), Some("x"));
        assert!(!log.iter().any(Request::is_write));
    });
}

#[test]
fn an_action_runs_when_invoked_or_triggered_and_its_failure_is_shown() {
    let action = "
        actions:
          restart:
            invoke: POST /widgets/{id}/restart
            attributes: {id: {type: string, required: true}, hard: {type: bool}}";
    let restarting = |request: &Request, store: &mut Store| match &*request.path {
        "/widgets/1/restart" if store.mode == "down" => {
            Reply::new(503, json!({"message": "the host is down"}))
        }
        "/widgets/1/restart" => Reply::empty(202).header("Location", "/jobs/1"),
        "/jobs/1" => Reply::new(
            200,
            json!({"status": if store.reads_since_write() == 0 { "running" } else { "done" }}),
        ),
        _ => store.crud(request),
    };
    setup(with(widget(""), action), restarting, |t| {
        let restarts = |t: &Setup| {
            t.api
                .store()
                .log
                .iter()
                .filter(|r| r.path.ends_with("/restart") && r.json == json!({"hard": true}))
                .count()
        };
        t.write(
            "action.tf",
            "action \"t_restart\" \"r\" {\nconfig {\nid = \"1\"\nhard = true\n}\n}",
        );
        t.widget(
            "lifecycle {\naction_trigger {\nevents = [after_create]\n\
            actions = [action.t_restart.r]\n}\n}",
        );
        t.apply().assert_says("The operation is running");
        let invoke = ["apply", "-auto-approve", "-invoke=action.t_restart.r"];
        t.run(&invoke);
        assert_eq!(restarts(t), 2);
        t.api.store().mode = "down";
        t.fail(&invoke).assert_says("the host is down");
        assert_eq!(restarts(t), 3);
    });
}
