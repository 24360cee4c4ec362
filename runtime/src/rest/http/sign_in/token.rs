//! A token or a session that a server has issued, which all calls share while it lasts.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use async_trait::async_trait;

use super::proof::Proof;
use crate::Value;
use crate::rest::http::{Failure, Request, Response};
use crate::rest::resolved::{Call, Template};
use crate::rest::time;

/// How long a failure stands. Every waiting call trying a wrong password could lock the account.
const FAILURE_LIFE: Duration = Duration::from_secs(10);
/// A token is replaced when a tenth of its life is left, but no earlier than this before its end.
const MARGIN: Duration = Duration::from_secs(60);

/// The operation that needs a token, whose deadline and retries apply to fetching it.
#[async_trait]
pub(crate) trait Sender: Sync {
    async fn send_for_token(&self, request: Request) -> Result<Response, Failure>;

    /// Makes a login's call, with `values` and the provider's settings in it.
    async fn log_in(&self, call: &Call, values: &Value) -> Result<Response, Failure>;

    /// Fills a template from the same.
    fn fill(&self, template: &Template, values: &Value) -> Option<String>;

    /// Keeps a secret out of every message from now on.
    fn hide(&self, secret: &str);

    fn refusal(&self, response: &Response) -> Failure;

    fn now(&self) -> SystemTime;
}

#[derive(Default)]
pub(super) struct Token {
    pub proofs: Vec<Proof>,
    /// It was asked for with the scopes that calls name, and another might be allowed more.
    pub is_narrow: bool,
    pub renew_at: Option<SystemTime>,
    pub is_rejected: AtomicBool,
    /// The API has taken a request that carried it.
    pub has_worked: AtomicBool,
}

impl Token {
    pub fn reject(&self) {
        self.is_rejected.store(true, Ordering::Relaxed);
    }
}

/// What came of the last request for a token.
#[derive(Default)]
pub(super) enum Issued {
    #[default]
    Nothing,
    Token(Arc<Token>),
    Failure(Failure, SystemTime),
}

impl Issued {
    /// Whether it is a token that the API has only ever refused.
    pub fn has_never_worked(&self) -> bool {
        let is_set = |flag: &AtomicBool| flag.load(Ordering::Relaxed);
        matches!(self, Self::Token(it) if is_set(&it.is_rejected) && !is_set(&it.has_worked))
    }

    /// The same, unless it is time to ask again.
    pub fn current(&self, now: SystemTime) -> Option<Result<Arc<Token>, Failure>> {
        match self {
            Self::Token(token) if token.is_rejected.load(Ordering::Relaxed) => None,
            Self::Token(token) if token.renew_at.is_none_or(|it| now < it) => {
                Some(Ok(token.clone()))
            }
            Self::Failure(failure, at) if now < *at + FAILURE_LIFE => Some(Err(failure.clone())),
            _ => None,
        }
    }

    /// Keeps an `outcome`. A failure loses its status, which says nothing of the call that waits.
    pub fn keep(
        &mut self,
        outcome: Result<Token, Failure>,
        lead: &str,
        now: SystemTime,
    ) -> Result<Arc<Token>, Failure> {
        let outcome = (outcome.map(Arc::new))
            .map_err(|it| Failure::new(format!("{lead}: {}", it.summary), it.detail));
        *self = match outcome.clone() {
            Ok(token) => Self::Token(token),
            Err(failure) => Self::Failure(failure, now),
        };
        outcome
    }
}

/// When to replace a token that was `asked` for at that time, and whose end is `stated` so.
pub(super) fn renewal(stated: &str, asked: SystemTime) -> Option<SystemTime> {
    let life = time::expiry(stated, asked)?.duration_since(asked).ok()?;
    Some(asked + life - (life / 10).min(MARGIN))
}
