//! What each call must send, and what a read cannot show.

use insta::assert_snapshot;

use super::check;

#[test]
fn a_secret_that_a_patch_requires_is_always_sent() {
    let description = "
        CRUD /accounts/{id}: {create: &new {name: string, api_key!: string}, update: *new, read: {id: string, name: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_delete_that_requires_a_body_has_one() {
    let description = "
        PUT /bans/{user}: {in: {reason: string}}
        GET /bans/{user}: {out: {reason: string}}
        DELETE /bans/{user}: {requestBody: {required: true, content: {application/json: {schema: {type: object}}}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn what_the_only_list_requires_is_part_of_the_identity() {
    let description = "
        POST /secrets: {query: {receiver!: string}, in: {value: string}, out: {id: string}}
        GET /secrets: {query: {receiver!: string}, out: [{id: string}]}
        DELETE /secrets/{id}: {}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_value_that_no_read_can_show_is_unreturned() {
    let description = "
        PUT /members/{user}: {in: {role: string}}
        GET /members/{user}: {}
        DELETE /members/{user}: {}
        CRUD /tasks/{id}: {create: &new {fields: {$: {additionalProperties: {type: string}}}}, update: *new, read: {id: string, fields: [{id: string}]}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn the_objects_own_id_is_no_echo_of_an_argument() {
    let description = "
        CRUD /sounds/{sound_id}: {create: {sound!: string, name: string}, update: {name: string}, read: {sound_id: string, name: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_delete_whose_optional_body_cannot_be_filled_is_still_polled() {
    let description = "
        POST /disks: {in: {size: integer}, out: {id: string, size: integer}}
        GET /disks/{id}: {out: {id: string, size: integer}}
        DELETE /disks/{id}: {in: {reason!: string}, status: 202, out: Job}
        GET /jobs/{id}: {out: Job}
        Job: {id: string, done: boolean}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_delete_sends_the_objects_value_rather_than_a_default() {
    let description = "
        POST /disks: {in: {zone!: string}, out: {id: string, zone: string}}
        GET /disks/{id}: {out: {id: string, zone: string}}
        DELETE /disks/{id}: {in: {zone!: {$: {type: string, default: west}}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn the_object_may_turn_a_deletes_switch_off_but_not_on() {
    let description = "
        POST /snaps: {in: &snap {id: string, force: boolean, deep: boolean, wipe: boolean}, out: *snap}
        GET /snaps/{id}: {out: *snap}
        DELETE /snaps/{id}:
          in:
            force!: boolean
            deep!: {$: {type: boolean, default: false}}
            wipe!: {$: {type: boolean, default: true}}
    ";
    assert_snapshot!(check(description));
}
