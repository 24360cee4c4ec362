//! Objects whose create, list or delete lies at a path that is not their own.

use super::{assert_marks, check, line};

/// The names of the resources in a snapshot.
fn resources(snapshot: &str) -> Vec<&str> {
    let headings = snapshot
        .lines()
        .filter_map(|it| it.strip_prefix("resource "));
    headings.filter_map(|it| it.split(' ').next()).collect()
}

#[test]
fn each_kind_that_has_a_create_is_a_resource_with_only_its_own_arguments() {
    let snapshot = check(
        "
        POST /databases/redis: {in: {name!: string, eviction: string}, out: &key {uuid: string}, status: 201}
        POST /databases/sql: {in: {name!: string, collation: string}, out: *key, status: 201}
        POST /databases/import: {in: {name!: string}, out: *key, status: 201}
        POST /databases/resolve: {in: {name!: string}, out: *key}
        GET /databases/{uuid}: {out: {uuid: string, name: string}}
        PATCH /databases/{uuid}: {in: {name: string, eviction: string, collation: string}}
        DELETE /databases/{uuid}: {}
        ",
    );
    assert_eq!(resources(&snapshot), ["database_redis", "database_sql"]);
    let (redis, _) = snapshot.split_once("resource database_sql").unwrap();
    assert!(
        redis.contains("eviction") && !redis.contains("collation"),
        "{redis}"
    );
    assert!(snapshot.contains("data source database "), "{snapshot}");
}

fn stores(kinds: [&str; 2], more: &str) -> String {
    let operations = kinds.map(|kind| {
        format!(
            "
            POST /stores/{kind}: {{in: Store}}
            GET /stores/{kind}/{{name}}: {{out: Store}}
            PUT /stores/{kind}/{{name}}: {{in: Store}}"
        )
    });
    check(&format!(
        "{}
            DELETE /stores/{{name}}: {{}}
            Store: {{name!: string, size: integer}}
            {more}",
        operations.concat()
    ))
}

#[test]
fn kinds_are_deleted_at_the_path_that_they_share() {
    let snapshot = stores(["disk", "bucket"], "");
    assert_eq!(snapshot.matches("delete: DELETE /stores/{name}").count(), 2);
}

#[test]
fn a_shared_delete_that_may_mean_another_object_is_not_used() {
    for snapshot in [
        stores(["groups", "roles"], ""),
        stores(["disk", "bucket"], "POST /stores: {in: {other: string}}"),
    ] {
        assert_eq!(resources(&snapshot).len(), 2, "{snapshot}");
        assert!(!snapshot.contains("delete: DELETE"), "{snapshot}");
    }
}

#[test]
fn a_fragment_makes_a_resource_with_its_own_operations() {
    let snapshot = check(
        "
        POST /plugins#Cache: {in: &cache {id: string, seconds: integer}, out: *cache}
        GET /plugins/{id}#Cache: {out: *cache}
        CRUD /plugins/{id}: {read: {id: string, config: object}}
        ",
    );
    assert_eq!(resources(&snapshot), ["plugin", "plugin_cache"]);
    let (plain, cache) = snapshot.split_once("resource plugin_cache").unwrap();
    assert_marks(plain, "#Cache", "", "create read");
    assert_marks(cache, "#Cache", "create read", "update delete");
}

