//! The provider's credentials, and how a request comes to carry them.

use std::sync::Mutex;

use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap};

use super::oauth2::TokenSource;
use super::request::{append_query, basic, header, retain_query};
use super::{Failure, Request, Sender};
use crate::Result;
use crate::rest::model::{KeyPlace, Provider};
use crate::rest::settings::{Settings, invalid};
use crate::rest::sync::lock;

#[derive(Default)]
pub(super) struct Credentials {
    headers: HeaderMap,
    query: Vec<(String, String)>,
    pub oauth2: Option<TokenSource>,
    /// Secrets that are made from the settings, or issued by the server.
    pub secrets: Mutex<Vec<String>>,
}

impl Credentials {
    /// `default` is the endpoint that the description gives.
    pub fn new(
        provider: &Provider,
        settings: &Settings,
        endpoint: &Url,
        default: Option<&Url>,
    ) -> Result<Self> {
        let mut credentials = Self::default();
        let token = token(settings);
        if let (Some(oauth2), None) = (&provider.oauth2, token) {
            let secrets = &credentials.secrets;
            credentials.oauth2 = TokenSource::new(oauth2, settings, endpoint, default, secrets)?;
        }
        if let (Some(username), None) = (settings.get("username"), &credentials.oauth2) {
            let value = basic(username, settings.get("password").unwrap_or_default());
            credentials.add_header("username", AUTHORIZATION.as_str(), &value)?;
            lock(&credentials.secrets).push(value);
        }
        if let Some(token) = token
            && !provider.api_keys.contains_key("token")
        {
            credentials.add_header("token", AUTHORIZATION.as_str(), &prefixed("Bearer ", token))?;
        }
        credentials.add_api_keys(provider, settings)?;
        Ok(credentials)
    }

    fn add_api_keys(&mut self, provider: &Provider, settings: &Settings) -> Result<()> {
        let mut cookies = Vec::new();
        for (setting, key) in &provider.api_keys {
            let value = match setting.as_str() {
                "token" => token(settings),
                _ => settings.get(setting),
            };
            let Some(value) = value else { continue };
            let value = prefixed(&key.prefix, value);
            match key.place {
                KeyPlace::Header => self.add_header(setting, &key.name, &value)?,
                KeyPlace::Query => self.query.push((key.name.clone(), value)),
                KeyPlace::Cookie if value.contains(';') => {
                    return Err(invalid(setting, "free of `;`"));
                }
                KeyPlace::Cookie => cookies.push(format!("{}={value}", key.name)),
            }
        }
        if !cookies.is_empty() {
            self.add_header("api_key", "cookie", &cookies.join("; "))?;
        }
        Ok(())
    }

    /// An error blames `setting`.
    fn add_header(&mut self, setting: &str, name: &str, value: &str) -> Result<()> {
        let (name, value) =
            header(name, value).map_err(|_| invalid(setting, "one line of text"))?;
        self.headers.insert(name, value);
        Ok(())
    }

    /// Adds the credentials that the request does not set itself. Returns the OAuth2 token used.
    pub async fn sign(
        &self,
        sender: &dyn Sender,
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
        match &self.oauth2 {
            Some(source) if !is_self_signed => {
                let token = source.token(sender, &self.secrets).await?;
                request.set_header(AUTHORIZATION.as_str(), &format!("Bearer {token}"))?;
                Ok(Some(token))
            }
            _ => Ok(None),
        }
    }
}

/// The `token` setting, unless it comes from the environment and the provider block has a login.
/// Both would set `Authorization`.
fn token(settings: &Settings) -> Option<&str> {
    let has_login = settings.is_stated("username") || settings.is_stated("client_id");
    if has_login && !settings.is_stated("token") {
        return None;
    }
    settings.get("token")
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
