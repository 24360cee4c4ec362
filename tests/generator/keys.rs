//! Every key of the model, held to `diff`. The keys come from the JSON Schema, so a new one is
//! tested as soon as it is declared.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use tfgen_generator::config::{self, Config};
use tfgen_generator::document::child;
use tfgen_generator::lock::{self, Diff, Lock};
use tfgen_generator::source::Source;
use tfgen_runtime::rest::model::Model;

use crate::support::{EVERYTHING, parse};

/// They steer reading, or other commands, and are no part of the model.
const DIRECTIVES: [&str; 4] = ["from", "was", "inherit", "source"];
const OTHER_RECORDS: [&str; 3] = ["file", "description", "test"];

/// Where a tree uses each key, by `record.key`.
type Uses = BTreeMap<String, Vec<String>>;

fn find_uses(root: &Json, schema: &Json, json: &Json, pointer: &str, uses: &mut Uses) {
    if let Some(record) = schema["$ref"].as_str().and_then(|it| it.rsplit('/').next()) {
        for (key, inner) in json.as_object().into_iter().flatten() {
            let at = child(pointer, key);
            let schema = &root["$defs"][record]["properties"][key];
            find_uses(root, schema, inner, &at, uses);
            uses.entry(format!("{record}.{key}")).or_default().push(at);
        }
    }
    for option in schema["anyOf"].as_array().into_iter().flatten() {
        find_uses(root, option, json, pointer, uses);
    }
    for (key, inner) in json.as_object().into_iter().flatten() {
        let at = child(pointer, key);
        find_uses(root, &schema["additionalProperties"], inner, &at, uses);
    }
    for (index, inner) in json.as_array().into_iter().flatten().enumerate() {
        let at = format!("{pointer}/{index}");
        find_uses(root, &schema["items"], inner, &at, uses);
    }
}

fn load(tree: &Json) -> Option<Model> {
    config::from_tree(Source::new("api.yaml", Vec::new()), tree.clone()).ok()
}

fn diff(old: &Json, new: &Json) -> Option<Diff> {
    diff_of_inferred(old, new, new)
}

/// What `new` has beyond `stated` counts as inferred.
fn diff_of_inferred(old: &Json, new: &Json, stated: &Json) -> Option<Diff> {
    let address = |model: &Model| format!("example.com/tests/{}", model.provider.name);
    let (locked, mut model) = (load(old)?, load(new)?);
    let lock = Lock {
        address: address(&locked),
        model: locked,
        renamed: None,
        names: BTreeMap::new(),
        inputs: BTreeMap::new(),
        files: BTreeMap::new(),
    };
    let config = Config::new(Source::new("api.yaml", Vec::new()), stated.clone()).ok()?;
    let address = address(&model);
    lock::evolve(&lock, &mut model, &address, &config, &Default::default()).ok()
}

/// The tree without the key at `pointer`, or where that is required, with another value for it.
fn changed(tree: &Json, pointer: &str) -> Option<Json> {
    let (parent, key) = pointer.rsplit_once('/')?;
    let mut without = tree.clone();
    let old = without.pointer_mut(parent)?.as_object_mut()?.remove(key)?;
    let others = [
        json!(format!("{}x", old.as_str().unwrap_or_default())),
        json!("GET /other"),
        json!("bool"),
        json!({"field": "other"}),
        json!("after"),
    ];
    let with = others.map(|other| {
        let mut tree = without.clone();
        tree.pointer_mut(parent).unwrap()[key] = other;
        tree
    });
    let mut candidates = [without].into_iter().chain(with);
    candidates.find(|it| it != tree && load(it).is_some())
}

/// The fixture is also compiled, and printed and read again, so each key is held to those too.
#[test]
fn diff_notices_every_key_but_prose_and_second_looks() {
    let (schema, tree, mut uses) = (config::json_schema(), parse(EVERYTHING), Uses::new());
    find_uses(&schema, &schema, &tree, "", &mut uses);
    let mut unnoticed = BTreeSet::new();
    for (record, definition) in schema["$defs"].as_object().unwrap() {
        for key in definition["properties"].as_object().unwrap().keys() {
            let is_directive = DIRECTIVES.contains(&&**key) && record != "poll";
            if is_directive || OTHER_RECORDS.contains(&&**record) {
                continue;
            }
            let name = format!("{record}.{key}");
            let Some(pointers) = uses.get(&name) else {
                panic!("tests/fixtures/everything.yaml must use `{name}`");
            };
            let mut variants = pointers.iter().filter_map(|it| changed(&tree, it));
            if !variants.any(|other| diff(&other, &tree).is_some_and(|it| !it.changes.is_empty())) {
                unnoticed.insert(name);
            }
        }
    }
    unnoticed.retain(|it| {
        !it.ends_with(".description")
            && !it.ends_with(".subcategory")
            && !it.starts_with("upgrade.")
            && !it.starts_with("takeover.")
    });
    // No two styles of paging take the same keys, so the style cannot change alone.
    let expected = [
        "attribute.example",
        "attribute.format",
        "attribute.references",
        "attribute.replace_note",
        "call.ancestors",
        "call.first_page_known",
        "paging.style",
        "provider.credentials",
        "resource.takeover",
    ];
    assert_eq!(unnoticed, expected.map(String::from).into());
}

