//! Which credentials a call carries, and how tokens and sessions are got.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::model::{ApiKey, Call, Encoding, Grant, KeyPlace, Login, OAuth2, Provider};

const SHOWN: &str = r#"200 {"id": "1"}"#;

/// Creates a widget, and reads it with `read`.
fn creating(read: Call, provider: fn(Provider) -> Provider, settings: Json) -> Scenario {
    let mut widget = widget(|_| {});
    widget.create = Some(Call::post("/widgets").scopes(&["write"]));
    widget.read = read;
    Scenario::new(widget).provider(provider, settings)
}

fn read() -> Call {
    Call::get("/widgets/{id}")
}

fn with_oauth2(provider: Provider) -> Provider {
    provider.oauth2(OAuth2::new(Grant::ClientCredentials, "/token"))
}

fn asks(scope: &str, answer: &str) -> String {
    format!("POST /token client_id=me&grant_type=client_credentials{scope} -> {answer}")
}

fn grants(scope: &str, token: &str) -> String {
    asks(scope, &format!(r#"200 {{"access_token": "{token}"}}"#))
}

#[test]
fn a_call_carries_the_credentials_that_it_names_until_those_are_refused() {
    let key = |it: Provider| it.api_key("key", ApiKey::new(KeyPlace::Header, "x-key"));
    let settings = json!({"key": "k", "token": "t", "username": "u"});
    let mut it = creating(read().credentials(&["username"]), key, settings);
    let script = format!(
        "POST /widgets (authorization: Bearer t) (x-key: k) {{}} -> {SHOWN}
        GET /widgets/1 (authorization: Basic dTo=) (x-key: none) -> 401
        GET /widgets/1 (authorization: Bearer t) (x-key: k) -> {SHOWN}"
    );
    it.apply(json!({}), &script).succeeds();
}

#[test]
fn another_host_gets_only_the_credentials_that_its_call_names() {
    let mut it = creating(read(), |it| it, json!({"token": "t"}));
    let list = Call::get("/sizes").items("").credentials(&["username"]);
    let script = "GET /sizes (authorization: Bearer t) -> 200 []";
    assert_eq!(it.list(&list, script), Ok(json!([])));
    let script = "GET /sizes (authorization: none) -> 401";
    let refusal = it.list(&list.server("http://other.invalid"), script);
    assert!(refusal.unwrap_err().summary.contains("401"));
}

#[test]
fn a_public_call_gets_credentials_only_if_it_is_refused() {
    let mut it = Scenario::new(widget(|_| {})).provider(with_oauth2, json!({"client_id": "me"}));
    let list = Call::get("/sizes").items("").public();
    let script = "GET /sizes (authorization: none) -> 200 [1]";
    assert_eq!(it.list(&list, script), Ok(json!([1])));
    let script = format!(
        "GET /sizes -> 401\n{}\nGET /sizes (authorization: Bearer one) -> 200 [1]",
        grants("", "one")
    );
    assert_eq!(it.list(&list, &script), Ok(json!([1])));
}

#[test]
fn one_token_grows_to_have_the_scopes_of_every_call() {
    let mut it = creating(
        read().scopes(&["read"]),
        with_oauth2,
        json!({"client_id": "me"}),
    );
    let script = format!(
        "{}\nPOST /widgets (authorization: Bearer one) {{}} -> {SHOWN}
        {}\nGET /widgets/1 (authorization: Bearer two) -> {SHOWN}",
        grants("&scope=write", "one"),
        grants("&scope=read%20write", "two"),
    );
    it.apply(json!({}), &script).succeeds();
}

#[test]
fn scopes_that_are_refused_or_fall_short_give_way_to_the_issuers_own() {
    let mut it = creating(
        read().scopes(&["read"]),
        with_oauth2,
        json!({"client_id": "me"}),
    );
    let script = format!(
        "{}\n{}\nPOST /widgets (authorization: Bearer plain) {{}} -> {SHOWN}
        {}\nGET /widgets/1 (authorization: Bearer narrow) -> 403
        GET /widgets/1 (authorization: Bearer plain) -> {SHOWN}",
        asks("&scope=write", r#"400 {"error": "invalid_scope"}"#),
        grants("", "plain"),
        grants("&scope=read", "narrow"),
    );
    it.apply(json!({}), &script).succeeds();
}

#[test]
fn a_token_request_has_its_query_and_parameters_and_may_get_a_form() {
    let oauth2 = |it: Provider| {
        let url = "http://api.invalid/token?p=b2c";
        it.oauth2(OAuth2::new(Grant::ClientCredentials, url).parameter("assertion", "{token}"))
    };
    let settings = json!({
        "token": "a.jwt", "audience": "api", "scopes": "all", "token_parameters": {"resource": "r"},
    });
    let script = format!(
        "POST /token?p=b2c assertion=a.jwt&audience=api&grant_type=client_credentials&resource=r&scope=all -> 200 access_token=a%2Fb&expires_in=60
        POST /widgets (authorization: Bearer a/b) {{}} -> {SHOWN}
        GET /widgets/1 (authorization: Bearer a/b) -> {SHOWN}"
    );
    creating(read(), oauth2, settings)
        .apply(json!({}), &script)
        .succeeds();
}

#[test]
fn a_session_token_is_fetched_again_when_it_ends() {
    let login = |it: Provider| {
        let call = Call::post("/session").always(&["user=username", "password"]);
        let send = ApiKey::new(KeyPlace::Header, "x-session");
        it.login(
            Login::new(call)
                .token("/data/id")
                .expires("ttl")
                .send(send)
                .expired(&[419]),
        )
    };
    let opens = |id| {
        format!(
            r#"POST /session (authorization: none) {{"user": "u", "password": "p"}} -> 200 {{"data": {{"id": "{id}"}}, "ttl": 60}}"#
        )
    };
    let script = format!(
        "{}\nPOST /widgets (x-session: one) {{}} -> 419
        {}\nPOST /widgets (x-session: two) (authorization: none) {{}} -> 201 (delay: 58) {{\"id\": \"1\"}}
        {}\nGET /widgets/1 (x-session: three) -> {SHOWN}",
        opens("one"),
        opens("two"),
        opens("three")
    );
    let mut it = creating(read(), login, json!({"username": "u", "password": "p"}));
    it.apply(json!({}), &script).succeeds();

    let mut it = it.provider(|it| it, json!({"token": "given"}));
    it.refresh(&format!("GET /widgets/1 (x-session: given) -> {SHOWN}"))
        .succeeds();
}

#[test]
fn a_session_in_cookies_ends_with_a_redirect_and_is_kept_out_of_errors() {
    let opens = |id| {
        format!(
            "POST /login (authorization: Basic dTo=) -> 302 (location: /) (set-cookie: sid={id}; Path=/)"
        )
    };
    let script = format!(
        "{}\nPOST /widgets (cookie: sid=first-session) {{}} -> 302 (location: /login)
        {}\nPOST /widgets (cookie: sid=second-session) (authorization: none) {{}} -> 400 no second-session",
        opens("first-session"),
        opens("second-session")
    );
    let mut it = creating(read(), with_form_login, json!({"username": "u"}));
    let error = it
        .apply(json!({}), &script)
        .reports("POST /widgets failed with 400 Bad Request");
    assert!(!error.detail.contains("second-session"), "{}", error.detail);

    let outcome = it.apply(json!({}), "POST /login -> 200 <html>Wrong password</html>");
    outcome.reports("Could not sign in: POST /login gave no cookie");
}

#[test]
fn a_404_to_narrow_credentials_is_not_believed_until_all_have_been_tried() {
    let key = |it: Provider| it.api_key("key", ApiKey::new(KeyPlace::Header, "x-key"));
    let it = creating(
        read().credentials(&["key"]),
        key,
        json!({"key": "k", "token": "t"}),
    );
    let mut it = it.created(json!({}), json!({"id": "1"}));
    let hidden = "* GET /widgets/1 (authorization: none) -> 404\n* GET /widgets/1 (authorization: Bearer t) ->";
    it.refresh(&format!("{hidden} {SHOWN}")).succeeds();
    assert_eq!(it.state(), json!({"id": "1"}));
    it.refresh(&format!("{hidden} 403")).succeeds();
    assert_eq!(it.state(), Json::Null);
}

fn with_form_login(provider: Provider) -> Provider {
    provider.login(Login::new(Call::post("/login").encoding(Encoding::Empty)))
}

#[test]
fn a_create_that_is_sent_to_its_result_is_not_taken_for_a_sessions_end() {
    let script = format!(
        "POST /login -> 204 (set-cookie: sid=1)
        POST /widgets {{}} -> 303 (location: /oauth/widgets/1)
        GET /oauth/widgets/1 -> {SHOWN}
        GET /widgets/1 -> {SHOWN}"
    );
    let mut it = creating(read(), with_form_login, json!({"username": "u"}));
    it.apply(json!({}), &script).succeeds();
}

#[test]
fn a_wrong_password_that_gets_a_cookie_is_not_tried_for_long() {
    let mut it = creating(read(), with_form_login, json!({"username": "u"}));
    let script = "POST /login -> 302 (location: /login?error) (set-cookie: sid=1)";
    let outcome = it.apply(json!({}), script);
    outcome.reports("Could not sign in: POST /login led back to the page to sign in");
    let script = "POST /login -> 200 (set-cookie: sid=1)\nPOST /widgets {} -> 401\n".repeat(2);
    let outcome = it.apply(json!({}), &script);
    outcome.reports("Could not sign in: the API refuses the sessions that POST /login opens");
}

#[test]
fn a_credential_in_the_headers_setting_stays_from_a_host_that_names_another() {
    let key = |it: Provider| it.api_key("key", ApiKey::new(KeyPlace::Header, "x-key"));
    let settings = json!({"key": "k", "headers": {"Authorization": "own", "X-Trace": "1"}});
    let list = Call::get("/sizes")
        .items("")
        .server("http://other.invalid")
        .credentials(&["key"]);
    let script = "GET /sizes (authorization: none) (x-trace: 1) (x-key: k) -> 200 []";
    assert_eq!(
        creating(read(), key, settings).list(&list, script),
        Ok(json!([]))
    );
}
