//! One operation's use of the API: its deadline and secrets, and its retries and redirects.

use std::sync::Mutex;
use std::time::Duration;

use reqwest::Url;
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue};
use serde_json::Value as Json;
use tokio::time::{Instant, sleep, sleep_until};

use super::connection::Broken;
use super::failure::quote;
use super::redactor::Redactor;
use super::request::{lookup, retain_query};
use super::{Connection, Failure, Request, Response, template};
use crate::rest::model::{Call, Encoding, Method};
use crate::rest::resolved::Node;
use crate::rest::settle::{self, request::Entry};
use crate::rest::sync::lock;
use crate::rest::time::Backoff;
use crate::rest::{Client, Hooks};
use crate::{Context, Diagnostic, Result, Value, log};

/// How long an operation may take, waits included, unless `timeouts` says otherwise.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20 * 60);
/// How long after Ctrl-C the answer to a create is still awaited, for the id in it.
const GRACE: Duration = Duration::from_secs(10);
const MAX_REDIRECTS: usize = 10;

pub(crate) struct Session<'a> {
    pub context: &'a Context<Client>,
    pub client: &'a Client,
    /// The attributes of the type at work.
    pub root: &'a Node,
    pub hooks: Option<&'a dyn Hooks>,
    connection: &'a Connection,
    secrets: Mutex<Vec<String>>,
    timeout: Duration,
    deadline: Instant,
}

impl<'a> Session<'a> {
    pub fn new(context: &'a Context<Client>, root: &'a Node, timeout: Duration) -> Result<Self> {
        let client = context.client()?;
        Ok(Self {
            context,
            client,
            root,
            hooks: None,
            connection: client.connection()?,
            secrets: Mutex::default(),
            timeout,
            deadline: Instant::now() + timeout,
        })
    }

    /// Keeps the secrets in `value` out of this operation's messages.
    pub fn guard(&self, value: &Value) {
        self.guard_as(self.root, value);
    }

    /// The same for a value of other attributes than the type's own.
    pub fn guard_as(&self, root: &Node, value: &Value) {
        lock(&self.secrets).extend(settle::secrets(root.shape(), value));
    }

    pub fn request(
        &self,
        call: &Call,
        values: &Value,
        entries: Vec<Entry>,
    ) -> Result<Request, Failure> {
        Request::new(self.client, call, self.root, values, entries)
    }

    /// Fills a template from `values` and the settings.
    pub fn fill(&self, text: &str, values: &Value) -> Option<String> {
        template::fill(text, &|name| lookup(self.client, values, name))
    }

    /// Sends a request until it gets an answer that trying again would not change.
    pub async fn send(&self, request: Request) -> Result<Response, Failure> {
        match self.hooks {
            Some(hooks) => self.send_hooked(hooks, request).await,
            None => self.send_as_it_is(request).await,
        }
    }

    /// The same, out of any hook's sight.
    pub async fn send_as_it_is(&self, request: Request) -> Result<Response, Failure> {
        if self.context.is_cancelled() {
            return Err(Failure::cancelled());
        }
        let mut backoff = Backoff::for_retries();
        let mut in_doubt = false;
        let mut tries = 0;
        loop {
            let outcome = self.attempt(&request).await;
            let Some(pause) = self.pause_before_retry(&request, &outcome, tries, &mut backoff)
            else {
                return match outcome {
                    Ok(response) => Ok(Response {
                        follows_doubt: in_doubt,
                        ..response
                    }),
                    Err(broken) if in_doubt => Err(broken.failure.in_doubt()),
                    Err(broken) => Err(broken.failure),
                };
            };
            in_doubt |= match outcome {
                Ok(response) => response.leaves_doubt(),
                Err(broken) => broken.failure.in_doubt,
            };
            self.pause(pause).await.map_err(|failure| Failure {
                in_doubt,
                ..failure
            })?;
            tries += 1;
        }
    }

