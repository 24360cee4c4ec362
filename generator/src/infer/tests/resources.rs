//! Which operations make a resource, and what they send and return.

use insta::assert_snapshot;

use super::check;

#[test]
fn post_on_a_collection() {
    let description = "
        CRUD /shops/{shop}/widgets/{widget_id}: {create: {name!: string}, read: Widget}
        GET /shops/{shop}/widgets: {out: [Widget], query: {name: string}}
        DELETE /shops/{shop}: {}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn post_is_preferred_to_put() {
    let description = "
        POST /widgets: {in: Widget, out: Widget}
        PUT /widgets/{id}: {in: Widget, summary: Create or replace}
        GET /widgets/{id}: {out: Widget}
        DELETE /widgets/{id}: {}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn put_on_the_item() {
    let description = "
        PUT /buckets/{bucket_name}: {in: {size: integer}}
        GET /buckets/{bucket_name}: {out: {name: string, size: integer}}
        DELETE /buckets/{bucket_name}: {}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn post_on_the_item_with_an_undescribed_read() {
    let description = "
        POST /roles/{role}: {in: {ttl: string}}
        GET /roles/{role}: {status: 200}
        DELETE /roles/{role}: {}
        GET /roles/: {query: {list!: {$: {enum: ['true']}}}, out: {keys: [string]}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_put_that_only_updates_creates_nothing() {
    let description = "
        PUT /images/{id}: {in: {label: string}, summary: Update an image}
        GET /images/{id}: {out: {id: integer, label: string}}
        DELETE /images/{id}: {}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn created_at_one_path_and_read_at_another() {
    let description = "
        POST /orgs/{org}/repos: {in: {name!: string}, out: Repo}
        GET /repos/{owner}/{repo}: {out: Repo}
        PATCH /repos/{owner}/{repo}: {in: {name: string}}
        DELETE /repos/{owner}/{repo}: {}
        DELETE /orgs/{org}: {}
        Repo: {id: integer, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_post_that_attaches_is_no_create() {
    let description = "
        POST /rules/{rule}/teams: {in: {team_id!: integer}, out: Team}
        GET /teams/{id}: {out: Team}
        DELETE /teams/{id}: {}
        Team: {id: integer, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_post_that_answers_with_the_whole_list_is_no_create() {
    let description = "
        POST /rules: {in: {name: string}, out: [Widget]}
        GET /rules: {out: [Widget]}
        DELETE /rules/{id}: {}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn written_under_one_prefix_and_read_under_another() {
    let description = "
        POST /admin/users: {in: {username!: string}, out: User}
        DELETE /admin/users/{username}: {}
        GET /users/{username}: {out: User}
        User: {id: integer, login: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn readable_only_through_a_list_by_two_values() {
    let description = "
        POST /peers: {in: Peer}
        GET /peers: {out: [Peer]}
        DELETE /peers/{ip}/{host}: {}
        Peer: {ip: string, host: string, note: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn nothing_to_read_is_skipped() {
    let description = "
        POST /peers: {in: {ip: string}}
        DELETE /peers/{ip}: {}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn no_way_to_learn_the_key_is_skipped() {
    let description = "
        CRUD /widgets/{serial}: {read: {colour: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_upload_takes_a_file() {
    let description = "
        POST /files: {media: multipart/form-data, in: {file!: {$: {type: string, format: binary}}}, out: Widget}
        GET /files/{id}: {out: Widget}
        DELETE /files/{id}: {}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn singleton() {
    let description = "
        GET /settings: {out: {theme: string, seats: integer}}
        PUT /settings: {in: {theme: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_singleton_never_deletes_what_it_did_not_make() {
    let description = "
        GET /account: {out: {email: string}}
        PATCH /account: {in: {email: string}}
        DELETE /account: {}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_path_for_one_argument_is_no_second_resource() {
    let description = "
        CRUD /widgets/{id}: {read: {id: string, colour: string}}
        GET /widgets/{id}/colour: {out: {colour: string}}
        PUT /widgets/{id}/colour: {in: {colour: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn association() {
    let description = "
        PUT /teams/{id}/members/{username}: {}
        GET /teams/{id}/members: {out: [{id: integer, login: string}]}
        DELETE /teams/{id}/members/{username}: {}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn the_update_that_says_what_it_changes() {
    let description = "
        POST /zones: {in: Zone, out: Zone}
        GET /zones/{id}: {out: Zone}
        PATCH /zones/{id}: {in: Zone, summary: Edits records}
        PUT /zones/{id}: {in: Zone, description: 'The only fields that can be modified are: kind and owner. Others are ignored.'}
        DELETE /zones/{id}: {}
        Zone: {id: string, name: string, kind: string, owner: string, records: [{text: string}]}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn envelopes() {
    let description = "
        CRUD /widgets/{id}: {create: {widget: {name: string}, notify: boolean}, update: {widget: {name: string}}, read: {widget: Widget}}
        CRUD /gadgets/{id}: {create: {name: string}, update: {name: string}, read: {$: {allOf: [Reply, {result: Widget}]}}}
        Reply: {success: boolean, errors: [string], result: {$: {anyOf: [object, string]}}}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_field_called_data_is_no_envelope() {
    let description = "
        CRUD /notes/{id}: {create: {data: {text: string}}, read: {id: string, data: {text: string}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn json_api() {
    let description = "
        CRUD /keys/{key_id}: {create: {data: {type!: Kind, attributes: {name!: string}, relationships: Links}}, read: {data: Key}}
        Key: {id!: string, type!: Kind, attributes: {name: string}, relationships: Links}
        Kind: {$: {enum: [keys]}}
        Links: {owner: {data: {id!: string, type: {$: {enum: [users]}}}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn written_at_the_top_and_read_inside_spec() {
    let description = "
        POST /configs/create: {in: Spec, out: {Id: string}}
        GET /configs/{id}: {out: {ID: string, Version: {Index: integer}, Spec: Spec}}
        POST /configs/{id}/update: {in: Spec, query: {version!: integer}}
        DELETE /configs/{id}: {}
        Spec: {Name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_collection_whose_path_ends_in_a_parameter() {
    let description = "
        CRUD /rows/{table}/{id}: {read: Row}
        GET /rows/{table}: {out: {data: [Row]}}
        PATCH /rows/{table}: {in: Row, summary: Update many}
        DELETE /rows/{table}: {summary: Delete many}
        Row: {id: string, text: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn appending_and_bulk_writes_are_no_singletons() {
    let description = "
        GET /blocks/{id}/children: {out: {children: [string]}}
        PATCH /blocks/{id}/children: {in: {children: [string]}, summary: Append children}
        CRUD /option/{name}: {read: {name: string, value: string}}
        GET /option: {status: 200}
        PUT /option: {in: {options: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn settings_whose_update_is_not_described() {
    let description = "
        GET /settings: {out: {colour: string}}
        PATCH /settings: {in: {}}
    ";
    assert_snapshot!(check(description));
}
