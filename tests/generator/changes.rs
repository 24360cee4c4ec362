//! A resource's further calls, through `tfgen.yaml`, `inspect`, `diff` and the generated pages.

use serde_json::{Value as Json, json};

use crate::support::{Folder, assert_holds};

const SERVERS: &str = include_str!("../fixtures/servers.yaml");
const RESIZE: &str = "POST /servers/{id}/actions/resize";
const REBUILD: &str = "POST /servers/{id}/actions/rebuild";

fn over_servers(overrides: &str) -> Folder {
    let config = format!("tfgen: 1\nopenapi: api.yaml\n{overrides}");
    Folder::with(&[("api.yaml", SERVERS), ("tfgen.yaml", &config)])
}

fn server(keys: &str) -> Json {
    let folder = over_servers(&format!("resources: {{server: {keys}}}"));
    folder.model("tfgen.yaml")["resources"]["server"].take()
}

/// The first attribute of each entry.
fn changed(server: &Json) -> Vec<&str> {
    let entries = server["changes"].as_array().into_iter().flatten();
    entries
        .filter_map(|it| it["attributes"][0].as_str())
        .collect()
}

#[test]
fn inspect_shows_the_changes_beside_the_operations_and_the_actions_stay() {
    let folder = over_servers("");
    let json: Json = folder
        .run("inspect api.yaml --json")
        .stdout
        .parse()
        .unwrap();
    let server = &json["resources"][0];
    assert_eq!(
        server["changes"][1],
        json!({"attributes": ["size", "grow_disk"], "call": RESIZE})
    );
    assert!(!server["operations"].to_string().contains("resize"));
    assert!(json["actions"].to_string().contains(RESIZE));
    assert_eq!(json["skipped"], json!([]));
    let text = folder.run("inspect api.yaml server").stdout;
    assert_holds(&text, &format!("change    size, grow_disk: {RESIZE}"));
}

#[test]
fn a_stated_entry_joins_the_inferred_ones_and_waits_as_the_action_does() {
    let server = server(&format!(
        "{{changes: [{{call: '{REBUILD}', attributes: [image]}}]}}"
    ));
    assert_eq!(changed(&server), ["image", "networks", "size", "backups"]);
    assert_eq!(server["attributes"]["image"], json!({"type": "string"}));
    let poll = &server["changes"][0]["call"]["poll"];
    assert_eq!(poll, &server["changes"][2]["call"]["poll"]);
    assert!(poll.is_object());
}

#[test]
fn restating_an_entry_keeps_what_was_inferred_for_it() {
    let entry = format!("{{call: '{RESIZE}', attributes: [size, grow_disk]}}");
    let restated = server(&format!("{{changes: [{entry}]}}"));
    assert_eq!(changed(&restated), ["size", "networks", "backups"]);
    assert_eq!(restated["changes"][0], server("{}")["changes"][1]);
}

#[test]
fn an_argument_that_loses_its_call_is_what_it_would_have_been() {
    let server = server("{changes: []}");
    let attributes = &server["attributes"];
    assert_eq!(changed(&server), [""; 0]);
    assert_eq!(attributes["size"]["replace"], true);
    assert_eq!(attributes["backups"]["computed"], true);
    assert_eq!(attributes.get("grow_disk"), None);
}

#[test]
fn keys_for_an_attribute_overrule_its_inferred_call() {
    for keys in ["false", "{replace: true}", "{computed: true}"] {
        let server = server(&format!("{{attributes: {{size: {keys}}}}}"));
        assert_eq!(changed(&server), ["networks", "backups"], "{keys}");
    }
    let without_modifier = server("{attributes: {grow_disk: false}}");
    let resize = &without_modifier["changes"][1]["call"];
    assert_eq!(resize["constants"], json!({"grow_disk": false}));
    assert_eq!(resize.get("always"), None);
    let renamed = server("{attributes: {plan: {from: size}}}");
    assert_eq!(
        renamed["changes"][1]["call"]["fields"],
        json!({"plan": "size"})
    );
}

