//! The lock is a promise: a description that changes no request breaks nobody.

use fastrand::Rng;
use serde_json::{Map, Value as Json, json};

use crate::support::{BOOKSHOP, Folder, assert_holds, collections, parse, things};

const ESTATE: &str = include_str!("../fixtures/estate.yaml");
const SERVERS: &str = include_str!("../fixtures/servers.yaml");
const SCHEMAS: &str = "#/components/schemas/";
const MUTATIONS: [fn(&mut Json, &mut Rng); 6] = [
    rename_schemas,
    rename_placeholders,
    reorder_keys,
    inline_references,
    add_variants,
    add_types,
];

/// Visits each mapping, the innermost first.
fn each_object(json: &mut Json, visit: &mut dyn FnMut(&mut Map<String, Json>)) {
    match json {
        Json::Array(all) => all.iter_mut().for_each(|it| each_object(it, visit)),
        Json::Object(map) => {
            map.values_mut().for_each(|it| each_object(it, visit));
            visit(map);
        }
        _ => {}
    }
}

fn replace(api: &mut Json, old: &str, new: &str) {
    *api = api.to_string().replace(old, new).parse().unwrap();
}

fn rename_schemas(api: &mut Json, rng: &mut Rng) {
    let all = api["components"]["schemas"].as_object().cloned();
    for (old, _) in all.iter().flatten() {
        let new = match rng.u8(..3) {
            0 => format!("{old}Dto"),
            1 => format!("Model{}", rng.u32(..)),
            _ => continue,
        };
        replace(
            api,
            &format!("{SCHEMAS}{old}\""),
            &format!("{SCHEMAS}{new}\""),
        );
        let schemas = api["components"]["schemas"].as_object_mut().unwrap();
        let schema = schemas.shift_remove(old).unwrap();
        schemas.insert(new, schema);
    }
}

fn rename_placeholders(api: &mut Json, rng: &mut Rng) {
    let paths = api["paths"].as_object().unwrap().keys();
    let mut names = Vec::from_iter(
        paths
            .flat_map(|it| tfgen_generator::text::template_names(it))
            .map(str::to_owned),
    );
    names.sort();
    names.dedup();
    for old in names {
        let new = match rng.u8(..3) {
            0 => format!("{old}_pk"),
            1 => format!("p{}", rng.u16(..)),
            _ => continue,
        };
        replace(api, &format!("{{{old}}}"), &format!("{{{new}}}"));
        each_object(api, &mut |it| {
            if it.get("in") == Some(&json!("path")) && it["name"] == old {
                it["name"] = new.as_str().into();
            }
        });
    }
}

fn reorder_keys(api: &mut Json, rng: &mut Rng) {
    each_object(api, &mut |map| {
        let mut entries = Vec::from_iter(std::mem::take(map));
        rng.shuffle(&mut entries);
        map.extend(entries);
    });
}

/// The variants of a discriminator stay, since its mapping names them.
fn inline_references(api: &mut Json, rng: &mut Rng) {
    let (schemas, text) = (api["components"]["schemas"].clone(), api.to_string());
    each_object(api, &mut |it| {
        let target = it
            .get("$ref")
            .and_then(|it| it.as_str()?.strip_prefix(SCHEMAS));
        let is_mapped = |name: &&str| {
            let named = format!("\"{SCHEMAS}{name}\"");
            text.matches(&named).count() > text.matches(&format!("\"$ref\":{named}")).count()
        };
        if let Some(name) = target.filter(|name| it.len() == 1 && !is_mapped(name) && rng.bool()) {
            *it = schemas[name].as_object().unwrap().clone();
        }
    });
}

fn add_variants(api: &mut Json, rng: &mut Rng) {
    let field = format!("extra{}", rng.u16(..));
    let title = ["Sms", "WebTargetV2", "Other"][rng.usize(..3)];
    let variant =
        json!({"title": title, "required": [field], "properties": {&field: {"type": "string"}}});
    let at = rng.usize(..3);
    each_object(api, &mut |it| {
        if let Some(Json::Array(all)) = it.get_mut("oneOf") {
            all.insert(at.min(all.len()), variant.clone());
        }
    });
}

/// Rivals for the names that are there, and enough paths to change which parameter leads.
fn add_types(api: &mut Json, rng: &mut Rng) {
    let version = rng.u16(..);
    let paths =
        ["records", "alerts", "books", "servers", "zones"].map(|it| format!("/area{version}/{it}"));
    let added = parse(&collections(
        &paths.each_ref().map(|it| (&**it, "name: {type: string}")),
    ));
    let mut all = added["paths"].as_object().unwrap().clone();
    all.extend(api["paths"].as_object().unwrap().clone());
    api["paths"] = all.into();
}

#[test]
fn no_mutation_that_leaves_the_requests_alone_is_breaking() {
    let asked = std::env::var("TFGEN_SEEDS").ok().map(|range| {
        let (first, end) = range.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    });
    for (text, seeds) in [(ESTATE, 0..30), (BOOKSHOP, 0..6), (SERVERS, 0..6)] {
        let folder = Folder::with_crate(text);
        for seed in asked.clone().unwrap_or(seeds) {
            let (mut api, rng) = (parse(text), &mut Rng::with_seed(seed));
            // Each alone, and then in any number.
            let alone = MUTATIONS.get(seed as usize).into_iter().copied();
            let mut chosen = Vec::from_iter(alone);
            if chosen.is_empty() {
                chosen.extend((0..4).map(|_| MUTATIONS[rng.usize(..MUTATIONS.len())]));
            }
            chosen.iter().for_each(|mutate| mutate(&mut api, rng));
            folder.write("next.json", &api.to_string());
            let mut changes = folder.changes("--spec next.json");
            changes.retain(|it| it.starts_with("breaking"));
            assert!(changes.is_empty(), "seed {seed}: {changes:#?}\n{api}");
        }
    }
}

