//! A request, and the parts of one.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value as Json;

use super::upload::Upload;
use super::{Failure, body};
use crate::rest::codec::scalar_text;
use crate::rest::model::{Encoding, Method};
use crate::rest::resolved::Parameter;

/// A request, without the provider's own headers and credentials.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub method: Method,
    pub url: Url,
    /// A URL of the one origin that may be sent credentials.
    pub home: Url,
    pub headers: HeaderMap,
    pub body: Option<Json>,
    /// The files that its body may stand for.
    pub uploads: Vec<Upload>,
    pub encoding: Encoding,
    pub content_type: Option<String>,
    pub anonymous: bool,
    /// Sending it twice does no more than sending it once.
    pub repeatable: bool,
    /// Its answer may hold a new object's id, and is worth a wait after Ctrl-C.
    pub creates: bool,
}

impl Request {
    /// A bare request.
    pub fn to(method: Method, url: Url) -> Self {
        Self {
            method,
            home: url.clone(),
            url,
            headers: HeaderMap::new(),
            body: None,
            uploads: Vec::new(),
            encoding: Encoding::Json,
            content_type: None,
            anonymous: false,
            repeatable: true,
            creates: false,
        }
    }

    /// A GET of a URL that the answer to this request gave.
    pub fn follow(&self, url: Url) -> Self {
        Self {
            home: self.home.clone(),
            anonymous: self.anonymous,
            ..Self::to(Method::Get, url)
        }
    }

    pub fn set_header(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        let (name, value) = header(name, value)?;
        self.headers.insert(name, value);
        Ok(())
    }

    pub fn set_parameter(&mut self, parameter: &Parameter, value: Json) {
        match parameter {
            Parameter::Body(field) => field.set(self.body.get_or_insert(Json::Null), value),
            Parameter::Query(name) => {
                self.set_query(name, &scalar_text(&value).unwrap_or_default())
            }
        }
    }

    pub fn set_query(&mut self, name: &str, value: &str) {
        retain_query(&mut self.url, |key, _| key != name);
        append_query(&mut self.url, &[(name.to_owned(), value.to_owned())]);
    }

    /// The method and path. The query is left out, since it may hold a key.
    pub fn label(&self) -> String {
        format!("{} {}", self.method.as_str(), self.url.path())
    }
}

pub(super) fn web_url(text: &str) -> Option<Url> {
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// The value of an `Authorization` header.
pub(super) fn basic(username: &str, password: &str) -> String {
    let login = BASE64_STANDARD.encode(format!("{username}:{password}"));
    format!("Basic {login}")
}

/// A header, refused if its text could break out of its line.
pub(super) fn header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), Failure> {
    let parsed = HeaderName::try_from(name)
        .ok()
        .zip(HeaderValue::from_bytes(value.as_bytes()).ok());
    let (name, mut value) = parsed.ok_or_else(|| {
        let detail = "A header's name must be one word, and its value cannot hold a line break \
                      or other control character.";
        Failure::new(format!("The header {name:?} cannot be sent"), detail)
    })?;
    value.set_sensitive(true);
    Ok((name, value))
}

pub(super) fn append_query(url: &mut Url, pairs: &[(String, String)]) {
    if !pairs.is_empty() {
        let existing = url.query().filter(|query| !query.is_empty());
        let start = existing.map(|it| format!("{it}&")).unwrap_or_default();
        url.set_query(Some(&(start + &body::form(pairs))));
    }
}

pub(super) fn retain_query(url: &mut Url, keep: impl Fn(&str, &str) -> bool) {
    if url.query_pairs().all(|(key, value)| keep(&key, &value)) {
        return;
    }
    let mut kept = Vec::from_iter(url.query_pairs().into_owned());
    kept.retain(|(key, value)| keep(key, value));
    url.set_query(None);
    append_query(url, &kept);
}
