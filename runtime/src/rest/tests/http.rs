//! What goes into a request, and when it is sent.

use serde_json::json;

use super::{Scenario, widget};
use crate::Value;
use crate::rest::model::{Call, Grant, OAuth2, Setting, Style};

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

#[test]
fn a_custom_type_sends_and_gets_bytes() {
    let script = r"PUT /logo (content-type: image/png) (content-length: 2) a\xff -> 200 stored";
    let outcome = Scenario::new(widget(|_| {})).run(script, async |_, context| {
        let mut request = (context.client()?).request(&Call::put("/logo"), &Value::Null)?;
        request.set_bytes("image/png", *b"a\xff")?;
        assert_eq!(request.send(context).await?.bytes(), b"stored");
        Ok(())
    });
    outcome.succeeds();
}

#[test]
fn an_id_is_found_in_a_location_that_has_its_style() {
    let mut widget = widget(|_| {});
    widget.read = Call::get("/widgets/{id}").style("path.id", Style::Matrix);
    let script = r#"
        POST /widgets {} -> 201 (location: /widgets/;id=7)
        GET /widgets/;id=7 -> 200 {"id": "7"}"#;
    Scenario::new(widget).apply(json!({}), script).succeeds();
}
