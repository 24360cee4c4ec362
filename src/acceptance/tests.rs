//! What `tfgen test` makes up and compares, without a client.

use serde_json::json;
use tfgen_generator::catalog::Resources;

use super::compare::{arrived, differences};
use super::prepare::CaseBuilder;
use super::supplied::reference;
use crate::mock::tests::resolve;

#[test]
fn a_synonym_has_arrived_and_is_no_difference() {
    let resolved = resolve(
        "CRUD /teams/{id}: {read: {id: string, rights: [string]}}",
        "resources: {team: {attributes: {rights: {synonyms: {write: edit}}}}}",
    );
    let resources = Resources::new(&resolved.model);
    let root = &resources.by_name["team"].root;
    let written = json!({"rights": ["read", "write"]});
    for (right, is_same) in [("edit", true), ("admin", false)] {
        let shown = json!({"rights": ["read", right]});
        let rights = root.child("rights").unwrap().shape();
        assert_eq!(
            arrived(rights, &written["rights"], &shown["rights"]),
            is_same
        );
        assert_eq!(differences(root, &shown, &written).is_empty(), is_same);
    }
}

#[test]
fn a_case_stays_in_one_mode_and_has_what_that_requires() {
    let resolved = resolve(
        "CRUD /records/{id}: {read: {id: string, type!: {$: {enum: [a, mx]}}, ttl: integer, weight: integer, proxied: boolean}}",
        "resources: {record: {attributes: {type: {selects_mode: true}, proxied: {modes: [a]}, \
         weight: {modes: [mx], required_in: [mx]}}}}\n\
         tests: {record: {create: {type: mx}}}",
    );
    let resources = Resources::new(&resolved.model);
    let mut builder = CaseBuilder::new(&resolved, &resources, false);
    let case = builder
        .case(&resources.by_name["record"], true)
        .ok()
        .unwrap();
    assert!(case.create.contains_key("weight") && !case.create.contains_key("proxied"));
    assert!(case.unset.is_empty());
}

#[test]
fn a_map_gets_the_keys_that_its_schema_requires() {
    let resolved = resolve(
        "CRUD /rules/{id}: {read: {id: string, tags!: {kind!: string, $: {additionalProperties: {type: string}}}}}",
        "",
    );
    let resources = Resources::new(&resolved.model);
    let mut builder = CaseBuilder::new(&resolved, &resources, false);
    let case = builder.case(&resources.by_name["rule"], true).ok().unwrap();
    assert!(case.create["tags"]["kind"].is_string());
}

#[test]
fn a_case_leaves_the_servers_bookkeeping_alone() {
    let resolved = resolve(
        "CRUD /notes/{id}: {read: {id: string, weight: integer, pinned: boolean}}",
        "resources: {note: {attributes: {weight: {bookkeeping: true}}}}",
    );
    let resources = Resources::new(&resolved.model);
    let mut builder = CaseBuilder::new(&resolved, &resources, false);
    let case = builder.case(&resources.by_name["note"], true).ok().unwrap();
    assert_eq!(Vec::from_iter(case.update.keys()), ["pinned"]);
}

#[test]
fn an_argument_that_refers_to_a_resource_gets_an_object_of_the_tests_own() {
    let resolved = resolve(
        "
        CRUD /networks/{id}: {read: {id: string, name: string}}
        CRUD /servers/{id}: {read: {id: string, network_id!: string, uplink!: string}}",
        "resources: {server: {attributes: {uplink: {references: network.name}}}}",
    );
    let resources = Resources::new(&resolved.model);
    let mut builder = CaseBuilder::new(&resolved, &resources, false);
    let case = builder
        .case(&resources.by_name["server"], true)
        .ok()
        .unwrap();
    assert_eq!(case.create["network_id"], reference("network", "id"));
    assert_eq!(case.create["uplink"], reference("network", "name"));
}

#[test]
fn a_number_refers_to_the_id_of_an_object_that_has_a_slug() {
    let resolved = resolve(
        "
        CRUD /teams/{slug}: {read: {id: {$: {type: integer, readOnly: true}}, slug!: string}}
        CRUD /plans/{id}: {read: {id: string, team!: integer}}",
        "",
    );
    let resources = Resources::new(&resolved.model);
    let mut builder = CaseBuilder::new(&resolved, &resources, true);
    let case = builder.case(&resources.by_name["plan"], true).ok().unwrap();
    assert_eq!(case.create["team"], reference("team", "id"));
}

#[test]
fn a_live_api_gets_no_optional_value_of_unknown_form() {
    for (fields, expected) in [
        ("", None),
        (", spec: {mode: string, size: integer}", Some("/spec/size")),
        (
            ", locked: boolean, meta: {alias_name: string, tags: [string]}",
            Some("/meta/tags"),
        ),
    ] {
        let read = format!("{{id: string, apiVersion: string, finalizers: [string]{fields}}}");
        let resolved = resolve(&format!("CRUD /crates/{{id}}: {{read: {read}}}"), "");
        let resources = Resources::new(&resolved.model);
        let mut builder = CaseBuilder::new(&resolved, &resources, true);
        let case = builder
            .case(&resources.by_name["crate"], true)
            .ok()
            .unwrap();
        assert_eq!(
            case.update.len(),
            expected.iter().count(),
            "{:?}",
            case.update
        );
        assert!(
            expected.is_none_or(|it| json!(case.update).pointer(it).is_some()),
            "{:?}",
            case.update
        );
    }
}
