//! Reads one object, directly or out of a list, and refreshes its state.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::{Managed, locate};
use crate::rest::Client;
use crate::rest::codec::{self, Payload, decode, is_blank_json, json_text, text};
use crate::rest::field::Field;
use crate::rest::http::{Failure, Page, Pages, Session, placeholders};
use crate::rest::model::{Call, Encoding};
use crate::rest::operation::Phase;
use crate::rest::settle::{self, Origin, adopt, refresh};
use crate::rest::time::Backoff;
use crate::rest::tree::Node;
use crate::{Context, Diagnostic, Instance, Result, Value};

/// How many more reads may show that a new order is only the server's shuffling.
const SHUFFLE_READS: usize = 5;

pub(super) enum Found {
    Gone,
    Present(Seen),
}

/// What one read showed.
#[derive(Clone, Debug, Default)]
pub(super) struct Seen {
    /// The object; null if the answer only showed that it exists.
    pub value: Value,
    /// The answer as it came.
    pub json: Json,
    pub etag: Option<String>,
    /// The value of the status that the resource waits on.
    pub status: Option<String>,
    /// The path that answered, after any redirects.
    pub path: String,
}

/// How to wait for an object after a write.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patience {
    /// How long it may be missing.
    pub absent: Duration,
    /// The write answered 202, and only the object can show when the work is done.
    pub is_accepted: bool,
}

impl Managed {
    pub(super) async fn refresh(
        &self,
        context: &Context<Client>,
        current: Instance,
    ) -> Result<Option<Instance>> {
        if !context.client()?.is_ready() {
            context.report(Diagnostic::warning("State was not refreshed").detail(
                "The provider's configuration is not known yet, so the plan relies on stored state.",
            ));
            return Ok(Some(current));
        }
        let session = self.session(context, "read", &[&current.state])?;
        let memory = self.memory(&current.private)?;
        let address = locate::address(&current.state, &memory);
        let fetch = async || {
            self.fetch(&session, &address)
                .await
                .map_err(|failure| session.diagnose(with_remedy(failure)))
        };
        let Found::Present(Seen {
            mut value, json, ..
        }) = fetch().await?
        else {
            return Ok(None);
        };
        if value.is_null() {
            return Ok(Some(self.instance(current.state, &memory)));
        }
        if memory.origin == Origin::Importing {
            value = adopt::with_omitted_blanks(&self.root, &value, &json);
        }

        let merge = |read: &Value, shuffled: &_| {
            refresh::refresh(&self.root, &current.state, &memory, read, shuffled)
        };
        let mut shuffled = BTreeSet::new();
        let mut outcome = merge(&value, &shuffled);
        for _ in 0..SHUFFLE_READS {
            if outcome.reordered.is_empty() {
                break;
            }
            let Found::Present(again) = fetch().await? else {
                break;
            };
            shuffled.extend(refresh::reordered_between(&self.root, &value, &again.value));
            outcome = merge(&value, &shuffled);
        }
        Ok(Some(self.instance(outcome.state, &outcome.memory)))
    }

    /// Reads the object that `values` address.
    pub(super) async fn fetch(
        &self,
        session: &Session<'_>,
        values: &Value,
    ) -> Result<Found, Failure> {
        let call = &self.model.read;
        let request = session.request(call, values, Vec::new())?;
        let found = if call.items.is_some() {
            self.find_in_list(Pages::new(session, call, request), values)
                .await?
        } else {
            let response = session.send(request).await?;
            if response.is_gone(&call.gone) {
                return Ok(Found::Gone);
            } else if !response.is_success() {
                return Err(session.refusal(&response));
            }
            let (etag, path) = (
                response.header("etag").map(str::to_owned),
                response.url.path().to_owned(),
            );
            let empty_is_gone = call.gone.contains(&response.status);
            let json = match &response.text {
                Some(text) if call.encoding == Encoding::Bare => Json::from(text.as_str()),
                _ => session.require_json(&response).map(|()| response.json)?,
            };
            match self.look(call, json) {
                Found::Present(seen) if empty_is_gone && self.is_empty(&seen.value) => Found::Gone,
                Found::Present(seen) => Found::Present(Seen { etag, path, ..seen }),
                Found::Gone => Found::Gone,
            }
        };
        if let Found::Present(seen) = &found {
            session.guard(&seen.value);
        }
        Ok(found)
    }

    async fn find_in_list(&self, mut pages: Pages<'_>, values: &Value) -> Result<Found, Failure> {
        let call = &self.model.read;
        let in_url = placeholders(call);
        let keys: Vec<_> = self
            .identity_nodes()
            .filter(|node| !in_url.contains(&node.name()))
            .collect();
        // A server may fold the case of a name, but an exact match anywhere in the list comes first.
        let mut near = Vec::new();
        while let Some(page) = pages.next().await? {
            let elements = match page {
                Page::Elements(elements) => elements,
                Page::Gone(_) => return Ok(Found::Gone),
                Page::Silent => return Ok(Found::Present(Seen::default())),
            };
            for element in elements {
                let pairs = keys.iter().map(|node| {
                    (
                        self.key_in(call, &element, node),
                        text(values.get(node.name())),
                    )
                });
                let pairs: Vec<_> = pairs.collect();
                let lower = |key: &Option<String>| key.as_ref().map(|key| key.to_lowercase());
                let is_exact = pairs.iter().all(|(found, wanted)| found == wanted);
                let is_name = || keys.iter().all(|node| !node.is_output());
                if is_exact
                    || (is_name()
                        && pairs
                            .iter()
                            .all(|(found, wanted)| lower(found) == lower(wanted)))
                {
                    match self.look(call, element) {
                        found @ Found::Present(_) if is_exact => return Ok(found),
                        found @ Found::Present(_) => near.push(found),
                        Found::Gone => {}
                    }
                }
            }
        }
        Ok(near
            .pop()
            .filter(|_| near.is_empty())
            .unwrap_or(Found::Gone))
    }

