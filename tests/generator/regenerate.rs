//! `tfgen generate` and `tfgen diff`.

use std::fs;

use serde_json::{Value as Json, json};

use crate::support::{BOOKSHOP, EVERYTHING, Folder, assert_holds};

const WIDGET: &str = "tfgen: 1
provider: {name: acme}
resources:
  widget:
    create: POST /widgets
    read: GET /widgets/{id}
    update: PUT /widgets/{id}
    delete: DELETE /widgets/{id}
    identity: [id]
    attributes:
      id: {type: string, computed: true}
      title: {type: string}
      size: {type: integer, maximum: 9}
      colour: {type: string, values: [red, blue]}
      rules: {type: list(object), attributes: {port: {type: string}}}
      status: {type: object, computed: true, attributes: {up: {type: bool}}}
";
const LABEL: &str = "        label: {type: string, maxLength: 40";

fn generated(text: &str) -> Folder {
    let folder = Folder::with(&[("openapi.yaml", text)]);
    folder.run("new openapi.yaml --out out");
    folder
}

fn diff(folder: &Folder) -> Json {
    folder.run("diff out --json").stdout.parse().unwrap()
}

#[test]
fn the_same_input_touches_nothing() {
    for text in [BOOKSHOP, EVERYTHING] {
        let folder = generated(text);
        let times = || {
            let time = |path| {
                fs::metadata(folder.path("out").join(path))
                    .unwrap()
                    .modified()
                    .unwrap()
            };
            folder
                .files("out")
                .into_keys()
                .map(time)
                .collect::<Vec<_>>()
        };
        let before = times();
        folder.run("generate out");
        folder.run("generate out --spec openapi.yaml");
        folder.run("generate out --check");
        assert_eq!(times(), before);
        assert_eq!(
            diff(&folder),
            json!({"breaking": false, "bump": "none", "changes": []})
        );
    }
}

#[test]
fn a_small_change_is_a_small_diff() {
    let folder = generated(BOOKSHOP);
    let before = folder.files("out");
    folder.write(
        "v2.yaml",
        &BOOKSHOP.replace(LABEL, &format!("        depth: {{type: integer}}\n{LABEL}")),
    );
    assert_holds(
        &folder
            .exits(3, "generate out --spec v2.yaml --check")
            .stderr,
        "resources/shelf.rs",
    );
    let notes = folder.run("diff out --spec v2.yaml --markdown").stdout;
    assert_holds(
        &notes,
        "### Added\n\n- resource `bookshop_shelf`: `depth` is new\n",
    );
    assert!(folder.files("out") == before);

    assert_holds(
        &folder.run("generate out --spec v2.yaml").stderr,
        "a minor version",
    );
    folder.run("generate out --check");
    for (path, bytes) in folder.files("out") {
        let is_related = ["shel", "tfgen.lock", "spec"]
            .iter()
            .any(|it| path.to_string_lossy().contains(it));
        assert!(is_related || before[&path] == bytes, "{}", path.display());
    }
}

