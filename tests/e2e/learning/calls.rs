//! Arguments that change through another call than the description suggests, and calls that are not to be made.

use serde_json::{Value as Json, json};

use super::learn;
use crate::support::api::{Api, Reply, Request, Store};
use crate::support::{Client, Workspace, tfgen_binary};

/// A `thing`, whose update is said to take all but its `zone`, and these further operations with their fields.
fn described(update: &str, further: &[(&str, &str, &[&str])], config: &str) -> Option<Workspace> {
    let mut workspace = Workspace::new(Client::Terraform, "t", tfgen_binary())?;
    let body = |fields: &[&str]| {
        let properties = Json::from_iter(
            fields
                .iter()
                .map(|it| (*it, json!({"type": "string", "readOnly": *it == "id"}))),
        );
        let schema = json!({"type": "object", "properties": properties});
        json!({"description": "", "content": {"application/json": {"schema": schema}}})
    };
    let answer = json!({"200": body(&["id", "name", "note", "tier", "zone", "state"])});
    let write = |fields: &[&str]| json!({"requestBody": body(fields), "responses": answer});
    let mut paths = json!({
        "/things": {"post": write(&["name", "note", "tier", "zone"])},
        "/things/{id}": {
            "get": {"responses": answer},
            update: write(&["name", "note", "tier"]),
            "delete": {"responses": {"204": {"description": ""}}},
        },
    });
    for (method, word, fields) in further {
        paths[format!("/things/{{id}}/{word}")][method] = match fields {
            [] => json!({"responses": answer}),
            _ => write(fields),
        };
    }
    let description =
        json!({"openapi": "3.0.3", "info": {"title": "t", "version": "1"}, "paths": paths});
    workspace.write("api.json", &description.to_string());
    workspace.write(
        "tfgen.yaml",
        &format!("tfgen: 1\nopenapi: api.json\nprovider: {{name: t}}\n{config}"),
    );
    let folder = workspace.dir().to_owned();
    workspace.env(tfgen::dev::SPEC_VARIABLE, folder);
    Some(workspace)
}

/// Writes `fields` of the request into the object at or above its path.
fn set(request: &Request, store: &mut Store, fields: &[&str]) -> Reply {
    let path = Vec::from_iter(request.path.split('/').take(3)).join("/");
    let object = store.objects.get_mut(&path).unwrap();
    for field in fields.iter().filter(|it| request.json.get(it).is_some()) {
        object[field] = request.json[field].clone();
    }
    Reply::new(200, object.clone())
}

/// Its update writes only `updated`, and a further call writes `further`.
fn serve(updated: &'static [&str], further: &'static [&str]) -> Api {
    Api::start(
        move |request, store| match (&*request.method, request.path.matches('/').count()) {
            ("PATCH" | "PUT", 2) => set(request, store, updated),
            (_, 3) => set(request, store, further),
            _ => store.crud(request),
        },
    )
}

/// Learns, and then changes each of `arguments` under a real client. Returns the file, and the paths that
/// learning wrote to.
fn learn_and_change(
    workspace: &mut Workspace,
    api: &Api,
    arguments: &[(&str, &str)],
) -> (String, String) {
    let outcome = learn(workspace, &api.url, &["--write"]);
    assert_eq!((outcome.code, api.paths().len()), (Some(0), 0), "{outcome}");
    let called = String::from_iter(api.take_requests().into_iter().map(|it| it.path));
    workspace.env("T_ENDPOINT", &api.url);
    let paths = ["a", "b"].map(|value| {
        let mut config = Json::from_iter(arguments.iter().map(|it| (it.0, value)));
        config["name"] = json!("ours");
        let module = json!({"resource": {"t_thing": {"it": config}}});
        workspace.write("main.tf.json", &module.to_string()).apply();
        let held = api.object(&api.paths()[0]);
        assert!(
            arguments.iter().all(|it| held[it.1] == value),
            "{held}\n{outcome}"
        );
        workspace.assert_empty_plan();
        api.paths()
    });
    assert_eq!(paths[0], paths[1], "it was replaced\n{outcome}");
    (workspace.read("learned.yaml"), called)
}

