//! An answer, and what its status and headers mean.

use std::time::{Duration, SystemTime};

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
    /// When it came, by our clock.
    pub received: SystemTime,
    pub status: u16,
    pub headers: HeaderMap,
    /// The body, if it is JSON; else null.
    pub json: Json,
    /// The body, if it is anything else.
    pub text: Option<String>,
}

impl Response {
    /// Whether the server may have acted on the request, though this is no success.
    pub fn leaves_doubt(&self) -> bool {
        self.follows_doubt || self.status >= 500 || self.status == 408
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Whether the status says that the object does not exist. Without credentials it cannot.
    pub fn is_gone(&self, also: &[u16]) -> bool {
        let listed = !self.is_success() && also.contains(&self.status);
        !self.foreign && (matches!(self.status, 404 | 410) || listed)
    }

    /// Whether the same request could get a better answer later, after this many `tries`.
    pub fn is_retryable(&self, repeatable: bool, tries: u32) -> bool {
        match self.status {
            429 => true,
            403 => self.retry_after().is_some(),
            408 | 502..=504 => repeatable,
            // Many servers answer a bad request so, and would again.
            500 => repeatable && tries < 2,
            _ => false,
        }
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
        let text = self.header("retry-after")?;
        time::duration(text).or_else(|| {
            let now = self.date().unwrap_or(self.received);
            let then = httpdate::parse_http_date(text).ok()?;
            Some(then.duration_since(now).unwrap_or_default())
        })
    }
}