#[test]
fn each_change_has_its_impact_and_its_upgrade() {
    #[rustfmt::skip]
    let cases = [
        ("title: {type: string}", "title: {type: string, required: true}", "major", "is now required", json!(null)),
        ("title: {type: string}", "title: {type: string, replace: true}", "major", "now forces replacement", json!(null)),
        ("title: {type: string}", "title: {type: string, computed: true}", "major", "can no longer be set", json!(null)),
        ("title: {type: string}", "title: {type: string, write_only: true, sensitive: false}", "minor", "write-only form", json!(null)),
        ("title: {type: string}", "title: {type: string, deprecated: true}", "patch", "is deprecated", json!(null)),
        ("title: {type: string}", "name: {type: string}", "major", "is removed", json!([{"remove": ["title"]}])),
        ("title: {type: string}", "name: {type: string, was: title}", "major", "was called `title`", json!([{"rename": {"title": "name"}}])),
        ("title: {type: string}", "name: {type: string, field: title}", "major", "was called `title`", json!([{"rename": {"title": "name"}}])),
        ("title: {type: string}", "title: {type: map(string)}", "major", "to `map(string)`", json!([{"custom": ["title"]}])),
        ("port: {type: string}", "port: {type: integer}", "major", "to `integer`", json!([{"convert": {"rules.*.port": "string to integer"}}])),
        ("list(object)", "object", "major", "to `object`", json!([{"convert": {"rules": "list(object) to object"}}])),
        ("object, computed: true, attributes: {up: {type: bool}}", "any, computed: true", "major", "to `any`", json!([{"remove": ["status"]}])),
        ("object, computed: true, attributes: {up: {type: bool}}", "any, computed: true, unreturned: true", "major", "to `any`", json!([{"custom": ["status"]}])),
        ("type: integer", "type: number", "patch", "to `number`", json!(null)),
        ("maximum: 9", "maximum: 8", "major", "tighter limits", json!(null)),
        ("maximum: 9", "maximum: 10", "patch", "looser limits", json!(null)),
        ("[red, blue]", "[red]", "major", "no longer accepts `blue`", json!(null)),
        ("[red, blue]", "[red, blue, green]", "minor", "now accepts `green`", json!(null)),
        ("identity: [id]", "identity: [title, id]", "major", "has the identity `title/id`", json!([{}])),
        ("    update: PUT /widgets/{id}\n", "", "major", "every change replaces it", json!(null)),
        ("PUT", "PATCH", "patch", "now calls `PATCH /widgets/{id}`", json!(null)),
    ];
    for (old, new, bump, message, upgrades) in cases {
        let folder = generated(WIDGET);
        folder.edit("out/tfgen.yaml", old, new);
        let changes = diff(&folder);
        assert_eq!(changes["bump"], bump, "{changes}");
        assert_holds(&changes["changes"].to_string(), message);
        if bump == "major" {
            let before = folder.files("out");
            assert_holds(&folder.exits(3, "generate out").stderr, "--allow-breaking");
            assert!(folder.files("out") == before);
        }
        let stderr = folder.run("generate out --allow-breaking --quiet").stderr;
        assert_eq!(
            stderr.contains("`upgrade` hook"),
            upgrades[0].get("custom").is_some(),
            "{stderr}"
        );
        folder.run("generate out --check");
        assert_eq!(
            folder.model("out")["resources"]["widget"]["upgrades"],
            upgrades,
            "{new}"
        );
    }
}

#[test]
fn replacement_that_the_engine_implies_is_breaking_too() {
    let text = WIDGET
        .replace("/widgets", "/{title}/widgets")
        .replace("[id]", "[title, id]");
    let folder = generated(&text.replace(
        "title: {type: string",
        "title: {type: string, update_field: title",
    ));
    folder.write("out/tfgen.yaml", &text);
    assert_holds(
        &folder.run("diff out").stdout,
        "`title` now forces replacement",
    );
}

#[test]
fn a_free_form_value_that_leaves_a_collection_changes_its_stored_form() {
    let folder = generated(&WIDGET.replace("port: {type: string}", "port: {type: any}"));
    folder.edit("out/tfgen.yaml", "list(object)", "object");
    folder.run("generate out --allow-breaking");
    let upgrades = &folder.model("out")["resources"]["widget"]["upgrades"];
    assert_eq!(upgrades[0]["convert"]["rules.*.port"], "json to any");
}

#[test]
fn the_lines_of_rename_hints_work_when_pasted() {
    let folder = generated(BOOKSHOP);
    folder.edit("out/spec/openapi.yaml", "priceCents", "costCents");
    let paste = || {
        let text = folder.run("diff out").stdout;
        let lines = text.split("\n\n").find(|it| it.starts_with("resources:"));
        let config = "tfgen: 1\nopenapi: spec/openapi.yaml\n".to_owned() + lines.unwrap();
        folder.write("out/tfgen.yaml", &config);
        folder.run("generate out --allow-breaking");
    };
    assert_holds(
        diff(&folder)["changes"][0]["paste"].as_str().unwrap(),
        "cost_cents:\n        was: price_cents",
    );
    paste();
    let upgrades = json!([{"rename": {"price_cents": "cost_cents"}}]);
    assert_eq!(
        folder.model("out")["resources"]["book"]["upgrades"],
        upgrades
    );

    folder.write("out/tfgen.yaml", "tfgen: 1\nopenapi: spec/openapi.yaml\n");
    folder.edit("out/spec/openapi.yaml", "/books", "/volumes");
    paste();
    let volume = &folder.model("out")["resources"]["volume"];
    assert_eq!(volume["former_names"], json!(["book"]));
    assert_eq!(volume["upgrades"], upgrades);
}

#[test]
fn a_new_version_in_the_paths_breaks_nothing() {
    let folder = generated(BOOKSHOP);
    folder.edit("out/spec/openapi.yaml", "  /shelves", "  /api/v2/shelves");
    assert_eq!(diff(&folder)["bump"], "patch");
}

