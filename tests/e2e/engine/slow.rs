//! Slow creates, updates and deletes are waited for.

use serde_json::json;

use super::*;

/// Each write is a job, which takes effect when it is polled for the third time.
fn jobs(accept: fn(usize) -> Reply) -> impl Fn(&Request, &mut Store) -> Reply {
    move |request, store| {
        if request.is_write() {
            return accept(store.log.len());
        }
        let Some(job) = request.path.strip_prefix("/jobs/") else {
            return store.crud(request);
        };
        if store.reads_since_write() < 2 || store.mode == "stuck" {
            return Reply::new(200, json!({"id": job, "status": "running"}));
        } else if store.mode == "failing" {
            return Reply::new(
                200,
                json!({"id": job, "status": "failed", "error": "no capacity"}),
            );
        }
        let write = store.log[job.parse::<usize>().unwrap()].clone();
        Reply::new(
            200,
            json!({"id": job, "status": "succeeded", "result": store.crud(&write).json}),
        )
    }
}

fn whole_life(t: &mut Setup) {
    t.widget(r#"name = "a""#).settles();
    assert_eq!(t.attributes(W)["id"], t.held()["id"]);
    t.widget(r#"name = "b""#).settles();
    assert_eq!(t.held()["name"], "b");
    t.destroy();
    assert!(t.api.store().objects.is_empty());
}

#[test]
fn a_202_is_followed_through_its_location() {
    let accept =
        |job| Reply::new(202, json!({"id": job})).header("Location", format!("/jobs/{job}"));
    setup(widget(""), jobs(accept), whole_life);
}

#[test]
fn an_operation_that_the_model_names_is_polled() {
    let poll = "poll: {call: 'GET /jobs/{job}', from: {job: /id}, id: /result/id, \
        status: {field: status, ready: [succeeded], failed: [failed]}}";
    let model = widget(&format!(
        "{{create: {{call: POST /widgets, {poll}}}, \
         update: {{call: 'PATCH /widgets/{{id}}', {poll}}}, \
         delete: {{call: 'DELETE /widgets/{{id}}', {poll}}}}}"
    ));
    setup(
        model,
        jobs(|job| Reply::new(200, json!({"id": job}))),
        |t| {
            whole_life(t);
            t.widget(r#"name = "a""#).settles();
            t.api.store().mode = "failing";
            t.widget(r#"name = "b""#).apply_fails("no capacity");
            assert_eq!(t.attributes(W)["name"], "a");
        },
    );
}

#[test]
fn a_bare_202_is_followed_by_reading_the_object() {
    let later = |request: &Request, store: &mut Store| {
        if request.is_write() {
            return Reply::new(202, json!({"id": "1"}));
        }
        if store.reads_since_write() == 2 {
            let write = store.log[store.log.len() - 3].clone();
            store.crud(&write);
        }
        store.crud(request)
    };
    setup(widget(""), later, whole_life);
}

const WAITING: &str = "
    wait: {field: status, pending: [building, deleting], failed: [broken]}
    attributes: {status: {type: string, computed: true, volatile: true}, address: {type: string, computed: true}}";

/// The widget is busy for two reads after each write.
fn building(request: &Request, store: &mut Store) -> Reply {
    let is_busy = request.is_write() || store.reads_since_write() < 2 || store.mode == "stuck";
    match (
        store.count("DELETE") > 0 || request.method == "DELETE",
        is_busy,
    ) {
        (true, true) => Reply::new(200, json!({"status": "deleting"})),
        (true, false) => {
            store.objects.clear();
            store.crud(request)
        }
        _ => {
            let status = if is_busy {
                "building"
            } else if store.mode == "failing" {
                "broken"
            } else {
                "up"
            };
            store.crud(request).showing(|widget| {
                widget["status"] = status.into();
                widget["address"] = (!is_busy).then_some("127.0.0.2").into();
            })
        }
    }
}

#[test]
fn a_status_field_is_waited_on() {
    setup(widget(WAITING), building, |t| {
        t.widget(r#"name = "a""#).apply();
        assert_eq!(t.attributes(W)["address"], "127.0.0.2");
        t.widget(r#"name = "b""#).apply();
        assert_eq!(t.attributes(W)["status"], "up");
        t.destroy();
        assert!(t.api.store().objects.is_empty());
    });
}

#[test]
fn a_failed_status_or_a_timeout_taints_the_object() {
    for (mode, phrase) in [
        ("failing", "Its status is `broken`"),
        ("stuck", "status was still `building`"),
    ] {
        setup(widget(WAITING), building, |t| {
            t.widget(r#"timeouts = { create = "soon" }"#)
                .apply_fails("Invalid timeout");
            t.api.store().mode = mode;
            let limit = if mode == "stuck" { "2s" } else { "5m" };
            t.widget(&format!(r#"timeouts = {{ create = "{limit}" }}"#))
                .apply_fails(phrase);
            assert_eq!(
                (
                    t.instance(W)["status"].clone(),
                    t.attributes(W)["id"].clone()
                ),
                (json!("tainted"), json!("1"))
            );
        });
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_wait_and_keeps_the_id() {
    for client in Client::CURRENT {
        Setup::run(client, widget(WAITING), Api::start(building), |t| {
            t.api.store().mode = "stuck";
            let apply = t.widget("").spawn(&["apply", "-auto-approve"]);
            t.api.wait_until(|store| store.count("GET") > 1);
            Workspace::interrupt(apply).assert_says("The operation was cancelled");
            assert_eq!(t.attributes(W)["id"], "1");
        });
    }
}

#[test]
fn changing_only_timeouts_writes_nothing() {
    setup(widget(""), crud, |t| {
        t.widget(r#"name = "a""#).settles();
        t.widget(r#"name = "a"; timeouts = { delete = "1h" }"#)
            .settles();
        assert_eq!(t.api.store().count("PATCH"), 0);
    });
}

#[test]
fn after_a_202_a_status_that_no_description_explains_is_waited_on() {
    let provisioning = |request: &Request, store: &mut Store| {
        let is_done = !request.is_write() && store.reads_since_write() >= 2;
        let mut reply = store.crud(request);
        reply.status = if request.is_write() {
            202
        } else {
            reply.status
        };
        reply.showing(|widget| {
            widget["state"] = json!(if is_done { "running" } else { "Provisioning" })
        })
    };
    setup(
        widget("attributes: {state: {type: string, computed: true}}"),
        provisioning,
        |t| {
            t.widget(r#"name = "a""#).apply();
            assert_eq!(t.attributes(W)["state"], "running");
        },
    );
}
