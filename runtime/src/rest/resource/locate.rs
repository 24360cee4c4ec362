//! Works out where an object is, from what the server said about it.

use reqwest::Url;
use serde_json::Value as Json;

use super::{Managed, SINGLETON};
use crate::Value;
use crate::rest::codec::{decode, text};
use crate::rest::http::{Failure, Request, Response, Session, match_path};
use crate::rest::model::Call;
use crate::rest::operation::Operation;
use crate::rest::resolved::Field;
use crate::rest::resolved::Node;
use crate::rest::settle::Memory;
use crate::rest::vocabulary::{RESULT_IDS, RESULT_URLS};

/// `state`, with the values that really address the object.
pub(super) fn address(state: &Value, memory: &Memory) -> Value {
    let mut address = state.clone();
    for (name, value) in &memory.address {
        address.set(name, value);
    }
    address
}

pub(super) fn is_set(value: &Value) -> bool {
    text(value).is_some_and(|text| !text.is_empty())
}

impl Managed {
    /// Whether `values` hold all that it takes to read the object.
    pub(super) fn is_addressed(&self, values: &Value) -> bool {
        self.identity_nodes()
            .all(|node| is_set(values.get(node.name())) || self.is_optional_in_identity(node))
    }

    /// `values`, with each identity attribute that `source` has.
    pub(super) fn with_identity(&self, values: &Value, source: &Value) -> Value {
        let mut values = values.clone();
        for name in &self.model.identity {
            if is_set(source.get(name)) {
                values.set(name, source.get(name));
            }
        }
        values
    }

    /// The same, for only those that `values` lacks.
    pub(super) fn fill_identity(&self, values: &Value, source: &Value) -> Value {
        self.with_identity(&self.with_identity(values, source), values)
    }

    /// The operation that a write has started, if any. A link to the object itself is none.
    pub(super) fn operation_after<'a>(
        &self,
        session: &Session<'_>,
        call: &'a Call,
        values: &Value,
        request: &Request,
        response: &Response,
    ) -> Result<Option<Operation<'a>>, Failure> {
        let is_object = |url: &_| self.identity_in_url(url).is_some();
        Operation::started(session, call, values, request, response, is_object)
    }

    /// The identity attributes in a URL of the object.
    pub(super) fn identity_in_url(&self, url: &Url) -> Option<Value> {
        let calls = [
            Some(&self.model.read),
            self.model.update.as_ref(),
            self.model.delete.as_ref(),
        ];
        let mut calls = calls
            .into_iter()
            .flatten()
            .filter(|call| call.items.is_none());
        let found = calls.find_map(|call| match_path(call, url.path()))?;
        let typed = found.into_iter().filter_map(|(name, text)| {
            Some((
                name.clone(),
                decode(self.root.child(&name)?.shape(), &text.into()),
            ))
        });
        Some(Value::object(typed))
    }

    /// The identity that `json` gives if it is the object's own id.
    pub(super) fn identity_from_id(&self, json: &Json) -> Value {
        let own = self.identity_nodes().last();
        Value::object(own.map(|node: &Node| (node.name(), decode(node.shape(), json))))
    }

    /// The identity in the answer of an operation that made the object.
    pub(super) fn identity_in_operation(&self, response: &Response) -> Value {
        let get = |field: &str| {
            Field::parse(field)
                .get(&response.json)
                .filter(|json| !json.is_null())
        };
        if let Some(poll) = self
            .model
            .create
            .as_ref()
            .and_then(|call| call.poll.as_deref())
            && let Some(id) = &poll.id
        {
            let field = Field::parse(id).under(&Field::parse(&poll.call.unwrap));
            let found = field.get(&response.json);
            return found.map_or(Value::Null, |json| self.identity_from_id(json));
        }
        let links = RESULT_URLS
            .iter()
            .filter_map(|field| response.url.join(get(field)?.as_str()?).ok());
        let mut urls = [response.url.clone()]
            .into_iter()
            .chain(response.link("location"))
            .chain(links);
        let own_id = format!(
            "{}_id",
            self.name.split_once('_').map_or("", |(_, thing)| thing)
        );
        let mut ids = [own_id.as_str()]
            .into_iter()
            .chain(RESULT_IDS.iter().map(|it| -> &str { it }));
        let by_id = || ids.find_map(get).map(|json| self.identity_from_id(json));
        urls.find_map(|url| self.identity_in_url(&url))
            .or_else(by_id)
            .unwrap_or_default()
    }

    /// Completes `planned` with the identity at which the object was found, and keeps in `memory`
    /// whatever the plan had promised otherwise.
    pub(super) fn settle_identity(
        &self,
        planned: &Value,
        found: &Value,
        memory: &mut Memory,
    ) -> Value {
        let planned = self.fill_identity(planned, found);
        let differing = self
            .model
            .identity
            .iter()
            .filter(|name| is_set(found.get(name)) && found.get(name) != planned.get(name));
        memory.address = differing
            .map(|name| (name.clone(), found.get(name).clone()))
            .collect();
        planned
    }

    /// The id that imports the object at `values`.
    pub(super) fn import_id(&self, values: &Value) -> String {
        let parts: Vec<_> = self
            .identity_nodes()
            .map(|node| text(values.get(node.name())).unwrap_or_default())
            .collect();
        let is_ambiguous = parts.iter().rev().skip(1).any(|part| part.contains('/'));
        if is_ambiguous || parts.iter().any(String::is_empty) {
            let identity = self
                .model
                .identity
                .iter()
                .map(|name| (name, values.get(name)));
            Value::object(identity).to_json().to_string()
        } else if parts.is_empty() {
            SINGLETON.1.to_owned()
        } else {
            parts.join("/")
        }
    }
}
