//! What the description's root, operations and parameters have in common.

use indexmap::IndexMap;
use openapiv3 as v3;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::spec::SchemaId;
use crate::spec::node::Node;
use crate::spec::normalise::Normaliser;

/// The entries of a part of the description, which may be a `$ref` as a whole.
pub(super) fn section<'a>(
    normaliser: &mut Normaliser,
    node: Option<Node<'a>>,
) -> Vec<(&'a str, Node<'a>)> {
    let flaw = match node.map(|node| node.resolve()) {
        None => return Vec::new(),
        Some(Ok(node)) if node.value.is_object() => return node.entries().collect(),
        Some(Ok(node)) => node.flaw("this must be an object"),
        Some(Err(flaw)) => flaw,
    };
    normaliser.complain("invalid-section", flaw, "it is skipped");
    Vec::new()
}

/// The schema that the normaliser left a reference to.
pub(super) fn schema_id(schema: v3::ReferenceOr<v3::Schema>) -> Option<SchemaId> {
    match schema {
        v3::ReferenceOr::Reference { reference } => reference.parse().ok().map(SchemaId),
        v3::ReferenceOr::Item(_) => None,
    }
}

/// The JSON text that the normaliser left in an example's place.
pub(super) fn example_text(example: Option<Value>) -> Option<String> {
    match example? {
        Value::String(text) => Some(text),
        _ => None,
    }
}

/// What the normaliser left under an extension's name.
pub(super) fn extension<T: DeserializeOwned>(
    all: &IndexMap<String, Value>,
    name: &str,
) -> Option<T> {
    T::deserialize(all.get(name)?).ok()
}
