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

/// The attributes that the first change sets, for an object with these arguments and outputs.
fn changed(arguments: &str, outputs: &str, operations: &[&str]) -> String {
    let operations = operations.join("\n").replace('~', "/things/{id}");
    let snapshot = check(&format!(
        "CRUD /things/{{id}}: {{create: {{note: string, {arguments}}}, update: {{note: string}}, read: {{id: string, note: string, {outputs}}}}}\n{operations}"
    ));
    let changes = snapshot.split_once("  changes: ").map_or("", |it| it.1);
    let attributes = changes.split_once("attributes: [").map_or("", |it| it.1);
    attributes.split(']').next().unwrap().to_owned()
}

#[test]
fn ordinary_spellings_are_found() {
    #[rustfmt::skip]
    let cases: [(&str, &[&str]); 11] = [
        ("owner: string", &["POST ~/transfer: {in: {new_owner!: string}}"]),
        ("plan: string", &["POST ~/switch-plan: {in: {plan!: string}}"]),
        ("plan: string", &["PUT ~/plan/{plan}: {}"]),
        ("size_gb: integer", &["PUT ~/resize: {in: {new_size!: integer}}"]),
        ("node_version: string", &["POST ~/upgrades: {in: {upgrade_version!: string}}"]),
        ("root_pass: string", &["POST ~/password: {in: {root_pass!: string}}"]),
        ("host_id: string", &["POST ~/attach/{host_id}: {}", "POST ~/detach: {}"]),
        ("tags: [string]", &["POST ~/tag: {in: {tags: [string]}}", "POST ~/untag: {in: {tags: [string]}}"]),
        ("active: boolean", &["POST ~/enable: {}", "POST ~/disable: {}"]),
        ("alerts: boolean", &["POST ~/alerts/on: {}", "POST ~/alerts/off: {}"]),
        ("public: boolean", &["POST ~/make-public: {}", "POST ~/make-private: {}"]),
    ];
    for (argument, operations) in cases {
        let (name, _) = argument.split_once(':').unwrap();
        assert_eq!(
            changed(argument, argument, operations),
            name,
            "{operations:?}"
        );
    }
}

#[test]
fn a_call_that_could_do_harm_is_tied_to_no_argument() {
    #[rustfmt::skip]
    let cases: [(&str, &[&str]); 12] = [
        ("os_id: integer", &["POST ~/change_os: {in: {os_id!: integer}}"]),
        ("layout: string", &["PUT ~/layout: {in: {layout!: string}, description: This wipes the disk.}"]),
        ("password: string", &["POST ~/reset-password: {in: {email!: string}}"]),
        ("plan: string", &["POST ~/resize/estimate: {in: {plan!: string}}"]),
        ("type: string", &["POST ~/migrate: {in: {region: string, type: {$: {type: string, enum: [warm, cold]}}}}"]),
        ("disk_size: integer", &["POST ~/add-disk: {in: {size!: integer}}"]),
        ("size: integer", &["POST ~/extend: {in: {size!: {$: {type: integer, description: How much to add}}}}"]),
        ("email: string", &["POST ~/email: {in: {email!: string}, summary: Mail the invoice}"]),
        ("name: string", &["POST ~/attach: {in: {name!: string}}", "POST ~/detach: {in: {name!: string}}"]),
        ("backups: boolean", &["POST ~/backups: {}", "DELETE ~/backups: {}"]),
        ("tags: [string]", &["POST ~/tags: {in: {name!: string}, summary: Create a tag}", "DELETE ~/tags/{tag}: {}"]),
        ("user_id: string", &["PUT ~/user: {in: {users_file!: string}}"]),
    ];
    for (argument, operations) in cases {
        assert_eq!(
            changed(argument, argument, operations),
            "",
            "{operations:?}"
        );
    }
}

#[test]
fn an_output_stays_one_where_the_call_is_about_something_else() {
    #[rustfmt::skip]
    let cases: [(&str, &[&str]); 3] = [
        ("password_date: string", &["POST ~/set_password: {in: {password!: string}}"]),
        ("avatar_url: string", &["PUT ~/avatar: {in: {image!: string}}"]),
        ("databases: [string]", &["POST ~/databases: {in: {name!: string}, summary: Create one}", "DELETE ~/databases/{name}: {}"]),
    ];
    for (output, operations) in cases {
        assert_eq!(changed("", output, operations), "", "{operations:?}");
    }
}

#[test]
fn a_switch_that_destroys_is_off_whatever_its_default() {
    let snapshot = servers(
        "POST /servers/{id}/resize: {in: {size!: string, wipe: {$: {type: boolean, default: true}}}}",
    );
    assert_marks(&snapshot, "constants: {wipe: false}", "changes", "");
}

#[test]
fn a_call_under_an_item_with_other_parameters_is_not_this_ones() {
    let snapshot = check(
        "
        PUT /auth/{ldap}/users/{name}: {in: &user {rules: [string]}}
        GET /auth/{ldap}/users/{name}: {out: *user}
        DELETE /auth/{ldap}/users/{name}: {}
        GET /auth/{local}/users/{name}: {out: *user}
        PUT /auth/{local}/users/{name}/rules: {in: *user}
        ",
    );
    assert!(!snapshot.contains("changes:"), "{snapshot}");
}
