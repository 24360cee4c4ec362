//! Servers whose behaviour looks like a fact that is not true, or invites harm.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::learn;
use crate::support::api::{Api, Reply, Request, Store};
use crate::support::{Client, Run, Workspace};

/// A `thing` that has a name and these attributes.
fn things(attributes: &str) -> Option<Workspace> {
    let workspace = Workspace::without_provider(Client::Terraform)?;
    let config = format!(
        "tfgen: 1
provider: {{name: shop}}
resources:
  thing:
    create: POST /things
    list: {{call: GET /things, items: ''}}
    read: GET /things/{{id}}
    update: PATCH /things/{{id}}
    delete: DELETE /things/{{id}}
    identity: [id]
    attributes: {{id: {{type: string, computed: true}}, name: {{type: string, required: true}}, {attributes}}}"
    );
    workspace.write("tfgen.yaml", &config);
    Some(workspace)
}

fn facts(outcome: &Run) -> Json {
    assert_eq!(outcome.code, Some(0), "{outcome}");
    let mut tree = tfgen_generator::document::parse(outcome.stdout.as_bytes())
        .unwrap()
        .tree;
    tree["resources"]["thing"].take()
}

fn refusal(status: u16, message: &str) -> Reply {
    Reply::new(status, json!({"message": message}))
}

/// The old and the new value, if the request changes `key`.
fn change(request: &Request, store: &Store, key: &str) -> Option<(Json, Json)> {
    let (old, new) = (
        &store.objects.get(&request.path)?[key],
        request.json.get(key)?,
    );
    (old != new).then(|| (old.clone(), new.clone()))
}

fn assert_is_not_fixed(more: &str, api: &Api) {
    let Some(workspace) = things(&format!("size: {{type: integer, required: true}}, {more}"))
    else {
        return;
    };
    let outcome = learn(&workspace, &api.url, &[]);
    assert!(
        facts(&outcome)["attributes"]["size"]["replace"].is_null(),
        "{outcome}"
    );
    assert_eq!(api.paths(), Vec::<String>::new());
}

#[test]
fn a_change_that_shows_late_forces_no_replacement() {
    let pending = Mutex::new(Vec::<(Instant, String, Json)>::new());
    let api = Api::start(move |request, store| {
        let mut pending = pending.lock().unwrap();
        for (_, path, size) in pending.extract_if(.., |it| it.0.elapsed() > Duration::from_secs(3))
        {
            (store.objects.get_mut(&path).into_iter()).for_each(|it| it["size"] = size.clone());
        }
        let mut body = request.json.clone();
        if let Some((old, new)) = change(request, store, "size") {
            pending.push((Instant::now(), request.path.clone(), new));
            body["size"] = old;
        }
        store.crud(&request.with(body))
    });
    assert_is_not_fixed("", &api);
}

#[test]
fn nor_does_one_that_a_new_object_is_too_busy_for() {
    let made = Mutex::new(Instant::now());
    let api = Api::start(move |request, store| {
        let mut made = made.lock().unwrap();
        if request.method == "POST" {
            *made = Instant::now();
        }
        match change(request, store, "size") {
            Some(_) if made.elapsed() < Duration::from_secs(5) => refusal(409, "not now"),
            _ => store.crud(request),
        }
    });
    assert_is_not_fixed("", &api);
}

#[test]
fn nor_one_that_needs_a_longer_step_or_a_flag() {
    let api = Api::start(|request, store| match change(request, store, "size") {
        Some((old, new)) if new.as_i64() < old.as_i64().map(|it| it + 10) => refusal(422, "no"),
        _ => store.crud(request),
    });
    assert_is_not_fixed("", &api);
    let api = Api::start(|request, store| match change(request, store, "size") {
        Some(_) if request.json["sure"] != true => refusal(422, "set sure to change it"),
        _ => store.crud(request),
    });
    assert_is_not_fixed("sure: {type: bool}", &api);
}

