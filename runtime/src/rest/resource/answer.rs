//! What an answer, or an element of a list, says about an object.

use serde_json::Value as Json;

use super::identity::Identity;
use crate::Value;
use crate::rest::codec::{Payload, decode, decode_answer, is_blank_json, scalar_text, text};
use crate::rest::model::Role;
use crate::rest::reconcile::is_blank;
use crate::rest::resolved::{Call, Node, Resource};

/// What one read showed.
#[derive(Clone, Debug, Default)]
pub(super) struct Read {
    /// Null if the answer only showed that the object exists.
    pub object: Value,
    /// The answer as it came.
    pub json: Json,
    pub etag: Option<String>,
    /// The value of the status that the resource waits on.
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
        let status = match &resource.wait {
            Some(wait) => payload.get(&wait.field).and_then(scalar_text),
            None => (resource.root.with_role(Role::Status).into_iter())
                .filter(|node| node.is_output())
                .find_map(|node| text(object.get(node.name()))),
        };
        Some(Self {
            object,
            status,
            json,
            ..Self::default()
        })
    }

    /// Whether it shows nothing but the values that were used to ask for it.
    pub fn is_empty(&self, root: &Node) -> bool {
        let mut arguments = root.children_where(|it| !it.identity && !it.is_output());
        let has_arguments = arguments.clone().any(Node::is_readable);
        self.object.is_null()
            || (has_arguments && arguments.all(|node| is_blank(self.object.get(node.name()))))
    }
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

/// An element of a list as the object, with its `parents` and its own identity.
pub(super) fn listed(
    resource: &Resource,
    call: &Call,
    element: Json,
    parents: &Value,
) -> Option<Value> {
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
    Some(identity.overwrite(&read.object, &keys)).filter(|it| identity.is_address(it))
}

fn is_own_key(resource: &Resource, node: &Node) -> bool {
    resource.model.identity.last() == Some(&node.model.name)
}

/// Whether a field's value matches its entry in `gone_when`.
fn bears_mark(found: &Json, mark: &Json) -> bool {
    if *mark == Json::Bool(true) {
        return !is_blank_json(found);
    }
    let texts = scalar_text(found).zip(scalar_text(mark));
    found == mark || texts.is_some_and(|(found, mark)| found.eq_ignore_ascii_case(&mark))
}
