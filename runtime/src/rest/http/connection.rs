//! The way to one API: its addresses, its credentials, and the pace of requests.

use std::sync::Arc;
use std::time::SystemTime;

use hyper::body::Bytes;
use reqwest::header::{COOKIE, HeaderMap};
use serde_json::Value as Json;

use super::addresses::Addresses;
use super::busy::says_busy;
use super::pace::{Pace, Turn};
use super::request::{Access, cookies_in, header, retain_query};
use super::sign_in::{Carried, Credentials, Sender};
use super::transport::Received;
use super::{Failure, Request, Response, Sources, Transport};
use crate::Result;
use crate::rest::model::Provider;
use crate::rest::resolved::Template;
use crate::rest::scanner::Scanner;
use crate::rest::settings::Settings;

pub(crate) struct Connection {
    pub addresses: Addresses,
    /// The model's and the user's headers, which go only to the API's own origin.
    headers: HeaderMap,
    pub credentials: Credentials,
    pub max_retries: u32,
    pub pace: Pace,
    transport: Box<dyn Transport>,
}

impl Connection {
    pub fn new(
        provider: &Provider,
        settings: &Settings,
        transport: Box<dyn Transport>,
    ) -> Result<Self> {
        let addresses = Addresses::new(provider, settings)?;
        Ok(Self {
            headers: common_headers(provider, settings)?,
            pace: Pace::new(settings)?,
            credentials: Credentials::new(provider, settings, &addresses)?,
            addresses,
            max_retries: settings
                .parsed("max_retries", "a whole number", |text| text.parse().ok())?
                .unwrap_or(5),
            transport,
        })
    }

    pub fn now(&self) -> SystemTime {
        self.transport.now()
    }

    /// Whether a request may be given what the provider adds. A token endpoint, or a public
    /// operation, may have a host that is not the API's.
    pub fn is_for_api(&self, request: &Request) -> bool {
        let needs_nothing = matches!(request.access, Access::Anonymous | Access::Public);
        !request.is_foreign() && (self.is_at_endpoint(request) || !needs_nothing)
    }

    fn is_at_endpoint(&self, request: &Request) -> bool {
        request.url.origin() == self.addresses.endpoint.origin()
    }

    /// Adds the provider's headers and credentials to a request for the API, and strips one for a
    /// foreign origin.
    pub async fn authorize(
        &self,
        sender: &dyn Sender,
        scanner: impl Fn() -> Arc<Scanner>,
        request: &mut Request,
    ) -> Result<Carried, Failure> {
        if request.is_foreign() {
            // A link can repeat the key that was in the query.
            let scanner = scanner();
            retain_query(&mut request.url, |_, value| !scanner.finds(value));
            request.headers = HeaderMap::new();
        }
        if !self.is_for_api(request) {
            return Ok(Carried::default());
        }
        let is_at_endpoint = self.is_at_endpoint(request);
        for (name, value) in &self.headers {
            if !is_at_endpoint && self.credentials.is_left_out(name.as_str(), &request.access) {
                continue;
            }
            request.headers.entry(name).or_insert_with(|| value.clone());
            if name == COOKIE {
                request.add_cookies(&cookies_in(value.to_str().unwrap_or_default()))?;
            }
        }
        (self.credentials.add_to(request, is_at_endpoint, sender)).await
    }

    /// Sends `raw`, which is made from `request`, once and as it is.
    pub async fn send(
        &self,
        request: &Request,
        raw: reqwest::Request,
        turn: Turn<'_>,
        parse: Parser<'_>,
    ) -> Result<Response, Failure> {
        let answer = async {
            let received = self.transport.send(raw).await?;
            Ok(read(request, received, self.now(), parse).await)
        };
        turn.take(answer).await
    }
}

type Parser<'a> = &'a (dyn Fn(&str) -> serde_json::Result<Json> + Sync);

/// The model's headers, and over them the user's.
fn common_headers(provider: &Provider, settings: &Settings) -> Result<HeaderMap> {
    let fill = |text: &str| Sources::of_settings(settings).fill(&Template::parse(text));
    let described = provider.headers.iter();
    let described = described.filter_map(|(name, text)| Some((name.clone(), fill(text)?)));
    let mut headers = HeaderMap::new();
    for (name, value) in described.chain(settings.headers.clone()) {
        let (name, value) = header(&name, &value).map_err(Failure::unredacted)?;
        headers.insert(name, value);
    }
    Ok(headers)
}

/// The answer to `request`, with its body read in the charset that it declares.
async fn read(
    request: &Request,
    received: Received,
    now: SystemTime,
    parse: Parser<'_>,
) -> Response {
    let bytes = Bytes::from(received.body);
    let mut whole = hyper::Response::new(bytes.clone());
    whole.headers_mut().clone_from(&received.headers);
    let text = reqwest::Response::from(whole).text().await;
    let (json, text) = match text.unwrap_or_default() {
        text if text.trim().is_empty() => (Json::Null, None),
        text => parse(&text).map_or((Json::Null, Some(text)), |it| (it, None)),
    };
    let mut response = Response {
        label: request.label(),
        url: request.url.clone(),
        foreign: request.is_foreign(),
        follows_doubt: false,
        has_failed: false,
        says_busy: false,
        received: now,
        status: received.status,
        headers: received.headers,
        json,
        text,
        bytes,
    };
    response.says_busy = says_busy(request, &response);
    response
}
