//! What goes over the wire: encodings, preconditions, retries, paths and TLS.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use serde_json::{Value as Json, json};

use super::*;
use crate::support::api::{Delivery, form};

const NESTED: &str =
    "attributes: {note: {type: string}, tags: {type: list(string)}, labels: {type: map(string)}}";

#[test]
fn throttled_requests_wait_as_long_as_they_are_told() {
    let arrivals = Arc::new(Mutex::new(Vec::new()));
    let seen = arrivals.clone();
    let throttling = move |request: &Request, store: &mut Store| {
        seen.lock().unwrap().push(Instant::now());
        match store.log.len() {
            0 => Reply::empty(429).header("Retry-After", 1),
            2 => Reply::empty(503),
            3 => Reply::empty(0).delivered(Delivery::HangUp),
            _ => store.crud(request),
        }
    };
    setup(widget(""), throttling, |t| {
        t.widget(r#"name = "a""#).settles();
        assert_eq!(t.held()["name"], "a");
        let arrivals = arrivals.lock().unwrap();
        assert!(arrivals[1] - arrivals[0] >= Duration::from_secs(1));
        let agent = format!("terraform-provider-t/{}", env!("CARGO_PKG_VERSION"));
        assert!(
            t.api
                .store()
                .last("POST")
                .header("user-agent")
                .starts_with(&agent)
        );
    });
}

#[test]
fn a_rate_limit_holds_back_what_the_server_would_refuse() {
    // It allows a burst of two, and three a second after that.
    let first = std::sync::OnceLock::new();
    let limited = move |request: &Request, store: &mut Store| {
        let allowed = 2.0 + first.get_or_init(Instant::now).elapsed().as_secs_f64() * 3.0;
        if store.log.len() as f64 >= allowed {
            Reply::empty(429)
        } else {
            store.crud(request)
        }
    };
    setup(widget(""), limited, |t| {
        t.provider("requests_per_second = 1.5; max_retries = 0")
            .widget("count = 3")
            .apply();
        assert_eq!(t.api.store().objects.len(), 3);
    });
}

#[test]
fn forms_and_multipart_bodies_are_written_as_servers_read_them() {
    let cases = [
        ("form", "labels[k]=v name=a&b=c tags=x tags=y"),
        ("deep_form", "labels[k]=v name=a&b=c tags[0]=x tags[1]=y"),
        ("multipart", r#"labels={"k":"v"} name=a&b=c tags=x tags=y"#),
    ];
    for (encoding, expected) in cases {
        let parsing = |request: &Request, store: &mut Store| {
            let pairs = match request.header("content-type").split_once("boundary=") {
                Some((_, boundary)) => {
                    let parts = request
                        .text
                        .split(&format!("--{boundary}"))
                        .map(str::to_owned)
                        .collect::<Vec<_>>();
                    let parts = parts
                        .iter()
                        .filter_map(|part| part.strip_suffix("\r\n")?.split_once("\r\n\r\n"));
                    parts
                        .map(|(head, value)| {
                            (head.split('"').nth(1).unwrap().to_owned(), value.to_owned())
                        })
                        .collect()
                }
                None => form(&request.text),
            };
            let pairs: Vec<_> = pairs
                .iter()
                .map(|(key, value)| format!("{key}={value}"))
                .collect();
            store.crud(&request.with(json!({"received": pairs.join(" ")})))
        };
        let model = with(
            widget(NESTED),
            &format!(
                "resources: {{widget: {{create: {{call: POST /widgets, encoding: {encoding}}}}}}}"
            ),
        );
        setup(model, parsing, |t| {
            t.widget(r#"name = "a&b=c"; tags = ["x", "y"]; labels = { k = "v" }"#)
                .settles();
            assert_eq!(t.held()["received"], expected);
        });
    }
}

#[test]
fn merge_patch_and_json_patch_remove_what_was_removed() {
    let patching = |request: &Request, store: &mut Store| {
        let Some(held) = store
            .objects
            .get_mut(&request.path)
            .filter(|_| request.method == "PATCH")
        else {
            return store.crud(request);
        };
        match request.header("content-type") {
            "application/merge-patch+json" => merge(held, request.json.clone()),
            "application/json-patch+json" => {
                for step in request.json.as_array().unwrap() {
                    let (held, key) = (
                        held.as_object_mut().unwrap(),
                        &step["path"].as_str().unwrap()[1..],
                    );
                    let existed = match step["op"] == "remove" {
                        true => held.remove(key),
                        false => held.insert(key.to_owned(), step["value"].clone()),
                    };
                    assert_eq!(existed.is_none(), step["op"] == "add");
                }
            }
            _ => return Reply::empty(415),
        }
        Reply::empty(204)
    };
    for encoding in ["merge_patch", "json_patch"] {
        let model = with(
            widget(NESTED),
            &format!(
                "resources: {{widget: {{update: {{call: 'PATCH /widgets/{{id}}', \
                 encoding: {encoding}}}}}}}"
            ),
        );
        setup(model, patching, |t| {
            t.widget(r#"name = "a"; note = "n"; labels = { a = "1", b = "2" }"#)
                .settles();
            t.widget(r#"name = "a"; tags = ["t"]; labels = { a = "1" }"#)
                .settles();
            assert_eq!(
                t.held(),
                json!({"id": "1", "name": "a", "tags": ["t"], "labels": {"a": "1"}})
            );
            assert_eq!(t.api.store().count("PATCH"), 1);
        });
    }
}

#[test]
fn envelopes_are_invisible() {
    let envelope =
        "wrap: /data/attributes, unwrap: /data/attributes, constants: {../type: widgets}";
    let model = widget(&format!(
        "
        create: {{call: POST /widgets, {envelope}}}
        read: {{call: 'GET /widgets/{{id}}', unwrap: /data/attributes}}
        update: {{call: 'PATCH /widgets/{{id}}', always: [id], {envelope}}}
        attributes: {{id: {{field: ../id}}, team: {{type: string, field: ../relationships/team/data/id}}}}"
    ));
    let enveloping = |request: &Request, store: &mut Store| {
        store
            .crud(&request.with(request.json["data"].clone()))
            .showing(|widget| *widget = json!({"data": widget}))
    };
    setup(model, enveloping, |t| {
        t.widget(r#"name = "a"; team = "7""#).settles();
        t.widget(r#"name = "b"; team = "7""#).settles();
        let data = json!({"id": "1", "type": "widgets", "attributes": {"name": "b"},
            "relationships": {"team": {"data": {"id": "7"}}}});
        assert_eq!(t.api.store().last("PATCH").json, json!({"data": data}));
        assert_eq!(t.held(), data);
        t.repairs("attributes", json!({"name": "edited"}));
    });
}

#[test]
fn a_write_carries_a_fresh_etag_and_is_made_anew_after_a_conflict() {
    let guarded = |request: &Request, store: &mut Store| {
        if request.method == "PUT" && store.mode == "race" && !request.header("if-match").is_empty()
        {
            store.mode = "";
            store.objects.get_mut(&request.path).unwrap()["note"] = json!("theirs");
        }
        let etag = |store: &Store| {
            format!(
                "\"{}\"",
                store
                    .objects
                    .get(&request.path)
                    .map_or(0, |held| held.to_string().len())
            )
        };
        match (&*request.method, request.header("if-match")) {
            ("PUT" | "DELETE", "") => Reply::empty(428),
            ("PUT" | "DELETE", sent) if sent != etag(store) => Reply::empty(412),
            _ => store.crud(request).header("ETag", etag(store)),
        }
    };
    for declared in [true, false] {
        let model = with(
            widget(NESTED),
            &format!(
                "resources: {{widget: {{update: {{call: 'PUT /widgets/{{id}}', \
                 if_match: {declared}}}}}}}"
            ),
        );
        setup(model, guarded, |t| {
            t.widget(r#"name = "a""#).settles();
            t.api.store().mode = "race";
            t.widget(r#"name = "b""#).settles();
            assert_eq!(t.held(), json!({"id": "1", "name": "b", "note": "theirs"}));
            assert_eq!(t.api.store().count("PUT"), 2);
            t.destroy();
            assert!(t.api.store().objects.is_empty());
        });
    }
}

#[test]
fn an_update_mask_names_what_changes() {
    let masked = |request: &Request, store: &mut Store| match request.parameter("update_mask") {
        Some(mask) => store.crud(
            &request.with(
                mask.split(',')
                    .map(|key| (key, request.json[key].clone()))
                    .collect(),
            ),
        ),
        None => store.crud(request),
    };
    let model = with(
        widget(NESTED),
        "resources: {widget: {update: {call: 'PATCH /widgets/{id}', mask: update_mask}}}",
    );
    setup(model, masked, |t| {
        t.widget(r#"name = "a"; note = "n"; tags = ["t"]"#)
            .settles();
        t.widget(r#"name = "b"; tags = ["t"]"#).settles();
        assert_eq!(
            t.api.store().last("PATCH").parameter("update_mask"),
            Some("name,note")
        );
        assert_eq!(
            t.held(),
            json!({"id": "1", "name": "b", "note": "", "tags": ["t"]})
        );
    });
}

#[test]
fn large_ids_are_exact() {
    const ID: u64 = 18_446_744_073_709_551_557;
    let huge = |request: &Request, store: &mut Store| {
        let path = request.path.replace(&ID.to_string(), "1");
        store
            .crud(&Request {
                path,
                ..request.clone()
            })
            .showing(|widget| widget["id"] = ID.into())
    };
    setup(
        widget("attributes: {id: {type: integer}, parent: {type: integer}}"),
        huge,
        |t| {
            t.widget("parent = 9007199254740993").settles();
            assert_eq!(t.held()["parent"], 9_007_199_254_740_993_u64);
            t.forget(W);
            t.import(W, &ID.to_string());
            assert_eq!(t.attributes(W)["id"], ID);
            t.assert_empty_plan();
        },
    );
}

#[test]
fn no_value_changes_the_route() {
    setup(named_widget(""), crud, |t| {
        t.widget(r#"name = "..""#)
            .apply_fails("`name` cannot address the object");
        assert!(t.api.store().log.is_empty());
        t.widget(r#"name = "a/b?c#d é""#).settles();
        assert_eq!(
            t.api.store().last("PUT").path,
            "/widgets/a%2Fb%3Fc%23d%20%C3%A9"
        );
    });
}

#[test]
fn settings_fill_server_variables_and_tenant_parameters() {
    let api = Api::start(crud);
    let model = widget(
        "
        read: {call: 'GET /widgets/{id}', query: {tenant: '{tenant}'}}
        identity: [tenant, id]
        attributes: {tenant: {type: string, required: true, setting: tenant}}",
    );
    let provider = format!(
        "{{endpoint: '{}/zones/{{zone}}', settings: {{zone: {{fallback: north}}, tenant: {{}}}}}}",
        api.url
    );
    let model = with(
        model,
        &format!(
            "{{provider: {provider}, resources: {{widget: {{create: {{call: POST /widgets, \
             query: {{tenant: '{{tenant}}'}}}}}}}}}}"
        ),
    );
    Setup::run(Client::Terraform, model, api, |t| {
        t.workspace.env("T_ENDPOINT", "");
        t.widget("")
            .apply_fails("Set `tenant` here, or `tenant` in the provider block");
        t.workspace.env("T_TENANT", "acme");
        t.provider(r#"zone = "south""#).settles();
        let create = t.api.store().last("POST");
        assert_eq!(
            (&*create.path, create.parameter("tenant"), &create.json),
            ("/zones/south/widgets", Some("acme"), &json!({}))
        );
        t.forget(W);
        t.import(W, "1");
        t.widget(r#"tenant = "acme""#).assert_empty_plan();
    });
}

#[test]
fn siblings_under_a_lock_change_one_at_a_time() {
    // From its create until it has been read back, a widget blocks every other.
    let exclusive = |request: &Request, store: &mut Store| match store.log.last() {
        Some(previous) if request.is_write() && previous.is_write() => Reply::empty(409),
        _ => store
            .crud(request)
            .delivered(Delivery::Late(Duration::from_millis(30))),
    };
    setup(widget("lock: widgets"), exclusive, |t| {
        t.widget("count = 8").apply();
        assert_eq!(t.api.store().objects.len(), 8);
    });
}

#[test]
fn requests_go_through_the_configured_proxy() {
    let target = Api::start(|_, _| Reply::empty(500));
    let origin = target.url.clone();
    let proxy = move |request: &Request, store: &mut Store| {
        store.crud(&Request {
            path: request.path.strip_prefix(&origin).unwrap().to_owned(),
            ..request.clone()
        })
    };
    setup(widget(""), proxy, |t| {
        t.provider(&format!(
            "endpoint = {:?}; proxy = {:?}",
            target.url, t.api.url
        ))
        .widget(r#"name = "a""#)
        .settles();
        assert_eq!(t.held()["name"], "a");
        assert!(target.store().log.is_empty());
    });
}

#[test]
fn a_private_ca_and_a_client_certificate_are_used() {
    let mut authority = CertificateParams::new([]).unwrap();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority
        .distinguished_name
        .push(rcgen::DnType::CommonName, "test authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let issue = || {
        let key = KeyPair::generate().unwrap();
        (
            CertificateParams::new(["127.0.0.1".to_owned()])
                .unwrap()
                .signed_by(&key, &authority)
                .unwrap(),
            key,
        )
    };
    let ((server, server_key), (client, client_key)) = (issue(), issue());
    let mut roots = rustls::RootCertStore::empty();
    roots.add(authority.der().clone()).unwrap();
    let crypto = std::sync::Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let verifier =
        rustls::server::WebPkiClientVerifier::builder_with_provider(roots.into(), crypto.clone());
    let tls = rustls::ServerConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_client_cert_verifier(verifier.build().unwrap())
        .with_single_cert(
            vec![server.der().clone()],
            server_key.serialize_der().try_into().unwrap(),
        )
        .unwrap();
    Setup::run(
        Client::Terraform,
        widget(""),
        Api::start_tls(tls, crud),
        |t| {
            t.write("ca.pem", &authority.pem())
                .write("client.pem", &client.pem())
                .write("key.pem", &client_key.serialize_pem());
            t.widget(r#"name = "a""#)
                .apply_fails("See the settings `ca_certificate`");
            t.provider(r#"ca_certificate = "missing.pem""#)
                .apply_fails("Invalid `ca_certificate`");
            t.provider(r#"ca_certificate = "ca.pem""#)
                .apply_fails("POST /widgets failed");
            t.provider(
                r#"ca_certificate = "ca.pem"; client_certificate = "client.pem"
                client_key = file("key.pem")"#,
            )
            .settles();
            assert_eq!(t.held()["name"], "a");
        },
    );
}

#[test]
fn an_unknown_provider_configuration_still_plans_creates() {
    for client in Client::CURRENT {
        Setup::run(client, widget(""), Api::start(crud), |t| {
            t.workspace.env("T_ENDPOINT", "");
            t.widget(r#"name = "a""#)
                .apply_fails("Set `endpoint` in the provider block, or `T_ENDPOINT`");
            t.write(
                "late.tf",
                &format!(
                    "resource \"terraform_data\" \"url\" {{\ninput = {:?}\n}}",
                    t.api.url
                ),
            );
            assert_eq!(
                t.provider("endpoint = terraform_data.url.output")
                    .planned_action(W),
                "create"
            );
            assert!(t.api.store().log.is_empty());
            t.settles();
            assert_ne!(t.held()["name"], Json::Null);
        });
    }
}
