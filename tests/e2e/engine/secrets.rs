//! Secrets reach the server, and nowhere else.

use serde_json::{Value as Json, json};

use super::*;
use crate::support::api::Delivery;

const PASSWORD: &str = "attributes: {password: {type: string, write_only: true}}";
const SECRET: &str = "hunter2-s3cret";

fn showing(
    field: &'static str,
    shown: fn(&Json) -> Json,
) -> impl Fn(&Request, &mut Store) -> Reply {
    move |request, store| {
        store
            .crud(request)
            .showing(|widget| widget[field] = shown(&widget[field]))
    }
}

#[test]
fn a_secret_shown_only_on_create_survives_refresh_and_update() {
    for later in [
        Json::Null,
        json!(""),
        json!("sk_****cret"),
        json!("9f86d081884c7d65"),
    ] {
        let once = move |request: &Request, store: &mut Store| {
            let shown = if request.method == "POST" {
                json!(SECRET)
            } else {
                later.clone()
            };
            store.crud(request).showing(|widget| widget["key"] = shown)
        };
        setup(
            widget("attributes: {key: {type: string, computed: true, sensitive: true}}"),
            once,
            |t| {
                t.widget(r#"name = "a""#).settles();
                t.widget(r#"name = "b""#).settles();
                t.run(&["apply", "-refresh-only", "-auto-approve"]);
                assert_eq!(t.attributes(W)["key"], SECRET);
                assert_eq!(t.stored().matches(SECRET).count(), 1);
            },
        );
    }
}

/// Each write's answer has a new `key`, and no read shows it.
fn rotating(request: &Request, store: &mut Store) -> Reply {
    let writes = store.count("PATCH") + store.count("POST");
    let key = request.is_write().then(|| format!("key-{writes}"));
    store
        .crud(request)
        .showing(|widget| widget["key"] = key.unwrap_or_default().into())
}

#[test]
fn a_secret_that_an_update_rotates_unannounced_is_kept_and_then_expected() {
    let model = widget("attributes: {key: {type: string, computed: true, sensitive: true}}");
    setup(model, rotating, |t| {
        t.widget(r#"name = "a""#).settles();
        t.widget(r#"name = "b""#)
            .apply_fails("The server issued a new `key`");
        assert_eq!(t.attributes(W)["key"], "key-1");
        t.assert_empty_plan();
        t.widget(r#"name = "c""#).settles();
        assert_eq!(t.attributes(W)["key"], "key-2");
    });
}

#[test]
fn an_updates_answer_replaces_a_nested_secret_with_any_other_but_never_with_its_hash() {
    const OLD: &str = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
    let model = widget(
        "attributes: {keys: {type: object, computed: true, attributes: {main: {type: string, sensitive: true}}}}",
    );
    for (answered, is_new) in [
        (
            "a8ae6e6ee929abea3afcfc5258c8ccd6f85273e0d4626d26c7279f3250f77c8e",
            false,
        ),
        ("5e884898da28047151d0e56f8dc6292773603d0d", false),
        ("00000000-0000-0000-0000-000000000000", false),
        ("key_7c1de0b94a6f52e3817c1de0b94a6f52e3817c1de0", true),
    ] {
        let server = move |request: &Request, store: &mut Store| {
            let keys = match &*request.method {
                "POST" => json!({"main": OLD}),
                "PATCH" => json!({"main": answered}),
                _ => json!({}),
            };
            store.crud(request).showing(|widget| widget["keys"] = keys)
        };
        setup(model.clone(), server, |t| {
            t.widget(r#"name = "a""#).settles();
            let outcome = t
                .widget(r#"name = "b""#)
                .try_run(&["apply", "-auto-approve"]);
            assert_eq!(outcome.code, Some(is_new.into()), "{outcome}");
            assert_eq!(
                t.attributes(W)["keys"]["main"],
                if is_new { answered } else { OLD }
            );
        });
    }
}

#[test]
fn a_secret_that_updates_rotate_is_taken_from_each_answer() {
    setup(
        widget(
            "attributes: {key: {type: string, computed: true, sensitive: true, volatile: true}}",
        ),
        rotating,
        |t| {
            t.widget(r#"name = "a""#).settles();
            t.widget(r#"name = "b""#).settles();
            assert_eq!(t.attributes(W)["key"], "key-1");
        },
    );
}

#[test]
fn a_mask_or_a_hash_is_never_drift_and_never_sent_back() {
    let hiders: [fn(&Json) -> Json; 2] = [
        |_| json!("***"),
        |_| json!("5e884898da28047151d0e56f8dc629"),
    ];
    for hide in hiders {
        let model = with(
            widget(PASSWORD),
            "resources: {widget: {update: 'PUT /widgets/{id}'}}",
        );
        setup(model, showing("password", hide), |t| {
            t.widget(&format!(r#"name = "a"; password = "{SECRET}""#))
                .settles();
            t.widget(&format!(r#"name = "b"; password = "{SECRET}""#))
                .settles();
            assert_eq!(t.held()["password"], SECRET);
            assert!(!t.stored().contains("5e884898"));
            assert_eq!(t.stored().matches(SECRET).count(), 1);

            t.forget(W);
            t.widget(r#"name = "c""#).import(W, "1");
            assert_eq!(t.attributes(W)["password"], Json::Null);
            t.apply()
                .assert_says("The update was sent without `password`");
            assert_eq!(t.api.store().last("PUT").json, json!({"name": "c"}));
        });
    }
}

#[test]
fn a_mask_on_an_ordinary_value_is_not_sent_back_either() {
    setup(
        widget("attributes: {note: {type: string}}"),
        showing("note", |_| json!("***")),
        |t| {
            t.widget(&format!(r#"name = "a"; note = "{SECRET}""#))
                .settles();
            assert_eq!(t.stored().matches(SECRET).count(), 1);
            t.forget(W);
            t.widget(r#"name = "b""#).import(W, "1");
            t.settles();
            assert_eq!(t.held()["note"], SECRET);
        },
    );
}

#[test]
fn a_stored_secret_that_reads_return_shows_drift() {
    for client in Client::ALL {
        Setup::run(client, widget(PASSWORD), Api::start(crud), |t| {
            t.widget(&format!(r#"password = "{SECRET}""#)).settles();
            t.repairs("password", json!("changed-outside"));
        });
    }
}

#[test]
fn a_write_only_value_stays_out_of_state_though_the_server_repeats_it() {
    let model = widget(
        "
        update: PUT /widgets/{id}
        attributes:
          password: {type: string, write_only: true, required: true}
          dsn: {type: string, computed: true}
          users: {type: list(object), attributes: {login: {type: string}, pin: {type: string, write_only: true}}}",
    );
    let leak = |widget: &mut Json| {
        widget["dsn"] = format!("db://u:{}@host", widget["password"].as_str().unwrap()).into()
    };
    for client in Client::CURRENT {
        Setup::run(client, model.clone(), Api::start(rewriting(leak)), |t| {
            t.widget("").apply_fails("Set `password` or `password_wo`");
            t.widget(r#"password = "a"; password_wo = "b""#)
                .apply_fails("not both");
            let config = |name: &str| {
                format!(
                    r#"name = "{name}"; password_wo = "{SECRET}"
                        users = [{{ login = "u", pin_wo = "pin-{SECRET}" }}]"#
                )
            };
            t.widget(&config("a"))
                .apply()
                .assert_says("A secret is left out of `dsn`");
            t.widget(&config("b")).settles();
            t.run(&["apply", "-refresh-only", "-auto-approve"]);
            assert_eq!(t.held()["password"], SECRET);
            assert_eq!(
                t.held()["users"],
                json!([{"login": "u", "pin": format!("pin-{SECRET}")}])
            );
            assert!(!t.stored().contains(SECRET), "{}", t.stored());
        });
    }
}

#[test]
fn a_patch_sends_a_write_only_value_when_its_version_changes() {
    setup(widget(PASSWORD), showing("password", |_| Json::Null), |t| {
        t.widget(r#"name = "a"; password = "stored""#).settles();
        t.widget(r#"name = "a"; password_wo = "first"; password_wo_version = 1"#)
            .settles();
        assert_eq!(t.held()["password"], "first");
        t.widget(r#"name = "b"; password_wo = "second"; password_wo_version = 1"#)
            .settles();
        assert_eq!(t.held()["password"], "first");
        t.widget(r#"name = "b"; password_wo = "second"; password_wo_version = 2"#)
            .settles();
        assert_eq!(t.held()["password"], "second");
        t.widget(r#"name = "b""#).settles();
        assert_eq!(t.held()["password"], "second");
    });
}

#[test]
fn a_secret_key_inside_a_map_stays_out_of_private_state() {
    let hide = |config: &Json| json!({"url": config["url"]});
    setup(
        widget("attributes: {config: {type: map(string)}}"),
        showing("config", hide),
        |t| {
            t.widget(&format!(r#"config = {{ url = "u", secret = "{SECRET}" }}"#))
                .settles();
            t.edit("config", json!({"url": "other", "secret": SECRET}));
            t.run(&["apply", "-refresh-only", "-auto-approve"]);
            assert_eq!(t.stored().matches(SECRET).count(), 1);
            t.settles();
            assert_eq!(t.held()["config"], json!({"url": "u", "secret": SECRET}));
        },
    );
}

#[test]
fn no_secret_reaches_a_message_or_a_log_when_the_server_quotes_the_request() {
    let quoting = |request: &Request, store: &mut Store| {
        let quote = format!(
            "bad request {} {:?} {:?}",
            request.text, request.headers, request.query
        );
        match store.count("POST") {
            0 => Reply::new(400, json!({"message": quote, "input": request.json})),
            _ => Reply::empty(400).delivered(Delivery::Text(quote)),
        }
    };
    let model = with(
        widget(PASSWORD),
        "provider: {api_keys: {api_key: {place: query, name: key}}}",
    );
    setup(model, quoting, |t| {
        t.workspace
            .env("TF_LOG", "trace")
            .env("TF_VAR_password", "pa\"ss/QZXW")
            .env("T_TOKEN", "token-QZXW")
            .env("T_API_KEY", "key QZXW");
        t.write(
            "variables.tf",
            "variable \"password\" {\nephemeral = true\n}",
        );
        t.widget("password_wo = var.password");
        for _ in 0..2 {
            let text = t.apply_fails("bad request").text();
            assert!(
                text.contains("(sensitive)") && !text.contains("QZXW"),
                "{text}"
            );
        }
        assert_eq!(t.api.store().last("POST").json["password"], "pa\"ss/QZXW");
    });
}

#[test]
fn credentials_never_follow_to_another_origin() {
    let other = Api::start(|request, _| match &*request.path {
        "/jobs/1" => Reply::new(200, json!({"status": "done", "resource_id": "1"})),
        "/more" => Reply::new(200, json!([])),
        _ => Reply::empty(404),
    });
    let away = other.url.clone();
    let leading =
        move |request: &Request, store: &mut Store| match (&*request.method, &*request.path) {
            _ if store.mode == request.method => {
                Reply::empty(307).header("Location", format!("{away}/moved"))
            }
            ("GET", "/widgets") => store
                .crud(request)
                .header("Link", format!("<{away}/more?key=key-QZXW>; rel=\"next\"")),
            ("POST", _) => {
                store.crud(request);
                Reply::empty(202).header("Location", format!("{away}/jobs/1"))
            }
            _ => store.crud(request),
        };
    let model = widget("list: {call: GET /widgets, items: ''}");
    let model = with(
        model,
        "provider: {api_keys: {api_key: {place: query, name: key}, app_key: {name: X-App}}}",
    );
    setup(model, leading, |t| {
        t.provider(
            r#"token = "token-QZXW"; api_key = "key-QZXW"; app_key = "app-QZXW"
            headers = { X-Own = "own-QZXW" }"#,
        );
        t.widget(r#"name = "a""#).settles();
        t.api.store().mode = "PATCH";
        t.widget(r#"name = "b""#)
            .apply_fails("The server redirected it");
        // What another origin says without credentials does not make the object gone.
        t.api.store().mode = "GET";
        t.fail(&["plan"])
            .assert_says("credentials are never sent to another origin");
        let create = t.api.store().last("POST");
        let sent = format!("{:?}", (create.headers, create.query));
        assert_eq!(sent.matches("QZXW").count(), 4);
        let log = other.store().log.clone();
        assert_eq!(
            log.iter().map(|request| &*request.path).collect::<Vec<_>>(),
            ["/more", "/jobs/1", "/moved"]
        );
        assert!(!format!("{log:?}").contains("QZXW"), "{log:?}");
    });
}

#[test]
fn a_list_does_not_quote_its_secret_filter() {
    let model = widget(
        "
        list: {call: GET /widgets, items: '', query: {key: '{key}'}}
        filters: {key: {type: string, sensitive: true}}",
    );
    let quoting = |request: &Request, _: &mut Store| {
        let message = format!("{} is no key", request.parameter("key").unwrap());
        Reply::new(400, json!({"message": message}))
    };
    setup(model, quoting, |t| {
        let list = format!("provider = t\nconfig {{\nkey = \"{SECRET}\"\n}}");
        let query = format!("list \"t_widget\" \"all\" {{\n{list}\n}}");
        t.provider("").write("all.tfquery.hcl", &query);
        t.fail(&["query"]).assert_says("(sensitive) is no key");
    });
}

#[test]
fn a_query_prints_no_secret() {
    let model = |identity: &str| {
        widget(&format!(
            "
            list: {{call: GET /widgets, items: ''}}
            attributes: {{id: {{sensitive: {identity}}}, password: {{type: string, write_only: true}}}}"
        ))
    };
    for is_identity in [true, false] {
        setup(model(&is_identity.to_string()), crud, |t| {
            let id = if is_identity { SECRET } else { "1" };
            let name = format!("db://u:{SECRET}@host");
            let object = json!({"id": id, "name": name, "password": SECRET});
            t.api
                .store()
                .objects
                .insert(format!("/widgets/{id}"), object);
            let query = "list \"t_widget\" \"all\" {\nprovider = t\ninclude_resource = true\n}";
            t.provider("").write("all.tfquery.hcl", query);
            let run = match is_identity {
                true => t
                    .fail(&["query", "-json"])
                    .assert_says("which is a secret")
                    .text(),
                false => t
                    .run(&["query", "-json"])
                    .assert_says("list_resource_found")
                    .text(),
            };
            assert!(!run.contains(SECRET), "{run}");
        });
    }
}

#[test]
fn a_token_endpoint_on_another_host_gets_no_headers() {
    let issuer = Api::start(|_, _| Reply::new(200, json!({"access_token": "issued"})));
    let oauth2 = format!(
        "provider: {{oauth2: {{grant: client_credentials, token_url: '{}/token'}}}}",
        issuer.url
    );
    setup(with(widget(""), &oauth2), crud, |t| {
        t.provider(r#"client_id = "me"; headers = { X-Own = "own" }"#);
        t.widget("").apply();
        assert_eq!(t.api.store().last("POST").header("x-own"), "own");
        assert_eq!(issuer.store().last("POST").header("x-own"), "");
    });
}

#[test]
fn every_token_that_a_renewal_issues_is_revoked() {
    let model = "
        ephemeral_resources:
          token:
            open: POST /login
            renew: {call: POST /renew, always: [token]}
            close: {call: POST /logout, always: [token]}
            expires: ttl
            attributes:
              token: {type: string, computed: true, sensitive: true}
              ttl: {type: integer, computed: true}";
    let issuing = |request: &Request, store: &mut Store| {
        if request.path == "/logout" {
            store
                .objects
                .remove(request.json["token"].as_str().unwrap());
            return Reply::empty(204);
        }
        let token = format!("issued-{}", store.log.len());
        store.objects.insert(token.clone(), Json::Null);
        Reply::new(200, json!({"token": token, "ttl": 1}))
    };
    setup(with(widget(""), model), issuing, |t| {
        t.config(
            r#"ephemeral "t_token" "it" {}
            resource "terraform_data" "slow" {
              provisioner "local-exec" {
                command     = "sleep 2"
                environment = { TOKEN = ephemeral.t_token.it.token }
              }
            }"#,
        );
        t.apply();
        let store = t.api.store();
        assert!(store.log.iter().any(|it| it.path == "/renew"));
        assert!(store.objects.is_empty(), "{:?}", store.objects);
    });
}
