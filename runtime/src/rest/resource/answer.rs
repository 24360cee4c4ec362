//! What an answer, or an element of a list, says about an object.

use std::sync::Arc;

use serde_json::Value as Json;

use super::identity::Identity;
use super::{fingerprint, status};
use crate::Value;
use crate::rest::codec::{Payload, bears_mark, decode, decode_answer, scalar_text, text};
use crate::rest::model::Encoding;
use crate::rest::reconcile::{Fingerprint, is_blank};
use crate::rest::resolved::{Call, Node, Resource};
use crate::rest::vocabulary::{ENTITY_TAGS, MESSAGE_KEYS};

/// What one read showed.
#[derive(Clone, Debug, Default)]
pub(super) struct Read {
    /// Null if the answer only showed that the object exists.
    pub object: Value,
    /// Where it was found, with the keys as a list spells them.
    pub address: Value,
    pub fingerprint: Fingerprint,
    /// It has none of the object's fields.
    pub shows_nothing: bool,
    /// The answer as it came.
    pub json: Arc<Json>,
    pub etag: Option<String>,
    /// A field that is called as an `ETag` is.
    pub tag_in_body: Option<String>,
    pub status: Option<String>,
    /// The path that answered, after any redirects.
    pub path: String,
}

impl Read {
    /// Understands `json`, from `call`, as the object; `None` if it is marked as deleted.
    pub fn of(resource: &Resource, call: &Call, json: Json) -> Option<Self> {
        let payload = Payload::find(&resource.root, &json, &call.unwrap);
        let mut marks = resource.read.gone_when.iter();
        if marks.any(|(field, mark)| payload.get(field).is_some_and(|it| bears_mark(it, mark))) {
            return None;
        }
        let object = decode_answer(&resource.root, call, &payload);
        let is_bare = call.model.encoding == Encoding::Bare;
        let fingerprint = match is_bare {
            true => Fingerprint::default(),
            false => fingerprint::in_payload(resource, &payload),
        };
        let has_fields = payload.fields_present(&resource.root) > 0
            || payload.json().is_some_and(|it| it.get(0).is_some());
        let objects = payload.json().into_iter().chain([&json]);
        let tag_in_body = objects.filter(|_| !is_bare).find_map(entity_tag);
        Some(Self {
            object,
            tag_in_body,
            status: status::in_payload(resource, &payload).filter(|_| !is_bare),
            shows_nothing: !is_bare && !has_fields && fingerprint == Fingerprint::default(),
            fingerprint,
            json: json.into(),
            ..Self::default()
        })
    }

    /// Whether a `later` read shows that nobody has written since.
    pub fn is_same_as(&self, later: &Self) -> bool {
        self.object == later.object
            && self.etag == later.etag
            && self.tag_in_body == later.tag_in_body
    }

    /// What the answer says in words, as an error would.
    pub fn message(&self) -> Option<&str> {
        let entries = self.json.as_object().into_iter().flatten();
        let mut messages = entries.filter(|(key, _)| MESSAGE_KEYS.contains(key));
        messages.find_map(|(_, it)| it.as_str().filter(|it| !it.is_empty()))
    }

    /// Whether it shows nothing but the values that were used to ask for it.
    pub fn is_empty(&self, Resource { root, read, .. }: &Resource) -> bool {
        // An element of a list is there, whatever it holds.
        let is_in_list = read.unwrap.keys().last().is_some_and(|it| it == "0");
        if is_in_list && let Some(Json::Array(list)) = read.unwrap.holder().get(&self.json) {
            return list.is_empty();
        }
        let mut arguments = root.children_where(|it| !it.identity && !it.is_output());
        let has_arguments = arguments.clone().any(Node::is_readable);
        self.object.is_null()
            || (has_arguments && arguments.all(|node| is_blank(self.object.get(node.name()))))
    }
}

fn entity_tag(object: &Json) -> Option<String> {
    let mut fields = object.as_object()?.iter();
    let (_, tag) = fields.find(|(key, _)| ENTITY_TAGS.contains(key))?;
    scalar_text(tag).filter(|it| !it.is_empty())
}

/// The value of an identity attribute in an element of a list, parameter or not.
pub(super) fn key_in(
    resource: &Resource,
    call: &Call,
    element: &Json,
    node: &Node,
) -> Option<String> {
    let json = match element {
        Json::Object(_) => (node.read.under(&call.unwrap).get(element))
            .or_else(|| Payload::find(&resource.root, element, &call.unwrap).get(&node.read))?,
        scalar if is_own_key(resource, node) => scalar,
        _ => return None,
    };
    text(&decode(node.shape(), json))
}

/// An element of a list. Its address is the whole object, with its `parents` and its own identity.
pub(super) fn listed(
    resource: &Resource,
    call: &Call,
    element: Json,
    parents: &Value,
) -> Option<Read> {
    let keys = Value::object(resource.identity().map(|node| {
        let is_parent =
            call.uses(node.name()) || (node.model.parameter && !is_own_key(resource, node));
        let value = match parents.get(node.name()) {
            given if is_parent && !given.is_null() => given.clone(),
            _ => decode(node.shape(), &key_in(resource, call, &element, node).into()),
        };
        (node.name(), value)
    }));
    let (identity, read) = (Identity(resource), Read::of(resource, call, element)?);
    let address = identity.overwrite(&read.object, &keys);
    identity
        .is_address(&address)
        .then_some(Read { address, ..read })
}

fn is_own_key(resource: &Resource, node: &Node) -> bool {
    resource.model.identity.last() == Some(&node.model.name)
}
