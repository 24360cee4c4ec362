//! Vault, whose description leaves out its envelope and most of its answers.

use std::io::Read;

use serde_json::{Value as Json, json};

use super::life::{PASSWORDS, live};
use super::server::{Server, Sign, answer};
use crate::support::{Client, Workspace};

pub const SIGN: Sign = |server, request| request.header("X-Vault-Token", server.setting("TOKEN"));

#[test]
fn vault_objects_live_their_lives_and_a_login_feeds_a_write_only_argument() {
    let Some(server) = Server::start("vault", SIGN) else {
        return;
    };
    for client in Client::CURRENT {
        live(&server, client, include_str!("vault.yaml"), |_, updates| {
            let password = json!({"password": PASSWORDS[updates]});
            let login = server.request("POST /auth/userpass/login/ann", &password);
            assert_eq!(answer(login).0, 200);
        });
        if let Some(workspace) = server.workspace(client) {
            a_token_reaches_only_the_server(&server, workspace);
        }
    }
    if let Some(workspace) = server.workspace(Client::Terraform) {
        server.assert_learns_its_corrections(&workspace);
    }
}

fn a_token_reaches_only_the_server(server: &Server, mut workspace: Workspace) {
    workspace
        .env("TF_LOG", "trace")
        .env("TF_LOG_PATH", "trace.log");
    let mut tokens = Vec::new();
    for version in ["data_wo_version = 1", "data_wo_version = 2"] {
        let config = server.example_file("login.tf");
        workspace.config(&config.replace("data_wo_version = 1", version));
        workspace.run(&["plan", "-out=saved.plan"]);
        workspace.run(&["apply", "saved.plan"]);
        workspace.assert_empty_plan();

        let secret = server.get("/secret/data/session");
        let token = secret["data"]["data"]["token"].as_str().unwrap().to_owned();
        let lookup = server.request("GET /auth/token/lookup-self", &Json::Null);
        let (_, owner) = answer(lookup.header("X-Vault-Token", &token));
        assert_eq!(owner["data"]["meta"]["username"], "tfadmin");

        // Every run logs in anew, so no token of any run may be there.
        let prefix = &token[..4];
        assert_eq!(prefix, "hvs.");
        let log = workspace.read("trace.log");
        assert!(log.contains("POST /v1/secret/data/session"));
        for stored in [
            log,
            workspace.read("terraform.tfstate"),
            saved_plan(&workspace),
        ] {
            assert!(!stored.contains(prefix));
        }
        tokens.push(token);
    }
    assert_ne!(tokens[0], tokens[1]);
    workspace.destroy();
}

/// Every file in the saved plan, unpacked.
fn saved_plan(workspace: &Workspace) -> String {
    let file = std::fs::File::open(workspace.dir().join("saved.plan")).unwrap();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    let mut bytes = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).unwrap();
        entry.read_to_end(&mut bytes).unwrap();
    }
    let text = String::from_utf8_lossy(&bytes).into_owned();
    assert!(text.contains("vault_secret_data"));
    text
}
