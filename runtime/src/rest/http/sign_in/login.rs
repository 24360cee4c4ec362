//! A session that a call of the API's own opens.

use std::sync::Arc;

use reqwest::header::SET_COOKIE;
use tokio::sync::Mutex;

use super::proof::Proof;
use super::token::{Issued, Sender, Token, renewal};
use crate::Value;
use crate::rest::codec::scalar_text;
use crate::rest::http::request::cookies_in;
use crate::rest::http::{CHECK_CREDENTIALS, Failure, Response};
use crate::rest::model::{self, KeyPlace};
use crate::rest::resolved::{Call, Field};

/// One may have been refused before its first success was seen.
const MAX_USELESS: usize = 2;

pub(super) struct Login {
    pub model: model::Login,
    pub call: Call,
    /// Held during a login, so that concurrent calls share one.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    issued: Issued,
    /// How many sessions in a row have never worked.
    useless: usize,
}

impl Login {
    pub fn new(model: &model::Login) -> Self {
        Self {
            call: Call::new(&model.call),
            model: model.clone(),
            state: Mutex::default(),
        }
    }

    /// The current session, or a new one.
    pub async fn session(
        &self,
        sender: &dyn Sender,
        values: &Value,
    ) -> Result<Arc<Token>, Failure> {
        let State { issued, useless } = &mut *self.state.lock().await;
        if let Some(current) = issued.current(sender.now()) {
            return current;
        }
        *useless = if issued.has_never_worked() {
            *useless + 1
        } else {
            0
        };
        // A form may answer a wrong password with a cookie, and more tries could lock the account.
        let outcome = match *useless {
            ..MAX_USELESS => self.open(sender, values).await,
            _ => Err(Failure::new(
                format!("the API refuses the sessions that {} opens", self.call),
                CHECK_CREDENTIALS,
            )),
        };
        issued.keep(outcome, "Could not sign in", sender.now())
    }

    async fn open(&self, sender: &dyn Sender, values: &Value) -> Result<Token, Failure> {
        let asked = sender.now();
        let response = sender.log_in(&self.call, values).await?;
        // A form that is meant for a browser answers with a redirect.
        match response.status {
            302 | 303 if response.has_failed => {
                let summary = format!("{} led back to the page to sign in", response.label);
                return Err(Failure::new(summary, CHECK_CREDENTIALS));
            }
            302 | 303 => {}
            _ if response.is_success() => {}
            _ => return Err(sender.refusal(&response)),
        }
        let lacks = |what: &str| {
            Failure::new(
                format!("{} gave no {what}", response.label),
                CHECK_CREDENTIALS,
            )
        };
        let mut proofs = cookies(&response);
        proofs.iter().for_each(|it| sender.hide(&it.value));
        let model = &self.model;
        match model.token_header.as_ref().or(model.token.as_ref()) {
            Some(place) => {
                let token = self.token_in(&response).filter(|it| !it.is_empty());
                let token = token.ok_or_else(|| lacks(&format!("token at `{place}`")))?;
                sender.hide(&token);
                proofs.insert(0, Proof::new(model.send.as_ref(), &token));
            }
            None if proofs.is_empty() => return Err(lacks("cookie")),
            None => {}
        }
        let end = (model.expires.as_ref()).and_then(|field| self.text_at(field, &response));
        Ok(Token {
            proofs,
            renew_at: end.and_then(|it| renewal(&it, asked)),
            ..Token::default()
        })
    }

    fn token_in(&self, response: &Response) -> Option<String> {
        let in_header = (self.model.token_header.as_ref()).and_then(|it| response.header(it));
        in_header
            .map(str::to_owned)
            .or_else(|| match self.model.token.as_deref()? {
                "" if response.is_web_page() => None,
                "" => (response.text.as_ref().map(|it| it.trim().to_owned()))
                    .or_else(|| scalar_text(self.call.unwrap.get(&response.json)?)),
                field => self.text_at(field, response),
            })
    }

    fn text_at(&self, field: &str, response: &Response) -> Option<String> {
        let mut response = response.clone();
        response.read_as_form();
        scalar_text((Field::parse(field).under(&self.call.unwrap)).get(&response.json)?)
    }
}

/// The cookies that an answer sets, the last of a name first. An empty one is being removed.
fn cookies(response: &Response) -> Vec<Proof> {
    let headers = response.headers.get_all(SET_COOKIE).iter().rev();
    let pairs = headers.filter_map(|it| cookies_in(it.to_str().ok()?).into_iter().next());
    let mut proofs: Vec<Proof> = Vec::new();
    for (name, value) in pairs {
        if !value.is_empty() && proofs.iter().all(|it| it.name != name) {
            let place = KeyPlace::Cookie;
            proofs.push(Proof { place, name, value });
        }
    }
    proofs
}
