//! The example provider, feature by feature, on each client.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::notebook_binary;
use crate::support::{Client, Workspace};

const NOTE: &str = "notebook_note.a";

pub fn workspaces(clients: &[Client]) -> impl Iterator<Item = Workspace> {
    clients.iter().filter_map(|client| {
        let workspace = Workspace::new(*client, "notebook", notebook_binary())?;
        workspace.write(
            "provider.tf",
            r#"provider "notebook" { directory = "notes" }"#,
        );
        Some(workspace)
    })
}

pub fn note(arguments: &str) -> String {
    format!("resource \"notebook_note\" \"a\" {{\n{arguments}\n}}\n")
}

/// The files of one kind in a notebook's folder.
pub fn files(workspace: &Workspace, folder: &str, kind: &str) -> Vec<PathBuf> {
    fs::read_dir(workspace.dir().join(folder))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == kind))
        .collect()
}

#[track_caller]
fn only_file(workspace: &Workspace, kind: &str) -> PathBuf {
    let [path] = files(workspace, "notes", kind).try_into().unwrap();
    path
}

#[track_caller]
fn stored_note(workspace: &Workspace) -> Json {
    serde_json::from_slice(&fs::read(only_file(workspace, "note")).unwrap()).unwrap()
}

/// Puts a note into the notebook behind the client's back.
fn plant_note(workspace: &Workspace, id: &str, tags: Json) {
    let note =
        json!({"id": id, "title": id, "body": "", "language": "en", "revision": 1, "tags": tags});
    fs::create_dir_all(workspace.dir().join("notes")).unwrap();
    workspace.write(&format!("notes/{id}.note"), &note.to_string());
}

/// Writes a state file as an earlier release of the provider left it.
fn plant_state(workspace: &Workspace, ty: &str, attributes: Json) {
    let resource = json!({
        "mode": "managed", "type": ty, "name": "a",
        "provider": r#"provider["terraform.local/local/notebook"]"#,
        "instances": [{"schema_version": 0, "attributes": attributes}],
    });
    let state = json!({"version": 4, "serial": 1, "lineage": "test", "resources": [resource]});
    workspace.write("terraform.tfstate", &state.to_string());
}

#[test]
fn a_resource_lives_its_whole_life() {
    let config = |title: &str, language: &str| {
        note(&format!(
            r#"title = "{title}"
            language = {language}
            tags = ["b", "a"]
            author = {{ name = "Zoë" }}
            extra = {{ mixed = [0.1, "two", null], huge = 123456789012345678901234567890.5 }}
            link {{ url = "one" }}
            link {{ url = "two" }}"#
        ))
    };
    for workspace in workspaces(&Client::ALL) {
        workspace.config(&config("First", "null")).apply();
        let created = stored_note(&workspace);
        assert_eq!(created["language"], "en");
        assert_eq!(created["link"], json!([{"url": "one"}, {"url": "two"}]));
        let extra = &created["extra"]["value"];
        assert_eq!(
            extra["huge"].to_string(),
            "123456789012345678901234567890.5"
        );
        assert_eq!(extra["mixed"].to_string(), r#"[0.1,"two",null]"#);
        workspace.assert_empty_plan();

        let plan = workspace.config(&config("Second", "null")).plan();
        let change = &plan["resource_changes"][0]["change"];
        assert_eq!(change["actions"], json!(["update"]));
        assert_eq!(change["after"]["id"], created["id"]);
        assert_eq!(change["after_unknown"]["revision"], true);
        workspace.run(&["apply", "saved.plan"]);
        assert_eq!(stored_note(&workspace)["title"], "Second");

        workspace.forget(NOTE);
        workspace.import(NOTE, created["id"].as_str().unwrap());
        workspace.assert_empty_plan();

        let path = only_file(&workspace, "note");
        fs::write(
            &path,
            fs::read_to_string(&path)
                .unwrap()
                .replace("Second", "Edited"),
        )
        .unwrap();
        workspace.apply().assert_says("0 added, 1 changed");
        assert_eq!(stored_note(&workspace)["title"], "Second");

        workspace.config(&config("Second", "\"cy\""));
        workspace
            .apply()
            .assert_says("1 added, 0 changed, 1 destroyed");
        assert_ne!(stored_note(&workspace)["id"], created["id"]);

        fs::remove_file(only_file(&workspace, "note")).unwrap();
        workspace
            .apply()
            .assert_says("1 added, 0 changed, 0 destroyed");
        workspace.destroy();
        assert!(files(&workspace, "notes", "note").is_empty());
    }
}

#[test]
fn validation_points_at_the_line() {
    let config = r#"resource "notebook_note" "a" {
          title = null
          revision = 4
          colour = "red"
          author = { name = null }
        }
        resource "notebook_note" "b" {
          title = ""
        }
        resource "notebook_note" "c" {
          title = "c"
          passphrase_wo_version = 1
        }"#;
    for workspace in workspaces(&Client::ALL) {
        let run = workspace.config(config).fail(&["validate", "-json"]);
        let report: Json = serde_json::from_str(&run.stdout).unwrap();
        let mut found: Vec<_> = (report["diagnostics"].as_array().unwrap().iter())
            .filter_map(|d| {
                Some((
                    d["range"]["start"]["line"].as_u64()?,
                    d["severity"].as_str()?,
                    d["summary"].as_str()?,
                ))
            })
            .collect();
        // Not every client can point inside an attribute, so the message names the place too.
        found.iter_mut().filter(|d| d.0 == 1).for_each(|d| d.0 = 5);
        found.sort();
        run.assert_says("`author.name` is required");
        assert_eq!(
            found,
            [
                (2, "error", "Missing required argument"),
                (3, "error", "Read-only attribute"),
                (4, "warning", "`colour` is deprecated"),
                (5, "error", "Missing required argument"),
                (8, "error", "Invalid value for `title`"),
                (12, "error", "A version needs a passphrase"),
            ]
        );
    }
}

