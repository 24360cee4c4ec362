//! `--replacing`: which types are matched, what is written for them, and the report.

use serde_json::{Map, Value as Json, json};

use crate::support::{Folder, assert_holds, collections, parse};

/// A block of attributes such as `name! size:number secret$ arn=`: required, of a type, sensitive, computed.
fn block(words: &str) -> Json {
    let attribute = |word: &str| {
        let (name, ty) = word
            .trim_end_matches(['!', '$', '='])
            .split_once(':')
            .unwrap_or((word.trim_end_matches(['!', '$', '=']), "string"));
        let presence = [("!", "required"), ("=", "computed"), ("", "optional")]
            .into_iter()
            .find(|it| word.contains(it.0));
        let ty = if ty == "set" {
            json!(["set", "string"])
        } else {
            json!(ty)
        };
        (
            name.to_owned(),
            json!({"type": ty, presence.unwrap().1: true, "sensitive": word.contains('$')}),
        )
    };
    json!({"attributes": Map::from_iter(words.split_whitespace().map(attribute))})
}

fn schema(settings: &str, resources: &[(&str, Json)]) -> String {
    let of_type = |(name, block): &(&str, Json)| {
        (
            format!("acme_{name}"),
            json!({"version": 2, "block": block}),
        )
    };
    let provider = json!({"provider": {"block": block(settings)}, "resource_schemas": Map::from_iter(resources.iter().map(of_type))});
    json!({"format_version": "1.0", "provider_schemas": {"registry.terraform.io/acme/acme": provider}}).to_string()
}

fn texts(names: &str) -> String {
    Vec::from_iter(names.split(' ').map(|it| format!("{it}: {{type: string}}"))).join(", ")
}

/// A crate in `out`, and the report on it.
fn replace(description: &str, schema: &str) -> (Folder, Json) {
    let folder = Folder::with(&[("api.yaml", description), ("old.json", schema)]);
    folder.run("new api.yaml --replacing old.json --out out");
    let report = parse(
        &folder
            .run("inspect api.yaml --replacing old.json --json")
            .stdout,
    )["replacing"]
        .clone();
    (folder, report)
}

fn written(folder: &Folder) -> Json {
    parse(&folder.read("out/tfgen.yaml"))
}

fn earlier_names<'a>(report: &'a Json, group: &str) -> Vec<&'a str> {
    report[group]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["earlier"].as_str().unwrap())
        .collect()
}

#[test]
fn names_syntax_and_secrets_are_written_as_ordinary_keys() {
    let properties = "displayName: {type: string}, tags: {type: array, items: {type: string}}, hue: {type: string}, \
        rules: {type: array, items: {properties: {port: {type: integer}}}}, limits: {properties: {cpu: {type: integer}}}";
    let mut old =
        block("id= display_name! tag:set hue$ legacy:bool skip_destroy:bool project_id:number");
    old["block_types"] = json!({
        "rule": {"nesting_mode": "set", "block": block("port:number")},
        "limits": {"nesting_mode": "list", "max_items": 1, "block": block("cpu:number")},
        "timeouts": {"nesting_mode": "single", "block": block("create")},
    });
    let old = schema(
        "base_url api_key$ verbose:bool region",
        &[("fire_wall", old), ("unicorn", block("horn!"))],
    );
    let (folder, report) = replace(&collections(&[("/firewalls", properties)]), &old);
    let expected = parse(
        "from: firewall
takeover: {version: 2, configured: [tag, hue, rule.port, rule, limits.cpu, limits]}
timeouts_block: true
attributes:
  tag: {from: tags, type: set(string)}
  hue: {sensitive: true}
  skip_destroy: {type: bool, ignored: true, protects: true}
  project_id: {type: number, ignored: true, locates: true}
  legacy: {type: bool, ignored: true}
  rule: {from: rules, type: set(object), block: true}
  limits: {block: true, as_list: true}",
    );
    let file = written(&folder);
    assert_eq!(
        file["resources"]["fire_wall"]["attributes"],
        expected["attributes"]
    );
    for key in ["/from", "/takeover", "/timeouts_block"] {
        assert_eq!(
            file["resources"]["fire_wall"].pointer(key),
            expected.pointer(key)
        );
    }
    assert_eq!(
        file["provider"]["setting_aliases"],
        json!({"base_url": "endpoint", "api_key": "token"})
    );
    assert_eq!(
        file["provider"]["ignored_settings"],
        json!({"verbose": "bool"})
    );
    assert_eq!(
        earlier_names(&report, "needs_decision"),
        ["acme", "acme_fire_wall"]
    );
    assert_eq!(earlier_names(&report, "no_counterpart"), ["acme_unicorn"]);

    folder.run("generate out --check");
    folder.run("new out/tfgen.yaml --replacing old.json --out again");
    assert_eq!(folder.model("again"), folder.model("out"));
}

