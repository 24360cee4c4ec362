//! `x-tfgen`, and what a description that names its entities publishes.

use serde_json::json;

use crate::support::{Folder, assert_holds, collections, parse, things};

/// Gives the operations of `/disks` to the entity `Volume`, and renames a field.
fn annotated(description: &str) -> String {
    let mark =
        |step: &str| format!("{{x-speakeasy-entity-operation: 'Volume#{step}', tags: [disks]");
    let (disks, rest) = description.split_once("  /pools:").unwrap();
    let (collection, item) = disks.split_once("  /disks/{id}:").unwrap();
    let collection =
        collection.replace("post: {tags: [disks]", &format!("post: {}", mark("create")));
    let steps = [("get", "read"), ("patch", "update"), ("delete", "delete")];
    let item = steps.iter().fold(item.to_owned(), |text, (method, step)| {
        text.replace(
            &format!("{method}: {{tags: [disks]"),
            &format!("{method}: {}", mark(step)),
        )
    });
    let renamed = "size: {x-speakeasy-name-override: capacity, x-speakeasy-plan-modifiers: Own, ";
    format!("{collection}  /disks/{{id}}:{item}  /pools:{rest}")
        .replace("size: {", renamed)
        .replace("zones: {", "zones: {format: set, ")
}

fn plain() -> String {
    collections(&[
        (
            "/disks",
            "size: {type: integer}, zones: {type: array, items: {type: string}}",
        ),
        ("/pools", "name: {type: string}"),
    ])
}

#[test]
fn entities_are_the_provider_and_the_rest_is_on_request() {
    let folder = Folder::with(&[("api.yaml", &annotated(&plain()))]);
    let said = folder.run("new api.yaml --out out").stderr;
    assert_holds(
        &said,
        "understood: \nx-speakeasy-entity-operation (4)\nnot understood\nx-speakeasy-plan-modifiers",
    );
    assert_eq!(folder.names("out", "resources"), ["volume"]);
    assert_eq!(
        folder.model("out")["resources"]["volume"]["attributes"]["capacity"]["field"],
        "size"
    );
    folder.correct("resources: {pool: {}}");
    assert_eq!(folder.names("out", "resources"), ["pool", "volume"]);
    assert!(parse(&folder.run("inspect out --json").stdout)["annotations"].is_object());
}

#[test]
fn an_existing_crate_keeps_its_names_and_its_state_version() {
    let folder = Folder::with_crate(&plain());
    let before = folder.model("out");
    folder.write("out/spec/api.yaml", &annotated(&plain()));
    let changes = folder.changes("");
    assert!(
        changes.iter().all(|it| !it.starts_with("breaking")),
        "{changes:?}"
    );
    let disk = &folder.model("out")["resources"]["disk"];
    assert!(disk["takeover"].is_null() && disk["upgrades"].is_null());
    assert_eq!(
        disk["attributes"]["size"],
        before["resources"]["disk"]["attributes"]["size"]
    );
}

#[test]
fn own_keys_hold_where_they_stand_and_the_file_comes_first() {
    let description = things(
        "hexRgb: {type: string, x-tfgen: {name: colour, replace: true}}, \
         flags: {type: integer, x-tfgen: false}, pin: {type: string, x-tfgen: {sensitive: true, deprecated: true}}",
    );
    let description = description.replace("get: {", "get: {x-tfgen: {gone: [403]}, ");
    let folder = Folder::with_crate(&description.replace(
        "Thing: {",
        "Thing: {x-tfgen: {name: gadget, timeouts_block: true}, ",
    ));
    folder.correct("resources: {gadget: {attributes: {pin: {deprecated: false}}}}");
    let model = folder.model("out");
    let gadget = &model["resources"]["gadget"];
    assert_eq!(
        [&gadget["timeouts_block"], &gadget["read"]["gone"]],
        [&json!(true), &json!([403])]
    );
    let attributes = &gadget["attributes"];
    assert_eq!(
        attributes["colour"],
        json!({"type": "string", "field": "hexRgb", "replace": true})
    );
    assert_eq!(
        attributes["pin"],
        json!({"type": "string", "sensitive": true, "write_only": true})
    );
    assert!(attributes["flags"].is_null());
    let source = &model["data_sources"]["gadget"]["attributes"];
    assert_eq!(
        [&source["pin"]["sensitive"], &source["colour"]["replace"]],
        [&json!(true), &json!(null)]
    );
}

#[test]
fn a_mistake_in_own_keys_is_an_error_in_the_description() {
    for (keys, expected) in [
        ("{sensitiv: true}", "[unknown-key]\n`sensitive`"),
        ("{type: colour}", "[wrong-value]"),
        ("{write_only: true, computed: true}", "[conflicting-keys]"),
        ("{name: 5}", "expected a name"),
        ("{timeouts_block: true}", "a key of a type"),
        ("yes please", "expected a mapping"),
    ] {
        let folder = Folder::with(&[(
            "api.yaml",
            &things(&format!("pin: {{type: string, x-tfgen: {keys}}}")),
        )]);
        assert_holds(
            &folder.exits(1, "new api.yaml --out out").stderr,
            &format!("api.yaml:11:\n{expected}"),
        );
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn own_keys_that_nothing_takes_are_a_warning() {
    let misspelt =
        "Thing: {x-tfgen: {attributes: {pni: {sensitive: true}, pin: {replace: true}}}, ";
    let folder = Folder::with(&[(
        "api.yaml",
        &things("pin: {type: string}").replace("Thing: {", misspelt),
    )]);
    let said = folder.run("inspect api.yaml").stderr;
    assert_holds(&said, "api.yaml:11:36: this `x-tfgen` has no effect");
    assert_eq!(said.matches("warning").count(), 1, "{said}");
}
