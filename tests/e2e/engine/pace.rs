//! Calls that share a server's limits, and answers that are only promised at first.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::*;
use crate::support::api::Delivery;

#[test]
fn a_steady_limit_is_ridden_out_by_all_calls_together() {
    let window = Mutex::new((Instant::now(), 0));
    let server = move |request: &Request, store: &mut Store| {
        let mut window = window.lock().unwrap();
        if window.0.elapsed() > Duration::from_millis(300) {
            *window = (Instant::now(), 0);
        }
        window.1 += 1;
        match window.1 {
            ..=3 => store.crud(request),
            _ => Reply::empty(429).header("Retry-After-Ms", 300),
        }
    };
    setup(widget(""), server, |t| {
        t.provider("max_retries = 1").widget("count = 20").apply();
        assert_eq!(t.api.paths().len(), 20);
    });
}

#[test]
fn no_more_requests_are_under_way_than_the_setting_allows() {
    const SLOW: Duration = Duration::from_millis(150);
    let starts = Arc::new(Mutex::new(Vec::new()));
    let noted = starts.clone();
    let server = move |request: &Request, store: &mut Store| {
        noted.lock().unwrap().push(Instant::now());
        store.crud(request).delivered(Delivery::Late(SLOW))
    };
    setup(widget(""), server, |t| {
        t.provider("max_concurrent_requests = 0")
            .widget("count = 6");
        t.apply_fails("Invalid `max_concurrent_requests`");
        t.provider("max_concurrent_requests = 2").apply();
        assert_eq!(t.api.paths().len(), 6);
        let starts = starts.lock().unwrap();
        assert!(starts.windows(3).all(|it| it[2] - it[0] >= SLOW));
    });
}

const PROMISED: &str = "
    data_sources:
      report:
        read: GET /report
        attributes: {total: {type: integer, computed: true}}
      rows:
        read: {call: POST /rows, items: ''}
        results: rows
        attributes: {rows: {type: list(integer), computed: true}}
    ephemeral_resources:
      key:
        open: POST /keys
        close: DELETE /keys/{id}
        attributes:
          id: {type: string, computed: true}
          secret: {type: string, computed: true, sensitive: true}";

#[test]
fn data_sources_and_ephemeral_resources_follow_a_202() {
    let turns = AtomicUsize::new(0);
    let server = move |request: &Request, _: &mut Store| {
        let accepted = Reply::new(202, json!({"id": "job", "status": "queued"}));
        match &*request.path {
            "/report" | "/jobs/key" if turns.fetch_add(1, Ordering::SeqCst) % 3 < 2 => accepted,
            "/report" => Reply::new(200, json!({"total": 7})),
            "/rows" => Reply::empty(202).header("Location", "/rows/ready"),
            "/rows/ready" => Reply::new(200, json!([1, 2])),
            "/keys" => accepted.header("Operation-Location", "/jobs/key"),
            "/jobs/key" => Reply::new(200, json!({"status": "done", "result_url": "/keys/k"})),
            "/keys/k" if request.is_write() => Reply::empty(202).header("Location", "/jobs/revoke"),
            "/keys/k" => Reply::new(200, json!({"id": "k", "secret": "s3cret"})),
            _ => Reply::new(200, json!({"status": "done"})),
        }
    };
    setup(with(widget(""), PROMISED), server, |t| {
        t.config(
            r#"data "t_report" "it" {}
            data "t_rows" "it" {}
            output "all" { value = [data.t_report.it.total, data.t_rows.it.rows] }
            ephemeral "t_key" "it" {
              lifecycle {
                postcondition {
                  condition     = self.secret == "s3cret"
                  error_message = "The secret is missing."
                }
              }
            }"#,
        )
        .apply();
        assert_eq!(t.output("all"), json!([7, [1, 2]]));
        assert!(
            t.api
                .take_requests()
                .iter()
                .any(|it| it.path == "/jobs/revoke")
        );
    });
}
