//! OAuth2 tokens, fetched on demand with the scopes that calls need.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use reqwest::Url;
use reqwest::header::AUTHORIZATION;
use serde_json::{Map, Value as Json};
use tokio::sync::Mutex;

use super::proof::Proof;
use super::token::{Issued, Sender, Token, renewal};
use super::token_url::token_url;
use crate::rest::codec::scalar_text;
use crate::rest::http::addresses::Addresses;
use crate::rest::http::request::basic;
use crate::rest::http::style::Escaping;
use crate::rest::http::{Failure, Request, Response};
use crate::rest::model::{self, Encoding, Grant, Method};
use crate::rest::resolved::Template;
use crate::rest::settings::Settings;
use crate::{Result, Value};

const LEAD: &str = "Could not get an access token";

pub(super) struct OAuth2 {
    url: Url,
    /// What the grant and the settings say. The model's `parameters` go over it, and the user's last.
    fields: Map<String, Json>,
    parameters: Vec<(String, Template)>,
    users_parameters: BTreeMap<String, String>,
    /// Held while a token is fetched, so that concurrent calls share one.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// One token with every scope that a call has needed so far, since some servers keep only the last.
    scoped: Issued,
    scopes: BTreeSet<String>,
    /// The scopes that this client may not ask for.
    refused: BTreeSet<String>,
    /// One with the scopes that the server gives unasked.
    plain: Issued,
    /// The way of asking that worked last time.
    way: usize,
}

impl OAuth2 {
    /// There is none unless the settings hold a login, or there is a token that it `trades`.
    pub fn new(
        model: &model::OAuth2,
        settings: &Settings,
        addresses: &Addresses,
        trades: bool,
    ) -> Result<Option<Self>> {
        let Some(fields) = grant_fields(model, settings, trades) else {
            return Ok(None);
        };
        let parameters = model.parameters.iter();
        Ok(Some(Self {
            url: token_url(model, settings, addresses)?,
            fields,
            parameters: Vec::from_iter(
                parameters.map(|(key, it)| (key.clone(), Template::parse(it))),
            ),
            users_parameters: settings.token_parameters.clone(),
            state: Mutex::default(),
        }))
    }

    /// A token that has the `needed` scopes; or with `None`, those that the server gives unasked.
    pub async fn token(
        &self,
        sender: &dyn Sender,
        values: &Value,
        needed: Option<&[String]>,
    ) -> Result<Arc<Token>, Failure> {
        let fields = self.all_fields(sender, values);
        let state = &mut *self.state.lock().await;
        if let Some(needed) = needed.filter(|_| !fields.contains_key("scope"))
            && let Some(outcome) = self.scoped(sender, &fields, needed, state).await
        {
            return outcome;
        }
        if let Some(current) = state.plain.current(sender.now()) {
            return current;
        }
        let outcome = self.fetch(sender, &fields, &mut state.way).await;
        (state.plain).keep(outcome.map_err(|it| it.failure), LEAD, sender.now())
    }

    /// `None` if there is no scope to ask for.
    async fn scoped(
        &self,
        sender: &dyn Sender,
        fields: &Map<String, Json>,
        needed: &[String],
        state: &mut State,
    ) -> Option<Result<Arc<Token>, Failure>> {
        loop {
            let is_new = |it: &&String| !state.scopes.contains(*it) && !state.refused.contains(*it);
            let new = BTreeSet::from_iter(needed.iter().filter(is_new).cloned());
            match state.scoped.current(sender.now()) {
                Some(current) if new.is_empty() || current.is_err() => return Some(current),
                _ if new.is_empty() && state.scopes.is_empty() => return None,
                _ => {}
            }
            let scopes = &state.scopes | &new;
            let mut fields = fields.clone();
            let scope = Vec::from_iter(scopes.iter().map(String::as_str)).join(" ");
            fields.insert("scope".into(), scope.into());
            let outcome = match self.fetch(sender, &fields, &mut state.way).await {
                // A description may be wrong, and the API's answer will say what is lacking.
                Err(refusal) if refusal.may_be_about_scopes && !new.is_empty() => {
                    state.refused.extend(new);
                    continue;
                }
                Err(refusal) => Err(refusal.failure),
                Ok(token) => {
                    state.scopes = scopes;
                    let is_narrow = true;
                    Ok(Token { is_narrow, ..token })
                }
            };
            return Some(state.scoped.keep(outcome, LEAD, sender.now()));
        }
    }

    fn all_fields(&self, sender: &dyn Sender, values: &Value) -> Map<String, Json> {
        let described = (self.parameters.iter())
            .filter_map(|(name, it)| Some((name.clone(), sender.fill(it, values)?)));
        let mut fields = self.fields.clone();
        for (name, value) in described {
            // A setting says more than the model's default for it.
            if !(matches!(&*name, "audience" | "scope") && fields.contains_key(&name)) {
                fields.insert(name, value.into());
            }
        }
        fields
            .extend((self.users_parameters.clone().into_iter()).map(|(key, it)| (key, it.into())));
        fields
    }