#[test]
fn an_ephemeral_token_feeds_a_write_only_argument_and_is_stored_nowhere() {
    let config = |version: u32| {
        note(&format!(
            "title = \"a\"\npassphrase_wo = ephemeral.notebook_session.s.token\n\
             passphrase_wo_version = {version}"
        )) + r#"ephemeral "notebook_session" "s" { user = "ada" }"#
    };
    for mut workspace in workspaces(&Client::CURRENT) {
        workspace.env("TF_LOG", "trace");
        let applied = workspace.config(&config(1)).apply();
        let first = workspace.read(only_file(&workspace, "passphrase").to_str().unwrap());
        assert!(first.starts_with("ada-"));
        applied.assert_says("[DEBUG] provider.terraform-provider-notebook: writing");
        assert!(!applied.text().contains(&first));
        assert!(!workspace.read("terraform.tfstate").contains("ada-"));
        workspace.assert_empty_plan();

        assert!(
            !workspace
                .config(&config(2))
                .plan()
                .to_string()
                .contains("ada-")
        );
        workspace.run(&["apply", "saved.plan"]);
        let second = workspace.read(only_file(&workspace, "passphrase").to_str().unwrap());
        assert!(second.starts_with("ada-") && second != first);
        assert!(files(&workspace, "notes", "session").is_empty());
    }
}

