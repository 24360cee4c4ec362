//! The credentials, scopes and server of each call.

use super::check;

#[test]
fn each_call_has_its_own_credentials_scopes_and_server() {
    let description = "
        servers: [{url: 'https://api.example.com/v1'}]
        security:
          oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: 'https://login.example.com/{tenant}/token?p=1'}}}
          admin: {type: apiKey, in: header, name: X-Admin, description: Sending it in the query is deprecated.}
          forgotten: {type: apiKey, in: header, name: X-App-Id}
        GET /account: {out: {up: boolean}, security: [{oauth: [account.read]}]}
        GET /audit: {out: {up: boolean}, security: [{admin: []}]}
        GET /either: {out: {up: boolean}, security: [{admin: []}, {oauth: []}]}
        GET /version: {out: {up: boolean}, security: []}
        GET /v1/twice: {out: {up: boolean}}
        GET /quota:
          out: {up: boolean}
          security: [{admin: []}]
          servers: [{url: 'https://files.{zone}.example.com/v2', variables: {zone: {default: eu}}}]
        GET /regions: {out: [{name: string}], security: []}
        GET /signed: {out: {up: boolean}, security: [{unknown: []}], servers: [{url: 'https://api.example.org'}]}
        GET /site: {out: {up: boolean}, cookie: {site!: string, JSESSIONID!: string}}
        TRACE /unused: {servers: [{url: 'https://{never}.example.net'}]}
        ";
    insta::assert_snapshot!(check(description));
}
