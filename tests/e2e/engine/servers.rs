//! Which server a call goes to, and whether that server is trusted.

use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, KeyPair, date_time_ymd};

use super::*;
use crate::support::api::Delivery;
use crate::support::tfgen;

/// A description in which widgets lie under `prefix`, at a server of their own.
fn described(main: &Json, own: &Json, prefix: &str) -> Json {
    let text = json!({"type": "string"});
    let widget = json!({"content": {"application/json": {"schema": {"properties": {"id": text, "name": text}}}}});
    let shows = json!({"responses": {"200": widget}});
    json!({
        "openapi": "3.0.3", "info": {"title": "t"}, "servers": [main],
        "paths": {
            format!("{prefix}/widgets"): {"servers": [own], "post": {"requestBody": widget, "responses": {"201": widget}}},
            format!("{prefix}/widgets/{{id}}"): {"servers": [own], "get": shows, "delete": shows},
        },
    })
}

fn under_any_base(request: &Request, store: &mut Store) -> Reply {
    let mut request = request.clone();
    request
        .path
        .drain(..request.path.find("/widgets").unwrap_or(0));
    store.crud(&request)
}

#[test]
fn a_second_host_follows_its_variables_its_own_setting_and_then_the_endpoint() {
    let [main, store, other] = [(); 3].map(|()| Api::start(under_any_base));
    let server =
        |url: &str, default| json!({"url": url, "variables": {"region": {"default": default}}});
    let (api, own) = (
        format!("{}/{{region}}", main.url),
        format!("{}/store{{region}}", store.url),
    );
    let description = described(&server(&api, "west"), &server(&own, "north"), "");
    let default = format!("{}/west", main.url);
    Setup::run(Client::Terraform, description, main, |t| {
        t.workspace.env("T_ENDPOINT", "");
        let made_at = |settings: &str, api: &Api| {
            t.provider(settings).widget("").settles();
            let create = api.store().last("POST");
            assert_eq!(api.paths().len(), 1);
            t.destroy();
            create.path.replace("/widgets", "")
        };
        assert_eq!(made_at("", &store), "/storenorth");
        assert_eq!(made_at(r#"region = "east""#, &store), "/storeeast");
        assert_eq!(
            made_at(&format!(r#"endpoint = "{default}/""#), &store),
            "/storenorth"
        );
        assert_eq!(
            made_at(&format!(r#"other_endpoint = "{}/x""#, other.url), &other),
            "/x"
        );
        assert_eq!(
            made_at(&format!(r#"endpoint = "{}/y""#, other.url), &other),
            "/y"
        );

        t.provider("").widget("").settles();
        t.provider(&format!(r#"other_endpoint = "{}""#, other.url))
            .apply_fails("may still exist");
    });
}

#[test]
fn a_version_in_both_server_and_path_is_sent_once() {
    let api = Api::start(crud);
    let server = json!({"url": format!("{}/api/v2", api.url)});
    Setup::run(
        Client::Terraform,
        described(&server, &server, "/v2"),
        api,
        |t| {
            t.workspace.env("T_ENDPOINT", "");
            t.widget("").settles();
            assert!(t.api.paths()[0].starts_with("/api/v2/widgets/"));
            t.provider(&format!(r#"endpoint = "{}/api""#, t.api.url))
                .assert_empty_plan();
        },
    );
}

#[test]
fn a_relative_server_is_resolved_against_the_descriptions_url_for_good() {
    let text = described(&json!({"url": "../v1"}), &json!({"url": "/files"}), "").to_string();
    let host = Api::start(move |_, _| Reply::empty(200).delivered(Delivery::Text(text.clone())));
    let folder = tempfile::tempdir().unwrap();
    let endpoint_from = |path: &str, out: &str| {
        tfgen(
            folder.path(),
            &["new", &format!("{}{path}", host.url), "--out", out],
        );
        tfgen(&folder.path().join(out), &["generate", "--check"]);
        let read = |file| std::fs::read_to_string(folder.path().join(out).join(file)).unwrap();
        assert!(!read("tfgen.yaml").contains("key=1"));
        read("src/generated/mod.rs")
    };
    let resolved = format!(".endpoint(\"{}/api/v1\")", host.url);
    assert!(endpoint_from("/api/docs/openapi.json?key=1", "own").contains(&resolved));
    // That is a host of files, which must not be sent credentials.
    assert!(
        endpoint_from("/owner/repository/main/openapi.json", "raw").contains(".endpoint(\"/v1\")")
    );
}

/// A server whose certificate is as `openssl req -x509` makes one, and that certificate.
fn self_signed(name: &str, last_year: i32) -> (Api, String) {
    let alternative = name.strip_prefix("SAN=").map(str::to_owned);
    let mut parameters = CertificateParams::new(Vec::from_iter(alternative)).unwrap();
    let common = name.strip_prefix("CN=").unwrap_or("127.0.0.1");
    parameters
        .distinguished_name
        .push(DnType::CommonName, common);
    parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    parameters.not_after = date_time_ymd(last_year, 1, 1);
    let key = KeyPair::generate().unwrap();
    let certificate = parameters.self_signed(&key).unwrap();
    let crypto = std::sync::Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let tls = rustls::ServerConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(
            vec![certificate.der().clone()],
            key.serialize_der().try_into().unwrap(),
        );
    (Api::start_tls(tls.unwrap(), crud), certificate.pem())
}

#[test]
fn a_self_signed_certificate_is_trusted_if_it_is_given_and_has_the_name_and_is_in_date() {
    let (api, own) = self_signed("SAN=127.0.0.1", 3000);
    let others = [
        self_signed("SAN=elsewhere.invalid", 3000),
        self_signed("CN=127.0.0.11", 3000),
        self_signed("SAN=127.0.0.1", 2001),
    ];
    Setup::run(Client::Terraform, widget(""), api, |t| {
        t.widget("").provider(r#"ca_certificate = "ca.pem""#);
        t.write("ca.pem", &self_signed("SAN=127.0.0.1", 3000).1)
            .apply_fails("TLS with");
        for (api, certificate) in &others {
            t.workspace.env("T_ENDPOINT", &api.url);
            t.write("ca.pem", certificate).apply_fails("TLS with");
        }
        t.workspace.env("T_ENDPOINT", &t.api.url);
        t.write("ca.pem", &format!("\u{feff}{}", own.replace('\n', "\r\n")));
        t.settles();
        assert_eq!(t.api.paths().len(), 1);

        let (api, certificate) = self_signed("CN=127.0.0.1", 3000);
        t.forget(W);
        t.workspace.env("T_ENDPOINT", &api.url);
        t.write("ca.pem", &certificate).apply();
        assert_eq!(api.paths().len(), 1);
    });
}

#[test]
fn another_installations_secret_does_not_go_to_the_vendors_token_host() {
    let issuer = Api::start(|_, _| Reply::new(200, json!({"access_token": "issued"})));
    let vendors = issuer.url.replace("127.0.0.1", "localhost");
    let provider = format!(
        "provider: {{endpoint: 'http://localhost:1', oauth2: {{token_url: '{vendors}/token'}}}}"
    );
    setup(with(widget(""), &provider), crud, |t| {
        t.provider(r#"client_id = "me"; client_secret = "mine""#)
            .widget("");
        t.apply_fails("Invalid `token_url`");
        assert_eq!(issuer.take_requests(), []);
    });
}