    /// The value of an identity attribute in an element of a list, parameter or not.
    pub(super) fn key_in(&self, call: &Call, element: &Json, node: &Node) -> Option<String> {
        let field = node.answer.as_ref().unwrap_or(&node.create);
        let json = match element {
            Json::Object(_) => field
                .under(&Field::parse(&call.unwrap))
                .get(element)
                .or_else(|| Payload::find(&self.root, element, &call.unwrap).get(field))?,
            scalar
                if self
                    .model
                    .identity
                    .last()
                    .is_some_and(|last| last == node.name()) =>
            {
                scalar
            }
            _ => return None,
        };
        text(&decode(node.shape(), json))
    }

    /// Understands an answer, or an element of a list, as the object.
    pub(super) fn look(&self, call: &Call, json: Json) -> Found {
        let payload = Payload::find(&self.root, &json, &call.unwrap);
        let is_deleted = self.model.read.gone_when.iter().any(|(field, mark)| {
            payload
                .get(&Field::parse(field))
                .is_some_and(|found| match mark {
                    Json::Bool(true) => !is_blank_json(found),
                    _ => {
                        found == mark
                            || json_text(found)
                                .zip(json_text(mark))
                                .is_some_and(|(a, b)| a.eq_ignore_ascii_case(&b))
                    }
                })
        });
        if is_deleted {
            return Found::Gone;
        }
        let value = codec::decode_answer(&self.root, call, &payload);
        let status = match &self.model.wait {
            Some(wait) => payload.get(&Field::parse(&wait.field)).and_then(json_text),
            None => ["status", "state"]
                .into_iter()
                .filter(|name| self.root.child(name).is_some_and(Node::is_output))
                .find_map(|name| text(value.get(name))),
        };
        Found::Present(Seen {
            value,
            status,
            json,
            ..Seen::default()
        })
    }

    /// Whether a read shows nothing but the values that were used to ask for it.
    pub(super) fn is_empty(&self, read: &Value) -> bool {
        let mut arguments = self
            .root
            .children
            .iter()
            .filter(|node| !node.identity && !node.is_output());
        let has_arguments = arguments.clone().any(|node| node.is_readable());
        read.is_null()
            || (has_arguments && arguments.all(|node| settle::is_blank(read.get(node.name()))))
    }

    /// Reads until the object is there and its status is not pending. `last` keeps the latest
    /// read, whatever comes of the wait.
    pub(super) async fn await_ready(
        &self,
        session: &Session<'_>,
        addresses: &[Value],
        patience: Patience,
        last: &mut Option<(usize, Seen)>,
    ) -> Result<(), Failure> {
        let started = Instant::now();
        let mut backoff = Backoff::for_polling();
        loop {
            let mut phase = None;
            let mut refused = None;
            for (index, address) in addresses.iter().enumerate() {
                match self.fetch(session, address).await {
                    Ok(Found::Present(seen)) => {
                        let status = seen.status.as_deref();
                        phase = Some(match &self.model.wait {
                            Some(wait) => Phase::of(wait, status),
                            None if patience.is_accepted => Phase::guess(status),
                            None => Phase::Ready,
                        });
                        *last = Some((index, seen));
                        break;
                    }
                    Ok(Found::Gone) => {}
                    // One of several guesses may be refused outright.
                    Err(failure) if failure.status.is_some_and(|status| status < 500) => {
                        refused = refused.or(Some(failure))
                    }
                    Err(failure) => return Err(failure),
                }
            }
            let status = last
                .as_ref()
                .and_then(|(_, seen)| seen.status.as_deref())
                .unwrap_or_default();
            match (phase, refused) {
                (Some(Phase::Ready), _) => return Ok(()),
                (Some(Phase::Failed), _) => {
                    return Err(Failure::new(
                        format!("The {} is in a failed state", self.name),
                        format!("Its status is `{status}`."),
                    ));
                }
                (None, Some(failure)) => return Err(failure),
                (None, None) if started.elapsed() > patience.absent => {
                    let detail = format!(
                        "The write succeeded, but {} did not find the object within {:?}.",
                        self.model.read, patience.absent
                    );
                    return Err(Failure::new(
                        format!("The {} cannot be read back", self.name),
                        detail,
                    ));
                }
                _ => {}
            }
            let waited = session.pause(backoff.pause()).await;
            waited.map_err(|failure| {
                if status.is_empty() {
                    failure
                } else {
                    failure.note(&format!("The object's status was still `{status}`."))
                }
            })?;
        }
    }
}

/// Some APIs refuse to read what is missing, and no description says so.
fn with_remedy(failure: Failure) -> Failure {
    match failure.status {
        Some(status @ (400 | 403)) => failure.note(&format!(
            "If the object was deleted, `terraform state rm` forgets it. If that is what {status} \
             always means here, the provider's tfgen.yaml can say so with `gone: [{status}]`."
        )),
        _ => failure,
    }
}
