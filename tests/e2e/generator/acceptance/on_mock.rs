//! With no endpoint.

use serde_json::json;

use super::{results, run, shop};
use crate::support::{Client, Workspace, exits, repository, tfgen_binary};

#[test]
fn the_examples_pass_on_the_mock() {
    let targets = [
        (
            Client::Terraform,
            "examples/widgets/tfgen.yaml",
            "Of 1 data source: 1 passed. Of 1 list: 1 passed. Of 1 ephemeral resource: 1 passed.",
        ),
        (
            Client::OpenTofu,
            "examples/widgets/tfgen.yaml",
            "passed acme_widget create, update, unset, import, destroy",
        ),
        (
            Client::OldOpenTofu,
            "examples/bookshop/openapi.yaml",
            "passed bookshop_book create, update, import, destroy",
        ),
    ];
    for (client, target, phrase) in targets {
        let Some(workspace) = Workspace::without_provider(client) else {
            continue;
        };
        let outcome = run(&workspace, &[repository().join(target).to_str().unwrap()]);
        assert_eq!(outcome.assert_says(phrase).code, Some(0), "{outcome}");
        assert!(!outcome.to_string().contains('\x1b'));
    }
}

#[test]
fn the_mock_proves_a_model_wrong() {
    let Some(workspace) = Workspace::without_provider(Client::Terraform) else {
        return;
    };
    let spec = repository().join("examples/bookshop/openapi.yaml");
    let with = |corrections: &str, flags: &[&str]| {
        workspace.write(
            "tfgen.yaml",
            &format!("tfgen: 1\nopenapi: {spec:?}\nresources: {corrections}"),
        );
        run(&workspace, flags)
    };
    let wrapped = with("{shelf: {create: {wrap: /data}}}", &["--json"]);
    assert_eq!(
        results(&wrapped),
        ["bookshop_book not tried", "bookshop_shelf failed create"]
    );
    assert_eq!(wrapped.assert_says("`label` is required").code, Some(1));

    let renamed = with(
        "{book: {attributes: {price_cents: {update_field: price}}}}",
        &["--quiet", ".", "book"],
    );
    renamed.assert_says("bookshop_book failed at update: `price_cents` was set to");
    assert_eq!((renamed.code, &*renamed.stderr), (Some(1), ""));
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_terminal_gets_a_progress_bar() {
    let Some(workspace) = shop("") else { return };
    let mut script = workspace.program("script".as_ref());
    let line = format!("{:?} test . shelf", tfgen_binary());
    script.args(["--quiet", "--return", "--command", &line, "/dev/null"]);
    script.env("TFGEN_CLIENT", workspace.client.executable().unwrap());
    let on_terminal = exits(0, script.env("TERM", "xterm")).stdout;
    assert!(on_terminal.contains("] 0/1\r\x1b[K"), "{on_terminal}");
    let plain = run(&workspace, &[".", "shelf"]).stderr;
    assert!(
        plain.contains("1-1 of 1: create\n") && !plain.contains(['\r', '\x1b']),
        "{plain}"
    );
}

#[test]
fn a_number_that_may_also_be_text_passes() {
    let Some(workspace) = Workspace::without_provider(Client::Terraform) else {
        return;
    };
    let port = [
        json!({"oneOf": [{"type": "integer"}, {"type": "string"}]}),
        json!({"type": ["integer", "string"]}),
        json!({"type": "string", "format": "int-or-string"}),
        json!({"x-kubernetes-int-or-string": true}),
        json!({"anyOf": [{"type": "number"}, {"type": "string", "enum": ["auto"]}]}),
    ];
    let mut paths = json!({});
    for (name, port) in ["anvils", "barrels", "candles", "drums", "easels"]
        .into_iter()
        .zip(port)
    {
        let rule = json!({"type": "object", "required": ["port"], "properties": {"port": port}});
        let schema = json!({"type": "object", "required": ["port", "rules"], "properties": {
            "id": {"type": "string", "readOnly": true}, "port": port, "rules": {"type": "array", "items": rule},
        }});
        let body = json!({"description": "", "content": {"application/json": {"schema": schema}}});
        let write = json!({"requestBody": body, "responses": {"200": body}});
        paths[format!("/{name}")] = json!({"post": write});
        paths[format!("/{name}/{{id}}")] = json!({
            "get": {"responses": {"200": body}}, "put": write, "delete": {"responses": {"204": {"description": ""}}},
        });
    }
    let description =
        json!({"openapi": "3.1.0", "info": {"title": "t", "version": "1"}, "paths": paths});
    workspace.write("api.json", &description.to_string());
    run(&workspace, &["api.json"]).assert_says("Of 5 resources: 5 passed.");
}