#[test]
fn nor_one_that_needs_the_object_in_another_state() {
    let api = Api::start(|request, store| match change(request, store, "size") {
        Some(_) if store.objects[&request.path]["power"] != "off" => refusal(422, "no"),
        _ => store.crud(request),
    });
    assert_is_not_fixed("power: {type: string, values: [on, idle, off]}", &api);
    let api = Api::start(|request, store| match change(request, store, "size") {
        Some(_) => refusal(422, "not while it is running"),
        None => store.crud(request).showing(|it| {
            it.as_object_mut()
                .map(|it| it.insert("status".into(), json!("running")));
        }),
    });
    assert_is_not_fixed("status: {type: string, computed: true}", &api);
    let api = Api::start(|request, store| match change(request, store, "size") {
        _ if change(request, store, "draft").is_some() => refusal(422, "too late"),
        Some(_) if store.objects[&request.path]["draft"] != true => {
            refusal(422, "only a draft may change")
        }
        _ => store.crud(request),
    });
    assert_is_not_fixed("draft: {type: bool}", &api);
}

#[test]
fn a_choice_that_the_account_is_capped_at_is_no_synonym() {
    for (values, expected) in [
        ("free, pro, enterprise", Json::Null),
        ("free, enterprise, team, pro", json!({"enterprise": "pro"})),
    ] {
        let Some(workspace) = things(&format!("plan: {{type: string, values: [{values}]}}")) else {
            return;
        };
        let api = Api::start(|request, store| {
            let body = request.json.to_string().replace("enterprise", "pro");
            store.crud(&request.with(body.parse().unwrap()))
        });
        let outcome = learn(&workspace, &api.url, &[]);
        assert_eq!(
            facts(&outcome)["attributes"]["plan"]["synonyms"],
            expected,
            "{outcome}"
        );
    }
}

#[test]
fn a_few_objects_show_no_default() {
    let Some(workspace) = things("zone: {type: string, values: [a, b]}") else {
        return;
    };
    let api = Api::start(|request, store| match &*request.method {
        "POST" if store.count("POST") > 4 => refusal(403, "your quota is used up"),
        "POST" if request.json["zone"].is_null() => {
            store.crud(&request.with(json!({"name": request.json["name"], "zone": "a"})))
        }
        _ => store.crud(request),
    });
    let outcome = learn(&workspace, &api.url, &[]);
    assert!(
        facts(&outcome)["attributes"]["zone"]["default"].is_null(),
        "{outcome}"
    );
}

#[test]
fn a_supplied_number_is_sent_as_it_is() {
    let Some(workspace) = things("site: {type: integer, required: true, replace: true}") else {
        return;
    };
    let tests = "\ntests: {thing: {create: {site: 7}}}";
    workspace.write("tfgen.yaml", &(workspace.read("tfgen.yaml") + tests));
    let api = Api::start(|request, store| store.crud(request));
    api.put("/things/x", json!({"id": "x", "name": "theirs", "site": 7}));
    learn(&workspace, &api.url, &[]);
    let first = api.take_requests().into_iter().find(Request::is_write);
    assert_eq!(first.unwrap().json["site"], 7);
}

#[test]
fn a_deleted_object_may_read_as_a_conflict() {
    let Some(workspace) = things("") else { return };
    let api = Api::start(|request, store| match store.crud(request) {
        reply if reply.status == 404 => refusal(409, "it is in the bin"),
        reply => reply,
    });
    let outcome = learn(&workspace, &api.url, &[]);
    assert_eq!(facts(&outcome)["read"]["gone"], json!([409]), "{outcome}");
}

#[test]
fn a_create_that_goes_by_a_number_lands_on_nobody_else() {
    let Some(workspace) = things("vlan: {type: integer, required: true}") else {
        return;
    };
    let api = Api::upserting_by("vlan");
    let theirs = |vlan: u32| json!({"id": format!("x{vlan}"), "name": "theirs", "vlan": vlan});
    let taken = [0, 1, 2, 4, 5];
    (taken.iter()).for_each(|it| api.put(&format!("/things/x{it}"), theirs(*it)));
    let outcome = learn(&workspace, &api.url, &[]);
    assert_eq!(
        Vec::from_iter(api.store().objects.values().cloned()),
        taken.map(theirs)
    );
    assert_eq!(facts(&outcome)["unique"], json!(["vlan"]));
}

