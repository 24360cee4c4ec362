//! What the engine needs to know: paging, waiting, encodings, concurrency and credentials.

use insta::assert_snapshot;

use super::check;

#[test]
fn paging() {
    let description = "
        GET /pages: {query: {page: integer, per_page: {$: {type: integer, maximum: 50}}, q: string}, out: [Widget]}
        GET /zeros: {query: {'page[number]': {$: {type: integer, default: 0}}}, out: {data: [Widget]}}
        GET /offsets: {query: {offset: integer, limit: integer}, out: {offsets: [Widget], total: integer}}
        GET /skips: {query: {offset!: integer, limit: integer}, out: [Widget]}
        GET /cursors: {query: {pageToken: string}, out: {items: [Widget], nextPageToken: string}}
        GET /afters: {query: {starting_after: string, limit: integer}, out: {data: [Widget], has_more: boolean}}
        GET /links: {out: {value: [Widget], nextLink: string}}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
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
    assert_snapshot!(check(description));
}

#[test]
fn a_status_to_wait_on() {
    let description = "
        CRUD /disks/{id}: {create: &new {name: string}, update: *new, read: {id: string, status: {$: {enum: [creating, ready, failed, deleted]}}}}
        CRUD /invites/{id}: {create: *new, update: *new, read: {id: string, status: {$: {enum: [pending, active]}}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_status_that_says_the_object_was_there() {
    let description = "
        CRUD /widgets/{id}: {read: Widget}
        CRUD /gadgets/{id}: {read: Widget}
        POST /widgets: {in: Widget, responses: {'200': {description: Already exists}, '201': {description: Created}}}
        POST /gadgets: {in: Widget, responses: {'200': {description: OK}, '201': {description: Created}}}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn data_beside_one_other_object_is_an_envelope() {
    let description = "
        PUT /groups/{id}: {in: Group, out: Group}
        GET /groups/{id}: {out: Group}
        PATCH /groups/{id}: {in: {data: object, permissions: {read: [string]}}}
        DELETE /groups/{id}: {}
        Group: {data: {members: [string]}, permissions: {read: [string]}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_serial_that_counts_is_the_servers() {
    let description = "
        CRUD /zones/{id}: {read: Zone}
        CRUD /devices/{id}: {read: Device}
        Zone: {id: string, name: string, edited_serial: integer}
        Device: {id: string, serial: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_operation_whose_states_are_not_listed() {
    let description = "
        CRUD /servers/{id}: {read: {id: string, name: string}}
        POST /servers/{id}/restart: {status: 202, out: {job_id: string}}
        POST /servers/{id}/stop: {out: {job_id: string}}
        GET /jobs/{id}: {out: {id: string, state: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_token_that_is_renewed_and_revoked_by_its_id() {
    let description = "
        POST /tokens: {out: {id: string, token: string, expires_in: integer}}
        POST /tokens/{id}/renew: {out: {expires_in: integer}}
        POST /tokens/{id}/revoke: {}
    ";
    assert_snapshot!(check(description));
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
    assert_snapshot!(check(description));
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
    assert_snapshot!(check(description));
}

#[test]
fn servers_and_tenants() {
    let description = "
        servers: [{url: 'https://{region}.acme.example/v1/', variables: {region: {default: eu}}}]
        CRUD /accounts/{account_id}/widgets/{id}: {read: Widget}
        GET /files: {out: [Widget], servers: [{url: /storage}]}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_parent_that_can_be_deleted_is_no_tenant_whatever_its_parameter_is_called() {
    let description = "
        CRUD /teams/{id}: {read: Widget}
        CRUD /teams/{team_id}/notes/{id}: {read: Widget}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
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
    assert_snapshot!(check(description));
}

#[test]
fn a_default_that_is_a_blank_to_fill_in_makes_no_setting() {
    let description = "
        GET /apps/{app}/logs: {out: [string], path: {app!: {$: {type: string, default: '{{app}}'}}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_operation_that_timed_out_has_failed() {
    let description = "
        POST /widgets: {in: Widget, out: Task, status: 202}
        GET /widgets/{id}: {out: Widget}
        DELETE /widgets/{id}: {}
        GET /tasks/{id}: {out: Task}
        Task: {id: string, status: {$: {type: string, enum: [running, done, timed_out, TimedOut, user_aborted]}}}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_status_under_other_words() {
    let description = "
        CRUD /builds/{id}: {create: &new {name: string}, update: *new, read: {id: string, status: {$: {enum: [NotStarted, Running, Succeeded, Failed]}}}}
        CRUD /pods/{id}: {create: *new, update: *new, read: {id: string, phase: {$: {enum: [Pending, Running, Succeeded, Failed, Unknown]}}}}
        CRUD /domains/{id}: {create: *new, update: *new, read: {id: string, state: {$: {enum: [pending, verified, verification_failed]}}}}
        CRUD /payments/{id}: {create: *new, update: *new, read: {id: string, status: {$: {enum: [pending, succeeded, failed]}}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_create_that_may_land_on_an_object() {
    let description = "
        CRUD /rules/{id}: {read: Thing}
        CRUD /people/{id}: {read: Thing}
        CRUD /tags/{id}: {read: Thing}
        CRUD /entities/{id}: {read: Thing}
        POST /rules: {in: Thing, out: Thing, summary: Create or update a rule}
        POST /people: {in: Thing, out: Thing, description: 'Adds a person. If the email exists, that person is returned.'}
        POST /tags: {in: Thing, out: Thing, description: 'Adds a tag. If the name exists, an error is returned.'}
        CRUD /records/{id}: {read: Thing}
        CRUD /items/{id}: {read: Thing}
        POST /records: {in: Thing, out: Thing, description: An existing record with the same name and email is overwritten.}
        POST /items: {in: Thing, out: Thing, description: 'No existing item is replaced. If the Idempotency-Key was already used, the same item is returned.'}
        POST /entities: {in: Thing, responses: {'200': {description: OK}}}
        GET /entities/by-name/{name}: {out: Thing}
        Thing: {id: {$: {type: string, readOnly: true}}, name: string, email: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn what_can_be_read_above_an_object() {
    let description = "
        CRUD /orgs/{org}/shelves/{shelf}/books/{id}: {read: {id: string, title: string}}
        GET /orgs/{org}/shelves/{id}: {out: {id: string}}
        GET /orgs/{org}/shelves: {out: [string], query: {room!: string}}
        GET /orgs/: {out: [string]}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_get_that_does_something_is_an_action() {
    let description = "
        GET /services/{id}/stop: {out: &receipt {message: string}}
        GET /services/{id}/restart: {out: {id: string, name: string}}
        GET /services/{id}/kick: {out: *receipt, summary: Restarts the service}
        GET /deploy/{tag}: {out: {deployments: integer}, summary: Deploy by tag}
        GET /services/{id}/scale: {out: {replicas: integer}}
        GET /services/{id}/lock: {out: *receipt, summary: Get the lock}
        GET /services/{id}/sync-status: {out: *receipt, summary: Sync status}
        GET /services/{id}/deploy-key: {out: {key: string}, summary: Deploy key of a service}
        GET /services/{id}/force-stop: {out: [string]}
        GET /services/{id}/control: {out: *receipt, query: {do!: {$: {type: string, enum: [start, stop]}}}}
        GET /ping: {out: *receipt, summary: Ping the server}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn the_first_page_by_its_limits_or_its_text() {
    let description = "
        GET /ants: {out: [string], query: {page: {$: {type: integer, minimum: 0}}}}
        GET /bees: {out: [string], query: {page: {$: {type: integer, description: 'The page, starting from 0.'}}}}
        GET /cats: {out: [string], query: {page: {$: {type: integer, minimum: 0, default: 1}}}}
        GET /dogs: {out: [string], query: {page: integer}}
    ";
    assert_snapshot!(check(description));
}
