//! OAuth2 tokens, fetched on demand and shared by all calls.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use reqwest::Url;
use reqwest::header::AUTHORIZATION;
use serde_json::{Map, Value as Json};

use super::body::escape;
use super::request::{basic, web_url};
use super::{Failure, Request, Response};
use crate::Result;
use crate::rest::codec::scalar_text;
use crate::rest::model::{Encoding, Grant, Method, OAuth2};
use crate::rest::settings::{Settings, invalid};
use crate::rest::sync::lock;
use crate::rest::time;

/// How long a failure stands. Every waiting call trying a wrong password could lock the account.
const FAILURE_LIFE: Duration = Duration::from_secs(10);
/// A token is replaced when a tenth of its life is left, but no earlier than this before its end.
const MARGIN: Duration = Duration::from_secs(60);

/// The operation that needs a token, whose deadline and retries apply to fetching it.
#[async_trait]
pub(crate) trait Sender: Sync {
    async fn send_for_token(&self, request: Request) -> Result<Response, Failure>;

    fn refusal(&self, response: &Response) -> Failure;

    fn now(&self) -> SystemTime;
}

pub(super) struct TokenSource {
    /// The ways to ask, since few servers follow the standard to the letter.
    attempts: Vec<Request>,
    /// Held while a token is fetched, so that concurrent calls share one.
    current: tokio::sync::Mutex<Fetched>,
}

#[derive(Default)]
struct Fetched {
    token: Option<Result<String, Failure>>,
    renew_at: Option<SystemTime>,
    /// The attempt that worked last time.
    attempt: usize,
}

impl TokenSource {
    /// There is none unless the settings hold a login.
    pub fn new(
        oauth2: &OAuth2,
        settings: &Settings,
        endpoint: &Url,
        default: Option<&Url>,
        secrets: &Mutex<Vec<String>>,
    ) -> Result<Option<Self>> {
        let Some(fields) = grant_fields(oauth2, settings) else {
            return Ok(None);
        };
        let url = token_url(oauth2, settings, endpoint, default)
            .ok_or_else(|| invalid("token_url", "a URL"))?;
        let attempt = |encoding, without: &[&str]| {
            let mut fields = fields.clone();
            fields.retain(|name, _| !without.contains(&name.as_str()));
            Request {
                body: Some(Json::Object(fields)),
                encoding,
                anonymous: true,
                ..Request::to(Method::Post, url.clone())
            }
        };
        let mut attempts = vec![attempt(Encoding::Form, &[])];
        if let Some((id, secret)) = settings.get("client_id").zip(settings.get("client_secret")) {
            let mut request = attempt(Encoding::Form, &["client_id", "client_secret"]);
            let value = basic(&escape(id), &escape(secret));
            request
                .set_header(AUTHORIZATION.as_str(), &value)
                .map_err(|_| invalid("client_id", "text"))?;
            lock(secrets).push(value);
            attempts.push(request);
        }
        attempts.push(attempt(Encoding::Json, &[]));
        attempts.push(attempt(Encoding::Json, &["grant_type"]));
        let current = tokio::sync::Mutex::default();
        Ok(Some(Self { attempts, current }))
    }

    /// The current token, or a new one, which is added to `secrets`.
    pub async fn token(
        &self,
        sender: &dyn Sender,
        secrets: &Mutex<Vec<String>>,
    ) -> Result<String, Failure> {
        let mut current = self.current.lock().await;
        let is_fresh = current.renew_at.is_none_or(|time| sender.now() < time);
        if is_fresh && let Some(token) = &current.token {
            return token.clone();
        }
        let outcome = self.fetch(sender, &mut current).await.map_err(|failure| {
            let summary = format!("Could not get an access token: {}", failure.summary);
            Failure::new(summary, failure.detail)
        });
        match &outcome {
            Ok(token) => lock(secrets).push(token.clone()),
            Err(_) => current.renew_at = Some(sender.now() + FAILURE_LIFE),
        }
        current.token = Some(outcome.clone());
        outcome
    }

