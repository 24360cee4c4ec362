//! Rules that keep a configured value whole on its way to the server and back.

use super::{assert_marks, check, line};

#[test]
fn a_write_only_reference_is_read_from_its_object() {
    let snapshot = check(
        "
        CRUD /agents/{id}: {read: Agent}
        Agent:
          id: string
          team_id: {$: {type: integer, writeOnly: true}}
          team: {id: integer, $: {readOnly: true}}
          tag_ids: {$: {type: array, items: {type: integer}, writeOnly: true}}
          tags: {$: {type: array, readOnly: true, items: {properties: {id: {type: integer}}}}}
          seed: {$: {type: string, writeOnly: true}}
          seed_id: {$: {type: string, readOnly: true}}
        ",
    );
    assert_eq!(line(&snapshot, "team_id"), "integer read_field=/team/id");
    assert_marks(&snapshot, "read_field=/tags/*/id", "tag_ids", "");
    assert_marks(&snapshot, "unreturned write_only", "seed", "tag_ids");
}

#[test]
fn prose_fixes_an_object_only_where_it_speaks_of_all_of_it() {
    let snapshot = check(
        "
        CRUD /grants/{id}: {read: Grant}
        Grant:
          id: string
          role: {title: string, $: {description: The role. This field is immutable.}}
          zones: {$: {type: array, items: {type: string}, description: The zones cannot be changed after creation.}}
          labels: {$: {additionalProperties: {type: string}, description: Cannot be updated.}}
          tags: {$: {type: array, items: {type: string}, description: Tags are immutable.}}
          disk: {size: integer, $: {description: Immutable. The disk to boot from.}}
          rules: {$: {type: array, items: {type: string}, description: Their ids are immutable.}}
          owner: {login: string, $: {description: The owner's login cannot be changed.}}
          image: Image
          spec: {job: Job}
        Image: {tag: string, $: {description: An image. It cannot be changed.}}
        Job: {args: {$: {type: array, items: {type: string}, description: Cannot be updated.}}}
        ",
    );
    let others = "rules owner image spec.job.args";
    assert_marks(&snapshot, "replace", "role zones labels tags disk", others);
}

#[test]
fn a_put_repeats_what_cannot_change_but_not_as_a_rename() {
    let description = "
        POST /disks: {in: Disk, out: Disk}
        GET /disks/{name}: {out: Disk}
        PUT /disks/{name}: {in: Disk, out: Disk}
        DELETE /disks/{name}: {}
        Disk: {name!: Fixed, zone: Fixed, size: integer, source: {kind: Fixed, note: string}}
        Fixed: {$: {type: string, description: It cannot be changed.}}
    ";
    let (fixed, others) = ("zone source.kind", "name size");
    assert_marks(&check(description), "update_field", fixed, others);
    let patched = check(&description.replace("PUT", "PATCH"));
    assert_marks(&patched, "update_field", "", fixed);
}

#[test]
fn a_quoted_default_counts() {
    let snapshot = check(
        "
        CRUD /users/{id}: {read: User}
        User:
          id: string
          active: {$: {type: boolean, default: 'true'}}
          days: {$: {type: integer, default: '30'}}
          limit: {$: {type: integer, default: none}}
        ",
    );
    assert_eq!(line(&snapshot, "active"), "bool default");
    assert_eq!(line(&snapshot, "days"), "integer default=30");
    assert_eq!(line(&snapshot, "limit"), "integer");
}

#[test]
fn disjoint_enums_in_an_all_of_mean_either() {
    let snapshot = check(
        "
        CRUD /groups/{id}: {read: Group}
        Group:
          id: string
          kind!: {$: {allOf: [{$: {enum: [a, b]}}, {$: {enum: [c]}}]}}
          size!: {$: {allOf: [{$: {enum: [s, m, l]}}, {$: {enum: [s, m]}}]}}
        ",
    );
    assert_marks(&snapshot, "values=[a, b, c]", "kind", "");
    assert_marks(&snapshot, "values=[s, m]", "size", "");
}

#[test]
fn an_argument_with_unique_items_keeps_its_order() {
    let snapshot = check(
        "
        CRUD /pools/{id}: {read: Pool}
        Pool:
          id: string
          hosts: {$: {type: array, items: {type: string}, uniqueItems: true}}
          flags: {$: {type: array, items: {type: string}, x-acme-list-type: set}}
          seen: {$: {type: array, items: {type: string}, uniqueItems: true, readOnly: true}}
        ",
    );
    assert_eq!(line(&snapshot, "hosts"), "list(string) distinct");
    assert_marks(&snapshot, "set(string)", "flags seen", "");
}

#[test]
fn an_object_that_allows_more_keys_takes_them() {
    let snapshot = check(
        "
        CRUD /things/{id}: {read: Thing}
        Thing:
          id: string
          options: {mode: string, $: {additionalProperties: {type: string}}}
          mixed: {size: integer, $: {additionalProperties: {type: string}}}
          login: {password: string, $: {additionalProperties: true}}
          seen: {at: string, $: {additionalProperties: true, readOnly: true}}
        ",
    );
    let options = "map(string) description=Its keys include `mode`.";
    assert_eq!(line(&snapshot, "options"), options);
    assert_marks(&snapshot, "any ", "mixed login", "");
    assert_marks(&snapshot, "sensitive write_only", "login", "mixed");
    assert_eq!(line(&snapshot, "seen"), "object computed");
}

#[test]
fn more_keys_on_every_object_are_only_a_habit() {
    let snapshot = check(
        "
        CRUD /things/{id}: {read: Thing}
        Thing: {id: string, a: &open {x: string, $: &more {additionalProperties: true}}, b: *open, c: *open, $: *more}
        ",
    );
    assert_eq!(line(&snapshot, "a"), "object");
}

#[test]
fn the_servers_housekeeping_is_bookkeeping() {
    let snapshot = check(
        "
        CRUD /apps/{id}: {read: App}
        App:
          id: string
          writers: {$: {type: string, description: 'For internal housekeeping, and users should not need to set it.'}}
          window: {$: {type: string, description: When housekeeping runs.}}
        ",
    );
    assert_marks(&snapshot, "bookkeeping", "writers", "window");
}

#[test]
fn a_public_operation_at_another_origin_gets_no_credentials() {
    let snapshot = check(
        "
        servers: [{url: 'https://api.example.com'}]
        GET /status: {out: {up: boolean}, security: [], servers: [{url: 'https://status.example.com'}]}
        GET /uploads: {out: {up: boolean}, servers: [{url: 'https://uploads.example.com'}]}
        GET /version: {out: {up: boolean}, security: []}
        ",
    );
    assert_marks(&snapshot, "anonymous", "read", "");
    assert_eq!(snapshot.matches("anonymous").count(), 1, "{snapshot}");
}