    /// Asks in each way in turn, while the refusals may be about the form of the request.
    async fn fetch(
        &self,
        sender: &dyn Sender,
        fields: &Map<String, Json>,
        way: &mut usize,
    ) -> Result<Token, Refusal> {
        let (ways, mut reported) = (self.ways(sender, fields)?, None);
        for (index, request) in ways.iter().enumerate().skip(*way) {
            let asked = sender.now();
            let mut response = sender.send_for_token(request.clone()).await?;
            response.read_as_form();
            if response.is_success() && response.json["error"].is_null() {
                *way = index;
                return Ok(token_in(&response, sender, asked)?);
            }
            response.has_failed = response.is_success();
            let error = response.json["error"].as_str().unwrap_or_default();
            // A wrong password must not be tried again with fewer scopes.
            let is_verdict =
                response.status == 401 || matches!(error, "invalid_grant" | "invalid_client");
            let refusal = Refusal {
                failure: sender.refusal(&response),
                may_be_about_scopes: response.mentions("scope")
                    || (!is_verdict && matches!(response.status, 200 | 400 | 403 | 422)),
            };
            let next = ways.get(index + 1);
            let next_is_basic = next.is_some_and(|next| next.headers.contains_key(AUTHORIZATION));
            let is_about_form = matches!(response.status, 400 | 415 | 422)
                && !matches!(error, "invalid_grant" | "invalid_scope");
            let is_about_client = response.status == 401 && error != "invalid_scope";
            if !(is_about_form || (is_about_client && next_is_basic)) {
                return Err(refusal);
            }
            if response.status == 401 || reported.is_none() {
                reported = Some(refusal);
            }
        }
        Err(reported.unwrap_or_else(|| Failure::cancelled().into()))
    }

    /// The ways to ask, since few servers follow the standard to the letter.
    fn ways(
        &self,
        sender: &dyn Sender,
        fields: &Map<String, Json>,
    ) -> Result<Vec<Request>, Failure> {
        let way = |encoding: Encoding, without: &[&str]| {
            let mut fields = fields.clone();
            fields.retain(|name, _| !without.contains(&name.as_str()));
            Request {
                body: Some(Json::Object(fields)),
                format: encoding.into(),
                ..Request::to(Method::Post, self.url.clone())
            }
        };
        let mut ways = vec![way(Encoding::Form, &[])];
        let escaped = |name| Some(Escaping::Url.apply(fields.get(name)?.as_str()?));
        if let Some((id, secret)) = escaped("client_id").zip(escaped("client_secret")) {
            let mut request = way(Encoding::Form, &["client_id", "client_secret"]);
            let value = basic(&id, &secret);
            request.set_header(AUTHORIZATION.as_str(), &value)?;
            sender.hide(&value);
            ways.push(request);
        }
        ways.push(way(Encoding::Json, &[]));
        ways.push(way(Encoding::Json, &["grant_type"]));
        Ok(ways)
    }
}

struct Refusal {
    failure: Failure,
    may_be_about_scopes: bool,
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self {
            failure,
            may_be_about_scopes: false,
        }
    }
}

/// What a request for a token says, if the settings hold a login.
fn grant_fields(
    model: &model::OAuth2,
    settings: &Settings,
    trades: bool,
) -> Option<Map<String, Json>> {
    let (grant_type, login): (_, &[_]) = match model.grant {
        Grant::Password if settings.get("username").is_some() => {
            ("password", &["username", "password"])
        }
        _ if trades || settings.get("client_id").is_some() => ("client_credentials", &[]),
        _ => return None,
    };
    let mut fields = Map::new();
    for &name in login
        .iter()
        .chain(&["client_id", "client_secret", "audience"])
    {
        if let Some(value) = settings.built_in(name) {
            fields.insert(name.to_owned(), value.into());
        }
    }
    let described = model.scopes.join(" ");
    let scopes = settings.get("scopes").unwrap_or(&described);
    if !scopes.is_empty() {
        fields.insert("scope".to_owned(), scopes.into());
    }
    fields.insert("grant_type".to_owned(), grant_type.into());
    Some(fields)
}

fn token_in(
    response: &Response,
    sender: &dyn Sender,
    asked: std::time::SystemTime,
) -> Result<Token, Failure> {
    let field = |name: &str| {
        let at = |place: &str| scalar_text(response.field(place)?);
        at(name).or_else(|| at(&format!("/data/{name}")))
    };
    let token = field("access_token").or_else(|| field("token"));
    let token = token.ok_or_else(|| {
        let summary = format!("{} gave no `access_token`", response.label);
        Failure::new(summary, "Check `token_url`.")
    })?;
    sender.hide(&token);
    let end = field("expires_in").or_else(|| field("expires_at"));
    Ok(Token {
        proofs: vec![Proof::authorization(format!("Bearer {token}"))],
        renew_at: end.and_then(|it| renewal(&it, asked)),
        ..Token::default()
    })
}
