//! The way to one API: its address, its credentials, and the pace of requests.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use reqwest::Url;
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue};
use serde_json::Value as Json;
use tokio::time::Instant;

use super::auth::Credentials;
use super::request::{header, retain_query, web_url};
use super::{Failure, Request, Response, Sender, Sources, Transport, body};
use crate::rest::model::Provider;
use crate::rest::resolved::Template;
use crate::rest::scanner::Scanner;
use crate::rest::settings::{Settings, variable};
use crate::rest::sync::lock;
use crate::{Diagnostic, Result, Value};

pub(crate) struct Connection {
    endpoint: Url,
    endpoint_is_default: bool,
    /// The model's and the user's headers, which go only to the API's own origin.
    headers: HeaderMap,
    credentials: Credentials,
    pub max_retries: u32,
    /// The least time between two requests, and when the next may start.
    pace: Option<(Duration, Mutex<Instant>)>,
    transport: Box<dyn Transport>,
}

impl Connection {
    pub fn new(
        provider: &Provider,
        settings: &Settings,
        transport: Box<dyn Transport>,
    ) -> Result<Self> {
        let described = provider.endpoint.as_ref();
        let default = described.and_then(|text| web_url(&fill(text, settings)?));
        let expected = "an http or https URL with no user name, query or fragment";
        let stated = settings.parsed("endpoint", expected, |text| {
            web_url(text).filter(|url| {
                url.username().is_empty()
                    && url.password().is_none()
                    && url.query().is_none()
                    && url.fragment().is_none()
            })
        })?;
        let endpoint = stated.as_ref().or(default.as_ref()).cloned();
        let endpoint = endpoint.ok_or_else(|| no_endpoint(provider))?;

        let headers = common_headers(provider, settings)?;
        let interval = settings.parsed("requests_per_second", "a number above zero", |text| {
            Duration::try_from_secs_f64(1.0 / text.parse::<f64>().ok()?)
                .ok()
                .filter(|gap| gap.as_secs() < 86_400)
        })?;
        Ok(Self {
            credentials: Credentials::new(provider, settings, &endpoint, default.as_ref())?,
            endpoint,
            endpoint_is_default: stated.is_none(),
            headers,
            max_retries: settings
                .parsed("max_retries", "a whole number", |text| text.parse().ok())?
                .unwrap_or(5),
            pace: interval.map(|interval| (interval, Mutex::new(Instant::now()))),
            transport,
        })
    }

    /// The URL of `path`, under a call's own `server` or else the endpoint.
    pub(super) fn url(&self, server: Option<&str>, path: &str) -> Result<Url, Failure> {
        let endpoint = self.endpoint.as_str().trim_end_matches('/');
        let base = match server {
            Some(server) if web_url(server).is_none() => {
                format!("{endpoint}/{}", server.trim_start_matches('/'))
            }
            Some(server) if self.endpoint_is_default => server.to_owned(),
            _ => endpoint.to_owned(),
        };
        let relative = path.strip_prefix('/').unwrap_or(path);
        let url = web_url(&format!("{}/{relative}", base.trim_end_matches('/')));
        let summary = "The request has no valid URL";
        url.ok_or_else(|| Failure::new(summary, format!("Its path is `{path}`.")))
    }

    pub fn endpoint(&self) -> &Url {
        &self.endpoint
    }

    pub fn now(&self) -> SystemTime {
        self.transport.now()
    }

    /// The secrets that signing in has made, or that the server has issued.
    pub fn secrets(&self) -> Vec<String> {
        lock(&self.credentials.secrets).clone()
    }