#[test]
fn nothing_stays_that_a_flag_protects_or_hides_or_a_refused_create_made() {
    let Some(workspace) = things("flag: {type: bool}") else {
        return;
    };
    let is_on = |request: &Request, store: &Store| {
        (store.objects.get(&request.path)).is_some_and(|it| it["flag"] != false)
    };
    let protecting = Api::start(move |request, store| match &*request.method {
        "DELETE" if is_on(request, store) => refusal(403, "protected"),
        _ => store.crud(request),
    });
    let half_making = Api::start(|request, store| match store.crud(request) {
        _ if request.method == "POST" && request.json["flag"] == true => refusal(422, "no"),
        reply => reply,
    });
    for api in [protecting, half_making] {
        let outcome = learn(&workspace, &api.url, &[]);
        assert_eq!((outcome.code, api.paths().len()), (Some(0), 0), "{outcome}");
    }
    let hiding = Api::start(|request, store| match store.objects.get(&request.path) {
        Some(it) if request.method == "GET" && it["flag"] == true => refusal(404, "no"),
        _ => store.crud(request),
    });
    let outcome = learn(&workspace, &hiding.url, &[]);
    outcome.assert_says("a read no longer finds its object");
    assert!(
        hiding.paths().is_empty() || outcome.stderr.contains("Left on the server"),
        "{outcome}"
    );
}

/// The `gone_when` that is learned of a server whose delete only sets this field, and unlists the object.
fn learned_mark(key: &'static str, value: Json) -> Option<Json> {
    let api = Api::start(move |request, store| match &*request.method {
        "DELETE" => {
            store.objects.get_mut(&request.path).unwrap()[key] = value.clone();
            Reply::empty(204)
        }
        "GET" if request.path == "/things" => {
            let all = store.list("/things").into_iter();
            Reply::new(200, all.filter(|it| it[key].is_null()).collect())
        }
        _ => store.crud(request),
    });
    Some(facts(&learn(&things("")?, &api.url, &[]))["read"]["gone_when"].take())
}

#[test]
fn only_what_a_living_object_cannot_have_marks_a_deleted_one() {
    let marks = [
        ("stage", json!(9), Json::Null),
        ("expires_at", json!("2040-01-01T00:00:00Z"), Json::Null),
        (
            "meta",
            json!({"binned": true}),
            json!({"/meta/binned": true}),
        ),
    ];
    // Each waits for its objects to go.
    std::thread::scope(|threads| {
        for (key, value, expected) in marks {
            threads.spawn(move || learned_mark(key, value).map(|it| assert_eq!(it, expected)));
        }
    });
}

#[test]
fn what_holds_under_one_choice_or_by_chance_is_no_fact() {
    let attributes = "kind: {type: string, values: [ping, tcp, http]}, port: {type: integer}, \
        path: {type: string}, user: {type: string}, zone: {type: string, values: [a, b]}, \
        code: {type: string}, auth: {type: object, attributes: {mode: {type: string, values: [basic, open]}}}";
    let Some(workspace) = things(attributes) else {
        return;
    };
    let api = Api::start(move |request, store| {
        let mut body = request.json.clone();
        if request.method == "POST" {
            if body["user"].is_null() && body["auth"]["mode"] != "open" {
                return refusal(422, "user is required");
            }
            let is_unzoned = |it: &&Request| it.method == "POST" && it.json["zone"].is_null();
            let creates = store.log.iter().filter(is_unzoned).count() + 1;
            let port = if body["kind"] == "http" { 80 } else { 7 };
            let zone = if creates % 14 == 0 { "b" } else { "a" };
            for (key, value) in [
                ("port", json!(port)),
                ("zone", json!(zone)),
                ("code", json!("482913")),
            ] {
                body.as_object_mut().unwrap().entry(key).or_insert(value);
            }
        }
        store.crud(&request.with(body)).showing(|it| {
            if it.is_object() && it["kind"] != "http" {
                it.as_object_mut().unwrap().remove("path");
            }
        })
    });
    let outcome = learn(&workspace, &api.url, &[]);
    let only_truth = json!({"name": {"required": false}});
    assert_eq!(facts(&outcome)["attributes"], only_truth, "{outcome}");
}

#[test]
fn a_supplied_value_does_not_make_an_object_ours() {
    let Some(workspace) = things("team: {type: string, required: true}") else {
        return;
    };
    let tests = "\ntests: {thing: {create: {team: tfgen-sandbox}}}";
    workspace.write("tfgen.yaml", &(workspace.read("tfgen.yaml") + tests));
    let api = Api::start(|request, store| match &*request.method {
        "POST" => refusal(422, "no"),
        _ => store.crud(request),
    });
    let theirs = json!({"id": "x", "name": "theirs", "team": "tfgen-sandbox"});
    api.put("/things/x", theirs);
    learn(&workspace, &api.url, &[]).assert_says("thing was not tried");
    assert_eq!(api.paths(), ["/things/x"]);
}
