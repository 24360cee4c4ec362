//! Data sources, ephemeral resources and actions.

use insta::assert_snapshot;

use super::check;

#[test]
fn listing_by_post() {
    let description = "
        POST /widgets/search: {in: {text!: string, cursor: string}, out: {results: [Widget], next_cursor: string}}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_object_with_a_list_in_it_is_not_a_list() {
    let description = "
        GET /health: {out: {version: string, uptime: integer, checks: [string]}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_token_with_renew_and_revoke() {
    let description = "
        POST /tokens: {in: {scope: string}, out: {token: string, expires_in: integer}}
        POST /tokens/renew: {in: {token!: string}, out: {expires_in: integer}}
        POST /tokens/revoke: {}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_login_with_an_undescribed_answer() {
    let description = "
        POST /login/{username}: {in: {password: string}, status: 200}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_oauth2_token_url() {
    let description = "
        servers: [{url: 'https://acme.example/api'}]
        security: {OAuth: {type: oauth2, flows: {clientCredentials: {tokenUrl: 'https://acme.example/oauth/token'}}}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn verbs_are_actions() {
    let description = "
        CRUD /servers/{server_id}: {read: Widget}
        POST /servers/{server_id}/actions/reboot: {in: {hard: boolean}}
        POST /servers/{server_id}:snooze: {}
        POST /servers/{server_id}/rotate-token: {out: {token: string}}
        POST /servers/{server_id}/validate: {out: {valid: boolean}}
        Widget: {id: string, name: string}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn a_verb_that_answers_with_a_token_does_not_run_on_every_plan() {
    let description = "
        POST /users/{id}/activate: {out: {activation_token: string}}
        POST /users/{id}/reactivate: {out: {activation_token: string}}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn closing_uses_the_name_that_an_output_was_given() {
    let description = "
        POST /sessions: {out: {token: string, connection: string}}
        DELETE /sessions/{connection}: {}
    ";
    assert_snapshot!(check(description));
}

#[test]
fn an_undescribed_login_does_not_ask_again_for_a_parameter() {
    let description = "
        POST /login/{username}: {requestBody: {required: true, content: {application/json: {schema: {type: object}}}}, out: {token: string}}
    ";
    assert_snapshot!(check(description));
}
