//! `tfgen.yaml` as corrections to what is inferred.

use serde_json::{Value as Json, json};

use crate::support::{BOOKSHOP, Folder, assert_holds};

fn over_bookshop(overrides: &str) -> Folder {
    let config = format!("tfgen: 1\nopenapi: openapi.yaml\n{overrides}");
    Folder::with(&[("openapi.yaml", BOOKSHOP), ("tfgen.yaml", &config)])
}

#[test]
fn a_key_changes_only_itself() {
    let folder = over_bookshop(
        "resources: {shelf: {attributes: {label: {replace: true, max_length: null}}}}",
    );
    let mut expected = folder.model("openapi.yaml");
    let label = &mut expected["resources"]["shelf"]["attributes"]["label"];
    label["replace"] = true.into();
    label.as_object_mut().unwrap().remove("max_length").unwrap();
    assert_eq!(folder.model("tfgen.yaml"), expected);
}

#[test]
fn a_stated_role_is_taken_from_the_attribute_that_inference_chose() {
    let folder =
        over_bookshop("resources: {book: {attributes: {isbn: {type: string, role: name}}}}");
    let role =
        |file, name| folder.model(file)["resources"]["book"]["attributes"][name]["role"].clone();
    assert_eq!(role("openapi.yaml", "title"), "name");
    assert_eq!(role("tfgen.yaml", "isbn"), "name");
    assert!(role("tfgen.yaml", "title").is_null());
    assert_eq!(role("tfgen.yaml", "id"), "id");
}

#[test]
fn types_and_attributes_are_renamed_removed_and_added() {
    let folder = over_bookshop(
        "resources:
  rack:
    from: shelf
    attributes:
      number: {from: id}
      floor: false
      label: {inherit: false, type: string}
      colour: {type: string}
  book: false
actions:
  dust: {invoke: POST /dust}
",
    );
    let model = folder.model("tfgen.yaml");
    assert_eq!(model["resources"].as_object().unwrap().len(), 1);
    let rack = &model["resources"]["rack"];
    assert_eq!(rack["identity"], json!(["number"]));
    assert_eq!(rack["read"]["params"], json!({"shelfId": "number"}));
    assert_eq!(rack["attributes"]["number"]["field"], "id");
    assert_eq!(rack["attributes"]["label"], json!({"type": "string"}));
    assert_eq!(rack["attributes"]["colour"], json!({"type": "string"}));
    assert_eq!(rack["attributes"].get("floor"), None);

    let output = folder.run("inspect tfgen.yaml --json");
    assert_holds(
        &output.stderr,
        "tfgen.yaml:13:10: the description has no operation `POST /dust`",
    );
    let skipped =
        json!({"operation": "POST /shelves/{shelfId}/books", "reason": "tfgen.yaml leaves it out"});
    assert!(
        output.stdout.parse::<Json>().unwrap()["skipped"]
            .as_array()
            .unwrap()
            .contains(&skipped)
    );
}

#[test]
fn stale_references_are_located_errors() {
    #[rustfmt::skip]
    let cases = [
        ("resources: {shelff: {adopt: true}}", "tfgen.yaml:3:13: no resource `shelff` was inferred\n  hint: did you mean `shelf`?"),
        ("resources: {rack: {from: shelv}}", "tfgen.yaml:3:20: no resource `shelv` was inferred\n  hint: did you mean `shelf`?"),
        ("resources: {bookshop_shelf: {read: {gone: 403}}}", "hint: leave out the provider's prefix: `shelf`"),
        ("resources: {shelf: {attributes: {label: {optional: true}}}}", "hint: an attribute is optional unless"),
        ("resources: {shelf: {zzz: 1}}", "hint: the keys here are `description`, `subcategory`"),
        ("resources: {till: false}", "no resource `till` was inferred"),
        ("resources: {shelf: {attributes: {lable: {replace: true}}}}", "did you mean `label`?"),
        ("resources: {shelf: {attributes: {id: false}}}", "there is no attribute `id`"),
        ("resources: {a: {from: shelf}, b: {from: shelf}}", "`shelf` is already renamed to `a`"),
        ("resources: {book: {from: shelf}}", "another resource is already called `book`"),
        ("resources:\n  shelf:", "`shelf` is empty"),
    ];
    for (overrides, message) in cases {
        assert_holds(
            &over_bookshop(overrides)
                .exits(1, "inspect tfgen.yaml")
                .stderr,
            message,
        );
    }
}

