//! Users' configuration and state, from one version of a provider to the next.

use std::fs;
use std::path::PathBuf;

use serde_json::json;
use tempfile::TempDir;

use crate::support::api::Api;
use crate::support::{Client, Workspace, tfgen};

/// A crate that is served with no build, and a user of it.
struct Release {
    root: TempDir,
    user: Workspace,
    api: Api,
}

/// A provider with this resource, which has these keys and attributes beside its calls and its id.
fn provider(name: &str, keys: &str, attributes: &str) -> String {
    format!(
        "tfgen: 1
provider: {{name: aged, environment: {{endpoint: WHERE}}, omitted_settings: [username]}}
resources:
  {name}:
    create: POST /disks
    read: GET /disks/{{id}}
    update: PATCH /disks/{{id}}
    delete: DELETE /disks/{{id}}
    identity: [id]
    {keys}
    attributes: {{id: {{type: string, computed: true}}, {attributes}}}
"
    )
}

fn disk(attributes: &str) -> String {
    provider("disk", "", attributes)
}

fn block(arguments: &str) -> String {
    format!(
        "resource \"aged_disk\" \"it\" {{\n{}\n}}\n",
        arguments.replace("; ", "\n")
    )
}

impl Release {
    /// The first version, with `config` applied, under each client.
    fn each(first: &str, config: &str) -> impl Iterator<Item = Self> {
        Client::CURRENT.into_iter().filter_map(move |client| {
            let (root, api) = (tempfile::tempdir().unwrap(), Api::plain());
            fs::write(root.path().join("first.yaml"), first).unwrap();
            tfgen(root.path(), &["new", "first.yaml", "--out", "crate"]);
            let mut user = Workspace::serving(client, "aged", &root.path().join("crate"))?;
            user.env("WHERE", &api.url).config(config).apply();
            Some(Self { root, user, api })
        })
    }

    fn folder(&self) -> PathBuf {
        self.root.path().join("crate")
    }

    fn next(&self, version: &str, flags: &[&str]) {
        fs::write(self.folder().join("tfgen.yaml"), version).unwrap();
        tfgen(&self.folder(), &[&["generate"], flags].concat());
        self.api.take_requests();
    }
}

#[test]
fn an_argument_works_under_either_name_at_any_depth() {
    let first = disk(
        "size: {type: integer, required: true}, key: {type: string, write_only: true, sensitive: false, unreturned: true}, \
         rules: {type: set(object), attributes: {port: {type: integer}}}",
    );
    let second = disk(
        "size_gb: {type: integer, required: true, field: size, aliases: [size]}, \
         secret: {type: string, write_only: true, sensitive: false, unreturned: true, field: key, aliases: [key]}, \
         rules: {type: set(object), attributes: {to: {type: integer, field: port, aliases: [port]}}}",
    );
    let old =
        "size = 4; key_wo = \"one\"; key_wo_version = 1; rules = [{ port = 80 }, { port = 22 }]";
    let new = "size_gb = 4; secret_wo = \"one\"; secret_wo_version = 1; rules = [{ to = 80 }, { port = 22 }]";
    for it in Release::each(&first, &block(old)) {
        it.next(&second, &[]);
        it.user
            .run(&["plan", "-detailed-exitcode", "-refresh=false"]);
        it.user
            .assert_empty_plan()
            .assert_says("`size` is deprecated");
        it.user.config(&block(new)).assert_empty_plan();

        let grown = old
            .replace("= 4", "= 5")
            .replace("one", "two")
            .replace("= 1", "= 2")
            .replace("22", "443");
        let outputs = "output \"both\" { value = [aged_disk.it.size, aged_disk.it.size_gb] }";
        it.user.config(&(block(&grown) + outputs)).apply();
        let held = it.api.object("/disks/1");
        assert_eq!([&held["size"], &held["key"]], [&json!(5), &json!("two")]);
        assert_eq!(held["rules"].as_array().unwrap().len(), 2);
        assert_eq!(it.user.output("both"), json!([5, 5]));
        assert!(!it.user.read("terraform.tfstate").contains("two"));
        it.user.assert_empty_plan();

        it.user
            .config(&block("size = 5; size_gb = 6"))
            .apply_fails("Set `size_gb` or `size`, not both");
        it.user
            .config(&block(""))
            .apply_fails("`size_gb` is required");
    }
}

#[test]
fn a_type_works_under_its_old_name_until_it_is_moved() {
    let (size, config) = ("size: {type: integer}", block("size = 4"));
    for it in Release::each(&disk(size), &config) {
        it.next(&provider("volume", "aliases: [disk]", size), &[]);
        it.user.assert_empty_plan().assert_says("Use `aged_volume`");
        let moved = "moved {\nfrom = aged_disk.it\nto = aged_volume.it\n}";
        it.user
            .config(&(config.replace("disk", "volume") + moved))
            .apply();
        assert_eq!(it.user.attributes("aged_volume.it")["id"], "1");
        it.api.assert_no_write();
    }
}

