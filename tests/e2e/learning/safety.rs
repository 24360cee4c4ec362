//! What `tfgen learn` leaves alone, what it does not conclude, and what it writes.

use std::process::Stdio;

use serde_json::{Value as Json, json};

use super::{command, learn};
use crate::support::api::{Api, Reply, Request, Store};
use crate::support::{Client, Workspace};

const SHOP: &str = r#"
tfgen: 1
provider: {name: shop}
resources:
  shelf:
    create: POST /shelves
    read: GET /shelves/{id}
    update: PATCH /shelves/{id}
    delete: DELETE /shelves/{id}
    identity: [id]
    attributes:
      id: {type: integer, computed: true}
      label: {type: string, required: true}
      floor: {type: integer}
      pin: {type: string, write_only: true}
  book:
    create: POST /shelves/{shelf_id}/books
    read: GET /shelves/{shelf_id}/books/{id}
    update: PATCH /shelves/{shelf_id}/books/{id}
    delete: DELETE /shelves/{shelf_id}/books/{id}
    identity: [shelf_id, id]
    attributes:
      id: {type: integer, computed: true}
      shelf_id: {type: integer, required: true}
      title: {type: string, required: true}
      isbn: {type: string}
  sign:
    read: GET /shop/sign
    update: PATCH /shop/sign
    attributes:
      text: {type: string}
actions:
  burn:
    invoke: POST /shelves/{id}/burn
    attributes:
      id: {type: integer, required: true}
"#;

fn shop(more: &str) -> Option<Workspace> {
    let workspace = Workspace::without_provider(Client::Terraform)?;
    workspace.write("tfgen.yaml", &format!("{SHOP}{more}"));
    Some(workspace)
}

/// A shelf's `floor` and a book's `isbn` cannot change, and a shelf needs its label and a book its title.
fn fixing(request: &Request, store: &mut Store) -> Reply {
    let held = store.objects.get(&request.path).cloned();
    let changes = |key| {
        request
            .json
            .get(key)
            .is_some_and(|it| held.as_ref().is_some_and(|held| held[key] != *it))
    };
    let is_nameless = request.method == "POST"
        && request
            .json
            .get("label")
            .or(request.json.get("title"))
            .is_none();
    match changes("floor") || changes("isbn") || is_nameless {
        true => Reply::new(422, json!({"message": "no"})),
        false => store.crud(request),
    }
}

fn start(behaviour: fn(&Request, &mut Store) -> Reply) -> Api {
    Api::start(behaviour).with_numeric_ids()
}

fn resources(yaml: &str) -> Json {
    tfgen_generator::document::parse(yaml.as_bytes())
        .unwrap()
        .tree["resources"]
        .take()
}

fn fixed(name: &str) -> Json {
    json!({"attributes": {name: {"replace": true}}})
}

#[test]
fn it_says_what_it_will_do_and_touches_only_its_own_objects() {
    let Some(workspace) = shop("") else { return };
    let api = start(fixing);
    api.put("/shelves/777", json!({"id": 777, "label": "theirs"}));
    api.put("/shop/sign", json!({"text": "Open"}));
    let outcome = learn(&workspace, &api.url, &[".", "shelf", "book", "sign"]);
    assert_eq!(
        resources(&outcome.stdout),
        json!({"book": fixed("isbn"), "shelf": fixed("floor")})
    );
    assert!(
        outcome
            .stderr
            .starts_with("warning: this creates, changes and deletes objects at")
    );
    outcome.assert_says("sign: skipped: it changes an object that is there already");
    assert_eq!(
        (outcome.code, api.paths()),
        (Some(0), vec!["/shelves/777".into(), "/shop/sign".into()])
    );
    let is_foreign = |it: &Request| {
        ["777", "sign", "burn"]
            .iter()
            .any(|word| it.path.contains(word))
    };
    assert!(!api.take_requests().iter().any(is_foreign));
    assert!(!workspace.dir().join("learned.yaml").exists());
}

#[test]
fn a_skipped_resource_is_not_made_even_as_a_parent() {
    let Some(workspace) = shop("tests: {shelf: {skip: It is billed.}}") else {
        return;
    };
    let api = start(fixing);
    let outcome = learn(&workspace, &api.url, &["--write"]);
    outcome
        .assert_says("shelf: skipped: It is billed.")
        .assert_says("book: skipped: it needs a `shelf`");
    assert_eq!((outcome.code, api.take_requests().len()), (Some(1), 0));
    assert!(!workspace.dir().join("learned.yaml").exists());
}

