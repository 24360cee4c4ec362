//! On a live API that holds other people's objects.

use serde_json::json;

use super::{results, run};
use crate::support::api::{Api, Reply};
use crate::support::{Client, Workspace};

/// A workspace with one resource, `thing`, that has these further keys.
fn things(more: &str) -> Option<Workspace> {
    let workspace = Workspace::without_provider(Client::Terraform)?;
    let calls = "create: POST /things, read: 'GET /things/{id}', delete: 'DELETE /things/{id}'";
    let model = format!(
        "{{tfgen: 1, provider: {{name: shop}}, resources: {{thing: {{{calls}, identity: [id], {more}}}}}}}"
    );
    workspace.write("tfgen.yaml", &model);
    Some(workspace)
}

#[test]
fn an_object_that_may_have_been_there_before_is_left_alone() {
    let attributes = "attributes: {id: {type: string, computed: true}, \
        kind: {type: string, required: true, values: [mail]}}";
    for (unique, creates) in [("", 1), ("unique: [kind],", 0)] {
        let Some(workspace) = things(&format!("{unique} {attributes}")) else {
            return;
        };
        let api = Api::start(|request, store| match &*request.method {
            "POST" => Reply::new(200, store.objects["/things/1"].clone()),
            _ => store.crud(request),
        });
        api.store().insert("/things", json!({"kind": "mail"}));
        let run = run(
            &workspace,
            &["tfgen.yaml", "--endpoint", &api.url, "--json"],
        );
        assert_eq!(results(&run), ["shop_thing skipped"]);
        assert_eq!(run.json()["leftovers"].as_array().unwrap().len(), creates);
        assert_eq!(api.store().count("POST"), creates);
        assert_eq!(api.paths(), ["/things/1"]);
    }
}

#[test]
fn nobodys_object_is_named_on_a_live_api() {
    for (argument, is_sent) in [
        ("user: {type: string, required: true, example: admin}", true),
        ("user: {type: integer, required: true}", false),
        (
            "whom: {type: string, required: true, example: admin, description: The id of the user.}",
            false,
        ),
        (
            "whom: {type: object, required: true, attributes: {id: {type: integer, required: true}}}",
            false,
        ),
    ] {
        let Some(workspace) = things(&format!(
            "attributes: {{id: {{type: string, computed: true}}, {argument}}}"
        )) else {
            return;
        };
        let api = Api::start(|request, store| store.crud(request));
        run(&workspace, &["tfgen.yaml", "--endpoint", &api.url]);
        let sent = Vec::from_iter(
            api.take_requests()
                .into_iter()
                .filter(|it| it.method == "POST"),
        );
        assert_eq!(!sent.is_empty(), is_sent, "{argument}");
        assert!(sent.iter().all(|it| it.json["user"] != "admin"));
    }
}

#[test]
fn a_create_that_goes_by_a_number_or_a_choice_lands_on_nobody_else() {
    for (key, taken, result) in [
        (
            "{type: integer, required: true}",
            json!([0, 1, 2]),
            "passed",
        ),
        (
            "{type: string, required: true, values: [a, b]}",
            json!(["a"]),
            "passed",
        ),
        (
            "{type: string, required: true, values: [a, b]}",
            json!(["a", "b"]),
            "skipped",
        ),
    ] {
        let Some(workspace) = things(&format!(
            "list: {{call: GET /things, items: ''}}, attributes: {{id: {{type: string, computed: true}}, \
             name: {{type: string, required: true}}, slot: {key}}}"
        )) else {
            return;
        };
        let api = Api::upserting_by("slot");
        for key in taken.as_array().unwrap() {
            // A name like the test's own makes no object the test's.
            api.store()
                .insert("/things", json!({"name": "tfgenabc123", "slot": key}));
        }
        let before = api.store().objects.clone();
        let outcome = run(&workspace, &["--json", "--endpoint", &api.url]);
        assert_eq!(api.store().objects, before, "{outcome}");
        assert_eq!(results(&outcome), [format!("shop_thing {result}")]);
    }
}

