//! The provider's credentials: those sent as they are, and OAuth2 tokens fetched on demand.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap};
use serde_json::{Map, Value as Json};

use super::connection::web_url;
use super::request::{append_query, header, retain_query};
use super::{Failure, Request, Session};
use crate::Result;
use crate::rest::client::lock;
use crate::rest::codec::json_text;
use crate::rest::field::Field;
use crate::rest::model::{Encoding, Grant, KeyPlace, Method, OAuth2, Provider};
use crate::rest::settings::{Settings, invalid};
use crate::rest::time;

pub(super) struct Credentials {
    headers: HeaderMap,
    query: Vec<(String, String)>,
    oauth2: Option<TokenSource>,
    /// Secrets that are made from the settings, or issued by the server.
    pub secrets: Mutex<Vec<String>>,
}

struct TokenSource {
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

impl Credentials {
    pub fn new(
        provider: &Provider,
        settings: &Settings,
        endpoint: &Url,
        default: Option<&Url>,
    ) -> Result<Self> {
        let mut headers = Vec::new();
        let mut query = Vec::new();
        let mut cookies = Vec::new();
        let mut secrets = Vec::new();

        // Where both would set `Authorization`, the provider block wins over the environment.
        let has_login = ["username", "client_id"]
            .into_iter()
            .any(|name| settings.is_stated(name));
        let token = settings
            .get("token")
            .filter(|_| settings.is_stated("token") || !has_login);
        let oauth2 = match provider.oauth2.as_ref().filter(|_| token.is_none()) {
            Some(oauth2) => TokenSource::new(oauth2, settings, endpoint, default, &mut secrets)?,
            None => None,
        };
        if let Some(username) = settings.get("username").filter(|_| oauth2.is_none()) {
            let value = basic(username, settings.get("password").unwrap_or_default());
            secrets.push(value.clone());
            headers.push(("username", AUTHORIZATION.as_str(), value));
        }
        if let Some(token) = token.filter(|_| !provider.api_keys.contains_key("token")) {
            headers.push(("token", AUTHORIZATION.as_str(), prefixed("Bearer ", token)));
        }
        for (setting, key) in &provider.api_keys {
            let Some(value) = (if setting == "token" {
                token
            } else {
                settings.get(setting)
            }) else {
                continue;
            };
            let value = prefixed(&key.prefix, value);
            match key.place {
                KeyPlace::Header => headers.push((setting, &key.name, value)),
                KeyPlace::Query => query.push((key.name.clone(), value)),
                KeyPlace::Cookie if value.contains(';') => {
                    return Err(invalid(setting, "free of `;`"));
                }
                KeyPlace::Cookie => cookies.push(format!("{}={value}", key.name)),
            }
        }
        if !cookies.is_empty() {
            headers.push(("api_key", "cookie", cookies.join("; ")));
        }
        let mut map = HeaderMap::new();
        for (setting, name, value) in headers {
            let (name, value) =
                header(name, &value).map_err(|_| invalid(setting, "one line of text"))?;
            map.insert(name, value);
        }
        Ok(Self {
            headers: map,
            query,
            oauth2,
            secrets: Mutex::new(secrets),
        })
    }

    /// Adds the credentials that the request does not set itself. Returns the OAuth2 token used.
    pub async fn sign(
        &self,
        session: &Session<'_>,
        request: &mut Request,
    ) -> Result<Option<String>, Failure> {
        let is_self_signed = request.headers.contains_key(AUTHORIZATION);
        for (name, value) in &self.headers {
            request.headers.entry(name).or_insert_with(|| value.clone());
        }
        retain_query(&mut request.url, |key, _| {
            self.query.iter().all(|(name, _)| name != key)
        });
        append_query(&mut request.url, &self.query);
        let Some(source) = self.oauth2.as_ref().filter(|_| !is_self_signed) else {
            return Ok(None);
        };
        let token = source.token(session, &self.secrets).await?;
        request.set_header(AUTHORIZATION.as_str(), &format!("Bearer {token}"))?;
        Ok(Some(token))
    }

