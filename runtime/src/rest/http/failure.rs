//! What went wrong with a call, in words that hold no secret.

use super::{Busy, Response, quote};
use crate::Diagnostic;
use crate::rest::resolved::Node;
use crate::rest::scanner::Scanner;

pub(crate) const CHECK_CREDENTIALS: &str =
    "Check the credentials in the provider block or the environment.";

/// A call that did not give what was needed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Failure {
    pub summary: String,
    pub detail: String,
    /// The status of the answer, if one came.
    pub status: Option<u16>,
    /// The server may have acted all the same.
    pub in_doubt: bool,
    /// No answer came, and one may if the request is sent again.
    pub is_retryable: bool,
    /// The server has other work to finish first.
    pub busy: Option<Busy>,
    pub cause: Cause,
    /// One of [`crate::rest::code`].
    pub code: Option<&'static str>,
}

/// What a failure says about the object, for the steps that must know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Nothing: the call did not get through, or was refused.
    #[default]
    Call,
    /// The user stopped the run.
    Cancelled,
    /// The object failed, or was not ready in time.
    Object,
    /// The API answered, but not with the whole list.
    ShortList,
    /// A hook refused, or the provider's own code broke.
    Provider,
}

impl Failure {
    pub fn new(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            detail: detail.into(),
            ..Self::default()
        }
    }

    pub fn cancelled() -> Self {
        Self::new("The operation was cancelled", "").caused(Cause::Cancelled)
    }

    pub fn in_doubt(self, in_doubt: bool) -> Self {
        Self { in_doubt, ..self }
    }

    pub fn caused(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// Whether the API has turned the request down, as it would again. Nothing is wrong with the
    /// way there, or with the credentials as such.
    pub fn is_refusal(&self) -> bool {
        self.status.is_some_and(|status| {
            status < 500 && !matches!(status, 300..=399 | 401 | 407 | 408 | 429)
        })
    }

    /// Whether it is the values in the request that the API objects to.
    pub fn is_about_body(&self) -> bool {
        matches!(self.status, Some(400 | 409 | 422)) && self.busy.is_none()
    }

    /// For a failure that quotes no answer and no value, and so has nothing to hide.
    pub fn unredacted(self) -> Diagnostic {
        Diagnostic::error(self.summary).detail(self.detail)
    }

    /// Adds a paragraph to the detail.
    pub fn note(mut self, note: &str) -> Self {
        self.detail = format!("{}\n\n{note}", self.detail).trim().to_owned();
        self
    }

    /// Adds a last paragraph, and the code that says the same.
    pub fn coded(mut self, code: &'static str, note: &str) -> Self {
        self.code = Some(code);
        self.note(note)
    }

    /// An answer with an error status: the method, the path, the status and the server's words.
    pub fn refusal(response: &Response, scanner: &Scanner, root: &Node) -> Self {
        let Response { label, status, .. } = response;
        let known = reqwest::StatusCode::from_u16(*status).ok();
        let reason = known.and_then(|it| it.canonical_reason()).unwrap_or("");
        let summary = match response.has_failed {
            true if response.is_web_page() => format!("{label} was answered with a web page"),
            true => format!("{label} answered {status}, but says that it failed"),
            false => format!("{label} failed with {status} {reason}"),
        };
        let mut failure = Self::new(summary.trim_end(), quote(response, scanner, root));
        (failure.status, failure.in_doubt) = (Some(*status), response.leaves_doubt());
        failure.busy = Busy::of(response);
        match status {
            _ if response.foreign => failure.note(&format!(
                "The request led to {}, and credentials are never sent to another origin. If the \
                 API has moved there, change `endpoint`.",
                response.url.origin().ascii_serialization()
            )),
            401 => failure.note(CHECK_CREDENTIALS),
            _ if response.has_failed && response.is_web_page() => failure.note(CHECK_CREDENTIALS),
            _ => failure,
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(diagnostic.summary, diagnostic.detail).caused(Cause::Provider)
    }
}
