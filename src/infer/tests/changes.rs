//! The calls beside the update that change arguments in place.

use insta::assert_snapshot;

use super::{assert_marks, check, line};

/// A server whose update takes only its note, with further operations.
fn servers(operations: &str) -> String {
    let operations = operations.replace("\n            ", "\n        ");
    check(&format!(
        "
        CRUD /servers/{{id}}: {{create: New, update: {{note: string}}, read: Server}}
        New: {{note: string, size: string, image: string, password: string, networks: [string], disk: {{gb: integer, kind: string}}}}
        Server: {{id: string, note: string, size: string, image: string, networks: [string], disk: {{gb: integer, kind: string}}, backups: boolean}}
        {operations}
        "
    ))
}

#[test]
fn setters_switches_and_members() {
    assert_snapshot!(servers(
        "POST /servers/{id}/actions/resize: {in: {size!: string, grow_disk!: boolean}}
        PUT /servers/{id}/password: {in: {old_password!: string, new_password!: string}}
        POST /servers/{id}/enable_backups: {}
        POST /servers/{id}/disable_backups: {}
        POST /servers/{id}/networks: {in: {network!: string}}
        DELETE /servers/{id}/networks/{network}: {}
        POST /servers/{id}/actions/rebuild: {in: {image!: string}}"
    ));
}

#[test]
fn each_variant_of_a_command_endpoint_is_a_call() {
    let snapshot = servers(
        "POST /servers/{id}/actions: {in: {$: {oneOf: [Resize, Rebuild]}}}
        Resize: {type!: {$: {type: string, enum: [resize]}}, size!: string}
        Rebuild: {type!: {$: {type: string, enum: [rebuild]}}, image!: string}",
    );
    assert_marks(&snapshot, "constants: {type: resize}", "changes", "");
    assert_marks(&snapshot, "replace", "image", "size");
}

#[test]
fn a_call_that_discards_data_is_never_chosen_and_the_plan_says_so() {
    for operation in [
        "POST /servers/{id}/reinstall: {in: {image!: string}}",
        "POST /servers/{id}/image: {in: {image!: string}, summary: Restore from an image}",
        "PUT /servers/{id}/image: {in: {image!: string}, description: All data will be lost.}",
    ] {
        let snapshot = servers(operation);
        assert_marks(&snapshot, " replace replace_note=", "image", "");
        assert_marks(&snapshot, "it discards data", "image", "");
    }
}

#[test]
fn a_call_that_makes_or_asks_something_else_changes_nothing() {
    for operation in [
        "POST /servers/{id}/clone: {in: {size!: string}}",
        "POST /servers/{id}/snapshots: {in: {size!: string}}",
        "POST /servers/{id}/verify_password: {in: {password!: string}}",
    ] {
        assert_marks(&servers(operation), "replace", "size password", "");
    }
}

#[test]
fn a_secret_is_rotated_by_the_call_that_takes_it() {
    let snapshot = servers("POST /servers/{id}/rotate_password: {in: {password!: string}}");
    assert_marks(&snapshot, "replace", "", "password");
}

#[test]
fn a_second_update_is_the_fallback_of_one_that_only_reuses_a_schema() {
    let snapshot = check(
        "
        POST /robots: {in: Robot, out: Robot}
        GET /robots/{id}: {out: Robot}
        PUT /robots/{id}: {in: Robot}
        PATCH /robots/{id}: {in: {secret: string}, summary: Refresh the secret}
        DELETE /robots/{id}: {}
        Robot: {id: string, note: string, secret: string}
        ",
    );
    assert_marks(&snapshot, "PATCH /robots/{id}", "changes", "update");
    assert_marks(&snapshot, "fallback: true", "changes", "");
}

#[test]
fn what_create_nests_the_update_may_take_flat() {
    let flat = |read: &str| {
        check(&format!(
            "CRUD /disks/{{id}}: {{create: {{spec: &spec {{gb: integer, zone: string}}}}, update: {{gb: integer}}, read: {read}}}"
        ))
    };
    let snapshot = flat("{id: string, spec: *spec}");
    assert_marks(&snapshot, "replace", "spec.zone", "spec spec.gb");
    let of_two_things = flat("{id: string, gb: integer, spec: *spec}");
    assert_marks(&of_two_things, "replace", "spec", "gb");
}

#[test]
fn a_create_that_can_be_told_to_upsert_is_a_whole_update() {
    let snapshot = check(
        "
        POST /fleets: {in: &fleet {name!: string, branch: string}, out: *fleet, query: {upsert: boolean}}
        GET /fleets/{name}: {out: *fleet}
        DELETE /fleets/{name}: {}
        ",
    );
    assert_marks(
        &snapshot,
        r#"partial: false, query: {upsert: "true"}"#,
        "update",
        "create",
    );
    assert_marks(&snapshot, "replace", "name", "branch");
}

#[test]
fn an_update_on_the_collection_names_its_object_by_a_key_that_cannot_change() {
    let variables = |key: &str| {
        check(&format!(
            "
            POST /variables: {{in: {{key!: string, value: string}}, out: {{uuid: string}}}}
            PATCH /variables: {{in: {{{key}: string, value: string}}}}
            GET /variables/{{uuid}}: {{out: {{uuid: string, key: string, value: string, a: string, b: string}}}}
            DELETE /variables/{{uuid}}: {{}}
            "
        ))
    };
    let snapshot = variables("key!");
    assert_eq!(
        line(&snapshot, "update"),
        "{always: [key], call: PATCH /variables}"
    );
    assert_marks(&snapshot, "replace", "key", "value");
    assert_marks(&variables("key"), "replace", "key value", "");
}

#[test]
fn an_element_that_says_what_to_do_with_it_is_marked_by_the_provider() {
    let snapshot = check(
        "
        POST /zones: {in: Zone, out: Zone}
        GET /zones/{id}: {out: Zone}
        PUT /zones/{id}: {in: {owner: string}}
        PATCH /zones/{id}/records: {in: {records: [Record]}}
        DELETE /zones/{id}: {}
        Zone: {id: string, owner: string, records: [Record]}
        Record: {host!: string, ttl: integer, op!: {$: {type: string, enum: [REPLACE, DELETE]}}}
        ",
    );
    assert_marks(&snapshot, "/records/0/op: DELETE", "changes", "");
    assert_marks(&snapshot, "constants={op: REPLACE}", "records", "");
    assert_marks(&snapshot, "required", "records.host", "records.op");
}
