//! One request to one URL: its credentials, its turn and its signature.

use std::time::SystemTime;

use async_trait::async_trait;

use super::Session;
use super::sign_in_page::{is_page_to_sign_in, is_sent_to_sign_in};
use super::verdict::says_it_failed;
use crate::framework::catch_panic_in;
use crate::rest::codec::skim;
use crate::rest::http::{self, Access, Failure, Request, Response, Sender, Throttled};
use crate::rest::model::Method;
use crate::rest::resolved::{Call, Node, Template};
use crate::rest::signer::Outgoing;
use crate::{Value, log};

/// How often a token is replaced for one request. A short one may expire while that waits its turn.
const MAX_RENEWALS: usize = 2;

/// Sends to one URL. An expired token is replaced, and an answer that may be due to the credentials
/// that the call names is checked with all of them.
pub(super) async fn exchange(
    session: &Session<'_>,
    request: &Request,
) -> Result<Response, Failure> {
    let (response, is_narrow) = with_fresh_token(session, request).await?;
    if !is_narrow || !may_want_more(&response) {
        return Ok(response);
    }
    let widest = Request {
        access: Access::Widest,
        ..request.clone()
    };
    match with_fresh_token(session, &widest).await {
        Err(failure) if !failure.in_doubt && !failure.is_retryable => Ok(response),
        Ok((wider, _)) if matches!(wider.status, 401 | 403) && request.access != Access::Public => {
            Ok(response)
        }
        outcome => Ok(outcome?.0),
    }
}

/// Many servers hide what a caller may not see, and a 404 would take an object out of state.
fn may_want_more(response: &Response) -> bool {
    match response.status {
        401 | 403 | 404 => Throttled::of(response).is_none(),
        400 => response.mentions("scope"),
        _ => false,
    }
}

/// The answer, and whether the request could have carried more credentials.
async fn with_fresh_token(
    session: &Session<'_>,
    request: &Request,
) -> Result<(Response, bool), Failure> {
    let (connection, mut renewals) = (session.connection, 0);
    loop {
        let (mut authorized, scanner) = (request.clone(), || session.scanner());
        let carried = (connection.authorize(session, scanner, &mut authorized)).await?;
        let response = send_once(session, &authorized).await?;
        let (status, is_redirected) = (response.status, is_sent_to_sign_in(request, &response));
        let credentials = &connection.credentials;
        if renewals == MAX_RENEWALS || !credentials.renew(&carried, status, is_redirected) {
            return Ok((response, carried.is_narrow));
        }
        renewals += 1;
    }
}

async fn send_once(session: &Session<'_>, request: &Request) -> Result<Response, Failure> {
    let (client, connection) = (session.client, session.connection);
    let mut raw = request.encode()?;
    // Before the signature, which may hold the time.
    let turn = session.in_time(connection.pace.turn()).await?;
    if let Some(signer) = client
        .signer
        .as_ref()
        .filter(|_| connection.is_for_api(request))
    {
        let mut outgoing = Outgoing {
            raw: &mut raw,
            settings: &client.settings,
            connection,
        };
        let signing = catch_panic_in(async { signer.sign(&mut outgoing).await });
        session.in_time(signing).await??;
    }
    // Hooks see the whole answer, and an update may have to send it back.
    let skimmed = session.purpose.filter(|_| session.interceptor.is_none());
    let parse = |text: &str| match skimmed {
        Some(purpose) => skim(purpose, text, request.is_for_one_object),
        None => serde_json::from_str(text),
    };
    let outcome = connection.send(request, raw, turn, &parse).await;
    if session.refreshed().is_none() && request.method != Method::Get {
        client.run.pages.forget();
    }
    if log::enabled(log::Level::Debug) {
        let line = match &outcome {
            Ok(response) => format!("{}: {}", request.label(), response.status),
            Err(failure) => format!("{}: {}", request.label(), failure.detail),
        };
        log::debug(session.scanner().hide(&line));
    }
    outcome
}

#[async_trait]
impl Sender for Session<'_> {
    async fn send_for_token(&self, request: Request) -> Result<Response, Failure> {
        self.send_directly(request).await
    }

    async fn log_in(&self, call: &Call, values: &Value) -> Result<Response, Failure> {
        // The type at work may have a `password` of its own.
        let (root, sources) = (&Node::default(), self.client.sources(values));
        let mut request = http::build(self.connection, call, root, sources, Vec::new())?;
        request.access = Access::Login;
        let mut response = self.send_directly(request).await?;
        let is_sent_back = response
            .link("location")
            .is_some_and(|it| is_page_to_sign_in(&it));
        response.has_failed = match response.is_success() {
            true => !response.is_web_page() && says_it_failed(root, call, &response),
            false => is_sent_back,
        };
        Ok(response)
    }

    fn fill(&self, template: &Template, values: &Value) -> Option<String> {
        self.client.sources(values).fill(template)
    }

    fn hide(&self, secret: &str) {
        self.connection.credentials.hide(secret);
    }

    fn refusal(&self, response: &Response) -> Failure {
        self.refusal(response)
    }

    fn now(&self) -> SystemTime {
        self.connection.now()
    }
}
