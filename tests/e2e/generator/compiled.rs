//! A compiled crate is the provider that its model says, and that `tfgen dev` serves.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::support::api::{Api, Request};
use crate::support::{Client, Workspace, build, repository, share_runtime, tfgen};

const WIDGETS: &str = r#"
ephemeral "acme_token" "login" { scope = "read" }

resource "acme_widget" "left" {
  name                = "NAME"
  region              = "eu"
  tags                = ["a", "b"]
  password_wo         = "hunter2"
  password_wo_version = 1
}

data "acme_widgets" "all" { depends_on = [acme_widget.left] }

output "names" { value = data.acme_widgets.all.widgets[*].name }
"#;

/// Takes the widget through its life, and returns the schema and the widget's requests.
fn live(mut workspace: Workspace) -> (Json, Vec<Request>) {
    let api = Api::plain();
    workspace
        .env("ACME_ENDPOINT", &api.url)
        .env("ACME_TOKEN", "open-sesame");
    workspace.config(&WIDGETS.replace("NAME", "left"));
    workspace.run(&["apply", "-auto-approve", "-target=acme_widget.left"]);
    let mut expected = json!({
        "id": 1, "displayName": "left", "region": "eu", "tags": ["a", "b"], "password": "hunter2",
    });
    assert_eq!(api.object("/widgets/1"), expected);

    workspace.config(&WIDGETS.replace("NAME", "right")).apply();
    expected["displayName"] = "right".into();
    assert_eq!(api.object("/widgets/1"), expected);
    assert_eq!(workspace.output("names"), json!(["right"]));
    assert!(!workspace.read("terraform.tfstate").contains("hunter2"));
    assert_eq!(workspace.attributes("acme_widget.left")["id"], 1);
    workspace.assert_empty_plan();
    workspace.forget("acme_widget.left");
    workspace.import("acme_widget.left", "1");
    workspace.destroy();
    assert_eq!(api.object("/widgets/1"), Json::Null);

    // The token's requests run beside the widget's, in no fixed order.
    let (tokens, mut requests): (Vec<_>, _) = api
        .take_requests()
        .into_iter()
        .partition(|it| it.path.contains("/tokens"));
    let closed = tokens.iter().filter(|it| it.method == "DELETE").count();
    assert!(closed > 0 && closed * 2 == tokens.len(), "{tokens:#?}");
    for request in &mut requests {
        // Each run has a server of its own.
        request.headers.remove("host");
    }
    (schema(&workspace), requests)
}

fn schema(workspace: &Workspace) -> Json {
    workspace
        .run(&["providers", "schema", "-json"])
        .stdout
        .parse()
        .unwrap()
}

#[test]
fn the_yaml_example_is_the_same_compiled_and_served() {
    let spec = repository().join("examples/widgets/tfgen.yaml");
    let folder = tempfile::tempdir().unwrap();
    tfgen(
        folder.path(),
        &["new", spec.to_str().unwrap(), "--out", "."],
    );
    share_runtime(folder.path());
    let binary = build(folder.path());
    for client in Client::CURRENT {
        let Some(compiled) = Workspace::new(client, "acme", &binary) else {
            continue;
        };
        let served = Workspace::serving(client, "acme", &spec).unwrap();
        assert_eq!(live(compiled), live(served));
    }
}

#[test]
fn awkward_names_and_text_compile_to_the_same_model() {
    const PRINTER: &str = r#"
        use tfgen_runtime::rest::RestProvider;
        use crate::generated::{actions, data_sources, ephemeral_resources, resources};

        pub fn extend(provider: RestProvider) -> RestProvider {
            println!("{:?}", [resources::n2fa::resource(), resources::machine::resource(), resources::relay::resource(), resources::type_::resource()]);
            println!("{:?}", [
                data_sources::con_::data_source(), data_sources::data_sources_::data_source(),
                data_sources::machine::data_source(),
                data_sources::mod_::data_source(), data_sources::mod_2::data_source(),
            ]);
            println!("{:?}", [ephemeral_resources::token::ephemeral_resource()]);
            println!("{:?}", [actions::patch::action(), actions::restart::action()]);
            println!("{:?}", crate::generated::settings());
            println!("{:?}", provider.check());
            std::process::exit(0)
        }"#;
    let spec = repository().join("tests/fixtures/everything.yaml");
    let spec = spec.to_str().unwrap();
    let folder = tempfile::tempdir().unwrap();
    tfgen(folder.path(), &["new", spec, "--out", "."]);
    share_runtime(folder.path());
    fs::write(folder.path().join("src/custom/mod.rs"), PRINTER).unwrap();
    let printed = Command::new(build(folder.path())).output().unwrap().stdout;

    let mut model =
        tfgen_generator::pipeline::run(spec, &Default::default(), &mut Default::default())
            .unwrap()
            .model;
    // Only the documentation has a use for these.
    model.provider.credentials.clear();
    for (_, _, parts) in tfgen_generator::catalog::parts_mut(&mut model) {
        parts.subcategory.clear();
        for attribute in parts.attributes.iter_mut() {
            (attribute.example, attribute.format, attribute.references) = (None, None, None);
        }
    }
    let expected = format!(
        "{:?}\n{:?}\n{:?}\n{:?}\n{:?}\n[]\n",
        model.resources.values(),
        model.data_sources.values(),
        model.ephemeral_resources.values(),
        model.actions.values(),
        model.provider
    );
    assert_eq!(String::from_utf8(printed).unwrap(), expected);
}

/// Copies every example of a crate into one module.
fn gather(folder: &Path, workspace: &Workspace) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            gather(&entry.path(), workspace);
        } else {
            let name = format!(
                "{}-{}",
                folder.file_name().unwrap().display(),
                entry.file_name().display()
            );
            workspace.write(&name, &fs::read_to_string(entry.path()).unwrap());
        }
    }
}

#[test]
fn examples_are_valid_and_formatted() {
    for (name, spec) in [
        ("odd-one", "tests/fixtures/everything.yaml"),
        ("bookshop", "examples/bookshop/openapi.yaml"),
    ] {
        let (folder, spec) = (tempfile::tempdir().unwrap(), repository().join(spec));
        let source = format!("terraform.local/local/{name}");
        tfgen(
            folder.path(),
            &[
                "new",
                spec.to_str().unwrap(),
                "--out",
                ".",
                "--source",
                &source,
            ],
        );
        let Some(workspace) = Workspace::serving(Client::Terraform, name, folder.path()) else {
            return;
        };
        fs::remove_file(workspace.dir().join("versions.tf")).unwrap();
        gather(&folder.path().join("examples"), &workspace);
        workspace.run(&["fmt", "-check", "-diff"]);
        workspace.run(&["validate", "-query"]);
    }
}
