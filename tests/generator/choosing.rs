//! Choosing what to publish, and correcting many places at once.

use serde_json::json;

use crate::support::{Folder, assert_holds, collections, things};

const ESTATE: &str = include_str!("../fixtures/estate.yaml");
const NAME: &str = "name: {type: string}";

#[test]
fn exclude_goes_by_name_path_tag_or_kind() {
    let folder = Folder::with(&[("api.yaml", ESTATE)]);
    let cases = [
        ("zone_record", "alert zone", 3),
        ("/alerts/**", "zone zone_record", 3),
        ("DNS", "alert", 1),
        ("data_sources.*", "alert zone zone_record", 0),
        ("resources.zone*", "alert", 4),
    ];
    for (glob, resources, sources) in cases {
        let target = format!("api.yaml --exclude {glob}");
        assert_eq!(folder.names(&target, "resources").join(" "), resources);
        assert_eq!(
            folder.names(&target, "data_sources").len(),
            sources,
            "{glob}"
        );
    }
    let made = folder.run("new api.yaml --out out --exclude alert --exclude nothing");
    assert_holds(&made.stderr, "`nothing` matches no type [exclude]");
    assert_holds(
        &folder.run("inspect out").stdout,
        "POST /alerts: its type is excluded",
    );
}

#[test]
fn what_is_internal_is_left_out() {
    let api = ESTATE
        .replace("  /alerts:\n", "  /alerts:\n    x-internal: true\n")
        .replace("{tags: [Cache],", "{x-internal: true,");
    let folder = Folder::with(&[("api.yaml", &api)]);
    let text = folder.run("inspect api.yaml").stdout;
    assert_holds(
        &text,
        "purge: it is marked `x-internal`\nPOST /alerts: it is marked",
    );
    assert!(!text.contains("create    POST /alerts") && !text.contains("\naction "));
}

#[test]
fn a_closed_list_takes_a_new_type_only_by_name() {
    let folder = Folder::with_crate(&collections(&[("/disks", NAME)]));
    folder.write(
        "out/spec/api.yaml",
        &collections(&[("/disks", NAME), ("/disk_pools", NAME)]),
    );
    folder.correct("closed: true\ninclude: ['disk*']");
    assert_eq!(folder.changes(""), [""; 0]);
    assert_holds(
        &folder.run("inspect out").stdout,
        "`disk_pool: {}` under `resources` publishes it",
    );
    for lines in [
        "resources: {disk_pool: {}}",
        "include: [disk, disks, resources.disk_pool]",
    ] {
        folder.correct(&format!("closed: true\n{lines}"));
        assert_eq!(folder.changes(""), ["added acme_disk_pool is new"]);
    }
}

#[test]
fn a_glob_corrects_the_types_and_attributes_that_are_there() {
    let folder = Folder::with_crate(ESTATE);
    folder.correct(
        "resources:
  '*': {read: {gone: [403]}, update: {if_match: true}, attributes: {name: {max_length: 9}}}
  'zone*': {read: {gone: [400]}}
  alert: {attributes: {title: {from: name, min_length: 2}}}",
    );
    let all = &folder.model("out")["resources"];
    assert_eq!(all["alert"]["read"]["gone"], json!([403]));
    assert_eq!(all["zone_record"]["read"]["gone"], json!([400]));
    assert_eq!(all["zone_record"].get("update"), None);
    assert_eq!(all["zone"]["update"]["if_match"], true);
    let title = &all["alert"]["attributes"]["title"];
    assert_eq!([&title["min_length"], &title["max_length"]], [2, 9]);
}

