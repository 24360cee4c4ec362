//! JSON in a string, which is what any value becomes inside a collection.
//!
//! The client turns `8080` and `true` into text there, so one that may be text or another scalar is
//! told by its spelling. In quotes, as `jsonencode` writes it, it is always text.

use serde_json::Value as Json;

use super::canonical;
use crate::rest::resolved::Node;

/// The value that a configured text stands for.
pub(super) fn meaning(node: &Node, text: &str) -> Json {
    let takes = |kind: &str| node.model.text_or.iter().any(|it| it == kind);
    // The client spells a number in one way, so `1.10` was written as text.
    let is_meant = |json: &Json| match json {
        _ if !node.is_plain_text => true,
        Json::String(_) => text.starts_with('"') && text.ends_with('"'),
        Json::Bool(_) => takes("bool") && canonical(json) == text,
        Json::Number(_) => {
            (takes("number") || (takes("integer") && !text.contains('.')))
                && canonical(json) == text
        }
        _ => false,
    };
    let parsed = serde_json::from_str(text).ok();
    parsed.filter(is_meant).unwrap_or_else(|| text.into())
}

/// The text that stands for a value of the API's.
pub(super) fn spelling(node: &Node, json: &Json) -> String {
    match json {
        Json::String(text) if node.is_plain_text && meaning(node, text) == *json => text.clone(),
        _ => canonical(json),
    }
}
