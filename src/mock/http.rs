//! Whole requests and answers.

use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderName, HeaderValue, StatusCode};
use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::form::{self, Pairs};

pub(super) type Request = axum::http::Request<Bytes>;
pub(super) type Answer = axum::http::Response<String>;

pub(super) fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

pub(super) fn cookies(request: &Request) -> Pairs {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let all = header(request, "cookie").unwrap_or_default().split(';');
    let pairs = all.filter_map(|it| it.trim().split_once('='));
    Vec::from_iter(pairs.map(|(name, value)| (decoded(name), decoded(value))))
}

pub(super) fn query(request: &Request) -> Pairs {
    form::url_encoded(request.uri().query().unwrap_or_default().as_bytes())
}

pub(super) fn json(status: u16, body: &Json) -> Answer {
    answer(status, "application/json", body.to_string())
}

pub(super) fn answer(status: u16, media_type: &str, body: String) -> Answer {
    let mut answer = Answer::new(body);
    *answer.status_mut() = StatusCode::from_u16(status).unwrap_or_default();
    if !answer.body().is_empty() {
        set_header(&mut answer, CONTENT_TYPE, media_type);
    }
    answer
}

/// Text that no header can hold is left out.
pub(super) fn set_header(answer: &mut Answer, name: HeaderName, text: &str) {
    if let Ok(value) = HeaderValue::from_str(text) {
        answer.headers_mut().insert(name, value);
    }
}
