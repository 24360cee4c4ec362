//! What the engine needs to know: paging, waiting, encodings, concurrency and credentials.

use super::check;

#[test]
fn paging() {
    let description = "
        GET /pages: {query: {page: integer, per_page: {$: {type: integer, maximum: 50}}, q: string}, out: [Widget]}
        GET /zeros: {query: {'page[number]': {$: {type: integer, default: 0}}}, out: {data: [Widget]}}
        GET /offsets: {query: {offset: integer, limit: integer}, out: {offsets: [Widget], total: integer}}
        GET /cursors: {query: {pageToken: string}, out: {items: [Widget], nextPageToken: string}}
        GET /afters: {query: {starting_after: string, limit: integer}, out: {data: [Widget], has_more: boolean}}
        GET /links: {out: {value: [Widget], nextLink: string}}
        Widget: {id: string, name: string}
    ";
    check(
        description,
        &[
            "data.pages.read.paging Page { parameter: page, first: 1 }",
            "data.pages.read.query {per_page: 50, q: {q}}",
            "data.zeros.read.paging Page { parameter: page[number], first: 0 }",
            "data.offsets.read.paging Offset { parameter: offset }",
            "data.cursors.read.paging Cursor { parameter: pageToken, next: /nextPageToken }",
            "data.afters.read.paging After { parameter: starting_after, key: /id }",
            "data.links.read.paging Link { next: /nextLink }",
        ],
    );
}

#[test]
fn an_operation_to_poll() {
    let description = "
        POST /disks: {in: {name: string}, out: Operation}
        GET /disks/{id}: {out: Widget}
        DELETE /disks/{id}: {out: Operation}
        GET /operations/{id}: {out: Operation}
        Operation: {id: string, state: {$: {enum: [pending, success, failure]}}, reference: {id: string}}
        Widget: {id: string, name: string}
    ";
    check(
        description,
        &[
            "disk.create.poll GET /operations/{id} {id: /id} until [success] id /reference/id",
            "disk.create.unwrap /reference",
            "disk.delete.poll GET /operations/{id}",
        ],
    );
}

#[test]
fn a_status_to_wait_on() {
    let description = "
        CRUD /disks/{id}: {create: &new {name: string}, update: *new, read: {id: string, status: {$: {enum: [creating, ready, failed, deleted]}}}}
        CRUD /invites/{id}: {create: *new, update: *new, read: {id: string, status: {$: {enum: [pending, active]}}}}
    ";
    check(
        description,
        &[
            "disk.wait Status { field: status, pending: [creating], ready: [], failed: [failed] }",
            "disk.read.gone_when {status: String(deleted)}",
            "not invite.wait",
        ],
    );
}

#[test]
fn etags_masks_and_idempotency_keys() {
    let description = "
        POST /widgets: {header: {Idempotency-Key!: string}, in: Widget, out: Widget}
        GET /widgets/{id}: {out: Widget}
        PATCH /widgets/{id}: {header: {If-Match!: string}, query: {updateMask: string}, media: application/merge-patch+json, in: object}
        DELETE /widgets/{id}: {}
        Widget: {id: string, name: string}
    ";
    check(
        description,
        &[
            "widget.create.idempotency_header Idempotency-Key",
            "widget.update.if_match true",
            "widget.update.mask updateMask",
            "widget.update.encoding MergePatch",
            "widget.name: string;",
            "not widget.if_match",
        ],
    );
}

#[test]
fn json_patch_and_nested_forms() {
    let description = "
        POST /widgets: {media: application/x-www-form-urlencoded, in: {name: string, size: {cm: integer}}, out: Widget}
        GET /widgets/{id}: {out: Widget}
        PATCH /widgets/{id}: {media: application/json-patch+json, in: [{op: string, path: string}]}
        DELETE /widgets/{id}: {}
        Widget: {id: string, name: string}
    ";
    check(
        description,
        &[
            "widget.create.encoding DeepForm",
            "widget.update.encoding JsonPatch",
            "widget.name: string;",
        ],
    );
}

#[test]
fn servers_and_tenants() {
    let description = "
        servers: [{url: 'https://{region}.acme.example/v1/', variables: {region: {default: eu}}}]
        CRUD /accounts/{account_id}/widgets/{id}: {read: Widget}
        GET /files: {out: [Widget], servers: [{url: /storage}]}
        Widget: {id: string, name: string}
    ";
    check(
        description,
        &[
            "endpoint https://{region}.acme.example/v1",
            "setting region eu",
            "setting account_id None",
            "widget.account_id: string setting=account_id replace;",
            "data.files.read.server ../storage",
        ],
    );
}

#[test]
fn credentials() {
    let description = r#"
        security:
          Prefixed: {type: apiKey, in: header, name: Authorization, description: 'Prefix the key with "Token".'}
          apiKeyAuth: {type: apiKey, in: header, name: X-Api-Key}
          appKeyAuth: {type: apiKey, in: query, name: application_key}
          Old: {type: apiKey, in: query, name: key, description: This is deprecated.}
          Sudo: {type: apiKey, in: header, name: Sudo}
    "#;
    check(
        description,
        &[
            "key token Header Authorization: Token …",
            "key api_key Header X-Api-Key: …",
            "key app_key Query application_key: …",
            "not Query key",
            "not Sudo",
        ],
    );
}

#[test]
fn a_default_that_is_a_blank_to_fill_in_makes_no_setting() {
    let description = "
        GET /apps/{app}/logs: {out: [string], path: {app!: {$: {type: string, default: '{{app}}'}}}}
    ";
    check(
        description,
        &["data.app_logs.app: string required", "not setting"],
    );
}