#[test]
fn a_required_argument_with_no_counterpart_is_reported_and_not_accepted() {
    let old = schema("", &[("disk", block("id= name! kind! size owner!"))]);
    let (folder, report) = replace(&collections(&[("/disks", &texts("name kind size"))]), &old);
    assert!(written(&folder)["resources"]["disk"]["attributes"]["owner"].is_null());
    assert_eq!(
        report["needs_decision"][0]["findings"][0]["attribute"],
        "owner"
    );
}

#[test]
fn an_uncertain_match_is_reported_and_never_made() {
    let [three, plain] = ["name kind version", "name description"].map(texts);
    #[rustfmt::skip]
    let cases = [
        // Only the name is the same.
        (vec![("/plugins", &*three)], "plugin", "id= name! command! digest! arguments"),
        // Only the attributes are.
        (vec![("/plugins", &*three)], "extension", "id= name! kind! version"),
        // Two are as likely.
        (vec![("/cloud_plugins", &*three), ("/local_plugins", &*three)], "plugin", "id= name! kind! version"),
        // A small type shares its keys with a large one.
        (vec![("/plugin_pins", &*three)], "plugin", "id= name! kind! version command digest image runtime arguments"),
        // Ours is narrower, and they share only what any object has.
        (vec![("/security_groups", &*plain)], "group", "id= name! description"),
        // The earlier type cannot say which object is meant.
        (vec![("/zones/{zone}/plugins", &*three)], "zone_plugin", "id= name! kind! version"),
    ];
    for (paths, name, attributes) in cases {
        let (folder, report) = replace(
            &collections(&paths),
            &schema("", &[(name, block(attributes))]),
        );
        let item = &report["needs_decision"][0];
        assert!(
            item["name"].is_null() && item["candidates"][0].is_string(),
            "{report}"
        );
        assert!(
            !folder.names("out", "resources").contains(&name.to_owned()),
            "{name}: {attributes}"
        );
    }
}

#[test]
fn a_match_that_the_vendor_states_is_completed() {
    for name in ["plugin", "extension"] {
        let old = schema("", &[(name, block("id= title! digest$ arguments"))]);
        let (folder, _) = replace(&collections(&[("/plugins", &texts("name digest"))]), &old);
        let entry = format!("{name}: {{from: plugin, attributes: {{title: {{from: name}}}}}}");
        folder.write(
            "start.yaml",
            &format!("tfgen: 1\nopenapi: api.yaml\nresources: {{{entry}}}"),
        );
        assert_holds(
            &folder
                .run("new start.yaml --replacing old.json --out stated")
                .stdout,
            "`arguments`: it has no counterpart",
        );
        let resource = &folder.model("stated")["resources"][name];
        assert_eq!(resource["takeover"]["version"], 2);
        assert_eq!(
            [
                &resource["attributes"]["title"]["field"],
                &resource["attributes"]["digest"]["sensitive"]
            ],
            [&json!("name"), &json!(true)]
        );
    }
}