    /// Drops a token that the server refused, unless another call has replaced it already.
    pub async fn reject(&self, token: &str) {
        if let Some(source) = &self.oauth2 {
            let mut current = source.current.lock().await;
            current
                .token
                .take_if(|current| current.as_ref().is_ok_and(|current| current == token));
        }
    }
}

impl TokenSource {
    fn new(
        oauth2: &OAuth2,
        settings: &Settings,
        endpoint: &Url,
        default: Option<&Url>,
        secrets: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let by_password = oauth2.grant == Grant::Password && settings.get("username").is_some();
        if !by_password && settings.get("client_id").is_none() {
            return Ok(None);
        }
        let resolve = |text: &str| {
            Url::parse(&format!("{}/", endpoint.as_str().trim_end_matches('/')))
                .ok()?
                .join(text)
                .ok()
        };
        let described = web_url(&oauth2.token_url)
            .filter(|url| default.is_some_and(|d| d.origin() == url.origin()));
        // A token endpoint on the API's own host moves with `endpoint`.
        let described = described
            .as_ref()
            .map_or(oauth2.token_url.as_str(), Url::path);
        let url = resolve(settings.get("token_url").unwrap_or(described))
            .ok_or_else(|| invalid("token_url", "a URL"))?;

        let mut fields = Map::new();
        let login = if by_password {
            &["username", "password"][..]
        } else {
            &[]
        };
        for name in login.iter().chain(&["client_id", "client_secret"]) {
            fields.extend(
                settings
                    .get(name)
                    .map(|value| ((*name).to_owned(), value.into())),
            );
        }
        let scopes = settings
            .get("scopes")
            .map_or_else(|| oauth2.scopes.join(" "), str::to_owned);
        fields.extend((!scopes.is_empty()).then(|| ("scope".to_owned(), scopes.into())));
        fields.insert(
            "grant_type".to_owned(),
            if by_password {
                "password"
            } else {
                "client_credentials"
            }
            .into(),
        );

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
        if let (Some(id), Some(secret)) = (settings.get("client_id"), settings.get("client_secret"))
        {
            let mut request = attempt(Encoding::Form, &["client_id", "client_secret"]);
            let value = basic(
                &super::template::escape(id),
                &super::template::escape(secret),
            );
            request
                .set_header(AUTHORIZATION.as_str(), &value)
                .map_err(|_| invalid("client_id", "text"))?;
            secrets.push(value);
            attempts.push(request);
        }
        attempts.extend([
            attempt(Encoding::Json, &[]),
            attempt(Encoding::Json, &["grant_type"]),
        ]);
        Ok(Some(Self {
            attempts,
            current: tokio::sync::Mutex::default(),
        }))
    }

    async fn token(
        &self,
        session: &Session<'_>,
        secrets: &Mutex<Vec<String>>,
    ) -> Result<String, Failure> {
        let mut current = self.current.lock().await;
        let is_fresh = current.renew_at.is_none_or(|time| SystemTime::now() < time);
        if let Some(token) = current.token.clone().filter(|_| is_fresh) {
            return token;
        }
        let outcome = self
            .fetch(session, &mut current)
            .await
            .map_err(|failure| Failure {
                summary: format!("Could not get an access token: {}", failure.summary),
                status: None,
                in_doubt: false,
                ..failure
            });
        match &outcome {
            Ok(token) => lock(secrets).push(token.clone()),
            // Every waiting call trying a wrong password in turn could lock the account.
            Err(_) => current.renew_at = Some(SystemTime::now() + Duration::from_secs(10)),
        }
        current.token = Some(outcome.clone());
        outcome
    }

    async fn fetch(&self, session: &Session<'_>, current: &mut Fetched) -> Result<String, Failure> {
        let mut reported = None;
        for (index, request) in self.attempts.iter().enumerate().skip(current.attempt) {
            let asked = SystemTime::now();
            let response = Box::pin(session.send_as_it_is(request.clone())).await?;
            if response.is_success() {
                let field = |name: &str| {
                    let places = [name.to_owned(), format!("/data/{name}")];
                    places
                        .iter()
                        .find_map(|place| json_text(Field::parse(place).get(&response.json)?))
                };
                let expiry = field("expires_in")
                    .or_else(|| field("expires_at"))
                    .and_then(|text| time::expiry(&text, asked));
                let life = expiry.and_then(|expiry| expiry.duration_since(asked).ok());
                current.renew_at =
                    life.map(|life| asked + life - (life / 10).min(Duration::from_secs(60)));
                current.attempt = index;
                return field("access_token")
                    .or_else(|| field("token"))
                    .ok_or_else(|| {
                        Failure::new(
                            format!("{} gave no `access_token`", response.label),
                            "Check `token_url`.",
                        )
                    });
            }
            let failure = session.refusal(&response);
            let next_is_basic = self
                .attempts
                .get(index + 1)
                .is_some_and(|next| next.headers.contains_key(AUTHORIZATION));
            let is_verdict = response.status == 401 || response.json["error"] == "invalid_grant";
            let is_about_form = matches!(response.status, 400 | 415 | 422) && !is_verdict;
            if !(is_about_form || (response.status == 401 && next_is_basic)) {
                return Err(failure);
            }
            reported = reported.filter(|_| !is_verdict).or(Some(failure));
        }
        Err(reported.unwrap_or_else(Failure::cancelled))
    }
}

fn basic(username: &str, password: &str) -> String {
    format!(
        "Basic {}",
        BASE64_STANDARD.encode(format!("{username}:{password}"))
    )
}

/// A value with a space in it brings its own scheme.
fn prefixed(prefix: &str, value: &str) -> String {
    let has_own = value.starts_with(prefix) || (prefix.ends_with(' ') && value.contains(' '));
    if has_own {
        value.to_owned()
    } else {
        format!("{prefix}{value}")
    }
}