#[test]
fn what_the_update_ignores_goes_through_the_call_that_takes_it() {
    let renamed = "resources: {thing: {attributes: {level: {from: tier}}}}";
    for (update, word, config, name) in [
        ("patch", "tier", "", "tier"),
        ("put", "placement", renamed, "level"),
    ] {
        let further: [(_, _, &[_]); 5] = [
            ("put", "switchover", &["tier"]),
            ("put", word, &["tier"]),
            ("get", word, &[]),
            ("patch", "where", &["zone"]),
            ("post", "reboot", &[]),
        ];
        let Some(mut workspace) = described(update, &further, config) else {
            return;
        };
        let api = serve(&["name", "note"], &["tier", "zone"]);
        let (learned, called) = learn_and_change(
            &mut workspace,
            &api,
            &[(name, "tier"), ("zone", "zone"), ("note", "note")],
        );
        assert!(!called.contains("switchover") && !called.contains("reboot"));
        assert!(
            learned.contains("attributes: [tier]") && !learned.contains("replace"),
            "{learned}"
        );
    }
}

#[test]
fn what_its_own_call_ignores_goes_through_the_update() {
    let Some(mut workspace) = described("patch", &[("put", "zone", &["zone"])], "") else {
        return;
    };
    let api = serve(&["name", "note", "tier", "zone"], &[]);
    let (learned, _) = learn_and_change(&mut workspace, &api, &[("zone", "zone")]);
    assert!(
        learned.contains("`zone` changed only through the update."),
        "{learned}"
    );
}

#[test]
fn an_action_takes_the_place_of_a_replacement_and_is_not_called() {
    for word in ["change_tier", "settings"] {
        let Some(mut workspace) = described("patch", &[("post", word, &["tier"])], "") else {
            return;
        };
        let api = serve(&["name", "note"], &["tier"]);
        let (learned, called) = learn_and_change(&mut workspace, &api, &[("tier", "tier")]);
        assert!(
            learned.contains("was not tried") && !called.contains(word),
            "{learned}"
        );
    }
}

#[test]
fn an_action_for_one_part_of_an_object_does_not_change_another() {
    let Some(workspace) = described("patch", &[("post", "resize", &["size"])], "") else {
        return;
    };
    let spec = r#""tier":{"type":"object","properties":{"size":{"type":"string"},"shape":{"type":"string"}}}"#;
    let description = workspace
        .read("api.json")
        .replace(r#""tier":{"type":"string","readOnly":false}"#, spec);
    workspace.write("api.json", &description);
    let api = serve(&["name", "note"], &[]);
    let learned = learn(&workspace, &api.url, &[]).stdout;
    assert!(
        learned.contains("replace: true") && !learned.contains("resize"),
        "{learned}"
    );
}

#[test]
fn a_conflict_shows_nothing_where_commands_change_the_objects_state() {
    let api = Api::start(|request, store| {
        let held = store.objects.get(&request.path);
        match request
            .json
            .get("tier")
            .zip(held)
            .is_some_and(|(new, old)| *new != old["tier"])
        {
            true => Reply::new(409, json!({"message": "not now"})),
            false => store.crud(request).showing(|it| {
                _ = it
                    .as_object_mut()
                    .map(|it| it.insert("state".into(), "active".into()))
            }),
        }
    });
    for (verbs, is_fixed) in [(["halt", "boot"], false), (["clone", "boot"], true)] {
        let Some(workspace) = described("patch", &verbs.map(|it| ("post", it, &[][..])), "") else {
            return;
        };
        let learned = learn(&workspace, &api.url, &[]).stdout;
        assert_eq!(learned.contains("replace: true"), is_fixed, "{learned}");
    }
}

#[test]
fn a_call_that_does_nothing_is_not_learned() {
    let Some(workspace) = described("patch", &[("put", "tier", &["tier"])], "") else {
        return;
    };
    let api = serve(&["name", "note"], &[]);
    let learned = learn(&workspace, &api.url, &[]).stdout;
    assert!(
        learned.contains("replace: true") && !learned.contains("changes:"),
        "{learned}"
    );
}

#[test]
fn what_a_verb_could_do_too_is_no_fact() {
    let api = Api::start(|request, store| {
        let Some(held) = store.objects.get_mut(&request.path) else {
            return store
                .crud(request)
                .showing(|it| it["state"] = json!("active"));
        };
        if request
            .json
            .get("tier")
            .is_some_and(|it| *it != held["tier"])
        {
            return Reply::new(422, json!({"message": "it has to be suspended first"}));
        }
        let is_deleted = request.method == "DELETE" || held["state"] == "inactive";
        held["state"] = json!(if is_deleted { "inactive" } else { "active" });
        set(request, store, &["name", "note"])
    });
    for (further, is_fact) in [(&[("post", "suspend", &[][..])][..], false), (&[], true)] {
        let Some(workspace) = described("patch", further, "") else {
            return;
        };
        let learned = learn(&workspace, &api.url, &[]).stdout;
        let found =
            ["gone_when: {state: inactive}", "replace: true"].map(|it| learned.contains(it));
        assert_eq!(found, [is_fact; 2], "{learned}");
    }
}