#[test]
fn names_do_not_shift_when_a_rival_appears() {
    let folder = generated(BOOKSHOP);
    let price = "        priceCents: {type: integer, minimum: 0, description";
    folder.edit(
        "out/spec/openapi.yaml",
        price,
        &format!("        price_cents: {{type: string}}\n{price}"),
    );
    let (head, paths) = BOOKSHOP.split_once("paths:\n").unwrap();
    let rivals = paths
        .split_once("components:")
        .unwrap()
        .0
        .replace("/shelves", "/a/shelves");
    folder.edit(
        "out/spec/openapi.yaml",
        &format!("{head}paths:\n"),
        &format!("{head}paths:\n{rivals}"),
    );
    for _ in 0..2 {
        folder.run("generate out");
        let resources = &folder.model("out")["resources"];
        assert_eq!(resources.as_object().unwrap().len(), 4);
        assert_eq!(resources["shelf"]["create"], "POST /shelves");
        assert_eq!(
            resources["book"]["attributes"]["price_cents"]["field"],
            "priceCents"
        );
    }
}

#[test]
fn a_renamed_type_keeps_its_history_and_loses_its_old_files() {
    let folder = generated(WIDGET);
    folder.write("out/docs/guides/mine.md", "mine");
    folder.write("v2.yaml", &WIDGET.replace("  widget:", "  gadget:"));
    assert_holds(
        &folder
            .run("generate out --spec v2.yaml --allow-breaking")
            .stderr,
        "`moved` block",
    );
    assert_eq!(
        folder.model("out")["resources"]["gadget"]["former_names"],
        json!(["widget"])
    );
    assert!(
        !folder
            .path("out/src/generated/resources/widget.rs")
            .exists()
    );
    assert!(!folder.path("out/examples/resources/acme_widget").exists());
    assert_eq!(folder.read("out/docs/guides/mine.md"), "mine");
}

#[test]
fn a_resource_that_returns_goes_on_from_its_last_version() {
    let folder = generated(BOOKSHOP);
    let config = folder.read("out/tfgen.yaml");
    for (overrides, runs) in [
        ("{book: {attributes: {title: false}}}", 1),
        ("{book: false}", 2),
        (
            "{book: {attributes: {title: false, price_cents: {type: string, minimum: null, example: null}}}}",
            2,
        ),
    ] {
        folder.write(
            "out/tfgen.yaml",
            &format!("{config}resources: {overrides}\n"),
        );
        (0..runs).for_each(|_| drop(folder.run("generate out --allow-breaking")));
    }
    assert_eq!(
        folder.model("out")["resources"]["book"]["upgrades"],
        json!([{"remove": ["title"]}, {"convert": {"price_cents": "integer to string"}}])
    );
    assert!(!folder.read("out/tfgen.lock").contains("retired:"));
}

#[test]
fn edits_are_never_silently_lost() {
    let folder = generated(WIDGET);
    let file = "out/src/generated/resources/widget.rs";
    let original = folder.read(file);
    folder.write(file, &original.replace('\n', "\r\n"));
    folder.run("generate out --check");

    folder.write(file, "// mine\n");
    folder.write("out/src/main.rs", "// mine\n");
    folder.exits(3, "generate out --check");
    assert_holds(
        &folder.exits(1, "generate out").stderr,
        "resources/widget.rs",
    );
    assert_eq!(folder.read(file), "// mine\n");
    folder.run("generate out --force");
    assert_eq!(folder.read(file), original);
    assert_eq!(folder.read("out/src/main.rs"), "// mine\n");

    folder.edit("out/tfgen.yaml", "provider:", "# mine\nprovider:");
    assert_holds(
        &folder.exits(1, "generate out --spec openapi.yaml").stderr,
        "tfgen.yaml",
    );
}

#[test]
fn a_lock_claims_only_files_in_generated_folders() {
    let folder = generated(WIDGET);
    let digest = tfgen_generator::lock::digest(WIDGET.as_bytes());
    let claims =
        format!("\nfiles:\n  docs/../../openapi.yaml: \"{digest}\"\n  tfgen.yaml: \"{digest}\"\n");
    folder.edit("out/tfgen.lock", "\nfiles:\n", &claims);
    folder.run("generate out");
    assert!(folder.path("openapi.yaml").exists() && folder.path("out/tfgen.yaml").exists());
}