#[test]
fn an_ignored_argument_is_never_sent_and_replaces_nothing() {
    let version = |keys: &str| {
        let speed = format!("speed: {{type: integer, {keys}}}");
        disk(&format!(
            "{speed}, boot: {{type: object, replace: true, attributes: {{image: {{type: string}}, {speed}}}}}"
        ))
    };
    let config = |speed: u32| {
        block(&format!(
            "speed = {speed}; boot = {{ image = \"a\", speed = {speed} }}"
        ))
    };
    for it in Release::each(&version("required: true, replace: true"), &config(1)) {
        it.next(
            &version("required: true, replace: true, ignored: true"),
            &[],
        );
        it.api
            .put("/disks/1", json!({"id": 1, "boot": {"image": "a"}}));
        it.user
            .assert_empty_plan()
            .assert_says("no longer has any effect");
        it.user.config(&config(2)).apply();
        it.user.assert_empty_plan();
        it.api.assert_no_write();
        it.user
            .run(&["apply", "-auto-approve", "-replace=aged_disk.it"]);
        assert_eq!(
            it.api.object("/disks/2"),
            json!({"id": 2, "boot": {"image": "a"}})
        );
    }
}

#[test]
fn the_providers_default_reaches_new_objects_and_replaces_no_old_one() {
    let version = |tier: &str, zone: &str| {
        let rules = format!(
            "rules: {{type: list(object), attributes: {{port: {{type: integer}}, tier: {{type: string, {tier}}}}}}}"
        );
        disk(&format!(
            "tier: {{type: string, {tier}}}, zone: {{type: string, replace: true, {zone}}}, {rules}"
        ))
    };
    for it in Release::each(&version("", ""), &block("rules = [{ port = 80 }]")) {
        it.next(
            &version(
                "required: true, fallback: basic",
                "required: true, fallback: east",
            ),
            &[],
        );
        assert_eq!(it.user.planned_action("aged_disk.it"), "update");
        it.user.apply();
        let mut expected =
            json!({"id": 1, "tier": "basic", "rules": [{"port": 80, "tier": "basic"}]});
        assert_eq!(it.api.object("/disks/1"), expected);
        it.user.assert_empty_plan();

        it.user
            .run(&["apply", "-auto-approve", "-replace=aged_disk.it"]);
        (expected["id"], expected["zone"]) = (2.into(), "east".into());
        assert_eq!(it.api.object("/disks/2"), expected);
        it.next(
            &version(
                "required: true, fallback: basic",
                "required: true, fallback: west",
            ),
            &["--allow-breaking"],
        );
        it.user.assert_empty_plan();
    }
}

#[test]
fn a_newly_required_create_only_argument_is_adopted_and_then_binds() {
    let boot = |more: &str| {
        format!(
            "boot: {{type: object, replace: true, attributes: {{kind: {{type: string}}, {more}}}}}"
        )
    };
    let required = "type: string, required: true, unreturned: true";
    let second = disk(&format!(
        "image: {{{required}, replace: true}}, key: {{{required}, replace: true, write_only: true}}, {}",
        boot(&format!("mode: {{{required}}}"))
    ));
    let config =
        "image = \"a\"; key_wo = \"k\"; key_wo_version = 1; boot = { kind = \"x\", mode = \"m\" }";
    for it in Release::each(&disk(&boot("")), &block("boot = { kind = \"x\" }")) {
        it.next(&second, &["--allow-breaking"]);
        it.user.config(&block(&config.replace("\"x\"", "\"y\"")));
        assert_ne!(it.user.planned_action("aged_disk.it"), "update");
        it.user
            .config(&block(config))
            .apply()
            .assert_says("`image` is only recorded");
        it.user.assert_empty_plan();
        it.api.assert_no_write();
        for (old, new) in [("\"a\"", "\"b\""), ("\"m\"", "\"n\""), ("= 1", "= 2")] {
            it.user.config(&block(&config.replace(old, new)));
            assert!(
                it.user.planned_action("aged_disk.it").contains("delete"),
                "{old}"
            );
        }
    }
}