#[test]
fn a_type_under_two_names_keeps_both_and_takes_no_other_data_sources_name() {
    let twins = ["job", "job_v1"].map(|it| (it, block("id= team! name! kind")));
    let properties = texts("name kind");
    let description = collections(&[("/teams/{team}/jobs", &properties)]);
    let all_jobs = "  /jobs: {get: {responses: {'200': {content: {application/json: {schema: {type: array, items: {type: string}}}}}}}}\n";
    let (folder, _) = replace(&(description + all_jobs), &schema("", &twins));
    assert_eq!(
        folder.model("out")["resources"]["job_v1"]["aliases"],
        json!(["job"])
    );
}

#[test]
fn a_file_that_is_no_schema_is_refused_in_its_place() {
    let one = schema("", &[("disk", block("name!"))]);
    let mut two = parse(&one);
    two["provider_schemas"]["example.com/other/other"] = json!({});
    let deep = (0..40).fold(json!("string"), |ty, _| json!(["list", ty]));
    for (old, expected) in [
        (
            "{}".to_owned(),
            "no provider's schema\nproviders schema -json",
        ),
        (two.to_string(), "several providers\n--name"),
        (
            one.replace("\"string\"", "\"strand\""),
            "old.json:1:\nexpected a type",
        ),
        (
            one.replace("\"string\"", &deep.to_string()),
            "nested 24 deep at most",
        ),
    ] {
        let folder = Folder::with(&[
            ("api.yaml", &collections(&[("/disks", &texts("name"))])),
            ("old.json", &old),
        ]);
        assert_holds(
            &folder
                .exits(1, "new api.yaml --replacing old.json --out out")
                .stderr,
            expected,
        );
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_stated_match_that_cannot_work_is_an_error() {
    let old =
        schema("", &[("disk", block("id= name!"))]).replace("\"version\":2", "\"version\":70000");
    let (folder, report) = replace(&collections(&[("/disks", &texts("name"))]), &old);
    assert_holds(
        &report["needs_decision"].to_string(),
        "cannot take its shape",
    );
    folder.write(
        "start.yaml",
        "tfgen: 1\nopenapi: api.yaml\nresources: {disk: {from: disk}}",
    );
    let said = folder
        .exits(1, "new start.yaml --replacing old.json --out stated")
        .stderr;
    assert_holds(&said, "start.yaml:3:\ncannot take over `acme_disk`");
}

#[test]
fn secrets_stay_secret_and_the_key_is_the_servers_own() {
    let mut old = block("id= disk_id:number= name! phrase_wo phrase_wo_version:number");
    old["attributes"]["phrase_wo"]["write_only"] = true.into();
    let mut nested = block("host dsn$");
    nested["nesting_mode"] = "single".into();
    old["attributes"]["extra"] = json!({"optional": true, "nested_type": nested});
    let description = collections(&[("/disks", &format!("{}, extra: {{}}", texts("name phrase")))]);
    let (folder, _) = replace(&description, &schema("", &[("disk", old)]));
    let disk = &folder.model("out")["resources"]["disk"];
    assert_eq!(disk["identity"], json!(["disk_id"]));
    assert_eq!(disk["attributes"]["extra"]["sensitive"], true);
    assert_eq!(disk["attributes"]["phrase"]["write_only"], true);
}

#[test]
fn no_default_is_advised_for_a_secret() {
    let properties =
        texts("name region password") + ", login: {properties: {password: {type: string}}}";
    let api = collections(&[("/users", &properties)]);
    let api = api.replace(
        "{properties: {id",
        "{required: [region, password, login], properties: {id",
    );
    for earlier in ["id= name region password$", "id= name"] {
        let (_, report) = replace(&api, &schema("", &[("user", block(earlier))]));
        let report = report.to_string();
        assert_eq!(report.matches("the API requires it").count(), 3, "{report}");
        assert_eq!(report.matches("`fallback`").count(), 1, "{report}");
    }
}
