//! `tfgen new`: what it writes, and when it writes nothing.

use crate::support::{BOOKSHOP, EVERYTHING, Folder, assert_holds};

#[test]
fn the_same_input_gives_the_same_bytes_wherever_it_is_run() {
    let first = Folder::with(&[("openapi.yaml", BOOKSHOP)]);
    let second = Folder::with(&[("elsewhere/openapi.yaml", BOOKSHOP)]);
    let output = first.run("new openapi.yaml");
    assert_eq!(output.stdout, "");
    assert_holds(
        &output.stderr,
        "Wrote terraform-provider-bookshop: 2 resources",
    );
    assert_eq!(
        second
            .run("new elsewhere/openapi.yaml --out a/b --quiet")
            .stderr,
        ""
    );
    assert!(first.files("terraform-provider-bookshop") == second.files("a/b"));
    assert_eq!(second.read("a/b/spec/openapi.yaml"), BOOKSHOP);
}

#[test]
fn only_a_vacant_folder_is_written() {
    let folder = Folder::with(&[("api.yaml", EVERYTHING), ("taken/notes.txt", "mine")]);
    let before = folder.files("");
    assert_holds(
        &folder.exits(1, "new api.yaml --out taken").stderr,
        "`taken` is not empty",
    );
    assert_holds(
        &folder.exits(1, "new api.yaml --out api.yaml/inside").stderr,
        "cannot write",
    );
    assert_holds(
        &folder.exits(1, "new absent.yaml").stderr,
        "cannot read `absent.yaml`",
    );
    folder.exits(2, "new");
    assert!(folder.files("") == before);

    std::fs::create_dir(folder.path("empty")).unwrap();
    folder.run("new api.yaml --out empty");
    assert_eq!(folder.read("empty/tfgen.yaml"), EVERYTHING);
}

#[test]
fn a_description_with_no_types_gives_no_crate() {
    let folder = Folder::with(&[(
        "api.yaml",
        "openapi: 3.0.0\ninfo: {title: Bare, version: '1'}\npaths: {}\n",
    )]);
    assert_holds(
        &folder.exits(1, "new api.yaml").stderr,
        "holds nothing to generate",
    );
    assert_eq!(folder.files("").len(), 1);
}

#[test]
fn name_and_source_are_kept_for_regenerating() {
    let folder = Folder::with(&[("openapi.yaml", BOOKSHOP)]);
    folder.run("new openapi.yaml --source example.com/me/shop --include book");
    folder.run("generate terraform-provider-shop --check");
    assert_holds(
        &folder.read("terraform-provider-shop/src/generated/mod.rs"),
        "\"example.com/me/shop\"",
    );
    assert_eq!(
        folder.model("terraform-provider-shop")["resources"].get("shelf"),
        None
    );
}

#[test]
fn every_type_has_a_page_on_which_text_stays_text() {
    let folder = Folder::with(&[("api.yaml", EVERYTHING)]);
    folder.run("new api.yaml --out out");
    for page in [
        "data-sources/mod",
        "ephemeral-resources/token",
        "list-resources/type",
        "actions/restart",
    ] {
        assert_holds(&folder.read(&format!("out/docs/{page}.md")), "## Example");
    }
    let index = folder.read("out/docs/index.md");
    assert_holds(
        &index,
        "\n\\--- # Not a heading &lt;script>alert(1)&lt;/script> &#33;[x]",
    );
    assert_holds(&index, "`ODD_ONE_ENDPOINT`");
    assert_holds(
        &index,
        "`session`, or `ODD_ONE_SESSION` in the environment: sent in the cookie `sid`.",
    );
    let page = folder.read("out/docs/resources/type.md");
    assert!(!page.contains(['\0', '\u{202e}']));
    for phrase in [
        "`password_wo` (String, Write-only)",
        "One of `no`, `` a`b ``, `1`.",
        "### `target.host`",
        "by its `tenant/id`.",
        "set `password_wo` instead. A new object needs one of the two.",
        "identity = {",
    ] {
        assert_holds(&page, phrase);
    }
}

#[test]
fn a_huge_type_still_has_a_page_that_registries_take() {
    let children: String = (0..60)
        .map(|n| {
            format!(
                "c{n}: {{type: string, description: {}}}, ",
                "word ".repeat(40)
            )
        })
        .collect();
    let objects: String = (0..60)
        .map(|n| format!("      o{n}: {{type: object, attributes: {{{children}}}}}\n"))
        .collect();
    let text = format!(
        "tfgen: 1
provider: {{name: big}}
data_sources:
  one:
    read: GET /one
    attributes:
{objects}"
    );
    let folder = Folder::with(&[("api.yaml", &text)]);
    folder.run("new api.yaml --out out");
    let page = folder.read("out/docs/data-sources/one.md");
    assert!(page.len() < 500_000);
    assert_holds(&page, "`o59` (Object)");
    assert_holds(&page, "left out for size");
}

#[test]
fn no_file_is_named_after_a_windows_device() {
    let text = "
tfgen: 1
provider: {name: acme}
data_sources:
  nul: {read: GET /a, attributes: {id: {type: string, computed: true}}}
  com1: {read: GET /b, attributes: {id: {type: string, computed: true}}}";
    let folder = Folder::with(&[("api.yaml", text)]);
    folder.run("new api.yaml --out out");
    for path in folder.files("out").keys() {
        let stem = path.file_stem().unwrap();
        assert!(stem != "nul" && stem != "com1", "{}", path.display());
    }
    assert_holds(
        &folder.read("out/docs/data-sources/acme_nul.md"),
        "acme_nul",
    );
}
