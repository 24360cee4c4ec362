//! Which credentials the settings give, and which of them a request carries.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use reqwest::header::AUTHORIZATION;

use super::given::Given;
use super::login::Login;
use super::oauth2::OAuth2;
use super::proof::Proof;
use super::token::{Sender, Token};
use crate::rest::http::addresses::Addresses;
use crate::rest::http::request::basic;
use crate::rest::http::{Access, Failure, Request};
use crate::rest::model::{ApiKey, KeyPlace, Provider};
use crate::rest::resolved::Template;
use crate::rest::settings::{Settings, invalid};
use crate::rest::sync::lock;
use crate::{Result, Value};

/// What calls name the user's token by, and one that is issued.
const TOKEN: &str = "token";

pub(crate) struct Credentials {
    /// By setting. Of two that set one header, the first is sent.
    keys: Vec<(String, Proof)>,
    /// The user's name and password, unless a token is fetched with them.
    basic: Option<Proof>,
    given: Option<Given>,
    /// How `given` is sent, if not as a bearer token.
    token_key: Option<ApiKey>,
    /// Each header that carries a credential, with the setting for it.
    carriers: Vec<(String, String)>,
    issuer: Option<Issuer>,
    /// Secrets that are made from the settings, or issued by the server.
    secrets: Mutex<Vec<String>>,
}

enum Issuer {
    OAuth2(Box<OAuth2>),
    Login(Box<Login>),
}

/// What a request was given.
#[derive(Default)]
pub(crate) struct Carried {
    issued: Option<Arc<Token>>,
    given: Option<String>,
    /// [`Access::Widest`] would give it more.
    pub is_narrow: bool,
}

impl Credentials {
    pub fn new(provider: &Provider, settings: &Settings, addresses: &Addresses) -> Result<Self> {
        let (issuer, given) = issuer(provider, settings, addresses)?;
        let is_for_issuer = |name: &str| match &issuer {
            Some(Issuer::Login(login)) => login.call.sends(name),
            Some(Issuer::OAuth2(_)) => name == "username",
            None => false,
        };
        let mut keys = Vec::new();
        for (name, key) in provider.api_keys.iter().rev() {
            if let Some(value) = settings
                .get(name)
                .filter(|_| name != TOKEN && !is_for_issuer(name))
            {
                keys.push((name.clone(), sendable(name, Proof::new(Some(key), value))?));
            }
        }
        let is_taken = is_for_issuer("username") || provider.api_keys.contains_key("username");
        let username = settings.get("username").filter(|_| !is_taken);
        let basic = username.map(|it| basic(it, settings.get("password").unwrap_or_default()));
        let of_login = provider.login.as_ref().and_then(|it| it.send.as_ref());
        let token_key = of_login.or(provider.api_keys.get(TOKEN));
        if let Some(Given::Text(token)) = &given {
            sendable(TOKEN, Proof::new(token_key, token))?;
        }
        Ok(Self {
            keys,
            carriers: carriers(provider),
            secrets: Mutex::new(Vec::from_iter(basic.clone())),
            basic: basic.map(Proof::authorization),
            given,
            token_key: token_key.cloned(),
            issuer,
        })
    }

    /// Whether a header is for a credential that `access` leaves out. One in the `headers` setting is as
    /// much a secret as one in its own.
    pub fn is_left_out(&self, header: &str, access: &Access) -> bool {
        let Access::Described { credentials, .. } = access else {
            return false;
        };
        let own = self
            .carriers
            .iter()
            .filter(|(it, _)| it.eq_ignore_ascii_case(header));
        let settings = Vec::from_iter(own.map(|(_, setting)| setting));
        !settings.is_empty()
            && !credentials.is_empty()
            && !settings.iter().any(|it| credentials.contains(it))
    }

    pub fn secrets(&self) -> Vec<String> {
        lock(&self.secrets).clone()
    }

    pub fn hide(&self, secret: &str) {
        let mut secrets = lock(&self.secrets);
        if secrets.iter().all(|it| it != secret) {
            secrets.push(secret.to_owned());
        }
    }

    /// Adds those that the request takes and does not set itself. Only a request that
    /// `is_at_endpoint` gets any that its call does not name.
    pub async fn add_to(
        &self,
        request: &mut Request,
        is_at_endpoint: bool,
        sender: &dyn Sender,
    ) -> Result<Carried, Failure> {
        let access = request.access.clone();
        let all = self.available(&access);
        let chosen = Vec::from_iter(all.iter().copied().filter(|name| match &access {
            Access::Anonymous | Access::Public => false,
            Access::Described { credentials, .. } if !credentials.is_empty() => {
                let is_named = |name: &str| credentials.iter().any(|it| it == name);
                is_named(name) || (is_at_endpoint && !all.iter().copied().any(is_named))
            }
            _ => true,
        }));
        let has_own_authorization = request.headers.contains_key(AUTHORIZATION);
        for (_, key) in self.keys.iter().filter(|it| chosen.contains(&&*it.0)) {
            key.add_to(request)?;
        }
        let mut carried = Carried::default();
        if chosen.contains(&TOKEN) {
            carried = self
                .add_token(request, has_own_authorization, sender)
                .await?;
        }
        if let Some(basic) = self.basic.as_ref().filter(|_| chosen.contains(&"username")) {
            basic.add_to(request)?;
        }
        let is_narrow = carried.issued.as_ref().is_some_and(|it| it.is_narrow);
        carried.is_narrow = is_at_endpoint && (is_narrow || chosen.len() < all.len());
        Ok(carried)
    }

