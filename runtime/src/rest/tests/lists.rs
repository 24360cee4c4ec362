//! A list is whole, or it is an error.

use serde_json::{Value as Json, json};

use super::{Scenario, widget};
use crate::rest::model::{Call, Paging};

fn unpaged() -> Call {
    Call::get("/w").items("/items")
}

fn from_page(first: u32) -> Call {
    let parameter = "p".into();
    unpaged().paging(Paging::Page { parameter, first })
}

/// The elements, or else the error's detail.
#[track_caller]
fn read(call: &Call, script: &str) -> Json {
    let outcome = Scenario::new(widget(|_| {})).list(call, script);
    outcome.unwrap_or_else(|error| {
        assert_eq!(error.summary, "The list at GET /w is not whole");
        error.detail.split(" If it").next().into()
    })
}

#[test]
fn pages_that_count_from_zero_are_found_out() {
    let script = r#"
        GET /w?p=1 -> 200 {"items": [3]}
        GET /w?p=2 -> 200 {"items": []}
        * GET /w?p=0 -> 200 {"items": [1, 2]}
        GET /w?p=1 -> 200 {"items": [3]}
        GET /w?p=2 -> 200 {"items": []}"#;
    assert_eq!(read(&from_page(1), script), json!([1, 2, 3]));
    for past_the_end in [r#"200 {"items": [], "total": 0}"#, "404"] {
        let script = format!(
            "GET /w?p=1 -> {past_the_end}\n* GET /w?p=0 -> 200 {{\"items\": [1], \"has_more\": false}}"
        );
        assert_eq!(read(&from_page(1), &script), json!([1]));
    }
}

#[test]
fn a_list_that_shrinks_while_its_first_page_is_sought_is_read_again() {
    let script = r#"
        GET /w?p=1 -> 200 {"items": [], "total_count": 1}
        GET /w?p=0 -> 200 {"items": [], "total_count": 0}
        GET /w?p=1 -> 200 {"items": [], "total_count": 1}
        * GET /w?p=0 -> 200 {"items": [2], "total_count": 1, "has_more": false}"#;
    assert_eq!(read(&from_page(1), script), json!([2]));
}

#[test]
fn pages_that_count_from_one_are_found_out() {
    for zero in [r#"200 {"items": [1]}"#, r#"200 {"items": []}"#, "400"] {
        let script = format!(
            r#"GET /w?p=0 -> {zero}
            * GET /w?p=1 -> 200 {{"items": [1]}}
            GET /w?p=2 -> 200 {{"items": [2], "has_more": false}}"#
        );
        assert_eq!(read(&from_page(0), &script), json!([1, 2]), "{zero}");
    }
}

#[test]
fn page_zero_is_not_asked_for_where_it_is_ruled_out() {
    let script = r#"GET /w?p=1 -> 200 {"items": [1], "has_more": false}"#;
    assert_eq!(read(&from_page(1).first_page_known(), script), json!([1]));
    let script = r#"GET /w?p=1 -> 200 (x-total-count: 1) {"items": [1]}"#;
    assert_eq!(read(&from_page(1), script), json!([1]));
}

