//! Answers that say "not now": rate limits, and objects that are busy.

use serde_json::json;

use super::{Scenario, named, replaced, widget};
use crate::rest::model::Call;

const BUSY: &str = r#"409 {"error": {"code": "AnotherOperationInProgress"}}"#;

fn made() -> Scenario {
    Scenario::new(replaced(|_| {})).created(json!({"name": "a"}), json!({"id": "1", "name": "a"}))
}

#[test]
fn each_way_to_say_when_a_limit_ends_is_waited_for() {
    let answers = [
        ("429 (retry-after-ms: 40000) (retry-after: 1)", 40),
        ("429 (ratelimit-reset: 40)", 40),
        ("429 (x-ratelimit-reset: 1893456040)", 40),
        ("429 (x-rate-limit-reset: 1893456040000)", 40),
        ("429 (x-ratelimit-reset: 2030-01-01T00:00:40Z)", 40),
        (
            "429 (x-ratelimit-reset-after: 40) (x-ratelimit-reset: 1)",
            40,
        ),
        (r#"429 (ratelimit: "burst";r=0;t=40)"#, 40),
        ("429 (ratelimit: limit=9, remaining=0, reset=40)", 40),
        (
            "403 (x-ratelimit-remaining: 0) (x-ratelimit-reset: 600)",
            600,
        ),
        ("429 (ratelimit-remaining: 12) (ratelimit-reset: 600)", 60),
    ];
    for (answer, seconds) in answers {
        let script = format!("GET /widgets/1 -> {answer}\nGET /widgets/1 -> 200 {{\"id\": \"1\"}}");
        let took = made().refresh(&script).succeeds().took;
        assert_eq!(took.as_secs(), seconds, "{answer}");
    }
}

#[test]
fn a_refusal_is_no_rate_limit_for_having_its_headers() {
    let script = "GET /widgets/1 -> 403 (x-ratelimit-remaining: 9) (x-ratelimit-reset: 40)";
    let outcome = made().refresh(script);
    assert!(outcome.took.is_zero());
    outcome.reports("GET /widgets/1 failed with 403 Forbidden");
}

#[test]
fn a_limit_that_lets_requests_through_uses_up_no_retries() {
    let throttled = "GET /widgets/1 -> 429 (retry-after: 1)\n";
    let script = format!(
        "POST /widgets {{}} -> 201 {{\"id\": \"1\"}}\n{}GET /widgets/1 -> 200 {{\"id\": \"1\"}}",
        throttled.repeat(20)
    );
    let mut it = Scenario::new(widget(|_| {}));
    it.apply(json!({}), &script).succeeds();
    let outcome = it.refresh(&throttled.repeat(6));
    outcome.reports("GET /widgets/1 failed with 429 Too Many Requests");
}

#[test]
fn a_create_waits_for_a_busy_parent_and_looks_at_its_name_again() {
    let mut it = Scenario::new(named(Call::put("/widgets/{name}")));
    let refused = format!("* GET /widgets/a -> 404\nPUT /widgets/a {{}} -> {BUSY}\n");
    let script = format!(
        "{}GET /widgets/a -> 200 {{\"name\": \"a\", \"size\": 9}}",
        refused.repeat(9)
    );
    let outcome = it.apply(json!({"name": "a"}), &script);
    assert!(outcome.diagnostics[0].summary.contains("already exists"));
    assert_eq!(it.state(), json!(null));
}

#[test]
fn an_update_and_a_delete_read_again_after_each_wait() {
    let mut it = made();
    let read = |tag| format!(r#"GET /widgets/1 -> 200 (etag: "{tag}") {{"id": "1", "name": "a"}}"#);
    let write = |tag| format!(r#"PUT /widgets/1 (if-match: "{tag}") {{"name": "b"}}"#);
    let refused = (0..20).map(|tag| format!("{}\n{} -> {BUSY}\n", read(tag), write(tag)));
    let (read, write) = (read(20), write(20));
    let shown = r#"GET /widgets/1 -> 200 {"id": "1", "name": "b"}"#;
    let script = format!(
        "{}{read}\n{write} -> 200\n{shown}",
        String::from_iter(refused)
    );
    it.apply(json!({"name": "b"}), &script).succeeds();

    let script = format!(
        "{shown}\nDELETE /widgets/1 -> 423 (retry-after: 30)\n\
         {shown}\nDELETE /widgets/1 -> 204\nGET /widgets/1 -> 404"
    );
    assert_eq!(it.destroy(&script).succeeds().took.as_secs(), 30);
}

#[test]
fn only_a_conflict_that_will_pass_is_waited_out() {
    let create = |answer: &str, tries| {
        let script = format!("POST /widgets {{}} -> {answer}\n").repeat(tries);
        let outcome = Scenario::new(widget(|_| {})).apply(json!({}), &script);
        assert!(outcome.diagnostics[0].summary.contains("failed with 4"));
    };
    create(r#"409 {"message": "the name is in use"}"#, 1);
    create(r#"409 {"message": "`busy-box` already exists"}"#, 1);
    let echo =
        r#"POST /widgets {"name": "in-progress"} -> 409 {"message": "no `in-progress` here"}"#;
    let outcome = Scenario::new(widget(|_| {})).apply(json!({"name": "in-progress"}), echo);
    outcome.reports("POST /widgets failed with 409 Conflict");
    create(r#"423 {"message": "it is protected"}"#, 6);
    let script = format!("* POST /widgets {{}} -> {BUSY}");
    let outcome = Scenario::new(widget(|_| {})).apply(json!({}), &script);
    assert!((1190..=1200).contains(&outcome.took.as_secs()));
    outcome.reports("POST /widgets failed with 409 Conflict");
}

#[test]
fn a_read_that_is_only_accepted_is_repeated() {
    let script = r#"
        GET /widgets/1 -> 202 (retry-after: 5)
        GET /widgets/1 -> 202 {"id": "1", "name": "b"}"#;
    let mut it = made();
    assert_eq!(it.refresh(script).succeeds().took.as_secs(), 5);
    assert_eq!(it.state()["name"], "b");
}

#[test]
fn a_read_whose_jobs_never_give_a_result_starts_no_more_than_two() {
    let script = r#"
        GET /widgets/1 -> 202 (location: /jobs/1)
        GET /jobs/1 -> 200 {"done": true, "location": "west"}"#;
    let outcome = made().refresh(&script.repeat(2));
    outcome.reports("GET /widgets/1 was accepted, and gave no result");
}
