//! Reads one object, directly or out of a list, and refreshes its state.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::{Managed, locate};
use crate::rest::Client;
use crate::rest::codec::{self, Payload, decode, is_blank_json, scalar_text, text};
use crate::rest::http::{Failure, Page, Pages, Request, Response, Session, placeholders};
use crate::rest::model::{Call, Encoding, Role};
use crate::rest::resolved::Field;
use crate::rest::resolved::Node;
use crate::rest::settle::{self, Origin, adopt, refresh};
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

impl Managed {
    pub(super) async fn refresh(
        &self,
        context: &Context<Client>,
        current: Instance,
    ) -> Result<Option<Instance>> {
        if !context.client()?.is_ready() {
            context.report(Diagnostic::warning("State was not refreshed").detail(
                "The provider's configuration is not known yet, so the plan relies on stored \
                 state.",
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
        let found = match call.items {
            Some(_) => {
                self.find_in_list(Pages::new(session, call, request), values)
                    .await?
            }
            None => self.read_directly(session, request).await?,
        };
        if let Found::Present(seen) = &found {
            session.guard(&seen.value);
        }
        Ok(found)
    }

    async fn read_directly(
        &self,
        session: &Session<'_>,
        request: Request,
    ) -> Result<Found, Failure> {
        let call = &self.model.read;
        let response = session.send(request).await?;
        if response.is_gone(&call.gone) {
            return Ok(Found::Gone);
        }
        if !response.is_success() {
            return Err(session.refusal(&response));
        }
        let etag = response.header("etag").map(str::to_owned);
        let path = response.url.path().to_owned();
        let empty_is_gone = call.gone.contains(&response.status);
        Ok(match self.look(call, session.body(call, response)?) {
            Found::Present(seen) if empty_is_gone && self.is_empty(&seen.value) => Found::Gone,
            Found::Present(seen) => Found::Present(Seen { etag, path, ..seen }),
            Found::Gone => Found::Gone,
        })
    }

    async fn find_in_list(&self, mut pages: Pages<'_>, values: &Value) -> Result<Found, Failure> {
        let call = &self.model.read;
        let in_url = placeholders(call);
        let keys: Vec<_> = self
            .identity_nodes()
            .filter(|node| !in_url.contains(&node.name()))
            .collect();
        // A server may fold the case of a name, but an exact match anywhere comes first.
        let is_name = keys.iter().all(|node| !node.is_output());
        let wanted: Vec<_> = keys
            .iter()
            .map(|node| text(values.get(node.name())))
            .collect();
        let mut near = Vec::new();
        while let Some(page) = pages.next().await? {
            let elements = match page {
                Page::Elements(elements) => elements,
                Page::Gone(_) => return Ok(Found::Gone),
                Page::Silent => return Ok(Found::Present(Seen::default())),
            };
            for element in elements {
                let key = |node: &&Node| self.key_in(call, &element, node);
                let shown: Vec<_> = keys.iter().map(key).collect();
                let is_exact = shown == wanted;
                let is_match = is_exact || (is_name && lowercase(&shown) == lowercase(&wanted));
                if !is_match {
                    continue;
                }
                match self.look(call, element) {
                    found @ Found::Present(_) if is_exact => return Ok(found),
                    found @ Found::Present(_) => near.push(found),
                    Found::Gone => {}
                }
            }
        }
        Ok(if near.len() == 1 {
            near.remove(0)
        } else {
            Found::Gone
        })
    }

    /// The value of an identity attribute in an element of a list, parameter or not.
    pub(super) fn key_in(&self, call: &Call, element: &Json, node: &Node) -> Option<String> {
        let field = &node.read;
        let is_own_id = self
            .model
            .identity
            .last()
            .is_some_and(|last| last == node.name());
        let json = match element {
            Json::Object(_) => field
                .under(&Field::parse(&call.unwrap))
                .get(element)
                .or_else(|| Payload::find(&self.root, element, &call.unwrap).get(field))?,
            scalar if is_own_id => scalar,
            _ => return None,
        };
        text(&decode(node.shape(), json))
    }

    /// Understands an answer, or an element of a list, as the object.
    pub(super) fn look(&self, call: &Call, json: Json) -> Found {
        let payload = Payload::find(&self.root, &json, &call.unwrap);
        let is_deleted = self.model.read.gone_when.iter().any(|(field, mark)| {
            let found = payload.get(&Field::parse(field));
            found.is_some_and(|found| bears_mark(found, mark))
        });
        if is_deleted {
            return Found::Gone;
        }
        let value = codec::decode_answer(&self.root, call, &payload);
        let status = match &self.model.wait {
            Some(wait) => payload
                .get(&Field::parse(&wait.field))
                .and_then(scalar_text),
            None => (self.root.with_role(Role::Status).into_iter())
                .filter(|node| node.is_output())
                .find_map(|node| text(value.get(node.name()))),
        };
        Found::Present(Seen {
            value,
            status,
            json,
            ..Seen::default()
        })
    }

    /// The object in the answer to a write; null if it has none.
    pub(super) fn answer_of(
        &self,
        session: &Session<'_>,
        call: &Call,
        response: &Response,
    ) -> Value {
        match self.look(call, response.json.clone()) {
            Found::Present(seen) if call.encoding != Encoding::Bare => {
                session.guard(&seen.value);
                seen.value
            }
            _ => Value::Null,
        }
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
}

fn lowercase(keys: &[Option<String>]) -> Vec<Option<String>> {
    keys.iter()
        .map(|key| key.as_deref().map(str::to_lowercase))
        .collect()
}

/// Whether a field's value matches its entry in [`Call::gone_when`].
fn bears_mark(found: &Json, mark: &Json) -> bool {
    if *mark == Json::Bool(true) {
        return !is_blank_json(found);
    }
    let texts = scalar_text(found).zip(scalar_text(mark));
    found == mark || texts.is_some_and(|(found, mark)| found.eq_ignore_ascii_case(&mark))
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