    /// Drops `token`, unless another call has replaced it already.
    pub async fn reject(&self, token: &str) {
        let mut current = self.current.lock().await;
        if matches!(&current.token, Some(Ok(held)) if held == token) {
            current.token = None;
        }
    }

    /// Asks in each way in turn, while the refusals may be about the form of the request.
    async fn fetch(&self, sender: &dyn Sender, current: &mut Fetched) -> Result<String, Failure> {
        let mut reported = None;
        for (index, request) in self.attempts.iter().enumerate().skip(current.attempt) {
            let asked = sender.now();
            let response = sender.send_for_token(request.clone()).await?;
            if response.is_success() {
                current.renew_at = renewal(&response, asked);
                current.attempt = index;
                return access_token(&response);
            }
            let failure = sender.refusal(&response);
            let next = self.attempts.get(index + 1);
            let next_is_basic = next.is_some_and(|next| next.headers.contains_key(AUTHORIZATION));
            let is_verdict = response.status == 401 || response.json["error"] == "invalid_grant";
            let is_about_form = matches!(response.status, 400 | 415 | 422) && !is_verdict;
            if !(is_about_form || (response.status == 401 && next_is_basic)) {
                return Err(failure);
            }
            if is_verdict || reported.is_none() {
                reported = Some(failure);
            }
        }
        Err(reported.unwrap_or_else(Failure::cancelled))
    }
}

/// What a request for a token says, if the settings hold a login.
fn grant_fields(oauth2: &OAuth2, settings: &Settings) -> Option<Map<String, Json>> {
    let (grant_type, login): (_, &[_]) = match oauth2.grant {
        Grant::Password if settings.get("username").is_some() => {
            ("password", &["username", "password"])
        }
        _ if settings.get("client_id").is_some() => ("client_credentials", &[]),
        _ => return None,
    };
    let mut fields = Map::new();
    for &name in login.iter().chain(&["client_id", "client_secret"]) {
        if let Some(value) = settings.get(name) {
            fields.insert(name.to_owned(), value.into());
        }
    }
    let described = oauth2.scopes.join(" ");
    let scopes = settings.get("scopes").unwrap_or(&described);
    if !scopes.is_empty() {
        fields.insert("scope".to_owned(), scopes.into());
    }
    fields.insert("grant_type".to_owned(), grant_type.into());
    Some(fields)
}

/// Where to ask. A token endpoint on the API's own host moves with `endpoint`.
fn token_url(
    oauth2: &OAuth2,
    settings: &Settings,
    endpoint: &Url,
    default: Option<&Url>,
) -> Option<Url> {
    let is_on_own_host = |url: &Url| default.is_some_and(|api| api.origin() == url.origin());
    let own = web_url(&oauth2.token_url).filter(is_on_own_host);
    let described = own.as_ref().map_or(oauth2.token_url.as_str(), Url::path);
    let base = Url::parse(&format!("{}/", endpoint.as_str().trim_end_matches('/'))).ok()?;
    base.join(settings.get("token_url").unwrap_or(described))
        .ok()
}

fn access_token(response: &Response) -> Result<String, Failure> {
    let token = field(response, "access_token").or_else(|| field(response, "token"));
    token.ok_or_else(|| {
        let summary = format!("{} gave no `access_token`", response.label);
        Failure::new(summary, "Check `token_url`.")
    })
}

/// When to replace a token that was `asked` for at that time, if the answer says when it expires.
fn renewal(response: &Response, asked: SystemTime) -> Option<SystemTime> {
    let stated = field(response, "expires_in").or_else(|| field(response, "expires_at"))?;
    let life = time::expiry(&stated, asked)?.duration_since(asked).ok()?;
    Some(asked + life - (life / 10).min(MARGIN))
}

/// A field at the top of the answer, or under `data`.
fn field(response: &Response, name: &str) -> Option<String> {
    let at = |place: &str| scalar_text(response.field(place)?);
    at(name).or_else(|| at(&format!("/data/{name}")))
}
