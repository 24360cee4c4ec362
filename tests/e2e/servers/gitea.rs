//! Gitea, from the description that it serves and with no `tfgen.yaml`.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::life::{PASSWORDS, live};
use super::server::{Server, answer};
use crate::support::Client;

/// One test, since they share a server and a compiled provider.
#[test]
fn gitea_objects_live_their_lives_are_renamed_and_are_adopted() {
    let Some(server) = Server::start("gitea", |server, request| {
        request.basic_auth(server.setting("USERNAME"), Some(server.setting("PASSWORD")))
    }) else {
        return;
    };
    for client in Client::CURRENT {
        live(
            &server,
            client,
            include_str!("gitea.yaml"),
            |it, updates| {
                let request = server.request("GET /user", &Json::Null);
                let password = PASSWORDS[updates];
                assert_eq!(answer(request.basic_auth("ann", Some(password))).0, 200);
                assert!(!it.read("terraform.tfstate").contains(password));
                let secret = &it.attributes("gitea_application_oauth2.portal")["client_secret"];
                assert!(secret.as_str().unwrap().starts_with("gto_"));
            },
        );
    }
    a_renamed_repository_keeps_its_labels(&server);
    a_query_adopts_more_than_a_page_of_labels(&server);
    if let Some(workspace) = server.workspace(Client::Terraform) {
        server.assert_learns_its_corrections(&workspace);
        server.test(&workspace, &["repository_key", "team"]);
    }
}

fn a_renamed_repository_keeps_its_labels(server: &Server) {
    let Some(workspace) = server.workspace(Client::Terraform) else {
        return;
    };
    server.call("POST /orgs", &json!({"username": "renaming"}));
    let mut ids = Vec::new();
    for name in ["before", "after"] {
        workspace.config(&format!(
            r#"
            resource "gitea_repository" "it" {{
              org  = "renaming"
              name = "{name}"
            }}
            resource "gitea_repository_label" "it" {{
              owner = gitea_repository.it.org
              repo  = gitea_repository.it.name
              name  = "kept"
              color = "ff0000"
            }}"#
        ));
        workspace.apply().assert_says("0 destroyed");
        workspace.assert_empty_plan();
        let repository = format!("/repos/renaming/{name}");
        let labels = server.get(&format!("{repository}/labels"));
        assert_eq!(labels.as_array().unwrap().len(), 1);
        ids.push([
            server.get(&repository)["id"].clone(),
            labels[0]["id"].clone(),
        ]);
    }
    assert_eq!(ids[0], ids[1]);
}

fn a_query_adopts_more_than_a_page_of_labels(server: &Server) {
    let Some(workspace) = server.workspace(Client::Terraform) else {
        return;
    };
    server.call("POST /orgs", &json!({"username": "adopted"}));
    for number in 0..60 {
        let label = json!({"name": format!("label {number}"), "color": "#00AAFF"});
        server.call("POST /orgs/adopted/labels", &label);
    }
    let writes = || {
        let log = server.log();
        let requests = log.lines().filter(|line| line.contains("completed "));
        requests
            .filter(|line| !line.contains("completed GET "))
            .count()
    };
    // Gitea logs a request only after it has answered.
    let is_logged = (0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        let log = server.log();
        log.matches("completed POST /api/v1/orgs/adopted/labels")
            .count()
            == 60
    });
    assert!(is_logged, "the log does not show every label");
    let before = writes();
    assert!(before > 60, "the log does not show writes");

    workspace.config("provider \"gitea\" {}").write(
        "labels.tfquery.hcl",
        r#"
        list "gitea_organization_label" "all" {
          provider = gitea
          config { org = "adopted" }
        }"#,
    );
    let found = workspace.run(&["query", "-generate-config-out=labels.tf"]);
    found.assert_says("label 59");
    let applied = workspace.apply();
    applied.assert_says("60 imported, 0 added, 0 changed, 0 destroyed");
    workspace.assert_empty_plan();
    assert_eq!(writes(), before);
}
