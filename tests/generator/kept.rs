//! What an existing crate keeps, where inference would give a new crate something else.

use serde_json::Value as Json;

use crate::support::{Folder, things};

/// A crate made from the `old` properties, and regenerated from the `new` with no acceptance.
fn regenerated(old: &str, new: &str) -> Folder {
    let folder = Folder::with(&[("api.yaml", &things(old)), ("v2.yaml", &things(new))]);
    folder.run("new api.yaml --out out");
    folder.run("generate out --spec v2.yaml");
    folder.run("generate out --check");
    folder
}

fn attribute(folder: &Folder, target: &str, name: &str) -> Json {
    folder.model(target)["resources"]["thing"]["attributes"][name].clone()
}

#[test]
fn a_set_becomes_a_list_with_no_upgrade_if_its_order_is_said_to_matter() {
    let hosts = |mark: &str| format!("hosts: {{type: array, items: {{type: string}}, {mark}}}");
    for (about, kind) in [
        ("Hosts.", "set(string)"),
        ("In order of priority.", "list(string)"),
    ] {
        let new = hosts(&format!("uniqueItems: true, description: {about}"));
        let folder = regenerated(&hosts("x-list-type: set"), &new);
        let hosts = attribute(&folder, "out", "hosts");
        assert_eq!(hosts["type"], kind);
        assert!(!folder.read("out/tfgen.lock").contains("upgrades:"));
    }
}

#[test]
fn a_reference_keeps_its_write_only_form() {
    let old = "team_id: {type: integer, writeOnly: true}";
    let new = format!("{old}, team: {{readOnly: true, properties: {{id: {{type: integer}}}}}}");
    let folder = regenerated(old, &new);
    let team = attribute(&folder, "out", "team_id");
    assert_eq!(team["read_field"], "/team/id");
    assert_eq!(team["write_only"], true);
}

#[test]
fn an_object_stays_one_until_tfgen_yaml_gives_another_type() {
    let old = "options: {properties: {mode: {type: string}}}";
    let new = "options: {properties: {mode: {type: string}, size: {type: integer}}, \
        additionalProperties: true}";
    let folder = regenerated(old, new);
    assert_eq!(attribute(&folder, "v2.yaml", "options")["type"], "any");
    assert_eq!(
        attribute(&folder, "out", "options")["attributes"]["size"]["type"],
        "integer"
    );

    let with_type = |input, kind| {
        let resources = format!("{{thing: {{attributes: {{options: {{type: {kind}}}}}}}}}");
        format!("tfgen: 1\nopenapi: {input}\nresources: {resources}")
    };
    folder.write("out/tfgen.yaml", &with_type("spec/api.yaml", "any"));
    assert_eq!(attribute(&folder, "out", "options")["type"], "any");
    folder.write("tfgen.yaml", &with_type("v2.yaml", "object"));
    let options = attribute(&folder, "tfgen.yaml", "options");
    assert_eq!(options["attributes"]["mode"]["type"], "string");
}
