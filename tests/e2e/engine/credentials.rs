//! Each kind of credential reaches the server in its own place.

use serde_json::json;

use super::*;
use crate::support::api::form;

#[test]
fn bearer_and_basic_credentials_come_from_the_block_or_the_environment() {
    setup(widget(""), crud, |t| {
        let sent = |t: &Setup| t.api.store().last("GET").header("authorization").to_owned();
        t.workspace.env("T_TOKEN", "from-a-file\n");
        t.widget("").apply();
        assert_eq!(sent(t), "Bearer from-a-file");
        t.provider(r#"username = "ann"; password = "p:w""#)
            .assert_empty_plan();
        assert_eq!(sent(t), "Basic YW5uOnA6dw==");
        t.provider(r#"token = "a\r\nX-Injected: 1""#)
            .apply_fails("Invalid `token`");
    });
}

#[test]
fn several_api_keys_are_sent_at_once() {
    let keys = "
        provider:
          api_keys:
            token: {name: Authorization, prefix: 'Token '}
            app_key: {name: X-App-Key}
            api_key: {place: query, name: key}
            session: {place: cookie, name: sid}";
    setup(with(widget(""), keys), crud, |t| {
        t.provider(
            r#"token = "one"; app_key = "two"; api_key = "th&ree"
            session = "four"; headers = { X-Trace = "five" }"#,
        );
        t.widget("").settles();
        let create = t.api.store().last("POST");
        let headers =
            ["authorization", "x-app-key", "cookie", "x-trace"].map(|name| create.header(name));
        assert_eq!(
            (headers, create.parameter("key")),
            (["Token one", "two", "sid=four", "five"], Some("th&ree"))
        );
    });
}

/// Issues numbered tokens to requests that `is_valid`. The first expires after five widgets.
fn issuing(check: fn(&Request) -> Result<(), u16>) -> impl Fn(&Request, &mut Store) -> Reply {
    move |request, store| {
        let current = format!("token-{}", usize::from(store.objects.len() >= 5));
        match check(request) {
            Ok(()) if request.is("POST", "/oauth/token") => {
                Reply::new(200, json!({"access_token": current}))
            }
            Err(status) if request.is("POST", "/oauth/token") => {
                Reply::new(status, json!({"error": "refused"}))
            }
            _ if request.header("authorization") == format!("Bearer {current}") => {
                store.crud(request)
            }
            _ => Reply::new(401, json!({"detail": "Token expired"})),
        }
    }
}

fn token_requests(t: &Setup) -> usize {
    t.api
        .store()
        .log
        .iter()
        .filter(|request| request.path == "/oauth/token")
        .count()
}

#[test]
fn an_expired_token_is_replaced_once_for_all_calls() {
    let by_form = |request: &Request| {
        let expected = form(
            "client_id=app&client_secret=s3cret&grant_type=client_credentials&scope=read+write",
        );
        (form(&request.text) == expected).then_some(()).ok_or(400)
    };
    let model = with(
        widget(""),
        "provider: {oauth2: {token_url: /oauth/token, scopes: [read, write]}}",
    );
    setup(model, issuing(by_form), |t| {
        t.provider(r#"client_id = "app"; client_secret = "s3cret""#)
            .widget("count = 20")
            .apply();
        assert_eq!(t.api.store().objects.len(), 20);
        assert_eq!(token_requests(t), 2);
    });
}

#[test]
fn a_client_falls_back_on_basic_authentication() {
    let by_basic = |request: &Request| {
        (request.header("authorization") == "Basic YXBwOnMzY3JldA==")
            .then_some(())
            .ok_or(401)
    };
    setup(
        with(widget(""), "provider: {oauth2: {token_url: /oauth/token}}"),
        issuing(by_basic),
        |t| {
            t.provider(r#"client_id = "app"; client_secret = "s3cret""#)
                .widget(r#"name = "a""#)
                .settles();
            assert_eq!(t.held()["name"], "a");
        },
    );
}

#[test]
fn a_password_grant_falls_back_on_json_and_a_wrong_password_is_tried_once() {
    let by_json = |request: &Request| match request.json["password"].as_str() {
        None => Err(422),
        Some("right") => Ok(()),
        Some(_) => Err(401),
    };
    setup(
        with(
            widget(""),
            "provider: {oauth2: {grant: password, token_url: /oauth/token}}",
        ),
        issuing(by_json),
        |t| {
            t.provider(r#"username = "ann"; password = "wrong""#)
                .widget("count = 8");
            t.apply_fails("Could not get an access token: POST /oauth/token failed with 401");
            assert_eq!(token_requests(t), 2);
            t.provider(r#"username = "ann"; password = "right""#)
                .settles();
            assert_eq!(t.api.store().objects.len(), 8);
        },
    );
}

#[test]
fn a_token_file_is_read_again_when_it_changes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_owned();
    let server = move |request: &Request, store: &mut Store| {
        let current = format!("token-{}", store.objects.len());
        if request.header("authorization") != format!("Bearer {current}") {
            std::fs::write(&path, format!("\u{feff}{current}\r\n")).unwrap();
            return Reply::empty(401);
        }
        store.crud(request)
    };
    setup(widget(""), server, |t| {
        t.workspace.env("T_TOKEN", "the block comes first");
        t.provider(r#"token_file = "missing""#).widget("");
        t.apply_fails("`token_file` cannot be read");
        std::fs::write(file.path(), "token-0").unwrap();
        t.provider(&format!("token_file = {:?}", file.path()))
            .settles();
        assert_eq!(
            t.api.store().last("GET").header("authorization"),
            "Bearer token-1"
        );
    });
}

#[test]
fn concurrent_calls_share_one_login_and_its_cookies_join_their_own() {
    let login = "
        provider:
          login:
            call: {call: POST /login, encoding: form, always: [user=username, password]}
            token_header: X-Csrf
            send: {name: X-Csrf}
        resources: {widget: {create: {call: POST /widgets, cookies: {site: north}}}}";
    let server = |request: &Request, store: &mut Store| match &*request.path {
        "/login" if request.text == "password=right&user=ann" => (Reply::empty(204))
            .header("Set-Cookie", "sid=abc; HttpOnly")
            .header("X-Csrf", "def"),
        _ if request.header("cookie").ends_with("sid=abc") && request.header("x-csrf") == "def" => {
            store.crud(request)
        }
        _ => Reply::empty(401),
    };
    setup(with(widget(""), login), server, |t| {
        let logins = || {
            t.api
                .take_requests()
                .iter()
                .filter(|it| it.path == "/login")
                .count()
        };
        t.provider(r#"username = "ann"; password = "wrong""#)
            .widget("count = 8");
        t.apply_fails("Could not sign in: POST /login failed with 401");
        assert_eq!(logins(), 1);
        t.provider(r#"username = "ann"; password = "right"; headers = { Cookie = "own=1" }"#)
            .apply();
        assert_eq!(
            t.api.store().last("POST").header("cookie"),
            "site=north; own=1; sid=abc"
        );
        assert_eq!((logins(), t.api.paths().len()), (1, 8));
    });
}
