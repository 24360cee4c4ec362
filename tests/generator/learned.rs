//! `learned.yaml`, as the commands that read it see it.

use serde_json::{Value as Json, json};

use crate::support::{BOOKSHOP, Folder, assert_holds, parse};

const FIXED_FLOOR: &str = "\
tfgen: 1
resources:
  shelf:
    read:
      gone: [403]
    attributes:
      floor:
        # Updates refused it.
        replace: true
";

fn shelf(folder: &Folder, name: &str) -> Json {
    parse(&folder.run(&format!("inspect out {name} --yaml")).stdout)["resources"][name].take()
}

fn with_keys(folder: &Folder, keys: &str) {
    folder.write(
        "out/tfgen.yaml",
        &format!("tfgen: 1\nopenapi: spec/api.yaml\nresources: {keys}"),
    );
}

#[test]
fn its_facts_lie_over_annotations_and_under_tfgen_yaml() {
    let mut description = parse(BOOKSHOP);
    let schemas = description["components"]["schemas"]
        .as_object_mut()
        .unwrap()
        .values_mut();
    for floor in schemas.filter_map(|it| it.pointer_mut("/properties/floor")) {
        floor["x-tfgen"] = json!({"replace": false, "description": "Annotated."});
    }
    let folder = Folder::with_crate(&description.to_string());
    folder.write("out/learned.yaml", FIXED_FLOOR);
    let learned = shelf(&folder, "shelf");
    assert_eq!(learned["attributes"]["floor"]["replace"], true);
    assert_eq!(learned["attributes"]["floor"]["description"], "Annotated.");
    assert_eq!(learned["read"]["gone"], json!([403]));
    let text = folder.run("inspect out shelf").stdout;
    assert_holds(
        &text,
        "learned.yaml has `floor.replace: true`. Updates refused it.",
    );
    assert!(!text.contains("tfgen.yaml has"), "{text}");

    with_keys(
        &folder,
        "{shelf: {read: {gone: [400]}, attributes: {floor: {replace: false}}}}",
    );
    let stated = shelf(&folder, "shelf");
    assert!(stated["attributes"]["floor"]["replace"].is_null());
    assert_eq!(stated["read"]["gone"], json!([400]));
    assert!(
        !folder
            .run("inspect out shelf")
            .stdout
            .contains("learned.yaml")
    );
}

#[test]
fn a_fact_follows_a_rename_and_goes_with_what_is_removed() {
    let folder = Folder::with_crate(BOOKSHOP);
    folder.write(
        "out/learned.yaml",
        &format!("{FIXED_FLOOR}    unique: [floor]\n"),
    );
    with_keys(
        &folder,
        "{rack: {from: shelf, attributes: {storey: {from: floor}}}}",
    );
    let renamed = shelf(&folder, "rack");
    assert_eq!(
        [
            &renamed["attributes"]["storey"]["replace"],
            &renamed["unique"]
        ],
        [&json!(true), &json!(["storey"])]
    );
    for removal in ["{shelf: {attributes: {floor: false}}}", "{shelf: false}"] {
        with_keys(&folder, removal);
        assert!(!folder.run("inspect out").stderr.contains("warning"));
    }
}

#[test]
fn a_fact_passes_the_gate_and_a_stale_one_is_a_warning() {
    let folder = Folder::with_crate(BOOKSHOP);
    folder.write("out/learned.yaml", FIXED_FLOOR);
    let stopped = folder.exits(3, "generate out");
    assert_holds(
        &(stopped.stdout + &stopped.stderr),
        "now forces replacement",
    );
    folder.run("generate out --allow-breaking");

    let stale = "  lamp: {unique: [name]}\n  book: {attributes: {colour: {replace: true}}}\n";
    folder.write("out/learned.yaml", &format!("{FIXED_FLOOR}{stale}"));
    let warnings = folder.run("generate out --check").stderr;
    assert_holds(
        &warnings,
        "learned.yaml:10:10: this fact is left out, since there is no longer a resource `lamp`",
    );
    assert_holds(&warnings, "no longer an attribute `colour`");
}

#[test]
fn a_new_crate_keeps_the_file_beside_its_tfgen_yaml() {
    let config = "tfgen: 1\nopenapi: api.yaml\n";
    let folder = Folder::with(&[
        ("api.yaml", BOOKSHOP),
        ("tfgen.yaml", config),
        ("learned.yaml", FIXED_FLOOR),
    ]);
    folder.run("new tfgen.yaml --out out");
    assert_eq!(folder.read("out/learned.yaml"), FIXED_FLOOR);
    folder.run("generate out --check");
    let refusal = folder
        .exits(1, "learn api.yaml --write --endpoint http://127.0.0.1:9")
        .stderr;
    assert_holds(&refusal, "`--write` saves learned.yaml beside a tfgen.yaml");
}

#[test]
fn a_mistake_is_placed_in_the_file() {
    let folder = Folder::with_crate(BOOKSHOP);
    for (text, message) in [
        (
            FIXED_FLOOR.replace("replace:", "replaces:"),
            "learned.yaml:9:9: unknown key `replaces`",
        ),
        (
            FIXED_FLOOR.replace("[403]", "soon"),
            "learned.yaml:5:7: expected",
        ),
        (
            FIXED_FLOOR.replace("tfgen: 1", "tfgen: 2"),
            "learned.yaml:1:1: format 2 needs a newer tfgen",
        ),
        (
            format!("{FIXED_FLOOR}provider: {{}}"),
            "learned.yaml:10:1: learned.yaml holds only `resources`",
        ),
    ] {
        folder.write("out/learned.yaml", &text);
        assert_holds(&folder.exits(1, "inspect out").stderr, message);
    }
}

#[test]
fn a_learned_call_joins_the_stated_ones_unless_they_settle_its_argument() {
    let folder = Folder::with_crate(BOOKSHOP);
    let entry = "{call: 'PUT /shelves/{id}/floor', attributes: [floor]}";
    let learned = format!("tfgen: 1\nresources:\n  shelf:\n    changes: [{entry}]\n");
    folder.write("out/learned.yaml", &learned);
    let stated = "{call: 'PUT /shelves/{id}/label', attributes: [label]}";
    for (keys, expected) in [
        (
            format!("changes: [{stated}]"),
            json!([["label"], ["floor"]]),
        ),
        (
            format!("changes: [{}]", stated.replace("[label]", "[label, floor]")),
            json!([["label", "floor"]]),
        ),
        (
            "attributes: {storey: {from: floor}}".into(),
            json!([["storey"]]),
        ),
        ("attributes: {floor: {replace: true}}".into(), json!([])),
        ("attributes: {floor: false}".into(), json!([])),
        ("changes: []".into(), json!([])),
    ] {
        with_keys(&folder, &format!("{{shelf: {{{keys}}}}}"));
        let changes = shelf(&folder, "shelf")["changes"].take();
        let all = changes.as_array().into_iter().flatten();
        assert_eq!(
            Json::from_iter(all.map(|it| it["attributes"].clone())),
            expected,
            "{keys}"
        );
    }
    with_keys(&folder, "{}");
    let warnings = folder.run("inspect out").stderr;
    assert_holds(
        &warnings,
        "learned.yaml:4:16: the description has no operation `PUT /shelves/{id}/floor`",
    );
}
