//! Code and state that the released tfgen made, on today's runtime.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::support::api::Api;
use crate::support::{Client, Workspace, build, repository, share_runtime, tfgen};

fn fixture(name: &str) -> PathBuf {
    repository().join("tests/fixtures/released").join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

/// It holds the objects that the state was made from, and lower-cases a colour as their server did.
fn api() -> Api {
    let api = Api::start(|request, store| {
        let mut json = request.json.clone();
        if let Some(colour) = request.json["hexRgb"].as_str() {
            json["hexRgb"] = colour.to_lowercase().into();
        }
        store.crud(&request.with(json))
    });
    api.store().objects = serde_json::from_str(&read("objects.json")).unwrap();
    api
}

fn plan_update_and_destroy(mut workspace: Workspace) {
    let (api, config) = (api(), read("main.tf"));
    workspace
        .env("TRACKER_ENDPOINT", &api.url)
        .config(&config)
        .write("terraform.tfstate", &read("tfstate.json"));
    // Only private state says that the server's colour and order of tags are no drift.
    workspace.assert_empty_plan();

    let (project, task) = ("/projects/2", "/projects/2/tasks/3");
    let imported = api.object("/projects/1");
    let config = config.replace("notes  ", "# notes").replace("= 3", "= 5");
    let applied = workspace.config(&config).apply();
    applied
        .assert_says("The estimate grows")
        .assert_says("0 added, 2 changed, 0 destroyed");
    // It also says that the user had set these notes, and not those of the imported project.
    assert_eq!(api.object(project)["notes"], "");
    assert_eq!(api.object("/projects/1"), imported);
    let expected =
        json!({"id": 3, "title": "TODO Write the docs", "estimate": 5, "priority": "low"});
    assert_eq!(api.object(task), expected);
    // And that `webhook_url` repeats a secret. Secrets that have not changed are not sent again.
    assert!(!workspace.read("terraform.tfstate").contains("not-a-real"));
    assert_eq!(api.object(project)["password"], Json::Null);
    workspace.assert_empty_plan();

    workspace.destroy();
    assert_eq!(api.store().last("PATCH").json, json!({"closed": true}));
    assert_eq!(api.paths(), [""; 0]);
}

#[test]
fn old_code_compiles_and_old_state_works_before_and_after_regenerating() {
    let root = tempfile::tempdir().unwrap();
    let (old, new) = (root.path().join("old"), root.path().join("new"));
    copy(&fixture("crate"), &old);
    // Today's Cargo.lock has the dependencies that today's runtime needs.
    tfgen(root.path(), &["new", "old/tfgen.yaml", "--out", "new"]);
    for name in ["Cargo.toml", "Cargo.lock"] {
        copy(&new.join(name), &old.join(name));
    }
    share_runtime(&old);

    for is_regenerated in [false, true] {
        if is_regenerated {
            tfgen(&old, &["generate"]);
        }
        let binary = build(&old);
        let workspace = |client| Workspace::new(client, "tracker", &binary);
        let workspaces = Client::CURRENT.into_iter().filter_map(workspace);
        workspaces.for_each(plan_update_and_destroy);
    }
}
