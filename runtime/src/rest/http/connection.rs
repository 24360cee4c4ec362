//! The way to one API: its address, one pooled HTTP client, and the pace of requests.

use std::error::Error;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use reqwest::Url;
use reqwest::header::HeaderMap;
use serde_json::Value as Json;
use tokio::time::Instant;

use super::auth::Credentials;
use super::options::Options;
use super::request::header;
use super::{Failure, Request, Response, body, template};
use crate::rest::model::Provider;
use crate::rest::settings::{Settings, variable};
use crate::rest::sync::lock;
use crate::{Diagnostic, Result, Value};

/// The largest answer that is read.
const MAX_BODY: usize = 64 << 20;

pub(crate) struct Connection {
    endpoint: Url,
    endpoint_is_default: bool,
    /// The model's and the user's headers, which go only to the API's own origin.
    pub(super) headers: HeaderMap,
    pub(super) credentials: Credentials,
    pub(super) max_retries: u32,
    /// The least time between two requests, and when the next may start.
    pace: Option<(Duration, Mutex<Instant>)>,
    options: Options,
    /// Loading the system's certificates takes longer than the rest of start-up.
    secure: OnceLock<Result<reqwest::Client, String>>,
    plain: OnceLock<Result<reqwest::Client, String>>,
}

/// A request that got no whole answer.
pub(super) struct Broken {
    pub failure: Failure,
    /// Trying again could help.
    pub passing: bool,
}

impl Broken {
    /// For a `failure` that trying again would not help.
    pub fn lasting(failure: Failure) -> Self {
        Self {
            failure,
            passing: false,
        }
    }
}

impl Connection {
    pub fn new(provider: &Provider, version: &str, settings: &Settings) -> Result<Self> {
        let setting = |name: &str| Value::from(settings.get(name));
        let default = provider
            .endpoint
            .as_ref()
            .and_then(|text| web_url(&template::fill(text, &setting)?));
        let expected = "an http or https URL with no user name, query or fragment";
        let stated = settings.parsed("endpoint", expected, |text| {
            web_url(text).filter(|url| {
                url.username().is_empty()
                    && url.password().is_none()
                    && url.query().is_none()
                    && url.fragment().is_none()
            })
        })?;
        let endpoint = stated
            .clone()
            .or_else(|| default.clone())
            .ok_or_else(|| no_endpoint(provider))?;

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
            options: Options::new(provider, version, settings)?,
            secure: OnceLock::new(),
            plain: OnceLock::new(),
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
        let url = format!(
            "{}/{}",
            base.trim_end_matches('/'),
            path.strip_prefix('/').unwrap_or(path)
        );
        web_url(&url).ok_or_else(|| {
            Failure::new(
                "The request has no valid URL",
                format!("Its path is `{path}`."),
            )
        })
    }

    /// Sends one request as it is, with no redirect, retry or credentials.
    pub(super) async fn exchange(&self, request: &Request) -> Result<Response, Broken> {
        self.keep_pace().await;
        let label = request.label();
        let failed = |detail: String| Failure::new(format!("{label} failed"), detail);
        let lasting = |detail| Broken::lasting(failed(detail));
        let method = request.method.as_str().parse().unwrap_or_default();
        let mut builder = self
            .client(&request.url)
            .map_err(lasting)?
            .request(method, request.url.clone());
        let mut headers = request.headers.clone();
        if let Some(json) = &request.body {
            let (media_type, bytes) =
                body::serialize(request.encoding, request.content_type.as_deref(), json);
            let (name, value) =
                header("content-type", &media_type).map_err(|f| lasting(f.detail))?;
            headers.entry(name).or_insert(value);
            builder = builder.body(bytes);
        }
        let broken = |error| self.broken(&label, &request.url, error);
        let mut answer = builder.headers(headers).send().await.map_err(broken)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = answer.chunk().await.map_err(broken)? {
            if bytes.len() + chunk.len() > MAX_BODY {
                let detail = format!(
                    "The answer is larger than the limit of {} MiB.",
                    MAX_BODY >> 20
                );
                return Err(Broken::lasting(failed(detail).in_doubt()));
            }
            bytes.extend_from_slice(&chunk);
        }
        let (json, text) = match parse(&bytes) {
            Ok(json) => (json, None),
            Err(text) => (Json::Null, Some(text)),
        };
        Ok(Response {
            url: request.url.clone(),
            foreign: request.url.origin() != request.home.origin(),
            follows_doubt: false,
            status: answer.status().as_u16(),
            headers: std::mem::take(answer.headers_mut()),
            json,
            text,
            label,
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

    fn broken(&self, label: &str, url: &Url, error: reqwest::Error) -> Broken {
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn Error), |cause| (*cause).source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        let origin = url.origin().ascii_serialization();
        let is_tls = cause.contains("certificate") || cause.contains("alert");
        let detail = if error.is_timeout() {
            format!(
                "{origin} gave no whole answer within `request_timeout` ({:?}).",
                self.options.timeout
            )
        } else if is_tls {
            format!(
                "TLS with {origin} failed: {cause}. See the settings `ca_certificate` and \
                 `client_certificate`."
            )
        } else if error.is_connect() {
            format!("Could not connect to {origin}: {cause}.")
        } else {
            format!("The connection to {origin} broke: {cause}.")
        };
        let mut failure = Failure::new(format!("{label} failed"), detail);
        failure.in_doubt = !error.is_connect() && !is_tls;
        Broken {
            failure,
            passing: !error.is_timeout() && !is_tls,
        }
    }

    fn client(&self, url: &Url) -> Result<&reqwest::Client, String> {
        let secure = url.scheme() == "https" || self.options.proxy.is_some();
        let client = if secure { &self.secure } else { &self.plain };
        client
            .get_or_init(|| self.options.build(secure))
            .as_ref()
            .map_err(String::clone)
    }
}

/// The model's headers, and over them the user's.
fn common_headers(provider: &Provider, settings: &Settings) -> Result<HeaderMap> {
    let setting = |name: &str| Value::from(settings.get(name));
    let described = provider
        .headers
        .iter()
        .filter_map(|(name, text)| Some((name.clone(), template::fill(text, &setting)?)));
    let mut headers = HeaderMap::new();
    for (name, value) in described.chain(settings.headers.clone()) {
        let (name, value) = header(&name, &value)
            .map_err(|failure| Diagnostic::error(failure.summary).detail(failure.detail))?;
        headers.insert(name, value);
    }
    Ok(headers)
}

/// A body as JSON, which is null if it is empty; or else its text.
fn parse(bytes: &[u8]) -> Result<Json, String> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Ok(Json::Null);
    }
    serde_json::from_str(text).map_err(|_| text.to_owned())
}

pub(super) fn web_url(text: &str) -> Option<Url> {
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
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