#[test]
fn a_list_that_says_there_is_more_is_an_error() {
    let more = "After 1 elements, the answer says that there are more.";
    let three = "It is said to have 3 elements, and 1 came.";
    for (answer, why) in [
        (
            r#"200 {"items": [1], "meta": {"pagination": {"total": 3}}}"#,
            three,
        ),
        (
            r#"200 {"items": [1], "count": "3", "has_more": false}"#,
            three,
        ),
        (r#"200 (x-total-count: 3) {"items": [1]}"#, three),
        (
            r#"200 {"items": [1], "totalPages": 2}"#,
            "It is said to have 2 pages, and 1 came.",
        ),
        (r#"200 {"items": [1], "IsTruncated": true}"#, more),
        (r#"206 {"items": [1]}"#, more),
        (
            r#"200 {"items": [1], "next_cursor": "c"}"#,
            "The answer names a next page.",
        ),
    ] {
        assert_eq!(
            read(&unpaged(), &format!("GET /w -> {answer}")),
            why,
            "{answer}"
        );
    }
}

#[test]
fn other_numbers_are_no_total() {
    for answer in [
        r#"{"items": [1], "usage": {"total": 9}}"#,
        r#"{"items": [1], "total": 9, "filtered_count": 1}"#,
    ] {
        assert_eq!(
            read(&unpaged(), &format!("GET /w -> 200 {answer}")),
            json!([1])
        );
    }
    let script = r#"GET /w -> 200 {"items": [1], "total": 9, "n": 2}"#;
    assert_eq!(read(&unpaged().total(""), script), json!([1]));
    assert_eq!(
        read(&unpaged().total("/n"), script),
        "It is said to have 2 elements, and 1 came."
    );
}

#[test]
fn ranges_are_followed() {
    let script = r#"
        GET /w -> 206 (content-range: items 0-1/3) {"items": [1, 2]}
        GET /w (range: items=2-3) -> 206 (content-range: items 2-2/3) {"items": [3]}"#;
    assert_eq!(read(&unpaged(), script), json!([1, 2, 3]));
    let script = r#"
        GET /w -> 206 (content-range: 0-1/*) {"items": [1, 2]}
        GET /w (range: 2-3) -> 416"#;
    assert_eq!(read(&unpaged(), script), json!([1, 2]));
    let script = r#"* GET /w -> 206 (content-range: items 0-1/3) {"items": [1, 2]}"#;
    assert_eq!(
        read(&unpaged(), script),
        "It is said to have 3 elements, and 2 came."
    );
}

#[test]
fn a_server_that_ignores_the_page_gives_all_or_an_error() {
    for (more, expected) in [
        ("", json!([1, 2])),
        (
            r#", "total": 4"#,
            "It is said to have 4 elements, and 2 came.".into(),
        ),
        (
            r#", "per_page": 2"#,
            "The server gives the same full page, whichever is asked for.".into(),
        ),
    ] {
        let page = |number| format!("GET /w?p={number} -> 200 {{\"items\": [1, 2]{more}}}\n");
        assert_eq!(read(&from_page(1), &[1, 2, 0].map(page).concat()), expected);
    }
}

#[test]
fn a_list_whose_elements_shift_is_read_again() {
    let call = unpaged().paging(Paging::Offset {
        parameter: "at".into(),
    });
    let script = r#"
        GET /w -> 200 {"items": [{"id": 1}, {"id": 2}], "total": 4}
        GET /w?at=2 -> 200 {"items": [{"id": 4}], "total": 3}
        GET /w -> 200 {"items": [{"id": 2}, {"id": 3}], "total": 3}
        GET /w?at=2 -> 200 {"items": [{"id": 4}], "total": 3}"#;
    assert_eq!(
        read(&call, script),
        json!([{"id": 2}, {"id": 3}, {"id": 4}])
    );
    // One that is pushed onto the next page comes once.
    let script = r#"
        GET /w -> 200 {"items": [{"id": 1}, {"id": 2}], "total": 3}
        GET /w?at=2 -> 200 {"items": [{"id": 2}, {"id": 3}], "total": 4}
        GET /w?at=4 -> 200 {"items": [], "total": 4}"#;
    assert_eq!(
        read(&call, script),
        json!([{"id": 1}, {"id": 2}, {"id": 3}])
    );
}

#[test]
fn an_element_is_known_by_its_id_though_its_other_fields_change() {
    let page = |number, age| {
        format!("GET /w?p={number} -> 200 {{\"items\": [{{\"id\": 1, \"age\": {age}}}]}}\n")
    };
    let script = [page(1, 1), page(2, 2), page(0, 3)].concat();
    assert_eq!(read(&from_page(1), &script), json!([{"id": 1, "age": 1}]));
}

#[test]
fn errors_beside_some_elements_fail_the_list() {
    let script = r#"GET /w -> 200 {"items": [1], "errors": [{"message": "a shard is down"}]}"#;
    let error = Scenario::new(widget(|_| {}))
        .list(&unpaged(), script)
        .unwrap_err();
    assert!(error.detail.contains("a shard is down"));
}
