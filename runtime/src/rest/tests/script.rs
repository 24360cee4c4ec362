//! A transport that plays a script, and fails on any request that is not the next in it.
//!
//! A line is one exchange: `METHOD /path?query (header: value) BODY -> STATUS (header: value) BODY`.
//! Headers and bodies are optional, a request's body must be exactly the one given, and a header
//! whose value is `none` must be absent. In place of a status, `lost` breaks the connection after
//! the request has been sent. A line that starts with `*` answers once or more, in any order with
//! those next to it. Two headers of an answer steer the test: `(ctrl-c: now)` interrupts the run,
//! and `(delay: 30)` holds the answer back for so many seconds. In a request's body, `|` stands for
//! CRLF, `B` for the boundary of a multipart body, and `\xff` for a byte that is no text.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use regex_lite::Regex;
use reqwest::header::{HeaderMap, HeaderName};
use serde_json::Value as Json;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::rest::http::{Failure, Received, Transport};
use crate::rest::sync::lock;

/// When every scenario begins: 2030-01-01T00:00:00Z.
pub const START: Duration = Duration::from_secs(1_893_456_000);

#[derive(Clone)]
pub struct Script {
    progress: Arc<Mutex<Progress>>,
    pub started: Instant,
    pub stop: watch::Sender<bool>,
}

#[derive(Default)]
struct Progress {
    lines: VecDeque<String>,
    /// The last lines played, if they may be played again.
    repeating: Vec<String>,
    unexpected: Vec<String>,
}

impl Script {
    pub fn new() -> Self {
        let (progress, started) = (Arc::default(), Instant::now());
        let stop = watch::Sender::new(false);
        Self {
            progress,
            started,
            stop,
        }
    }

    pub fn push(&self, lines: &str) {
        self.stop.send_replace(false);
        let lines = lines.lines().map(str::trim).filter(|it| !it.is_empty());
        lock(&self.progress).lines.extend(lines.map(str::to_owned));
    }

    /// Panics unless the requests since the last call were those of the script, and all of them.
    #[track_caller]
    pub fn assert_played(&self) {
        let Progress {
            lines, unexpected, ..
        } = std::mem::take(&mut *lock(&self.progress));
        let is_played = lines.is_empty() && unexpected.is_empty();
        assert!(is_played, "sent {unexpected:#?}\nin place of {lines:#?}");
    }

    fn line_for(&self, request: &reqwest::Request) -> Option<String> {
        let mut progress = lock(&self.progress);
        if let Some(line) = progress.lines.pop_front_if(|it| is_for(it, request)) {
            if line.starts_with('*') {
                progress.repeating.push(line.clone());
            } else {
                progress.repeating.clear();
            }
            return Some(line);
        }
        let again = progress
            .repeating
            .iter()
            .rfind(|it| is_for(it, request))
            .cloned();
        if again.is_none() {
            let sent = format!("{} {}", target(request), body(request));
            progress.unexpected.push(sent);
        }
        again
    }
}

#[async_trait]
impl Transport for Script {
    async fn send(&self, request: reqwest::Request) -> Result<Received, Failure> {
        let line = self.line_for(&request).ok_or_else(Failure::cancelled)?;
        let (status, mut headers, body) = message(line.split_once(" -> ").unwrap().1);
        self.stop
            .send_modify(|stop| *stop |= headers.contains_key("ctrl-c"));
        if let Some(delay) = headers.get("delay") {
            tokio::time::sleep(Duration::from_secs(
                delay.to_str().unwrap().parse().unwrap(),
            ))
            .await;
        }
        if status == "lost" {
            let failure = Failure::new(format!("{} failed", target(&request)), "No answer came.");
            return Err(Failure {
                is_retryable: true,
                ..failure.in_doubt(true)
            });
        }
        let date = httpdate::fmt_http_date(self.now());
        headers.entry("date").or_insert(date.parse().unwrap());
        let (status, body) = (status.parse().unwrap(), body.into());
        Ok(Received {
            status,
            headers,
            body,
        })
    }

    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + START + self.started.elapsed()
    }
}

fn is_for(line: &str, request: &reqwest::Request) -> bool {
    let (expected, _) = line
        .trim_start_matches(['*', ' '])
        .split_once(" -> ")
        .unwrap();
    let (start, headers, text) = message(expected);
    let json = |text: &str| serde_json::from_str::<Json>(text).ok();
    let sent = body(request);
    start == target(request)
        && (headers.iter()).all(|(name, value)| {
            request.headers().get(name) == Some(value).filter(|it| *it != "none")
        })
        && (text == sent || json(text).is_some_and(|it| Some(it) == json(&sent)))
}

/// The start, the headers and the body of one side of a line.
fn message(text: &str) -> (&str, HeaderMap, &str) {
    let parts = Regex::new(r"^([A-Z]+ \S+|\w+)((?: \([^)]*\))*) ?(.*)$").unwrap();
    let parts = parts.captures(text).unwrap();
    let part = |index| parts.get(index).unwrap().as_str();
    let headers = part(2).split_terminator(')').map(|header| {
        let (name, value) = header[2..].split_once(": ").unwrap();
        (name.parse::<HeaderName>().unwrap(), value.parse().unwrap())
    });
    (part(1), headers.collect(), part(3))
}

fn target(request: &reqwest::Request) -> String {
    let url = request.url();
    let query = url.query().map(|it| format!("?{it}")).unwrap_or_default();
    format!("{} {}{query}", request.method(), url.path())
}

fn body(request: &reqwest::Request) -> String {
    let bytes = request.body().and_then(reqwest::Body::as_bytes);
    let chunks = bytes.unwrap_or_default().utf8_chunks();
    let text = chunks.map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii()));
    let text = String::from_iter(text).replace("\r\n", "|");
    match text.strip_prefix("--").and_then(|it| it.split_once('|')) {
        Some((boundary, _)) => text.replace(boundary, "B"),
        None => text,
    }
}
