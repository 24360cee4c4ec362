//! The values that address an object, and the places in which a server gives them.

use std::iter;

use reqwest::Url;
use serde_json::Value as Json;

use crate::Value;
use crate::rest::codec::{decode, text};
use crate::rest::http::Response;
use crate::rest::reconcile::Stored;
use crate::rest::resolved::{Resource, SINGLETON};
use crate::rest::vocabulary::{RESULT_IDS, RESULT_URLS};

pub(super) fn is_set(value: &Value) -> bool {
    text(value).is_some_and(|text| !text.is_empty())
}

/// A resource's identity. An *address* is any version of an object that holds all of it.
#[derive(Clone, Copy)]
pub(super) struct Identity<'a>(pub &'a Resource);

impl Identity<'_> {
    /// The identity of a singleton. Any other is derived from state.
    pub fn fixed(self) -> Value {
        match self.0.model.identity[..] {
            [] => Value::object([SINGLETON]),
            _ => Value::Null,
        }
    }

    /// Whether `values` hold all that it takes to read the object.
    pub fn is_address(self, values: &Value) -> bool {
        (self.0.identity()).all(|it| is_set(values.get(it.name())) || it.is_optional_in_identity())
    }

    /// `values`, with each identity attribute that `source` has.
    pub fn overwrite(self, values: &Value, source: &Value) -> Value {
        let mut values = values.clone();
        for name in &self.0.model.identity {
            if is_set(source.get(name)) {
                values.set(name, source.get(name));
            }
        }
        values
    }

    /// The same, for only those that `values` lacks.
    pub fn fill(self, values: &Value, source: &Value) -> Value {
        self.overwrite(&self.overwrite(values, source), values)
    }

    /// Completes a planned state with the `address` at which the object was found, and keeps in
    /// private state whatever the plan had promised otherwise.
    pub fn record(self, stored: &mut Stored, address: &Value) {
        stored.state = self.fill(&stored.state, address);
        let names = self.0.model.identity.iter();
        let found = names.map(|name| (name.clone(), address.get(name).clone()));
        let differing = found.filter(|(name, it)| is_set(it) && it != stored.state.get(name));
        stored.private.address = differing.collect();
    }

    /// The identity attributes in a URL of the object.
    pub fn in_url(self, url: &Url) -> Option<Value> {
        let Self(resource) = self;
        let updates = resource.update.iter().map(|write| &write.call);
        let calls = iter::once(&resource.read)
            .chain(updates)
            .chain(&resource.delete);
        let mut direct = calls.filter(|call| call.items.is_none());
        let found = direct.find_map(|call| call.match_path(url.path()))?;
        let typed = found.into_iter().filter_map(|(name, text)| {
            let value = decode(resource.root.child(&name)?.shape(), &text.into());
            Some((name, value))
        });
        Some(Value::object(typed))
    }

    /// The identity that `json` gives if it is the object's own id.
    pub fn of_id(self, json: &Json) -> Value {
        let own = self.0.own_key();
        Value::object(own.map(|node| (node.name(), decode(node.shape(), json))))
    }

    /// The identity in the answer of an operation that made the object.
    pub fn in_operation(self, response: &Response) -> Value {
        let poll = self.0.create.as_ref().and_then(|call| call.poll.as_ref());
        if let Some(id) = poll.and_then(|poll| poll.id.as_ref()) {
            let id = id.get(&response.json);
            return id.map_or(Value::Null, |it| self.of_id(it));
        }
        let get = |field: &str| response.field(field).filter(|it| !it.is_null());
        let links =
            (RESULT_URLS.iter()).filter_map(|it| response.url.join(get(it)?.as_str()?).ok());
        let own = iter::once(response.url.clone());
        let mut urls = own.chain(response.link("location")).chain(links);
        let thing = self.0.name.split_once('_').map_or("", |(_, thing)| thing);
        let id = get(&format!("{thing}_id")).or_else(|| RESULT_IDS.iter().find_map(get));
        urls.find_map(|url| self.in_url(&url))
            .or_else(|| id.map(|json| self.of_id(json)))
            .unwrap_or_default()
    }

    /// The id that imports the object at `address`.
    pub fn import_id(self, address: &Value) -> String {
        let identity = (self.0.identity()).map(|node| (node.name(), address.get(node.name())));
        let parts = Vec::from_iter(identity.clone().map(|(_, it)| text(it).unwrap_or_default()));
        let is_ambiguous = parts.iter().rev().skip(1).any(|part| part.contains('/'));
        if is_ambiguous || parts.iter().any(String::is_empty) {
            Value::object(identity).to_json().to_string()
        } else if parts.is_empty() {
            SINGLETON.1.to_owned()
        } else {
            parts.join("/")
        }
    }
}