#[test]
fn a_key_is_breaking_where_a_user_may_have_to_edit() {
    const TYPE: &str = "/resources/type";
    // What setting each calls for, and then unsetting it.
    #[rustfmt::skip]
    let cases = [
        ("/provider", "/settings/region/fallback", "patch", "major"),
        ("/provider", "/api_keys/api_key/prefix", "patch", "patch"),
        ("/provider", "/environment", "minor", "major"),
        ("/provider", "/omitted_settings", "major", "minor"),
        (TYPE, "/aliases", "minor", "major"),
        (TYPE, "/attributes/machine/aliases", "minor", "major"),
        (TYPE, "/attributes/tier/fallback", "patch", "major"),
        (TYPE, "/attributes/legacy/ignored", "patch", "major"),
        (TYPE, "/adopt", "patch", "major"),
        (TYPE, "/create", "patch", "major"),
        (TYPE, "/create/constants", "patch", "patch"),
        (TYPE, "/create/poll/status/failed", "patch", "patch"),
        (TYPE, "/attributes/colour/default", "patch", "patch"),
        (TYPE, "/attributes/tenant/setting", "patch", "major"),
        (TYPE, "/attributes/target/attributes/group/variant", "major", "major"),
        // The lock keeps a name that the file has dropped.
        (TYPE, "/former_names", "minor", "none"),
    ];
    let with = parse(EVERYTHING);
    for (owner, key, to_set, to_unset) in cases {
        let without = changed(&with, &format!("{owner}{key}")).unwrap();
        let bumps = [diff(&without, &with), diff(&with, &without)].map(|it| it.unwrap().bump());
        assert_eq!(bumps, [to_set, to_unset], "{key}");
    }
}

#[test]
fn a_change_names_its_key_once() {
    #[rustfmt::skip]
    let cases = [
        ("failed: [failed]", "failed: [lost]", "resource `odd-one_type` changes `create.poll.status.failed` from `[\"failed\"]` to `[\"lost\"]`"),
        ("GET /jobs/{job}", "GET /tasks/{job}", "resource `odd-one_type` changes `create.poll.call.path` from `/jobs/{job}` to `/tasks/{job}`"),
        ("      gone: [403]\n", "      gone: [403]\n      params: {id: tenant}\n", "resource `odd-one_type` changes `read.path` from `/tenants/{tenant}/types/{id}` to `/tenants/{tenant}/types/{tenant}`"),
        ("DELETE /tenants", "POST /v2/tenants", "resource `odd-one_type` now calls `POST /v2/tenants/{tenant}/types/{id}` to delete"),
        ("        ordered: true\n", "", "resource `odd-one_type`: `rules` no longer sets `ordered`"),
        ("    close: DELETE /auth/token/{id}\n", "", "ephemeral resource `odd-one_token` no longer sets `close`"),
        ("fallback: eu", "fallback: us", "provider `odd-one`: `region` changes `fallback` from `eu` to `us`"),
        // What sends the same requests is no change.
        ("tenant_id", "owner", ""),
        ("      seed: {", "      seed: {field: seed, ", ""),
        // Nor is a reference that follows an attribute's new name.
        ("expires_in", "lifetime", "ephemeral resource `odd-one_token`: `lifetime` was called `expires_in`"),
    ];
    for (old, new, expected) in cases {
        assert!(EVERYTHING.contains(old), "{old}");
        let text = EVERYTHING.replace(old, new);
        let text = text.replace("lifetime: {", "lifetime: {field: expires_in, ");
        let changes = diff(&parse(EVERYTHING), &parse(&text)).unwrap().changes;
        let sentences: Vec<_> = changes.iter().map(|it| it.sentence()).collect();
        assert_eq!(sentences.join("\n"), expected);
    }
}

#[test]
fn inferred_roles_are_no_change_to_a_lock_that_has_none() {
    let none = parse(&EVERYTHING.replace(", role: id", ""));
    let one = parse(EVERYTHING);
    let two = parse(&EVERYTHING.replace("volatile: true", "volatile: true, role: revision"));
    let count = |old, new, stated| diff_of_inferred(old, new, stated).unwrap().changes.len();
    assert_eq!(count(&none, &two, &none), 0);
    assert_eq!(count(&none, &two, &one), 1);
    assert_eq!(count(&one, &two, &none), 1);
}
