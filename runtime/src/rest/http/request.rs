//! A request, and the parts of one.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::Url;
use reqwest::header::{
    ACCEPT, ACCEPT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, COOKIE, HeaderMap, HeaderName,
    HeaderValue,
};
use serde_json::Value as Json;

use super::Failure;
use super::format::Format;
use super::style::{Escaping, Pair, join};
use super::upload::Upload;
use crate::rest::codec::scalar_text;
use crate::rest::model::{Call, Method};
use crate::rest::resolved::{Parameter, or_json};

/// Which of the provider's credentials a request is to carry.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Access {
    /// None, whatever the answer.
    Anonymous,
    /// Those that open a session.
    Login,
    /// None at first.
    Public,
    /// Those of these settings, or all if it names none; and a token that has these scopes.
    Described {
        credentials: Vec<String>,
        scopes: Vec<String>,
    },
    /// All, and a token with the scopes that its issuer gives unasked.
    Widest,
}

impl Access {
    pub fn of(call: &Call) -> Self {
        match call {
            _ if call.anonymous => Self::Anonymous,
            _ if call.public => Self::Public,
            _ => Self::Described {
                credentials: call.credentials.clone(),
                scopes: call.scopes.clone(),
            },
        }
    }
}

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
    /// A body that is sent as it is, in place of `body`.
    pub bytes: Option<Vec<u8>>,
    pub format: Format,
    /// What it asks for, unless a header says.
    pub accept: Option<String>,
    pub access: Access,
    /// A read has decided what it says, or that it is safe. So it is for its sender to wait for a busy
    /// object, and to read again.
    pub rests_on_read: bool,
    /// Sending it twice does no more than sending it once.
    pub repeatable: bool,
    /// Its answer may hold a new object's id, and is worth a wait after Ctrl-C.
    pub creates: bool,
    /// Its answer is one object, and no list.
    pub is_for_one_object: bool,
}

impl Request {
    /// A bare request, with no credentials.
    pub fn to(method: Method, url: Url) -> Self {
        Self {
            method,
            home: url.clone(),
            url,
            headers: HeaderMap::new(),
            body: None,
            uploads: Vec::new(),
            bytes: None,
            format: Format::default(),
            accept: None,
            access: Access::Anonymous,
            rests_on_read: false,
            repeatable: true,
            creates: false,
            is_for_one_object: false,
        }
    }

    /// A GET of a URL that the answer to this request gave.
    pub fn follow(&self, url: Url) -> Self {
        Self {
            home: self.home.clone(),
            accept: self.accept.as_deref().map(or_json),
            access: self.access.clone(),
            ..Self::to(Method::Get, url)
        }
    }

    pub fn set_header(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        let (name, value) = header(name, value)?;
        self.headers.insert(name, value);
        Ok(())
    }

    /// Adds those of these cookies that it has none of the name of.
    pub(super) fn add_cookies(&mut self, cookies: &[Pair]) -> Result<(), Failure> {
        let own = self.headers.get(COOKIE).map(HeaderValue::as_bytes);
        let mut all = cookies_in(&String::from_utf8_lossy(own.unwrap_or_default()));
        let is_new = |(name, _): &&Pair| all.iter().all(|(own, _)| own != name);
        let new = Vec::from_iter(cookies.iter().filter(is_new).cloned());
        if new.is_empty() {
            return Ok(());
        }
        all.extend(new);
        self.set_header(COOKIE.as_str(), &join(&all, "; "))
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
        set_query(&mut self.url, name, value);
    }

    /// Whether it has left the one origin that may be sent credentials.
    pub fn is_foreign(&self) -> bool {
        self.url.origin() != self.home.origin()
    }

    /// The request as it goes on the wire.
    pub fn encode(&self) -> Result<reqwest::Request, Failure> {
        let method = self.method.as_str().parse().unwrap_or_default();
        let mut raw = reqwest::Request::new(method, self.url.clone());
        let mut headers = self.headers.clone();
        let accept = self.accept.as_deref().unwrap_or("application/json");
        (headers.entry(ACCEPT)).or_insert(header("accept", accept)?.1);
        // Servers disagree on what `deflate` is, so that is read but not asked for.
        (headers.entry(ACCEPT_ENCODING)).or_insert(HeaderValue::from_static("gzip"));
        let bytes = match (&self.bytes, &self.body) {
            (Some(bytes), _) => Some(bytes.clone()),
            (None, Some(json)) => {
                let (media_type, bytes) = self.format.write(json, &self.uploads)?;
                (headers.entry(CONTENT_TYPE)).or_insert(header("content-type", &media_type)?.1);
                Some(bytes)
            }
            // Many servers refuse a write that does not state its length.
            _ => matches!(self.method, Method::Post | Method::Put | Method::Patch).then(Vec::new),
        };
        if let Some(bytes) = bytes {
            headers.insert(CONTENT_LENGTH, bytes.len().into());
            *raw.body_mut() = Some(bytes.into());
        }
        *raw.headers_mut() = headers;
        Ok(raw)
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
pub(crate) fn header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), Failure> {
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

/// The cookies in the value of a `Cookie` header.
pub(super) fn cookies_in(header: &str) -> Vec<Pair> {
    let pairs = header.split(';').filter_map(|it| it.split_once('='));
    Vec::from_iter(pairs.map(|(name, value)| (name.trim().into(), value.trim().into())))
}

pub(super) fn append_query(url: &mut Url, pairs: &[Pair]) {
    if !pairs.is_empty() {
        let existing = url.query().filter(|query| !query.is_empty());
        let start = existing.map(|it| format!("{it}&")).unwrap_or_default();
        url.set_query(Some(&(start + &join(pairs, "&"))));
    }
}

pub(crate) fn set_query(url: &mut Url, name: &str, value: &str) {
    retain_query(url, |key, _| key != name);
    append_query(url, &[Escaping::Url.pair(name, value)]);
}

/// What stays keeps its spelling, in which an escaped comma is not a bare one.
pub(super) fn retain_query(url: &mut Url, keep: impl Fn(&str, &str) -> bool) {
    if url.query_pairs().all(|(key, value)| keep(&key, &value)) {
        return;
    }
    let written = url.query().unwrap_or_default().split('&');
    let pairs = written.filter(|it| !it.is_empty()).zip(url.query_pairs());
    let kept = pairs.filter(|(_, (key, value))| keep(key, value));
    let kept = Vec::from_iter(kept.map(|(written, _)| written)).join("&");
    url.set_query(Some(kept.as_str()).filter(|it| !it.is_empty()));
}
