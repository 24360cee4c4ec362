//! The steps of `docs/tutorial.md` that learn.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use super::learn;
use crate::support::{Client, Workspace, exits, repository, tfgen, tfgen_binary};

#[test]
fn the_bookshop_passes_on_its_sandbox_once_that_has_been_learned() {
    let Some(mut workspace) = Workspace::without_provider(Client::Terraform) else {
        return;
    };
    let (example, folder) = (repository().join("examples/bookshop"), workspace.dir());
    workspace.env("TFGEN_CLIENT", workspace.client.executable().unwrap());
    tfgen(
        &folder,
        &[
            "new",
            example.join("openapi.yaml").to_str().unwrap(),
            "--out",
            "shop",
        ],
    );
    let mut mock = workspace.program(tfgen_binary());
    mock.args([
        "mock",
        "shop/spec/openapi.yaml",
        "--port",
        "0",
        "--quiet",
        "--overlay",
    ]);
    let mut mock = mock
        .arg(example.join("sandbox.yaml"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let endpoint = BufReader::new(mock.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();

    let learned = learn(&workspace, &endpoint, &["shop", "--write"]);
    let tested = workspace
        .program(tfgen_binary())
        .args(["test", "shop", "--endpoint", &endpoint])
        .output();
    mock.kill().and_then(|()| mock.wait()).unwrap();
    let facts = json!({
        "book": {"attributes": {"price_cents": {"default": 999}}},
        "shelf": {"attributes": {"floor": {"replace": true}}},
    });
    assert_eq!(
        tfgen_generator::document::parse(learned.stdout.as_bytes())
            .unwrap()
            .tree["resources"],
        facts
    );
    assert!(tested.unwrap().status.success());
    exits(
        3,
        workspace.program(tfgen_binary()).args(["generate", "shop"]),
    );
}