    /// The names of the credentials that are set, and that a request of this kind could carry.
    fn available(&self, access: &Access) -> Vec<&str> {
        let is_login = *access == Access::Login;
        let has_token = !is_login && (self.given.is_some() || self.issuer.is_some());
        // A session stands in for the password that opened it.
        let has_basic = self.basic.is_some() && (is_login || self.issuer.is_none());
        let keys = self.keys.iter().map(|(name, _)| name.as_str());
        let all = keys.chain(has_token.then_some(TOKEN));
        let all = all.chain(has_basic.then_some("username"));
        all.filter(|_| *access != Access::Anonymous).collect()
    }

    async fn add_token(
        &self,
        request: &mut Request,
        has_own_authorization: bool,
        sender: &dyn Sender,
    ) -> Result<Carried, Failure> {
        let given = self.given.as_ref().map(Given::read).transpose()?;
        given.iter().for_each(|it| self.hide(it));
        let values = Value::object([(TOKEN, given.as_deref())]);
        let issued = match (&self.issuer, &request.access) {
            (None, _) => {
                if let Some(token) = &given {
                    Proof::new(self.token_key.as_ref(), token).add_to(request)?;
                }
                return Ok(Carried {
                    given,
                    ..Carried::default()
                });
            }
            (Some(Issuer::Login(login)), _) => login.session(sender, &values).await?,
            (Some(Issuer::OAuth2(_)), _) if has_own_authorization => return Ok(Carried::default()),
            (Some(Issuer::OAuth2(oauth2)), Access::Described { scopes, .. }) => {
                oauth2.token(sender, &values, Some(scopes)).await?
            }
            (Some(Issuer::OAuth2(oauth2)), _) => oauth2.token(sender, &values, None).await?,
        };
        (issued.proofs.iter()).try_for_each(|it| it.add_to(request))?;
        Ok(Carried {
            issued: Some(issued),
            ..Carried::default()
        })
    }

    /// Drops a token that an answer shows to have expired. Returns whether there will be another.
    pub fn renew(&self, carried: &Carried, status: u16, is_sent_to_sign_in: bool) -> bool {
        let has_expired = match &self.issuer {
            Some(Issuer::Login(it)) if is_sent_to_sign_in || it.model.expired.contains(&status) => {
                true
            }
            _ => status == 401,
        };
        match (&carried.issued, &carried.given, &self.given) {
            (Some(token), ..) if !has_expired => {
                token.has_worked.store(true, Ordering::Relaxed);
                false
            }
            _ if !has_expired => false,
            (Some(token), ..) => {
                token.reject();
                true
            }
            (None, Some(sent), Some(given)) => given.read().is_ok_and(|now| now != *sent),
            _ => false,
        }
    }
}

/// Who issues tokens, and the user's own token. That is sent as it is unless an issuer trades it.
fn issuer(
    provider: &Provider,
    settings: &Settings,
    addresses: &Addresses,
) -> Result<(Option<Issuer>, Option<Given>)> {
    let login = provider.login.as_ref().map(Login::new);
    let mut parameters = provider.oauth2.iter().flat_map(|it| it.parameters.values());
    let oauth2_trades = parameters.any(|it| Template::parse(it).sources().any(|it| it == TOKEN));
    let login_trades = login.as_ref().is_some_and(|it| it.call.sends(TOKEN));
    let given = Given::of(settings, oauth2_trades || login_trades);
    let oauth2 = match &provider.oauth2 {
        Some(model) if given.is_none() || oauth2_trades => {
            OAuth2::new(model, settings, addresses, given.is_some())?
        }
        _ => None,
    };
    // A login whose settings are all unset is not meant, since another credential may serve.
    let is_meant = |login: &Login| {
        let mut names = login.call.always.iter().map(|it| &it.source);
        let is_set = |name: &String| settings.get(name).is_some();
        login.call.always.is_empty() || names.any(is_set)
    };
    let login = login.filter(|it| match given {
        Some(_) => login_trades,
        None => is_meant(it),
    });
    let oauth2 = oauth2.map(|it| Issuer::OAuth2(it.into()));
    Ok((oauth2.or(login.map(|it| Issuer::Login(it.into()))), given))
}

fn carriers(provider: &Provider) -> Vec<(String, String)> {
    let keys = provider
        .api_keys
        .iter()
        .filter_map(|(setting, key)| match key.place {
            KeyPlace::Header => Some((key.name.as_str(), setting.as_str())),
            KeyPlace::Cookie => Some(("cookie", setting.as_str())),
            KeyPlace::Query => None,
        });
    let usual = [TOKEN, "username", "headers"].map(|it| ("authorization", it));
    let all = keys.chain(usual).chain([("cookie", "headers")]);
    Vec::from_iter(all.map(|(header, setting)| (header.into(), setting.into())))
}

/// An error blames `setting`.
fn sendable(setting: &str, proof: Proof) -> Result<Proof> {
    proof
        .flaw()
        .map_or(Ok(proof), |it| Err(invalid(setting, it)))
}