#[test]
fn an_old_client_is_refused_a_write_only_value() {
    for workspace in workspaces(&[Client::OldOpenTofu]) {
        let refusal = "`passphrase_wo` is write-only, and this client would store its value";
        workspace
            .config(&note("title = \"a\"\npassphrase_wo = \"hunter2\""))
            .apply_fails(refusal);
        workspace
            .config(&note("title = \"a\"\npassphrase_wo = timestamp()"))
            .apply_fails(refusal);
        workspace.config(r#"ephemeral "notebook_session" "s" { user = "ada" }"#);
        workspace.apply_fails("Unsupported block type");
        assert!(!workspace.dir().join("notes").exists());

        // A module may offer the argument, as long as its caller leaves it null.
        let unset = note("title = \"a\"\npassphrase_wo = var.secret")
            + "variable \"secret\" { default = null }";
        workspace.config(&unset).apply().assert_says("1 added");
    }
}

#[test]
fn an_import_block_takes_an_identity() {
    let import = |id: &str| {
        format!("import {{\nto = {NOTE}\nidentity = {{ id = \"{id}\" }}\n}}\n")
            + &note("title = \"n1\"")
    };
    for workspace in workspaces(&[Client::Terraform]) {
        plant_note(&workspace, "n1", Json::Null);
        workspace
            .config(&import("absent"))
            .apply_fails("Cannot import non-existent remote object");
        workspace
            .config(&import("n1"))
            .apply()
            .assert_says("1 imported, 0 added, 0 changed");
        let instance = workspace.instance(NOTE);
        assert_eq!(instance["identity"], json!({"id": "n1"}));
        assert_eq!(instance["private"], Json::Null);
    }
}

#[test]
fn old_state_is_upgraded() {
    for workspace in workspaces(&Client::ALL) {
        let old =
            json!({"id": "n1", "title": "n1", "text": "Kept", "language": "en", "retired": true});
        plant_state(&workspace, "notebook_note", old);
        // Without a refresh, only the upgrade can have produced the body.
        workspace.config(&note("title = \"n1\"\nbody = \"Kept\""));
        workspace.run(&["apply", "-auto-approve", "-refresh=false"]);
        assert_eq!(workspace.instance(NOTE)["schema_version"], 1);
        assert_eq!(
            workspace.attributes(NOTE)["revision"],
            Json::Null,
            "an update was needed"
        );
    }
}

#[test]
fn a_moved_block_crosses_types() {
    let config = |from: &str| {
        note("title = \"n1\"") + &format!("moved {{\nfrom = {from}.a\nto = {NOTE}\n}}")
    };
    for workspace in workspaces(&Client::ALL) {
        plant_note(&workspace, "n1", Json::Null);
        plant_state(&workspace, "notebook_memo", json!({"memo_id": "n1"}));
        workspace.config(&config("notebook_memo"));
        if workspace.client == Client::OldOpenTofu {
            workspace.apply_fails("Resource type mismatch");
            continue;
        }
        workspace
            .apply()
            .assert_says("0 added, 0 changed, 0 destroyed");
        assert_eq!(workspace.attributes(NOTE)["title"], "n1");

        plant_state(&workspace, "notebook_scrap", json!({"memo_id": "n1"}));
        workspace.config(&config("notebook_scrap"));
        workspace.apply_fails("cannot take over an object of type `notebook_scrap`");
    }
}

#[test]
fn data_sources_functions_and_aliases_work() {
    let config = r#"
        provider "notebook" {
          alias = "other"
          directory = "other"
        }
        resource "notebook_note" "a" {
          title = provider::notebook::slug("-", "Buy", null, "Milk")
          tags = ["shop"]
        }
        resource "notebook_note" "b" {
          provider = notebook.other
          title = provider::notebook::slug("_", "after", notebook_note.a.id)
          tags = ["shop"]
        }
        data "notebook_search" "shop" {
          tag = "shop"
          depends_on = [notebook_note.b]
        }
        output "titles" { value = data.notebook_search.shop.titles }"#;
    for workspace in workspaces(&Client::ALL) {
        workspace.config(r#"output "bad" { value = provider::notebook::slug("", "a") }"#);
        workspace.apply_fails(r#""separator" parameter: the separator cannot be empty"#);

        workspace.config(config).apply();
        assert_eq!(workspace.output("titles"), json!(["buy-milk"]));
        let id = stored_note(&workspace)["id"].clone();
        let title = format!("after_{}", id.as_str().unwrap());
        assert_eq!(workspace.attributes("notebook_note.b")["title"], title);
        assert_eq!(files(&workspace, "other", "note").len(), 1);
    }
}

#[test]
fn creates_are_planned_while_the_provider_configuration_is_unknown() {
    for workspace in workspaces(&Client::ALL) {
        let provider = r#"
            resource "terraform_data" "folder" { input = "notes" }
            provider "notebook" { directory = terraform_data.folder.output }"#;
        workspace
            .write("provider.tf", provider)
            .config(&note("title = \"a\""))
            .apply();
        assert_eq!(stored_note(&workspace)["title"], "a");
    }
}

#[test]
fn a_query_finds_notes_and_its_configuration_imports_them() {
    let query = |limit: u32| {
        format!(
            "list \"notebook_note\" \"all\" {{\nprovider = notebook\nlimit = {limit}\n\
             config {{ tag = \"keep\" }}\n}}"
        )
    };
    for workspace in workspaces(&[Client::Terraform]) {
        for (id, tag) in [
            ("n1", "keep"),
            ("n2", "other"),
            ("n3", "keep"),
            ("n4", "keep"),
        ] {
            plant_note(&workspace, id, json!([tag]));
        }
        let found = workspace
            .write("all.tfquery.hcl", &query(2))
            .run(&["query"]);
        found.assert_says("id=n1 n1").assert_says("id=n3 n3");
        assert!(!found.text().contains("id=n2") && !found.text().contains("id=n4"));

        workspace.write("all.tfquery.hcl", &query(100));
        workspace.run(&["query", "-generate-config-out=found.tf"]);
        workspace
            .apply()
            .assert_says("3 imported, 0 added, 0 changed");
        workspace.assert_empty_plan();

        fs::remove_dir_all(workspace.dir().join("notes")).unwrap();
        workspace
            .fail(&["query"])
            .assert_says("No such file or directory");
    }
}

#[test]
fn an_action_runs_when_triggered_and_when_invoked() {
    let config = |to: &str| {
        note(
            "title = \"a\"\nlifecycle {\naction_trigger {\nevents = [after_create]\n\
             actions = [action.notebook_backup.b]\n}\n}",
        ) + &format!("action \"notebook_backup\" \"b\" {{\nconfig {{ to = \"{to}\" }}\n}}")
    };
    let invoke = ["apply", "-auto-approve", "-invoke=action.notebook_backup.b"];
    for workspace in workspaces(&[Client::Terraform]) {
        workspace
            .config(&config("first"))
            .apply()
            .assert_says("copied note");
        assert_eq!(files(&workspace, "first", "note").len(), 1);
        workspace.config(&config("second")).run(&invoke);
        assert_eq!(files(&workspace, "second", "note").len(), 1);
        workspace
            .config(&config("main.tf"))
            .fail(&invoke)
            .assert_says("The backup failed");
    }
}
