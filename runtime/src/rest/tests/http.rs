//! What goes into a request, and when it is sent.

use serde_json::json;

use super::{Scenario, widget};
use crate::rest::model::{Call, Grant, OAuth2, Setting};

#[test]
fn a_setting_in_always_is_sent_unless_an_attribute_has_its_name() {
    let create = Call::post("/widgets").always(&["team", "/owner/id=team", "name"]);
    let mut it = Scenario::new(widget(|_| {}).create(create)).provider(
        |it| {
            it.setting("team", Setting::new(""))
                .setting("name", Setting::new(""))
        },
        json!({"team": "blue", "name": "the provider's"}),
    );
    let script = r#"
        POST /widgets {"team": "blue", "owner": {"id": "blue"}} -> 201 {"id": "1"}
        GET /widgets/1 -> 200 {"id": "1"}"#;
    it.apply(json!({}), script).succeeds();
}

#[test]
fn a_token_that_expires_during_a_throttled_call_is_fetched_again() {
    let mut it = Scenario::new(widget(|_| {})).provider(
        |it| it.oauth2(OAuth2::new(Grant::ClientCredentials, "/token")),
        json!({"client_id": "me"}),
    );
    let script = r#"
        POST /token client_id=me&grant_type=client_credentials -> 200 {"access_token": "one", "expires_in": 60}
        POST /widgets (authorization: Bearer one) {} -> 429 (retry-after: Tue, 01 Jan 2030 00:05:00 GMT)
        POST /token client_id=me&grant_type=client_credentials -> 200 {"access_token": "two"}
        POST /widgets (authorization: Bearer two) {} -> 201 {"id": "1"}
        GET /widgets/1 (authorization: Bearer two) -> 200 {"id": "1"}"#;
    assert_eq!(it.apply(json!({}), script).succeeds().took.as_secs(), 300);
}
