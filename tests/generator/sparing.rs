//! The keys with which a vendor spares their users a change, and what `diff` makes of them.

use serde_json::json;

use crate::support::{Folder, assert_holds, collections};

fn disks(properties: &str) -> String {
    collections(&[("/disks", &format!("name: {{type: string}}, {properties}"))])
}

/// A crate whose description has gone from the `old` properties to the `new`.
fn changed(old: &str, new: &str) -> Folder {
    let folder = Folder::with_crate(&disks(old));
    folder.write("out/spec/api.yaml", &disks(new));
    folder
}

#[track_caller]
fn assert_spared(folder: &Folder, lines: &str) {
    folder.exits(3, "generate out");
    folder.correct(lines);
    folder.run("generate out");
    folder.run("generate out --check");
}

#[test]
fn an_alias_is_said_once_for_a_resource_and_its_data_sources() {
    let folder = changed("size: {type: integer}", "size_gb: {type: integer}");
    assert_spared(
        &folder,
        "resources: {disk: {attributes: {size_gb: {aliases: size}}}}",
    );
    let model = folder.model("out");
    assert_eq!(
        model["resources"]["disk"]["upgrades"],
        json!([{"rename": {"size": "size_gb"}}])
    );
    let sources = &model["data_sources"];
    for object in [&sources["disk"], &sources["disks"]["attributes"]["items"]] {
        assert_eq!(object["attributes"]["size_gb"]["aliases"], json!(["size"]));
    }
    folder.correct("");
    assert_eq!(
        folder.changes("")[0],
        "breaking acme_disk.size_gb can no longer be written `size`"
    );
}

#[test]
fn so_is_an_old_name_that_is_kept() {
    let folder = changed("size: {type: integer}", "size_gb: {type: integer}");
    assert_spared(
        &folder,
        "resources: {disk: {attributes: {size: {from: size_gb}}}}",
    );
    let size = &folder.model("out")["data_sources"]["disk"]["attributes"]["size"];
    assert_eq!(size["field"], "size_gb");
}

#[test]
fn so_is_the_alias_of_a_type() {
    let folder = Folder::with_crate(&disks(""));
    folder.edit("out/spec/api.yaml", "/disks", "/volumes");
    assert_spared(
        &folder,
        "resources: {volume: {aliases: [disk], deprecated: Use a pool.}}",
    );
    let model = folder.model("out");
    assert_eq!(
        model["data_sources"]["volumes"]["aliases"],
        json!(["disks"])
    );
    assert_eq!(model["data_sources"]["volume"]["deprecated"], "Use a pool.");
    assert_eq!(model.get("retired"), None);
    assert_holds(
        &folder.read("out/docs/resources/volume.md"),
        "**Deprecated.** Use a pool.\n`acme_disk`",
    );
}

#[test]
fn an_argument_that_has_gone_can_be_ignored_and_a_new_one_given_a_default() {
    let folder = changed("speed: {type: integer}", "tier: {type: string}");
    folder.edit(
        "out/spec/api.yaml",
        "{properties:",
        "{required: [tier], properties:",
    );
    assert_spared(
        &folder,
        "resources: {disk: {attributes: {speed: {ignored: true}, tier: {fallback: basic}}}}",
    );
    let disk = &folder.model("out")["resources"]["disk"];
    assert_eq!(
        disk["attributes"]["speed"],
        json!({"type": "integer", "ignored": true})
    );
    assert_eq!(disk.get("upgrades"), None);
}

#[test]
fn each_mistake_is_named() {
    #[rustfmt::skip]
    let cases = [
        ("attributes: {old: {type: integer, field: size}}", "`old` and `size` would be sent in the same field\n`aliases: [old]`"),
        ("attributes: {size: {aliases: [name]}}", "two attributes are called `name`"),
        ("attributes: {size: {aliases: [count]}}", "the name `count` is reserved"),
        ("attributes: {size: {fallback: large}}", "this is no `integer` that the argument accepts"),
        ("attributes: {id: {fallback: a}}", "an output, a variant or a file has no `fallback`"),
        ("attributes: {size: {sensitive: true, fallback: 1}}", "a secret has no `fallback`"),
        ("attributes: {id: {ignored: true}}", "`id` cannot be ignored"),
        ("attributes: {size: {references: disc.id}}", "is not a resource and its attribute\ndid you mean `disk`?"),
        ("aliases: [disk]", "another resource is called `disk`"),
        ("aliases: [drive, drive]", "another resource is called `drive`"),
    ];
    let folder = Folder::with_crate(&disks("size: {type: integer}"));
    for (keys, message) in cases {
        folder.correct(&format!("resources: {{disk: {{{keys}}}}}"));
        assert_holds(
            &folder.exits(1, "inspect out").stderr,
            &format!("tfgen.yaml:3:\n{message}"),
        );
    }
}

#[test]
fn breaking_changes_are_accepted_one_by_one() {
    let folder = changed("size: {type: integer}, speed: {type: integer}", "");
    let refusal = folder
        .exits(3, "generate out --accept *.size --accept nothing")
        .stderr;
    assert_holds(
        &refusal,
        "`nothing` matches no breaking change\n3 breaking changes\n  acme_disk.speed\n  data.acme_disks.items.speed",
    );
    folder.run("generate out --accept *.size --accept acme_disk.speed --accept data.*");
}