#[test]
fn nor_does_one_that_goes_by_two_nested_values_or_whose_list_fails() {
    let spec = "{port: {type: integer, required: true}, protocol: {type: string, required: true, values: [tcp, udp]}}";
    for (list, result) in [("/things", "passed"), ("/private", "skipped")] {
        let Some(workspace) = things(&format!(
            "list: {{call: GET {list}, items: ''}}, attributes: {{id: {{type: string, computed: true}}, \
             name: {{type: string, required: true}}, spec: {{type: object, required: true, attributes: {spec}}}}}"
        )) else {
            return;
        };
        let api = Api::upserting_by("spec");
        for (protocol, port) in [("tcp", 1), ("tcp", 2), ("udp", 1), ("udp", 2)] {
            let spec = json!({"port": port, "protocol": protocol});
            api.store()
                .insert("/things", json!({"name": "theirs", "spec": spec}));
        }
        let before = api.store().objects.clone();
        let outcome = run(&workspace, &["--json", "--endpoint", &api.url]);
        assert_eq!(api.store().objects, before, "{outcome}");
        assert_eq!(results(&outcome), [format!("shop_thing {result}")]);
    }
}

#[test]
fn nor_one_that_goes_by_a_default_or_by_what_the_list_leaves_out() {
    for (key, taken, is_listed) in [
        ("{type: integer, required: true}", json!([1, 2]), false),
        (
            "{type: string, values: [a, b, c], default: a, replace: true}",
            json!(["a", "b"]),
            true,
        ),
    ] {
        let Some(workspace) = things(&format!(
            "list: {{call: GET /things, items: ''}}, attributes: {{id: {{type: string, computed: true}}, \
             name: {{type: string, required: true}}, slot: {key}}}"
        )) else {
            return;
        };
        let api = Api::start(move |request, store| {
            let key = request.json.get("slot").cloned().unwrap_or(json!("a"));
            let mut all = store.objects.values_mut();
            if let Some(same) = all.find(|it| request.method == "POST" && it["slot"] == key) {
                same["name"] = request.json["name"].clone();
                return Reply::new(200, same.clone());
            }
            let mut reply = store.crud(request);
            let elements = reply.json.as_array_mut().filter(|_| !is_listed);
            elements
                .into_iter()
                .flatten()
                .for_each(|it| *it = json!({"id": it["id"]}));
            reply
        });
        for key in taken.as_array().unwrap() {
            api.store()
                .insert("/things", json!({"name": "theirs", "slot": key}));
        }
        let before = api.store().objects.clone();
        let outcome = run(&workspace, &["--json", "--endpoint", &api.url]);
        assert_eq!(api.store().objects, before, "{outcome}");
        assert_eq!(results(&outcome), ["shop_thing passed"]);
    }
}

#[test]
fn a_create_that_lands_on_an_older_object_is_reported() {
    let Some(workspace) = things(
        "list: {call: GET /things, items: ''}, attributes: {id: {type: string, computed: true}, \
         name: {type: string, required: true}}",
    ) else {
        return;
    };
    let api = Api::upserting_by("nothing");
    api.store().insert("/things", json!({"name": "theirs"}));
    run(&workspace, &["--endpoint", &api.url]).assert_says("a create may have written into it");
    assert_eq!(api.paths(), ["/things/1"]);
}

#[test]
fn a_supplied_value_that_looks_made_up_makes_no_object_the_tests_own() {
    let attributes =
        "attributes: {id: {type: string, computed: true}, name: {type: string, required: true}}";
    let Some(workspace) = things(attributes) else {
        return;
    };
    let tests = "{tests: {thing: {create: {name: tfgen-sandbox}}}, tfgen: 1";
    workspace.write(
        "tfgen.yaml",
        &workspace.read("tfgen.yaml").replace("{tfgen: 1", tests),
    );
    let api = Api::upserting_by("name");
    api.store()
        .insert("/things", json!({"name": "tfgen-sandbox"}));
    let outcome = run(&workspace, &["--json", "--endpoint", &api.url]);
    assert_eq!(api.paths(), ["/things/1"], "{outcome}");
}