#[test]
fn several_descriptions_with_prefixes_and_overlays_make_one_self_contained_crate() {
    let overlay = "overlay: 1.0.0\ninfo: {title: t, version: '1'}\nactions:\n\
        - target: $.components.schemas.Shelf.properties\n  update: {depth: {type: integer}}\n";
    let config = "tfgen: 1\nopenapi:\n- {file: a/openapi.yaml, overlays: [depth.yaml]}\n\
        - {file: b/openapi.yaml, prefix: /annex}\ninclude: [shelf, '*crate']\n";
    let annex = BOOKSHOP
        .replace("shelves", "crates")
        .replace("Shelf", "Crate")
        .replace("shelf", "crate");
    let folder = Folder::with(&[
        ("in/a/openapi.yaml", BOOKSHOP),
        ("in/b/openapi.yaml", &annex),
        ("in/depth.yaml", overlay),
        ("in/tfgen.yaml", config),
    ]);
    folder.run("new in/tfgen.yaml --out out");
    std::fs::remove_dir_all(folder.path("in")).unwrap();
    folder.run("generate out --check");
    let model = folder.model("out");
    let resources = model["resources"].as_object().unwrap();
    let creates: Vec<_> = resources.values().map(|it| &it["create"]).collect();
    assert_eq!(creates, ["POST /annex/crates", "POST /shelves"]);
    assert_eq!(resources["shelf"]["attributes"]["depth"]["type"], "integer");
}

#[test]
fn a_prefix_that_the_servers_already_have_is_not_sent_twice() {
    let annex = BOOKSHOP.replace("shel", "annex_shel");
    let start = annex.find("servers:").unwrap();
    let end = start + annex[start..].find("\nsecurity:").unwrap();
    let annex = annex.replace(&annex[start..end], "servers: [{url: /annex}]");
    let config = "tfgen: 1\nopenapi: [a.yaml, {file: b.yaml, prefix: /annex}]\n";
    let files = [
        ("a.yaml", BOOKSHOP),
        ("b.yaml", &annex),
        ("tfgen.yaml", config),
    ];
    let model = Folder::with(&files).model("tfgen.yaml");
    let create = &model["resources"]["annex_shelf"]["create"];
    assert_eq!(create, "POST /annex/annex_shelves");
}

#[test]
fn operations_are_shown_as_the_description_spells_them() {
    let description = "
openapi: 3.0.3
info: {title: Acme}
x-body: &body {content: {application/json: {schema: {properties: {id: {type: string}}}}}}
paths:
  /widgets: {post: {requestBody: *body}}
  /widgets/:id: {get: {responses: {200: *body}}, delete: {}}
  /report?view=long: {get: {responses: {200: *body}}}
  /report?view=short: {get: {responses: {200: *body}}}";
    let config = "
tfgen: 1
openapi: openapi.yaml
resources: {widget: {read: 'GET /widgets/{id}', delete: null}}";
    let folder = Folder::with(&[("openapi.yaml", description), ("tfgen.yaml", config)]);
    let output = folder.run("inspect tfgen.yaml --json");
    assert_eq!(output.stderr, "");
    let shown: Json = output.stdout.parse().unwrap();
    assert_eq!(
        shown["resources"][0]["operations"],
        json!({"create": "POST /widgets", "read": "GET /widgets/:id"})
    );
    assert_eq!(shown["skipped"][0]["operation"], "DELETE /widgets/:id");
    let sources = shown["data_sources"].as_array().unwrap();
    for read in ["GET /report?view=long", "GET /report?view=short"] {
        assert!(
            sources.iter().any(|it| it["operations"]["read"] == read),
            "{shown:#}"
        );
    }
}

#[test]
fn a_mistake_in_what_inference_is_given_has_its_place() {
    #[rustfmt::skip]
    let cases = [
        ("openapi: openapi.yaml", "tfgen.yaml:1:1: the file must say `tfgen: 1`"),
        ("tfgen: 1\nopenapi: no.yaml", "tfgen.yaml:2:1: cannot read `no.yaml`"),
        ("tfgen: 1\nopenapi: openapi.yaml\ninclude: [a, '[']", "tfgen.yaml:3:14: `[` is not a valid glob"),
        ("tfgen: 1\nopenapi: openapi.yaml\nprovider: {source: a/b}", "tfgen.yaml:3:12: `a/b` is not"),
    ];
    for (config, complaint) in cases {
        let folder = Folder::with(&[("openapi.yaml", BOOKSHOP), ("tfgen.yaml", config)]);
        assert_holds(&folder.exits(1, "inspect tfgen.yaml").stderr, complaint);
    }
}