    /// Adds the provider's headers and credentials to a request for the API's own origin, and
    /// strips any other. Returns the OAuth2 token used.
    pub async fn sign(
        &self,
        sender: &dyn Sender,
        scanner: impl Fn() -> Arc<Scanner>,
        request: &mut Request,
    ) -> Result<Option<String>, Failure> {
        if request.url.origin() != request.home.origin() {
            // A link can repeat the key that was in the query.
            let scanner = scanner();
            retain_query(&mut request.url, |_, value| !scanner.finds(value));
            request.headers = HeaderMap::new();
            return Ok(None);
        }
        // A token endpoint, or a public operation, may have a host that is not the API's.
        if request.anonymous && request.url.origin() != self.endpoint.origin() {
            return Ok(None);
        }
        for (name, value) in &self.headers {
            request.headers.entry(name).or_insert_with(|| value.clone());
        }
        if request.anonymous {
            return Ok(None);
        }
        self.credentials.sign(sender, request).await
    }

    /// Drops an OAuth2 token that the server refused.
    pub async fn reject(&self, token: &str) {
        if let Some(source) = &self.credentials.oauth2 {
            source.reject(token).await;
        }
    }

    /// Sends one request as it is, with no redirect, retry or credentials.
    pub async fn send(&self, request: Request) -> Result<Response, Failure> {
        self.keep_pace().await;
        let method = request.method.as_str().parse().unwrap_or_default();
        let mut raw = reqwest::Request::new(method, request.url.clone());
        *raw.headers_mut() = request.headers.clone();
        let json = HeaderValue::from_static("application/json");
        raw.headers_mut().entry(ACCEPT).or_insert(json);
        if let Some(json) = &request.body {
            let (media_type, bytes) = body::serialize(
                request.encoding,
                request.content_type.as_deref(),
                json,
                &request.uploads,
            );
            let (name, value) = header("content-type", &media_type)?;
            raw.headers_mut().entry(name).or_insert(value);
            *raw.body_mut() = Some(bytes.into());
        }
        let received = self.transport.send(raw).await?;
        let (json, text) = parse(&received.body);
        Ok(Response {
            label: request.label(),
            foreign: request.url.origin() != request.home.origin(),
            url: request.url,
            follows_doubt: false,
            has_failed: false,
            received: self.now(),
            status: received.status,
            headers: received.headers,
            json,
            text,
        })
    }

    /// Waits for this request's turn under `requests_per_second`.
    async fn keep_pace(&self) {
        let Some((interval, next)) = &self.pace else {
            return;
        };
        let start = {
            let mut next = lock(next);
            let start = Instant::now().max(*next);
            *next = start + *interval;
            start
        };
        tokio::time::sleep_until(start).await;
    }
}

fn fill(template: &str, settings: &Settings) -> Option<String> {
    let attributes = &Value::Null;
    Sources {
        attributes,
        settings,
    }
    .fill(&Template::parse(template))
}

/// The model's headers, and over them the user's.
fn common_headers(provider: &Provider, settings: &Settings) -> Result<HeaderMap> {
    let described = provider
        .headers
        .iter()
        .filter_map(|(name, text)| Some((name.clone(), fill(text, settings)?)));
    let mut headers = HeaderMap::new();
    for (name, value) in described.chain(settings.headers.clone()) {
        let (name, value) = header(&name, &value).map_err(Failure::unredacted)?;
        headers.insert(name, value);
    }
    Ok(headers)
}

/// A body as JSON, which is null if it is empty; or else null and its text.
fn parse(bytes: &[u8]) -> (Json, Option<String>) {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str(text) {
        Ok(json) => (json, None),
        Err(_) if text.trim().is_empty() => (Json::Null, None),
        Err(_) => (Json::Null, Some(text.to_owned())),
    }
}

fn no_endpoint(provider: &Provider) -> Diagnostic {
    let variable = variable(provider, "endpoint");
    let hint = match provider.endpoint.as_deref() {
        Some(path) if path.starts_with('/') => format!(", such as `https://example.com{path}`"),
        Some(template) => format!(", or the settings that `{template}` needs"),
        None => String::new(),
    };
    Diagnostic::error("The provider has no endpoint").detail(format!(
        "Set `endpoint` in the provider block, or `{variable}`, to the API's base URL{hint}."
    ))
}