#[test]
fn an_update_that_was_cut_short_is_finished_or_discarded() {
    let folder = generated(WIDGET);
    folder.write("out/.tfgen-update/0", "never made final");
    folder.run("generate out");
    assert!(!folder.path("out/.tfgen-update").exists());

    // What a kill leaves once the first of a final update's files has been moved.
    let newer = generated(&WIDGET.replace("      size: {type: integer, maximum: 9}\n", ""));
    let paths = [
        "docs/resources/widget.md",
        "examples/resources/acme_widget/resource.tf",
        "src/generated/resources/widget.rs",
        "tfgen.lock",
        "tfgen.yaml",
    ];
    for (index, path) in paths.iter().enumerate() {
        let place = if index == 0 {
            format!("out/{path}")
        } else {
            format!("out/.tfgen-update/{index}")
        };
        folder.write(&place, &newer.read(&format!("out/{path}")));
    }
    folder.write(
        "out/.tfgen-update/journal.json",
        &json!({"write": paths, "remove": []}).to_string(),
    );
    assert_holds(&folder.exits(3, "generate out --check").stderr, "cut short");
    folder.run("generate out");
    assert!(folder.files("out") == newer.files("out"));
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_crate_as_it_was() {
    let folder = generated(WIDGET);
    folder.edit(
        "out/tfgen.yaml",
        "title: {type: string}",
        "title: {type: string, deprecated: true}",
    );
    let before = folder.files("out");
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" generate out"#;
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", script, env!("CARGO_BIN_EXE_tfgen")])
        .current_dir(folder.path(""));
    let output = shell.output().unwrap();
    assert_holds(
        &String::from_utf8_lossy(&output.stderr),
        "which is unchanged",
    );
    assert!(folder.files("out") == before);
}

#[test]
fn the_vendored_runtime_follows_tfgen_and_the_manifest() {
    let folder = generated(WIDGET);
    let (file, current) = ("vendor/tfgen-runtime/src/lib.rs", folder.files("out"));
    let digest = |text: &str| tfgen_generator::lock::digest(text.as_bytes());
    folder.edit(
        "out/tfgen.lock",
        &digest(&folder.read(&format!("out/{file}"))),
        &digest("// older\n"),
    );
    folder.write(&format!("out/{file}"), "// older\n");
    folder.edit("out/tfgen.lock", env!("CARGO_PKG_VERSION"), "0.0.1");
    folder.run("generate out");
    assert!(folder.files("out") == current);

    let patched = "[patch.crates-io.tfgen-runtime]\npath = './vendor/tfgen-runtime/'\n";
    folder.write("out/Cargo.toml", patched);
    folder.run("generate out --check");
    folder.edit("out/Cargo.toml", "path =", "path");
    assert_holds(
        &folder.exits(1, "generate out").stderr,
        "Cargo.toml:2:6: invalid TOML",
    );
    assert!(folder.path("out/vendor").exists());

    folder.edit("out/Cargo.toml", "path ", "path = '../runtime' # was ");
    folder.run("generate out");
    assert!(!folder.path("out/vendor").exists());
}

#[test]
fn a_newer_damaged_or_missing_lock_is_refused() {
    let cases = [
        ("tfgen: 1", "tfgen: 2", "written by a newer tfgen"),
        (
            env!("CARGO_PKG_VERSION"),
            "99.0.0",
            "written by a newer tfgen (99.0.0",
        ),
        ("files:", "<<<<<<< HEAD\nfiles:", "tfgen.lock is damaged"),
    ];
    for (old, new, message) in cases {
        let folder = generated(WIDGET);
        folder.edit("out/tfgen.lock", old, new);
        assert_holds(&folder.exits(1, "generate out").stderr, message);
    }
    let folder = generated(WIDGET);
    fs::remove_file(folder.path("out/tfgen.lock")).unwrap();
    assert_holds(&folder.exits(1, "generate out").stderr, "has no tfgen.lock");
}

#[test]
fn a_file_that_a_new_description_refers_to_does_not_take_its_place() {
    let folder = generated(BOOKSHOP);
    let shelf = "#/components/schemas/Shelf";
    folder.write(
        "next.yaml",
        &BOOKSHOP.replace(shelf, &format!("openapi.yaml{shelf}")),
    );
    let before = folder.files("out");
    let refused = folder.exits(1, "generate out --spec next.yaml");
    assert_holds(&refused.stderr, "refers to `openapi.yaml`");
    assert!(folder.files("out") == before);
}
