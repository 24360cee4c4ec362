//! Builds a request from a call and the values of its attributes.

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value as Json;

use super::{Failure, body, template};
use crate::Value;
use crate::rest::Client;
use crate::rest::codec::{Writing, encode, scalar_text};
use crate::rest::model::{Call, Encoding, Method};
use crate::rest::resolved::Field;
use crate::rest::resolved::{Node, WRITE_ONLY};
use crate::rest::settle::request::Entry;

/// A request, without the provider's own headers and credentials.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub method: Method,
    pub url: Url,
    /// A URL of the one origin that may be sent credentials.
    pub home: Url,
    pub headers: HeaderMap,
    pub body: Option<Json>,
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
            encoding: Encoding::Json,
            content_type: None,
            anonymous: false,
            repeatable: true,
            creates: false,
        }
    }

    /// `call`, with `values` in its templates and `entries` in its body.
    pub fn new(
        client: &Client,
        call: &Call,
        root: &Node,
        values: &Value,
        mut entries: Vec<Entry>,
    ) -> Result<Self, Failure> {
        let lookup =
            |placeholder: &str| lookup(client, values, template::attribute(call, placeholder));
        let server = call
            .server
            .as_ref()
            .and_then(|server| template::fill(server, &lookup));
        let mut url = client
            .connection()?
            .url(server.as_deref(), &template::path(call, &lookup)?)?;
        let mut query: Vec<_> = call
            .query
            .iter()
            .flat_map(|(name, text)| template::query(name, text, &lookup))
            .collect();
        if let Some(parameter) = call.mask.as_ref().filter(|mask| !body::is_field(mask)) {
            query.push((parameter.clone(), body::mask(&entries)));
        }
        append_query(&mut url, &query);

        let mut request = Self::to(call.method, url);
        for (name, text) in &call.headers {
            if let Some(value) = template::fill(text, &lookup) {
                request.set_header(name, &value)?;
            }
        }
        if let Some(name) = &call.idempotency_header {
            request.set_header(name, &random_uuid())?;
        }
        for wanted in &call.always {
            add_always(wanted, root, values, &mut entries);
        }
        Ok(Self {
            body: body::assemble(call, &entries),
            encoding: call.encoding,
            content_type: call.content_type.clone(),
            anonymous: call.anonymous,
            ..request
        })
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

    /// Sets a query parameter or, if `name` is a pointer, a field of the body.
    pub(super) fn set_parameter(&mut self, name: &str, value: Json) {
        if name.starts_with('/') {
            return Field::parse(name).set(self.body.get_or_insert(Json::Null), value);
        }
        let value = scalar_text(&value).unwrap_or_default();
        self.set_query(name, &value);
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

/// An attribute's value in either of its forms, or else the setting of that name.
pub(super) fn lookup(client: &Client, values: &Value, name: &str) -> Value {
    let forms = [values.get(name), values.get(&format!("{name}{WRITE_ONLY}"))];
    let is_attribute = values
        .as_map()
        .is_some_and(|attributes| attributes.contains_key(name));
    match forms.into_iter().find(|value| !value.is_null()) {
        Some(value) => value.clone(),
        None if is_attribute => Value::Null,
        None => client.settings.get(name).into(),
    }
}

/// Adds an entry of [`Call::always`], unless the body has it already.
fn add_always(wanted: &str, root: &Node, values: &Value, entries: &mut Vec<Entry>) {
    let (field, name) = wanted
        .rsplit_once('=')
        .map_or((None, wanted), |(field, name)| (Some(field), name));
    let Some(node) = root.child(name) else { return };
    let is_sent = |field: &Field| {
        entries
            .iter()
            .any(|e| e.field == *field && e.value.is_some())
    };
    let field = match field {
        Some(field) => Field::parse(field),
        None if is_sent(&node.create) => return,
        None => node.update.clone(),
    };
    let value = match [values.get(name), values.get(&format!("{name}{WRITE_ONLY}"))] {
        [Value::Null | Value::Unknown, Value::Null] => node.model.default.clone(),
        [Value::Null | Value::Unknown, value] | [value, _] => {
            Some(encode(node.shape(), value, Writing::Update))
        }
    };
    if !is_sent(&field) && value.is_some() {
        entries.push(Entry {
            field,
            value,
            changed: false,
            exists: true,
        });
    }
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
        let existing = url
            .query()
            .filter(|query| !query.is_empty())
            .map(|query| format!("{query}&"));
        url.set_query(Some(&(existing.unwrap_or_default() + &body::form(pairs))));
    }
}

pub(super) fn retain_query(url: &mut Url, keep: impl Fn(&str, &str) -> bool) {
    if url.query_pairs().all(|(key, value)| keep(&key, &value)) {
        return;
    }
    let kept: Vec<_> = url
        .query_pairs()
        .into_owned()
        .filter(|(key, value)| keep(key, value))
        .collect();
    url.set_query(None);
    append_query(url, &kept);
}

fn random_uuid() -> String {
    let mut bytes = [0; 16];
    let provider = rustls::crypto::aws_lc_rs::default_provider();
    if provider.secure_random.fill(&mut bytes).is_err() {
        bytes = fastrand::u128(..).to_be_bytes();
    }
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    format!(
        "{}-{}-4{}-8{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[13..16],
        &hex[17..20],
        &hex[20..]
    )
}
