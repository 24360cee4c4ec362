//! The pieces that the trees for `openapiv3` are made of.

use serde_json::Value;

use crate::spec::SchemaId;
use crate::spec::node::Node;

pub(super) fn schema_reference(id: SchemaId) -> Value {
    object([("$ref", id.0.to_string().into())])
}

/// An example's stand-in: its JSON text, since exact numbers do not survive `openapiv3`.
pub(super) fn example_text(example: Option<&Value>) -> Value {
    example.map(Value::to_string).into()
}

/// The stand-in for the first example of a parameter or media type.
pub(super) fn example_of(owner: &Node) -> Value {
    let named = || {
        let example = owner.get("examples")?.entries().next()?.1.resolve().ok()?;
        example.get("value").or_else(|| example.get("dataValue"))
    };
    let own = owner.get("example").or_else(|| owner.get("x-example"));
    example_text(own.or_else(named).map(|example| example.value))
}

/// An object of the entries that are not null. `json!` would copy every value.
pub(super) fn object<const N: usize>(entries: [(&str, Value); N]) -> Value {
    entries
        .into_iter()
        .filter(|(_, it)| !it.is_null())
        .collect()
}

pub(super) fn request_body(required: bool, content: Value) -> Value {
    object([("required", required.into()), ("content", content)])
}

/// The schema of a parameter or response: its own, or that of its first media type with one.
pub(super) fn declared_schema<'a>(owner: &Node<'a>) -> Option<Node<'a>> {
    let in_content = || {
        owner
            .get("content")?
            .entries()
            .find_map(|(_, it)| it.get("schema"))
    };
    owner.get("schema").or_else(in_content)
}
