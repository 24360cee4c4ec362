//! Sends requests under one deadline, with retries, and keeps secrets out of errors.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value as Json;
use tokio::time::{Instant, sleep, sleep_until};

use super::retry::Retries;
use super::verdict::says_it_failed;
use crate::rest::codec::Purpose;
use crate::rest::http::{self, Cause, Connection, Failure, Request, Response, Upload, quote};
use crate::rest::model::Encoding;
use crate::rest::reconcile::{self, request::Entry};
use crate::rest::resolved::{Call, Node, Resource};
use crate::rest::scanner::Scanner;
use crate::rest::sync::lock;
use crate::rest::{Client, code};
use crate::{Context, Diagnostic, Result, Value};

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
    /// What it reads for, if it does nothing but read.
    pub purpose: Option<Purpose<'a>>,
    /// Its next look into a list may use the pages that other refreshes have read.
    pub may_share_pages: AtomicBool,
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
            purpose: None,
            may_share_pages: AtomicBool::new(false),
            connection: client.connection()?,
            scanner: Mutex::new(Scanner::new(&client.settings.secrets).into()),
            is_persisting: AtomicBool::new(false),
            timeout,
            deadline: Instant::now() + timeout,
        })
    }

    /// What it refreshes, if that is all that it does.
    pub fn refreshed(&self) -> Option<&'a Resource> {
        match self.purpose? {
            Purpose::Refresh(resource) => Some(resource),
            Purpose::DataSource(..) => None,
        }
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
            Upload::inline(&self.uploads, request.format.encoding, body).ok_or_else(|| {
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
        let mut retries = Retries::new(self.connection);
        let mut in_doubt = false;
        loop {
            // Its future is large, and every step's would hold several. Unoptimised, they fill a stack.
            let mut outcome = Box::pin(self.attempt(&request)).await;
            let pause = (retries.after(&request, &outcome)).filter(|it| *it <= self.time_left());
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
        }
    }

    /// Waits if a request that rests on a read has met a busy object. Returns whether to read again,
    /// and try once more.
    pub async fn outwait(
        &self,
        failure: &Failure,
        retries: &mut Retries<'_>,
    ) -> Result<bool, Failure> {
        let pause = failure.busy.and_then(|busy| retries.after_busy(busy));
        match pause.filter(|it| *it <= self.time_left()) {
            Some(pause) => self.pause(pause).await.map(|()| true),
            None => Ok(false),
        }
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
        self.in_time(sleep(duration)).await
    }

    /// Awaits what sends nothing, likewise.
    pub(super) async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::select! {
            biased;
            done = work => Ok(done),
            () = self.context.cancelled(), if self.heeds_ctrl_c() => Err(Failure::cancelled()),
            () = sleep_until(self.deadline) => Err(self.timed_out()),
        }
    }

    /// A pause while work is under way, which the deadline then finds unfinished.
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
        let is_refused = failure.is_about_body() || matches!(failure.status, Some(200..300));
        Diagnostic {
            code: failure.code.or(is_refused.then_some(code::REFUSED)),
            ..error.detail(scanner.hide(&failure.detail))
        }
    }

    /// It knows the provider's credentials, and every secret that this session has seen.
    pub fn scanner(&self) -> Arc<Scanner> {
        self.learn(&self.connection.credentials.secrets())
    }
}
