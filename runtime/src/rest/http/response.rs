//! An answer, and what its status and headers mean.

use std::time::{Duration, SystemTime};

use hyper::body::Bytes;
use reqwest::Url;
use reqwest::header::HeaderMap;
use serde_json::Value as Json;

use crate::rest::resolved::Field;
use crate::rest::time;

/// An answer of any status, read whole.
#[derive(Clone, Debug)]
pub(crate) struct Response {
    /// The request's method and path, for messages.
    pub label: String,
    /// Where it came from, after any redirects.
    pub url: Url,
    /// That is another origin, which was sent no credentials.
    pub foreign: bool,
    /// An earlier try of the same request may have been acted on.
    pub follows_doubt: bool,
    /// Its status is a success, and its body says otherwise.
    pub has_failed: bool,
    /// It is a conflict, and says that other work has to end first.
    pub says_busy: bool,
    /// When it came, by our clock.
    pub received: SystemTime,
    pub status: u16,
    pub headers: HeaderMap,
    /// The body, if it is JSON; else null.
    pub json: Json,
    /// The body, if it is anything else.
    pub text: Option<String>,
    /// The body as it came, but for any compression.
    pub bytes: Bytes,
}

impl Response {
    /// Takes a form for the object that it spells, as some token endpoints answer with one.
    pub fn read_as_form(&mut self) {
        let is_form = |text: &String| text.contains('=') && !text.trim().contains([' ', '<', '\n']);
        if let Some(text) = self.text.take_if(|text| is_form(text)) {
            let mut url = self.url.clone();
            url.set_query(Some(text.trim()));
            self.json = url.query_pairs().collect();
        }
    }

    /// Whether the server may have acted on the request, though this is no success.
    pub fn leaves_doubt(&self) -> bool {
        let is_unexplained = self.has_failed && self.is_web_page();
        self.follows_doubt || self.status >= 500 || self.status == 408 || is_unexplained
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status) && !self.has_failed
    }

    /// Whether the body is meant for a browser. The media type does not tell: many servers call
    /// any text HTML.
    pub fn is_web_page(&self) -> bool {
        let text = self.text.as_deref().unwrap_or_default().trim_start();
        let start = text[..text.floor_char_boundary(2048)].to_ascii_lowercase();
        let is_html = (self.header("content-type")).is_some_and(|it| it.contains("html"));
        let tags = ["<!doctype html", "<html", "<head", "<body", "<form", "<h1"];
        text.starts_with('<') && (is_html || tags.iter().any(|tag| start.contains(tag)))
    }

    /// Whether it may be the API's own, and is no web page or challenge to sign in.
    pub fn is_in_apis_voice(&self) -> bool {
        let challenges = ["www-authenticate", "proxy-authenticate"];
        !self.is_web_page() && !challenges.iter().any(|it| self.headers.contains_key(*it))
    }

    /// Whether the status says that the object does not exist. Without credentials it cannot.
    pub fn is_gone(&self, also: &[u16]) -> bool {
        let listed = self.status >= 300 && also.contains(&self.status);
        !self.foreign && (matches!(self.status, 404 | 410) || listed)
    }

    /// Whether the same request could get a better answer after a failure in passing, and this many
    /// `tries`.
    pub fn is_retryable(&self, repeatable: bool, tries: u32) -> bool {
        match self.status {
            408 | 502..=504 => repeatable,
            // Many servers answer a bad request so, and would again.
            500 => repeatable && tries < 2,
            _ => false,
        }
    }

    /// Whether the body has this word in lower case.
    pub fn mentions(&self, word: &str) -> bool {
        String::from_utf8_lossy(&self.bytes)
            .to_lowercase()
            .contains(word)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// A value in the body, at a field as the model writes them.
    pub fn field(&self, field: &str) -> Option<&Json> {
        Field::parse(field).get(&self.json)
    }

    /// A header that holds a URL, which may be relative.
    pub fn link(&self, name: &str) -> Option<Url> {
        self.url.join(self.header(name)?).ok()
    }

    /// The server's own clock.
    pub fn date(&self) -> Option<SystemTime> {
        httpdate::parse_http_date(self.header("date")?).ok()
    }

    pub fn retry_after(&self) -> Option<Duration> {
        let exact =
            (self.header("retry-after-ms")).and_then(|it| time::duration(&format!("{it}ms")));
        let Some(text) = self.header("retry-after").filter(|_| exact.is_none()) else {
            return exact;
        };
        time::duration(text).or_else(|| {
            let now = self.date().unwrap_or(self.received);
            let then = httpdate::parse_http_date(text).ok()?;
            Some(then.duration_since(now).unwrap_or_default())
        })
    }
}