#[test]
fn a_search_goes_when_the_file_takes_away_what_it_needs() {
    for keys in [
        "{search: null}",
        "{attributes: {name: false}}",
        "{read: 'GET /v2/servers/{id}'}",
    ] {
        let folder = over_servers(&format!("data_sources: {{server: {keys}}}"));
        let source = &folder.model("tfgen.yaml")["data_sources"]["server"];
        assert_eq!(source.get("search"), None, "{keys}");
        assert_eq!(source["attributes"]["id"]["required"], true, "{keys}");
    }
}

#[test]
fn each_mistake_in_a_further_call_is_named() {
    #[rustfmt::skip]
    let cases = [
        ("changes: [{attributes: [image]}]", "the entry needs `call`, `set` or `add`"),
        ("changes: [{attributes: [imag], call: PUT /x}]", "there is no attribute `imag`\ndid you mean `image`?"),
        ("changes: [{attributes: [image], call: PUT /x, add: PUT /y}]", "an entry has `call`, or `set` and `unset`, or"),
        ("changes: [{attributes: [image, name], add: PUT /x}]", "these calls change one argument"),
        ("changes: [{attributes: [image], call: 'PUT /x/{y}'}]", "`{y}` stands for no attribute"),
        ("changes: [{attributes: [image], call: {call: PUT /x, fields: {y: z}}}]", "there is no attribute `y`"),
        ("changes: [&it {attributes: [image], call: PUT /x}, *it]", "another entry of `changes` has `image`"),
        ("changes: [{attributes: [image], call: PUT /x}], attributes: {image: {replace: true}}", "`image` has `replace`"),
        ("reads: [{call: GET /x, attributes: [y]}]", "there is no attribute `y`"),
        ("before_delete: ['POST /x/{y}']", "`{y}` stands for no attribute"),
        ("attributes: {backups: {file: true}}", "a file is an argument of the type `string`"),
    ];
    for (keys, message) in cases {
        let folder = over_servers(&format!("resources: {{server: {{{keys}}}}}"));
        let stderr = folder.exits(1, "inspect tfgen.yaml").stderr;
        assert_holds(&stderr, &format!("tfgen.yaml:3:\n{message}"));
    }
}

#[test]
fn a_crate_documents_its_changes_and_diff_reports_one_that_goes() {
    let folder = over_servers("");
    folder.run("new api.yaml --out crate");
    let page = folder.read("crate/docs/resources/server.md");
    assert_holds(&page, &format!("- `size`: `{RESIZE}`, with `grow_disk`"));
    let page = folder.read("crate/docs/data-sources/server.md");
    assert_holds(&page, "  name = \nSet `id`, or else `name`");

    let config = folder.read("crate/tfgen.yaml");
    let diff = |keys: &str| {
        folder.write(
            "crate/tfgen.yaml",
            &format!("{config}resources: {{server: {keys}}}\n"),
        );
        folder.run("diff crate").stdout
    };
    let gained = diff(&format!(
        "{{changes: [{{call: '{REBUILD}', attributes: [image]}}]}}"
    ));
    assert_holds(&gained, &format!("`image` is now changed by `{REBUILD}`"));
    assert_holds(&diff("{changes: []}"), "`size` now forces replacement");
}

#[test]
fn a_stated_call_sends_its_argument_where_the_body_takes_it_or_warns() {
    let moved = server(&format!(
        "{{changes: [{{call: '{REBUILD}', attributes: [size]}}]}}"
    ));
    assert_eq!(
        moved["changes"][0]["call"]["fields"],
        json!({"size": "image"})
    );
    let folder = over_servers(&format!(
        "resources: {{server: {{changes: [{{call: '{RESIZE}', attributes: [image]}}]}}}}"
    ));
    let stderr = folder.run("inspect tfgen.yaml").stderr;
    assert_holds(
        &stderr,
        "requires `size`, which is not sent\nrequires `grow_disk`",
    );
}

#[test]
fn a_change_from_the_other_side_may_poll_there() {
    let poll =
        "{call: {call: 'GET /nets/{net}/jobs/{job}'}, from: {job: /id}, status: {field: state}}";
    let add = format!("{{call: 'PUT /nets/{{net}}', poll: {poll}}}");
    let server = server(&format!(
        "{{changes: [{{attributes: [networks], add: {add}}}]}}"
    ));
    assert_eq!(server["changes"][0]["add"]["call"], "PUT /nets/{net}");
}
