//! What addresses a resource.

use insta::assert_snapshot;

use super::check;

#[test]
fn keys_by_other_names() {
    let description = "
        CRUD /teams/{team_slug}: {create: {name!: string}, read: {id: integer, slug: string, name: string}}
        CRUD /apps/{app_id}: {create: {name: string}, read: {uid: string, name: string}}
        CRUD /issues/{index}: {create: {title: string}, read: {id: integer, number: integer, title: string}}
        CRUD /guards/{name}: {read: {rule_name: string}}
        CRUD /orgs/{org}: {create: {username!: string}, read: {id: integer, name: string, username: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_key_inside_metadata() {
    let description = "
        CRUD /things/{name}: {read: {metadata: {name: string, labels: {$: {additionalProperties: {type: string}}}}, spec: {size: integer}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_update_that_wants_the_key_again() {
    let description = "
        CRUD /pools/{pool_name}: {create: {name!: string, slots: integer}, update: {pool: string, slots: integer}, read: {name: string, slots: integer}}
        CRUD /links/{link_id}: {read: {link_id!: string, host: string}}
        CRUD /labels/{name}: {create: {name!: string}, update: {new_name: string}, read: {name: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn required_query_and_header_parameters() {
    let description = "
        POST /disks: {query: {zone!: string}, header: {X-Version!: {$: {enum: ['2']}}}, in: {name: string}, out: Widget}
        GET /disks/{id}: {query: {zone!: string}, out: Widget}
        DELETE /disks/{id}: {query: {zone!: string}, header: {X-Reason!: string}}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn suffixes_slashes_and_fragments() {
    let description = "
        POST /Queues.json#make: {media: application/x-www-form-urlencoded, in: {FriendlyName: string}, out: Queue}
        GET /Queues/{Sid}.json: {out: Queue}
        DELETE /Queues/{Sid}.json: {}
        Queue: {sid: string, friendly_name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn create_returns_the_id_under_another_name() {
    let description = "
        POST /silences: {in: {note: string}, out: {silenceID: string}}
        GET /silence/{silenceID}: {out: {id: string, note: string}}
        DELETE /silence/{silenceID}: {}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_id_beside_the_payload() {
    let description = "
        CRUD /charts/{pk}: {create: &new {title: string}, update: *new, read: {id: integer, result: *new}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn one_path_with_two_names_for_its_parameter() {
    let description = "
        POST /books: {in: Book, out: Book}
        GET /books/{id}: {out: Book}
        DELETE /books/{id}: {}
        PATCH /books/{book.id}: {in: Book}
        Book: {id: string, title: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_id_in_the_path_of_an_object_that_has_none() {
    let description = "
        CRUD /tables/{id}: {read: {table: string, note: string}}
        CRUD /keys/{key_id}: {read: {kid: string, name: string}}
        CRUD /shells/{shell_id}: {read: {name: string, cwd: string}}
        CRUD /notes/{id}: {read: {owner_id: string, note: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_optional_header_that_names_the_version_described() {
    let description = "
        GET /me: {out: {id: string}, header: {Acme-Version: {$: {type: string, default: '2025-01'}}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_name_that_is_the_whole_path() {
    let description = "
        POST /v1/{parent=shelves/*}/books: {in: Book, out: Book, query: {bookId: string}}
        GET /v1/{name=shelves/*/books/*}: {out: Book}
        PATCH /v1/{book.name=shelves/*/books/*}: {in: Book, out: Book}
        DELETE /v1/{name=shelves/*/books/*}: {}
        CRUD /v1/notes/{note}: {read: {name: {$: {type: string, description: 'As in notes/*'}}}}
        Book: {name: string, title: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_key_in_the_query() {
    let description = "
        POST /widget: {in: {title: string}, out: Widget}
        GET /widget: {out: Widget, query: {id!: string}}
        PUT /widget: {in: {title: string}, query: {id!: string}}
        DELETE /widget: {query: {id!: string}}
        Widget: {id: string, title: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn paths_that_repeat_their_methods() {
    let description = "
        POST /widget/create: {in: {title: string}, out: Widget}
        GET /widget/get/:id: {out: Widget}
        PUT /widget/{id}/update: {in: {title: string}}
        DELETE /widget/delete/{id}: {}
        Widget: {id: string, title: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_optional_id_that_is_only_written_addresses_nothing() {
    let description = "
        CRUD /comments/{comment_id}: {create: {text!: string, comment_id: string}, read: {id: string, text: string}}
    ";
    assert_snapshot!(check(description));
}
