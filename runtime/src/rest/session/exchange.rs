//! One request to one URL: its credentials, its turn and its signature.

use std::time::SystemTime;

use async_trait::async_trait;

use super::Session;
use super::sign_in_page::is_sent_to_sign_in;
use super::verdict::says_it_failed;
use crate::framework::catch_panic_in;
use crate::rest::http::{self, Access, Failure, Request, Response, Sender, Throttled};
use crate::rest::resolved::{Call, Node, Template};
use crate::rest::signer::Outgoing;
use crate::{Value, log};

/// How often a token is replaced for one request. A short one may expire while that waits its turn.
const MAX_RENEWALS: usize = 2;

/// Sends to one URL. An expired token is replaced, and a refusal of the credentials that the call
/// names is answered with all of them.
pub(super) async fn exchange(
    session: &Session<'_>,
    request: &Request,
) -> Result<Response, Failure> {
    let (response, is_narrow) = with_fresh_token(session, request).await?;
    let is_hidden = request.access == Access::Public && response.status == 404;
    let is_refused = matches!(response.status, 401 | 403) && Throttled::of(&response).is_none();
    if !is_narrow || !(is_refused || is_hidden) {
        return Ok(response);
    }
    let widest = Request {
        access: Access::Widest,
        ..request.clone()
    };
    match with_fresh_token(session, &widest).await {
        Err(failure) if !failure.in_doubt && !failure.is_retryable => Ok(response),
        outcome => Ok(outcome?.0),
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
        let (status, is_redirected) = (response.status, is_sent_to_sign_in(&response));
        if renewals == MAX_RENEWALS
            || !connection
                .credentials
                .renew(&carried, status, is_redirected)
        {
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
    let outcome = connection.send(request, raw, turn).await;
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
        response.has_failed = response.is_success()
            && !response.is_web_page()
            && says_it_failed(root, call, &response);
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
