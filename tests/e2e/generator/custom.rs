//! The example crate's hooks and hand-written types. `tests/generator` shows that regenerating
//! leaves that crate as it is.

use serde_json::{Value as Json, json};

use super::store::Store;
use crate::support::{Client, Workspace, build_member};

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
        let store = Store::start();
        workspace
            .env("BOOKSHOP_ENDPOINT", &store.url)
            .env("BOOKSHOP_TOKEN", "open-sesame");
        workspace
            .config(&SHOP.replace("Leaves of Grass", " "))
            .fail(&["validate"])
            .assert_says("A book needs a title");

        workspace.config(SHOP).apply();
        let book = "/shelves/1/books/2";
        assert_eq!(store.object(book)["currency"], "EUR");
        assert_eq!(store.object("/posters/3")["text"], "Read Leaves of Grass");
        let requests = store.take_requests();
        assert!(
            requests
                .iter()
                .all(|it| it.headers["authorization"] == "Bearer open-sesame")
        );

        let mut stored = store.object(book);
        stored["title"] = "Leaves of Grass (2nd printing)".into();
        store.put(book, stored);
        workspace.assert_empty_plan();

        workspace.config(&SHOP.replace("1250", "100"));
        workspace
            .run(&["plan"])
            .assert_says("The price falls by more than half");

        workspace.destroy();
        let lines: Vec<_> = store
            .take_requests()
            .into_iter()
            .filter(|it| !it.line.starts_with("GET"))
            .collect();
        assert_eq!(lines[0].line, "DELETE /posters/3");
        assert_eq!(
            (&*lines[1].line, &lines[1].body),
            ("PATCH /shelves/1/books/2", &json!({"stock": 0}))
        );
        assert_eq!(store.object(book), Json::Null);
    }
}
