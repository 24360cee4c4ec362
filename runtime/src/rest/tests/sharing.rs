//! Objects that are read from one list share its pages, until something is written.

use serde_json::json;

use super::{Scenario, widget};
use crate::rest::model::{Call, Paging};

const FIRST: &str = r#"GET /widgets?p=1 -> 200 {"items": [{"id": "1"}, {"id": "2"}], "total": 3}"#;
const SECOND: &str = r#"GET /widgets?p=2 -> 200 {"items": [{"id": "3"}], "total": 3}"#;

/// Refreshes the objects of these ids in one run, with a create for each `+`. Returns those that stay.
#[track_caller]
fn refresh(ids: &str, script: &[&str]) -> String {
    let (mut resource, parameter) = (widget(|_| {}), "p".into());
    let list = Call::get("/widgets").items("/items").first_page_known();
    resource.read = list.paging(Paging::Page {
        parameter,
        first: 1,
    });
    let mut kept = String::new();
    let outcome = Scenario::new(resource).run(&script.join("\n"), async |block, context| {
        for id in ids.chars() {
            if id == '+' {
                let request = context
                    .client()?
                    .request(&Call::post("/ping"), &Default::default())?;
                request.send(context).await?;
                continue;
            }
            block.restore(&json!({"id": id}), b"");
            block.refresh(context).await?;
            kept += block.state()["id"].as_str().unwrap_or_default();
        }
        Ok(())
    });
    outcome.succeeds();
    kept
}

#[test]
fn each_page_is_read_once_and_only_when_it_is_needed() {
    assert_eq!(refresh("21", &[FIRST]), "21");
    assert_eq!(refresh("132", &[FIRST, SECOND]), "132");
}

#[test]
fn a_write_or_a_second_refresh_of_one_object_reads_anew() {
    assert_eq!(
        refresh("1+2", &[FIRST, "POST /ping {} -> 204", FIRST]),
        "12"
    );
    assert_eq!(refresh("11", &[FIRST, FIRST]), "11");
}

#[test]
fn old_pages_alone_never_show_that_an_object_is_gone() {
    let later = r#"GET /widgets?p=1 -> 200 {"items": [{"id": "4"}], "total": 1}"#;
    assert_eq!(refresh("34", &[FIRST, SECOND, later]), "34");
}

#[test]
fn a_page_that_does_not_fit_the_old_ones_begins_the_list_again() {
    let expired = "GET /widgets?p=2 -> 410";
    assert_eq!(refresh("13", &[FIRST, expired, FIRST, SECOND]), "13");
}