#[test]
fn a_schema_is_corrected_wherever_it_is_used() {
    let schemas = "schemas:\n  Contact: {nullable: true, attributes: {phone: {sensitive: true}}}\n  \
        Zone: {attributes: {plan: {from: tier}}}";
    let config = format!("tfgen: 1\nopenapi: api.yaml\n{schemas}\n");
    let folder = Folder::with(&[("api.yaml", ESTATE), ("tfgen.yaml", &config)]);
    folder.run("new tfgen.yaml --out out");
    folder.run("generate out --check");
    assert_holds(&folder.read("out/tfgen.yaml"), "schemas:");
    assert!(!folder.read("out/tfgen.yaml").contains("data_sources"));
    let model = folder.model("out");
    for (object, name) in [
        (&model["resources"]["alert"], "owner"),
        (&model["resources"]["zone"], "contact"),
        (
            &model["data_sources"]["zones"]["attributes"]["items"],
            "contact",
        ),
    ] {
        let contact = &object["attributes"][name];
        assert_eq!(contact["attributes"]["phone"]["sensitive"], true);
        assert_eq!(contact["nullable"], true);
        assert_eq!(
            object["attributes"].get("plan").is_some(),
            name == "contact"
        );
    }
}

#[test]
fn a_correction_for_many_places_has_its_mistakes_named_once_where_it_is() {
    #[rustfmt::skip]
    let cases = [
        ("resources: {'disk*': {adopt: true}}", "3:13: no resource matches `disk*`"),
        ("resources: {'*': {attributes: {nam: {sensitive: true}}}}", "3:32: no resource that matches has an attribute `nam`"),
        ("resources: {'*': {attributes: {name: {sensitve: true}}}}", "3:39: unknown key `sensitve`"),
        ("schemas: {Contract: {sensitive: true}}", "3:11: no attribute comes from a schema `Contract`"),
        ("schemas: {Contact: {attributes: {fax: false}}}", "3:34: no use of this schema has an attribute `fax`"),
        ("schemas: {Contact: {attributes: {phone: {type: text}}}}", "3:42: `text` is not a type"),
        ("provider: {omitted_settings: [pasword]}", "3:12: the provider has no setting `pasword`"),
        ("provider: {environment: {token: 'A B'}}", "3:26: a variable's name has only"),
    ];
    let folder = Folder::with_crate(ESTATE);
    for (lines, message) in cases {
        folder.correct(lines);
        let stderr = folder.exits(1, "inspect out").stderr;
        assert_holds(&stderr, message);
        assert_eq!(stderr.matches("error:").count(), 1, "{stderr}");
    }
}

#[test]
fn a_setting_can_have_its_own_variable_or_be_dropped() {
    let folder = Folder::with_crate(ESTATE);
    folder.correct(
        "provider: {environment: {api_key: KEY}, omitted_settings: [password, account_id]}",
    );
    folder.run("generate out --accept provider.* --accept *.account_id");
    let index = folder.read("out/docs/index.md");
    assert_holds(&index, "Falls back on `KEY`, and then on `ESTATE_API_KEY`.");
    assert!(!index.contains("- `password`") && !index.contains("account_id"));
    assert_eq!(
        folder.model("out")["resources"]["zone"]["attributes"]["account_id"]["required"],
        true
    );
}

#[test]
fn a_sensitive_schema_is_hidden_in_whatever_holds_it_and_once_it_is_inlined() {
    let code = "{$ref: '#/components/schemas/Code'}";
    let description = |plain: &str| {
        things(&format!(
            "plain: {plain}, mixed: {{anyOf: [{code}, {{type: integer}}]}}, \
             many: {{type: array, items: {{type: array, items: {{properties: {{code: {code}}}}}}}}}, size: {{type: integer}}"
        )) + "    Code: {type: string}\n"
    };
    let folder = Folder::with_crate(&description(code));
    folder.correct("schemas: {Code: {sensitive: true}}");
    folder.run("generate out --allow-breaking");
    folder.write("out/spec/api.yaml", &description("{type: string}"));
    assert_eq!(folder.changes(""), [""; 0]);
    let attributes = &folder.model("out")["resources"]["thing"]["attributes"];
    let is_hidden = |name| attributes[name]["sensitive"] == true;
    assert_eq!(
        ["plain", "mixed", "many", "size"].map(is_hidden),
        [true, true, true, false]
    );
}

#[test]
fn no_variable_fills_two_settings() {
    let folder = Folder::with_crate(&things("size: {type: integer}"));
    for keys in ["token: ACME_ENDPOINT", "token: KEY, password: KEY"] {
        folder.correct(&format!("provider: {{environment: {{{keys}}}}}"));
        assert_holds(
            &folder.exits(1, "inspect out").stderr,
            "is also the variable of",
        );
    }
}
