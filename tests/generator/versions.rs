//! A crate over its releases: git's tags, retired types, and the user's files under `spec/`.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::{Folder, assert_holds, collections, things};

const NAME: &str = "name: {type: string}";

fn tag(folder: &Folder, name: &str) {
    let identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"];
    let commit = [
        "commit",
        "--quiet",
        "--allow-empty",
        "--no-gpg-sign",
        "--message=.",
    ];
    for words in [
        &["init", "--quiet"][..],
        &["add", "tfgen.lock", "Cargo.toml"],
        &commit,
        &["tag", name],
    ] {
        let mut git = Command::new("git");
        assert!(
            git.args(identity)
                .args(words)
                .current_dir(folder.path("out"))
                .status()
                .unwrap()
                .success()
        );
    }
}

fn take_in(folder: &Folder, description: &str) {
    folder.write("next.yaml", description);
    folder.run("generate out --spec next.yaml --allow-breaking");
}

#[test]
fn diff_since_a_release_outlasts_generate_and_follows_renames() {
    let folder = Folder::with_crate(&things("size: {type: integer}"));
    tag(&folder, "v1.2.0");
    folder.correct(
        "exclude: data_sources.*\nresources: {thing: {attributes: {size_gb: {was: size}}}}",
    );
    take_in(&folder, &things("size_gb: {type: integer}"));
    folder.correct("exclude: data_sources.*");
    assert_eq!(folder.changes(""), [""; 0]);
    let expected = [
        "breaking acme_thing.size_gb was called `size`",
        "compatible acme_thing.size_gb changes `field`",
        "breaking data.acme_thing is removed",
    ];
    assert_eq!(folder.changes("--since v1.2.0"), expected);
    assert_holds(
        &folder.exits(1, "diff out --since=--all").stderr,
        "git finds no revision `--all`",
    );
}

#[test]
fn a_release_needs_a_version_that_is_large_enough() {
    let added = things("size: {type: integer}, name: {type: string}");
    #[rustfmt::skip]
    let cases = [
        ("1.2.0", &added, "1.2.0", Some("1.3.0")),
        ("1.2.0", &added, "1.2.9", Some("1.3.0")),
        ("1.2.0", &added, "1.3.0-rc.1", None),
        ("1.2.0", &things(NAME), "1.9.0", Some("2.0.0")),
        ("1.2.0", &things("size: {type: integer}"), "1.2.0", None),
        ("0.4.0", &things(NAME), "0.4.1", Some("0.5.0")),
        ("0.4.0", &things(NAME), "0.5.0", None),
    ];
    for (last, description, version, least) in cases {
        let folder = Folder::with_crate(&things("size: {type: integer}"));
        tag(&folder, &format!("v{last}"));
        take_in(&folder, description);
        folder.edit("out/Cargo.toml", "0.1.0", version);
        // A file in the place of `dist/` stops whatever passes, before any build.
        folder.write("out/dist", "");
        let stderr = folder.exits(1, "release out --target linux_amd64").stderr;
        assert_eq!(
            stderr.contains("too small"),
            least.is_some(),
            "{version}: {stderr}"
        );
        assert!(
            least.is_none_or(|it| stderr.contains(&format!("to {it} or more"))),
            "{stderr}"
        );
    }
}

#[test]
fn diff_says_what_is_sent_now() {
    let folder = Folder::with_crate(&things("public: {type: boolean, default: false}"));
    let force = "delete: {parameters: [{name: force, in: query, required: true, schema: {enum: ['true']}}], ";
    folder.edit("out/spec/api.yaml", "delete: {", force);
    folder.edit("out/spec/api.yaml", "default: false", "default: true");
    let expected = [
        "compatible acme_thing.public changes `default` from `false` to `true`",
        "compatible acme_thing now sets `delete.query` to `{\"force\":\"true\"}`",
    ];
    assert_eq!(folder.changes(""), expected);
}

#[test]
fn a_removed_resource_is_retired_and_no_stranger_takes_its_name() {
    let folder = Folder::with_crate(&collections(&[("/zones", NAME), ("/rules", NAME)]));
    take_in(&folder, &collections(&[("/zones", NAME)]));
    assert!(!folder.path("out/docs/resources/rule.md").exists());
    take_in(
        &folder,
        &collections(&[
            ("/zones", NAME),
            ("/zones/{zone}/rules", NAME),
            ("/rule", NAME),
        ]),
    );
    assert_eq!(folder.names("out", "retired"), ["rule"]);
    folder.run("generate out --check");
    folder.run("generate out --drop-retired acme_rule");
    folder.run("generate out --check");
    assert!(!folder.path("out/src/generated/retired").exists());
}

