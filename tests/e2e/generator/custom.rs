//! The example crate's hooks and hand-written types. `tests/generator` shows that regenerating
//! leaves that crate as it is.

use aws_lc_rs::hmac;
use serde_json::{Value as Json, json};

use crate::support::api::{Api, Reply, Request, Store};
use crate::support::{Client, Workspace, build_member, exits, repository, tfgen_binary};

const SHOP: &str = r#"
resource "bookshop_shelf" "poetry" { label = "Poetry" }

resource "bookshop_book" "grass" {
  shelf_id    = bookshop_shelf.poetry.id
  title       = "Leaves of Grass"
  price_cents = 1250
}

resource "bookshop_poster" "sale" { text = "Read ${bookshop_book.grass.title}" }
"#;

#[test]
fn hooks_and_a_custom_resource_work_beside_the_generated_code() {
    let binary = build_member("terraform-provider-bookshop");
    for client in Client::CURRENT {
        let Some(mut workspace) = Workspace::new(client, "bookshop", &binary) else {
            continue;
        };
        let api = Api::plain();
        workspace
            .env("BOOKSHOP_ENDPOINT", &api.url)
            .env("BOOKSHOP_TOKEN", "open-sesame");
        workspace
            .config(&SHOP.replace("Leaves of Grass", " "))
            .fail(&["validate"])
            .assert_says("A book needs a title");

        workspace.config(SHOP).apply();
        let book = "/shelves/1/books/2";
        assert_eq!(api.object(book)["currency"], "EUR");
        assert_eq!(api.object("/posters/3")["text"], "Read Leaves of Grass");
        let requests = api.take_requests();
        assert!(
            requests
                .iter()
                .all(|it| it.header("authorization") == "Bearer open-sesame")
        );

        let mut stored = api.object(book);
        stored["title"] = "Leaves of Grass (2nd printing)".into();
        api.put(book, stored);
        workspace.assert_empty_plan();

        workspace.config(&SHOP.replace("1250", "100"));
        workspace
            .run(&["plan"])
            .assert_says("The price falls by more than half");

        workspace.destroy();
        let mut writes = api.take_requests();
        writes.retain(Request::is_write);
        assert!(writes[0].is("DELETE", "/posters/3"), "{writes:#?}");
        assert!(writes[1].is("PATCH", book), "{writes:#?}");
        assert_eq!(writes[1].json, json!({"stock": 0}));
        assert_eq!(api.object(book), Json::Null);
    }
}

/// Takes a request that is signed, and each signature once. The first of each kind is throttled.
fn checking_signatures(request: &Request, store: &mut Store) -> Reply {
    let (host, time) = (request.header("host"), request.header("x-time"));
    let lines = [
        &request.method,
        host,
        &request.path,
        &request.query_text,
        time,
        &request.text,
    ];
    let tag = hmac::sign(
        &hmac::Key::new(hmac::HMAC_SHA256, b"the key"),
        lines.join("\n").as_bytes(),
    );
    let expected = String::from_iter(tag.as_ref().iter().map(|byte| format!("{byte:02x}")));
    let is_replay = store
        .log
        .iter()
        .any(|it| it.header("x-signature") == expected);
    if request.header("x-signature") != expected || is_replay {
        return Reply::new(401, json!({"message": "bad signature"}));
    }
    match store
        .log
        .iter()
        .any(|it| it.is(&request.method, &request.path))
    {
        true => store.crud(request),
        false => Reply::empty(429).header("Retry-After", 0),
    }
}

#[test]
fn every_attempt_of_every_kind_of_type_is_signed() {
    let binary = build_member("terraform-provider-bookshop");
    let Some(mut workspace) = Workspace::new(Client::Terraform, "bookshop", &binary) else {
        return;
    };
    let api = Api::start(checking_signatures).with_numeric_ids();
    let lookup = r#"data "bookshop_shelves" "all" { depends_on = [bookshop_poster.sale] }"#;
    workspace.config(&format!("{SHOP}{lookup}"));
    workspace.env("BOOKSHOP_ENDPOINT", &api.url);
    workspace
        .env("BOOKSHOP_SIGNING_KEY", "another")
        .apply_fails("bad signature");
    api.take_requests();
    workspace.env("BOOKSHOP_SIGNING_KEY", "the key").apply();
    assert_eq!(
        api.paths(),
        ["/posters/3", "/shelves/1", "/shelves/1/books/2"]
    );
}

#[test]
fn test_and_dev_build_a_crate_that_has_custom_code() {
    let Some(mut workspace) = Workspace::new(Client::Terraform, "bookshop", tfgen_binary()) else {
        return;
    };
    let client = workspace.client.executable().unwrap();
    workspace
        .env("TFGEN_CLIENT", &client)
        .env("BOOKSHOP_SIGNING_KEY", "the key");
    let tfgen = |words: &[&str]| {
        let mut command = workspace.program(tfgen_binary());
        command
            .arg(words[0])
            .arg(repository().join("examples/bookshop/terraform-provider-bookshop"));
        exits(0, command.args(&words[1..]))
    };
    let api = Api::start(|request, store| match request.header("x-signature") {
        "" => Reply::new(401, json!({"message": "no signature"})),
        _ => store.crud(request),
    });
    let api = api.with_numeric_ids();
    tfgen(&["test", "--endpoint", &api.url]).assert_says("Of 2 resources: 2 passed.");
    assert!(
        api.take_requests()
            .iter()
            .any(|it| it.json["currency"] == "EUR")
    );
    assert_eq!(api.paths(), Vec::<String>::new());

    // The mock takes the place of the block's own endpoint here too.
    let block = format!("provider \"bookshop\" {{ endpoint = {:?} }}", api.url);
    workspace.config(&format!(
        "{block}\n{}",
        SHOP.replace("Leaves of Grass", " ")
    ));
    let mut plan = workspace.program(tfgen_binary());
    plan.arg("dev")
        .arg(repository().join("examples/bookshop/terraform-provider-bookshop"));
    exits(1, plan.args(["--build", "--"]).arg(&client).arg("plan"))
        .assert_says("A book needs a title");
    workspace.config(&format!(
        "{block}\nresource \"bookshop_shelf\" \"it\" {{ label = \"a\" }}"
    ));
    tfgen(&[
        "dev",
        "--build",
        "--mock",
        "--",
        client.to_str().unwrap(),
        "apply",
        "-auto-approve",
    ])
    .assert_says("1 added");
    assert!(api.take_requests().is_empty());
}
