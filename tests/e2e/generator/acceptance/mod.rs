//! `tfgen test`.

mod live;
mod on_mock;
mod strangers;

use std::process::Command;

use serde_json::Value as Json;

use crate::support::{Client, Run, Workspace, tfgen_binary};

/// A parent, its child, and a singleton.
const SHOP: &str = r#"
tfgen: 1
provider: {name: shop}
resources:
  shelf:
    create: POST /shelves
    read: GET /shelves/{id}
    update: PATCH /shelves/{id}
    delete: DELETE /shelves/{id}
    identity: [id]
    attributes:
      id: {type: integer, computed: true}
      label: {type: string, required: true}
      note: {type: string}
  book:
    create: POST /shelves/{shelf_id}/books
    read: GET /shelves/{shelf_id}/books/{id}
    delete: DELETE /shelves/{shelf_id}/books/{id}
    identity: [shelf_id, id]
    attributes:
      id: {type: integer, computed: true}
      shelf_id: {type: integer, required: true}
      title: {type: string, required: true}
  sign:
    read: GET /shop/sign
    update: PATCH /shop/sign
    attributes:
      text: {type: string}
"#;

fn command(workspace: &Workspace, words: &[&str]) -> Command {
    let mut command = workspace.program(tfgen_binary());
    command.env("TFGEN_CLIENT", workspace.client.executable().unwrap());
    command.arg("test").args(words);
    command
}

fn run(workspace: &Workspace, words: &[&str]) -> Run {
    command(workspace, words).output().unwrap().into()
}

/// A workspace whose `tfgen.yaml` is [`SHOP`] and then `more`.
fn shop(more: &str) -> Option<Workspace> {
    let workspace = Workspace::without_provider(Client::Terraform)?;
    workspace.write("tfgen.yaml", &format!("{SHOP}{more}"));
    Some(workspace)
}

/// Each resource's name and result, and the step at which it failed.
fn results(run: &Run) -> Vec<String> {
    let json = run.json();
    let line = |it: &Json| {
        assert_eq!(it["passed"], it["result"] == "passed");
        let words = ["name", "result", "failed_step"].map(|key| it[key].as_str());
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    json["resources"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}