    /// How long to wait, if another try could help and there are tries and time left for it.
    fn pause_before_retry(
        &self,
        request: &Request,
        outcome: &Result<Response, Broken>,
        tries: u32,
        backoff: &mut Backoff,
    ) -> Option<Duration> {
        let could_help = match outcome {
            Ok(response) => is_passing(response, request.repeatable, tries),
            Err(broken) => broken.passing && (request.repeatable || !broken.failure.in_doubt),
        };
        let mut pause = backoff.pause();
        if let Some(asked) = outcome.as_ref().ok().and_then(Response::retry_after) {
            pause = asked + pause.min(Duration::from_secs(1));
        }
        let is_allowed = tries < self.max_retries() && Instant::now() + pause <= self.deadline;
        (could_help && is_allowed).then_some(pause)
    }

    /// The same, where any status but success is a failure.
    pub async fn expect(&self, request: Request) -> Result<Response, Failure> {
        let response = self.send(request).await?;
        if response.is_success() {
            Ok(response)
        } else {
            Err(self.refusal(&response))
        }
    }

    /// One try, given up at the deadline or on Ctrl-C.
    async fn attempt(&self, request: &Request) -> Result<Response, Broken> {
        let grace = if request.creates {
            GRACE
        } else {
            Duration::ZERO
        };
        let cancelled = async {
            self.context.cancelled().await;
            sleep(grace).await;
        };
        let failure = tokio::select! {
            biased;
            outcome = self.follow_redirects(request.clone()) => return outcome,
            () = cancelled => Failure::cancelled(),
            () = sleep_until(self.deadline + grace) => self.timed_out(),
        };
        Err(Broken::lasting(failure.in_doubt()))
    }

    async fn follow_redirects(&self, mut request: Request) -> Result<Response, Broken> {
        let is_read = matches!(request.method, Method::Get | Method::Head);
        for _ in 0..MAX_REDIRECTS {
            let response = self.exchange(&request).await?;
            let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
            let Some(url) = response.link("location").filter(is_web) else {
                return Ok(response);
            };
            request.url = match response.status {
                301..=303 | 307 | 308 if is_read => url,
                // The write is done, and its result is elsewhere.
                303 => {
                    return Ok(Response {
                        status: 200,
                        ..response
                    });
                }
                // A body may hold secrets, so a write never leaves its origin.
                301 | 307 | 308 if url.origin() == request.url.origin() => url,
                301 | 302 | 307 | 308 => return Err(self.not_followed(&response, &url)),
                _ => return Ok(response),
            };
        }
        let summary = format!("{} failed", request.label());
        let detail = format!("The server redirected it more than {MAX_REDIRECTS} times.");
        Err(Broken::lasting(Failure::new(summary, detail)))
    }

    fn not_followed(&self, redirect: &Response, target: &Url) -> Broken {
        let note = format!(
            "The server redirected it to {}{}. If the API has moved there, change `endpoint`.",
            target.origin().ascii_serialization(),
            target.path()
        );
        Broken::lasting(Failure {
            in_doubt: redirect.status == 302,
            ..self.refusal(redirect).note(&note)
        })
    }

    /// Sends to one URL. An expired token is replaced.
    async fn exchange(&self, request: &Request) -> Result<Response, Broken> {
        let mut renewals = 0;
        loop {
            let mut signed = request.clone();
            let token = self.sign(&mut signed).await.map_err(Broken::lasting)?;
            let json = HeaderValue::from_static("application/json");
            signed.headers.entry(ACCEPT).or_insert(json);
            let outcome = self.connection.exchange(&signed).await;
            self.log(request, &outcome);
            match (outcome, token) {
                (Ok(response), Some(token)) if response.status == 401 && renewals < 2 => {
                    self.connection.credentials.reject(&token).await;
                    renewals += 1;
                }
                (outcome, _) => return outcome,
            }
        }
    }