#[test]
fn an_argument_that_a_version_dropped_comes_back_without_a_replacement() {
    let (name, config) = (
        "name: {type: string}",
        block("name = \"a\"; image = \"base\""),
    );
    let whole = disk(&format!(
        "{name}, image: {{type: string, replace: true, unreturned: true}}"
    ));
    for it in Release::each(&whole, &config) {
        let skipped = it.user.read("terraform.tfstate");
        it.next(&disk(name), &["--allow-breaking"]);
        it.user.config(&block("name = \"b\"")).apply();
        it.next(&whole, &[]);
        it.user.config(&config).apply();
        assert_eq!(it.api.paths(), ["/disks/1"]);
        it.user
            .write("terraform.tfstate", &skipped)
            .assert_empty_plan();
    }
}

#[test]
fn the_objects_of_a_removed_type_are_kept_until_they_are_forgotten() {
    let source = "data_sources: {disk: {read: 'GET /disks/{id}', attributes: {id: {type: string, required: true}}}}\n";
    let config = block("size = 4") + "data \"aged_disk\" \"it\" { id = aged_disk.it.id }";
    let first = disk("size: {type: integer}") + source;
    for it in Release::each(&first, &config) {
        it.next(
            &provider("volume", "", "").replace("disks", "volumes"),
            &["--allow-breaking"],
        );
        it.user
            .config(&block("size = 4"))
            .apply_fails("`aged_disk` has been removed");
        it.user.config("").apply_fails("`removed` block");
        assert_eq!(it.user.attributes("aged_disk.it")["size"], 4);
        it.user
            .config("removed {\nfrom = aged_disk.it\nlifecycle { destroy = false }\n}")
            .apply();
        assert_eq!(it.user.state()["resources"], json!([]));
        assert!(it.api.take_requests().is_empty());
    }
}

#[test]
fn an_alias_that_comes_a_generate_late_replaces_nothing() {
    let keys = "type: string, replace: true, unreturned: true";
    let config = block("image = \"base\"");
    for it in Release::each(&disk(&format!("image: {{{keys}}}")), &config) {
        it.next(
            &disk(&format!("image_name: {{{keys}}}")),
            &["--allow-breaking"],
        );
        it.next(
            &disk(&format!("image_name: {{{keys}, aliases: [image]}}")),
            &[],
        );
        it.user.assert_empty_plan();
        it.user.apply();
        assert_eq!(it.user.attributes("aged_disk.it")["image_name"], "base");
    }
}

#[test]
fn a_required_part_of_an_object_that_was_never_set_is_not_adopted() {
    let lock = "lock: {type: object, attributes: {state: {type: string, computed: true}, \
                key: {type: string, required: true, replace: true, unreturned: true}}}";
    for it in Release::each(&disk(lock), &block("")) {
        it.api
            .put("/disks/1", json!({"id": 1, "lock": {"state": "off"}}));
        it.user.apply();
        it.user.config(&block("lock = { key = \"k\" }")).apply();
        assert_eq!(it.api.object("/disks/2")["lock"]["key"], "k");
    }
}

#[test]
fn a_value_that_was_stored_while_ignored_is_sent_once_it_counts() {
    let version = |keys: &str| disk(&format!("tier: {{type: string, unreturned: true, {keys}}}"));
    for it in Release::each(&version("ignored: true"), &block("tier = \"gold\"")) {
        it.next(&version(""), &["--allow-breaking"]);
        it.user.apply();
        assert_eq!(it.api.object("/disks/1")["tier"], "gold");
        it.user.assert_empty_plan();
    }
}

#[test]
fn changes_can_be_ignored_under_the_other_name() {
    let first = disk("size_gb: {type: integer, aliases: [size]}");
    for it in Release::each(&first, &block("size = 4")) {
        it.api.put("/disks/1", json!({"id": 1, "size_gb": 9}));
        for (set, ignored) in [("size", "size_gb"), ("size_gb", "size")] {
            let config = format!("{set} = 4; lifecycle {{ ignore_changes = [{ignored}] }}");
            it.user.config(&block(&config)).assert_empty_plan();
        }
    }
}

#[test]
fn an_object_under_a_name_that_has_gone_can_be_moved_or_forgotten() {
    for it in Release::each(&disk(""), &block("")) {
        let state = it.user.read("terraform.tfstate");
        it.next(&provider("volume", "", ""), &["--allow-breaking"]);
        it.user.apply_fails("`moved` block");
        let moved = "moved {\nfrom = aged_disk.it\nto = aged_volume.it\n}";
        it.user
            .config(&(block("").replace("disk", "volume") + moved))
            .apply();
        assert_eq!(it.user.attributes("aged_volume.it")["id"], "1");
        it.user
            .write("terraform.tfstate", &state)
            .config("removed {\nfrom = aged_disk.it\nlifecycle { destroy = false }\n}")
            .apply();
        assert_eq!(it.user.state()["resources"], json!([]));
        it.api.assert_no_write();
    }
}
