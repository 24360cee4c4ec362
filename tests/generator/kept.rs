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

#[test]
fn a_type_stays_though_a_variant_is_untyped() {
    let old = "size: {type: integer}, to: {properties: {team: {type: string}}}";
    let new = "size: {anyOf: [{type: integer}, {}]}, \
        to: {anyOf: [{properties: {team: {type: string}}}, {}]}";
    let folder = regenerated(old, new);
    for (name, kept) in [("size", "integer"), ("to", "object")] {
        assert_eq!(attribute(&folder, "v2.yaml", name)["type"], "any");
        assert_eq!(attribute(&folder, "out", name)["type"], kept);
    }
}

#[test]
fn json_inside_a_list_is_still_read_as_json() {
    let rules = |one: &str| {
        let fields = format!("{{port: {one}, ports: {{type: array, items: {one}}}}}");
        format!("rules: {{type: array, items: {{properties: {fields}}}}}")
    };
    let folder = regenerated(
        &rules("{type: [integer, boolean]}"),
        &rules("{type: [integer, string]}"),
    );
    let types = |target| {
        let inner = &attribute(&folder, target, "rules")["attributes"];
        assert_eq!(inner["port"]["text_or"][0], "integer");
        ["port", "ports"].map(|it| inner[it]["type"].clone())
    };
    assert_eq!(types("v2.yaml"), ["any", "list(any)"]);
    assert_eq!(types("out"), ["json", "any"]);
    assert!(!folder.read("out/tfgen.lock").contains("upgrades:"));
}

#[test]
fn a_variant_keeps_its_name_when_a_mapping_gives_it_a_tag() {
    let start = |mapping: &str| {
        format!(
            "start: {{discriminator: {{propertyName: by, mapping: {{{mapping}}}}}, oneOf: [\
             {{title: Cron, properties: {{line: {{type: string}}}}}}, \
             {{title: Hook, properties: {{url: {{type: string}}}}}}]}}"
        )
    };
    let mapping = "time: '#/components/schemas/Thing/properties/start/oneOf/0'";
    let folder = regenerated(&start(""), &start(mapping));
    for (target, name) in [("v2.yaml", "time"), ("out", "cron")] {
        let variant = &attribute(&folder, target, "start")["attributes"][name];
        assert_eq!(variant["constants"]["by"], "time");
    }
}
