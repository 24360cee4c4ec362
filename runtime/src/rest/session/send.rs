//! Sends requests under one deadline, with retries, and keeps secrets out of errors.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use serde_json::Value as Json;
use tokio::time::{Instant, sleep_until};

use super::verdict::says_it_failed;
use crate::rest::Client;
use crate::rest::http::{
    self, Cause, Connection, Failure, Request, Response, Sender, Upload, quote,
};
use crate::rest::model::Encoding;
use crate::rest::reconcile::{self, request::Entry};
use crate::rest::resolved::{Call, Node};
use crate::rest::scanner::Scanner;
use crate::rest::sync::lock;
use crate::rest::time::Backoff;
use crate::{Context, Diagnostic, Result, Value, log};

/// How long a handler may take, waits included, unless `timeouts` says otherwise.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20 * 60);
/// How long after the deadline the answer to a create is still awaited, for the id in it.
const GRACE: Duration = Duration::from_secs(10);

/// Stands between the engine and [`Session::send_directly`], as a resource's hooks do.
#[async_trait]
pub(crate) trait Interceptor: Sync {
    async fn send(&self, session: &Session<'_>, request: Request) -> Result<Response, Failure>;
}

pub(crate) struct Session<'a> {
    pub context: &'a Context<Client>,
    pub client: &'a Client,
    /// The attributes of the type at work.
    pub root: &'a Node,
    pub interceptor: Option<&'a dyn Interceptor>,
    pub connection: &'a Connection,
    /// The files that its requests may send.
    pub uploads: Vec<Upload>,
    scanner: Mutex<Arc<Scanner>>,
    /// Ctrl-C does not stop its requests and pauses.
    is_persisting: AtomicBool,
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
            interceptor: None,
            uploads: Vec::new(),
            connection: client.connection()?,
            scanner: Mutex::new(Scanner::new(&client.settings.secrets).into()),
            is_persisting: AtomicBool::new(false),
            timeout,
            deadline: Instant::now() + timeout,
        })
    }

    /// Keeps the secrets in `value`, an object of `root`'s attributes, out of its messages.
    pub fn hide_secrets(&self, root: &Node, value: &Value) {
        self.learn(&reconcile::secrets(root.shape(), value));
    }

    fn learn(&self, secrets: &[String]) -> Arc<Scanner> {
        let mut scanner = lock(&self.scanner);
        for secret in secrets {
            Arc::make_mut(&mut scanner).learn(secret);
        }
        Arc::clone(&scanner)
    }

    /// `call`, with `values` in its templates and `entries` in its body.
    pub fn request(
        &self,
        call: &Call,
        values: &Value,
        entries: Vec<Entry>,
    ) -> Result<Request, Failure> {
        let sources = self.client.sources(values);
        let mut request = http::build(self.connection, call, self.root, sources, entries)?;
        if let Some(body) = &mut request.body {
            Upload::inline(&self.uploads, request.encoding, body).ok_or_else(|| {
                let detail =
                    "Its body holds a file only as text, and only as it is configured now.";
                Failure::new(format!("{call} cannot take this file"), detail)
            })?;
        }
        request.uploads.clone_from(&self.uploads);
        Ok(request)
    }

    /// Sends a request until it gets an answer that trying again would not change.
    pub async fn send(&self, request: Request) -> Result<Response, Failure> {
        match self.interceptor {
            Some(interceptor) => interceptor.send(self, request).await,
            None => self.send_directly(request).await,
        }
    }

    /// Sends a request of `call`, whose answer is no success if its body says that it failed.
    pub async fn call(&self, call: &Call, request: Request) -> Result<Response, Failure> {
        let mut response = self.send(request).await?;
        response.has_failed = response.is_success() && says_it_failed(self.root, call, &response);
        Ok(response)
    }

    /// The same, where anything but success is a failure.
    pub async fn expect(&self, call: &Call, request: Request) -> Result<Response, Failure> {
        let response = self.call(call, request).await?;
        if response.is_success() {
            Ok(response)
        } else {
            Err(self.refusal(&response))
        }
    }

    /// [`Self::send`], past the interceptor.
    pub async fn send_directly(&self, request: Request) -> Result<Response, Failure> {
        if self.context.is_cancelled() && self.heeds_ctrl_c() {
            return Err(Failure::cancelled());
        }
        let mut backoff = Backoff::for_retries();
        let mut in_doubt = false;
        let mut tries = 0;
        loop {
            let mut outcome = self.attempt(&request).await;
            let pause = self.pause_before_retry(&request, &outcome, tries, &mut backoff);
            // An earlier try may have been acted on, whatever comes of this one.
            in_doubt = match &mut outcome {
                Ok(response) => {
                    response.follows_doubt = in_doubt;
                    response.leaves_doubt()
                }
                Err(failure) => {
                    failure.in_doubt |= in_doubt;
                    failure.in_doubt
                }
            };
            let Some(pause) = pause else { return outcome };
            let paused = self.pause(pause).await;
            paused.map_err(|failure| failure.in_doubt(in_doubt))?;
            tries += 1;
        }
    }

    /// How long to wait, if another try could help and there are tries and time left for it.
    fn pause_before_retry(
        &self,
        request: &Request,
        outcome: &Result<Response, Failure>,
        tries: u32,
        backoff: &mut Backoff,
    ) -> Option<Duration> {
        let could_help = match outcome {
            Ok(response) => response.is_retryable(request.repeatable, tries),
            Err(failure) => failure.is_retryable && (request.repeatable || !failure.in_doubt),
        };
        let mut pause = backoff.pause();
        if let Some(asked) = outcome.as_ref().ok().and_then(Response::retry_after) {
            pause = asked + pause.min(Duration::from_secs(1));
        }
        let is_allowed =
            tries < self.connection.max_retries && Instant::now() + pause <= self.deadline;
        (could_help && is_allowed).then_some(pause)
    }

    /// One try, given up at the deadline or on Ctrl-C. A create outlasts Ctrl-C, until the
    /// transport's own timeout.
    async fn attempt(&self, request: &Request) -> Result<Response, Failure> {
        let grace = if request.creates {
            GRACE
        } else {
            Duration::ZERO
        };
        let failure = tokio::select! {
            biased;
            outcome = self.follow_redirects(request.clone()) => return outcome,
            () = self.context.cancelled(), if !request.creates && self.heeds_ctrl_c() => Failure::cancelled(),
            () = sleep_until(self.deadline + grace) => self.timed_out(),
        };
        Err(failure.in_doubt(true))
    }

    /// Sends to one URL. An expired token is replaced.
    pub(super) async fn exchange(&self, request: &Request) -> Result<Response, Failure> {
        let mut renewals = 0;
        loop {
            let mut signed = request.clone();
            let scanner = || self.scanner();
            let token = self.connection.sign(self, scanner, &mut signed).await?;
            let outcome = self.connection.send(signed).await;
            self.log(request, &outcome);
            match (outcome, token) {
                (Ok(response), Some(token)) if response.status == 401 && renewals < 2 => {
                    self.connection.reject(&token).await;
                    renewals += 1;
                }
                (outcome, _) => return outcome,
            }
        }
    }

    fn log(&self, request: &Request, outcome: &Result<Response, Failure>) {
        if log::enabled(log::Level::Debug) {
            let line = match outcome {
                Ok(response) => format!("{}: {}", request.label(), response.status),
                Err(failure) => format!("{}: {}", request.label(), failure.detail),
            };
            log::debug(self.scanner().hide(&line));
        }
    }

    /// Runs `work` to its end in spite of Ctrl-C, as the search for a new object's id must be.
    pub async fn persisting<T>(&self, work: impl Future<Output = T>) -> T {
        self.is_persisting.store(true, Ordering::Relaxed);
        let outcome = work.await;
        self.is_persisting.store(false, Ordering::Relaxed);
        outcome
    }

    fn heeds_ctrl_c(&self) -> bool {
        !self.is_persisting.load(Ordering::Relaxed)
    }

    /// How long until the deadline.
    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Waits, unless the deadline or Ctrl-C comes first.
    pub async fn pause(&self, duration: Duration) -> Result<(), Failure> {
        let until = Instant::now() + duration;
        let waiting = sleep_until(until.min(self.deadline));
        tokio::select! {
            biased;
            () = self.context.cancelled(), if self.heeds_ctrl_c() => Err(Failure::cancelled()),
            () = waiting => if until > self.deadline { Err(self.timed_out()) } else { Ok(()) },
        }
    }

    /// The same while work is under way, which the deadline then finds unfinished.
    pub async fn wait_for_object(&self, duration: Duration) -> Result<(), Failure> {
        (self.pause(duration).await).map_err(|failure| match failure.cause {
            Cause::Cancelled => failure,
            _ => failure.caused(Cause::Object),
        })
    }

    fn timed_out(&self) -> Failure {
        let detail = format!(
            "It was not done after {:?}. On a resource, `timeouts` allows more.",
            self.timeout
        );
        Failure::new("The operation timed out", detail)
    }

    pub fn refusal(&self, response: &Response) -> Failure {
        Failure::refusal(response, &self.scanner(), self.root)
    }

    /// A failure that quotes an answer whose status was fine.
    pub fn quoting(&self, summary: String, response: &Response) -> Failure {
        Failure::new(summary, quote(response, &self.scanner(), self.root))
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
        let summary = format!("The answer to {} is not valid JSON", response.label);
        Err(Failure::new(summary, detail))
    }

    /// The answer's body. A call that expects one bare value takes text too.
    pub fn body(&self, call: &Call, response: Response) -> Result<Json, Failure> {
        match &response.text {
            _ if call.model.encoding == Encoding::Bytes => Ok(Json::Null),
            Some(text) if call.model.encoding == Encoding::Bare => Ok(text.as_str().into()),
            _ => self.require_json(&response).map(|()| response.json),
        }
    }

    pub fn diagnose(&self, failure: Failure) -> Diagnostic {
        let scanner = self.scanner();
        let error = Diagnostic::error(scanner.hide(&failure.summary));
        Diagnostic {
            code: failure.code,
            ..error.detail(scanner.hide(&failure.detail))
        }
    }

    /// It knows the provider's credentials, and every secret that this session has seen.
    pub fn scanner(&self) -> Arc<Scanner> {
        self.learn(&self.connection.secrets())
    }
}

#[async_trait]
impl Sender for Session<'_> {
    async fn send_for_token(&self, request: Request) -> Result<Response, Failure> {
        self.send_directly(request).await
    }

    fn refusal(&self, response: &Response) -> Failure {
        self.refusal(response)
    }

    fn now(&self) -> SystemTime {
        self.connection.now()
    }
}
