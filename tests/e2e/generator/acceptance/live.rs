//! On a live API: what fails, and what is left behind.

use serde_json::json;

use super::{SHOP, command, results, run, shop};
use crate::support::api::{Api, Reply};
use crate::support::{Workspace, exits};

/// A server that answers with `status`, and does nothing, when `METHOD /path` starts so.
fn only_saying(status: u16, start: &'static str) -> Api {
    let api = Api::start(move |request, store| {
        if format!("{} {}", request.method, request.path).starts_with(start) {
            return Reply::new(status, json!({}));
        }
        store.crud(request)
    });
    api.with_numeric_ids()
}

#[test]
fn a_live_api_is_left_as_it_was_found() {
    let tests =
        r#"tests: {book: {create: {title: "On ${unique}"}}, shelf: {update: {label: "${x"}}}"#;
    let Some(workspace) = shop(tests) else {
        return;
    };
    let api = Api::plain();
    api.put("/shelves/77", json!({"id": 77, "label": "theirs"}));
    api.put("/shop/sign", json!({"text": "Open"}));
    let outcome = run(&workspace, &["--quiet", "--json", "--endpoint", &api.url]);
    assert_eq!(
        results(&outcome),
        ["shop_book passed", "shop_shelf passed", "shop_sign skipped"]
    );
    assert_eq!(
        outcome
            .assert_says("creates, changes and deletes objects at")
            .code,
        Some(0)
    );
    assert_eq!(api.paths(), ["/shelves/77", "/shop/sign"]);
    let requests = api.take_requests();
    assert!(
        !requests
            .iter()
            .any(|it| it.path.contains("77") || it.path.contains("sign"))
    );
    let bodies: String = requests.iter().map(|it| it.json.to_string()).collect();
    assert!(
        bodies.contains("On tfgen") && bodies.contains("${x"),
        "{bodies}"
    );

    let named = run(&workspace, &[".", "shop_sign", "--endpoint", &api.url]);
    named
        .assert_says("passed shop_sign")
        .assert_says("Left on the server: shop_sign");
}

#[test]
fn a_server_that_ignores_updates_fails() {
    let Some(workspace) = shop("") else {
        return;
    };
    let api = only_saying(200, "PATCH");
    let outcome = run(&workspace, &["--endpoint", &api.url]);
    outcome
        .assert_says("passed shop_book")
        .assert_says("shop_shelf failed at update: `note` was set to");
    outcome.assert_says("resources: shelf: attributes: note: replace: true");
    assert_eq!((outcome.code, api.paths()), (Some(1), Vec::new()));
}

#[test]
fn an_object_that_was_cleaned_up_is_not_said_to_be_tainted() {
    let Some(workspace) = shop("") else {
        return;
    };
    let api = only_saying(403, "GET");
    let outcome = run(&workspace, &[".", "shelf", "--endpoint", &api.url]);
    outcome
        .assert_says("shop_shelf failed at create")
        .assert_says("403");
    assert!(api.store().count("POST") == 1 && api.paths().is_empty());
    assert!(!outcome.text().contains("taint"), "{outcome}");
}

#[test]
fn a_create_that_may_have_made_an_object_is_listed() {
    for (status, may_exist) in [(200, true), (504, true), (400, false)] {
        let Some(workspace) = shop("") else {
            return;
        };
        let api = only_saying(status, "POST");
        let outcome = run(&workspace, &[".", "book", "--endpoint", &api.url]);
        outcome.assert_says("its parent `shelf` failed");
        let is_listed = outcome.text().contains("shop_shelf of unknown id");
        assert_eq!(is_listed, may_exist, "{outcome}");
        assert!(!outcome.text().contains("From the resource"), "{outcome}");
    }
}

#[test]
fn an_id_is_not_made_up_for_a_live_api() {
    let Some(workspace) = shop("") else {
        return;
    };
    let api = Api::plain();
    for (name, field) in [("owner", "ownerId"), ("owner_id", "owner")] {
        let owner = format!("{name}: {{type: integer, required: true, field: {field}}}");
        workspace.write("tfgen.yaml", &SHOP.replace("note: {type: string}", &owner));
        run(&workspace, &[".", "shelf", "--endpoint", &api.url])
            .assert_says(&format!("`{name}` of `shelf` needs a value"));
    }
    assert_eq!(api.take_requests(), []);
}

#[test]
fn what_cannot_be_deleted_is_listed() {
    for status in [200, 403] {
        let Some(workspace) = shop("") else {
            return;
        };
        let api = only_saying(status, "DELETE /shelves/1/books");
        let outcome = run(&workspace, &[".", "book", "--endpoint", &api.url]);
        outcome
            .assert_says("shop_book failed at destroy")
            .assert_says("Left on the server: shop_book `1/2`");
        assert_eq!(
            (outcome.code, api.paths()),
            (Some(1), vec!["/shelves/1/books/2".into()])
        );
    }
}