#[test]
fn an_attribute_that_returns_is_no_longer_dropped_from_old_state() {
    let rules = |name: &str, inside: &str| {
        things(&format!(
            "{name}: {{type: array, items: {{properties: {{{inside}}}}}}}"
        ))
    };
    let whole = "port: {type: integer}, note: {type: string}";
    let folder = Folder::with_crate(&rules("rules", whole));
    take_in(&folder, &rules("rules", "note: {type: string}"));
    folder.correct("resources: {thing: {attributes: {laws: {was: rules}}}}");
    take_in(&folder, &rules("laws", "note: {type: string}"));
    take_in(&folder, &rules("laws", whole));
    let upgrades = json!([{"restore": {"rules.*.port": "integer"}}, {"rename": {"rules": "laws"}}]);
    assert_eq!(
        folder.model("out")["resources"]["thing"]["upgrades"],
        upgrades
    );
}

#[test]
fn a_new_description_takes_no_edit_file_or_overlay_with_it() {
    let overlay = "overlay: 1.0.0\ninfo: {title: t, version: '1'}\nactions: [{target: $.info, update: {version: '2'}}]\n";
    let refers = |file: &str| things(&format!("colour: {{$ref: '{file}#/Colour'}}"));
    let cases = [
        ("api.yaml", things(NAME)),
        ("common.yaml", refers("common.yaml")),
        ("overlays/fix.yaml", refers("overlays/fix.yaml")),
    ];
    for (file, next) in cases {
        let folder = Folder::with(&[
            ("api.yaml", &things("size: {type: integer}")),
            ("fix.yaml", overlay),
        ]);
        folder.run("new api.yaml --overlay fix.yaml --out out");
        let path = format!("out/spec/{file}");
        if !file.contains('/') {
            folder.write(
                &path,
                &(fs::read_to_string(folder.path(&path)).unwrap_or_default() + "# Mine\n"),
            );
        }
        folder.write(&format!("v2/{file}"), "Colour: {type: string}");
        folder.write("v2/api.yaml", &next);
        let before = folder.files("out");
        assert_holds(
            &folder
                .exits(1, "generate out --spec v2/api.yaml --allow-breaking")
                .stderr,
            &format!("  spec/{file}"),
        );
        assert!(folder.files("out") == before);
    }
}

#[test]
fn an_update_that_was_cut_short_leaves_later_edits_alone() {
    let folder = Folder::with_crate(&things(NAME));
    // A folder in a file's place stops the update after it has become final.
    let (next, blocked) = (
        collections(&[("/things", NAME)]),
        "out/docs/data-sources/things.md",
    );
    folder.write("next.yaml", &next);
    let root = folder.path("out");
    let updater = tfgen_generator::disk::Updater::open(&root).unwrap();
    let write = [
        (&blocked[4..], "page"),
        ("spec/api.yaml", &next),
        ("src/new.txt", "new"),
    ];
    let update = tfgen_generator::disk::Update {
        write: write.map(|(path, text)| (path.into(), text.into())).into(),
        remove: Vec::new(),
    };
    folder.write(&format!("{blocked}/in-the-way"), "");
    assert!(updater.apply(&update).is_err());
    drop(updater);

    fs::remove_dir_all(folder.path(blocked)).unwrap();
    let edited = things(NAME) + "# Corrected since\n";
    folder.write("out/spec/api.yaml", &edited);
    folder.run("generate out");
    assert_eq!(folder.read("out/spec/api.yaml"), edited);
    assert_eq!(folder.read("out/src/new.txt"), "new");
}

#[test]
fn a_tag_that_was_too_small_excuses_no_later_one() {
    let folder = Folder::with_crate(&things("size: {type: integer}"));
    tag(&folder, "v1.0.0");
    take_in(&folder, &things(NAME));
    tag(&folder, "v1.0.1");
    folder.edit("out/Cargo.toml", "0.1.0", "1.0.2");
    folder.write("out/dist", "");
    assert_holds(
        &folder.exits(1, "release out --target linux_amd64").stderr,
        "too small for what has changed since v1.0.0",
    );
}

#[test]
fn an_example_of_ones_own_that_has_lost_its_type_is_pointed_out() {
    let folder = Folder::with_crate(&things(NAME));
    folder.write("out/examples/resources/acme_thing/resource.tf", "# mine\n");
    folder.correct("resources: {item: {from: thing, aliases: [thing]}}");
    assert_holds(
        &folder.run("generate out").stderr,
        "no page shows `examples/resources/acme_thing/resource.tf`",
    );
}