#[test]
fn a_delete_may_take_the_key_in_its_body_or_query() {
    let delete = |operation: &str| {
        let snapshot = check(&format!(
            "
            POST /notes: {{in: {{text: string}}, out: &note {{id: string, text: string}}}}
            GET /notes/{{id}}: {{out: *note}}
            PATCH /notes/{{id}}: {{in: {{text: string}}}}
            {operation}
            "
        ));
        snapshot
            .contains("  delete: ")
            .then(|| line(&snapshot, "delete").to_owned())
    };
    #[rustfmt::skip]
    let cases = [
        ("DELETE /notes: {in: {note_id!: string}}", Some("{always: [/note_id=id], call: DELETE /notes}")),
        ("POST /notes/delete: {in: {ids!: [string]}}", Some("{always: [/ids/0=id], call: POST /notes/delete}")),
        ("DELETE /notes: {query: {id!: string}}", Some(r#"{call: DELETE /notes, query: {id: "{id}"}}"#)),
        // These may delete every note.
        ("DELETE /notes: {query: {id: string}}", None),
        ("DELETE /notes: {in: {folder_id!: string}}", None),
        ("DELETE /notes: {}", None),
    ];
    for (operation, expected) in cases {
        assert_eq!(delete(operation).as_deref(), expected, "{operation}");
    }
}

#[test]
fn a_post_that_filters_is_the_list_and_stays_a_data_source() {
    let snapshot = check(
        "
        CRUD /notes/{id}: {read: Note}
        POST /notes/filter: {in: {offset: integer}, out: [Note]}
        Note: {id: string, text: string}
        ",
    );
    assert_marks(&snapshot, "POST /notes/filter", "list", "");
    assert!(snapshot.contains("data source notes "), "{snapshot}");
}

#[test]
fn an_item_with_only_a_list_and_an_update_is_a_singleton_unless_it_is_created() {
    let accounts = "
        GET /accounts: {out: [{id: string, hours: integer}]}
        PUT /accounts/{id}: {in: {hours: integer}}
        ";
    assert_marks(&check(accounts), "GET /accounts", "read", "");
    let with_create = check(&format!(
        "{accounts}POST /accounts: {{in: {{hours: integer}}}}"
    ));
    assert_eq!(resources(&with_create), [""; 0]);
}

#[test]
fn a_get_that_describes_only_errors_still_reads() {
    let snapshot = check(
        "
        GET /mail: {status: 403}
        PUT /mail: {in: {host: string}}
        ",
    );
    assert_eq!(resources(&snapshot), ["mail"]);
}

#[test]
fn an_items_own_create_comes_before_a_neighbours() {
    let snapshot = check(
        "
        POST /bench: {in: {title: string}}
        PUT /benches/{name}: {in: {title: string}, summary: Create a named bench}
        GET /benches/{name}: {out: {name: string, title: string}}
        DELETE /benches/{name}: {}
        ",
    );
    assert_eq!(line(&snapshot, "create"), "PUT /benches/{name}");
}

#[test]
fn a_link_says_which_field_is_the_key() {
    for target in [
        "operationId: get",
        "operationRef: '#/paths/~1things~1%7Bthing%7D/get'",
    ] {
        let snapshot = check(&format!(
            "
            POST /things:
              in: {{title: string}}
              responses:
                '201':
                  content: {{application/json: {{schema: {{$ref: '#/components/schemas/Thing'}}}}}}
                  links: {{read: {{{target}, parameters: {{thing: '$response.body#/handle'}}}}}}
            GET /things/{{thing}}: {{out: Thing, operationId: get}}
            DELETE /things/{{thing}}: {{}}
            Thing: {{id: string, handle: string, title: string}}
            "
        ));
        assert_eq!(line(&snapshot, "identity"), "[handle]");
    }
}

#[test]
fn a_free_form_body_is_one_value_unless_its_answer_may_be_a_job() {
    let documents = |status: u16| {
        check(&format!(
            "
            POST /documents: {{out: object, status: {status}, requestBody: {{required: true, content: {{application/json: {{schema: {{type: object}}}}}}}}}}
            GET /documents/{{id}}: {{out: object}}
            DELETE /documents/{{id}}: {{}}
            "
        ))
    };
    assert_marks(&documents(201), "encoding: bare", "create read", "");
    assert_eq!(resources(&documents(202)), [""; 0]);
}

#[test]
fn raw_bytes_are_a_file() {
    let snapshot = check(
        "
        PUT /blobs/{name}: {media: image/png, in: {$: {type: string, format: binary}}}
        GET /blobs/{name}: {responses: {'200': {content: {image/png: {}}}}}
        DELETE /blobs/{name}: {}
        ",
    );
    assert_marks(&snapshot, "encoding: bytes", "create read update", "");
    assert_marks(&snapshot, " file", "content", "");
}

#[test]
fn a_post_under_the_collection_that_makes_something_else_is_no_kind() {
    let snapshot = check(
        "
        POST /users/robot: {in: {name!: string}, out: {id: string}, status: 201}
        POST /users/passcode: {in: {name!: string}, out: {id: string, code: string}, status: 201}
        POST /users/report: {in: {from!: string}, out: {id: string}, status: 201}
        GET /users/{id}: {out: {id: string, name: string}}
        DELETE /users/{id}: {}
        ",
    );
    assert_eq!(resources(&snapshot), [""; 0]);
}