#[test]
fn the_same_server_gives_the_same_file_and_one_type_keeps_the_others() {
    let Some(workspace) = shop("") else { return };
    let api = start(fixing);
    learn(&workspace, &api.url, &["--write"]);
    let first = workspace.read("learned.yaml");
    assert!(
        first.contains("        # Updates refused a change"),
        "{first}"
    );
    workspace.write(
        "learned.yaml",
        &format!("\u{feff}{}", first.replace('\n', "\r\n")),
    );
    learn(&workspace, &api.url, &[".", "shelf", "--write"]);
    assert_eq!(workspace.read("learned.yaml"), first);

    // A study that fails unlearns nothing, and one that ends does.
    let api = start(|request, store| match request.path.contains("books") {
        true => Reply::new(403, json!({})),
        false => store.crud(request),
    });
    learn(&workspace, &api.url, &["--write"]).assert_says("book was not tried");
    let learned = resources(&workspace.read("learned.yaml"));
    assert_eq!(learned["book"], fixed("isbn"));
    assert!(
        learned["shelf"]["attributes"]["floor"].is_null(),
        "{learned}"
    );
}

#[test]
fn a_refusal_of_every_update_or_of_a_made_up_value_teaches_nothing() {
    let Some(workspace) = shop("") else { return };
    let api = start(|request, store| match &*request.method {
        "PATCH" => Reply::new(400, json!({"message": "the body is not wrapped"})),
        _ => fixing(request, store),
    });
    assert!(resources(&learn(&workspace, &api.url, &[".", "shelf"]).stdout).is_null());

    let api = start(|request, store| match request.json["isbn"].as_str() {
        Some(isbn) if !isbn.starts_with("978") => Reply::new(400, json!({"message": "invalid"})),
        _ => fixing(request, store),
    });
    let outcome = learn(&workspace, &api.url, &[".", "book"]);
    assert!(resources(&outcome.assert_says("`tests.book.update.isbn`").stdout).is_null());
    let supplied = shop("tests: {book: {create: {isbn: '9781'}, update: {isbn: '9782'}}}").unwrap();
    let outcome = learn(&supplied, &api.url, &[".", "book"]);
    assert_eq!(resources(&outcome.stdout), json!({"book": fixed("isbn")}));
}

#[test]
fn a_field_that_no_update_may_hold_does_not_hide_the_others() {
    let Some(workspace) = shop("tests: {shelf: {create: {floor: 3}}}") else {
        return;
    };
    let api = start(|request, store| {
        match request.method == "PATCH" && request.json.get("floor").is_some() {
            true => Reply::new(400, json!({"message": "unexpected field"})),
            false => fixing(request, store),
        }
    });
    let outcome = learn(&workspace, &api.url, &[".", "shelf"]);
    assert_eq!(resources(&outcome.stdout), json!({"shelf": fixed("floor")}));
}

#[test]
fn no_secret_and_nothing_of_one_account_becomes_a_default() {
    let Some(mut workspace) = shop("") else {
        return;
    };
    workspace.env("SHOP_TOKEN", "open sesame");
    for (default, is_learned) in [
        ("open sesame", false),
        ("k7Qm4t8Wn2", false),
        ("unknown", true),
    ] {
        let api = Api::start(move |request, store| {
            let mut body = request.json.clone();
            if request.method == "POST" && body.get("isbn").is_none() {
                body["isbn"] = default.into();
            }
            store.crud(&request.with(body))
        });
        let outcome = learn(&workspace, &api.with_numeric_ids().url, &[".", "book"]);
        assert_eq!(
            outcome.to_string().contains(default),
            is_learned,
            "{outcome}"
        );
    }
}

#[test]
fn what_cannot_be_deleted_is_listed() {
    let Some(workspace) = shop("") else { return };
    let api = start(|request, store| match &*request.method {
        "DELETE" => Reply::new(403, json!({"message": "not you"})),
        _ => store.crud(request),
    });
    let outcome = learn(&workspace, &api.url, &[".", "shelf", "--quiet"]);
    outcome
        .assert_says("shelf was not finished")
        .assert_says("Left on the server: shop_shelf `1`");
    assert_eq!(api.paths(), ["/shelves/1"]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_cleans_up_and_writes_nothing() {
    let Some(workspace) = shop("") else { return };
    let api = start(fixing);
    let mut command = command(&workspace, &api.url, &["--write"]);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = Workspace::start(command);
    api.wait_until(|it| it.objects.keys().any(|it| it.contains("books")) && it.count("PATCH") > 2);
    let outcome = Workspace::interrupt(child);
    assert_eq!(
        (outcome.assert_says("It was interrupted").code, api.paths()),
        (Some(1), Vec::new())
    );
    assert!(!workspace.dir().join("learned.yaml").exists());
}