#[test]
fn stated_upgrades_go_on_from_the_locks_or_are_refused() {
    let folder = changed("size: {type: integer}", "");
    folder.run("generate out --allow-breaking");
    folder.correct("resources: {disk: {upgrades: [{custom: [name]}]}}");
    assert_holds(
        &folder.exits(1, "generate out").stderr,
        "tfgen.yaml:3:\nmust start with those in tfgen.lock",
    );
    folder.correct("resources: {disk: {upgrades: [{remove: [size]}, {custom: [name]}]}}");
    folder.run("generate out");
    folder.correct("");
    folder.run("generate out --check");
    assert_holds(
        &folder.read("out/src/generated/resources/disk.rs"),
        ".custom(&[\"name\"])",
    );
}

#[test]
fn a_secret_that_the_api_no_longer_describes_stays_until_it_is_let_go() {
    let folder = changed("api_key: {type: string, readOnly: true}", "");
    assert_holds(
        &folder.changes("")[0],
        "breaking acme_disk.api_key is no longer in the API",
    );
    folder.run("generate out --allow-breaking");
    folder.run("generate out --check");
    assert_eq!(
        folder.model("out")["resources"]["disk"].get("upgrades"),
        None
    );

    folder.correct("resources: {disk: {attributes: {api_key: false}}}");
    folder.run("generate out --allow-breaking");
    folder.run("generate out --check");
    assert_eq!(
        folder.model("out")["resources"]["disk"]["upgrades"],
        json!([{"remove": ["api_key"]}])
    );
}

#[test]
fn a_rename_that_is_stated_late_mends_the_upgrade_that_dropped_the_value() {
    let folder = changed("size: {type: integer}", "size_gb: {type: integer}");
    folder.run("generate out --allow-breaking");
    folder.correct(
        "resources: {disk: {upgrades: [{remove: [size]}], attributes: {size_gb: {was: size}}}}",
    );
    assert_eq!(
        folder.changes(""),
        ["compatible acme_disk.size_gb now keeps a value that was stored as `size`"]
    );
    folder.run("generate out");
    folder.run("generate out --check");
    assert_eq!(
        folder.model("out")["resources"]["disk"]["upgrades"],
        json!([{"restore": {"size": "integer"}, "rename": {"size": "size_gb"}}])
    );
}

#[test]
fn a_type_takes_over_a_retired_one_only_if_one_history_can_serve_both() {
    let late = |old: &str, new: &str| {
        let folder = Folder::with_crate(&disks(old));
        folder.write("out/spec/api.yaml", &disks(new).replace("disks", "volumes"));
        folder.run("generate out --allow-breaking");
        folder.correct("resources: {volume: {aliases: [disk], attributes: {gb: {was: size}}}}");
        folder
    };
    let folder = late("size: {type: integer}", "gb: {type: integer}");
    folder.run("generate out");
    folder.run("generate out --check");
    assert_eq!(
        folder.model("out")["resources"]["volume"]["upgrades"],
        json!([{"rename": {"size": "gb"}}])
    );
    let folder = late("gb: {type: integer}", "gb: {type: string}");
    assert_holds(
        &folder.exits(1, "generate out").stderr,
        "`volume` cannot read the state of the retired `disk`\nundo the `generate`",
    );
}

#[test]
fn a_stated_upgrade_that_drops_a_value_is_a_breaking_change() {
    let folder = Folder::with_crate(&disks(""));
    folder.correct("resources: {disk: {upgrades: [{remove: [name]}]}}");
    assert_eq!(
        folder.changes(""),
        ["breaking acme_disk.name loses its stored value in an upgrade"]
    );
    folder.correct("resources: {disk: {upgrades: [{}]}}");
    assert_eq!(
        folder.changes(""),
        ["compatible acme_disk has a new version of its stored state"]
    );
}

#[test]
fn a_constant_that_gains_a_second_value_stays_the_default() {
    let description = |values: &str| {
        let kind = format!("kind: {{type: string, enum: [{values}]}}");
        disks(&format!(
            "{kind}, boot: {{required: [kind], properties: {{{kind}, size: {{type: integer}}}}}}"
        ))
        .replace("{properties: {id", "{required: [kind], properties: {id")
    };
    let folder = Folder::with_crate(&description("ssd"));
    folder.write("out/spec/api.yaml", &description("hdd, ssd"));
    folder.run("generate out");
    folder.run("generate out --check");
    let attributes = &folder.model("out")["resources"]["disk"]["attributes"];
    for object in [attributes, &attributes["boot"]["attributes"]] {
        assert_eq!(object["kind"]["fallback"], "ssd");
    }
}

#[test]
fn a_secret_stays_hidden_under_a_name_that_does_not_give_it_away() {
    let folder = changed("password: {type: string}", "phrase: {type: string}");
    folder.edit("out/spec/api.yaml", "/disks", "/volumes");
    folder.correct("resources: {volume: {was: disk, attributes: {phrase: {was: password}}}}");
    let phrase = &folder.model("out")["resources"]["volume"]["attributes"]["phrase"];
    assert_eq!(phrase["sensitive"], true);
}