#[test]
fn a_type_keeps_its_name_when_the_api_gains_a_create() {
    let whole = things("name: {type: string}");
    let without = Vec::from_iter(whole.lines().filter(|it| !it.starts_with("  /things:")));
    let folder = Folder::with_crate(&without.join("\n"));
    assert_eq!(folder.names("out", "resources"), ["thing_settings"]);
    folder.write("v2.yaml", &whole);
    folder.run("generate out --spec v2.yaml --allow-breaking");
    assert_eq!(folder.names("out", "resources"), ["thing_settings"]);
    assert_eq!(
        folder.model("out")["resources"]["thing_settings"]["create"],
        "POST /things"
    );
}

#[test]
fn a_placeholder_that_names_another_field_is_a_change() {
    let folder = Folder::with_crate(&things("slug: {type: string}"));
    folder.edit("out/spec/api.yaml", "{id}", "{slug}");
    assert_holds(&folder.changes("").join("\n"), "has the identity `slug`");
}

#[test]
fn paths_that_differ_only_in_their_placeholders_keep_their_own_types() {
    let [aws, gcp] = [
        ("/{aws_mount}/roles", "arn: {type: string}"),
        ("/{gcp_mount}/roles", "key: {type: string}"),
    ];
    let folder = Folder::with_crate(&collections(&[aws, gcp]));
    folder.write("v2.yaml", &collections(&[gcp, aws]));
    assert_eq!(folder.changes("--spec v2.yaml"), [""; 0]);
}

#[test]
fn new_fields_do_not_close_an_object_that_was_open() {
    let object = |name: &str, count: usize| {
        let fields = Vec::from_iter((0..count).map(|it| format!("f{it}: {{type: string}}")));
        format!(
            "{name}: {{readOnly: true, properties: {{{}}}}}",
            fields.join(", ")
        )
    };
    let (name, open, closed) = (
        "name: {type: string}",
        object("usage", 55),
        object("limits", 50),
    );
    let folder = Folder::with_crate(&things(&format!("{name}, {open}, {closed}")));
    folder.write(
        "v2.yaml",
        &things(&format!("{name}, {closed}, {}, {open}", object("more", 48))),
    );
    assert_eq!(
        folder.changes("--spec v2.yaml"),
        [
            "added acme_thing.more is new",
            "added data.acme_thing.more is new"
        ]
    );
}

#[test]
fn new_crates_get_better_names_and_old_ones_keep_theirs() {
    let size = "sizeGiB: {type: integer}, vCPUs: {type: integer}, maxIoTHubs: {type: integer}";
    let folder = Folder::with_crate(&collections(&[
        ("/acme_disks", size),
        ("/zones", "name: {type: string}"),
        ("/zones/{idOrName}/boards", "name: {type: string}"),
        ("/zones/{idOrName}/keys", "name: {type: string}"),
        ("/activities/feeds", "name: {type: string}"),
        ("/cws/rules", "name: {type: string}"),
    ]));
    let names = [
        "activity_feed",
        "cws_rule",
        "disk",
        "zone",
        "zone_board",
        "zone_key",
    ];
    assert_eq!(folder.names("out", "resources"), names);
    let attributes = |name: &str| {
        let model = folder.model("out");
        Vec::from_iter(
            model["resources"][name]["attributes"]
                .as_object()
                .unwrap()
                .keys()
                .cloned(),
        )
    };
    assert_eq!(
        attributes("disk"),
        ["id", "size_gib", "vcpus", "max_iot_hubs"]
    );
    assert_eq!(attributes("zone_board")[0], "zone_id_or_name");

    // As the released tfgen would have locked them, with corrections under those names.
    folder.correct("resources: {disk: {attributes: {vcpus: false}}}");
    folder.run("generate out --allow-breaking");
    folder.edit("out/tfgen.lock", "size_gib", "size_gi_b");
    folder.edit("out/tfgen.lock", "zone_id_or_name", "id_or_name");
    folder.edit("out/tfgen.lock", "renamed: {}\n", "");
    folder.correct("resources: {disk: {attributes: {size_gi_b: {maximum: 9}, v_cpus: false}}}");
    folder.run("generate out --accept acme_disk.size_gi_b");
    assert_eq!(attributes("disk"), ["id", "size_gi_b", "max_iot_hubs"]);
    assert_eq!(attributes("zone_board")[0], "id_or_name");
}

#[test]
fn a_rename_holds_while_tfgen_yaml_has_it() {
    let folder = Folder::with_crate(&things("hexRgb: {type: string}"));
    folder.correct("resources: {thing: {attributes: {colour: {from: hex_rgb}}}}");
    folder.run("generate out --allow-breaking");
    folder.run("generate out --check");
    folder.correct("");
    assert_eq!(
        folder.changes(""),
        ["breaking acme_thing.hex_rgb was called `colour`"]
    );
}
