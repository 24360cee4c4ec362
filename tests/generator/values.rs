//! Synonyms, modes in examples, and what errors and warnings say of values.

use serde_json::json;

use crate::support::{Folder, assert_holds, things};

const WIDGET: &str = "tfgen: 1
provider: {name: acme}
resources:
  widget:
    read: GET /widget
    update: PUT /widget
    attributes:
";

#[test]
fn synonyms_may_be_any_scalars() {
    let level = "      level: {type: string, synonyms: {write: edit, 0: 30, false: true}}";
    let folder = Folder::with(&[("tfgen.yaml", &format!("{WIDGET}{level}"))]);
    let model = folder.model("tfgen.yaml");
    assert_eq!(
        model["resources"]["widget"]["attributes"]["level"]["synonyms"],
        json!({"write": "edit", "0": "30", "false": "true"})
    );
}

#[test]
fn an_example_is_of_one_mode() {
    let exclusive = "
      ip: {type: string, modes: [a], required_in: [a]}
      host: {type: string, modes: [mx], required_in: [mx], example: mail}";
    let tagged = format!("{exclusive}\n      type: {{type: string, selects_mode: true}}");
    for attributes in [exclusive, &tagged] {
        let folder = Folder::with(&[("tfgen.yaml", &format!("{WIDGET}{attributes}"))]);
        folder.run("new tfgen.yaml --out out");
        let example = folder.read("out/examples/resources/acme_widget/resource.tf");
        assert!(
            example.contains(" ip ") && !example.contains("host"),
            "{example}"
        );
        assert_eq!(example.contains("type = \"a\""), attributes == tagged);
    }
}

#[test]
fn a_resource_that_can_show_no_drift_is_warned_of() {
    let hidden = "size: {type: integer, writeOnly: true}";
    let shown = format!("{hidden}, name: {{type: string}}");
    let warnings = |properties| {
        let folder = Folder::with(&[("api.yaml", &things(properties))]);
        folder.run("inspect api.yaml").stderr
    };
    assert_holds(&warnings(hidden), "`thing`\n[never-read-back]");
    for quiet in [
        &shown,
        "",
        "team_id: {type: string, writeOnly: true}",
        "password: {type: string, writeOnly: true}",
    ] {
        assert!(!warnings(quiet).contains("never-read-back"), "{quiet}");
    }
}

#[test]
fn a_misplaced_value_under_tests_is_not_quoted() {
    let text = format!("{WIDGET}      pin: string\ntests: {{widget: {{create: pin=hunter2}}}}");
    let folder = Folder::with(&[("tfgen.yaml", &text)]);
    let error = folder.exits(1, "inspect tfgen.yaml").stderr;
    assert!(
        error.contains("wrong-value") && !error.contains("hunter2"),
        "{error}"
    );
}

#[test]
fn a_stated_pattern_that_cannot_be_checked_is_named_with_its_place() {
    let with = |pattern: &str| {
        let text =
            format!("{WIDGET}      code:\n        type: string\n        pattern: '{pattern}'");
        Folder::with(&[("tfgen.yaml", &text)])
    };
    let error = with("^[a-z").exits(1, "inspect tfgen.yaml").stderr;
    assert_holds(&error, "tfgen.yaml:10:9\ndoes not compile");
    let warning = with("^(?!a)").run("inspect tfgen.yaml").stderr;
    assert_holds(&warning, "tfgen.yaml:10:9\n[unchecked-pattern]");
}
