//! What went wrong with a call, in words that hold no secret.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::Response;
use crate::Diagnostic;
use crate::rest::codec::scalar_text;
use crate::rest::resolved::Node;
use crate::rest::scanner::{HIDDEN, Scanner};
use crate::rest::vocabulary::{MESSAGE_KEYS, names_a_secret};

/// The most characters of a server's message that are shown.
const MAX_MESSAGE: usize = 2000;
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

/// What the server said, without secrets and cut to a length that can be read.
pub(crate) fn quote(response: &Response, scanner: &Scanner, root: &Node) -> String {
    let mut lines = Vec::new();
    match &response.text {
        Some(text) if text.trim_start().starts_with('<') => {
            lines.push(without_markup(&scanner.hide(text)))
        }
        Some(text) => lines.push(text.clone()),
        None => {
            let secrets = root
                .descendants()
                .into_iter()
                .filter(|it| it.model.sensitive);
            let fields = secrets
                .flat_map(|it| [&it.read, &it.create])
                .filter_map(|it| it.keys().last());
            flatten(
                &Place::default(),
                &response.json,
                &fields.collect(),
                &mut lines,
            );
        }
    }
    // Secrets go first, since a cut could leave half of one.
    let message = scanner.hide(&lines.join("\n"));
    let printable = message.chars().filter(|c| *c == '\n' || !c.is_control());
    let mut shown = String::from_iter(printable.take(MAX_MESSAGE));
    if message.chars().nth(MAX_MESSAGE).is_some() {
        shown.push('…');
    }
    shown.trim().to_owned()
}

/// Where in an error's body a value stands.
#[derive(Clone, Default)]
struct Place {
    name: String,
    /// A key on the way has a secret's name.
    is_secret: bool,
    /// It lies in a list or under a key for messages, as a complaint about that key would.
    is_complaint: bool,
}

/// One line for each scalar, the main message first and bare. `secrets` are the model's fields.
fn flatten(place: &Place, json: &Json, secrets: &HashSet<&String>, lines: &mut Vec<String>) {
    match json {
        Json::Object(entries) => {
            let mut entries: Vec<_> = entries.iter().collect();
            entries.sort_by_key(|(key, _)| (!MESSAGE_KEYS.contains(key), *key));
            for (key, json) in entries {
                let is_message = MESSAGE_KEYS.contains(key);
                let name = match &*place.name {
                    name if is_message => name.to_owned(),
                    "" => key.clone(),
                    name => format!("{name}.{key}"),
                };
                let is_secret = place.is_secret || names_a_secret(key) || secrets.contains(key);
                let is_complaint = is_message || (place.is_complaint && !json.is_object());
                flatten(
                    &Place {
                        name,
                        is_secret,
                        is_complaint,
                    },
                    json,
                    secrets,
                    lines,
                );
            }
        }
        Json::Array(elements) => {
            let is_complaint = place.is_complaint || place.is_secret;
            for json in elements {
                flatten(
                    &Place {
                        is_complaint,
                        ..place.clone()
                    },
                    json,
                    secrets,
                    lines,
                );
            }
        }
        _ => {
            let Some(mut text) = scalar_text(json).filter(|text| !text.is_empty()) else {
                return;
            };
            if place.is_secret && !json.is_boolean() && !is_remark(&text, place.is_complaint) {
                HIDDEN.clone_into(&mut text);
            }
            lines.push(if place.name.is_empty() {
                text
            } else {
                format!("{}: {text}", place.name)
            });
        }
    }
}

/// Whether what stands under a secret's name speaks of it, as `is too short` does.
fn is_remark(text: &str, is_complaint: bool) -> bool {
    let is_plain = |word: &str| word.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    match text.split(' ').count() {
        _ if text.contains('\n') => false,
        3.. => true,
        _ => {
            is_complaint
                && text
                    .split(' ')
                    .skip(usize::from(text.contains(' ')))
                    .all(is_plain)
        }
    }
}

fn without_markup(html: &str) -> String {
    let between_tags = html.split('<').filter_map(|part| part.split_once('>'));
    Vec::from_iter(between_tags.flat_map(|(_, text)| text.split_whitespace())).join(" ")
}