    /// Adds the provider's headers and credentials to a request for the API's own origin, and
    /// strips any other. Returns the OAuth2 token used.
    async fn sign(&self, request: &mut Request) -> Result<Option<String>, Failure> {
        if request.url.origin() != request.home.origin() {
            // A link can repeat the key that was in the query.
            let redactor = self.redactor();
            retain_query(&mut request.url, |_, value| redactor.hide(value) == value);
            request.headers = HeaderMap::new();
            return Ok(None);
        }
        for (name, value) in &self.connection.headers {
            request.headers.entry(name).or_insert_with(|| value.clone());
        }
        if request.anonymous {
            return Ok(None);
        }
        self.connection.credentials.sign(self, request).await
    }

    fn log(&self, request: &Request, outcome: &Result<Response, Broken>) {
        if log::enabled(log::Level::Debug) {
            let line = match outcome {
                Ok(response) => format!("{}: {}", request.label(), response.status),
                Err(broken) => format!("{}: {}", request.label(), broken.failure.detail),
            };
            log::debug(self.redactor().hide(&line));
        }
    }

    /// Waits, unless the deadline or Ctrl-C comes first.
    pub async fn pause(&self, duration: Duration) -> Result<(), Failure> {
        let until = Instant::now() + duration;
        let waiting = sleep_until(until.min(self.deadline));
        self.context
            .unless_cancelled(waiting)
            .await
            .map_err(|_| Failure::cancelled())?;
        if until > self.deadline {
            Err(self.timed_out())
        } else {
            Ok(())
        }
    }

    fn timed_out(&self) -> Failure {
        let detail = format!(
            "It was not done after {:?}. On a resource, `timeouts` allows more.",
            self.timeout
        );
        Failure::new("The operation timed out", detail)
    }

    pub fn max_retries(&self) -> u32 {
        self.connection.max_retries
    }

    pub fn refusal(&self, response: &Response) -> Failure {
        Failure::refusal(response, &self.redactor())
    }

    /// A failure that quotes an answer whose status was fine.
    pub fn objection(&self, summary: String, response: &Response) -> Failure {
        Failure::new(summary, quote(response, &self.redactor()))
    }

    /// A failure for a body that should have been JSON. It is not quoted, since half of an
    /// object can hold secrets that we have never seen.
    pub fn require_json(&self, response: &Response) -> Result<(), Failure> {
        let Some(text) = &response.text else {
            return Ok(());
        };
        let media_type = response.header("content-type").unwrap_or("no media type");
        let detail = format!(
            "It has status {}, {media_type} and {} bytes. Check that `endpoint` is the API's base \
             URL.",
            response.status,
            text.len()
        );
        Err(Failure::new(
            format!("The answer to {} is not valid JSON", response.label),
            detail,
        ))
    }

    /// The answer's body. A call that expects one bare value takes text too.
    pub fn body(&self, call: &Call, response: Response) -> Result<Json, Failure> {
        match &response.text {
            Some(text) if call.encoding == Encoding::Bare => Ok(text.as_str().into()),
            _ => self.require_json(&response).map(|()| response.json),
        }
    }

    pub fn diagnose(&self, failure: Failure) -> Diagnostic {
        let redactor = self.redactor();
        let error = Diagnostic::error(redactor.hide(&failure.summary));
        Diagnostic {
            code: failure.code,
            ..error.detail(redactor.hide(&failure.detail))
        }
    }

    fn redactor(&self) -> Redactor {
        let own = lock(&self.secrets);
        let issued = lock(&self.connection.credentials.secrets);
        Redactor::new(
            own.iter()
                .chain(&*issued)
                .chain(&self.client.settings.secrets),
        )
    }
}

/// Whether the same request could get a better answer later.
fn is_passing(response: &Response, repeatable: bool, tries: u32) -> bool {
    match response.status {
        429 => true,
        403 => response.retry_after().is_some(),
        408 | 502..=504 => repeatable,
        // Many servers answer a bad request so, and would again.
        500 => repeatable && tries < 2,
        _ => false,
    }
}