#[cfg(unix)]
#[test]
fn what_was_made_is_listed_when_the_test_itself_breaks_down() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let Some(workspace) = shop("") else {
        return;
    };
    let real = workspace.client.executable().unwrap();
    workspace.write(
        "once",
        &format!("#!/bin/sh\nrm \"$0\"\nexec {real:?} \"$@\"\n"),
    );
    let once = workspace.dir().join("once");
    fs::set_permissions(&once, Permissions::from_mode(0o755)).unwrap();
    let api = Api::plain();
    let mut command = command(&workspace, &[".", "shelf", "--endpoint", &api.url]);
    exits(1, command.env("TFGEN_CLIENT", once))
        .assert_says("cannot run")
        .assert_says("Left on the server: shop_shelf `1`");
    assert_eq!(api.paths(), ["/shelves/1"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_cleans_up_and_passes_nothing() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let Some(workspace) = shop("") else {
        return;
    };
    let api = Api::plain();
    let mut command = command(&workspace, &["--json", "--endpoint", &api.url]);
    command
        .process_group(0)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    progress.find(|line| line.as_ref().unwrap().ends_with("plan after create"));
    assert_eq!(api.paths().len(), 3);
    let outcome = Workspace::interrupt(child);
    assert_eq!(
        results(&outcome),
        [
            "shop_book not tried",
            "shop_shelf not tried",
            "shop_sign skipped"
        ]
    );
    assert_eq!((outcome.code, api.paths()), (Some(1), Vec::new()));
}

#[test]
fn mistakes_are_named_before_anything_is_made() {
    let tests = r#"tests: {shelf: {create: {lable: a, note: "${book.name}"}}}"#;
    let Some(workspace) = shop(tests) else {
        return;
    };
    let api = Api::plain();
    let outcome = run(&workspace, &["--endpoint", &api.url]);
    outcome
        .assert_says("tfgen.yaml:29:26: there is no argument `lable`")
        .assert_says("hint: did you mean `label`?");
    assert_eq!(
        outcome.assert_says("`book` has no attribute `name`").code,
        Some(1)
    );
    workspace.write("tfgen.yaml", SHOP);
    run(&workspace, &[".", "boook", "--endpoint", &api.url]).assert_says("did you mean `book`?");
    assert_eq!(run(&workspace, &["--endpoint", "localhost"]).code, Some(2));
    assert_eq!(api.take_requests(), []);
}

#[test]
fn a_resource_that_another_has_spoiled_is_tested_again_alone() {
    let Some(workspace) = shop("") else { return };
    let book = &SHOP[SHOP.find("  book:").unwrap()..SHOP.find("  sign:").unwrap()];
    workspace.write(
        "tfgen.yaml",
        &format!("{SHOP}{}", book.replace("book", "vase")),
    );
    // A shelf holds one thing.
    let api = Api::start(|request, store| {
        let shelf = request.path.rsplit_once('/').unwrap().0;
        let is_full = store
            .objects
            .keys()
            .any(|it| it.starts_with(&format!("{shelf}/")));
        if request.method == "POST" && !shelf.is_empty() && is_full {
            return Reply::new(422, json!({"message": "the shelf is full"}));
        }
        store.crud(request)
    });
    let api = api.with_numeric_ids();
    let run = run(
        &workspace,
        &[
            "tfgen.yaml",
            "book",
            "vase",
            "--endpoint",
            &api.url,
            "--json",
        ],
    );
    assert_eq!(results(&run), ["shop_book passed", "shop_vase passed"]);
    assert_eq!(api.paths(), [""; 0]);
}

#[test]
fn a_data_source_a_list_and_an_ephemeral_resource_fail_by_themselves() {
    let others = r#"
data_sources:
  shelf:
    read: GET /shelves/{id}
    attributes:
      id: {type: integer, required: true}
      label: {type: string, computed: true, read_field: LABEL}
ephemeral_resources:
  pass:
    open: POST /passes
    close: DELETE /passes/{id}
    attributes:
      id: {type: integer, computed: true, field: KEY}
"#;
    let Some(workspace) = shop("") else {
        return;
    };
    let api = Api::plain();
    for (label, key, list, result) in [
        ("label", "id", "", "passed"),
        ("title", "code", "/none", "failed"),
    ] {
        let listed =
            format!("    list: {{call: GET /shelves{list}, items: ''}}\n    identity: [id]\n");
        let text = SHOP.replacen("    identity: [id]\n", &listed, 1)
            + &others.replace("LABEL", label).replace("KEY", key);
        workspace.write("tfgen.yaml", &text);
        let outcome = run(
            &workspace,
            &[".", "shelf", "pass", "--json", "--endpoint", &api.url],
        );
        assert_eq!(results(&outcome), ["shop_shelf passed"]);
        let json = outcome.json();
        for kind in ["data_sources", "list_resources", "ephemeral_resources"] {
            assert_eq!(json[kind][0]["result"], result, "{outcome}");
        }
        assert_eq!(outcome.code, Some(i32::from(result == "failed")));
        assert!(result == "failed" || api.paths().is_empty());
    }
}

#[test]
fn an_object_is_read_under_the_name_that_the_server_gave_it() {
    let zones = "  zone: {create: POST /zones, read: 'GET /zones/{name}', delete: 'DELETE /zones/{name}', \
        identity: [name], attributes: {name: {type: string, required: true}}}";
    let Some(workspace) = shop(zones) else { return };
    let api = Api::start(|request, store| match request.json["name"].as_str() {
        Some(name) => {
            let zone = json!({"name": format!("{name}.")});
            store
                .objects
                .insert(format!("/zones/{name}."), zone.clone());
            Reply::new(201, zone)
        }
        None => store.crud(request),
    });
    let outcome = run(&workspace, &[".", "zone", "--endpoint", &api.url]);
    assert_eq!((outcome.code, api.paths().len()), (Some(0), 0), "{outcome}");
}
